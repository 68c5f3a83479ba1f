//! Reads `[[input]]`.

use super::limits::{DURATION, HOLD, INPUTS, TIME};
use super::reader::{Read, Table};
use crate::time::Seconds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Right,
    Down,
    Jump,
    /// Goes back to the last checkpoint.
    Retry,
}

pub(crate) const BUTTONS: [(&str, Button); 5] = [
    ("left", Button::Left),
    ("right", Button::Right),
    ("down", Button::Down),
    ("jump", Button::Jump),
    ("retry", Button::Retry),
];

/// One press of a button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub button: Button,
    pub at: Seconds,
    pub length: Seconds,
}

/// Every press, with repeats written out.
pub(super) fn read_inputs(root: &Table) -> Read<Vec<Hold>> {
    let mut holds = Vec::new();
    for table in root.tables("input", INPUTS)? {
        table.only(&["hold", "at", "for", "every", "times"])?;
        let button = table.require("hold", "\"jump\"", |field| field.choice(BUTTONS))?;
        let at = table.seconds("at", TIME)?.unwrap_or_default();
        let length = table.seconds("for", HOLD)?.unwrap_or(Seconds(0.1));
        let (mut every, mut times) = (0.0, 1);
        if table.has("every") || table.has("times") {
            times = table.require("times", "3", |field| field.whole(1.0..=INPUTS as f64))?;
        }
        if table.has("every") || times > 1 {
            every = table.require("every", "0.5", |field| field.number(DURATION))?;
        }
        if holds.len() + times as usize > INPUTS {
            return Err(table
                .error_at("times", format!("`times` takes the script past the limit of {INPUTS} presses"))
                .help("repeat it fewer times"));
        }
        holds.extend((0..times).map(|repeat| Hold { button, at: at + Seconds(every * repeat as f64), length }));
    }
    Ok(holds)
}
