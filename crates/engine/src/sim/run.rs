//! A scene that plays itself.

use std::sync::Arc;

use surefoot_schema::SceneError;

use super::{InputSource, Simulation};
use crate::event::Event;
use crate::scene::Scene;

/// A scene that is played by its recorded input or its bot, up to its duration.
#[derive(Clone)]
pub struct Run {
    /// The scene that the run began in. A door may have taken the simulation to another.
    pub scene: Arc<Scene>,
    pub sim: Simulation,
    pub input_source: InputSource,
}

impl Run {
    pub fn new(scene: Arc<Scene>) -> Result<Self, SceneError> {
        let sim = Simulation::new(scene.clone())?;
        let no_bot = || {
            SceneError::plain(format!("{} has no game for a bot to play", sim.scene.name))
                .help(format!("autoplay needs a scene with {}, or [[waypoint]] tables", sim.scene.loader.mode_tables()))
        };
        Ok(Self {
            input_source: if sim.scene.autoplay {
                InputSource::bot(&sim).ok_or_else(no_bot)?
            } else {
                InputSource::recorded_input(&sim)
            },
            scene,
            sim,
        })
    }

    pub fn is_over(&self) -> bool {
        self.sim.tick() >= self.scene.duration.last_tick() || self.sim.is_over()
    }

    /// Runs one tick, or returns `None` if the run is over.
    pub fn advance(&mut self) -> Option<Vec<Event>> {
        (!self.is_over()).then(|| {
            let input = self.input_source.input(&self.sim);
            self.sim.step_through_doors(input)
        })
    }
}
