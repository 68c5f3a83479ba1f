//! Plays a level to find out whether it can be finished, skipped or made unwinnable. The solver knows the controls, but
//! nothing about any particular level.
//!
//! The search is the exploration phase of Go-Explore: archive the states that are novel, return to one, and explore
//! from it at random. See Ecoffet, Huizinga, Lehman, Stanley and Clune, "First return, then explore", Nature 590
//! (2021), <https://doi.org/10.1038/s41586-020-03157-9>.
//!
//! The code is `async` only so that a window can run a slice of it in each frame.

mod archive;
mod buttons;
mod coverage;
pub mod draw;
mod executor;
mod explain;
mod facts;
pub mod generated;
mod heuristic;
mod macro_action;
mod plates;
mod restarts;
mod rollout;
mod rooms;
pub mod scenario;
mod scripted;
mod search;
mod simplify;
mod subgoals;
#[cfg(test)]
mod tests;
mod trajectory;
mod traps;
mod widen;
mod windows;

use std::sync::Arc;

use buttons::ButtonSet;
pub use coverage::Coverage;
pub use executor::{Executor, Progress};
use rooms::Rooms;
use search::{Search, Until};
use surefoot_engine::scene::Scene;
use surefoot_engine::scene::expect::BUDGET;
use surefoot_engine::sim::{PlayStatus, RecordedInput, Simulation};
use surefoot_schema::SceneError;
use surefoot_time::Tick;
use surefoot_time::slices::pause;
pub use trajectory::Trajectory;
pub use traps::Trap;
pub use windows::TimingWindow;

/// Fixing recorded input may take the budget divided by this number. Lowering it leaves less for a fresh search.
const FIX_BUDGET_DIVISOR: u64 = 10;

#[derive(Clone, Debug)]
pub struct SearchOptions {
    pub seed: u64,
    /// The most ticks to simulate.
    pub budget: u64,
    /// Whether to start by replaying the scene's recorded input, and to try to fix that input if it fails.
    pub fixes_input: bool,
    /// Whether to continue after a route is found, until no new places are reached.
    pub explores: bool,
    /// Whether to also look for states from which the goal cannot be reached.
    pub finds_traps: bool,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self { seed: 1, budget: BUDGET, fixes_input: false, explores: false, finds_traps: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Ongoing,
    Won,
    Lost,
}

/// A scene to search, with the conditions for winning and losing it.
pub struct Problem {
    pub start: Simulation,
    pub(crate) all_pickups: bool,
    rooms: Rooms,
}

/// The result of a search.
pub struct SearchResult {
    route: Option<Vec<ButtonSet>>,
    /// The ticks simulated until a route was found, or in all if none was found.
    pub ticks: u64,
    pub coverage: Coverage,
    pub traps: Vec<Trap>,
    /// The states from which the search for a way out ran out of ticks while it was still reaching new places.
    pub undecided: Vec<Trap>,
}

impl SearchResult {
    pub fn is_solved(&self) -> bool {
        self.route.is_some()
    }

    pub fn missed_pickups(&self, start: &Simulation) -> Vec<surefoot_physics::Point> {
        let all = start.stage.parts.zones.pickups_left(&start.progress);
        all.filter(|(index, _)| !self.coverage.pickups.contains(index)).map(|(_, at)| at).collect()
    }

    /// Describes the result in one line. `trajectory` is the route, or else the nearest miss.
    pub fn summary(&self, start: &Simulation, trajectory: &Trajectory) -> String {
        let (seconds, presses) = (Tick(trajectory.ticks() as u64).end().0, trajectory.presses());
        match self.is_solved() {
            true => format!("a route of {seconds:.2} s and {presses} presses, found in {} ticks", self.ticks),
            false => format!("a route was {}", self.describe_miss(start)),
        }
    }

    /// Describes how near to the goal a failed search came, and where.
    pub fn describe_miss(&self, start: &Simulation) -> String {
        format!("not found in {} ticks; {}", self.ticks, self.nearest_try(start))
    }

    /// A clause that says how far a failed search came.
    pub fn nearest_try(&self, start: &Simulation) -> String {
        let (at, zones) = (self.coverage.nearest().unwrap_or(feet(start)), &start.stage.parts.zones);
        let gap = zones.gap_to_goal(player(start).tuning().size, at);
        let Coverage { script_failure, other_rooms, has_reached_goal, .. } = &self.coverage;
        match script_failure {
            Some(error) => {
                format!(
                    "a script failed{}: {}",
                    error.place().map(|it| format!(" at {it}")).unwrap_or_default(),
                    error.in_one_line()
                )
            }
            None if *has_reached_goal => "the goal was reached, but it was locked".into(),
            None if !other_rooms.is_empty() => {
                format!("it went through doors to {}", Vec::from_iter(other_rooms.iter().cloned()).join(", "))
            }
            None if zones.goals().next().is_none() => "no script ended the level".into(),
            None => format!("the nearest try came to [{:.1}, {:.1}], {gap:.1} m from the goal", at.x, at.y),
        }
    }
}

impl Problem {
    pub async fn new(scene: Arc<Scene>, all_pickups: bool) -> Result<Self, SceneError> {
        if let Some((missing, fix)) = scene.missing_for_solving() {
            return Err(SceneError::plain(format!("{} has no {missing}", scene.name)).help(fix));
        }
        let start = Simulation::new(scene)?;
        Ok(Self { rooms: Rooms::new(&start, all_pickups).await, start, all_pickups })
    }

