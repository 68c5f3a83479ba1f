//! The board at the end of a level.

use super::ghost;
use crate::app::controls::Action;
use crate::app::menu::{Choice, Item, Menu, Page, draw_board};
use crate::app::saves::{Help, LevelRecord};
use crate::app::screens::levels::{self, clock};
use crate::app::screens::pause::Resolution;
use crate::app::screens::{Next, go_to};
use crate::app::session::Session;
use crate::app::{Context, Owner};
use crate::draw::colour::*;
use crate::draw::{Align, Area, Sprite};
use crate::physics::{Point, Vector};
use crate::scene::Scene;
use crate::time::Seconds;

/// The board waits this long, so that the finish is seen.
const CHEER: Seconds = Seconds(0.6);

/// More pickups than this are shown as a number.
const MOST_GEMS: usize = 8;

pub(super) struct Finish {
    menu: Menu,
    since: Seconds,
    time: Seconds,
    pickups: (usize, usize),
    remark: String,
}

/// Saves the run, and says how it stands to the best.
fn keep(session: &Session, record: LevelRecord, context: &mut Context) -> String {
    let (name, help) = (context.game.record_name(&session.sim.scene), session.help);
    if let Some(track) = ghost::track_of(&session.timeline).filter(|_| help == Help::Unassisted) {
        context.saves.runs.change(|runs| runs.offer_ghost(&name, track));
    }
    let best = if help == Help::Assisted { "assisted best" } else { "best" };
    match context.saves.scores.change(|scores| scores.finish_level(&name, record, help)) {
        Some(before) if before.seconds <= record.seconds => format!("Your {best} is {}", clock(before.seconds)),
        Some(before) => format!("A new {best}, by {:.2} s", before.seconds - record.seconds),
        None if help == Help::Assisted => "Your first assisted time".into(),
        None => "Your first time through".into(),
    }
}

impl Finish {
    pub fn new(session: &Session, time: Seconds, context: &mut Context) -> Self {
        let pickups = session.sim.stage.parts.zones.pickups(&session.sim.progress);
        let remark = if session.counts {
            keep(session, LevelRecord { seconds: time.0, pickups: pickups.0 }, context)
        } else {
            "Scripted and workbench runs are not saved".into()
        };
        Self { menu: Menu::wary(), since: context.now, time, pickups, remark }
    }

    pub fn frame(&mut self, scene: &Scene, context: &mut Context) -> Option<Resolution> {
        if context.now - self.since < CHEER {
            return None;
        }
        let next = context.game.after(scene);
        let is_the_end = next.is_none() && context.launch.owner != Owner::Surefoot;
        let labels: Vec<&str> = next.iter().map(|_| "Next level").chain(["Play again", "All levels"]).collect();
        let (title, items) = (
            if is_the_end { "The end!" } else { "Level done!" },
            Vec::from_iter(labels.iter().copied().map(Item::new)),
        );
        let gems = Some(self.pickups)
            .filter(|(_, hidden)| *hidden > 0)
            .map(|(found, hidden)| format!("{found} of {hidden} gems"));
        let page = Page::new(title, [clock(self.time.0), self.remark.clone()].into_iter().chain(gems));
        let choice = self.menu.show(context, &page, &items, |Context { canvas, .. }| {
            let room = draw_board(canvas, title, Vector::new(440.0, 284.0 + 52.0 * labels.len() as f32));
            let row = |y: f32| Point::new(room.centre().x, room.min.y + y);
            canvas.text(clock(self.time.0), row(26.0), 52.0, Align::Centre, CREAM);
            canvas.text(&self.remark, row(74.0), 19.0, Align::Centre, STEEL);
            match self.pickups {
                (found, hidden) if hidden > MOST_GEMS => {
                    canvas.text(format!("{found} of {hidden} gems"), row(126.0), 26.0, Align::Centre, TEAL)
                }
                (found, hidden) => (0..hidden).for_each(|gem| {
                    let at = row(126.0) + Vector::x() * 50.0 * (gem as f32 - (hidden - 1) as f32 / 2.0);
                    canvas.icon(
                        Sprite::named("things/gem"),
                        at,
                        42.0,
                        if gem < found { WHITE } else { WHITE.faded(0.18) },
                    );
                }),
            }
            Area::new(room.min.x, room.min.y + 176.0, room.size().x, 52.0)
        });
        match (choice, &next) {
            (Some(Choice::Chosen(0)), Some(next)) => {
                Some(Resolution::Leave(go_to(levels::open(next, context), context)))
            }
            (Some(Choice::Chosen(index)), _) if index == labels.len() - 2 => Some(Resolution::Restart),
            (Some(_), _) => Some(Resolution::Leave(Next::Open(levels::menu(context)))),
            (None, _) => context.controls.pressed(Action::Restart).then_some(Resolution::Restart),
        }
    }
}
