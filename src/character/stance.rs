//! What a character is on between one step and the next.

use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

/// An upward kick from the host of more than this lifts the character off the ground.
const LIFTING_KICK: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Stance {
    Standing(Support),
    /// Stopped by faces that are each too steep to stand on.
    Wedged {
        is_ground: bool,
    },
    Airborne,
}

impl Stance {
    pub fn support(self) -> Option<Support> {
        if let Self::Standing(support) = self { Some(support) } else { None }
    }

    pub fn is_on(self, body: Option<RigidBodyHandle>) -> bool {
        self.support().is_some_and(|support| support.body == body)
    }

    pub fn is_wedged(self) -> bool {
        matches!(self, Self::Wedged { .. })
    }

    pub fn is_grounded(self) -> bool {
        !matches!(self, Self::Airborne)
    }

    /// Whether what it is on allows a jump.
    pub fn is_on_ground(self) -> bool {
        matches!(self, Self::Standing(Support { is_ground: true, .. }) | Self::Wedged { is_ground: true })
    }

    pub fn kicked(self, upward: f32) -> Self {
        let stays = self.support().filter(|_| upward <= LIFTING_KICK);
        stays.map_or(Self::Airborne, |support| {
            Self::Standing(Support { momentum: support.momentum + upward, ..support })
        })
    }
}

/// The floor that a character stands on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Support {
    pub collider: ColliderHandle,
    pub body: Option<RigidBodyHandle>,
    pub is_ground: bool,
    /// The upward speed that the body brings to the next step, without what a slope adds.
    pub momentum: f32,
    /// The gradient under the sole.
    pub gradient: f32,
    /// The downward speed that a slope gives to a body that runs off its end.
    pub descent: f32,
    /// How far the floor has crept under a character who stands still.
    pub slip: f32,
}
