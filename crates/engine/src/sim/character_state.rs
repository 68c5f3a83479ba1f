//! A character's state, as traces, expectations and drawing code see it.

use surefoot_physics::{Point, Vector};

use super::{Actor, Simulation};
use crate::PLAYER;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CharacterState {
    pub at: Point,
    pub velocity: Vector,
    pub wide: usize,
    pub narrow: usize,
    pub can_jump: bool,
    pub grounded: bool,
    pub health: u32,
}

impl Actor {
    pub fn character_state(&self) -> CharacterState {
        let character = &self.character;
        CharacterState {
            at: character.feet(),
            velocity: character.velocity(),
            wide: character.footing().wide.len(),
            narrow: character.footing().narrow.len(),
            can_jump: character.can_jump(),
            grounded: character.is_grounded(),
            health: self.health.left,
        }
    }
}

impl Simulation {
    /// The state of the character called `who`.
    pub fn character_state(&self, who: &str) -> Option<CharacterState> {
        let own = || self.stage.game.character_state().filter(|_| who == PLAYER);
        self.stage.actors.iter().find(|actor| &*actor.name == who).map(Actor::character_state).or_else(own)
    }
}
