//! The screen that plays a level with a goal: its timer, pickups, checkpoints and finish.

mod finish;
mod ghost;

use finish::Finish;
use ghost::Ghost;
use surefoot_audio::SoundEffect;
use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Sprite, font};
use surefoot_engine::event::EventKind;
use surefoot_engine::scene::Button;
use surefoot_engine::sim::PlayStatus;
use surefoot_physics::Point;
use surefoot_time::Seconds;

use crate::controls::Action;
use crate::saves::Assistance;
use crate::screens::pause::{MenuOutcome, Pause};
use crate::screens::progress::format_time;
use crate::screens::{Entry, Next, Opens, Screen, go_to, levels};
use crate::session::{Purpose, Session};
use crate::{Context, menu};

pub(super) const ENTRIES: &[Entry] =
    &[Entry { name: "Levels", about: "Follow the cat from the cellar to the roof.", opens: Opens::Menu(levels::menu) }];

/// A second press of restart within this time restarts the whole level. Raising it turns quick retries into restarts.
const DOUBLE_PRESS: Seconds = Seconds(1.0);

/// Seconds for which the level's advice, or the hint for a stuck player, is shown.
const ADVICE_TIME: f32 = 7.0;

/// Time without progress after which the restart hint is shown. Lowering it nags a player who is still thinking.
const STUCK_TIME: Seconds = Seconds(25.0);

enum Phase {
    Playing,
    Paused(Box<Pause>),
    Finished(Finish),
}

struct LevelPlay {
    session: Session,
    phase: Phase,
    went_back: Option<Seconds>,
    ghost: Option<Ghost>,
    /// When the player last reached a checkpoint or a pickup, or respawned.
    last_progress: Seconds,
}

pub(super) fn rejoin(mut session: Session, context: &mut Context) -> Box<dyn Screen> {
    session.resume(context);
    context.sound.play_loop(session.scene.tune.clone());
    let own_best = || context.saves.runs.ghost(&context.game.record_name(&session.scene));
    let best = context.library.link_of(&session.scene).unwrap_or_else(own_best);
    let best = best.filter(|_| session.journey.is_none() && session.purpose != Purpose::Playtest);
    let ghost = best.and_then(|track| Ghost::new(track.clone(), &session.sim));
    Box::new(LevelPlay {
        last_progress: session.sim.tick().end(),
        session,
        phase: Phase::Playing,
        went_back: None,
        ghost,
    })
}

impl LevelPlay {
    /// Starts the room again, or the whole level once it is finished.
    fn restart(&mut self, context: &mut Context) -> Next {
        let is_in_later_room = self.session.journey.is_some() && !self.session.sim.is_over();
        self.session.save_kept(context);
        let restarted = if is_in_later_room { self.session.room_restarted() } else { self.session.level_restarted() };
        go_to(restarted.and_then(|session| crate::screens::rejoin(session, context)), context)
    }

    fn has_checkpoint(&self) -> bool {
        let sim = &self.session.sim;
        sim.stage.parts.zones.has_checkpoint(&sim.progress) && self.session.input_source.is_none()
    }

    fn go_back(&mut self, context: &Context) {
        self.went_back = Some(context.now);
        self.session.take_over();
        self.session.tap(Button::Retry);
    }

    fn pause(&self, context: &Context) -> Pause {
        let pause = Pause::from_list("Levels", levels::menu, self.has_checkpoint()).with_assists();
        if self.session.purpose == Purpose::Shared {
            return pause.with_exit_row("Remix this level", |_| Next::Edit);
        }
        let Some(next) = levels::after(&self.session, context) else { return pause };
        let (name, arrival) = (context.game.record_name(self.session.level()), self.session.next_arrival());
        let is_saved = self.session.is_saved(context);
        pause.with_exit_row("Skip this level", move |context| {
            context.saves.scores.change(|scores| scores.skip_level(&name));
            is_saved.then(|| levels::save_place(Some(&next), context));
            go_to(levels::open(&next, arrival.clone(), context), context)
        })
    }

