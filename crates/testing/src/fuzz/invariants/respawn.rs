//! The invariant that no character respawns into a certain death.

use std::collections::BTreeMap;

use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::sim::{Input, PlayStatus, Simulation};
use surefoot_time::DT;

use super::violation::{CheckResult, Invariant, require};

/// The ticks that an idle player must survive after a respawn. Lowering it accepts more dangerous checkpoints.
const SAFE_TICKS: usize = 48;

#[derive(Default)]
pub(super) struct Respawns {
    last_deaths: BTreeMap<String, f64>,
    /// The state after the last tick, if the player was dying then. The respawn is replayed from it with no buttons
    /// held.
    dying: Option<Simulation>,
}

impl Respawns {
    pub fn check(&mut self, sim: &Simulation, events: &[Event]) -> CheckResult {
        let is_dying = matches!(sim.progress.status, PlayStatus::Dying { .. }) && sim.scene.mode.uses_checkpoints();
        let mut dying = std::mem::replace(&mut self.dying, is_dying.then(|| sim.clone()));
        for event in events {
            if event.kind == EventKind::Respawned && event.is_players() {
                // The world goes back with the player, so a creature may die the same death again.
                self.last_deaths.retain(|who, _| *who == event.who.to_string());
            }
            if event.kind == EventKind::Died {
                let last = self.last_deaths.insert(event.who.to_string(), event.time.0);
                let has_lived = last.is_none_or(|last| event.time.0 - last > 3.0 * f64::from(DT));
                require(has_lived, Invariant::Respawn, || format!("{} dies on every tick", event.who))?;
            } else if let Some(mut idle) = dying.take_if(|_| event.kind == EventKind::Respawned && event.is_players()) {
                let deaths = idle.progress.deaths;
                (0..=SAFE_TICKS).for_each(|_| _ = idle.step(Input::default()));
                let has_lived = idle.progress.deaths == deaths && idle.progress.status == PlayStatus::Playing;
                require(has_lived, Invariant::Respawn, || "an idle player dies straight after respawning".into())?;
            }
        }
        Ok(())
    }
}
