//! The definition of one body in a world.

use rapier2d::prelude::SharedShape;

use super::{JunkKind, Path};
use crate::physics::{Point, Vector, outline};
use crate::time::Seconds;

/// Kilograms a square metre, for junk that names no mass.
const JUNK_DENSITY: f32 = 25.0;

pub(crate) const JUNK_CHAMFER: f32 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyKind {
    Fixed,
    Junk,
    Moving,
}

/// A simple polygon, with the convex parts that rapier and the painter need.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub outline: Vec<Point>,
    pub subshapes: Vec<Vec<Point>>,
    pub solid: SharedShape,
    /// The size before chamfering, if it is a rectangle.
    pub rectangle: Option<Vector>,
    pub chamfer: f32,
}

impl Figure {
    /// `None` if the points enclose nothing.
    pub fn polygon(points: Vec<Point>, chamfer: f32) -> Option<Self> {
        let points = outline::tidy(points);
        if points.len() < 3 || outline::signed_area(&points) < 1e-7 {
            return None;
        }
        let cut = outline::chamfer(&points, chamfer);
        let outline = if outline::self_crossing(&cut).is_none() { cut } else { points };
        let subshapes = outline::convex_parts(&outline)?;
        Some(Self { solid: outline::solid(&subshapes)?, outline, subshapes, rectangle: None, chamfer })
    }

    pub fn rectangle(size: Vector, chamfer: f32) -> Self {
        let outline = outline::chamfer(&outline::rectangle(size), chamfer);
        let subshapes = vec![outline.clone()];
        let cut = outline::solid(&subshapes).filter(|_| chamfer > 0.0);
        let solid = cut.unwrap_or_else(|| SharedShape::cuboid(size.x / 2.0, size.y / 2.0));
        Self { outline, subshapes, solid, rectangle: Some(size), chamfer }
    }

    /// The distance from the origin to the furthest corner.
    pub fn radius(&self) -> f32 {
        self.outline.iter().map(|point| point.coords.norm()).fold(0.0, f32::max)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BodyDef {
    pub name: Option<String>,
    pub kind: BodyKind,
    pub at: Point,
    pub figure: Figure,
    /// Degrees counter-clockwise.
    pub angle: f32,
    pub velocity: Vector,
    /// Degrees a second.
    pub spin: f32,
    pub mass: f32,
    pub friction: f32,
    pub one_way: bool,
    pub remove_at: Option<Seconds>,
    pub path: Option<Path>,
    pub look: Option<&'static JunkKind>,
}

impl BodyDef {
    pub fn new(kind: BodyKind, at: Point, figure: Figure) -> Self {
        Self {
            name: None,
            kind,
            at,
            mass: outline::signed_area(&figure.outline) * JUNK_DENSITY,
            figure,
            angle: 0.0,
            velocity: Vector::zeros(),
            spin: 0.0,
            friction: 0.0,
            one_way: false,
            remove_at: None,
            path: None,
            look: None,
        }
    }

    /// The height of its lowest corner at the start.
    pub fn bottom(&self) -> f32 {
        let (sin, cos) = libm::sincosf(self.angle.to_radians());
        self.figure.outline.iter().map(|point| self.at.y + point.x * sin + point.y * cos).fold(f32::MAX, f32::min)
    }
}

/// A hinge between two bodies, or between one and the backdrop. Bodies are given by their place in the scene.
#[derive(Clone, Debug)]
pub(crate) struct JointDef {
    pub first: usize,
    pub second: Option<usize>,
    pub at: Point,
    /// How far `first` may turn from its starting angle, in degrees.
    pub limits: Option<[f32; 2]>,
}
