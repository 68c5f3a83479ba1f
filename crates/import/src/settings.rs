//! Converts an editor's properties to the keys of a scene's tables.

use std::collections::BTreeMap;

use surefoot_maps::{Properties, PropertyValue, normalise_name};
use surefoot_schema::{Key, ValueKind, edit};
use toml_edit::Value;

use super::guess::suggests_role;
use super::{Notes, Role};

/// An entity's values, by the name of the scene key.
pub(super) type Settings = BTreeMap<&'static str, PropertyValue>;

/// The property that adds negated switches to `when`, since an editor's link to a switch cannot be negated.
pub(super) const UNLESS: &str = "unless";

/// The keys whose value is a line that is drawn in the editor.
pub(super) const ROUTES: [&str; 2] = ["path", "route"];

/// The id of the object that `datum` points to, even if it is typed as a number.
pub(super) fn route_id(property_value: &PropertyValue) -> Option<String> {
    match property_value {
        PropertyValue::Link(id) => Some(id.clone()),
        other => other.text()?.parse::<u32>().ok().map(|id| id.to_string()),
    }
}

pub(super) fn routes(properties: &Properties) -> impl Iterator<Item = String> {
    ROUTES.into_iter().filter_map(|key| route_id(&properties.get(key)?.value))
}

/// The role's preset keys, and the keys that `properties` set.
pub(super) fn pick(role: Role, properties: &Properties, notes: &mut Notes) -> Settings {
    let presets = role.template().2.iter().map(|(key, value)| (*key, PropertyValue::Text((*value).into())));
    let mut settings: Settings = presets.collect();
    for (name, property) in properties.iter().filter(|(_, property)| !property.value.is_empty()) {
        let is_unchanged = |key: &Key| {
            let given = property.value.text().map(|text| parse_value(key.file.kind, text).to_string());
            property.is_default() && !settings.contains_key(key.name) && given == key.default().map(|it| it.to_string())
        };
        match role.keys().find(|key| normalise_name(key.name) == *name) {
            Some(key) if is_unchanged(key) => {}
            Some(key) => _ = settings.insert(key.name, property.value.clone()),
            None if name == UNLESS && role.keys().any(|key| key.name == "when") => {
                _ = settings.insert(UNLESS, property.value.clone())
            }
            None if name == "bodytype" || suggests_role(property) => {}
            None => notes.add_once(format!(
                "ignored the property {:?}: it sets nothing in a {}",
                property.name,
                role.table()
            )),
        }
    }
    settings
}

/// Turns a fixed body with `one_way` set into the one-way role, so that both kinds of tile merge.
pub(super) fn normalise_one_way(role: Role, mut settings: Settings) -> (Role, Settings) {
    if role != Role::Fixed || settings.get("one_way").and_then(PropertyValue::flag) != Some(true) {
        return (role, settings);
    }
    settings.insert("one_way", PropertyValue::Text("true".into()));
    (Role::OneWay, settings)
}

/// Parses `text` as a value of `form`. Text that does not parse stays a string, so that the scene loader reports it.
pub(super) fn parse_value(form: ValueKind, text: &str) -> Value {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let value = match form {
        ValueKind::Number => number(text).map(Value::from),
        ValueKind::Integer => text.parse::<i64>().ok().map(Value::from),
        ValueKind::Flag => PropertyValue::Text(text.into()).flag().map(Value::from),
        ValueKind::Pair => (text.trim_matches(['[', ']', '(', ')']).split_once(','))
            .and_then(|(x, y)| Some(edit::list([number(x)?, number(y)?].map(Value::from)))),
        ValueKind::List(_) | ValueKind::Table => text.parse().ok().filter(|_| !text.contains('\n')),
        _ => None,
    };
    value.unwrap_or_else(|| text.into())
}
