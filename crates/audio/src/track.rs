//! A level's music, rendered at any practice speed.

use std::sync::Arc;

use super::stretch::Stretch;
use super::{Clip, Soundtrack, metronome};

/// A clip on a timeline of real seconds, where beat 0 is at time 0.
#[derive(Clone, Debug)]
pub struct Track {
    clip: Arc<Clip>,
    stretch: Option<Arc<Stretch>>,
    /// The time at which the first frame plays, in seconds.
    pub start: f64,
}

impl Track {
    pub fn new(clip: impl Into<Arc<Clip>>, start: f64) -> Self {
        Self { clip: clip.into(), stretch: None, start }
    }

    pub fn sample_rate(&self) -> u32 {
        self.clip.sample_rate
    }

    pub fn frame_count(&self) -> usize {
        self.stretch.as_ref().map_or(self.clip.frame_count(), |stretch| stretch.frame_count)
    }

    /// The left and right samples, with full scale at 1. They are silent past the end.
    pub fn frame(&self, index: usize) -> [f32; 2] {
        self.stretch.as_ref().map_or_else(|| self.clip.frame(index), |stretch| stretch.frame(&self.clip, index))
    }
}

impl Soundtrack {
    /// Renders the music for a level that is `beats` long, slowed to `speed` without a change of pitch.
    pub async fn render_track(
        &self,
        effects: &crate::EffectSet,
        beats: u32,
        seconds_at_beat: &dyn Fn(f64) -> f64,
        speed: f64,
    ) -> Track {
        let slowed = |beat| seconds_at_beat(beat) / speed;
        match self {
            Self::Metronome => Track::new(metronome(effects, beats, &slowed), 0.0),
            Self::Song(song) => Track::new(song.render(&slowed).await, 0.0),
            Self::Recording { clip, offset } if speed == 1.0 => Track::new(clip.clone(), -offset),
            Self::Recording { clip, offset } => {
                Track { stretch: Some(clip.slowed(speed).await.into()), ..Track::new(clip.clone(), -offset / speed) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use surefoot_time::slices::finish;

    use super::*;

    #[test]
    fn at_half_speed_the_beats_are_twice_as_far_apart() {
        let track = finish(Soundtrack::Metronome.render_track(&Default::default(), 3, &|beat| beat / 2.0, 0.5));
        assert_eq!(track.clip.onsets(), [0, 44_100, 88_200]);
    }

    #[test]
    fn a_slowed_recording_keeps_its_first_beat_at_time_zero() {
        let recording = Soundtrack::Recording { clip: Clip::from_mono(&[0.0]).into(), offset: 0.3 };
        let track = finish(recording.render_track(&Default::default(), 3, &|beat| beat / 2.0, 0.5));
        assert_eq!((track.start, track.frame_count()), (-0.6, 2));
    }
}
