//! Tests of jump height, timing, coyote time, buffering and the reasons for a refused jump.

use surefoot_controller::{Grounding, Refusal};

use super::*;

#[test]
fn a_jump_leaves_on_the_tick_of_its_press_and_peaks_at_its_height_under_every_rule() {
    for (rule, (height, gravity)) in Grounding::ALL
        .iter()
        .flat_map(|rule| [(0.3, 40.0), (2.2, 40.0), (2.2, 9.81), (9.0, 120.0)].map(|case| (rule, case)))
    {
        let player = format!("jump_height = {height}, grounding = '{}'", rule.name());
        let played =
            play(&(scene(2.0, &player, FLOOR, &jump(0.5, 5.0)) + format!("world.gravity = {gravity}").as_str()));
        assert!(played.states[60].at.y.abs() < 1e-4 && played.states[61].at.y > 0.01);
        assert_near(played.peak(), height, height * 0.002);
        assert_eq!(played.count("jump"), 1, "holding the button must not jump again");
    }
}

#[test]
fn a_press_on_the_first_tick_jumps() {
    for rule in Grounding::ALL {
        let played =
            play(&scene(0.1, &format!("jump_buffer = 0, grounding = '{}'", rule.name()), FLOOR, &jump(0.0, 1.0)));
        assert!(played.states[1].at.y > 0.1, "{}", rule.name());
    }
}

#[test]
fn quick_taps_are_all_one_hop_of_under_half_the_height() {
    for height in [0.8, 2.2, 5.0] {
        let peak = |length| play(&scene(1.0, &format!("jump_height = {height}"), FLOOR, &jump(0.1, length))).peak();
        assert_eq!(peak(0.0), peak(0.025));
        assert!(peak(0.025) < height / 2.0 && peak(0.025) > height / 4.0);
    }
    assert!(play(&scene(1.0, "", FLOOR, &jump(0.1, 0.08))).peak() < 1.1);
    assert_near(play(&scene(1.0, "jump_cut = 1", FLOOR, &jump(0.1, 0.0))).peak(), 2.2, 0.005);
}

#[test]
fn a_held_jump_hangs_at_its_apex_unless_that_is_turned_off() {
    let air_time = |player| {
        play(&scene(1.5, player, FLOOR, &jump(0.0, 2.0))).states.iter().filter(|state| !state.grounded).count() as f32
            / 120.0
    };
    assert_near(air_time("apex_gravity = 1"), 2.0 * (2.0f32 * 2.2 / 40.0).sqrt(), 0.01);
    assert_near(air_time("") - air_time("apex_gravity = 1"), 0.09, 0.02);
}

#[test]
fn falls_are_capped() {
    assert_eq!(play(&scene(1.5, "max_fall_speed = 12", "", "")).last().velocity.y, -12.0);
    assert_near(play(&scene(1.5, "max_fall_speed = 400", "", "")).last().velocity.y, -60.0, 0.01);
}

#[test]
fn full_speed_takes_the_run_up_time_and_longer_in_the_air() {
    let time_to_speed = |player, bodies| {
        play(&scene(0.5, player, bodies, RIGHT)).states.iter().position(|state| state.velocity.x > 6.999)
    };
    assert_eq!(time_to_speed("", FLOOR), Some(11));
    assert_eq!(time_to_speed("run_up_time = 0", FLOOR), Some(1));
    assert_eq!(time_to_speed("", ""), Some(17));
    assert_eq!(time_to_speed("air_control = 0", ""), None);
}

#[test]
fn coyote_time_gives_one_jump_within_its_window() {
    let floor = block([-9.0, 9.0], [-1.0, 0.0], "remove_at = 0.5");
    let jumps = |player, inputs: String| play(&scene(1.5, player, &floor, &inputs)).count("jump");
    assert_eq!(jumps("", jump(0.595, 0.0)), 1);
    assert_eq!(jumps("", jump(0.601, 0.0)), 0);
    assert_eq!(jumps("coyote_time = 0", jump(0.52, 0.0)), 0);
    assert_eq!(jumps("", [jump(0.52, 0.0), jump(0.54, 0.0)].join(",")), 1);
}

