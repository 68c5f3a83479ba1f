//! Onset detection by spectral flux: how much the spectrum rises at each moment, in a low, a middle and a high
//! register.
//!
//! See <https://librosa.org/doc/latest/generated/librosa.onset.onset_strength.html>.

use std::ops::Range;

use surefoot_time::Seconds;
use surefoot_time::slices::ProgressMeter;

use crate::Clip;

/// The sample rate to which every recording is converted, in hertz. Raising it adds treble, and makes the analysis
/// slower.
pub(super) const MONO_RATE: f64 = 22_050.0;
/// The FFT's length, in samples (23 ms). A longer window resolves the bass better, but blurs onsets in time.
const WINDOW: usize = 512;
/// The samples from one analysis frame to the next (6 ms). A shorter hop times onsets more finely, and takes longer.
const HOP: usize = 128;
/// Analysis frames per second.
pub(super) const RATE: f64 = MONO_RATE / HOP as f64;

/// The number of samples that are summed into one for the chroma. Raising it lowers the highest usable frequency.
pub(super) const DECIMATION: usize = 4;

/// An onset's flux peaks when the centre of the window is this far past it, so times are corrected by this much.
const DELAY: Seconds = Seconds(0.003);

/// The edges of the frequency bands, in FFT bins of 43 Hz.
const EDGES: [usize; 18] = [1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 86, 115, 153, 204, 256];
const BANDS: usize = EDGES.len() - 1;
/// The bands of the three registers: up to 170 Hz, up to 2 kHz, and above.
const REGISTERS: [Range<usize>; 3] = [0..3, 3..11, 11..BANDS];

/// The onsets and the loudness of a recording, in frames of 6 ms.
pub struct AudioAnalysis {
    /// The recording in mono, with every `DECIMATION` samples summed into one.
    pub(super) decimated: Vec<f32>,
    /// The spectral flux of each register in each frame.
    pub(super) flux: Vec<[f32; 3]>,
    /// The onset strength envelope: the total flux, minus its local mean and divided by its local deviation.
    pub(super) envelope: Vec<f32>,
    /// The frames from the first sound to the last, or `None` for a silent recording.
    pub(super) sounding: Option<Range<usize>>,
    power: Vec<f32>,
    /// The mean over all frames of the bands' summed loudness. Flux is measured against it.
    level: f32,
}

/// A periodic Hann window.
pub(super) fn hann<const N: usize>() -> [f32; N] {
    std::array::from_fn(|index| libm::sinf(std::f32::consts::PI * index as f32 / N as f32).powi(2))
}

impl AudioAnalysis {
    pub async fn of(clip: &Clip, meter: &ProgressMeter) -> Self {
        let (frames, window) = ((clip.seconds() * MONO_RATE) as usize / HOP, hann::<WINDOW>());
        // Half a window of silence comes first, so that frame 0 is centred on time 0.
        let (mut mono, mut samples) = (to_mono(clip), [0.0; WINDOW]);
        samples[WINDOW / 2 + HOP..].fill_with(|| mono.next().unwrap_or_default());
        let mut decimated = Vec::with_capacity(frames * HOP / DECIMATION);
        let (mut flux, mut power, mut level) = (Vec::with_capacity(frames), Vec::with_capacity(frames), 0.0);
        let mut earlier = [[0.0; BANDS]; 2];
        for frame in 0..frames {
            samples.copy_within(HOP.., 0);
            samples[WINDOW - HOP..].fill_with(|| mono.next().unwrap_or_default());
            decimated.extend(samples[..HOP].chunks(DECIMATION).map(|group| group.iter().sum::<f32>()));
            let mut windowed = [0.0; WINDOW];
            windowed.iter_mut().zip(samples.iter().zip(&window)).for_each(|(to, (sample, gain))| *to = sample * gain);
            let spectrum = microfft::real::rfft_512(&mut windowed);
            let energies: [f32; BANDS] = std::array::from_fn(|band| {
                spectrum[EDGES[band]..EDGES[band + 1]].iter().map(|bin| bin.re * bin.re + bin.im * bin.im).sum()
            });
            // Loudness grows about as the fourth root of energy.
            let bands = energies.map(|energy| energy.sqrt().sqrt());
            let before = std::mem::replace(&mut earlier[frame % 2], bands);
            flux.push(REGISTERS.map(|register| register.map(|band| (bands[band] - before[band]).max(0.0)).sum()));
            power.push(energies.iter().sum::<f32>() / (WINDOW * WINDOW) as f32);
            level += f64::from(bands.iter().sum::<f32>()) / frames as f64;
            if frame % 128 == 0 {
                meter.report(frame, frames).await;
            }
        }
        Self { envelope: envelope_of(&flux), sounding: sounding(&power), decimated, flux, power, level: level as f32 }
    }

