//! The context that parts and modes get during a tick.

use std::collections::BTreeMap;

use surefoot_controller::{Actions, Intent};
use surefoot_physics::Point;
use surefoot_time::Tick;

use super::{Actor, CharacterState, Hostility, Input, PlayStatus, Progress, Signals, player_of};
use crate::PLAYER;
use crate::event::{ActorId, Event, EventKind};
use crate::modes::Rules;
use crate::world::World;

/// A point to head for, and the distance from it at which to stop.
#[derive(Clone, Copy, Debug)]
pub struct FollowTarget {
    pub at: Point,
    pub within: f32,
}

pub struct Step<'a> {
    /// The stage's own time, which is rewound when a checkpoint is restored.
    pub clock: Tick,
    /// The tick's input. A mode may change it before the player acts.
    pub input: Input,
    pub actions: Actions,
    pub world: &'a mut World,
    pub actors: &'a mut Vec<Actor>,
    pub signals: &'a mut Signals,
    pub progress: &'a mut Progress,
    pub events: Vec<Event>,
    /// The player's state. It is `None` during `before_step`.
    pub player: Option<CharacterState>,
    /// Input that the mode gives to followers in place of their own steering.
    pub follower_inputs: BTreeMap<ActorId, Intent>,
    /// The index of the checkpoint zone that was activated in this tick.
    pub checkpoint_zone: Option<usize>,
    pub(super) uses_checkpoints: bool,
}

impl Step<'_> {
    /// Reports an event under the player's name.
    pub fn report(&mut self, kind: EventKind, at: Point) {
        self.events.push(Event {
            kind,
            actor: ActorId::PLAYER,
            who: PLAYER.into(),
            time: self.progress.tick.start(),
            at,
        });
    }

    pub(super) fn has_died(&self, actor: &Actor) -> bool {
        self.events.iter().any(|event| event.kind == EventKind::Died && event.actor == actor.id)
    }

    /// In a level, stops play if the player has died in this tick.
    pub(crate) fn end_life(&mut self) {
        let has_died = self.actors.first().is_some_and(|actor| actor.is_player() && self.has_died(actor));
        if has_died && self.uses_checkpoints && self.progress.status == PlayStatus::Playing {
            self.progress.die();
        }
    }

    pub(crate) fn remove_actor(&mut self, index: usize) {
        self.world.remove_character(self.actors.remove(index).character);
    }

    pub(super) fn find_player(&mut self, rules: &dyn Rules) {
        self.player = player_of(self.actors).map(|player| player.character_state()).or_else(|| rules.character_state());
    }

    /// Respawns enemies that are near the player's spawn point, where they would kill the player again and again.
    fn respawn_nearby_enemies(&mut self) {
        let Some((player, others)) = self.actors.split_first_mut() else { return };
        for enemy in others.iter_mut().filter(|it| it.hostility == Hostility::Hostile && !it.is_waiting && it.respawns)
        {
            if (enemy.character.feet() - player.start).norm() < enemy.character.tuning().run_speed + 2.0
                && enemy.respawn(self.world)
            {
                self.events.push(enemy.event(EventKind::Respawned, self.progress.tick.start()));
            }
        }
    }

    /// In a level, a dead player waits for a checkpoint to be restored. Any other dead character respawns once that is
    /// safe, or else leaves the level.
    pub(crate) fn respawn_dead(&mut self) {
        if !self.uses_checkpoints && self.events.iter().any(|event| event.kind == EventKind::Died && event.is_players())
        {
            self.respawn_nearby_enemies();
        }
        self.end_life();
        while let Some(index) = self.actors.iter().position(|actor| !actor.respawns && self.has_died(actor)) {
            self.remove_actor(index);
        }
        for index in 0..self.actors.len() {
            let (has_died, actor) = (self.has_died(&self.actors[index]), &mut self.actors[index]);
            let has_checkpoint = self.uses_checkpoints && actor.is_player();
            if !has_checkpoint && (has_died || actor.is_waiting) && actor.respawn(self.world) {
                self.events.push(actor.event(EventKind::Respawned, self.progress.tick.start()));
            }
        }
    }
}
