//! Sound as plain samples: decoded files, songs from text, a metronome and game effects.
//!
//! Nothing here touches a device, a thread or a clock.

mod clip;
mod decode;
mod effect;
mod metronome;
mod song;
mod soundtrack;
mod synth;
mod track;
mod tune;

pub(crate) use clip::Clip;
pub(crate) use song::Song;
pub(crate) use soundtrack::Soundtrack;
pub(crate) use {effect::Effect, metronome::metronome, track::Track, tune::Tune};

/// Frames per second of everything this module synthesises.
pub(crate) const SAMPLE_RATE: u32 = 44_100;
