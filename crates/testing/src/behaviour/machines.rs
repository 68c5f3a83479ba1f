//! Edge cases of switches and the machines that they control. `scenes/machines` covers their ordinary uses.

use surefoot_engine::world::BodyId;
use surefoot_modes::LOADER;

use super::moves::hold;
use super::settling::{junk, list, pieces};
use super::*;

const LEVER: &str =
    "switch = [{ name = 'a', kind = 'lever', at = [0, 0] }, { name = 'b', kind = 'key', at = [90, 0] }]\n";

fn first_body(played: &Played) -> Option<surefoot_physics::Point> {
    played.end.stage.world.body(BodyId(0)).map(|body| body.at())
}

#[test]
fn a_plate_weighs_a_whole_stack_with_its_rider_and_load_and_notices_a_loss_at_rest() {
    let stack =
        |top: &str| list(3, |index| junk([0.0, index], [2.0, 1.0], if index == 2.0 { top } else { "mass = 10" }));
    for (player, top, needs, changes) in [
        ("at = [-9, 0]", "mass = 10", 30, 1),
        ("at = [-9, 0]", "mass = 10", 31, 0),
        ("at = [0, 3]", "mass = 10", 90, 1),
        ("at = [-9, 0]", "mass = 10, remove_at = 2", 30, 2),
    ] {
        let text = scene(3.0, player, &format!("{FLOOR}, {}", stack(top)), "")
            + format!("switch = [{{ name = 'a', at = [0, 0], needs = {needs} }}]").as_str();
        assert_eq!(play(&text).count("switched"), changes, "{text}");
    }
    let text = scene(
        1.0,
        "grab = true",
        &format!("{FLOOR}, {}", junk([1.0, 0.0], [0.8, 0.8], "mass = 20")),
        &hold("grab", 0.2, 0.0),
    );
    assert_eq!(play(&(text + "switch = [{ name = 'a', at = [0, 0], width = 0.5, needs = 80 }]")).count("switched"), 1);
}

#[test]
fn conditions_combine_switches_and_a_wrong_name_gets_the_nearest() {
    let text = |when: &str| {
        scene(0.5, "", &format!("{{ at = [5, 5], when = {when} }}, {FLOOR}"), &hold("grab", 0.1, 0.0)) + LEVER
    };
    for (when, is_there) in [
        ("'a'", true),
        ("'!a'", false),
        ("'b | a'", true),
        ("['a', 'b']", false),
        ("['a', '!b']", true),
        ("['b|!a']", false),
    ] {
        assert_eq!(first_body(&play(&text(when))).is_some(), is_there, "{when}");
    }
    let error = LOADER
        .parse_text("switch = [{ name = 'gate', at = [0, 0] }]\nbody = [{ at = [0, 0], when = '!gaet' }]")
        .unwrap_err();
    assert!(error.to_string().contains("did you mean `gate`"), "{error}");
}

#[test]
fn what_appears_waits_for_room_and_what_vanishes_drops_resting_junk() {
    let inputs = [hold("grab", 0.1, 0.0), hold("right", 1.0, 1.0)].join(",");
    let text = |seconds| scene(seconds, "", &format!("{{ at = [0, 1], when = 'a' }}, {FLOOR}"), &inputs) + LEVER;
    assert_eq!([1.0, 1.5].map(|seconds| first_body(&play(&text(seconds))).is_some()), [false, true]);
    let bodies = format!("{{ at = [5, 2.5], when = '!a' }}, {FLOOR}, {}", junk([5.0, 3.0], [0.8, 0.8], ""));
    let played = play(&(scene(3.0, "", &bodies, &hold("grab", 2.0, 0.0)) + LEVER));
    assert_near(pieces(&played.end).next().unwrap().at().y, 0.4, 0.01);
}

