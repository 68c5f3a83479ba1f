//! The rules that a game mode adds to a scene's physics.

use super::{Actor, Event, Input, Reading};
use crate::beat::Runner;
use crate::creature::Goal;
use crate::hoard::Hoard;
use crate::scene::Scene;
use crate::time::Tick;
use crate::world::World;

/// All of the simulation that a game's rules may change.
pub(super) struct Stage<'a> {
    pub tick: Tick,
    pub world: &'a mut World,
    pub actors: &'a mut [Actor],
    pub events: &'a mut Vec<Event>,
}

pub(super) trait Rules {
    /// Runs before the characters act, and may change what the player's buttons do.
    fn before_step(&mut self, stage: Stage, input: &mut Input);

    fn after_step(&mut self, stage: Stage);

    /// Where followers should go, if not to the player.
    fn lure(&self) -> Option<Goal> {
        None
    }

    /// The player's state, in a mode whose player is not a `Character`.
    fn reading(&self) -> Option<Reading> {
        None
    }

    fn is_over(&self) -> bool;

    /// Feeds every number of the game's state to the hash.
    fn hash(&self, feed: &mut dyn FnMut(f64));

    /// One line on how the game went.
    fn summary(&self) -> String;
}

#[derive(Clone)]
pub(crate) enum Game {
    /// Physics alone.
    Free,
    Beat(Box<Runner>),
    Hoard(Box<Hoard>),
}

impl Game {
    /// Adds whatever the scene's mode builds for itself to `level`.
    pub(super) fn new(scene: &Scene, world: &mut World) -> Self {
        match (&scene.beat, &scene.hoard) {
            (Some(def), _) => Self::Beat(Box::new(super::beat::start(def, scene, world))),
            (_, Some(def)) => Self::Hoard(Box::new(super::hoard::start(def, scene, world))),
            _ => Self::Free,
        }
    }

    pub(super) fn rules(&self) -> Option<&dyn Rules> {
        match self {
            Self::Free => None,
            Self::Beat(runner) => Some(&**runner),
            Self::Hoard(hoard) => Some(&**hoard),
        }
    }

    pub(super) fn rules_mut(&mut self) -> Option<&mut dyn Rules> {
        match self {
            Self::Free => None,
            Self::Beat(runner) => Some(&mut **runner),
            Self::Hoard(hoard) => Some(&mut **hoard),
        }
    }
}
