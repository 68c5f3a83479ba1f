//! `surefoot import` for audio files and rhythm-game charts.

use std::io::{Cursor, Write};

use crate::TestDir;

const TONE: &[u8] = include_bytes!("../fixtures/tone.ogg");

const SM: &str = "#TITLE:Two \"Step\";#MUSIC:Tone.OGG;#OFFSET:-0.1;#BPMS:0=180;\n\
                  #NOTES:dance-single::Easy:1:0:\n1000\n0000\n0100\n0000\n;\n\
                  #NOTES:dance-single::Hard:9:0:\n1000\n0100\n1000\n0100\n1000\n0100\n1000\n0100\n;";

/// A WAV file of twelve seconds at 8 kHz, with a beep on each beat from `start` seconds.
fn beeps(bpm: f64, start: f64, loudness: f64) -> Vec<u8> {
    let sample = |index: u32| {
        let time = f64::from(index) / 8e3 - start;
        let is_on = time >= 0.0 && time % (60.0 / bpm) < 0.05;
        (128.0 + if is_on { loudness * (time * 3e3).sin() } else { 0.0 }) as u8
    };
    let header =
        b"RIFF\xff\xff\xff\xffWAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\xff\xff\xff\xff";
    header.iter().copied().chain((0..96_000).map(sample)).collect()
}

fn key(dir: &TestDir, scene: &str, key: &str) -> f64 {
    dir.text(scene).lines().find_map(|line| line.strip_prefix(&format!("{key} = "))?.parse().ok()).unwrap()
}

#[test]
fn an_audio_file_becomes_a_level_that_the_bot_finishes_from_another_folder() {
    let dir = TestDir::new().with_file("music/my song.wav", beeps(132.0, 0.37, 90.0)).with_file("levels/keep", "");
    dir.run("import music/my+song.wav --out levels/s.toml --difficulty Hard")
        .exits(0)
        .prints(&["132.00 bpm throughout"]);
    crate::assert_near(key(&dir, "levels/s.toml", "music_offset"), 0.37, 0.01);
    dir.run("check levels/s.toml").exits(0);
    let events = String::from_iter(dir.trace("levels/s.toml --autoplay").iter().map(|tick| tick["events"].to_string()));
    assert!(events.contains("finished") && events.matches("perfect").count() > 10 && !events.contains("died"));
    dir.run("import music/my+song.wav --out levels/s.toml").fails_with(&["already exists"]);
}

#[test]
fn silence_is_refused_unless_the_tempo_is_given() {
    let dir = TestDir::new().with_file("hush.wav", beeps(120.0, 0.0, 0.0));
    dir.run("import hush.wav --out s.toml").fails_with(&["silent", "--bpm"]);
    assert!(!dir.has_file("s.toml"));
    let output = dir.run("import hush.wav --out s.toml --bpm 77.5 --offset -0.25").exits(0);
    assert!(output.stderr.contains("no jumps"));
    assert_eq!([key(&dir, "s.toml", "bpm"), key(&dir, "s.toml", "music_offset")], [77.5, -0.25]);
    dir.run("check s.toml").exits(0);
}

#[test]
fn a_chart_finds_its_audio_in_any_case_and_says_what_it_dropped() {
    let dir = TestDir::new().with_file("a.sm", SM).with_file("tone.ogg", TONE);
    dir.run("import a.sm --out easy.toml").exits(0).prints(&["kept 2 of 2", "Easy, Hard"]);
    dir.run("import a.sm --out hard.toml --difficulty hard").exits(0).prints(&["dropped 4"]);
    assert!(dir.text("hard.toml").contains("music = \"tone.ogg\""));
    dir.run("check .").exits(0);
}

#[test]
fn a_chart_with_no_audio_warns_and_keeps_its_offset() {
    let dir = TestDir::new().with_file("a.sm", SM);
    assert!(dir.run("import a.sm --out s.toml").exits(0).stderr.contains("metronome"));
    assert_eq!(key(&dir, "s.toml", "music_offset"), 0.1);
    dir.run("check s.toml").exits(0);
}

#[test]
fn audio_from_an_archive_goes_beside_the_scene_and_overwrites_nothing() {
    let chart = "[General]\nAudioFilename: ../Up.ogg\n[Metadata]\nVersion:Insane\n\
                 [TimingPoints]\n50,500,4,1,0,100,1,0\n[HitObjects]\n0,0,2050,1,0\n";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("a.osu", chart.as_bytes()), ("../up.ogg", TONE)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    let dir = TestDir::new().with_file("a.osz", archive.finish().unwrap().into_inner()).with_file("mine.ogg", "mine");
    dir.run("import a.osz --out s.toml --difficulty insane").exits(0);
    assert_eq!(dir.bytes("s.ogg"), TONE);
    dir.run("check s.toml").exits(0);
    dir.run("import a.osz --out mine.toml").fails_with(&["mine.ogg already exists"]);
    assert!(dir.text("mine.ogg") == "mine" && !dir.has_file("mine.toml"));
}

