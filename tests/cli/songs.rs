//! `import` of recordings and charts.

use std::io::{Cursor, Write};

use crate::Desk;

const TONE: &[u8] = include_bytes!("../fixtures/tone.ogg");

const SM: &str = "#TITLE:Two \"Step\";#MUSIC:Tone.OGG;#OFFSET:-0.1;#BPMS:0=180;\n\
                  #NOTES:dance-single::Easy:1:0:\n1000\n0000\n0100\n0000\n;\n\
                  #NOTES:dance-single::Hard:9:0:\n1000\n0100\n1000\n0100\n1000\n0100\n1000\n0100\n;";

/// Twelve seconds at 8 kHz, with a beep on each beat from `start`.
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

fn key(desk: &Desk, scene: &str, key: &str) -> f64 {
    desk.text(scene).lines().find_map(|line| line.strip_prefix(&format!("{key} = "))?.parse().ok()).unwrap()
}

#[test]
fn a_recording_becomes_a_level_that_the_bot_finishes_from_another_folder() {
    let desk = Desk::new().with("music/my song.wav", beeps(132.0, 0.37, 90.0)).with("levels/keep", "");
    desk.run("import music/my+song.wav --out levels/s.toml --difficulty Hard")
        .exits(0)
        .says(&["132.00 bpm throughout"]);
    crate::assert_near(key(&desk, "levels/s.toml", "music_offset"), 0.37, 0.01);
    desk.run("check levels/s.toml").exits(0);
    let events =
        String::from_iter(desk.trace("levels/s.toml --autoplay").iter().map(|tick| tick["events"].to_string()));
    assert!(events.contains("finished") && events.matches("perfect").count() > 10 && !events.contains("died"));
    desk.run("import music/my+song.wav --out levels/s.toml").refuses(&["already exists"]);
}

#[test]
fn silence_is_refused_unless_the_grid_is_given() {
    let desk = Desk::new().with("hush.wav", beeps(120.0, 0.0, 0.0));
    desk.run("import hush.wav --out s.toml").refuses(&["silent", "--bpm"]);
    assert!(!desk.has("s.toml"));
    let reply = desk.run("import hush.wav --out s.toml --bpm 77.5 --offset -0.25").exits(0);
    assert!(reply.err.contains("no jumps"));
    assert_eq!([key(&desk, "s.toml", "bpm"), key(&desk, "s.toml", "music_offset")], [77.5, -0.25]);
    desk.run("check s.toml").exits(0);
}

#[test]
fn a_chart_finds_its_audio_in_any_case_and_says_what_it_dropped() {
    let desk = Desk::new().with("a.sm", SM).with("tone.ogg", TONE);
    desk.run("import a.sm --out easy.toml").exits(0).says(&["kept 2 of 2", "Easy, Hard"]);
    desk.run("import a.sm --out hard.toml --difficulty hard").exits(0).says(&["dropped 4"]);
    assert!(desk.text("hard.toml").contains("music = \"tone.ogg\""));
    desk.run("check .").exits(0);
}

#[test]
fn a_chart_with_no_audio_warns_and_keeps_its_offset() {
    let desk = Desk::new().with("a.sm", SM);
    assert!(desk.run("import a.sm --out s.toml").exits(0).err.contains("metronome"));
    assert_eq!(key(&desk, "s.toml", "music_offset"), 0.1);
    desk.run("check s.toml").exits(0);
}

#[test]
fn an_archive_s_audio_goes_beside_the_scene_and_over_nothing() {
    let chart = "[General]\nAudioFilename: ../Up.ogg\n[Metadata]\nVersion:Insane\n\
                 [TimingPoints]\n50,500,4,1,0,100,1,0\n[HitObjects]\n0,0,2050,1,0\n";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("a.osu", chart.as_bytes()), ("../up.ogg", TONE)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    let desk = Desk::new().with("a.osz", archive.finish().unwrap().into_inner()).with("mine.ogg", "mine");
    desk.run("import a.osz --out s.toml --difficulty insane").exits(0);
    assert_eq!(desk.bytes("s.ogg"), TONE);
    desk.run("check s.toml").exits(0);
    desk.run("import a.osz --out mine.toml").refuses(&["mine.ogg already exists"]);
    assert!(desk.text("mine.ogg") == "mine" && !desk.has("mine.toml"));
}

#[test]
fn each_refusal_names_its_cause() {
    let desk = Desk::new().with("a.sm", SM).with("a.ogg", TONE).with("b.sm", SM.replace("=180", "=fast"));
    let desk = ["c.sm", "c.osu", "c.osz", "c.mp3"].into_iter().fold(desk, |desk, name| desk.with(name, "a list\n"));
    for (arguments, cause) in [
        ("a.sm --difficulty expert", "it has Easy, Hard"),
        ("a.ogg --difficulty expert", "easy, medium or hard"),
        ("a.sm --bpm 100", "own timing"),
        ("a.ogg --bpm 100 --offset 350", "not milliseconds"),
        ("a.ogg --solid Ground", "takes no --solid"),
        ("a.tmx --bpm 100", "takes no --bpm"),
        ("a.ogg", "too little"),
        ("b.sm", "#BPMS has \"fast\""),
        ("c.sm", "no #NOTES"),
        ("c.osu", "[TimingPoints]"),
        ("c.osz", "ZIP"),
        ("c.mp3", "is not OGG"),
        ("d.mp3", "no such file"),
    ] {
        desk.run(&format!("import {arguments} --out s.toml")).refuses(&[cause]);
    }
}

#[test]
fn a_part_on_the_beat_names_what_it_lacks() {
    for (top, keys, cause) in [
        ("", "on_beats = 'x.'", "add `bpm`"),
        ("bpm = 90", "on_beats = 'xo'", "unknown symbol `o`"),
        ("bpm = 90", "on_beats = ''", "no `x`"),
        ("bpm = 90", "land_at = [1, 1]", "without `launch`"),
        ("bpm = 90", "kind = 'moving'\npath = [[0, 5]]\nleg_beats = 1\nwait = 1", "lower `wait`"),
        ("bpm = 90", "kind = 'moving'\npath = [[0, 5]]\nleg_beats = 1\nspeed = 1", "takes no `speed`"),
    ] {
        Desk::scene(&format!("{top}\n[[body]]\nat = [0, 0]\nsize = [1, 1]\n{keys}"))
            .run("check s.toml")
            .refuses(&[cause]);
    }
}

#[test]
fn a_chart_that_is_run_as_a_scene_is_sent_to_import() {
    Desk::new().with("a.sm", SM).run("run a.sm").refuses(&["a song or a chart", "surefoot import"]);
}
