//! The screen that plays a level with a goal: its timer, pickups, checkpoints and finish.

mod finish;
mod ghost;

use finish::Finish;
use ghost::Ghost;
use surefoot_audio::SoundEffect;
use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, msg, tr};
use surefoot_engine::event::EventKind;
use surefoot_engine::scene::Button;
use surefoot_engine::sim::PlayStatus;
use surefoot_physics::{Point, Vector};
use surefoot_time::Seconds;

use crate::controls::Action;
use crate::saves::Assistance;
use crate::screens::pause::{MenuOutcome, Pause};
use crate::screens::progress::{format_time, pickup_picture};
use crate::screens::{Entry, Next, Opens, Screen, go_to, levels, onward};
use crate::session::{Purpose, Session};
use crate::{Context, menu};

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: msg("Levels"),
    about: msg("Follow the cat from the cellar to the roof."),
    opens: Opens::Menu(levels::menu),
}];

/// A second press of restart within this time restarts the whole level. Raising it turns quick retries into restarts.
const DOUBLE_PRESS: Seconds = Seconds(1.0);

/// Seconds for which the level's advice, or the hint for a stuck player, is shown.
pub(super) const ADVICE_TIME: f32 = 7.0;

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
        let pause = Pause::from_list(msg("Levels"), levels::menu, self.has_checkpoint()).with_assists();
        if self.session.purpose == Purpose::Shared {
            return pause.with_exit_row(msg("Remix this level"), None, |_| Next::Edit);
        }
        onward::with_skip(pause, &self.session, context)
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
            let key = context.key_name(Action::Restart);
            let hint = if self.has_checkpoint() {
                tr!(context, "Stuck? {key} goes back to the flag, junk and all. Twice starts over.", key = key)
            } else {
                tr!(context, "Stuck? {key} starts over, junk and all.", key = key)
            };
            menu::draw_remark(&mut context.canvas, &hint);
        }
    }

    /// Draws the count of pickups and the clock in the top right corner. Returns their width, in points.
    fn draw_counters(&self, context: &mut Context) -> f32 {
        let (sim, look) = (&self.session.sim, &context.game.look);
        let (found, total) = sim.stage.parts.zones.pickups(&sim.progress);
        // The pickups of other rooms, and those that scripts create, are not known in advance.
        let is_open_ended = sim.scene.scripts.has_doors() || total == 0;
        let count = if is_open_ended { sim.pickups_collected().to_string() } else { format!("{found} / {total}") };
        let earlier = || pickup_picture(self.session.level(), look).filter(|_| sim.pickups_collected() > 0);
        let picture = pickup_picture(&sim.scene, look).or_else(earlier);
        let time = look.shows_clock.then(|| format_time(self.session.level_time(sim.tick()).0));
        context.canvas.in_points(|canvas| {
            let size = if canvas.size.x < 600.0 { 17.0 } else { 22.0 };
            // Digits differ in width, and the clock should not shake the plate.
            let width_of =
                |text: &str| canvas.font.width(&text.replace(|it: char| it.is_ascii_digit(), "0"), size) + 12.0;
            let widths =
                [picture.as_ref().map_or(0.0, |_| 30.0 + width_of(&count)), time.as_deref().map_or(0.0, width_of)];
            let Some(width) = Some(widths[0] + widths[1] + 12.0).filter(|width| *width > 12.0) else { return 0.0 };
            let plate = Area::new(canvas.size.x - 8.0 - width, 8.0, width, 44.0);
            let at = |x: f32| Point::new(plate.min.x + 12.0 + x, plate.centre().y);
            canvas.panel(plate, look.colours.background.faded(0.85));
            if let Some(picture) = &picture {
                picture.draw(canvas, Area::around(at(12.0), Vector::repeat(26.0)), WHITE);
                canvas.text(&count, at(30.0), size, Align::Left, look.colours.text);
            }
            time.into_iter().for_each(|time| canvas.text(time, at(widths[0]), size, Align::Left, look.colours.text));
            width + 8.0
        })
    }

    fn draw_hud(&self, context: &mut Context, goes_back: bool) {
        let (sim, taken) = (&self.session.sim, self.draw_counters(context));
        menu::draw_heading(context, &sim.scene.name, taken);
        let colour = CREAM.faded(ADVICE_TIME - sim.tick().end().0 as f32);
        self.session
            .draw_pilot_remark(&mut context.canvas, msg("The recorded solution is playing. Move to take over."));
        if self.session.input_source.is_none() {
            let race = (self.session.purpose == Purpose::Shared && self.ghost.is_some())
                .then_some(msg("Race the maker's ghost."));
            let assisted = (self.session.assistance == Assistance::Assisted).then_some(msg("Assists are on."));
            for text in [sim.scene.about.as_str()].into_iter().chain(race).chain(assisted) {
                context.canvas.banner(&context.language().get(text), 18.0, colour);
            }
        }
        let keys: &[(&[Action], &str)] = &[
            (&[Action::Left, Action::Right], msg("run")),
            (&[Action::Jump], msg("jump")),
            (
                &[Action::Restart],
                if goes_back { msg("back to the flag (twice: start over)") } else { msg("start over") },
            ),
            (&[Action::Workbench], msg("workbench")),
            (&[Action::Pause], msg("pause")),
        ];
        menu::draw_keys(context, &self.session.hints(keys, context));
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
