//! What a character is doing between one step and the next.

use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

use super::Surface;
use super::arc::Leap;
use super::jump::Jump;

#[derive(Clone, Copy, Debug)]
pub(super) enum Stance {
    Standing(Support),
    /// Stopped by faces that are each too steep to stand on.
    Wedged,
    /// In the air for any reason but a jump.
    Falling,
    Jumping(Jump),
    Leaping(Leap),
}

impl Stance {
    pub fn is_grounded(&self) -> bool {
        matches!(self, Self::Standing(_) | Self::Wedged)
    }

    pub fn is_mid_jump(&self) -> bool {
        matches!(self, Self::Jumping(_) | Self::Leaping(_))
    }
}

/// The floor that a character stands on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub collider: ColliderHandle,
    pub body: Option<RigidBodyHandle>,
    pub surface: Surface,
    /// The upward speed that the body brings to the next step, without what a slope adds.
    pub momentum: f32,
    /// The gradient under the sole.
    pub gradient: f32,
    /// The downward speed that a slope gives to a body that runs off its end.
    pub descent: f32,
}
