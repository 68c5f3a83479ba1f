//! The song menu. The bot plays the selected song behind it.

use strum::VariantArray;
use surefoot_draw::{Align, msg, tr};
use surefoot_engine::scene::Scene;
use surefoot_modes::beat::import::{Difficulty, is_chart};

use super::conductor::Speed;
use super::own::library::{self, UserSong};
use super::{own, play};
use crate::menu::{Choice, Dialog, Item, Menu};
use crate::screens::settings::offset_text;
use crate::screens::{Next, Screen, built_in, calibration, go_to};
use crate::session::Session;
use crate::{Context, platform};

/// The built-in songs, each with its difficulty.
const SONGS: [(&str, &str); 4] = [
    ("beat/lantern-walk.toml", msg("easy")),
    ("beat/clockwork-shuffle.toml", msg("fairly easy")),
    ("beat/rooftop-skip.toml", msg("medium")),
    ("beat/midnight-express.toml", msg("hard")),
];

/// The highest section index that the menu offers to loop, since a song's sections are not known until it loads.
const MAX_SECTION: i16 = 29;

#[derive(Clone, Copy)]
enum Row {
    Song(usize),
    User(usize),
    Add,
    Remove,
    Difficulty,
    Speed,
    Loop,
    Calibrate,
    Back,
}

struct Songs {
    scenes: Vec<Scene>,
    user_songs: Vec<UserSong>,
    speed: Speed,
    looped: Option<usize>,
    menu: Menu,
    /// A song's index in the list, and the bot's run of it.
    preview: Option<(usize, Session)>,
}

pub(crate) fn menu(context: &mut Context) -> Box<dyn Screen> {
    context.sound.play_loop(None);
    let mut scenes = Vec::new();
    for (path, _) in SONGS {
        match built_in(path, context) {
            Ok(scene) => scenes.push(scene),
            Err(error) => context.notices.push(error.to_string()),
        }
    }
    let (user_songs, menu) = (library::songs(&context.saves.settings, &context.launch.files), Menu::default());
    Box::new(Songs { scenes, user_songs, speed: Speed::FULL, looped: None, menu, preview: None })
}

pub(super) fn difficulty(context: &Context) -> Difficulty {
    Difficulty::VARIANTS.get(usize::from(context.saves.settings.difficulty)).copied().unwrap_or_default()
}

pub(super) fn best(name: &str, context: &Context) -> String {
    context
        .saves
        .scores
        .board(name)
        .first()
        .map(|record| tr!(context, "best {score}", score = record.score))
        .unwrap_or_default()
}

impl Songs {
    fn draw_preview(&mut self, context: &mut Context) {
        let wanted = self.menu.selected.min(self.scenes.len().saturating_sub(1));
        let is_showing = self.preview.as_ref().is_some_and(|(song, session)| *song == wanted && !session.sim.is_over());
        if let Some(scene) = self.scenes.get(wanted).filter(|_| !is_showing) {
            let session = Session::background(Scene { autoplay: true, ..scene.clone() }.into());
            self.preview = session.ok().map(|session| (wanted, session));
        }
        if let Some((_, session)) = &mut self.preview {
            if !session.sim.is_over() {
                session.advance(context);
            }
            session.draw(context);
        }
    }

