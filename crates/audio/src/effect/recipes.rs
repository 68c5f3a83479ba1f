//! The recipe that synthesises each sound effect.

use super::SoundEffect;
use super::primitives::{arpeggio, girder, layer, meow, sweep, woodblock};
use crate::synth::Instrument::{Bell, Keys, Marimba, Pluck, Reed};
use crate::synth::{drop_tone, noise_burst, ring};

pub(super) fn synthesise(effect: SoundEffect) -> Vec<f32> {
    match effect {
        SoundEffect::Jump => sweep(0.14, |progress| 290.0 + 380.0 * progress),
        SoundEffect::Land => {
            layer(&[(0.0, 1.0, drop_tone(210.0, 105.0, 0.022)), (0.0, 0.9, noise_burst(900.0, 0.6, 0.014))])
        }
        SoundEffect::Thud => layer(&[
            (0.0, 1.0, drop_tone(190.0, 95.0, 0.04)),
            (0.0, 0.6, ring(290.0, 0.15, &[(1.0, 1.0, 0.03), (2.3, 0.5, 0.015)])),
            (0.0, 1.0, noise_burst(600.0, 0.6, 0.025)),
        ]),
        SoundEffect::Crash => layer(&[
            (0.0, 1.0, drop_tone(140.0, 52.0, 0.11)),
            (0.0, 3.0, noise_burst(520.0, 0.4, 0.12)),
            (0.02, 0.8, noise_burst(2200.0, 0.6, 0.08)),
            (0.11, 0.3, ring(340.0, 0.2, &[(1.0, 1.0, 0.03), (2.7, 0.7, 0.02)])),
            (0.2, 0.2, ring(455.0, 0.2, &[(1.0, 1.0, 0.03), (2.4, 0.7, 0.02)])),
        ]),
        SoundEffect::Clang => girder(),
        SoundEffect::Clank => layer(&[
            (0.0, 1.0, ring(310.0, 0.3, &[(1.0, 1.0, 0.06), (1.59, 0.7, 0.05), (2.3, 0.6, 0.04), (3.6, 0.4, 0.02)])),
            (0.0, 0.8, noise_burst(1800.0, 0.7, 0.012)),
            (0.0, 0.7, drop_tone(170.0, 90.0, 0.035)),
        ]),
        SoundEffect::Clink => layer(&[
            (0.0, 1.0, drop_tone(200.0, 100.0, 0.04)),
            (0.0, 0.35, ring(1900.0, 0.2, &[(1.0, 1.0, 0.04), (1.47, 0.7, 0.03)])),
            (0.05, 0.2, ring(2500.0, 0.15, &[(1.0, 1.0, 0.03), (1.31, 0.6, 0.02)])),
        ]),
        SoundEffect::Thump => {
            layer(&[(0.0, 1.0, drop_tone(135.0, 70.0, 0.06)), (0.0, 1.2, noise_burst(300.0, 0.5, 0.04))])
        }
        SoundEffect::Rumble => layer(&[
            (0.0, 0.2, drop_tone(90.0, 50.0, 0.1)),
            (0.0, 4.0, noise_burst(95.0, 0.7, 0.2)),
            (0.1, 3.0, noise_burst(170.0, 0.6, 0.18)),
            (0.2, 4.0, noise_burst(120.0, 0.7, 0.18)),
        ]),
        SoundEffect::Coin => arpeggio(Bell, &[84, 91], 0.055, 0.0),
        SoundEffect::Gem => arpeggio(Bell, &[81, 88, 93, 97], 0.05, 0.15),
        SoundEffect::Trophy => layer(&[
            (0.0, 1.0, arpeggio(Bell, &[72, 76, 79, 84, 88, 91], 0.07, 0.5)),
            (0.21, 0.45, arpeggio(Keys, &[60, 64, 67], 0.0, 0.8)),
        ]),
        SoundEffect::SuperJump => layer(&[
            (0.0, 1.0, sweep(0.42, |progress| 200.0 + 1000.0 * progress + 25.0 * libm::sinf(45.0 * progress))),
            (0.0, 0.5, drop_tone(200.0, 90.0, 0.04)),
            (0.25, 0.15, arpeggio(Bell, &[86, 91], 0.06, 0.0)),
        ]),
        SoundEffect::Stun => layer(&[
            (0.0, 1.0, drop_tone(420.0, 170.0, 0.04)),
            (0.04, 0.7, sweep(0.6, |progress| 820.0 - 300.0 * progress + 90.0 * libm::sinf(36.0 * progress))),
        ]),
        SoundEffect::Warning => layer(&[
            (0.0, 1.0, arpeggio(Reed, &[76, 70], 0.1, 0.08)),
            (0.28, 1.0, arpeggio(Reed, &[76, 70], 0.1, 0.08)),
        ]),
        SoundEffect::Countdown => Keys.play(76, 0.11),
        SoundEffect::GameOver => layer(&[
            (0.0, 1.0, arpeggio(Keys, &[67, 63, 62], 0.24, 0.24)),
            (0.72, 0.6, arpeggio(Keys, &[48, 55, 60, 63], 0.02, 0.9)),
        ]),
        SoundEffect::Win => layer(&[
            (0.0, 1.0, arpeggio(Pluck, &[67, 72, 76, 79, 76], 0.11, 0.11)),
            (0.55, 0.45, arpeggio(Keys, &[60, 64, 67, 72], 0.0, 0.9)),
            (0.55, 0.5, arpeggio(Bell, &[84, 88, 91], 0.08, 0.5)),
        ]),
        SoundEffect::Checkpoint => {
            layer(&[(0.0, 1.0, arpeggio(Marimba, &[74, 79], 0.08, 0.1)), (0.16, 0.8, Bell.play(86, 0.1))])
        }
        SoundEffect::Death => layer(&[
            (0.0, 1.0, sweep(0.42, |progress| 520.0 * libm::exp2f(-2.2 * progress))),
            (0.0, 1.2, noise_burst(1100.0, 0.5, 0.05)),
            (0.0, 0.6, drop_tone(170.0, 60.0, 0.06)),
        ]),
        SoundEffect::Meow => meow(),
        SoundEffect::MenuMove => ring(784.0, 0.08, &[(1.0, 1.0, 0.02), (4.0, 0.2, 0.006)]),
        SoundEffect::MenuChoose => arpeggio(Marimba, &[79, 84], 0.06, 0.05),
        SoundEffect::Click => woodblock(1320.0),
        SoundEffect::AccentClick => woodblock(1760.0),
        SoundEffect::AirJump => sweep(0.18, |progress| 480.0 + 620.0 * progress + 40.0 * libm::sinf(30.0 * progress)),
        SoundEffect::WallJump => {
            layer(&[(0.0, 0.8, woodblock(420.0)), (0.01, 1.0, sweep(0.13, |progress| 340.0 + 440.0 * progress))])
        }
        SoundEffect::Scrape => noise_burst(1500.0, 1.2, 0.05),
        SoundEffect::Rung => woodblock(560.0),
        SoundEffect::Dash => layer(&[
            (0.0, 3.0, noise_burst(1700.0, 0.5, 0.07)),
            (0.0, 0.4, sweep(0.16, |progress| 900.0 - 600.0 * progress)),
        ]),
        SoundEffect::Grab => {
            layer(&[(0.0, 1.0, woodblock(330.0)), (0.02, 0.6, sweep(0.08, |progress| 220.0 + 160.0 * progress))])
        }
        SoundEffect::Throw => layer(&[
            (0.0, 2.5, noise_burst(900.0, 0.7, 0.06)),
            (0.0, 0.6, sweep(0.15, |progress| 260.0 + 260.0 * progress)),
        ]),
        SoundEffect::Switch => layer(&[
            (0.0, 1.0, woodblock(880.0)),
            (0.06, 1.0, woodblock(620.0)),
            (0.06, 0.5, drop_tone(180.0, 110.0, 0.03)),
        ]),
        SoundEffect::Whirr => {
            sweep(0.45, |progress| 85.0 + 70.0 * progress.sqrt() + 14.0 * libm::sinf(110.0 * progress))
        }
        SoundEffect::Spring => {
            sweep(0.38, |progress| 170.0 + 330.0 * progress + 70.0 * (1.0 - progress) * libm::sinf(52.0 * progress))
        }
        SoundEffect::Crack => layer(&[
            (0.0, 1.0, noise_burst(2600.0, 0.8, 0.012)),
            (0.05, 0.8, noise_burst(1700.0, 0.8, 0.02)),
            (0.12, 1.0, noise_burst(800.0, 0.6, 0.05)),
        ]),
        SoundEffect::Stomp => layer(&[
            (0.0, 1.0, drop_tone(320.0, 110.0, 0.04)),
            (0.03, 0.5, sweep(0.2, |progress| 1500.0 - 700.0 * progress)),
        ]),
        SoundEffect::Hurt => layer(&[
            (0.0, 1.0, sweep(0.2, |progress| 440.0 - 220.0 * progress + 30.0 * libm::sinf(50.0 * progress))),
            (0.0, 1.0, noise_burst(1300.0, 0.5, 0.02)),
        ]),
        SoundEffect::Splash => layer(&[
            (0.0, 2.5, noise_burst(1900.0, 0.5, 0.08)),
            (0.0, 0.7, drop_tone(260.0, 120.0, 0.04)),
            (0.08, 0.3, sweep(0.12, |progress| 500.0 + 700.0 * progress)),
        ]),
        SoundEffect::Blast => layer(&[
            (0.0, 1.2, drop_tone(130.0, 45.0, 0.16)),
            (0.0, 4.0, noise_burst(380.0, 0.4, 0.18)),
            (0.0, 1.2, noise_burst(1800.0, 0.5, 0.04)),
        ]),
    }
}
