//! Searches a chain of contacts to find out whether a pushed object has room to move.

use rapier2d::prelude::ColliderHandle;
use surefoot_physics::Vector;
use surefoot_physics::half_planes::{HalfPlane, nearest_within};
use surefoot_time::DT;

use crate::world::{Body, BodyId, Solid, Touch, World};

/// An object is pinned if its only escape is faster than this many times the push, plus `SPARE_SPEED`. Raising it lets
/// a shallow wedge shoot junk out.
const MAX_ESCAPE_RATIO: f32 = 2.0;
/// The escape speed that is always allowed, in metres a second. Lowering it makes slow movers pin objects sooner.
const SPARE_SPEED: f32 = 0.5;
/// The overlap that resting bodies have anyway, in metres. Lowering it takes resting contacts for pushes.
const SLOP: f32 = 0.003;
/// Ground is taken to be walkable if its normal's y is above this, which is a slope of about 50 degrees.
const MIN_FLOOR_NORMAL_Y: f32 = 0.64;
/// A push that has reached this many pieces is assumed to have room. Raising it finds longer jams, but costs more time.
const MAX_PUSHED: usize = 200;

pub(super) struct PinSearch<'a> {
    world: &'a World,
    mover: Body<'a>,
    /// Whether the moving body is passing through the solid.
    passes: &'a dyn Fn(BodyId, Solid) -> bool,
    push_speed: f32,
    max_speed: f32,
    /// Each collider that has been pushed, with the velocity that it needs to get out of the way.
    pushed: Vec<(ColliderHandle, Vector)>,
}

pub(super) fn max_escape_speed(push: f32) -> f32 {
    MAX_ESCAPE_RATIO * push + SPARE_SPEED
}

/// The lowest speed along the normal of `touch` at which the other object stays clear during this tick.
pub(super) fn required_speed(touch: &Touch, velocity: Vector) -> f32 {
    velocity.dot(&touch.normal) - (touch.gap + SLOP).max(0.0) / DT
}

impl<'a> PinSearch<'a> {
    pub fn new(world: &'a World, mover: Body<'a>, speed: f32, passes: &'a dyn Fn(BodyId, Solid) -> bool) -> Self {
        Self { world, mover, passes, push_speed: speed, max_speed: max_escape_speed(speed), pushed: Vec::new() }
    }

    /// If `solid` cannot give way to `push`, returns the chain of colliders that are pinned between the mover and the
    /// ground.
    pub fn pinned(&mut self, solid: Solid<'a>, push: HalfPlane) -> Option<Vec<ColliderHandle>> {
        self.follow(solid, push, false)
    }

    /// `is_opposed` says whether immovable ground blocks the mover anywhere along the chain so far. If none does, the
    /// whole chain can travel with the mover, as a heap does in a moving bin.
    fn follow(&mut self, solid: Solid<'a>, push: HalfPlane, mut is_opposed: bool) -> Option<Vec<ColliderHandle>> {
        let is_met = |(known, velocity): &(_, Vector)| {
            *known == solid.collider && velocity.dot(&push.normal) >= push.offset - 0.01
        };
        if self.pushed.len() >= MAX_PUSHED || self.pushed.iter().any(is_met) {
            return None;
        }
        let touches = self.world.touches(solid.collider, self.max_speed * DT + 0.02);
        let (mut limits, mut loose) = (vec![push], Vec::new());
        for touch in touches {
            match touch.other.body.filter(|body| !body.can_move()) {
                Some(immovable)
                    if (self.passes)(immovable.id, solid) || (immovable.id == self.mover.id && touch.gap < -0.05) => {}
                Some(immovable) => {
                    let toward = Touch { normal: -touch.normal, ..touch };
                    let velocity = immovable.velocity_at(touch.at);
                    let least = required_speed(&toward, velocity);
                    // The speed that a faster mover gives the object is no sign that this mover has pinned the object.
                    if least > 0.0 {
                        self.max_speed = self.max_speed.max(velocity.norm() + self.push_speed + SPARE_SPEED);
                    }
                    is_opposed |= self.mover.velocity_at(touch.at).dot(&toward.normal) < least - 1e-3;
                    limits.push(HalfPlane { normal: toward.normal, offset: least });
                    // A character does not slide down a slope that it stands on.
                    if solid.body.is_none() && toward.normal.y > MIN_FLOOR_NORMAL_Y {
                        let up = Touch { normal: Vector::y(), ..touch };
                        limits.push(HalfPlane { normal: up.normal, offset: required_speed(&up, velocity) });
                    }
                }
                None => loose.push(touch),
            }
        }
        let Some(velocity) = nearest_within(Vector::zeros(), &limits, 1e-3).filter(|way| way.norm() <= self.max_speed)
        else {
            return is_opposed.then(|| vec![solid.collider]);
        };
        self.pushed.push((solid.collider, velocity));
        let next = loose
            .iter()
            .map(|touch| (touch.other, HalfPlane { normal: touch.normal, offset: required_speed(touch, velocity) }));
        // A glancing push is not followed, because the pusher can slide past.
        let mut chain = next
            .filter(|(_, push)| push.offset > 0.3 * velocity.norm())
            .find_map(|(other, push)| self.follow(other, push, is_opposed))?;
        chain.push(solid.collider);
        Some(chain)
    }
}
