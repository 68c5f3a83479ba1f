//! The `[roles]` table of a game, or of a scene that extends a map. The map's converter reads it.

use surefoot_schema::{Field, Key, Read, Section, Value, ValueKind, keys};

keys! {
    pub struct RoleKeys {
        /// A role for each class, object name, true property, LDtk entity, tag or IntGrid value that is listed.
        class: Option<RolesByName> = None, example("{ Mine = \"hazard\" }");
        /// A role for everything in each layer or group that is listed, unless it has a role of its own.
        layer: Option<RolesByName> = None, example("{ Posts = \"art\" }");
    }
}

pub const TABLE: Section = Section::table(
    "roles",
    "What the things in a map become, in a scene that extends the map. It overrides the guesses.",
    RoleKeys::KEYS,
);

/// A table whose keys are the map's own names, so that they cannot be declared.
#[derive(Clone, Debug)]
pub struct RolesByName;

impl Value for RolesByName {
    const KIND: ValueKind = ValueKind::TextsByName;

    fn read(field: Field, _: &Key) -> Read<Self> {
        Err(field.error("must be a table of names and their roles"))
    }

    fn write(&self) -> Option<toml_edit::Value> {
        None
    }
}
