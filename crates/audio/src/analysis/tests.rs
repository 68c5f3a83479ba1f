use rand::{RngExt, SeedableRng};
use surefoot_time::slices::finish;

use super::examples::{beats, drums};
use super::*;
use crate::{Clip, MusicLoop, Song};

/// A rock pattern on these `beats`, with hi-hats between them.
fn groove(beats: &[f64]) -> Clip {
    let strokes = beats.windows(2).enumerate().flat_map(|(index, beat)| {
        [(beat[0], index % 2, if index % 4 == 0 { 1.0 } else { 0.7 }), (beat[0].midpoint(beat[1]), 2, 0.4)]
    });
    drums(strokes, beats[beats.len() - 1])
}

fn find_beat(clip: &Clip) -> Result<Vec<TempoSegment>, BeatError> {
    finish(finish(AudioAnalysis::of(clip, &ProgressMeter::default())).find_beat(&ProgressMeter::default()))
}

/// The largest distance in seconds from a true beat to the grid that was found, which may be at half the true tempo.
fn worst_error(segments: &[TempoSegment], beats: &[f64]) -> f64 {
    let error = |beat: &[f64]| {
        let segment = segments[segments.partition_point(|it| it.from.0 <= beat[0]).saturating_sub(1)];
        let (period, since) = (60.0 / segment.bpm, beat[0] - segment.from.0);
        let period = if period > 1.9 * (beat[1] - beat[0]) { period / 2.0 } else { period };
        (since - (since / period).round() * period).abs()
    };
    beats.windows(2).map(error).fold(0.0, f64::max)
}

#[test]
fn a_steady_tempo_is_held_to_ten_milliseconds_from_first_beat_to_last() {
    for (bpm, start) in [(66.0, 0.0), (97.3, 0.41), (128.0, 2.07), (151.77, 0.13), (186.0, 0.9)] {
        let truth = beats(start, &[(bpm, (bpm / 2.0) as usize)]);
        let found = find_beat(&groove(&truth)).unwrap();
        assert_eq!(found.len(), 1, "{bpm}: {found:?}");
        assert!(
            [0.5, 1.0, 2.0].iter().any(|times| (found[0].bpm / bpm / times - 1.0).abs() < 1e-3),
            "{bpm}: {found:?}"
        );
        assert!(worst_error(&found, &truth) < 0.01, "{bpm}: {found:?}");
    }
}

#[test]
fn a_built_in_song_is_tracked_and_its_downbeat_found_after_an_upbeat() {
    let song = Song::parse(MusicLoop::built_in_text("hoard.song").unwrap()).unwrap();
    let mut clip = finish(song.render(&|beat| beat * 60.0 / 126.0));
    clip.frames.truncate(30 * 44_100);
    clip.frames.drain(..3 * 21_000);
    let analysis = finish(AudioAnalysis::of(&clip, &ProgressMeter::default()));
    let (found, truth) = (finish(analysis.find_beat(&ProgressMeter::default())).unwrap(), beats(0.0, &[(126.0, 58)]));
    assert!(found.len() == 1 && worst_error(&found, &truth) < 0.01, "{found:?}");
    assert_eq!(finish(analysis.find_downbeat(&Vec::from_iter(truth.into_iter().map(Seconds)), 4)), 1);
}

#[test]
fn each_change_of_tempo_is_found_on_its_beat() {
    for tempos in [
        [(120.0, 40), (150.0, 40), (120.0, 40)],
        [(100.0, 36), (104.0, 48), (133.0, 44)],
        [(120.0, 40), (160.0, 48), (128.0, 40)],
    ] {
        let truth = beats(0.3, &tempos);
        let found = find_beat(&groove(&truth)).unwrap();
        let undoubled = |bpm: f64| if bpm == 80.0 { 160.0 } else { bpm };
        assert_eq!(Vec::from_iter(found.iter().map(|it| undoubled(it.bpm))), tempos.map(|(bpm, _)| bpm));
        assert!(worst_error(&found, &truth) < 0.01, "{found:?}");
    }
}

#[test]
fn a_drummer_who_drifts_is_followed() {
    let tempos = Vec::from_iter((0..160).map(|beat| (110.0 + 1.5 * (f64::from(beat) / 14.0).sin(), 1)));
    let truth = beats(0.5, &tempos);
    let error = worst_error(&find_beat(&groove(&truth)).unwrap(), &truth);
    assert!(error < 0.03, "{error}");
}

#[test]
fn silence_a_drone_a_short_clip_and_free_time_have_no_beat() {
    let mut rng = rand_pcg::Pcg32::seed_from_u64(2);
    let times = (0..120).scan(0.0, |time, _| Some(std::mem::replace(time, *time + rng.random_range(0.12..0.6))));
    let drone = Clip::from_mono(&Vec::from_iter((0..441_000).map(|index| (f64::from(index) * 0.021).sin() as f32)));
    assert_eq!(find_beat(&drums(times.map(|time| (time, 1, 1.0)), 40.0)), Err(BeatError::NoSteadyBeat));
    assert_eq!(find_beat(&drone), Err(BeatError::NoSteadyBeat));
    assert_eq!(find_beat(&drums([], 10.0)), Err(BeatError::Silent));
    assert_eq!(find_beat(&drums([], 0.001)), Err(BeatError::Silent));
    assert_eq!(find_beat(&groove(&beats(0.0, &[(120.0, 5)]))), Err(BeatError::TooShort));
}

#[test]
fn a_steady_dance_track_keeps_one_grid_when_its_accents_move_off_the_beat() {
    // Each pattern gives the loudness of the sixteenth notes, over and over.
    let [on, off, both, dotted]: [&[f32]; 4] =
        [&[1.0, 0.0, 0.0, 0.0], &[0.0, 0.0, 1.0, 0.0], &[0.6, 0.0, 1.0, 0.0], &[1.0, 0.0, 0.0]];
    for (bpm, sections) in [(180.0, [on, off, both, off, on, off]), (174.0, [on, both, dotted, dotted, on, off])] {
        let steps = beats(0.2, &[(4.0 * bpm, 128 * sections.len())]);
        let strokes = steps.iter().enumerate().map(|(step, time)| {
            let pattern = sections[step / 128];
            (*time, usize::from(step % 4 != 0), pattern[step % pattern.len()])
        });
        let found = find_beat(&drums(strokes, steps[steps.len() - 1])).unwrap();
        let late = (found[0].from.0 - 0.2) * bpm / 30.0;
        assert!(found.len() == 1 && found[0].bpm == bpm / 2.0 && (late - late.round()).abs() < 0.05, "{found:?}");
    }
}
