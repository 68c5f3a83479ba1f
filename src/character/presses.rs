//! Turns presses into jumps or refusals, with the buffer and coyote time.

use super::{Event, Refusal, Tuning};

/// Absorbs the rounding in a sum of time steps.
const TIME_SLOP: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
struct Waiting {
    seconds: f32,
    reason: Refusal,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Presses {
    /// Seconds since the ground was lost, while the coyote window is open.
    off_ground: Option<f32>,
    waiting: Option<Waiting>,
}

impl Presses {
    /// Notes a step's verdict. One that allows a jump during a jump opens no coyote window.
    pub fn observe(&mut self, allowed: bool, jumping: bool, tuning: &Tuning, dt: f32) {
        let seconds = if allowed && !jumping { Some(0.0) } else { self.off_ground.map(|seconds| seconds + dt) };
        self.off_ground = seconds.filter(|seconds| *seconds < tuning.coyote_time - TIME_SLOP);
    }

    pub fn has_coyote(&self) -> bool {
        self.off_ground.is_some()
    }

    pub fn close_coyote(&mut self) {
        self.off_ground = None;
    }

    /// Whether to jump now. Every press ends as one jump or one refusal in `events`.
    pub fn decide(
        &mut self,
        pressed: bool,
        verdict: Result<(), Refusal>,
        tuning: &Tuning,
        dt: f32,
        events: &mut Vec<Event>,
    ) -> bool {
        let refuse = |waiting: Waiting| Event::JumpRefused { reason: waiting.reason, waited: waiting.seconds };
        if pressed {
            events.extend(self.waiting.take().map(refuse));
        } else if self.waiting.is_none() {
            return false;
        }
        let (Err(reason), false) = (verdict, self.has_coyote()) else {
            *self = Self::default();
            events.push(Event::Jump);
            return true;
        };
        let waiting = self.waiting.take().unwrap_or(Waiting { seconds: 0.0, reason });
        if waiting.seconds + dt <= tuning.jump_buffer + TIME_SLOP {
            self.waiting = Some(Waiting { seconds: waiting.seconds + dt, ..waiting });
        } else {
            events.push(refuse(waiting));
        }
        false
    }

    #[cfg(feature = "cli")]
    pub fn memory(&self) -> [f32; 2] {
        [self.off_ground.unwrap_or(-1.0), self.waiting.map_or(-1.0, |waiting| waiting.seconds)]
    }
}
