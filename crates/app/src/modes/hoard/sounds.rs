//! The sounds of Hoard's own events. Moves and impacts sound as they do in every mode.

use surefoot_audio::SoundEffect;
use surefoot_engine::event::Event;
use surefoot_engine::sim::Simulation;
use surefoot_engine::world::JUNK_KINDS;
use surefoot_modes::hoard::{Hoard, HoardEvent, LootKind, stuns};

use crate::Sound;

/// The fraction by which loot's pitch rises with each step of the multiplier. Raising it makes long streaks shrill.
const STREAK_PITCH: f32 = 0.06;

#[derive(Default)]
pub(super) struct Sounds {
    /// The number that the countdown last showed.
    count: Option<u8>,
}

impl Sounds {
    pub fn play(&mut self, sound: &mut Sound, sim: &Simulation, events: &[Event]) {
        let Some(hoard) = Hoard::of(sim) else { return };
        for event in events {
            if let Some(kind) = event.kind.get()
                && let Some((effect, volume, pitch)) = effect_for(kind, hoard.treasure.multiplier())
            {
                sound.play_effect(effect, volume, pitch);
            }
        }
        let count = hoard.trap.countdown.map(|left| left.ceil() as u8).filter(|count| *count > 0);
        if let Some(count) = count.filter(|count| self.count != Some(*count)) {
            sound.play_effect(SoundEffect::Countdown, 0.9, 1.3 - 0.06 * f32::from(count));
        }
        self.count = count;
    }
}

/// The sound effect for an event, with its volume and pitch.
fn effect_for(kind: &HoardEvent, multiplier: u32) -> Option<(SoundEffect, f32, f32)> {
    let streak = 1.0 + STREAK_PITCH * (multiplier - 1) as f32;
    Some(match kind {
        HoardEvent::Warning { piece, .. }
            if JUNK_KINDS.iter().any(|kind| Some(kind.name) == piece.0.as_deref() && stuns(kind)) =>
        {
            (SoundEffect::Warning, 0.6, 1.0)
        }
        HoardEvent::Warning { .. } | HoardEvent::Countdown => return None,
        HoardEvent::Collected { loot: LootKind::Coin, .. } => (SoundEffect::Coin, 0.8, streak),
        HoardEvent::Collected { loot: LootKind::Gem, .. } => (SoundEffect::Gem, 0.9, streak),
        HoardEvent::Collected { loot: LootKind::Trophy, .. } => (SoundEffect::Trophy, 1.0, 1.0),
        HoardEvent::Stunned => (SoundEffect::Stun, 1.0, 1.0),
        HoardEvent::SuperJump => (SoundEffect::SuperJump, 1.0, 1.0),
        HoardEvent::Smashed { .. } => (SoundEffect::Crash, 0.5, 1.3),
        HoardEvent::Escaped => (SoundEffect::Checkpoint, 0.7, 1.0),
        HoardEvent::Trapped => (SoundEffect::GameOver, 1.0, 1.0),
        HoardEvent::Returned => (SoundEffect::Meow, 0.35, 1.0),
    })
}
