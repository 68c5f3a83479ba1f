//! Restarts, which free a search that has committed itself to a dead end, such as a crate pushed into a corner.
//!
//! While the main search makes no progress, it takes turns with short, fresh searches. Each of those starts from some
//! point on the way to the nearest try.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::search::{Search, Until};
use super::{Executor, Problem};

/// The ticks with no progress before the first restart. Lowering it interrupts searches that were about to succeed.
const FIRST_PATIENCE: u64 = 30_000;
/// The ticks with no progress that end a later turn of the main search. Lowering it gives restarts a larger share.
const MAIN_PATIENCE: u64 = 8_000;
/// The ticks with no progress that end a fresh search. Lowering it gives more restarts, each with less time for a puzzle.
const FRESH_PATIENCE: u64 = 4_000;
/// How many ticks before the nearest try a restart begins. The choice is uniform on a logarithmic scale.
const BACKTRACK_TICKS: Range<f32> = 300.0..6_000.0;

impl Problem {
    /// Runs `main` until it has a route, or it and its restarts have spent `budget`. It takes over a restart's route.
    pub(super) async fn search_with_restarts(
        &self,
        main: &mut Search<'_>,
        seed: u64,
        budget: u64,
        executor: &Executor,
    ) {
        let (mut rng, mut patience) = (Pcg32::seed_from_u64(!seed), FIRST_PATIENCE);
        let is_over = |it: &Search| it.route.is_some() || it.ticks >= budget || it.coverage.script_failure.is_some();
        while !is_over(main) && !executor.is_stopped() {
            main.run(budget, Until::Stalled(std::mem::replace(&mut patience, MAIN_PATIENCE)), executor).await;
            if is_over(main) {
                break;
            }
            let back = libm::expf(rng.random_range(libm::logf(BACKTRACK_TICKS.start)..libm::logf(BACKTRACK_TICKS.end)));
            let ticks = (main.coverage.nearest_route.len() as u64).saturating_sub(back as u64);
            let entry = main.archive.ancestor_within(main.archive.nearest.1, ticks);
            let mut fresh = Search::new(self, &main.state_of(entry).await, rng.random());
            fresh.run(budget.saturating_sub(main.ticks), Until::Stalled(FRESH_PATIENCE), executor).await;
            main.adopt(entry, fresh).await;
            main.ticks = main.ticks.min(budget);
        }
    }
}
