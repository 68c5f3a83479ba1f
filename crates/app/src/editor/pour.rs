//! Pours junk into a level, and writes it where it comes to rest.

use std::sync::Arc;

use surefoot_draw::colour::WHITE;
use surefoot_draw::{Canvas, Sprite, Viewport};
use surefoot_engine::parts::body;
use surefoot_engine::parts::heap::{DEFAULT_FRICTION as FRICTION, DEFAULT_LOOKS as LOOKS};
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{Input, Simulation};
use surefoot_engine::world::{Body, BodyDef, BodyKeys, BodyKind, BodyShape, Material};
use surefoot_modes::LOADER;
use surefoot_physics::{Point, Vector};
use surefoot_schema::{Read, edit};
use surefoot_time::DT;
use toml_edit::{DocumentMut, Table};

/// The most pieces from one stroke.
const MAX_PIECES: usize = 300;
/// The ticks between one piece and the next.
const INTERVAL: u64 = 10;
/// The speed at which a piece leaves the brush, in m/s, so that it soon makes room for the next.
const SPEED: f32 = 6.0;
/// The ticks after the last piece within which the heap must settle. Raising it makes the user wait for a wobbly heap.
const MAX_SETTLING_TICKS: u64 = 600;
/// Below this speed, in m/s, a piece is at rest.
const REST_SPEED: f32 = 0.05;

pub(crate) struct Pour {
    sim: Simulation,
    /// A piece of each look, at the origin.
    pieces: Vec<Arc<BodyDef>>,
    poured: usize,
    last_poured: u64,
}

impl Pour {
    /// The level's own bodies and its player are held still, since they will start where they are now.
    pub fn new(scene: &Scene) -> Read<Self> {
        let piece =
            |(look, x)| format!("[[body]]\nkind = 'junk'\nlook = '{look}'\nfriction = {FRICTION}\nat = [{x}, 0]\n");
        let mut still = LOADER.parse_text(&String::from_iter(LOOKS.into_iter().zip(0..).map(piece)))?;
        let fixed = |def: &BodyDef| BodyDef {
            angle: def.angle,
            material: def.material,
            ..BodyDef::new(BodyKind::Fixed, def.at, def.shape.clone())
        };
        let characters = scene.characters().map(|it| {
            let size = it.tuning.size;
            BodyDef::new(
                BodyKind::Fixed,
                it.at + Vector::y() * size.y / 2.0,
                BodyShape::rectangle(size, 0.3 * size.min()),
            )
        });
        let bodies = scene.bodies.iter().map(|def| fixed(def)).chain(characters).map(Arc::new).collect();
        let pieces = std::mem::replace(&mut still.bodies, bodies);
        Ok(Self { sim: Simulation::new(still.into())?, pieces, poured: 0, last_poured: 0 })
    }

    fn junk(&self) -> impl Iterator<Item = Body<'_>> {
        self.sim.stage.world.bodies().filter(|body| body.def.kind == BodyKind::Junk)
    }

    /// Simulates `dt` seconds, and adds pieces at the `brush` while there is one. Returns whether the heap is finished.
    pub fn advance(&mut self, dt: f32, brush: Option<Point>) -> bool {
        for _ in 0..(dt / DT).ceil() as u32 {
            brush.into_iter().for_each(|at| self.add(at));
            self.sim.step(Input::default());
        }
        let waited = self.sim.tick().0 - self.last_poured;
        brush.is_none() && (waited > MAX_SETTLING_TICKS || self.junk().all(|it| it.max_point_speed() < REST_SPEED))
    }

    fn add(&mut self, brush: Point) {
        let (piece, tick) = (&self.pieces[self.poured % self.pieces.len()], self.sim.tick().0);
        // The golden angle spreads the pieces evenly, and never repeats.
        let turn = self.poured as f32 * 137.5;
        let (at, side) = (brush + Vector::x() * 0.5 * libm::sinf(turn.to_radians()), 2.0 * piece.shape.radius());
        let is_due = self.poured == 0 || tick >= self.last_poured + INTERVAL;
        let world = &mut self.sim.stage.world;
        if is_due
            && self.poured < MAX_PIECES
            && world.overlapping(at - Vector::y() * side / 2.0, Vector::repeat(side)).is_empty()
        {
            world.add(
                BodyDef { at, angle: turn % 60.0 - 30.0, velocity: Vector::y() * -SPEED, ..BodyDef::clone(piece) }
                    .into(),
            );
            (self.poured, self.last_poured) = (self.poured + 1, tick);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &Viewport) {
        for (body, look) in self.junk().filter_map(|body| Some((body, body.def.look?))) {
            view.sprite(canvas, Sprite::named(&format!("junk/{}", look.name)), &body.pose(), look.size(), WHITE);
        }
    }

    /// The pieces that have landed. One that is still falling has missed the level.
    fn landed(&self) -> impl Iterator<Item = Body<'_>> {
        self.junk().filter(|body| body.velocity().y > -SPEED)
    }

    pub fn is_empty(&self) -> bool {
        self.landed().next().is_none()
    }

    pub fn write(&self, document: &mut DocumentMut) {
        for body in self.landed() {
            let mut table = Table::new();
            edit::set(&mut table, BodyKeys::kind.name, <&str>::from(BodyKind::Junk));
            body.def.look.into_iter().for_each(|look| edit::set(&mut table, BodyKeys::look.name, look.name));
            edit::set(&mut table, BodyKeys::at.name, edit::pair(body.at().coords));
            edit::set(&mut table, BodyKeys::angle.name, edit::number((body.angle() * 10.0).round() / 10.0));
            edit::set(&mut table, Material::friction.name, edit::number(FRICTION));
            edit::push(document, body::TABLE.table, table);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_poured_heap_stays_where_it_was_written_and_junk_that_misses_is_left_out() {
        let text = "player = { at = [-8, 0] }\nbody = [{ at = [0, -0.5], size = [20, 1] }]";
        let pour_at = |x: f32| {
            let mut pour = Pour::new(&LOADER.parse_text(text).unwrap()).unwrap();
            pour.advance(5.0, Some(Point::new(x, 6.0)));
            while !pour.advance(0.1, None) {}
            pour
        };
        assert!(pour_at(30.0).is_empty());
        let mut document = edit::parse(text).unwrap();
        pour_at(2.0).write(&mut document);
        let mut sim = Simulation::new(LOADER.parse_text(&document.to_string()).unwrap().into()).unwrap();
        (0..240).for_each(|_| _ = sim.step(Input::default()));
        let moves = Vec::from_iter(sim.stage.world.bodies().map(|body| (body.at() - body.def.at).norm()));
        assert!(moves.len() > 20 && moves.iter().all(|metres| *metres < 0.1), "{moves:?}");
    }
}
