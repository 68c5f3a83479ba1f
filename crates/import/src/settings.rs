//! Converts an editor's properties to the keys of a scene's tables.

use std::collections::BTreeMap;

use surefoot_engine::parts::script::{EXTENSION, stock};
use surefoot_maps::{Properties, PropertyValue, normalise_name};
use surefoot_schema::{Key, ValueKind, edit};
use toml_edit::Value;

use super::guess::suggests_role;
use super::{Notes, Role};

/// An entity's values, by the name of the scene key. A script's variable has [`VARS`] before its name.
pub(super) type Settings = BTreeMap<String, PropertyValue>;

pub(super) const VARS: &str = "vars.";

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

/// Whether a `script` property is meant for Surefoot, rather than for another engine.
pub(super) fn is_ours(script: &PropertyValue) -> bool {
    match script {
        PropertyValue::File(file) => file.extension() == EXTENSION,
        other => other.text().is_some_and(|name| {
            stock::named(name).is_some() || name.to_lowercase().ends_with(&format!(".{EXTENSION}"))
        }),
    }
}

/// The role's preset keys, and the keys that `properties` set.
pub(super) fn pick(role: Role, properties: &Properties, notes: &mut Notes) -> Settings {
    let presets = role.template().2.iter().copied().chain(role.stock_script().map(|name| ("template", name)));
    let mut settings: Settings = presets.map(|(key, value)| (key.into(), PropertyValue::Text(value.into()))).collect();
    let script = properties.get("script").map(|it| &it.value).filter(|it| is_ours(it));
    let vars = stock::vars(script.and_then(PropertyValue::text).or(role.stock_script()).unwrap_or_default());
    let takes_any_var = script.is_some() && vars.is_empty() && role.keys().any(|key| key.name == "script");
    for (name, property) in properties.iter().filter(|(_, property)| !property.value.is_empty()) {
        if let Some(var) = vars.iter().find(|var| normalise_name(&var.name) == *name) {
            settings.insert(format!("{VARS}{}", var.name), property.value.clone());
            continue;
        }
        let is_unchanged = |key: &Key| {
            let given = property.value.text().map(|text| parse_value(key.file.kind, text).to_string());
            property.is_default() && !settings.contains_key(key.name) && given == key.default().map(|it| it.to_string())
        };
        match role.keys().find(|key| normalise_name(key.name) == *name) {
            Some(key) if is_unchanged(key) => {}
            Some(key) if key.name == "script" && script.is_none() => notes
                .add_once(format!("ignored the property {:?}: it names no .rhai file or stock script", property.name)),
            Some(key) => _ = settings.insert(key.name.into(), property.value.clone()),
            None if name == UNLESS && role.keys().any(|key| key.name == "when") => {
                _ = settings.insert(UNLESS.into(), property.value.clone())
            }
            None if takes_any_var && name != "name" => {
                _ = settings.insert(format!("{VARS}{}", property.name), property.value.clone())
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
    settings.insert("one_way".into(), PropertyValue::Text("true".into()));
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
        ValueKind::List(_) | ValueKind::Table | ValueKind::ValuesByName => {
            text.parse().ok().filter(|_| !text.contains('\n'))
        }
        _ => None,
    };
    value.unwrap_or_else(|| text.into())
}
