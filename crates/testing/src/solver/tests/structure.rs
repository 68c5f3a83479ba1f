//! The solver's use of a level's structure: waiting, sub-goals, and saying what is missing.

use rayon::prelude::*;

use super::*;
use crate::solver::generated::GeneratedLevel;

fn parse(text: &str) -> Problem {
    problem(LOADER.parse_text(text).unwrap())
}

fn within(budget: u64, problem: &Problem) -> SearchResult {
    search(problem, SearchOptions { budget, ..SearchOptions::default() })
}

#[test]
fn every_generated_level_has_a_witness_and_the_solver_finds_its_own_route() {
    (0..20).into_par_iter().map(GeneratedLevel::random).for_each(|level| {
        assert!(level.witness_wins().unwrap(), "{}", level.text);
        assert!(within(300_000, &problem(level.scene().unwrap())).is_solved(), "{}", level.text);
    });
}

#[test]
fn it_waits_for_a_slow_lift_that_starts_far_away() {
    for (width, speed) in [(16.0, 2.0), (40.0, 1.5)] {
        let keys = format!("kind = 'moving', path = [[5.5, -0.2]], speed = {speed}, wait = 1");
        let banks = block([-4.0, 4.0], [-2.0, 0.0], "") + block([4.0 + width, 12.0 + width], [-2.0, 0.0], "").as_str();
        let lift = block([1.0 + width, 4.0 + width], [-0.4, 0.0], &keys);
        assert!(
            within(100_000, &problem(level("", &(banks + lift.as_str()), [8.0 + width, 1.0]))).is_solved(),
            "{width}"
        );
    }
}

#[test]
fn three_crates_go_on_three_plates() {
    let crates =
        [2, 5, 8].map(|x| format!("{{ kind = 'junk', look = 'crate', at = [{x}, 0.4], friction = 0.5 }},")).concat();
    let problem = parse(&format!(
        "player = {{}}\nbody = [{}{crates}]\nzone = [{{ kind = 'goal', at = [26, 1], when = ['a', 'b', 'c'] }}]
        switch = [{{ name = 'a', at = [-5, 0] }}, {{ name = 'b', at = [13, 0] }}, {{ name = 'c', at = [18, 0] }}]",
        block([-10.0, 30.0], [-2.0, 0.0], "")
    ));
    assert!(within(300_000, &problem).is_solved());
}

#[test]
fn a_miss_names_the_lock_or_the_ledge() {
    let floor = block([-10.0, 10.0], [-2.0, 0.0], "");
    let locked = parse(&format!(
        "player = {{}}\nbody = [{floor}]\nswitch = [{{ name = 'bell', kind = 'lever', at = [0, 9] }}]
        zone = [{{ kind = 'goal', at = [5, 1], when = 'bell' }}]"
    ));
    let result = within(10_000, &locked);
    assert!(result.describe_miss(&locked.start).ends_with("the goal was reached, but it was locked"));
    assert_eq!(
        result.obstacles(&locked),
        ["the goal is locked by the lever \"bell\" at [0.0, 9.0], which was never reached"]
    );

    let high = problem(level("", &(floor + block([5.0, 10.0], [0.0, 2.7], "").as_str()), [8.0, 3.7]));
    assert_eq!(
        within(10_000, &high).obstacles(&high),
        ["the ledge at [5.0, 2.7] is 0.50 m higher than the feet ever rose there"]
    );
}

#[test]
fn a_climb_with_height_to_spare_has_wide_windows_on_any_seed() {
    let steps = [(3.0, 1.2), (6.0, 2.4), (9.0, 3.6)].map(|(x, top)| block([x, 14.0], [0.0, top], "")).concat();
    let problem = problem(level("", &(block([-4.0, 14.0], [-2.0, 0.0], "") + steps.as_str()), [12.0, 4.6]));
    for seed in 1..=3 {
        let (result, executor) =
            (search(&problem, SearchOptions { seed, ..SearchOptions::default() }), Executor::default());
        let (_, windows) = finish(problem.widen(finish(problem.simplify(&result, &executor)).unwrap(), &executor));
        assert!(TimingWindow::tightest(&windows).unwrap().width().0 > 0.15, "{windows:?}");
    }
}
