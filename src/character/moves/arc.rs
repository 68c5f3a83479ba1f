//! The solved arc: a parabola that lands on a chosen point at a chosen time.

use super::{Flown, Move, Senses, Speeds, Wish};
use crate::physics::Vector;

/// The height of a jump above its take-off, as its progress goes from 0 to 1.
///
/// ```
/// let arc = surefoot::JumpArc::solve(1.0, 2.0);
/// assert_eq!(arc.height_at(0.5), 2.5);
/// assert_eq!(arc.height_at(1.0), 1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JumpArc {
    a: f64,
    b: f64,
}

impl JumpArc {
    /// The arc that ends `end` above its take-off.
    ///
    /// Its midpoint is at `jump_height`, raised by half of a climb or lowered by a quarter of a drop.
    pub fn solve(end: f64, jump_height: f64) -> Self {
        let middle = jump_height + end * if end > 0.0 { 0.5 } else { 0.25 };
        let a = 2.0 * end - 4.0 * middle;
        Self { a, b: end - a }
    }

    /// The height above take-off.
    pub fn height_at(&self, progress: f64) -> f64 {
        (self.a * progress + self.b) * progress
    }

    /// The rate of climb, per whole jump.
    pub fn slope_at(&self, progress: f64) -> f64 {
        2.0 * self.a * progress + self.b
    }
}

/// Further than this from the arc, something is in the way.
const STRAY: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SolvedArc(Option<Leap>);

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Leap {
    to: Vector,
    height: f32,
    duration: f32,
    elapsed: f32,
    /// How far the body really is from its take-off.
    covered: Vector,
}

impl Leap {
    /// Where the arc is now, and how fast it goes there.
    fn state(&self) -> (Vector, Vector) {
        let (arc, progress) =
            (JumpArc::solve(self.to.y.into(), self.height.into()), (self.elapsed / self.duration).min(1.0));
        let place = Vector::new(self.to.x * progress, arc.height_at(progress.into()) as f32);
        (place, Vector::new(self.to.x, arc.slope_at(progress.into()) as f32) / self.duration)
    }
}

impl SolvedArc {
    pub fn begin(&mut self, to: Vector, duration: f32, height: f32) {
        self.0 = Some(Leap { to, height, duration, elapsed: 0.0, covered: Vector::zeros() });
    }
}

impl Move for SolvedArc {
    fn wish(&mut self, &Senses { dt, .. }: &Senses) -> Wish {
        let Some(leap) = &mut self.0 else { return Wish::default() };
        leap.elapsed += dt;
        let (place, end) = leap.state();
        let along = |axis: usize| Some(Speeds { mean: (place - leap.covered)[axis] / dt, end: end[axis] });
        Wish { sideways: along(0), upward: along(1), corner_nudge: Some(0.0), is_tied: false }
    }

    fn fly(&mut self, flown: &Flown) {
        self.0.take_if(|leap| {
            leap.covered += flown.travel;
            leap.elapsed >= leap.duration - 1e-4 || (leap.covered - leap.state().0).norm() > STRAY
        });
    }

    fn take_kick(&mut self) {
        self.stop();
    }

    fn stop(&mut self) {
        self.0 = None;
    }

    fn is_in_flight(&self) -> bool {
        self.0.is_some()
    }

    fn speed(&self) -> f32 {
        self.0.map_or(0.0, |leap| leap.state().1.norm())
    }
}
