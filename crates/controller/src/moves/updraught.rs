//! Leaving the ground in a wind that is stronger than gravity.

use surefoot_physics::Vector;

use super::{JumpOffer, Launch, Move, MoveContext};
use crate::Event;
use crate::state::Stance;

/// The upward speed at which the feet leave the ground, in m/s. With less, they would be set down on it again.
const LIFT_OFF_SPEED: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Updraught;

impl Move for Updraught {
    fn start(&mut self, context: &MoveContext, _: Option<JumpOffer>, _: &mut Vec<Event>) -> Option<Launch> {
        let &MoveContext { velocity, ground_speed, stance, medium, gravity, .. } = context;
        let velocity = Vector::new(velocity.x, velocity.y.max(0.0) + LIFT_OFF_SPEED);
        let launch = Launch { velocity, ground_speed, stance: Stance::Airborne, jump: None };
        (stance.is_grounded() && medium.wind.y > gravity).then_some(launch)
    }
}
