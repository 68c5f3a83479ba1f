//! The keys of `[player]` and `[[creature]]`.

use serde_json::{Value, json};

use super::{Key, choice, flag, list, number, pair, table, with, words};
use crate::character::DIALS;
use crate::scene::characters::{BEHAVIOURS, dial_bounds, widen};
use crate::scene::limits::{PLACE, POLYGON_POINTS, SPEED};
use crate::{Grounding, Tuning};

pub(super) fn rule() -> Value {
    choice(Grounding::ALL.iter().map(|rule| rule.name()))
}

/// A dial's range and default.
fn dial(key: &str) -> Value {
    let described = DIALS.iter().find(|dial| dial.key == key).map(|dial| {
        with(number(dial_bounds(dial)), json!({ "default": widen(*(dial.value)(&mut Tuning::default())) }))
    });
    described.unwrap_or_default()
}

fn sensor(name: &str) -> Value {
    let width = ("width", dial(&format!("{name}.width")), "A share of the body's width.");
    table(&[], [width, ("depth", dial(&format!("{name}.depth")), "A share of the body's height.")])
}

const NUMBERS: [(&str, &str); 16] = [
    ("mass", "Kilograms. A heavier character pushes junk faster and tips it sooner."),
    ("chamfer", "Metres cut from the two top corners, so that junk slides across the head."),
    ("run_speed", "Metres a second at full run."),
    ("run_up_time", "Seconds from rest to full speed. 0 is instant."),
    ("stop_time", "Seconds from full speed to rest. Higher feels like ice."),
    ("air_control", "Steering in the air, as a share of that on the ground."),
    ("jump_height", "Metres that the feet rise from rest, with the button held."),
    ("jump_cut", "The share of upward speed kept when the button is let go. 1 fixes the height."),
    ("apex_gravity", "Gravity near the top of a held jump, as a share of the usual. 1 turns the hang off."),
    ("max_fall_speed", "Metres a second past which gravity adds nothing."),
    ("coyote_time", "Seconds after losing the ground in which a press still jumps."),
    ("jump_buffer", "Seconds for which an early press waits for the ground."),
    ("max_slope", "The steepest ground that can be stood on, in degrees."),
    ("step_height", "Lips up to this many metres are run over. 0 turns the help off."),
    ("corner_nudge", "A jump that clips a ceiling's corner by this many metres slips round it."),
    ("gate_speed", "The vertical speed that counts as near zero, in metres a second."),
];

fn character() -> impl Iterator<Item = Key> {
    let size =
        json!({ "type": "array", "items": [dial("size.width"), dial("size.height")], "minItems": 2, "maxItems": 2 });
    let keys = [
        ("at", pair(PLACE), "Where the middle of the feet starts."),
        ("velocity", pair(SPEED), "Metres a second at the start."),
        ("tuning", words(), "A .tuning.toml file, from this scene's folder. Keys given here beat it."),
        ("size", size, "The body's width and height."),
        ("grounding", rule(), "The rule that says when a jump is allowed. By default, surefoot."),
        ("drop_through", flag(), "Whether holding down drops through one-way platforms."),
        ("wide_sensor", sensor("wide_sensor"), "The foot sensor that catches edges."),
        ("narrow_sensor", sensor("narrow_sensor"), "The foot sensor that reaches down through gaps."),
    ];
    keys.into_iter().chain(NUMBERS.map(|(key, about)| (key, dial(key), about)))
}

pub(super) fn player() -> Value {
    table(&[], character())
}

pub(super) fn creature() -> Value {
    let own = [
        ("name", words(), "What traces and expectations call it."),
        ("behaviour", choice(BEHAVIOURS.map(|(name, _)| name)), "Follow the player, or walk to and fro."),
        ("route", list(pair(PLACE), POLYGON_POINTS), "Places to lead the player through, in place of following."),
    ];
    table(&[], own.into_iter().chain(character()))
}
