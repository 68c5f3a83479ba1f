//! The game's sound. Every call works with no device, and none waits for one.

#[cfg(target_arch = "wasm32")]
mod browser;
mod clock;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod tunes;

#[cfg(target_arch = "wasm32")]
pub(crate) use browser::{PlayingSong, Sound};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use desktop::{PlayingSong, Sound};

const NO_DEVICE: &str = "No sound device was found, so the game plays in silence.";

/// The amplitude for a volume from 0 to 1. Squared, so that a slider's steps sound even.
fn loudness(volume: f32) -> f32 {
    volume.clamp(0.0, 1.0).powi(2)
}
