//! The results dialog at the end of a level.

use surefoot_draw::{Area, msg, tr};
use surefoot_engine::scene::Arrival;
use surefoot_engine::sim::Simulation;
use surefoot_physics::Vector;
use surefoot_time::{Seconds, Tick};

use crate::Context;
use crate::controls::Action;
use crate::menu::{Choice, Dialog, Item, Menu};
use crate::saves::{Assistance, GHOST_INTERVAL, LevelRecord};
use crate::screens::onward::{self, Onward};
use crate::screens::pause::MenuOutcome;
use crate::screens::progress::{Counter, Tally, format_time, next_medal};
use crate::screens::{Next, levels};
use crate::session::{Purpose, Session};

/// The delay before the results appear. Lowering it hides the finish, and raising it delays the menu.
const RESULTS_DELAY: Seconds = Seconds(0.6);

/// The height of the line for medals or pickups, in points.
const COUNTER_HEIGHT: f32 = 36.0;

pub(super) struct Finish {
    menu: Menu,
    since: Seconds,
    time: Seconds,
    counters: Vec<Counter>,
    remark: String,
    /// What it takes to win another medal.
    advice: String,
}

#[derive(Clone)]
enum Row {
    Onward(Onward),
    Again,
    Edit,
    Title,
}

/// Saves the run, and returns a line that compares it with the best.
fn save_run(session: &Session, record: LevelRecord, context: &mut Context) -> String {
    let (name, assistance) = (context.game.record_name(session.level()), session.assistance);
    let leaves_ghost = assistance == Assistance::Unassisted && session.journey.is_none();
    if let Some(track) = session.timeline.ghost_track().filter(|_| leaves_ghost) {
        context.saves.runs.change(|runs| runs.offer_ghost(&name, track));
    }
    let before = context.saves.scores.change(|scores| scores.finish_level(&name, record, assistance));
    let (time, gain) = before
        .map_or_else(Default::default, |it| (format_time(it.seconds), format!("{:.2}", it.seconds - record.seconds)));
    match (before.map(|before| before.seconds > record.seconds), assistance) {
        _ if !context.game.look.shows_clock => String::new(),
        (Some(false), Assistance::Unassisted) => tr!(context, "Your best is {best}", best = time),
        (Some(false), Assistance::Assisted) => tr!(context, "Your assisted best is {best}", best = time),
        (Some(true), Assistance::Unassisted) => tr!(context, "A new best, by {gain} s", gain = gain),
        (Some(true), Assistance::Assisted) => tr!(context, "A new assisted best, by {gain} s", gain = gain),
        (None, Assistance::Unassisted) => tr!(context, "Your first time through"),
        (None, Assistance::Assisted) => tr!(context, "Your first assisted time"),
    }
}

/// Compares a run of a shared level with the ghost that came with it.
fn race_result(session: &Session, time: Seconds, context: &Context) -> Option<String> {
    let ghost = Tick((context.library.link_of(&session.scene)??.len() * GHOST_INTERVAL) as u64).end();
    let taken = format!("{:.1}", ghost.0);
    Some(match time < ghost {
        true => tr!(context, "You beat the maker's {time} s", time = taken),
        false => tr!(context, "The maker took {time} s", time = taken),
    })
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
            Purpose::Playtest => tr!(context, "That was a playtest"),
            Purpose::Shared => {
                race_result(session, time, context).unwrap_or_else(|| tr!(context, "Now make it your own"))
            }
            _ if session.is_scored => save_run(session, LevelRecord { seconds: time.0, pickups: won }, context),
            _ => tr!(context, "Recorded and workbench runs are not saved"),
        };
        let fair_time = Some(time).filter(|_| session.is_scored && session.assistance == Assistance::Unassisted);
        let (level, look) = (session.level(), &context.game.look);
        let medals = Counter::of_medals(level, fair_time, look);
        let advice = match (&medals, session.assistance) {
            (Some(_), Assistance::Assisted) => Some(tr!(context, "An assisted run wins no medals")),
            (Some(_), _) if fair_time.is_some() && look.shows_clock => next_medal(level, fair_time, context.language()),
            _ => None,
        };
        let counters = medals.into_iter().chain(Counter::of_pickups(level, Tally { won, of }, look)).collect();
        Self { menu: Menu::guarded(), since: context.now, time, counters, remark, advice: advice.unwrap_or_default() }
    }

    pub fn frame(&mut self, session: &Session, context: &mut Context) -> Option<MenuOutcome> {
        if context.now - self.since < RESULTS_DELAY {
            return None;
        }
        let (onward, again) = (Onward::after(session, context), (msg("Play again"), Row::Again));
        let title =
            if onward.is_none() && onward::is_in_game(session, context) { msg("The end!") } else { msg("Level done!") };
        let row = |onward: Onward| (onward.label(), Row::Onward(onward));
        let rows = match session.purpose {
            Purpose::Game => onward.map(row).into_iter().chain([again, row(Onward::AllLevels)]).collect(),
            Purpose::Playtest => vec![(msg("Back to editing"), Row::Edit), again],
            Purpose::Shared => vec![(msg("Remix this level"), Row::Edit), again, (msg("Title menu"), Row::Title)],
        };
        let time = if context.game.look.shows_clock { format_time(self.time.0) } else { String::new() };
        let dialog =
            self.counters.iter().fold(Dialog::new(title).number(time).remark(&self.remark), |dialog, counter| {
                dialog.figure(COUNTER_HEIGHT, |canvas, area, colours| {
                    counter.draw_labelled(
                        canvas,
                        Area::around(area.centre(), area.size().inf(&Vector::repeat(300.0))),
                        colours.text,
                    )
                })
            });
        let items = Vec::from_iter(rows.iter().map(|(label, _)| Item::new(*label)));
        let row = match self.menu.show(context, dialog.remark(&self.advice), &items) {
            Some(Choice::Chosen(index)) => rows[index].1.clone(),
            Some(_) if session.purpose == Purpose::Game => Row::Onward(Onward::AllLevels),
            Some(_) => Row::Title,
            None => context.controls.pressed(Action::Restart).then_some(Row::Again)?,
        };
        Some(match row {
            Row::Onward(onward) => MenuOutcome::Leave(onward.go(context)),
            Row::Again => MenuOutcome::Restart,
            Row::Edit => MenuOutcome::Leave(Next::Edit),
            Row::Title => MenuOutcome::Leave(Next::Title),
        })
    }
}
