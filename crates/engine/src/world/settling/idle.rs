//! Lets junk come to rest under an idle character.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{ColliderHandle, PhysicsWorld, Vector};
use surefoot_physics::other_collider;

use super::Settling;

/// An idle character stays within this many metres. Lowering it lets shaking junk keep the character active.
const IDLE_DISTANCE: f32 = 0.08;
/// Steps without input after which a character is idle. Lowering it makes junk rest and wake again in each brief pause.
const IDLE_STEPS: u64 = 24;

/// A character faster than this many metres a second has jumped or been hit. Lowering it takes shaking junk for a hit.
const THROWN_SPEED: f32 = 3.0;

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct TrackedCharacter {
    collider: ColliderHandle,
    /// The position and the step at the last sign that the character might move.
    home: Vector,
    since: u64,
    mass: f32,
    /// A box round everything that the character could be standing or leaning on.
    bounds: Aabb,
}

impl Settling {
    /// Call it before a character plans a step, so that junk resting under the character wakes in time.
    pub fn track_character(&mut self, physics: &mut PhysicsWorld, collider: ColliderHandle, means_to_stay: bool) {
        let own = &physics.colliders[collider];
        let Some(body) = own.parent().map(|body| &physics.bodies[body]) else { return };
        let bounds = own.compute_aabb().loosened(own.contact_skin());
        let fresh =
            TrackedCharacter { collider, home: body.translation(), since: self.steps, mass: body.mass(), bounds };
        let was_idle = self.is_idle(collider);
        let Some(character) = self.characters.iter_mut().find(|character| character.collider == collider) else {
            return self.characters.push(fresh);
        };
        let is_moved = character.home.distance(fresh.home) > IDLE_DISTANCE || body.linvel().length() > THROWN_SPEED;
        if !means_to_stay || is_moved || character.mass != fresh.mass {
            let left = std::mem::replace(character, fresh);
            if was_idle {
                self.wake_within(physics, left.bounds);
            }
        }
    }

    pub fn forget_character(&mut self, collider: ColliderHandle) {
        self.characters.retain(|character| character.collider != collider);
    }

    pub(super) fn is_idle(&self, collider: ColliderHandle) -> bool {
        self.characters
            .iter()
            .any(|character| character.collider == collider && self.steps > character.since + IDLE_STEPS)
    }

    /// Propagates waking through characters. A character in `met` stops being idle, and everything that it touches is
    /// added to `met`.
    pub(super) fn propagate_through_characters(&mut self, physics: &PhysicsWorld, met: &mut Vec<ColliderHandle>) {
        for character in &mut self.characters {
            if met.contains(&character.collider) {
                character.since = self.steps;
                met.extend(
                    physics.contact_pairs_with(character.collider).map(|pair| other_collider(pair, character.collider)),
                );
            }
        }
    }

    pub(super) fn is_character(&self, collider: ColliderHandle) -> bool {
        self.characters.iter().any(|character| character.collider == collider)
    }
}
