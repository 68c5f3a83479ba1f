//! The invariants that must hold in every tick. They are checked from positions, velocities, events and the scene's
//! contents, and share no constant with the code that they check.

mod character;
mod energy;
mod motion;
mod overlap;
mod respawn;
mod sources;
mod violation;

use character::CharacterBounds;
use energy::EnergyLedger;
use respawn::Respawns;
use sources::Sources;
use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::sim::Simulation;
use violation::{CheckResult, require};
pub(super) use violation::{Invariant, Violation};

use super::level::Level;

/// The ticks for which a player may be still and unable to jump. Lowering it takes a brief snag for a trap.
const MAX_STUCK_TICKS: u32 = 30;

/// Checks the invariants on each tick of a run.
pub(super) struct Monitor {
    sources: Sources,
    energy: EnergyLedger,
    characters: Vec<CharacterBounds>,
    respawns: Respawns,
}

impl Monitor {
    pub fn new(sim: &Simulation, level: &Level) -> Self {
        let mut monitor = Self {
            sources: Sources::of(level),
            energy: EnergyLedger::default(),
            characters: Vec::new(),
            respawns: Respawns::default(),
        };
        monitor.start_from(sim);
        monitor
    }

    fn start_from(&mut self, sim: &Simulation) {
        self.energy.start_from(&sim.stage.world);
        let bounds = if sim.tick().0 == 0 { CharacterBounds::of } else { CharacterBounds::without_history };
        self.characters = sim.stage.actors.iter().map(bounds).collect();
    }

    pub fn check(&mut self, sim: &Simulation, events: &[Event]) -> Result<(), Violation> {
        self.check_tick(sim, events).map_err(|(invariant, details)| Violation {
            invariant,
            time: sim.tick().end().0,
            details,
        })
    }

    fn check_tick(&mut self, sim: &Simulation, events: &[Event]) -> CheckResult {
        self.respawns.check(sim, events)?;
        if sim.scene.mode.uses_checkpoints()
            && events.iter().any(|it| it.kind == EventKind::Respawned && it.is_players())
        {
            self.start_from(sim);
            return Ok(());
        }
        self.sources.update(sim, events);
        let motions = Vec::from_iter(self.characters.iter().map(|it| it.motion));
        self.energy.check(sim, events, &self.sources, &motions)?;
        for (bounds, actor) in self.characters.iter_mut().zip(&sim.stage.actors) {
            let named = |(invariant, details)| {
                (invariant, format!("{} at {:.2?} {details}", actor.name, actor.character.feet()))
            };
            *bounds = bounds.check(actor, sim, events, &self.sources).map_err(named)?;
        }
        let player = &sim.stage.actors[0];
        let is_stuck =
            self.characters[0].motion.still_for > MAX_STUCK_TICKS && !player.character.can_jump() && !player.is_waiting;
        require(!is_stuck, Invariant::Footing, || format!("the player cannot jump at {:.2?}", player.character.feet()))
    }
}