    fn outcome(&self, sim: &Simulation) -> Outcome {
        let is_lost = || sim.is_over() || has_script_failed(sim) || self.rooms.of(sim).heuristic.is_lost(sim);
        match sim.progress.status {
            _ if has_won(sim, self.all_pickups) => Outcome::Won,
            PlayStatus::Playing if !is_lost() => Outcome::Ongoing,
            _ => Outcome::Lost,
        }
    }

    fn is_in_first_room(&self, sim: &Simulation) -> bool {
        self.rooms.of(sim).index == 0
    }

    async fn step(&self, sim: &mut Simulation, buttons: ButtonSet) -> Outcome {
        pause().await;
        sim.step_through_doors(buttons.input(sim));
        self.outcome(sim)
    }

    /// Whether the scene's recorded input wins unchanged, including any deaths and retries in it.
    async fn recorded_input_wins(&self, ticks: usize) -> bool {
        let (mut sim, mut recorded) = (self.start.clone(), RecordedInput::new(&self.start.scene.inputs));
        while sim.tick().0 < ticks as u64 && !sim.is_over() {
            sim.step_through_doors(recorded.input(sim.tick().next()));
            pause().await;
        }
        self.outcome(&sim) == Outcome::Won
    }

    pub async fn search(&self, options: &SearchOptions, executor: &Executor) -> SearchResult {
        let mut spent = 0;
        if options.fixes_input && !self.start.scene.inputs.is_empty() {
            let (recorded, budget) = (buttons::from_recorded_input(&self.start.scene, options.budget), options.budget);
            let length = recorded.len();
            executor.begin("fixing the input", budget / FIX_BUDGET_DIVISOR);
            let mut fixing = Search::new(self, &self.start, options.seed).with_recorded_input(recorded.clone());
            fixing.run((budget / FIX_BUDGET_DIVISOR).max(length as u64), Until::Solved, executor).await;
            spent = fixing.ticks;
            if fixing.route.is_none() && spent + length as u64 <= budget {
                // A rollout ends at a death, but recorded input may respawn and still win.
                (fixing.route, spent) =
                    (self.recorded_input_wins(length).await.then_some(recorded), spent + length as u64);
            }
            if fixing.route.is_some() {
                return SearchResult {
                    route: fixing.route,
                    ticks: spent,
                    coverage: fixing.coverage,
                    traps: Vec::new(),
                    undecided: Vec::new(),
                };
            }
        }
        let (mut search, budget) = (Search::new(self, &self.start, options.seed), options.budget - spent);
        executor.begin("searching", budget);
        self.search_with_restarts(&mut search, options.seed, budget, executor).await;
        let (ticks, mut traps) = (spent + search.ticks, Vec::new());
        if let Some(route) = &search.route {
            let found = Trajectory::record(self, route).await;
            executor.progress().route = Some(found.into());
        }
        if search.route.is_some() && (options.explores || options.finds_traps) {
            executor.rename("exploring");
            search.run(if options.finds_traps { budget / 4 } else { budget }, Until::Explored, executor).await;
        }
        if search.route.is_some() && options.finds_traps {
            executor.rename("looking for traps");
            traps = traps::find(self, &search, ticks, budget - search.ticks, executor).await;
        }
        let (traps, undecided) = traps.into_iter().partition(|trap| trap.is_decided);
        SearchResult { route: search.route, ticks, coverage: search.coverage, traps, undecided }
    }

    /// The route of `result` as it was found, if there is one.
    pub async fn route(&self, result: &SearchResult) -> Option<Trajectory> {
        Some(Trajectory::record(self, result.route.as_ref()?).await)
    }

    /// Returns the route of `result`, if it has one, simplified to look like human play.
    pub async fn simplify(&self, result: &SearchResult, executor: &Executor) -> Option<Trajectory> {
        Some(simplify::simplify(self, self.route(result).await?, executor).await)
    }

    /// The trajectory to the place that came nearest to winning.
    pub async fn nearest_miss(&self, result: &SearchResult) -> Trajectory {
        Trajectory::record(self, &result.coverage.nearest_route).await
    }
}

fn has_script_failed(sim: &Simulation) -> bool {
    !sim.progress.script_log.failures().is_empty()
}

pub(crate) fn has_won(sim: &Simulation, all_pickups: bool) -> bool {
    let is_lacking = || all_pickups && sim.stage.parts.zones.pickups_left(&sim.progress).next().is_some();
    matches!(sim.progress.status, PlayStatus::Finished { .. }) && !is_lacking() && !has_script_failed(sim)
}

/// The player's character. `Problem::new` rejects a scene that has no player.
fn player(sim: &Simulation) -> &surefoot_controller::Character {
    &sim.stage.actors[0].character
}

fn feet(sim: &Simulation) -> surefoot_physics::Point {
    player(sim).feet()
}
