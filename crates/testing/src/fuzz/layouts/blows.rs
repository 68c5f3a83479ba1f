//! Tilted junk falls from high up onto the player or a creature, which stands on ground that may slope or give way.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::check;
use crate::fuzz::level::{Level, block, walls};

/// The height of the perch's top at x = 8, in metres.
const PERCH: f32 = 1.5;

/// Seeds whose junk would shoot a creature out sideways, or spins a plank through its rider.
const RARE_SEEDS: [u64; 5] = [1942, 3196, 4025, 4141, 4601];

fn perch(rng: &mut Pcg32) -> Vec<String> {
    let plank = format!("name = 'plank'\nkind = 'junk'\nmass = {}", rng.random_range(8..120));
    let jointed = |keys: &str| {
        vec![block([6.9, 9.1], [PERCH - 0.24, PERCH], &plank), format!("[[joint]]\nbody = 'plank'\n{keys}")]
    };
    match rng.random_range(0..6) {
        0 => vec![block([6.0, 10.0], [0.0, PERCH], "")],
        1 => {
            let rise = rng.random_range(-1.2..1.2);
            let points = [[-2.0, 0.0], [2.0, 0.0], [2.0, PERCH + rise], [-2.0, PERCH - rise]];
            vec![format!("[[body]]\nat = [8, 0]\npoints = {points:?}")]
        }
        2 => vec![block([7.2, 8.8], [0.0, PERCH], &plank)],
        3 => jointed("kind = 'rope'\nto_at = [8, 3.5]"),
        4 => jointed("kind = 'hinge'\nlimits = [-30, 30]"),
        _ => vec![format!("[[chain]]\nkind = 'bridge'\nat = [5.6, {PERCH}]\nto_at = [10.4, {PERCH}]\nlinks = 6")],
    }
}

fn layout(seed: u64) -> Level {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let mut tables = perch(rng);
    tables.extend(walls());
    let look = ["piano", "piano", "fridge", "armchair"][rng.random_range(0..4)];
    let (at, angle) = ([rng.random_range(7.0..9.0), rng.random_range(6.0..16.0)], rng.random_range(0..180));
    let friction = [0.0, 0.6][rng.random_range(0..2)];
    tables
        .push(format!("[[body]]\nkind = 'junk'\nlook = '{look}'\nat = {at:?}\nangle = {angle}\nfriction = {friction}"));

    let feet = [rng.random_range(7.7..8.3), PERCH + 0.6];
    if rng.random_bool(0.5) {
        return Level::with(tables).starting_at(feet);
    }
    tables.push(format!(
        "[[creature]]\nbehaviour = 'patrol'\nat = {feet:?}\nsize = [0.7, 0.5]\nmass = 8\nrun_speed = 0.5"
    ));
    Level::with(tables)
}

#[test]
fn falling_junk_neither_flings_nor_goes_through_a_character() {
    check(layout, (0..100).into_par_iter().chain(RARE_SEEDS));
}

#[test]
#[ignore = "takes over a minute; .ci/long runs it"]
fn the_invariants_hold_under_thousands_of_blows() {
    check(layout, 100..6000);
}
