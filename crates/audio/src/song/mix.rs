//! Places a song's notes in time and in the stereo field, and sums them.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_4;
use std::rc::Rc;

use surefoot_time::slices::pause;

use super::voice::Voice;
use super::{BEATS_PER_BAR, Note, Song};
use crate::synth::{Reverb, frame_at, gain_from_decibels, soft_limit};
use crate::{Clip, SAMPLE_RATE};

/// The frames rendered after the last beat: two seconds. A shorter tail cuts off the reverb and the echoes.
const TAIL_FRAMES: usize = 2 * SAMPLE_RATE as usize;
/// The frames mixed at a time. A block is small enough to stay in the processor's cache while its notes are added.
const BLOCK_FRAMES: usize = 2048;
/// The linear gain of a voice at `level 0`. Raising it drives a full arrangement into the limiter.
const VOICE_GAIN: f32 = 0.24;
/// Note lengths are rounded to this step, so that equal notes share one rendering. A finer step renders more notes.
const HOLD_STEP_SECONDS: f64 = 0.005;
/// The longest that a note is held. It bounds the memory of one rendered note.
const MAX_HOLD_SECONDS: f64 = 30.0;
/// The fraction of its written length for which a note is held. Nearer to 1, repeated notes run together.
const HELD_FRACTION: f64 = 0.92;
/// The pan of each of a note's two echoes, from -1 (left) to 1 (right).
const ECHO_PANS: [f32; 2] = [-0.7, 0.7];

/// A rendered note, with its start frame and its gains into the left, right and reverb channels.
struct PlacedNote {
    start: usize,
    samples: Rc<Vec<f32>>,
    left: f32,
    right: f32,
    reverb_send: f32,
}

impl Song {
    /// The song's length, in beats.
    pub fn beats(&self) -> f64 {
        (self.bars * BEATS_PER_BAR) as f64
    }

    /// Renders the song once, with beat 0 on frame 0. The clip runs two seconds past the last
    /// beat so that the last notes ring out.
    pub async fn render(&self, seconds_at_beat: &dyn Fn(f64) -> f64) -> Clip {
        limit(mix(self, seconds_at_beat).await).await
    }

    /// Renders the song as a seamless loop. The clip ends exactly at the last beat, and its tail is mixed into its
    /// start.
    pub(crate) async fn render_loop(&self, seconds_at_beat: &dyn Fn(f64) -> f64) -> Clip {
        let mut frames = mix(self, seconds_at_beat).await;
        let tail = frames.split_off(frames.len() - TAIL_FRAMES);
        for lap in tail.chunks(frames.len().max(1)) {
            for (frame, ringing) in frames.iter_mut().zip(lap) {
                *frame = [frame[0] + ringing[0], frame[1] + ringing[1]];
            }
        }
        limit(frames).await
    }
}

async fn limit(mut frames: Vec<[f32; 2]>) -> Clip {
    for block in frames.chunks_mut(BLOCK_FRAMES) {
        block.as_flattened_mut().iter_mut().for_each(|sample| *sample = soft_limit(*sample));
        pause().await;
    }
    Clip::new(SAMPLE_RATE, frames)
}

/// Mixes the song, followed by `TAIL_FRAMES` of its tail. The limiter is not applied yet.
async fn mix(song: &Song, seconds_at_beat: &dyn Fn(f64) -> f64) -> Vec<[f32; 2]> {
    let origin = seconds_at_beat(0.0);
    let seconds_at_beat = |beat| seconds_at_beat(beat) - origin;
    let song_frames = frame_at(seconds_at_beat(song.beats()));
    let mut placed = place_notes(song, &seconds_at_beat).await;
    placed.sort_by_key(|sound| sound.start);

    let length = song_frames + TAIL_FRAMES;
    let mut frames = Vec::with_capacity(length + BLOCK_FRAMES);
    let mut upcoming = placed.iter().peekable();
    let mut sounding: Vec<&PlacedNote> = Vec::new();
    let mut reverb = Reverb::default();
    for start in (0..length).step_by(BLOCK_FRAMES) {
        let end = start + BLOCK_FRAMES;
        sounding.retain(|sound| sound.start + sound.samples.len() > start);
        sounding.extend(std::iter::from_fn(|| upcoming.next_if(|sound| sound.start < end)));
        let (mut block, mut send) = ([[0.0; 2]; BLOCK_FRAMES], [0.0; BLOCK_FRAMES]);
        for sound in &sounding {
            sound.add_to(start, &mut block, &mut send);
        }
        reverb.process(&send, &mut block);
        frames.extend_from_slice(&block);
        pause().await;
    }
    frames.truncate(length);
    // A long echo at a slow tempo can outlast the tail, so the end is faded out.
    for (remaining, frame) in frames.iter_mut().rev().take(TAIL_FRAMES / 8).enumerate() {
        *frame = frame.map(|sample| sample * remaining as f32 / (TAIL_FRAMES / 8) as f32);
    }
    frames
}

async fn place_notes(song: &Song, seconds_at_beat: &dyn Fn(f64) -> f64) -> Vec<PlacedNote> {
    let mut rendered = HashMap::new();
    let mut placed = Vec::new();
    for note in &song.notes {
        pause().await;
        let voice = &song.voices[note.voice];
        let seconds = seconds_at_beat(note.beat + note.held_beats) - seconds_at_beat(note.beat);
        let hold_steps = ((seconds * HELD_FRACTION).min(MAX_HOLD_SECONDS) / HOLD_STEP_SECONDS).round() as u32;
        let samples = rendered.entry((voice.instrument, note.pitch, hold_steps)).or_insert_with(|| {
            let held_seconds = f64::from(hold_steps) * HOLD_STEP_SECONDS;
            Rc::new(voice.instrument.play(note.pitch, held_seconds as f32))
        });
        // Echoes are placed as notes of their own, so they follow every change of tempo.
        let mut gain = VOICE_GAIN * gain_from_decibels(voice.decibels) * note.strength;
        let mut beat = note.beat;
        for pan in std::iter::once(pan_of(note, voice)).chain(ECHO_PANS) {
            let angle = (pan + 1.0) * FRAC_PI_4;
            placed.push(PlacedNote {
                start: frame_at(seconds_at_beat(beat)),
                samples: Rc::clone(samples),
                left: gain * libm::cosf(angle),
                right: gain * libm::sinf(angle),
                reverb_send: gain * voice.reverb_send,
            });
            if voice.echo == 0.0 {
                break;
            }
            gain *= voice.echo;
            beat += f64::from(voice.echo_beats);
        }
    }
    placed
}

fn pan_of(note: &Note, voice: &Voice) -> f32 {
    // Chord notes are a third or so apart, so this sends neighbours to opposite sides.
    let side = libm::sinf(f32::from(note.pitch) * 0.9);
    (voice.pan + voice.spread * side).clamp(-1.0, 1.0)
}

impl PlacedNote {
    fn add_to(&self, block_start: usize, block: &mut [[f32; 2]; BLOCK_FRAMES], send: &mut [f32; BLOCK_FRAMES]) {
        let samples = &self.samples[block_start.saturating_sub(self.start)..];
        let offset = self.start.saturating_sub(block_start);
        let (block, send) = (&mut block[offset..], &mut send[offset..]);
        let PlacedNote { left, right, reverb_send, .. } = *self;
        for index in 0..samples.len().min(block.len()) {
            let sample = samples[index];
            block[index][0] += sample * left;
            block[index][1] += sample * right;
            send[index] += sample * reverb_send;
        }
    }
}
