//! Puts junk to sleep piece by piece: takes resting junk out of the solver, and wakes it before it would have moved.
//!
//! A resting piece is a collider with no rigid body. A body that is only made fixed would still cost rapier time, and a
//! recreated collider would be lost to queries for a step. This way the collider keeps its handle and its contacts,
//! whose impulses hold the pile up again when it wakes.

mod idle;
mod rest;
mod sleep_state;
mod wake;

use idle::TrackedCharacter;
use rapier2d::prelude::{ColliderHandle, ContactPair, PhysicsWorld, RigidBodyBuilder};
use sleep_state::SleepState;
use surefoot_physics::{other_collider, workarounds};

/// A heap of up to this many pieces rests and wakes as a whole, and a larger one does so in parts. Raising it wakes
/// more junk for each hit, and lowering it can freeze a toppling tower.
const SMALL_HEAP: usize = 48;

/// Steps for which new junk may not rest, since its initial sag hides whether it is sliding. Raising it delays the
/// first rest.
const SAGGING_STEPS: u64 = 36;

/// A contact whose normal's y is at least this carries the piece above it. Lowering it wakes more neighbours with each
/// piece.
const MIN_SUPPORT_NORMAL_Y: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
enum State {
    Loose,
    Resting,
}

#[derive(Clone, Debug, serde::Serialize)]
struct Piece {
    state: State,
    mass: f32,
    /// The last step on which something moved nearby.
    last_disturbed: u64,
    /// The last step on which a lift, or a forced wake, disturbed the piece.
    last_driven: u64,
    /// The step of the strongest recent wake that passed through this piece.
    covered: u64,
    /// How many more pieces that wake could reach from here.
    reach: usize,
    in_large_heap_until: u64,
    /// The id of the last search that visited this piece.
    search: u64,
    sleep_state: SleepState,
}

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(super) struct Settling {
    /// The tracked pieces, by the index of their colliders.
    pieces: Vec<Option<Piece>>,
    /// The number of resting pieces.
    resting: usize,
    characters: Vec<TrackedCharacter>,
    steps: u64,
    searches: u64,
}

fn slot(collider: ColliderHandle) -> usize {
    collider.into_raw_parts().0 as usize
}

/// Whether `lower` carries the other collider of the pair.
fn supports(pair: &ContactPair, lower: ColliderHandle) -> bool {
    let up = if pair.collider1 == lower { 1.0 } else { -1.0 };
    pair.manifolds().iter().any(|manifold| {
        manifold.data.normal.y * up >= MIN_SUPPORT_NORMAL_Y
            && manifold.points.iter().any(|point| point.data.impulse > 0.0)
    })
}

impl Settling {
    /// Starts tracking a piece, so that it can come to rest. `radius` is the distance to its furthest corner.
    pub fn add(&mut self, physics: &PhysicsWorld, collider: ColliderHandle, radius: f32) {
        let (pose, mass) = (*physics.colliders[collider].position(), physics.colliders[collider].mass());
        self.pieces.resize(self.pieces.len().max(slot(collider) + 1), None);
        self.pieces[slot(collider)] = Some(Piece {
            state: State::Loose,
            mass,
            last_disturbed: self.steps + SAGGING_STEPS,
            last_driven: 0,
            covered: 0,
            reach: 0,
            in_large_heap_until: 0,
            search: 0,
            sleep_state: SleepState::new(pose, radius),
        });
    }

    /// Stops tracking a piece that is awake, or is about to be removed.
    pub fn forget(&mut self, collider: ColliderHandle) {
        let forgotten = self.pieces.get_mut(slot(collider)).and_then(Option::take);
        self.resting -= usize::from(forgotten.is_some_and(|piece| piece.state == State::Resting));
    }

    /// Makes a body permanently static where it is.
    pub fn freeze(&mut self, physics: &mut PhysicsWorld, collider: ColliderHandle) {
        self.forget(collider);
        detach_body(physics, collider);
    }

    /// Wakes a piece if it is at rest, and keeps it from resting for a moment.
    pub fn disturb(&mut self, physics: &mut PhysicsWorld, collider: ColliderHandle) {
        let steps = self.steps;
        let Some(piece) = self.piece_mut(collider) else { return };
        (piece.last_disturbed, piece.last_driven) = (piece.last_disturbed.max(steps), steps);
        if piece.state == State::Resting {
            self.wake(physics, vec![collider]);
        }
    }

    /// Whether the piece is at rest, and would wake if it were disturbed.
    pub fn is_resting(&self, collider: ColliderHandle) -> bool {
        self.piece(collider).is_some_and(|piece| piece.state == State::Resting)
    }

    fn piece(&self, collider: ColliderHandle) -> Option<&Piece> {
        self.pieces.get(slot(collider))?.as_ref()
    }

    fn piece_mut(&mut self, collider: ColliderHandle) -> Option<&mut Piece> {
        self.pieces.get_mut(slot(collider))?.as_mut()
    }

    fn new_search(&mut self) -> u64 {
        self.searches += 1;
        self.searches
    }

    /// Marks a piece as visited by `search`. Returns `false` if it already was, or if `collider` is not a piece.
    fn visit(&mut self, collider: ColliderHandle, search: u64) -> bool {
        self.piece_mut(collider).is_some_and(|piece| std::mem::replace(&mut piece.search, search) != search)
    }

    /// Call it once the velocities for a step are set.
    pub fn before_step(&mut self, physics: &mut PhysicsWorld) {
        self.steps += 1;
        if self.steps.is_multiple_of(sleep_state::REVIEW_STEPS) {
            self.wake_strained(physics);
            self.review(physics);
        }
        self.wake_ahead_of_movers(physics);
        if self.resting > SMALL_HEAP.max(3 * physics.active_bodies().count()) {
            workarounds::pad_bodies(physics);
        }
    }

    fn put_to_rest(&mut self, physics: &mut PhysicsWorld, collider: ColliderHandle) {
        if let Some(piece) = self.piece_mut(collider) {
            piece.state = State::Resting;
            self.resting += 1;
            detach_body(physics, collider);
        }
    }

    /// Wakes each resting piece in `pending`, with all that lies on it.
    fn wake(&mut self, physics: &mut PhysicsWorld, mut pending: Vec<ColliderHandle>) {
        while let Some(collider) = pending.pop() {
            let Some(piece) = self.piece_mut(collider).filter(|piece| piece.state == State::Resting) else {
                continue;
            };
            let pose = *physics.colliders[collider].position();
            piece.state = State::Loose;
            piece.sleep_state.reset(pose);
            self.resting -= 1;
            let body = physics.insert_body(RigidBodyBuilder::dynamic().pose(pose));
            physics.colliders.set_parent(collider, Some(body), &mut physics.bodies);
            let supported = physics.contact_pairs_with(collider).filter(|pair| supports(pair, collider));
            pending.extend(supported.map(|pair| other_collider(pair, collider)));
        }
    }
}

fn detach_body(physics: &mut PhysicsWorld, collider: ColliderHandle) {
    if let Some(body) = physics.colliders[collider].parent() {
        physics.remove_body_with_colliders(body, false);
    }
}