#[test]
fn an_early_press_waits_for_the_ground_or_is_refused_once() {
    // From 1.25 m the landing comes at 0.25 s.
    let outcome = |player: &str, at| {
        let played = play(&scene(0.6, &format!("at = [0, 1.25], {player}"), FLOOR, &jump(at, 1.0)));
        (played.count("jump"), played.reasons())
    };
    assert_eq!(outcome("", 0.16), (1, vec![]));
    assert_eq!(outcome("", 0.13), (0, vec![Refusal::Airborne]));
    assert_eq!(outcome("jump_buffer = 0", 0.22), (0, vec![Refusal::Airborne]));
}

#[test]
fn every_mashed_press_is_one_jump_or_one_refusal() {
    let played = play(&scene(4.0, "", FLOOR, "{ hold = 'jump', for = 0.02, every = 0.037, times = 90 }"));
    assert!(played.count("jump") > 5);
    assert_eq!(played.count("jump") + played.count("jump_refused"), 90);
}

#[test]
fn a_jump_slips_round_a_ceiling_corner_only_within_the_nudge() {
    let peak = |player, overlap: f32| {
        play(&scene(1.0, player, &format!("{FLOOR}, {}", block([0.4 - overlap, 5.0], [2.6, 3.0], "")), &jump(0.1, 1.0)))
            .peak()
    };
    for overlap in [0.01, 0.1, 0.19] {
        assert_near(peak("", overlap), 2.2, 0.005);
    }
    assert_near(peak("", 0.25), 1.0, 0.005);
    assert_near(peak("corner_nudge = 0", 0.19), 1.0, 0.005);
}

#[test]
fn a_jump_along_a_tiled_ceiling_keeps_its_speed() {
    let tiles: Vec<String> =
        (-2..30).map(|tile| block([tile as f32 * 0.5, tile as f32 * 0.5 + 0.5], [2.0, 2.5], "")).collect();
    let played = play(&scene(
        1.5,
        "",
        &format!("{FLOOR}, {}", tiles.join(",")),
        &format!("{RIGHT}, {{ hold = 'jump', at = 0.2, every = 0.23, times = 5 }}"),
    ));
    assert_near(played.peak(), 0.4, 0.002);
    assert!(played.after(0.1).iter().all(|state| state.velocity.x > 6.99));
}

#[test]
fn refusals_name_their_cause() {
    let reason = |player: &str, bodies: &str| {
        play(&scene(0.3, &format!("jump_buffer = 0, {player}"), bodies, &format!("{RIGHT}, {}", jump(0.1, 0.0))))
            .reasons()
    };
    assert_eq!(reason("", ""), [Refusal::Airborne]);
    assert_eq!(reason("", &block([0.4, 2.0], [-9.0, 9.0], "")), [Refusal::Wall]);
    assert_eq!(reason("", "{ at = [0.4, 0], points = [[-3, -6], [3, 6], [3, -6]] }"), [Refusal::TooSteep]);
    assert_eq!(reason("", &block([-3.0, 3.0], [-1.0, 0.0], "kind = 'junk'")), [Refusal::Unsupported]);
    assert_eq!(reason("", &block([-3.0, 3.0], [-1.0, 0.5], "one_way = true")), [Refusal::PassingThrough]);
    assert_eq!(
        reason("grounding = 'classic'", &block([-3.0, 3.0], [-1.0, 0.0], "kind = 'moving', velocity = [0, 2]")),
        [Refusal::TooFast]
    );
    assert_eq!(
        play(&scene(0.3, "jump_buffer = 0", FLOOR, &[jump(0.1, 0.0), jump(0.11, 0.0)].join(","))).reasons(),
        [Refusal::MidJump]
    );
}

#[test]
fn a_player_who_falls_out_of_the_world_starts_again() {
    let played = play(&scene(4.6, "at = [3, 0]", "", ""));
    assert_eq!(played.count("died"), 1);
    assert!(played.lowest() < -100.0 && played.last().at.y > -5.0);
}
