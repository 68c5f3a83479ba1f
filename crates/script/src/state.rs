//! A script's `this`, which is all that it remembers from one call to the next.

use std::sync::Arc;

use rhai::{Array, Dynamic, Map};
use serde::{Serialize, Serializer};

use crate::limits::{MAX_ARRAY_ITEMS, MAX_MAP_ENTRIES, MAX_NESTING, MAX_TEXT_BYTES};
use crate::{Data, Handle, Values};

/// A clone shares the value until either of them is changed, so a snapshot of a simulation stays cheap.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub(crate) value: Arc<Dynamic>,
    /// Roughly the bytes of memory that the value took after the last call.
    pub bytes: usize,
}

/// The contents of a value, counted as Rhai's limits count them.
#[derive(Default)]
struct Size {
    items: usize,
    entries: usize,
    text: usize,
}

impl Size {
    fn add(&mut self, value: &Dynamic, depth: usize) -> Result<(), String> {
        let deeper = || depth.checked_sub(1).ok_or_else(|| format!("nests deeper than the limit of {MAX_NESTING}"));
        if let Some(map) = value.read_lock::<Map>() {
            self.entries += map.len();
            self.text += map.keys().map(|key| key.len()).sum::<usize>();
            map.values().try_for_each(|item| self.add(item, deeper()?))
        } else if let Some(items) = value.read_lock::<Array>() {
            self.items += items.len();
            items.iter().try_for_each(|item| self.add(item, deeper()?))
        } else {
            self.text += value.as_immutable_string_ref().map_or(0, |text| text.len());
            Ok(())
        }
    }
}

/// Roughly the bytes of memory that a value takes, or a clause that says which limit it passes.
pub(crate) fn measure(value: &Dynamic) -> Result<usize, String> {
    let mut size = Size::default();
    size.add(value, MAX_NESTING)?;
    let counts = [
        (size.items, MAX_ARRAY_ITEMS, "array items"),
        (size.entries, MAX_MAP_ENTRIES, "map entries"),
        (size.text, MAX_TEXT_BYTES, "bytes of text"),
    ];
    match counts.into_iter().find(|(count, max, _)| count > max) {
        Some((_, max, what)) => Err(format!("holds more than the limit of {max} {what}")),
        None => Ok(16 * size.items + 48 * size.entries + size.text),
    }
}

impl State {
    /// The error is a clause that says which limit the values pass.
    pub fn new(values: Values) -> Result<Self, String> {
        let mut state = Self { value: Data::Map(values).to_script().into(), bytes: 0 };
        state.measure().map(|()| state)
    }

    /// Updates `bytes`. A value that passes a limit is dropped, since it could be too deep to hash.
    pub(crate) fn measure(&mut self) -> Result<(), String> {
        let bytes = measure(&self.value);
        self.bytes = *bytes.as_ref().unwrap_or(&0);
        bytes.map(|_| ()).inspect_err(|_| self.value = Dynamic::UNIT.into())
    }

    /// Each entry's name and its value as a script would print it. `describe` names a thing.
    pub fn entries(&self, describe: impl Fn(Handle) -> String) -> Vec<(String, String)> {
        let text = |value: &Dynamic| value.read_lock().map_or_else(|| format!("{value:?}"), |it| describe(*it));
        match self.value.read_lock::<Map>() {
            Some(map) => map.iter().map(|(key, value)| (key.to_string(), text(value))).collect(),
            None => vec![("this".into(), text(&self.value))],
        }
    }

    /// The entries that are plain data.
    pub fn values(&self) -> Values {
        self.select(|_| true).into_iter().collect()
    }

    /// The entries that are true, false, text or a whole number no larger than `max`. A search can treat these as facts.
    pub fn discrete(&self, max: i32) -> Vec<(String, Data)> {
        let is_discrete =
            |it: &Dynamic| it.is_bool() || it.is_string() || it.as_int().is_ok_and(|it| (-max..=max).contains(&it));
        self.select(is_discrete)
    }

    fn select(&self, is_wanted: impl Fn(&Dynamic) -> bool) -> Vec<(String, Data)> {
        let Some(map) = self.value.read_lock::<Map>() else { return Vec::new() };
        let entries = map.iter().filter(|(_, value)| is_wanted(value));
        entries.filter_map(|(key, value)| Some((key.to_string(), Data::from_script(value).ok()?))).collect()
    }
}

struct Hashed<'a>(&'a Dynamic);

impl Serialize for Hashed<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let value = self.0;
        if let Some(map) = value.read_lock::<Map>() {
            (0_u8, Vec::from_iter(map.iter().map(|(key, item)| (key.as_str(), Hashed(item))))).serialize(out)
        } else if let Some(items) = value.read_lock::<Array>() {
            (1_u8, Vec::from_iter(items.iter().map(Hashed))).serialize(out)
        } else if let Ok(decimal) = value.as_float() {
            // The bits of a NaN differ between processors.
            (2_u8, (!decimal.is_nan()).then_some(decimal)).serialize(out)
        } else if let Ok(whole) = value.as_int() {
            (3_u8, whole).serialize(out)
        } else if let Some(handle) = value.read_lock::<Handle>() {
            (4_u8, handle.0).serialize(out)
        } else {
            (5_u8, value.is_string(), crate::standard::plain_text(value)).serialize(out)
        }
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Hashed(&self.value).serialize(out)
    }
}
