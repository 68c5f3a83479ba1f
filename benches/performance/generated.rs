//! Measures the solver on generated levels, and on the campaign. It was developed on seeds below 200.

use surefoot_engine::game::Game;
use surefoot_engine::scene::Scene;
use surefoot_modes::LOADER;
use surefoot_testing::solver::generated::GeneratedLevel;
use surefoot_testing::solver::scenario::ScenarioBase;
use surefoot_testing::solver::{Executor, Problem, SearchOptions, SearchResult};
use surefoot_time::slices::finish;

use crate::solver::median;
use crate::{BenchResult, Target, report, timed};

const SEEDS: std::ops::Range<u64> = 1_000..1_200;
/// The ticks for each level that has lost something that it needs. Raising it finds rarer shortcuts, at that cost for
/// each of 200 levels.
const REMOVED_BUDGET: u64 = 30_000;
const TRAP_SEEDS: std::ops::Range<u64> = 1_000..1_050;
const CAMPAIGN_SEEDS: std::ops::Range<u64> = 101..106;
/// A search of a campaign level is cut off here. That leaves the median as it is, as long as the median is lower.
const CAMPAIGN_BUDGET: u64 = 100_000;
/// Half of the median, in thousands of ticks, of a solver that knows nothing of a level's structure.
const CAMPAIGN_TARGET: f64 = 29.0;

fn search(scene: Scene, options: SearchOptions) -> Result<(Problem, SearchResult), String> {
    let problem = finish(Problem::new(scene.into(), false)).map_err(|error| error.to_string())?;
    let result = finish(problem.search(&options, &Executor::default()));
    Ok((problem, result))
}

fn scene_of(level: &GeneratedLevel) -> Result<Scene, String> {
    level.scene().map_err(|error| error.to_string())
}

fn solvable() -> BenchResult {
    let (mut solved, mut times, mut most) = (0, Vec::new(), 0);
    for level in SEEDS.map(GeneratedLevel::random) {
        if !level.witness_wins().map_err(|error| error.to_string())? {
            return Err(format!("a witness does not finish its level:\n{}", level.text));
        }
        let (scene, mut outcome) = (scene_of(&level)?, None);
        times.push(timed(|| outcome = Some(search(scene, SearchOptions::default()))));
        let (_, result) = outcome.ok_or("the search did not run")??;
        (solved, most) = (solved + u32::from(result.is_solved()), most.max(result.ticks));
    }
    let figures = format!("{solved} of {}, in at most {most} ticks", times.len());
    report("generated levels: fraction solved", figures, f64::from(solved) / times.len() as f64, Target::AtLeast(0.99));
    report("the same: median seconds", "with loading".into(), median(times), Target::AtMost(1.0));
    Ok(())
}

/// Whether the route, once it has been written as a scenario and read back, still finishes the level.
fn replays(level: &GeneratedLevel, problem: &Problem, result: &SearchResult) -> Result<bool, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let (route, base) = (
        finish(problem.route(result)).ok_or("no route")?,
        ScenarioBase { extends: "level.toml".into(), settings: &[] },
    );
    let text = problem.scenario(&base, &route, true, ["solved", ""]).map_err(|error| error.to_string())?;
    for (name, text) in [("level.toml", &level.text), ("route.toml", &text)] {
        std::fs::write(folder.path().join(name), text).map_err(|error| error.to_string())?;
    }
    let scene = LOADER.load(crate::subjects::files().on_disk(folder.path().join("route.toml")));
    scene.and_then(|scene| surefoot_testing::check(scene.into())).map(|it| it.is_empty()).map_err(|it| it.to_string())
}

fn with_something_removed() -> BenchResult {
    let (mut solved, mut false_routes) = (0, 0);
    for (level, seed) in SEEDS.map(GeneratedLevel::random).zip(0..) {
        let mut scene = scene_of(&level)?;
        scene.exclude(level.needed[seed % level.needed.len()]).map_err(|error| error.to_string())?;
        let (problem, result) = search(scene, SearchOptions { budget: REMOVED_BUDGET, ..SearchOptions::default() })?;
        if result.is_solved() {
            (solved, false_routes) = (solved + 1, false_routes + u32::from(!replays(&level, &problem, &result)?));
        }
    }
    let figures = format!("{solved} were solved another way");
    report(
        "the same with one thing removed: routes that do not replay",
        figures,
        false_routes.into(),
        Target::AtMost(0.0),
    );
    Ok(())
}

fn without_traps() -> BenchResult {
    let (mut traps, mut undecided) = (0, 0);
    for level in TRAP_SEEDS.map(GeneratedLevel::without_traps) {
        let (_, result) = search(scene_of(&level)?, SearchOptions { finds_traps: true, ..SearchOptions::default() })?;
        (traps, undecided) = (traps + result.traps.len(), undecided + result.undecided.len());
    }
    report(
        "50 levels that have no trap: traps reported",
        format!("{undecided} undecided"),
        traps as f64,
        Target::AtMost(0.0),
    );
    Ok(())
}

pub fn campaign() -> BenchResult {
    let (game, mut ticks) = (Game::built_in(&crate::subjects::files()).map_err(|error| error.to_string())?, Vec::new());
    for level in game.levels {
        let scene = LOADER.load(level).map_err(|error| error.to_string())?;
        for seed in CAMPAIGN_SEEDS.filter(|_| !scene.has_heaps) {
            let options = SearchOptions { seed, budget: CAMPAIGN_BUDGET, ..SearchOptions::default() };
            ticks.push(search(scene.clone(), options)?.1.ticks as f64 / 1e3);
        }
    }
    let figures = format!(
        "{} of {} cut off",
        ticks.iter().filter(|it| **it * 1e3 >= CAMPAIGN_BUDGET as f64).count(),
        ticks.len()
    );
    report(
        "the campaign from nothing: median thousands of ticks",
        figures,
        median(ticks),
        Target::AtMost(CAMPAIGN_TARGET),
    );
    Ok(())
}

pub fn all() -> BenchResult {
    solvable()?;
    with_something_removed()?;
    without_traps()
}
