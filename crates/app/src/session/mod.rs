//! A scene being played in the window.

mod doors;
mod draw;
mod input;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use doors::Journey;
use surefoot_draw::Effects;
use surefoot_engine::event::Event;
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{Assists, Input, InputSource, Run, Simulation};
use surefoot_engine::view::Presenter;
use surefoot_schema::SceneError;
use surefoot_script::Values;
use surefoot_testing::write_trace_line;
use surefoot_time::{Beats, DT, Seconds, Tick};

use super::pacing::{ButtonQueue, FixedTimestep};
use super::saves::{Assistance, ScoreRecord, Settings};
use super::{Context, event_sounds, platform};
use crate::editor::{Forecast, TickCosts, Timeline, start_on};

/// Runs a session's ticks from a clock of its own, such as a song's.
pub(crate) trait TickDriver {
    /// Runs this frame's ticks. If it `accepts_input`, a press takes control from the pilot.
    fn follow(&mut self, session: &mut Session, context: &mut Context, accepts_input: bool) -> Vec<Event>;
    /// Stops the clock, and prepares a count-in to the session's current time.
    fn interrupt(&mut self, session: &Session);
    /// Prepares a count-in for a session that may have been moved or changed in the meantime.
    fn resume(&mut self, session: &Session);
    /// The interpolation factor for drawing the last tick.
    fn blend(&self, session: &Session) -> f32;
    fn draw_count_in(&self, context: &mut Context);
}

/// Why a scene is being played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    #[default]
    Game,
    /// The maker is trying it out, and goes back to the editor afterwards.
    Playtest,
    /// It came in a link.
    Shared,
}

pub(crate) struct Session {
    /// The scene that a restart plays. After a rewind, `sim` may have an older tuning.
    pub scene: Arc<Scene>,
    pub sim: Simulation,
    pub presenter: Presenter,
    pub timeline: Timeline,
    /// The recorded input or bot that is playing, if the player is not. It continues from the end of the timeline.
    pub input_source: Option<InputSource>,
    /// Whether the run may set a record. A pilot, a practice speed or a workbench change clears this.
    pub is_scored: bool,
    /// The score that this run has put on its board so far.
    pub saved_score: Option<ScoreRecord>,
    pub assistance: Assistance,
    pub purpose: Purpose,
    /// What came before, if the player entered this scene by a door.
    pub journey: Option<Journey>,
    /// The kept values as they were when they were last saved.
    saved: Values,
    /// The failures of scripts that the player has been told of.
    reported: BTreeSet<String>,
    assists: Assists,
    /// Simulated seconds per real second.
    speed: f32,
    timestep: FixedTimestep,
    buttons: ButtonQueue,
    forecast: Forecast,
    costs: TickCosts,
    /// Whether the session only plays behind a menu, with no sound, recording or input.
    is_background: bool,
}

impl Session {
    pub fn new(scene: Arc<Scene>) -> Result<Self, SceneError> {
        let is_piloted = scene.autoplay || !scene.inputs.is_empty();
        let Run { sim, input_source, .. } = Run::new(scene)?;
        Ok(Self::starting(sim, is_piloted.then_some(input_source)))
    }

    fn starting(sim: Simulation, input_source: Option<InputSource>) -> Self {
        Self {
            scene: sim.scene.clone(),
            presenter: Presenter::new(&sim),
            timeline: Timeline::new(&sim),
            is_scored: input_source.is_none(),
            saved_score: None,
            journey: None,
            saved: sim.scene.arrival.kept.clone(),
            reported: BTreeSet::new(),
            sim,
            input_source,
            assistance: Assistance::default(),
            purpose: Purpose::default(),
            assists: Assists::default(),
            speed: 1.0,
            timestep: FixedTimestep::default(),
            buttons: ButtonQueue::default(),
            forecast: Forecast::default(),
            costs: TickCosts::default(),
            is_background: false,
        }
    }

    pub fn background(scene: Arc<Scene>) -> Result<Self, SceneError> {
        Ok(Self { is_background: true, ..Self::new(scene)? })
    }

    /// Takes the session from a screen that is about to be dropped.
    pub fn hand_over(&mut self) -> Self {
        let stand_in = Self::starting(self.sim.clone(), None);
        std::mem::replace(self, stand_in)
    }

    /// A new run of `scene` with the same kind of pilot, which starts on `beat` if it is a song.
    pub fn restarted(&self, scene: Arc<Scene>, beat: Beats) -> Result<Self, SceneError> {
        let sim = start_on(scene, beat)?;
        let input_source = self.input_source.as_ref().and_then(|input_source| match input_source {
            // The times of recorded input count from the start of the song.
            InputSource::RecordedInput(_) => (beat <= Beats(0.0)).then(|| InputSource::recorded_input(&sim)),
            _ => InputSource::bot(&sim),
        });
        let journey = self.journey.clone();
        let is_scored = input_source.is_none() && beat <= Beats(0.0) && journey.is_none();
        Ok(Self { is_scored, journey, ..Self::starting(sim, input_source) })
    }

    /// Abandons the run, and lets its mode save what it has earned.
    pub fn abandon(&mut self, context: &mut Context) {
        if !self.sim.is_over() {
            self.save_kept(context);
        }
        if std::mem::take(&mut self.is_scored) && !self.sim.is_over() {
            (crate::modes::of(&self.scene).abandon)(self, context);
        }
    }

