//! Plays the sounds that every game mode shares: characters' moves and junk impacts.

use surefoot_audio::SoundEffect;
use surefoot_controller::JumpKind;
use surefoot_engine::event::{AnyText, Event, EventKind};
use surefoot_engine::parts::script::ScriptEvent;
use surefoot_engine::sim::Simulation;
use surefoot_engine::view::Presenter;

use super::Sound;

/// Plays the sounds of one tick.
pub(super) fn play(sound: &mut Sound, sim: &Simulation, presenter: &Presenter, events: &[Event]) {
    for event in events {
        sim.stage
            .parts
            .each()
            .filter_map(|part| part.sound_of(event))
            .for_each(|effect| sound.play_effect(effect, 0.8, 1.0));
        if let Some(ScriptEvent::Sounded { file: AnyText(Some(name)) }) = event.kind.get() {
            sim.scene.scripts.sound(name).into_iter().for_each(|bytes| sound.play_file(name, bytes));
        }
        match (&event.kind, event.is_players()) {
            (EventKind::Hurt { health: 1.. }, true) => sound.play_effect(SoundEffect::Hurt, 0.8, 1.0),
            (EventKind::Hurt { .. }, false) => sound.play_effect(SoundEffect::Hurt, 0.6, 0.7),
            (EventKind::Jump { kind: JumpKind::Air, .. }, true) => sound.play_effect(SoundEffect::AirJump, 0.5, 1.0),
            (EventKind::Jump { kind: JumpKind::Wall, .. }, true) => sound.play_effect(SoundEffect::WallJump, 0.5, 1.0),
            (EventKind::Dash, true) => sound.play_effect(SoundEffect::Dash, 0.6, 1.0),
            (EventKind::Grabbed { .. }, true) => sound.play_effect(SoundEffect::Grab, 0.6, 1.0),
            (EventKind::Released { thrown: true, .. }, true) => sound.play_effect(SoundEffect::Throw, 0.6, 1.0),
            (EventKind::Released { .. }, true) => sound.play_effect(SoundEffect::Grab, 0.4, 0.75),
            (EventKind::Jump { .. }, true) => sound.play_effect(SoundEffect::Jump, 0.55, 1.0),
            (EventKind::Land { speed }, true) => {
                sound.play_effect(SoundEffect::Land, (speed / 20.0).clamp(0.15, 1.0), 1.0)
            }
            (EventKind::Died, true) => sound.play_effect(SoundEffect::Death, 0.8, 1.0),

            (EventKind::Jump { .. }, false) => sound.play_effect(SoundEffect::Jump, 0.12, 1.6),
            _ => {}
        }
    }
    if let Some(player) = sim.player().map(|player| &player.character) {
        let is_due = |ticks| sim.tick().0.is_multiple_of(ticks);
        if player.is_wall_sliding() && is_due(10) {
            sound.play_effect(SoundEffect::Scrape, 0.15, 1.0);
        } else if player.is_climbing() && sim.progress.holds_up_or_down() && is_due(24) {
            sound.play_effect(SoundEffect::Rung, 0.25, if is_due(48) { 1.0 } else { 1.12 });
        }
    }
    presenter.junk_sounds.iter().for_each(|cue| sound.play_effect(cue.effect, cue.loudness, cue.pitch));
}
