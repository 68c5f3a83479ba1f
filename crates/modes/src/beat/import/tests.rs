use proptest::prelude::*;
use surefoot_audio::analysis::examples::{beats, drums};
use surefoot_time::slices::finish;

use super::level::LevelBuilder;
use super::source_chart::SourceChart;
use super::*;
use crate::LOADER;
use crate::beat::BeatDef;

/// Writes the level and loads it as `check` does. Returns it with the time of each mark in the audio.
fn checked(mut level: LevelBuilder) -> (Arc<BeatDef>, Vec<f64>) {
    finish(level.make_fair());
    let scene = LOADER.parse_text(&level.text("a \"name\"\n[beat]", "", None)).unwrap();
    assert_eq!(scene.name, "a \"name\"\n[beat]");
    assert_eq!(scene.mode.playability_error().map(SceneError::message), None);
    let def = BeatDef::of(&scene).unwrap().clone();
    let times = def.hazards.iter().map(|hazard| (def.tempo.time_at(hazard.mark.beat) + level.offset).0).collect();
    (def, times)
}

#[track_caller]
fn assert_marks(chart: &SourceChart, wanted: &[f64]) -> Arc<BeatDef> {
    let (def, found) = checked(finish(chart.level()).unwrap());
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?}");
    def
}

/// Builds a StepMania chart. Spaces separate the `measures`, and each symbol is one row.
fn sm(timing: &str, measures: &str) -> SourceChart {
    let rows =
        String::from_iter(measures.chars().map(|it| if it == ' ' { ",\n".into() } else { format!("0{it}00\n") }));
    stepmania::read(&format!("{timing}\n#NOTES:dance-single::Easy:1:0,0:\n{rows};")).unwrap().remove(0)
}

#[test]
fn stepmania_s_offset_changes_and_stops_put_each_mark_on_its_note() {
    let timing = "#OFFSET:-0.25;#BPMS:0=120,4=60;#STOPS:2=0.3,6.000=0.04;";
    assert_marks(&sm(timing, "1011 1111"), &[0.25, 1.25, 2.05, 2.55, 3.55, 4.55, 5.59]);
}

#[test]
fn a_delay_comes_before_its_note_and_warps_fakes_mines_and_tails_give_no_mark() {
    assert_marks(&sm("#BPMS:0=60;#DELAYS:1=0.5;", "11M0 2301"), &[0.0, 1.5, 4.5, 7.5]);
    assert_marks(&sm("#BPMS:0=60;#WARPS:2=3;#FAKES:6=1;", "1111 1111"), &[0.0, 1.0, 2.0, 4.0]);
    assert_marks(&sm("#BPMS:0=60,2=-60,3=60;", "1101 0110"), &[0.0, 1.0, 3.0, 4.0]);
}

#[test]
fn a_title_is_transliterated_only_if_the_font_cannot_draw_it() {
    for (own, shown) in [("Калинка", "Калинка"), ("千本桜", "Latin")] {
        let text = format!("#TITLE:{own};#TITLETRANSLIT:Latin;#BPMS:0=60;#NOTES:dance-single::Easy:1::1000;");
        assert_eq!(stepmania::read(&text).unwrap()[0].title, shown);
    }
}

#[test]
fn a_chart_s_own_timing_beats_its_song_s() {
    let chart = |own: &str| {
        format!("#NOTEDATA:;\r\n#DIFFICULTY:Hard;{own}// 1111\r\n#NOTES:\r\n1000\r\n0000\r\n1[3]000\r\n0001\r\n;")
    };
    let text =
        format!("\u{feff}#TITLE:No end\r\n#OFFSET:-1;#BPMS:0=60;#STOPS:1=1;{}{}", chart("#BPMS:0=120;"), chart(""));
    let charts = stepmania::read(&text).unwrap();
    assert_eq!(charts[0].title, "No end");
    assert_marks(&charts[0], &[1.0, 2.0, 2.5]);
    assert_marks(&charts[1], &[1.0, 4.0, 5.0]);
}

#[test]
fn odd_timing_entries_mean_what_they_do_in_stepmania() {
    let cases: [(&str, &[f64]); 6] = [
        ("#BPMS:0=180,0=60,2=30,2=60;", &[0.0, 1.0, 2.0, 3.0]),
        ("#BPMS:-4=30,-1=60;#STOPS:-1=0.3;", &[0.3, 1.3, 2.3, 3.3]),
        ("#BPMS:0=60,x=1,2;#STOPS:1;#DELAYS:1=-3;", &[0.0, 1.0, 2.0, 3.0]),
        ("#BPMS:0=60;#WARPS:1=8;#STOPS:1=1,3=1;", &[0.0, 1.0, 2.0]),
        ("#VERSION:0.83;#BPMS:0=60;#WARPS:1=2;", &[0.0, 1.0]),
        ("#VERSION:0.59;#BPMS:0=60;#WARPS:1=2;", &[0.0, 1.0, 2.0]),
    ];
    cases.into_iter().for_each(|(timing, times)| _ = assert_marks(&sm(timing, "1111"), times));
    assert_eq!(sm(cases[2].0, "1").skipped.len(), 4);
}

