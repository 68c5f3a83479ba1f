//! Reads `[[input]]`.

use surefoot_schema::limits::{DURATION, TIME};
use surefoot_schema::{Read, Section, Table, choices, keys};
use surefoot_time::Seconds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumCount, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Button {
    Left,
    Right,
    Down,
    Jump,
    Up,
    Grab,
    Dash,
    /// Goes back to the last checkpoint.
    Retry,
}
choices!(Button);

/// One press of a button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub button: Button,
    pub at: Seconds,
    pub length: Seconds,
}

/// The most presses in a scene, after repeats are expanded.
const MAX_PRESSES: usize = 1_000_000;

keys! {
    struct InputKeys {
        /// The button to press. `retry` returns to the last checkpoint.
        hold: Button, example("\"jump\"");
        /// The time at which the button goes down.
        at: Seconds = Seconds(0.0), within(TIME).unit("s");
        /// How long the button stays down. A press shorter than a tick still counts.
        r#for: Seconds = Seconds(0.1), within(0.0..=1e9).unit("s");
        /// The time from the start of one press to the start of the next. It needs `times`.
        every: Option<f64> = None, within(DURATION).unit("s").example("0.5");
        /// The number of presses. More than one needs `every`.
        times: Option<u64> = None, within(1.0..=MAX_PRESSES as f64).example("3");
    }
}

pub(crate) const TABLE: Section =
    Section::list("input", MAX_PRESSES, "A button press in the scene's recorded input.", InputKeys::KEYS);

/// Reads every press in the tables of `section`, with repeats expanded. Its `max_items` limits the repeats too.
pub(crate) fn read(parent: &Table, section: &Section) -> Read<Vec<Hold>> {
    let limit = section.max_items.unwrap_or(MAX_PRESSES);
    let mut holds = Vec::new();
    for table in parent.tables(section)? {
        let InputKeys { hold: button, at, r#for: length, every, times } = InputKeys::read(&table)?;
        let (every, times) = match (every, times) {
            (Some(every), Some(times)) => (every, times),
            (None, None | Some(1)) => (0.0, 1),
            (Some(_), None) => return Err(table.missing(&InputKeys::times)),
            (None, Some(_)) => return Err(table.missing(&InputKeys::every)),
        };
        let error = format_args!("`times` takes the recorded input past the limit of {limit} presses");
        table.refuse_if(holds.len() + times as usize > limit, &InputKeys::times, error, "repeat it fewer times")?;
        holds.extend((0..times).map(|repeat| Hold { button, at: at + Seconds(every * repeat as f64), length }));
    }
    Ok(holds)
}
