//! Gives speculative contacts to the bodies that are about to hit something, so that they neither dip in nor tunnel.
//!
//! rapier sweeps a fast body only against fixed ones, and only once a step takes it half-way through itself. Its
//! speculative contacts have neither limit, but would stop a body on a corner that it was going to miss. So a shape
//! cast first finds the bodies that really will hit.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::{ShapeCastOptions, cast_shapes, contact};
use rapier2d::prelude::{Collider, ColliderHandle, PhysicsWorld, Pose, QueryFilter, RigidBody, Vector};
use surefoot_time::DT;

use super::{CHARACTERS, ONE_WAY_FLAG};

/// An impact that would penetrate less than this many metres is left to normal contacts. Lowering it costs more shape
/// casts, and raising it lets bodies visibly sink in.
const ALLOWED_PENETRATION: f32 = 0.02;

/// Call it before each step, once every velocity is set.
pub(super) fn update(physics: &mut PhysicsWorld) {
    let change = |(handle, body): (_, &RigidBody)| {
        let travel = body.linvel().length() * DT;
        let own =
            *body.colliders().first().filter(|_| travel > ALLOWED_PENETRATION || body.soft_ccd_prediction() > 0.0)?;
        let reach = if travel > ALLOWED_PENETRATION && will_hit(physics, body, own) { 2.0 * travel } else { 0.0 };
        (reach != body.soft_ccd_prediction()).then_some((handle, own, reach))
    };
    for (body, collider, reach) in Vec::from_iter(physics.active_bodies().filter_map(change)) {
        physics.bodies[body].set_soft_ccd_prediction(reach);
        // The broad phase updates only colliders that are marked as modified.
        let pose = *physics.colliders[collider].position();
        physics.colliders[collider].set_position(pose);
    }
}

/// Turns speculative contacts off for every awake body.
pub(super) fn clear(physics: &mut PhysicsWorld) {
    let anticipating = physics.active_bodies().filter(|(_, body)| body.soft_ccd_prediction() > 0.0);
    for body in Vec::from_iter(anticipating.map(|(handle, _)| handle)) {
        physics.bodies[body].set_soft_ccd_prediction(0.0);
    }
}

fn will_hit(physics: &PhysicsWorld, body: &RigidBody, handle: ColliderHandle) -> bool {
    let own = &physics.colliders[handle];
    // A character plans its own contacts.
    if own.collision_groups().memberships == CHARACTERS {
        return false;
    }
    let now = own.compute_aabb();
    // The box is swept twice as far, to catch bodies that are coming the other way.
    let swept = now.merged(&now.translated(body.linvel() * 2.0 * DT));

    let filter = QueryFilter::new().groups(own.collision_groups()).exclude_sensors();
    physics.intersect_aabb_conservative(swept, filter).any(|(other_handle, other)| {
        let other_body = other.parent().map(|it| &physics.bodies[it]);
        let travel = (body.linvel() - other_body.map_or(Vector::ZERO, RigidBody::linvel)) * DT;
        let can_collide = body.is_dynamic() || other_body.is_some_and(RigidBody::is_dynamic);
        travel.length_squared() > ALLOWED_PENETRATION * ALLOWED_PENETRATION
            && can_collide
            && other.is_enabled()
            && other.collision_groups().memberships != CHARACTERS
            && (other.user_data & ONE_WAY_FLAG == 0 || travel.y < 0.0)
            && (!other.shape().is_convex()
                || !physics.contact_pair(handle, other_handle).is_some_and(|pair| pair.has_any_active_contact()))
            && penetrates(own, other, travel)
    })
}

fn penetrates(own: &Collider, other: &Collider, travel: Vector) -> bool {
    let options = ShapeCastOptions { max_time_of_impact: 1.0, stop_at_penetration: false, ..Default::default() };
    let hit = cast_shapes(own.position(), travel, own.shape(), other.position(), Vector::ZERO, other.shape(), options);
    let Ok(Some(hit)) = hit else { return false };
    // A thin body could be out of the other side by the end of the step, so the depth is also measured on the way in.
    let on_the_way = (hit.time_of_impact + 3.0 * ALLOWED_PENETRATION / travel.length()).min(1.0);
    [on_the_way, 1.0].into_iter().any(|fraction| {
        let pose = Pose::from_translation(travel * fraction) * *own.position();
        let overlap = contact(&pose, own.shape(), other.position(), other.shape(), 0.0);
        overlap.is_ok_and(|overlap| overlap.is_some_and(|overlap| overlap.dist < -ALLOWED_PENETRATION))
    })
}
