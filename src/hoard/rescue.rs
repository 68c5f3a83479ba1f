//! Puts a creature back on top of the pile when it is buried or left behind.

use super::room::Room;
use super::skyline::Skyline;
use crate::Character;
use crate::level::Level;
use crate::physics::Point;
use crate::time::DT;

/// Seconds for which it is left to find its own way.
const PATIENCE: f32 = 1.5;

/// It is left behind when it is this far below the player.
const LEFT_BELOW: f32 = 4.0;

/// It comes back this far to the side of the player.
const BESIDE: f32 = 1.2;

#[derive(Clone, Debug, Default)]
pub(super) struct Rescue {
    /// Seconds that each creature has been astray.
    astray: Vec<f32>,
}

impl Rescue {
    pub fn tend(
        &mut self,
        index: usize,
        creature: &mut Character,
        level: &mut Level,
        room: &Room,
        skyline: &Skyline,
        player: Option<Point>,
    ) -> bool {
        self.astray.resize(self.astray.len().max(index + 1), 0.0);
        let (feet, size) = (creature.feet(), creature.tuning().size);
        let is_covered = skyline.at(feet.x) > feet.y + size.y;
        let is_behind = player.is_some_and(|player| player.y > feet.y + LEFT_BELOW);
        let astray = &mut self.astray[index];
        *astray = if is_covered || is_behind { *astray + DT } else { (*astray - DT).max(0.0) };
        let is_outside = feet.y < room.floor - size.y || feet.x.abs() > room.half_width;
        if *astray < PATIENCE && !is_outside {
            return false;
        }
        *astray = 0.0;
        let [left, right] = [-BESIDE, BESIDE].map(|side| room.fit(player.unwrap_or(feet).x + side, size.x));
        let x = if skyline.perch(left, size.x) > skyline.perch(right, size.x) { left } else { right };
        creature.teleport(&mut level.world, Point::new(x, skyline.perch(x, size.x) + 0.3));
        true
    }

    pub fn memory(&self) -> impl Iterator<Item = f32> {
        self.astray.iter().copied()
    }
}
