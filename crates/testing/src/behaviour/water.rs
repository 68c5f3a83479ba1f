//! Water, wind and ice.

use super::*;

fn pool(seconds: f32, player: &str, junk: &str, inputs: &str) -> String {
    let bodies = format!("{}, {junk}", block([-30.0, 30.0], [-7.0, -6.0], ""));
    format!("{}zone = [{{ kind = 'water', at = [0, -3], size = [60, 6] }}]", scene(seconds, player, &bodies, inputs))
}

#[test]
fn junk_floats_as_deep_as_its_density_says_or_sinks() {
    for density in [6.0, 15.0, 30.0, 50.0, 70.0] {
        let raft = format!("{{ kind = 'junk', at = [0, 1], size = [4, 1], chamfer = 0, mass = {} }}", 4.0 * density);
        let end = play(&pool(12.0, "at = [20, 0]", &raft, "")).end;
        let raft = end.stage.world.bodies().last().unwrap();
        assert_near(raft.at().y, if density < 60.0 { 0.5 - density / 60.0 } else { -5.5 }, 0.02);
        assert_near(raft.velocity().norm(), 0.0, 0.02);
    }
}

#[test]
fn a_raft_sinks_by_its_riders_weight_and_a_jump_from_it_is_a_full_one() {
    let raft = "{ kind = 'junk', at = [0, 0], size = [4, 1], chamfer = 0, mass = 60 }";
    let played = play(&pool(7.0, "at = [0, 0.5]", raft, &jump(6.0, 1.0)));
    assert_near(played.at(5.9).at.y, 1.0 - (60.0 + 60.0) / (60.0 * 4.0), 0.03);
    assert!(played.after(1.0)[..580].iter().all(|state| state.grounded && state.can_jump));
    assert_near(played.peak() - played.at(5.9).at.y, 2.2, 0.1);
}

#[test]
fn a_swimmer_floats_dives_and_comes_up_again() {
    let played = play(&pool(9.0, "at = [0, 2]", "", "{ hold = 'down', at = 3, for = 1 }"));
    let floating = played.at(2.9).at.y;
    assert!((-1.4..-0.9).contains(&floating), "{floating}");
    assert!(played.at(4.0).at.y < floating - 2.0);
    assert_near(played.last().at.y, floating, 0.02);
}

#[test]
fn wind_accelerates_junk_of_any_mass_alike() {
    for mass in [1.0, 500.0] {
        let bodies = format!("{FLOOR}, {{ kind = 'junk', at = [0, 0.5], mass = {mass} }}");
        let wind = "zone = [{ kind = 'wind', at = [0, 2], size = [40, 6], force = [6, 0] }]";
        let end = play(&format!("{}{wind}", scene(1.0, "at = [-50, 0]", &bodies, ""))).end;
        assert_near(end.stage.world.bodies().last().unwrap().velocity().x, 6.0, 0.1);
    }
}

#[test]
fn grip_is_the_share_of_the_usual_acceleration() {
    let speed = |grip: f32| {
        let floor = block([-50.0, 50.0], [-1.0, 0.0], &format!("grip = {grip}"));
        play(&scene(0.025, "", &floor, RIGHT)).last().velocity.x
    };
    assert_near(speed(0.1) / speed(1.0), 0.1, 0.01);
}
