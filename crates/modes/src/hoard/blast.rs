//! The super jump, which holds a constant upward speed and smashes junk until there is none overhead.

use surefoot_controller::Character;
use surefoot_engine::event::{JunkName, LookName};
use surefoot_engine::world::{Body, BodyKind, World};
use surefoot_physics::Vector;
use surefoot_time::DT;

use super::rain::Rain;
use super::{HoardEvent, TickEvents};

/// Upward speed in m/s. Raising it also lengthens the coast after the player leaves the pile.
const SPEED: f32 = 18.0;

/// Seconds for which the speed is held with nothing overhead. With the coast after it, the rise is about 6 m.
const FOLLOW_THROUGH: f32 = 0.12;

/// Metres beside and above the body within which junk is smashed. With less, junk can stop the jump.
/// With more, the hole is wider.
const SMASH_MARGIN: Vector = Vector::new(0.15, 0.5);

/// Metres above the head within which junk keeps the jump going. With less, it can end in a hollow inside the pile.
const COVER_RANGE: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(super) struct Blast {
    /// Seconds since there was junk overhead, or since the jump began.
    pub clear_time: f32,
    has_begun: bool,
}

impl Blast {
    /// Smashes junk and sets the player's velocity for one tick. Returns whether the super jump continues.
    pub fn drive(&mut self, world: &mut World, rain: &Rain, player: &mut Character, events: &mut TickEvents) -> bool {
        let (size, velocity) = (player.tuning().size, player.velocity());
        let centre = player.feet() + Vector::y() * size.y / 2.0;
        let above = |height: f32| {
            let found = world.overlapping(centre, Vector::new(size.x + 2.0 * SMASH_MARGIN.x, size.y / 2.0 + height));
            found.into_iter().filter(|body| body.def.kind == BodyKind::Junk)
        };
        let is_covered = above(COVER_RANGE).any(|body| rain.falls.iter().all(|fall| fall.body != Some(body.id)));
        let smashed = |body: Body| (body.id, body.def.clone(), body.at());
        let smashed: Vec<_> = above(SMASH_MARGIN.y).map(smashed).collect();
        let is_stopped = self.has_begun && velocity.y < 1.0 && smashed.is_empty();
        for (id, def, at) in smashed {
            world.remove(id);
            let (piece, body) = (LookName::of(&def), JunkName(def.name.clone()));
            events.push((HoardEvent::Smashed { piece, body }, at));
        }
        self.clear_time = if is_covered { 0.0 } else { self.clear_time + DT };
        let is_driving = !is_stopped && self.clear_time < FOLLOW_THROUGH;
        if is_driving {
            // Steering is disabled under junk, or the player could tunnel sideways through the pile.
            player.launch(&mut world.physics, Vector::new(if is_covered { 0.0 } else { velocity.x }, SPEED));
        }
        self.has_begun = true;
        is_driving || velocity.y > SPEED / 3.0
    }
}
