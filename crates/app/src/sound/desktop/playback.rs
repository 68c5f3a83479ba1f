//! A kira sound that plays tracks on one timeline, and reports its position with a timestamp.
//!
//! kira's own position carries no time stamp, so it is stale by up to a whole buffer.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use surefoot_audio::Track;
use surefoot_time::Seconds;

use crate::sound::clock::AudioPosition;

/// Seconds of fade when a song starts or stops. Lowering it causes a click, and raising it softens the first note.
const FADE_SECONDS: f64 = 0.005;

#[derive(Default)]
pub(super) struct Playhead {
    reading: Mutex<Option<AudioPosition>>,
    is_stopped: AtomicBool,
}

impl Playhead {
    /// The latest position, or `None` until the device has begun to play.
    pub fn reading(&self) -> Option<AudioPosition> {
        *self.reading.lock().ok()?
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

/// A song in the mixer. It continues in silence past the end of its tracks, until it is stopped.
pub(super) struct Playback {
    tracks: Vec<Track>,
    position: Seconds,
    gain: f64,
    epoch: Instant,
    playhead: Arc<Playhead>,
}

impl Playback {
    /// A playback whose positions are stamped in seconds since `epoch`.
    pub fn new(tracks: Vec<Track>, from: Seconds, epoch: Instant) -> Self {
        Self { tracks, position: from, gain: 0.0, epoch, playhead: Arc::default() }
    }

    fn is_stopped(&self) -> bool {
        self.playhead.is_stopped.load(Ordering::Relaxed)
    }
}

impl SoundData for Playback {
    type Error = Infallible;
    type Handle = Arc<Playhead>;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Arc<Playhead>), Infallible> {
        let playhead = self.playhead.clone();
        Ok((Box::new(self), playhead))
    }
}

impl Sound for Playback {
    fn on_start_processing(&mut self) {
        // The audio thread must never block. If the lock is busy, the previous position stays.
        if let Ok(mut reading) = self.playhead.reading.try_lock() {
            *reading =
                Some(AudioPosition { position: self.position, taken: Seconds(self.epoch.elapsed().as_secs_f64()) });
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        let fade = if self.is_stopped() { -dt } else { dt } / FADE_SECONDS;
        for frame in out {
            self.gain = (self.gain + fade).clamp(0.0, 1.0);
            *frame = self.tracks.iter().fold(Frame::ZERO, |sum, track| sum + sample(track, self.position));
            *frame *= self.gain as f32;
            self.position.0 += dt;
        }
    }

    fn finished(&self) -> bool {
        self.is_stopped() && self.gain == 0.0
    }
}

fn sample(track: &Track, time: Seconds) -> Frame {
    let place = (time.0 - track.start) * f64::from(track.sample_rate());
    let [before, current, next, after] = [-1, 0, 1, 2].map(|step| {
        let frame = usize::try_from(place.floor() as i64 + step).map(|index| track.frame(index));
        frame.map_or(Frame::ZERO, |[left, right]| Frame::new(left, right))
    });
    kira::interpolate_frame(before, current, next, after, (place - place.floor()) as f32)
}

#[cfg(test)]
mod tests {
    use kira::info::MockInfoBuilder;
    use surefoot_audio::Clip;

    use super::*;

    #[test]
    fn a_track_is_heard_at_its_place_on_the_timeline_until_the_song_is_stopped() {
        let mut frames = vec![[0.0; 2]; 100];
        frames[30] = [1.0; 2];
        let track = Track::new(Clip::new(1_000, frames), -0.03);
        let mut playback = Playback::new(vec![track], Seconds(-0.1), Instant::now());
        let (mut out, info) = ([Frame::ZERO; 400], MockInfoBuilder::new().build());
        playback.process(&mut out, 0.001, &info);
        assert_eq!(out.iter().position(|frame| frame.left > 0.99), Some(100));

        playback.on_start_processing();
        assert!((playback.playhead.reading().unwrap().position.0 - 0.3).abs() < 1e-9 && !playback.finished());
        playback.playhead.stop();
        playback.process(&mut out, 0.001, &info);
        assert!(playback.finished());
    }
}