    /// A row's item, and the hint that is shown while it is selected.
    fn describe(&self, row: Row, context: &Context) -> (Item, String) {
        let (item, hint) = match row {
            Row::Song(index) => {
                let Scene { name, about, .. } = &self.scenes[index];
                let grade = SONGS[index].1;
                let facts = [context.language().get(grade), best(name, context)];
                (
                    Item::showing(name, Vec::from_iter(facts.into_iter().filter(|it| !it.is_empty())).join(", ")),
                    about.as_str(),
                )
            }
            Row::User(index) => {
                let song = &self.user_songs[index];
                let hint = match is_chart(&song.file) {
                    true => msg("One of yours, with its own difficulties."),
                    false => msg("One of yours, at the difficulty below."),
                };
                (own::item(song, difficulty(context), context), hint)
            }
            Row::Add => {
                (Item::new(msg("Add songs")), msg("Choose songs, or a chart and its audio. They stay in this browser."))
            }
            Row::Remove => (Item::new(msg("Remove a song")), msg("Take one of yours off this list.")),
            Row::Difficulty => {
                let hint = match library::folder() {
                    Some(folder) => tr!(
                        context,
                        "Drop a song or a chart on the game, or put it in {folder}",
                        folder = folder.display()
                    ),
                    None => tr!(context, "Drop a song or a chart on the game."),
                };
                let name = [msg("easy"), msg("medium"), msg("hard")][difficulty(context) as usize];
                return (Item::stepper(msg("Difficulty of your songs"), name), hint);
            }
            Row::Speed => (
                Item::stepper(msg("Speed"), self.speed.to_string()),
                msg("Slow a song down to learn it. Scores count at 1x."),
            ),
            Row::Loop => (
                Item::stepper(
                    msg("Loop section"),
                    self.looped.map_or(msg("off").into(), |section| (section + 1).to_string()),
                ),
                msg("Play from one flag to the next, over and over."),
            ),
            Row::Calibrate => (
                Item::showing(msg("Calibrate"), offset_text(context.saves.settings.audio_offset_ms, context)),
                msg("Tap along, so that the game learns how late your speakers are."),
            ),
            Row::Back => (Item::new(msg("Back")), msg("To the title menu.")),
        };
        (item, hint.into())
    }

    fn adjust(&mut self, row: Row, step: i8, context: &mut Context) {
        match row {
            Row::Difficulty => {
                let level = (difficulty(context) as u8).saturating_add_signed(step).min(Difficulty::Hard as u8);
                context.saves.settings.change(|settings| settings.difficulty = level);
            }
            Row::Loop => {
                let section = self.looped.map_or(-1, |section| section as i16) + i16::from(step);
                self.looped = section.min(MAX_SECTION).try_into().ok();
            }
            _ => self.speed = self.speed.stepped(step),
        }
    }
}

impl Screen for Songs {
    fn frame(&mut self, context: &mut Context) -> Next {
        self.draw_preview(context);
        let songs = (0..self.scenes.len()).map(Row::Song).chain((0..self.user_songs.len()).map(Row::User));
        let is_dropped = |song: &UserSong| context.saves.settings.dropped.contains(&song.file.label());
        let songs = songs.chain(platform::IS_BROWSER.then_some(Row::Add));
        let songs = songs.chain(self.user_songs.first().is_some_and(is_dropped).then_some(Row::Remove));
        let rows = Vec::from_iter(songs.chain([Row::Difficulty, Row::Speed, Row::Loop, Row::Calibrate, Row::Back]));
        let items = Vec::from_iter(rows.iter().map(|row| self.describe(*row, context).0));
        let hint = self.describe(rows[self.menu.selected], context).1;
        match self.menu.show(
            context,
            Dialog::new(msg("Beat")).width(480.0).beside_scene(Align::Right).footnote(hint),
            &items,
        ) {
            Some(Choice::Chosen(index)) => match rows[index] {
                Row::Song(song) => {
                    go_to(play::open(self.scenes[song].clone().into(), self.speed, self.looped, context), context)
                }
                Row::User(song) => {
                    Next::Open(own::open(self.user_songs[song].clone(), (self.speed, self.looped), context))
                }
                Row::Add => {
                    context.choose_files();
                    Next::Stay
                }
                Row::Remove => Next::Open(own::removal_menu(context)),
                Row::Calibrate => Next::Open(calibration::open_for(menu, context)),
                _ => Next::Title,
            },
            Some(Choice::Adjusted(index, step)) => {
                self.adjust(rows[index], step, context);
                Next::Stay
            }
            Some(Choice::Back) => Next::Title,
            None => Next::Stay,
        }
    }
}
