//! The title menu, with a bot playing its first game behind it.

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Sprite, font};
use surefoot_engine::scene::Scene;
use surefoot_physics::{Point, Vector};

use super::scores::ScoreList;
use super::settings::{SettingsExit, SettingsMenu};
use super::{Entry, Next, Opens, Screen, built_in, calibration, go_to, levels, play};
use crate::controls::Action;
use crate::menu::{Choice, Item, Menu, Page, draw_dialog, without_quit_in_browser};
use crate::modes::MODES;
use crate::platform::IS_BROWSER;
use crate::saves::Adventure;
use crate::session::Session;
use crate::{Context, Owner};

/// The height of a row, in canvas units, if the rows leave room for that.
const ROW_HEIGHT: f32 = 46.0;

const SCORES: &Entry =
    &Entry { name: "Best scores", about: "The top five of Hoard and of each song.", opens: Opens::Scores };

const MAKE: &Entry = &Entry {
    name: "Make a level",
    about: "Build your own, and share it as a link.",
    opens: Opens::Game(|_| Next::MyLevels),
};

const LAST_ENTRIES: &[Entry] = &[
    Entry { name: "Settings", about: "Sound, screen and keys.", opens: Opens::Settings },
    Entry { name: "Quit", about: "The cat will mind the hoard.", opens: Opens::Quit },
];

const CUSTOM_GAME_ENTRIES: &[Entry] = &[
    Entry { name: "Play", about: "", opens: Opens::Game(levels::continue_game) },
    Entry { name: "Levels", about: "", opens: Opens::Menu(levels::menu) },
];

const NEW_GAME: &Entry = &Entry { name: "New game", about: "", opens: Opens::Menu(|_| Box::<NewGame>::default()) };

/// Asks before a saved game is forgotten.
#[derive(Default)]
struct NewGame(Menu);

impl Screen for NewGame {
    fn frame(&mut self, context: &mut Context) -> Next {
        let (title, text) = ("Start a new game?", "You lose what you have found. Your best times stay.");
        let items = ["Go back", "New game"].map(Item::new);
        context.canvas.fill_aliased(context.canvas.area().corners(), WALL);
        let choice = self.0.show(context, &Page::new(title, Some(text)), &items, |Context { canvas, .. }| {
            let content = draw_dialog(canvas, title, Vector::new(620.0, 280.0));
            canvas.text(text, Point::new(content.centre().x, content.min.y + 20.0), 20.0, Align::Centre, CREAM);
            Area::new(content.min.x, content.min.y + 60.0, content.size().x, 52.0)
        });
        match choice {
            Some(Choice::Chosen(1)) => levels::new_game(context),
            Some(_) => Next::Title,
            None => Next::Stay,
        }
    }
}

pub(super) struct Title {
    entries: Vec<&'static Entry>,
    /// For each entry, the name that its scene's scores are kept under.
    boards: Vec<Option<String>>,
    menu: Menu,
    settings: Option<SettingsMenu>,
    scores: Option<ScoreList>,
    demo: Option<Session>,
}

fn demo(first: &Entry, context: &Context) -> Option<Session> {
    let Opens::Scene(path) = first.opens else { return Session::background(levels::current(context).ok()?).ok() };
    let scene = built_in(path, context).ok()?;
    Session::background(Scene { autoplay: true, seed: scene.seed.wrapping_add(context.now.0 as u64), ..scene }.into())
        .ok()
}

/// Draws the game's name as large as fits in `content`.
fn draw_name(canvas: &mut Canvas, name: &str, content: Area) {
    let fits = |size: &f32| {
        let is_unbroken = name.split_whitespace().all(|word| font::width(word, *size) <= content.size().x);
        is_unbroken && font::wrap(name, *size, content.size().x).len() as f32 * size * 1.1 <= content.size().y
    };
    let size = [64.0, 52.0, 42.0, 34.0].into_iter().find(fits).unwrap_or(26.0);
    let lines: Vec<_> = font::wrap(name, size, content.size().x).into_iter().take(4).collect();
    for (row, line) in lines.iter().enumerate() {
        let at = content.centre() + Vector::y() * 1.1 * size * (row as f32 - (lines.len() - 1) as f32 / 2.0);
        canvas.text(font::fit(line, size, content.size().x), at, size, Align::Centre, MUSTARD);
    }
}

