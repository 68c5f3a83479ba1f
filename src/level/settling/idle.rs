//! Lets junk come to rest under a character who stands about.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{ColliderHandle, PhysicsWorld, Vector};

use super::Settling;

/// A character is idle once it has asked for nothing, and stayed within this many metres, for this many steps.
const LEEWAY: f32 = 0.08;
const IDLE_STEPS: u64 = 24;

/// Metres a second that shaking junk never gives a character, and a jump or a blow does.
const THROWN: f32 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Stander {
    collider: ColliderHandle,
    /// Where it was, and when, at the last sign that it might go somewhere.
    home: Vector,
    since: u64,
    /// Takes in all that it could be standing or leaning on.
    bounds: Aabb,
}

impl Settling {
    /// Call it before a character plans a step, so that junk that rested under it is loose again in time.
    pub fn expect(&mut self, world: &mut PhysicsWorld, collider: ColliderHandle, means_to_stay: bool) {
        let own = &world.colliders[collider];
        let Some(body) = own.parent().map(|body| &world.bodies[body]) else { return };
        let bounds = own.compute_aabb().loosened(own.contact_skin());
        let fresh = Stander { collider, home: body.translation(), since: self.steps, bounds };
        let was_idle = self.is_idle(collider);
        let Some(stander) = self.standers.iter_mut().find(|stander| stander.collider == collider) else {
            return self.standers.push(fresh);
        };
        if !means_to_stay || stander.home.distance(fresh.home) > LEEWAY || body.linvel().length() > THROWN {
            let left = std::mem::replace(stander, fresh);
            if was_idle {
                self.stir_within(world, left.bounds);
            }
        }
    }

    pub(super) fn is_idle(&self, collider: ColliderHandle) -> bool {
        self.standers.iter().any(|stander| stander.collider == collider && self.steps > stander.since + IDLE_STEPS)
    }

    /// Ends the idleness of any character among what `mover` is about to meet, and could press into the junk.
    pub(super) fn alert(&mut self, mover: ColliderHandle, met: &[ColliderHandle]) {
        // Characters pass through each other.
        if self.standers.iter().all(|stander| stander.collider != mover) {
            let alerted = self.standers.iter_mut().filter(|stander| met.contains(&stander.collider));
            alerted.for_each(|stander| stander.since = self.steps);
        }
    }
}
