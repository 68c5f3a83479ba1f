//! Sound on a desktop, mixed by kira.

mod device;
mod loops;
#[cfg(all(test, target_os = "linux"))]
mod measure;
#[cfg(target_os = "linux")]
mod miniaudio;
mod playback;

use std::sync::Arc;
use std::time::Instant;

use device::{Device, DeviceChange};
use kira::sound::static_sound::StaticSoundData;
use kira::{Decibels, Frame, Tween};
use loops::Loops;
use playback::{Playback, Playhead};
use surefoot_audio::{Clip, EffectSet, MusicLoop, SoundEffect, Track};
use surefoot_time::Seconds;

use super::clock::{AudioState, SongClock};
use super::files::SoundFiles;
use super::loudness;

pub(crate) struct Sound {
    device: Device,
    loops: Loops,
    /// The volumes of the music and of the effects, from 0 to 1.
    volumes: [f32; 2],
    notice: Option<String>,
    files: SoundFiles<StaticSoundData>,
    /// The game's own sound for each effect, if it has one.
    replacements: [Option<StaticSoundData>; SoundEffect::ALL.len()],
}

/// A song that is playing, and its clock. Dropping it stops the sound.
pub(crate) struct PlayingSong {
    clock: SongClock,
    /// The position in the mixer, or `None` when the song plays in silence.
    playhead: Option<Arc<Playhead>>,
    epoch: Instant,
    tracks: Vec<Track>,
    /// When the song's device was opened, which identifies that device.
    device: Option<Instant>,
}

impl Sound {
    /// Starts to open the default device in the background.
    pub fn open(effects: &EffectSet) -> Self {
        Self::on(Device::open(), effects)
    }

    /// A sound that never opens a device, as long as it is not updated.
    #[cfg(test)]
    pub fn silent() -> Self {
        Self::on(Device::absent(), &EffectSet::default())
    }

    fn on(device: Device, effects: &EffectSet) -> Self {
        Self {
            replacements: SoundEffect::ALL.map(|effect| effects.replacement(effect).map(sound_data)),
            device,
            loops: Loops::default(),
            volumes: [1.0; 2],
            notice: None,
            files: SoundFiles::new(),
        }
    }

    /// Checks the device, and starts any loop that is ready. Call it once a frame.
    pub fn update(&mut self) {
        match self.device.watch() {
            Some(DeviceChange::Gone(notice)) => self.notice = Some(notice.into()),
            Some(DeviceChange::Opened { is_late }) => {
                self.notice = is_late.then(|| surefoot_draw::msg("The sound is on again.").into());
                self.loops.forget_device();
                self.apply_volumes();
            }
            None => {}
        }
        if let Some(mixer) = self.device.mixer() {
            self.notice = self.loops.update(&mut mixer.music).or(self.notice.take());
        }
        let play = |sound: &StaticSoundData| _ = self.device.mixer().map(|mixer| mixer.effects.play(sound.clone()));
        self.notice = self.files.update(sound_data, play).or(self.notice.take());
    }

    /// Whether the first attempt to open a device is still in progress. A song started now would be silent.
    pub fn is_opening(&self) -> bool {
        matches!(self.device, Device::Opening { .. })
    }

    pub fn is_audible(&self) -> bool {
        matches!(self.device, Device::Open(_))
    }

    /// Takes the pending message about the device or the music, if there is one.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// Sets the volumes, each from 0 to 1.
    pub fn set_volumes(&mut self, music: f32, effects: f32) {
        if self.volumes != [music, effects] {
            self.volumes = [music, effects];
            self.apply_volumes();
        }
    }

    fn apply_volumes(&mut self) {
        if let Some(mixer) = self.device.mixer() {
            let [music, effects] = self.volumes.map(|volume| decibels(loudness(volume)));
            mixer.music.set_volume(music, Tween::default());
            mixer.effects.set_volume(effects, Tween::default());
        }
    }

    /// Plays a sound effect. `loudness` and `pitch` are factors, and 1 leaves it unchanged.
    pub fn play_effect(&mut self, effect: SoundEffect, loudness: f32, pitch: f32) {
        if let Some(mixer) = self.device.mixer() {
            let own = self.replacements[effect as usize].as_ref();
            let sound = own.unwrap_or(&mixer.effect_sounds[effect as usize]).volume(decibels(loudness));
            // This fails only when the mixer is full, and then one effect fewer is not missed.
            _ = mixer.effects.play(sound.playback_rate(f64::from(pitch.clamp(0.1, 8.0))));
        }
    }

    /// Loops `tune`, or else the default tune, unless it is already playing.
    pub fn play_loop(&mut self, tune: Option<MusicLoop>) {
        self.loops.choose(tune.or_else(MusicLoop::default_loop));
    }

    pub fn play_file(&mut self, name: &str, bytes: &Arc<[u8]>) {
        self.files.request(name, bytes);
    }

    pub fn stop_music(&mut self) {
        self.loops.choose(None);
    }

    /// Plays `tracks` together, from the time `from` on their timeline, in place of any loop.
    pub fn play_song(&mut self, tracks: Vec<Track>, from: Seconds) -> PlayingSong {
        self.stop_music();
        let mut song =
            PlayingSong { clock: SongClock::new(from), playhead: None, epoch: Instant::now(), tracks, device: None };
        self.hand_over(&mut song, from);
        song
    }

    /// Plays `song` from the time `from`, if there is a device that does not have it yet.
    fn hand_over(&mut self, song: &mut PlayingSong, from: Seconds) {
        if let Some(mixer) = self.device.mixer().filter(|mixer| song.device != Some(mixer.opened)) {
            song.playhead = mixer.music.play(Playback::new(song.tracks.clone(), from, song.epoch)).ok();
            song.device = Some(mixer.opened);
        }
    }

    /// The current time in `song`. It follows the audio, and falls back on real time if the device is lost.
    pub fn time_of(&mut self, song: &mut PlayingSong) -> Seconds {
        let audio = match (&self.device, &song.playhead) {
            (Device::Open(mixer), Some(playhead)) if song.device == Some(mixer.opened) => {
                playhead.reading().map_or(AudioState::Starting, AudioState::Playing)
            }
            _ => AudioState::Silent,
        };
        let time = song.clock.advance(Seconds(song.epoch.elapsed().as_secs_f64()), audio);
        self.hand_over(song, time);
        time
    }
}

impl Drop for PlayingSong {
    fn drop(&mut self) {
        self.playhead.iter().for_each(|playhead| playhead.stop());
    }
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}

fn sound_data(clip: &Clip) -> StaticSoundData {
    let frames = clip.frames().map(|[left, right]| Frame::new(left, right)).collect();
    StaticSoundData { sample_rate: clip.sample_rate, frames, settings: Default::default(), slice: None }
}
