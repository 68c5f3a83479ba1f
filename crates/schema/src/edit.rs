//! Edits TOML text, keeping its comments and its order.

use surefoot_physics::Vector;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::{Key, SceneError, comments};

pub fn parse(text: &str) -> Result<DocumentMut, SceneError> {
    text.parse().map_err(|error: toml_edit::TomlError| SceneError::plain(error.to_string()))
}

/// The shortest decimal that reads back as `value`.
pub fn exact(value: f32) -> Value {
    value.to_string().parse().unwrap_or(f64::from(value)).into()
}

/// A number rounded to three decimal places. Adding zero turns -0 into 0.
pub fn number(value: impl Into<f64>) -> Value {
    ((value.into() * 1e3).round() / 1e3 + 0.0).into()
}

/// A vector as `[x, y]`, rounded to three decimal places.
pub fn pair(vector: Vector) -> Value {
    list([number(vector.x), number(vector.y)])
}

pub fn list(values: impl IntoIterator<Item = Value>) -> Value {
    Array::from_iter(values).into()
}

pub fn read_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|integer| integer as f64))
}

fn read_pair(value: &Value) -> Option<Vector> {
    let part = |index| Some(read_number(value.as_array()?.get(index)?)? as f32);
    Some(Vector::new(part(0)?, part(1)?))
}

/// Sets a key. An existing key keeps its position and the comments around it.
pub fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(key, value.into()),
    }
}

/// Sets a key in a top-level table, and creates the table if it is missing.
pub fn set_in(document: &mut DocumentMut, table: &str, key: &str, value: impl Into<Value>) {
    if let Some(table) = document.entry(table).or_insert_with(toml_edit::table).as_table_like_mut() {
        set(table, key, value);
    }
}

/// The tables under `key`, whether they have headers or are inline. A dotted `key` names a nested table, and an
/// empty one names the top level.
pub fn tables<'a>(document: &'a mut DocumentMut, key: &str) -> Vec<&'a mut dyn TableLike> {
    match key
        .split_terminator('.')
        .try_fold(document.as_item_mut(), |item, name| item.as_table_like_mut()?.get_mut(name))
    {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(values))) => {
            values.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        Some(item) => item.as_table_like_mut().into_iter().collect(),
        None => Vec::new(),
    }
}

/// Appends `table` to the list of tables under `key`, in the style that the list already has.
pub fn push(document: &mut DocumentMut, key: &str, table: Table) {
    match document.entry(key).or_insert_with(|| ArrayOfTables::new().into()) {
        Item::ArrayOfTables(tables) => tables.push(table),
        Item::Value(Value::Array(values)) => comments::push(values, table.into_inline_table().into()),
        _ => {}
    }
}

/// Removes each table under `key` for which `should_remove` is true, given the table's index and contents.
pub fn remove(document: &mut DocumentMut, key: &str, should_remove: impl Fn(usize, &dyn TableLike) -> bool) {
    let indices: Vec<usize> = tables(document, key)
        .into_iter()
        .enumerate()
        .filter(|(index, table)| should_remove(*index, &**table))
        .map(|(index, _)| index)
        .collect();
    for index in indices.into_iter().rev() {
        match document.get_mut(key) {
            Some(Item::ArrayOfTables(tables)) => {
                let removed = tables.get(index).cloned().unwrap_or_default();
                tables.remove(index);
                comments::keep_detached_comments(document, &removed);
            }
            Some(Item::Value(Value::Array(values))) => comments::remove(values, index),
            _ => {}
        }
    }
}

pub fn set_unless_default(table: &mut dyn TableLike, key: &Key, value: &impl super::Value) {
    let default = key.default().map(|default| default.to_string());
    if let Some(value) = value.write().filter(|value| Some(value.to_string()) != default) {
        set(table, key.name, value);
    }
}

/// Applies `change` to the point, or to each point of the list, under `key`. A missing key is ignored.
pub fn map_points(table: &mut dyn TableLike, key: &Key, change: impl Fn(Vector) -> Vector) {
    let Some(old) = table.get(key.name).and_then(Item::as_value) else { return };
    let each = || old.as_array().map(|points| list(points.iter().filter_map(read_pair).map(&change).map(pair)));
    if let Some(new) = read_pair(old).map(&change).map(pair).or_else(each) {
        set(table, key.name, new);
    }
}

pub fn text_of<'a>(table: &'a dyn TableLike, key: &Key) -> Option<&'a str> {
    table.get(key.name)?.as_str()
}

/// The strings under `key`, which may hold one string or a list of them.
pub fn texts_of(table: &dyn TableLike, key: &Key) -> Vec<String> {
    let value = table.get(key.name).and_then(Item::as_value);
    let items = value.and_then(Value::as_array).map_or(Vec::from_iter(value), |items| items.iter().collect());
    items.into_iter().filter_map(Value::as_str).map(String::from).collect()
}

/// Writes one string as a plain value, and several as a list. With no strings, the key is removed.
pub fn set_texts(table: &mut dyn TableLike, key: &Key, texts: Vec<String>) {
    match &texts[..] {
        [] => _ = table.remove(key.name),
        [only] => set(table, key.name, only),
        _ => set(table, key.name, list(texts.into_iter().map(Value::from))),
    }
}

/// The points under `key`, which may hold one point or a list of them.
pub fn points_of(table: &dyn TableLike, key: &Key) -> Vec<Vector> {
    let Some(value) = table.get(key.name).and_then(Item::as_value) else { return Vec::new() };
    read_pair(value)
        .map_or_else(|| value.as_array().into_iter().flatten().filter_map(read_pair).collect(), |only| vec![only])
}
