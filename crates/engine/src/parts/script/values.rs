//! Reads a table whose keys and values a designer chooses, such as `vars`.

use surefoot_schema::{Field, Key, Read, Table, Value, ValueKind};
use surefoot_script::{Data, Values};

/// A placeholder for such a table in `keys!`. It may be written inline or with a header, so [`read_values`] reads it.
pub struct ValuesByName;

impl Value for ValuesByName {
    const KIND: ValueKind = ValueKind::ValuesByName;

    fn read(field: Field, _: &Key) -> Read<Self> {
        Err(field.error("must be a table of names and their values"))
    }

    fn write(&self) -> Option<toml_edit::Value> {
        None
    }
}

/// The values under `key`. Each that the table gives replaces the one that it would inherit.
pub(crate) fn read_values(table: &Table, key: &Key) -> Read<Values> {
    let mut values = Values::new();
    for owner in table.owners(key.name) {
        let Some(group) = owner.table_named(key.name, format!("{} = {}", key.name, key.file.example))? else {
            continue;
        };
        for (name, item) in group.items() {
            let value = Data::from_toml(item).map_err(|clause| group.error_at(name, format!("`{name}` {clause}")))?;
            values.entry(name.into()).or_insert(value);
        }
    }
    Ok(values)
}
