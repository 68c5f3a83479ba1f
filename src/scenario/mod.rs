//! Headless runs: a scene played by its script, traced, checked or audited.

pub(crate) mod audit;
#[cfg(test)]
mod behaviour;
mod checker;
mod trace;

use std::sync::Arc;

pub(crate) use checker::{Failure, check};
pub(crate) use trace::write_trace_line;

use crate::scene::{Scene, SceneError};
use crate::sim::{Event, Script, Simulation};

/// A scene being played by its script, up to its duration.
#[derive(Clone)]
pub(crate) struct Run {
    pub sim: Simulation,
    script: Script,
}

impl Run {
    pub fn new(scene: Arc<Scene>) -> Result<Self, SceneError> {
        Ok(Self { script: Script::new(&scene.inputs), sim: Simulation::new(scene)? })
    }

    /// Runs one tick, or returns `None` if the run is over.
    pub fn advance(&mut self) -> Option<Vec<Event>> {
        let is_over = self.sim.tick >= self.sim.scene.duration.last_tick();
        (!is_over).then(|| self.sim.step(self.script.input(self.sim.tick.next())))
    }
}
