//! Decides which resting junk to wake.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{ColliderHandle, PhysicsWorld, QueryFilter, RigidBody};
use surefoot_physics::other_collider;
use surefoot_time::DT;

use super::{Piece, SMALL_HEAP, Settling, State};

/// A hit wakes enough mass to bring its speed down to this many metres a second, up to `SMALL_HEAP` pieces. Lowering it
/// wakes more junk, and raising it makes heaps feel rigid.
const NEGLIGIBLE_SPEED: f32 = 0.2;

/// The momentum that is given to a lift, or to a forced wake.
const INFINITE_MOMENTUM: f32 = f32::INFINITY;

/// A resting piece wakes when the net sideways push is over this fraction of its load. Raising it makes long rows
/// resist pushing.
const MAX_SIDE_LOAD: f32 = 0.3;

/// Steps of travel for which a mover wakes junk ahead of it. Raising it wakes junk that is never hit, and lowering it
/// wakes junk late.
const LOOK_AHEAD_STEPS: f32 = 3.0;

/// Metres that are added to a mover's bounding box. Raising it wakes neighbours that the mover does not touch.
const MARGIN: f32 = 0.02;

/// For this many steps, a wake makes similar ones from the same place unnecessary. Lowering it repeats more searches.
const WAKE_REUSE_STEPS: u64 = 6;

/// Steps for which a heap that was found to be large is assumed to stay large. Lowering it repeats more searches.
const HEAP_STEPS: u64 = 120;

impl Settling {
    /// Wakes the junk that a character, a lift or a moving piece is about to hit, and the junk behind that.
    pub(super) fn wake_ahead_of_movers(&mut self, physics: &mut PhysicsWorld) {
        let (mut resting, mut met) = (Vec::new(), Vec::new());
        for (_, body) in physics.active_bodies() {
            for &collider in body.colliders() {
                let Some(momentum) = self.momentum(physics, body, collider) else { continue };
                let own = &physics.colliders[collider];
                let now = own.shape().compute_aabb(body.position());
                let turn = body.angvel().abs() * now.half_extents().length();
                let bounds = now.merged(&now.translated(body.linvel() * LOOK_AHEAD_STEPS * DT));
                let bounds = bounds.loosened(MARGIN + own.contact_skin() + turn * LOOK_AHEAD_STEPS * DT);
                met.clear();
                met.extend(
                    physics
                        .intersect_aabb_conservative(bounds, QueryFilter::new())
                        .map(|(handle, _)| handle)
                        .filter(|&handle| handle != collider),
                );
                // Characters pass through each other.
                if !self.is_character(collider) {
                    self.propagate_through_characters(physics, &mut met);
                }
                self.spread(physics, &mut met, momentum, &mut resting);
            }
        }
        self.wake(physics, resting);
    }

    /// The momentum with which a body could push. `None` for junk that hardly moves, and for an idle character.
    fn momentum(&mut self, physics: &PhysicsWorld, body: &RigidBody, collider: ColliderHandle) -> Option<f32> {
        if self.is_idle(collider) {
            return None;
        }
        let (any_rests, steps) = (self.resting > 0, self.steps);
        let Some(piece) = self.piece_mut(collider) else {
            let speed = body.linvel().length()
                + body.angvel().abs() * physics.colliders[collider].compute_aabb().half_extents().length();
            return Some(if body.is_dynamic() || speed == 0.0 { speed * body.mass() } else { INFINITE_MOMENTUM });
        };
        let speed = piece.sleep_state.progress_speed(body)?;
        piece.last_disturbed = steps;
        any_rests.then_some(speed * piece.mass)
    }

    /// Wakes everything that a collider touches, and as much junk round that as the hardest hit would.
    pub fn wake_around(&mut self, physics: &mut PhysicsWorld, collider: ColliderHandle) {
        let mut met: Vec<_> = physics.contact_pairs_with(collider).map(|pair| other_collider(pair, collider)).collect();
        met.push(collider);
        self.propagate_through_characters(physics, &mut met);
        self.force_wake(physics, met);
    }

    /// Wakes everything in a box, and as much junk round that as the hardest hit would.
    pub fn wake_within(&mut self, physics: &mut PhysicsWorld, bounds: Aabb) {
        let met = physics.intersect_aabb_conservative(bounds, QueryFilter::new()).map(|(handle, _)| handle).collect();
        self.force_wake(physics, met);
    }

