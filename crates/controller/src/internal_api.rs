//! Methods that Surefoot's own game needs. They are hidden from the reference, and are not part of the public API.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use super::sense::support;
use super::{Character, MoveReport};

#[doc(hidden)]
impl Character {
    /// The chain of bodies that supports `collider`, from its own body downward.
    pub fn support_chain(&self, world: &PhysicsWorld, collider: ColliderHandle) -> Vec<RigidBodyHandle> {
        let frame = surefoot_physics::LocalFrame { space: self.space, origin: self.feet };
        let body = world.colliders.get(collider).and_then(|collider| collider.parent());
        body.map_or(Vec::new(), |body| support::SupportSearch::new(&self.scanner(world, frame)).chain(body))
    }

    /// Adds or removes a collision exception, which lets the character pass through `collider`.
    pub fn set_collision_exception(&mut self, collider: ColliderHandle, is_excepted: bool) {
        self.surfaces.set_collision_exception(collider, is_excepted);
    }

    /// The state that carries over from one step to the next, for the simulation's hash.
    #[cfg(feature = "serde")]
    pub fn hashed_state(&self) -> impl serde::Serialize {
        // The pattern has no `..`, so that every new field has to be either hashed or ignored here.
        let Self {
            body: _,
            collider: _,
            space: _,
            tuning: _,
            hull: _,
            surfaces: _,
            // The cache affects only the order of a search. If that ever mattered, the bodies' hashes would show it.
            support_cache: _,
            plan: _,
            events: _,
            are_hooks_missing: _,
            pending_size,
            gravity_scale,
            medium,
            feet,
            state,
            recoil,
            footing,
        } = self;
        let refusal = footing.verdict.err().map(|refusal| refusal.name());
        (feet, state, recoil, pending_size, gravity_scale, medium, refusal)
    }

    /// A line for the overlay about each move that is turned on.
    pub fn move_reports(&self) -> Vec<MoveReport> {
        self.state.moves.reports(&self.idle_context(&self.state))
    }

    /// Whether the character is pushing a dynamic body in the current step.
    pub fn is_pushing(&self) -> bool {
        self.plan.as_ref().is_some_and(|(plan, _)| plan.push.is_some())
    }

    /// Whether junk has sunk into the character at the start of the current step.
    pub fn has_junk_inside(&self) -> bool {
        self.plan.as_ref().is_some_and(|(plan, _)| plan.barriers.iter().any(|it| it.has_sunk_in()))
    }

    pub fn has_anything_to_climb(&self) -> bool {
        self.surfaces.has_climbable
    }

    /// Replaces the set of colliders that water holds up. They are ground, as if they lay on a still floor.
    pub fn set_afloat(&mut self, colliders: impl Iterator<Item = ColliderHandle>) {
        self.surfaces.afloat = colliders.map(ColliderHandle::into_raw_parts).collect();
        self.surfaces.afloat.sort_unstable();
    }

    /// Drops all that has been recorded about a collider that has left the world.
    pub fn forget(&mut self, collider: ColliderHandle) {
        self.surfaces.forget(collider);
    }

    /// Makes `collider` a conveyor belt whose top moves to the right at `speed`, in metres per second.
    pub fn set_belt(&mut self, collider: ColliderHandle, speed: f32) {
        self.surfaces.belts.insert(collider.into_raw_parts(), speed);
    }
}
