//! A chart from another game, and its conversion to the notes that a runner can jump.

use std::collections::BTreeSet;

use surefoot_audio::Clip;
use surefoot_time::slices::pause;
use surefoot_time::{Beats, Seconds};

use super::level::{BEATS_PER_BAR, LevelBuilder, WeightedMark, jump_settings_at};
use super::timing::{TOLERANCE, TempoSegment, Timing};
use crate::beat::{HazardKind, JumpSize};

/// The longest chart in minutes, which matches the limit on audio.
const MAX_MINUTES: f64 = 20.0;
/// The earliest start in seconds, which matches the lower limit of `music_offset`.
const MIN_START_TIME: Seconds = Seconds(-60.0);

/// The numbers of steps per beat that are tried, simplest first. Two is the fewest that leaves room for a checkpoint.
const DIVISIONS: [usize; 8] = [2, 4, 6, 8, 12, 16, 24, 48];
const MAX_STEPS: usize = crate::beat::table::MAX_STEPS;

#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    /// The note's time in the audio file.
    pub time: Seconds,
    /// The beats since the start of the note's bar.
    pub beat: Beats,
    pub is_held: bool,
}

/// The game that a chart was timed in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Game {
    StepMania,
    Osu,
}

impl Game {
    /// The silence that this game plays before the first frame of `clip`.
    pub fn lead_in(self, clip: &Clip) -> Seconds {
        let frames = clip.mp3_delay.map_or(0, |delay| match self {
            // StepMania trims nothing, and plays an Info header as a frame of silence.
            Self::StepMania => delay.codec + delay.info_header,
            // osu! decodes with BASS, which it sets to trim only a delay that the file states.
            Self::Osu if delay.is_stated => 0,
            Self::Osu => delay.codec,
        });
        Seconds(f64::from(frames) / f64::from(clip.sample_rate))
    }
}

#[derive(Clone, Debug)]
pub(super) struct SourceChart {
    pub game: Game,
    pub title: String,
    pub artist: String,
    /// The names by which `--difficulty` can select the chart. There is at least one.
    pub names: Vec<String>,
    pub audio: String,
    pub segments: Vec<TempoSegment>,
    /// The notes in order of time. A chord counts as one note.
    pub notes: Vec<Note>,
    /// A line for each malformed entry that was left out.
    pub skipped: Vec<String>,
}

impl Note {
    /// The start of a bar weighs most, then its middle, a beat, half a beat and so on.
    fn weight(&self) -> f32 {
        let is_on = |part: &f64| (self.beat.0 - (self.beat.0 / part).round() * part).abs() < 0.02;
        [4.0, 2.0, 1.0, 0.5, 1.0 / 3.0, 0.25].into_iter().find(is_on).unwrap_or(0.0) as f32
    }
}

/// A title in its own script, or its transliteration if the built-in font cannot draw that.
pub(super) fn drawable(own: String, transliterated: String) -> String {
    let is_drawable = !own.is_empty() && surefoot_draw::Font::default().missing(&own).next().is_none();
    if is_drawable || transliterated.is_empty() { own } else { transliterated }
}

