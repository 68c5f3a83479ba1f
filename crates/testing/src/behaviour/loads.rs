//! Tests of junk that slides over seams, bears weight, and is pushed.

use super::moves::hold;
use super::settling::{junk, list, pieces};
use super::*;

fn last_piece(text: &str) -> (surefoot_physics::Point, surefoot_physics::Vector) {
    pieces(&play(text).end).last().map(|piece| (piece.at(), piece.velocity())).unwrap()
}

#[test]
fn running_against_a_tub_or_its_cargo_gives_no_lasting_thrust() {
    for (mass, cargo) in [(80, ""), (15, ""), (600, ""), (80, "{ kind = 'junk', at = [0.9, 0.6], look = 'crate' }")] {
        let points = "[[-1.5, 0], [1.5, 0], [1.5, 1.2], [1.3, 1.2], [1.3, 0.2], [-1.5, 0.2]]";
        let tub = format!("{{ kind = 'junk', at = [0, 0], mass = {mass}, points = {points} }}");
        let played = play(&scene(6.0, "at = [-0.5, 0.2]", &format!("{FLOOR}, {tub}, {cargo}"), RIGHT));
        assert!(played.last().velocity.x.abs() < 0.5, "{mass} kg: {:?}", played.last());
    }
}

#[test]
fn pushing_cargo_does_not_drive_a_tub_along_a_lift() {
    for speed in [-4.0, -2.0, 2.0] {
        let moving = format!("velocity = [{speed}, 0]");
        let lift = block([-150.0, 150.0], [-2.0, 0.0], &format!("kind = 'moving', {moving}"));
        let points = "[[-1.5, 0], [1.5, 0], [1.5, 1.2], [1.3, 1.2], [1.3, 0.2], [-1.5, 0.2]]";
        let tub = format!("{{ kind = 'junk', at = [0, 0], mass = 80, points = {points}, {moving} }}");
        let cargo = junk([0.2, 0.2], [0.8, 0.8], &format!("mass = 60, {moving}"));
        let player = format!("at = [-0.9, 0.2], {moving}");
        let played = play(&scene(6.0, &player, &format!("{lift}, {tub}, {cargo}"), &hold("right", 0.2, 6.0)));
        assert_near(played.last().velocity.x, speed, 0.1);
    }
}

#[test]
fn junk_slides_over_flush_tiles_as_over_one_slab() {
    for (tile, speed, keys) in [(1.0, 2.0, ""), (1.0, 2.0, "chamfer = 0"), (0.25, 0.5, "chamfer = 0"), (0.5, 20.0, "")]
    {
        let tiles = list(100, |index| block([index * tile - 2.0, (index + 1.0) * tile - 2.0], [-1.0, 0.0], ""));
        let piece = junk([0.0, 0.0], [1.0, 1.0], &format!("velocity = [{speed}, 0], {keys}"));
        let (at, _) = last_piece(&scene(2.0, "at = [-1.5, 0]", &format!("{tiles}, {piece}"), ""));
        assert_near(at.x, 2.0 * speed, 0.01 * speed);
    }
}

#[test]
fn a_light_piece_bears_250_times_its_mass_and_thirty_crates_bear_each_other() {
    for (light, heavy) in [(2.0, 500.0), (0.4, 100.0), (20.0, 2_000.0)] {
        let [under, over] = [(0.0, light), (0.6, heavy)]
            .map(|(bottom, mass)| junk([0.0, bottom], [1.0, 0.6], &format!("mass = {mass}")));
        let (at, _) = last_piece(&scene(3.0, "at = [-9, 0]", &format!("{FLOOR}, {under}, {over}"), ""));
        assert_near(at.y, 0.9, 0.01);
    }
    let tower = list(30, |index| junk([0.0, index * 0.8], [0.8, 0.8], "mass = 18"));
    assert_near(last_piece(&scene(3.0, "at = [-9, 0]", &format!("{FLOOR}, {tower}"), "")).0.y, 23.6, 0.02);
}

