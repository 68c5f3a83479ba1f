//! The game's sound effects.

mod primitives;
mod recipes;
mod set;

pub use set::EffectSet;
use strum::{IntoStaticStr, VariantArray};

use super::Clip;
use super::synth::gain_from_decibels;

/// The RMS level of an effect's loudest window before its trim, in dBFS. If it is raised, `MAX_PEAK` holds back more
/// effects, and their levels match less well.
const LOUDNESS_DECIBELS: f32 = -16.0;
/// The window over which loudness is measured: a tenth of a second. A longer window makes short effects louder.
const LOUDNESS_FRAMES: usize = 4410;
/// The highest sample of an effect, as a fraction of full scale. Raising it leaves less headroom for mixing.
const MAX_PEAK: f32 = 0.8;

/// A short game sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum SoundEffect {
    Jump,
    Land,
    /// Light junk landing.
    Thud,
    /// Heavy junk landing.
    Crash,
    /// Heavy metal landing.
    Clang,
    Coin,
    Gem,
    Trophy,
    SuperJump,
    Stun,
    Warning,
    Countdown,
    GameOver,
    Win,
    Checkpoint,
    Death,
    Meow,
    MenuMove,
    MenuChoose,
    Click,
    AccentClick,
    AirJump,
    WallJump,
    Scrape,
    Rung,
    Dash,
    Grab,
    Throw,
    Switch,
    Whirr,
    Spring,
    Crack,
    Stomp,
    Hurt,
    Splash,
    Blast,
    /// Hollow metal landing.
    Clank,
    /// Junk with glass in it landing.
    Clink,
    /// Soft junk landing.
    Thump,
    /// A mass of junk on the move.
    Rumble,
}

impl SoundEffect {
    /// Every effect, in order, so that `effect as usize` indexes it.
    pub const ALL: [SoundEffect; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| <&str>::from(effect) == name)
    }

    /// Synthesises the effect. It is centred, starts on its first frame, and matches the loudness of the other effects.
    pub fn render(self) -> Clip {
        Clip::from_mono(&self.samples())
    }

    pub(super) fn samples(self) -> Vec<f32> {
        let mut samples = recipes::synthesise(self);
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let target = gain_from_decibels(LOUDNESS_DECIBELS + self.trim_decibels());
        let gain = (target / loudness(&samples)).min(MAX_PEAK / peak);
        samples.iter_mut().for_each(|sample| *sample *= gain);
        samples
    }

    /// The effect's own gain, in decibels. Frequent sounds, and those pitched where the ear is most sensitive, are
    /// quieter.
    fn trim_decibels(self) -> f32 {
        match self {
            Self::MenuMove | Self::Land => -5.0,
            Self::Jump | Self::Coin | Self::Gem | Self::Click | Self::Thud => -3.0,
            Self::Clank | Self::Clink | Self::Thump => -3.0,
            Self::Crash => 2.0,
            _ => 0.0,
        }
    }
}

/// The root mean square of the loudest window of `LOUDNESS_FRAMES`.
fn loudness(samples: &[f32]) -> f32 {
    let energy_from =
        |start: usize| -> f32 { samples[start..].iter().take(LOUDNESS_FRAMES).map(|sample| sample * sample).sum() };
    let loudest = (0..samples.len()).step_by(LOUDNESS_FRAMES / 4).map(energy_from).fold(0.0, f32::max);
    (loudest / LOUDNESS_FRAMES as f32).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_lists_the_effects_in_order() {
        assert!(SoundEffect::ALL.iter().enumerate().all(|(index, &effect)| effect as usize == index));
    }

    #[test]
    fn effects_are_short_start_at_once_and_end_in_silence() {
        for effect in SoundEffect::ALL {
            let clip = effect.render();
            assert!(clip.seconds() < 2.0, "{effect:?}");
            // A first sample that is under one bit rounds to silence.
            assert!(clip.onsets()[0] <= 1, "{effect:?}");
            assert!(clip.frame(0)[0].abs() < 0.02, "{effect:?}");
            assert!(clip.frames().last().unwrap()[0].abs() < 1e-4, "{effect:?}");
        }
    }

    #[test]
    fn effects_are_level_matched_and_never_clip() {
        for effect in SoundEffect::ALL {
            let decibels = 20.0 * loudness(&effect.samples()).log10();
            assert!((-21.5..-13.5).contains(&decibels), "{effect:?}: {decibels}");
            assert!(effect.render().peak() < 0.81, "{effect:?}");
        }
    }
}
