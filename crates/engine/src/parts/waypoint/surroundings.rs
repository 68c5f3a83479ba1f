//! What the bot sees: the shapes near the player, each of which it expects to keep its velocity.

use std::collections::BTreeMap;

use surefoot_physics::{Convex, Point, Span, Vector};

use crate::parts::zone::ZoneKind;
use crate::sim::{Hostility, Simulation};
use crate::world::{Body, BodyKind};

/// The half width and half height of what is seen, in metres. It is less than the screen shows.
const SIGHT: Vector = Vector::new(10.0, 6.5);

/// Junk is expected to move with the mean velocity of a cell this many metres wide, since single pieces jostle.
const FLOW_CELL: f32 = 3.0;

/// Junk that is slower than this many metres a second is expected to stop. Lowering it makes the bot dodge wobbles.
const STILL_SPEED: f32 = 0.6;

/// Junk that falls this many metres a second faster than the player's floor is in flight, and is no place to land.
const FLIGHT_SPEED: f32 = 7.0;

/// How a floor treats whoever lands on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Floor {
    pub velocity: Vector,
    pub is_fixed: bool,
    /// Whether it is junk that is lighter than the player, which carries them only while they do not run.
    pub is_light: bool,
    /// The height to which it throws them, if it is a spring.
    pub launch: Option<f32>,
}

impl Floor {
    pub fn of(body: &Body, velocity: Vector, sim: &Simulation) -> Self {
        let mass = sim.player().map_or(0.0, |player| player.character.tuning().mass);
        let is_light = body.def.kind == BodyKind::Junk && body.def.mass < mass && !body.has_joint(&sim.stage.world);
        let is_fixed = body.def.kind == BodyKind::Fixed;
        Self { velocity, is_fixed, is_light, launch: sim.stage.parts.springs.plain_height(body.id) }
    }

    fn moving_at(velocity: Vector) -> Self {
        Self { velocity, ..Self::default() }
    }

    /// The sideways speed that it adds to a player who holds the direction `run`.
    pub fn carry(&self, run: i8) -> f32 {
        if self.is_light && run != 0 { 0.0 } else { self.velocity.x }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Solid,
    OneWay,
    Water,
    Harmful,
}

pub(super) struct Shape {
    pub role: Role,
    pub floor: Floor,
    upright: Convex,
    /// The mirror image, whose top is this shape's underside.
    flipped: Convex,
}

impl Shape {
    pub fn reaches_into(&self, span: Span, time: f32) -> bool {
        let (own, shift) = (self.upright.span(), self.floor.velocity.x * time);
        own.left + shift < span.right && own.right + shift > span.left
    }
}

/// The part of a shape that is above or below the player.
pub(super) struct Slice<'a> {
    pub shape: &'a Shape,
    pub top: f32,
    pub gradient: f32,
    /// The player's span and the shape's rise, which give the underside.
    span: Span,
    rise: f32,
}

impl Slice<'_> {
    pub fn bottom(&self) -> f32 {
        self.shape.flipped.top(self.span).map_or(self.top, |top| self.rise - top.point.y)
    }
}

/// A bounding box and its velocity, which are kept apart from the shapes so that scanning them is quick.
struct Bounds {
    min: Point,
    max: Point,
    velocity: Vector,
}

#[derive(Default)]
pub(super) struct Surroundings {
    shapes: Vec<Shape>,
    bounds: Vec<Bounds>,
}

fn cell(at: Point) -> [i32; 2] {
    [at.x, at.y].map(|it| (it / FLOW_CELL).floor() as i32)
}

