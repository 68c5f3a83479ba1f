//! What a level and its player's moves can supply in a tick.

use surefoot_controller::Tuning;
use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::sim::Simulation;
use surefoot_engine::world::BodyKind;

use crate::fuzz::level::Level;

/// The gravity of every generated level, in m/s². It must match a scene's default.
pub(super) const GRAVITY: f32 = 40.0;

/// The metres from a character's feet within which it can do work on a body. Raising it excuses more energy, and
/// lowering it raises false alarms.
pub(super) const WORK_RANGE: f32 = 2.5;

/// The seconds that a dash lasts.
const DASH_TIME: f32 = 0.15;

/// The speed of scattered junk, as a multiple of the dash's.
const SCATTER_RATIO: f32 = 1.15;

pub(super) fn dash_speed(tuning: &Tuning) -> f32 {
    tuning.dash_distance / DASH_TIME
}

/// Each speed is the greatest in the level, in m/s.
#[derive(Default)]
pub(super) struct Sources {
    /// The speed of belts and motors.
    pub drive: f32,
    /// The speed that springs launch at.
    pub launch: f32,
    /// The height of the water's surface, and its density.
    pub water: Option<(f32, f32)>,
    /// The speed of lifts in this tick.
    pub lift: f32,
    /// The speed of any machine during this tick, which may be a belt on a lift.
    pub machines: f32,
    /// The speed that a dash may have given to junk in this tick.
    pub scatter: f32,
}

impl Sources {
    pub fn of(level: &Level) -> Self {
        let launch = (2.0 * GRAVITY * level.launch).sqrt();
        Self { drive: level.drive, launch, water: level.water, ..Self::default() }
    }

    pub fn update(&mut self, sim: &Simulation, events: &[Event]) {
        let lifts = sim.stage.world.moving_bodies().filter(|body| body.def.kind == BodyKind::Moving);
        let lift = lifts.map(|lift| lift.max_point_speed()).fold(0.0, f32::max);
        (self.machines, self.lift) = (lift.max(self.lift) + self.drive, lift);
        let player = &sim.stage.actors[0].character;
        let is_dashing = player.is_dashing() || events.iter().any(|event| event.kind == EventKind::Dash);
        self.scatter = f32::from(is_dashing) * SCATTER_RATIO * dash_speed(player.tuning());
    }
}
