//! The title menu, with a bot playing its first game behind it.

use surefoot_draw::{Align, msg, tr};
use surefoot_engine::scene::Scene;

use super::scores::ScoreList;
use super::settings::{SettingsExit, SettingsMenu};
use super::{Entry, Next, Opens, Screen, built_in, calibration, credits, go_to, levels, play};
use crate::menu::{Choice, Confirmation, Dialog, Item, Menu, draw_backdrop, without_quit_in_browser};
use crate::modes::MODES;
use crate::platform::IS_BROWSER;
use crate::saves::Adventure;
use crate::session::Session;
use crate::{Context, Owner};

const SCORES: &Entry =
    &Entry { name: msg("Best scores"), about: msg("The top five of Hoard and of each song."), opens: Opens::Scores };

const MAKE: &Entry = &Entry {
    name: msg("Make a level"),
    about: msg("Build your own, and share it as a link."),
    opens: Opens::Game(|_| Next::MyLevels),
};

const LAST_ENTRIES: &[Entry] = &[
    Entry { name: msg("Settings"), about: msg("Sound, screen, language and keys."), opens: Opens::Settings },
    Entry { name: msg("Quit"), about: msg("The cat will mind the hoard."), opens: Opens::Quit },
];

const CUSTOM_GAME_ENTRIES: &[Entry] = &[
    Entry { name: msg("Play"), about: "", opens: Opens::Game(levels::continue_game) },
    Entry { name: msg("Levels"), about: "", opens: Opens::Menu(levels::menu) },
];

const CREDITS: &Entry = &Entry { name: msg("Credits"), about: "", opens: Opens::Menu(credits::open) };

const NEW_GAME: &Entry = &Entry { name: msg("New game"), about: "", opens: Opens::Menu(NewGame::open) };

/// Asks before a saved game is forgotten.
struct NewGame(Confirmation);

impl NewGame {
    fn open(_: &mut Context) -> Box<dyn Screen> {
        let consequence = msg("You lose what you have found. Your records stay.");
        Box::new(Self(Confirmation::new(msg("Start a new game?"), consequence, msg("New game"))))
    }
}

impl Screen for NewGame {
    fn frame(&mut self, context: &mut Context) -> Next {
        draw_backdrop(context);
        self.0
            .frame(context)
            .map_or(Next::Stay, |is_sure| if is_sure { levels::new_game(context) } else { Next::Title })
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

impl Title {
    pub fn new(context: &mut Context) -> Self {
        let own: Vec<&Entry> = match context.launch.owner {
            Owner::Surefoot => MODES.iter().flat_map(|mode| mode.entries).chain([MAKE, SCORES]).collect(),
            Owner::Designer | Owner::Player => {
                let Adventure { kept, place } = &*context.saves.adventure;
                let has_progress = !kept.is_empty() || place.as_ref().is_some_and(|it| it.room.is_some());
                let credits = (!context.game.look.credits.is_empty()).then_some(CREDITS);
                CUSTOM_GAME_ENTRIES.iter().chain(has_progress.then_some(NEW_GAME)).chain(credits).collect()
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
        let item = |(entry, board): (&&Entry, &Option<String>)| {
            let best = board.as_ref().and_then(|name| context.saves.scores.board(name).first());
            Item::showing(
                entry.name,
                best.map(|record| tr!(context, "best {score}", score = record.score)).unwrap_or_default(),
            )
        };
        let items: Vec<_> = without_quit_in_browser(&self.entries).iter().zip(&self.boards).map(item).collect();
        let dialog = game.look.title_picture.clone().map_or_else(|| Dialog::new(&game.title), Dialog::with_logo);
        let dialog = match is_ours {
            true => dialog.footnote(self.entries[self.menu.selected].about).beside_scene(Align::Left),
            false => dialog.remark(&game.about).beside_scene(Align::Centre),
        };
        self.menu.show(context, dialog, &items)
    }
}

impl Screen for Title {
    fn frame(&mut self, context: &mut Context) -> Next {
        context.is_new_second().then(|| context.saves.refresh());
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
                Opens::Scores => self.scores = Some(ScoreList::default()),
                Opens::Settings => self.settings = Some(SettingsMenu::with_calibration()),
                Opens::Quit => return Next::Quit,
            },
            Some(Choice::Back) if !IS_BROWSER => self.menu.selected = self.entries.len() - 1,
            _ => {}
        }
        Next::Stay
    }
}
