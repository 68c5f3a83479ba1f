//! Decides which junk has come to rest.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld};
use surefoot_physics::other_collider;

use super::{SMALL_HEAP, Settling, supports};

/// Steps for which a piece must be undisturbed before it rests. Lowering it makes junk rest and wake again more often.
const QUIET_STEPS: u64 = 12;

/// The fraction of its speed that a rocking piece keeps at each review. Lowering it stops rocking sooner, but more
/// abruptly.
const DAMPING: f32 = 0.3;

/// Steps after a lift has moved a piece during which its rocking is not damped. Lowering it damps genuine motion.
const DRIVEN_STEPS: u64 = 120;

impl Settling {
    /// Puts to rest the pieces that can sleep, and that lie only on fixed bodies or on other such pieces.
    pub(super) fn review(&mut self, physics: &mut PhysicsWorld) {
        let awake: Vec<ColliderHandle> =
            physics.active_bodies().flat_map(|(_, body)| body.colliders()).copied().collect();
        let mut restless: Vec<ColliderHandle> =
            awake.iter().copied().filter(|&own| !self.can_sleep(physics, own)).collect();
        restless.extend(self.moving_small_heaps(physics, &awake));
        let search = self.new_search();
        while let Some(lower) = restless.pop() {
            if self.piece(lower).is_none() || self.visit(lower, search) {
                let supported = physics.contact_pairs_with(lower).filter(|pair| supports(pair, lower));
                restless.extend(
                    supported.map(|pair| other_collider(pair, lower)).filter(|&upper| self.piece(upper).is_some()),
                );
            }
        }
        for collider in awake {
            if self.visit(collider, search) {
                self.put_to_rest(physics, collider);
            } else if self.piece(collider).is_some_and(|piece| {
                piece.sleep_state.should_be_damped() && self.steps > piece.last_driven + DRIVEN_STEPS
            }) && let Some(body) = physics.colliders[collider].parent()
            {
                let body = &mut physics.bodies[body];
                body.set_vels(*body.vels() * DAMPING, false);
            }
        }
    }

    /// Reviews a piece's recent motion, and returns whether it can sleep.
    fn can_sleep(&mut self, physics: &PhysicsWorld, collider: ColliderHandle) -> bool {
        let steps = self.steps;
        self.piece_mut(collider).is_some_and(|piece| {
            let pose = *physics.colliders[collider].position();
            let pressing = physics.contact_pairs_with(collider).filter(|pair| pair.total_impulse_magnitude() > 0.0);
            piece.sleep_state.review(pose, pressing.count()) && steps > piece.last_disturbed + QUIET_STEPS
        })
    }

    /// The pieces of each small heap that still has a moving piece. It may be a toppling tower whose foot is almost
    /// still.
    fn moving_small_heaps(&mut self, physics: &PhysicsWorld, awake: &[ColliderHandle]) -> Vec<ColliderHandle> {
        let (before, mut members) = (self.searches, Vec::new());
        for &first in awake {
            if !self.piece(first).is_some_and(|piece| piece.search <= before && !piece.sleep_state.is_quiet()) {
                continue;
            }
            let (search, mut heap, mut next) = (self.new_search(), vec![first], 0);
            self.visit(first, search);
            // A small heap is searched whole, so a piece from an earlier search is part of a large one.
            let mut is_large = false;
            while let Some(&own) = heap.get(next).filter(|_| !is_large) {
                for pair in physics.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact()) {
                    let neighbour = other_collider(pair, own);
                    is_large |= self.piece(neighbour).is_some_and(|piece| (before + 1..search).contains(&piece.search));
                    heap.extend(self.visit(neighbour, search).then_some(neighbour));
                }
                is_large |= heap.len() > SMALL_HEAP;
                next += 1;
            }
            members.extend(heap.into_iter().filter(|_| !is_large));
        }
        members
    }
}
