//! Editor handles: the objects that the mouse can move, and how each edit is written into the scene file.

mod clipboard;
mod palette;
mod shape;
mod without;

pub use clipboard::Clipboard;
pub use palette::{Group, PaletteEntry, PaletteItem};
pub use shape::EditorShape;
use surefoot_physics::{Point, Vector};
use surefoot_schema::edit::{number, pair, set};
use surefoot_schema::{Key, Link, ValueKind, edit};
use toml_edit::{DocumentMut, TableLike};

use super::Part;
use crate::PLAYER;
use crate::scene::{BASIC_LOADER, Scene};
use crate::world::TemplateId;

/// One point of a path, a route or a polygon, or a rope's far end.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub key: &'static Key,
    pub index: usize,
    /// The position in world space.
    pub at: Point,
}

impl Vertex {
    pub fn is_in_list(&self) -> bool {
        matches!(self.key.file.kind, ValueKind::List(_))
    }
}

/// Identifies one table of a scene, by the table's name and its index among the tables of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct SceneObject {
    pub table: &'static str,
    pub index: usize,
}

/// A template stands in for the table of each thing that is created from it.
impl From<TemplateId> for SceneObject {
    fn from(TemplateId(index): TemplateId) -> Self {
        Self { table: "template", index }
    }
}

impl SceneObject {
    pub const START: Self = Self { table: PLAYER, index: 0 };

    pub fn all(scene: &Scene) -> impl Iterator<Item = (Self, EditorShape)> {
        let of_parts = scene.parts.each().flat_map(|part| {
            (0..).map_while(|index| Some((Self { table: part.sections()[0].table, index }, part.shape(index, scene)?)))
        });
        of_parts.chain(Self::START.shape(scene).map(|shape| (Self::START, shape)))
    }

    /// The smallest object at `point`, so that a crate can be picked out of a zone.
    pub fn at(scene: &Scene, point: Point) -> Option<Self> {
        let hits = Self::all(scene).filter(|(_, shape)| shape.contains(point));
        hits.min_by(|a, b| a.1.size().product().total_cmp(&b.1.size().product())).map(|(object, _)| object)
    }

    pub fn part(self, parts: &super::Parts) -> Option<&dyn Part> {
        parts.each().find(|part| part.sections()[0].table == self.table)
    }

    pub fn shape(self, scene: &Scene) -> Option<EditorShape> {
        self.part(&scene.parts)
            .map_or_else(|| scene.player.as_ref().map(EditorShape::of_character), |part| part.shape(self.index, scene))
    }

    pub fn table(self, document: &mut DocumentMut) -> Option<&mut dyn TableLike> {
        edit::tables(document, self.table).into_iter().nth(self.index)
    }

    /// The object's name, if it is a named body.
    pub(crate) fn body_name(self, document: &mut DocumentMut) -> Option<String> {
        self.table(document).filter(|_| self.table == super::body::TABLE.table)?.get("name")?.as_str().map(String::from)
    }