    fn play_on(&mut self, context: &mut Context) -> Next {
        let goes_back = self.has_checkpoint() && self.went_back.is_none_or(|time| context.now - time > DOUBLE_PRESS);
        if context.controls.pressed(Action::Restart) {
            if !goes_back {
                return self.restart(context);
            }
            self.go_back(context);
        }
        self.session.apply_assists(&context.saves.settings);
        let (reached, events) = (self.session.sim.progress.reached.len(), self.session.advance(context));
        if events.iter().any(|event| event.kind == EventKind::Finished) {
            context.sound.play_effect(SoundEffect::Win, 0.9, 1.0);
        }
        let sim = &self.session.sim;
        if sim.progress.reached.len() > reached
            || events.iter().any(|it| it.kind == EventKind::Respawned && it.is_players())
        {
            self.last_progress = sim.tick().end();
        }
        self.session.draw(context);
        if let Some(ghost) = self.ghost.as_mut().filter(|_| context.saves.settings.ghost) {
            ghost.draw(&mut context.canvas, &self.session);
        }
        self.draw_hud(context, goes_back);
        self.session.draw_practice_remark(&mut context.canvas);
        self.draw_stuck_hint(context);
        if let PlayStatus::Finished { at } = self.session.sim.progress.status {
            self.phase = Phase::Finished(Finish::new(&mut self.session, at, context));
        } else if context.controls.wants_pause() {
            self.phase = Phase::Paused(self.pause(context).into());
        }
        Next::Stay
    }

    fn draw_stuck_hint(&self, context: &mut Context) {
        let waited = self.session.sim.tick().end() - self.last_progress;
        if waited > STUCK_TIME && waited.0 % STUCK_TIME.0 < ADVICE_TIME.into() && self.session.input_source.is_none() {
            let key = context.controls.label(Action::Restart);
            let hint = if self.has_checkpoint() {
                format!("Stuck? {key} goes back to the flag, junk and all. Twice starts over.")
            } else {
                format!("Stuck? {key} starts over, junk and all.")
            };
            menu::draw_remark(&mut context.canvas, &hint, 1);
        }
    }

    fn draw_hud(&self, context: &mut Context, goes_back: bool) {
        let (sim, canvas) = (&self.session.sim, &mut context.canvas);
        let (time, right) = (sim.tick().end().0, canvas.size.x);
        canvas.caption(font::fit(&sim.scene.name, 26.0, 560.0), Point::new(20.0, 28.0), 26.0, Align::Left, MUSTARD);
        let advice = if self.session.input_source.is_some() {
            "The recorded solution is playing. Move to take over."
        } else {
            &sim.scene.about
        };
        let opacity = if self.session.input_source.is_some() { 1.0 } else { ADVICE_TIME - time as f32 };
        canvas.caption(
            font::fit(advice, 18.0, right - 300.0),
            Point::new(20.0, 58.0),
            18.0,
            Align::Left,
            CREAM.faded(opacity),
        );
        let (found, total) = sim.stage.parts.zones.pickups(&sim.progress);
        canvas.panel(Area::new(right - 246.0, 12.0, 234.0, 46.0), INK.faded(0.8));
        canvas.icon(Sprite::named("things/gem"), Point::new(right - 220.0, 35.0), 26.0, WHITE);
        // The other rooms' pickups are not known until they are entered.
        let count = if sim.scene.scripts.has_doors() {
            sim.pickups_collected().to_string()
        } else {
            format!("{found} / {total}")
        };
        canvas.text(count, Point::new(right - 200.0, 35.0), 22.0, Align::Left, CREAM);
        canvas.text(
            format_time(self.session.level_time(sim.tick()).0),
            Point::new(right - 112.0, 35.0),
            22.0,
            Align::Left,
            CREAM,
        );
        if self.session.assistance == Assistance::Assisted {
            canvas.caption("assisted", Point::new(right - 26.0, 74.0), 18.0, Align::Right, CREAM);
        }
        let keys: &[(&[Action], &str)] = &[
            (&[Action::Left, Action::Right], "run"),
            (&[Action::Jump], "jump"),
            (&[Action::Restart], if goes_back { "back to the flag (twice: start over)" } else { "start over" }),
            (&[Action::Workbench], "workbench"),
            (&[Action::Pause], "pause"),
        ];
        menu::draw_keys(context, &self.session.hints(keys));
    }
}

impl Screen for LevelPlay {
    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }

    fn frame(&mut self, context: &mut Context) -> Next {
        let resolution = match &mut self.phase {
            Phase::Playing => return self.play_on(context),
            Phase::Paused(pause) => {
                self.session.draw(context);
                pause.frame(context)
            }
            Phase::Finished(finish) => {
                self.session.advance(context);
                self.session.draw(context);
                finish.frame(&self.session, context)
            }
        };
        match resolution {
            Some(MenuOutcome::Restart) => return self.restart(context),
            Some(MenuOutcome::Leave(next)) => return next,
            Some(MenuOutcome::Resume) => {
                self.phase = Phase::Playing;
                self.session.resume(context);
                if context.controls.pressed(Action::Restart) {
                    self.go_back(context);
                }
            }
            None => {}
        }
        Next::Stay
    }
}
