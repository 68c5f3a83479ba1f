//! Sets rapier up for heaps of junk under a platformer's gravity.

use rapier2d::prelude::{NarrowPhase, PhysicsWorld, SpringCoefficients, Vector};

use super::contacts::PolygonContacts;
use crate::time::DT;

/// rapier's contacts suit 60 Hz and Earth's gravity. Under ours a pile would sag, and sway like a jelly.
pub(crate) const STIFF: SpringCoefficients<f32> = SpringCoefficients { natural_frequency: 400.0, damping_ratio: 90.0 };
/// Until there is junk. A scene with none is promised to play as it did in the first release, which had these.
const WITHOUT_JUNK: SpringCoefficients<f32> = SpringCoefficients { natural_frequency: 85.0, damping_ratio: 20.0 };

/// With more bodies awake than this, a pair keeps its contacts until it has moved this many metres. That saves
/// most of the search in an avalanche. In a calm heap the stale contacts would make junk tremble.
const CROWD: usize = 200;
const CROWD_RECYCLING: f32 = 0.02;
/// Passes that take back the speed with which overlaps were mended. With one, a row that is pushed flies apart.
const PUSH_RELAXATIONS: usize = 10;

pub(super) fn new_world(gravity: f32) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics.gravity = Vector::NEG_Y * gravity;
    set_softness(&mut physics, WITHOUT_JUNK);
    let parameters = &mut physics.integration_parameters;
    parameters.dt = DT;
    parameters.normalized_contact_recycle_distance = 0.0;
    physics.narrow_phase =
        NarrowPhase::with_query_dispatcher(PolygonContacts { reach: parameters.prediction_distance() });
    physics
}

pub(super) fn set_softness(physics: &mut PhysicsWorld, softness: SpringCoefficients<f32>) {
    let parameters = &mut physics.integration_parameters;
    // The same against fixed things, or junk would be kicked when its neighbour comes to rest.
    (parameters.contact_softness, parameters.static_contact_softness) = (softness, softness);
}

/// Call it before each step.
pub(super) fn suit_the_crowd(physics: &mut PhysicsWorld, is_pushed: bool) {
    let is_crowded = is_crowded(physics);
    physics.integration_parameters.num_internal_stabilization_iterations =
        if is_pushed && !is_crowded { PUSH_RELAXATIONS } else { 1 };
    physics.integration_parameters.normalized_contact_recycle_distance = if is_crowded { CROWD_RECYCLING } else { 0.0 };
}

pub(super) fn is_crowded(physics: &PhysicsWorld) -> bool {
    physics.active_bodies().nth(CROWD).is_some()
}
