//! Headless runs: a scene played by its script, traced, checked or audited.

pub(crate) mod audit;
#[cfg(test)]
mod behaviour;
mod checker;
mod evidence;
#[cfg(test)]
mod extremes;
mod feel;
mod film;
pub(crate) mod fuzz;
mod junit;

mod solvable;
mod suite;
mod trace;

use std::sync::Arc;

pub(crate) use checker::{Failure, check};
pub(crate) use feel::{Measurement, measure_feel};
pub(crate) use film::{Aim, Film, Shot};
pub(crate) use junit::junit_report;
pub(crate) use solvable::Refutation;
pub(crate) use suite::{Case, Suite, Verdict};
pub(crate) use trace::write_trace_line;

use crate::keys::SceneError;
use crate::scene::Scene;
use crate::sim::{Event, Pilot, Simulation};

/// A scene being played by its script or bot, up to its duration.
#[derive(Clone)]
pub(crate) struct Run {
    pub sim: Simulation,
    pub pilot: Pilot,
}

impl Run {
    pub fn new(scene: Arc<Scene>) -> Result<Self, SceneError> {
        let sim = Simulation::new(scene)?;
        let no_bot = || {
            SceneError::plain(format!("{} has no game for a bot to play", sim.scene.name))
                .help(format!("autoplay needs a scene with {}", crate::modes::tables()))
        };
        Ok(Self {
            pilot: if sim.scene.autoplay { Pilot::bot(&sim).ok_or_else(no_bot)? } else { Pilot::script(&sim) },
            sim,
        })
    }

    fn is_over(&self) -> bool {
        self.sim.tick() >= self.sim.scene.duration.last_tick() || self.sim.is_over()
    }

    /// Runs one tick, or returns `None` if the run is over.
    pub fn advance(&mut self) -> Option<Vec<Event>> {
        (!self.is_over()).then(|| {
            let input = self.pilot.input(&self.sim);
            self.sim.step(input)
        })
    }
}
