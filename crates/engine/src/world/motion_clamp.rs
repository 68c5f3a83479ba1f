//! Takes junk back out of fixed ground that a step has driven it into.
//!
//! Speculative contacts are planned from linear velocities before a step. They miss a body that is struck during the
//! step, and the corner of one that spins.

use rapier2d::parry::query::{ShapeCastOptions, contact};
use rapier2d::prelude::{Collider, ColliderHandle, PhysicsWorld, Pose, QueryFilter, RigidBodyHandle};

use super::{CHARACTERS, GROUND, ONE_WAY_FLAG};

/// The metres that a struck body may travel into the ground. Lowering it overrides the solver in ordinary impacts, and
/// raising it lets bodies visibly sink in.
const MAX_STRUCK_DEPTH: f32 = 0.06;

/// The metres that any point of a body may end up in the ground, at the same costs.
const MAX_DEPTH: f32 = 0.12;

/// The times that a step's motion is halved to find where a body reached that depth. Raising it costs contact queries.
const BISECTIONS: usize = 5;

fn is_ground(_: ColliderHandle, collider: &Collider) -> bool {
    collider.collision_groups().memberships.contains(GROUND) && collider.user_data & ONE_WAY_FLAG == 0
}

/// The collider of a body that is not a character. A character keeps itself out of the ground.
fn junk_collider(physics: &PhysicsWorld, body: RigidBodyHandle) -> Option<&Collider> {
    let own = &physics.colliders[*physics.bodies[body].colliders().first()?];
    (own.collision_groups().memberships != CHARACTERS).then_some(own)
}

fn place(physics: &mut PhysicsWorld, body: RigidBodyHandle, pose: Pose) {
    physics.bodies[body].set_position(pose, false);
    physics.bodies.propagate_modified_body_positions_to_colliders(&mut physics.colliders);
}

/// Takes a body that was struck at the pose `from` back to the face of the ground that it then met.
pub(super) fn clamp_translation(physics: &mut PhysicsWorld, body: RigidBodyHandle, from: Pose) {
    let Some(own) = junk_collider(physics, body) else { return };
    let to = *physics.bodies[body].position();
    let (travel, filter) = (to.translation - from.translation, QueryFilter::new().exclude_sensors());
    let options = ShapeCastOptions { max_time_of_impact: 1.0, stop_at_penetration: false, ..Default::default() };
    let Some((_, hit)) = physics.cast_shape(&from, travel, own.shape(), options, filter.predicate(&is_ground)) else {
        return;
    };
    let depth = -travel.dot(hit.normal1) * (1.0 - hit.time_of_impact);
    if depth > MAX_STRUCK_DEPTH {
        place(physics, body, Pose::from_parts(to.translation + hit.normal1 * depth, to.rotation));
    }
}

/// Undoes as much of a body's motion since the pose `from` as has sunk it too deep. It is never pushed out, which would
/// give it height from nothing.
pub(super) fn clamp_depth(physics: &mut PhysicsWorld, body: RigidBodyHandle, from: Pose) {
    let Some(own) = junk_collider(physics, body) else { return };
    let depth_at = |pose: &Pose| {
        let filter = QueryFilter::new().exclude_sensors().groups(own.collision_groups()).predicate(&is_ground);
        let near = physics.intersect_aabb_conservative(own.shape().compute_aabb(pose), filter);
        let overlap = |ground: &Collider| contact(pose, own.shape(), ground.position(), ground.shape(), 0.0).ok()?;
        let overlaps = near.filter(|(_, ground)| ground.is_enabled()).filter_map(|(_, ground)| overlap(ground));
        overlaps.map(|overlap| -overlap.dist).fold(0.0, f32::max)
    };
    let to = *physics.bodies[body].position();
    // A body that began deeper than that is left to the solver, which pushes it out.
    if depth_at(&to) <= MAX_DEPTH || depth_at(&from) > MAX_DEPTH {
        return;
    }
    let pose_at = |fraction| {
        let rotation = from.rotation.lerp(to.rotation, fraction).normalize();
        Pose::from_parts(from.translation.lerp(to.translation, fraction), rotation)
    };
    let (mut clear, mut sunk) = (0.0, 1.0);
    for _ in 0..BISECTIONS {
        let middle = f32::midpoint(clear, sunk);
        *if depth_at(&pose_at(middle)) > MAX_DEPTH { &mut sunk } else { &mut clear } = middle;
    }
    place(physics, body, pose_at(clear));
}