    fn force_wake(&mut self, physics: &mut PhysicsWorld, mut met: Vec<ColliderHandle>) {
        let mut resting = Vec::new();
        self.spread(physics, &mut met, INFINITE_MOMENTUM, &mut resting);
        self.wake(physics, resting);
    }

    /// Wakes resting pieces that are pushed sideways harder than their neighbours push back. This is how a push travels
    /// along a row that is longer than one wake reaches.
    pub(super) fn wake_strained(&mut self, physics: &mut PhysicsWorld) {
        let pushes = |&own: &ColliderHandle| {
            self.piece(own).is_none()
                && !self.is_idle(own)
                && physics.contact_pairs_with(own).any(|pair| {
                    let push = pair.total_impulse();
                    push.x.abs() > push.y.abs() && self.piece(other_collider(pair, own)).is_some()
                })
        };
        if self.resting == 0 || !physics.active_bodies().flat_map(|(_, body)| body.colliders()).any(pushes) {
            return;
        }
        let mut border: Vec<ColliderHandle> = Vec::new();
        for &own in physics.active_bodies().flat_map(|(_, body)| body.colliders()) {
            border.extend(
                physics
                    .contact_pairs_with(own)
                    .map(|pair| other_collider(pair, own))
                    .filter(|&other| self.is_resting(other)),
            );
        }
        border.sort_by_key(|collider| collider.into_raw_parts());
        border.dedup();
        border.retain(|&own| {
            let pushes = physics
                .contact_pairs_with(own)
                .map(|pair| pair.total_impulse() * if pair.collider1 == own { -1.0 } else { 1.0 });
            let (aside, load) = pushes.fold((0.0, 0.0), |(aside, load), push| (aside + push.x, load + push.length()));
            aside.abs() > MAX_SIDE_LOAD * load
        });
        border.into_iter().for_each(|collider| self.wake_around(physics, collider));
    }

    /// Searches breadth first from the pieces in `queue`, until there is enough mass to absorb `momentum`. Awake pieces
    /// on the way are kept awake, and resting ones are added to `resting`.
    fn spread(
        &mut self,
        physics: &PhysicsWorld,
        queue: &mut Vec<ColliderHandle>,
        momentum: f32,
        resting: &mut Vec<ColliderHandle>,
    ) {
        let met = || queue.iter().filter_map(|&collider| self.piece(collider));
        let (steps, count) = (self.steps, met().count());
        let mass = met().map(|piece| piece.mass).sum::<f32>() / count.max(1) as f32;
        let reach = ((momentum / NEGLIGIBLE_SPEED / mass).round() as usize).min(SMALL_HEAP);
        let is_covered = |piece: &Piece| {
            piece.state == State::Loose && steps < piece.covered + WAKE_REUSE_STEPS && 2 * piece.reach >= reach
        };
        if met().all(is_covered) {
            return;
        }
        // Any push at all can move the whole of a small heap.
        let may_be_small = reach > 0 && met().all(|piece| steps >= piece.in_large_heap_until);
        let search = self.new_search();
        queue.retain(|&collider| self.visit(collider, search));
        let is_whole = self.gather(physics, queue, count + if may_be_small { SMALL_HEAP } else { reach }, search);
        for (index, &collider) in queue.iter().enumerate() {
            let Some(piece) = self.piece_mut(collider) else { continue };
            if may_be_small && !is_whole {
                piece.in_large_heap_until = steps + HEAP_STEPS;
            }
            if is_whole || index < count + reach {
                let left = (count + reach).saturating_sub(index).min(reach);
                if steps >= piece.covered + WAKE_REUSE_STEPS || left >= piece.reach {
                    (piece.covered, piece.reach) = (steps, left);
                }
                piece.last_disturbed = steps;
                if momentum == INFINITE_MOMENTUM {
                    piece.last_driven = steps;
                }
                resting.extend((piece.state == State::Resting).then_some(collider));
            }
        }
    }

    /// Extends `queue` breadth first with neighbouring pieces, up to about `max`. Returns whether it found the whole
    /// heap.
    fn gather(&mut self, physics: &PhysicsWorld, queue: &mut Vec<ColliderHandle>, max: usize, search: u64) -> bool {
        let mut next = 0;
        while let Some(&own) = queue.get(next).filter(|_| queue.len() < max) {
            let neighbours = physics.contact_pairs_with(own).map(|pair| other_collider(pair, own));
            queue.extend(neighbours.filter(|&neighbour| self.visit(neighbour, search)));
            next += 1;
        }
        next == queue.len()
    }
}
