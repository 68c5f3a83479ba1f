//! Beat tracking: finds the tempo, the beats and the accents of a recording.
//!
//! `onsets` makes an onset strength envelope, `tempo` splits it into passages of one rough tempo, `grid` fits exact
//! beats to each passage, and `drift` follows a tempo that wanders.

mod chroma;
mod drift;
pub mod examples;
mod grid;
mod onsets;
mod tempo;
#[cfg(test)]
mod tests;

use std::ops::Range;

use grid::BeatGrid;
pub use onsets::AudioAnalysis;
use surefoot_time::Seconds;
use surefoot_time::slices::{ProgressMeter, pause};

/// The least sound in which a tempo is sought. Lowering it gives tempos that rest on very few beats.
const MIN_DURATION: Seconds = Seconds(4.0);

/// A part of the music with a constant tempo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TempoSegment {
    /// The time of the segment's first beat.
    pub from: Seconds,
    pub bpm: f64,
}

/// The reason that no beat was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BeatError {
    #[error("it is silent")]
    Silent,
    #[error("it has under {} seconds of sound, which is too little to find a tempo in", MIN_DURATION.0)]
    TooShort,
    #[error("no steady beat can be heard in it: it may be speech, or music in free time")]
    NoSteadyBeat,
}

/// A range of analysis frames, and the grid that fits it.
struct Passage {
    frames: Range<usize>,
    grid: BeatGrid,
    /// Whether the passage was merged from several, so that its grid has only been fitted around the latest join.
    is_joined: bool,
}

impl AudioAnalysis {
    /// The recording's tempo segments, in order. The first starts on the beat at which the sound starts.
    pub async fn find_beat(&self, meter: &ProgressMeter) -> Result<Vec<TempoSegment>, BeatError> {
        let sounding = self.sounding.clone().ok_or(BeatError::Silent)?;
        if Self::time_of(sounding.end as f64) - Self::time_of(sounding.start as f64) < MIN_DURATION {
            return Err(BeatError::TooShort);
        }
        let guesses = tempo::guess(&self.envelope, sounding.clone(), meter).await;
        let mut passages: Vec<Passage> = Vec::new();
        for (frames, period) in guesses.filter(|_| self.has_attacks()).ok_or(BeatError::NoSteadyBeat)? {
            let next = Passage { grid: BeatGrid::fit(self, frames.clone(), period).await, frames, is_joined: false };
            let shared = match passages.last() {
                Some(last) => last.grid_shared_with(&next, self).await,
                None => None,
            };
            match passages.last_mut().zip(shared) {
                Some((last, grid)) => {
                    *last = Passage { frames: last.frames.start..next.frames.end, grid, is_joined: true }
                }
                None => passages.push(next),
            }
        }
        for Passage { frames, grid, .. } in passages.iter_mut().filter(|passage| passage.is_joined) {
            *grid = BeatGrid::fit(self, frames.clone(), grid.period).await;
        }
        let mut grids = Vec::new();
        for Passage { frames, grid, .. } in passages {
            grids.extend(drift::follow(&self.envelope, frames.clone(), grid).unwrap_or(vec![(frames.start, grid)]));
            pause().await;
        }
        let mut segments = vec![grids[0].1.first_beat(sounding.start)];
        for (index, pair) in grids.windows(2).enumerate() {
            let until = grids.get(index + 2).map_or(sounding.end, |(start, _)| *start);
            let limits = pair[0].0.midpoint(pair[1].0)..pair[1].0.midpoint(until);
            segments.push(pair[1].1.taking_over_from(pair[0].1, pair[1].0, limits, &self.envelope));
        }
        Ok(segments)
    }

    /// Finds the first beat of music whose tempo is known to be `bpm`.
    pub async fn find_phase(&self, bpm: f64) -> TempoSegment {
        let on_grid = |frames: Range<usize>| {
            BeatGrid::with_best_phase(self, frames.clone(), grid::period_of(bpm)).first_beat(frames.start)
        };
        pause().await;
        TempoSegment { bpm, from: self.sounding.clone().map(|frames| on_grid(frames).from).unwrap_or_default() }
    }

    /// The index of the first of `beats` that starts a bar of `bar` beats, judged by chord changes and bass accents.
    pub async fn find_downbeat(&self, beats: &[Seconds], bar: usize) -> usize {
        let (mut chord_changes, mut bass_accents, mut chromas) = (vec![0.0; bar], vec![0.0; bar], Vec::new());
        for (index, beat) in beats.windows(2).enumerate() {
            let middle = Seconds(beat[0].0.midpoint(beat[1].0));
            chromas.extend([beat[0]..middle, middle..beat[1]].map(|half| self.chroma(half)));
            bass_accents[index % bar] += self.accent(beat[0])[0];
            pause().await;
        }
        for (index, two_bars) in chromas.windows(4 * bar).step_by(2).enumerate() {
            let (before, after) = two_bars.split_at(2 * bar);
            chord_changes[index % bar] += chroma::distance(before, after);
        }
        // The constant keeps a cue that is only noise from deciding.
        let fraction = |cue: &[f32], beat: usize, noise: f32| cue[beat] / (cue.iter().sum::<f32>() + noise + 1e-9);
        let score = |beat: usize| {
            // Most songs begin on a downbeat.
            let opening = if beat == 0 { 0.04 } else { 0.0 };
            fraction(&chord_changes, beat, 0.005 * beats.len() as f32)
                + 0.2 * fraction(&bass_accents, beat, 0.0)
                + opening
        };
        best_of(0..bar, score).unwrap_or(0)
    }
}

impl Passage {
    /// One grid that fits both passages, if there is one. A change of rhythm can look like a change of tempo, but its
    /// onsets stay on the same grid.
    async fn grid_shared_with(&self, next: &Self, analysis: &AudioAnalysis) -> Option<BeatGrid> {
        /// The frames of this passage that are fitted again: one minute. Raising it slows the analysis of a long song.
        const LOOK_BACK: usize = 60 * onsets::RATE as usize;
        let recent = self.frames.start.max(self.frames.end.saturating_sub(LOOK_BACK))..self.frames.end;
        let mut guesses = [self, next];
        if next.frames.len() > self.frames.len() {
            guesses.reverse();
        }
        for guess in guesses {
            let shared = BeatGrid::fit(analysis, recent.start..next.frames.end, guess.grid.period).await;
            // A short run of triplets must not take over the song, although the song's beats are among its subdivisions.
            let is_established = 4 * guess.frames.len() > self.frames.len() + next.frames.len();
            let does_as_well = |own: BeatGrid, frames: &Range<usize>| {
                let strength = |grid: BeatGrid| grid.mean_strength(&analysis.envelope, frames.clone());
                strength(shared) > 0.7 * strength(own)
                    || (is_established && shared.contains(own, &analysis.envelope, frames.clone()))
            };
            if does_as_well(self.grid, &recent) && does_as_well(next.grid, &next.frames) {
                return Some(shared);
            }
        }
        None
    }
}

/// The choice with the highest score. A tie goes to the first.
fn best_of<T: Copy>(choices: impl IntoIterator<Item = T>, mut score: impl FnMut(T) -> f32) -> Option<T> {
    let scored = choices.into_iter().map(|choice| (choice, score(choice)));
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(choice, _)| choice)
}

/// Interpolates `signal` linearly at a fractional `frame`. It is 0 outside the signal.
fn sample(signal: &[f32], frame: f64) -> f32 {
    match signal.get(frame as usize..frame as usize + 2) {
        Some([before, after]) if frame >= 0.0 => before + (after - before) * (frame - frame as usize as f64) as f32,
        _ => 0.0,
    }
}
