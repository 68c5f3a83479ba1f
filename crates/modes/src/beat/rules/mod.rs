//! Joins a beat level's runner to the simulation, and plays charts perfectly.

#[cfg(test)]
mod tests;

use surefoot_controller::{Cause, Causes};
use surefoot_engine::PLAYER;
use surefoot_engine::event::{ActorId, Event, EventKind};
use surefoot_engine::modes::{PressFeedback, Rules, SkippedIntro};
use surefoot_engine::sim::{Bot, CharacterState, Input, Simulation, Step};
use surefoot_time::{Beats, Seconds};

use super::{BeatEvent, Grade, Motion, Outcome, Report, Runner};

fn event(Report { kind, time, at }: Report) -> Event {
    let kind = match kind {
        // The runner has no sensors, so every jump is reported as a ground jump.
        Outcome::Jump => EventKind::Jump {
            kind: surefoot_controller::JumpKind::Ground,
            decided_by: Causes::default().with(Cause::Sole, true),
        },
        Outcome::Land { speed } => EventKind::Land { speed: speed as f32 },
        Outcome::Refused(reason) => EventKind::JumpRefused { reason, pressed: time },
        Outcome::Died => EventKind::Died,
        Outcome::Finished => EventKind::Finished,
        Outcome::Game(kind) => EventKind::own(kind),
    };
    Event { kind, actor: ActorId::PLAYER, who: PLAYER.into(), time, at: at.cast() }
}

impl Rules for Runner {
    fn before_step(&mut self, step: &mut Step) {
        step.events.extend(self.advance(step.progress.tick, step.input.press, step.world).into_iter().map(event));
    }

    fn after_step(&mut self, step: &mut Step) {
        self.scatter_junk(step.world);
    }

    fn character_state(&self) -> Option<CharacterState> {
        let (at, velocity) = self.state_at(self.now);
        let grounded = matches!(self.motion, Motion::Running { .. } | Motion::Waiting { .. });
        // The runner has no sensors, so both readings follow whether it is on the ground line.
        let (wide, narrow) = (grounded.into(), grounded.into());
        Some(CharacterState {
            at: at.cast(),
            velocity: velocity.cast(),
            health: 1,
            wide,
            narrow,
            can_jump: self.can_jump(),
            grounded,
        })
    }

    fn is_over(&self) -> bool {
        self.has_finished
    }

    fn summary(&self, _: &Simulation) -> Option<String> {
        let [perfect, good, okay] = Grade::ALL.map(|grade| self.card.count(grade));
        let reached =
            if self.has_finished { "finished".into() } else { format!("at beat {:.2}", self.beat_at(self.now).0) };
        Some(format!(
            "{reached} on attempt {}: {perfect} perfect, {good} good, {okay} okay, {} missed, best combo {}, {} points",
            self.card.deaths + 1,
            self.card.misses(),
            self.card.best_combo,
            self.card.points()
        ))
    }

    fn beat(&self) -> Option<Beats> {
        Some(self.def.tempo.beat_at_x(self.state_at(self.now).0.x))
    }

    fn skip_to(&mut self, beat: Beats) {
        Runner::skip_to(self, beat.min(self.def.last_beat() - Beats(1.0)).max(Beats(0.0)));
    }

    fn skipped(&self) -> Option<SkippedIntro> {
        let marks = self.def.hazards[..self.card.marks_judged()].iter();
        let presses = marks.map(|hazard| self.def.tempo.time_at(hazard.mark.beat)).collect();
        Some(SkippedIntro { to: self.beat_at(Seconds(0.0)), length: Seconds(0.0) - self.lag, presses })
    }

    fn predict_press(&self, time: Seconds) -> PressFeedback {
        let if_jumped = Some(format!(" on beat {:.2}, near no mark", self.beat_at(time).0));
        PressFeedback { if_jumped, if_refused: explain_refusal(self, time), if_unused: None }
    }

    fn explain_press(&self, event: &Event) -> PressFeedback {
        let Some(BeatEvent::Graded { beat, error, .. }) = event.kind.get() else { return PressFeedback::default() };
        let timing = match (error * 1e3).round() {
            0.0 => "exactly on".into(),
            early if early < 0.0 => format!("{} ms early for", -early),
            late => format!("{late} ms late for"),
        };
        PressFeedback {
            if_jumped: Some(format!(" {timing} the mark on beat {}", (beat.0 * 1e3).round() / 1e3)),
            ..PressFeedback::default()
        }
    }
}

fn explain_refusal(runner: &Runner, time: Seconds) -> Option<String> {
    match runner.motion {
        Motion::Jumping(jump) => Some(format!(
            "the last jump had {:.2} beats to go; early_jump is {} beats",
            (jump.lands - runner.beat_at(time)).0,
            runner.def.jumping.early.0
        )),
        Motion::Waiting { .. } => Some("the music was still counting in".into()),
        Motion::Falling(_) => Some("you were falling into a pit".into()),
        Motion::Dead { .. } => Some("you had already died".into()),
        Motion::Running { .. } => None,
    }
}

/// A bot that presses exactly on every mark.
#[derive(Clone, Default)]
pub(crate) struct Autoplayer;

impl Bot for Autoplayer {
    fn input(&mut self, sim: &Simulation) -> Input {
        let mut input = Input::default();
        if let Some(runner) = Runner::of(sim).filter(|runner| runner.motion.is_alive()) {
            let upcoming = runner.def.hazards.iter().skip(runner.card.marks_judged());
            let mut times = upcoming.map(|hazard| runner.time_at(hazard.mark.beat));
            input.press = times.find(|time| time.tick() > sim.tick()).filter(|time| time.tick() == sim.tick().next());
        }
        input
    }
}
