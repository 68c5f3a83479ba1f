//! The level menu: the game's map, or a list over a preview of the selected level.

use std::sync::Arc;

use surefoot_draw::{Align, Area, Canvas, msg};
use surefoot_engine::game::MenuColours;
use surefoot_engine::scene::{Arrival, Scene};
use surefoot_files::Location;
use surefoot_modes::LOADER;
use surefoot_physics::Point;
use surefoot_schema::Read;
use surefoot_time::Seconds;

use super::level_map::MapLayout;
use super::progress::LevelProgress;
use super::{Next, Opened, Screen, cutscene, go_to, play, rejoin};
use crate::Context;
use crate::menu::{Choice, Dialog, Item, Menu};
use crate::saves::{Adventure, Assistance, Place};
use crate::session::{Journey, Session};

struct LevelList {
    levels: Vec<Arc<Scene>>,
    menu: Menu,
    preview: Option<Session>,
}

/// The level without its recorded solution.
fn load_with(location: &Location, arrival: Arrival, context: &Context) -> Read<Arc<Scene>> {
    let mut scene = LOADER.load(location.clone())?.reject_if_blank()?;
    (context.launch.adjust)(&mut scene).map(|()| Scene { inputs: Vec::new(), arrival, ..scene }.into())
}

/// The level as it starts in the saved game.
fn load(location: &Location, context: &Context) -> Read<Arc<Scene>> {
    load_with(location, Arrival::at_start(context.saves.adventure.kept.clone()), context)
}

pub(crate) fn open(location: &Location, arrival: Arrival, context: &mut Context) -> Opened {
    play(load_with(location, arrival, context)?, context)
}

/// The level that follows the one being played. A door may have led into a later one of the game's levels.
pub(crate) fn after(session: &Session, context: &Context) -> Option<Location> {
    let is_level = context.game.lists(&session.scene) || session.scene.next.is_some();
    context.game.after(if is_level { &session.scene } else { session.level() })
}

/// Saves that play goes on at the start of `level`. A game that keeps nothing goes by its records instead.
pub(crate) fn save_place(level: Option<&Location>, context: &mut Context) {
    let place = level.map(|it| Place { level: it.name_from(context.game.location.path()), ..Place::default() });
    if *context.saves.adventure != Adventure::default() {
        context.saves.adventure.change(|saved| saved.place = place);
    }
}

/// The level in which play stopped, unless the game no longer has it.
fn saved_level(context: &Context) -> Option<Arc<Scene>> {
    let level = context.game.location.sibling(&context.saves.adventure.place.as_ref()?.level);
    load(&level.normalised(), context).ok()
}

/// The room in which play stopped, if the player had gone through a door.
fn saved_room(context: &Context) -> Option<Session> {
    let Adventure { kept, place } = Adventure::clone(&context.saves.adventure);
    let Place { room, entry, seconds, is_assisted, .. } = place?;
    let room = load_with(&context.game.location.sibling(&room?).normalised(), Arrival { kept, entry }, context).ok()?;
    let mut session =
        Session::in_room(room, Journey { level: saved_level(context)?, elapsed: Seconds(seconds) }).ok()?;
    session.assistance = if is_assisted { Assistance::Assisted } else { Assistance::Unassisted };
    Some(session)
}

/// Forgets what has been kept, and plays the first level. The records stay.
pub(super) fn new_game(context: &mut Context) -> Next {
    let level = context.game.levels[0].name_from(context.game.location.path());
    let place = Some(Place { level, ..Place::default() });
    context.saves.adventure.change(|saved| *saved = Adventure { place, ..Adventure::default() });
    continue_game(context)
}

/// Plays `level`. The opening cutscene comes first, if this is the first level and it has not been passed.
fn begin(level: Arc<Scene>, context: &mut Context) -> Next {
    let game = context.game.clone();
    let is_first = level.source.location == game.levels[0] && !LevelProgress::at(&level, context).is_passed;
    // The level starts afresh, so what was collected on another visit is back.
    if context.saves.adventure.kept != level.arrival.kept || context.saves.adventure.place.is_some() {
        let place = Place { level: level.source.location.name_from(game.location.path()), ..Place::default() };
        context.saves.adventure.change(|saved| {
            *saved = Adventure { kept: Arrival::at_start(saved.kept.clone()).kept, place: Some(place) }
        });
    }
    let opening = if is_first { &game.opening[..] } else { &[] };
    cutscene::play(opening, context, move |context| go_to(play(level.clone(), context), context))
}

