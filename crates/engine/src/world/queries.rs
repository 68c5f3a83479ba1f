//! Spatial queries for creatures, bots and parts.

use rapier2d::parry::query::{ShapeCastOptions, contact};
use rapier2d::prelude::{Aabb, Collider, ColliderHandle, Cuboid, Pose, QueryFilter, Ray};
use surefoot_physics::{Point, Vector, to_rapier};

use super::{Body, BodyKind, World};

/// Junk faster than this many metres a second is in flight, and is no place to land. Raising it aims leaps at falling
/// junk.
const LANDED_SPEED: f32 = 3.0;

/// Bodies that overlap by less than this many metres do not block each other. Lowering it counts mere rubbing as
/// blocking.
const GRAZE: f32 = 0.04;

impl Body<'_> {
    /// Whether the body is a place to land, rather than junk in flight.
    pub fn has_landed(&self) -> bool {
        self.def.kind != BodyKind::Junk || self.velocity().norm() < LANDED_SPEED
    }
}

impl World {
    fn is_scenery(&self, collider: ColliderHandle, with_one_way: bool) -> bool {
        self.body_of(collider).is_some_and(|body| (with_one_way || !body.def.material.one_way) && body.has_landed())
    }

    /// The bodies that overlap a box standing at `feet`, in the order of their ids.
    pub fn overlapping(&self, feet: Point, size: Vector) -> Vec<Body<'_>> {
        self.within(&nalgebra::Isometry2::translation(feet.x, feet.y + size.y / 2.0), size)
    }

    /// The bodies that overlap a rectangle of `size` that is centred on `pose`, in the order of their ids.
    pub(crate) fn within(&self, pose: &nalgebra::Isometry2<f32>, size: Vector) -> Vec<Body<'_>> {
        let shape = Cuboid::new(to_rapier(size / 2.0));
        let found = self.physics.intersect_shape(super::machines::pose_of(pose), &shape, QueryFilter::new());
        let mut bodies: Vec<Body> = found.filter_map(|(collider, _)| self.body_of(collider)).collect();
        bodies.sort_by_key(|body| body.id);
        bodies
    }

    /// The lowest place from `feet` upward where a box of `size` is clear of junk, unless a ceiling comes first.
    pub(crate) fn on_top_of_junk(&self, mut feet: Point, size: Vector) -> Option<Point> {
        const GRAZE: f32 = 0.02;
        loop {
            let mut solids = self.overlapping(feet + Vector::y() * GRAZE, size.add_scalar(-2.0 * GRAZE));
            solids.retain(|body| !body.def.material.one_way && body.bounds()[1].y > feet.y);
            if solids.iter().any(|body| body.def.kind != super::BodyKind::Junk) {
                return None;
            }
            let Some(top) = solids.iter().map(|body| body.bounds()[1].y).reduce(f32::max) else { return Some(feet) };
            feet.y = top;
        }
    }

    /// The bodies whose boxes come within about `reach` of `at`, in the order of their ids.
    pub fn near(&self, at: Point, reach: f32) -> impl Iterator<Item = Body<'_>> {
        let bounds = Aabb::from_half_extents(to_rapier(at.coords), to_rapier(Vector::repeat(reach)));
        let found = self.physics.intersect_aabb_conservative(bounds, QueryFilter::new());
        let mut bodies: Vec<Body> = found.filter_map(|(collider, _)| self.body_of(collider)).collect();
        bodies.sort_by_key(|body| body.id);
        bodies.into_iter()
    }

    /// The landed bodies that `body` would run into if it were moved by `shift`.
    pub fn in_the_way(&self, body: Body, shift: Vector) -> Vec<Body<'_>> {
        let pose = Pose::from_translation(to_rapier(shift)) * *body.collider.position();
        let shape = &*body.def.shape.solid;
        let is_deep = |other: &Collider| {
            contact(&pose, shape, other.position(), other.shape(), 0.0)
                .is_ok_and(|contact| contact.is_some_and(|contact| contact.dist < -GRAZE))
        };
        self.physics
            .intersect_aabb_conservative(shape.compute_aabb(&pose), QueryFilter::new())
            .filter(|(handle, other)| self.is_scenery(*handle, false) && is_deep(other))
            .filter_map(|(handle, _)| self.body_of(handle).filter(|other| other.id != body.id))
            .collect()
    }

    /// Casts a box standing at `feet` along `way`, ignoring junk in flight. Returns the fraction of `way` at which it
    /// hits.
    pub fn sweep(&self, feet: Point, size: Vector, way: Vector) -> Option<f32> {
        let counts = |collider: ColliderHandle, _: &Collider| self.is_scenery(collider, way.y < 0.0);
        let middle = Pose::from_translation(to_rapier(feet.coords + Vector::y() * size.y / 2.0));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = self.physics.cast_shape(
            &middle,
            to_rapier(way),
            &Cuboid::new(to_rapier(size / 2.0)),
            options,
            QueryFilter::new().predicate(&counts),
        );
        hit.map(|(_, hit)| hit.time_of_impact)
    }

    /// Whether solid ground lies on the line between two points. Ground that `to` is embedded in does not count.
    pub(crate) fn is_walled_off(&self, from: Point, to: Point) -> bool {
        let is_wall = |collider: ColliderHandle, _: &Collider| {
            self.body_of(collider).is_some_and(|body| !body.can_move() && !body.def.material.one_way)
        };
        // The ray is cast backward from `to`, so that it can first leave any ground that it starts in.
        let back = |fraction: f32| Ray::new(to_rapier(to.lerp(&from, fraction).coords), to_rapier(from - to));
        let cast =
            |ray, max, is_solid| self.physics.cast_ray(&ray, max, is_solid, QueryFilter::new().predicate(&is_wall));
        let is_set_in = cast(back(0.0), 0.0, true).is_some();
        let out =
            if is_set_in { cast(back(0.0), 1.0, false).map_or(1.0, |(_, fraction)| fraction + 0.01) } else { 0.0 };
        out < 1.0 && cast(back(out), 1.0 - out, true).is_some()
    }

    /// The height at which a box dropped from `from` would land. `None` if it starts blocked, or finds no floor within
    /// `depth`.
    pub fn floor_below(&self, from: Point, size: Vector, depth: f32) -> Option<f32> {
        self.sweep(from, size, -Vector::y() * depth)
            .filter(|fraction| *fraction > 0.0)
            .map(|fraction| from.y - fraction * depth)
    }
}
