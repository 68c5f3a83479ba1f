//! Notices falling junk being stopped, by the pile or by the player's head.

use super::{Happening, News};
use crate::Character;
use crate::level::{BodyId, Level};
use crate::physics::{Point, Vector};

/// Junk that comes down more slowly than this is only shifting.
const FALLING_SPEED: f32 = 4.0;

/// The least loss of speed in one tick that counts as a blow.
const BLOW: f32 = 2.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Impacts {
    /// Each falling body, with its downward speed before the step.
    falling: Vec<(BodyId, f32)>,
}

impl Impacts {
    pub fn watch(&mut self, level: &Level) {
        self.falling.clear();
        let speeds = level.bodies().filter(|body| body.is_loose()).map(|body| (body.id, -body.velocity().y));
        self.falling.extend(speeds.filter(|(_, speed)| *speed > FALLING_SPEED));
    }

    /// Reports the step's blows, and returns whether one was a girder's on the player's head.
    pub fn report(&self, level: &Level, player: Option<&Character>, news: &mut News) -> bool {
        let mut is_struck = false;
        for (body, before) in self.falling.iter().filter_map(|(id, speed)| Some((level.body(*id)?, speed))) {
            let (speed, look) = (before + body.velocity().y, body.def.look);
            // A girder that only clips the head is spun more than it is slowed.
            if speed > BLOW / 5.0 && look.is_some_and(|kind| kind.stuns()) {
                is_struck |= player.is_some_and(|player| is_on_head(body.id, player, level));
            }
            if speed > BLOW {
                let impact = Happening::Impact { piece: look.map(|kind| kind.name), mass: body.def.mass, speed };
                news.push((impact, Point::new(body.at().x, body.bounds()[0].y)));
            }
        }
        is_struck
    }
}

fn is_on_head(id: BodyId, player: &Character, level: &Level) -> bool {
    let size = player.tuning().size;
    let brow = player.feet() + Vector::y() * 0.85 * size.y;
    level.overlapping(brow, Vector::new(size.x, 0.15 * size.y + 0.12)).iter().any(|body| body.id == id)
}
