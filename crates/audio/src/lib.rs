//! Audio as plain samples: decoded files, songs from text, a metronome, sound effects and beat tracking.
//!
//! Nothing here uses a device, a thread or a clock.

pub mod analysis;
mod clip;
mod decode;
mod effect;
mod metronome;
mod music_loop;
mod song;
mod soundtrack;
mod stretch;
mod synth;
mod track;

pub use clip::{Clip, Mp3Delay};
pub use decode::{DecodeError, EXTENSIONS, FORMATS};
pub use effect::{EffectSet, SoundEffect};
pub use metronome::metronome;
pub use music_loop::MusicLoop;
pub use song::Song;
pub use soundtrack::Soundtrack;
pub use track::Track;

/// Frames per second of everything that this crate synthesises.
pub const SAMPLE_RATE: u32 = 44_100;

/// The dot product of two slices. It is summed in eight lanes so that the compiler can vectorise it.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, rest_of_a), (b, rest_of_b), mut lanes) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.into_iter().chain(rest_of_a.iter().zip(rest_of_b).map(|(a, b)| a * b)).sum()
}
