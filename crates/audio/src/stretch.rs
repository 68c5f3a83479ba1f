//! Slows a recording without changing its pitch, by waveform similarity overlap-add (WSOLA).
//!
//! Overlapping grains are cross-faded, and each is shifted to where it best continues the one before.
//! <https://docs.rs/wsola> describes the method.

use surefoot_time::slices::pause;

use super::{Clip, dot};

/// Half the length of a grain. Raising it makes drum strokes sound twice, and lowering it makes the bass rough.
const HOP_SECONDS: f64 = 0.016;

/// A slowed clip, as the grains of the original that it is made of. Its samples would take up to twice the memory.
#[derive(Debug)]
pub(super) struct Stretch {
    pub frame_count: usize,
    /// The frame of the original at which each hop's grain starts.
    starts: Vec<u32>,
    /// The gain of a new grain at each frame of a hop.
    fade_in: Vec<f32>,
}

impl Stretch {
    pub fn frame(&self, clip: &Clip, index: usize) -> [f32; 2] {
        let hop = self.fade_in.len();
        let (grain, within) = (index / hop, index % hop);
        let Some(&start) = self.starts.get(grain) else { return [0.0; 2] };
        let fading = grain.checked_sub(1).map_or(0, |before| self.starts[before] as usize + hop);
        let (old, new) = (clip.frame(fading + within), clip.frame(start as usize + within));
        [0, 1].map(|side| old[side] + (new[side] - old[side]) * self.fade_in[within])
    }
}

impl Clip {
    /// The clip at `speed` times its tempo. A sound at time t moves to t / `speed`, give or take about one hop.
    pub(super) async fn slowed(&self, speed: f64) -> Stretch {
        let hop = ((HOP_SECONDS * f64::from(self.sample_rate)) as usize).max(1);
        let (frame_count, tolerance) = ((self.frame_count() as f64 / speed) as usize, hop / 2);
        let fade_in = (0..hop).map(|index| libm::sinf(std::f32::consts::FRAC_PI_2 * index as f32 / hop as f32).powi(2));
        // `fading` is the frame at which the previous grain's second half starts.
        let (mut starts, mut fading) = (Vec::new(), 0);
        for start in (0..frame_count).step_by(hop) {
            let nominal = (((start + hop) as f64 * speed) as usize).saturating_sub(hop);
            let next = self.best_match(fading, nominal.saturating_sub(tolerance), 2 * tolerance, hop);
            starts.push(next as u32);
            fading = next + hop;
            if starts.len().is_multiple_of(16) {
                pause().await;
            }
        }
        Stretch { frame_count, starts, fade_in: fade_in.collect() }
    }

    /// The start of the run of `length` frames that correlates best with the run at `target`. The candidates start from
    /// `first` to `first + range`.
    fn best_match(&self, target: usize, first: usize, range: usize, length: usize) -> usize {
        let step = (length / 160).max(1);
        let decimated = |from: usize, length: usize| -> Vec<f32> {
            let mono = |index| self.frame(index).into_iter().sum::<f32>();
            (from..from + length).step_by(step).map(mono).collect()
        };
        let (target, candidates) = (decimated(target, length), decimated(first, range + length));
        let correlations =
            candidates.windows(target.len()).map(|run| dot(run, &target) / (dot(run, run) + 1e-9).sqrt());
        // In silence every run fits equally well, so a tiny penalty picks the one that is on time.
        let lateness = |index: usize| 1e-9 * (index * step).abs_diff(range / 2) as f32;
        let scores = correlations.enumerate().map(|(index, correlation)| (index, correlation - lateness(index)));
        first + step * scores.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }
}

#[cfg(test)]
mod tests {
    use surefoot_time::slices::finish;

    use super::*;

    fn slowed(clip: &Clip, speed: f64) -> Vec<[f32; 2]> {
        let stretch = finish(clip.slowed(speed));
        (0..stretch.frame_count).map(|index| stretch.frame(clip, index)).collect()
    }

    #[test]
    fn a_slowed_tone_is_longer_and_keeps_its_pitch_and_level() {
        let tone = (0..44_100).map(|index| 0.5 * (std::f32::consts::TAU * 220.0 * index as f32 / 44_100.0).sin());
        let tone = Clip::from_mono(&Vec::from_iter(tone));
        for speed in [0.5, 0.7, 0.9] {
            let slowed = slowed(&tone, speed);
            assert!((slowed.len() as f64 / 44_100.0 - 1.0 / speed).abs() < 1e-3);
            let second = &slowed[2_000..46_100];
            let cycles = second.windows(2).filter(|pair| pair[0][0] < 0.0 && pair[1][0] >= 0.0).count();
            assert!(cycles.abs_diff(220) <= 1, "{cycles} at {speed}");
            let peak = |cycle: &[[f32; 2]]| cycle.iter().map(|frame| frame[0]).fold(0.0, f32::max);
            assert!(second.chunks_exact(210).all(|cycle| (peak(cycle) - 0.5).abs() < 0.02));
        }
    }

    #[test]
    fn a_stroke_late_in_a_slowed_song_is_still_on_time() {
        let mut samples = vec![0.0; 441_000];
        samples[396_900..397_300].fill(0.5);
        for speed in [0.5, 0.8] {
            let slowed = slowed(&Clip::from_mono(&samples), speed);
            let heard = slowed.iter().position(|frame| frame[0] > 0.25).unwrap() as f64 / 44_100.0;
            assert!((heard * speed - 9.0).abs() < 0.015, "{heard} at {speed}");
        }
    }
}