    pub fn keys(self) -> &'static [&'static Key] {
        BASIC_LOADER
            .layout()
            .tables
            .iter()
            .find(|layout| layout.section.table == self.table)
            .map_or(&[], |layout| &layout.keys)
    }

    /// Returns a body's name, first giving it one if it has none. Returns `None` for any other object.
    fn ensure_name(self, document: &mut DocumentMut) -> Option<String> {
        let name = self.body_name(document).unwrap_or_else(|| free_name(document, self.table, "body"));
        set(self.table(document).filter(|_| self.table == super::body::TABLE.table)?, "name", &name);
        Some(name)
    }

    /// Sets `key` to the name of the body `to`, or removes the key if it names that body already.
    pub(crate) fn refer_to(self, document: &mut DocumentMut, key: &Key, to: Self) -> bool {
        let Some((name, table)) = to.ensure_name(document).zip(self.table(document)) else { return false };
        let is_new = edit::text_of(table, key) != Some(&name);
        edit::set_texts(table, key, Vec::from_iter(is_new.then_some(name)));
        true
    }

    pub fn connect(self, document: &mut DocumentMut, scene: &Scene, to: Self) -> bool {
        self.part(&scene.parts).is_some_and(|part| part.connect(document, self, to))
    }

    /// Renames the object, and updates every table that refers to it.
    pub fn rename(self, document: &mut DocumentMut, new: &str) {
        let Some(table) = self.table(document) else { return };
        let old = table.get("name").and_then(|name| name.as_str()).map(String::from);
        set(table, "name", new);
        let Some((link, old)) = self.link().zip(old) else { return };
        without::rename(document, &old, new);
        for (owner, key) in linked(link) {
            edit::tables(document, owner).into_iter().for_each(|table| rename_in(table, key, &old, new));
        }
    }

    /// The kind of link by which other tables refer to this object.
    fn link(self) -> Option<Link> {
        let named = [(super::body::TABLE.table, Link::Body), (super::switch::TABLE.table, Link::Switch)];
        named.into_iter().find_map(|(table, link)| (table == self.table).then_some(link))
    }

    pub fn vertices(self, document: &mut DocumentMut, shape: &EditorShape) -> Vec<Vertex> {
        let Some(table) = self.table(document) else { return Vec::new() };
        let keys = self.keys().iter().filter_map(|key| Some((*key, frame_of(key, shape)?)));
        let points = |(key, frame): (&'static Key, nalgebra::Isometry2<f32>)| {
            edit::points_of(table, key).into_iter().enumerate().map(move |(index, at)| Vertex {
                key,
                index,
                at: frame * Point::from(at),
            })
        };
        keys.flat_map(points).collect()
    }

    /// Lets `change` edit the points of one key in world space.
    pub fn change_vertices(
        self,
        document: &mut DocumentMut,
        shape: &EditorShape,
        key: &Key,
        change: impl FnOnce(&mut Vec<Point>),
    ) {
        let Some((table, frame)) = self.table(document).zip(frame_of(key, shape)) else { return };
        let mut points = edit::points_of(table, key).into_iter().map(|at| frame * Point::from(at)).collect();
        change(&mut points);
        let mut written = points.into_iter().map(|at| pair((frame.inverse() * at).coords));
        let value = if let ValueKind::List(_) = key.file.kind { Some(edit::list(written)) } else { written.next() };
        value.into_iter().for_each(|value| set(table, key.name, value));
    }

    /// Reshapes several objects at once. One that is in `changes` is not moved a second time by a body that it is
    /// attached to.
    pub fn reshape_all(changes: &[(Self, EditorShape)], document: &mut DocumentMut, scene: &Scene) {
        let mut before = document.clone();
        let (bodies, others): (Vec<_>, Vec<_>) =
            changes.iter().partition(|(object, _)| object.link() == Some(Link::Body));
        bodies.into_iter().for_each(|(object, new)| object.reshape(document, scene, new));
        for (object, new) in others {
            for key in object.keys().iter().filter(|key| key.file.link == Some(Link::WorldPoint)) {
                let old = object.table(&mut before).and_then(|table| table.get(key.name)?.as_value().cloned());
                object.table(document).zip(old).into_iter().for_each(|(table, old)| set(table, key.name, old));
            }
            object.reshape(document, scene, new);
        }
    }

    /// Writes the angle, size and position of `new`, each only if it has changed.
    pub fn reshape(self, document: &mut DocumentMut, scene: &Scene, new: &EditorShape) {
        let Some((table, old)) = self.table(document).zip(self.shape(scene)) else { return };
        if new.angle != old.angle {
            set(table, "angle", number(new.angle));
        }
        if let Some(part) = self.part(&scene.parts).filter(|_| new.outline != old.outline) {
            part.resize(table, old.size(), new.size());
        }
        if new.at != old.at {
            set(table, "at", pair(new.at.coords));
            shift_places(table, self.keys(), new.at - old.at);
            scene.parts.each().for_each(|part| part.follow_move(document, self, new.at - old.at));
        }
    }

    /// Deleting a body also deletes every table that names it. Deleting a switch removes it from every condition.
    pub fn delete(self, document: &mut DocumentMut) {
        let name = self.table(document).and_then(|table| table.get("name")?.as_str().map(String::from));
        edit::remove(document, self.table, |place, _| place == self.index);
        let Some((link, name)) = self.link().zip(name) else { return };
        without::forget(document, &name);
        for (owner, key) in linked(link) {
            if link == Link::Body {
                edit::remove(document, owner, |_, table| edit::text_of(table, key) == Some(&name));
            } else {
                let others = |other: &str| (other != name).then(|| other.to_owned());
                edit::tables(document, owner).into_iter().for_each(|table| map_switches(table, key, others));
            }
        }
    }
}

fn frame_of(key: &Key, shape: &EditorShape) -> Option<nalgebra::Isometry2<f32>> {
    match key.file.link? {
        Link::WorldPoint => Some(nalgebra::Isometry2::identity()),
        Link::LocalPoint => Some(shape.pose()),
        Link::File | Link::Body | Link::Switch | Link::Template => None,
    }
}

fn shift_places(table: &mut dyn TableLike, keys: &[&Key], shift: Vector) {
    keys.iter()
        .filter(|key| key.file.link == Some(Link::WorldPoint))
        .for_each(|key| edit::map_points(table, key, |at| at + shift));
}

fn rename_in(table: &mut dyn TableLike, key: &Key, old: &str, new: &str) {
    if key.file.link == Some(Link::Switch) {
        map_switches(table, key, |name| Some(if name == old { new } else { name }.into()));
    } else if edit::text_of(table, key) == Some(old) {
        set(table, key.name, new);
    }
}

/// Every key that has this kind of link, with the name of its table.
fn linked(link: Link) -> impl Iterator<Item = (&'static str, &'static Key)> {
    let keys = BASIC_LOADER
        .layout()
        .tables
        .iter()
        .flat_map(|layout| layout.keys.iter().map(|key| (layout.section.table, *key)));
    keys.filter(move |(_, key)| key.file.link == Some(link))
}

/// Maps each switch name in a condition through `change`, and drops the names that map to `None`.
fn map_switches(table: &mut dyn TableLike, key: &Key, change: impl Fn(&str) -> Option<String>) {
    let term = |term: &str| {
        let name = term.trim().trim_start_matches('!');
        Some(format!("{}{}", &term.trim()[..term.trim().len() - name.len()], change(name.trim())?))
    };
    let (old, clause) =
        (edit::texts_of(table, key), |clause: &String| Vec::from_iter(clause.split('|').filter_map(term)).join("|"));
    let new: Vec<_> = old.iter().map(clause).filter(|clause| !clause.is_empty()).collect();
    if new != old {
        edit::set_texts(table, key, new);
    }
}

/// A name that no table of this kind has yet: `stem`, with a number added if necessary.
fn free_name(document: &mut DocumentMut, table: &str, stem: &str) -> String {
    let stem = stem.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ');
    let tables = edit::tables(document, table);
    let is_free = |name: &String| tables.iter().all(|it| it.get("name").and_then(|it| it.as_str()) != Some(name));
    [stem.to_owned()].into_iter().chain((2..).map(|count| format!("{stem} {count}"))).find(is_free).unwrap_or_default()
}
