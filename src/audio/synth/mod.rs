//! The instruments, and the signal processing they are made of.

mod drums;
mod filter;
mod instrument;
mod room;
mod signal;
mod struck;
mod wavetable;

pub(crate) use super::song::instrument::Instrument;
pub(crate) use drums::{drop_tone, noise_burst};
pub(crate) use filter::Filter;
pub(crate) use room::Room;
pub(crate) use signal::{Oscillator, RATE, add_at, fade_edges, frame_at, gain_from_decibels, soft_limit};
pub(crate) use struck::ring;
