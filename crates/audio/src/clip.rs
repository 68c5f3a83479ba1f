//! Stereo audio held in memory.

use std::fmt;

/// The length of the longest clip. A clip is held whole in memory, at about 11 MB per minute at 44.1 kHz.
pub(super) const MAX_MINUTES: u32 = 20;
pub(super) const MAX_SECONDS: f64 = MAX_MINUTES as f64 * 60.0;

/// The value of a sample at full scale.
const FULL_SCALE: f32 = 32_768.0;

/// Stereo audio held in memory, with 16 bits for each sample.
#[derive(Clone, PartialEq, Eq)]
pub struct Clip {
    /// Frames per second.
    pub sample_rate: u32,
    /// What was left out at the start, if it was decoded from an MP3.
    pub mp3_delay: Option<Mp3Delay>,
    pub(super) frames: Vec<[i16; 2]>,
}

/// The frames before an MP3's music begins. Programs differ in which of them they play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mp3Delay {
    /// The delay of the encoder and the decoder together.
    pub codec: u32,
    /// Whether the file states that delay. If not, it is the usual one.
    pub is_stated: bool,
    /// The length of a first MP3 frame that holds an Info or VBRI header in place of sound. It is 0 for a Xing header.
    pub info_header: u32,
}

pub(super) fn quantise(frame: [f32; 2]) -> [i16; 2] {
    frame.map(|sample| (sample * FULL_SCALE + 0.5_f32.copysign(sample)) as i16)
}

impl Clip {
    /// A clip of left and right samples, with full scale at 1.
    pub fn new(sample_rate: u32, frames: impl IntoIterator<Item = [f32; 2]>) -> Self {
        Self { sample_rate, mp3_delay: None, frames: frames.into_iter().map(quantise).collect() }
    }

    pub(super) fn from_mono(samples: &[f32]) -> Clip {
        Self::new(super::SAMPLE_RATE, samples.iter().map(|&sample| [sample; 2]))
    }

    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// The clip's duration.
    pub fn seconds(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.sample_rate.max(1))
    }

    /// The left and right samples, with full scale at 1. They are silent past the end.
    pub fn frame(&self, index: usize) -> [f32; 2] {
        self.frames.get(index).map_or([0.0; 2], |frame| frame.map(|sample| f32::from(sample) / FULL_SCALE))
    }

    pub fn frames(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        (0..self.frames.len()).map(|index| self.frame(index))
    }
}

// A derived `Debug` would list millions of samples.
impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Clip({} frames at {} Hz)", self.frames.len(), self.sample_rate)
    }
}

#[cfg(test)]
impl Clip {
    pub(super) fn peak(&self) -> f32 {
        self.frames().flatten().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// The frames at which sound starts after digital silence.
    pub(super) fn onsets(&self) -> Vec<usize> {
        let mut onsets = Vec::new();
        let mut last_heard = None;
        for (index, frame) in self.frames.iter().enumerate() {
            if frame[0] != 0 {
                if last_heard.is_none_or(|last| index - last > 500) {
                    onsets.push(index);
                }
                last_heard = Some(index);
            }
        }
        onsets
    }
}
