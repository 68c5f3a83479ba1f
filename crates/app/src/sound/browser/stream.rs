//! Hands a track to Web Audio a few seconds at a time, because a whole song there takes 21 MB for each minute.

use std::collections::VecDeque;

use surefoot_audio::Track;
use surefoot_time::Seconds;

use super::{Buffer, Voice};
use crate::platform::page;

/// The seconds in a chunk. Raising it lengthens the frame in which one is copied.
const CHUNK_SECONDS: usize = 3;
/// The seconds that are scheduled ahead. A frame that takes longer leaves a gap.
const LOOKAHEAD: f64 = 4.0;
/// The frames over which one chunk fades into the next. Each is resampled on its own, so a plain join would click.
const CROSSFADE: usize = 256;
/// Seconds of fade when a song stops in mid-note. Lowering it causes a click, and raising it lets the song linger.
const STOP_FADE: f64 = 0.02;

pub(super) struct Stream {
    track: Track,
    /// The time of the track's first frame on the audio clock.
    zero: f64,
    /// The first frame of the next chunk.
    next: usize,
    /// The chunks that have been scheduled, each with the time at which it ends.
    voices: VecDeque<(f64, Voice)>,
}

impl Stream {
    /// Plays `track` from the time `from` on its timeline, which is `clock_offset` seconds ahead of the audio clock.
    pub fn start(track: Track, from: Seconds, clock_offset: f64) -> Self {
        let next = ((from.0 - track.start) * f64::from(track.sample_rate())) as usize;
        let mut stream = Self { zero: track.start - clock_offset, track, next, voices: VecDeque::new() };
        stream.top_up();
        stream
    }

    fn time_at(&self, frame: usize) -> f64 {
        self.zero + frame as f64 / f64::from(self.track.sample_rate())
    }

    pub fn top_up(&mut self) {
        let (soon, rate) = (page::surefoot_audio_soon(), self.track.sample_rate());
        // The newest voice is kept, to show that the next chunk has one to fade from.
        while self.voices.len() > 1 && self.voices[0].0 < soon - 1.0 {
            self.voices.pop_front();
        }
        while self.next < self.track.frame_count() && self.time_at(self.next) < soon + LOOKAHEAD {
            let (first, is_joined) = (self.next, !self.voices.is_empty());
            self.next += CHUNK_SECONDS * rate as usize;
            let end = self.next + CROSSFADE;
            let gain = |index: usize| {
                let fade_in = if is_joined { index - first } else { CROSSFADE };
                fade_in.min(end - index).min(CROSSFADE) as f32 / CROSSFADE as f32
            };
            let frames = first..end.min(self.track.frame_count());
            let buffer = Buffer::new(rate, frames.map(|index| self.track.frame(index).map(|it| it * gain(index))));
            let id = page::surefoot_play(buffer.0, true, 1.0, 1.0, self.time_at(first), false);
            self.voices.push_back((self.time_at(end), Voice { id, fade: STOP_FADE }));
        }
    }
}
