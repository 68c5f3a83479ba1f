//! Finds how much a character is moving when it pushes on a body: that body, its cargo, and the row ahead of it.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use crate::physics::Space;

/// A body that moves more slowly than this, in metres a second, takes nothing along yet.
const UNDER_WAY: f32 = 0.05;

/// A neighbour that keeps this share of the pushed body's speed is being taken along.
const KEEPING_UP: f32 = 0.25;

/// Past this many bodies a push is slow enough.
const MOST_BODIES: usize = 64;

/// The mass that moves with `first`, not counting its own, while the collider `pusher` pushes it from the side.
pub(super) fn taken_along(world: &PhysicsWorld, space: Space, pusher: ColliderHandle, first: RigidBodyHandle) -> f32 {
    let speed = |body: RigidBodyHandle| space.vector_in(world.bodies[body].linvel()).x;
    let is_pushed = |&collider: &ColliderHandle| {
        // Not by the solver's impulse, which is nothing while both coast at the same speed.
        let touching = world.contact_pair(pusher, collider).filter(|pair| pair.has_any_active_contact());
        let mut normals =
            touching.into_iter().flat_map(|pair| pair.manifolds()).map(|at| space.vector_in(at.data.normal));
        normals.any(|normal| normal.x.abs() > normal.y.abs() / 2.0)
    };
    if speed(first).abs() < UNDER_WAY || !world.bodies[first].colliders().iter().any(is_pushed) {
        return 0.0;
    }
    let (mut train, mut next) = (vec![first], 0);
    while let Some(&body) = train.get(next).filter(|_| train.len() < MOST_BODIES) {
        let pairs = world.bodies[body].colliders().iter().flat_map(|&collider| world.contact_pairs_with(collider));
        let touching =
            pairs.filter(|pair| pair.has_any_active_contact()).flat_map(|pair| [pair.collider1, pair.collider2]);
        for other in touching.filter(|&other| other != pusher).filter_map(|other| world.colliders.get(other)?.parent())
        {
            if world.bodies[other].is_dynamic() && speed(other) / speed(first) > KEEPING_UP && !train.contains(&other) {
                train.push(other);
            }
        }
        next += 1;
    }
    train[1..].iter().map(|&body| world.bodies[body].mass()).sum()
}
