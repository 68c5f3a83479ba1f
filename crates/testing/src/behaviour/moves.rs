//! Edge cases of grabbing, climbing, wall jumps, air jumps and the dash. `scenes/moves` covers their ordinary uses.

use super::settling::{junk, list, pieces};
use super::*;

pub(super) fn hold(button: &str, at: f32, length: f32) -> String {
    format!("{{ hold = '{button}', at = {at}, for = {length} }}")
}

fn mash(button: &str, at: f32, every: f32) -> String {
    format!("{{ hold = '{button}', at = {at}, for = {}, every = {every}, times = 60 }}", every * 0.7)
}

fn kinds(played: &Played) -> Vec<String> {
    played
        .events
        .iter()
        .filter(|it| it.kind.is_jump())
        .map(|it| it.kind.fields()["kind"].as_str().unwrap().into())
        .collect()
}

fn first_piece(played: &Played) -> surefoot_physics::Point {
    pieces(&played.end).next().unwrap().at()
}

const CRATE: &str = "{ kind = 'junk', look = 'crate', at = [1.2, 0.4] }";

#[test]
fn no_move_is_on_unless_it_is_tuned_on() {
    let inputs =
        [hold("grab", 0.1, 0.1), hold("dash", 0.2, 0.1), hold("up", 0.0, 1.0), jump(0.3, 0.1), jump(0.45, 0.0)]
            .join(",");
    let played = play(&scene(1.0, "", &format!("{FLOOR}, {CRATE}, {}", block([-1.4, -0.4], [0.0, 9.0], "")), &inputs));
    assert_eq!((played.count("grabbed"), played.count("dash"), kinds(&played)), (0, 0, vec!["ground".into()]));
}

#[test]
fn a_grab_reaches_half_a_metre_in_front_but_not_behind_or_through_a_wall() {
    let wall = block([0.5, 0.55], [0.0, 2.0], "");
    for (x, more, is_taken) in [(1.28, "", true), (1.33, "", false), (-0.9, "", false), (1.1, &*wall, false)] {
        let bodies = format!("{FLOOR}, {}, {more}", junk([x, 0.0], [0.8, 0.8], ""));
        assert_eq!(
            play(&scene(2.5, "grab = true", &bodies, &hold("grab", 2.0, 0.1))).count("grabbed") == 1,
            is_taken,
            "{x}"
        );
    }
}

#[test]
fn a_load_slows_its_carrier_turns_with_them_and_stops_at_a_wall() {
    let inputs = [hold("grab", 0.1, 0.1), hold("right", 0.5, 2.0), hold("left", 2.5, 0.5), jump(3.5, 1.0)].join(",");
    let text = scene(4.5, "grab = true", &format!("{FLOOR}, {CRATE}, {}", block([6.0, 6.05], [0.0, 9.0], "")), &inputs);
    let played = play(&text);
    assert_near(played.at(1.2).velocity.x, 7.0 * 60.0 / 78.0, 0.1);
    assert_near(played.max_of(|state| state.at.x), 4.8, 0.03);
    assert_near(played.peak(), 2.2 * 60.0 / 69.0, 0.03);
    assert_near(first_piece(&played).x, played.last().at.x - 0.8, 0.03);
    assert_eq!(played.count("released"), 0);
}

#[test]
fn a_load_that_snags_is_dropped() {
    let inputs = [hold("grab", 0.1, 0.1), jump(0.6, 1.0)].join(",");
    let played =
        play(&scene(2.0, "grab = true", &format!("{FLOOR}, {CRATE}, {}", block([0.5, 3.0], [1.3, 1.5], "")), &inputs));
    assert_eq!(played.count("released"), 1);
    assert!(first_piece(&played).y < 0.45);
}

#[test]
fn no_rhythm_of_grabbing_throwing_and_jumping_is_flight() {
    for (every, aim) in [(0.05, "down"), (0.11, "up"), (0.17, "left"), (0.23, "down"), (0.31, "up"), (0.4, "retry")] {
        let inputs = [mash("grab", 0.1, every), mash("jump", 0.3, 0.37), mash(aim, 0.2, 0.29), mash("right", 0.2, 0.9)]
            .join(",");
        let walls = format!("{}, {}", block([-3.0, -2.0], [0.0, 30.0], ""), block([3.0, 4.0], [0.0, 30.0], ""));
        let played = play(&scene(8.0, "grab = true", &format!("{FLOOR}, {CRATE}, {walls}"), &inputs));
        assert!(played.count("grabbed") > 0 && played.peak() < 2.2 + 1.2, "{every}: {}", played.peak());
    }
}

#[test]
fn carrying_or_hauling_against_a_tub_does_not_drive_it() {
    for (mass, way) in [(18, "right"), (200, "right"), (200, "left")] {
        let points = "[[-2, 0], [2, 0], [2, 2], [1.8, 2], [1.8, 0.2], [-1.8, 0.2], [-1.8, 2], [-2, 2]]";
        let bodies = format!(
            "{FLOOR}, {{ kind = 'junk', at = [0, 0], mass = 80, points = {points} }}, {}",
            junk([1.0, 0.2], [0.8, 0.8], &format!("mass = {mass}, friction = 0.1"))
        );
        let played = play(&scene(
            6.0,
            "at = [0, 0.2], grab = true",
            &bodies,
            &[hold("grab", 0.1, 0.1), hold(way, 0.5, 9.0)].join(","),
        ));
        assert!(played.last().velocity.x.abs() < 0.5, "{mass} kg, {way}: {:?}", played.last());
    }
}

