//! Vertical motion in the air, integrated exactly so that a jump peaks at its height at any tick rate.

use super::Tuning;

/// The lighter gravity applies below this share of the launch speed.
const APEX_BAND: f32 = 0.15;

/// Letting go has no effect for this share of the rise, so that all quick taps are one hop.
const SHORTEST_HOLD: f32 = 0.15;

/// Running uphill adds at most this share to a jump's height.
const UPHILL_BONUS: f32 = 0.3;

/// What a jump leaves from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TakeOff {
    /// The upward speed that is inherited.
    pub lift: f32,
    /// The upward speed that comes of running up a slope.
    pub climb: f32,
    /// How far the feet already are above the ground.
    pub clearance: f32,
}

/// A jump that has not yet landed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jump {
    /// The inherited upward speed. The jump has its usual shape relative to this.
    pub lift: f32,
    /// Seconds until letting go can cut it short; `None` once it is cut or has hit a ceiling.
    pub held: Option<f32>,
}

/// The launch speed of a jump with no hang at its apex.
pub(super) fn plain_launch(tuning: &Tuning, gravity: f32) -> f32 {
    (2.0 * gravity * tuning.jump_height).sqrt()
}

impl Jump {
    /// The jump and its upward speed.
    pub fn launch(from: TakeOff, tuning: &Tuning, gravity: f32) -> (Self, f32) {
        let plain = plain_launch(tuning, gravity);
        let hang = (APEX_BAND * plain).powi(2) * (1.0 / tuning.apex_gravity - 1.0);
        let speed_for = |height: f32| (2.0 * gravity * height - hang).max(0.0).sqrt();
        let level = speed_for(tuning.jump_height - from.clearance.min(tuning.jump_height / 2.0));
        let speed = (level + from.climb.max(0.0) / 2.0).min(speed_for(tuning.jump_height * (1.0 + UPHILL_BONUS)));
        (Self { lift: from.lift, held: Some(SHORTEST_HOLD * plain / gravity) }, from.lift + speed)
    }

    /// The upward speed, once the button has had its say.
    pub fn steer(&mut self, speed: f32, button_down: bool, tuning: &Tuning, dt: f32) -> f32 {
        match self.held {
            Some(wait) if wait <= 0.0 && !button_down && tuning.jump_cut < 1.0 => {
                self.held = None;
                speed.min(self.lift + (speed - self.lift) * tuning.jump_cut)
            }
            held => {
                self.held = held.map(|wait| (wait - dt).max(0.0));
                speed
            }
        }
    }
}

/// The rise over `dt` from upward `speed`, and the speed at its end.
pub(super) fn fall(mut speed: f32, jump: Option<Jump>, tuning: &Tuning, gravity: f32, dt: f32) -> (f32, f32) {
    let terminal = -tuning.max_fall_speed;
    if speed < terminal {
        let eased = (speed + gravity * dt).min(terminal);
        return ((speed + eased) / 2.0 * dt, eased);
    }
    let (middle, band) = match jump {
        Some(Jump { lift, held: Some(_) }) => (lift, APEX_BAND * plain_launch(tuning, gravity)),
        _ => (0.0, 0.0),
    };
    let stages = [(middle + band, gravity), (middle - band, gravity * tuning.apex_gravity), (terminal, gravity)];
    let (mut rise, mut left) = (0.0, dt);
    for (until, pull) in stages {
        let time = ((speed - until.max(terminal)) / pull).clamp(0.0, left);
        rise += (speed - pull * time / 2.0) * time;
        speed -= pull * time;
        left -= time;
    }
    (rise + speed * left, speed)
}
