//! Tracks the beat of musicians who play without a metronome, and so drift off any single grid.
//!
//! The Viterbi algorithm picks a phase for each bar, trading onsets on the beat against changes of phase.

use std::ops::Range;

use super::best_of;
use super::grid::{BeatGrid, Fold, PHASES, SUBDIVISIONS, beat_score, fold};

/// The number of beats that share one phase. Fewer follow faster drift, but have fewer onsets to go by.
const BEATS_PER_BAR: usize = 4;
/// The largest change of phase from one bar to the next, in phase bins. Raising it follows faster drift, and takes
/// longer.
const MAX_SLIP: isize = 8;
/// The score that a change of phase costs, per squared bin. Raising it gives a smoother path that lags real drift.
const SLIP_COST: f32 = 0.15;
/// The factor by which the drifting path must outscore the steady grid. Lowering it gives steady music false tempo
/// changes.
const MIN_GAIN: f32 = 1.1;
/// The score per bar that a free path gains from noise alone, which it must also exceed. Raising it misses slight
/// drift.
const NOISE_SCORE: f32 = 2.5;

/// One grid for every two bars, each with its first frame. Returns `None` if the steady `grid` fits about as well.
pub(super) fn follow(envelope: &[f32], frames: Range<usize>, grid: BeatGrid) -> Option<Vec<(usize, BeatGrid)>> {
    let (start, length) = (grid.nearest_beat(frames.start as f64), BEATS_PER_BAR as f64 * grid.period);
    let bars = 0..(frames.len() as f64 / length) as usize;
    let folds: Vec<Fold> =
        bars.map(|bar| fold(envelope, start + bar as f64 * length, grid.period, BEATS_PER_BAR)).collect();
    let wrapped = |phase: isize| phase.rem_euclid(PHASES as isize) as usize;
    let (mut scores, mut slips) = ([0.0; PHASES], Vec::new());
    for fold in &folds {
        let after = |phase: usize, slip: isize| {
            scores[wrapped(phase as isize - slip)] - SLIP_COST * (slip * slip) as f32 + beat_score(fold, phase)
        };
        let best: [isize; PHASES] =
            std::array::from_fn(|phase| best_of(-MAX_SLIP..=MAX_SLIP, |slip| after(phase, slip)).unwrap_or(0));
        scores = std::array::from_fn(|phase| after(phase, best[phase]));
        slips.push(best);
    }
    let mut phase = best_of(0..PHASES, |phase| scores[phase])? as isize;
    // Accents that move to the off-beat are no evidence of drift, so each bar may use any subdivision of the steady grid.
    let on_grid = |fold: &Fold, phase: usize| {
        (phase..PHASES).step_by(PHASES / SUBDIVISIONS).map(|phase| beat_score(fold, phase)).fold(f32::MIN, f32::max)
    };
    let steady = (0..PHASES / SUBDIVISIONS).map(|phase| folds.iter().map(|fold| on_grid(fold, phase)).sum());
    let steady = steady.fold(0.0, f32::max);
    if folds.len() < 4 || scores[phase as usize] <= MIN_GAIN * steady + NOISE_SCORE * folds.len() as f32 {
        return None;
    }
    let mut middles = Vec::new();
    for (bar, slips) in slips.iter().enumerate().rev() {
        middles.push(start + (bar as f64 + 0.5) * length + phase as f64 / PHASES as f64 * grid.period);
        phase -= slips[wrapped(phase)];
    }
    middles.reverse();
    let anchors: Vec<f64> = middles.into_iter().step_by(2).collect();
    let between = |(index, pair): (usize, &[f64])| {
        let first = if index == 0 { frames.start } else { pair[0] as usize };
        (first, BeatGrid { beat: pair[0], period: (pair[1] - pair[0]) / (2 * BEATS_PER_BAR) as f64 })
    };
    Some(anchors.windows(2).enumerate().map(between).collect())
}
