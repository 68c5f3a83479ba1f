//! The list of songs, with the bot running the chosen one behind it.

use super::conductor::Speed;
use super::play;
use crate::app::Context;
use crate::app::menu::{Choice, Item, Menu, Page};
use crate::app::screens::{Next, Screen, built_in, calibration, go_to};
use crate::app::session::Session;
use crate::draw::colour::*;
use crate::draw::{Align, Area, font};
use crate::physics::{Point, Vector};
use crate::scene::Scene;

/// From easy to hard.
const SONGS: [&str; 3] = ["beat/lantern-walk.toml", "beat/rooftop-skip.toml", "beat/midnight-express.toml"];

const BOARD: Vector = Vector::new(470.0, 530.0);

#[derive(Clone, Copy)]
enum Row {
    Song(usize),
    Speed,
    Calibrate,
    Back,
}

struct Songs {
    scenes: Vec<Scene>,
    speed: Speed,
    menu: Menu,
    /// A song's place in the list, and the bot's run of it.
    preview: Option<(usize, Session)>,
}

pub(crate) fn menu(context: &mut Context) -> Box<dyn Screen> {
    context.sound.play_loop(None);
    let mut scenes = Vec::new();
    for path in SONGS {
        match built_in(path, context) {
            Ok(scene) => scenes.push(scene),
            Err(error) => context.notices.push(error.to_string()),
        }
    }
    Box::new(Songs { scenes, speed: Speed::FULL, menu: Menu::default(), preview: None })
}

impl Songs {
    fn draw_preview(&mut self, context: &mut Context) {
        let wanted = self.menu.selected;
        let is_showing = self.preview.as_ref().is_some_and(|(song, session)| *song == wanted && !session.sim.is_over());
        if let Some(scene) = self.scenes.get(wanted).filter(|_| !is_showing) {
            let session = Session::scenery(Scene { autoplay: true, ..scene.clone() }.into());
            self.preview = session.ok().map(|session| (wanted, session));
        }
        if let Some((_, session)) = &mut self.preview {
            if !session.sim.is_over() {
                session.advance(context);
            }
            session.draw(context);
        }
    }

    /// A row's item, and what is said of it while it is selected.
    fn describe(&self, row: Row, context: &Context) -> (Item, &str) {
        match row {
            Row::Song(index) => {
                let Scene { name, about, .. } = &self.scenes[index];
                let best = context.saves.scores.board(name).first().map(|record| format!("best {}", record.score));
                (Item::showing(name, best.unwrap_or_default()), about)
            }
            Row::Speed => {
                (Item::stepper("Speed", self.speed.to_string()), "Slow a song down to learn it. Scores count at 1x.")
            }
            Row::Calibrate => (
                Item::showing("Calibrate", format!("{:+} ms", context.saves.settings.audio_offset_ms)),
                "Tap along, so that the game learns how late your speakers are.",
            ),
            Row::Back => (Item::new("Back"), "To the title menu."),
        }
    }
}

impl Screen for Songs {
    fn frame(&mut self, context: &mut Context) -> Next {
        self.draw_preview(context);
        let rows: Vec<Row> =
            (0..self.scenes.len()).map(Row::Song).chain([Row::Speed, Row::Calibrate, Row::Back]).collect();
        let (items, hints): (Vec<Item>, Vec<&str>) = rows.iter().map(|row| self.describe(*row, context)).unzip();
        let hint = hints[self.menu.selected].to_owned();
        let board = |Context { canvas, .. }: &mut Context| {
            let board = Area::around(Point::new(canvas.size.x - 30.0 - BOARD.x / 2.0, canvas.size.y / 2.0), BOARD);
            canvas.panel(board, INK.faded(0.92));
            canvas.outline(board.rounded(12.0), 3.0, WOOD_LIGHT);
            canvas.text("Beat", Point::new(board.centre().x, board.min.y + 52.0), 46.0, Align::Centre, MUSTARD);
            for (row, line) in font::wrap(&hint, 18.0, BOARD.x - 60.0).into_iter().enumerate() {
                let at = Point::new(board.centre().x, board.max.y - 62.0 + 24.0 * row as f32);
                canvas.text(line, at, 18.0, Align::Centre, STEEL);
            }
            Area::new(board.min.x + 20.0, board.min.y + 104.0, BOARD.x - 40.0, 52.0)
        };
        match self.menu.show(context, &Page::titled("Beat"), &items, board) {
            Some(Choice::Chosen(index)) => match rows[index] {
                Row::Song(song) => go_to(play::open(self.scenes[song].clone().into(), self.speed, context), context),
                Row::Calibrate => Next::Open(calibration::open_for(menu, context)),
                Row::Speed | Row::Back => Next::Title,
            },
            Some(Choice::Adjusted(_, step)) => {
                self.speed = self.speed.stepped(step);
                Next::Stay
            }
            Some(Choice::Back) => Next::Title,
            None => Next::Stay,
        }
    }
}
