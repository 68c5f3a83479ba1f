//! A motor pushes the player at a lip or up a slope, with little room overhead.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::check;
use crate::fuzz::level::{Level, ROOM, block};

/// The heights of the floor that the player starts on and of the player's head, in metres.
const FLOOR: f32 = 0.6;
const HEAD: f32 = FLOOR + 1.6;

/// Seeds whose layouts press the player into a lip that there is no room to stand on.
const RARE_SEEDS: [u64; 5] = [369, 989, 1267, 2003, 4954];

fn fixed_or_junk(rng: &mut Pcg32) -> String {
    let mass = [10, 40, 150][rng.random_range(0..3)];
    if rng.random_bool(0.3) { String::new() } else { format!("kind = 'junk'\nmass = {mass}") }
}

/// The player starts at x = 5, and is pushed to the left.
fn layout(seed: u64) -> Level {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let top = FLOOR + rng.random_range(0.02..0.25);
    let obstacle = if rng.random_bool(0.7) {
        let chamfer = [0.0, 0.05, 0.1, 0.2][rng.random_range(0..4)];
        block([3.4, 4.4], [0.0, top], &format!("chamfer = {chamfer}\n{}", fixed_or_junk(rng)))
    } else {
        let points = [[-0.5, 0.0], [0.5, 0.0], [0.5, FLOOR], [-0.5, top + 0.3]];
        format!("[[body]]\nat = [3.9, 0]\npoints = {points:?}\n{}", fixed_or_junk(rng))
    };
    let mut tables =
        vec![block([2.4, 3.4], [0.0, 0.8], ""), block([4.4, 6.4], [0.0, FLOOR], &fixed_or_junk(rng)), obstacle];
    tables.push(block([ROOM[0] - 2.0, ROOM[0]], [0.0, 9.0], ""));

    let motor = format!("name = 'motor'\nkind = 'junk'\nmass = {}", rng.random_range(20..100));
    let drive = if rng.random_bool(0.5) {
        let (x, y, speed) =
            (rng.random_range(5.6..6.3), HEAD + rng.random_range(-0.3..0.4), rng.random_range(40.0..120.0));
        tables.push(block([x - 0.12, x + 0.12], [y - 1.2, y + 1.2], &motor));
        tables.push(format!("[[joint]]\nbody = 'motor'\nkind = 'hinge'\nat = [{x}, {y}]\nmotor = {speed}"));
        f32::to_radians(speed) * 1.3
    } else {
        let (ceiling, speed, roof) =
            (HEAD + rng.random_range(0.005..0.12), rng.random_range(0.5..3.0), fixed_or_junk(rng));
        tables.push(block([2.5, 6.5], [ceiling, ceiling + 0.3], &format!("name = 'roof'\n{roof}")));
        tables.extend((!roof.is_empty()).then(|| "[[joint]]\nbody = 'roof'\nkind = 'weld'".into()));
        tables.push(block([5.6, 6.6], [1.1, 1.7], &motor));
        tables.push(format!("[[joint]]\nbody = 'motor'\nkind = 'slider'\nto_at = [3, 1.4]\nmotor = {speed}"));
        speed
    };
    let (key, at) = (["left", "right", "jump", "down"][rng.random_range(0..4)], rng.random_range(0.0..1.0));
    tables.push(format!("[[input]]\nhold = '{key}'\nat = {at}\nfor = 1"));

    let mut level = Level::with(tables).starting_at([5.0, FLOOR]);
    level.drive = drive;
    level
}

#[test]
fn a_motor_neither_flings_nor_goes_through_a_player_with_no_room_to_climb() {
    check(layout, (0..200).into_par_iter().chain(RARE_SEEDS));
}

#[test]
#[ignore = "takes over a minute; .ci/long runs it"]
fn the_invariants_hold_in_thousands_of_jams() {
    check(layout, 200..6000);
}
