//! Tests whether one collider rests on another.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::{Collider, ColliderHandle, ContactManifold, ContactPair, PhysicsWorld, RigidBody};
use surefoot_physics::{LocalFrame, Space, Vector, WorldVector, for_each_subshape};

use crate::tolerance::{CONTACT_DISTANCE, LIMB_REACH, MAX_WALL_NORMAL_Y, MIN_SUPPORT_NORMAL_Y};

/// Immovable ground supports a sliding body if its normal has a y of at least this. Lowering it counts junk that slides
/// down steep faces as ground. Junk below has to be shoved aside as well, so it supports from `MAX_WALL_NORMAL_Y` up.
const MIN_SLIDING_NORMAL_Y: f32 = 0.5;

/// A steeper contact supports a body only while it slips slower than this many m/s, as in a wedge. Raising it counts
/// junk that scrapes down a wall as ground.
const MAX_WEDGED_SLIP: f32 = 1.0;

/// Friction supports a clamped body if it bears this fraction of the body's weight. Lowering it counts junk that only
/// brushes a wall, and raising it misses a weight that several contacts share.
const MIN_FRICTION_SHARE: f32 = 0.25;

#[derive(Clone, Copy)]
pub(super) struct SupportContact<'a> {
    pair: &'a ContactPair,
    pub link: Link,
    upper: &'a Collider,
    pub lower: &'a Collider,
    /// The solver's normal impulse on the upper collider.
    pub impulse: Vector,
}

/// An upper collider, and the one that it rests on.
pub(super) type Link = [ColliderHandle; 2];

impl<'a> SupportContact<'a> {
    /// The contact `pair` with `own` as the upper collider, or `None` if the pair has no active contact.
    pub fn of(
        world: &'a PhysicsWorld,
        space: Space,
        pair: &'a ContactPair,
        own: ColliderHandle,
    ) -> Option<SupportContact<'a>> {
        if !pair.has_any_active_contact() {
            return None;
        }
        let (other, sign) = if pair.collider1 == own { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
        let (upper, lower) = (world.colliders.get(own)?, world.colliders.get(other)?);
        let impulse = space.vector_in(pair.total_impulse() * sign);
        Some(SupportContact { pair, link: [own, other], upper, lower, impulse })
    }

    /// Whether the upper collider rests on the lower one. This is measured from the current poses, since rapier may
    /// recycle old contacts. The solver's impulse decides only between bodies that are close, and still or
    /// jammed together.
    pub fn rests(&self, world: &PhysicsWorld, frame: &LocalFrame) -> bool {
        let Self { upper, lower, impulse, .. } = *self;
        let space = frame.space;
        let weight = upper.mass() * space.vector_in(world.gravity).norm() * world.integration_parameters.dt;
        let is_pushed_up = impulse.y > impulse.norm() * MIN_SUPPORT_NORMAL_Y / 10.0
            || self.friction(space).y > MIN_FRICTION_SHARE * weight;
        let velocity = |collider: &Collider| {
            let body = collider.parent().and_then(|body| world.bodies.get(body));
            space.vector_in(body.map(RigidBody::linvel).unwrap_or_default())
        };
        let wedged = (velocity(upper) - velocity(lower)).norm() <= MAX_WEDGED_SLIP;
        if wedged && is_pushed_up && self.is_still_touching(space.units_per_metre()) {
            return true;
        }
        let bounds = upper.compute_aabb().loosened(CONTACT_DISTANCE * space.units_per_metre());
        let is_dynamic = lower.parent().and_then(|body| world.bodies.get(body)).is_some_and(RigidBody::is_dynamic);
        let min_normal_y = match (wedged, is_dynamic) {
            (true, _) => MIN_SUPPORT_NORMAL_Y,
            // Junk that is being prised apart bears a body at any angle, however fast that body slips.
            (false, true) if impulse.y >= weight => MIN_SUPPORT_NORMAL_Y,
            (false, true) => MAX_WALL_NORMAL_Y,
            (false, false) => MIN_SLIDING_NORMAL_Y,
        };
        let mut rests = false;
        for_each_subshape(upper, &bounds, frame, |_, above| {
            for_each_subshape(lower, &bounds, frame, |_, below| {
                let (normal, gap) = above.separation(Vector::zeros(), &below);
                rests |= gap <= CONTACT_DISTANCE && (normal.y >= min_normal_y || (wedged && is_pushed_up));
            });
        });
        rests
    }

    /// The friction impulse on the upper collider, which rapier's total for a pair leaves out.
    fn friction(&self, space: Space) -> Vector {
        let sign = if self.pair.collider1 == self.link[0] { -1.0 } else { 1.0 };
        let along = |manifold: &ContactManifold| {
            manifold.data.normal.perp() * manifold.points.iter().map(|it| it.data.tangent_impulse.x).sum::<f32>()
        };
        space.vector_in(self.pair.manifolds().iter().map(along).sum::<WorldVector>() * sign)
    }

    /// Whether one of rapier's contact points is still touching, which saves measuring the shapes. The two sides of a
    /// recycled contact may have slid a little apart.
    fn is_still_touching(&self, metre: f32) -> bool {
        let (upper, lower) = (*self.upper.position(), *self.lower.position());
        let (first, second) = if self.pair.collider1 == self.link[0] { (upper, lower) } else { (lower, upper) };
        self.pair.manifolds().iter().any(|manifold| {
            let first = manifold.subshape_pos1().map_or(first, |part| first * *part);
            let second = manifold.subshape_pos2().map_or(second, |part| second * *part);
            let normal = first.rotation * manifold.local_n1;
            manifold
                .points
                .iter()
                .map(|point| second * point.local_p2 - first * point.local_p1)
                .any(|apart| apart.dot(normal) < CONTACT_DISTANCE * metre / 2.0 && apart.length() < LIMB_REACH * metre)
        })
    }
}
