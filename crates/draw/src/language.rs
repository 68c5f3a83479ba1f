//! Translation of what a player reads, from gettext's PO files.
//!
//! A message is its own English text. Mark each one with [`msg`] or [`tr!`](crate::tr), so that the test which writes
//! `assets/languages/surefoot.pot` finds it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

pub use ferrocat_po::ParseError;
use ferrocat_po::ParsePosition;

/// The message whose translation is the name of the language itself.
pub const NAME: &str = msg("English");

/// Marks a message that is translated later, when it is drawn.
pub const fn msg(text: &'static str) -> &'static str {
    text
}

/// Translates a message, and fills in its `{placeholders}`. The first argument is anything with a `language` method.
#[macro_export]
macro_rules! tr {
    ($holder:expr, $message:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $holder.language().format($message, &[$((stringify!($name), &$value)),*])
    };
}

/// The translations of one language. The default has none, and so leaves every text as it is written.
#[derive(Clone, Debug, Default)]
pub struct Language(Arc<BTreeMap<String, String>>);

/// Splits a message into the text before its first placeholder, and each placeholder's name with the text after it.
fn pieces(message: &str) -> (&str, Vec<(&str, &str)>) {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let found = message.match_indices('{').filter_map(|(start, _)| {
        Some((start, message[start + 1..].split_once('}').filter(|(name, _)| is_name(name))?.0))
    });
    let found = Vec::from_iter(found);
    let end_of = |index: usize| found.get(index).map_or(message.len(), |(start, _)| *start);
    let rest =
        found.iter().zip(1..).map(|((start, name), next)| (*name, &message[start + name.len() + 2..end_of(next)]));
    (&message[..end_of(0)], rest.collect())
}

/// The names of a message's placeholders.
pub fn placeholders(message: &str) -> impl Iterator<Item = &str> {
    pieces(message).1.into_iter().map(|(name, _)| name)
}

fn fill(message: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let (head, rest) = pieces(message);
    let filled =
        rest.into_iter().flat_map(|(name, tail)| [value_of(name).unwrap_or(format!("{{{name}}}")), tail.into()]);
    [head.to_owned()].into_iter().chain(filled).collect()
}

/// The value of each placeholder, if `text` is `message` with its placeholders filled in.
fn values_in<'a>(text: &'a str, message: &'a str) -> Option<BTreeMap<&'a str, &'a str>> {
    let (head, rest) = pieces(message);
    let (mut left, mut values) = (text.strip_prefix(head)?, BTreeMap::new());
    for (index, (name, tail)) in rest.iter().enumerate() {
        let value;
        (value, left) = if index + 1 == rest.len() { (left.strip_suffix(tail)?, "") } else { left.split_once(tail)? };
        values.insert(*name, value);
    }
    left.is_empty().then_some(values)
}

impl Language {
    /// Reads a PO file. As in gettext, an entry that is empty, fuzzy or obsolete is not a translation.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        // The parser reads a string with a missing quote as empty, which would silently lose the translation.
        let is_quoted = |line: &str| line.ends_with('"') && line.matches('"').count() > 1;
        let is_unquoted = |line: &str| !(line.is_empty() || line.starts_with('#') || is_quoted(line));
        if let Some(index) = text.lines().position(|line| is_unquoted(line.trim_start_matches('\u{feff}').trim())) {
            return Err(ParseError::with_position(
                "its text is not in double quotes",
                ParsePosition::new(0, index + 1, 1),
            ));
        }
        let items = ferrocat_po::parse_po(text)?.items.into_iter();
        let sure =
            items.filter(|it| !it.obsolete && !it.msgid.is_empty() && it.flags.iter().all(|flag| flag != "fuzzy"));
        let pairs = sure.filter_map(|it| Some((it.msgstr.first().filter(|text| !text.is_empty())?.into(), it.msgid)));
        Ok(Self(Arc::new(pairs.map(|(translation, message)| (message, translation)).collect())))
    }

    /// The translation of Surefoot's own words into the language with this code, such as `ru` or `ru_RU`.
    pub fn built_in(code: &str) -> Option<Self> {
        let (_, text) =
            surefoot_assets::TRANSLATIONS.iter().find(|(own, _)| code.split(['_', '-']).next() == Some(own))?;
        Self::parse(text).ok()
    }

    /// This language, with the translations of `other` for the messages that it lacks.
    pub fn or(&self, other: &Self) -> Self {
        Self(Arc::new(other.0.iter().chain(&*self.0).map(|(message, text)| (message.clone(), text.clone())).collect()))
    }

    pub fn language(&self) -> &Self {
        self
    }

    /// Each message, with its translation.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(message, text)| (message.as_str(), text.as_str()))
    }

    pub fn has(&self, message: &str) -> bool {
        self.0.contains_key(message)
    }

    pub fn get(&self, message: &str) -> String {
        self.0.get(message).map_or(message, String::as_str).into()
    }

    pub fn format(&self, message: &str, values: &[(&str, &dyn Display)]) -> String {
        fill(&self.get(message), |wanted| values.iter().find(|(name, _)| *name == wanted).map(|it| it.1.to_string()))
    }

    /// Translates a text whose placeholders have been filled in already, such as one that a script has built. The
    /// longest message that fits is used, and its values are translated too.
    pub fn get_filled(&self, text: &str) -> String {
        let patterns = self.entries().filter(|(message, _)| message.contains('{') && !self.has(text));
        let fitting = patterns.filter_map(|(message, translation)| {
            let values = values_in(text, message)?;
            Some((values.values().map(|value| value.len()).sum::<usize>(), translation, values))
        });
        match fitting.min_by_key(|(unexplained, ..)| *unexplained) {
            Some((_, translation, values)) => fill(translation, |name| values.get(name).map(|value| self.get(value))),
            None => self.get(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GERMAN: &str = "\u{feff}msgid \"{1} of {2}\"\r\nmsgstr \"von {2}: {1}\"\r\n\r\nmsgid \"Take {1} of {2}!\"\nmsgstr \"Nimm {1} \"\n\"von {2}!\"
        msgid \"gold\"\nmsgstr \"Gold\"\n#, fuzzy\nmsgid \"Back\"\nmsgstr \"Rücken\"\nmsgid \"Play\"\nmsgstr \"\"";

    #[test]
    fn fuzzy_and_empty_entries_are_left_untranslated() {
        let german = Language::parse(GERMAN).unwrap();
        assert_eq!(["gold", "Back", "Play"].map(|message| german.get(message)), ["Gold", "Back", "Play"]);
    }

    #[test]
    fn a_value_stays_text_even_if_it_looks_like_a_placeholder() {
        assert_eq!(Language::default().format("{a} {b} {c} { {}", &[("a", &"{b}"), ("b", &2)]), "{b} 2 {c} { {}");
    }

    #[test]
    fn a_filled_text_takes_the_longest_message_that_fits() {
        let german = Language::parse(GERMAN).unwrap();
        let texts = ["2 of 3", "Take 2 of gold!", "2 off 3"].map(|text| german.get_filled(text));
        assert_eq!(texts, ["von 3: 2", "Nimm 2 von Gold!", "2 off 3"]);
    }

    #[test]
    fn a_damaged_file_is_refused_with_its_line() {
        for text in ["msgid \"a\"\nmsgstr \"b", "msgid \"a\"\nmgsstr \"b\"", "msgid \"a\"\nmsgstr b"] {
            assert_eq!(Language::parse(text).unwrap_err().position().map(|it| it.line()), Some(2), "{text}");
        }
    }
}
