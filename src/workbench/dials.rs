//! How each value is offered to a designer: its unit, the range worth dragging through, and a line of help.

use std::ops::RangeInclusive;

use crate::Grounding;

pub(crate) struct Knob {
    pub key: &'static str,
    pub unit: &'static str,
    /// A value outside it can still be typed.
    pub usual: RangeInclusive<f64>,
    pub help: &'static str,
}

const fn knob(key: &'static str, unit: &'static str, usual: RangeInclusive<f64>, help: &'static str) -> Knob {
    Knob { key, unit, usual, help }
}

pub(crate) const GROUPS: &[(&str, &[Knob])] = &[
    (
        "Forgiveness",
        &[
            knob("coyote_time", " s", 0.0..=0.4, "A press this long after an edge still jumps."),
            knob("jump_buffer", " s", 0.0..=0.4, "An early press waits this long for the ground."),
            knob("step_height", " m", 0.0..=0.6, "Lips up to this are run over, up or down."),
            knob("corner_nudge", " m", 0.0..=0.6, "A jump slips round a ceiling's corner by this."),
        ],
    ),
    (
        "Footing",
        &[
            knob("gate_speed", " m/s", 0.0..=5.0, "Rising or sinking faster than this shuts the gate."),
            knob("max_slope", "°", 0.0..=85.0, "The steepest ground that gives footing."),
            knob("wide_sensor.width", " × width", 0.01..=1.2, "Wider catches edges. Past 1 it feels walls."),
            knob("wide_sensor.depth", " × height", 0.001..=0.2, "Deeper senses ground that is not yet touched."),
            knob("narrow_sensor.width", " × width", 0.01..=1.2, "Wider bridges wider gaps between junk."),
            knob("narrow_sensor.depth", " × height", 0.001..=0.4, "Deeper reaches through bumps and jitter."),
        ],
    ),
    (
        "Jump",
        &[
            knob("jump_height", " m", 0.2..=6.0, "The rise of the feet, with the button held."),
            knob("jump_cut", " ×", 0.0..=1.0, "Rise speed kept on letting go. 1 fixes the height."),
            knob("apex_gravity", " ×", 0.1..=1.0, "Lower hangs longer at the top of a held jump."),
            knob("max_fall_speed", " m/s", 2.0..=60.0, "Gravity stops adding speed here."),
        ],
    ),
    (
        "Run",
        &[
            knob("run_speed", " m/s", 0.0..=20.0, "Horizontal speed at full run, on slopes too."),
            knob("run_up_time", " s", 0.0..=1.0, "From rest to full speed. Higher feels heavier."),
            knob("stop_time", " s", 0.0..=1.0, "From full speed to rest. Higher feels like ice."),
            knob("air_control", " ×", 0.0..=2.0, "Steering in the air, beside that on the ground."),
        ],
    ),
    (
        "Body",
        &[
            knob("size.width", " m", 0.2..=3.0, "The sensors grow with it."),
            knob("size.height", " m", 0.2..=4.0, "Taller needs more headroom, and senses deeper."),
            knob("mass", " kg", 1.0..=300.0, "Heavier pushes junk faster and tips it sooner."),
            knob("chamfer", " m", 0.0..=0.4, "Cut from the top corners, so that junk slides off."),
        ],
    ),
];

/// Keys of `[beat]`, each with its present value.
pub(crate) fn of_song(def: &crate::beat::BeatDef) -> [(Knob, f64); 4] {
    let (jump, stride) = (&def.jumping, def.tempo.pace_at(Default::default()).metres_per_beat);
    [
        (knob("jump_height", " m", 0.5..=6.0, "The height of the arc's middle, on level ground."), jump.height),
        (knob("jump_length", " beats", 0.2..=2.0, "How long a jump lasts."), jump.length.0),
        (knob("early_jump", " beats", 0.0..=1.0, "A press this long before landing jumps again."), jump.early.0),
        (knob("metres_per_beat", " m", 1.0..=8.0, "How far the runner goes in one beat."), stride),
    ]
}

pub(crate) fn about_rule(rule: Grounding) -> &'static str {
    match rule {
        Grounding::Touch => "The underside touches. Flickers on moving junk.",
        Grounding::Speed => "Vertical speed is near zero. Jumps at the apex.",
        Grounding::OneWide => "One full-width sensor touches. Climbs walls.",
        Grounding::OneNarrow => "The narrow sensor touches. Refuses on edges.",
        Grounding::TwoSensors => "Either sensor touches. Jumps off passing edges.",
        Grounding::Classic => "Either sensor, and the gate. Refuses on slopes.",
        Grounding::Surefoot => "A held-up support, with the gate measured on it.",
    }
}
