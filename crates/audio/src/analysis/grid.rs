//! Fits evenly spaced beats to a whole passage at once.
//!
//! The method is epoch folding: the onset envelope is cut into periods, which are summed. The true period gives the
//! sharpest peaks.

use std::ops::Range;

use surefoot_time::slices::pause;

use super::onsets::RATE;
use super::{AudioAnalysis, TempoSegment, best_of, sample};

/// The number of phase bins in one beat. More bins place the beat more finely, and make each fold slower.
pub(super) const PHASES: usize = 96;
/// A signal summed over several beats, by phase bin.
pub(super) type Fold = [f32; PHASES];

/// The parts of a beat on which steady music may put its accents. They are sixteenth notes even at half the true tempo.
/// Raising it lets more drift pass for syncopation.
pub(super) const SUBDIVISIONS: usize = 8;

/// The lengths that the short note of a swung pair may have, in phase bins: about a third of a beat. A wider range
/// mistakes more straight rhythms for swing.
const SWING: Range<usize> = 28..40;

/// Evenly spaced beats, measured in analysis frames.
#[derive(Clone, Copy, Debug)]
pub(super) struct BeatGrid {
    /// The frame of any one beat.
    pub beat: f64,
    /// Frames per beat.
    pub period: f64,
}

/// Converts beats per minute to frames per beat. The same formula converts back.
pub(super) fn period_of(bpm: f64) -> f64 {
    60.0 * RATE / bpm
}

/// Sums `beats` consecutive periods of `signal`, from the frame `start`.
pub(super) fn fold(signal: &[f32], start: f64, period: f64, beats: usize) -> Fold {
    let mut sums = [0.0; PHASES];
    for beat in 0..beats {
        let (from, step) = (start + beat as f64 * period, period / PHASES as f64);
        sums.iter_mut().enumerate().for_each(|(phase, sum)| *sum += sample(signal, from + phase as f64 * step));
    }
    sums
}

/// The score for a beat at `phase`: the fold's value there, plus part of its value half a beat later.
pub(super) fn beat_score(fold: &Fold, phase: usize) -> f32 {
    fold[phase % PHASES] + 0.7 * fold[(phase + PHASES / 2) % PHASES]
}

impl BeatGrid {
    /// Refines a rough `period` to the one that folds the envelope most sharply, over longer and longer runs of beats.
    pub async fn fit(analysis: &AudioAnalysis, frames: Range<usize>, mut period: f64) -> Self {
        let beats = (frames.len() as f64 / period).ceil() as usize;
        let mut run = 8;
        while run < 8 * beats {
            let mut best = (f32::MIN, period);
            for period in [0.0, -1.0, 1.0, -2.0, 2.0].map(|slip| period + 1.5 * slip / run as f64) {
                let mut sharpness = 0.0;
                for first in (0..beats).step_by(run) {
                    let start = frames.start as f64 + first as f64 * period;
                    let fold = fold(&analysis.envelope, start, period, run.min(beats - first));
                    sharpness += crate::dot(&fold, &fold);
                }
                best = if sharpness > best.0 { (sharpness, period) } else { best };
                pause().await;
            }
            (period, run) = (best.1, 2 * run);
        }
        // Most music has a whole-number tempo, so the tempo is rounded if that moves neither end by more than 6 ms.
        let whole = period_of(period_of(period).round());
        Self::with_best_phase(
            analysis,
            frames,
            if (whole - period).abs() * (beats as f64) < 2.0 { whole } else { period },
        )
    }

    /// The grid of this `period` whose beats fall on the strongest onsets.
    pub fn with_best_phase(analysis: &AudioAnalysis, frames: Range<usize>, period: f64) -> Self {
        let (start, beats) = (frames.start as f64, (frames.len() as f64 / period).ceil() as usize);
        let is_opening = analysis.sounding.as_ref().is_some_and(|all| all.start == frames.start);
        // Hi-hats often fall between the beats, so the high register counts for less.
        let weights = analysis.flux[frames].iter().map(|[low, middle, high]| 1.5 * low + middle + 0.6 * high);
        let (weights, envelope) =
            (fold(&Vec::from_iter(weights), 0.0, period, beats), fold(&analysis.envelope, start, period, beats));
        let near = |phase: usize| (PHASES + phase - 3..=PHASES + phase + 3).map(|phase| phase % PHASES);
        let weight = |phase: usize| near(phase).map(|phase| weights[phase]).sum::<f32>();
        // Most songs begin on a beat, and have stronger onsets on half beats than on quarter beats.
        let favoured = |phase: usize| match phase % PHASES {
            phase if !is_opening || phase % (PHASES / 2) > PHASES / 16 => weight(phase),
            phase => weight(phase) * if phase < PHASES / 2 { 1.32 } else { 1.2 },
        };
        let strongest = best_of(0..PHASES, |phase| favoured(phase) + 0.5 * favoured(phase + PHASES / 2)).unwrap_or(0);
        // With swing, the short note may be the louder one, but the beat is on the long note, a third of a beat later.
        let after = best_of(strongest + PHASES / 5..=strongest + 3 * PHASES / 5, weight).unwrap_or(0);
        let is_swung = SWING.contains(&(after - strongest)) && weight(after) > 0.6 * weight(strongest);
        let rough = if is_swung { after } else { strongest };
        let phase = best_of(near(rough), |phase| envelope[phase]).unwrap_or(rough);
        Self { beat: start + period * phase as f64 / PHASES as f64, period }
    }

