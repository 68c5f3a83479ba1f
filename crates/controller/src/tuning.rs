//! Every value that shapes how a character feels.

use std::ops::RangeInclusive;

use surefoot_physics::Vector;

use super::Grounding;

/// A character's body and feel, in metres, seconds, kilograms and degrees.
///
/// ```
/// # use surefoot_controller as surefoot;
/// let mut tuning = surefoot::Tuning::default();
/// tuning.jump_height = 3.0;
/// assert!(tuning.validate().is_ok());
///
/// tuning.max_slope = 120.0;
/// assert_eq!(tuning.validate().unwrap_err().key, "max_slope");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Tuning {
    /// The rule that decides when a jump is allowed.
    pub grounding: Grounding,
    /// The speed gate refuses a jump while the character rises or sinks faster than this.
    pub gate_speed: f32,
    /// The steepest slope that counts as ground.
    pub max_slope: f32,
    /// The wide, shallow sensor, which finds ledges under the edge of the sole.
    pub wide_sensor: SensorSize,
    /// The narrow, deep sensor, which finds ground through gaps and jitter.
    pub narrow_sensor: SensorSize,

    /// How long a jump is still allowed after the character has left an edge.
    pub coyote_time: f32,
    /// How long an early press waits for the ground.
    pub jump_buffer: f32,
    /// How far the feet rise while the button is held.
    pub jump_height: f32,
    /// The fraction of the upward speed that is kept when the button is released. With 1, all jumps have one height.
    pub jump_cut: f32,
    /// The gravity scale near the top of a held jump. A lower value hangs longer.
    pub apex_gravity: f32,
    /// The terminal velocity.
    pub max_fall_speed: f32,
    /// A platform that stops after rising faster than this throws the character into the air.
    pub fling_speed: f32,

    /// The highest lip that the character runs over, up or down.
    pub step_height: f32,
    /// How far a jump may be moved sideways to clear the corner of a ceiling.
    pub corner_nudge: f32,

    /// The horizontal speed of a full run, on slopes as well.
    pub run_speed: f32,
    /// The time from rest to full speed.
    pub run_up_time: f32,
    /// The time from full speed to rest.
    pub stop_time: f32,
    /// The acceleration in the air, as a fraction of that on the ground.
    pub air_control: f32,
    /// The force of a push, as a fraction of `mass * run_speed / run_up_time`.
    pub push_effort: f32,
    /// Whether holding down drops the character through one-way platforms.
    pub drop_through: bool,

    /// The width and height of the body.
    pub size: Vector,
    /// The mass of the body. A heavier character pushes dynamic bodies faster, and tips them sooner.
    pub mass: f32,
    /// How much is cut from the body's top corners, so that things slide off its head.
    pub chamfer: f32,

    /// How far a dash goes in its 0.15 s. With 0, there is no dash.
    pub dash_distance: f32,
    /// The speed on ladders and ropes. With 0, the character does not climb.
    pub climb_speed: f32,
    /// The speed in water. With 0, the character sinks, and walks on the bottom.
    pub swim_speed: f32,
    /// Whether the character slides down walls and jumps off them.
    pub wall_jump: bool,
    /// The terminal velocity of a wall slide.
    pub wall_slide_speed: f32,
    /// How many jumps are allowed in the air before the next landing.
    pub air_jumps: u32,
    /// Whether the character can grab the dynamic body in front of it, to carry, pull or throw.
    pub grab: bool,
    /// The mass of the heaviest body that is carried. A heavier one is pushed and pulled.
    pub carry_mass: f32,
    /// The speed that a throw adds to the character's own.
    pub throw_speed: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            grounding: Grounding::Surefoot,
            gate_speed: 0.5,
            max_slope: 50.0,
            wide_sensor: SensorSize { width: 0.9, depth: 0.02 },
            narrow_sensor: SensorSize { width: 0.25, depth: 0.1 },
            coyote_time: 0.1,
            jump_buffer: 0.1,
            jump_height: 2.2,
            jump_cut: 0.3,
            apex_gravity: 0.5,
            max_fall_speed: 24.0,
            fling_speed: 6.0,
            step_height: 0.15,
            corner_nudge: 0.2,
            run_speed: 7.0,
            run_up_time: 0.09,
            stop_time: 0.07,
            air_control: 0.65,
            push_effort: 0.3,
            drop_through: true,
            size: Vector::new(0.8, 1.6),
            mass: 60.0,
            chamfer: 0.15,
            dash_distance: 0.0,
            climb_speed: 4.0,
            swim_speed: 4.0,
            wall_jump: false,
            wall_slide_speed: 3.0,
            air_jumps: 0,
            grab: false,
            carry_mass: 30.0,
            throw_speed: 10.0,
        }
    }
}