pub(super) fn continue_game(context: &mut Context) -> Next {
    if let Some(session) = saved_room(context) {
        return go_to(rejoin(session, context), context);
    }
    match current(context) {
        Ok(level) => begin(level, context),
        Err(error) => go_to(Err(error), context),
    }
}

/// The saved level, or the first that has been neither finished nor skipped, or else the game's first level.
pub(super) fn current(context: &Context) -> Read<Arc<Scene>> {
    let levels = &context.game.levels;
    let is_open = |level: &&Location| !context.saves.scores.is_passed(&level.name_from(context.game.location.path()));
    saved_level(context).map_or_else(|| load(levels.iter().find(is_open).unwrap_or(&levels[0]), context), Ok)
}

pub(crate) fn menu(context: &mut Context) -> Box<dyn Screen> {
    let loaded: Vec<_> = context.game.levels.iter().map(|level| load(level, context)).collect();
    let report = |level: Read<_>| level.map_err(|error| context.notices.push(error.in_one_line())).ok();
    let levels: Vec<_> = loaded.into_iter().filter_map(report).collect();
    let is_open = |level: &Arc<Scene>| !context.saves.scores.is_passed(&context.game.record_name(level));
    let selected = levels.iter().position(is_open).unwrap_or(0);
    Box::new(LevelList { levels, menu: Menu::on(selected), preview: None })
}

impl Screen for LevelList {
    fn frame(&mut self, context: &mut Context) -> Next {
        let Some(level) = self.levels.get(self.menu.selected).or(self.levels.last()).cloned() else {
            return Next::Title;
        };
        context.is_new_second().then(|| context.saves.refresh());
        let (game, screen) = (context.game.clone(), context.canvas.size / context.canvas.point_size());
        // The list is used if a level failed to load, since its spot on the map would be empty.
        let map = game.map.as_ref().filter(|map| map.spots.len() == self.levels.len());
        let choice = match map.and_then(|map| Some((map, MapLayout::new(map, screen)?))) {
            Some((map, layout)) => {
                let choice = self.menu.pick(context, &layout.spots, 1.6 * layout.radius, layout.buttons);
                let levels = Vec::from_iter(self.levels.iter().map(|level| (level, LevelProgress::at(level, context))));
                context.canvas.in_points(|canvas| layout.draw(canvas, &game.look, map, &levels, self.menu.selected));
                choice
            }
            None => self.show_list(&level, context),
        };
        match choice {
            Some(Choice::Chosen(index)) if index < self.levels.len() => begin(self.levels[index].clone(), context),
            Some(_) => Next::Title,
            None => Next::Stay,
        }
    }
}

impl LevelList {
    fn show_list(&mut self, level: &Arc<Scene>, context: &mut Context) -> Option<Choice> {
        if self.preview.as_ref().is_none_or(|preview| !Arc::ptr_eq(&preview.scene, level)) {
            self.preview = Session::background(level.clone()).ok();
        }
        if let Some(preview) = &mut self.preview {
            preview.advance(context);
            preview.draw(context);
        }
        let item = |(level, number): (&Arc<Scene>, u32)| {
            let progress = LevelProgress::at(level, context);
            let detail = move |canvas: &mut Canvas, mut area: Area, colours: &MenuColours| {
                canvas.text(
                    &progress.result,
                    Point::new(area.max.x, area.centre().y),
                    16.0,
                    Align::Right,
                    colours.accent,
                );
                area.max.x -= canvas.font.width(&progress.result, 16.0);
                for counter in progress.counters() {
                    let share = Area { max: Point::new(area.max.x.min(area.min.x + 100.0), area.max.y), ..area };
                    area.min.x += counter.draw(canvas, share, Align::Left, colours.text) + 14.0;
                }
            };
            Item {
                detail: Some(Box::new(detail)),
                ..Item::new(format!("{number}  {}", context.language().get(&level.name)))
            }
        };
        let items: Vec<Item> = self.levels.iter().zip(1..).map(item).chain([Item::new(msg("Back"))]).collect();
        self.menu.show(context, Dialog::new(msg("Levels")).width(560.0).footnote(&level.about), &items)
    }
}
