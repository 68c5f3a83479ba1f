//! The changes that scripts ask for, and how each is carried out.

use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::SPEED;
use surefoot_script::Data;
use surefoot_time::{Seconds, Tick};

use super::context::Ordered;
use super::{Speech, Thing, kept};
use crate::event::{ActorId, AnyText, EventKind, HappensTo, Who};
use crate::parts::Parts;
use crate::scene::{CharacterDef, Scene};
use crate::sim::{Exit, PlayStatus, Step, index_of, player_of};
use crate::world::BodyKind;

/// A speech bubble stays for this many seconds, and for `LETTER_TIME` more for each of its letters.
const SPEECH_TIME: f64 = 1.5;
const LETTER_TIME: f64 = 0.06;

/// The most different names of `emit` that are remembered as facts for the solver.
const MAX_EMITTED: usize = 64;

#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub enum ScriptEvent {
    Emitted {
        name: AnyText,
    },
    Said {
        text: AnyText,
    },
    Sounded {
        file: AnyText,
    },
    Burst {
        radius: f32,
    },
    /// The player has gone through a door.
    Travelled {
        level: AnyText,
    },
}

impl HappensTo for ScriptEvent {
    fn happens_to(&self) -> Who {
        Who::Level
    }
}

pub(super) enum Command {
    Create(Ordered),
    Remove(Thing),
    MoveTo(Thing, Point),
    /// The number is the axis: 0 for x, and 1 for y.
    SetSpeed(Thing, usize, f32),
    Push(Thing, Vector),
    /// With no damage given, it kills.
    Hurt(ActorId, Option<u32>),
    Heal(ActorId, u32),
    Tune(ActorId, String, Data),
    Untune(ActorId, String),
    /// The run input, and whether to jump.
    Steer(ActorId, Option<f32>, bool),
    SetSwitch(usize, bool),
    /// A value has been kept, which may tune the player.
    Kept(String, Data),
    Report(ScriptEvent, Point),
    Say(Thing, String, Point),
    Show(Thing, String),
    GoTo(Exit, String),
    Finish,
}

fn within_speed_limit(velocity: Vector) -> Vector {
    velocity.map(|speed| speed.clamp(*SPEED.start() as f32, *SPEED.end() as f32))
}

impl Command {
    pub fn apply(self, scene: &Scene, parts: &mut Parts, step: &mut Step) {
        let index = |id, step: &Step| index_of(step.actors, id);
        let feet = player_of(step.actors).map(|player| player.character.feet()).unwrap_or_default();
        let is_playing = step.progress.status == PlayStatus::Playing;
        match self {
            Self::Create(ordered) => create(ordered, scene, parts, step),
            Self::Remove(thing) => remove(thing, parts, step),
            Self::MoveTo(thing, at) => move_to(thing, at, parts, step),
            Self::SetSpeed(thing, axis, speed) => change_velocity(thing, parts, step, |old, _| {
                Some(Vector::from_fn(|it, _| if it == axis { speed } else { old[it] }))
            }),
            Self::Push(thing, impulse) => {
                change_velocity(thing, parts, step, |velocity, mass| Some(velocity + impulse / mass?))
            }
            Self::Hurt(id, damage) => {
                let Some(index) = index(id, step) else { return };
                match damage {
                    Some(damage) => step.hurt(index, damage, None),
                    None => step.kill(index),
                }
                let actor = &mut step.actors[index];
                actor.respawns &= actor.health.left > 0 || actor.is_player() || parts.creatures.always_respawns(id);
            }
            Self::Heal(id, amount) => {
                let health = index(id, step).map(|index| &mut step.actors[index].health).filter(|it| it.left > 0);
                health.into_iter().for_each(|health| health.left = health.left.saturating_add(amount).min(health.max));
            }
            Self::Tune(id, key, value) => {
                index(id, step).into_iter().for_each(|index| step.actors[index].tune(&key, &value, scene, step.world))
            }
            Self::Untune(id, key) => {
                index(id, step).into_iter().for_each(|index| step.actors[index].untune(&key, scene, step.world))
            }
            Self::Steer(id, run, jumps) => parts.creatures.order(id, run, jumps),
            Self::SetSwitch(switch, _) if scene.without.switches.contains(&switch) => {}
            Self::SetSwitch(switch, is_on) => parts.switches.operate(switch, is_on, step),
            Self::Kept(key, value) => player_of(step.actors)
                .into_iter()
                .for_each(|player| kept::apply(&key, &value, player, scene, step.world)),
            Self::Report(event, at) => {
                if let ScriptEvent::Emitted { name: AnyText(Some(name)) } = &event {
                    let emitted = &mut parts.scripts.emitted;
                    emitted.extend((emitted.len() < MAX_EMITTED).then(|| name.clone()));
                }
                step.report(EventKind::own(event), at);
            }
            Self::Say(thing, text, _) if text.is_empty() => _ = parts.scripts.speech.remove(&thing),
            Self::Say(thing, text, at) => {
                let time = Seconds(SPEECH_TIME + LETTER_TIME * text.chars().count() as f64);
                parts.scripts.speech.insert(
                    thing,
                    Speech {
                        text: text.clone(),
                        since: step.clock,
                        until: Tick(step.clock.0 + time.nearest_tick().0),
                        at,
                    },
                );
                step.report(EventKind::own(ScriptEvent::Said { text: AnyText(Some(text)) }), at);
            }
            Self::Show(thing, text) if text.is_empty() => _ = parts.scripts.captions.remove(&thing),
            Self::Show(thing, text) => _ = parts.scripts.captions.insert(thing, text),
            Self::GoTo(..) | Self::Finish if !is_playing => {}
            Self::GoTo(exit, level) => {
                (parts.scripts.exit, step.progress.status) = (Some(exit), PlayStatus::Left);
                step.report(EventKind::own(ScriptEvent::Travelled { level: AnyText(Some(level)) }), feet);
            }
            Self::Finish => {
                let finished = step.progress.finish();
                step.report(finished, feet);
            }
        }
    }
}

