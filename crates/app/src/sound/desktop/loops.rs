//! The background music loops, which are rendered off the main thread and cached.

use kira::Tween;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::TrackHandle;
use surefoot_audio::{DecodeError, MusicLoop};

use crate::platform::Job;
use crate::sound::{FADE_OUT, MAX_CACHED_LOOPS, cannot_play};

type Rendered = Result<Box<StaticSoundData>, DecodeError>;

enum Rendering {
    Underway(Job<Rendered>),
    Done(Option<Box<StaticSoundData>>),
}

#[derive(Default)]
pub(super) struct Loops {
    /// The cached loops with their tunes' ids, least recently used first.
    renderings: Vec<(u64, Rendering)>,
    chosen: Option<MusicLoop>,
    playing: Option<StaticSoundHandle>,
}

impl Loops {
    pub fn choose(&mut self, tune: Option<MusicLoop>) {
        let id = |tune: &Option<MusicLoop>| tune.as_ref().map(|tune| tune.id);
        if id(&tune) != id(&std::mem::replace(&mut self.chosen, tune))
            && let Some(mut playing) = self.playing.take()
        {
            playing.stop(Tween { duration: FADE_OUT, ..Tween::default() });
        }
    }

    pub fn forget_device(&mut self) {
        self.playing = None;
    }

    /// Starts the chosen loop as soon as it is ready. If it cannot be played, returns the reason once.
    pub fn update(&mut self, track: &mut TrackHandle) -> Option<String> {
        let tune = self.chosen.clone().filter(|_| self.playing.is_none())?;
        let (id, known) = (tune.id, self.renderings.iter().position(|(id, _)| *id == tune.id));
        let (rendering, error) = match known.map(|place| self.renderings.remove(place).1) {
            None => {
                let render = async move || Ok(super::sound_data(&*tune.render().await?).loop_region(..).into());
                (Rendering::Underway(Job::start(render)), None)
            }
            Some(Rendering::Underway(mut job)) => match job.poll().map(Option::transpose) {
                None => (Rendering::Underway(job), None),
                Some(Ok(sound)) => (Rendering::Done(sound), None),
                Some(Err(cause)) => (Rendering::Done(None), Some(cannot_play(&cause))),
            },
            Some(unchanged) => (unchanged, None),
        };
        if let Rendering::Done(Some(sound)) = &rendering {
            self.playing = track.play(StaticSoundData::clone(sound)).ok();
        }
        self.renderings.drain(..self.renderings.len().saturating_sub(MAX_CACHED_LOOPS - 1));
        self.renderings.push((id, rendering));
        error
    }
}
