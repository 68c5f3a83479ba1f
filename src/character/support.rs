//! Finds out whether a loose body is held up: whether joints and upward contacts lead from it to
//! something that gravity cannot move.

use std::collections::BTreeMap;

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::{Collider, ColliderHandle, PhysicsWorld, RigidBodyHandle};
use smallvec::SmallVec;

use super::surface::{Surface, Surfaces};
use crate::physics::{Frame, Vector, for_each_subshape};

/// Bodies this close still rest on each other; piled junk jitters by less.
const RESTING_GAP: f32 = 0.015;

/// A contact whose normal rises by this much bears a body, however the body slides on it.
const BEARING_RISE: f32 = 0.5;

/// A steeper contact bears a body only while it slips more slowly than this, as in a wedge.
const WEDGED_SLIP: f32 = 1.0;

/// Below this rise a contact is a wall's, and bears nothing.
pub(super) const WALL_RISE: f32 = 0.02;

/// Where a chain of supports ends: a fixed or driven body, or `None` for a bare collider.
pub(super) type Root = Option<RigidBodyHandle>;

/// What may hold a body up: through a joint, or through a contact between two colliders with this push on the first.
struct Bearer {
    body: Root,
    contact: Option<(ColliderHandle, ColliderHandle, Vector)>,
}

type Bearers = SmallVec<[Bearer; 8]>;

pub(super) struct SupportSearch<'a> {
    world: &'a PhysicsWorld,
    frame: &'a Frame,
    surfaces: &'a Surfaces,
    /// The character, which must not hold up what it stands on.
    own: RigidBodyHandle,
    known: BTreeMap<(u32, u32), Option<Root>>,
}

impl<'a> SupportSearch<'a> {
    pub fn new(world: &'a PhysicsWorld, frame: &'a Frame, surfaces: &'a Surfaces, own: RigidBodyHandle) -> Self {
        Self { world, frame, surfaces, own, known: BTreeMap::new() }
    }

    /// What holds `start` up in the end, or `None` if it is in the air.
    pub fn root(&mut self, start: RigidBodyHandle) -> Option<Root> {
        // Depth first, so that the search runs straight down a pile. Each visit remembers the
        // visit that it bears.
        let mut visits: Vec<(RigidBodyHandle, Option<usize>)> = Vec::new();
        let mut seen = std::collections::BTreeSet::new();
        let mut pending = vec![(Bearer { body: Some(start), contact: None }, None)];
        while let Some((Bearer { body, contact }, borne)) = pending.pop() {
            // Measuring a contact is the dear part, so it waits until the search has need of it.
            if contact.is_some_and(|(upper, lower, push)| !self.rests_on(upper, lower, push)) {
                continue;
            }
            let known = body.map_or(Some(Some(None)), |body| self.known_root(body));
            match (known, body) {
                (Some(Some(root)), _) => {
                    for index in std::iter::successors(borne, |&index: &usize| visits[index].1) {
                        self.known.insert(visits[index].0.into_raw_parts(), Some(root));
                    }
                    return Some(root);
                }
                (None, Some(body)) if seen.insert(body.into_raw_parts()) => {
                    visits.push((body, borne));
                    pending.extend(self.bearers(body).into_iter().map(|bearer| (bearer, Some(visits.len() - 1))));
                }
                _ => {}
            }
        }
        self.known.extend(seen.into_iter().map(|body| (body, None)));
        None
    }

    /// `start`, what bears it, and so on down to the root. It stops short at a body that is in the air.
    #[cfg(feature = "cli")]
    pub fn chain(&mut self, start: RigidBodyHandle) -> Vec<RigidBodyHandle> {
        let mut chain = vec![start];
        while let Some(&last) = chain.last().filter(|last| self.world.bodies[**last].is_dynamic()) {
            let mut bearers = self.bearers(last);
            bearers
                .retain(|bearer| bearer.contact.is_none_or(|(upper, lower, push)| self.rests_on(upper, lower, push)));
            let mut bearers = bearers.into_iter().rev().filter_map(|bearer| bearer.body);
            let Some(next) = bearers.find(|body| !chain.contains(body) && self.root(*body).is_some()) else { break };
            chain.push(next);
        }
        chain
    }

