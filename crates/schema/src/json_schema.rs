//! Writes a [`Layout`] as a JSON Schema, which text editors use to complete and check keys.

use serde_json::{Value, json};

use super::{Key, Layout, Link, ValueKind};

pub fn text(title: &str, layout: &Layout) -> String {
    let head = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": title });
    format!("{:#}\n", merged(head, table(layout.keys.iter().copied(), &layout.tables)))
}

fn merged(mut schema: Value, more: Value) -> Value {
    if let (Value::Object(schema), Value::Object(more)) = (&mut schema, more) {
        schema.extend(more);
    }
    schema
}

fn table<'a>(keys: impl Iterator<Item = &'a Key> + Clone, tables: &[Layout]) -> Value {
    let required: Vec<_> =
        keys.clone().filter(|key| key.is_required() && key.name == key.last_name()).map(|key| key.name).collect();
    let tables = tables.iter().map(|Layout { section, keys, tables }| {
        let one = table(keys.iter().copied(), tables);
        let all = section
            .max_items
            .map_or(one.clone(), |max_items| json!({ "type": "array", "items": one, "maxItems": max_items }));
        (section.name(), merged(json!({ "description": section.help }), all))
    });
    let template = keys.clone().find(|key| key.file.link == Some(Link::Template));
    let properties: Value = keys.map(|key| (key.last_name(), key_schema(key))).chain(tables).collect();
    let table = json!({ "type": "object", "additionalProperties": false, "properties": properties });
    match template {
        _ if required.is_empty() => table,
        Some(key) => merged(table, json!({ "anyOf": [{ "required": required }, { "required": [key.name] }] })),
        None => merged(table, json!({ "required": required })),
    }
}

fn key_schema(key: &Key) -> Value {
    let unit = if key.unit.is_empty() { String::new() } else { format!(" ({})", key.unit) };
    let default = key.default().map_or(Value::Null, |default| json!({ "default": as_json(&default) }));
    merged(merged(json!({ "description": key.help() + &unit }), value_schema(key.file.kind, key)), default)
}

fn value_schema(kind: ValueKind, key: &Key) -> Value {
    let number = |kind: &str| json!({ "type": kind, "minimum": key.bounds().start(), "maximum": key.bounds().end() });
    match kind {
        ValueKind::Number => number("number"),
        ValueKind::Integer => number("integer"),
        ValueKind::Flag => json!({ "type": "boolean" }),
        ValueKind::Text => json!({ "type": "string" }),
        ValueKind::Choice(names) => {
            // Editors offer the `enum` list. JSON Schema cannot ignore case, so a pattern accepts both cases.
            let any_case = |letter: char| {
                if letter.is_ascii_lowercase() {
                    format!("[{letter}{}]", letter.to_ascii_uppercase())
                } else {
                    letter.into()
                }
            };
            let patterns: Vec<String> = names().iter().map(|name| name.chars().map(any_case).collect()).collect();
            json!({ "anyOf": [{ "enum": names() }, { "type": "string", "pattern": format!("^({})$", patterns.join("|")) }] })
        }
        ValueKind::Pair => {
            let items =
                if key.members.is_empty() { number("number") } else { key.members.iter().map(key_schema).collect() };
            json!({ "type": "array", "items": items, "minItems": 2, "maxItems": 2 })
        }
        ValueKind::Count => {
            json!({ "anyOf": [value_schema(ValueKind::Integer, key), value_schema(ValueKind::Pair, key)] })
        }
        ValueKind::List(item) => {
            json!({ "type": "array", "items": value_schema(*item, key), "maxItems": key.file.max_items })
        }
        ValueKind::Texts => {
            json!({ "anyOf": [value_schema(ValueKind::Text, key), value_schema(ValueKind::List(&ValueKind::Text), key)] })
        }
        ValueKind::TextsByName => json!({ "type": "object", "additionalProperties": { "type": "string" } }),
        ValueKind::ValuesByName => json!({ "type": "object" }),
        ValueKind::TablesByName => json!({ "type": "object", "additionalProperties": { "type": "object" } }),
        ValueKind::Any => json!({}),
        ValueKind::Table => table(key.members.iter(), &[]),
    }
}

fn as_json(value: &toml_edit::Value) -> Value {
    match value.as_inline_table() {
        Some(table) => table.iter().map(|(name, value)| (name, as_json(value))).collect(),
        // Every other default has the same syntax in TOML and in JSON.
        None => serde_json::from_str(&value.to_string()).unwrap_or_default(),
    }
}
