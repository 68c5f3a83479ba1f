//! Tests of the bot that follows waypoints.

use surefoot_engine::scene::Button;

use super::*;
use crate::playtest::{Playtest, deaths_by_stretch};

fn level(bodies: &str, zones: &str, waypoints: &str, more: &str) -> Scene {
    let text = format!(
        "player = {{}}\nbody = [{FLOOR}, {bodies}]\nzone = [{{ kind = 'goal', at = [20, 1.05] }}, {zones}]
         waypoint = [{waypoints} {{ at = [20, 0] }}]\n{more}"
    );
    LOADER.parse_text(&text).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn the_bot_pulls_a_lever_jumps_spikes_and_climbs_a_heap_and_its_recording_replays() {
    let level = level(
        "{ at = [-6, 5], size = [1, 10] }, { at = [18, 5], size = [1, 10], when = '!open' }",
        "{ kind = 'hazard', at = [5, 0.2], size = [2, 0.4] }",
        "{ at = [-3, 0], press = ['grab'], until = 'open' },",
        "switch = [{ name = 'open', kind = 'lever', at = [-3, 0] }]\nheap = [{ at = [12, 1], size = [5, 2] }]",
    );
    let playtests = Playtest::of_seeds(&level, &[1, 2, 3], 1).unwrap();
    assert!(
        playtests.iter().all(|it| it.is_finished && it.ground_time.on_junk.0 > 0),
        "{:?}",
        deaths_by_stretch(&playtests)
    );
    assert_eq!(Playtest::of(&level, 1, 1).unwrap().inputs, playtests[0].inputs);
    assert_ne!(playtests[0].inputs, playtests[1].inputs);

    let recording = surefoot_engine::sim::recorded_input_text(&playtests[0].inputs);
    let inputs = LOADER.parse_text(&recording).unwrap().inputs;
    let mut run = Run::new(Scene { inputs, duration: Seconds(60.0), ..level }.into()).unwrap();
    while run.advance().is_some() {}
    assert_eq!(run.sim.tick().end(), playtests[0].time);
}

#[test]
fn the_bot_dashes_from_memory_over_spikes_that_it_cannot_jump() {
    let spikes = "{ kind = 'hazard', at = [10, 0.1], size = [6, 0.2] }";
    let dash = "{ at = [6.5, 0], size = [1, 1], input = [
        { hold = 'right', for = 1 }, { hold = 'jump', for = 0.5 }, { hold = 'dash', at = 0.35 }] },";
    let finishes = [dash, ""].map(|waypoint| {
        let mut level = level("", spikes, waypoint, "");
        level.player.as_mut().unwrap().tuning.dash_distance = 4.5;
        Playtest::of(&level, 1, 1).unwrap().is_finished
    });
    assert_eq!(finishes, [true, false]);
}

#[test]
fn the_bot_waits_for_a_body_to_turn() {
    let vane = "{ name = 'vane', kind = 'moving', at = [0, 9], angle = 200, spin = -20 }";
    let level = level(vane, "", "{ at = [0, 0], watch = 'vane', watch_angle = -60 },", "");
    let inputs = Playtest::of(&level, 1, 0).unwrap().inputs;
    assert_near(inputs.iter().position(|input| input.holds(Button::Right)).unwrap() as f32 / 120.0, 4.0, 0.25);
}

/// A bot that could read the scene, or that had no delay, would tell the two levels apart sooner.
#[test]
fn the_bot_cannot_react_to_what_it_has_only_just_seen() {
    let trap = |height: f32| {
        let zone = format!("{{ kind = 'hazard', at = [9, {height}], when = 'trip' }}");
        level("", &zone, "", "switch = [{ name = 'trip', kind = 'area', at = [8.9, 1], size = [2, 2], stay = 99 }]")
    };
    let [tripped, clear] = [0.25, 50.0].map(|height| Playtest::of(&trap(height), 1, 0).unwrap());
    assert_eq!((tripped.lost_lives.len(), clear.is_finished), (1, true));
    assert_eq!(tripped.inputs, clear.inputs[..tripped.inputs.len()]);
}

#[test]
fn a_bot_that_is_stuck_retries_and_that_counts_as_a_death_in_its_stretch() {
    let level =
        level("{ at = [12, 5], size = [1, 10] }", "{ kind = 'checkpoint', at = [5, 1] }", "{ at = [3, 0] },", "");
    let playtest = Playtest::of(&level, 1, 1).unwrap();
    assert!(!playtest.is_finished && playtest.lost_lives.iter().all(|life| life.was_stuck && life.at.x > 7.0));
    assert!(playtest.inputs.iter().any(|input| input.holds(Button::Retry)));
    assert_eq!(deaths_by_stretch(&[playtest]), [0, 2]);
}

#[test]
fn a_waypoint_with_a_mistake_is_refused() {
    for (text, cause) in [
        ("waypoint = [{ at = [0, 0] }]", "no [player]"),
        ("player = {}\nwaypoint = [{ at = [0, 0], body = 'sofa' }]", "no body has that name"),
        ("player = {}\nwaypoint = [{ at = [0, 0], until = 'gate' }]", "no switch has that name"),
        ("player = {}\nwaypoint = [{ at = [0, 0], hold = ['jump'] }]", "only `up` and `down`"),
    ] {
        assert!(LOADER.parse_text(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}