impl Title {
    pub fn new(context: &mut Context) -> Self {
        let own: Vec<&Entry> = match context.launch.owner {
            Owner::Surefoot => MODES.iter().flat_map(|mode| mode.entries).chain([MAKE, SCORES]).collect(),
            Owner::Designer | Owner::Player => {
                let Adventure { kept, place } = &*context.saves.adventure;
                let has_progress = !kept.is_empty() || place.as_ref().is_some_and(|it| it.room.is_some());
                CUSTOM_GAME_ENTRIES.iter().chain(has_progress.then_some(NEW_GAME)).collect()
            }
        };
        let demo = demo(own[0], context);
        context.sound.play_loop(demo.as_ref().and_then(|demo| demo.scene.tune.clone()));
        let entries: Vec<&Entry> = own.into_iter().chain(LAST_ENTRIES).collect();
        let board = |entry: &&Entry| match entry.opens {
            Opens::Scene(path) => built_in(path, context).ok().map(|scene| scene.name),
            _ => None,
        };
        Self {
            boards: entries.iter().map(board).collect(),
            entries,
            menu: Menu::default(),
            settings: None,
            scores: None,
            demo,
        }
    }

    fn draw_menu(&mut self, context: &mut Context) -> Option<Choice> {
        let (is_ours, game) = (context.launch.owner == Owner::Surefoot, context.game.clone());
        let about = if is_ours { self.entries[self.menu.selected].about } else { &game.about };
        let item = |(entry, board): (&&Entry, &Option<String>)| {
            let best = board.as_ref().and_then(|name| context.saves.scores.board(name).first());
            Item::showing(entry.name, best.map(|record| format!("best {}", record.score)).unwrap_or_default())
        };
        let items: Vec<_> = without_quit_in_browser(&self.entries).iter().zip(&self.boards).map(item).collect();
        let foot = format!("{} pauses a game", context.controls.label(Action::Pause));
        self.menu.show(
            context,
            &Page::new(&game.title, (!is_ours).then_some(about)),
            &items,
            |Context { canvas, .. }| {
                let centre = Point::new(if is_ours { 230.0 } else { canvas.size.x / 2.0 }, canvas.size.y / 2.0);
                let row_height = ROW_HEIGHT.min((canvas.size.y - 250.0) / items.len() as f32);
                let board = Area::around(centre, Vector::new(420.0, 232.0 + row_height * items.len() as f32));
                canvas.panel(board, INK);
                canvas.outline(board.rounded(12.0), 3.0, WOOD_LIGHT);
                let heading = Area::around(Point::new(centre.x, board.min.y + 80.0), Vector::new(372.0, 120.0));
                if is_ours {
                    canvas.icon(Sprite::named("things/logo"), heading.centre(), 102.0, WHITE);
                } else {
                    draw_name(canvas, &game.title, heading);
                }
                canvas.text(
                    font::fit(about, 18.0, 400.0),
                    Point::new(centre.x, board.max.y - 54.0),
                    18.0,
                    Align::Centre,
                    STEEL,
                );
                canvas.text(foot, Point::new(centre.x, board.max.y - 24.0), 15.0, Align::Centre, STEEL.faded(0.7));
                Area::new(board.min.x + 24.0, board.min.y + 152.0, 372.0, row_height)
            },
        )
    }
}

impl Screen for Title {
    fn frame(&mut self, context: &mut Context) -> Next {
        if let Some(session) = &mut self.demo {
            session.presenter.pan = if context.launch.owner == Owner::Surefoot { 190.0 } else { 380.0 };
            session.advance(context);
            session.draw(context);
            if session.sim.is_over() {
                self.demo = demo(self.entries[0], context);
            }
        }
        if let Some(settings) = &mut self.settings {
            match settings.frame(context) {
                Some(SettingsExit::Calibrate) => return Next::Open(calibration::open(context)),
                Some(SettingsExit::Back) => self.settings = None,
                None => {}
            }
            return Next::Stay;
        }
        if let Some(scores) = &mut self.scores {
            let is_open = scores.frame(context);
            self.scores.take_if(|_| !is_open);
            return Next::Stay;
        }
        match self.draw_menu(context) {
            Some(Choice::Chosen(index)) => match self.entries[index].opens {
                Opens::Scene(path) => {
                    return go_to(built_in(path, context).and_then(|scene| play(scene.into(), context)), context);
                }
                Opens::Menu(open) => return Next::Open(open(context)),
                Opens::Game(open) => return open(context),
                Opens::Scores => self.scores = Some(ScoreList::new()),
                Opens::Settings => self.settings = Some(SettingsMenu::with_calibration()),
                Opens::Quit => return Next::Quit,
            },
            Some(Choice::Back) if !IS_BROWSER => self.menu.selected = self.entries.len() - 1,
            _ => {}
        }
        Next::Stay
    }
}
