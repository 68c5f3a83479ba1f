//! The list of built-in levels, over a view of the one that is selected.

use std::sync::Arc;

use super::{clock, unsolved};
use crate::app::Context;
use crate::app::menu::{Choice, Item, Menu, draw_board};
use crate::app::screens::{Next, Screen, built_in, go_to, play};
use crate::app::session::Session;
use crate::draw::colour::STEEL;
use crate::draw::{Align, Area, font};
use crate::embedded::SCENES;
use crate::physics::{Point, Vector};
use crate::scene::Scene;

const ROW: f32 = 52.0;

struct LevelList {
    levels: Vec<Arc<Scene>>,
    menu: Menu,
    preview: Option<Session>,
}

pub(crate) fn menu(context: &mut Context) -> Box<dyn Screen> {
    let mut paths: Vec<_> =
        SCENES.get_dir("levels").into_iter().flat_map(|folder| folder.files()).map(|file| file.path()).collect();
    paths.sort();
    let levels: Vec<_> = paths
        .iter()
        .filter_map(|path| built_in(&path.to_string_lossy(), context).ok())
        .map(|scene| unsolved(&scene))
        .collect();
    let selected = levels.iter().position(|level| context.saves.scores.level(&level.name).is_none()).unwrap_or(0);
    Box::new(LevelList { levels, menu: Menu { selected }, preview: None })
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
            let hidden = level.parts.zones.pickups(&Default::default()).1;
            let best = context
                .saves
                .scores
                .level(&level.name)
                .map(|best| format!("{} of {hidden} gems    {}", best.pickups, clock(best.seconds)));
            Item::showing(format!("{number}  {}", level.name), best.unwrap_or_default())
        };
        let items: Vec<Item> = self.levels.iter().zip(1..).map(item).chain([Item::new("Back")]).collect();
        let room = draw_board(&mut context.canvas, "Levels", Vector::new(680.0, 150.0 + ROW * items.len() as f32));
        context.canvas.text(
            font::fit(&level.about, 18.0, room.size().x),
            Point::new(room.centre().x, room.max.y - 14.0),
            18.0,
            Align::Centre,
            STEEL,
        );
        match self.menu.run(context, &items, Area::new(room.min.x, room.min.y, room.size().x, ROW)) {
            Some(Choice::Chosen(index)) if index < self.levels.len() => {
                go_to(play(self.levels[index].clone(), context), context)
            }
            Some(_) => Next::Title,
            None => Next::Stay,
        }
    }
}
