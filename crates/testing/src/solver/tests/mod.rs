mod campaign;
mod exploits;
mod structure;

use surefoot_modes::LOADER;
use surefoot_time::slices::{advance, finish};

use super::*;

fn problem(scene: Scene) -> Problem {
    finish(Problem::new(scene.into(), false)).unwrap()
}

fn built_in(name: &str) -> Scene {
    LOADER.load(crate::test_files().built_in(format!("{name}.toml"))).unwrap()
}

fn search(problem: &Problem, options: SearchOptions) -> SearchResult {
    finish(problem.search(&options, &Executor::default()))
}

fn block([left, right]: [f32; 2], [bottom, top]: [f32; 2], more: &str) -> String {
    format!(
        "{{ at = [{}, {}], size = [{}, {}], {more} }},",
        (left + right) / 2.0,
        (bottom + top) / 2.0,
        right - left,
        top - bottom
    )
}

fn level(player: &str, bodies: &str, goal: [f32; 2]) -> Scene {
    LOADER
        .parse_text(&format!("player = {{ {player} }}\nbody = [{bodies}]\nzone = [{{ kind = 'goal', at = {goal:?} }}]"))
        .unwrap()
}

fn gap(width: f32) -> Problem {
    problem(level(
        "",
        &(block([-5.0, 5.0], [-2.0, 0.0], "") + block([5.0 + width, 25.0], [-2.0, 0.0], "").as_str()),
        [20.0, 1.0],
    ))
}

#[test]
fn it_crosses_and_climbs_nearly_all_that_can_be_and_no_more() {
    let ledge = |top| {
        problem(level(
            "",
            &(block([-5.0, 25.0], [-2.0, 0.0], "") + block([5.0, 25.0], [0.0, top], "").as_str()),
            [20.0, top + 1.0],
        ))
    };
    for (problem, is_solved) in [(gap(6.6), true), (gap(6.9), false), (ledge(2.3), true), (ledge(2.45), false)] {
        let result = search(&problem, SearchOptions { budget: 40_000, ..SearchOptions::default() });
        assert_eq!((result.is_solved(), result.ticks < 40_000), (is_solved, is_solved));
        assert!(result.ticks <= 40_000);
    }
}

#[test]
fn a_route_over_a_gap_is_one_run_and_one_jump_whose_window_narrows_with_the_gap() {
    let window = |width| {
        let (problem, executor) = (gap(width), Executor::default());
        let trajectory = finish(problem.simplify(&search(&problem, SearchOptions::default()), &executor)).unwrap();
        let windows = finish(problem.windows(&trajectory, &executor));
        assert_eq!(Vec::from_iter(windows.iter().map(|it| <&str>::from(it.button))), ["right", "jump"]);
        TimingWindow::tightest(&windows).unwrap().width().0
    };
    // At 7 m/s, a gap that is one metre narrower widens the window by a seventh of a second.
    assert!((window(5.6) - window(6.6) - 1.0 / 7.0).abs() < 0.03);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_number_of_threads_changes_nothing() {
    let problem = problem(generated::GeneratedLevel::random(16).scene().unwrap());
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let result = search(&problem, SearchOptions::default());
            (result.ticks, finish(problem.simplify(&result, &Executor::default())).unwrap().buttons)
        })
    });
    assert_eq!(one, three);
}

#[test]
fn recorded_input_that_wins_costs_its_own_length_and_broken_input_is_fixed() {
    let (mut scene, fixing) =
        (built_in("levels/3-counterweight"), SearchOptions { fixes_input: true, ..SearchOptions::default() });
    let whole = search(&problem(scene.clone()), fixing.clone());
    assert_eq!(whole.ticks, whole.route.unwrap().len() as u64);
    scene.player.iter_mut().for_each(|player| player.tuning.run_speed *= 0.95);
    let [fixed, fresh] =
        [fixing, SearchOptions::default()].map(|options| search(&problem(scene.clone()), options).ticks);
    assert!(whole.ticks < fixed && fixed < fresh / 2, "{fixed} and {fresh}");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_crate_in_the_pit_is_a_trap_and_a_level_with_no_pit_has_none() {
    let traps = |floor: &str| {
        let crate_ = "{ name = 'crate', kind = 'junk', look = 'crate', at = [-3, 0.4], friction = 0.5 },";
        let bodies =
            [floor, crate_, &block([-6.0, 14.0], [-3.0, 0.0], ""), &block([8.0, 14.0], [0.0, 2.9], "")].concat();
        search(
            &problem(level("", &bodies, [12.0, 4.0])),
            SearchOptions { finds_traps: true, budget: 160_000, ..SearchOptions::default() },
        )
        .traps
    };
    let pit = block([-9.0, -6.0], [-3.0, -1.5], "") + block([-10.0, -9.0], [-3.0, 9.0], "").as_str();
    assert!(traps(&pit).iter().any(|trap| trap.culprit == "\"crate\"" && trap.at.is_some_and(|at| at.y < -0.5)));
    let open =
        level("", &(block([-6.0, 14.0], [-3.0, 0.0], "") + block([8.0, 14.0], [0.0, 2.0], "").as_str()), [12.0, 3.0]);
    assert!(
        search(&problem(open), SearchOptions { finds_traps: true, budget: 160_000, ..SearchOptions::default() })
            .traps
            .is_empty()
    );
}

#[test]
fn a_search_that_is_stopped_keeps_its_nearest_try() {
    let (problem, executor) = (gap(9.0), Executor::sliced());
    let options = SearchOptions::default();
    let mut search = Box::pin(problem.search(&options, &executor));
    assert!(advance(search.as_mut(), || executor.progress().ticks < 5_000).is_none());
    executor.stop();
    let result = finish(search);
    let end = *finish(problem.nearest_miss(&result)).samples.last().unwrap();
    assert!(result.ticks < 10_000 && end.at.x > 5.0 && Some(end.at) == result.coverage.nearest());
}
