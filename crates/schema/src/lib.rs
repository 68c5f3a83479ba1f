//! Declares each key of a TOML file once. The reader, the JSON Schema, the reference page and the workbench all work
//! from that declaration.

mod comments;
mod declare;
pub mod edit;
mod error;
mod field;
pub mod json_schema;
mod layout;
pub mod limits;
mod reader;
pub mod reference;
mod source;
pub mod syntax;
mod value;

use std::ops::RangeInclusive;

pub use error::SceneError;
pub use field::Field;
pub use layout::{Layout, Section};
pub use reader::{Read, Table};
pub use source::Source;
/// Re-exported so that users of the macros need not depend on it.
pub use toml_edit;
pub use value::{Choice, Count, Value, ValueKind};

pub type Bounds = RangeInclusive<f64>;

/// What a key's value refers to, so that an editor can update the value when its target is renamed or moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    File,
    Body,
    /// A condition on switches.
    Switch,
    /// A template, which may supply the keys that the table lacks.
    Template,
    /// One or more points in world space.
    WorldPoint,
    /// One or more points in the local space of the item's shape, such as a polygon's vertices.
    LocalPoint,
}

/// The declaration of one key: its name, help, type, range and default.
#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    /// The lines of the key's doc comment, which is its help.
    lines: &'static [&'static str],
    range: [f64; 2],
    /// The part of the range that a slider covers.
    slider_range: Option<[f64; 2]>,
    pub unit: &'static str,
    /// The key's components, if each has its own range and meaning.
    pub members: &'static [Key],
    pub file: KeySyntax,
}

/// The details of a key that only matter for reading and writing files.
#[derive(Clone, Copy)]
pub struct KeySyntax {
    pub kind: ValueKind,
    /// Gives the default, or `None` if the default is to have no value. A required key has no such function.
    pub default: Option<fn() -> Option<toml_edit::Value>>,
    /// An example value in TOML, which error messages suggest.
    pub example: &'static str,
    /// The most items that the value may have, if it is a list.
    pub max_items: usize,
    pub link: Option<Link>,
    /// The values of its table's `kind` for which the key does something. If there are none, it does for all.
    pub kinds: &'static [&'static str],
    /// Another key without which this one does nothing.
    pub needs: Option<&'static str>,
    /// What an editor calls the key, if its name is not plain enough.
    label: Option<&'static str>,
}

impl Key {
    pub const fn new(name: &'static str, lines: &'static [&'static str]) -> Self {
        Self {
            // A keyword, such as `for`, is declared as `r#for`.
            name: if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name },
            lines,
            range: [-1e12, 1e12],
            slider_range: None,
            unit: "",
            members: &[],
            file: KeySyntax {
                kind: ValueKind::Number,
                default: None,
                example: "",
                max_items: limits::MAX_LIST_ITEMS,
                link: None,
                kinds: &[],
                needs: None,
                label: None,
            },
        }
    }

    /// Sets the range that the key's numbers must be in.
    pub const fn within(self, range: Bounds) -> Self {
        Self { range: [*range.start(), *range.end()], ..self }
    }

    /// Sets the part of the range that a slider covers.
    pub const fn slider(self, slider_range: Bounds) -> Self {
        Self { slider_range: Some([*slider_range.start(), *slider_range.end()]), ..self }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Gives the key's components their own names, ranges and help.
    pub const fn members(self, members: &'static [Key]) -> Self {
        Self { members, ..self }
    }

    pub const fn bounds(&self) -> Bounds {
        self.range[0]..=self.range[1]
    }
}

impl Key {
    /// Sets the key's type and its default.
    pub const fn with_type<T: Value>(mut self, default: Option<fn() -> Option<toml_edit::Value>>) -> Self {
        (self.file.kind, self.file.default) = (T::KIND, default);
        self
    }

    /// Sets the example value that error messages suggest.
    pub const fn example(mut self, example: &'static str) -> Self {
        self.file.example = example;
        self
    }

    /// Limits the length of a list.
    pub const fn at_most(mut self, items: usize) -> Self {
        self.file.max_items = items;
        self
    }

    /// Says what the value refers to.
    pub const fn links_to(mut self, link: Link) -> Self {
        self.file.link = Some(link);
        self
    }

    /// Says that the key is only for these values of its table's `kind`, so that editors offer it only there.
    pub const fn for_kinds(mut self, kinds: &'static [&'static str]) -> Self {
        self.file.kinds = kinds;
        self
    }

    /// Says that the key does nothing without another, so that editors offer it only beside that one.
    pub const fn needing(mut self, key: &'static str) -> Self {
        self.file.needs = Some(key);
        self
    }

    pub const fn labelled(mut self, label: &'static str) -> Self {
        self.file.label = Some(label);
        self
    }

    /// The key's name as an editor shows it.
    pub fn label(&self) -> String {
        self.file.label.map_or_else(|| in_words(self.name), String::from)
    }

    pub fn is_required(&self) -> bool {
        self.file.default.is_none()
    }

    pub fn default(&self) -> Option<toml_edit::Value> {
        self.file.default?()
    }

    pub fn slider_range(&self) -> Option<Bounds> {
        self.slider_range.map(|[min, max]| min..=max)
    }

    /// The name after the last dot, which is a member's name within its key.
    pub fn last_name(&self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The first line of the help, which fits under a slider.
    pub fn summary(&self) -> &'static str {
        self.lines.first().map_or("", |line| line.trim())
    }

    pub fn help(&self) -> String {
        self.lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ")
    }
}

/// Turns a name such as `one_way` into "One way".
pub fn in_words(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
