//! `surefoot playtest`.

use super::*;

const LEVEL: &str =
    "player = {}\nbody = [{ at = [0, -0.5], size = [40, 1] }]\nheap = [{ at = [5, 0.8], size = [4, 1.6] }]\n";
const ROUTE: &str = "waypoint = [{ at = [12, 0.5] }]\n";
const GOAL: &str = "{ kind = 'goal', at = [12, 1] }";

#[test]
fn the_best_run_is_recorded_and_finishes_the_level() {
    let dir = TestDir::with_scene(&format!("{LEVEL}{ROUTE}zone = [{GOAL}]"));
    dir.run("playtest s.toml --seed 1-3 --record best.txt").exits(0).prints(&["finished on 3 of 3 seeds"]);
    let scenario =
        format!("extends = 's.toml'\nexpect = [{{ event = 'finished', count = 1 }}]\n{}", dir.text("best.txt"));
    dir.with_file("best.toml", scenario).run("test best.toml").exits(0);
}

#[test]
fn a_level_that_beats_the_bot_fails_and_names_the_place() {
    let dir = TestDir::with_scene(&format!(
        "{LEVEL}{ROUTE}zone = [{GOAL}, {{ kind = 'hazard', at = [10, 4], size = [1, 8] }}]"
    ));
    dir.run("playtest s.toml --seed 1 --deaths 0").exits(1).prints(&["gave up", " at [", "deaths in each stretch: 1"]);
}

#[test]
fn a_level_with_no_waypoints_is_refused_and_the_level_is_never_written_over() {
    TestDir::with_scene(LEVEL).run("playtest s.toml").fails_with(&["has no waypoints"]);
    TestDir::with_scene(&format!("{LEVEL}{ROUTE}")).run("playtest s.toml --record s.toml").fails_with(&["s.toml"]);
}
