//! Carries junk along with the moving body under it, and warns of lifts that will drop their junk.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use surefoot_physics::Vector;
use surefoot_schema::{Read, Section, Table, keys};
use surefoot_time::Seconds;

use super::body::PerBody;
use super::{Part, body};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::sim::{Input, Simulation, Step};
use crate::world::{Body, BodyId, BodyKind, World};

/// Junk becomes cargo within this many metres of what is under it. Raising it grips junk that has not yet landed.
const RESTING_GAP: f32 = 0.015;
/// Junk stops being cargo beyond this gap, in metres. Lowering it lets a small bounce shake cargo loose.
const PARTED_GAP: f32 = 0.05;
/// How long a lift is simulated to see whether it drops its cargo. Raising it finds later drops, but slows the check.
const DROP_TEST_TIME: Seconds = Seconds(20.0);

keys! {
    struct CargoKeys {
        /// Whether junk that lies on this moving body moves with it, whatever the friction.
        carries: bool = false, for_kinds(&["moving"]).labelled("Carries junk");
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Cargo {
    #[serde(skip)]
    carriers: PerBody<()>,
    awake: Vec<BodyId>,
    /// Each carried piece, with its carrier's velocity at that point on the last tick.
    carried: BTreeMap<BodyId, Vector>,
}

/// The junk without joints that lies on `carrier`, directly or on other such junk.
pub(super) fn load<'a>(world: &'a World, carrier: Body<'a>, gap: impl Fn(BodyId) -> f32) -> Vec<Body<'a>> {
    let (mut load, mut next) = (vec![carrier], 0);
    while let Some(lower) = load.get(next).map(|body| body.collider(world)) {
        for touch in world.touches(lower, PARTED_GAP).into_iter().filter(|touch| touch.normal.y > 0.5) {
            let is_new = |body: &Body| {
                load.iter().all(|known| known.id != body.id) && !world.passing.contains(&(carrier.id, body.id))
            };
            load.extend(
                touch.other.body.filter(|body| {
                    body.can_move() && !body.has_joint(world) && touch.gap < gap(body.id) && is_new(body)
                }),
            );
        }
        next += 1;
    }
    load.split_off(1)
}

impl Part for Cargo {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(CargoKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            body::require_moving(&table, scene.body(id), CargoKeys::KEYS)?;
            self.carriers.set(id, CargoKeys::read(&table)?.carries.then_some(()));
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, _: &mut Step) {
        self.carriers.copy(template, id);
    }

    fn body_removed(&mut self, id: BodyId) {
        self.carriers.remove(id);
    }

    /// Cargo is given each change in its carrier's velocity, so it can still be pushed about as if on still ground.
    fn before_step(&mut self, step: &mut Step) {
        let (world, before, mut changes) = (&*step.world, std::mem::take(&mut self.carried), Vec::new());
        // Last tick's carriers are included, because one that has just parked must still stop its load.
        let awake = world.moving_bodies().take_while(|_| !self.carriers.is_empty()).map(|body| body.id);
        let awake: Vec<_> = awake.filter(|id| self.carriers.contains(*id)).collect();
        let carriers = BTreeSet::from_iter(std::mem::replace(&mut self.awake, awake.clone()).into_iter().chain(awake));
        for carrier in carriers.into_iter().filter_map(|id| world.body(id)) {
            for piece in load(world, carrier, |id| if before.contains_key(&id) { PARTED_GAP } else { RESTING_GAP }) {
                let (own, now) = (piece.velocity(), carrier.velocity_at(piece.at()));
                // A piece that has just come aboard is matched sideways only, and is left to land by itself.
                let change = now - before.get(&piece.id).unwrap_or(&Vector::new(own.x, now.y));
                // A piece that a wall has held back must not be flung when its carrier reverses, so the result is
                // clamped between the piece's velocity and the carrier's.
                let carried =
                    (own + change).zip_zip_map(&own, &now, |new, own, now| new.clamp(own.min(now), own.max(now)));
                if self.carried.insert(piece.id, now).is_none() && (carried - own).norm() > 1e-3 {
                    changes.push((piece.id, carried));
                }
            }
        }
        changes.into_iter().for_each(|(piece, velocity)| step.world.set_velocity(piece, velocity));
    }

    fn warnings(&self, start: &Simulation) -> Vec<String> {
        let world = &start.stage.world;
        let lifts = world.bodies().filter(|body| body.def.kind == BodyKind::Moving && !body.is_fixed());
        let loads =
            lifts.flat_map(|lift| load(world, lift, |_| PARTED_GAP).into_iter().map(move |piece| (lift, piece)));
        let mut aboard: Vec<_> = loads.collect();
        // Every other body is removed, so that only the lift can cause a drop.
        let (mut sim, mut warnings) = (start.clone(), Vec::new());
        let is_kept = |id| aboard.iter().any(|(lift, piece)| [lift.id, piece.id].contains(&id));
        world
            .bodies()
            .filter(|body| !aboard.is_empty() && !is_kept(body.id))
            .for_each(|body| sim.stage.world.remove(body.id));
        while !aboard.is_empty() && sim.tick() < DROP_TEST_TIME.last_tick() {
            sim.step(Input::default());
            let has_dropped = |(lift, piece): &mut (Body, Body)| {
                let now = sim.stage.world.body(lift.id).zip(sim.stage.world.body(piece.id));
                now.is_some_and(|(lift, piece)| piece.bounds()[1].y < lift.bounds()[0].y)
            };
            warnings.extend(aboard.extract_if(.., has_dropped).map(|(lift, piece)| {
                let ([piece, lift], time) = ([piece, lift].map(|body| body.label()), sim.tick().end().0);
                format!("{piece} starts on {lift}, which drops it after {time:.1} s; give the lift `carries = true`, or friction and an `ease`")
            }));
        }
        warnings
    }
}
