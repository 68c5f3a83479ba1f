//! What `cargo bench` needs of the inside of the crate. It is no part of the API.

use std::sync::Arc;

use rapier2d::prelude::PhysicsWorld;

use crate::scenario::Run;
use crate::scene::Scene;

/// A scene played by its script or bot.
#[derive(Clone)]
pub struct Trial(Run);

impl Trial {
    /// Reads a scene from the text of its file.
    pub fn new(text: &str) -> Result<Self, String> {
        Scene::from_text(text).and_then(|scene| Run::new(Arc::new(scene))).map(Self).map_err(|error| error.to_string())
    }

    /// Runs one tick, unless the run is over.
    pub fn step(&mut self) -> bool {
        self.0.advance().is_some()
    }

    /// A copy of the physics world, to be stepped with nothing of ours.
    pub fn bare_world(&self) -> PhysicsWorld {
        self.0.sim.stage.world.physics.clone().0
    }

    /// Where the player is from left to right, if there is one.
    pub fn player_x(&self) -> Option<f32> {
        self.0.sim.player().map(|player| player.character.feet().x)
    }
}

/// Frames a second in the real window: first with nothing in it, then playing a minute of each trial.
#[cfg(feature = "app")]
pub fn frame_rates(trials: Vec<Trial>) -> Result<Vec<f64>, String> {
    crate::app::frame_rates(trials.into_iter().map(|trial| trial.0).collect()).map_err(|error| error.to_string())
}
