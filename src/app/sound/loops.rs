//! The background loops, synthesised off the main thread and kept.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use kira::Tween;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::TrackHandle;

use crate::embedded::ASSETS;
use crate::music::Song;

/// Each loop's name in `assets/songs`, and its beats a minute.
const LOOPS: [(&str, f64); 2] = [("attic", 96.0), ("hoard", 126.0)];

const FADE_OUT: Duration = Duration::from_millis(350);

#[derive(Default)]
enum Rendering {
    #[default]
    Unasked,
    Underway(JoinHandle<Option<Box<StaticSoundData>>>),
    Done(Option<Box<StaticSoundData>>),
}

#[derive(Default)]
pub(super) struct Loops {
    renderings: [Rendering; LOOPS.len()],
    chosen: Option<usize>,
    playing: Option<StaticSoundHandle>,
}

impl Loops {
    pub fn choose(&mut self, name: Option<&str>) {
        let chosen = LOOPS.iter().position(|(known, _)| Some(*known) == name);
        if chosen != std::mem::replace(&mut self.chosen, chosen)
            && let Some(mut playing) = self.playing.take()
        {
            playing.stop(Tween { duration: FADE_OUT, ..Tween::default() });
        }
    }

    /// Starts the chosen loop as soon as it is ready.
    pub fn update(&mut self, track: &mut TrackHandle) {
        let Some(index) = self.chosen.filter(|_| self.playing.is_none()) else { return };
        let rendering = &mut self.renderings[index];
        *rendering = match std::mem::take(rendering) {
            Rendering::Unasked => thread::Builder::new()
                .spawn(move || render(LOOPS[index]))
                .map_or(Rendering::Done(None), Rendering::Underway),
            Rendering::Underway(job) if job.is_finished() => Rendering::Done(job.join().ok().flatten()),
            unchanged => unchanged,
        };
        if let Rendering::Done(Some(sound)) = rendering {
            self.playing = track.play(StaticSoundData::clone(sound)).ok();
        }
    }
}

fn render((name, bpm): (&str, f64)) -> Option<Box<StaticSoundData>> {
    let song = Song::parse(ASSETS.get_file(format!("songs/{name}.song"))?.contents_utf8()?).ok()?;
    Some(super::sound_data(&song.render_loop(&|beat| beat * 60.0 / bpm)).loop_region(..).into())
}
