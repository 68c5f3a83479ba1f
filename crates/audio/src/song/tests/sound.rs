use surefoot_time::slices::finish;

use super::*;
use crate::Clip;

impl Song {
    fn rendered(&self, tempo: &dyn Fn(f64) -> f64) -> Clip {
        finish(self.render(tempo))
    }

    fn looped(&self, tempo: &dyn Fn(f64) -> f64) -> Clip {
        finish(self.render_loop(tempo))
    }
}

fn at_bpm(bpm: f64) -> impl Fn(f64) -> f64 {
    move |beat| beat * 60.0 / bpm
}

fn bundled(name: &str) -> Song {
    let path = format!("{}/../../assets/songs/{name}.song", env!("CARGO_MANIFEST_DIR"));
    Song::parse(&std::fs::read_to_string(path).unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[test]
fn onsets_land_on_their_beats_across_a_tempo_change() {
    let tempo_map = |beat: f64| beat.min(2.0) * 60.0 / 97.0 + (beat - 2.0).max(0.0) * 60.0 / 131.0;
    let expected = [0.0, 1.5, 2.5, 3.5].map(|beat| (tempo_map(beat) * 44_100.0).round() as usize);
    for instrument in ["kick", "snare", "hat", "bass", "lead", "flute", "pluck", "keys"] {
        let clip = one_bar(instrument, "2 R..R.R.R").rendered(&tempo_map);
        assert_eq!(clip.onsets(), expected, "{instrument}");
    }
}

#[test]
fn echoes_follow_the_tempo() {
    let clip = one_bar("rim echo 0.5 delay 1", "1 x...").rendered(&|beat| beat * beat / 4.0);
    assert_eq!(clip.onsets(), [0, 11_025, 44_100]);
}

#[test]
fn half_speed_holds_notes_longer_at_the_same_pitch() {
    let song = one_bar("flute", "1 a4 - - -");
    let (full, half) = (song.rendered(&at_bpm(120.0)), song.rendered(&at_bpm(60.0)));
    assert_eq!(full.frames[..44_100], half.frames[..44_100]);
    assert_eq!((full.seconds(), half.seconds()), (4.0, 6.0));
    let third_second = |clip: &Clip| (100_000..120_000).any(|index| clip.frame(index)[0] > 0.05);
    assert!(third_second(&half) && !third_second(&full));
}

#[test]
fn a_loop_matches_the_middle_of_the_song_played_over_and_over() {
    let text = "voice v bell room 0.5 echo 0.4\npattern p 1 1.2x\nsection s C\nv p\nplay s";
    let looped = song(text).looped(&at_bpm(120.0));
    let repeated = song(&format!("{text}*3")).rendered(&at_bpm(120.0));
    assert_eq!(looped.frames.len(), 88_200);
    for (wrapped, played) in looped.frames().zip(repeated.frames().skip(176_400)) {
        assert!((wrapped[0] - played[0]).abs() < 2e-3, "{wrapped:?} {played:?}");
    }
}

#[test]
fn even_an_overloaded_mix_stays_under_full_scale() {
    let peak = one_bar("pad level 12 echo 1 room 1", "4 XXXX XXXX XXXX XXXX").rendered(&at_bpm(120.0)).peak();
    assert!((0.9..1.0).contains(&peak), "{peak}");
}

#[test]
fn a_nonsense_tempo_map_gives_an_empty_loop() {
    let song = one_bar("keys", "1 1234");
    assert!(song.looped(&|_| f64::NAN).frames.is_empty());
    assert!(song.looped(&|beat| -beat).frames.is_empty());
}

#[test]
fn bundled_songs_have_their_length_and_a_healthy_level() {
    for (name, beats, bpm) in [
        ("lantern-walk", 176.0, 104.0),
        ("rooftop-skip", 208.0, 120.0),
        ("midnight-express", 248.0, 136.0),
        ("clockwork-shuffle", 160.0, 112.0),
        ("attic", 64.0, 96.0),
        ("hoard", 128.0, 126.0),
    ] {
        let song = bundled(name);
        assert_eq!(song.beats(), beats, "{name}");
        let peak = song.rendered(&at_bpm(bpm)).peak();
        assert!((0.4..0.92).contains(&peak), "{name}: {peak}");
    }
}
