//! The background loops, synthesised off the main thread and kept.

use kira::Tween;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::TrackHandle;

use crate::app::platform::Job;
use crate::app::sound::tunes::{self, FADE_OUT};

#[derive(Default)]
enum Rendering {
    #[default]
    Unasked,
    Underway(Job<Option<Box<StaticSoundData>>>),
    Done(Option<Box<StaticSoundData>>),
}

#[derive(Default)]
pub(super) struct Loops {
    renderings: [Rendering; tunes::COUNT],
    chosen: Option<usize>,
    playing: Option<StaticSoundHandle>,
}

impl Loops {
    pub fn choose(&mut self, name: Option<&str>) {
        let chosen = name.and_then(tunes::find);
        if chosen != std::mem::replace(&mut self.chosen, chosen)
            && let Some(mut playing) = self.playing.take()
        {
            playing.stop(Tween { duration: FADE_OUT, ..Tween::default() });
        }
    }

    pub fn forget_device(&mut self) {
        self.playing = None;
    }

    /// Starts the chosen loop as soon as it is ready.
    pub fn update(&mut self, track: &mut TrackHandle) {
        let Some(index) = self.chosen.filter(|_| self.playing.is_none()) else { return };
        let rendering = &mut self.renderings[index];
        *rendering = match std::mem::take(rendering) {
            Rendering::Unasked => Rendering::Underway(Job::start(move || render(index))),
            Rendering::Underway(job) if job.is_finished() => Rendering::Done(job.result().flatten()),
            unchanged => unchanged,
        };
        if let Rendering::Done(Some(sound)) = rendering {
            self.playing = track.play(StaticSoundData::clone(sound)).ok();
        }
    }
}

fn render(index: usize) -> Option<Box<StaticSoundData>> {
    Some(super::sound_data(&tunes::render(index)?).loop_region(..).into())
}
