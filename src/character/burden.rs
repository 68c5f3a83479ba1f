//! Finds how much a character is moving when it pushes on a body: that body, its cargo, and the row ahead of it.

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::{ColliderHandle, ContactPair, PhysicsWorld, QueryFilter, RigidBodyHandle};

use crate::physics::{Space, Vector};

/// A body that moves more slowly than this, in metres a second, takes nothing along yet.
pub(super) const UNDER_WAY: f32 = 0.05;

/// A neighbour that keeps this share of the pushed body's speed is being taken along.
const KEEPING_UP: f32 = 0.25;

/// The pieces of a load rattle this far apart, and are still one load.
pub(super) const RATTLE: f32 = 0.15;

/// A piece that slides on this far ahead, at much the same speed, has only been knocked loose from the load.
const LEAD: f32 = 2.0;

/// Past this many bodies a push is slow enough.
const MOST_BODIES: usize = 64;

/// The mass that moves with the body of `pushed`, not counting its own, while `pusher` pushes it from the side.
pub(super) fn taken_along(world: &PhysicsWorld, space: Space, pusher: ColliderHandle, pushed: ColliderHandle) -> f32 {
    let Some(first) = world.colliders[pushed].parent() else { return 0.0 };
    let speed = |body: RigidBodyHandle| space.vector_in(world.bodies[body].linvel()).x;
    let reach = |collider: ColliderHandle, distance: f32| {
        let ahead = space.vector_out(Vector::x() * distance.copysign(speed(first)));
        let own = world.colliders[collider].shape().compute_aabb(world.colliders[collider].position());
        Aabb::new(own.mins.min(own.mins + ahead), own.maxs.max(own.maxs + ahead))
    };
    let is_pushed = |&collider: &ColliderHandle| {
        // Not by the solver's impulse, which is nothing while both coast at the same speed.
        let sign = |pair: &ContactPair| if pair.collider1 == pusher { speed(first) } else { -speed(first) };
        world.contact_pair(pusher, collider).is_some_and(|pair| {
            pair.manifolds().iter().any(|manifold| {
                let normal = space.vector_in(manifold.data.normal) * sign(pair).signum();
                normal.x > normal.y.abs() / 2.0
                    && manifold.points.iter().any(|point| point.dist < 2.0 * RATTLE * space.units_per_metre())
            })
        })
    };
    if speed(first).abs() < UNDER_WAY || !world.bodies[first].colliders().iter().any(is_pushed) {
        return 0.0;
    }
    let (mut train, mut next) = (vec![first], 0);
    while let Some(&body) = train.get(next).filter(|_| train.len() < MOST_BODIES) {
        for (distance, speeds) in [(RATTLE, KEEPING_UP..f32::MAX), (LEAD, 0.95..1.2)] {
            let near = |&collider: &_| {
                world.intersect_aabb_conservative(reach(collider, distance), QueryFilter::only_dynamic())
            };
            let near = world.bodies[body].colliders().iter().flat_map(near).filter(|(other, _)| *other != pusher);
            for other in near.filter_map(|(_, other)| other.parent()) {
                if speeds.contains(&(speed(other) / speed(first))) && !train.contains(&other) {
                    train.push(other);
                }
            }
        }
        next += 1;
    }
    // In a set order, since a sum of floats depends on it.
    train[1..].sort_by_key(|body| body.into_raw_parts());
    train[1..].iter().map(|&body| world.bodies[body].mass()).sum()
}
