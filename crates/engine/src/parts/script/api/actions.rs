//! Creating things, and acting on them.

use rhai::Dynamic;
use surefoot_controller::Tuning;
use surefoot_physics::{Point, Vector};
use surefoot_script::limits::charge;
use surefoot_script::{Api, Data, Handle, Outcome, number};

use super::things::Seen;
use super::{point, unknown};
use crate::event::ActorId;
use crate::parts::body::MAX_COINCIDENT_JUNK;
use crate::parts::creature::MAX_CREATURES;
use crate::parts::script::command::Command;
use crate::parts::script::context::{self, Ordered, Queue};
use crate::parts::script::{Thing, kept};
use crate::scene::templates::Makes;
use crate::sim::Simulation;
use crate::world::{BodyDef, BodyId, BodyKind};

/// The most things that scripts may have created, and that still exist.
pub(crate) const MAX_CREATED: usize = 2_000;

/// The operations that reading a tuning key counts as. It is parsed as a line of a file is.
pub(super) const TUNING_COST: usize = 500;

fn send(command: Command) -> Outcome<()> {
    context::with(|_, queue| queue.push(command))
}

/// Sends a command to a character. On any other thing, it does nothing.
fn send_to_character(it: Handle, command: impl FnOnce(ActorId) -> Command) -> Outcome<()> {
    if let Thing::Character(id) = it.into() { send(command(id)) } else { Ok(()) }
}

/// Refuses to put junk where much junk already is. Every pair of them would be a contact.
fn check_crowding(def: Option<&BodyDef>, at: Point, sim: &Simulation, queue: &Queue) -> Outcome<()> {
    let Some(reach) = def.filter(|def| def.kind == BodyKind::Junk).map(|def| def.shape.radius() / 2.0) else {
        return Ok(());
    };
    let sent = queue.commands.iter().filter_map(|command| match command {
        Command::Create(Ordered { thing: Thing::Body(_), at, .. }) | Command::MoveTo(Thing::Body(_), at) => Some(*at),
        _ => None,
    });
    charge(queue.commands.len() / 16);
    let places = sim.stage.world.near(at, reach).map(|body| body.at()).chain(sent);
    match places.filter(|place| (place - at).amax() < reach).count() < MAX_COINCIDENT_JUNK {
        true => Ok(()),
        false => {
            Err(format!("more than the limit of {MAX_COINCIDENT_JUNK} junk bodies would be in much the same place")
                .into())
        }
    }
}

fn create(name: &str, x: Dynamic, y: Dynamic) -> Outcome<Handle> {
    let at = point(&x, &y)?;
    context::with(|sim, queue| {
        let (stage, template) =
            (&sim.stage, sim.scene.template_named(name).ok_or_else(|| unknown("create", name, sim))?);
        let makes_of = |template: crate::world::TemplateId| sim.scene.templates[template.0].makes;
        let earlier = queue.ordered.iter().filter(|it| makes_of(it.template) == makes_of(template)).count();
        let thing = match makes_of(template) {
            Makes::Body => Thing::Body(BodyId(stage.world.next_id().0 + earlier as u64)),
            Makes::Zone => Thing::Zone(stage.parts.zones.next_id() + earlier),
            Makes::Creature if stage.actors.len() - usize::from(sim.player().is_some()) + earlier >= MAX_CREATURES => {
                return Err(format!("there would be more than the limit of {MAX_CREATURES} creatures").into());
            }
            Makes::Creature => Thing::Character(ActorId(stage.parts.creatures.next_id().0 + earlier as u32)),
        };
        if stage.parts.scripts.created.len() + queue.ordered.len() >= MAX_CREATED {
            return Err(
                format!("there would be more than the limit of {MAX_CREATED} created things; remove some").into()
            );
        }
        check_crowding(sim.scene.body_template(template).map(|def| &**def), at, sim, queue)?;
        queue.push(Command::Create(Ordered { thing, template, at }))?;
        queue.ordered.push(Ordered { thing, template, at });
        Ok(thing.into())
    })
}

