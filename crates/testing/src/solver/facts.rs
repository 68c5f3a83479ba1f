//! The facts that can make a state novel.
//!
//! One archive cell for each whole state would give far too many cells, so novelty is judged on single facts and on
//! pairs. Width-based planning prunes in the same way. See Lipovetzky and Geffner, "Width and Serialization of
//! Classical Planning Problems" (2012).

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;
use surefoot_engine::sim::{Hostility, Simulation};
use surefoot_engine::world::Body;
use surefoot_physics::{Point, Vector};

use super::{Problem, player};

/// The size in metres of the grid cells for the player's position. Smaller cells tell more states apart, but grow the
/// archive and spread the search more thinly. The same holds for the next two constants.
const PLAYER_CELL: Vector = Vector::new(1.0, 0.6);
/// The size of a region, in metres. It is wide and low, so that each ledge is one. Raising it merges ledges.
const REGION_CELL: Vector = Vector::new(6.0, 1.5);
/// The size in metres of the grid cells for both positions in a pair.
const PAIR_CELL: Vector = Vector::new(1.5, 1.0);
/// The size in metres of the grid cells for a body's position.
const BODY_CELL: Vector = Vector::new(0.7, 0.6);
/// The metres from the player's centre within which junk gives a fact by itself, since the player could have moved it.
/// Raising it archives motion that the player did not cause.
const BODY_RANGE: f32 = 1.2;
/// The metres from the player's centre within which a body forms a pair. Creatures form pairs at twice this distance.
/// Raising it notices further bodies, but gives more facts.
const PAIR_RANGE: f32 = 6.0;
/// The step to which the cost of pushing junk to plates is rounded. Lowering it gives more facts.
const PUSHING_STEP: f32 = 8.0;
/// The step in m/s to which junk's horizontal velocity is rounded. Lowering it gives more facts for each moving body.
const VELOCITY_STEP: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum FactKind {
    /// The player is in this grid cell, with these switches on.
    Place,
    /// The player is in this much larger grid cell, with these switches on.
    Region,
    /// This body is in this grid cell.
    Body,
    /// The player is in this grid cell while a body or a creature is in that one.
    Pair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Fact {
    pub kind: FactKind,
    digest: u64,
}

/// Hashes `numbers`. They must include no `usize`, whose width would make the search differ in a browser.
pub(super) fn digest(numbers: impl Hash) -> u64 {
    let mut hasher = FnvHasher::default();
    numbers.hash(&mut hasher);
    hasher.finish()
}

fn cell(at: Point, side: Vector) -> (i32, i32) {
    // The offset moves cell borders away from round numbers, where floors tend to lie.
    (((at.x + 0.03) / side.x).floor() as i32, ((at.y + 0.03) / side.y).floor() as i32)
}

/// A digest of the room, switches, pickups and scripts, whether the player holds a load, and how fast they swing.
fn player_state(sim: &Simulation, problem: &Problem) -> (u64, bool, i32) {
    let (player, stage) = (player(sim), &sim.stage);
    let pickups =
        stage.parts.zones.pickups_left(&sim.progress).filter(|_| problem.all_pickups).map(|(index, _)| !(index as u32));
    let state =
        stage.signals.active_switches().map(|index| index as u32).chain(pickups).fold(0, |all, one| digest((all, one)));
    // Novelty is judged afresh for each amount of pushing that is left, so that a better layout of junk is not pruned.
    let room = problem.rooms.of(sim);
    let state = digest((state, (room.heuristic.plates.work_left(sim).0 / PUSHING_STEP) as u32));
    let state =
        state ^ room.scripts.digest(sim) ^ (u64::from(room.index) << 48 | (problem.rooms.pickups(sim) as u64) << 16);
    let swing = if player.is_climbing() { (player.velocity().x / 2.5).round() as i32 } else { i32::MAX };
    (state, player.held().is_some(), swing)
}

/// The fact that the player's feet are `at` a place, with all else as it is in `sim`.
pub(super) fn place(sim: &Simulation, problem: &Problem, at: Point) -> Fact {
    place_in(player_state(sim, problem), at)
}

fn place_in(player_state: (u64, bool, i32), at: Point) -> Fact {
    Fact { kind: FactKind::Place, digest: digest((player_state, cell(at, PLAYER_CELL))) }
}

/// The facts that hold in `sim`. The first fact is the player's place.
pub(super) fn of(sim: &Simulation, problem: &Problem) -> Vec<Fact> {
    let (player, stage) = (player(sim), &sim.stage);
    let (feet, player_state) = (player.feet(), player_state(sim, problem));
    let (state, mut facts) = (player_state.0, vec![place_in(player_state, feet)]);
    let region = cell(feet, REGION_CELL);
    facts.push(Fact { kind: FactKind::Region, digest: digest((state, region)) });
    let pair = |other: u64, at, more: i32| Fact {
        kind: FactKind::Pair,
        digest: digest((player_state, cell(feet, PAIR_CELL), other, cell(at, PAIR_CELL), more)),
    };
    let middle = feet + Vector::y() * player.tuning().size.y / 2.0;
    for body in stage.world.near(middle, PAIR_RANGE).filter(|body: &Body| !body.is_fixed() && !body.def.has_custom_draw)
    {
        let ([low, high], angle_bin) =
            (body.bounds(), if body.can_move() { (body.angle() / 30.0).round() as i32 } else { 0 });
        if body.can_move() && (middle - middle.sup(&low).inf(&high)).norm() < BODY_RANGE {
            let velocity_bin = (body.velocity().x / VELOCITY_STEP).round() as i32;
            facts.push(Fact {
                kind: FactKind::Body,
                digest: digest((state, body.id.0, cell(body.at(), BODY_CELL), angle_bin, velocity_bin)),
            });
        }
        facts.push(pair(body.id.0, body.at(), angle_bin));
    }
    for (other, index) in
        stage.actors[1..].iter().zip(0u64..).filter(|(it, _)| (it.character.feet() - feet).norm() < 2.0 * PAIR_RANGE)
    {
        facts.push(pair(!index, other.character.feet(), (other.hostility == Hostility::KnockedOut).into()));
    }
    facts
}
