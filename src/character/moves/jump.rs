//! Jumping: the buffer and coyote time, and a flight that is integrated exactly, to peak at its height at any tick rate.

use super::{Flown, Launch, Move, Senses, Speeds, Wish};
use crate::character::{Cause, Causes, Event, Refusal, Tuning};
use crate::physics::Vector;

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Jump" {
        /// A press this long after an edge still jumps.
        /// 0 turns it off.
        coyote_time: f32 = 0.1, within(0.0..=2.0).unit("s").slider(0.0..=0.4);
        /// An early press waits this long for the ground.
        /// 0 turns it off.
        jump_buffer: f32 = 0.1, within(0.0..=2.0).unit("s").slider(0.0..=0.4);
        /// The rise of the feet, with the button held.
        jump_height: f32 = 2.2, within(0.01..=100.0).unit("m").slider(0.2..=6.0);
        /// The share of the rise speed kept on letting go.
        /// 1 fixes the height.
        jump_cut: f32 = 0.3, within(0.0..=1.0).unit("×").slider(0.0..=1.0);
        /// Lower hangs longer at the top of a held jump.
        /// It is a share of the usual gravity, so 1 turns the hang off.
        apex_gravity: f32 = 0.5, within(0.1..=1.0).unit("×").slider(0.1..=1.0);
        /// Gravity stops adding speed here.
        /// 400, rapier's own limit, turns the cap off.
        max_fall_speed: f32 = 24.0, within(0.1..=400.0).unit("m/s").slider(2.0..=60.0);
        /// A lift that stops from a faster rise lets its rider fly.
        /// 400 turns that off.
        fling_speed: f32 = 6.0, within(0.0..=400.0).unit("m/s").slider(0.0..=20.0);
    }}};
}
pub(crate) use keys;

/// The lighter gravity applies below this share of the launch speed.
const APEX_BAND: f32 = 0.15;

/// Letting go has no effect for this share of the rise, so that all quick taps are one hop.
const SHORTEST_HOLD: f32 = 0.15;

/// Running uphill adds at most this share to a jump's height.
const UPHILL_BONUS: f32 = 0.3;

/// Absorbs the rounding in a sum of time steps.
const TIME_SLOP: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Jump {
    pub take_off: TakeOff,
    /// What allowed the last one.
    pub decided_by: Causes,
    pub kind: JumpKind,
    /// The height of a jump that the host has asked for.
    pub forced: Option<f32>,
    /// Seconds since the ground was lost, while the coyote window is open.
    off_ground: Option<f32>,
    waiting: Option<Waiting>,
    flight: Option<Flight>,
}

/// What a jump left from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum JumpKind {
    /// The ground, in coyote time too.
    #[default]
    Ground,
    /// A wall.
    Wall,
    /// Nothing: one of the `air_jumps`.
    Air,
    /// A ladder or a rope.
    Climb,
}

/// A jump that another move allows.
#[derive(Clone, Copy)]
pub struct Offer {
    pub kind: JumpKind,
    pub sideways: f32,
    pub ground_speed: f32,
    /// The upward speed that is inherited.
    pub lift: f32,
}

/// A press in the buffer.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Waiting {
    seconds: f32,
    reason: Refusal,
}

impl Waiting {
    fn refusal(self) -> Event {
        Event::JumpRefused { reason: self.reason, waited: self.seconds }
    }
}

impl Jump {
    pub fn has_coyote(&self) -> bool {
        self.off_ground.is_some()
    }

    /// What would allow a press now.
    pub fn causes(&self, verdict: Result<(), Refusal>, found_by: Causes) -> Causes {
        verdict.map_or(Causes::default().with(Cause::Coyote, self.has_coyote()), |()| found_by)
    }

    /// Keeps this step's press for the next, since another move has started.
    pub(super) fn defer(&mut self, senses: &Senses, events: &mut Vec<Event>) {
        if senses.intent.jump_pressed {
            let reason = senses.verdict.err().unwrap_or(Refusal::MidJump);
            events.extend(self.waiting.replace(Waiting { seconds: senses.dt, reason }).map(Waiting::refusal));
        }
    }

    fn take_off(&mut self, offer: Offer, senses: &Senses) -> Launch {
        let Offer { kind, sideways, ground_speed, lift } = offer;
        let (from, decided_by) = match kind {
            JumpKind::Ground => (self.take_off, self.causes(senses.verdict, senses.found_by)),
            _ => (TakeOff { lift, ..TakeOff::default() }, Causes::default()),
        };
        // Half of a load tells on the height.
        let share = senses.tuning.mass / (senses.tuning.mass + senses.carried_mass / 2.0);
        let tuning = Tuning { jump_height: senses.tuning.jump_height * share, ..senses.tuning.clone() };
        let (flight, speed) = Flight::launch(from, &tuning, senses.gravity);
        let decided_by = decided_by.with(Cause::Buffer, self.waiting.is_some());
        *self = Self { flight: Some(flight), decided_by, kind, ..Self::default() };
        // Someone who has been thrown faster is not slowed by jumping.
        let upward = if senses.is_grounded { speed } else { speed.max(senses.velocity.y) };
        Launch { velocity: Vector::new(sideways, upward), ground_speed, keeps_feet: false, jump: Some(kind) }
    }

    pub fn close_coyote(&mut self) {
        self.off_ground = None;
    }
}