fn set_speed(it: Handle, axis: usize, speed: &Dynamic) -> Outcome<()> {
    let speed = number(speed, ["vx", "vy"][axis])?;
    context::with(|sim, queue| {
        if Seen::new(it, sim, queue).body().is_some_and(|def| def.kind == BodyKind::Fixed) {
            return Err("a fixed body cannot be given a speed; give it kind = \"moving\" or kind = \"junk\"".into());
        }
        queue.push(Command::SetSpeed(it.into(), axis, speed))
    })
}

fn amount(value: &Dynamic) -> Outcome<u32> {
    let amount = number(value, "n")?;
    (amount >= 0.0)
        .then_some(amount.ceil() as u32)
        .ok_or_else(|| format!("`n` is {amount}, but cannot be negative").into())
}

fn tune(it: Handle, key: &str, value: Dynamic) -> Outcome<()> {
    let Thing::Character(id) = it.into() else { return Err("only a character can be tuned".into()) };
    if value.is_unit() {
        charge(TUNING_COST);
        return send(Command::Untune(id, key.into()));
    }
    let value = Data::from_script(&value).map_err(|clause| format!("the value {clause}"))?;
    context::with(|sim, queue| {
        if Thing::Character(id).actor(sim).is_none_or(|actor| actor.tuned.get(key) != Some(&value)) {
            charge(TUNING_COST);
            kept::retuned(Tuning::default(), key, &value)?;
        }
        queue.push(Command::Tune(id, key.into(), value))
    })
}

fn steer(it: Handle, run: Option<f32>, jumps: bool) -> Outcome<()> {
    match it.into() {
        Thing::Character(id) if id != ActorId::PLAYER => send(Command::Steer(id, run, jumps)),
        _ => Err("only a creature can be told to run or jump".into()),
    }
}

pub(super) fn declare(api: &mut Api) {
    api.setter("vx", |it, speed| set_speed(it, 0, &speed));
    api.setter("vy", |it, speed| set_speed(it, 1, &speed));
    api.group("To change things");
    api.function("create(template, x, y)", "It adds a thing from a template, and gives that thing.", create);
    api.function("it.remove()", "It takes the thing away, with its script.", |it: Handle| match it.into() {
        Thing::PLAYER => Err("the player cannot be removed; use `hurt`".into()),
        thing => send(Command::Remove(thing)),
    });
    api.function(
        "it.move_to(x, y)",
        "It teleports the thing. A character arrives at rest, with what it carries.",
        |it: Handle, x: Dynamic, y: Dynamic| {
            let at = point(&x, &y)?;
            context::with(|sim, queue| {
                check_crowding(Seen::new(it, sim, queue).body(), at, sim, queue)?;
                queue.push(Command::MoveTo(it.into(), at))
            })
        },
    );
    api.function(
        "it.push(x, y)",
        "It gives junk or a character an impulse, in kg·m/s.",
        |it: Handle, x: Dynamic, y: Dynamic| {
            send(Command::Push(it.into(), Vector::new(number(&x, "x")?, number(&y, "y")?)))
        },
    );
    api.function(
        "it.hurt(n)",
        "It takes health from a character, who is then safe for a second.",
        |it: Handle, n: Dynamic| {
            amount(&n).and_then(|damage| {
                if damage == 0 { Ok(()) } else { send_to_character(it, |id| Command::Hurt(id, Some(damage))) }
            })
        },
    );
    api.function("it.kill()", "It kills a character, whatever its health or safety.", |it: Handle| {
        send_to_character(it, |id| Command::Hurt(id, None))
    });
    api.function("it.heal(n)", "It gives health back, up to the character's full health.", |it: Handle, n: Dynamic| {
        amount(&n).and_then(|amount| send_to_character(it, |id| Command::Heal(id, amount)))
    });
    api.function("it.tune(key, value)", "It changes one of a character's tuning keys, or its full `health`. `()` gives a tuning key back its own value.", tune);
    api.function(
        "it.run(direction)",
        "It makes a creature run for one tick, from -1 for left to 1 for right.",
        |it: Handle, to: Dynamic| steer(it, Some(number(&to, "direction")?), false),
    );
    api.function("it.jump()", "It presses a creature's jump button.", |it: Handle| steer(it, None, true));
}