fn create(Ordered { thing, template, at }: Ordered, scene: &Scene, parts: &mut Parts, step: &mut Step) {
    parts.scripts.created.insert(thing);
    if let Some(def) = scene.body_template(template) {
        step.world.create(def.created_at(at, step.clock.end()));
        return parts.follow_world(step);
    }
    match scene.creature_templates.get(&template) {
        Some(def) => parts.creatures.create(template, &CharacterDef { at, ..def.clone() }, step),
        None => parts.zones.create(template, at, step),
    }
    parts.scripts.attach(thing, template);
}

fn remove(thing: Thing, parts: &mut Parts, step: &mut Step) {
    parts.scripts.instances.remove(&thing);
    parts.scripts.captions.remove(&thing);
    parts.scripts.speech.retain(|speaker, speech| *speaker != thing || speech.since == step.clock);
    match thing {
        Thing::Level => {}
        Thing::Body(id) => step.world.remove(id),
        Thing::Zone(id) => parts.zones.remove(id, step),
        Thing::Character(id) => index_of(step.actors, id).into_iter().for_each(|index| step.remove_actor(index)),
    }
}

fn move_to(thing: Thing, at: Point, parts: &mut Parts, step: &mut Step) {
    match thing {
        Thing::Level => {}
        Thing::Body(id) => {
            step.world.position_of(id).into_iter().for_each(|from| parts.lifts.shift(id, at - from));
            step.world.move_to(id, at);
        }
        Thing::Zone(id) => parts.zones.get_mut(id).into_iter().for_each(|zone| zone.move_to(at)),
        Thing::Character(id) => {
            let Some(character) = index_of(step.actors, id).map(|index| &mut step.actors[index].character) else {
                return;
            };
            // A load comes along with its carrier.
            let load =
                character.carried().and_then(|it| step.world.body_of(it)).map(|it| (it.id, it.at() - character.feet()));
            load.into_iter().for_each(|(load, offset)| step.world.move_to(load, at + offset));
            step.world.teleport(character, at);
        }
    }
}

/// `change` is given the thing's velocity, and its mass if a push can move it.
fn change_velocity(
    thing: Thing,
    parts: &mut Parts,
    step: &mut Step,
    change: impl Fn(Vector, Option<f32>) -> Option<Vector>,
) {
    let change = |velocity, mass| change(velocity, mass).map(within_speed_limit);
    match thing {
        Thing::Level => {}
        Thing::Body(id) => {
            let Some(body) = step.world.body(id) else { return };
            let is_kinematic = body.def.kind == BodyKind::Moving;
            let Some(velocity) = change(body.velocity(), body.can_move().then_some(body.def.mass)) else { return };
            is_kinematic.then(|| step.world.set_in_motion(id));
            step.world.set_velocity(id, velocity);
        }
        Thing::Zone(id) => parts
            .zones
            .get_mut(id)
            .into_iter()
            .for_each(|it| it.velocity = change(it.velocity, None).unwrap_or(it.velocity)),
        Thing::Character(id) => {
            let Some(character) = index_of(step.actors, id).map(|index| &mut step.actors[index].character) else {
                return;
            };
            let velocity = change(character.velocity(), Some(character.tuning().mass));
            velocity.into_iter().for_each(|velocity| character.knock_back(&mut step.world.physics, velocity));
        }
    }
}
