//! The wait while one of the player's songs is made into a level.

use super::conductor::Speed;
use super::shelf::OwnSong;
use super::{play, songs};
use crate::app::Context;
use crate::app::menu::{Item, Menu, Page, draw_board};
use crate::app::platform::Job;
use crate::app::screens::{Next, Screen};
use crate::draw::colour::*;
use crate::draw::{Align, Area, font};
use crate::keys::{Read, SceneError};
use crate::physics::{Point, Vector};
use crate::scene::Scene;
use crate::slices::Gauge;

enum State {
    Working(Job<Read<(Scene, Vec<String>)>>),
    Refused(String),
}

struct Listening {
    title: String,
    state: State,
    gauge: Gauge,
    practice: (Speed, Option<usize>),
    menu: Menu,
}

pub(super) fn open(song: OwnSong, speed: Speed, section: Option<usize>, context: &mut Context) -> Box<dyn Screen> {
    context.sound.stop_music();
    let (gauge, difficulty, title) = (Gauge::default(), songs::difficulty(context), song.title.clone());
    let progress = gauge.clone();
    let state = State::Working(Job::start(async move || song.level(difficulty, &progress).await));
    Box::new(Listening { title, state, gauge, practice: (speed, section), menu: Menu::default() })
}

impl Listening {
    fn start(&self, level: Option<Read<(Scene, Vec<String>)>>, context: &mut Context) -> Read<Box<dyn Screen>> {
        let (mut scene, warnings) =
            level.ok_or_else(|| SceneError::plain("the work of listening could not be done"))??;
        context.notices.extend(warnings.into_iter().map(|warning| format!("{}: {warning}", self.title)));
        (context.launch.adjust)(&mut scene)?;
        play::open(scene.into(), self.practice.0, self.practice.1, context)
    }
}

impl Screen for Listening {
    fn frame(&mut self, context: &mut Context) -> Next {
        if let State::Working(job) = &mut self.state
            && let Some(level) = job.poll()
        {
            match self.start(level, context) {
                Ok(screen) => return Next::Open(screen),
                Err(error) => self.state = State::Refused(error.message().into()),
            }
        }
        let (title, words, share) = match &self.state {
            State::Working(_) => ("Listening", &self.title, Some(self.gauge.share())),
            State::Refused(cause) => ("No level", cause, None),
        };
        let page = Page::new(title, [words.clone()].into_iter().chain(share.map(|it| format!("{:.0}%", 100.0 * it))));
        context
            .canvas
            .fill_flush(Area::around(Point::from(context.canvas.size / 2.0), context.canvas.size).rounded(0.0), WALL);
        let choice = self.menu.show(context, &page, &[Item::new("Songs")], |Context { canvas, .. }| {
            let lines = font::wrap(words, 22.0, 640.0);
            let room = draw_board(canvas, title, Vector::new(720.0, 230.0 + 30.0 * lines.len() as f32));
            for (row, line) in lines.into_iter().enumerate() {
                let at = Point::new(room.centre().x, room.min.y + 14.0 + 30.0 * row as f32);
                canvas.text(line, at, 22.0, Align::Centre, CREAM);
            }
            if let Some(share) = share {
                let bar =
                    |share: f32| Area::new(room.min.x + 40.0, room.max.y - 92.0, share * (room.size().x - 80.0), 14.0);
                canvas.panel(bar(1.0), WALL_LIGHT);
                canvas.panel(bar(share.max(0.03)), MUSTARD);
            }
            Area::new(room.centre().x - 160.0, room.max.y - 56.0, 320.0, 52.0)
        });
        choice.map_or(Next::Stay, |_| Next::Open(songs::menu(context)))
    }
}
