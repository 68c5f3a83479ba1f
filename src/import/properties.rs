//! Tiled's custom properties, typed or written as text, as a body's keys.

use std::collections::BTreeMap;

use tiled::{Properties, PropertyValue};

use super::Notes;

/// The keys of `[[body]]` that a property may set.
const KEYS: [&str; 11] =
    ["one_way", "friction", "mass", "chamfer", "velocity", "spin", "remove_at", "look", "speed", "wait", "circuit"];

/// A body's keys, each with its value as TOML.
pub(super) type Settings = BTreeMap<&'static str, String>;

/// So that `oneWay`, `One Way` and `one_way` are one property.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

/// The properties that reach one thing from its layers, its tile and itself.
#[derive(Clone, Default)]
pub(super) struct Inherited(BTreeMap<String, (String, PropertyValue)>);

impl Inherited {
    /// These, with `nearer` ones beating them.
    pub fn under(&self, nearer: &Properties) -> Self {
        let in_order: BTreeMap<_, _> = nearer.iter().collect();
        let mut all = self.clone();
        all.0.extend(in_order.into_iter().map(|(name, value)| (plain(name), (name.clone(), value.clone()))));
        all
    }

    /// The id of the object that a moving body follows.
    pub fn path(&self) -> Option<u32> {
        match &self.0.get("path")?.1 {
            PropertyValue::ObjectValue(id) => Some(*id).filter(|id| *id != 0),
            PropertyValue::IntValue(id) => Some(id.unsigned_abs()),
            PropertyValue::StringValue(id) => id.trim().parse().ok(),
            _ => None,
        }
    }

    pub fn settings(&self, notes: &mut Notes) -> Settings {
        let mut settings = Settings::new();
        for (plain_name, (name, value)) in &self.0 {
            match KEYS.into_iter().find(|key| plain(key) == *plain_name) {
                Some(key) => settings.extend(as_toml(key, value).map(|value| (key, value))),
                None if plain_name == "bodytype" || (plain_name == "path" && self.path().is_some()) => {}
                None => notes.add(format!("ignored the property {name:?}: it sets nothing in a body")),
            }
        }
        settings
    }
}

pub(super) fn body_type(properties: &Properties) -> Option<&str> {
    let named = properties.iter().filter(|(name, _)| plain(name) == "bodytype").max_by_key(|(name, _)| *name);
    match named?.1 {
        PropertyValue::StringValue(text) => Some(text),
        _ => None,
    }
}

/// `None` for a property that was left empty. What makes no sense is kept, for the scene's reader to refuse.
fn as_toml(key: &str, value: &PropertyValue) -> Option<String> {
    let text = match value {
        PropertyValue::BoolValue(flag) => flag.to_string(),
        PropertyValue::IntValue(number) => number.to_string(),
        PropertyValue::FloatValue(number) => number.to_string(),
        PropertyValue::StringValue(text) => text.trim().to_owned(),
        other => format!("{other:?}"),
    };
    let number = |text: &str| {
        let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        number.map(|number| format!("{number:?}"))
    };
    let typed = match (key, text.to_lowercase().as_str()) {
        (_, "") => return None,
        ("one_way" | "circuit", "true" | "yes" | "1") => Some("true".into()),
        ("one_way" | "circuit", "false" | "no" | "0") => Some("false".into()),
        ("velocity", pair) => (pair.trim_matches(['[', ']', '(', ')']).split_once(','))
            .and_then(|(x, y)| Some(format!("[{}, {}]", number(x)?, number(y)?))),
        (_, text) => number(text),
    };
    Some(typed.unwrap_or_else(|| toml_edit::Value::from(text).to_string()))
}
