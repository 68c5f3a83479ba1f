//! The velocity envelope, which keeps a character from being flung. A character ends a step no faster than its own
//! moves and the real velocities of what it touched could make it.
//!
//! A solver corrects an overlap with velocity, and in a wedge that velocity has no bound. The envelope is built without
//! the solver's result, which is then clamped to it. So velocity that only corrects an overlap is never kept.

use surefoot_physics::Vector;
use surefoot_physics::half_planes::{HalfPlane, nearest_within};

use crate::tolerance::MAX_WALL_NORMAL_Y;

/// The most that a joint can speed a character up, in m/s². Raising it lets a stretched rope fling its climber, and
/// lowering it makes a climber's speed lag behind that of a hoist.
const MAX_JOINT_ACCELERATION: f32 = 120.0;

/// A face's normal, which points at the character, and its velocity.
pub(super) type Face = (Vector, Vector);

/// The minimum and maximum speed on each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Envelope {
    min: Vector,
    max: Vector,
}

impl Envelope {
    /// `own` is the velocity that the moves chose, `pull` is what forces add in a step, and `run` is the range of
    /// running speeds.
    pub fn new(own: Vector, pull: Vector, run: [f32; 2], faces: &[Face]) -> Self {
        // A face may deflect the character, but never to more than running speed, and never upward.
        let deflected = clip(own, faces.iter().copied());
        let dive = own.y.min(0.0) - (run[1] - run[0]) / 2.0;
        let deflected = deflected.sup(&Vector::new(run[0], dive)).inf(&Vector::new(run[1], own.y.max(0.0)));
        // Anything may stop the character, or carry it along. A ceiling cannot pull it up.
        let at_rest = Self { min: Vector::zeros(), max: Vector::zeros() };
        let carried = faces.iter().map(|(normal, velocity)| {
            if normal.y < -MAX_WALL_NORMAL_Y { Vector::new(velocity.x, velocity.y.min(0.0)) } else { *velocity }
        });
        [own, own + pull, deflected].into_iter().chain(carried).fold(at_rest, |all, velocity| all.including(velocity))
    }

    pub fn including(&self, velocity: Vector) -> Self {
        Self { min: self.min.inf(&velocity), max: self.max.sup(&velocity) }
    }

    pub fn loosened(&self, speed: f32) -> Self {
        Self { min: self.min.add_scalar(-speed), max: self.max.add_scalar(speed) }
    }

    pub fn clamp(&self, velocity: Vector) -> Vector {
        velocity.sup(&self.min).inf(&self.max)
    }

    /// Clamps the velocity of a character that hangs from a joint, which may also stop it, turn it or hoist it.
    pub fn clamp_jointed(&self, velocity: Vector, own: Vector, dt: f32) -> Vector {
        // A rigid constraint projects a velocity, and every projection of `own` lies on the circle with that diameter.
        let (centre, radius) = (own / 2.0, own.norm() / 2.0 + MAX_JOINT_ACCELERATION * dt);
        if (velocity - centre).norm() <= radius {
            return velocity;
        }
        let (swung, pushed) = (centre + (velocity - centre).cap_magnitude(radius), self.clamp(velocity));
        if (swung - velocity).norm() < (pushed - velocity).norm() { swung } else { pushed }
    }
}

/// The velocity nearest to `velocity` that goes into none of `faces`, or `velocity` if they leave no way out.
pub(super) fn clip(velocity: Vector, faces: impl Iterator<Item = Face>) -> Vector {
    let planes = Vec::from_iter(faces.map(|(normal, velocity)| HalfPlane { normal, offset: normal.dot(&velocity) }));
    nearest_within(velocity, &planes, 1e-4).unwrap_or(velocity)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaves_at(own: [f32; 2], faces: &[Face], solved: [f32; 2]) -> Vector {
        Envelope::new(own.into(), Vector::zeros(), [-7.0, 7.0], faces).clamp(solved.into())
    }

    #[test]
    fn a_still_wedge_gives_no_speed_whatever_the_solver_says() {
        let wedge = [(Vector::y(), Vector::zeros()), (Vector::new(-0.05, -1.0).normalize(), Vector::zeros())];
        assert!(leaves_at([7.0, 0.0], &wedge, [-100.0, 40.0]).norm() < 1e-3);
    }

    #[test]
    fn a_moving_face_gives_its_own_speed_and_no_more() {
        let ram = [(Vector::x(), Vector::x() * 12.0)];
        assert_eq!(leaves_at([0.0, 0.0], &ram, [30.0, 5.0]), Vector::x() * 12.0);
    }

    #[test]
    fn a_load_that_flies_off_the_head_gives_no_speed() {
        let load = [(-Vector::y(), Vector::y() * 16.0)];
        assert_eq!(leaves_at([0.0, 0.0], &load, [0.0, 16.0]), Vector::zeros());
    }

    #[test]
    fn a_joint_turns_a_fall_into_a_swing_and_never_into_a_bounce() {
        let fall = Vector::y() * -10.0;
        let envelope = Envelope::new(fall, Vector::zeros(), [-7.0, 7.0], &[]);
        let leaves_at = |solved: Vector| envelope.clamp_jointed(solved, fall, 0.01);
        assert_eq!(leaves_at(Vector::new(5.0, -5.0)), Vector::new(5.0, -5.0));
        assert!((leaves_at(Vector::y() * 11.0).y - 1.2).abs() < 1e-3);
    }

    #[test]
    fn a_slanted_ceiling_turns_a_jump_into_no_more_than_a_run() {
        let ceiling = [(Vector::new(1.0, -1.0).normalize(), Vector::zeros())];
        assert_eq!(leaves_at([0.0, 30.0], &ceiling, [15.0, 15.0]).x, 7.0);
    }
}
