//! A creature that digs through the pile: it vanishes in a puff, and a trail of dust and splinters shows its way.

use surefoot_draw::Effects;
use surefoot_draw::colour::WOOD_LIGHT;
use surefoot_engine::sim::{Hostility, Simulation};
use surefoot_physics::Point;

use crate::hoard::Hoard;
use crate::hoard::burrow::{Burrow, DIG_TIME};

/// Seconds in which the creature fades from sight.
const FADE_TIME: f32 = 0.12;

/// Ticks between one puff of the trail and the next. With fewer, the trail uses up the particles of other effects.
const PUFF_TICKS: u64 = 4;

pub(super) fn emit_trails(sim: &Simulation, hoard: &Hoard, effects: &mut Effects) {
    for burrow in hoard.burrows.values() {
        let Burrow::Digging { from, to, elapsed } = *burrow else { continue };
        if elapsed == 0.0 {
            effects.dust(from, 0.6);
        } else if sim.tick().0.is_multiple_of(PUFF_TICKS) {
            let along = from + (to - from) * (elapsed / DIG_TIME).min(1.0);
            let in_pile = Point::new(along.x, along.y.min(hoard.skyline.at(along.x)));
            effects.dust(in_pile, 0.15);
            effects.burst(in_pile, WOOD_LIGHT, 3, 3.0);
        }
    }
}

/// A creature that hurts stays in sight, since its body can still be touched.
pub(super) fn opacity(sim: &Simulation, hoard: &Hoard, actor: usize) -> f32 {
    match hoard.burrows.get(&sim.stage.actors[actor].id) {
        Some(Burrow::Digging { elapsed, .. }) if sim.stage.actors[actor].hostility != Hostility::Hostile => {
            (1.0 - elapsed / FADE_TIME).max(0.0)
        }
        _ => 1.0,
    }
}