#[test]
fn only_a_firm_wall_is_jumped_off_and_a_light_one_is_kicked_away() {
    let stack = |count, mass| {
        list(count, |index| junk([0.9, index * 1.5], [1.0, 1.5], &format!("mass = {mass}, friction = 0.5")))
    };
    let lift = block([0.4, 1.4], [-9.0, 9.0], "kind = 'moving', velocity = [0, 1]");
    for (wall, jumps) in
        [(lift, 1), (stack(3, 30), 1), (stack(1, 10), 0), (junk([0.9, 1.0], [1.0, 2.0], "mass = 500"), 0)]
    {
        let played = play(&scene(
            0.2,
            "at = [0, 1.2], wall_jump = true, jump_buffer = 0",
            &format!("{FLOOR}, {wall}"),
            &jump(0.1, 0.2),
        ));
        assert_eq!(kinds(&played), vec!["wall"; jumps], "{wall}");
        assert!(jumps == 1 || first_piece(&played).x > 0.92, "{wall}");
    }
}

#[test]
fn a_wall_has_coyote_time_and_a_buffer() {
    let wall = block([0.4, 1.4], [-30.0, 9.0], "");
    for (player, inputs, jumps) in [
        ("", [hold("left", 0.1, 1.0), jump(0.2, 0.1)], 1),
        ("", [hold("left", 0.1, 1.0), jump(0.3, 0.1)], 0),
        ("at = [-1, 0],", [hold("right", 0.0, 1.0), jump(0.14, 0.1)], 1),
    ] {
        assert_eq!(
            play(&scene(0.6, &format!("{player} wall_jump = true"), &wall, &inputs.join(","))).count("jump"),
            jumps,
            "{inputs:?}"
        );
    }
}

#[test]
fn only_real_footing_refills_an_air_jump_or_a_dash() {
    let (falling, steep) = (
        junk([0.0, -3.0], [30.0, 1.0], "mass = 300, velocity = [0, 12]"),
        "{ at = [0, 0], points = [[-3, 6], [9, -30], [-3, -30]] }",
    );
    for (under, uses) in [(&*falling, 1), (steep, 1), (FLOOR, 2)] {
        let text = |player: &str, button| {
            let inputs = [hold(button, 0.0, 0.0), hold(button, 1.0, 0.0), hold(button, 1.08, 0.0)].join(",");
            scene(
                1.6,
                &format!("at = [0, 0.5], {player}"),
                &format!("{under}, {}", block([-9.0, 9.0], [-99.0, -98.0], "")),
                &inputs,
            )
        };
        assert_eq!(
            kinds(&play(&text("air_jumps = 1", "jump"))).iter().filter(|kind| *kind == "air").count(),
            uses,
            "{under}"
        );
        assert_eq!(play(&text("dash_distance = 0.5", "dash")).count("dash"), uses, "{under}");
    }
}

#[test]
fn a_dash_goes_its_distance_and_never_through_anything() {
    for distance in [1.0, 3.0, 40.0] {
        let text = |player: &str, more: &str| {
            scene(
                0.5,
                &format!("{player} dash_distance = {distance}"),
                &format!("{FLOOR}, {more}"),
                &hold("dash", 0.1, 0.0),
            )
        };
        ["", "at = [0, 9],"]
            .into_iter()
            .for_each(|player| assert_near(play(&text(player, "")).last().at.x, distance, 0.002));
        let wall = block([1.3, 1.31], [0.0, 3.0], "");
        assert_near(play(&text("", &wall)).max_of(|state| state.at.x), 0.9, 0.002);
        let played = play(&text("", &format!("{wall}, {}", junk([0.9, 0.0], [0.5, 0.5], ""))));
        assert!(played.max_of(|state| state.at.x) < 0.901 && first_piece(&played).x < 1.3, "{distance}");
    }
}

#[test]
fn a_wall_with_holds_is_climbed_over_its_top() {
    let played = play(&scene(
        2.0,
        "",
        &format!("{FLOOR}, {}", block([0.45, 9.0], [0.0, 4.0], "climb = true")),
        &[hold("up", 0.0, 2.0), hold("right", 0.0, 1.5)].join(","),
    ));
    assert_near(played.last().at.y, 4.0, 0.005);
    assert!(played.last().grounded && played.last().at.x > 1.0);
}

#[test]
fn a_rope_is_climbed_without_stretching_be_it_one_table_or_many() {
    let links =
        list(8, |index| junk([0.0, 7.0 - index], [0.1, 1.0], &format!("name = '{index}', mass = 1, climb = true")));
    let pins = list(8, |index| {
        format!(
            "{{ body = '{index}', at = [0, {}], {} }}",
            8.0 - index,
            if index > 0.0 { format!("to = '{}'", index - 1.0) } else { String::new() }
        )
    });
    for (bodies, more) in
        [(&*links, format!("joint = [{pins}]")), ("", "chain = [{ at = [0, 8], to_at = [0, 0] }]".into())]
    {
        let played = play(
            &(scene(
                3.0,
                "at = [0.2, -0.5]",
                &format!("{}, {bodies}", block([-9.0, 9.0], [-1.5, -0.5], "")),
                &hold("up", 0.2, 1.0),
            ) + more.as_str()),
        );
        played.after(1.25).iter().for_each(|state| assert_near(state.at.y, 3.5, 0.1));
        let speeds = (0..50u8).map(|index| played.at(0.6 + f64::from(index) / 120.0).velocity.y);
        assert_near(speeds.sum::<f32>() / 50.0, 4.0, 0.2);
        assert!(played.after(1.25).iter().all(|state| state.velocity.norm() < 1.5));
    }
}
