//! Sound as plain samples: decoded files, songs from text, a metronome and game effects.
//!
//! Nothing here touches a device, a thread or a clock, so it runs the same on the web.

mod clip;
mod decode;
mod effect;
mod metronome;
mod song;
mod soundtrack;
mod synth;

pub(crate) use clip::Clip;
pub(crate) use effect::Effect;
pub(crate) use metronome::metronome;
pub(crate) use song::Song;
pub(crate) use soundtrack::{Soundtrack, Track};

/// Frames per second of everything this module synthesises.
pub(crate) const SAMPLE_RATE: u32 = 44_100;
