//! Sound in a browser. Web Audio does the mixing, so a slow frame never leaves a gap.

mod stream;

use std::sync::Arc;

use stream::Stream;
use surefoot_audio::{Clip, DecodeError, EffectSet, MusicLoop, SoundEffect, Track};
use surefoot_time::Seconds;

use super::clock::{AudioPosition, AudioState, SongClock};
use super::files::SoundFiles;
use super::{FADE_OUT, MAX_CACHED_LOOPS, NO_DEVICE, cannot_play, loudness};
use crate::platform;
use crate::platform::{Job, page};

type Rendered = Result<Arc<Clip>, DecodeError>;

/// A clip that the page holds a copy of.
struct Buffer(u32);

impl Buffer {
    fn new(sample_rate: u32, frames: impl Iterator<Item = [f32; 2]>) -> Self {
        let frames = Vec::from_iter(frames);
        // SAFETY: the page copies that many frames during the call.
        Self(unsafe { page::surefoot_add_clip(frames.as_ptr(), frames.len(), sample_rate) })
    }

    fn of(clip: &Clip) -> Self {
        Self::new(clip.sample_rate, clip.frames())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        page::surefoot_drop_clip(self.0);
    }
}

/// A sound that plays until it is dropped.
struct Voice {
    id: u32,
    fade: f64,
}

impl Drop for Voice {
    fn drop(&mut self) {
        page::surefoot_stop(self.id, self.fade);
    }
}

pub(crate) struct Sound {
    effects: [Buffer; SoundEffect::ALL.len()],
    /// The rendered loops with their tunes' ids, oldest first.
    loops: Vec<(u64, Option<Buffer>)>,
    chosen_loop: Option<u64>,
    rendering: Option<(u64, Job<Rendered>)>,
    notice: Option<String>,
    files: SoundFiles<Buffer>,
    playing_loop: Option<Voice>,
    volumes: [f32; 2],
    has_reported_silence: bool,
}

/// A song that is playing, and its clock. Dropping it stops the sound.
pub(crate) struct PlayingSong {
    clock: SongClock,
    /// The song's time minus the audio clock's, in seconds. `None` when the song plays in silence.
    clock_offset: Option<f64>,
    streams: Vec<Stream>,
}

impl Sound {
    pub fn open(effects: &EffectSet) -> Self {
        Self {
            effects: SoundEffect::ALL
                .map(|effect| effects.replacement(effect).map_or_else(|| Buffer::of(&effect.render()), Buffer::of)),
            loops: Vec::new(),
            notice: None,
            files: SoundFiles::new(),
            chosen_loop: None,
            rendering: None,
            playing_loop: None,
            volumes: [1.0; 2],
            has_reported_silence: false,
        }
    }

    pub fn update(&mut self) {
        let is_audible = self.is_audible();
        let play = |it: &Buffer| _ = is_audible.then(|| page::surefoot_play(it.0, false, 1.0, 1.0, 0.0, false));
        self.notice = self.files.update(Buffer::of, play).or(self.notice.take());
        if let Some((id, rendered)) = self.rendering.as_mut().and_then(|(id, job)| Some((*id, job.poll()??))) {
            let clip = rendered.map_err(|cause| self.notice = Some(cannot_play(&cause)));
            self.loops.drain(..self.loops.len().saturating_sub(MAX_CACHED_LOOPS - 1));
            self.loops.push((id, clip.ok().as_deref().map(Buffer::of)));
            self.rendering = None;
        }
        let chosen =
            self.loops.iter().find(|(id, _)| Some(*id) == self.chosen_loop).and_then(|(_, buffer)| buffer.as_ref());
        if let Some(buffer) = chosen.filter(|_| self.playing_loop.is_none() && self.is_audible()) {
            let id = page::surefoot_play(buffer.0, true, 1.0, 1.0, 0.0, true);
            self.playing_loop = Some(Voice { id, fade: FADE_OUT.as_secs_f64() });
        }
    }

    /// Whether sound is still waiting for the first press.
    pub fn is_opening(&self) -> bool {
        page::surefoot_sound_state() == 0
    }

    pub fn is_audible(&self) -> bool {
        page::surefoot_sound_state() == 1
    }

    pub fn take_notice(&mut self) -> Option<String> {
        let is_news = !self.has_reported_silence && !self.is_opening() && !self.is_audible();
        self.has_reported_silence |= is_news;
        is_news.then(|| NO_DEVICE.into()).or_else(|| self.notice.take())
    }

    pub fn set_volumes(&mut self, music: f32, effects: f32) {
        if std::mem::replace(&mut self.volumes, [music, effects]) != [music, effects] {
            page::surefoot_set_volumes(loudness(music), loudness(effects));
        }
    }

    pub fn play_effect(&mut self, effect: SoundEffect, loudness: f32, pitch: f32) {
        if self.is_audible() {
            page::surefoot_play(self.effects[effect as usize].0, false, loudness, pitch.into(), 0.0, false);
        }
    }

    pub fn play_loop(&mut self, tune: Option<MusicLoop>) {
        let tune = tune.or_else(MusicLoop::default_loop);
        if std::mem::replace(&mut self.chosen_loop, tune.as_ref().map(|tune| tune.id)) != self.chosen_loop {
            let unmade = tune.filter(|tune| self.loops.iter().all(|(id, _)| *id != tune.id));
            self.rendering = unmade.map(|tune| (tune.id, Job::start(async move || tune.render().await)));
            self.playing_loop = None;
        }
    }

    pub fn play_file(&mut self, name: &str, bytes: &Arc<[u8]>) {
        self.files.request(name, bytes);
    }

    pub fn stop_music(&mut self) {
        (self.chosen_loop, self.rendering, self.playing_loop) = (None, None, None);
    }

    pub fn play_song(&mut self, tracks: Vec<Track>, from: Seconds) -> PlayingSong {
        self.stop_music();
        let clock_offset = (self.is_audible() && !tracks.is_empty()).then(|| from.0 - page::surefoot_audio_soon());
        let streams = tracks.into_iter().filter_map(|track| Some(Stream::start(track, from, clock_offset?))).collect();
        PlayingSong { clock: SongClock::new(from), clock_offset, streams }
    }

    /// The current time in `song`. Call it on every frame, since it also hands the page more of the song.
    pub fn time_of(&mut self, song: &mut PlayingSong) -> Seconds {
        song.streams.iter_mut().for_each(Stream::top_up);
        let (heard, now) = (page::surefoot_audio_heard(), platform::now());
        let audio = match song.clock_offset.filter(|_| self.is_audible()) {
            Some(_) if heard.is_nan() => AudioState::Starting,
            Some(clock_offset) => {
                AudioState::Playing(AudioPosition { position: Seconds(heard + clock_offset), taken: now })
            }
            None => AudioState::Silent,
        };
        song.clock.advance(now, audio)
    }
}
