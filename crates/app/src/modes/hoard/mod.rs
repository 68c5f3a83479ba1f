//! The screens of Hoard, the climbing game.

mod daily;
mod record;
mod replay;
mod results;
mod sounds;
mod tutorial;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use results::{Results, ResultsChoice};
use sounds::Sounds;
use surefoot_audio::MusicLoop;
use surefoot_draw::{Language, msg, tr};
use surefoot_engine::scene::Scene;
use surefoot_modes::hoard::{Hoard, hud};
use tutorial::Tutorial;

use crate::controls::Action;
use crate::controls::touch::{self, Offer};
use crate::menu::Confirmation;
use crate::saves::Replay;
use crate::screens::loading::LoadingText;
use crate::screens::pause::{MenuOutcome, Pause};
use crate::screens::{Entry, Next, Opened, Opens, Screen, built_in, go_to, levels, loading, onward};
use crate::session::Session;
use crate::{Context, menu, platform};

pub(super) const ENTRIES: &[Entry] = &[
    Entry { name: msg("Hoard"), about: msg("Ride the falling junk up through the house."), opens: Opens::Scene(SCENE) },
    Entry {
        name: msg("Daily Hoard"),
        about: msg("The same junk for everyone, until midnight UTC."),
        opens: Opens::Game(|context| go_to(open_daily(context), context)),
    },
    Entry { name: msg("Classic Hoard"), about: msg("One tall room, and no hands."), opens: Opens::Scene("hoard.toml") },
];

const SCENE: &str = "house.toml";
const WATCH_LABEL: &str = msg("Watch your best climb");

/// Random seeds are below this number, so that they are short enough to read out and type.
const SEED_COUNT: u64 = 1_000_000;

/// The ticks between saves of a best climb in progress. A crash loses this much of it, and each save takes a few
/// milliseconds of a frame.
const SAVE_INTERVAL: u64 = 600;

/// What the menus call a scoreboard. The boards are stored under the names of their scenes.
pub(crate) fn board_title(board: &str, language: &Language) -> String {
    match (board, daily::date_of(board)) {
        (_, Some(date)) => tr!(language, "Daily Hoard, {date}", date = date),
        ("House Hoard", _) => language.get(ENTRIES[0].name),
        ("Hoard", _) => language.get(ENTRIES[2].name),
        _ => language.get(board),
    }
}

/// Saves a run that is left before its end, if it is a new best.
pub(super) fn abandon(session: &mut Session, context: &mut Context) {
    record::save_if_best(session, context);
    if let Some(record) = &session.saved_score {
        context.notices.push(tr!(context, "Your new best of {score} is kept.", score = record.score));
    }
}

enum Phase {
    Playing,
    Paused(Box<Pause>),
    Over(Box<Results>),
}

struct Climb {
    session: Session,
    phase: Phase,
    tutorial: Tutorial,
    sounds: Sounds,
    /// The music for storeys that have none of their own.
    tune: Option<MusicLoop>,
    /// During a replay, the scene to go back to.
    returns_to: Option<Arc<Scene>>,
    /// The tick at which a replay stops, if its player left there.
    left_at: Option<u64>,
}

pub(super) fn open(scene: Arc<Scene>, context: &mut Context) -> Opened {
    start(&scene, next_seed(&scene, context), Tutorial::default(), context)
}

fn open_daily(context: &mut Context) -> Opened {
    open(daily::scene(built_in(SCENE, context)?, platform::today()).into(), context)
}

/// Shows the best climb. One from another build is first simulated unseen, so that a replay which has diverged is never
/// shown as the player's.
fn watch(scene: &Arc<Scene>, context: &mut Context) -> Next {
    let Some(best) = record::best_replay(&scene.name, context).cloned() else { return Next::Stay };
    if best.build.as_deref() == Some(context.launch.build) {
        return go_to(show(&best, scene, context), context);
    }
    let text = LoadingText {
        title: msg("One moment"),
        subject: msg("Checking that your best climb plays the same in this version.").into(),
        failure: msg("This climb cannot be shown"),
        back: msg("Climb again"),
    };
    let (replay_scene, checked, shown, played) =
        (replay::replay_scene(&best, scene), best.clone(), scene.clone(), scene.clone());
    let then = move |(), context: &mut Context| {
        context.saves.runs.change(|runs| runs.confirm(&best, context.launch.build));
        show(&best, &shown, context)
    };
    let check = async move |meter| replay::check(replay_scene?, checked, meter).await;
    Next::Open(loading::open(text, check, then, move |context| go_to(open(played.clone(), context), context)))
}

fn show(best: &Replay, scene: &Arc<Scene>, context: &mut Context) -> Opened {
    let session = Session::new(replay::replay_scene(best, scene)?.into())?;
    Ok(Box::new(Climb { returns_to: Some(scene.clone()), left_at: best.left_at, ..Climb::new(session, context) }))
}

/// The seed for the next run. Recorded input and `--pause-at` only make sense with the scene's own seed.
fn next_seed(scene: &Scene, context: &Context) -> u64 {
    let is_kept = context.launch.keeps_seed || context.launch.pause_at.is_some() || !scene.inputs.is_empty();
    if is_kept || daily::is_daily(scene) { scene.seed } else { RandomState::new().hash_one(scene.seed) % SEED_COUNT }
}

