//! Sound in a browser. Web Audio does the mixing, so a slow frame never leaves a gap.

use std::sync::Arc;

use surefoot_audio::{Clip, MusicLoop, SoundEffect, Track};
use surefoot_time::Seconds;

use super::clock::{AudioPosition, AudioState, SongClock};
use super::{FADE_OUT, MAX_CACHED_LOOPS, NO_DEVICE, cannot_play, loudness};
use crate::platform;
use crate::platform::{Job, page};

/// Seconds of fade when a song stops in mid-note. Lowering it causes a click, and raising it lets the song linger.
const STOP_FADE: f64 = 0.02;

type Rendered = Result<Arc<Clip>, String>;

/// A clip that the page holds a copy of.
struct Buffer(u32);

impl Buffer {
    fn new(clip: &Clip) -> Self {
        // SAFETY: the page copies that many frames during the call.
        Self(unsafe { page::surefoot_add_clip(clip.frames.as_ptr(), clip.frames.len(), clip.sample_rate) })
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
    playing_loop: Option<Voice>,
    /// The buffers of songs, kept for as long as the game keeps their clips.
    tracks: Vec<(Arc<Clip>, Buffer)>,
    volumes: [f32; 2],
    has_reported_silence: bool,
}

/// A song that is playing, and its clock. Dropping it stops the sound.
pub(crate) struct PlayingSong {
    clock: SongClock,
    /// The song's time minus the audio clock's, in seconds. `None` when the song plays in silence.
    clock_offset: Option<f64>,
    _voices: Vec<Voice>,
}

impl Sound {
    pub fn open() -> Self {
        Self {
            effects: SoundEffect::ALL.map(|effect| Buffer::new(&effect.render())),
            loops: Vec::new(),
            notice: None,
            chosen_loop: None,
            rendering: None,
            playing_loop: None,
            tracks: Vec::new(),
            volumes: [1.0; 2],
            has_reported_silence: false,
        }
    }

    pub fn update(&mut self) {
        self.tracks.retain(|(clip, _)| Arc::strong_count(clip) > 1);
        if let Some((id, rendered)) = self.rendering.as_mut().and_then(|(id, job)| Some((*id, job.poll()??))) {
            let clip = rendered.map_err(|cause| self.notice = Some(cannot_play(&cause)));
            self.loops.drain(..self.loops.len().saturating_sub(MAX_CACHED_LOOPS - 1));
            self.loops.push((id, clip.ok().as_deref().map(Buffer::new)));
            self.rendering = None;
        }
        let chosen =
            self.loops.iter().find(|(id, _)| Some(*id) == self.chosen_loop).and_then(|(_, buffer)| buffer.as_ref());
        if let Some(buffer) = chosen.filter(|_| self.playing_loop.is_none() && self.is_audible()) {
            let id = page::surefoot_play(buffer.0, true, 1.0, 1.0, 0.0, 0.0, true);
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
            page::surefoot_play(self.effects[effect as usize].0, false, loudness, pitch.into(), 0.0, 0.0, false);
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

    pub fn stop_music(&mut self) {
        (self.chosen_loop, self.rendering, self.playing_loop) = (None, None, None);
    }

    pub fn play_song(&mut self, tracks: Vec<Track>, from: Seconds) -> PlayingSong {
        self.stop_music();
        let audible = tracks.iter().filter(|_| page::surefoot_sound_state() == 1);
        // Copying a clip takes a while, so the start is fixed only afterward.
        let buffers: Vec<(&Track, u32)> = audible.map(|track| (track, self.buffer(&track.clip))).collect();
        let start = page::surefoot_audio_soon();
        let play = |(track, buffer): (&Track, u32)| {
            let (wait, offset) = ((track.start - from.0).max(0.0), (from.0 - track.start).max(0.0));
            Voice { id: page::surefoot_play(buffer, true, 1.0, 1.0, start + wait, offset, false), fade: STOP_FADE }
        };
        let clock_offset = (self.is_audible() && !buffers.is_empty()).then_some(from.0 - start);
        PlayingSong { clock: SongClock::new(from), clock_offset, _voices: buffers.into_iter().map(play).collect() }
    }

    fn buffer(&mut self, clip: &Arc<Clip>) -> u32 {
        let known = self.tracks.iter().position(|(known, _)| Arc::ptr_eq(known, clip));
        let index = known.unwrap_or_else(|| {
            self.tracks.push((clip.clone(), Buffer::new(clip)));
            self.tracks.len() - 1
        });
        self.tracks[index].1.0
    }

    pub fn time_of(&mut self, song: &mut PlayingSong) -> Seconds {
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
