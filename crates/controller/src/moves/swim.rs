//! Swimming: floating at the surface, diving, and jumping out.

use surefoot_physics::Vector;

use super::{JumpKind, JumpOffer, Launch, MotionRequest, Move, MoveContext, MoveReport, Speeds};
use crate::medium::FLOATING_DEPTH;
use crate::state::Stance;
use crate::{Character, Event};

/// A character swims in water deeper than this fraction of its height, and wades in less.
const SWIMMING_DEPTH: f32 = 0.6;

/// Water deeper than this fraction of its height lifts a character off its floor. It must be over `FLOATING_DEPTH`, or
/// the character would settle back on to that floor.
const LIFTING_DEPTH: f32 = 0.8;

/// The acceleration in water, in m/s². Lowering it makes a dive deeper and steering vaguer.
const ACCELERATION: f32 = 30.0;

/// The rate, per second, at which a fall into water loses speed on top of that. Raising it makes a dive shallower.
const DRAG: f32 = 4.0;

/// An idle swimmer rises at this fraction of `swim_speed`. Raising it makes it harder to stay under.
const IDLE_RISE: f32 = 0.4;

/// A stroke rises at up to this multiple of `swim_speed`.
const STROKE_SPEED: f32 = 1.7;

/// The speed at which a character that cannot swim sinks, in m/s.
const SINKING_SPEED: f32 = 4.0;

/// The rate, per second, at which a swimmer closes on its floating depth. Raising it makes the swimmer bob.
const SURFACING_RATE: f32 = 7.0;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Swim;

impl MoveContext<'_> {
    fn is_deeper_than(&self, fraction: f32) -> bool {
        self.medium.depth > fraction * self.hull.height
    }

    pub(super) fn is_swimming(&self) -> bool {
        self.is_deeper_than(SWIMMING_DEPTH) && self.tuning.swim_speed > 0.0
    }
}

/// The upward speed through the water that the input asks for.
fn wanted_rise(context: &MoveContext) -> f32 {
    let &MoveContext { intent, actions, tuning, medium, hull, .. } = context;
    if intent.down {
        return -tuning.swim_speed;
    }
    let effort = if actions.up || intent.jump_held { 1.0 } else { IDLE_RISE };
    (SURFACING_RATE * (medium.depth - FLOATING_DEPTH * hull.height)).min(effort * tuning.swim_speed)
}

fn approach(speed: f32, wanted: f32, context: &MoveContext) -> f32 {
    let excess = (speed.abs() - context.tuning.swim_speed).max(0.0);
    let max_change = (ACCELERATION + DRAG * excess) * context.dt;
    speed + (wanted - speed).clamp(-max_change, max_change)
}

impl Move for Swim {
    /// Near the surface this is a jump out of the water. Further down, the water turns it into a stroke.
    fn offer_jump(&self, context: &MoveContext) -> Option<JumpOffer> {
        let &MoveContext { velocity, medium, .. } = context;
        let offer = JumpOffer { kind: JumpKind::Water, sideways: velocity.x, ground_speed: medium.flow.x, lift: 0.0 };
        context.is_swimming().then_some(offer)
    }

    fn start(&mut self, context: &MoveContext, _: Option<JumpOffer>, _: &mut Vec<Event>) -> Option<Launch> {
        let floats_off = context.is_swimming() && context.is_deeper_than(LIFTING_DEPTH) && !context.intent.down;
        // A slope or a lift may already be raising the character faster than it would swim.
        let rise = wanted_rise(context);
        (floats_off && context.stance.is_standing() && rise > context.velocity.y).then(|| Launch {
            velocity: Vector::new(context.velocity.x, rise),
            ground_speed: context.medium.flow.x,
            stance: Stance::Airborne,
            jump: None,
        })
    }

    fn request_motion(&mut self, context: &MoveContext) -> MotionRequest {
        let &MoveContext { intent, tuning, velocity, medium, stance, status, .. } = context;
        if !context.is_deeper_than(SWIMMING_DEPTH) {
            return MotionRequest::default();
        }
        let own = velocity - medium.flow;
        let is_jumping_out = status.is_in_flight() && own.y > tuning.swim_speed && !context.is_deeper_than(1.0);
        if is_jumping_out || (stance.is_grounded() && !context.is_deeper_than(LIFTING_DEPTH)) {
            return MotionRequest::default();
        }
        let (run, rise) = match context.is_swimming() {
            true => (
                tuning.swim_speed,
                approach(own.y, wanted_rise(context), context).min(STROKE_SPEED * tuning.swim_speed),
            ),
            false => (tuning.run_speed / 2.0, approach(own.y, -SINKING_SPEED, context)),
        };
        MotionRequest {
            sideways: Some(Speeds::steady(medium.flow.x + approach(own.x, intent.run * run, context))),
            upward: (!stance.is_grounded()).then_some(Speeds::steady(medium.flow.y + rise)),
            corner_nudge: None,
        }
    }

    fn report(&self, context: &MoveContext) -> Option<MoveReport> {
        (context.medium.depth > 0.0).then(|| ("swim", context.is_swimming().then_some("swimming").ok_or("wading")))
    }
}

impl Character {
    #[doc(hidden)]
    pub fn is_swimming(&self) -> bool {
        self.idle_context(&self.state).is_swimming()
    }
}
