//! Looks for a wall or an edge ahead of a creature.

use surefoot_controller::Character;
use surefoot_physics::Vector;

use crate::world::World;

/// What stops a character from walking on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    Wall,
    Edge,
}

pub(super) fn obstacle_ahead(body: &Character, world: &World, heading: f32, distance: f32) -> Option<Obstacle> {
    let tuning = body.tuning();
    // The probes start high enough, and reach low enough, to accept a slope of 45 degrees.
    let slack = tuning.step_height + distance + 0.02;
    let raised = body.feet() + Vector::y() * slack;
    let size = Vector::new(tuning.size.x - 0.02, (tuning.size.y - slack).max(0.05));
    if world.sweep(raised, size, Vector::x() * heading * distance).is_some() {
        return Some(Obstacle::Wall);
    }
    let toe = raised + Vector::x() * heading * (tuning.size.x / 2.0 + distance);
    world
        .sweep(toe, Vector::new(0.2, 0.02), -Vector::y() * (2.0 * slack + tuning.size.x * 1.2))
        .is_none()
        .then_some(Obstacle::Edge)
}
