//! Looks for traps, or softlocks: states that are easy to reach, and from which no route to the goal is found.

mod cause;

use cause::Inquiry;
use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};

use super::buttons::ButtonSet;
use super::search::{Search, Until};
use super::trajectory::Trajectory;
use super::{Executor, Outcome, Problem, feet};

/// The search from a suspect gets this many times the ticks that solving the level took. Raising it reports fewer false
/// traps, but tests fewer suspects.
const BUDGET_FACTOR: u64 = 5;
/// The fewest ticks that the search from a suspect gets, if the budget allows. Raising it has the same cost as raising
/// `BUDGET_FACTOR`.
const MIN_SEARCH_TICKS: u64 = 100_000;
/// The ticks for which the player stands still in a suspect state, since a state that ends by itself is no trap.
/// Lowering it reports states that were about to end.
const IDLE_TICKS: usize = 180;
/// The most archived states that are taken as suspects. Raising it misses fewer traps, but each suspect is compared
/// with every safe layout.
const MAX_SUSPECTS: usize = 4_000;
/// The most winning routes that are kept for later searches to join. Each holds up to 40 MiB of snapshots.
const MAX_KNOWN_ROUTES: usize = 4;
/// The number of traps and undecided states after which the search stops. Raising it spends more of the budget.
const MAX_TRAPS: usize = 8;
/// The weight of a vertical difference against a horizontal one, since what has fallen is harder to bring back. Raising
/// it tests falls sooner, and sideways moves later.
const HEIGHT_WEIGHT: f32 = 4.0;
/// Layouts that differ by less than this many metres count as the same. Lowering it tests more near duplicates.
const SAME_LAYOUT_DISTANCE: f32 = 2.0;
/// The metres that each second of play takes off a suspect's priority. Raising it favours states that are reached early
/// over unusual ones.
const TIME_PENALTY: f32 = 0.15;

pub struct Trap {
    pub trajectory: Trajectory,
    /// Whether the search ran out of new places to reach. If it only ran out of ticks, the state is undecided.
    pub is_decided: bool,
    /// The name of the body, switch or player that has to be put back before the level can be finished.
    pub culprit: String,
    /// The position of the culprit, unless it has been removed.
    pub at: Option<Point>,
    /// The ticks that were spent on searching for a way out.
    pub ticks: u64,
}

/// The positions of the player and of each movable body, and then a point for each switch that encodes whether it is
/// on.
type Layout = Vec<Option<Point>>;

fn movable_bodies(start: &Simulation) -> Vec<surefoot_engine::world::BodyId> {
    start.stage.world.bodies().filter(|body| !body.def.has_custom_draw && body.can_move()).map(|body| body.id).collect()
}

fn layout(sim: &Simulation, movable_bodies: &[surefoot_engine::world::BodyId]) -> Layout {
    let bodies = movable_bodies.iter().map(|id| sim.stage.world.body(*id).map(|body| body.at()));
    let switches =
        sim.scene.switch_names.values().map(|&index| {
            Some(Point::new(2.0 * SAME_LAYOUT_DISTANCE * f32::from(sim.stage.signals.is_on(index)), 0.0))
        });
    [Some(feet(sim))].into_iter().chain(bodies).chain(switches).collect()
}

fn weighted_distance(a: Option<Point>, b: Option<Point>) -> f32 {
    a.zip(b).map_or(if a == b { 0.0 } else { 100.0 }, |(a, b)| {
        (a - b).component_mul(&Vector::new(1.0, HEIGHT_WEIGHT)).norm()
    })
}

fn difference(a: &Layout, b: &Layout) -> f32 {
    a.iter().zip(b).map(|(a, b)| weighted_distance(*a, *b)).fold(0.0, f32::max)
}

