//! Workarounds for the behaviour of rapier 0.36. Each has a test that fails once the workaround is no longer needed.

#[cfg(test)]
mod tests;

use std::ops::{Deref, DerefMut};

use rapier2d::prelude::*;

/// A collider that continuous collision detection never sweeps, whatever shape it is given afterwards.
///
/// rapier sweeps every fast body against fixed ones and ignores `modify_solver_contacts`, so a character would snag on
/// lips and seams. rapier decides by the shape that a collider has when it is attached, and never sweeps a polyline.
pub fn unswept_collider() -> ColliderBuilder {
    ColliderBuilder::polyline(vec![Vector::ZERO, Vector::X], None)
}

/// Attaches `collider` to `body` so that it is never swept. See [`unswept_collider`].
pub fn attach_unswept(physics: &mut PhysicsWorld, body: RigidBodyHandle, mut collider: Collider) -> ColliderHandle {
    let shape = collider.shared_shape().clone();
    collider.set_shape(unswept_collider().shape);
    let handle = physics.insert_collider(collider, Some(body));
    physics.colliders[handle].set_shape(shape);
    handle
}

/// Whether the host would get a collision event for a contact that is only near, such as one within a contact skin.
pub fn reports_near_contacts(collider: &Collider) -> bool {
    collider.active_events().contains(ActiveEvents::COLLISION_EVENTS)
}

/// Whether the last step found no contact point for two colliders that are near each other.
///
/// parry's GJK and EPA can fail for polygons that touch exactly, and the solver then lets them overlap.
pub fn has_lost_contact(physics: &PhysicsWorld, first: ColliderHandle, second: ColliderHandle) -> bool {
    physics.contact_pair(first, second).is_some_and(|pair| pair.manifolds().iter().all(|it| it.points.is_empty()))
}

/// The distance to add to a contact's gap. Without it, the solver brakes a body that is still one substep from impact.
pub fn early_braking(closing_speed: f32, substep: f32) -> f32 {
    closing_speed.max(0.0) * substep
}

/// Takes a step of zero length, because queries miss a new collider until the next step.
pub fn show_to_queries(physics: &mut PhysicsWorld, hooks: &dyn PhysicsHooks) {
    let dt = std::mem::take(&mut physics.integration_parameters.dt);
    physics.step_with_events(hooks, &());
    physics.integration_parameters.dt = dt;
}

/// Steps a world that is still empty. rapier renumbers its islands in its first real step, and panics there if a body
/// has been removed since [`show_to_queries`].
pub fn prime_islands(empty: &mut PhysicsWorld) {
    empty.step();
}

/// Adds empty fixed bodies until under half of all bodies are awake. Otherwise the narrow phase visits every contact in
/// the world, even those between colliders that have no body.
pub fn pad_bodies(physics: &mut PhysicsWorld) {
    let awake = physics.active_bodies().count();
    while physics.bodies.len() <= 2 * awake {
        physics.insert_body(RigidBodyBuilder::fixed());
    }
}

/// A wrapper that implements `Clone`, which rapier's world does not.
pub struct CloneableWorld(pub PhysicsWorld);

impl Deref for CloneableWorld {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.0
    }
}

impl DerefMut for CloneableWorld {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.0
    }
}

impl Clone for CloneableWorld {
    /// The pipelines are scratch space, so they are not copied. Nor are multibody joints and soft bodies, which the
    /// game does not use.
    fn clone(&self) -> Self {
        Self(PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: self.integration_parameters,
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            ..PhysicsWorld::new()
        })
    }
}
