//! Jumping again in the air.

use super::jump::{JumpKind, Offer};
use super::{Move, Report, Senses};

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Air jumps" {
        /// Jumps that need no ground, until the next footing.
        air_jumps: u32 = 0, within(0.0..=100.0).slider(0.0..=4.0);
    }}};
}
pub(crate) use keys;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AirJump {
    used: u32,
}

impl Move for AirJump {
    fn offer_jump(&self, senses: &Senses) -> Option<Offer> {
        let offer =
            Offer { kind: JumpKind::Air, sideways: senses.velocity.x, ground_speed: senses.ground_speed, lift: 0.0 };
        (self.used < senses.tuning.air_jumps && !senses.is_grounded).then_some(offer)
    }

    fn jumped(&mut self, kind: JumpKind) {
        self.used += u32::from(kind == JumpKind::Air);
    }

    fn observe(&mut self, senses: &Senses) {
        self.used *= u32::from(!senses.has_footing);
    }

    fn report(&self, senses: &Senses) -> Option<Report> {
        let verdict = if self.used < senses.tuning.air_jumps { Ok("ready") } else { Err("used up until footing") };
        (senses.tuning.air_jumps > 0).then_some(("air jump", verdict))
    }
}
