//! The title menu, with a bot playing its first game behind it.

use std::sync::LazyLock;

use super::settings::{Exit, SettingsMenu};
use super::{Entry, Next, Opens, Screen, built_in, calibration, go_to, play};
use crate::app::Context;
use crate::app::menu::{Choice, Item, Menu, quittable};
use crate::app::platform::IS_BROWSER;
use crate::app::session::Session;
use crate::draw::colour::*;
use crate::draw::{Align, Area, Sprite};
use crate::modes::LISTINGS;
use crate::physics::{Point, Vector};
use crate::scene::Scene;

const LAST_ENTRIES: &[Entry] = &[
    Entry { name: "Settings", about: "Sound, screen and keys.", opens: Opens::Settings },
    Entry { name: "Quit", about: "The cat will mind the hoard.", opens: Opens::Quit },
];

static ENTRIES: LazyLock<Vec<&Entry>> =
    LazyLock::new(|| LISTINGS.iter().flat_map(|listing| listing.entries).chain(LAST_ENTRIES).collect());

pub(super) struct Title {
    menu: Menu,
    settings: Option<SettingsMenu>,
    demo: Option<Session>,
}

fn demo(context: &Context) -> Option<Session> {
    let Opens::Scene(path) = ENTRIES[0].opens else { return None };
    let scene = built_in(path, context).ok()?;
    Session::scenery(Scene { autoplay: true, seed: scene.seed.wrapping_add(context.now.0 as u64), ..scene }.into()).ok()
}

impl Title {
    pub fn new(context: &mut Context) -> Self {
        context.sound.play_loop("attic");
        Self { menu: Menu::default(), settings: None, demo: demo(context) }
    }

    fn draw_menu(&mut self, context: &mut Context) -> Option<Choice> {
        let canvas = &mut context.canvas;
        let board = Area::around(Point::new(230.0, canvas.size.y / 2.0), Vector::new(420.0, 616.0));
        canvas.panel(board, INK);
        canvas.outline(board.rounded(12.0), 3.0, WOOD_LIGHT);
        canvas.icon(Sprite::named("things/logo"), Point::new(board.centre().x, board.min.y + 80.0), 102.0, WHITE);
        canvas.text(
            ENTRIES[self.menu.selected].about,
            Point::new(board.centre().x, board.max.y - 38.0),
            18.0,
            Align::Centre,
            STEEL,
        );
        let best = |name: &str| {
            context.saves.scores.board(name).first().map(|record| format!("best {}", record.score)).unwrap_or_default()
        };
        let items: Vec<_> = ENTRIES.iter().map(|entry| Item::showing(entry.name, best(entry.name))).collect();
        self.menu.run(context, quittable(&items), Area::new(board.min.x + 24.0, board.min.y + 152.0, 372.0, 56.0))
    }
}

impl Screen for Title {
    fn frame(&mut self, context: &mut Context) -> Next {
        if let Some(session) = &mut self.demo {
            session.presenter.pan = 190.0;
            session.advance(context);
            session.draw(context);
            if session.sim.is_over() {
                self.demo = demo(context);
            }
        }
        if let Some(settings) = &mut self.settings {
            match settings.frame(context) {
                Some(Exit::Calibrate) => return Next::Open(calibration::open(context)),
                Some(Exit::Back) => self.settings = None,
                None => {}
            }
            return Next::Stay;
        }
        match self.draw_menu(context) {
            Some(Choice::Chosen(index)) => match ENTRIES[index].opens {
                Opens::Scene(path) => {
                    return go_to(built_in(path, context).and_then(|scene| play(scene.into(), context)), context);
                }
                Opens::Menu(open) => return Next::Open(open(context)),
                Opens::Settings => self.settings = Some(SettingsMenu::with_calibration()),
                Opens::Quit => return Next::Quit,
            },
            Some(Choice::Back) if !IS_BROWSER => self.menu.selected = ENTRIES.len() - 1,
            _ => {}
        }
        Next::Stay
    }
}
