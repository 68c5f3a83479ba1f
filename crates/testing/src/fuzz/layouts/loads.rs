//! The player picks up a crate, and turns to and fro with it between a wall and heavy junk.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::check;
use crate::fuzz::level::{Level, ROOM, walls};

/// Seeds whose load has to cross into a place that slippery junk has taken.
const RARE_SEEDS: [u64; 3] = [845, 1000, 2501];

fn layout(seed: u64) -> Level {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let mut tables = Vec::from(walls());
    tables.push(format!("[[body]]\nkind = 'junk'\nlook = 'crate'\nat = [{}, 0.4]", ROOM[0] + 0.41));
    let look = ["piano", "piano", "fridge", "armchair"][rng.random_range(0..4)];
    let (at, angle) = ([rng.random_range(0.0..1.0), rng.random_range(3.0..12.0)], rng.random_range(0..180));
    let (friction, bounce) = (rng.random_range(0.0..0.3), [0.0, 0.5, 1.0][rng.random_range(0..3)]);
    tables.push(format!(
        "[[body]]\nkind = 'junk'\nlook = '{look}'\nat = {at:?}\nangle = {angle}\nfriction = {friction}\nbounce = {bounce}"
    ));

    let hold = |key: &str, at: f32, length: f32| format!("[[input]]\nhold = '{key}'\nat = {at}\nfor = {length}");
    tables.extend([hold("grab", 0.05, 0.05), hold("left", 0.0, rng.random_range(0.5..2.0))]);
    for (key, from) in [("right", 2.0), ("left", 2.4), ("right", 2.8)] {
        tables.push(hold(key, from + rng.random_range(0.0..0.2), rng.random_range(0.02..0.2)));
    }
    let mut level = Level::with(tables).starting_at([ROOM[0] + 1.23, 0.0]).with_player_key("grab = true");
    level.seconds = 3.5;
    level
}

#[test]
fn a_load_that_changes_sides_does_not_ram_heavy_junk() {
    check(layout, (0..50).into_par_iter().chain(RARE_SEEDS));
}

#[test]
#[ignore = "takes over a minute; .ci/long runs it"]
fn the_invariants_hold_for_thousands_of_loads() {
    check(layout, 50..4000);
}
