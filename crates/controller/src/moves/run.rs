//! Running, and steering in the air.

use rapier2d::prelude::PhysicsWorld;
use surefoot_physics::{Vector, from_rapier};

use super::{MotionRequest, Move, MoveContext, MoveStatus, Notification, Speeds, Surroundings};
use crate::Character;
use crate::choose::traction::accelerate;

/// Wind speeds a character up for this many seconds on the ground, after which the feet hold it at that speed. Raising it
/// makes a weaker wind impossible to walk against.
const GROUND_DRIFT_TIME: f32 = 0.2;
/// The same time in the air. Raising it lets wind carry a long jump or fall faster.
const AIR_DRIFT_TIME: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Run {
    facing: f32,
    phase: Phase,
    /// The seconds for which the host has locked the steering.
    locked_for: f32,
    /// The speed that wind has given, which running is relative to.
    drift: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    InControl,
    /// Knocked into the air, where only steering the other way slows the character.
    Knocked,
}

impl Default for Run {
    fn default() -> Self {
        Self { facing: 1.0, phase: Phase::InControl, locked_for: 0.0, drift: 0.0 }
    }
}

impl Move for Run {
    fn status(&self, status: &mut MoveStatus) {
        (status.facing, status.steering) = (self.facing, f32::from(self.locked_for == 0.0));
    }

    fn update(&mut self, context: &MoveContext, _: &Surroundings, _: &PhysicsWorld) {
        if context.intent.run != 0.0 {
            self.facing = context.intent.run.signum();
        }
    }

    fn request_motion(&mut self, context: &MoveContext) -> MotionRequest {
        let &MoveContext { intent, tuning, dt, velocity, ground_speed, stance, .. } = context;
        let wind = context.medium.wind.x;
        let max_drift = wind * if stance.is_grounded() { GROUND_DRIFT_TIME } else { AIR_DRIFT_TIME };
        let limited = |drift: f32| drift.clamp(max_drift.min(0.0), max_drift.max(0.0));
        let speed = velocity.x - ground_speed - limited(self.drift);
        self.drift = limited(limited(self.drift) + wind * dt);
        let steered = accelerate(speed, intent.run, stance.is_grounded().then_some(context.grip), tuning, dt);
        let is_slowed = intent.run * speed >= 0.0 && steered.abs() < speed.abs();
        let coasts = (self.phase == Phase::Knocked || self.locked_for > 0.0) && !stance.is_grounded() && is_slowed;
        self.locked_for = (self.locked_for - dt).max(0.0);
        MotionRequest {
            sideways: Some(Speeds::steady(ground_speed + self.drift + if coasts { speed } else { steered })),
            ..MotionRequest::default()
        }
    }

    fn notify(&mut self, notification: Notification) {
        match notification {
            Notification::Stopped => self.phase = Phase::InControl,
            Notification::Teleported => self.drift = 0.0,
            _ => {}
        }
    }
}

impl Character {
    /// Sets the character's velocity to `velocity`, plus any impulse that it has received since the last step. The
    /// character then flies freely until it lands, unless it is steered the other way.
    ///
    /// ```
    /// # use surefoot_controller as surefoot;
    /// # use surefoot::{*, nalgebra::{Point2, Vector2}, rapier2d::prelude::*};
    /// # let mut world = PhysicsWorld::new();
    /// # let floor = world.insert_collider(ColliderBuilder::cuboid(10.0, 0.5), None);
    /// # world.step();
    /// # let mut hero = Character::spawn(&mut world, Tuning::default(), Point2::new(0.0, 0.5))?;
    /// # hero.find_ground(&mut world);
    /// hero.knock_back(&mut world, Vector2::new(-4.0, 6.0));
    /// assert!(!hero.can_jump());
    /// # Ok::<(), TuningError>(())
    /// ```
    pub fn knock_back(&mut self, world: &mut PhysicsWorld, velocity: Vector) {
        let impulse = self.read_host_changes(world);
        self.launch(world, velocity + from_rapier(self.space.vector_out(impulse)));
        self.state.moves.run.phase = if self.is_grounded() { Phase::InControl } else { Phase::Knocked };
    }

    /// Ignores [`Intent::run`](crate::Intent::run) for `seconds`. In the air, the character keeps its speed meanwhile.
    pub fn lock_steering(&mut self, seconds: f32) {
        self.state.moves.run.locked_for = seconds.max(0.0);
    }
}
