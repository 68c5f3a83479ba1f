//! The state that a character keeps from one step to the next.

use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};
use surefoot_physics::Vector;

use super::moves::Moves;
use super::tolerance::CREEP_SPEED;

/// The choose and resolve stages each take one state and return the next.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct State {
    pub velocity: Vector,
    pub stance: Stance,
    /// The sideways speed of the last ground. Running is relative to this speed, in the air too.
    pub ground_speed: f32,
    /// If the last ground was light junk, the sideways speed of what that junk lay on.
    pub base_speed: Option<f32>,
    /// The seconds since the character was last grounded.
    pub air_time: f32,
    /// Whether the last step's fall was stopped for a floor that then did not come under the feet.
    pub has_missed_floor: bool,
    /// The side, -1 or 1, toward which the body could not give way. It is kept for as long as junk pins the body there.
    pub blocked_side: Option<f32>,
    pub moves: Moves,
}

/// Whether a character is standing, wedged or airborne.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Stance {
    Standing(Support),
    /// Held by faces that are each too steep to stand on. The value is the surface that most restricts a jump.
    Wedged(super::Surface),
    #[default]
    Airborne,
}

impl Stance {
    pub fn support(self) -> Option<Support> {
        if let Self::Standing(support) = self { Some(support) } else { None }
    }

    pub fn is_standing(self) -> bool {
        self.support().is_some()
    }

    pub fn is_on(self, body: Option<RigidBodyHandle>) -> bool {
        self.support().is_some_and(|support| support.body == body)
    }

    pub fn is_wedged(self) -> bool {
        matches!(self, Self::Wedged(_))
    }

    pub fn is_grounded(self) -> bool {
        !matches!(self, Self::Airborne)
    }

    /// Whether the character is on something that allows a jump.
    pub fn has_footing(self) -> bool {
        match self {
            Self::Standing(Support { surface, .. }) | Self::Wedged(surface) => surface.is_ground(),
            Self::Airborne => false,
        }
    }

    /// The stance after the host has added `upward` to the velocity.
    pub fn after_impulse(self, upward: f32) -> Self {
        let stays = self.support().filter(|_| upward <= CREEP_SPEED);
        stays.map_or(Self::Airborne, |support| Self::Standing(Support { rise: support.rise + upward, ..support }))
    }
}

/// The floor that a character stands on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Support {
    pub collider: ColliderHandle,
    pub body: Option<RigidBodyHandle>,
    pub surface: super::Surface,
    /// The upward speed that the body carries into the next step, without what a slope adds.
    pub rise: f32,
    /// The sideways speed of the root of the floor's support chain.
    pub root_speed: f32,
    /// The gradient under the sole.
    pub gradient: f32,
    /// The downward speed that a slope gives to a body that runs off its end.
    pub descent: f32,
    /// How far the floor has crept under a character who stands still.
    pub slip: f32,
}

/// The conditions that a jump from the ground would start from.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct TakeOff {
    /// The upward speed that is inherited.
    pub lift: f32,
    /// The upward speed that comes from running up a slope.
    pub climb: f32,
    /// How far the feet already are above the ground.
    pub clearance: f32,
}
