//! The screen that plays a beat level.

use std::sync::Arc;

use surefoot_draw::msg;
use surefoot_engine::event::EventKind;
use surefoot_engine::scene::Scene;
use surefoot_modes::beat::{BeatDef, Motion, Runner};
use surefoot_schema::SceneError;
use surefoot_time::{Beats, Seconds};

use super::conductor::{Conductor, CountIn, Speed};
use super::results::{Results, ResultsChoice};
use super::{SongDriver, hud, songs};
use crate::Context;
use crate::controls::Action;
use crate::controls::touch::{self, Offer};
use crate::screens::pause::{MenuOutcome, Pause};
use crate::screens::{Next, Opened, Screen, go_to, levels, onward};
use crate::session::{Session, TickDriver};

/// One bar of clicks before the song starts.
const FIRST_COUNT_IN: CountIn = CountIn { from: Beats(-4.0), to: Beats(0.0) };

/// How long the runner continues past the finish, while the last notes ring. Raising it delays the results.
const OUTRO: Seconds = Seconds(1.5);

enum Phase {
    Playing,
    Paused(Pause),
    Over(Results),
}

struct Play {
    session: Session,
    driver: SongDriver,
    phase: Phase,
    /// When the results are due, once the runner has finished.
    finished: Option<Seconds>,
    /// The index of the section that is being looped.
    looped: Option<usize>,
}

pub(super) fn open(scene: Arc<Scene>, speed: Speed, looped: Option<usize>, context: &mut Context) -> Opened {
    let def = BeatDef::of(&scene).cloned().ok_or_else(|| not_a_song(&scene))?;
    let looped = looped.map(|section| section.min(def.checkpoints.len()));
    let conductor = Conductor::new(def, scene.music.clone(), speed, FIRST_COUNT_IN);
    Play::open(scene, conductor, looped, context)
}

pub(crate) fn rejoin(session: Session, driver: SongDriver, context: &mut Context) -> Box<dyn Screen> {
    Box::new(Play::new(session, driver, context))
}

pub(super) fn not_a_song(scene: &Scene) -> SceneError {
    SceneError::plain(format!("{} is not a beat level", scene.name))
}

impl Play {
    fn new(session: Session, driver: SongDriver, context: &mut Context) -> Self {
        context.sound.stop_music();
        let finished = session.sim.is_over().then_some(driver.shown);
        Self { session, driver, phase: Phase::Playing, finished, looped: None }
    }

    fn open(scene: Arc<Scene>, conductor: Conductor, looped: Option<usize>, context: &mut Context) -> Opened {
        let flag = looped.and_then(|section| BeatDef::of(&scene)?.checkpoints.get(section.checked_sub(1)?).copied());
        let mut session = Session::new(scene.clone())?;
        let shown = Runner::of(&session.sim).map(|runner| runner.time_at(FIRST_COUNT_IN.from)).unwrap_or_default();
        let mut driver = SongDriver::new(conductor, shown);
        if let Some(flag) = flag {
            (session, driver.shown) = (session.restarted(scene, flag)?, Seconds(0.0));
            driver.interrupt(&session);
        }
        session.is_scored &= looped.is_none();
        Ok(Box::new(Self { looped, ..Self::new(session, driver, context) }))
    }

    fn restart(&self, context: &mut Context) -> Next {
        let conductor = self.driver.conductor.for_retry(FIRST_COUNT_IN);
        go_to(Self::open(self.session.scene.clone(), conductor, self.looped, context), context)
    }

    /// Toggles the loop if the player asks, and returns whether the runner has reached the loop's end.
    fn has_finished_loop(&mut self, context: &Context) -> bool {
        let Some(runner) = Runner::of(&self.session.sim) else { return false };
        let beat = runner.beat_at(runner.now);
        let section = runner.def.checkpoints.partition_point(|flag| flag.0 <= beat.0 + 1e-6);
        let is_running = matches!(runner.motion, Motion::Running { .. });
        let has_finished_loop =
            self.looped.is_some_and(|looped| runner.has_finished || (is_running && section > looped));
        if context.controls.pressed(Action::Down) && self.finished.is_none() {
            self.looped = self.looped.xor(Some(section));
            self.session.is_scored = false;
        }
        has_finished_loop
    }

    fn play(&mut self, context: &mut Context) -> Next {
        let step = i8::from(context.controls.pressed(Action::Right)) - i8::from(context.controls.pressed(Action::Left));
        let speed = self.driver.conductor.speed.stepped(step);
        if speed != self.driver.conductor.speed && self.finished.is_none() {
            self.driver.conductor.speed = speed;
            self.driver.interrupt(&self.session);
        }
        context.controls.jump_on_click();
        touch::offer(Offer::NoSteering, true);
        let before = self.session.sim.tick();
        let events = self.driver.follow(&mut self.session, context, true);
        let is_on_the_way = |runner: &Runner| !matches!(runner.motion, Motion::Waiting { .. } | Motion::Dead { .. });
        let has_played = self.session.sim.tick() > before && Runner::of(&self.session.sim).is_some_and(is_on_the_way);
        self.session.is_scored &= !has_played || self.driver.conductor.speed == Speed::FULL;
        self.draw(context);
        self.session.draw_practice_remark(&mut context.canvas);
        let finish = events.iter().find(|event| event.kind == EventKind::Finished);
        self.finished = self.finished.or(finish.map(|event| event.time + OUTRO));
        hud::draw_prompts(context, &self.driver.conductor, self.driver.heard);
        if self.has_finished_loop(context) {
            return self.restart(context);
        }
        let Some(runner) = Runner::of(&self.session.sim) else { return Next::Title };
        let is_played_out = runner.def.end.is_none() && runner.beat_at(runner.now) > runner.def.last_beat();
        if is_played_out || context.controls.pressed(Action::Restart) {
            return self.restart(context);
        }
        if self.finished.is_some_and(|time| self.driver.shown >= time) {
            self.phase = Phase::Over(Results::new(&self.session, runner.card.clone(), context));
            self.driver.interrupt(&self.session);
        } else if context.controls.wants_pause() && self.finished.is_none() {
            self.phase = Phase::Paused(match onward::is_in_game(&self.session, context) {
                true => onward::with_skip(Pause::from_list(msg("Levels"), levels::menu, false), &self.session, context),
                false => Pause::from_list(msg("Songs"), songs::menu, false),
            });
            self.driver.interrupt(&self.session);
        }
        Next::Stay
    }

    fn draw(&mut self, context: &mut Context) {
        self.session.draw_at(context, self.driver.blend(&self.session));
        hud::draw(context, &self.session, self.driver.conductor.speed, self.looped);
    }
}

impl Screen for Play {
    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }

    fn frame(&mut self, context: &mut Context) -> Next {
        if !matches!(self.phase, Phase::Playing) {
            self.draw(context);
        }
        match &mut self.phase {
            Phase::Playing => return self.play(context),
            Phase::Paused(pause) => match pause.frame(context) {
                Some(MenuOutcome::Restart) => return self.restart(context),
                Some(MenuOutcome::Leave(next)) => return next,
                Some(MenuOutcome::Resume) => self.phase = Phase::Playing,
                None => {}
            },
            Phase::Over(results) => match results.frame(context) {
                Some(ResultsChoice::Again) => return self.restart(context),
                Some(ResultsChoice::Onward(onward)) => return onward.go(context),
                Some(ResultsChoice::Songs) => return Next::Open(songs::menu(context)),
                None => {}
            },
        }
        Next::Stay
    }
}
