//! Steering toward a target: running, and leaping onto ledges and over gaps.

use surefoot_controller::{Character, Intent, JumpArc};
use surefoot_physics::{Point, Vector};
use surefoot_time::DT;

use super::obstacle::{Obstacle, obstacle_ahead};
use crate::sim::FollowTarget;
use crate::world::World;

/// A follower sets off only when its target is this many metres beyond the stopping distance. Lowering it makes the
/// follower fidget, and raising it makes it lag.
const START_HYSTERESIS: f32 = 0.7;

/// A target this many metres above or below is on another level. Lowering it makes a follower leap at small steps.
const LEVEL_HEIGHT: f32 = 0.7;

/// Seconds between searches for a place to leap to. Lowering it reacts sooner, but costs more shape casts.
const SEARCH_INTERVAL: f32 = 0.2;

/// Metres between the landing places that are tried. Lowering it finds narrower ledges, but costs more shape casts.
const SEARCH_SPACING: f32 = 0.35;

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(super) struct Follower {
    heading: f32,
    pause: f32,
}

impl Follower {
    pub fn think(&mut self, body: &mut Character, world: &World, target: FollowTarget) -> Intent {
        let away = target.at - body.feet();
        if away.x.abs() > target.within + START_HYSTERESIS.min(target.within) {
            self.heading = away.x.signum();
        } else if away.x.abs() < target.within || self.heading * away.x < 0.0 {
            self.heading = 0.0;
        }
        let mut intent =
            Intent { run: self.heading, jump_held: true, down: away.y < -2.0 * LEVEL_HEIGHT, jump_pressed: false };
        if !body.is_grounded() {
            return intent;
        }
        self.pause = (self.pause - DT).max(0.0);
        let obstacle = (self.heading != 0.0).then(|| obstacle_ahead(body, world, self.heading, 0.15)).flatten();
        let is_safe_drop = || {
            let beyond = body.feet() + Vector::new(self.heading * (body.tuning().size.x + 0.3), 0.1);
            world.floor_below(beyond, body.tuning().size, 3.0 - away.y.min(0.0)).is_some()
        };
        let at_edge = obstacle == Some(Obstacle::Edge) && !(away.y < LEVEL_HEIGHT && is_safe_drop());
        if at_edge {
            intent.run = 0.0;
        }
        let wants_up = away.y > LEVEL_HEIGHT && away.x.abs() < 4.0;
        if self.pause == 0.0 && body.can_jump() && (at_edge || wants_up || obstacle == Some(Obstacle::Wall)) {
            self.pause = SEARCH_INTERVAL;
            match best_leap(body, world, target) {
                Some(leap) => _ = body.leap(leap.to, leap.seconds, leap.height),
                None if obstacle == Some(Obstacle::Wall) => {
                    (intent.jump_pressed, self.pause) = (true, 3.0 * SEARCH_INTERVAL)
                }
                None => {}
            }
        }
        intent
    }
}

struct Leap {
    to: Point,
    seconds: f32,
    height: f32,
}

/// The best unobstructed leap toward the target that the character's tuning allows.
fn best_leap(body: &Character, world: &World, target: FollowTarget) -> Option<Leap> {
    let (tuning, feet) = (body.tuning(), body.feet());
    let gravity = (-world.physics.gravity.y).max(1.0);
    let reach = (tuning.run_speed * 2.0 * (2.0 * tuning.jump_height / gravity).sqrt()).min(6.0);
    let distance = |place: Point| {
        ((target.at.x - place.x).abs() - target.within).max(0.0) + 1.5 * (target.at.y - place.y).max(0.0)
    };
    let steps = (reach / SEARCH_SPACING) as i16;
    let starts = (-steps..=steps).map(|step| feet + Vector::new(f32::from(step) * SEARCH_SPACING, tuning.jump_height));
    let mut places: Vec<Point> = starts
        .filter_map(|start| {
            Some(Point::new(
                start.x,
                world.floor_below(start, Vector::new(tuning.size.x / 2.0, tuning.size.y), tuning.jump_height + 1.5)?,
            ))
        })
        .filter_map(|place| Some(Point::new(place.x, world.floor_below(place + Vector::y() * 0.3, tuning.size, 0.4)?)))
        .filter(|place| distance(*place) < distance(feet) - SEARCH_SPACING)
        .collect();
    // Distance is penalised, because short hops look more like a cat than long bounds do.
    let cost = |place: &Point| distance(*place) + 0.9 * (place.x - feet.x).abs();
    places.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    places.into_iter().take(6).find_map(|to| {
        let way = to - feet;
        [0.45, 0.8, 1.3].into_iter().map(|height| height + 0.3 * way.y.max(0.0)).find_map(|height| {
            let arc = JumpArc::solve(way.y.into(), height.into());
            let place = |step: u8| {
                feet + Vector::new(way.x * f32::from(step) / 8.0, arc.height_at(f64::from(step) / 8.0) as f32 + 0.06)
            };
            let is_low_enough = (0..8).all(|step| place(step).y <= feet.y + tuning.jump_height + 0.5);
            let is_clear = || {
                (0..8).all(|step| {
                    world
                        .sweep(place(step), tuning.size - Vector::repeat(0.02), place(step + 1) - place(step))
                        .is_none()
                })
            };
            let seconds = (8.0 * height / gravity).sqrt().max(way.x.abs() / (1.2 * tuning.run_speed));
            (is_low_enough && is_clear()).then_some(Leap { to, seconds, height })
        })
    })
}
