//! Songs written as text. A song counts in beats and holds no tempo.

mod chord;
mod mix;
mod parse;
mod pattern;
mod section;
#[cfg(test)]
mod tests;
mod voice;

use std::fmt;

use super::{Clip, SAMPLE_RATE};
use voice::Voice;

const BEATS_PER_BAR: usize = 4;
/// Keeps a slip in a repeat count from filling memory.
const MAX_BARS: usize = 1024;

/// A piece of music, ready to be rendered at any tempo.
#[derive(Clone, Debug, Default)]
pub(crate) struct Song {
    voices: Vec<Voice>,
    notes: Vec<Note>,
    bars: usize,
}

#[derive(Clone, Copy, Debug)]
struct Note {
    voice: usize,
    beat: f64,
    held_beats: f64,
    /// A MIDI note number, or 0 for a drum.
    pitch: u8,
    strength: f32,
}

/// A mistake in a song's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SongError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong, in plain words.
    pub cause: String,
}

impl fmt::Display for SongError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for SongError {}

impl Song {
    /// Reads the text of a `.song` file.
    pub fn parse(text: &str) -> Result<Song, SongError> {
        parse::parse(text)
    }

    /// The length of the arrangement.
    pub fn beats(&self) -> f64 {
        (self.bars * BEATS_PER_BAR) as f64
    }

    /// Plays the song once, with beat 0 on frame 0. The clip runs two seconds past the last
    /// beat so that the last notes ring out.
    pub fn render(&self, seconds_at_beat: &dyn Fn(f64) -> f64) -> Clip {
        finish(mix::mix(self, seconds_at_beat))
    }

    /// Plays the song for looping: the clip ends exactly at the last beat, and whatever still
    /// rings there is heard at its start.
    pub fn render_loop(&self, seconds_at_beat: &dyn Fn(f64) -> f64) -> Clip {
        let mut frames = mix::mix(self, seconds_at_beat);
        let tail = frames.split_off(frames.len() - mix::TAIL_FRAMES);
        for lap in tail.chunks(frames.len().max(1)) {
            for (frame, ringing) in frames.iter_mut().zip(lap) {
                *frame = [frame[0] + ringing[0], frame[1] + ringing[1]];
            }
        }
        finish(frames)
    }
}

fn finish(mut frames: Vec<[f32; 2]>) -> Clip {
    for sample in frames.as_flattened_mut() {
        *sample = super::synth::soft_limit(*sample);
    }
    Clip { sample_rate: SAMPLE_RATE, frames }
}
