//! Playing a beat level.

use std::sync::Arc;

use super::conductor::{Conductor, CountIn, Speed};
use super::results::{Parting, Results};
use super::{Lead, hud, songs};
use crate::app::Context;
use crate::app::controls::Action;
use crate::app::screens::pause::{Pause, Resolution};
use crate::app::screens::{Next, Opened, Screen, go_to};
use crate::app::session::{Pacemaker, Session};
use crate::keys::SceneError;
use crate::modes::beat::{Motion, Runner};
use crate::scene::Scene;
use crate::sim::EventKind;
use crate::time::{Beats, Seconds};

const FIRST_COUNT_IN: CountIn = CountIn { from: Beats(-4.0), to: Beats(0.0) };

/// The runner goes on for this long past the finish, while the last notes ring.
const OUTRO: Seconds = Seconds(1.5);

enum Phase {
    Playing,
    Paused(Pause),
    Over(Results),
}

struct Play {
    session: Session,
    lead: Lead,
    phase: Phase,
    finished: Option<Seconds>,
}

pub(super) fn open(scene: Arc<Scene>, speed: Speed, context: &mut Context) -> Opened {
    let def = scene.beat().cloned().ok_or_else(|| not_a_song(&scene))?;
    let conductor = Conductor::new(def, scene.music.clone(), speed, FIRST_COUNT_IN);
    Play::open(scene, conductor, context)
}

pub(crate) fn rejoin(session: Session, lead: Lead, context: &mut Context) -> Box<dyn Screen> {
    context.sound.stop_music();
    let finished = session.sim.is_over().then(|| session.sim.tick().end());
    Box::new(Play { session, lead, phase: Phase::Playing, finished })
}

pub(super) fn not_a_song(scene: &Scene) -> SceneError {
    SceneError::plain(format!("{} is not a beat level", scene.name))
}

impl Play {
    fn open(scene: Arc<Scene>, conductor: Conductor, context: &mut Context) -> Opened {
        let session = Session::new(scene)?;
        let shown = session.sim.runner().map(|runner| runner.time_at(FIRST_COUNT_IN.from)).unwrap_or_default();
        Ok(rejoin(session, Lead::new(conductor, shown), context))
    }

    fn restart(&self, context: &mut Context) -> Next {
        go_to(Self::open(self.session.scene.clone(), self.lead.conductor.encore(FIRST_COUNT_IN), context), context)
    }

    fn play(&mut self, context: &mut Context) -> Next {
        let step = i8::from(context.controls.pressed(Action::Right)) - i8::from(context.controls.pressed(Action::Left));
        let speed = self.lead.conductor.speed.stepped(step);
        if speed != self.lead.conductor.speed && self.finished.is_none() {
            self.lead.conductor.speed = speed;
            self.lead.interrupt(&self.session);
        }
        context.controls.jump_on_click();
        let before = self.session.sim.tick();
        let events = self.lead.follow(&mut self.session, context, true);
        let is_on_the_way = |runner: &Runner| !matches!(runner.motion, Motion::Waiting { .. } | Motion::Dead { .. });
        let has_played = self.session.sim.tick() > before && self.session.sim.runner().is_some_and(is_on_the_way);
        self.session.counts &= !has_played || self.lead.conductor.speed == Speed::FULL;
        self.draw(context);
        self.session.draw_standing(&mut context.canvas);
        let finish = events.iter().find(|event| event.kind == EventKind::Finished);
        self.finished = self.finished.or(finish.map(|event| event.time));
        hud::draw_prompts(context, &self.lead.conductor, self.lead.heard);
        let Some(runner) = self.session.sim.runner() else { return Next::Title };
        let is_played_out = runner.def.end.is_none() && runner.beat_at(runner.now) > runner.def.last_beat();
        if is_played_out || context.controls.pressed(Action::Restart) {
            return self.restart(context);
        }
        if self.finished.is_some_and(|time| self.lead.shown > time + OUTRO) {
            let Session { scene, counts, .. } = &self.session;
            self.phase = Phase::Over(Results::new(scene, runner.card.clone(), *counts, context));
            self.lead.interrupt(&self.session);
        } else if context.controls.wants_pause() && self.finished.is_none() {
            self.phase = Phase::Paused(Pause::from_list("Songs", songs::menu, false));
            self.lead.interrupt(&self.session);
        }
        Next::Stay
    }

    fn draw(&mut self, context: &mut Context) {
        self.session.draw_at(context, self.lead.blend(&self.session));
        hud::draw(&mut context.canvas, &self.session, self.lead.conductor.speed);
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
