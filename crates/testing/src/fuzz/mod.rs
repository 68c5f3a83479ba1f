//! The fuzz test: plays random levels with random input, and checks invariants.

mod invariants;
#[cfg(test)]
mod layouts;
mod level;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use invariants::{Monitor, Violation};
pub use level::LEVEL_SECONDS;
use level::Level;
use surefoot_engine::sim::Run;
use surefoot_modes::LOADER;

/// The first violation in a level, or `None` if it has none or is not a valid scene.
fn first_violation(level: &Level) -> Option<Violation> {
    let mut run = Run::new(Arc::new(LOADER.parse_text(&level.text()).ok()?)).ok()?;
    let mut monitor = Monitor::new(&run.sim, level);
    while let Some(events) = run.advance() {
        if let Err(violation) = monitor.check(&run.sim, &events) {
            return Some(violation);
        }
    }
    None
}

/// Removes tables from a level, one at a time, for as long as `still_fails` holds.
fn shrink(mut level: Level, still_fails: impl Fn(&Level) -> bool) -> Level {
    loop {
        let before = level.tables.len();
        for index in (0..before).rev() {
            let mut smaller = level.clone();
            smaller.tables.remove(index);
            level = if still_fails(&smaller) { smaller } else { level };
        }
        if level.tables.len() == before {
            return level;
        }
    }
}

/// Plays the level that `seed` generates. If it breaks an invariant, returns the violation and the text of a shrunk
/// scene that breaks the same invariant.
pub fn try_seed(seed: u64) -> Option<(Violation, String)> {
    let level = Level::random(seed);
    let violation = first_violation(&level)?;
    let still_fails = |level: &Level| first_violation(level).is_some_and(|it| it.invariant == violation.invariant);
    let mut short = level;
    short.seconds = violation.time + 0.5;
    let level = shrink(short, still_fails);
    Some((first_violation(&level).unwrap_or(violation), level.text()))
}
