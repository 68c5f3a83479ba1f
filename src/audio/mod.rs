//! Sound as plain samples: decoded files, songs from text, a metronome and game effects.
//!
//! Nothing here touches a device, a thread or a clock. The headless commands only check that music
//! can be read, so the synthesiser is built with the window alone.

mod clip;
mod decode;
#[cfg(feature = "app")]
mod effect;
#[cfg(feature = "app")]
mod metronome;
mod song;
mod soundtrack;
#[cfg(feature = "app")]
mod synth;
#[cfg(feature = "app")]
mod track;

pub(crate) use clip::Clip;
pub(crate) use song::Song;
pub(crate) use soundtrack::Soundtrack;
#[cfg(feature = "app")]
pub(crate) use {effect::Effect, metronome::metronome, track::Track};

/// Frames per second of everything this module synthesises.
#[cfg(feature = "app")]
pub(crate) const SAMPLE_RATE: u32 = 44_100;
