//! Holds light junk in front of the chest. It is the body that pushes it along, so a wall stops both.

use rapier2d::prelude::ColliderHandle;

use crate::character::hull::Hull;
use crate::character::moves::{Exertion, Senses};
use crate::character::reach::Reach;
use crate::physics::Vector;

/// The load closes on its place at this rate a second, and no faster than the second.
const EAGERNESS: f32 = 22.0;
const FASTEST: f32 = 9.0;
/// Metres a second squared that the arms can give it: as a rule, and while it changes sides.
const STRENGTH: f32 = 90.0;
const SWAP_STRENGTH: f32 = 400.0;
/// A load that is the first from its place for the second, or is the third from it at all, has snagged.
const ASTRAY: f32 = 0.2;
const PATIENCE: f32 = 0.6;
const TORN: f32 = 1.2;
/// Its underside is at least this far off the floor.
const CLEARANCE: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Carry {
    pub mass: f32,
    /// From where it is to where it should be.
    error: Vector,
    astray_for: f32,
    /// The carrier's upward speed in the last step.
    rise: f32,
}

impl Carry {
    pub fn new(mass: f32, senses: &Senses) -> Self {
        Self { mass, error: Vector::zeros(), astray_for: 0.0, rise: senses.velocity.y }
    }

    pub fn is_behind((middle, _): (Vector, Vector), senses: &Senses, hull: &Hull) -> bool {
        middle.x * senses.facing < hull.half_width
    }

    /// Takes in the load's box, as its middle and half its size.
    pub fn follow(
        &mut self,
        (middle, half): (Vector, Vector),
        senses: &Senses,
        hull: &Hull,
    ) -> Result<(), &'static str> {
        let place =
            Vector::new(senses.facing * (hull.half_width + half.x), (half.y + CLEARANCE).max(hull.height / 2.0));
        self.error = place - middle;
        self.astray_for = if self.error.norm() > ASTRAY { self.astray_for + senses.dt } else { 0.0 };
        let is_torn = Vector::new((middle.x.abs() - place.x.abs()).max(0.0), self.error.y).norm() > TORN;
        if is_torn || self.astray_for > PATIENCE { Err("the load snagged") } else { Ok(()) }
    }

    pub fn act(&mut self, junk: ColliderHandle, senses: &Senses, reach: &mut Reach) -> Exertion {
        let (now, pull) = (reach.velocity_of(junk), senses.gravity * senses.dt);
        // A jump and a landing are passed on whole.
        let jolt = senses.planned.y - std::mem::replace(&mut self.rise, senses.planned.y);
        let wanted = Vector::new(senses.velocity.x, senses.planned.y) + (self.error * EAGERNESS).cap_magnitude(FASTEST);
        let most = if self.error.x.abs() > ASTRAY { SWAP_STRENGTH } else { STRENGTH } * senses.dt;
        let change = Vector::new(
            (wanted.x - now.x).clamp(-most, most),
            (wanted.y + pull / 2.0 - now.y)
                .clamp(jolt.min(0.0) - STRENGTH * senses.dt, jolt.max(0.0) + pull + STRENGTH * senses.dt),
        );
        reach.set_velocity(junk, now + change);
        reach.change(junk, |body| {
            // Toward whichever side is most nearly down.
            let (sin, cos) = (body.rotation().sin(), body.rotation().cos());
            let spin = -EAGERNESS / 2.0 * if cos.abs() > sin.abs() { sin * cos.signum() } else { -cos * sin.signum() };
            body.set_angvel(
                body.angvel() + (spin - body.angvel()).clamp(-STRENGTH * senses.dt, STRENGTH * senses.dt),
                true,
            );
        });
        Exertion { push: self.mass * change.x, load: (self.mass * (change.y - jolt) / pull).max(0.0) }
    }
}
