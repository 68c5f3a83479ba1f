//! The border with rapier: conversions, shapes, and exact geometry on convex parts.

mod convex;
mod frame;
pub(crate) mod limits;
#[cfg(feature = "cli")]
pub(crate) mod outline;
mod parts;
mod subshapes;
pub(crate) mod workarounds;

pub(crate) use convex::{Convex, Span, Top};
pub(crate) use frame::Frame;
pub use frame::Space;
pub use parts::WorldParts;
pub(crate) use subshapes::{SubshapeId, for_each_subshape};

use nalgebra::{Point2, Vector2};

pub(crate) type Vector = Vector2<f32>;
pub(crate) type Point = Point2<f32>;

pub(crate) fn to_rapier(vector: Vector) -> rapier2d::math::Vector {
    rapier2d::math::Vector::new(vector.x, vector.y)
}

pub(crate) fn from_rapier(vector: rapier2d::math::Vector) -> Vector {
    Vector::new(vector.x, vector.y)
}

/// A point or direction in rapier's own terms, for what is kept in a body's frame.
pub(crate) type WorldVector = rapier2d::math::Vector;