    /// Applies the assists in `settings`. Once any has been on, the run stays marked as assisted.
    pub fn apply_assists(&mut self, settings: &Settings) {
        (self.assists, self.speed) = (settings.assists, settings.level_speed());
        if self.assists != Assists::default() || self.speed < 1.0 {
            self.assistance = Assistance::Assisted;
        }
    }

    /// The current beat of the song, or 0 if there is none.
    pub fn beat(&self) -> Beats {
        self.sim.stage.game.beat().unwrap_or_default()
    }

    /// Plays with the tuning of `scene` after `tick`.
    pub fn retune(&mut self, tick: Tick, scene: Arc<Scene>) {
        self.timeline.retune_from(tick, scene.clone());
        (self.scene, self.is_scored) = (scene, false);
    }

    /// Seeks to the end of a tick that the timeline has simulated.
    pub fn seek(&mut self, tick: Tick) {
        // The snapshot is from a tick earlier, so that the presenter always has a simulated tick to take its poses
        // from.
        self.sim = self.timeline.snapshot(Tick(tick.0.saturating_sub(1))).clone();
        self.presenter = Presenter::new(&self.sim);
        while let Some(input) = self.timeline.input_after(self.sim.tick()).filter(|_| self.sim.tick() < tick) {
            self.simulate(input);
        }
        self.presenter.recall(self.timeline.outcomes_until(self.sim.tick()));
        (self.presenter.effects, self.forecast, self.is_scored) = (Effects::default(), Forecast::default(), false);
    }

    /// Whether the next tick has been played before.
    pub fn is_replaying(&self) -> bool {
        self.sim.tick() < self.timeline.end()
    }

    /// Gives the player control, and drops the pilot and any input recorded after this tick.
    pub fn take_over(&mut self) {
        self.input_source = None;
        if self.is_replaying() {
            self.timeline.cut(self.sim.tick());
        }
    }

    /// The next tick's input, if it comes from the timeline or the pilot.
    pub fn planned_input(&mut self) -> Option<Input> {
        self.timeline.input_after(self.sim.tick()).or_else(|| Some(self.input_source.as_mut()?.input(&self.sim)))
    }

    /// Runs this frame's ticks, with input from the player or the pilot.
    pub fn advance(&mut self, context: &mut Context) -> Vec<Event> {
        if !self.is_background {
            self.listen(context);
        }
        let dt = self.in_time_with_music(context).unwrap_or(context.dt * self.speed);
        self.run(context, dt, Tick(u64::MAX))
    }

    /// The seconds to simulate in this frame, if the level moves on the beat of its music.
    fn in_time_with_music(&self, context: &mut Context) -> Option<f32> {
        let keeps_time = self.scene.keeps_time && !self.is_background;
        let (tune, beat) = self.scene.tune.as_ref().zip(self.scene.beat).filter(|_| keeps_time)?;
        if self.speed < 1.0 {
            // Music that is out of time would only mislead.
            context.sound.stop_music();
            return None;
        }
        let clock = self.sim.stage.clock.start() + Seconds(f64::from(self.blend() * DT));
        let Context { music_sync, sound, saves, notices, dt, .. } = context;
        music_sync
            .follow(tune, beat, clock, *dt, saves.settings.audio_offset(), sound)
            .map_err(|cause| notices.push(cause))
            .ok()
    }

    /// Runs the ticks of `dt` simulated seconds, but none after `last`.
    pub fn run(&mut self, context: &mut Context, dt: f32, last: Tick) -> Vec<Event> {
        let ticks = u64::from(self.timestep.ticks(dt)).min(last.0.saturating_sub(self.sim.tick().0));
        (0..ticks).flat_map(|_| self.run_tick(context)).collect()
    }

    pub fn run_tick(&mut self, context: &mut Context) -> Vec<Event> {
        let input = self.planned_input().unwrap_or_else(|| {
            let mut input = self.buttons.input(self.sim.tick().next());
            input.assists = self.assists;
            input
        });
        self.tick(context, input)
    }

    fn simulate(&mut self, input: Input) -> Vec<Event> {
        self.presenter.watch(&mut self.sim, |sim| {
            let began = platform::now();
            let events =
                if self.is_background { sim.step_through_doors(input) } else { self.timeline.step(sim, input) };
            self.costs.add(platform::now() - began);
            events
        })
    }

    /// Runs one tick, with its sounds and its line of the trace.
    pub fn tick(&mut self, context: &mut Context, input: Input) -> Vec<Event> {
        let events = self.simulate(input);
        if !self.is_background {
            event_sounds::play(&mut context.sound, &self.sim, &self.presenter, &events);
            self.report_script_failures(context);
            self.save_kept_if_due(context);
            if let Some(Err(error)) =
                context.launch.trace.as_mut().map(|trace| write_trace_line(trace, &self.sim, &events, false))
            {
                context.notices.push(format!("The trace has stopped: {error}"));
                context.launch.trace = None;
            }
        }
        events
    }

    /// The fixed timestep's interpolation factor, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.timestep.blend()
    }
}
