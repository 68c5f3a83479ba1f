//! Tests of goals, pickups, hazards and checkpoints.

use surefoot_modes::LOADER;

use super::*;

fn zone(kind: &str, at: [f32; 2]) -> String {
    format!("{{ kind = '{kind}', at = {at:?} }}")
}

#[test]
fn a_goal_ends_the_run_and_a_pickup_counts_once() {
    let zones = format!("zone = [{}, {}]", zone("pickup", [2.0, 1.0]), zone("goal", [6.0, 1.0]));
    let played = play(&(scene(5.0, "", FLOOR, RIGHT) + zones.as_str()));
    assert_eq!((played.count("pickup"), played.count("finished")), (1, 1));
    assert_near(played.last().at.x, 6.0 - 0.65 - 0.4, 0.06);
}

#[test]
fn a_zone_is_never_ground() {
    for kind in ["goal", "hazard", "pickup", "checkpoint"] {
        let played =
            play(&(scene(0.3, "", "", &jump(0.0, 0.1)) + format!("zone = [{}]", zone(kind, [0.0, -0.2])).as_str()));
        assert!(played.states.iter().all(|state| !state.can_jump && state.wide + state.narrow == 0), "{kind}");
    }
}

#[test]
fn a_death_or_a_retry_goes_back_to_the_checkpoint_with_the_junk_and_lifts_as_they_were() {
    let bodies =
        format!("{FLOOR}, {{ at = [6, 0.5], kind = 'junk' }}, {{ at = [0, 9], kind = 'moving', path = [[30, 9]] }}");
    let zones = format!(
        "zone = [{}, {}, {}]",
        zone("checkpoint", [3.0, 1.0]),
        zone("pickup", [5.0, 1.0]),
        zone("hazard", [9.0, 0.2])
    );
    for (inputs, deaths) in [(RIGHT.to_owned(), 1), (format!("{RIGHT}, {{ hold = 'retry', at = 1.2 }}"), 0)] {
        let mut run = start(&(scene(5.0, "", &bodies, &inputs) + zones.as_str()));
        let mut until = |kind: &str| {
            while run.advance().unwrap().iter().all(|event| event.kind.name() != kind) {}
            run.sim.clone()
        };
        let flag = until("checkpoint");
        let died = (deaths == 1).then(|| until("died").tick());
        let back = until("respawned");
        assert!(died.is_none_or(|died| (back.tick().end() - died.start()).0 < 0.5));
        assert_near(back.character_state(PLAYER).unwrap().at.x, flag.character_state(PLAYER).unwrap().at.x, 0.01);
        back.stage
            .world
            .bodies()
            .zip(flag.stage.world.bodies())
            .for_each(|(now, then)| assert_near((now.at() - then.at()).norm(), 0.0, 0.02));
        assert_eq!((back.stage.parts.zones.pickups(&back.progress), back.progress.deaths), ((1, 1), deaths));
    }
}

#[test]
fn falling_out_of_a_level_goes_back_too() {
    let played = play(
        &(scene(5.5, "", "{ at = [9, 0], kind = 'junk' }", "")
            + format!("zone = [{}]", zone("goal", [50.0, 0.0])).as_str()),
    );
    assert_eq!((played.count("died"), played.count("respawned"), played.end.stage.world.bodies().count()), (1, 1, 1));
}

#[test]
fn a_flag_that_is_jumped_past_is_taken_at_the_next_safe_landing() {
    let flags = |landing: &str, height: f32| {
        let scene = format!(
            "duration = 2.5\ninput = [{{ hold = 'right', for = 3 }}, {{ hold = 'jump', at = 0.3, for = 1 }}]\nplayer.jump_height = 3\n\
             body = [{{ at = [0, -0.5], size = [12, 1] }}, {{ at = [8, -0.5], size = [4, 1], {landing} }}, {{ at = [20, -0.5], size = [20, 1] }}]\n\
             zone = [{{ kind = 'checkpoint', at = [5, {height}] }}]"
        );
        let mut run = Run::new(LOADER.parse_text(&scene).unwrap().into()).unwrap();
        let events = std::iter::from_fn(|| run.advance()).flatten();
        events.filter(|event| event.kind.name() == "checkpoint").map(|event| event.at.x).collect::<Vec<_>>()
    };
    assert!(matches!(flags("friction = 0", 1.0)[..], [7.0..10.0]), "{:?}", flags("friction = 0", 1.0));
    assert!(matches!(flags("breaks_after = 2", 1.0)[..], [9.5..11.0]), "{:?}", flags("breaks_after = 2", 1.0));
    assert!(matches!(flags("hurts = true", 1.0)[..], [..4.0]), "it is taken on foot, after the death");
    assert!(flags("friction = 0", -2.5).is_empty(), "it is under the floor");
}
