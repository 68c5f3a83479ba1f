//! Reads `[[expect]]`: claims about a run, as data.

use std::ops::RangeInclusive;

use super::bodies::Names;
use super::limits::{ANY, Bounds, COUNT, EXPECTATIONS, TIME};
use super::reader::{Field, Read, Table};
use super::{PLAYER, Scene};
use crate::Refusal;
use crate::time::{Seconds, Tick};

/// The event types, as traces and expectations spell them.
pub(super) fn event_types() -> Vec<&'static str> {
    let mut types = [
        &["jump", "land", "jump_refused", "died", "finished", "pickup", "checkpoint", "respawned"],
        crate::hoard::HoardEvent::NAMES,
        crate::beat::BeatEvent::NAMES,
    ]
    .concat();
    // Games share some names.
    types.sort_unstable();
    types.dedup();
    types
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    Character(String),
    /// A body by its place in the scene.
    Body(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    X,
    Y,
    VelocityX,
    VelocityY,
    Speed,
    Angle,
    Wide,
    Narrow,
    CanJump,
    Grounded,
}

impl Quantity {
    const ALL: [(&str, Self); 10] = [
        ("x", Self::X),
        ("y", Self::Y),
        ("vx", Self::VelocityX),
        ("vy", Self::VelocityY),
        ("speed", Self::Speed),
        ("angle", Self::Angle),
        ("wide", Self::Wide),
        ("narrow", Self::Narrow),
        ("can_jump", Self::CanJump),
        ("grounded", Self::Grounded),
    ];

    pub fn is_flag(self) -> bool {
        matches!(self, Self::CanJump | Self::Grounded)
    }

    fn is_count(self) -> bool {
        matches!(self, Self::Wide | Self::Narrow)
    }
}

/// A quantity lies in a range. A flag counts as 0 or 1.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub key: &'static str,
    pub quantity: Quantity,
    pub range: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    At,
    Always,
    Never,
    Eventually,
}

#[derive(Clone, Debug)]
pub(crate) enum Claim {
    Events { kind: &'static str, who: String, reason: Option<Refusal>, count: Bounds, during: Option<Bounds> },
    State { subject: Subject, when: When, states: RangeInclusive<Tick>, conditions: Vec<Condition> },
}

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub line: usize,
    pub claim: Claim,
}

const WHENS: [(&str, When); 4] =
    [("at", When::At), ("always", When::Always), ("never", When::Never), ("eventually", When::Eventually)];

pub(super) fn read_expectations(root: &Table, scene: &Scene, names: &Names) -> Read<Vec<Expectation>> {
    let event_keys = ["event", "count", "reason", "during", "who"];
    let state_keys = [&WHENS.map(|(key, _)| key)[..], &Quantity::ALL.map(|(key, _)| key), &["who", "body"]].concat();
    let (mut line, mut counted) = (1, 0);
    let read = |table: Table| {
        table.only(&[&event_keys[..], &state_keys].concat())?;
        let is_about_events = event_keys[..4].iter().any(|key| table.has(key));
        if let Some(key) = state_keys.iter().find(|key| is_about_events && **key != "who" && table.has(key)) {
            return Err(table
                .error_at(key, format!("`{key}` cannot be part of an expectation about events"))
                .help("give it an [[expect]] of its own, or use `during` for a span of time"));
        }
        let claim = if is_about_events { read_events(&table, scene)? } else { read_state(&table, scene, names)? };
        // Counting on from the last table keeps a long file's cost in proportion.
        line += table.source.text[counted..table.span.start.max(counted)].matches('\n').count();
        counted = table.span.start.max(counted);
        Ok(Expectation { line, claim })
    };
    root.tables("expect", EXPECTATIONS)?.into_iter().map(read).collect()
}

