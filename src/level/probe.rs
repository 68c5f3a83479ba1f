//! What a creature or a bot can see of the level.

use rapier2d::parry::query::ShapeCastOptions;
use rapier2d::prelude::{Collider, ColliderHandle, Cuboid, Pose, QueryFilter};

use super::{BodyKind, Level};
use crate::physics::{Point, Vector, to_rapier};

/// Junk that moves faster than this is still on its way down, and is no place to land.
const SETTLED_SPEED: f32 = 3.0;

impl Level {
    fn is_scenery(&self, collider: ColliderHandle, with_one_way: bool) -> bool {
        self.body_of(collider).is_some_and(|body| {
            (with_one_way || !body.def.one_way)
                && (body.def.kind != BodyKind::Junk || body.velocity().norm() < SETTLED_SPEED)
        })
    }

    /// How far a box standing at `feet` can go along `way` before it meets settled scenery, as a
    /// share of `way`. `None` if it meets none.
    pub fn sweep(&self, feet: Point, size: Vector, way: Vector) -> Option<f32> {
        let counts = |collider: ColliderHandle, _: &Collider| self.is_scenery(collider, way.y < 0.0);
        let middle = Pose::from_translation(to_rapier(feet.coords + Vector::y() * size.y / 2.0));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = self.world.cast_shape(
            &middle,
            to_rapier(way),
            &Cuboid::new(to_rapier(size / 2.0)),
            options,
            QueryFilter::new().predicate(&counts),
        );
        hit.map(|(_, hit)| hit.time_of_impact)
    }

    /// The height at which a box let down from `from` would stand, if there is room for it there
    /// and a floor within `depth`.
    pub fn floor_below(&self, from: Point, size: Vector, depth: f32) -> Option<f32> {
        self.sweep(from, size, -Vector::y() * depth).filter(|share| *share > 0.0).map(|share| from.y - share * depth)
    }
}
