//! An actor: a character with a name and a spawn point.

use std::sync::Arc;

use serde::Serialize;
use surefoot_controller::{Actions, Character, Event as ControllerEvent, Intent, TuningError};
use surefoot_physics::{Point, Vector};
use surefoot_script::Values;
use surefoot_time::{Seconds, Tick};

use super::Health;
use crate::event::{ActorId, Event, EventKind, JunkName};
use crate::scene::CharacterDef;
use crate::world::{BodyKind, World};

/// Metres round a spawn point that must be free of harmful bodies. Raising it makes respawns wait more often.
const SPAWN_CLEARANCE: f32 = 0.05;

#[derive(Clone, Debug, Serialize)]
pub struct Actor {
    pub id: ActorId,
    pub name: Arc<str>,
    #[serde(serialize_with = "memory")]
    pub character: Character,
    pub start: Point,
    /// The last run input, from -1 to 1.
    pub run: f32,
    pub hostility: Hostility,
    /// Whether the actor has died, and is out of the world until its spawn point is safe.
    pub is_waiting: bool,
    pub health: Health,
    /// Whether the actor comes back after a death, rather than leaving the level.
    pub(crate) respawns: bool,
    /// The tuning keys that scripts have changed, with their values.
    pub tuned: Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Hostility {
    Harmless,
    Hostile,
    KnockedOut,
}

fn memory<S: serde::Serializer>(character: &Character, out: S) -> Result<S::Ok, S::Error> {
    character.hashed_state().serialize(out)
}

pub fn player_of(actors: &mut [Actor]) -> Option<&mut Actor> {
    actors.first_mut().filter(|actor| actor.is_player())
}

/// The index of the actor with this id. Actors are in the order of their ids.
pub fn index_of(actors: &[Actor], id: ActorId) -> Option<usize> {
    actors.binary_search_by_key(&id, |actor| actor.id).ok()
}

impl Actor {
    pub(crate) fn spawn(id: ActorId, world: &mut World, def: &CharacterDef) -> Result<Self, TuningError> {
        let mut character = world.add_character(def.tuning.clone(), def.at)?;
        if def.velocity != Vector::zeros() {
            character.launch(&mut world.physics, def.velocity);
        }
        Ok(Self {
            id,
            name: def.name.clone(),
            character,
            start: def.at,
            run: 0.0,
            hostility: Hostility::Harmless,
            is_waiting: false,
            health: Health::full(def.health),
            respawns: true,
            tuned: Values::new(),
        })
    }

    pub fn is_player(&self) -> bool {
        self.id == ActorId::PLAYER
    }

    /// The middle of the body.
    pub fn centre(&self) -> Point {
        self.character.feet() + Vector::y() * self.character.tuning().size.y / 2.0
    }

    pub fn steer(&mut self, world: &mut World, intent: Intent, actions: Actions) {
        self.run = intent.run;
        if !self.is_waiting {
            world.steer(&mut self.character, intent, actions);
        }
    }

    /// Whether the actor stands on a body that is nearly still, and that will not vanish, hurt or launch it.
    pub(crate) fn is_on_safe_ground(&self, world: &World) -> bool {
        let support = self.character.footing().support.and_then(|floor| world.body_of(floor));
        support.is_some_and(|body| body.def.is_safe_ground && body.velocity().norm() < 0.1)
    }

    /// Tries to respawn, and returns whether it did. The actor waits while a harmful body is at or below its spawn
    /// point, or while a moving body is in the way.
    pub(super) fn respawn(&mut self, world: &mut World) -> bool {
        let size = self.character.tuning().size;
        let floor =
            world.floor_below(self.start + Vector::y() * SPAWN_CLEARANCE, size, self.start.y - world.kill_plane);
        let fall = floor.map_or(0.0, |floor| (self.start.y - floor).max(0.0));
        let room = size + Vector::new(2.0 * SPAWN_CLEARANCE, 2.0 * SPAWN_CLEARANCE + fall);
        let is_harmful =
            world.overlapping(self.start - Vector::y() * (fall + SPAWN_CLEARANCE), room).iter().any(|it| it.def.hurts);
        // The player does not wait for a moving body, since a door may stay shut for ever. They are pushed out instead.
        let inside =
            world.overlapping(self.start + Vector::y() * SPAWN_CLEARANCE, size.add_scalar(-2.0 * SPAWN_CLEARANCE));
        let is_blocked =
            !self.is_player() && inside.iter().any(|it| it.def.kind == BodyKind::Moving && !it.def.material.one_way);
        (self.is_waiting, self.health) = (is_harmful || is_blocked, Health::full(self.health.max));
        world.physics.bodies[self.character.body()].set_enabled(!self.is_waiting);
        match self.is_waiting {
            true => self.character.stop_in_air(&mut world.physics),
            false => world.teleport(&mut self.character, world.on_top_of_junk(self.start, size).unwrap_or(self.start)),
        }
        !self.is_waiting
    }

    pub fn event(&self, kind: EventKind, time: Seconds) -> Event {
        Event { kind, actor: self.id, who: self.name.clone(), time, at: self.character.feet() }
    }

    pub(super) fn sense(&mut self, world: &mut World, tick: Tick, events: &mut Vec<Event>) {
        for event in self.character.after_step(&mut world.physics) {
            let name_of = |collider| JunkName(world.body_of(collider).and_then(|junk| junk.def.name.clone()));
            events.push(match event {
                ControllerEvent::Jump => self.event(
                    EventKind::Jump { kind: self.character.last_jump(), decided_by: self.character.jumped_by() },
                    tick.start(),
                ),
                ControllerEvent::Land { speed } => self.event(EventKind::Land { speed }, tick.start()),
                ControllerEvent::Dash => self.event(EventKind::Dash, tick.start()),
                ControllerEvent::Grabbed { collider } => {
                    self.event(EventKind::Grabbed { body: name_of(collider) }, tick.start())
                }
                ControllerEvent::Released { collider, thrown } => {
                    self.event(EventKind::Released { body: name_of(collider), thrown }, tick.start())
                }
                ControllerEvent::JumpRefused { reason, waited } => {
                    let pressed = (tick.start() - Seconds(waited.into())).nearest_tick().end();
                    self.event(EventKind::JumpRefused { reason, pressed }, tick.start())
                }
                _ => continue,
            });
        }
        if self.character.feet().y + self.character.tuning().size.y < world.kill_plane {
            events.push(self.event(EventKind::Died, tick.start()));
            world.teleport(&mut self.character, self.start);
        }
    }
}
