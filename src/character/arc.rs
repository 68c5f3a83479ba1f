//! A parabola that is solved to land on a chosen point.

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

/// A character on its way along an arc.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leap {
    arc: JumpArc,
    width: f32,
    duration: f32,
    pub elapsed: f32,
    /// How far the body really is from its take-off.
    pub covered: Vector,
}

impl Leap {
    /// Further than this from the arc, something is in the way.
    const STRAY: f32 = 0.02;

    pub fn new(to: Vector, duration: f32, height: f32) -> Self {
        let arc = JumpArc::solve(to.y.into(), height.into());
        Self { arc, width: to.x, duration, elapsed: 0.0, covered: Vector::zeros() }
    }

    pub fn place_at(&self, time: f32) -> Vector {
        let progress = (time / self.duration).min(1.0);
        Vector::new(self.width * progress, self.arc.height_at(progress.into()) as f32)
    }

    pub fn velocity_at(&self, time: f32) -> Vector {
        let progress = (time / self.duration).min(1.0);
        Vector::new(self.width, self.arc.slope_at(progress.into()) as f32) / self.duration
    }

    pub fn is_over(&self) -> bool {
        self.elapsed >= self.duration - 1e-4
    }

    pub fn is_blocked(&self) -> bool {
        (self.covered - self.place_at(self.elapsed)).norm() > Self::STRAY
    }
}
