//! Finds the collisions of junk that are worth a sound and dust, and keeps a collapse from becoming a wall of noise.

use surefoot_audio::SoundEffect;
use surefoot_draw::Effects;
use surefoot_physics::{Point, Vector};
use surefoot_time::DT;

use crate::world::{Body, Substance};

/// Junk that loses this many metres a second in one tick makes a sound and dust. Lowering it makes settling heaps
/// noisy.
const MIN_IMPACT_SPEED: f32 = 3.5;

/// The momentum, in kg·m/s, at which an impact has full strength. Lowering it makes light junk shake the screen.
const MAX_IMPACT_MOMENTUM: f32 = 1500.0;

/// The strength above which wood crashes and metal rings. Lowering it makes light bumps sound violent.
const CRASH_STRENGTH: f32 = 0.6;

/// The mass in kilograms whose impacts keep their natural pitch. Heavier junk sounds lower.
const NATURAL_MASS: f32 = 30.0;

/// An impact masks weaker ones, and that threshold halves in this many seconds. Lowering it makes a collapse busier.
const MASKING_HALF_LIFE: f32 = 0.07;
/// An impact raises the threshold to this multiple of its own strength.
const MASKING_RATIO: f32 = 2.0;

/// The most impacts that raise dust in a tick. Raising it uses up the particles that other effects need.
const MAX_PUFFS: usize = 2;

/// A collision of junk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    at: Point,
    /// The strength, from 0 to 1.
    strength: f32,
    mass: f32,
    substance: Substance,
}

/// A sound to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundCue {
    pub effect: SoundEffect,
    pub loudness: f32,
    pub pitch: f32,
}

impl Impact {
    /// The impact of a body whose velocity before the last tick was `before`, if it has had one.
    pub fn of(body: &Body, before: Vector) -> Option<Self> {
        let (lost, mass) = (before.norm() - body.velocity().norm(), body.def.mass);
        let reach = body.def.shape.rectangle.map_or(0.3, |size| size.min() / 2.0);
        (lost > MIN_IMPACT_SPEED).then(|| Self {
            at: body.at() + before.normalize() * reach,
            strength: (lost * mass / MAX_IMPACT_MOMENTUM).sqrt().min(1.0),
            mass,
            substance: body.def.look.map_or(Substance::Wood, |look| look.substance),
        })
    }

    fn sound(&self) -> SoundCue {
        let effect = match (self.substance, self.strength > CRASH_STRENGTH) {
            (Substance::Wood, false) => SoundEffect::Thud,
            (Substance::Wood | Substance::Glass, true) => SoundEffect::Crash,
            (Substance::Metal, false) => SoundEffect::Clank,
            (Substance::Metal, true) => SoundEffect::Clang,
            (Substance::Glass, false) => SoundEffect::Clink,
            (Substance::Soft, _) => SoundEffect::Thump,
        };
        SoundCue { effect, loudness: self.strength, pitch: (NATURAL_MASS / self.mass).powf(0.2).clamp(0.7, 1.35) }
    }
}

/// Chooses which impacts are heard and seen.
#[derive(Default)]
pub(super) struct ImpactMixer {
    /// The strength that an impact must exceed to be heard.
    threshold: f32,
}

impl ImpactMixer {
    /// Call it on every tick. It raises dust, and returns the one sound that is not masked, if there is any.
    pub fn mix(&mut self, mut impacts: Vec<Impact>, effects: &mut Effects) -> Option<SoundCue> {
        self.threshold *= 0.5f32.powf(DT / MASKING_HALF_LIFE);
        impacts.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        impacts.iter().take(MAX_PUFFS).for_each(|impact| effects.dust(impact.at, impact.strength));
        let loudest = impacts.first().filter(|impact| impact.strength > self.threshold)?;
        self.threshold = MASKING_RATIO * loudest.strength;
        effects.shake(if loudest.strength > 0.55 { 0.8 * loudest.strength } else { 0.0 });
        Some(loudest.sound())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn impact(strength: f32, mass: f32, substance: Substance) -> Impact {
        Impact { at: Point::origin(), strength, mass, substance }
    }

    #[test]
    fn a_hail_of_impacts_makes_few_sounds_and_a_heavy_one_cuts_through() {
        let (mut mixer, mut effects) = (ImpactMixer::default(), Effects::default());
        let hail = vec![impact(0.3, 10.0, Substance::Wood); 50];
        let sounds = (0..120).filter_map(|_| mixer.mix(hail.clone(), &mut effects)).count();
        assert!((10..=15).contains(&sounds), "{sounds}");
        let safe = mixer.mix([hail, vec![impact(0.9, 90.0, Substance::Metal)]].concat(), &mut effects);
        assert_eq!(safe.map(|cue| cue.effect), Some(SoundEffect::Clang));
    }

    #[test]
    fn heavier_junk_sounds_lower() {
        let [light, heavy] = [10.0, 120.0].map(|mass| impact(0.5, mass, Substance::Wood).sound().pitch);
        assert!(heavy < 0.8 && light > 1.2, "{heavy} {light}");
    }
}
