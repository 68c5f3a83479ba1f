//! The objects that the workbench's palette can add.

use surefoot_physics::Point;
use surefoot_schema::edit;
use surefoot_schema::edit::{pair, set};
use toml_edit::{DocumentMut, Table};

use super::{SceneObject, free_name, shift_places};
use crate::PLAYER;
use crate::parts::{Part, body};
use crate::scene::Scene;
use crate::world::BodyKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaletteEntry {
    pub table: &'static str,
    pub label: &'static str,
    /// The value of the `kind` key, or empty if the table has no such key.
    pub kind: &'static str,
    pub size: [f32; 2],
    pub writes_size: bool,
    /// More lines of TOML for the table. Their positions are relative to the new object.
    pub extra_toml: &'static str,
    pub is_named: bool,
    /// Whether the object must be placed on junk, which it then names as its `body`.
    pub holds_junk: bool,
}

impl PaletteEntry {
    pub const fn new(table: &'static str, kind: &'static str, size: [f32; 2]) -> Self {
        Self { table, label: kind, kind, size, writes_size: true, extra_toml: "", is_named: false, holds_junk: false }
    }

    /// An entry whose size is used only for the placement preview, and is not written to the table.
    pub(crate) const fn marker(table: &'static str, kind: &'static str, size: [f32; 2]) -> Self {
        Self { writes_size: false, ..Self::new(table, kind, size) }
    }

    pub(crate) const fn labelled(self, label: &'static str, extra_toml: &'static str) -> Self {
        Self { label, extra_toml, ..self }
    }

    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> {
        let player = (!scene.has_player()).then_some(Self::marker(PLAYER, "", [0.8, 1.6]).labelled("player", ""));
        player.into_iter().chain(scene.parts.each().flat_map(Part::palette).copied())
    }

    /// Appends the entry's table to the scene. Returns `None` if it must be placed on junk and there is none at
    /// `at`.
    pub fn add(self, document: &mut DocumentMut, scene: &Scene, at: Point) -> Option<SceneObject> {
        let (mut table, object) =
            (Table::new(), SceneObject { table: self.table, index: edit::tables(document, self.table).len() });
        if self.is_named {
            set(&mut table, "name", free_name(document, self.table, self.label));
        }
        if !self.kind.is_empty() {
            set(&mut table, "kind", self.kind);
        }
        if self.holds_junk {
            let is_junk =
                |it: &SceneObject| it.table == body::TABLE.table && scene.bodies[it.index].kind == BodyKind::Junk;
            let (junk, _) = SceneObject::all(scene).find(|(it, shape)| is_junk(it) && shape.contains(at))?;
            set(&mut table, "body", junk.ensure_name(document)?);
        }
        set(&mut table, "at", pair(at.coords));
        if self.writes_size {
            set(&mut table, "size", pair(self.size.into()));
        }
        table.extend(edit::parse(&self.extra_toml.replace('\'', "\"")).ok()?.as_table().clone());
        shift_places(&mut table, object.keys(), at.coords);
        match object == SceneObject::START {
            true => document[PLAYER] = table.into(),
            false => edit::push(document, self.table, table),
        }
        Some(object)
    }
}
