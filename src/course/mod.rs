//! What makes a scene a level: zones to reach, collect and avoid, and the progress through them.

use nalgebra::Isometry2;

use crate::physics::{Convex, Point, Vector, outline};
use crate::time::{Seconds, Tick};

/// From a death to being back at the checkpoint.
const DEATH_TIME: Seconds = Seconds(0.35);

/// A hazard must reach this far into the body, so that a graze is forgiven.
const GRAZE: f32 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ZoneKind {
    Goal,
    Hazard,
    Pickup,
    Checkpoint,
}

/// A box that notices the player. It has no collider, so it can never be ground.
#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub name: Option<String>,
    pub kind: ZoneKind,
    pub pose: Isometry2<f32>,
    pub size: Vector,
}

impl Zone {
    pub fn centre(&self) -> Point {
        self.pose.translation.vector.into()
    }

    fn holds(&self, body: &Convex, feet: Point) -> bool {
        if (self.centre() - feet).norm() > self.size.norm() + body.reach(Vector::y()) + body.span().width() {
            return false;
        }
        let own = Convex::new(outline::rectangle(self.size).iter().map(|corner| self.pose * corner));
        let depth = if self.kind == ZoneKind::Hazard { GRAZE.min(self.size.min() / 2.0) } else { 0.0 };
        body.separation(feet.coords, &own).1 < -depth
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    Playing,
    Dying { since: Tick },
    Finished { at: Tick },
}

#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub status: Status,
    /// For each zone, whether it has been collected or reached. Pickups outlast a death.
    pub visited: Vec<bool>,
    pub deaths: u32,
}

impl Progress {
    pub fn new(zones: &[Zone]) -> Self {
        Self { status: Status::Playing, visited: vec![false; zones.len()], deaths: 0 }
    }

    /// The zones that a player at `feet` sets off. A checkpoint waits for a player who is standing.
    pub fn enter(&mut self, zones: &[Zone], body: &Convex, feet: Point, grounded: bool, tick: Tick) -> Vec<usize> {
        let mut entered = Vec::new();
        for (index, zone) in zones.iter().enumerate() {
            let is_ready = self.status == Status::Playing
                && !self.visited[index]
                && (grounded || zone.kind != ZoneKind::Checkpoint);
            if !is_ready || !zone.holds(body, feet) {
                continue;
            }
            entered.push(index);
            match zone.kind {
                ZoneKind::Hazard => self.die(tick),
                ZoneKind::Goal => self.status = Status::Finished { at: tick },
                ZoneKind::Pickup | ZoneKind::Checkpoint => self.visited[index] = true,
            }
        }
        entered
    }

    pub fn die(&mut self, tick: Tick) {
        (self.status, self.deaths) = (Status::Dying { since: tick }, self.deaths + 1);
    }

    pub fn is_due_back(&self, tick: Tick) -> bool {
        matches!(self.status, Status::Dying { since } if tick.0 >= since.0 + DEATH_TIME.last_tick().0)
    }

    pub fn has_checkpoint(&self, zones: &[Zone]) -> bool {
        zones.iter().zip(&self.visited).any(|(zone, visited)| *visited && zone.kind == ZoneKind::Checkpoint)
    }

    /// How many pickups have been collected, and how many there are.
    pub fn pickups(&self, zones: &[Zone]) -> (usize, usize) {
        let pickups = zones.iter().zip(&self.visited).filter(|(zone, _)| zone.kind == ZoneKind::Pickup);
        (pickups.clone().filter(|(_, visited)| **visited).count(), pickups.count())
    }
}
