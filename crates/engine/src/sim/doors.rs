//! Going from one level to another through a door, with what has been kept.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use surefoot_files::Location;
use surefoot_schema::{Read, SceneError};
use surefoot_script::{Data, Values};

use super::{Input, PlayStatus, Progress, Simulation, hash};
use crate::event::Event;
use crate::parts::handles::SceneObject;
use crate::parts::{switch, zone};
use crate::scene::{Arrival, COLLECTED, Scene, is_collected_key};

/// A room's collected things are kept as a text, with one of these letters for each.
const PICKUP: char = 'x';
const KEY: char = 'k';
const NOT_COLLECTED: char = '.';

/// The level that a door leads to, and the name of the thing at which the player enters it.
#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    pub level: Location,
    pub entry: Option<String>,
}

/// The scenes that a run has been in. All its clones share them, so that a search loads each only once.
#[derive(Clone, Default)]
pub(super) struct Rooms(Arc<Mutex<BTreeMap<Location, Read<Arc<Scene>>>>>);

impl Rooms {
    fn load(&self, from: &Arc<Scene>, level: &Location) -> Read<Arc<Scene>> {
        let mut rooms = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for source in [&*from.source].into_iter().chain(&*from.bases) {
            rooms.entry(source.location.normalised()).or_insert_with(|| Ok(from.clone()));
        }
        let load = || {
            let mut scene = from.loader.load(level.normalised())?.reject_if_blank()?;
            // What a test has removed stays removed in every room that has it.
            from.without.names.iter().for_each(|name| _ = scene.exclude(name));
            Ok(scene.into())
        };
        rooms.entry(level.normalised()).or_insert_with(load).clone()
    }
}

impl Scene {
    /// The pickups and keys, which stay collected when the player comes back through a door.
    fn collectables(&self) -> Vec<(SceneObject, surefoot_physics::Point)> {
        let object = |table, (index, at)| (SceneObject { table, index }, at);
        let pickups = self
            .parts
            .zones
            .pickups_left(&Progress::default())
            .map(|it| object(zone::TABLE.table, it))
            .collect::<Vec<_>>();
        let keys = self.parts.switches.all().filter(|it| it.kind == switch::SwitchKind::Key);
        pickups.into_iter().chain(keys.map(|it| object(switch::TABLE.table, (it.index, it.at)))).collect()
    }

    /// The key under which a room's collected things are kept. It changes if they are edited, so it is never stale.
    fn collected_key(&self) -> String {
        let file = self.bases.last().unwrap_or(&self.source).location.stem();
        format!("{COLLECTED}{file}.{:08x}", hash::of(&self.collectables()) as u32)
    }

    pub(super) fn collected(&self, kept: &Values) -> Vec<SceneObject> {
        let stored = self.scripts.has_doors().then(|| kept.get(&self.collected_key())).flatten();
        let Some(Data::Text(marks)) = stored else { return Vec::new() };
        self.collectables()
            .into_iter()
            .zip(marks.chars())
            .filter(|(_, mark)| *mark != NOT_COLLECTED)
            .map(|((it, _), _)| it)
            .collect()
    }
}

impl Simulation {
    /// The values that the next level starts with, and that a saved game holds.
    pub fn kept(&self) -> Values {
        let mut kept = self.stage.parts.scripts.kept().clone();
        if self.scene.scripts.has_doors() {
            let mark = |(object, _): (SceneObject, _)| match self.progress.reached.contains(&object) {
                true if object.table == zone::TABLE.table => PICKUP,
                true => KEY,
                false => NOT_COLLECTED,
            };
            let marks = String::from_iter(self.scene.collectables().into_iter().map(mark));
            kept.extend(marks.contains([PICKUP, KEY]).then(|| (self.scene.collected_key(), Data::Text(marks))));
        }
        kept
    }

    /// The pickups that have been collected in all the rooms of this level.
    pub fn pickups_collected(&self) -> usize {
        let rooms = self.stage.parts.scripts.kept().iter().filter(|(key, _)| is_collected_key(key));
        let on_arrival: usize = rooms.filter_map(|(_, marks)| Some(marks.as_text()?.matches(PICKUP).count())).sum();
        on_arrival + self.stage.parts.zones.collected(&self.progress) - self.progress.collected_before
    }

    /// The scene that a door to `level` leads to. It is the same value each time in a run.
    pub fn room(&self, level: &Location) -> Read<Arc<Scene>> {
        self.progress.rooms.load(&self.scene, level)
    }

    /// The scene that the player has left for, and how they arrive there.
    pub fn destination(&self) -> Option<Read<(Arc<Scene>, Arrival)>> {
        let Exit { level, entry } =
            self.stage.parts.scripts.exit().filter(|_| self.progress.status == PlayStatus::Left)?;
        Some(self.room(level).and_then(|scene| {
            scene.check_entry(entry.as_deref())?;
            Ok((scene, Arrival { kept: self.kept(), entry: entry.clone() }))
        }))
    }

    /// If the player has gone through a door, goes on in the level behind it. Returns whether that happened.
    pub fn follow_door(&mut self) -> Read<bool> {
        let Some((scene, arrival)) = self.destination().transpose()? else { return Ok(false) };
        let before = std::mem::replace(self, Self::arriving(scene, &arrival)?);
        self.stage.parts.scripts.follow(before.stage.parts.scripts);
        let Progress { tick, deaths, last_input, script_log, rooms, .. } = before.progress;
        self.progress = Progress { tick, deaths, last_input, script_log, rooms, ..std::mem::take(&mut self.progress) };
        Ok(true)
    }

    /// Runs a tick, and follows any door that the player takes in it. A door that leads nowhere is a failure of its
    /// script, and the player stays.
    pub fn step_through_doors(&mut self, input: Input) -> Vec<Event> {
        let events = self.step(input);
        if let Err(error) = self.follow_door() {
            self.refuse_door(error);
        }
        events
    }

    /// Keeps the player in this level, because the one behind the door cannot be entered.
    pub fn refuse_door(&mut self, error: SceneError) {
        self.progress.status = PlayStatus::Playing;
        self.progress.script_log.fail(self.progress.tick, error);
    }
}

impl Scene {
    /// Refuses a door's `entry` if this scene has nothing of that name, or no player to enter it.
    pub fn check_entry(&self, entry: Option<&str>) -> Read<()> {
        let file = self.source.location.label();
        match entry.filter(|entry| self.entrance(entry).is_none()) {
            _ if self.player.is_none() => {
                Err(SceneError::plain(format!("a door leads to {file}, which has no player")).help("add [player]"))
            }
            Some(entry) => {
                Err(SceneError::plain(format!("a door leads to \"{entry}\" in {file}, where nothing has that name"))
                    .suggest(entry, self.thing_names()))
            }
            None => Ok(()),
        }
    }
}
