//! Walks to and fro, turning at walls and edges.

use super::hindrance;
use crate::world::World;
use crate::{Character, Intent};

const PACE: f32 = 0.5;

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
        let is_hindered = |heading: f32| body.is_grounded() && hindrance(body, world, heading, 0.1).is_some();
        if is_hindered(self.heading) {
            if is_hindered(-self.heading) {
                return Intent::default();
            }
            self.heading = -self.heading;
        }
        Intent { run: self.heading * PACE, ..Intent::default() }
    }
}
