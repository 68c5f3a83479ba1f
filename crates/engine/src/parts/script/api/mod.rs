//! Every function that a script can define or call. The manual's reference is written from these declarations.

mod actions;
mod level;
mod things;

use std::sync::LazyLock;

use rhai::Dynamic;
use surefoot_physics::Point;
use surefoot_schema::limits::POSITION;
use surefoot_script::{Api, Outcome, number};

use super::{context, lint, log};
use crate::sim::Simulation;

/// The most characters that are kept of a printed line, and that `say`, `show` and `emit` accept.
pub(super) const MAX_TEXT_CHARS: usize = 500;

/// The functions that a script may define, in the order in which they are declared below.
#[derive(Clone, Copy)]
pub(super) enum Callback {
    Start,
    Happened,
    Left,
    Touched,
    Used,
    Tick,
}

pub(super) static API: LazyLock<Api> = LazyLock::new(|| {
    let mut api = Api::new(print);
    api.group("A script may define");
    api.callback("start()", "It is called once, when its thing enters the level.");
    api.callback(
        "happened(event)",
        "It is called for each event, with a map of the trace's fields, such as `event.type`. The map also has `x`, `y` \
         and the character's `thing`. An event that a script causes arrives on the next tick.",
    );
    api.callback("left(other)", "It is called when a character or a body stops touching its thing.");
    api.callback("touched(other)", "It is called when a character or a body begins to touch or overlap its thing.");
    api.callback("used(by)", "It is called when grab is pressed within reach of its thing.");
    api.callback("tick()", "It is called 120 times a second.");
    things::declare(&mut api);
    actions::declare(&mut api);
    level::declare(&mut api);
    api
});

fn print(line: &str) {
    _ = context::with(|_, queue| {
        queue.printed.extend(
            (queue.printed.len() < log::MAX_LINES).then(|| String::from_iter(line.chars().take(MAX_TEXT_CHARS)).into()),
        );
        Ok(())
    });
}

fn point(x: &Dynamic, y: &Dynamic) -> Outcome<Point> {
    let (at, max) = (Point::new(number(x, "x")?, number(y, "y")?), *POSITION.end() as f32);
    let too_far = || format!("[{}, {}] is past the limit of {max} m from the origin", at.x, at.y).into();
    (at.coords.amax() <= max).then_some(at).ok_or_else(too_far)
}

/// The error for a name that `function` has not found.
fn unknown(function: &str, name: &str, sim: &Simulation) -> Box<rhai::EvalAltResult> {
    let fallback = || format!("`{function}` cannot take \"{name}\"");
    lint::check_name(function, name, &sim.scene).map_or_else(fallback, |unknown| unknown.in_one_line()).into()
}

/// The reference as Markdown, with a table for each group of functions.
pub fn reference() -> String {
    let table = |group: &[surefoot_script::Entry]| {
        let rows = String::from_iter(group.iter().map(|entry| format!("| `{}` | {} |\n", entry.usage, entry.help)));
        format!("| {} | meaning |\n|---|---|\n{rows}", group[0].group.to_lowercase())
    };
    Vec::from_iter(API.entries.chunk_by(|a, b| a.group == b.group).map(table)).join("\n")
}
