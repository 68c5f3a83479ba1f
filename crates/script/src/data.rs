//! Plain values, which a scene can give to a script and a saved game can hold.

use std::collections::BTreeMap;

use rhai::{Array, Dynamic, FnPtr, Map};
use serde::{Deserialize, Serialize};
use toml_edit::{Item, Value};

use crate::Handle;
use crate::limits::MAX_NESTING;

pub type Values = BTreeMap<String, Data>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Data {
    Flag(bool),
    Whole(i32),
    Decimal(f32),
    Text(String),
    List(Vec<Data>),
    Map(Values),
}

/// The value's type, as a message names it.
pub(crate) fn kind_of(value: &Dynamic) -> &'static str {
    match value {
        _ if value.is_unit() => "`()`, which is no value",
        _ if value.is_bool() => "true or false",
        _ if value.is_int() || value.is_float() => "a number",
        _ if value.is_string() || value.is_char() => "text",
        _ if value.is_array() => "an array",
        _ if value.is_map() => "a map",
        _ if value.is::<Handle>() => "a thing",
        _ if value.is::<FnPtr>() => "a function",
        _ => "a range",
    }
}

impl Data {
    /// The error is a clause, such as "is a thing, which cannot be stored".
    pub fn from_script(value: &Dynamic) -> Result<Self, String> {
        Self::nested(value, MAX_NESTING)
    }

    fn nested(value: &Dynamic, depth: usize) -> Result<Self, String> {
        let too_deep = || format!("nests deeper than the limit of {MAX_NESTING}");
        let inner = |item: &Dynamic| Self::nested(item, depth.checked_sub(1).ok_or_else(too_deep)?);
        if let Ok(flag) = value.as_bool() {
            Ok(Self::Flag(flag))
        } else if let Ok(whole) = value.as_int() {
            Ok(Self::Whole(whole))
        } else if let Ok(decimal) = value.as_float() {
            decimal.is_finite().then_some(Self::Decimal(decimal)).ok_or(format!("holds {decimal}, which is not finite"))
        } else if value.is_string() || value.is_char() {
            Ok(Self::Text(value.to_string()))
        } else if let Some(items) = value.read_lock::<Array>() {
            items.iter().map(inner).collect::<Result<_, _>>().map(Self::List)
        } else if let Some(map) = value.read_lock::<Map>() {
            map.iter().map(|(key, item)| Ok((key.to_string(), inner(item)?))).collect::<Result<_, _>>().map(Self::Map)
        } else {
            Err(format!("holds {}, where only numbers, text, true, false, arrays and maps can be", kind_of(value)))
        }
    }

    pub fn to_script(&self) -> Dynamic {
        match self {
            Self::Flag(flag) => (*flag).into(),
            Self::Whole(whole) => (*whole).into(),
            Self::Decimal(decimal) => (*decimal).into(),
            Self::Text(text) => text.into(),
            Self::List(items) => Dynamic::from_array(items.iter().map(Self::to_script).collect()),
            Self::Map(map) => Dynamic::from_map(map.iter().map(|(key, it)| (key.into(), it.to_script())).collect()),
        }
    }

    /// The error is a clause, as for [`Self::from_script`].
    pub fn from_toml(item: &Item) -> Result<Self, String> {
        let value = item.clone().into_value().map_err(|_| "is empty")?;
        Self::from_script(&Self::from_toml_value(&value)?.to_script())
    }

    fn from_toml_value(value: &Value) -> Result<Self, String> {
        Ok(match value {
            Value::Boolean(flag) => Self::Flag(*flag.value()),
            Value::Integer(whole) => Self::Whole(
                i32::try_from(*whole.value())
                    .map_err(|_| format!("holds {}, and whole numbers end at {}", whole.value(), i32::MAX))?,
            ),
            Value::Float(decimal) => Self::Decimal(*decimal.value() as f32),
            Value::String(text) => Self::Text(text.value().clone()),
            Value::Datetime(_) => return Err("holds a date, which scripts have no type for".into()),
            Value::Array(items) => Self::List(items.iter().map(Self::from_toml_value).collect::<Result<_, _>>()?),
            Value::InlineTable(table) => {
                let entries = table.iter().map(|(key, it)| Ok((key.into(), Self::from_toml_value(it)?)));
                Self::Map(entries.collect::<Result<_, String>>()?)
            }
        })
    }

    pub fn to_toml(&self) -> Value {
        match self {
            Self::Flag(flag) => (*flag).into(),
            Self::Whole(whole) => i64::from(*whole).into(),
            Self::Decimal(decimal) => surefoot_schema::edit::exact(*decimal),
            Self::Text(text) => text.into(),
            Self::List(items) => items.iter().map(Self::to_toml).collect(),
            Self::Map(map) => map.iter().map(|(key, it)| (key, it.to_toml())).collect(),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Every piece of text in the value.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => vec![text],
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            Self::Map(map) => map.values().flat_map(Self::texts).collect(),
            Self::Flag(_) | Self::Whole(_) | Self::Decimal(_) => Vec::new(),
        }
    }

    /// Roughly the bytes of memory that the value takes.
    pub fn bytes(&self) -> usize {
        size_of::<[u64; 4]>()
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.iter().map(Self::bytes).sum(),
                Self::Map(map) => map.iter().map(|(key, it)| key.len() + it.bytes()).sum(),
                Self::Flag(_) | Self::Whole(_) | Self::Decimal(_) => 0,
            }
    }
}