impl SourceChart {
    pub async fn level(&self) -> Result<LevelBuilder, String> {
        let (first, last) = self.notes.first().zip(self.notes.last()).ok_or("the chart has no notes")?;
        let (opening, rest) = self.segments.split_first().ok_or("the chart has no tempo")?;
        // Notes may come before the first timing point, which is then moved back by whole bars.
        let bar = BEATS_PER_BAR as f64 * 60.0 / opening.bpm;
        let from = opening.from - Seconds(((opening.from - first.time - TOLERANCE).0 / bar).ceil().max(0.0) * bar);
        if !(from >= MIN_START_TIME && last.time.0 <= 60.0 * MAX_MINUTES && opening.from.0 <= 60.0 * MAX_MINUTES) {
            let limits = format!("from {} s to {MAX_MINUTES} minutes", MIN_START_TIME.0);
            return Err(format!(
                "the chart runs from {:.0} s to {:.0} s, and the limit is {limits}",
                from.0, last.time.0
            ));
        }
        let timing = Timing::new(TempoSegment { from, ..*opening }, rest.iter().copied());
        let main_bpm = timing.main_bpm(last.time);
        let kept = self.thinned(&timing, main_bpm).await;
        let place = |note: &Note| timing.at(note.time).beat_at(note.time).0.max(0.0);
        let beats = (kept.iter().map(place).fold(0.0, f64::max) / BEATS_PER_BAR as f64).floor() as usize
            * BEATS_PER_BAR
            + 2 * BEATS_PER_BAR;
        let is_off = |note: &&Note, steps: usize| {
            let step = place(note) * steps as f64;
            (step - step.round()).abs() / steps as f64 * 60.0 / timing.at(note.time).bpm > TOLERANCE.0
        };
        let fitting = DIVISIONS.into_iter().filter(|steps| steps * beats <= MAX_STEPS);
        let steps = fitting.min_by_key(|steps| kept.iter().filter(|note| is_off(note, *steps)).count());
        let steps = steps.ok_or("the chart has too many beats")?;
        let step_of = |note: &Note| (place(note) * steps as f64).round() as usize;
        let goals = Vec::from_iter(kept.iter().map(|note| (Beats(step_of(note) as f64 / steps as f64), note.time)));
        let (changes, is_met) = timing.through(&goals, last.time);

        let mut density = vec![0.0; beats / BEATS_PER_BAR];
        for note in &self.notes {
            density.get_mut(place(note) as usize / BEATS_PER_BAR).into_iter().for_each(|notes| *notes += 1.0);
        }
        let mut level = LevelBuilder::new(changes, steps, beats, main_bpm);
        let marks = kept.iter().zip(is_met).filter(|(_, is_met)| *is_met).map(|(note, _)| WeightedMark {
            step: step_of(note),
            jump_size: if note.is_held { JumpSize::Leap } else { JumpSize::Jump },
            hazard_kind: if note.weight() >= 4.0 { HazardKind::Pit } else { HazardKind::Spike },
            weight: note.weight(),
        });
        level.marks = marks.collect();
        level.marks.dedup_by_key(|mark| mark.step);
        level.sections = (8..density.len().saturating_sub(3)).step_by(8).collect();
        level.shape_ground(&density, 4.0);
        Ok(level)
    }

    /// Keeps the notes that leave time to land between them, preferring those on stronger beats.
    async fn thinned(&self, timing: &Timing, main_bpm: f64) -> Vec<Note> {
        let (notes, jumping) = (&self.notes, jump_settings_at(main_bpm));
        let mut order = Vec::from_iter(0..notes.len());
        order.sort_by_cached_key(|index| std::cmp::Reverse(notes[*index].weight().to_bits()));
        let are_apart = |first: usize, second: usize| {
            notes[second].time - notes[first].time >= jumping.min_gap(timing.at(notes[first].time).bpm)
        };
        let mut kept = BTreeSet::new();
        for (count, index) in order.into_iter().enumerate() {
            if kept.range(..index).next_back().is_none_or(|before| are_apart(*before, index))
                && kept.range(index..).next().is_none_or(|after| are_apart(index, *after))
            {
                kept.insert(index);
            }
            if count % 256 == 0 {
                pause().await;
            }
        }
        kept.into_iter().map(|index| notes[index]).collect()
    }

    pub fn delayed(mut self, delay: Seconds) -> Self {
        self.notes.iter_mut().for_each(|note| note.time = note.time + delay);
        self.segments.iter_mut().for_each(|segment| segment.from = segment.from + delay);
        self
    }

    /// Sorts the notes, and merges simultaneous ones.
    pub fn normalised(mut self) -> Self {
        self.notes.sort_by(|a, b| a.time.0.total_cmp(&b.time.0).then(b.is_held.cmp(&a.is_held)));
        self.notes.dedup_by(|later, earlier| later.time - earlier.time < TOLERANCE);
        self
    }
}
