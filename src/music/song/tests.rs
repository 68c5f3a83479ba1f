use super::*;

const PRELUDE: &str = "voice solo keys\nchord C c2 c4 e4 g4\nchord G g2 b3 d4 g4\npattern one 1 x...\n";

fn song(text: &str) -> Song {
    Song::parse(&format!("{PRELUDE}{text}")).unwrap()
}

fn one_bar(voice: &str, pattern: &str) -> Song {
    song(&format!("voice v {voice}\npattern p {pattern}\nsection s C\nv p\nplay s"))
}

fn pitches(song: &Song) -> Vec<u8> {
    song.notes.iter().map(|note| note.pitch).collect()
}

fn at_bpm(bpm: f64) -> impl Fn(f64) -> f64 {
    move |beat| beat * 60.0 / bpm
}

fn bundled(name: &str) -> Song {
    let path = format!("{}/assets/songs/{name}.song", env!("CARGO_MANIFEST_DIR"));
    Song::parse(&std::fs::read_to_string(path).unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[test]
fn note_names_give_midi_pitches_and_a_sharp_is_not_a_comment() {
    assert_eq!(pitches(&one_bar("keys", "1 c4 f#4 bb3 b3 # a4")), [60, 66, 58, 59]);
    assert_eq!(pitches(&one_bar("keys octave -1", "1 c4 . . .")), [48]);
}

#[test]
fn a_hold_carries_over_a_bar_line_and_onto_a_continued_line() {
    let song = song("pattern p 1 . . c4 -\n| - . . .\nsection s C | C\nsolo p\nplay s");
    assert_eq!((song.notes[0].beat, song.notes[0].held_beats), (2.0, 3.0));
}

#[test]
fn chord_steps_follow_the_chord_under_them() {
    let song = song("pattern p 2 RFH4 R1x.\nsection s C G\nsolo p\nplay s");
    assert_eq!(pitches(&song), [36, 43, 48, 72, 43, 59, 59, 62, 67]);
}

#[test]
fn patterns_repeat_to_fill_a_section_and_a_copy_can_replace_them() {
    let song = song(
        "pattern late 1 .R.. | ....\npattern root 1 R...\nsection a C | C\nsolo root\nsection b like a\nsolo late\nplay a*2 b",
    );
    let beats: Vec<f64> = song.notes.iter().map(|note| note.beat).collect();
    assert_eq!(beats, [0.0, 4.0, 8.0, 12.0, 17.0]);
    assert_eq!(song.beats(), 24.0);
}

#[test]
fn each_mistake_is_reported_with_its_line_and_cause() {
    for (text, cause) in [
        ("tempo 120", "`tempo` cannot start a line"),
        ("voice", "needs a name"),
        ("voice solo bass", "already a voice named `solo`"),
        ("voice v kazoo", "`kazoo` is not an instrument"),
        ("voice v bass loud 3", "`loud` is not a setting"),
        ("voice v bass pan 2", "`pan` needs a number from -1 to 1"),
        ("voice v bass level NaN", "`level` needs a number"),
        ("chord D d2", "a bass note and 1 to 8"),
        ("chord D d2 h4", "`h4` is not a note"),
        ("pattern p 0 x", "steps per beat"),
        ("pattern p 1 x..", "has 3 steps but needs 4"),
        ("pattern p 1 cé . . .", "`cé` is not a note"),
        ("pattern p 1 é...", "`é` is not a step"),
        ("pattern p 1 x.-.", "no note before it"),
        ("section s C\n| x...", "must continue a pattern"),
        ("section s C | | G", "needs a chord"),
        ("section s D", "no chord named `D`"),
        ("section s like t", "no section named `t`"),
        ("section s C\nchoir one", "no voice named `choir`"),
        ("section s C\nsolo two", "no pattern named `two`"),
        ("section s C\nsolo", "last 0 bars"),
        ("section s C | C | C\nsolo one*2", "does not divide the section's 3"),
        ("section s C\nsolo one*0", "needs a count"),
        ("section s C | C\nplay s*513", "song is longer than 1024 bars"),
        (&format!("pattern p 1 {}", "....|".repeat(1025)), "pattern is longer than 1024 bars"),
        ("section s C", "nothing is played"),
    ] {
        let text = format!("{PRELUDE}{text}");
        let error = Song::parse(&text).unwrap_err();
        assert_eq!(error.line, text.lines().count(), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn onsets_land_on_their_beats_across_a_tempo_change() {
    let tempo_map = |beat: f64| beat.min(2.0) * 60.0 / 97.0 + (beat - 2.0).max(0.0) * 60.0 / 131.0;
    let expected = [0.0, 1.5, 2.5, 3.5].map(|beat| (tempo_map(beat) * 44_100.0).round() as usize);
    for instrument in ["kick", "snare", "hat", "bass", "lead", "flute", "pluck", "keys"] {
        let clip = one_bar(instrument, "2 R..R.R.R").render(&tempo_map);
        assert_eq!(clip.onsets(), expected, "{instrument}");
    }
}

#[test]
fn echoes_follow_the_tempo() {
    let clip = one_bar("rim echo 0.5 delay 1", "1 x...").render(&|beat| beat * beat / 4.0);
    assert_eq!(clip.onsets(), [0, 11_025, 44_100]);
}

#[test]
fn half_speed_holds_notes_longer_at_the_same_pitch() {
    let song = one_bar("flute", "1 a4 - - -");
    let (full, half) = (song.render(&at_bpm(120.0)), song.render(&at_bpm(60.0)));
    assert_eq!(full.frames[..44_100], half.frames[..44_100]);
    assert_eq!((full.seconds(), half.seconds()), (4.0, 6.0));
    let third_second = |clip: &Clip| clip.frames[100_000..120_000].iter().any(|frame| frame[0] > 0.05);
    assert!(third_second(&half) && !third_second(&full));
}

#[test]
fn a_loop_matches_the_middle_of_the_song_played_over_and_over() {
    let text = "voice v bell room 0.5 echo 0.4\npattern p 1 1.2x\nsection s C\nv p\nplay s";
    let looped = song(text).render_loop(&at_bpm(120.0));
    let repeated = song(&format!("{text}*3")).render(&at_bpm(120.0));
    assert_eq!(looped.frames.len(), 88_200);
    for (wrapped, played) in looped.frames.iter().zip(&repeated.frames[176_400..]) {
        assert!((wrapped[0] - played[0]).abs() < 2e-3, "{wrapped:?} {played:?}");
    }
}

#[test]
fn even_an_overloaded_mix_stays_under_full_scale() {
    let peak = one_bar("pad level 12 echo 1 room 1", "4 XXXX XXXX XXXX XXXX").render(&at_bpm(120.0)).peak();
    assert!((0.9..1.0).contains(&peak), "{peak}");
}

#[test]
fn a_nonsense_tempo_map_gives_an_empty_loop() {
    let song = one_bar("keys", "1 1234");
    assert!(song.render_loop(&|_| f64::NAN).frames.is_empty());
    assert!(song.render_loop(&|beat| -beat).frames.is_empty());
}

#[test]
fn bundled_songs_have_their_length_and_a_healthy_level() {
    for (name, beats, bpm) in [
        ("lantern-walk", 176.0, 104.0),
        ("rooftop-skip", 208.0, 120.0),
        ("midnight-express", 248.0, 136.0),
        ("attic", 64.0, 96.0),
        ("hoard", 128.0, 126.0),
    ] {
        let song = bundled(name);
        assert_eq!(song.beats(), beats, "{name}");
        let peak = song.render(&at_bpm(bpm)).peak();
        assert!((0.4..0.92).contains(&peak), "{name}: {peak}");
    }
}
