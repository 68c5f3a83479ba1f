//! The game's sound. Every call works with no device, and none waits for one.

#[cfg(target_arch = "wasm32")]
mod browser;
mod clock;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod files;

#[cfg(target_arch = "wasm32")]
pub(crate) use browser::{PlayingSong, Sound};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use desktop::{PlayingSong, Sound};

/// How long a music loop takes to fade out. Raising it overlaps the next tune for longer.
const FADE_OUT: std::time::Duration = std::time::Duration::from_millis(350);

/// Rendered loops that are cached. Each takes about 20 MB per minute. Lowering it renders tunes again more often.
const MAX_CACHED_LOOPS: usize = 3;

pub(super) fn cannot_play(cause: &surefoot_audio::DecodeError) -> String {
    surefoot_draw::tr!(
        surefoot_draw::Language::default(),
        "The level's music cannot be played: {cause}.",
        cause = cause
    )
}

const NO_DEVICE: &str = surefoot_draw::msg("No sound device was found, so the game plays in silence.");

/// The amplitude for a volume from 0 to 1. It is squared, so that a slider's steps sound even.
fn loudness(volume: f32) -> f32 {
    volume.clamp(0.0, 1.0).powi(2)
}
