//! Records which parts of a level a search has reached.

use std::collections::{BTreeMap, BTreeSet};

use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};
use surefoot_schema::SceneError;

use super::buttons::ButtonSet;
use super::player;

/// The side of a coverage cell, in metres. Lowering it gives a finer map, but costs memory and makes exploring last
/// longer.
pub(super) const CELL_SIZE: f32 = 0.5;
/// The most cells that are recorded, so that an endless world cannot fill the memory.
const MAX_CELLS: usize = 1_000_000;

/// The grid cells that the centre of the player's body has visited, each as `[row, column]`.
pub type VisitedCells = BTreeSet<[i32; 2]>;

#[derive(Clone, Default)]
pub struct Coverage {
    pub(super) visited: VisitedCells,
    /// The zone indices of the pickups that were touched.
    pub(super) pickups: BTreeSet<usize>,
    /// The indices of the switches that were ever on.
    pub(super) switches: BTreeSet<usize>,
    /// Whether the player ever touched a goal, which was then locked.
    pub(super) has_reached_goal: bool,
    /// The greatest height of the feet in each column of cells.
    pub(super) column_tops: BTreeMap<i32, f32>,
    /// The greatest height of the feet, in metres.
    pub highest: Option<f32>,
    /// The greatest horizontal speed, in m/s.
    pub fastest: f32,
    /// The least heuristic distance so far, and where the feet were then.
    pub(super) nearest: Option<(f32, Point)>,
    pub(super) nearest_route: Vec<ButtonSet>,
    /// The files of the other rooms that were entered. The places above are those of the first room only.
    pub(super) other_rooms: BTreeSet<String>,
    /// The keys that scripts kept and the names that they emitted, on any try.
    pub(super) achievements: BTreeSet<String>,
    /// The error of a script that failed, which ends the search. `nearest_route` then leads to it.
    pub script_failure: Option<SceneError>,
}

impl Coverage {
    pub(super) fn record(&mut self, sim: &Simulation) {
        let (feet, velocity) = (player(sim).feet(), player(sim).velocity());
        let middle = feet + Vector::y() * player(sim).tuning().size.y / 2.0;
        self.visited.insert([middle.y, middle.x].map(|part| (part / CELL_SIZE).floor() as i32));
        self.switches.extend(sim.stage.signals.active_switches());
        self.raise((feet.x / CELL_SIZE).floor() as i32, feet.y);
        self.highest = Some(self.highest.map_or(feet.y, |highest| highest.max(feet.y)));
        self.fastest = self.fastest.max(velocity.x.abs());
    }

    fn raise(&mut self, column: i32, height: f32) {
        self.column_tops.entry(column).and_modify(|top| *top = top.max(height)).or_insert(height);
    }

    /// Merges everything from `other` except its nearest place and the route to that place.
    pub(super) fn merge(&mut self, other: &Self) {
        self.visited.extend(other.visited.iter().take(MAX_CELLS.saturating_sub(self.visited.len())));
        self.other_rooms.extend(other.other_rooms.iter().cloned());
        self.achievements.extend(other.achievements.iter().cloned());
        self.script_failure = self.script_failure.take().or_else(|| other.script_failure.clone());
        self.pickups.extend(&other.pickups);
        self.switches.extend(&other.switches);
        self.has_reached_goal |= other.has_reached_goal;
        other.column_tops.iter().for_each(|(column, top)| self.raise(*column, *top));
        self.highest = self.highest.into_iter().chain(other.highest).reduce(f32::max);
        self.fastest = self.fastest.max(other.fastest);
    }

    /// Where the nearest try was, if the search stayed in one room.
    pub fn nearest(&self) -> Option<Point> {
        self.nearest.filter(|_| self.other_rooms.is_empty() && self.script_failure.is_none()).map(|(_, at)| at)
    }
}