fn read_who(table: &Table, scene: &Scene) -> Read<String> {
    let cast = scene
        .has_player()
        .then_some(PLAYER)
        .into_iter()
        .chain(scene.creatures.iter().map(|creature| creature.name.as_str()));
    let who = table.get("who", Field::text)?.unwrap_or_else(|| PLAYER.into());
    let mut alike = cast.clone().filter(|name| name.to_lowercase() == who.trim().to_lowercase());
    let only_alike = alike.next().filter(|_| alike.next().is_none());
    match cast.clone().find(|name| *name == who).or(only_alike) {
        Some(name) => Ok(name.into()),
        None if who == PLAYER => Err(table
            .error("this expectation is about the player, but the scene has none")
            .help("add [player], or name a `who` or a `body`")),
        None => Err(table
            .error_at("who", format!("`who` is \"{who}\", but no character has that name"))
            .suggest(&who, cast)),
    }
}

fn read_count(field: Field) -> Read<Bounds> {
    if field.is_list() { field.range(COUNT) } else { field.whole(COUNT).map(|count| count as f64..=count as f64) }
}

/// A time or a span, which must lie within the run.
fn read_span(field: Field, scene: &Scene, is_instant: bool) -> Read<Bounds> {
    let span = if is_instant { field.number(TIME).map(|time| time..=time)? } else { field.range(TIME)? };
    if Seconds(*span.end()).nearest_state() > scene.duration.last_tick() {
        let late = format!("reaches {} s, but the run ends at {} s", span.end(), scene.duration.0);
        return Err(field.error(late).help("raise `duration`, or check an earlier time"));
    }
    Ok(span)
}

fn read_events(table: &Table, scene: &Scene) -> Read<Claim> {
    let kind =
        table.require("event", "\"jump\"", |field| field.choice(event_types().into_iter().map(|kind| (kind, kind))))?;
    let reason =
        table.get("reason", |field| field.choice(Refusal::ALL.iter().map(|&reason| (reason.name(), reason))))?;
    if reason.is_some() && kind != "jump_refused" {
        return Err(table.error_at("reason", "only a refusal has a `reason`").help("set event = \"jump_refused\""));
    }
    let count = table.get("count", read_count)?.unwrap_or(1.0..=f64::INFINITY);
    let during = table.get("during", |field| read_span(field, scene, false))?;
    Ok(Claim::Events { kind, who: read_who(table, scene)?, reason, count, during })
}

fn read_state(table: &Table, scene: &Scene, names: &Names) -> Read<Claim> {
    let mut whens = WHENS.into_iter().filter(|(key, _)| table.has(key));
    let (Some((key, when)), None) = (whens.next(), whens.next()) else {
        return Err(table
            .error("an expectation needs exactly one of `event`, `at`, `always`, `never` and `eventually`")
            .help("for example, `at = 2.0` with `y = [3.9, 4.1]`"));
    };
    let span = table.require(key, "", |field| read_span(field, scene, when == When::At))?;
    let (first, last) = (Seconds(*span.start()).nearest_state(), Seconds(*span.end()).nearest_state());
    let subject = match table.get("body", |field| names.find(field))? {
        Some(_) if table.has("who") => {
            return Err(table
                .error_at("who", "an expectation has a `who` or a `body`, not both")
                .help("remove one of them"));
        }
        Some(index) if scene.bodies[index].remove_at.is_some_and(|time| time.tick() <= first) => {
            return Err(table
                .error_at(key, format!("`{key}` starts after that body's `remove_at`, when it no longer exists"))
                .help("check an earlier time"));
        }
        Some(index) => Subject::Body(index),
        None => Subject::Character(read_who(table, scene)?),
    };
    let mut conditions = Vec::new();
    for (key, quantity) in Quantity::ALL {
        let read = |field: Field| match quantity {
            _ if matches!(subject, Subject::Body(_)) && (quantity.is_flag() || quantity.is_count()) => {
                Err(field.error("belongs to a character, not to a body").help("use `who` in place of `body`"))
            }
            _ if quantity.is_flag() => field.flag().map(|flag| f64::from(flag)..=f64::from(flag)),
            _ if quantity.is_count() => read_count(field),
            _ => field.range(ANY),
        };
        conditions.extend(table.get(key, read)?.map(|range| Condition { key, quantity, range }));
    }
    if conditions.is_empty() {
        return Err(table
            .error_at(key, format!("`{key}` says when, but nothing says what to check"))
            .help("add a range, like `y = [3.9, 4.1]`"));
    }
    Ok(Claim::State { subject, when, states: first..=last, conditions })
}
