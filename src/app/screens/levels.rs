//! The list of a game's levels, over a view of the one that is selected.

use std::sync::Arc;

use super::{Next, Opened, Screen, go_to, play};
use crate::app::Context;
use crate::app::menu::{Choice, Item, Menu, Page, draw_board};
use crate::app::saves::{Help, LevelRecord};
use crate::app::session::Session;
use crate::draw::colour::STEEL;
use crate::draw::{Align, Area, font};
use crate::keys::{Location, Read};
use crate::physics::{Point, Vector};
use crate::scene::Scene;

const ROW: f32 = 52.0;

/// A longer list scrolls.
const MOST_ROWS: usize = 9;

struct LevelList {
    levels: Vec<Arc<Scene>>,
    menu: Menu,
    preview: Option<Session>,
}

/// The level without its recorded solution.
pub(crate) fn unsolved(scene: &Scene) -> Arc<Scene> {
    Arc::new(Scene { inputs: Vec::new(), ..scene.clone() })
}

pub(crate) fn clock(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

fn load(location: &Location, context: &Context) -> Read<Arc<Scene>> {
    let mut scene = Scene::load(location.clone())?.unless_blank()?;
    (context.launch.adjust)(&mut scene).map(|()| unsolved(&scene))
}

pub(crate) fn open(location: &Location, context: &mut Context) -> Opened {
    play(load(location, context)?, context)
}

/// What the list says beside a level.
fn standing(level: &Scene, context: &Context) -> String {
    let (name, scores) = (context.game.record_name(level), &context.saves.scores);
    let Some((LevelRecord { seconds, pickups }, help)) = scores.level(&name) else {
        return if scores.is_behind(&name) { "skipped" } else { "" }.into();
    };
    let hidden = level.parts.zones.pickups(&Default::default()).1;
    let gems = if hidden > 0 { format!("{pickups} of {hidden} gems    ") } else { String::new() };
    format!("{}{gems}{}", if help == Help::Assisted { "assisted    " } else { "" }, clock(seconds))
}

/// The first that has been neither finished nor skipped, or else the first of all.
pub(super) fn current(context: &Context) -> Read<Arc<Scene>> {
    let levels = &context.game.levels;
    let is_open = |level: &&Location| !context.saves.scores.is_behind(&level.name_from(context.game.location.path()));
    load(levels.iter().find(is_open).unwrap_or(&levels[0]), context)
}

pub(crate) fn menu(context: &mut Context) -> Box<dyn Screen> {
    let loaded: Vec<_> = context.game.levels.iter().map(|level| load(level, context)).collect();
    let report = |level: Read<_>| level.map_err(|error| context.notices.push(error.in_one_line())).ok();
    let levels: Vec<_> = loaded.into_iter().filter_map(report).collect();
    let is_open = |level: &Arc<Scene>| !context.saves.scores.is_behind(&context.game.record_name(level));
    let selected = levels.iter().position(is_open).unwrap_or(0);
    Box::new(LevelList { levels, menu: Menu::on(selected).at_most(MOST_ROWS), preview: None })
}

impl Screen for LevelList {
    fn frame(&mut self, context: &mut Context) -> Next {
        let Some(level) = self.levels.get(self.menu.selected).or(self.levels.last()).cloned() else {
            return Next::Title;
        };
        if self.preview.as_ref().is_none_or(|preview| !Arc::ptr_eq(&preview.sim.scene, &level)) {
            self.preview = Session::scenery(level.clone()).ok();
        }
        if let Some(preview) = &mut self.preview {
            preview.advance(context);
            preview.draw(context);
        }
        let item = |(level, number): (&Arc<Scene>, u32)| {
            Item::showing(format!("{number}  {}", level.name), standing(level, context))
        };
        let items: Vec<Item> = self.levels.iter().zip(1..).map(item).chain([Item::new("Back")]).collect();
        let board = |context: &mut Context| {
            let size = Vector::new(760.0, 150.0 + ROW * items.len().min(MOST_ROWS) as f32);
            let room = draw_board(&mut context.canvas, "Levels", size);
            let (about, foot) =
                (font::fit(&level.about, 18.0, room.size().x), Point::new(room.centre().x, room.max.y - 14.0));
            context.canvas.text(about, foot, 18.0, Align::Centre, STEEL);
            Area::new(room.min.x, room.min.y, room.size().x, ROW)
        };
        match self.menu.show(context, &Page::titled("Levels"), &items, board) {
            Some(Choice::Chosen(index)) if index < self.levels.len() => {
                go_to(play(self.levels[index].clone(), context), context)
            }
            Some(_) => Next::Title,
            None => Next::Stay,
        }
    }
}
