//! The JSON Schema of scene files, built from the reader's own limits, dials and lists of names.

mod characters;
mod tables;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};

use super::limits::Bounds;

/// A key, what it takes, and what an editor says about it.
type Key = (&'static str, Value, &'static str);

pub(crate) fn text() -> String {
    let head = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Surefoot scene" });
    format!("{:#}\n", with(head, tables::scene()))
}

fn with(mut schema: Value, more: Value) -> Value {
    if let (Value::Object(schema), Value::Object(more)) = (&mut schema, more) {
        schema.extend(more);
    }
    schema
}

fn number(bounds: Bounds) -> Value {
    json!({ "type": "number", "minimum": bounds.start(), "maximum": bounds.end() })
}

fn whole(bounds: Bounds) -> Value {
    with(number(bounds), json!({ "type": "integer" }))
}

fn flag() -> Value {
    json!({ "type": "boolean" })
}

fn words() -> Value {
    json!({ "type": "string" })
}

fn choice<'a>(names: impl IntoIterator<Item = &'a str>) -> Value {
    json!({ "enum": names.into_iter().collect::<Vec<_>>() })
}

fn list(item: Value, most: usize) -> Value {
    json!({ "type": "array", "items": item, "maxItems": most })
}

fn pair(bounds: Bounds) -> Value {
    with(list(number(bounds), 2), json!({ "minItems": 2 }))
}

fn table(required: &[&str], keys: impl IntoIterator<Item = Key>) -> Value {
    let explained = |(key, schema, about): Key| (key, with(json!({ "description": about }), schema));
    let properties: Value = keys.into_iter().map(explained).collect();
    let table = json!({ "type": "object", "additionalProperties": false, "properties": properties });
    if required.is_empty() { table } else { with(table, json!({ "required": required })) }
}