impl Surroundings {
    /// `floor_velocity` is that of whatever the player last stood on.
    pub fn see(sim: &Simulation, feet: Point, floor_velocity: Vector) -> Self {
        let (stage, mut seen) = (&sim.stage, Self::default());
        let load = sim.player().and_then(|player| player.character.held());
        let is_junk = |body: &Body| body.def.kind == BodyKind::Junk;
        let is_ignored = |body: &Body| {
            let is_in_flight = is_junk(body) && !body.def.hurts && body.velocity().y < floor_velocity.y - FLIGHT_SPEED;
            is_in_flight || Some(body.collider(&stage.world)) == load
        };
        let bodies = Vec::from_iter(stage.world.near(feet, SIGHT.x).filter(|body| !is_ignored(body)));
        let mut flows: BTreeMap<_, (Vector, f32)> = BTreeMap::new();
        for body in bodies.iter().filter(|body| is_junk(body)) {
            let (sum, count) = flows.entry(cell(body.at())).or_default();
            (*sum, *count) = (*sum + body.velocity(), *count + 1.0);
        }
        for body in &bodies {
            let flow = flows.get(&cell(body.at())).filter(|_| is_junk(body)).map(|(sum, count)| sum / *count);
            let flow = flow.map(|flow| if flow.norm() < STILL_SPEED { Vector::zeros() } else { flow });
            let role = match (body.def.hurts, body.def.material.one_way) {
                (true, _) => Role::Harmful,
                (false, true) => Role::OneWay,
                (false, false) => Role::Solid,
            };
            for shape in body.subshapes() {
                let middle = shape.points().iter().map(|it| it.coords).sum::<Vector>() / shape.points().len() as f32;
                let velocity = flow.unwrap_or_else(|| body.velocity_at(middle.into()));
                seen.add(shape, role, Floor::of(body, velocity, sim), feet);
            }
        }
        for (kind, role) in [(ZoneKind::Hazard, Role::Harmful), (ZoneKind::Water, Role::Water)] {
            let zones = stage.parts.zones.of_kind(kind).filter(|zone| zone.is_active(&stage.signals));
            zones.for_each(|zone| seen.add(zone.shape(), role, Floor::moving_at(zone.velocity), feet));
        }
        for enemy in stage.actors.iter().filter(|it| it.hostility == Hostility::Hostile).map(|it| &it.character) {
            let (at, size) = (enemy.feet(), enemy.tuning().size);
            let shape = Convex::rectangle(Span::around(at.x, size.x / 2.0), at.y, at.y + size.y);
            seen.add(shape, Role::Harmful, Floor::moving_at(Vector::x() * enemy.velocity().x), feet);
        }
        seen
    }

    fn add(&mut self, upright: Convex, role: Role, floor: Floor, feet: Point) {
        let min = Point::new(upright.span().left, -upright.extent(-Vector::y()));
        let max = Point::new(upright.span().right, upright.extent(Vector::y()));
        let offset = (feet.sup(&min).inf(&max) - feet).abs();
        if offset.x <= SIGHT.x && offset.y <= SIGHT.y {
            self.shapes.push(Shape { role, floor, flipped: upright.flipped(), upright });
            self.bounds.push(Bounds { min, max, velocity: floor.velocity });
        }
    }

    /// The shapes that will reach into `span`, between the heights `low` and `high`, in `time` seconds.
    pub fn slices(&self, span: Span, [low, high]: [f32; 2], time: f32) -> impl Iterator<Item = Slice<'_>> {
        let is_near = move |Bounds { min, max, velocity }: &Bounds| {
            let (x, y) = (velocity.x * time, velocity.y * time);
            (min.x + x < span.right) & (max.x + x > span.left) & (min.y + y < high) & (max.y + y > low)
        };
        self.bounds.iter().zip(&self.shapes).filter(move |(bounds, _)| is_near(bounds)).filter_map(move |(_, shape)| {
            let shift = shape.floor.velocity * time;
            let span = Span { left: span.left - shift.x, right: span.right - shift.x };
            let top = shape.upright.top(span)?;
            Some(Slice { shape, top: top.point.y + shift.y, gradient: top.gradient, span, rise: shift.y })
        })
    }
}
