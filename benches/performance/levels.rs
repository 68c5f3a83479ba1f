//! Measures the slow ticks of the campaign.

use surefoot_engine::game::Game;

use crate::subjects::{Trial, files};
use crate::{BenchResult, ROUNDS, Target, report, timed};

/// The milliseconds of each tick of a level's recorded route, from the fastest to the slowest.
fn tick_times(start: &Trial) -> Vec<f64> {
    let round = |_| {
        let (mut trial, mut goes_on) = (start.clone(), true);
        Vec::from_iter(std::iter::from_fn(|| goes_on.then(|| 1e3 * timed(|| goes_on = trial.step()))))
    };
    let least = |a: Vec<f64>, b: Vec<f64>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
    let mut times = (0..ROUNDS).map(round).reduce(least).unwrap_or_default();
    times.sort_by(f64::total_cmp);
    times
}

pub fn slowest_ticks() -> BenchResult {
    for level in Game::built_in(&files()).map_err(|error| error.to_string())?.levels {
        let (name, times) = (level.stem(), tick_times(&Trial::at(level)?));
        let figures = format!("median {:.2} ms, worst {:.2} ms", times[times.len() / 2], times[times.len() - 1]);
        report(
            &format!("{name}: 99th-percentile tick in ms"),
            figures,
            times[times.len() * 99 / 100],
            Target::AtMost(4.0),
        );
    }
    Ok(())
}
