//! The objects that the workbench's palette can add.

use strum::{IntoStaticStr, VariantArray};
use surefoot_physics::{Point, Vector};
use surefoot_schema::edit::{pair, set};
use surefoot_schema::{edit, in_words};
use toml_edit::{DocumentMut, InlineTable, Table};

use super::{SceneObject, free_name, shift_places};
use crate::PLAYER;
use crate::parts::{Part, Parts, body, script};
use crate::scene::Scene;
use crate::scene::templates::PlacedKeys;
use crate::world::BodyKind;

/// The pages of the palette, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum Group {
    #[default]
    Ground,
    Junk,
    Goals,
    Extras,
    Dangers,
    Machines,
    Joints,
    Scripts,
    /// The scene's own templates.
    Templates,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaletteEntry {
    pub table: &'static str,
    pub group: Group,
    /// The plain name, which no other entry has.
    pub title: &'static str,
    pub about: &'static str,
    /// The keys that matter most for such an object.
    pub featured: &'static [&'static str],
    /// The value of the `kind` key, or empty if the table has no such key.
    pub kind: &'static str,
    pub size: [f32; 2],
    pub writes_size: bool,
    /// More lines of TOML for the table. Their positions are relative to the new object. The first line is the one that
    /// marks an object as being of this entry.
    pub extra_toml: &'static str,
    pub is_named: bool,
    /// Whether the object must be placed on junk, which it then names as its `body`.
    pub holds_junk: bool,
}

const PLAYER_ENTRY: PaletteEntry = PaletteEntry::marker(PLAYER, "", [0.8, 1.6])
    .shown(Group::Goals, "Player", "The player starts here.")
    .featuring(&["health"]);

impl PaletteEntry {
    pub const fn new(table: &'static str, kind: &'static str, size: [f32; 2]) -> Self {
        Self {
            table,
            group: Group::Templates,
            title: "",
            about: "",
            featured: &[],
            kind,
            size,
            writes_size: true,
            extra_toml: "",
            is_named: false,
            holds_junk: false,
        }
    }

    /// An entry whose size is used only for the placement preview, and is not written to the table.
    pub(crate) const fn marker(table: &'static str, kind: &'static str, size: [f32; 2]) -> Self {
        Self { writes_size: false, ..Self::new(table, kind, size) }
    }

    pub(crate) const fn shown(self, group: Group, title: &'static str, about: &'static str) -> Self {
        Self { group, title, about, ..self }
    }

    pub(crate) const fn with(self, extra_toml: &'static str) -> Self {
        Self { extra_toml, ..self }
    }

    pub(crate) const fn featuring(self, featured: &'static [&'static str]) -> Self {
        Self { featured, ..self }
    }

    pub fn all() -> Vec<Self> {
        [PLAYER_ENTRY].iter().chain(Parts::default().each().flat_map(Part::palette)).copied().collect()
    }

    /// The entry that best describes an object. `keys` has those of its template too.
    pub fn describing(object: SceneObject, keys: &InlineTable) -> Option<Self> {
        let default = object.keys().iter().find(|key| key.name == "kind").and_then(|key| key.default());
        let kind = keys.get("kind").or(default.as_ref()).and_then(|it| it.as_str()).unwrap_or_default();
        let is_marked = |entry: &Self| {
            let Some((key, value)) = entry.extra_toml.lines().next().and_then(|line| line.split_once(" = ")) else {
                return true;
            };
            let is_choice = value.starts_with('\'') && key != "text";
            keys.get(key).is_some_and(|it| !is_choice || it.as_str() == Some(value.trim_matches('\'')))
        };
        let of_kind = Self::all().into_iter().filter(|it| it.table == object.table && ["", kind].contains(&it.kind));
        // The last of the marked entries wins, and the first of the others is the fallback.
        let entries = Vec::from_iter(of_kind);
        let marked = entries.iter().copied().filter(is_marked).max_by_key(|it| !it.extra_toml.is_empty());
        marked.or(entries.into_iter().find(|it| it.group != Group::Scripts))
    }
}

/// Something that can be placed: a built-in entry, or one of a scene's own templates.
#[derive(Clone, Debug, PartialEq)]
pub struct PaletteItem {
    pub entry: PaletteEntry,
    pub template: Option<String>,
}

impl PaletteItem {
    pub fn all(scene: &Scene) -> Vec<Self> {
        let entries = PaletteEntry::all().into_iter().filter(|it| it.table != PLAYER || !scene.has_player());
        let own = scene.template_keys().into_iter().filter(|(name, _)| !script::stock::has_template(name));
        entries.map(|entry| Self { entry, template: None }).chain(own.filter_map(Self::of_template)).collect()
    }

    fn of_template((name, keys): (String, InlineTable)) -> Option<Self> {
        let makes = keys.get("makes").and_then(|it| it.as_str()).unwrap_or(body::TABLE.table).to_lowercase();
        let table = PaletteEntry::all().into_iter().find(|it| it.table == makes)?.table;
        let round = || Some(Vector::repeat(2.0 * edit::read_number(keys.get("radius")?)? as f32));
        let size = edit::points_of(&keys, &crate::world::ShapeKeys::size).pop().or_else(round);
        let entry = PaletteEntry::marker(table, "", size.unwrap_or(Vector::repeat(1.0)).into());
        Some(Self {
            entry: PaletteEntry { about: "This is one of the level's templates.", ..entry },
            template: Some(name),
        })
    }

    pub fn title(&self) -> String {
        self.template.as_deref().map_or(self.entry.title.into(), in_words)
    }

    /// Appends the item's table to the scene. Returns `None` if it must be placed on junk and there is none at `at`.
    pub fn add(&self, document: &mut DocumentMut, scene: &Scene, at: Point) -> Option<SceneObject> {
        let (entry, mut table) = (self.entry, Table::new());
        let object = SceneObject { table: entry.table, index: edit::tables(document, entry.table).len() };
        if entry.is_named {
            set(&mut table, "name", free_name(document, entry.table, &entry.title.to_lowercase()));
        }
        if !entry.kind.is_empty() {
            set(&mut table, "kind", entry.kind);
        }
        self.template.iter().for_each(|name| set(&mut table, PlacedKeys::template.name, name));
        if entry.holds_junk {
            let is_junk =
                |it: &SceneObject| it.table == body::TABLE.table && scene.bodies[it.index].kind == BodyKind::Junk;
            let (junk, _) = SceneObject::all(scene).find(|(it, shape)| is_junk(it) && shape.contains(at))?;
            set(&mut table, "body", junk.ensure_name(document)?);
        }
        set(&mut table, "at", pair(at.coords));
        if entry.writes_size {
            set(&mut table, "size", pair(entry.size.into()));
        }
        table.extend(edit::parse(&entry.extra_toml.replace('\'', "\"")).ok()?.as_table().clone());
        shift_places(&mut table, object.keys(), at.coords);
        match object == SceneObject::START {
            true => document[PLAYER] = table.into(),
            false => edit::push(document, entry.table, table),
        }
        Some(object)
    }
}