#[test]
fn light_crates_stay_under_the_player() {
    let stack = list(3, |index| junk([0.0, index * 0.6], [0.8, 0.6], "mass = 1.5"));
    let played = play(&scene(5.0, "at = [0.05, 1.8]", &format!("{FLOOR}, {stack}"), ""));
    assert_near(played.last().at.y, 1.8, 0.01);
    pieces(&played.end).for_each(|piece| assert_near(piece.at().x, 0.0, 0.02));
}

#[test]
fn one_load_has_one_speed_in_however_many_pieces() {
    for (masses, gap) in
        [(&[54.0][..], 0.0), (&[18.0; 3], 0.02), (&[18.0; 3], 0.3), (&[20.0, 260.0, 260.0], 0.0), (&[10.0; 8], 0.05)]
    {
        let row = list(masses.len() as u16, |index| {
            junk([1.5 + index * (0.8 + gap), 0.0], [0.8, 0.8], &format!("mass = {}", masses[index as usize]))
        });
        let played = play(&scene(5.0, "", &format!("{FLOOR}, {row}"), RIGHT));
        let wanted = 7.0 * 60.0 / (60.0 + masses.iter().sum::<f32>());
        assert_near(played.last().at.x - played.at(4.0).at.x, wanted, 0.1 * wanted);
    }
}

#[test]
fn push_effort_sets_the_most_that_can_be_pushed() {
    // The default push is 1,400 N, and a friction of 1 resists with 40 N for each kilogram.
    for (player, mass, moves) in
        [("", 30, true), ("", 40, false), ("push_effort = 0.6", 60, true), ("push_effort = 0.6", 80, false)]
    {
        let load = junk([2.0, 0.0], [3.0, 0.8], &format!("mass = {mass}, friction = 1"));
        assert_eq!(last_piece(&scene(3.0, player, &format!("{FLOOR}, {load}"), RIGHT)).1.x > 0.3, moves, "{mass} kg");
    }
}

#[test]
fn a_one_way_platform_does_not_brake_junk_that_rises_through_it() {
    for speed in [18, 25, 60] {
        let piece = junk([0.0, 0.0], [0.5, 0.5], &format!("velocity = [0, {speed}]"));
        let [with, without] = [3.0, -9.0].map(|y| {
            let shelf = block([-2.0, 2.0], [y, y + 0.2], "one_way = true");
            last_piece(&scene(0.45, "at = [-9, 0]", &format!("{shelf}, {piece}"), "")).0.y
        });
        assert_near(with, without, 1e-3);
    }
}

#[test]
fn junk_slides_over_seams_while_a_crowd_is_awake() {
    let tiles = (-1..6i8).map(|index| f32::from(index) * 6.0).map(|left| block([left, left + 6.0], [-2.0, 0.0], ""));
    let crowd = (0..220u8).map(|index| junk([100.0 + 2.0 * f32::from(index), 60.0], [1.0, 1.0], ""));
    let scenery = tiles.chain(crowd).collect::<Vec<_>>().join(",");
    for speed in [4.0, 30.0] {
        let piece = junk([3.0, 0.0], [1.0, 1.0], &format!("velocity = [{speed}, 0], chamfer = 0"));
        let (at, _) = last_piece(&scene(1.0, "at = [-3, 0]", &format!("{scenery}, {piece}"), ""));
        assert_near(at.x, 3.0 + speed, 0.02);
        assert_near(at.y, 0.5, 0.005);
    }
}

#[test]
fn a_concave_body_lets_junk_slide_over_its_own_seams_and_never_through_its_floor() {
    let room = "{ at = [0, 0], points = [[-5, 9], [-5, -3], [20, -3], [21, -1], [22, -3], [99, -3], [99, 9], [90, 9], [90, 3], [60, 3], [60, 0], [-4, 0], [-4, 9]] }";
    for (from, velocity, wanted) in
        [([0.0, 0.0], "[2, 0]", 4.0), ([0.0, 0.0], "[20, 0]", 40.0), ([59.5, 2.0], "[0, -9]", 59.5)]
    {
        let piece = junk(from, [1.0, 1.0], &format!("velocity = {velocity}, chamfer = 0"));
        let (at, _) = last_piece(&scene(2.0, "at = [-3, 0]", &format!("{room}, {piece}"), ""));
        assert_near(at.x, wanted, 0.02);
        assert_near(at.y, 0.5, 0.005);
    }
}
