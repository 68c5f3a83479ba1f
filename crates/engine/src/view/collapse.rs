//! Notices when a mass of junk is on the move, for the rumble, the dust and the camera.

use surefoot_audio::SoundEffect;
use surefoot_draw::Effects;
use surefoot_time::{DT, Tick};

use super::impacts::SoundCue;
use crate::world::Body;

/// Junk that is faster than this many metres a second is part of a collapse. Lowering it counts a heap that only sags.
pub(super) const MIN_SPEED: f32 = 2.5;

/// A collapse begins at the first number of moving pieces on screen, and has its full strength at the second.
const PIECES: [f32; 2] = [20.0, 110.0];

/// Seconds in which the strength goes most of the way up, and down. Lowering them makes the camera pump.
const ATTACK: f32 = 0.5;
const RELEASE: f32 = 1.6;

/// Ticks between rumbles, which overlap into one sound.
const RUMBLE_TICKS: u64 = 36;
/// Ticks between clouds of dust. Lowering it hides the junk.
const CLOUD_TICKS: u64 = 4;

#[derive(Default)]
pub(super) struct Collapse {
    /// The smoothed strength, from 0 to 1.
    pub strength: f32,
}

impl Collapse {
    /// Call it on every tick, with the junk on screen that is faster than `MIN_SPEED`.
    pub fn follow(&mut self, moving: &[Body], tick: Tick, effects: &mut Effects) -> Option<SoundCue> {
        let now = ((moving.len() as f32 - PIECES[0]) / (PIECES[1] - PIECES[0])).clamp(0.0, 1.0);
        self.strength += (now - self.strength) * DT / if now > self.strength { ATTACK } else { RELEASE };
        if now > 0.0 && tick.0.is_multiple_of(CLOUD_TICKS) {
            // A large prime step scatters the clouds over the pieces.
            let source = moving[(tick.0 * 7_919 % moving.len() as u64) as usize];
            effects.cloud(source.at(), source.velocity(), now);
            effects.shake(0.35 * now);
        }
        let pitch = 1.1 - 0.25 * now + 0.02 * (tick.0 / RUMBLE_TICKS % 5) as f32;
        let rumble = SoundCue { effect: SoundEffect::Rumble, loudness: 0.2 + 0.5 * now, pitch };
        (now > 0.0 && tick.0.is_multiple_of(RUMBLE_TICKS)).then_some(rumble)
    }
}