impl Move for Jump {
    /// Every press ends as one jump or one refusal in `events`.
    fn start(&mut self, senses: &Senses, events: &mut Vec<Event>) -> Option<Launch> {
        let &Senses { tuning, dt, velocity, ground_speed, .. } = senses;
        let from_ground = Offer { kind: JumpKind::Ground, sideways: velocity.x, ground_speed, lift: 0.0 };
        if let Some(jump_height) = self.forced {
            events.push(Event::Jump);
            let tuning = &Tuning { jump_height, apex_gravity: 1.0, ..tuning.clone() };
            let launch = self.take_off(from_ground, &Senses { tuning, ..*senses });
            // No button can cut it short.
            self.take_kick();
            return Some(launch);
        } else if senses.intent.jump_pressed {
            events.extend(self.waiting.take().map(Waiting::refusal));
        } else if self.waiting.is_none() {
            return None;
        }
        let reason = match (senses.verdict, senses.offer) {
            (Err(reason), None) if !self.has_coyote() => reason,
            (verdict, offer) => {
                let is_preferred = |it: &Offer| it.kind == JumpKind::Climb || (verdict.is_err() && !self.has_coyote());
                events.push(Event::Jump);
                return Some(self.take_off(offer.filter(is_preferred).unwrap_or(from_ground), senses));
            }
        };
        let waiting = self.waiting.take().unwrap_or(Waiting { seconds: 0.0, reason });
        if waiting.seconds + dt <= tuning.jump_buffer + TIME_SLOP {
            self.waiting = Some(Waiting { seconds: waiting.seconds + dt, ..waiting });
        } else {
            events.push(waiting.refusal());
        }
        None
    }

    fn wish(&mut self, senses: &Senses) -> Wish {
        let steered =
            |flight: &mut Flight| flight.steer(senses.velocity.y, senses.intent.jump_held, senses.tuning, senses.dt);
        Wish {
            upward: self.flight.as_mut().map(steered).map(|speed| fly(speed, self.flight, senses)),
            ..Wish::default()
        }
    }

    /// A ceiling ends the hang at the apex.
    fn fly(&mut self, &Flown { rise, planned_rise, .. }: &Flown) {
        if self.flight.is_some_and(|flight| rise < planned_rise - 0.01 && rise <= flight.lift) {
            self.take_kick();
        }
    }

    /// A verdict that allows a jump during a jump opens no coyote window.
    fn observe(&mut self, senses: &Senses) {
        let is_afoot = senses.verdict.is_ok() && !senses.is_in_flight;
        let seconds = if is_afoot { Some(0.0) } else { self.off_ground.map(|seconds| seconds + senses.dt) };
        self.off_ground = seconds.filter(|seconds| *seconds < senses.tuning.coyote_time - TIME_SLOP);
        if !senses.is_grounded && senses.verdict.is_err() && !self.has_coyote() {
            self.take_off = TakeOff::default();
        }
    }

    fn take_kick(&mut self) {
        self.flight.iter_mut().for_each(|flight| flight.held = None);
    }

    fn forget_press(&mut self, events: &mut Vec<Event>) {
        events.extend(self.waiting.take().map(Waiting::refusal));
    }

    fn stop(&mut self) {
        self.flight = None;
    }

    fn is_in_flight(&self) -> bool {
        self.flight.is_some()
    }
}

/// What a jump leaves from.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TakeOff {
    /// The upward speed that is inherited.
    pub lift: f32,
    /// The upward speed that comes of running up a slope.
    pub climb: f32,
    /// How far the feet already are above the ground.
    pub clearance: f32,
}

/// A jump that has not yet landed.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Flight {
    /// The inherited upward speed. The jump has its usual shape relative to this.
    lift: f32,
    /// Seconds until letting go can cut it short; `None` once it is cut or has hit a ceiling.
    held: Option<f32>,
}

/// The launch speed of a jump with no hang at its apex.
pub fn plain_launch(tuning: &Tuning, gravity: f32) -> f32 {
    (2.0 * gravity * tuning.jump_height).sqrt()
}

impl Flight {
    /// The jump and its upward speed.
    fn launch(from: TakeOff, tuning: &Tuning, gravity: f32) -> (Self, f32) {
        let plain = plain_launch(tuning, gravity);
        let hang = (APEX_BAND * plain).powi(2) * (1.0 / tuning.apex_gravity - 1.0);
        let speed_for = |height: f32| (2.0 * gravity * height - hang).max(0.0).sqrt();
        let level = speed_for(tuning.jump_height - from.clearance.min(tuning.jump_height / 2.0));
        let speed = (level + from.climb.max(0.0) / 2.0).min(speed_for(tuning.jump_height * (1.0 + UPHILL_BONUS)));
        (Self { lift: from.lift, held: Some(SHORTEST_HOLD * plain / gravity) }, from.lift + speed)
    }

    /// The upward speed, once the button has had its say.
    fn steer(&mut self, speed: f32, button_down: bool, tuning: &Tuning, dt: f32) -> f32 {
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

/// The upward speeds in free fall.
pub fn fall(senses: &Senses) -> Speeds {
    fly(senses.velocity.y, None, senses)
}

fn fly(mut speed: f32, jump: Option<Flight>, &Senses { tuning, gravity, dt, .. }: &Senses) -> Speeds {
    let over_the_step = |rise: f32, end| Speeds { mean: rise / dt, end };
    let terminal = -tuning.max_fall_speed;
    if speed < terminal {
        let eased = (speed + gravity * dt).min(terminal);
        return over_the_step((speed + eased) / 2.0 * dt, eased);
    }
    let (middle, band) = match jump {
        Some(Flight { lift, held: Some(_) }) => (lift, APEX_BAND * plain_launch(tuning, gravity)),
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
    over_the_step(rise + speed * left, speed)
}
