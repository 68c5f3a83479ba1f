//! Horizontal motion: running, pushing, and not climbing steep faces.

use super::{Move, Senses, Speeds, Wish};
use crate::character::Tuning;
use crate::character::burden::{RATTLE, UNDER_WAY, taken_along};
use crate::character::hull::Hull;
use crate::character::obstacles::Barrier;
use crate::character::plan::Setting;
use crate::character::reach::Reach;
use crate::character::support::WALL_RISE;
use crate::character::survey::Mobility;
use crate::physics::Vector;

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Run" {
        /// Horizontal speed at full run, on slopes too.
        run_speed: f32 = 7.0, within(0.0..=100.0).unit("m/s").slider(0.0..=20.0);
        /// From rest to full speed. Higher feels heavier.
        /// 0 is instant.
        run_up_time: f32 = 0.09, within(0.0..=10.0).unit("s").slider(0.0..=1.0);
        /// From full speed to rest. Higher feels like ice.
        /// 0 is instant.
        stop_time: f32 = 0.07, within(0.0..=10.0).unit("s").slider(0.0..=1.0);
        /// Steering in the air, beside that on the ground.
        /// 0 commits to every jump.
        air_control: f32 = 0.65, within(0.0..=2.0).unit("×").slider(0.0..=2.0);
        /// Higher pushes more, and crushes light junk sooner.
        /// The most that can be pushed is a force of this × `mass` × `run_speed` / `run_up_time`.
        push_effort: f32 = 0.3, within(0.0..=100.0).unit("×").slider(0.0..=2.0);
    }}};
}
pub(crate) use keys;

/// Speed above a run fades at this share of the usual rate while the run goes on.
const OVERSPEED_BRAKING: f32 = 0.4;

/// Junk this close ahead is being pushed.
const PUSH_GAP: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Run {
    pub faces_left: bool,
    /// Whether it has been knocked into the air, where only steering the other way slows it.
    pub is_knocked: bool,
    /// Seconds for which the host has taken the steering away.
    pub locked_for: f32,
}

impl Move for Run {
    fn look(&mut self, senses: &Senses, _: &mut Reach) {
        if senses.intent.run != 0.0 {
            self.faces_left = senses.intent.run < 0.0;
        }
    }

    fn wish(&mut self, senses: &Senses) -> Wish {
        let &Senses { intent, tuning, dt, velocity, ground_speed, .. } = senses;
        let speed = velocity.x - ground_speed;
        let steered = accelerate(speed, intent.run, senses.is_grounded.then_some(senses.grip), tuning, dt);
        let is_slowed = intent.run * speed >= 0.0 && steered.abs() < speed.abs();
        let own = if (self.is_knocked || self.locked_for > 0.0) && !senses.is_grounded && is_slowed {
            speed
        } else {
            steered
        };
        self.locked_for = (self.locked_for - dt).max(0.0);
        Wish { sideways: Some(Speeds::steady(ground_speed + own)), ..Wish::default() }
    }

    fn stop(&mut self) {
        self.is_knocked = false;
    }
}

/// The speed relative to the ground after `dt` of running at `throttle`, from -1 to 1, on ground of this `grip` or in the air.
pub fn accelerate(speed: f32, throttle: f32, grip: Option<f32>, tuning: &Tuning, dt: f32) -> f32 {
    let target = throttle * tuning.run_speed;
    let grip = grip.unwrap_or(tuning.air_control);
    let (time, share) = if target * speed < 0.0 {
        (tuning.stop_time.min(tuning.run_up_time), grip)
    } else if target.abs() > speed.abs() {
        (tuning.run_up_time, grip)
    } else if throttle != 0.0 && speed.abs() > tuning.run_speed {
        (tuning.stop_time, grip * OVERSPEED_BRAKING)
    } else {
        (tuning.stop_time, grip)
    };
    // A character that cannot run can still stop.
    let most = share * tuning.run_speed.max(1.0) * dt / time.max(1e-6);
    speed + (target - speed).clamp(-most, most)
}

/// The horizontal speeds before and after this step's effort, and that of the ground.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub before: f32,
    pub ground: f32,
}

/// What is left of `velocity.x` after leaning on `barrier`.
pub fn restrain(
    velocity: Vector,
    effort: Effort,
    barrier: &Barrier,
    hull: &Hull,
    tuning: &Tuning,
    setting: Setting,
) -> f32 {
    let dt = setting.dt;
    let Barrier { normal, gap, .. } = *barrier;
    let is_followed =
        barrier.mobility.is_loose() && gap <= RATTLE && -barrier.velocity.x * normal.x.signum() > UNDER_WAY;
    if !(barrier.hit || is_followed) || normal.x == 0.0 {
        return velocity.x;
    }
    let toward = -normal.x.signum();
    let (before, mut after) = (effort.before * toward, velocity.x * toward);
    if barrier.hit && barrier.supported && normal.y > WALL_RISE && normal.y < hull.walkable_rise {
        // On a frictionless steep face, any push toward it would turn into a climb or a brake.
        let surface = barrier.velocity.x * toward;
        let free = (gap.max(0.0) / dt + (velocity.y - barrier.velocity.y) * normal.y) / normal.x.abs();
        after = after.min(surface + free.max((before - surface).min(0.0)));
    } else if let Mobility::Loose { mass, .. } = barrier.mobility
        && (gap <= PUSH_GAP || is_followed)
        && normal.x.abs() > 0.5
        && after > before
    {
        let burden = taken_along(setting.world, setting.frame.space, setting.collider, barrier.id.collider);
        let pace = effort.ground * toward + tuning.run_speed * tuning.mass / (tuning.mass + mass + burden);
        after = (before + (after - before) * tuning.push_effort).min(pace.max(before));
    }
    after * toward
}
