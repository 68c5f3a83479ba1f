//! Tiled's custom properties and LDtk's fields.

use std::collections::BTreeMap;

use surefoot_files::Location;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PropertyValue {
    /// Text, a number or a boolean. Editors let designers type any of these as text.
    Text(String),
    /// A reference to an object, by its id.
    Link(String),
    File(Location),
    /// A point, in the map's pixels.
    Point([i64; 2]),
    List(Vec<PropertyValue>),
}

/// Where a property's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Designer,
    /// It is a default of the class of the thing that has it.
    Class,
    /// It is any other default, such as that of a member of a property whose type is a class.
    Default,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Property {
    pub name: String,
    pub value: PropertyValue,
    pub origin: Origin,
}

impl Property {
    pub fn is_default(&self) -> bool {
        self.origin != Origin::Designer
    }
}

/// A set of properties, keyed by [`normalise_name`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, derive_more::Deref, derive_more::DerefMut)]
pub struct Properties(BTreeMap<String, Property>);

/// Normalises a name, so that `oneWay`, `One Way` and `one_way` are equal, as are `color` and `colour`.
pub fn normalise_name(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "").replace("color", "colour")
}

/// A JSON value as text, with no quotes around a string. Null becomes the empty string.
pub(crate) fn scalar_text(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Null => String::new(),
        other => other.to_string(),
    }
}

impl PropertyValue {
    /// The items of a list. Any other value counts as a list of one.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text.trim()) } else { None }
    }

    pub fn flag(&self) -> Option<bool> {
        match self.text()?.to_lowercase().as_str() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items().iter().all(|item| item.text() == Some(""))
    }
}

impl Properties {
    pub fn set(&mut self, name: &str, value: PropertyValue, origin: Origin) {
        self.insert(normalise_name(name), Property { name: name.into(), value, origin });
    }

    /// Merges `overrides` into these properties. A class default never replaces a value that the designer set.
    pub fn overridden_by(mut self, overrides: &Self) -> Self {
        for (key, property) in overrides.iter() {
            if !property.is_default() || self.get(key).is_none_or(Property::is_default) {
                self.insert(key.clone(), property.clone());
            }
        }
        self
    }

    /// What is left of them when a thing is given another class.
    pub fn without_class_defaults(mut self) -> Self {
        self.retain(|_, property| property.origin != Origin::Class);
        self
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(&normalise_name(name))?.value.text().filter(|text| !text.is_empty())
    }
}
