//! The dash: a short, horizontal burst of speed that scatters light junk.

use rapier2d::prelude::PhysicsWorld;
use surefoot_physics::Vector;

use super::{
    Exertion, InputBuffer, JumpOffer, Launch, MotionRequest, Move, MoveContext, MoveReport, Notification, Speeds,
    Surroundings, TakeOff,
};
use crate::state::Stance;
use crate::{Character, Event};

/// The length of a dash, in seconds. Lowering it makes the same `dash_distance` faster.
const DURATION: f32 = 0.15;

/// The time from the end of one dash to the next, in seconds. Lowering it lets chained dashes replace running.
const COOLDOWN: f32 = 0.2;

/// A dash ends when it loses more than this fraction of its speed. Lowering it lets lighter junk end a dash.
const MAX_SPEED_LOSS: f32 = 0.4;

/// Junk lighter than this fraction of the character's mass is scattered. Raising it lets a dash clear heavier junk at
/// no cost in speed.
const MAX_SCATTER_MASS: f32 = 0.5;

/// The forward and upward velocity of scattered junk, as multiples of the dash's speed. With an x below 1, the
/// character would run into that junk.
const SCATTER_VELOCITY: Vector = Vector::new(1.05, 0.4);

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Dash {
    phase: Phase,
    cooldown: f32,
    press: InputBuffer,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
    #[default]
    Ready,
    /// Dashing at `speed` over the ground, for `time_left` more seconds.
    Dashing {
        speed: f32,
        time_left: f32,
    },
    Spent,
}

impl Dash {
    fn verdict(&self) -> Result<&'static str, &'static str> {
        match self.phase {
            Phase::Dashing { .. } => Err("under way"),
            Phase::Spent => Err("used up until footing"),
            Phase::Ready if self.cooldown > 0.0 => Err("too soon after the last"),
            Phase::Ready => Ok("ready"),
        }
    }

    fn is_dashing(&self) -> bool {
        matches!(self.phase, Phase::Dashing { .. })
    }
}

/// The distance ahead at which junk is scattered, which is three steps of travel.
fn look_ahead(speed: f32, dt: f32) -> f32 {
    3.0 * speed.abs() * dt
}

impl Move for Dash {
    fn sense_margin(&self, context: &MoveContext) -> f32 {
        let may_dash = self.is_dashing() || context.actions.dash_pressed || self.press.is_waiting();
        if may_dash { look_ahead(context.tuning.dash_distance / DURATION, context.dt) } else { 0.0 }
    }

    fn start(&mut self, context: &MoveContext, _: Option<JumpOffer>, events: &mut Vec<Event>) -> Option<Launch> {
        let is_wanted = self.press.tick(context.actions.dash_pressed && context.tuning.dash_distance > 0.0, context);
        self.verdict().ok().filter(|_| is_wanted)?;
        let direction = if context.intent.run == 0.0 { context.status.facing } else { context.intent.run.signum() };
        let speed = direction * context.tuning.dash_distance / DURATION;
        let phase = Phase::Dashing { speed, time_left: DURATION };
        *self = Self { phase, cooldown: DURATION + COOLDOWN, press: InputBuffer::default() };
        events.push(Event::Dash);
        let (stance, rise) =
            if context.stance.is_standing() { (context.stance, context.velocity.y) } else { (Stance::Airborne, 0.0) };
        let velocity = Vector::new(context.ground_speed + speed, rise);
        Some(Launch { velocity, ground_speed: context.ground_speed, stance, jump: None })
    }

    fn request_motion(&mut self, context: &MoveContext) -> MotionRequest {
        let Phase::Dashing { speed, time_left } = self.phase else { return MotionRequest::default() };
        let (fraction, run) = ((time_left / context.dt).min(1.0), context.intent.run * context.tuning.run_speed);
        let is_last = time_left < 1.001 * context.dt;
        self.phase = if is_last { Phase::Spent } else { Phase::Dashing { speed, time_left: time_left - context.dt } };
        let [mean, end] = [speed * fraction, if is_last { run } else { speed }].map(|own| context.ground_speed + own);
        let upward = (!context.stance.is_grounded()).then_some(Speeds::steady(0.0));
        MotionRequest { sideways: Some(Speeds { mean, end }), upward, ..MotionRequest::default() }
    }

    fn act(
        &mut self,
        context: &MoveContext,
        _: Vector,
        surroundings: &Surroundings,
        world: &mut PhysicsWorld,
        _: &mut Vec<Event>,
    ) -> Exertion {
        let Phase::Dashing { speed, .. } = self.phase else { return Exertion::default() };
        for piece in
            surroundings.solids.iter().filter(|piece| piece.is_lighter_than(MAX_SCATTER_MASS * context.tuning.mass))
        {
            let (normal, gap) = context.hull.body.separation(Vector::zeros(), &piece.shape);
            let is_ahead = gap < look_ahead(speed, context.dt) && -speed.signum() * normal.x > 0.5;
            let is_slow = (surroundings.velocity_of(world, piece.id.collider).x - context.ground_speed) / speed < 0.5;
            if is_ahead && is_slow && !context.stance.is_on(piece.body) {
                let velocity =
                    Vector::new(context.ground_speed + SCATTER_VELOCITY.x * speed, SCATTER_VELOCITY.y * speed.abs());
                surroundings.set_velocity(world, piece.id.collider, velocity);
            }
        }
        Exertion::default()
    }

    fn end_step(&mut self, context: &MoveContext, _: Option<TakeOff>) {
        self.cooldown = (self.cooldown - context.dt).max(0.0);
        self.phase = match self.phase {
            Phase::Dashing { speed, .. }
                if (context.velocity.x - context.ground_speed) / speed >= 1.0 - MAX_SPEED_LOSS =>
            {
                return;
            }
            Phase::Dashing { .. } | Phase::Spent if !(context.stance.has_footing() || context.is_swimming()) => {
                Phase::Spent
            }
            _ => Phase::Ready,
        };
    }

    fn notify(&mut self, notification: Notification) {
        if self.is_dashing() && matches!(notification, Notification::Jumped(_) | Notification::Impulse) {
            self.phase = Phase::Spent;
        }
    }

    fn forget_press(&mut self, _: &mut Vec<Event>) {
        self.press = InputBuffer::default();
    }

    fn report(&self, context: &MoveContext) -> Option<MoveReport> {
        (context.tuning.dash_distance > 0.0).then(|| ("dash", self.verdict()))
    }
}

impl Character {
    /// Whether the character is dashing.
    pub fn is_dashing(&self) -> bool {
        self.state.moves.dash.is_dashing()
    }
}
