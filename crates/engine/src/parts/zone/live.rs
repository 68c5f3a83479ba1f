//! One zone as it is now, and how it moves.

use std::sync::Arc;

use nalgebra::Isometry2;
use rapier2d::prelude::ColliderHandle;
use serde::Serialize;
use surefoot_physics::{Convex, Point, Span, Vector, outline};
use surefoot_time::{DT, Tick};

use super::def::Motion;
use super::{ZoneDef, ZoneKind, object};
use crate::sim::{Progress, Signals};
use crate::world::World;

/// Metres that a hazard must overlap the player to hurt. Raising it forgives more grazes, but lets spikes visibly
/// pierce.
const GRAZE_MARGIN: f32 = 0.06;

/// A zone has no solid collider, so it can never be ground.
#[derive(Clone, Debug, Serialize)]
pub struct Zone {
    /// A listed zone's index among the scene's zones. Those that are created count on from there.
    pub id: usize,
    #[serde(skip)]
    pub def: Arc<ZoneDef>,
    #[serde(serialize_with = "pose_parts")]
    pub pose: Isometry2<f32>,
    pub velocity: Vector,
    /// How far a teleport has moved the zone's path, or its place on its body.
    shift: Vector,
    /// How long the zone has been going along its path.
    clock: Tick,
    /// Whether the body that the zone is attached to is absent.
    is_adrift: bool,
    /// Whether a zone that was created has been collected or reached. The progress records that for a listed zone.
    pub(super) is_taken: bool,
    /// A ladder's collider.
    #[serde(skip)]
    pub(super) marker: Option<ColliderHandle>,
}

fn pose_parts<S: serde::Serializer>(pose: &Isometry2<f32>, out: S) -> Result<S::Ok, S::Error> {
    (pose.translation.x, pose.translation.y, pose.rotation.re, pose.rotation.im).serialize(out)
}

impl Zone {
    pub(super) fn new(id: usize, def: Arc<ZoneDef>) -> Self {
        let (pose, velocity, shift) = (def.pose, def.velocity, Vector::zeros());
        Self { id, def, pose, velocity, shift, clock: Tick(0), is_adrift: false, is_taken: false, marker: None }
    }

    pub fn centre(&self) -> Point {
        self.pose.translation.vector.into()
    }

    pub fn is_active(&self, signals: &Signals) -> bool {
        !self.is_adrift && signals.satisfy(&self.def.when)
    }

    pub fn is_reached(&self, progress: &Progress) -> bool {
        self.is_taken || (self.def.template.is_none() && progress.reached.contains(&object(self.id)))
    }

    pub fn is_collected(&self, progress: &Progress) -> bool {
        self.def.kind == ZoneKind::Pickup && self.is_reached(progress)
    }

    pub(crate) fn shape(&self) -> Convex {
        Convex::new(outline::rectangle(self.def.size).iter().map(|corner| self.pose * corner))
    }

    /// A cheap test that rules out most zones.
    pub(super) fn is_near(&self, feet: Point, size: Vector) -> bool {
        (self.centre().x - feet.x).abs() < self.def.size.sum() + size.x
    }

    /// Whether a character of `size` at `feet` is in the zone.
    pub fn holds(&self, feet: Point, size: Vector) -> bool {
        self.is_near(feet, size)
            && self.overlaps(&Convex::rectangle(Span::around(0.0, size.x / 2.0), 0.0, size.y), feet)
    }

    pub(super) fn overlaps(&self, body: &Convex, feet: Point) -> bool {
        let depth = if self.def.kind == ZoneKind::Hazard { GRAZE_MARGIN.min(self.def.size.min() / 2.0) } else { 0.0 };
        body.separation(feet.coords, &self.shape()).1 < -depth
    }

    pub fn moves(&self) -> bool {
        self.velocity != Vector::zeros() || !matches!(self.def.motion, Motion::Free)
    }

    pub(crate) fn move_to(&mut self, at: Point) {
        self.shift += at - self.centre();
        self.pose.translation = at.into();
    }

    /// Runs after the physics step, so that an attached zone is exactly where its body is.
    pub(super) fn advance(&mut self, world: &World, signals: &Signals) {
        let before = self.centre();
        match &self.def.motion {
            Motion::Free => self.pose.translation.vector += self.velocity * DT,
            Motion::Path { path, runs_when } => {
                self.clock.0 += u64::from(signals.satisfy(runs_when));
                self.pose.translation = (path.position_at(self.clock.end()) + self.shift).into();
                self.velocity = (self.centre() - before) / DT;
            }
            Motion::Attached { body, local } => {
                let body = world.body(*body);
                self.is_adrift = body.is_none();
                if let Some(body) = body {
                    self.pose = body.pose() * local;
                    self.pose.translation.vector += self.shift;
                }
                self.velocity = body.map_or(Vector::zeros(), |body| body.velocity_at(self.centre()));
            }
        }
    }
}