    pub(super) fn time_of(frame: f64) -> Seconds {
        Seconds(frame / RATE) - DELAY
    }

    fn frames_in(&self, span: Range<Seconds>) -> Range<usize> {
        let frame = |time: Seconds| (((time + DELAY).0 * RATE).round() as usize).min(self.power.len());
        frame(span.start)..frame(span.end).max(frame(span.start))
    }

    pub fn last_sound(&self) -> Option<Seconds> {
        self.sounding.as_ref().map(|frames| Self::time_of(frames.end as f64))
    }

    /// Whether the recording averages more than one frame of strong flux per second. The flux of a held tone can be as
    /// periodic as a drum's, but it is faint.
    pub(super) fn has_attacks(&self) -> bool {
        let attacks = self.flux.iter().filter(|frame_flux| frame_flux.iter().sum::<f32>() > 0.1 * self.level);
        attacks.count() as f64 > self.flux.len() as f64 / RATE
    }

    /// How far each register's flux at `time` peaks above its surroundings, as a fraction of the recording's mean
    /// loudness.
    pub fn accent(&self, time: Seconds) -> [f32; 3] {
        let within = |radius: f64| &self.flux[self.frames_in(time - Seconds(radius)..time + Seconds(radius))];
        let (near, around) = (within(0.03), within(0.2));
        [0, 1, 2].map(|register| {
            let peak = near.iter().map(|frame_flux| frame_flux[register]).fold(0.0, f32::max);
            let mean = around.iter().map(|frame_flux| frame_flux[register]).sum::<f32>() / around.len().max(1) as f32;
            (peak - 1.5 * mean).max(0.0) / (self.level + 1e-9)
        })
    }

    /// The mean power during `span`, in decibels.
    pub fn decibels(&self, span: Range<Seconds>) -> f32 {
        let powers = &self.power[self.frames_in(span)];
        10.0 * libm::log10f(powers.iter().sum::<f32>() / powers.len().max(1) as f32 + 1e-10)
    }
}

/// Resamples to mono at `MONO_RATE`. It goes on in silence past the end.
fn to_mono(clip: &Clip) -> impl Iterator<Item = f32> {
    let step = f64::from(clip.sample_rate) / MONO_RATE;
    (0_u32..).map(move |index| {
        let first = (f64::from(index) * step) as usize;
        let frames = first..((f64::from(index + 1) * step) as usize).max(first + 1);
        frames.clone().flat_map(|frame| clip.frame(frame)).sum::<f32>() / (2 * frames.len()) as f32
    })
}

/// The range from the first to the last frame that is within 40 dB of the loudest one.
fn sounding(power: &[f32]) -> Option<Range<usize>> {
    let threshold = (1e-4 * power.iter().copied().fold(0.0, f32::max)).max(1e-8);
    let is_heard = |power: &f32| *power > threshold;
    Some(power.iter().position(is_heard)?..power.iter().rposition(is_heard)? + 1)
}

/// The moving average of `signal`, over `radius` values on each side.
fn moving_average(signal: &[f32], radius: usize) -> Vec<f32> {
    let mut sums = vec![0.0];
    signal.iter().for_each(|value| sums.push(sums[sums.len() - 1] + f64::from(*value)));
    let mean = |index: usize| {
        let (from, to) = (index.saturating_sub(radius), (index + radius + 1).min(signal.len()));
        ((sums[to] - sums[from]) / (to - from) as f64) as f32
    };
    (0..signal.len()).map(mean).collect()
}

fn envelope_of(flux: &[[f32; 3]]) -> Vec<f32> {
    let total = moving_average(&Vec::from_iter(flux.iter().map(|frame_flux| frame_flux.iter().sum())), 1);
    let centred =
        Vec::from_iter(total.iter().zip(moving_average(&total, RATE as usize / 2)).map(|(it, mean)| it - mean));
    let squares = Vec::from_iter(centred.iter().map(|it| it * it));
    // Without a floor on the variance, the hiss in a silence would count as much as the music.
    let floor = 0.02 * squares.iter().sum::<f32>() / squares.len().max(1) as f32 + 1e-12;
    let variances = moving_average(&squares, 2 * RATE as usize);
    centred.iter().zip(variances).map(|(it, variance)| it / (variance + floor).sqrt()).collect()
}
