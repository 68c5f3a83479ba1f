//! What a body or a character touches or is about to, measured from where things are now.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::{ColliderHandle, QueryFilter};
use smallvec::SmallVec;

use super::{Body, World};
use crate::physics::{Convex, Frame, Point, Space, Vector, for_each_subshape, from_rapier};

/// A one-way platform holds what has sunk no further than this into its top.
const ONE_WAY_DEPTH: f32 = 0.04;

#[derive(Clone, Copy)]
pub(crate) struct Touch<'a> {
    /// None for a character.
    pub other: Option<Body<'a>>,
    /// Points at the other.
    pub normal: Vector,
    /// Negative where they overlap.
    pub gap: f32,
}

impl World {
    /// One for each pair of subshapes that are within `reach`, in a repeatable order.
    pub fn touches(&self, own: ColliderHandle, reach: f32) -> Vec<Touch<'_>> {
        let collider = &self.physics.colliders[own];
        let bounds = collider.shape().compute_aabb(collider.position()).loosened(reach);
        let frame = Frame { space: Space::default(), origin: bounds.center() };
        let mut shapes: SmallVec<[Convex; 1]> = SmallVec::new();
        for_each_subshape(collider, &bounds, &frame, |_, shape| shapes.push(shape));
        let is_one_way = |body: Option<Body>| body.is_some_and(|body| body.def.material.one_way);

        let filter = QueryFilter::new().exclude_collider(own).groups(collider.collision_groups());
        let mut near: Vec<_> = self.physics.intersect_aabb_conservative(bounds, filter).collect();
        near.sort_by_key(|(handle, _)| handle.into_raw_parts());
        let mut touches = Vec::new();
        for (handle, theirs) in near {
            let other = self.body_of(handle);
            for_each_subshape(theirs, &bounds, &frame, |_, shape| {
                for ours in &shapes {
                    let (normal, gap) = shape.separation(Vector::zeros(), ours);
                    let lets_by = |is_one_way, rise: f32| is_one_way && (rise < 0.5 || gap < -ONE_WAY_DEPTH);
                    if gap < reach
                        && !lets_by(is_one_way(self.body_of(own)), normal.y)
                        && !lets_by(is_one_way(other), -normal.y)
                    {
                        touches.push(Touch { other, normal, gap });
                    }
                }
            });
        }
        touches
    }
}

impl Body<'_> {
    pub fn velocity_at(&self, point: Point) -> Vector {
        let arm = point - self.rigid.map_or(self.at(), |rigid| from_rapier(rigid.center_of_mass()).into());
        self.velocity() + Vector::new(-arm.y, arm.x) * self.spin()
    }
}
