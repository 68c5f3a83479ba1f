//! Keeps a character from propelling its own support by pushing.
//!
//! Running applies no force to what is underfoot, so that a loose plank stays still. A push would then be thrust from
//! nothing if it reached the support, either directly, as in a tub, or through the support's cargo. So the momentum
//! that pushes have given out is recorded as a debt, and is taken back from whatever the support gains in that
//! direction. The debt lapses while the support slides the other way over the lift or ground beneath it, because
//! collecting the debt would drive the support on.

use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle};
use surefoot_physics::{Space, Vector};

use crate::tolerance::CREEP_SPEED;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Recoil {
    /// The last dynamic body that the character stood on. It is remembered through a jump.
    base: Option<RigidBodyHandle>,
    /// The rightward momentum that has yet to be taken back, in kg·m/s.
    owed: f32,
    /// The momentum that was taken back in the last step, or in advance of the current one.
    taken: f32,
    /// The base's speed before this step.
    speed: f32,
    /// The speed of the lift or ground that the base lies on.
    root_speed: f32,
}

impl Recoil {
    pub fn stand_on(&mut self, base: Option<RigidBodyHandle>, root_speed: f32) {
        if base != self.base {
            *self = Self { base, ..Self::default() };
        }
        self.root_speed = root_speed;
    }

    /// The base's sideways speed and its mass.
    fn state(&self, world: &PhysicsWorld, space: Space) -> Option<(f32, f32)> {
        let body = world.bodies.get(self.base?).filter(|body| body.is_dynamic())?;
        Some((space.vector_in(body.linvel()).x, body.mass()))
    }

    fn add_speed(&self, world: &mut PhysicsWorld, space: Space, speed: f32) {
        if let Some(body) = self.base.filter(|_| speed != 0.0).and_then(|base| world.bodies.get_mut(base)) {
            body.set_linvel(body.linvel() + space.vector_out(Vector::x() * speed), true);
        }
    }

    /// Cancels in advance as much of the impulse `effort` as reached the base in the last step. Otherwise the base
    /// would creep.
    pub fn before_step(&mut self, world: &mut PhysicsWorld, space: Space, effort: f32) {
        let Some((speed, mass)) = self.state(world, space) else { return };
        (self.speed, self.taken) = (speed, effort.clamp(self.taken.min(0.0), self.taken.max(0.0)));
        self.add_speed(world, space, -self.taken / mass);
    }

    /// Adds the step's push, `given`, to the debt and collects what it can. Returns the change in the base's speed.
    pub fn after_step(&mut self, world: &mut PhysicsWorld, space: Space, given: f32) -> f32 {
        let Some((speed, mass)) = self.state(world, space) else { return 0.0 };
        let has_lapsed = (self.speed - self.root_speed) * self.owed.signum() < -CREEP_SPEED;
        self.owed = given + if has_lapsed { 0.0 } else { self.owed };
        let (early, gained) = (self.taken, (speed - self.speed) * mass + self.taken);
        self.taken = gained.clamp(self.owed.min(0.0), self.owed.max(0.0));
        self.owed -= self.taken;
        // A joint or a wall may have undone the advance already, so the base only ever goes back toward its old speed.
        let way_back = self.speed - speed;
        let change = ((early - self.taken) / mass).clamp(way_back.min(0.0), way_back.max(0.0));
        self.add_speed(world, space, change);
        change
    }
}
