//! Retires the bottom of the pile, so that a tick costs no more late in a run than early.

use super::room::Room;
use super::skyline::Skyline;
use crate::level::{Body, BodyId, BodyKind, Level};
use crate::physics::Point;

/// Junk with this much over it, here and to either side, is fixed in place.
const COVER: f32 = 1.8;

/// Junk stays loose down to this far below the player, and this far to either side.
const LOOSE_DEPTH: f32 = 2.5;
const LOOSE_REACH: f32 = 15.0;

/// Junk that still moves faster than this would be seen to stop.
const STILL: f32 = 0.5;

/// The floor keeps this far below both the player and the lowest of the surface, which is off the screen.
const CELLAR_DEPTH: f32 = 12.0;

/// The floor rises in steps of at least this.
const FLOOR_STEP: f32 = 2.0;

pub(super) fn bury(room: &mut Room, skyline: &Skyline, level: &mut Level, player: Option<Point>) {
    let surface = skyline.lowest(-room.half_width, room.half_width);
    let cellar = player.map_or(surface, |feet| feet.y.min(surface)) - CELLAR_DEPTH;
    if cellar > room.floor + FLOOR_STEP {
        junk_where(level, |body| body.bounds()[1].y < cellar).into_iter().for_each(|id| level.remove(id));
        let in_the_floor = junk_where(level, |body| body.is_loose() && body.bounds()[0].y < cellar);
        in_the_floor.into_iter().for_each(|id| level.freeze(id));
        room.raise_floor(cellar, level);
    }
    let is_buried = |body: &Body| {
        let [low, high] = body.bounds();
        let is_near = |feet: Point| high.y > feet.y - LOOSE_DEPTH && (body.at().x - feet.x).abs() < LOOSE_REACH;
        !player.is_some_and(is_near) && high.y < skyline.lowest(low.x - 0.5, high.x + 0.5) - COVER
    };
    let buried = junk_where(level, |body| body.is_loose() && body.velocity().norm() < STILL && is_buried(body));
    buried.into_iter().for_each(|id| level.freeze(id));
}

fn junk_where(level: &Level, test: impl Fn(&Body) -> bool) -> Vec<BodyId> {
    level.bodies().filter(|body| body.def.kind == BodyKind::Junk && test(body)).map(|body| body.id).collect()
}