    pub fn nearest_beat(self, frame: f64) -> f64 {
        self.beat + ((frame - self.beat) / self.period).round() * self.period
    }

    fn beats_in(self, frames: Range<f64>) -> impl Iterator<Item = f64> {
        let first = self.nearest_beat(frames.start + self.period / 2.0);
        (0..).map(move |beat| first + f64::from(beat) * self.period).take_while(move |frame| *frame < frames.end)
    }

    /// Whether `other` is only a dotted or off-beat rhythm, whose half-beats stay on this grid's sixteenth notes.
    pub fn contains(self, other: Self, envelope: &[f32], frames: Range<usize>) -> bool {
        /// The frames by which a note may miss: 15 ms. Raising it takes more changes of tempo for rhythms.
        const TOLERANCE: f64 = 2.5;
        /// A grid that is slower than this may be at half of the true tempo.
        const HALVED_BPM: f64 = 100.0;
        let parts = if period_of(self.period) < HALVED_BPM { SUBDIVISIONS } else { SUBDIVISIONS / 2 };
        let fine = Self { period: self.period / parts as f64, ..self };
        let is_on_grid = |note: &f64| (fine.nearest_beat(*note) - note).abs() < TOLERANCE;
        let notes = |per_beat: f64| {
            Self { period: other.period / per_beat, ..other }.beats_in(frames.start as f64..frames.end as f64)
        };
        let strength = |note: f64| sample(envelope, note);
        // After a true change of tempo, the notes between those are played too.
        let stray: f32 = notes(4.0).filter(|note| !is_on_grid(note)).map(strength).sum();
        let is_plain_or_dotted = [2.0, 3.0, 4.0, 6.0, 8.0].contains(&(other.period / 2.0 / fine.period).round());
        is_plain_or_dotted
            && notes(2.0).all(|note| is_on_grid(&note))
            && stray < 0.1 * notes(2.0).map(strength).sum::<f32>()
    }

    /// The mean of the envelope on this grid's beats and half beats.
    pub fn mean_strength(self, envelope: &[f32], frames: Range<usize>) -> f32 {
        let halves = Self { period: self.period / 2.0, ..self }.beats_in(frames.start as f64..frames.end as f64);
        halves.map(|frame| sample(envelope, frame)).sum::<f32>() * self.period as f32 / (2 * frames.len()) as f32
    }

    /// The tempo segment that starts on the first beat that is not clearly before `frame`.
    pub fn first_beat(self, frame: usize) -> TempoSegment {
        self.segment_from(self.nearest_beat(frame as f64 + 0.35 * self.period))
    }

    fn segment_from(self, beat: f64) -> TempoSegment {
        TempoSegment { from: AudioAnalysis::time_of(beat), bpm: period_of(self.period) }
    }

    /// The tempo segment that starts on the beat from which this grid fits better than `earlier`. That beat is near the
    /// frame `about`, and within `limits`.
    pub fn taking_over_from(self, earlier: Self, about: usize, limits: Range<usize>, envelope: &[f32]) -> TempoSegment {
        let (about, radius) = (about as f64, 8.0 * RATE);
        let (from, to) = ((about - radius).max(limits.start as f64), (about + radius).min(limits.end as f64));
        let sum = |grid: Self, frames| grid.beats_in(frames).map(|frame| sample(envelope, frame)).sum::<f32>();
        let score = |beat: f64| {
            // A tempo changes on a beat, which then belongs to both grids.
            let meeting = 6.0 / (1.0 + (earlier.nearest_beat(beat) - beat).powi(2) as f32 / 4.0);
            let border = beat - self.period / 4.0;
            sum(earlier, from..border) + sum(self, border..to) + meeting
        };
        self.segment_from(best_of(self.beats_in(from..to), score).unwrap_or(self.nearest_beat(about)))
    }
}
