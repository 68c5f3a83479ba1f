//! Playing a beat level. The music leads: each frame runs the ticks that the song has passed.

use std::collections::VecDeque;
use std::sync::Arc;

use super::conductor::{Conductor, CountIn, Speed, press_ages};
use super::results::{Parting, Results};
use super::{hud, songs};
use crate::app::Context;
use crate::app::controls::Action;
use crate::app::screens::pause::{Pause, Resolution};
use crate::app::screens::{Next, Opened, Screen, go_to};
use crate::app::session::Session;
use crate::beat::{self, Beats, Grade, Motion, Runner};
use crate::music::Effect;
use crate::scene::{Scene, SceneError};
use crate::sim::{Event, Happening, Input};
use crate::time::{Seconds, TICKS_PER_SECOND};

const FIRST_COUNT_IN: CountIn = CountIn { from: Beats(-4.0), to: Beats(0.0) };

/// If the game falls this far behind the music, it counts in again where it was, and does not
/// run blindly through what the player never saw.
const LONGEST_STALL: Seconds = Seconds(0.75);

/// The runner goes on for this long past the finish, while the last notes ring.
const OUTRO: Seconds = Seconds(1.5);

enum Phase {
    Playing,
    Paused(Pause),
    Over(Results),
}

struct Play {
    session: Session,
    conductor: Conductor,
    phase: Phase,
    /// The simulation's time that is shown. It is negative during the first count-in.
    shown: Seconds,
    /// The beat that is heard, once the music has begun.
    heard: Option<Beats>,
    /// Presses that wait for their tick.
    presses: VecDeque<Seconds>,
    finished: Option<Seconds>,
    /// Whether all of it was played by the player at full speed.
    counts: bool,
}

pub(super) fn open(scene: Arc<Scene>, speed: Speed, context: &mut Context) -> Opened {
    let def = scene.beat.clone().ok_or_else(|| SceneError::plain(format!("{} is not a beat level", scene.name)))?;
    let conductor = Conductor::new(def, scene.music.clone(), speed, FIRST_COUNT_IN);
    Play::open(scene, conductor, context)
}

impl Play {
    fn open(scene: Arc<Scene>, conductor: Conductor, context: &mut Context) -> Opened {
        let session = Session::new(scene)?;
        context.sound.stop_music();
        Ok(Box::new(Self {
            counts: conductor.speed == Speed::FULL && session.pilot.is_none(),
            shown: session.sim.runner().map(|runner| runner.time_at(FIRST_COUNT_IN.from)).unwrap_or_default(),
            session,
            conductor,
            phase: Phase::Playing,
            heard: None,
            presses: VecDeque::new(),
            finished: None,
        }))
    }

    fn restart(&self, context: &mut Context) -> Next {
        go_to(Self::open(self.session.sim.scene.clone(), self.conductor.encore(FIRST_COUNT_IN), context), context)
    }

    /// Stops the music, to count in to where the runner is.
    fn interrupt(&mut self) {
        let Some(runner) = self.session.sim.runner() else { return };
        let to = if let Motion::Waiting { until } = runner.motion { until } else { runner.beat_at(runner.now) };
        self.conductor.cue(CountIn { from: Beats(to.0.ceil()) - Runner::COUNT_IN, to });
        self.presses.clear();
        self.heard = None;
    }

    fn follow_the_music(&mut self, context: &mut Context) {
        let Some((song_time, runner)) = self.conductor.song_time(context).zip(self.session.sim.runner()) else {
            return;
        };
        let (time, simulated) = (song_time + runner.lag, runner.now);
        if time - simulated > LONGEST_STALL && self.heard.is_some() {
            return self.interrupt();
        }
        self.heard = Some(runner.beat_at(time));
        self.shown = Seconds(self.shown.0.max(time.0));
        let presses = press_ages(context).map(|age| time - Seconds(age * self.conductor.speed.factor()));
        // Tapping along with a count-in is no press.
        self.presses.extend(presses.filter(|press| *press >= simulated - Grade::WIDEST));
        self.session.pilot.take_if(|_| !self.presses.is_empty());
        while self.session.sim.tick.next().end() <= time {
            let input = self.next_input();
            for event in self.session.tick(context, input) {
                self.react(&event, context);
            }
        }
    }

    fn next_input(&mut self) -> Input {
        let Session { sim, pilot, .. } = &mut self.session;
        let mut input = pilot.as_mut().map(|pilot| pilot.input(sim)).unwrap_or_default();
        input.press = input.press.or(self.presses.pop_front_if(|press| *press < sim.tick.next().end()));
        input
    }

    fn react(&mut self, event: &Event, context: &mut Context) {
        match (event.what, self.session.sim.runner().map(|runner| runner.motion)) {
            (Happening::Died, Some(Motion::Dead { .. })) => self.conductor.hush(context),
            (Happening::Beat(beat::Happening::Rewound { beat }), Some(Motion::Waiting { until })) => {
                self.conductor.cue(CountIn { from: beat, to: until });
                self.heard = None;
            }
            (Happening::Beat(beat::Happening::Checkpoint { .. }), _) => {
                context.sound.play_effect(Effect::Checkpoint, 0.45, 1.0);
            }
            (Happening::Finished, _) => self.finished = Some(event.time),
            _ => {}
        }
    }

    fn play(&mut self, context: &mut Context) -> Next {
        let step = i8::from(context.controls.pressed(Action::Right)) - i8::from(context.controls.pressed(Action::Left));
        let speed = self.conductor.speed.stepped(step);
        if speed != self.conductor.speed && self.finished.is_none() {
            (self.conductor.speed, self.counts) = (speed, false);
            self.interrupt();
        }
        self.follow_the_music(context);
        self.draw(context);
        hud::draw_prompts(context, &self.conductor, self.heard);
        let Some(runner) = self.session.sim.runner() else { return Next::Title };
        let is_played_out = runner.def.end.is_none() && runner.beat_at(runner.now) > runner.def.last_beat();
        if is_played_out || context.controls.pressed(Action::Restart) {
            return self.restart(context);
        }
        if self.finished.is_some_and(|time| self.shown > time + OUTRO) {
            self.phase = Phase::Over(Results::new(&self.session.sim.scene, runner.card.clone(), self.counts, context));
            self.interrupt();
        } else if context.controls.wants_pause() && self.finished.is_none() {
            self.phase = Phase::Paused(Pause::default());
            self.interrupt();
        }
        Next::Stay
    }

    fn draw(&mut self, context: &mut Context) {
        // The song is up to a tick ahead of the simulation, and the runner is drawn where the song is.
        let blend = (self.shown - self.session.sim.tick.start()).0 * TICKS_PER_SECOND;
        self.session.draw_at(context, blend as f32);
        hud::draw(&mut context.canvas, &self.session, self.conductor.speed);
    }
}

impl Screen for Play {
    fn frame(&mut self, context: &mut Context) -> Next {
        if !matches!(self.phase, Phase::Playing) {
            self.draw(context);
        }
        match &mut self.phase {
            Phase::Playing => return self.play(context),
            Phase::Paused(pause) => match pause.frame(context) {
                Some(Resolution::Restart) => return self.restart(context),
                Some(Resolution::Leave(next)) => return next,
                Some(Resolution::Resume) => self.phase = Phase::Playing,
                None => {}
            },
            Phase::Over(results) => match results.frame(context) {
                Some(Parting::Again) => return self.restart(context),
                Some(Parting::Songs) => return Next::Open(songs::menu(context)),
                None => {}
            },
        }
        Next::Stay
    }
}
