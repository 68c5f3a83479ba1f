//! The results dialog at the end of a level.

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area};
use surefoot_engine::scene::Arrival;
use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};
use surefoot_time::{Seconds, Tick};

use crate::controls::Action;
use crate::menu::{Choice, Item, Menu, Page, draw_dialog};
use crate::saves::{Assistance, LevelRecord};
use crate::screens::pause::MenuOutcome;
use crate::screens::progress::{Tally, format_time, next_medal};
use crate::screens::{Next, cutscene, go_to, levels};
use crate::session::{Purpose, Session};
use crate::{Context, Owner};

/// The delay before the results appear. Lowering it hides the finish, and raising it delays the menu.
const RESULTS_DELAY: Seconds = Seconds(0.6);

/// More pickups than this are shown as a number.
const MAX_GEM_ICONS: usize = 8;

pub(super) struct Finish {
    menu: Menu,
    since: Seconds,
    time: Seconds,
    gems: Tally,
    medals: Tally,
    next_medal: String,
    remark: String,
}

/// Saves the run, and returns a line that compares it with the best.
fn save_run(session: &Session, record: LevelRecord, context: &mut Context) -> String {
    let (name, assistance) = (context.game.record_name(session.level()), session.assistance);
    let leaves_ghost = assistance == Assistance::Unassisted && session.journey.is_none();
    if let Some(track) = session.timeline.ghost_track().filter(|_| leaves_ghost) {
        context.saves.runs.change(|runs| runs.offer_ghost(&name, track));
    }
    let best = if assistance == Assistance::Assisted { "assisted best" } else { "best" };
    match context.saves.scores.change(|scores| scores.finish_level(&name, record, assistance)) {
        Some(before) if before.seconds <= record.seconds => format!("Your {best} is {}", format_time(before.seconds)),
        Some(before) => format!("A new {best}, by {:.2} s", before.seconds - record.seconds),
        None if assistance == Assistance::Assisted => "Your first assisted time".into(),
        None => "Your first time through".into(),
    }
}

/// How many pickups have been collected in the level's first room, and how many it has. Its record counts only those.
fn pickups(session: &Session) -> (usize, usize) {
    let count = |sim: &Simulation| sim.stage.parts.zones.pickups(&sim.progress);
    let revisit = || Simulation::arriving(session.level().clone(), &Arrival { kept: session.sim.kept(), entry: None });
    if session.journey.is_some() { revisit().map_or((0, 0), |sim| count(&sim)) } else { count(&session.sim) }
}

impl Finish {
    pub fn new(session: &mut Session, at: Tick, context: &mut Context) -> Self {
        let (time, (won, of)) = (session.level_time(at), pickups(session));
        session.save_kept(context);
        if session.is_saved(context) {
            levels::save_place(levels::after(session, context).as_ref(), context);
        }
        let remark = match session.purpose {
            Purpose::Playtest => "That was a playtest".into(),
            Purpose::Shared => "Now make it your own".into(),
            _ if session.is_scored => save_run(session, LevelRecord { seconds: time.0, pickups: won }, context),
            _ => "Recorded and workbench runs are not saved".into(),
        };
        let fair_time = Some(time).filter(|_| session.is_scored && session.assistance == Assistance::Unassisted);
        let (gems, medals) = (Tally { won, of }, Tally::of_medals(session.level(), fair_time));
        let next_medal = next_medal(session.level(), fair_time).filter(|_| fair_time.is_some()).unwrap_or_default();
        Self { menu: Menu::after_idle(), since: context.now, time, gems, medals, next_medal, remark }
    }

    pub fn frame(&mut self, session: &Session, context: &mut Context) -> Option<MenuOutcome> {
        if context.now - self.since < RESULTS_DELAY {
            return None;
        }
        let (game, next) = (context.game.clone(), levels::after(session, context));
        let is_last = next.is_none() && (game.lists(&session.scene) || game.lists(session.level()));
        let has_ending = is_last && !game.ending.is_empty();
        let is_the_end = next.is_none() && context.launch.owner != Owner::Surefoot && !has_ending;
        let onward = next.as_ref().map(|_| "Next level").or(has_ending.then_some("The ending"));
        let labels: Vec<&str> = match session.purpose {
            Purpose::Game => onward.into_iter().chain(["Play again", "All levels"]).collect(),
            Purpose::Playtest => vec!["Back to editing", "Play again"],
            Purpose::Shared => vec!["Remix this level", "Play again", "Title menu"],
        };
        let (title, items) = (
            if is_the_end && session.purpose == Purpose::Game { "The end!" } else { "Level done!" },
            Vec::from_iter(labels.iter().copied().map(Item::new)),
        );
        let tallies = [self.gems.to_text("gems"), self.medals.to_text("medals")].into_iter().flatten();
        let page = Page::new(title, [format_time(self.time.0), self.remark.clone()].into_iter().chain(tallies));
        let medal_room = if self.medals.of > 0 { 84.0 } else { 0.0 };
        let choice = self.menu.show(context, &page, &items, |Context { canvas, .. }| {
            let content =
                draw_dialog(canvas, title, Vector::new(440.0, 284.0 + medal_room + 52.0 * labels.len() as f32));
            let row = |y: f32| Point::new(content.centre().x, content.min.y + y);
            canvas.text(format_time(self.time.0), row(26.0), 52.0, Align::Centre, CREAM);
            canvas.text(&self.remark, row(74.0), 19.0, Align::Centre, STEEL);
            self.medals.draw(canvas, "things/medal", row(126.0), 46.0);
            canvas.text(&self.next_medal, row(168.0), 17.0, Align::Centre, STEEL);
            match self.gems.to_text("gems").filter(|_| self.gems.of > MAX_GEM_ICONS) {
                Some(text) => canvas.text(text, row(126.0 + medal_room), 26.0, Align::Centre, TEAL),
                None => self.gems.draw(canvas, "things/gem", row(126.0 + medal_room), 42.0),
            }
            Area::new(content.min.x, content.min.y + 176.0 + medal_room, content.size().x, 52.0)
        });
        match (choice, &next) {
            (Some(choice), _) if session.purpose != Purpose::Game => Some(match choice {
                Choice::Chosen(0) => MenuOutcome::Leave(Next::Edit),
                Choice::Chosen(1) => MenuOutcome::Restart,
                _ => MenuOutcome::Leave(Next::Title),
            }),
            (Some(Choice::Chosen(0)), Some(next)) => {
                Some(MenuOutcome::Leave(go_to(levels::open(next, session.next_arrival(), context), context)))
            }
            (Some(Choice::Chosen(0)), None) if has_ending => {
                Some(MenuOutcome::Leave(cutscene::play(&game.ending, context, |context| {
                    Next::Open(levels::menu(context))
                })))
            }
            (Some(Choice::Chosen(index)), _) if index == labels.len() - 2 => Some(MenuOutcome::Restart),
            (Some(_), _) => Some(MenuOutcome::Leave(Next::Open(levels::menu(context)))),
            (None, _) => context.controls.pressed(Action::Restart).then_some(MenuOutcome::Restart),
        }
    }
}
