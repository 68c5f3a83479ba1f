//! Playing the climbing game.

mod lessons;
mod results;
mod sounds;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::picture::hud;
use crate::app::Context;
use crate::app::controls::Action;
use crate::app::screens::pause::{Pause, Resolution};
use crate::app::screens::{Entry, Next, Opened, Opens, Screen, go_to};
use crate::app::session::Session;
use crate::draw::Align;
use crate::draw::colour::STEEL;
use crate::physics::Point;
use crate::scene::Scene;
use lessons::Lessons;
pub(super) use results::keep_if_best;
use results::{Results, Wish};
use sounds::Sounds;

pub(super) const ENTRIES: &[Entry] =
    &[Entry { name: "Hoard", about: "Stay on top of the falling junk.", opens: Opens::Scene("hoard.toml") }];

/// Random seeds are kept short enough to read out and type.
const SEEDS: u64 = 1_000_000;

enum Phase {
    Playing,
    Paused(Box<Pause>),
    Over(Box<Results>),
}

struct Climb {
    session: Session,
    phase: Phase,
    lessons: Lessons,
    sounds: Sounds,
}

pub(super) fn open(scene: Arc<Scene>, context: &mut Context) -> Opened {
    start(&scene, next_seed(&scene, context), Lessons::default(), context)
}

/// A script was written for its scene's own seed, and a moment to pause at was found with it.
fn next_seed(scene: &Scene, context: &Context) -> u64 {
    let is_kept = context.launch.keeps_seed || context.launch.pause_at.is_some() || !scene.inputs.is_empty();
    if is_kept { scene.seed } else { RandomState::new().hash_one(scene.seed) % SEEDS }
}

fn start(scene: &Scene, seed: u64, lessons: Lessons, context: &mut Context) -> Opened {
    Ok(climb(Session::new(Arc::new(Scene { seed, ..scene.clone() }))?, lessons, context))
}

pub(super) fn rejoin(session: Session, context: &mut Context) -> Box<dyn Screen> {
    climb(session, Lessons::default(), context)
}

fn climb(mut session: Session, lessons: Lessons, context: &mut Context) -> Box<dyn Screen> {
    session.resume(context);
    context.sound.play_loop(session.scene.tune.clone().or_else(|| crate::audio::Tune::built_in("hoard.song")));
    Box::new(Climb { session, phase: Phase::Playing, lessons, sounds: Sounds::default() })
}

impl Climb {
    fn restart(&self, wish: Wish, context: &mut Context) -> Next {
        let scene = &self.session.scene;
        let seed = if wish == Wish::SameSeed { scene.seed } else { next_seed(scene, context) };
        go_to(start(scene, seed, self.lessons.clone(), context), context)
    }

    fn draw(&mut self, context: &mut Context) {
        self.session.draw(context);
        let sim = &self.session.sim;
        let best = context.saves.scores.board(&sim.scene.name).first().map(|record| record.score);
        hud::draw(&mut context.canvas, sim, best, self.session.counts);
    }

    fn play(&mut self, context: &mut Context) -> Next {
        let events = self.session.advance(context);
        self.draw(context);
        let sim = &self.session.sim;
        self.session.draw_standing(&mut context.canvas);
        if !context.controls.uses_touch() {
            let hint = format!("{} pauses", context.controls.label(Action::Pause));
            context.canvas.caption(hint, Point::new(89.0, 164.0), 15.0, Align::Centre, STEEL);
        }
        self.sounds.play(&mut context.sound, sim, &events);
        if self.session.pilot.is_none() {
            self.lessons.follow(sim, &events);
            self.lessons.draw(context, sim);
        }
        if let Some(hoard) = sim.hoard().filter(|hoard| hoard.is_over()) {
            self.phase = Phase::Over(Box::new(Results::new(hoard, sim, self.session.counts, context)));
        } else if context.controls.wants_pause() {
            self.phase = Phase::Paused(Box::default());
        }
        if context.controls.pressed(Action::Restart) { self.restart(Wish::NewRun, context) } else { Next::Stay }
    }
}

impl Screen for Climb {
    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }

    fn frame(&mut self, context: &mut Context) -> Next {
        if matches!(self.phase, Phase::Playing) {
            return self.play(context);
        }
        self.draw(context);
        match &mut self.phase {
            Phase::Playing => {}
            Phase::Paused(pause) => match pause.frame(context) {
                Some(Resolution::Restart) => return self.restart(Wish::NewRun, context),
                Some(Resolution::Leave(next)) => return next,
                Some(Resolution::Resume) => {
                    self.phase = Phase::Playing;
                    self.session.resume(context);
                }
                None => {}
            },
            Phase::Over(results) => match results.frame(context) {
                Some(Wish::Title) => return Next::Title,
                Some(Wish::Quit) => return Next::Quit,
                Some(wish) => return self.restart(wish, context),
                None => {}
            },
        }
        Next::Stay
    }
}
