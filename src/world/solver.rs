//! Sets rapier up for heaps of junk under a platformer's gravity.

use rapier2d::prelude::{NarrowPhase, PhysicsWorld, Vector};

use super::contacts::PolygonContacts;
use crate::time::DT;

/// rapier's contacts suit 60 Hz and Earth's gravity. Under ours a pile would sag, and sway like a jelly.
const CONTACT_HERTZ: f32 = 85.0;
const CONTACT_DAMPING_RATIO: f32 = 20.0;

/// With more bodies awake than this, a pair keeps its contacts until it has moved this many metres. That saves
/// most of the search in an avalanche. In a calm heap the stale contacts would make junk tremble.
const CROWD: usize = 200;
const CROWD_RECYCLING: f32 = 0.02;

pub(super) fn new_world(gravity: f32) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics.gravity = Vector::NEG_Y * gravity;
    let parameters = &mut physics.integration_parameters;
    parameters.dt = DT;
    parameters.contact_softness.natural_frequency = CONTACT_HERTZ;
    parameters.contact_softness.damping_ratio = CONTACT_DAMPING_RATIO;
    // The same against fixed things, or junk would be kicked when its neighbour comes to rest.
    parameters.static_contact_softness = parameters.contact_softness;
    parameters.normalized_contact_recycle_distance = 0.0;
    physics.narrow_phase =
        NarrowPhase::with_query_dispatcher(PolygonContacts { reach: parameters.prediction_distance() });
    physics
}

/// Call it before each step.
pub(super) fn suit_the_crowd(physics: &mut PhysicsWorld) {
    let is_crowded = physics.active_bodies().nth(CROWD).is_some();
    physics.integration_parameters.normalized_contact_recycle_distance = if is_crowded { CROWD_RECYCLING } else { 0.0 };
}
