//! The things that the mouse can move, and how a move is written into a scene.

use nalgebra::Isometry2;
use toml_edit::{DocumentMut, Table, TableLike};

use super::text::{self, list, number, pair, read_pair, set};
use crate::physics::{Point, Vector, outline};
use crate::scene::{PLAYER, Scene};

const LEAST_SIDE: f32 = 0.05;

/// Bodies and zones are given by their place in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Thing {
    Body(usize),
    Zone(usize),
    Start,
}

/// Something that can be added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Kind {
    pub table: &'static str,
    pub name: &'static str,
    pub size: [f32; 2],
}

pub(crate) const KINDS: &[Kind] = &[
    Kind { table: "body", name: "fixed", size: [3.0, 0.5] },
    Kind { table: "body", name: "junk", size: [1.0, 1.0] },
    Kind { table: "body", name: "moving", size: [3.0, 0.4] },
    Kind { table: "zone", name: "goal", size: [1.3, 2.1] },
    Kind { table: "zone", name: "hazard", size: [1.0, 0.5] },
    Kind { table: "zone", name: "pickup", size: [0.6, 0.6] },
    Kind { table: "zone", name: "checkpoint", size: [2.0, 2.0] },
];

/// Where a thing is when the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub at: Point,
    /// Degrees counter-clockwise.
    pub angle: f32,
    pub outline: Vec<Point>,
}

impl Shape {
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

    fn holds(&self, point: Point) -> bool {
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
        Self { outline: self.outline.iter().map(scaled).collect(), ..*self }
    }

    /// With one of its `corners` pulled to `to`, and the opposite one left where it is.
    pub fn stretched(&self, corner: usize, to: Point) -> Self {
        let (pulled, anchor) = (self.corners()[corner], self.corners()[(corner + 2) % 4]);
        let reach = (self.pose().inverse() * to - anchor).component_mul(&(pulled - anchor).map(f32::signum));
        let resized = self.resized(reach);
        Self { at: self.at + self.pose() * (anchor - resized.corners()[(corner + 2) % 4]), ..resized }
    }
}

impl Thing {
    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> + use<> {
        (0..scene.bodies.len()).map(Self::Body).chain((0..scene.zones.len()).map(Self::Zone)).chain([Self::Start])
    }

    /// The smallest thing at `point`, so that a crate can be picked out of a zone.
    pub fn at(scene: &Scene, point: Point) -> Option<Self> {
        let shapes = Self::all(scene).filter_map(|thing| Some((thing, thing.shape(scene)?)));
        let hits = shapes.filter(|(_, shape)| shape.holds(point));
        hits.min_by(|a, b| a.1.size().product().total_cmp(&b.1.size().product())).map(|(thing, _)| thing)
    }

    pub fn shape(self, scene: &Scene) -> Option<Shape> {
        match self {
            Self::Body(index) => scene.bodies.get(index).map(|body| Shape {
                at: body.at,
                angle: body.angle,
                outline: body.figure.rectangle.map_or_else(|| body.figure.outline.clone(), outline::rectangle),
            }),
            Self::Zone(index) => scene.zones.get(index).map(|zone| Shape {
                at: zone.centre(),
                angle: zone.pose.rotation.angle().to_degrees(),
                outline: outline::rectangle(zone.size),
            }),
            Self::Start => scene.player.as_ref().map(|player| {
                let raised = |corner: Point| corner + Vector::y() * player.tuning.size.y / 2.0;
                let outline = outline::rectangle(player.tuning.size).into_iter().map(raised).collect();
                Shape { at: player.at, angle: 0.0, outline }
            }),
        }
    }

    pub fn name(self, scene: &Scene) -> String {
        let (name, unnamed) = match self {
            Self::Body(index) => {
                (scene.bodies.get(index).and_then(|body| body.name.clone()), format!("Body {}", index + 1))
            }
            Self::Zone(index) => {
                (scene.zones.get(index).and_then(|zone| zone.name.clone()), format!("Zone {}", index + 1))
            }
            Self::Start => (None, "The start".into()),
        };
        name.unwrap_or(unnamed)
    }

    fn place(self) -> (&'static str, usize) {
        match self {
            Self::Body(index) => ("body", index),
            Self::Zone(index) => ("zone", index),
            Self::Start => (PLAYER, 0),
        }
    }

    fn table(self, document: &mut DocumentMut) -> Option<&mut dyn TableLike> {
        text::tables(document, self.place().0).into_iter().nth(self.place().1)
    }

    fn body_name(self, document: &mut DocumentMut) -> Option<String> {
        let table = self.table(document).filter(|_| matches!(self, Self::Body(_)))?;
        table.get("name")?.as_str().map(String::from)
    }

    /// Writes only what differs. A lift's path and a body's hinges go with it.
    pub fn reshape(self, document: &mut DocumentMut, old: &Shape, new: &Shape) {
        let (name, shift) = (self.body_name(document), new.at - old.at);
        let Some(table) = self.table(document) else { return };
        if new.angle != old.angle {
            set(table, "angle", number(new.angle));
        }
        if new.outline != old.outline {
            let scale = new.size().component_div(&old.size());
            map_points(table, "points", |point| point.component_mul(&scale));
            if !table.contains_key("points") {
                set(table, "size", pair(new.size()));
            }
        }
        if new.at == old.at {
            return;
        }
        set(table, "at", pair(new.at.coords));
        map_points(table, "path", |stop| stop + shift);
        for joint in text::tables(document, "joint").into_iter().filter(|joint| names(&**joint, "body", &name)) {
            if let Some(at) = joint.get("at").and_then(|at| read_pair(at.as_value()?)) {
                set(joint, "at", pair(at + shift));
            }
        }
    }

    /// The hinges and expectations that name a body go with it.
    pub fn delete(self, document: &mut DocumentMut) {
        let (name, (key, index)) = (self.body_name(document), self.place());
        text::remove(document, key, |place, _| place == index);
        for key in ["joint", "expect"] {
            text::remove(document, key, |_, table| names(table, "body", &name) || names(table, "to", &name));
        }
    }
}

fn names(table: &dyn TableLike, key: &str, name: &Option<String>) -> bool {
    name.is_some() && table.get(key).and_then(|value| value.as_str()) == name.as_deref()
}

fn map_points(table: &mut dyn TableLike, key: &str, change: impl Fn(Vector) -> Vector) {
    if let Some(points) = table.get(key).and_then(|points| points.as_array()) {
        let changed = list(points.iter().filter_map(read_pair).map(change).map(pair));
        set(table, key, changed);
    }
}

/// Adds one of `KINDS`, as the last of its table.
pub(crate) fn add(document: &mut DocumentMut, Kind { table: key, name: kind, size }: Kind, at: Point) {
    let mut table = Table::new();
    set(&mut table, "kind", kind);
    set(&mut table, "at", pair(at.coords));
    set(&mut table, "size", pair(size.into()));
    if kind == "moving" {
        set(&mut table, "path", list([pair(at.coords + Vector::y() * 3.0)]));
    }
    text::push(document, key, table);
}
