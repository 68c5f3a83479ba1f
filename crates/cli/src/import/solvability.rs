//! A quick check that an imported level can be finished. If it cannot, this looks for a wrong guess, or for
//! settings that would help.

use std::time::Duration;

use surefoot_engine::scene::{Scene, apply_setting};
use surefoot_files::Location;
use surefoot_import::Options;
use surefoot_testing::solver::{Executor, Problem, SearchOptions};
use surefoot_testing::wrong_guess;
use surefoot_time::slices::finish;

/// Ticks to search the level as imported. Fewer give more false warnings, and more leave less time for other tunings.
const INITIAL_BUDGET: u64 = 120_000;

/// Ticks to search with each other tuning. Fewer miss tunings that work, and more leave less time for the rest.
const RETRY_BUDGET: u64 = 40_000;

/// The real time allowed for all of the searches together, since ticks are slow in a large level.
/// Raising it makes such a level slower to import, and lowering it gives more false warnings.
const TIME_LIMIT: Duration = Duration::from_secs(8);

/// Returns a line for the report, or a warning as the error if the goal was not reached.
pub(super) fn check(scene: &Scene, map: &Location, options: &Options) -> Result<String, String> {
    if let Some((missing, _)) = scene.missing_for_solving() {
        return Ok(format!("did not search for a route, because the scene has no {missing}"));
    }
    let executor = Executor::default();
    crate::ticker::while_running(TIME_LIMIT, || executor.stop(), || search_all(scene, map, options, &executor))
}

/// Searches with `settings` applied to the player. Returns why the search failed, or `None` if it found a route.
fn search(scene: &Scene, settings: &[String], budget: u64, work: &Executor) -> Option<String> {
    let mut scene = scene.clone();
    let tuned = scene
        .player
        .iter_mut()
        .try_for_each(|player| settings.iter().try_for_each(|it| apply_setting(it, &mut player.tuning)));
    match tuned.and_then(|()| finish(Problem::new(scene.into(), false))) {
        Ok(problem) => {
            let search_result = finish(problem.search(&SearchOptions { budget, ..SearchOptions::default() }, work));
            (!search_result.is_solved()).then(|| search_result.describe_miss(&problem.start))
        }
        Err(error) => Some(error.message().into()),
    }
}

fn search_all(scene: &Scene, map: &Location, options: &Options, work: &Executor) -> Result<String, String> {
    let Some(miss) = search(scene, &[], INITIAL_BUDGET, work) else {
        return Ok("the solver found a way to the goal".into());
    };
    if let Some(guess) = wrong_guess::in_map(scene, map, options, work) {
        return Err(format!("the goal may be out of reach: a route was {miss}\n  {guess}"));
    }
    let tuning = scene.player.as_ref().map(|player| player.tuning.clone()).unwrap_or_default();
    let jump = |factor: f32| vec![format!("jump_height = {:.1}", tuning.jump_height * factor)];
    let small = vec![
        format!("chamfer = {:.2}", tuning.chamfer * 0.5),
        format!("size = [{:.2}, {:.2}]", tuning.size.x * 0.55, tuning.size.y * 0.55),
    ];
    let tunings = [
        jump(1.5),
        jump(2.0),
        small.clone(),
        jump(3.0),
        [small, jump(2.0)].concat(),
        vec!["air_jumps = 2".into(), "wall_jump = true".into()],
    ];
    let suggestion = match tunings.iter().take_while(|_| !work.is_stopped()).find(|it| search(scene, it, RETRY_BUDGET, work).is_none()) {
        Some(settings) => format!("it can be reached with `{}` under [player], or as properties of the player's marker", settings.join("` and `")),
        None => "a quick search found no jump_height or size that helps; `surefoot solve` searches for longer, and --map shows how far it gets".into(),
    };
    Err(format!("the goal may be out of reach: a route was {miss}\n  {suggestion}"))
}
