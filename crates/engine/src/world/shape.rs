//! The shape of a body, and the keys that give it.

use std::f32::consts::{PI, TAU};

use rapier2d::prelude::SharedShape;
use surefoot_physics::{Point, Vector, outline};
use surefoot_schema::limits::{POSITION, SIZE};
use surefoot_schema::{Link, Read, Table, edit, keys};
use toml_edit::TableLike;

/// The default chamfer of junk, in metres. Lowering it makes corners catch more, and raising it makes junk tip more
/// easily.
pub const JUNK_CHAMFER: f32 = 0.08;
/// The number of corners of the polygon that stands in for a ball. Raising it is rounder, but slows drawing and
/// queries.
const BALL_CORNERS: u8 = 48;

keys! {
    pub struct ShapeKeys {
        /// The width and height of a rectangular body. By default, the size of its `look`, or 1 by 1.
        size: Option<Vector> = None, within(SIZE).unit("m");
        /// The corners of a polygon, instead of `size`. It may be concave and wound either way, but must not cross
        /// itself.
        points: Option<Vec<Point>> = None, within(POSITION).unit("m").links_to(Link::LocalPoint);
        /// The radius of a ball, instead of `size`.
        radius: Option<f32> = None, within(0.001..=50_000.0).unit("m");
        /// The length that is cut off each corner, measured along the edges. By default, up to 0.08 for junk, and 0 for
        /// other bodies.
        chamfer: Option<f32> = None, within(0.0..=100_000.0).unit("m").labelled("Cut corners");
    }
}

/// A simple polygon or a ball, with the convex subshapes that rapier and the drawing code need.
#[derive(Clone, Debug)]
pub struct BodyShape {
    pub outline: Vec<Point>,
    pub subshapes: Vec<Vec<Point>>,
    pub solid: SharedShape,
    /// The size before chamfering, if it is a rectangle.
    pub rectangle: Option<Vector>,
    pub chamfer: f32,
    /// The radius, if it is a ball.
    ball: Option<f32>,
}

impl BodyShape {
    /// Returns `None` if the points enclose no area.
    pub fn polygon(points: Vec<Point>, chamfer: f32) -> Option<Self> {
        let points = outline::simplify(points);
        if points.len() < 3 || outline::signed_area(&points) < 1e-7 {
            return None;
        }
        let cut = outline::chamfer(&points, chamfer);
        let outline = if outline::self_intersection(&cut).is_none() { cut } else { points };
        let subshapes = outline::convex_parts(&outline)?;
        Some(Self { solid: outline::solid(&subshapes)?, outline, subshapes, rectangle: None, chamfer, ball: None })
    }

    pub fn rectangle(size: Vector, chamfer: f32) -> Self {
        let outline = outline::chamfer(&outline::rectangle(size), chamfer);
        let subshapes = vec![outline.clone()];
        let cut = outline::solid(&subshapes).filter(|_| chamfer > 0.0);
        let solid = cut.unwrap_or_else(|| SharedShape::cuboid(size.x / 2.0, size.y / 2.0));
        Self { outline, subshapes, solid, rectangle: Some(size), chamfer, ball: None }
    }

    fn ball(radius: f32) -> Self {
        let corner = |index: u8| libm::sincosf(f32::from(index) * TAU / f32::from(BALL_CORNERS));
        let outline: Vec<_> = (0..BALL_CORNERS).map(corner).map(|(sin, cos)| Point::new(cos, sin) * radius).collect();
        let (subshapes, solid) = (vec![outline.clone()], SharedShape::ball(radius));
        Self { outline, subshapes, solid, rectangle: None, chamfer: 0.0, ball: Some(radius) }
    }

    /// The distance from the origin to the furthest corner.
    pub fn radius(&self) -> f32 {
        self.outline.iter().map(|point| point.coords.norm()).fold(0.0, f32::max)
    }

