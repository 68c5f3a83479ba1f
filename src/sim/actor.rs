//! A character with a name and a place to start from.

use std::sync::Arc;

use super::{Event, EventKind};
use crate::creature::{Goal, Mind};
use crate::physics::{Point, Vector};
use crate::scene::CharacterDef;
use crate::time::{Seconds, Tick};
use crate::world::World;
use crate::{Character, TuningError};

/// A leader has reached a place on its route within this, and goes on once the player is within the second.
const ARRIVED: f32 = 0.7;
const IN_TOW: f32 = 6.0;

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub name: Arc<str>,
    pub character: Character,
    /// `None` for the player.
    pub mind: Option<Mind>,
    pub start: Point,
    /// What is left of the way along which it leads the player, last place first.
    pub route: Vec<Point>,
    /// The way it last tried to run, from -1 to 1.
    pub run: f32,
}

impl Actor {
    pub(super) fn spawn(
        world: &mut World,
        name: &str,
        def: &CharacterDef,
        mind: Option<Mind>,
    ) -> Result<Self, TuningError> {
        let mut character = world.add_character(def.tuning.clone(), def.at)?;
        if def.velocity != Vector::zeros() {
            character.knock_back(&mut world.physics, def.velocity);
        }
        Ok(Self { name: name.into(), character, mind, start: def.at, route: Vec::new(), run: 0.0 })
    }

    /// The place on its route to make for, if it leads.
    pub(super) fn lead(&mut self, player: Option<Point>) -> Option<Goal> {
        let feet = self.character.feet();
        let is_followed = player.is_none_or(|player| (player.x - feet.x).abs() < IN_TOW);
        if self.route.len() > 1 && self.character.is_grounded() && is_followed {
            self.route.pop_if(|place| (*place - feet).norm() < ARRIVED);
        }
        self.route.last().map(|&at| Goal { at, within: ARRIVED / 3.0 })
    }

    pub(super) fn event(&self, kind: EventKind, time: Seconds) -> Event {
        Event { kind, who: self.name.clone(), time, at: self.character.feet() }
    }

    pub(super) fn finish_tick(&mut self, world: &mut World, tick: Tick, events: &mut Vec<Event>) {
        for event in self.character.after_step(&mut world.physics) {
            events.push(match event {
                crate::Event::Jump => self.event(EventKind::Jump, tick.start()),
                crate::Event::Land { speed } => self.event(EventKind::Land { speed }, tick.start()),
                crate::Event::JumpRefused { reason, waited } => {
                    let pressed = (tick.start() - Seconds(waited.into())).nearest_state().end();
                    self.event(EventKind::JumpRefused { reason, pressed }, tick.start())
                }
            });
        }
        if self.character.feet().y + self.character.tuning().size.y < world.abyss {
            events.push(self.event(EventKind::Died, tick.start()));
            self.character.teleport(&mut world.physics, self.start);
        }
    }
}
