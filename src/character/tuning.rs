//! Every value that shapes how a character feels.

use super::Grounding;
use crate::physics::Vector;

/// A foot sensor: a box that hangs under the sole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SensorSize {
    /// As a share of the body's width.
    pub width: f32,
    /// As a share of the body's height.
    pub depth: f32,
}

/// A character's body and feel, in metres, seconds, kilograms and degrees.
///
/// ```
/// let mut tuning = surefoot::Tuning::default();
/// tuning.jump_height = 3.0;
/// assert!(tuning.validate().is_ok());
///
/// tuning.max_slope = 120.0;
/// assert_eq!(tuning.validate().unwrap_err().key, "max_slope");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning {
    /// Width and height of the body.
    pub size: Vector,
    /// Kilograms. A heavier character pushes junk faster and tips it sooner.
    pub mass: f32,
    /// How much is cut from the two top corners, so that junk slides across the head.
    pub chamfer: f32,
    /// Horizontal speed at full run, on slopes too.
    pub run_speed: f32,
    /// Seconds from rest to full speed. Higher feels heavier; 0 is instant.
    pub run_up_time: f32,
    /// Seconds from full speed to rest. Higher feels like ice; 0 is instant.
    pub stop_time: f32,
    /// Steering in the air as a share of that on the ground. 0 commits to every jump.
    pub air_control: f32,
    /// Rise of the feet from rest on level ground, button held.
    pub jump_height: f32,
    /// The share of upward speed that is kept when the button is let go. 1 fixes the height.
    pub jump_cut: f32,
    /// Gravity near the top of a held jump, as a share of the usual. 1 turns the hang off.
    pub apex_gravity: f32,
    /// Gravity stops adding speed here. 400, rapier's own limit, turns the cap off.
    pub max_fall_speed: f32,
    /// Seconds after losing the ground in which a press still jumps. 0 turns it off.
    pub coyote_time: f32,
    /// Seconds for which an early press waits for the ground. 0 turns it off.
    pub jump_buffer: f32,
    /// The steepest ground that can be stood on, in degrees.
    pub max_slope: f32,
    /// Lips up to this are run over, up or down. 0 turns the help off.
    pub step_height: f32,
    /// A jump that clips a ceiling's corner by this much slips round it. 0 turns it off.
    pub corner_nudge: f32,
    /// Whether holding down drops through one-way platforms.
    pub drop_through: bool,
    /// What "near zero" means for the vertical speed gate.
    pub gate_speed: f32,
    /// The rule that says when a jump is allowed.
    pub grounding: Grounding,
    /// The sensor that catches edges.
    pub wide_sensor: SensorSize,
    /// The sensor that reaches down through gaps and jitter.
    pub narrow_sensor: SensorSize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            size: Vector::new(0.8, 1.6),
            mass: 60.0,
            chamfer: 0.15,
            run_speed: 7.0,
            run_up_time: 0.09,
            stop_time: 0.07,
            air_control: 0.65,
            jump_height: 2.2,
            jump_cut: 0.3,
            apex_gravity: 0.5,
            max_fall_speed: 24.0,
            coyote_time: 0.1,
            jump_buffer: 0.1,
            max_slope: 50.0,
            step_height: 0.15,
            corner_nudge: 0.2,
            drop_through: true,
            gate_speed: 0.5,
            grounding: Grounding::Surefoot,
            wide_sensor: SensorSize { width: 0.9, depth: 0.02 },
            narrow_sensor: SensorSize { width: 0.25, depth: 0.10 },
        }
    }
}

/// A number in [`Tuning`], by the name it has in files.
pub(crate) struct Dial {
    pub key: &'static str,
    pub least: f32,
    pub most: f32,
    pub value: fn(&mut Tuning) -> &mut f32,
}

const fn dial(key: &'static str, least: f32, most: f32, value: fn(&mut Tuning) -> &mut f32) -> Dial {
    Dial { key, least, most, value }
}

pub(crate) const DIALS: &[Dial] = &[
    dial("size.width", 0.1, 20.0, |t| &mut t.size.x),
    dial("size.height", 0.1, 20.0, |t| &mut t.size.y),
    dial("mass", 0.01, 100_000.0, |t| &mut t.mass),
    dial("chamfer", 0.0, 10.0, |t| &mut t.chamfer),
    dial("run_speed", 0.0, 100.0, |t| &mut t.run_speed),
    dial("run_up_time", 0.0, 10.0, |t| &mut t.run_up_time),
    dial("stop_time", 0.0, 10.0, |t| &mut t.stop_time),
    dial("air_control", 0.0, 2.0, |t| &mut t.air_control),
    dial("jump_height", 0.01, 100.0, |t| &mut t.jump_height),
    dial("jump_cut", 0.0, 1.0, |t| &mut t.jump_cut),
    dial("apex_gravity", 0.1, 1.0, |t| &mut t.apex_gravity),
    dial("max_fall_speed", 0.1, 400.0, |t| &mut t.max_fall_speed),
    dial("coyote_time", 0.0, 2.0, |t| &mut t.coyote_time),
    dial("jump_buffer", 0.0, 2.0, |t| &mut t.jump_buffer),
    dial("max_slope", 0.0, 85.0, |t| &mut t.max_slope),
    dial("step_height", 0.0, 5.0, |t| &mut t.step_height),
    dial("corner_nudge", 0.0, 5.0, |t| &mut t.corner_nudge),
    dial("gate_speed", 0.0, 400.0, |t| &mut t.gate_speed),
    dial("wide_sensor.width", 0.01, 2.0, |t| &mut t.wide_sensor.width),
    dial("wide_sensor.depth", 0.001, 1.0, |t| &mut t.wide_sensor.depth),
    dial("narrow_sensor.width", 0.01, 2.0, |t| &mut t.narrow_sensor.width),
    dial("narrow_sensor.depth", 0.001, 1.0, |t| &mut t.narrow_sensor.depth),
];

/// A tuning value that is out of range or not a number.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` is {value}, but must be from {least} to {most}")]
#[non_exhaustive]
pub struct TuningError {
    /// The value's name.
    pub key: &'static str,
    /// What it was set to.
    pub value: f32,
    /// The least it may be.
    pub least: f32,
    /// The most it may be.
    pub most: f32,
}

impl Tuning {
    /// Checks that every value is in its range.
    pub fn validate(&self) -> Result<(), TuningError> {
        let mut copy = self.clone();
        DIALS.iter().try_for_each(|&Dial { key, least, most, value }| {
            let value = *value(&mut copy);
            if (least..=most).contains(&value) { Ok(()) } else { Err(TuningError { key, value, least, most }) }
        })
    }
}
