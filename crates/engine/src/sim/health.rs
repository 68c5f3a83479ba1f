//! Health, damage, knock-back, and the moment of safety that follows a hit.

use serde::Serialize;
use surefoot_physics::Vector;
use surefoot_time::{Seconds, Tick};

use super::{PlayStatus, Step};
use crate::event::EventKind;

/// How long a character that has been hurt cannot be hurt again.
const SAFE_TIME: Seconds = Seconds(1.0);

/// The velocity of a knock-back, away from the cause and upward. Raising it knocks characters off wider ledges.
const KNOCK_BACK: Vector = Vector::new(5.0, 8.0);

/// Seconds after a knock-back in which steering is ignored. Lowering it lets a held key cancel the knock-back.
const STAGGER_TIME: f32 = 0.25;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Health {
    pub left: u32,
    pub max: u32,
    safe_until: Tick,
}

impl Health {
    pub fn full(max: u32) -> Self {
        Self { left: max, max, safe_until: Tick(0) }
    }

    /// Whether the character was hurt so lately that it cannot be hurt at the stage's time `clock`.
    pub fn is_safe(&self, clock: Tick) -> bool {
        clock < self.safe_until
    }
}

impl Step<'_> {
    fn can_be_harmed(&self, actor: usize) -> bool {
        let actor = &self.actors[actor];
        let is_spared = self.progress.status != PlayStatus::Playing || self.input.assists.no_harm;
        !(self.has_died(actor) || actor.is_waiting || (actor.is_player() && is_spared))
    }

    /// Kills an actor whatever its health, with the same consequences as a fall out of the world.
    pub fn kill(&mut self, actor: usize) {
        if self.can_be_harmed(actor) {
            self.actors[actor].health.left = 0;
            self.events.push(self.actors[actor].event(EventKind::Died, self.progress.tick.start()));
        }
    }

    /// Takes health from an actor. With a direction `away` from the cause, a survivor is knocked back.
    pub fn hurt(&mut self, index: usize, damage: u32, away: Option<Vector>) {
        if !self.can_be_harmed(index) || self.actors[index].health.is_safe(self.clock) {
            return;
        }
        let actor = &mut self.actors[index];
        let left = actor.health.left.saturating_sub(damage);
        actor.health = Health { left, safe_until: Tick(self.clock.0 + SAFE_TIME.nearest_tick().0), ..actor.health };
        // A character with one heart just dies.
        if actor.health.max > 1 || left > 0 {
            self.events.push(actor.event(EventKind::Hurt { health: left }, self.progress.tick.start()));
        }
        if left == 0 {
            self.kill(index);
        } else if let Some(away) = away {
            let side = if away.x.abs() > 0.1 * away.norm() { away.x.signum() } else { -actor.character.facing() };
            let rise = if away.y < -away.x.abs() { 0.0 } else { KNOCK_BACK.y };
            actor.character.knock_back(&mut self.world.physics, Vector::new(side * KNOCK_BACK.x, rise));
            actor.character.lock_steering(STAGGER_TIME);
        }
    }
}
