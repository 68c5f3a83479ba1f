//! The rooms that doors join into one level, and the estimate of the distance to a win across them.

use std::sync::Arc;

use surefoot_engine::scene::Scene;
use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};

use super::heuristic::Heuristic;
use super::scripted::ScriptFacts;

/// The most rooms that get an estimate. Each costs a grid, and the search is blind in the others.
const MAX_ROOMS: usize = 64;
/// The metres that a door adds. It must be above 0, or a way back would look as good as the way on.
const DOOR_COST: f32 = 10.0;
/// The metres that each achievement of a script is worth. Raising it makes the search collect all that it can first.
const ACHIEVEMENT_VALUE: f32 = 20.0;

pub(super) struct Room {
    scene: Arc<Scene>,
    pub index: u32,
    pub heuristic: Heuristic,
    pub scripts: ScriptFacts,
    /// The estimated metres to a win from where this room is left.
    beyond: f32,
}

pub(super) struct Rooms {
    /// The room in which the level starts comes first.
    all: Vec<Room>,
    counts_pickups: bool,
}

struct Door {
    at: Option<Point>,
    /// The index of the room behind it.
    behind: usize,
    /// Where the feet arrive there, measured from that room's own start.
    arrival: Vector,
}

/// The start and the doors of each room that `start` leads to.
fn discover(start: &Simulation) -> Vec<(Simulation, Vec<Door>)> {
    let mut rooms = vec![(start.clone(), Vec::new())];
    for index in (0..).take(MAX_ROOMS) {
        let Some(sim) = rooms.get(index).map(|(sim, _)| sim.clone()) else { break };
        for (thing, level, texts) in sim.stage.parts.scripts.doors(&sim.scene) {
            // A room that does not load is a failure of its door's script, if the search gets there.
            let Some(scene) = start.room(level).ok().filter(|scene| scene.player.is_some()) else { continue };
            let behind = rooms.iter().position(|(it, _)| Arc::ptr_eq(&it.scene, &scene)).unwrap_or(rooms.len());
            let entrance = texts.iter().find_map(|name| scene.entrance(name));
            if behind == rooms.len() {
                let Some(room) = Simulation::new(scene).ok().filter(|_| behind < MAX_ROOMS) else { continue };
                rooms.push((room, Vec::new()));
            }
            let arrival = entrance.map(|at| at - super::feet(&rooms[behind].0)).unwrap_or_default();
            let at = thing.bounds(&sim).map(|[low, high]| nalgebra::center(&low, &high));
            rooms[index].1.push(Door { at, behind, arrival });
        }
    }
    rooms
}

impl Rooms {
    pub async fn new(start: &Simulation, all_pickups: bool) -> Self {
        let found = discover(start);
        let mut all = Vec::from_iter(found.iter().map(|_| None::<Room>));
        // The estimated metres to a win from the start of each room that has been measured.
        let mut from_start = vec![f32::MAX; found.len()];
        // The room that is nearest to a win is measured next, as in Dijkstra's algorithm.
        loop {
            let can_win =
                |sim: &Simulation| sim.stage.parts.zones.goals().next().is_some() || sim.scene.scripts.can_finish();
            let through = |door: &Door| {
                let left = |room: &Room| room.beyond + room.heuristic.distance(&found[door.behind].0, door.arrival);
                all[door.behind].as_ref().map_or(f32::MAX, |room| left(room) + DOOR_COST)
            };
            let onward = |index: usize| match &found[index] {
                (sim, _) if can_win(sim) => 0.0,
                (_, doors) => doors.iter().map(through).fold(f32::MAX, f32::min),
            };
            let waiting = (0..found.len()).filter(|index| all[*index].is_none()).map(|index| (index, onward(index)));
            let Some((index, beyond)) = waiting.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (sim, doors) = &found[index];
            let leads_on = |door: &&Door| !can_win(sim) && through(door) == beyond && beyond < f32::MAX;
            let exits = doors.iter().filter(leads_on).filter_map(|door| door.at);
            let targets = Vec::from_iter(sim.stage.parts.zones.goals().chain(exits));
            let heuristic = Heuristic::new(sim, all_pickups, &targets).await;
            // A room with no way on is a side room, which is worth as much as the furthest of the others.
            let furthest = || from_start.iter().copied().filter(|it| *it < f32::MAX).fold(0.0, f32::max);
            let beyond = if beyond < f32::MAX { beyond } else { furthest() };
            from_start[index] = beyond + heuristic.distance(sim, Vector::zeros());
            let (scene, scripts) = (sim.scene.clone(), ScriptFacts::new(sim).await);
            all[index] = Some(Room { scene, index: index as u32, heuristic, scripts, beyond });
        }
        let counts_pickups = found.iter().any(|(sim, _)| sim.scene.scripts.calls("pickups"));
        Self { all: all.into_iter().flatten().collect(), counts_pickups }
    }

    pub fn of(&self, sim: &Simulation) -> &Room {
        self.all.iter().find(|room| Arc::ptr_eq(&room.scene, &sim.scene)).unwrap_or(&self.all[0])
    }

    /// The pickups that have been collected in all rooms, if a script cares how many they are.
    pub fn pickups(&self, sim: &Simulation) -> usize {
        if self.counts_pickups { sim.pickups_collected() } else { 0 }
    }

    /// The estimated metres left to a win, if the player's feet were moved by `shift`. Achievements can make it negative.
    pub fn distance(&self, sim: &Simulation, shift: Vector) -> f32 {
        let room = self.of(sim);
        let achievements = self.pickups(sim) as f32 + super::scripted::achievements(sim);
        room.heuristic.distance(sim, shift) + room.beyond - ACHIEVEMENT_VALUE * achievements
    }
}
