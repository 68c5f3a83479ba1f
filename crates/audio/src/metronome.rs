//! A click on every beat, for levels that have no music.

use super::synth::{add_at, frame_at};
use super::{Clip, EffectSet, SoundEffect};

const BEATS_PER_ACCENT: u32 = 4;

/// Renders a click on each of the beats `0..beats`, with every fourth one accented. The clip ends at beat `beats`.
pub fn metronome(effects: &EffectSet, beats: u32, seconds_at_beat: &dyn Fn(f64) -> f64) -> Clip {
    let frame_at_beat = |beat: u32| frame_at(seconds_at_beat(f64::from(beat)) - seconds_at_beat(0.0));
    let (accent, click) = (effects.samples(SoundEffect::AccentClick), effects.samples(SoundEffect::Click));
    let length = frame_at_beat(beats);
    let mut samples = vec![0.0; length];
    for beat in (0..beats).take_while(|&beat| frame_at_beat(beat) < length) {
        let sound = if beat % BEATS_PER_ACCENT == 0 { &accent } else { &click };
        add_at(&mut samples, frame_at_beat(beat), sound, 1.0);
    }
    samples.truncate(length);
    Clip::from_mono(&samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_can_replace_the_clicks_with_a_file_of_any_sample_rate() {
        let mut effects = EffectSet::default();
        effects.replace(SoundEffect::Click, Clip::new(8_000, [[0.5; 2]; 800]).into());
        let clip = metronome(&effects, 2, &|beat| beat);
        assert_eq!([4_400, 4_420].map(|frame| (10.0 * clip.frame(44_100 + frame)[0]).round()), [5.0, 0.0]);
    }

    #[test]
    fn clicks_land_on_their_beats_across_a_tempo_change() {
        let clip = metronome(&EffectSet::default(), 4, &|beat| 0.5 * beat.min(2.0) + 0.4 * (beat - 2.0).max(0.0));
        assert_eq!(clip.onsets(), [0, 22_050, 44_100, 61_740]);
        assert_eq!(clip.frames.len(), 79_380);
    }

    #[test]
    fn every_fourth_click_is_accented() {
        let clip = metronome(&EffectSet::default(), 6, &|beat| beat / 2.0);
        let accent = SoundEffect::AccentClick.render().frames;
        let accented: Vec<bool> = clip.frames.chunks(22_050).map(|beat| beat.starts_with(&accent)).collect();
        assert_eq!(accented, [true, false, false, false, true, false]);
    }
}
