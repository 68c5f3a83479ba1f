//! Checks `solvable` expectations by running the solver.

use surefoot_engine::scene::expect::Solvable;
use surefoot_engine::scene::{Hold, Scene};
use surefoot_engine::sim::{RecordedInput, Simulation};
use surefoot_schema::SceneError;
use surefoot_time::Tick;
use surefoot_time::slices::finish;

use crate::routes::RouteFile;
use crate::solver::{Executor, Problem, SearchOptions, SearchResult, has_won};
use crate::wrong_guess;

/// A `solvable` expectation that the solver contradicted.
pub struct SolvableFailure {
    /// The line of the expectation, or 0 for the one that every level of a game is given.
    pub line: usize,
    pub expected: String,
    pub happened: String,
    /// The flags that make `surefoot solve` repeat the search.
    pub flags: Vec<String>,
}

pub(super) fn describe(Solvable { is_solvable, all_pickups, without, .. }: &Solvable) -> String {
    let without = if without.is_empty() { String::new() } else { format!(" without {}", without.join(" or ")) };
    format!(
        "{} to the goal{}{without}",
        if *is_solvable { "a way" } else { "no way" },
        if *all_pickups { " with every pickup" } else { "" }
    )
}

/// Where the route of a `solvable = true` expectation is stored between runs.
pub(super) struct Stored {
    pub file: RouteFile,
    /// Whether a new route replaces the stored one. It does not under settings from the command line.
    pub is_writable: bool,
}

/// The state in which `inputs` finish the level as `claim` asks, if they do so with no help from the solver.
fn replay(scene: &Scene, inputs: &[Hold], claim: &Solvable) -> Result<Option<Simulation>, SceneError> {
    let mut sim = Simulation::new(scene.clone().into())?;
    let (mut recorded, end) =
        (RecordedInput::new(inputs), inputs.iter().map(|it| (it.at + it.length).last_tick()).max());
    while sim.tick() < end.unwrap_or_default().min(Tick(claim.budget)) && !sim.is_over() {
        sim.step_through_doors(recorded.input(sim.tick().next()));
    }
    Ok(has_won(&sim, claim.all_pickups).then_some(sim))
}

pub(super) enum Attempt {
    /// Stored or recorded input has won, and left this state.
    Replayed(Box<Simulation>),
    Searched(Box<Problem>, Box<SearchResult>),
}

/// Replays the inputs that may finish the level, and searches if none of them does.
pub(super) fn attempt(
    claim: &Solvable,
    scene: &Scene,
    stored: Option<Stored>,
    executor: &Executor,
    warnings: &mut Vec<String>,
) -> Result<Attempt, SceneError> {
    let (&Solvable { all_pickups, budget, .. }, mut scene) = (claim, scene.clone());
    claim.without.iter().try_for_each(|name| scene.exclude(name))?;
    let stored_inputs = stored.as_ref().and_then(|stored| stored.file.read(&scene));
    for inputs in stored_inputs.iter().chain([&scene.inputs]).filter(|inputs| claim.is_solvable && !inputs.is_empty()) {
        if let Some(end) = replay(&scene, inputs, claim)? {
            return Ok(Attempt::Replayed(end.into()));
        }
    }
    // A stored route that has stopped working is the best start for a repair.
    scene.inputs = stored_inputs.unwrap_or(scene.inputs);
    let (options, problem) = (
        SearchOptions { seed: scene.seed, budget, fixes_input: true, ..SearchOptions::default() },
        finish(Problem::new(scene.into(), all_pickups))?,
    );
    let result = finish(problem.search(&options, executor));
    if let Some((stored, route)) = stored.filter(|it| it.is_writable).zip(finish(problem.route(&result))) {
        warnings.extend(stored.file.write(&problem, &route).err());
    }
    Ok(Attempt::Searched(problem.into(), result.into()))
}

pub(super) fn check_solvable(
    claim: &Solvable,
    line: usize,
    scene: &Scene,
    stored: Option<Stored>,
    warnings: &mut Vec<String>,
) -> Result<Option<SolvableFailure>, SceneError> {
    let Attempt::Searched(problem, result) = attempt(claim, scene, stored, &Executor::default(), warnings)? else {
        return Ok(None);
    };
    let (&Solvable { all_pickups, budget, .. }, has_failed) = (claim, result.coverage.script_failure.is_some());
    let happened = if result.is_solved() {
        format!("one was found in {} ticks", result.ticks)
    } else {
        let missed = result.missed_pickups(&problem.start).into_iter().filter(|_| all_pickups);
        let missed = missed.map(|at| format!("the pickup at [{:.1}, {:.1}] was never reached", at.x, at.y));
        let guess = (claim.is_solvable && !has_failed)
            .then(|| wrong_guess::in_scene(&problem, result.ticks, &Executor::default()));
        let causes = guess.flatten().into_iter().chain(result.obstacles(&problem)).chain(missed);
        let causes = String::from_iter(causes.map(|it| format!("\n  {it}")));
        format!("a route was {}{causes}", result.describe_miss(&problem.start))
    };
    let flags = claim
        .without
        .iter()
        .flat_map(|name| ["--without".into(), name.clone()])
        .chain(all_pickups.then(|| "--all-pickups".into()));
    let flags = flags.chain(["--mend".into(), "--budget".into(), budget.to_string()]);
    let flags = flags
        .chain((scene.seed != 1).then(|| ["--seed".into(), scene.seed.to_string()]).into_iter().flatten())
        .collect();
    Ok((has_failed || result.is_solved() != claim.is_solvable).then(|| SolvableFailure {
        line,
        expected: describe(claim),
        happened,
        flags,
    }))
}