fn start(scene: &Scene, seed: u64, tutorial: Tutorial, context: &mut Context) -> Opened {
    let session = Session::new(Arc::new(Scene { seed, ..scene.clone() }))?;
    Ok(Box::new(Climb { tutorial, ..Climb::new(session, context) }))
}

pub(super) fn rejoin(session: Session, context: &mut Context) -> Box<dyn Screen> {
    Box::new(Climb::new(session, context))
}

impl Climb {
    fn new(mut session: Session, context: &mut Context) -> Self {
        session.resume(context);
        Self {
            tune: session.scene.tune.clone().or_else(|| MusicLoop::built_in("hoard.song")),
            session,
            phase: Phase::Playing,
            tutorial: Tutorial::default(),
            sounds: Sounds::default(),
            returns_to: None,
            left_at: None,
        }
    }

    /// The scene that the player plays, even during a replay.
    fn scene(&self) -> &Arc<Scene> {
        self.returns_to.as_ref().unwrap_or(&self.session.scene)
    }

    fn pause(&self, context: &Context) -> Pause {
        if onward::is_in_game(&self.session, context) {
            return onward::with_skip(Pause::from_list(msg("Levels"), levels::menu, false), &self.session, context);
        }
        let (scene, consequence) =
            (self.scene().clone(), msg("This ends the climb that you are on. A new best is kept."));
        let question =
            self.returns_to.is_none().then(|| Confirmation::new(msg("End this climb?"), consequence, WATCH_LABEL));
        match record::best_replay(&scene.name, context) {
            Some(_) => Pause::default().with_exit_row(WATCH_LABEL, question, move |context| watch(&scene, context)),
            None => Pause::default(),
        }
    }

    fn restart(&self, action: ResultsChoice, context: &mut Context) -> Next {
        // The day may have changed since the last climb began.
        let today = daily::is_daily(self.scene()).then(|| daily::scene(Scene::clone(self.scene()), platform::today()));
        let scene = today.as_ref().unwrap_or(self.scene());
        let seed =
            if let ResultsChoice::SameSeed = action { self.session.scene.seed } else { next_seed(scene, context) };
        go_to(start(scene, seed, self.tutorial.clone(), context), context)
    }

    fn draw(&mut self, context: &mut Context) {
        self.session.draw(context);
        let heading = if daily::is_daily(self.scene()) { msg("Daily Hoard") } else { msg("Score") };
        let standing = record::standing(&self.session, context);
        hud::draw(&mut context.canvas, &self.session.sim, heading, standing);
    }

    fn play(&mut self, context: &mut Context) -> Next {
        let before = self.session.sim.tick();
        let events = self.session.advance(context);
        self.draw(context);
        let sim = &self.session.sim;
        self.session.draw_practice_remark(&mut context.canvas);
        if self.returns_to.is_some() && self.session.input_source.is_some() {
            menu::draw_remark(&mut context.canvas, msg("Your best climb. Move to take over."));
        }
        touch::offer(Offer::SuperJump, Hoard::of(sim).is_some_and(|hoard| hoard.super_jumps > 0));
        self.sounds.play(&mut context.sound, sim, &events);
        if self.session.input_source.is_none() {
            self.tutorial.follow(sim, &events);
            self.tutorial.draw(context, sim);
        }
        let has_run_out =
            self.session.input_source.is_some() && self.left_at.take_if(|tick| sim.tick().0 >= *tick).is_some();
        let (is_pausing, is_due) =
            (context.controls.wants_pause() || has_run_out, sim.tick().0 / SAVE_INTERVAL > before.0 / SAVE_INTERVAL);
        if Hoard::of(sim).is_some_and(Hoard::is_over) {
            self.phase = Phase::Over(Box::new(Results::new(&mut self.session, context)));
        } else if is_pausing || is_due {
            // A page that is closed or reloaded pauses first.
            self.session.is_scored.then(|| record::save_if_best(&mut self.session, context));
            self.phase = if is_pausing { Phase::Paused(self.pause(context).into()) } else { Phase::Playing };
        }
        context.notices.extend(has_run_out.then(|| msg("Your best climb was left at this point.").into()));
        if context.controls.pressed(Action::Restart) {
            self.restart(ResultsChoice::NewRun, context)
        } else {
            Next::Stay
        }
    }
}

impl Screen for Climb {
    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }

    fn frame(&mut self, context: &mut Context) -> Next {
        if matches!(self.phase, Phase::Playing) {
            let storey = Hoard::of(&self.session.sim).and_then(|hoard| hoard.storey());
            context.sound.play_loop(storey.and_then(|it| it.scenery.tune.clone()).or(self.tune.clone()));
            return self.play(context);
        }
        self.draw(context);
        match &mut self.phase {
            Phase::Playing => {}
            Phase::Paused(pause) => match pause.frame(context) {
                Some(MenuOutcome::Restart) => return self.restart(ResultsChoice::NewRun, context),
                Some(MenuOutcome::Leave(next)) => return next,
                Some(MenuOutcome::Resume) => {
                    self.phase = Phase::Playing;
                    self.session.resume(context);
                }
                None => {}
            },
            Phase::Over(results) => match results.frame(&self.session, context) {
                Some(ResultsChoice::Onward(onward)) => return onward.go(context),
                Some(ResultsChoice::Title) => return Next::Title,
                Some(ResultsChoice::Watch) => return watch(self.scene(), context),
                Some(ResultsChoice::Quit) => return Next::Quit,
                Some(action) => return self.restart(action, context),
                None => {}
            },
        }
        Next::Stay
    }
}
