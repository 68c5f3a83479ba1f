//! Jumping, with a jump buffer and coyote time.

mod flight;

use flight::Flight;
use surefoot_physics::Vector;

use super::{
    AirborneStep, Launch, MotionMode, MotionRequest, Move, MoveContext, MoveStatus, Notification, OneWay, TakeOff,
};
use crate::state::Stance;
use crate::tolerance::REST_SPEED;
use crate::{Cause, Causes, Character, Event, Refusal, Tuning};

/// A tolerance, in seconds, for the rounding in a sum of time steps. It must stay far below one step, or timers run a
/// step off.
pub(super) const TIME_SLOP: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Jump {
    take_off: TakeOff,
    /// What allowed the last jump.
    decided_by: Causes,
    kind: JumpKind,
    /// The height of a jump that the host has asked for.
    forced: Option<f32>,
    /// Seconds since the ground was lost, while the coyote window is open.
    off_ground: Option<f32>,
    buffered: Option<BufferedPress>,
    flight: Option<Flight>,
}

/// The kind of surface that a jump took off from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum JumpKind {
    /// A jump from the ground, or in coyote time after leaving it.
    #[default]
    Ground,
    /// A jump off a wall.
    Wall,
    /// One of the `air_jumps`.
    Air,
    /// A jump off a ladder or a rope.
    Climb,
    /// A stroke in water, or a jump out of it.
    Water,
}

impl JumpKind {
    /// Whether this jump leaves a surface other than the last ground, so that sideways speed is no longer relative to
    /// that ground.
    pub(crate) fn has_own_surface(self) -> bool {
        matches!(self, Self::Wall | Self::Climb | Self::Water)
    }
}

/// A jump that another move allows.
#[derive(Clone, Copy)]
pub(crate) struct JumpOffer {
    pub kind: JumpKind,
    pub sideways: f32,
    pub ground_speed: f32,
    /// The upward speed that is inherited.
    pub lift: f32,
}

/// A press that is waiting in the jump buffer.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct BufferedPress {
    seconds: f32,
    reason: Refusal,
}

impl BufferedPress {
    fn refusal(self) -> Event {
        Event::JumpRefused { reason: self.reason, waited: self.seconds }
    }
}

impl Jump {
    fn has_coyote(&self) -> bool {
        self.off_ground.is_some()
    }

    /// What would allow a jump from the ground now, or `None` if nothing would.
    pub fn causes(&self, context: &MoveContext) -> Option<Causes> {
        let coyote = self.has_coyote().then(|| Causes::default().with(Cause::Coyote, true));
        context.verdict.ok().map(|()| context.found_by).or(coyote)
    }

    /// Records a jump from the ground whose flight another move controls.
    pub fn record(&mut self, decided_by: Causes) {
        (self.decided_by, self.kind) = (decided_by, JumpKind::Ground);
    }

    fn take_off(
        &mut self,
        JumpOffer { kind, sideways, ground_speed, lift }: JumpOffer,
        context: &MoveContext,
    ) -> Launch {
        let (from, decided_by) = match kind {
            JumpKind::Ground => (self.take_off, self.causes(context).unwrap_or_default()),
            _ => (TakeOff { lift, ..TakeOff::default() }, Causes::default()),
        };
        // A carried load lowers the jump, as if the character were heavier by half its mass.
        let fraction = context.tuning.mass / (context.tuning.mass + context.status.carried_mass / 2.0);
        let tuning = Tuning { jump_height: context.tuning.jump_height * fraction, ..context.tuning.clone() };
        let speed_without_jump = match context.status.mode {
            _ if context.stance.is_grounded() => from.lift,
            MotionMode::Arc { rise } => (2.0 * context.gravity * rise).sqrt(),
            _ => context.velocity.y,
        };
        let (flight, upward) = Flight::launch(from, speed_without_jump, &tuning, context.gravity);
        let decided_by = decided_by.with(Cause::Buffer, self.buffered.is_some());
        *self = Self { flight: Some(flight), decided_by, kind, ..Self::default() };
        Launch { velocity: Vector::new(sideways, upward), ground_speed, stance: Stance::Airborne, jump: Some(kind) }
    }
}

impl Move for Jump {
    fn status(&self, status: &mut MoveStatus) {
        if self.flight.is_some() {
            status.mode = MotionMode::Jump;
        }
    }

    fn sense_margin(&self, context: &MoveContext) -> f32 {
        let is_pressed = context.intent.jump_pressed || self.buffered.is_some();
        let height = self.forced.or(is_pressed.then_some(context.tuning.jump_height));
        height.map_or(0.0, |height| (2.0 * context.gravity * height).sqrt() * context.dt)
    }

