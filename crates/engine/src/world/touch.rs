//! Contact queries that use current positions, rather than the last step's manifolds.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::{ColliderHandle, QueryFilter};
use smallvec::SmallVec;
use surefoot_physics::{Convex, LocalFrame, Point, Space, Vector, for_each_subshape, from_rapier};

use super::{Body, World};

/// A one-way platform holds an object that has sunk at most this many metres into its top. Raising it counts objects
/// that are passing through.
const ONE_WAY_DEPTH: f32 = 0.04;

/// A body, or a character if `body` is `None`.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub collider: ColliderHandle,
    pub body: Option<Body<'a>>,
}

#[derive(Clone, Copy)]
pub struct Touch<'a> {
    pub other: Solid<'a>,
    /// The normal, which points toward `other`.
    pub normal: Vector,
    /// The distance in metres, which is negative where the two overlap.
    pub gap: f32,
    /// The approximate point of contact.
    pub at: Point,
}

impl World {
    /// Whether the solver pushed two colliders apart in the last step. They may have bounced away since.
    pub(crate) fn has_pressed(&self, first: ColliderHandle, second: ColliderHandle) -> bool {
        self.physics.contact_pair(first, second).is_some_and(|pair| pair.total_impulse_magnitude() > 0.0)
    }

    /// One touch for each pair of subshapes that are within `reach` of each other, in a deterministic order.
    pub fn touches(&self, own: ColliderHandle, reach: f32) -> Vec<Touch<'_>> {
        let collider = &self.physics.colliders[own];
        let bounds = collider.shape().compute_aabb(collider.position()).loosened(reach);
        let frame = LocalFrame { space: Space::default(), origin: bounds.center() };
        let mut shapes: SmallVec<[Convex; 1]> = SmallVec::new();
        for_each_subshape(collider, &bounds, &frame, |_, shape| shapes.push(shape));
        let is_one_way = |body: Option<Body>| body.is_some_and(|body| body.def.material.one_way);

        let filter = QueryFilter::new().exclude_collider(own).groups(collider.collision_groups());
        let mut near: Vec<_> = self.physics.intersect_aabb_conservative(bounds, filter).collect();
        near.retain(|(_, other)| other.is_enabled() && !other.is_sensor());
        near.sort_by_key(|(handle, _)| handle.into_raw_parts());
        let mut touches = Vec::new();
        for (handle, theirs) in near {
            let other = Solid { collider: handle, body: self.body_of(handle) };
            for_each_subshape(theirs, &bounds, &frame, |_, shape| {
                for ours in &shapes {
                    let (normal, gap) = shape.separation(Vector::zeros(), ours);
                    let lets_by = |is_one_way, rise: f32| is_one_way && (rise < 0.5 || gap < -ONE_WAY_DEPTH);
                    if gap < reach
                        && !lets_by(is_one_way(self.body_of(own)), normal.y)
                        && !lets_by(is_one_way(other.body), -normal.y)
                    {
                        let [low, high] = overlap(ours, &shape);
                        touches.push(Touch {
                            other,
                            normal,
                            gap,
                            at: nalgebra::center(&low, &high) + from_rapier(frame.origin),
                        });
                    }
                }
            });
        }
        touches
    }
}

/// The corners of the box that the two polygons' boxes share, or of the gap between those.
fn overlap(a: &Convex, b: &Convex) -> [Point; 2] {
    [-1.0, 1.0].map(|side: f32| {
        [Vector::x(), Vector::y()].map(|axis| side * a.extent(axis * side).min(b.extent(axis * side))).into()
    })
}

impl Body<'_> {
    pub fn velocity_at(&self, point: Point) -> Vector {
        let arm = point - self.rigid.map_or(self.at(), |rigid| from_rapier(rigid.center_of_mass()).into());
        self.velocity() + Vector::new(-arm.y, arm.x) * self.spin()
    }
}
