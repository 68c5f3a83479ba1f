//! Carrying light junk beside the chest. The character's body pushes the load along, so a wall stops both.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld};
use surefoot_physics::{Convex, Span, Vector};

use super::Bounds;
use crate::moves::{Exertion, MotionMode, MoveContext};
use crate::sense::scan::{BodyType, Piece};
use crate::sense::{Surroundings, body_mut};
use crate::tolerance::{LIMB_REACH, UNYIELDING_DEPTH};

/// The load's speed toward its target per metre of error, in 1/s. Lowering it makes the load lag, and raising it makes
/// the load overshoot.
const FOLLOW_GAIN: f32 = 22.0;

/// The load's top speed toward its target, in m/s. Raising it makes the load hit other junk harder.
const MAX_FOLLOW_SPEED: f32 = 9.0;

/// The most that the arms can accelerate the load, in m/s². Raising it lets the load shove heavier junk.
const MAX_ACCELERATION: f32 = 90.0;

/// The sideways limit while the load is far from its target, in m/s². Lowering it slows a change of sides.
const MAX_SWAP_ACCELERATION: f32 = 400.0;

/// A load that is this many metres from its target is out of place. Lowering it drops loads after smaller bumps.
const SNAG_DISTANCE: f32 = 0.2;

/// A load that is out of place for this many seconds has snagged. Lowering it drops loads after briefer bumps.
const SNAG_TIME: f32 = 0.6;

/// A load that is this many metres from its target is lost at once. Raising it lets a load trail further behind.
const BREAK_DISTANCE: f32 = 1.2;

/// The least height of the load's underside above the feet, in metres. Lowering it makes the load catch on steps and
/// slopes.
const CLEARANCE: f32 = 0.3;

/// The upward speed of a level throw, as a fraction of its forward speed. Lowering it makes the load hit the floor
/// sooner.
const THROW_LOFT: f32 = 0.27;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Carry {
    pub mass: f32,
    pub bounds: Bounds,
    /// The side on which the load is held: 1 for right, -1 for left, and 0 for centred, as on a ladder.
    pub side: f32,
    snagged_for: f32,
    /// The carrier's upward speed in the last step.
    rise: f32,
    phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    Holding,
    /// A press has asked to let go, with the direction that was held then. The release waits until the load is beside
    /// the body, because a load that was thrown from inside could be stopped there.
    Releasing {
        aim: Option<Vector>,
    },
}

/// The unit direction in which the held keys aim a throw.
fn aim(context: &MoveContext) -> Option<Vector> {
    let (run, rise) = (context.intent.run, f32::from(context.actions.up) - f32::from(context.intent.down));
    Vector::new(run, if rise == 0.0 { THROW_LOFT * run.abs() } else { rise }).try_normalize(1e-3)
}

impl Carry {
    pub fn new(mass: f32, bounds: Bounds, context: &MoveContext) -> Self {
        let (side, rise) = (context.status.facing, context.velocity.y);
        Self { mass, bounds, side, snagged_for: 0.0, rise, phase: Phase::Holding }
    }

    fn target(&self, side: f32, context: &MoveContext) -> Vector {
        let (half, hull) = (self.bounds.half, context.hull);
        Vector::new(side * (hull.half_width + half.x), (half.y + CLEARANCE).max(hull.height / 2.0))
    }

    fn error(&self, context: &MoveContext) -> Vector {
        self.target(self.side, context) - self.bounds.middle
    }

    /// Whether the load overlaps the body, because it is changing sides or is held centred.
    pub fn is_crossing(&self, context: &MoveContext) -> bool {
        self.bounds.middle.x * self.side < context.hull.half_width
    }

    /// Whether the load may have to change sides in this step.
    pub fn may_cross(&self, context: &MoveContext) -> bool {
        self.side != context.status.facing || context.actions.grab_pressed || self.phase != Phase::Holding
    }

    /// Whether the load fits on `side`. Light junk does not count, since it is shoved aside, and nor does a slope below
    /// the load's centre.
    fn has_room(&self, side: f32, junk: ColliderHandle, context: &MoveContext, surroundings: &Surroundings) -> bool {
        let target = self.target(side, context);
        let room = Convex::rectangle(Span::around(target.x, self.bounds.half.x), target.y, target.y + LIMB_REACH);
        let is_firm = |piece: &&Piece| {
            piece.id.collider != junk && !piece.is_one_way() && !piece.is_lighter_than(context.tuning.mass)
        };
        !surroundings.solids.iter().filter(is_firm).any(|piece| room.overlap(Vector::zeros(), &piece.shape) > Some(0.0))
    }

