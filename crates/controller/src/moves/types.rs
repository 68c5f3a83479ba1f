//! The types that pass between the moves and the rest of the controller.

use rapier2d::prelude::ColliderHandle;
use surefoot_physics::Vector;

use super::JumpKind;
use crate::hull::Hull;
use crate::medium::Medium;
use crate::rule::Verdict;
use crate::state::Stance;
use crate::{Actions, Causes, Intent, Tuning};

/// What a move can read about the character and the current step.
#[derive(Clone, Copy)]
pub(crate) struct MoveContext<'a> {
    pub intent: Intent,
    pub actions: Actions,
    pub tuning: &'a Tuning,
    pub hull: &'a Hull,
    pub gravity: f32,
    pub dt: f32,
    pub velocity: Vector,
    /// The sideways speed of the last ground.
    pub ground_speed: f32,
    pub stance: Stance,
    pub status: MoveStatus,
    /// The grip of the floor, from 0 to 1. It is 1 in the air.
    pub grip: f32,
    pub medium: Medium,
    pub verdict: Verdict,
    pub found_by: Causes,
}

/// The combined effect of all moves on the character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveStatus {
    /// The direction that the character faces: 1 for right, and -1 for left.
    pub facing: f32,
    /// The fraction of [`Intent::run`] that takes effect.
    pub steering: f32,
    pub mode: MotionMode,
    pub one_way: OneWay,
    /// A collider that the body passes through for now.
    pub passes_through: Option<ColliderHandle>,
    pub carried_mass: f32,
    /// The velocity at which the body is moved along a rope, in m/s. It gives the body no momentum.
    pub slide: Vector,
}

impl Default for MoveStatus {
    fn default() -> Self {
        Self {
            facing: 1.0,
            steering: 1.0,
            mode: MotionMode::Free,
            one_way: OneWay::Solid,
            passes_through: None,
            carried_mass: 0.0,
            slide: Vector::zeros(),
        }
    }
}

impl MoveStatus {
    /// Whether a jump or a leap has left the ground and not yet landed.
    pub fn is_in_flight(&self) -> bool {
        matches!(self.mode, MotionMode::Jump | MotionMode::Arc { .. })
    }

    pub fn is_on_arc(&self) -> bool {
        matches!(self.mode, MotionMode::Arc { .. })
    }
}

/// What decides the body's path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MotionMode {
    /// The body follows the ground, or falls under gravity.
    Free,
    Jump,
    /// The body follows a solved arc, and has `rise` metres left to climb.
    Arc {
        rise: f32,
    },
    /// The body follows a ladder, which may lead through a gap no wider than the body.
    Ladder,
}

/// How the feet treat one-way platforms.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum OneWay {
    #[default]
    Solid,
    Open,
    /// The platforms are open, and the feet are passing down through the top of one.
    Leaving,
}

/// Something that every move may have to react to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notification {
    /// The host has changed the velocity.
    Impulse,
    /// The character has landed or been halted, or another move has started.
    Stopped,
    Jumped(JumpKind),
    /// The character has been taken off the ground, with no coyote time.
    LostFooting,
    Teleported,
}

/// Speeds along one axis: the mean over a step, and the speed at the step's end.
#[derive(Clone, Copy)]
pub(crate) struct Speeds {
    pub mean: f32,
    pub end: f32,
}

impl Speeds {
    pub fn steady(speed: f32) -> Self {
        Self { mean: speed, end: speed }
    }
}

/// The motion that a move requests for a step. `None` leaves that part to the moves of lower priority.
#[derive(Clone, Copy, Default)]
pub(crate) struct MotionRequest {
    pub sideways: Option<Speeds>,
    pub upward: Option<Speeds>,
    /// How far the body may be nudged sideways past a ceiling's corner.
    pub corner_nudge: Option<f32>,
}

/// The state that the character takes on when a move starts.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    pub velocity: Vector,
    pub ground_speed: f32,
    pub stance: Stance,
    pub jump: Option<JumpKind>,
}

/// What a move has done to other bodies in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exertion {
    /// The rightward impulse given to other bodies, in kg·m/s.
    pub push: f32,
    /// The mass that is held up, in kilograms.
    pub load: f32,
}

/// A step that did not end on a floor.
pub(crate) struct AirborneStep {
    pub travel: Vector,
    /// The upward speed that was planned for the end of the step.
    pub planned_rise: f32,
    /// The upward speed that was left after collisions.
    pub rise: f32,
}

/// A move's name, and either its current state or the reason why it would be refused.
pub type MoveReport = (&'static str, Result<&'static str, &'static str>);

/// An input buffer, which holds the seconds for which a press may still take effect.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct InputBuffer(f32);

impl InputBuffer {
    /// Advances the buffer by one step. Returns whether there is a new press or a buffered one.
    pub fn tick(&mut self, is_pressed: bool, context: &MoveContext) -> bool {
        self.0 = if is_pressed { context.tuning.jump_buffer } else { (self.0 - context.dt).max(0.0) };
        is_pressed || self.is_waiting()
    }

    pub fn is_waiting(&self) -> bool {
        self.0 > 0.0
    }
}
