//! The minds of creatures. Each drives an ordinary [`Character`] through its public API.

mod follow;
mod patrol;

use crate::physics::{Point, Vector};
use crate::world::World;
use crate::{Character, Intent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    Follow,
    Patrol,
}

#[derive(Clone, Debug)]
pub(crate) enum Mind {
    Follow(follow::Follower),
    Patrol(patrol::Patroller),
}

/// A place to go, and how near to it is near enough.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub at: Point,
    pub within: f32,
}

impl Mind {
    pub fn new(behaviour: Behaviour) -> Self {
        match behaviour {
            Behaviour::Follow => Self::Follow(Default::default()),
            Behaviour::Patrol => Self::Patrol(Default::default()),
        }
    }

    pub fn think(&mut self, body: &mut Character, world: &World, goal: Option<Goal>) -> Intent {
        match (self, goal) {
            (Self::Follow(follower), Some(goal)) => follower.think(body, world, goal),
            (Self::Follow(_), None) => Intent::default(),
            (Self::Patrol(patroller), _) => patroller.think(body, world),
        }
    }

    /// What it remembers, for the state hash.
    pub fn memory(&self) -> [f32; 2] {
        match self {
            Self::Follow(follower) => [follower.heading, follower.pause],
            Self::Patrol(patroller) => [patroller.heading, 0.0],
        }
    }
}

/// What stops a character from walking on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hindrance {
    Wall,
    Edge,
}

fn hindrance(body: &Character, world: &World, heading: f32, distance: f32) -> Option<Hindrance> {
    let tuning = body.tuning();
    // High and low enough to clear a slope of 45 degrees.
    let slack = tuning.step_height + distance + 0.02;
    let raised = body.feet() + Vector::y() * slack;
    let size = Vector::new(tuning.size.x - 0.02, (tuning.size.y - slack).max(0.05));
    if world.sweep(raised, size, Vector::x() * heading * distance).is_some() {
        return Some(Hindrance::Wall);
    }
    let toe = raised + Vector::x() * heading * (tuning.size.x / 2.0 + distance);
    world
        .sweep(toe, Vector::new(0.2, 0.02), -Vector::y() * (2.0 * slack + tuning.size.x * 1.2))
        .is_none()
        .then_some(Hindrance::Edge)
}
