//! What the game may know of a character and do to it, beyond the public API.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use super::{Causes, Character, Refusal, Report, support};

impl Character {
    /// The bodies through which `collider` is held up, from its own down.
    pub(crate) fn bearers_of(&self, world: &PhysicsWorld, collider: ColliderHandle) -> Vec<RigidBodyHandle> {
        let frame = crate::physics::Frame { space: self.space, origin: self.feet };
        let body = world.colliders.get(collider).and_then(|collider| collider.parent());
        body.map_or(Vec::new(), |body| support::SupportSearch::new(&self.surveyor(world, frame)).chain(body))
    }

    /// What would allow a press now.
    pub(crate) fn allowed_by(&self) -> Causes {
        self.moves.jump.causes(self.footing.verdict, self.footing.found_by)
    }

    /// What allowed the last jump.
    pub(crate) fn jumped_by(&self) -> Causes {
        self.moves.jump.decided_by
    }

    /// Lets it pass through `collider`, or stops that.
    pub(crate) fn overlook(&mut self, collider: ColliderHandle, is_overlooked: bool) {
        self.surfaces.overlook(collider, is_overlooked);
    }

    pub(crate) fn overlooks(&self, collider: ColliderHandle) -> bool {
        self.surfaces.overlooked.contains(&collider)
    }

    /// All that it remembers from one step to the next.
    pub(crate) fn memory(&self) -> impl serde::Serialize {
        // With no `..`, so that a new field has to be placed on one side or the other.
        let Self {
            body: _,
            collider: _,
            space: _,
            tuning: _,
            hull: _,
            surfaces: _,
            // Only the order of a search. Should that ever matter, the bodies show it.
            trails: _,
            without: _,
            plan: _,
            events: _,
            is_unhooked: _,
            wanted_size,
            gravity_scale,
            feet,
            velocity,
            stance,
            ground_speed,
            base_speed,
            moves,
            recoil,
            air_time,
            footing,
        } = self;
        (
            feet,
            velocity,
            stance,
            ground_speed,
            base_speed,
            moves,
            recoil,
            air_time,
            (wanted_size, gravity_scale),
            footing.verdict.err().map(Refusal::name),
        )
    }

    /// A line for each move that is turned on.
    pub(crate) fn reports(&self) -> Vec<Report> {
        let senses = self.senses(Default::default(), 0.0, 0.0);
        self.moves.each().filter_map(|it| it.report(&senses)).collect()
    }

    pub(crate) fn has_anything_to_climb(&self) -> bool {
        self.surfaces.has_climbable
    }

    pub(crate) fn carried_mass(&self) -> f32 {
        self.moves.grab.carried_mass()
    }

    /// Has the top of `collider` run to the right at `speed`.
    pub(crate) fn set_belt(&mut self, collider: ColliderHandle, speed: f32) {
        self.surfaces.belts.insert(collider.into_raw_parts(), speed);
    }
}
