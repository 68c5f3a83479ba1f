//! Checks the invariants in situations that the random levels seldom arrange. Each module generates one kind.

mod blows;
mod jams;
mod loads;
mod squeezes;

use rayon::prelude::*;
use surefoot_modes::LOADER;

use super::first_violation;
use super::level::Level;

fn check(layout: fn(u64) -> Level, seeds: impl IntoParallelIterator<Item = u64>) {
    let failure = |seed| {
        let level = layout(seed);
        LOADER.parse_text(&level.text()).unwrap();
        Some(format!("seed {seed}: {}, in\n{}", first_violation(&level)?, level.text()))
    };
    let failures: Vec<_> = seeds.into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
