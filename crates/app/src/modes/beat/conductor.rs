//! Keeps a level's music playing, with its count-ins, and turns its clock into song time.

use std::fmt;
use std::sync::Arc;

use surefoot_audio::{EffectSet, Soundtrack, Track, metronome};
use surefoot_modes::beat::BeatDef;
use surefoot_time::{Beats, Seconds};

use crate::Context;
use crate::platform::Job;
use crate::sound::PlayingSong;

/// The music starts this long before a count-in, so that the first click is not cut off. Raising it delays each start.
const PRE_ROLL: Seconds = Seconds(0.02);

/// A practice speed, in tenths of full speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Speed(u8);

impl Speed {
    pub const FULL: Self = Self(10);

    pub fn stepped(self, step: i8) -> Self {
        Self(self.0.saturating_add_signed(step).clamp(5, Self::FULL.0))
    }

    pub fn factor(self) -> f64 {
        f64::from(self.0) / 10.0
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x", self.factor())
    }
}

/// The beats that are clicked before play begins or resumes.
#[derive(Clone, Copy, Debug)]
pub(super) struct CountIn {
    /// The first click, which is on a whole beat.
    pub from: Beats,
    pub to: Beats,
}

pub(super) struct Conductor {
    pub speed: Speed,
    pub count_in: CountIn,
    def: Arc<BeatDef>,
    music: Soundtrack,
    track: Option<(Speed, Track)>,
    rendering: Option<Job<(Speed, Track)>>,
    playing: Option<PlayingSong>,
}

impl Conductor {
    pub fn new(def: Arc<BeatDef>, music: Soundtrack, speed: Speed, count_in: CountIn) -> Self {
        Self { speed, count_in, def, music, track: None, rendering: None, playing: None }
    }

    /// A conductor for another attempt, which reuses the rendered music.
    pub fn for_retry(&self, count_in: CountIn) -> Self {
        Self { track: self.track.clone(), ..Self::new(self.def.clone(), self.music.clone(), self.speed, count_in) }
    }

    /// Reuses the music that `other` has rendered, if the music and its timing are the same.
    pub fn inherit(&mut self, other: &Self) {
        let timing = |def: &BeatDef| {
            let beats = def.tempo.changes().chain([def.last_beat()]);
            beats.map(|beat| (beat, def.tempo.time_at(beat))).collect::<Vec<_>>()
        };
        if timing(&self.def) == timing(&other.def) && self.music == other.music {
            self.track = other.track.clone();
        }
    }

    /// Stops the music. It starts again with `count_in` when the time is next asked for.
    pub fn cue(&mut self, count_in: CountIn) {
        (self.playing, self.count_in) = (None, count_in);
    }

    pub fn is_rendering(&self) -> bool {
        self.rendering.is_some()
    }

    /// Stops the music, but keeps the clock going.
    pub fn mute(&mut self, context: &mut Context) {
        let now = self.playing.as_mut().map(|song| context.sound.time_of(song));
        self.playing = now.map(|now| context.sound.play_song(Vec::new(), now));
    }

    /// The song time that the player is hearing, or `None` while the music is being rendered.
    pub fn song_time(&mut self, context: &mut Context) -> Option<Seconds> {
        if self.playing.is_none() {
            let track = self.ready_track(&context.game.look.effects).filter(|_| !context.sound.is_opening())?;
            let clicks = self.clicks(&context.game.look.effects);
            let from = Seconds(clicks.start) - PRE_ROLL;
            // A metronome needs no clicks over its own.
            let is_doubled = matches!(self.music, Soundtrack::Metronome) && self.count_in.from >= Beats(0.0);
            let tracks = if is_doubled { vec![track] } else { vec![track, clicks] };
            self.playing = Some(context.sound.play_song(tracks, from));
        }
        let Seconds(offset) = context.saves.settings.audio_offset();
        Some(Seconds((context.sound.time_of(self.playing.as_mut()?).0 - offset) * self.speed.factor()))
    }

    fn clicks(&self, effects: &EffectSet) -> Track {
        let CountIn { from, to } = self.count_in;
        let seconds_at = |beat: f64| self.def.tempo.time_at(from + Beats(beat)).0 / self.speed.factor();
        Track::new(metronome(effects, (to - from).0.ceil() as u32, &seconds_at), seconds_at(0.0))
    }

    /// The music at the chosen speed, or `None` while it renders in the background, which takes about a second.
    fn ready_track(&mut self, effects: &EffectSet) -> Option<Track> {
        if let Some(track) = self.rendering.as_mut().and_then(Job::poll) {
            (self.track, self.rendering) = (track, None);
        }
        let ready = self.track.as_ref().filter(|(speed, _)| *speed == self.speed).map(|(_, track)| track.clone());
        if ready.is_none() && self.rendering.is_none() {
            let (def, music, speed, effects) = (self.def.clone(), self.music.clone(), self.speed, effects.clone());
            self.rendering = Some(Job::start(async move || {
                let seconds_at = |beat| def.tempo.time_at(Beats(beat)).0;
                (
                    speed,
                    music.render_track(&effects, def.last_beat().0.ceil() as u32, &seconds_at, speed.factor()).await,
                )
            }));
        }
        ready
    }
}
