//! Keeps a level's clock in sync with its music, in levels that move on the beat.

use std::sync::Arc;

use surefoot_audio::{Clip, MusicLoop, Track};
use surefoot_time::Seconds;

use super::platform::Job;
use super::sound::{PlayingSong, Sound, cannot_play};

/// Drift beyond which the music restarts at the level's clock. Raising it leaves the game off the beat for longer after
/// a jump in time. Lowering it restarts the music on small hitches.
const RESYNC_THRESHOLD: Seconds = Seconds(0.3);
/// The largest fraction by which the game speeds up or slows down to close a drift. Raising it closes the drift sooner,
/// but the change of speed is easier to see.
const MAX_SPEED_CORRECTION: f32 = 0.1;
/// Repeats of the tune that are queued at once. Lowering it restarts the music more often. Raising it gives the mixer
/// more tracks to sum.
const QUEUED_LOOPS: u32 = 8;

#[derive(Default)]
pub(crate) struct MusicSync {
    /// The id of the current tune.
    tune: Option<u64>,
    /// The tune's audio, once it is rendered.
    clip: Option<Arc<Clip>>,
    rendering: Option<Job<Result<Arc<Clip>, surefoot_audio::DecodeError>>>,
    /// The playing song, and the time at which its last queued loop ends.
    playing: Option<(PlayingSong, Seconds)>,
    is_wanted: bool,
}

/// Returns the seconds to simulate in a frame of `dt`, when the music is `ahead` of the game.
fn corrected_dt(dt: f32, ahead: Seconds) -> f32 {
    dt + (0.2 * (ahead.0 as f32 - dt)).clamp(-MAX_SPEED_CORRECTION * dt, MAX_SPEED_CORRECTION * dt)
}

impl MusicSync {
    /// Plays `tune` at the level's `clock`, and returns how many seconds to simulate in a frame of `dt`.
    pub fn follow(
        &mut self,
        tune: &MusicLoop,
        beat: Seconds,
        clock: Seconds,
        dt: f32,
        offset: Seconds,
        sound: &mut Sound,
    ) -> Result<f32, String> {
        self.is_wanted = true;
        sound.stop_music();
        if self.tune.replace(tune.id) != Some(tune.id) {
            let tune = tune.clone();
            (self.clip, self.playing, self.rendering) =
                (None, None, Some(Job::start(async move || tune.render().await)));
        }
        if let Some(rendered) = self.rendering.as_mut().and_then(Job::poll) {
            self.rendering = None;
            self.clip = rendered.transpose().map_err(|cause| cannot_play(&cause))?;
        }
        let Some(clip) = self.clip.as_ref().filter(|_| sound.is_audible()) else { return Ok(dt) };
        let heard = self.playing.as_mut().filter(|(_, end)| clock < *end).map(|(song, _)| sound.time_of(song) - offset);
        if let Some(ahead) =
            heard.map(|heard| heard - clock).filter(|ahead| (ahead.0 - f64::from(dt)).abs() < RESYNC_THRESHOLD.0)
        {
            return Ok(corrected_dt(dt, ahead));
        }
        // A recording may end between two beats, and each loop must start on one.
        let loop_length = (clip.seconds() / beat.0).round().max(1.0) * beat.0;
        let first = (clock.0 / loop_length).floor();
        let tracks = (0..QUEUED_LOOPS).map(|index| Track::new(clip.clone(), (first + f64::from(index)) * loop_length));
        let song = sound.play_song(tracks.collect(), clock + Seconds(dt.into()) + offset);
        self.playing = Some((song, Seconds((first + f64::from(QUEUED_LOOPS)) * loop_length)));
        Ok(dt)
    }

    /// Stops the music if `follow` was not called in this frame, as in a pause. Call it at the end of each frame.
    pub fn stop_unless_followed(&mut self) {
        if !std::mem::take(&mut self.is_wanted) {
            self.playing = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_game_meets_music_that_starts_late_and_runs_fast_and_never_lurches() {
        let (dt, mut clock, mut music) = (1.0 / 60.0, 0.0, -0.2);
        for frame in 0..6_000 {
            music += 1.005 * f64::from(dt);
            let step = corrected_dt(dt, Seconds(music - clock));
            clock += f64::from(step);
            assert!((step / dt - 1.0).abs() < 0.101);
            assert!(frame < 180 || (music - clock).abs() < 0.001, "{} s apart in frame {frame}", music - clock);
        }
    }
}
