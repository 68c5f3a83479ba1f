//! Patrolling: walking back and forth, and turning at walls and edges.

use surefoot_controller::{Character, Intent};

use super::obstacle::obstacle_ahead;
use crate::world::World;

/// A patroller's speed, as a fraction of its run speed. Raising it leaves less in reserve for walking against a belt.
const SPEED_FRACTION: f32 = 0.5;

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Patroller {
    heading: f32,
}

impl Default for Patroller {
    fn default() -> Self {
        Self { heading: 1.0 }
    }
}

impl Patroller {
    pub fn think(&mut self, body: &Character, world: &World) -> Intent {
        let (run, belt) = (body.tuning().run_speed.max(f32::EPSILON), world.belt_under(body));
        // When a belt carries it forward, it turns sooner, to allow for the distance carried during the turn.
        let look_ahead = |heading: f32| 0.1 + (heading * belt).max(0.0) * 2.0 * body.tuning().stop_time;
        let is_blocked =
            |heading| body.is_grounded() && obstacle_ahead(body, world, heading, look_ahead(heading)).is_some();
        if is_blocked(self.heading) {
            if is_blocked(-self.heading) {
                return Intent { run: -belt / run, ..Intent::default() };
            }
            self.heading = -self.heading;
        }
        // Against a belt it speeds up, to keep its pace over the ground.
        Intent { run: self.heading * (SPEED_FRACTION + (-self.heading * belt).max(0.0) / run), ..Intent::default() }
    }
}