    /// The fastest that the arms may move the load toward `side`. Junk that is in the way gets only the speed that one
    /// blow from the load would give it, or a change of sides would ram a piano across the room.
    fn max_shove_speed(&self, side: f32, junk: ColliderHandle, surroundings: &Surroundings) -> f32 {
        let Bounds { middle, half } = self.bounds;
        let front = Span::around(middle.x + side * (half.x + LIMB_REACH) / 2.0, (half.x + LIMB_REACH) / 2.0);
        let ahead = Convex::rectangle(front, middle.y - half.y, middle.y + half.y);
        let mass_in_the_way = |piece: &Piece| match piece.body_type {
            BodyType::Dynamic { mass, .. } if piece.id.collider != junk && !piece.is_one_way() => {
                (ahead.overlap(Vector::zeros(), &piece.shape)? > UNYIELDING_DEPTH).then_some(mass)
            }
            _ => None,
        };
        let heaviest = surroundings.solids.iter().filter_map(mass_in_the_way).fold(0.0, f32::max);
        MAX_FOLLOW_SPEED * self.mass / (self.mass + heaviest)
    }

    /// Asks to let go, or cancels that request.
    pub fn press(&mut self, context: &MoveContext) {
        self.phase = if self.phase == Phase::Holding { Phase::Releasing { aim: aim(context) } } else { Phase::Holding };
    }

    /// Whether a press has asked to let go, and the load is clear of the body.
    pub fn may_release(&self, context: &MoveContext) -> bool {
        self.phase != Phase::Holding && !self.is_crossing(context) && !self.bounds.is_inside(context.hull, LIMB_REACH)
    }

    /// The direction of the throw, if the release is one. The keys may have been let go while the release waited.
    pub fn throw_direction(&self, context: &MoveContext) -> Option<Vector> {
        let Phase::Releasing { aim: at_press } = self.phase else { return None };
        aim(context).or(at_press.filter(|aim| aim.x * self.side >= 0.0))
    }

    /// Chooses the load's side, and returns an error if the load is lost. A load is never lost while it is inside the
    /// body.
    pub fn follow(
        &mut self,
        junk: ColliderHandle,
        context: &MoveContext,
        surroundings: &Surroundings,
    ) -> Result<(), &'static str> {
        let (facing, is_inside) = (context.status.facing, self.bounds.is_inside(context.hull, LIMB_REACH));
        let is_stuck = is_inside && self.snagged_for > SNAG_TIME;
        let side = match self.phase {
            Phase::Holding if context.status.mode == MotionMode::Ladder => 0.0,
            _ if is_stuck && self.side != 0.0 => -self.side,
            Phase::Releasing { .. } if self.side != 0.0 && is_inside => self.side,
            _ if self.side == facing || self.has_room(facing, junk, context, surroundings) => facing,
            _ if self.side == 0.0 && self.has_room(-facing, junk, context, surroundings) => -facing,
            _ => self.side,
        };
        let has_changed = std::mem::replace(&mut self.side, side) != side;
        let error = self.error(context);
        self.snagged_for =
            if error.norm() > SNAG_DISTANCE && !has_changed { self.snagged_for + context.dt } else { 0.0 };
        let beyond = (self.bounds.middle.x.abs() - self.target(1.0, context).x).max(0.0);
        let has_snagged = Vector::new(beyond, error.y).norm() > BREAK_DISTANCE || self.snagged_for > SNAG_TIME;
        if has_snagged && !is_inside { Err("the load snagged") } else { Ok(()) }
    }

    pub fn act(
        &mut self,
        junk: ColliderHandle,
        context: &MoveContext,
        planned: Vector,
        surroundings: &Surroundings,
        world: &mut PhysicsWorld,
    ) -> Exertion {
        let (now, pull, error) =
            (surroundings.velocity_of(world, junk), context.gravity * context.dt, self.error(context));
        // The sudden change of speed in a jump or a landing is passed on to the load in full.
        let jolt = planned.y - std::mem::replace(&mut self.rise, planned.y);
        let follow = (error * FOLLOW_GAIN).cap_magnitude(MAX_FOLLOW_SPEED);
        let max_shove = self.max_shove_speed(error.x.signum(), junk, surroundings);
        let wanted = Vector::new(context.velocity.x + follow.x.clamp(-max_shove, max_shove), planned.y + follow.y);
        let max_change = MAX_ACCELERATION * context.dt;
        let max_sideways_change =
            if error.x.abs() > SNAG_DISTANCE { MAX_SWAP_ACCELERATION * context.dt } else { max_change };
        let change = Vector::new(
            (wanted.x - now.x).clamp(-max_sideways_change, max_sideways_change),
            (wanted.y + pull / 2.0 - now.y).clamp(jolt.min(0.0) - max_change, jolt.max(0.0) + pull + max_change),
        );
        surroundings.set_velocity(world, junk, now + change);
        if let Some(body) = body_mut(world, junk) {
            // Turn the load so that whichever side is most nearly down faces down.
            let (sin, cos) = (body.rotation().sin(), body.rotation().cos());
            let spin =
                -FOLLOW_GAIN / 2.0 * if cos.abs() > sin.abs() { sin * cos.signum() } else { -cos * sin.signum() };
            body.set_angvel(body.angvel() + (spin - body.angvel()).clamp(-max_change, max_change), true);
        }
        Exertion { push: self.mass * change.x, load: (self.mass * (change.y - jolt) / pull).max(0.0) }
    }
}
