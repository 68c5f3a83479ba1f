//! One value of a TOML table, read as a given type.

use std::ops::Range;

use toml_edit::Value;

use super::{Bounds, Read, SceneError, Source};

/// One value, with the key that it belongs to.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(crate) source: &'a Source,
    pub(crate) key: &'a str,
    pub(crate) value: &'a Value,
}

impl<'a> Field<'a> {
    /// An error at this value. The message is the key's name followed by `predicate`.
    pub fn error(&self, predicate: impl AsRef<str>) -> SceneError {
        SceneError::at(self.source, self.span(), format!("`{}` {}", self.key, predicate.as_ref()))
    }

    pub fn span(&self) -> Range<usize> {
        self.value.span().unwrap_or(0..0)
    }

    fn expected(&self, what: &str, example: &str) -> SceneError {
        self.error(format!("must be {what}, but is of type {}", self.value.type_name()))
            .help(format!("write something like {example}"))
    }

    pub fn is_list(&self) -> bool {
        self.value.is_array()
    }

    pub fn number(&self, bounds: Bounds) -> Read<f64> {
        let number = super::edit::read_number(self.value);
        let number = number.ok_or_else(|| self.expected("a number", "1.5, without quotes"))?;
        if bounds.contains(&number) {
            return Ok(number);
        }
        let problem = if number.is_finite() {
            format!("is {number}, which is out of range")
        } else {
            format!("is {number}, which is not a finite number")
        };
        Err(self.error(problem).help(format!("use a number from {} to {}", bounds.start(), bounds.end())))
    }

    pub fn integer(&self, bounds: Bounds) -> Read<u64> {
        let number = self.number(bounds)?;
        if number.fract() != 0.0 {
            return Err(self
                .error(format!("is {number}, but must be a whole number"))
                .help(format!("write {}", number.round())));
        }
        Ok(self.value.as_integer().map_or(number as u64, |exact| exact as u64))
    }

    pub fn flag(self) -> Read<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false", "true, without quotes"))
    }

    pub fn text(self) -> Read<String> {
        self.value.as_str().map(str::to_owned).ok_or_else(|| self.expected("text", "\"a name\", in quotes"))
    }

    /// Picks one of `choices` by name. Case and outer spaces are ignored, and `-` or a space matches `_`.
    pub fn choice<'n, T>(self, choices: impl IntoIterator<Item = (&'n str, T)>) -> Read<T> {
        let word = self.text()?;
        let normalise = |name: &str| name.trim().to_lowercase().replace(['-', ' '], "_");
        let mut choices: Vec<_> = choices.into_iter().collect();
        match choices.iter().position(|(name, _)| normalise(name) == normalise(&word)) {
            Some(index) => Ok(choices.swap_remove(index).1),
            None => {
                Err(self.error(format!("cannot be \"{word}\"")).suggest(&word, choices.iter().map(|(name, _)| *name)))
            }
        }
    }

    pub fn list(self, max_items: usize, example: &str) -> Read<Vec<Self>> {
        let values = self.value.as_array().ok_or_else(|| self.expected("a list", example))?;
        if values.len() > max_items {
            return Err(self
                .error(format!("has {} items, and the limit is {max_items}", values.len()))
                .over_limit()
                .help(format!("write something like {example}")));
        }
        Ok(values.iter().map(|value| Self { value, ..self }).collect())
    }

    /// The items of a list that must have exactly two.
    pub fn pair(self) -> Read<[Self; 2]> {
        let items = self.list(2, "[1.0, 2.0]")?;
        items.try_into().map_err(|_| self.error("needs two numbers").help("write something like [1.0, 2.0]"))
    }

    /// The file that this value names, which is built in if it is missing and its path starts with `scenes/`.
    pub fn location(self) -> Read<surefoot_files::Location> {
        Ok(self.source.location.sibling_or_built_in(&self.text()?))
    }

    /// The file that this value names, which must exist. The file is not read.
    pub fn existing_file(self) -> Read<surefoot_files::Location> {
        let location = self.location()?;
        match (location.exists(), location.is_folder()) {
            (false, _) => Err(self.unreadable(&location, "there is no such file")),
            (_, true) => Err(self.unreadable(&location, "it is a folder, not a file")),
            _ => Ok(location),
        }
    }

    /// The file that this value names and its contents, which may have at most `max_bytes`.
    pub fn file(self, max_bytes: u64) -> Read<(surefoot_files::Location, Vec<u8>)> {
        let location = self.location()?;
        location.bytes(max_bytes).map_err(|cause| self.unreadable(&location, &cause)).map(|bytes| (location, bytes))
    }

    /// The error for a file, named by this value, that cannot be read.
    pub fn unreadable(&self, location: &surefoot_files::Location, cause: &str) -> SceneError {
        let fix = location.suggested_fix().unwrap_or_else(|| "the path starts from the scene's own folder".into());
        self.error(format!("names {}, which cannot be used: {cause}", location.label())).help(fix)
    }
}