    /// Every press ends as one jump or one refusal in `events`.
    fn start(&mut self, context: &MoveContext, offer: Option<JumpOffer>, events: &mut Vec<Event>) -> Option<Launch> {
        let &MoveContext { tuning, dt, velocity, ground_speed, .. } = context;
        let from_ground = JumpOffer { kind: JumpKind::Ground, sideways: velocity.x, ground_speed, lift: 0.0 };
        if let Some(jump_height) = self.forced {
            events.push(Event::Jump);
            let tuning = &Tuning { jump_height, apex_gravity: 1.0, ..tuning.clone() };
            let launch = self.take_off(from_ground, &MoveContext { tuning, ..*context });
            // Releasing the button cannot cut a forced jump short.
            self.flight.iter_mut().for_each(Flight::release);
            return Some(launch);
        } else if context.intent.jump_pressed {
            events.extend(self.buffered.take().map(BufferedPress::refusal));
        } else if self.buffered.is_none() {
            return None;
        }
        let has_ground = self.causes(context).is_some();
        let offer = offer.filter(|it| it.kind == JumpKind::Climb || !has_ground).or(has_ground.then_some(from_ground));
        if let Some(offer) = offer {
            events.push(Event::Jump);
            return Some(self.take_off(offer, context));
        }
        let buffered = self.buffered.take().unwrap_or(BufferedPress { seconds: 0.0, reason: context.verdict.err()? });
        if buffered.seconds + dt <= tuning.jump_buffer + TIME_SLOP {
            self.buffered = Some(BufferedPress { seconds: buffered.seconds + dt, ..buffered });
        } else {
            events.push(buffered.refusal());
        }
        None
    }

    /// Buffers this step's press for the next step.
    fn defer(&mut self, context: &MoveContext, events: &mut Vec<Event>) {
        if context.intent.jump_pressed {
            let reason = context.verdict.err().unwrap_or(Refusal::MidJump);
            events.extend(
                self.buffered.replace(BufferedPress { seconds: context.dt, reason }).map(BufferedPress::refusal),
            );
        }
    }

    fn request_motion(&mut self, context: &MoveContext) -> MotionRequest {
        self.off_ground.take_if(|_| context.status.one_way == OneWay::Leaving);
        MotionRequest { upward: self.flight.as_mut().map(|flight| flight.advance(context)), ..MotionRequest::default() }
    }

    /// A ceiling ends the hang at the apex.
    fn after_airborne_step(&mut self, &AirborneStep { rise, planned_rise, .. }: &AirborneStep) {
        let is_stopped = |flight: &&mut Flight| rise < planned_rise - REST_SPEED / 5.0 && rise <= flight.lift;
        self.flight.iter_mut().filter(is_stopped).for_each(Flight::release);
    }

    fn end_step(&mut self, context: &MoveContext, take_off: Option<TakeOff>) {
        let is_grounded = context.stance.is_grounded();
        self.take_off = take_off.filter(|_| is_grounded || !self.has_coyote()).unwrap_or(self.take_off);
        // A rule that allows a jump during a jump does not open a coyote window.
        let is_on_ground = context.verdict.is_ok() && !context.status.is_in_flight();
        let seconds = if is_on_ground { Some(0.0) } else { self.off_ground.map(|seconds| seconds + context.dt) };
        self.off_ground = seconds.filter(|seconds| *seconds < context.tuning.coyote_time - TIME_SLOP);
        if !is_grounded && context.verdict.is_err() && !self.has_coyote() {
            self.take_off = TakeOff::default();
        }
    }

    fn notify(&mut self, notification: Notification) {
        match notification {
            Notification::Impulse => self.flight.iter_mut().for_each(Flight::release),
            Notification::Stopped => self.flight = None,
            Notification::LostFooting => (self.off_ground, self.take_off) = Default::default(),
            Notification::Jumped(_) | Notification::Teleported => {}
        }
    }

    fn forget_press(&mut self, events: &mut Vec<Event>) {
        events.extend(self.buffered.take().map(BufferedPress::refusal));
    }
}

impl Character {
    /// Whether a press in the next step would jump: from the ground, in coyote time, or through another move.
    pub fn can_jump(&self) -> bool {
        self.footing.verdict.is_ok() || self.state.moves.jump.has_coyote() || self.offered_jump().is_some()
    }

    /// The kind of jump that another move would allow, such as a wall jump.
    #[doc(hidden)]
    pub fn offered_jump(&self) -> Option<JumpKind> {
        self.state.moves.offer_jump(&self.idle_context(&self.state)).map(|offer| offer.kind)
    }

    /// The kind of surface that the last jump took off from.
    pub fn last_jump(&self) -> JumpKind {
        self.state.moves.jump.kind
    }

    /// Jumps `height` metres in the next step, with or without ground, and whatever the jump button does.
    pub fn force_jump(&mut self, height: f32) {
        self.state.moves.jump.forced = Some(height).filter(|height| height.is_finite() && *height > 0.0);
    }

    /// What would allow a jump from the ground now.
    #[doc(hidden)]
    pub fn allowed_by(&self) -> Causes {
        self.state.moves.jump.causes(&self.idle_context(&self.state)).unwrap_or_default()
    }

    /// What allowed the last jump.
    #[doc(hidden)]
    pub fn jumped_by(&self) -> Causes {
        self.state.moves.jump.decided_by
    }
}
