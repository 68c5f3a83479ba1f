//! A dash: a short, level rush that scatters light junk.

use super::{Buffer, Exertion, Launch, Move, Report, Senses, Speeds, Wish};
use crate::character::Event;
use crate::character::reach::Reach;
use crate::physics::Vector;

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Dash" {
        /// How far a dash goes, in 0.15 s.
        /// 0 turns it off.
        dash_distance: f32 = 0.0, within(0.0..=40.0).unit("m").slider(0.0..=8.0);
    }}};
}
pub(crate) use keys;

/// In seconds: its length, and the least time from its end to the next.
const DURATION: f32 = 0.15;
const REST: f32 = 0.2;
/// Something that takes more than this share of its speed ends it.
const BLOCKED: f32 = 0.4;
/// Junk up to this share of the character's mass is scattered, a little faster than the dash and upward.
const LIGHT: f32 = 0.5;
const SCATTER: Vector = Vector::new(1.05, 0.4);

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Dash {
    /// Relative to the ground, with the seconds that are left.
    rush: Option<(f32, f32)>,
    is_spent: bool,
    resting_for: f32,
    press: Buffer,
}

impl Dash {
    pub fn is_on(&self) -> bool {
        self.rush.is_some()
    }

    fn verdict(&self) -> Result<&'static str, &'static str> {
        match self {
            Self { rush: Some(_), .. } => Err("under way"),
            Self { is_spent: true, .. } => Err("used up until footing"),
            Self { resting_for, .. } if *resting_for > 0.0 => Err("too soon after the last"),
            _ => Ok("ready"),
        }
    }
}

impl Move for Dash {
    fn forget_press(&mut self, _: &mut Vec<Event>) {
        self.press = Buffer::default();
    }

    fn start(&mut self, senses: &Senses, events: &mut Vec<Event>) -> Option<Launch> {
        let is_wanted = self.press.waits(senses.actions.dash_pressed && senses.tuning.dash_distance > 0.0, senses);
        self.verdict().ok().filter(|_| is_wanted)?;
        let way = if senses.intent.run == 0.0 { senses.facing } else { senses.intent.run.signum() };
        let speed = way * senses.tuning.dash_distance / DURATION;
        *self = Self {
            rush: Some((speed, DURATION)),
            is_spent: true,
            resting_for: DURATION + REST,
            press: Buffer::default(),
        };
        events.push(Event::Dash);
        let velocity =
            Vector::new(senses.ground_speed + speed, if senses.is_standing { senses.velocity.y } else { 0.0 });
        Some(Launch { velocity, ground_speed: senses.ground_speed, keeps_feet: senses.is_standing, jump: None })
    }

    fn wish(&mut self, senses: &Senses) -> Wish {
        let Some((speed, left)) = self.rush else { return Wish::default() };
        let (share, run) = ((left / senses.dt).min(1.0), senses.intent.run * senses.tuning.run_speed);
        let is_last = left < 1.001 * senses.dt;
        self.rush = (!is_last).then_some((speed, left - senses.dt));
        let [mean, end] = [speed * share, if is_last { run } else { speed }].map(|own| senses.ground_speed + own);
        Wish {
            sideways: Some(Speeds { mean, end }),
            upward: (!senses.is_grounded).then_some(Speeds::steady(0.0)),
            ..Wish::default()
        }
    }

    fn act(&mut self, senses: &Senses, reach: &mut Reach, _: &mut Vec<Event>) -> Exertion {
        let Some((speed, _)) = self.rush else { return Exertion::default() };
        let (way, ahead) = (speed.signum(), 3.0 * speed.abs() * senses.dt);
        for piece in reach.pieces_within(ahead) {
            let (normal, gap) = reach.hull.body.separation(Vector::zeros(), &piece.shape);
            let is_ahead = gap < ahead && -way * normal.x > 0.5 && piece.body != reach.floor;
            let is_slow = (reach.velocity_of(piece.id.collider).x - senses.ground_speed) / speed < 0.5;
            if is_ahead && is_slow && piece.is_lighter_than(LIGHT * senses.tuning.mass) {
                reach.set_velocity(
                    piece.id.collider,
                    Vector::new(senses.ground_speed + SCATTER.x * speed, SCATTER.y * speed.abs()),
                );
            }
        }
        Exertion::default()
    }

    fn observe(&mut self, senses: &Senses) {
        self.rush.take_if(|(speed, _)| (senses.velocity.x - senses.ground_speed) / *speed < 1.0 - BLOCKED);
        self.resting_for = (self.resting_for - senses.dt).max(0.0);
        self.is_spent &= self.is_on() || !senses.has_footing;
    }

    fn jumped(&mut self, _: super::jump::JumpKind) {
        self.rush = None;
    }

    fn take_kick(&mut self) {
        self.rush = None;
    }

    fn speed(&self) -> f32 {
        self.rush.map_or(0.0, |(speed, _)| speed.abs())
    }

    fn report(&self, senses: &Senses) -> Option<Report> {
        (senses.tuning.dash_distance > 0.0).then(|| ("dash", self.verdict()))
    }
}
