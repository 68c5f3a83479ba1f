//! The sound effects of one game, which may replace any of the built-in ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::SoundEffect;
use crate::Clip;
use crate::synth::frame_at;

#[derive(Clone, Default)]
pub struct EffectSet(BTreeMap<SoundEffect, Arc<Clip>>);

impl std::fmt::Debug for EffectSet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}

impl EffectSet {
    pub fn replace(&mut self, effect: SoundEffect, clip: Arc<Clip>) {
        self.0.insert(effect, clip);
    }

    /// The game's own sound for `effect`, if it has one.
    pub fn replacement(&self, effect: SoundEffect) -> Option<&Clip> {
        self.0.get(&effect).map(|clip| &**clip)
    }

    /// The effect in mono at the synthesiser's sample rate, for mixing into a track.
    pub(crate) fn samples(&self, effect: SoundEffect) -> Vec<f32> {
        let Some(clip) = self.replacement(effect) else { return effect.samples() };
        let (count, last) = (frame_at(clip.seconds()), clip.frame_count().saturating_sub(1));
        let mono = |index: usize| clip.frame(index.min(last)).iter().sum::<f32>() / 2.0;
        let places = (0..count).map(|index| index as f64 * clip.frame_count() as f64 / count as f64);
        places.map(|at| mono(at as usize) + (mono(at as usize + 1) - mono(at as usize)) * at.fract() as f32).collect()
    }
}