#[test]
fn a_door_lifts_resting_junk_turns_round_on_the_way_and_waits_for_what_is_under_it() {
    let door = |more: &str| {
        block([4.0, 6.0], [0.0, 1.0], &format!("kind = 'moving', path = [[5, 2.5], [7, 2.5]], when = 'a', {more}"))
    };
    let run = |more: &str, seconds, inputs: &str, junk: &str| {
        play(&(scene(seconds, "", &format!("{}, {FLOOR}, {junk}", door(more)), inputs) + LEVER))
    };
    let (once, twice) = (hold("grab", 2.0, 0.0), [2.0, 2.5].map(|at| hold("grab", at, 0.0)).join(","));
    for ease in ["carries = true", "carries = true, ease = 0.3"] {
        let played = run(ease, 5.0, &once, &junk([5.0, 1.0], [0.8, 0.8], ""));
        assert_near((first_body(&played).unwrap() - surefoot_physics::Point::new(7.0, 2.5)).norm(), 0.0, 1e-4);
        assert_near(
            (pieces(&played.end).next().unwrap().at() - surefoot_physics::Point::new(7.0, 3.4)).norm(),
            0.0,
            0.05,
        );
        assert_near(first_body(&run(ease, 3.7, &twice, "")).unwrap().y, 0.5, 1e-4);
    }
    let late = junk([0.9, 0.0], [0.8, 0.8], "velocity = [1.7, 0]");
    let played = run("squeeze = 'stop'", 2.9, &[0.1, 1.6].map(|at| hold("grab", at, 0.0)).join(","), &late);
    assert_near(first_body(&played).unwrap().y, 1.3, 0.05);
}

#[test]
fn a_lift_and_a_motor_start_and_stop_where_they_are() {
    let inputs = [0.5, 1.5].map(|at| hold("grab", at, 0.0)).join(",");
    let lift = format!("{{ kind = 'moving', at = [5, 1], path = [[5, 9]], runs_when = 'a' }}, {FLOOR}");
    assert_near(first_body(&play(&(scene(3.0, "", &lift, &inputs) + LEVER))).unwrap().y, 3.0, 1e-3);
    let arm = format!("{{ name = 'arm', kind = 'junk', at = [6, 5], size = [2, 0.2] }}, {FLOOR}");
    let played = play(
        &(scene(4.0, "", &arm, &inputs)
            + LEVER
            + "joint = [{ body = 'arm', at = [5, 5], motor = 20, runs_when = 'a' }]"),
    );
    assert_near(pieces(&played.end).next().unwrap().angle(), 20.0, 0.5);
}

#[test]
fn a_death_takes_back_a_lever_but_not_a_key() {
    let switches =
        "switch = [{ name = 'a', kind = 'lever', at = [0, 0] }, { name = 'b', kind = 'key', at = [2, 0] }]\n";
    let text = scene(2.0, "", FLOOR, &[hold("grab", 0.1, 0.0), hold("right", 0.2, 0.7)].join(","))
        + switches
        + "zone = [{ kind = 'hazard', at = [4, 0.25] }]";
    let played = play(&text);
    assert_eq!((played.count("died"), [0, 1].map(|it| played.end.stage.signals.is_on(it))), (1, [false, true]));
}

#[test]
fn springs_plates_crumbling_ground_and_harm_act_on_creatures_too() {
    for (keys, event) in
        [("launch = 3", "launched"), ("breaks_after = 0.1", "crumbled"), ("hurts = true", "died"), ("", "switched")]
    {
        let more = "creature = [{ at = [50, 1], run_speed = 0 }]\nswitch = [{ name = 'a', at = [50, 0] }]";
        let played = play(
            &(scene(
                0.6,
                "",
                &format!("{}, {}", block([-1.0, 1.0], [-1.0, 0.0], ""), block([49.0, 51.0], [-1.0, 0.0], keys)),
                "",
            ) + more),
        );
        assert!(played.events.iter().any(|it| it.kind.name() == event), "{event}");
    }
}

#[test]
fn a_copy_made_at_any_moment_of_any_move_or_machine_goes_on_the_same() {
    for file in ["moves/", "machines/"].into_iter().flat_map(built_in_scenes) {
        let (mut run, mut copies) = (start(&file.text().unwrap()), Vec::<Run>::new());
        while run.advance().is_some() {
            copies.iter_mut().for_each(|copy| _ = copy.advance());
            if run.sim.tick().0.is_multiple_of(47) {
                assert!(copies.drain(..).all(|copy| copy.sim.hash() == run.sim.hash()), "{:?}", file.path());
                copies.push(run.clone());
            }
        }
    }
}