    pub fn area(&self) -> f32 {
        self.ball.map_or_else(|| outline::signed_area(&self.outline), |radius| PI * radius * radius)
    }

    /// The outline of a decorative panel, if the shape has room for one. A ball gets a stripe, which shows its
    /// rotation.
    pub(crate) fn inlay(&self) -> Option<Vec<Point>> {
        let panel = self.rectangle.filter(|size| size.min() > 0.35).map(|size| size - Vector::repeat(0.24));
        panel.or(self.ball.map(|radius| Vector::new(1.9, 0.5) * radius)).map(outline::rectangle)
    }

    /// Also returns whether the table gave a shape, rather than leaving it at the `default` size.
    pub(crate) fn read(table: &Table, is_junk: bool, default: Vector) -> Read<(Self, bool)> {
        let ShapeKeys { size, points, radius, chamfer } = ShapeKeys::read(table)?;
        if let Some(radius) = radius {
            for key in [ShapeKeys::size, ShapeKeys::points, ShapeKeys::chamfer] {
                let error = format_args!("a ball has a `radius`, and no `{}`", key.name);
                table.refuse_if(table.has(key.name), &key, error, "remove one of them")?;
            }
            return Ok((Self::ball(radius), true));
        }
        let has_both = size.is_some() && points.is_some();
        table.refuse_if(
            has_both,
            &ShapeKeys::points,
            "a body has `size` or `points`, not both",
            "remove one of them",
        )?;
        let chamfer =
            |least_side: f32| chamfer.unwrap_or(if is_junk { JUNK_CHAMFER.min(least_side / 3.0) } else { 0.0 });
        let Some(points) = points else {
            let sides = size.unwrap_or(default);
            return Ok((Self::rectangle(sides, chamfer(sides.min())), size.is_some()));
        };
        let (field, points) = (table.field(&ShapeKeys::points)?, outline::simplify(without_repeats(points)));
        if let Some(edges) = outline::self_intersection(&points) {
            let [first, second] =
                edges.map(|[from, to]| format!("from [{}, {}] to [{}, {}]", from.x, from.y, to.x, to.y));
            return Err(field
                .error(format!("makes a polygon that crosses itself: the edge {first} crosses the one {second}"))
                .help("list the corners in order round the outline"));
        }
        let no_area = || field.error("encloses no area").help("give at least three corners that are not in one line");
        Ok((Self::polygon(points, chamfer(f32::MAX)).ok_or_else(no_area)?, true))
    }

    pub fn write(&self, table: &mut dyn TableLike) {
        let points = (self.rectangle.is_none() && self.ball.is_none()).then(|| self.outline.clone());
        let chamfer = self.ball.is_none().then(|| self.rectangle.map_or(0.0, |_| self.chamfer));
        ShapeKeys { size: self.rectangle, points, radius: self.ball, chamfer }.write(table);
    }

    /// Edits the shape in `table` so that its bounding box changes from the size `old` to the size `new`.
    pub fn resize(table: &mut dyn TableLike, old: Vector, new: Vector) {
        if table.contains_key(ShapeKeys::points.name) {
            edit::map_points(table, &ShapeKeys::points, |point| point.component_mul(&new.component_div(&old)));
        } else if table.contains_key(ShapeKeys::radius.name) {
            // A ball follows the side that changed most.
            edit::set(table, ShapeKeys::radius.name, edit::number(new[(new - old).iamax()] / 2.0));
        } else {
            edit::set(table, ShapeKeys::size.name, edit::pair(new));
        }
    }
}

/// Merges corners that nearly coincide, because such a short edge has no reliable direction.
fn without_repeats(mut points: Vec<Point>) -> Vec<Point> {
    let coincide = |a: &Point, b: &Point| (a - b).norm() < *SIZE.start() as f32 / 20.0;
    points.dedup_by(|next, kept| coincide(next, kept));
    while points.len() > 1 && coincide(&points[0], &points[points.len() - 1]) {
        points.pop();
    }
    points
}
