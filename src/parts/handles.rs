//! The things that the mouse can move, and how a move is written into a scene.

use nalgebra::Isometry2;
use toml_edit::{DocumentMut, Table, TableLike};

use super::Part;
use crate::keys::Link;
use crate::keys::edit::{self, number, pair, set};
use crate::physics::{Point, Vector, outline};
use crate::scene::{CharacterDef, LAYOUT, PLAYER, Scene};

const LEAST_SIDE: f32 = 0.05;

/// Where a thing is when the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub at: Point,
    /// Degrees counter-clockwise.
    pub angle: f32,
    pub outline: Vec<Point>,
    /// Whether it can be resized and turned, as well as moved.
    pub is_pliable: bool,
    pub name: Option<String>,
}

impl Shape {
    /// One that can only be moved.
    pub fn marker(at: Point, size: Vector) -> Self {
        Self { at, angle: 0.0, outline: outline::rectangle(size), is_pliable: false, name: None }
    }

    pub fn of_character(CharacterDef { name, at, tuning, .. }: &CharacterDef) -> Self {
        let mut shape = Self { name: Some(name.to_string()), ..Self::marker(*at, tuning.size) };
        shape.outline.iter_mut().for_each(|corner| corner.y += tuning.size.y / 2.0);
        shape
    }

    pub fn pose(&self) -> Isometry2<f32> {
        Isometry2::new(self.at.coords, self.angle.to_radians())
    }

    /// The corners of the box round the outline, in order, in the thing's own frame.
    pub fn corners(&self) -> [Point; 4] {
        let boxes = self.outline.iter().map(|point| (*point, *point));
        let (least, most) = boxes.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))).unwrap_or_default();
        [least, Point::new(most.x, least.y), most, Point::new(least.x, most.y)]
    }

    pub fn size(&self) -> Vector {
        self.corners()[2] - self.corners()[0]
    }

    fn contains(&self, point: Point) -> bool {
        let point = self.pose().inverse() * point;
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let crosses = |(a, b): &(&Point, &Point)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        edges.filter(crosses).count() % 2 == 1
    }

    /// Scaled about its own origin.
    pub fn resized(&self, size: Vector) -> Self {
        let scale = size.map(|side| side.max(LEAST_SIDE)).component_div(&self.size());
        let scaled =
            |point: &Point| if size == self.size() { *point } else { point.coords.component_mul(&scale).into() };
        Self { outline: self.outline.iter().map(scaled).collect(), ..self.clone() }
    }

    /// With one of its `corners` pulled to `to`, and the opposite one left where it is.
    pub fn stretched(&self, corner: usize, to: Point) -> Self {
        let (pulled, anchor) = (self.corners()[corner], self.corners()[(corner + 2) % 4]);
        let reach = (self.pose().inverse() * to - anchor).component_mul(&(pulled - anchor).map(f32::signum));
        let resized = self.resized(reach);
        Self { at: self.at + self.pose() * (anchor - resized.corners()[(corner + 2) % 4]), ..resized }
    }
}

/// One table of a scene, by its place among those of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub(crate) struct Thing {
    pub table: &'static str,
    pub index: usize,
}

impl Thing {
    pub const START: Self = Self { table: PLAYER, index: 0 };

    pub fn all(scene: &Scene) -> impl Iterator<Item = (Self, Shape)> {
        let of_parts = scene.parts.each().flat_map(|part| {
            (0..).map_while(|index| Some((Self { table: part.sections()[0].table, index }, part.shape(index, scene)?)))
        });
        of_parts.chain(Self::START.shape(scene).map(|shape| (Self::START, shape)))
    }

    /// The smallest thing at `point`, so that a crate can be picked out of a zone.
    pub fn at(scene: &Scene, point: Point) -> Option<Self> {
        let hits = Self::all(scene).filter(|(_, shape)| shape.contains(point));
        hits.min_by(|a, b| a.1.size().product().total_cmp(&b.1.size().product())).map(|(thing, _)| thing)
    }

    fn part(self, scene: &Scene) -> Option<&dyn Part> {
        scene.parts.each().find(|part| part.sections()[0].table == self.table)
    }

    pub fn shape(self, scene: &Scene) -> Option<Shape> {
        self.part(scene)
            .map_or_else(|| scene.player.as_ref().map(Shape::of_character), |part| part.shape(self.index, scene))
    }

    pub fn table(self, document: &mut DocumentMut) -> Option<&mut dyn TableLike> {
        edit::tables(document, self.table).into_iter().nth(self.index)
    }

    /// What other tables call it, if it is a body.
    pub fn body_name(self, document: &mut DocumentMut) -> Option<String> {
        self.table(document).filter(|_| self.table == super::body::TABLE.table)?.get("name")?.as_str().map(String::from)
    }

    /// Writes only what differs.
    pub fn reshape(self, document: &mut DocumentMut, scene: &Scene, new: &Shape) {
        let Some((table, old)) = self.table(document).zip(self.shape(scene)) else { return };
        if new.angle != old.angle {
            set(table, "angle", number(new.angle));
        }
        if let Some(part) = self.part(scene).filter(|_| new.outline != old.outline) {
            part.resize(table, old.size(), new.size());
        }
        if new.at != old.at {
            set(table, "at", pair(new.at.coords));
            scene.parts.each().for_each(|part| part.follow_move(document, self, new.at - old.at));
        }
    }

    /// Every table that names a body goes with it.
    pub fn delete(self, document: &mut DocumentMut) {
        let name = self.body_name(document);
        edit::remove(document, self.table, |place, _| place == self.index);
        for layout in LAYOUT.tables.iter().filter(|_| name.is_some()) {
            for key in layout.keys.iter().filter(|key| key.file.link == Some(Link::Body)) {
                edit::remove(document, layout.section.table, |_, table| edit::text_of(table, key) == name.as_deref());
            }
        }
    }
}

/// Something that can be added.
#[derive(Clone, Copy)]
pub(crate) struct Template {
    pub table: &'static str,
    pub kind: &'static str,
    pub size: [f32; 2],
    /// Writes any further keys for one that is put at this place.
    pub finish: fn(&mut Table, Point),
}

impl Template {
    pub const fn new(table: &'static str, kind: &'static str, size: [f32; 2]) -> Self {
        Self { table, kind, size, finish: |_, _| {} }
    }

    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> {
        scene.parts.each().flat_map(Part::palette).copied()
    }

    /// Adds it as the last of its tables.
    pub fn add(self, document: &mut DocumentMut, at: Point) -> Thing {
        let mut table = Table::new();
        set(&mut table, "kind", self.kind);
        set(&mut table, "at", pair(at.coords));
        set(&mut table, "size", pair(self.size.into()));
        (self.finish)(&mut table, at);
        let index = edit::tables(document, self.table).len();
        edit::push(document, self.table, table);
        Thing { table: self.table, index }
    }
}