#[test]
fn a_chart_with_only_stops_of_its_own_keeps_its_song_s_tempo_and_an_old_file_has_only_the_song_s_timing() {
    let read = |version| {
        let song = format!("#VERSION:{version};#BPMS:0=60;#STOPS:0=1;#DELAYS:2=1;");
        stepmania::read(&(song + "#NOTEDATA:;#STOPS:1=0.5;#NOTES:1\n1\n1\n0;")).unwrap().remove(0)
    };
    assert_marks(&read("0.83"), &[0.0, 1.0, 2.5]);
    assert_marks(&read("0.59"), &[0.0, 2.0, 4.0]);
}

#[test]
fn a_stream_that_is_too_quick_keeps_its_beats() {
    assert_marks(&sm("#BPMS:0=180;", &"1".repeat(16)), &[0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0]);
    assert_marks(&sm("#BPMS:0=360;", "1111 1111"), &[0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0]);
}

fn osu(points: &str, times: &[u32]) -> SourceChart {
    let objects = String::from_iter(times.iter().map(|time| format!("0,0,{time},1,0\n")));
    osu::read(format!("osu file format v14\n[TimingPoints]\n{points}\n[HitObjects]\n{objects}").as_bytes()).unwrap()
}

#[test]
fn an_inherited_osu_point_changes_nothing_and_a_new_one_starts_the_beat_afresh() {
    let steady = osu("1000,500,4,1,0,100,1,0\n2000,-50,4,1,0,100,0,0", &[500, 1000, 2500, 3166]);
    assert_eq!(assert_marks(&steady, &[0.5, 1.0, 2.5, 3.166]).tempo.changes().count(), 0);
    let restarted = osu("0,500,4,1,0,100,1,0\n2130,400,4,1,0,100,1,0", &[1000, 1500, 2130, 2930, 3537]);
    assert_marks(&restarted, &[1.0, 1.5, 2.13, 2.93, 3.537]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(200))]

    #[test]
    fn any_chart_is_fair_with_each_mark_on_a_note(
        bpms in prop::collection::vec((1..40_u32, prop_oneof![9 => 50.0..320.0, 1 => -500.0..5_000.0]), 0..5),
        stops in prop::collection::vec((0..80_u32, -0.2..1.5), 0..5),
        first in 20.0..500.0,
        measures in prop::collection::vec("[0012]{4}|[0001]{12}|[011]{16}|[01]{5}", 1..12),
    ) {
        let list = |pairs: &[(u32, f64)], parts: f64| String::from_iter(pairs.iter().map(|(at, it)| format!(",{}={it:.3}", f64::from(*at) / parts)));
        let chart = sm(&format!("#BPMS:0={first:.2}{};#STOPS:{};", list(&bpms, 1.0), list(&stops, 2.0)), &format!("1 {}", measures.join(" ")));
        if let Ok(level) = finish(chart.level()) {
            for mark in checked(level).1 {
                prop_assert!(chart.notes.iter().any(|note| (note.time.0 - mark).abs() < 1e-3), "{mark}");
            }
        }
    }
}

/// Imports eight bars of one rhythm, four almost silent bars, eight of a louder rhythm, and the first again.
fn composed(difficulty: Difficulty) -> (Arc<BeatDef>, Vec<Vec<usize>>) {
    let rhythm = |bar: usize| match bar {
        8..12 => (&[0, 4][..], 0.02),
        12..20 => (&[0, 2, 3, 4, 6][..], 1.0),
        _ => (&[0, 3, 6][..], 0.6),
    };
    let starts = beats(0.0, &[(30.0, 28)]);
    let strokes = starts.iter().enumerate().flat_map(|(bar, start)| {
        let (steps, loudness) = rhythm(bar);
        steps.iter().map(move |step| (start + *step as f64 / 4.0, usize::from(step % 4 == 2), loudness))
    });
    let analysis = finish(AudioAnalysis::of(&drums(strokes, 56.0), &ProgressMeter::default()));
    let steady = [TempoSegment { from: Seconds(0.0), bpm: 120.0 }];
    let (def, _) = checked(finish(compose::level(&analysis, &steady, Seconds(56.0), difficulty)));
    let mut bars = vec![Vec::new(); 28];
    def.hazards.iter().for_each(|hazard| bars[hazard.mark.step / 8].push(hazard.mark.step % 8));
    assert!(
        bars.iter().enumerate().all(|(bar, steps)| steps.iter().all(|step| rhythm(bar).0.contains(step))),
        "{bars:?}"
    );
    (def, bars)
}

#[test]
fn jumps_fall_on_strokes_and_the_level_rests_repeats_climbs_and_has_flags_with_the_music() {
    let (def, bars) = composed(Difficulty::Medium);
    assert!(bars[8..12].iter().all(Vec::is_empty), "{bars:?}");
    assert!(bars[1..8].iter().chain(&bars[20..]).all(|bar| *bar == bars[1]), "{bars:?}");
    assert!(!bars[1].is_empty() && bars[13] != bars[1], "{bars:?}");
    let height = |bar: f64| def.ground.height_at(surefoot_time::Beats(4.0 * bar));
    assert!(height(11.0) < height(4.0) && height(4.0) < height(16.0));
    assert_eq!(Vec::from_iter(def.checkpoints.iter().map(|flag| (flag.0 / 4.0).ceil())), [8.0, 12.0, 20.0]);
    let [easy, hard] = [Difficulty::Easy, Difficulty::Hard].map(|difficulty| composed(difficulty).0.hazards.len());
    assert!(easy < def.hazards.len() && def.hazards.len() < hard);
}
