//! Reads `[beat]`.

mod chart;
mod music;

use super::Scene;
use super::limits::{Bounds, TIME};
use super::reader::{Field, Read, Table};
use crate::beat::{BeatDef, Beats, Flight, GroundLine, Jumping, Pace, Tempo};

const KEYS: &[&str] = &[
    "bpm",
    "metres_per_beat",
    "jump_height",
    "jump_length",
    "early_jump",
    "flight",
    "ground",
    "steps_per_beat",
    "chart",
    "change",
    "music",
    "music_offset",
];

pub(super) const BPM: Bounds = 10.0..=1_000.0;
pub(super) const METRES_PER_BEAT: Bounds = 0.1..=100.0;
pub(super) const JUMP_HEIGHT: Bounds = 0.1..=100.0;
pub(super) const JUMP_LENGTH: Bounds = 0.05..=16.0;
pub(super) const BEAT: Bounds = 0.0..=100_000.0;
const GROUND_BEAT: Bounds = -1_000.0..=100_000.0;
const HEIGHT: Bounds = -10_000.0..=10_000.0;
pub(super) const GROUND_POINTS: usize = 100_000;
pub(super) const CHANGES: usize = 2_000;

pub(super) const FLIGHTS: [(&str, Flight); 2] = [("arc", Flight::Arc), ("fixed-velocity", Flight::FixedVelocity)];

/// Reads `[beat]` into `scene`, whose other tables, bar its expectations, are already read.
pub(super) fn read(root: &Table, scene: &mut Scene) -> Read<()> {
    let Some(table) = root.table("beat")? else { return Ok(()) };
    table.only(KEYS)?;
    if root.has("player") {
        return Err(root
            .error_at("player", "a beat level has no `[player]`: its runner starts by itself at x = 0")
            .help("remove [player]; the runner's jump is set under [beat]"));
    }
    let ground = table.get("ground", read_ground)?.unwrap_or_default();
    let def = BeatDef::new(read_tempo(&table)?, ground, read_jumping(&table)?, chart::read(&table)?);
    if let Some(end) = def.end.map(|end| def.tempo.time_at(end)) {
        if !TIME.contains(&end.0) {
            return Err(table
                .error_at("chart", format!("`chart` lasts {:.0} s, and the limit is {} s", end.0, TIME.end()))
                .help("shorten it, or raise `bpm` or `steps_per_beat`"));
        }
        if !root.has("duration") {
            scene.duration = end.tick().end();
        }
    }
    scene.music = music::read(&table)?;
    scene.unbeatable = table.get("chart", |field| Ok(chart::explain_flaw(field, &table, &def)))?.flatten();
    scene.beat = Some(def.into());
    Ok(())
}

/// Refuses a chart that cannot be beaten. Such a chart still loads, so that it can be tried.
pub(crate) fn check_beatable(scene: &Scene) -> Read<()> {
    scene.unbeatable.clone().map_or(Ok(()), Err)
}

fn read_pace(table: &Table, before: Pace) -> Read<Pace> {
    let metres_per_beat = table.get("metres_per_beat", |field| field.number(METRES_PER_BEAT))?;
    Ok(Pace {
        bpm: table.get("bpm", |field| field.number(BPM))?.unwrap_or(before.bpm),
        metres_per_beat: metres_per_beat.unwrap_or(before.metres_per_beat),
    })
}

fn read_tempo(table: &Table) -> Read<Tempo> {
    let mut pace = read_pace(table, Pace { bpm: 120.0, metres_per_beat: 3.0 })?;
    let mut tempo = Tempo::new(pace);
    let mut last = None;
    for change in table.tables("change", CHANGES)? {
        change.only(&["at", "bpm", "metres_per_beat"])?;
        let beat = change.require("at", "16", |field| in_order(field, field.number(BEAT)?, &mut last, "changes"))?;
        pace = read_pace(&change, pace)?;
        tempo.change(beat, pace);
    }
    Ok(tempo)
}

fn read_ground(field: Field) -> Read<GroundLine> {
    let mut last = None;
    let read_point = |point: Field| {
        let [beat, height] = point.two()?;
        Ok((in_order(point, beat.number(GROUND_BEAT)?, &mut last, "ground points")?, height.number(HEIGHT)?))
    };
    let points = field.list(GROUND_POINTS, "[[0, 0.0], [4, 0.0], [6, 1.5]]")?;
    points.into_iter().map(read_point).collect::<Read<_>>().map(GroundLine::new)
}

/// Refuses a `beat` that is not after the `last`.
fn in_order(field: Field, beat: f64, last: &mut Option<f64>, things: &str) -> Read<Beats> {
    match last.replace(beat) {
        Some(last) if beat < last + 1e-6 => Err(field
            .error(format!("is out of order: beat {beat} is listed after beat {last}"))
            .help(format!("list {things} by rising beat, with no beat twice"))),
        _ => Ok(Beats(beat)),
    }
}

fn read_jumping(table: &Table) -> Read<Jumping> {
    let length = table.get("jump_length", |field| field.number(JUMP_LENGTH))?.unwrap_or(0.9);
    let early = table.get("early_jump", |field| match field.number(0.0..=*JUMP_LENGTH.end())? {
        early if early < length => Ok(early),
        early => Err(field
            .error(format!("is {early}, but a whole jump lasts only {length} beats"))
            .help("make it less than `jump_length`")),
    })?;
    Ok(Jumping {
        height: table.get("jump_height", |field| field.number(JUMP_HEIGHT))?.unwrap_or(2.0),
        length: Beats(length),
        early: Beats(early.unwrap_or(if length > 0.3 { 0.3 } else { length / 3.0 })),
        flight: table.get("flight", |field| field.choice(FLIGHTS))?.unwrap_or(Flight::Arc),
    })
}
