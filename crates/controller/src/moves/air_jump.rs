//! Jumping again in the air.

use super::{JumpKind, JumpOffer, Move, MoveContext, MoveReport, Notification, TakeOff};

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct AirJump {
    used: u32,
}

impl Move for AirJump {
    fn offer_jump(&self, context: &MoveContext) -> Option<JumpOffer> {
        let offer = JumpOffer {
            kind: JumpKind::Air,
            sideways: context.velocity.x,
            ground_speed: context.ground_speed,
            lift: 0.0,
        };
        (self.used < context.tuning.air_jumps && !context.stance.is_grounded()).then_some(offer)
    }

    fn end_step(&mut self, context: &MoveContext, _: Option<TakeOff>) {
        if context.stance.has_footing() || context.is_swimming() {
            self.used = 0;
        }
    }

    fn notify(&mut self, notification: Notification) {
        self.used += u32::from(notification == Notification::Jumped(JumpKind::Air));
    }

    fn report(&self, context: &MoveContext) -> Option<MoveReport> {
        let verdict = if self.used < context.tuning.air_jumps { Ok("ready") } else { Err("used up until footing") };
        (context.tuning.air_jumps > 0).then_some(("air jump", verdict))
    }
}