/// Searches onward from archived states, starting with those that are least like any state known to be winnable.
pub(super) async fn find(
    problem: &Problem,
    explored: &Search<'_>,
    solve_ticks: u64,
    mut budget: u64,
    executor: &Executor,
) -> Vec<Trap> {
    let movable_bodies = movable_bodies(&problem.start);
    let winning = Trajectory::record(problem, explored.route.as_deref().unwrap_or_default()).await;
    let mut safe: Vec<Layout> =
        winning.states().filter(|sim| problem.is_in_first_room(sim)).map(|sim| layout(sim, &movable_bodies)).collect();
    let mut known = vec![winning];
    let stride = explored.archive.states().count().div_ceil(MAX_SUSPECTS).max(1);
    let suspect = |(entry, sim): (usize, &Simulation)| {
        let own = layout(sim, &movable_bodies);
        (entry, sim.tick().end().0 as f32, safe.iter().map(|it| difference(it, &own)).fold(f32::MAX, f32::min), own)
    };
    let mut suspects: Vec<_> = explored
        .archive
        .states()
        .step_by(stride)
        .filter(|(_, sim)| problem.is_in_first_room(sim))
        .map(suspect)
        .collect();
    let (mut traps, ticks) = (Vec::<Trap>::new(), (BUDGET_FACTOR * solve_ticks).max(MIN_SEARCH_TICKS).min(budget / 3));
    while budget >= ticks && ticks > 0 && traps.len() < MAX_TRAPS && !executor.is_stopped() {
        suspects.retain(|(_, _, novelty, _)| *novelty > SAME_LAYOUT_DISTANCE);
        let priority = |index: &usize| suspects[*index].2.min(20.0) - TIME_PENALTY * suspects[*index].1;
        let Some(index) = (0..suspects.len()).max_by(|a, b| priority(a).total_cmp(&priority(b))) else { break };
        let (entry, _, _, own) = suspects.swap_remove(index);
        let trajectory = Trajectory::record(
            problem,
            &[explored.archive.route_to(entry), vec![ButtonSet::default(); IDLE_TICKS]].concat(),
        )
        .await;
        let playback = trajectory.play_from(trajectory.ticks(), problem).await;
        let (end, mut judged) = (layout(&playback.sim, &movable_bodies), vec![own]);
        budget = budget.saturating_sub(trajectory.ticks() as u64);
        // The suspect's most unusual part is the one that is furthest from every place where it is known to be harmless.
        let distance_from_safe =
            |slot: &usize| safe.iter().map(|it| weighted_distance(it[*slot], end[*slot])).fold(f32::MAX, f32::min);
        let slot = (0..end.len()).max_by(|a, b| distance_from_safe(a).total_cmp(&distance_from_safe(b))).unwrap_or(0);
        if problem.outcome(&playback.sim) == Outcome::Ongoing && problem.is_in_first_room(&playback.sim) {
            let mut search = Search::new(problem, &playback.sim, entry as u64).with_known_routes(&known);
            search.run(ticks.min(budget), Until::Solved, executor).await;
            // A search that is still finding new places gets a second turn.
            let is_exhausted = |search: &Search| search.last_discovery < search.ticks / 2;
            if !is_exhausted(&search) {
                search.run((2 * ticks).min(budget), Until::Solved, executor).await;
            }
            let (is_decided, spent, way_out) = (is_exhausted(&search), search.ticks, search.route);
            budget -= spent;
            if let Some(way_out) = way_out {
                let whole = Trajectory::record(problem, &[&trajectory.buttons[..], &way_out].concat()).await;
                judged.extend(
                    whole.states().filter(|sim| problem.is_in_first_room(sim)).map(|sim| layout(sim, &movable_bodies)),
                );
                safe.extend_from_slice(&judged);
                known.truncate(MAX_KNOWN_ROUTES - 1);
                known.push(whole);
            } else if !executor.is_stopped() {
                let mut inquiry = Inquiry { problem, known: &known, executor, budget: ticks / 2, spent: 0 };
                let (culprit, at) = inquiry.culprit(&playback.sim).await;
                budget = budget.saturating_sub(inquiry.spent);
                let is_same =
                    |it: &Trap| it.culprit == culprit && weighted_distance(it.at, at) < 2.0 * SAME_LAYOUT_DISTANCE;
                if !traps.iter().any(is_same) && !executor.is_stopped() {
                    traps.push(Trap { trajectory, is_decided, culprit, at, ticks: spent });
                }
                suspects.retain(|(.., other)| weighted_distance(other[slot], end[slot]) > 2.0 * SAME_LAYOUT_DISTANCE);
            }
        }
        for (_, _, novelty, own) in &mut suspects {
            *novelty = judged.iter().map(|it| difference(it, own)).fold(*novelty, f32::min);
        }
    }
    traps.sort_by_key(|trap| trap.trajectory.ticks());
    traps
}
