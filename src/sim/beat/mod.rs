//! Joins a beat level's runner to the simulation, and plays charts perfectly.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::game::{Rules, Stage};
use super::{Event, EventKind, Game, Input, Reading, Simulation};
use crate::beat::{BeatDef, Grade, Motion, Outcome, Report, Runner};
use crate::scene::{PLAYER, Scene};
use crate::world::World;

pub(super) fn start(def: &Arc<BeatDef>, scene: &Scene, world: &mut World) -> Runner {
    Runner::new(def.clone(), scene.duration, world)
}

impl Simulation {
    /// The runner, in a beat level.
    pub fn runner(&self) -> Option<&Runner> {
        if let Game::Beat(runner) = &self.game { Some(runner) } else { None }
    }
}

fn event(Report { kind, time, at }: Report) -> Event {
    let kind = match kind {
        Outcome::Jump => EventKind::Jump,
        Outcome::Land { speed } => EventKind::Land { speed: speed as f32 },
        Outcome::Refused(reason) => EventKind::JumpRefused { reason, pressed: time },
        Outcome::Died => EventKind::Died,
        Outcome::Finished => EventKind::Finished,
        Outcome::Game(kind) => EventKind::Beat(kind),
    };
    Event { kind, who: PLAYER.into(), time, at: at.cast() }
}

impl Rules for Runner {
    fn before_step(&mut self, stage: Stage, input: &mut Input) {
        stage.events.extend(self.advance(stage.tick, input.press, stage.world).into_iter().map(event));
    }

    fn after_step(&mut self, stage: Stage) {
        self.scatter_junk(stage.world);
    }

    fn reading(&self) -> Option<Reading> {
        let (at, velocity) = self.state_at(self.now);
        let grounded = matches!(self.motion, Motion::Running { .. } | Motion::Waiting { .. });
        // The runner has no sensors. All that it ever stands on is the ground line.
        let (wide, narrow) = (grounded.into(), grounded.into());
        Some(Reading { at: at.cast(), velocity: velocity.cast(), wide, narrow, can_jump: self.can_jump(), grounded })
    }

    fn is_over(&self) -> bool {
        self.has_finished
    }

    fn hash(&self, feed: &mut dyn FnMut(f64)) {
        let (at, velocity) = self.state_at(self.now);
        let last_error = self.card.errors().next_back().unwrap_or_default();
        let counts = [self.card.combo, self.card.best_combo, self.card.deaths, self.has_finished.into()];
        let progress = [self.card.marks_judged(), self.checkpoints_reached].map(|count| count as f64);
        let motion = [at.x, at.y, velocity.x, velocity.y, self.lag.0, last_error.0];
        motion.into_iter().chain(counts.map(f64::from)).chain(progress).for_each(feed);
    }

    fn summary(&self) -> String {
        let [perfect, good, okay] = Grade::ALL.map(|grade| self.card.count(grade));
        let reached =
            if self.has_finished { "finished".into() } else { format!("at beat {:.2}", self.beat_at(self.now).0) };
        format!(
            "{reached} on attempt {}: {perfect} perfect, {good} good, {okay} okay, {} missed, best combo {}, {} points",
            self.card.deaths + 1,
            self.card.misses(),
            self.card.best_combo,
            self.card.points()
        )
    }
}

/// Presses exactly on every mark.
#[derive(Clone, Default)]
pub(crate) struct Autoplayer;

impl Autoplayer {
    pub fn input(&mut self, sim: &Simulation) -> Input {
        let mut input = Input::default();
        if let Some(runner) = sim.runner().filter(|runner| runner.motion.is_alive()) {
            let upcoming = runner.def.hazards.iter().skip(runner.card.marks_judged());
            let mut times = upcoming.map(|hazard| runner.time_at(hazard.mark.beat));
            input.press = times.find(|time| time.tick() > sim.tick).filter(|time| time.tick() == sim.tick.next());
        }
        input
    }
}