    /// The answer for `handle`, where it takes no search.
    fn known_root(&self, handle: RigidBodyHandle) -> Option<Option<Root>> {
        let Some(body) = self.world.bodies.get(handle).filter(|_| handle != self.own) else {
            return Some(None);
        };
        let floats = || body.colliders().iter().any(|&collider| self.surfaces.of(collider) == Surface::AlwaysGround);
        if !body.is_dynamic() || floats() {
            return Some(Some(Some(handle)));
        }
        self.known.get(&handle.into_raw_parts()).copied()
    }

    /// What `handle` hangs from or touches, with the likeliest way to a root last.
    fn bearers(&self, handle: RigidBodyHandle) -> Bearers {
        let joined = joined_bodies(self.world, handle);
        let mut bearers: Bearers = joined.map(|body| Bearer { body: Some(body), contact: None }).collect();
        for &upper in self.world.bodies[handle].colliders() {
            for pair in self.world.contact_pairs_with(upper).filter(|pair| pair.has_any_active_contact()) {
                let (lower, sign) =
                    if pair.collider1 == upper { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
                let push = self.frame.space.vector_in(pair.total_impulse() * sign);
                let bearer = |other: &Collider| Bearer { body: other.parent(), contact: Some((upper, lower, push)) };
                bearers.extend(self.world.colliders.get(lower).map(bearer));
            }
        }
        let is_supported =
            |bearer: &Bearer| bearer.body.is_none_or(|body| matches!(self.known_root(body), Some(Some(_))));
        let lift = |bearer: &Bearer| bearer.contact.map_or(0.0, |(.., push)| push.y);
        bearers.sort_by(|a, b| is_supported(a).cmp(&is_supported(b)).then(lift(a).total_cmp(&lift(b))));
        bearers
    }

    /// Measured from the poses as they are now, since rapier's own contacts may be recycled. The
    /// solver's push decides only between bodies that are close and still.
    fn rests_on(&self, upper: ColliderHandle, lower: ColliderHandle, push: Vector) -> bool {
        let (upper, lower) = (&self.world.colliders[upper], &self.world.colliders[lower]);
        let is_pushed_up = push.y > push.norm() * WALL_RISE / 10.0;
        let space = self.frame.space;
        let bounds = upper.compute_aabb().loosened(RESTING_GAP * space.units_per_metre());
        let velocity = |collider: &Collider| {
            let body = collider.parent().and_then(|body| self.world.bodies.get(body));
            body.map_or(Vector::zeros(), |body| space.vector_in(body.linvel()))
        };
        let wedged = (velocity(upper) - velocity(lower)).norm() <= WEDGED_SLIP;
        let least_rise = if wedged { WALL_RISE } else { BEARING_RISE };
        let mut rests = false;
        for_each_subshape(upper, &bounds, self.frame, |_, above| {
            for_each_subshape(lower, &bounds, self.frame, |_, below| {
                let (normal, gap) = above.separation(Vector::zeros(), &below);
                rests |= gap <= RESTING_GAP && (normal.y >= least_rise || (wedged && is_pushed_up));
            });
        });
        rests
    }
}

pub(super) fn joined_bodies(world: &PhysicsWorld, body: RigidBodyHandle) -> impl Iterator<Item = RigidBodyHandle> {
    let impulse =
        world.impulse_joints_with(body).filter(|joint| joint.3.data.is_enabled()).map(|joint| (joint.0, joint.1));
    let multibody = world.multibody_joints_with(body).map(|joint| (joint.0, joint.1));
    impulse.chain(multibody).map(move |(first, second)| if first == body { second } else { first })
}
