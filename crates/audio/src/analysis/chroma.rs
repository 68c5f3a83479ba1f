//! Chroma features: how strongly each of the twelve pitch classes sounds.
//!
//! See <https://librosa.org/doc/latest/generated/librosa.feature.chroma_stft.html>.

use std::ops::Range;
use std::sync::LazyLock;

use surefoot_time::Seconds;

use super::AudioAnalysis;
use super::onsets::{DECIMATION, MONO_RATE, hann};
use crate::dot;

/// The FFT's length in decimated samples, which is 0.19 s. A shorter window cannot separate the semitones of the bass.
const WINDOW: usize = 1024;
/// The FFT bins that count, from 65 Hz to 1.9 kHz.
const BINS: Range<usize> = 12..350;

static HANN: LazyLock<[f32; WINDOW]> = LazyLock::new(hann);
/// The pitch class of each of `BINS`, with A as 0.
static PITCH_CLASSES: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let hertz = |bin: usize| bin as f64 * MONO_RATE / (WINDOW * DECIMATION) as f64;
    BINS.map(|bin| (12.0 * libm::log2(hertz(bin) / 27.5)).round() as usize % 12).collect()
});

impl AudioAnalysis {
    /// The chroma vector at the middle of `span`. Its length is 1, or 0 in silence.
    pub fn chroma(&self, span: Range<Seconds>) -> [f32; 12] {
        let first = ((span.start.0.midpoint(span.end.0) * MONO_RATE) as usize / DECIMATION).saturating_sub(WINDOW / 2);
        let (samples, mut windowed) = (self.decimated.get(first..).unwrap_or_default(), [0.0; WINDOW]);
        windowed.iter_mut().zip(samples.iter().zip(HANN.iter())).for_each(|(to, (sample, gain))| *to = gain * sample);
        let mut notes = [0.0; 12];
        for (bin, note) in microfft::real::rfft_1024(&mut windowed)[BINS].iter().zip(PITCH_CLASSES.iter()) {
            notes[*note] += bin.re * bin.re + bin.im * bin.im;
        }
        let notes = notes.map(f32::sqrt);
        let length = dot(&notes, &notes).sqrt() + 1e-3;
        notes.map(|note| note / length)
    }
}

/// The distance between the mean chroma of two equally long runs: 0 for the same notes, and about 1 for none in common.
pub(super) fn distance(a: &[[f32; 12]], b: &[[f32; 12]]) -> f32 {
    let change = |note: usize| a.iter().zip(b).map(|(a, b)| a[note] - b[note]).sum::<f32>() / a.len() as f32;
    (0..12).map(|note| change(note).powi(2)).sum::<f32>() / 2.0
}