/// A numeric field's key, its allowed values, and a function that reads it.
type FieldRange = (&'static str, RangeInclusive<f64>, fn(&Tuning) -> f32);

const RANGES: &[FieldRange] = &[
    ("gate_speed", 0.0..=400.0, |it| it.gate_speed),
    ("max_slope", 0.0..=85.0, |it| it.max_slope),
    ("wide_sensor.width", 0.01..=2.0, |it| it.wide_sensor.width),
    ("wide_sensor.depth", 0.001..=1.0, |it| it.wide_sensor.depth),
    ("narrow_sensor.width", 0.01..=2.0, |it| it.narrow_sensor.width),
    ("narrow_sensor.depth", 0.001..=1.0, |it| it.narrow_sensor.depth),
    ("coyote_time", 0.0..=2.0, |it| it.coyote_time),
    ("jump_buffer", 0.0..=2.0, |it| it.jump_buffer),
    ("jump_height", 0.01..=100.0, |it| it.jump_height),
    ("jump_cut", 0.0..=1.0, |it| it.jump_cut),
    ("apex_gravity", 0.1..=1.0, |it| it.apex_gravity),
    ("max_fall_speed", 0.1..=400.0, |it| it.max_fall_speed),
    ("fling_speed", 0.0..=400.0, |it| it.fling_speed),
    ("step_height", 0.0..=5.0, |it| it.step_height),
    ("corner_nudge", 0.0..=5.0, |it| it.corner_nudge),
    ("run_speed", 0.0..=100.0, |it| it.run_speed),
    ("run_up_time", 0.0..=10.0, |it| it.run_up_time),
    ("stop_time", 0.0..=10.0, |it| it.stop_time),
    ("air_control", 0.0..=2.0, |it| it.air_control),
    ("push_effort", 0.0..=100.0, |it| it.push_effort),
    ("size.width", 0.1..=20.0, |it| it.size.x),
    ("size.height", 0.1..=20.0, |it| it.size.y),
    ("mass", 0.01..=100_000.0, |it| it.mass),
    ("chamfer", 0.0..=10.0, |it| it.chamfer),
    ("dash_distance", 0.0..=40.0, |it| it.dash_distance),
    ("climb_speed", 0.0..=40.0, |it| it.climb_speed),
    ("swim_speed", 0.0..=40.0, |it| it.swim_speed),
    ("wall_slide_speed", 0.0..=400.0, |it| it.wall_slide_speed),
    ("air_jumps", 0.0..=100.0, |it| it.air_jumps as f32),
    ("carry_mass", 0.0..=100_000.0, |it| it.carry_mass),
    ("throw_speed", 0.0..=100.0, |it| it.throw_speed),
];

impl Tuning {
    /// Checks that every value is in its range.
    pub fn validate(&self) -> Result<(), TuningError> {
        RANGES.iter().try_for_each(|(key, range, read)| {
            let (value, min, max) = (read(self), *range.start() as f32, *range.end() as f32);
            (min..=max).contains(&value).then_some(()).ok_or(TuningError { key, value, min, max })
        })
    }

    /// The allowed values of the numeric field called `key`.
    #[doc(hidden)]
    pub const fn range_of(key: &str) -> Option<&'static RangeInclusive<f64>> {
        // Iterators and `==` on text are not allowed in a `const fn`.
        let mut rest = RANGES;
        while let [(name, range, _), others @ ..] = rest {
            if name.eq_ignore_ascii_case(key) {
                return Some(range);
            }
            rest = others;
        }
        None
    }

    /// The launch speed of a jump with no hang at its apex.
    pub(super) fn launch_speed(&self, gravity: f32) -> f32 {
        (2.0 * gravity * self.jump_height).sqrt()
    }
}

/// A foot sensor: a box that hangs under the sole.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SensorSize {
    /// The sensor's width, as a fraction of the body's width.
    pub width: f32,
    /// The sensor's depth, as a fraction of the body's height.
    pub depth: f32,
}

/// A tuning value that is out of range or not a number.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` is {value}, but must be from {min} to {max}")]
#[non_exhaustive]
pub struct TuningError {
    /// The name of the field.
    pub key: &'static str,
    /// The value that the field was set to.
    pub value: f32,
    /// The smallest allowed value.
    pub min: f32,
    /// The largest allowed value.
    pub max: f32,
}
