//! The end of a run: its score, its seed, the best scores, and what to do next.

use surefoot_draw::colour::CORAL;
use surefoot_draw::{Align, msg, tr};
use surefoot_modes::hoard::Hoard;
use surefoot_physics::Point;

use super::{WATCH_LABEL, board_title, daily, record};
use crate::Context;
use crate::controls::Action;
use crate::menu::{Choice, Dialog, Item, Menu, draw_table, without_quit_in_browser};
use crate::screens::onward::{self, Onward};
use crate::screens::scores::{BOARD_HEIGHT, draw_board};
use crate::session::Session;

/// Seconds before the results appear. Raising it delays the menu, and lowering it hides how the run ended.
const RESULTS_DELAY: f32 = 1.4;

#[derive(Clone)]
pub(super) enum ResultsChoice {
    NewRun,
    SameSeed,
    Watch,
    Onward(Onward),
    Title,
    Quit,
}

pub(super) struct Results {
    /// This run's index on its board.
    place: Option<usize>,
    age: f32,
    menu: Menu,
}

fn choices(session: &Session, context: &Context) -> Vec<(Item, ResultsChoice)> {
    let key = (!context.controls.uses_touch()).then(|| context.key_name(Action::Restart));
    let in_game = |onward: Option<Onward>| {
        onward
            .filter(|_| onward::is_in_game(session, context))
            .map(|it| (Item::new(it.label()), ResultsChoice::Onward(it)))
    };
    let replay = record::best_replay(&session.scene.name, context);
    let all = [
        in_game(Onward::after(session, context)),
        Some((Item::showing(msg("Climb again"), key.unwrap_or_default()), ResultsChoice::NewRun)),
        (!daily::is_daily(&session.scene)).then(|| (Item::new(msg("Try this seed again")), ResultsChoice::SameSeed)),
        replay.map(|replay| (Item::showing(WATCH_LABEL, replay.score.to_string()), ResultsChoice::Watch)),
        Some((Item::new(msg("Title menu")), ResultsChoice::Title)),
        Some((Item::new(msg("Quit")), ResultsChoice::Quit)),
    ];
    let count = without_quit_in_browser(&all).len();
    all.into_iter().take(count).flatten().collect()
}

impl Results {
    /// Builds the results, and saves the score if the run is scored.
    pub fn new(session: &mut Session, context: &mut Context) -> Self {
        onward::finish_scored_level(session, context);
        Self {
            place: session.is_scored.then(|| record::save(session, context)).flatten(),
            age: 0.0,
            menu: Menu::guarded(),
        }
    }

    pub fn frame(&mut self, session: &Session, context: &mut Context) -> Option<ResultsChoice> {
        self.age += context.dt;
        let retry = |context: &Context| context.controls.pressed(Action::Restart).then_some(ResultsChoice::NewRun);
        if self.age < RESULTS_DELAY {
            let (text, canvas) = (tr!(context, "Buried!"), &mut context.canvas);
            canvas.dim(0.55 * self.age / RESULTS_DELAY);
            canvas.caption(text, Point::new(canvas.size.x / 2.0, 0.28 * canvas.size.y), 96.0, Align::Centre, CORAL);
            return retry(context).filter(|_| context.controls.frame_input().navs.is_empty());
        }
        let (scene, hoard, seconds) = (&session.scene, Hoard::of(&session.sim)?, session.sim.tick().end().0 as u64);
        let breakdown = [
            (hoard.height_text(context.language()), format!("+{}", hoard.height_points())),
            (msg("Loot").into(), format!("+{}", hoard.treasure.points)),
            (msg("Time").into(), format!("{}:{:02}", seconds / 60, seconds % 60)),
            (msg("Seed").into(), scene.seed.to_string()),
        ];
        let (board, place) = (context.saves.scores.board(&scene.name).to_vec(), self.place.unwrap_or(usize::MAX));
        let dialog = Dialog::new(if place == 0 { msg("Buried, but a new best!") } else { msg("Buried!") })
            .number(hoard.score().to_string())
            .figure(48.0, |canvas, area, colours| {
                draw_table(
                    canvas,
                    area,
                    2,
                    &breakdown.clone().map(|(label, value)| (label, value, [colours.faint, colours.text])),
                )
            })
            .remark(board_title(&scene.name, context.language()))
            .figure(BOARD_HEIGHT, |canvas, area, colours| draw_board(canvas, area, colours, &board, place));
        let (items, actions): (Vec<_>, Vec<_>) = choices(session, context).into_iter().unzip();
        match self.menu.show(context, dialog, &items) {
            Some(Choice::Chosen(index)) => Some(actions[index].clone()),
            Some(Choice::Back) => Some(ResultsChoice::Title),
            _ => retry(context),
        }
    }
}
