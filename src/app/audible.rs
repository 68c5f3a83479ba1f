//! The sounds that every game mode shares: feet, the cat, and junk.

use super::Sound;
use crate::music::Effect;
use crate::picture::Show;
use crate::scene::PLAYER;
use crate::sim::{Event, Happening, Simulation};

/// An impact stronger than this is a crash.
const CRASH: f32 = 0.6;

/// Plays what could be heard of one tick.
pub(super) fn play(sound: &mut Sound, sim: &Simulation, show: &Show, events: &[Event]) {
    for event in events {
        match (event.what, &*event.who == PLAYER) {
            (Happening::Jump, true) => sound.play_effect(Effect::Jump, 0.55, 1.0),
            (Happening::Land { speed }, true) => sound.play_effect(Effect::Land, (speed / 20.0).clamp(0.15, 1.0), 1.0),
            (Happening::Died, true) => sound.play_effect(Effect::Death, 0.8, 1.0),
            (Happening::Pickup { .. }, _) => sound.play_effect(Effect::Gem, 0.8, 1.0),
            (Happening::Jump, false) => sound.play_effect(Effect::Jump, 0.12, 1.6),
            _ => {}
        }
    }
    // The loudest speaks for them all, or a landslide would be a roar.
    if let Some(impact) = show.impacts.iter().max_by(|a, b| a.strength.total_cmp(&b.strength)) {
        let is_girder =
            sim.level.body(impact.body).and_then(|body| body.def.look).is_some_and(|look| look.name == "girder");
        let effect = if is_girder {
            Effect::Clang
        } else if impact.strength > CRASH {
            Effect::Crash
        } else {
            Effect::Thud
        };
        sound.play_effect(effect, impact.strength, 1.25 - 0.45 * impact.strength);
    }
}
