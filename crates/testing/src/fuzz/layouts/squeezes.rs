//! A moving body presses the player into a jointed body: up into a roof, down into a floor or sideways into a wall.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::check;
use crate::fuzz::level::{Level, ROOM, block};

/// A plank with its centre at `[x, y]`, on a random kind of joint.
fn jointed_plank(rng: &mut Pcg32, [x, y]: [f32; 2], angle: f32) -> String {
    let (mass, limit) = (rng.random_range(8..120), rng.random_range(2..30));
    let (sin, cos) = angle.to_radians().sin_cos();
    let along = *[0.0, -1.9, 1.9].choose(rng).unwrap();
    let pivot = [x + along * cos, y + along * sin];
    let joint = match rng.random_range(0..4) {
        0 => "kind = 'weld'".into(),
        1 => format!("kind = 'hinge'\nat = {pivot:?}\nlimits = [-{limit}, {limit}]"),
        2 => format!("kind = 'hinge'\nat = {pivot:?}\nmotor = 0"),
        _ => format!("kind = 'slider'\nto_at = {:?}\nlimits = [-0.2, 0.2]", [x - sin, y + cos]),
    };
    let keys = format!("kind = 'junk'\nname = 'plank'\nmass = {mass}\nangle = {angle}");
    format!("{}\n[[joint]]\nbody = 'plank'\n{joint}", block([x - 2.0, x + 2.0], [y - 0.1, y + 0.1], &keys))
}

/// A bridge or a jointed plank, at about the height `y`.
fn span(rng: &mut Pcg32, y: f32) -> String {
    if rng.random_bool(0.25) {
        let sag = rng.random_range(0.0..0.04);
        return format!("[[chain]]\nkind = 'bridge'\nat = [2.6, {y}]\nto_at = [7.4, {y}]\nsag = {sag}\nlinks = 6");
    }
    let (x, angle) = (rng.random_range(4.0..6.0), rng.random_range(-15.0..15.0) * f32::from(rng.random_bool(0.6)));
    jointed_plank(rng, [x, y], angle)
}

/// The player starts at x = 5.
fn layout(seed: u64) -> Level {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let (speed, squeeze) = (rng.random_range(1.0..6.0), ["pass", "stop", "crush"].choose(rng).unwrap());
    let mover = |to: [f32; 2]| format!("kind = 'moving'\nspeed = {speed}\nsqueeze = '{squeeze}'\npath = [{to:?}]");
    let half = rng.random_range(0.7..1.8);
    let (feet, mut tables) = match rng.random_range(0..4) {
        0 => (2.3, vec![span(rng, 1.6), block([5.0 - half, 5.0 + half], [4.2, 4.5], &mover([5.0, 0.5]))]),
        1 => {
            let angle = rng.random_range(75.0..105.0);
            (
                0.0,
                vec![jointed_plank(rng, [3.8, 2.3], angle), block([5.7, 6.7], [0.0, half], &mover([2.0, half / 2.0]))],
            )
        }
        _ => (0.3, vec![span(rng, 3.4), block([5.0 - half, 5.0 + half], [0.0, 0.3], &mover([5.0, 5.0]))]),
    };
    tables.push(block([ROOM[0] - 2.0, ROOM[0]], [0.0, 9.0], ""));
    if feet == 0.3 && rng.random_bool(0.3) {
        // A slab lies on the player's head, between it and the roof.
        let keys = format!("kind = 'junk'\nfriction = 0.5\nmass = {}", rng.random_range(5..100));
        tables.push(block([4.6, 5.4], [1.92, 2.22], &keys));
    }
    let (key, at) = (["left", "right", "jump", "down"].choose(rng).unwrap(), rng.random_range(0.0..1.5));
    tables.push(format!("[[input]]\nhold = '{key}'\nat = {at}\nfor = 1"));
    Level::with(tables).starting_at([5.0, feet])
}

#[test]
fn a_moving_body_neither_flings_a_player_nor_presses_a_jointed_body_through_it() {
    check(layout, 0..200);
}

#[test]
#[ignore = "takes over a minute; .ci/long runs it"]
fn the_invariants_hold_in_thousands_of_squeezes() {
    check(layout, 200..6000);
}
