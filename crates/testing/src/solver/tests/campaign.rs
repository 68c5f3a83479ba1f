//! Tests of the built-in game that take minutes of searching. `.ci/long` runs them.

use surefoot_engine::game::Game;
use surefoot_engine::scene::Button;
use surefoot_modes::LOADER;

use super::*;

/// Loads the levels from disk, so that a level can be reworked without a rebuild. If the `LEVEL` environment variable
/// is set, only levels whose path contains it are loaded. A heap is too chaotic and too slow to search, so the levels
/// that have one are left to the playtests.
fn levels() -> impl Iterator<Item = Scene> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenes/levels");
    let wanted = std::env::var("LEVEL").unwrap_or_default();
    let levels = Game::at(&crate::test_files(), &folder).unwrap().unwrap().levels.into_iter();
    let wanted = levels.filter(move |level| level.label().contains(&wanted));
    wanted.map(|level| LOADER.load(level).unwrap()).filter(|level| !level.has_heaps)
}

#[test]
#[ignore = "takes minutes"]
fn no_press_of_a_shipped_route_has_a_window_under_a_tenth_of_a_second() {
    let mut tight = 0;
    for level in levels() {
        let (route, name) = (buttons::from_recorded_input(&level, BUDGET), level.name.clone());
        let problem = problem(level);
        let windows = finish(problem.windows(&finish(Trajectory::record(&problem, &route)), &Executor::default()));
        println!(
            "{name}: {} presses, the tightest {:.3} s",
            windows.len(),
            TimingWindow::tightest(&windows).unwrap().width().0
        );
        for it in windows.iter().filter(|it| it.time > it.early && it.width().0 < 0.0999) {
            println!("  {it:.3?}");
            tight += 1;
        }
    }
    assert_eq!(tight, 0);
}

#[test]
#[ignore = "takes minutes"]
fn each_level_is_solved_afresh_within_the_default_budget() {
    for level in levels() {
        let name = level.name.clone();
        let result = search(&problem(level), SearchOptions::default());
        println!("{name}: {} ticks", result.ticks);
        assert!(result.is_solved(), "{name}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn one_press_of_retry_leads_out_of_every_trap_that_is_found() {
    let mut unwinnable = Vec::new();
    for level in levels() {
        let (name, problem) = (level.name.clone(), problem(level));
        let result =
            search(&problem, SearchOptions { budget: 1_000_000, finds_traps: true, ..SearchOptions::default() });
        let traps = Vec::from_iter(result.traps.into_iter().chain(result.undecided));
        println!("{name}: {} traps", traps.len());
        for Trap { trajectory, culprit, at, .. } in traps {
            let mut sim = finish(trajectory.play_from(trajectory.ticks(), &problem)).sim;
            for tick in 0..60 {
                sim.step(ButtonSet::default().with(Button::Retry, tick == 0).input(&sim));
            }
            let mut way_out = Search::new(&problem, &sim, 1);
            finish(way_out.run(BUDGET, Until::Solved, &Executor::default()));
            if way_out.route.is_none() {
                unwinnable.push(format!("{name}: {culprit} at {at:.1?}, from the flag at {:.1}", feet(&sim)));
                println!("  {}", unwinnable[unwinnable.len() - 1]);
            }
        }
    }
    assert!(unwinnable.is_empty(), "{unwinnable:#?}");
}
