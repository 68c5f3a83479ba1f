//! The wind and the water round a character, which the host reports.

use surefoot_physics::{Vector, to_rapier};

use super::Character;

/// A swimmer floats with this fraction of its height under water. Raising it hides the face.
pub(super) const FLOATING_DEPTH: f32 = 0.7;

/// Lengths are in metres, and y is up.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Medium {
    /// The acceleration that wind gives.
    pub wind: Vector,
    /// The height of the water's surface above the feet, or 0 out of water.
    pub depth: f32,
    /// The velocity of the water.
    pub flow: Vector,
}

impl Medium {
    /// The fraction of its weight that a character of this height still puts on its floor.
    pub fn weight(&self, height: f32) -> f32 {
        (1.0 - self.depth / (FLOATING_DEPTH * height)).max(0.0)
    }
}

#[doc(hidden)]
impl Character {
    /// Sets the wind's acceleration, until this is called again.
    pub fn set_wind(&mut self, acceleration: Vector) {
        self.medium.wind = self.space.vector_in(to_rapier(acceleration));
    }

    /// Says that water, which moves at `flow`, reaches `depth` metres above the feet. It holds until the next call.
    pub fn set_water(&mut self, depth: f32, flow: Vector) {
        (self.medium.depth, self.medium.flow) = (depth.max(0.0), self.space.vector_in(to_rapier(flow)));
    }
}