#[test]
fn each_error_names_its_cause() {
    let dir =
        TestDir::new().with_file("a.sm", SM).with_file("a.ogg", TONE).with_file("b.sm", SM.replace("=180", "=fast"));
    let dir = ["c.sm", "c.osu", "c.osz", "c.mp3"].into_iter().fold(dir, |dir, name| dir.with_file(name, "a list\n"));
    for (arguments, cause) in [
        ("a.sm --difficulty expert", "it has Easy, Hard"),
        ("a.ogg --difficulty expert", "easy, medium or hard"),
        ("a.sm --bpm 100", "own timing"),
        ("a.ogg --bpm 100 --offset 350", "not milliseconds"),
        ("a.ogg --solid Ground", "does not take --solid"),
        ("a.tmx --bpm 100", "does not take --bpm"),
        ("a.ogg", "too little"),
        ("b.sm", "fast\" in #BPMS"),
        ("c.sm", "no #NOTES"),
        ("c.osu", "[TimingPoints]"),
        ("c.osz", "ZIP"),
        ("c.mp3", "is not OGG"),
        ("d.mp3", "no such file"),
    ] {
        dir.run(&format!("import {arguments} --out s.toml")).fails_with(&[cause]);
    }
}

#[test]
fn a_beat_synced_body_reports_missing_or_conflicting_keys() {
    for (top, keys, cause) in [
        ("", "on_beats = 'x.'", "add `bpm`"),
        ("bpm = 90", "on_beats = 'xo'", "unknown symbol `o`"),
        ("bpm = 90", "on_beats = ''", "no `x`"),
        ("bpm = 90", "land_at = [1, 1]", "without `launch`"),
        ("bpm = 90", "kind = 'moving'\npath = [[0, 5]]\nleg_beats = 1\nwait = 1", "lower `wait`"),
        ("bpm = 90", "kind = 'moving'\npath = [[0, 5]]\nleg_beats = 1\nspeed = 1", "takes no `speed`"),
    ] {
        TestDir::with_scene(&format!("{top}\n[[body]]\nat = [0, 0]\nsize = [1, 1]\n{keys}"))
            .run("check s.toml")
            .fails_with(&[cause]);
    }
}

#[test]
fn a_chart_that_is_run_as_a_scene_gets_a_hint_to_import_it() {
    TestDir::new().with_file("a.sm", SM).run("run a.sm").fails_with(&["a song or a chart", "surefoot import"]);
}

#[test]
fn a_chart_starts_its_audio_where_its_own_game_does() {
    let dir = TestDir::with_fixtures("charts");
    let variable = dir.text("sm-mp3-cbr-sync.sm").replace("cbr", "vbr").replace("551", "525");
    let dir = dir.with_file("vbr.sm", variable);
    let cases =
        [("sm-mp3-cbr-sync.sm", 0.5), ("vbr.sm", 0.5), ("osu-v4-offset.osu", 0.5), ("sm-stop-before-beat-0.sm", 0.3)];
    for (chart, offset) in cases {
        dir.run(&format!("import {chart} --out s.toml --force")).exits(0);
        crate::assert_near(key(&dir, "s.toml", "music_offset"), offset, 0.001);
    }
}

#[test]
fn odd_charts_and_audio_are_read_as_their_own_games_read_them() {
    let dir = TestDir::with_fixtures("charts");
    for (arguments, report) in [
        ("sm-note-on-stop-in-warp.ssc", "kept 6 of 6 notes"),
        ("sm-lights-chart.sm --difficulty Hard", "kept 2 of 2 notes"),
        ("sm-two-bpms-on-one-beat.sm", "120.00 bpm throughout"),
        ("sm-stop-before-beat-0.sm", "120.00 bpm throughout"),
        ("sm-bad-stop-entry.sm", "skipped"),
        ("mp3-end-trimmed-at-a-frame.mp3 --bpm 120", "120.00 bpm"),
    ] {
        dir.run(&format!("import {arguments} --out s.toml --force")).exits(0).prints(&[report]);
    }
    let stale = TestDir::with_fixtures("charts/sm-music-name-differs");
    stale.run("import song.sm --out s.toml").exits(0).prints(&["took Artist - Title.ogg for its audio"]);
}
