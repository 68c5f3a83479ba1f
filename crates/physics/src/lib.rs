//! The interface to rapier: conversions, shapes, and exact geometry on convex polygons.

mod convex;
mod frame;
pub mod half_planes;
pub mod outline;
mod subshapes;
pub mod workarounds;
mod world_parts;

pub use convex::{Convex, Span, TopPoint};
pub use frame::{LocalFrame, Space};
use nalgebra::{Point2, Vector2};
use rapier2d::prelude::{ColliderHandle, ContactPair};
pub use subshapes::{SubshapeId, for_each_subshape};
pub use world_parts::WorldParts;

pub type Vector = Vector2<f32>;
pub type Point = Point2<f32>;

pub fn to_rapier(vector: Vector) -> rapier2d::math::Vector {
    rapier2d::math::Vector::new(vector.x, vector.y)
}

pub fn from_rapier(vector: rapier2d::math::Vector) -> Vector {
    Vector::new(vector.x, vector.y)
}

/// The collider that `own` meets in `pair`.
pub fn other_collider(pair: &ContactPair, own: ColliderHandle) -> ColliderHandle {
    if pair.collider1 == own { pair.collider2 } else { pair.collider1 }
}

/// A point or direction in rapier's own vector type and the world's own units.
pub type WorldVector = rapier2d::math::Vector;
