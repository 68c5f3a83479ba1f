//! Synthetic drum tracks with known beats, for testing beat tracking.

use rand::{RngExt, SeedableRng};

use crate::Clip;

/// The sample rate of the tracks, in hertz.
const RATE: f64 = 22_050.0;

/// Renders drum strokes, each given as (time in seconds, kind, loudness). Kind 0 is a kick, 1 a snare and 2 a hi-hat.
pub fn drums(strokes: impl IntoIterator<Item = (f64, usize, f32)>, seconds: f64) -> Clip {
    let (mut frames, mut rng) = (vec![[0.0; 2]; (seconds * RATE) as usize], rand_pcg::Pcg32::seed_from_u64(1));
    for (time, kind, loudness) in strokes {
        let (hertz, hiss, decay) = [(60.0, 0.1, 25.0), (220.0, 0.6, 40.0), (7_000.0, 0.2, 120.0)][kind];
        for (index, frame) in frames.iter_mut().skip((time * RATE) as usize).take(4_000).enumerate() {
            let age = index as f32 / RATE as f32;
            let wave = (std::f32::consts::TAU * hertz * age).sin() + hiss * rng.random_range(-1.0..1.0);
            *frame = frame.map(|sum| sum + 0.4 * loudness * wave * (-decay * age).exp());
        }
    }
    Clip::new(RATE as u32, frames)
}

/// The times of beats in seconds, from `start`. Each of `tempos` is (beats per minute, number of beats).
pub fn beats(start: f64, tempos: &[(f64, usize)]) -> Vec<f64> {
    let lengths = tempos.iter().flat_map(|&(bpm, beats)| std::iter::repeat_n(60.0 / bpm, beats));
    lengths.scan(start, |time, length| Some(std::mem::replace(time, *time + length))).collect()
}
