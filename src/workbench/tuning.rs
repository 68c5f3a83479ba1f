//! Compares tunings key by key, writes the keys that differ, and offers presets.

use toml_edit::{InlineTable, TableLike};

use super::text::{exact, list, set};
use crate::character::DIALS;
use crate::{Grounding, Tuning};

const GROUNDING: &str = "grounding";
const DROP_THROUGH: &str = "drop_through";

/// The keys whose values differ, as `DIALS` spells them.
pub(crate) fn differences(a: &Tuning, b: &Tuning) -> Vec<&'static str> {
    let (mut a, mut b) = (a.clone(), b.clone());
    let others = [(GROUNDING, a.grounding != b.grounding), (DROP_THROUGH, a.drop_through != b.drop_through)];
    let dials = DIALS.iter().map(|dial| (dial.key, (dial.value)(&mut a) != (dial.value)(&mut b)));
    dials.chain(others).filter_map(|(key, differs)| differs.then_some(key)).collect()
}

pub(crate) fn copy(key: &str, from: &Tuning, to: &mut Tuning) {
    match DIALS.iter().find(|dial| dial.key == key) {
        Some(dial) => *(dial.value)(to) = *(dial.value)(&mut from.clone()),
        None if key == GROUNDING => to.grounding = from.grounding,
        None => to.drop_through = from.drop_through,
    }
}

/// Whether `table` gives `key` a value of its own.
pub(super) fn is_set(table: &dyn TableLike, key: &str) -> bool {
    let (outer, inner) = key.split_once('.').unwrap_or((key, ""));
    table.get(outer).is_some_and(|item| item.as_table_like().is_none_or(|sensor| sensor.contains_key(inner)))
}

pub(super) fn write(table: &mut dyn TableLike, key: &str, tuning: &Tuning) {
    let number = DIALS.iter().find(|dial| dial.key == key).map(|dial| exact(*(dial.value)(&mut tuning.clone())));
    match (key.split_once('.'), number) {
        (Some(("size", _)), _) => set(table, "size", list([tuning.size.x, tuning.size.y].map(exact))),
        (Some((sensor, key)), Some(number)) => {
            if let Some(sensor) = table.entry(sensor).or_insert(InlineTable::new().into()).as_table_like_mut() {
                set(sensor, key, number);
            }
        }
        (_, Some(number)) => set(table, key, number),
        _ if key == GROUNDING => set(table, key, tuning.grounding.name()),
        _ => set(table, key, tuning.drop_through),
    }
}

/// A whole feel. It leaves the body's size and mass alone.
pub(crate) struct Preset {
    pub name: &'static str,
    pub help: &'static str,
    change: fn(Tuning) -> Tuning,
}

impl Preset {
    pub fn on(&self, tuning: &Tuning) -> Tuning {
        (self.change)(Tuning { size: tuning.size, mass: tuning.mass, chamfer: tuning.chamfer, ..Tuning::default() })
    }
}

pub(crate) const PRESETS: &[Preset] = &[
    Preset { name: "Surefoot", help: "The defaults.", change: |usual| usual },
    Preset {
        name: "Article",
        help: "The article's recipe: two sensors and a speed gate, with none of the later helps.",
        change: |usual| Tuning {
            grounding: Grounding::Classic,
            coyote_time: 0.0,
            jump_buffer: 0.0,
            step_height: 0.0,
            corner_nudge: 0.0,
            jump_cut: 1.0,
            apex_gravity: 1.0,
            ..usual
        },
    },
    Preset {
        name: "Forgiving",
        help: "Long grace before and after an edge, and more help over lips.",
        change: |usual| Tuning { coyote_time: 0.2, jump_buffer: 0.2, step_height: 0.25, corner_nudge: 0.3, ..usual },
    },
    Preset {
        name: "Tight",
        help: "Instant starts and stops, and full steering in the air.",
        change: |usual| Tuning { run_up_time: 0.0, stop_time: 0.0, air_control: 1.0, apex_gravity: 1.0, ..usual },
    },
    Preset {
        name: "Floaty",
        help: "A high, hanging jump and a slow fall.",
        change: |usual| Tuning { jump_height: 2.8, apex_gravity: 0.2, max_fall_speed: 11.0, stop_time: 0.2, ..usual },
    },
];
