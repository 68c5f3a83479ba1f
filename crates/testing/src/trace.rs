//! Writes the trace of a run, with one line of JSON for each tick.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;
use surefoot_engine::PLAYER;
use surefoot_engine::event::Event;
use surefoot_engine::sim::{Actor, CharacterState, Simulation};
use surefoot_physics::Vector;

#[derive(Serialize)]
struct Line<'a> {
    tick: u64,
    time: f64,
    hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<TracedCharacter>,
    events: Vec<Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    creatures: BTreeMap<Cow<'a, str>, TracedCharacter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bodies: Option<BTreeMap<Cow<'a, str>, BodyState>>,
}

#[derive(Serialize)]
struct TracedCharacter {
    at: [f64; 2],
    velocity: [f64; 2],
    wide: usize,
    narrow: usize,
    can_jump: bool,
    grounded: bool,
    /// It is left out for a character whose full health is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<u32>,
}

#[derive(Serialize)]
struct BodyState {
    at: [f64; 2],
    angle: f64,
    velocity: [f64; 2],
}

/// Widens a vector to `f64`, so that a JSON reader with 64-bit numbers gets the exact value.
fn exact(vector: Vector) -> [f64; 2] {
    [vector.x.into(), vector.y.into()]
}

fn traced(state: CharacterState, actor: Option<&Actor>) -> TracedCharacter {
    let CharacterState { at, velocity, wide, narrow, can_jump, grounded, health } = state;
    let health = actor.is_some_and(|actor| actor.health.max > 1).then_some(health);
    TracedCharacter { at: exact(at.coords), velocity: exact(velocity), wide, narrow, can_jump, grounded, health }
}

/// Things that were created from one template share its name, so the second is written `name 2`, and so on.
fn numbered<'a, T>(things: impl Iterator<Item = (&'a str, T)>) -> BTreeMap<Cow<'a, str>, T> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let number = |(name, state): (&'a str, T)| match *counts.entry(name).and_modify(|count| *count += 1).or_insert(1) {
        1 => (name.into(), state),
        count => (format!("{name} {count}").into(), state),
    };
    things.map(number).collect()
}

pub fn write_trace_line(out: &mut dyn Write, sim: &Simulation, events: &[Event], with_bodies: bool) -> io::Result<()> {
    let named_bodies = sim.stage.world.bodies().filter_map(|body| {
        let name = body.def.name.as_deref()?;
        Some((
            name,
            BodyState { at: exact(body.at().coords), angle: body.angle().into(), velocity: exact(body.velocity()) },
        ))
    });
    let creatures = sim.stage.actors.iter().filter(|actor| !actor.is_player());
    let line = Line {
        tick: sim.tick().0,
        time: sim.tick().end().0,
        hash: format!("{:016x}", sim.hash()),
        player: sim.character_state(PLAYER).map(|state| traced(state, sim.player())),
        events: events.iter().map(Event::describe).collect(),
        creatures: numbered(creatures.map(|actor| (&*actor.name, traced(actor.character_state(), Some(actor))))),
        bodies: with_bodies.then(|| numbered(named_bodies)),
    };
    serde_json::to_writer(&mut *out, &line)?;
    out.write_all(b"\n")
}
