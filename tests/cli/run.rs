//! `surefoot run`, its trace and its flags, and `surefoot new`.

use serde_json::{Value, json};

use crate::{Desk, HOP, assert_near, number};

fn peak(trace: &[Value]) -> f64 {
    trace.iter().map(|line| number(&line["player"]["at"][1])).fold(0.0, f64::max)
}

fn hashes(trace: &[Value]) -> Vec<&Value> {
    trace.iter().map(|line| &line["hash"]).collect()
}

#[test]
fn the_trace_has_a_line_a_tick_with_the_promised_fields() {
    let trace = Desk::scene(HOP).trace("s.toml --bodies");
    assert_eq!(trace.len(), 240);
    let (standing, jumping) = (&trace[59], &trace[60]);
    assert_eq!((&jumping["tick"], number(&jumping["time"])), (&json!(61), 61.0 / 120.0));
    assert_eq!(
        jumping["events"],
        json!([{ "type": "jump", "who": "player", "time": 0.5, "kind": "ground", "decided_by": ["wide", "narrow", "sole"] }])
    );
    assert_eq!(jumping["hash"].as_str().unwrap().len(), 16);
    assert_eq!(jumping["bodies"], json!({ "floor": { "at": [0.0, -0.5], "angle": 0.0, "velocity": [0.0, 0.0] } }));
    assert_eq!(
        ["wide", "narrow", "can_jump"].map(|key| &standing["player"][key]),
        [&json!(1), &json!(1), &json!(true)]
    );
    assert_eq!(jumping["player"]["can_jump"], false);
    assert!(number(&jumping["player"]["velocity"][1]) > 10.0);
    assert!(Desk::scene(HOP).trace("s.toml")[0].get("bodies").is_none());
}

#[test]
fn the_traces_numbers_are_the_simulations_own() {
    let trace = Desk::scene("duration = 0.01\n[[body]]\nname = 'a'\nat = [0.1, 1234.567]").trace("s.toml --bodies");
    assert_eq!(trace[0]["bodies"]["a"]["at"], json!([f64::from(0.1f32), f64::from(1234.567f32)]));
}

#[test]
fn hashes_repeat_from_run_to_run_and_follow_the_seed() {
    let desk = Desk::scene("duration = 4\nseed = 5\n[hoard]\npieces_per_second = 5");
    let own = desk.trace("s.toml");
    assert_eq!(own, desk.trace("s.toml"));
    assert_eq!(own, desk.trace("s.toml --seed 5"));
    assert_ne!(hashes(&own).last(), hashes(&desk.trace("s.toml --seed 6")).last());
}

#[test]
fn flags_beat_the_file() {
    let desk = Desk::scene(&HOP.replace("[player]", "[player]\njump_height = 1"));
    assert_near(peak(&desk.trace("s.toml")), 1.0, 0.02);
    assert_near(peak(&desk.trace("s.toml --set jump_height=3")), 3.0, 0.03);
    assert_eq!(desk.trace("s.toml --duration 0.25").len(), 30);
}

#[test]
fn the_speed_rule_jumps_again_at_the_apex() {
    let desk = Desk::scene(&format!("{HOP}[[input]]\nhold = 'jump'\nat = 0.8\nfor = 0.5\n"));
    assert!(peak(&desk.trace("s.toml")) < 2.3);
    assert!(peak(&desk.trace("s.toml --grounding speed")) > 4.0);
}

#[test]
fn bad_flags_are_refused_by_name() {
    let desk = Desk::scene(HOP);
    desk.run("run s.toml --set jump_hieght=3").refuses(&["jump_hieght", "did you mean `jump_height`"]);
    desk.run("run s.toml --set jump_height=nan").refuses(&["jump_height", "finite"]);
    desk.run("run s.toml --grounding clasic").refuses(&["--grounding", "`classic`"]);
    desk.run("run s.toml --duration -1").refuses(&["--duration", "above 0"]);
    desk.run("run s.toml --seed many").refuses(&["--seed"]);
    desk.run("run s.toml --autoplay").refuses(&["[hoard] or [beat]"]);
}

#[test]
fn an_output_never_replaces_a_scene() {
    let desk = Desk::scene(HOP);
    desk.run("run s.toml --trace s.toml").refuses(&["will not write over s.toml"]);
    assert_eq!(desk.text("s.toml"), HOP);
}

#[test]
fn built_in_scenes_run_from_an_empty_folder() {
    for name in ["yard", "scenes/yard.toml", "beat/lantern-walk"] {
        Desk::new().run(&format!("run {name} --duration 0.1")).exits(0).says(&["12 ticks"]);
    }
}

#[test]
fn a_closed_pipe_ends_a_trace_quietly() {
    assert_eq!(Desk::scene(HOP).run_unread("run s.toml --duration 7200 --trace -").exits(0).err, "");
}

#[test]
fn junk_that_leaves_the_world_is_removed_and_a_player_starts_again() {
    let desk = Desk::scene("duration = 6\n[player]\n[[body]]\nname = 'crate'\nkind = 'junk'\nat = [5, 0]");
    let trace = desk.trace("s.toml --bodies");
    assert!(trace[120]["bodies"]["crate"].is_object());
    assert_eq!(trace.last().unwrap()["bodies"], json!({}));
    let died = trace.iter().position(|line| line["events"][0]["type"] == "died").unwrap();
    assert!(number(&trace[died - 1]["player"]["at"][1]) < -100.0);
    assert!(trace[died..].iter().any(|line| number(&line["player"]["at"][1]) > -0.1));
}

#[test]
fn a_new_scene_passes_its_own_test_and_is_not_replaced_unasked() {
    let desk = Desk::new();
    desk.run("new my+'cave'").exits(0);
    desk.run("test .").exits(0).says(&["1 passed"]);
    assert_eq!(desk.text("scene.schema.json"), desk.run("schema").exits(0).out);
    let desk = desk.with("level.toml", HOP);
    desk.run("new").refuses(&["level.toml already exists", "--force"]);
    assert_eq!(desk.text("level.toml"), HOP);
    desk.run("new --force").exits(0);
    assert_ne!(desk.text("level.toml"), HOP);
}
