//! `surefoot measure`.

use serde_json::Value;

use crate::{Desk, HOP, assert_near, number};

/// A tuning with none of the helps, whose figures follow from school physics.
const PLAIN: &str = "jump_height = 1.8\njump_cut = 1\napex_gravity = 1\ncoyote_time = 0\nstep_height = 0\n\
                     run_speed = 5\nrun_up_time = 0.5\nstop_time = 0.4\nsize = [1, 2]";

fn figures(flags: &str) -> Value {
    let desk = Desk::new().with("p.tuning.toml", PLAIN);
    serde_json::from_str(&desk.run(&format!("measure p.tuning.toml --json{flags}")).exits(0).out).unwrap()
}

#[test]
fn the_figures_agree_with_the_equations_of_motion() {
    let found = figures("");
    let air_time = 2.0 * (2.0 * 1.8 / 40.0f64).sqrt();
    let wanted = [
        ("tap_height", 1.8, 0.02),
        ("held_height", 1.8, 0.02),
        ("held_air_time", air_time, 0.02),
        ("widest_gap", 5.0 * air_time + 1.0, 0.15),
        ("highest_ledge", 1.8, 0.03),
        ("time_to_full_speed", 0.5, 0.01),
        ("stopping_distance", 5.0 * 0.4 / 2.0, 0.03),
    ];
    wanted.into_iter().for_each(|(key, value, within)| assert_near(number(&found[key]), value, within));

    let helped = figures(" --set coyote_time=0.05 --set jump_cut=0.3");
    assert!(number(&helped["widest_gap"]) > number(&found["widest_gap"]) + 0.1);
    assert!(number(&figures(" --set coyote_time=1")["widest_gap"]) > number(&helped["widest_gap"]));
    assert!(number(&helped["tap_height"]) < 0.5 * number(&helped["held_height"]));
}

#[test]
fn a_baseline_passes_until_the_feel_changes() {
    let desk = Desk::scene(HOP);
    desk.run("measure s.toml --save feel.json").exits(0);
    desk.run("measure s.toml --baseline feel.json").exits(0);
    let changed = desk.run("measure s.toml --baseline feel.json --set stop_time=0.2").exits(1).out;
    let marked: Vec<_> = changed.lines().filter(|line| line.contains("CHANGED")).collect();
    assert!(marked.len() == 1 && marked[0].starts_with("stopping_distance"), "{changed}");
}

#[test]
fn what_cannot_be_measured_or_compared_is_an_error() {
    let desk = Desk::scene("[player]\n[world]\ngravity = 0").with("notes.json", "{}");
    desk.run("measure s.toml").refuses(&["cannot measure", "gravity"]);
    desk.run("measure --baseline gone.json").refuses(&["gone.json", "--save"]);
    desk.run("measure --save notes.json").refuses(&["will not write over notes.json"]);
    assert_eq!(desk.text("notes.json"), "{}");
}
