//! Exact queries on convex polygons. A segment is a polygon of two points.
//!
//! Distances between polygons use the separating axis test. See "SAT (Separating Axis Theorem)" by William Bittle.

use rapier2d::glamx::Vec4;
use smallvec::SmallVec;

use super::{Point, Vector};

/// An interval of the x axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    pub left: f32,
    pub right: f32,
}

impl Span {
    pub fn around(middle: f32, half_width: f32) -> Self {
        Self { left: middle - half_width, right: middle + half_width }
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let both = Self { left: self.left.max(other.left), right: self.right.min(other.right) };
        (both.left <= both.right).then_some(both)
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }
}

/// The place where a flat sole comes to rest when it is lowered onto a polygon.
#[derive(Clone, Copy, Debug)]
pub struct TopPoint {
    pub point: Point,
    /// The change in the resting height per unit that the sole moves right. It is zero on a peak.
    pub gradient: f32,
    /// The ends of the part of the touched edge that lies under the sole, left first.
    pub ends: [Point; 2],
    /// The horizontal length of the whole touched edge.
    pub edge_width: f32,
}

/// A convex polygon, wound counter-clockwise.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Convex {
    points: SmallVec<[Point; 8]>,
    /// The outward normal of the edge that starts at each point.
    normals: SmallVec<[Vector; 8]>,
    span: Span,
    peak: Point,
    bottom: f32,
}

impl Convex {
    /// Builds a polygon from its corners, in either winding order.
    pub fn new(corners: impl IntoIterator<Item = Point>) -> Self {
        let mut points: SmallVec<[Point; 8]> = SmallVec::new();
        for corner in corners {
            if points.last() != Some(&corner) {
                points.push(corner);
            }
        }
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let mut normals = SmallVec::new();
        let corners = &mut points[..];
        let signed_area: f32 =
            corners.windows(2).map(|pair| (pair[0] - corners[0]).perp(&(pair[1] - corners[0]))).sum();
        if signed_area < 0.0 {
            corners.reverse();
        }
        let (mut span, mut peak) = (Span { left: f32::MAX, right: f32::MIN }, Point::new(0.0, f32::MIN));
        let mut bottom = f32::MAX;
        for index in 0..corners.len() {
            let (from, to) = ends(corners, index);
            normals.push(Vector::new(to.y - from.y, -(to.x - from.x)).try_normalize(0.0).unwrap_or_else(Vector::y));
            span = Span { left: span.left.min(from.x), right: span.right.max(from.x) };
            bottom = bottom.min(from.y);
            peak = if from.y >= peak.y { from } else { peak };
        }
        Self { points, normals, span, peak, bottom }
    }

    pub fn rectangle(span: Span, bottom: f32, top: f32) -> Self {
        Self::new([[span.left, bottom], [span.right, bottom], [span.right, top], [span.left, top]].map(Point::from))
    }

    /// The mirror image in the x axis, whose top is this polygon's underside.
    pub fn flipped(&self) -> Self {
        Self::new(self.points().iter().map(|point| Point::new(point.x, -point.y)))
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The start, the end and the outward normal of each edge.
    pub fn edges(&self) -> impl Iterator<Item = (Point, Point, Vector)> + '_ {
        let points = self.points();
        self.normals.iter().enumerate().map(|(index, normal)| {
            let (from, to) = ends(points, index);
            (from, to, *normal)
        })
    }

    /// The greatest signed distance from the line of any edge to `point`. It is negative inside the polygon.
    pub fn distance_outside(&self, point: Point) -> f32 {
        self.edges().map(|(from, _, normal)| (point - from).dot(&normal)).fold(f32::MIN, f32::max)
    }

    /// The greatest projection of any corner onto `direction`, which is the polygon's support function.
    pub fn extent(&self, direction: Vector) -> f32 {
        // This is the controller's hottest loop, so it avoids `f32::max` and its handling of NaN.
        let along = self.points.iter().map(|point| point.x * direction.x + point.y * direction.y);
        along.fold(f32::MIN, |max, extent| if extent > max { extent } else { max })
    }

    /// The furthest point along `direction`. On an edge that faces that way to within `slop`, it is the point nearest
    /// to `target`.
    pub fn support_point(&self, direction: Vector, target: Point, slop: f32) -> Point {
        let (extent, across) = (self.extent(direction), Vector::new(-direction.y, direction.x));
        let furthest = self.points.iter().filter(|point| point.coords.dot(&direction) >= extent - slop);
        let ends = furthest.map(|point| point.coords.dot(&across));
        let (min, max) = ends.fold((f32::MAX, f32::MIN), |(min, max), end| (min.min(end), max.max(end)));
        Point::from(direction * extent + across * target.coords.dot(&across).max(min).min(max))
    }

    pub fn span(&self) -> Span {
        self.span
    }

    /// The span of the edges whose normal has a y of at least `min_normal_y`. If every edge is steeper than that, the
    /// span is the peak alone.
    pub fn walkable_span(&self, min_normal_y: f32) -> Span {
        let walkable = self.edges().filter(|(_, _, normal)| normal.y >= min_normal_y);
        walkable.fold(Span::around(self.peak.x, 0.0), |walkable_span, (right, left, _)| Span {
            left: walkable_span.left.min(left.x),
            right: walkable_span.right.max(right.x),
        })
    }

    /// The highest point within `span`, if the polygon reaches into it.
    pub fn top(&self, span: Span) -> Option<TopPoint> {
        let span = span.overlap(self.span)?;
        let peak = self.peak;
        let x = peak.x.clamp(span.left, span.right);
        let mut flattest: Option<(Point, Point, f32)> = None;
        for (right, left, normal) in self.edges() {
            if left.x < right.x
                && left.x <= x
                && x <= right.x
                && flattest.is_none_or(|(.., normal_y)| normal.y >= normal_y)
            {
                flattest = Some((right, left, normal.y));
            }
        }
        let Some((right, left, _)) = flattest else {
            return Some(TopPoint { point: peak, gradient: 0.0, ends: [peak; 2], edge_width: 0.0 });
        };
        let gradient = (right.y - left.y) / (right.x - left.x);
        // Measuring from the nearer end keeps long edges precise.
        let anchor = if x - left.x < right.x - x { left } else { right };
        let on_edge = |x: f32| Point::new(x, anchor.y + gradient * (x - anchor.x));
        Some(TopPoint {
            point: on_edge(x),
            gradient: if x == peak.x { 0.0 } else { gradient },
            ends: [on_edge(left.x.max(span.left)), on_edge(right.x.min(span.right))],
            edge_width: right.x - left.x,
        })
    }

    /// The clearance along `normal` from `other` to this polygon moved by `offset`.
    pub fn gap_along(&self, offset: Vector, other: &Self, normal: Vector) -> f32 {
        offset.dot(&normal) - self.extent(-normal) - other.extent(normal)
    }

    /// Visits every candidate separating axis, pointing away from `other`, with the clearance along it.
    pub fn for_each_gap(&self, offset: Vector, other: &Self, mut visit: impl FnMut(Vector, f32)) {
        for (normals, sign) in [(&self.normals, -1.0), (&other.normals, 1.0)] {
            // This computes `gap_along` for four axes at a time, with SIMD.
            for batch in normals.chunks(4) {
                let lanes = |axis: usize| [0, 1, 2, 3].map(|lane| batch.get(lane).map_or(0.0, |normal| normal[axis]));
                let (x, y) = (Vec4::from(lanes(0)) * sign, Vec4::from(lanes(1)) * sign);
                let gaps = x * offset.x + y * offset.y - self.extents(-x, -y) - other.extents(x, y);
                batch.iter().zip(gaps.to_array()).for_each(|(normal, gap)| visit(normal * sign, gap));
            }
        }
    }

    /// The axis of greatest clearance, and that clearance, which is negative when the polygons overlap.
    pub fn separation(&self, offset: Vector, other: &Self) -> (Vector, f32) {
        let mut best = (Vector::y(), f32::MIN);
        self.for_each_gap(offset, other, |normal, gap| {
            if gap.total_cmp(&best.1).is_ge() {
                best = (normal, gap);
            }
        });
        best
    }

    /// The penetration depth, or `None` if the polygons do not touch.
    pub fn overlap(&self, offset: Vector, other: &Self) -> Option<f32> {
        let boxes_meet = offset.x + self.span.left <= other.span.right
            && other.span.left <= offset.x + self.span.right
            && offset.y + self.bottom <= other.peak.y
            && other.bottom <= offset.y + self.peak.y;
        boxes_meet.then(|| -self.separation(offset, other).1).filter(|depth| *depth >= 0.0)
    }

    fn extents(&self, x: Vec4, y: Vec4) -> Vec4 {
        self.points.iter().fold(Vec4::MIN, |max, point| (x * point.x + y * point.y).max(max))
    }
}

fn ends(corners: &[Point], edge: usize) -> (Point, Point) {
    (corners[edge], *corners.get(edge + 1).unwrap_or(&corners[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp() -> Convex {
        Convex::new([[0.0, 0.0], [2.0, 1.0], [2.0, 0.0]].map(Point::from))
    }

    #[test]
    fn a_sole_rests_on_its_uphill_corner() {
        let top = ramp().top(Span::around(1.0, 0.4)).unwrap();
        assert!((top.point - Point::new(1.4, 0.7)).norm() < 1e-6);
        assert_eq!(top.gradient, 0.5);
    }

    #[test]
    fn a_sole_over_a_peak_stays_level() {
        let top = ramp().top(Span::around(2.0, 0.4)).unwrap();
        assert_eq!((top.point.y, top.gradient), (1.0, 0.0));
        assert!(ramp().top(Span::around(2.5, 0.4)).is_none());
    }

    #[test]
    fn the_walkable_span_of_a_steep_face_is_its_peak() {
        assert_eq!(ramp().walkable_span(0.8), Span { left: 0.0, right: 2.0 });
        assert_eq!(ramp().walkable_span(0.95), Span::around(2.0, 0.0));
    }

    #[test]
    fn the_support_point_is_a_corner_or_the_nearest_point_of_an_edge() {
        let support = |direction: Vector, target: [f32; 2]| ramp().support_point(direction, target.into(), 1e-3);
        assert!((support(Vector::new(0.6, -0.8), [5.0, 5.0]) - Point::new(2.0, 0.0)).norm() < 1e-6);
        assert_eq!(support(Vector::x(), [5.0, 0.25]), Point::new(2.0, 0.25));
        assert_eq!(support(Vector::x(), [5.0, 5.0]), Point::new(2.0, 1.0));
    }

    #[test]
    fn separation_is_the_greatest_of_the_gaps() {
        for sides in 2..14 {
            let corner =
                |index: i32| Point::from([libm::cosf, libm::sinf].map(|part| part(index as f32 * 6.0 / sides as f32)));
            let (round, offset) = (Convex::new((0..sides).map(corner)), Vector::new(0.3 * sides as f32 - 1.0, 0.7));
            let normals = round.normals.iter().map(|normal| -normal).chain(ramp().normals);
            let gaps = normals.map(|normal| (normal, round.gap_along(offset, &ramp(), normal)));
            let greatest = gaps.max_by(|a, b| a.1.total_cmp(&b.1));
            assert_eq!(Some(round.separation(offset, &ramp())), greatest);
        }
    }

    #[test]
    fn separation_is_negative_only_in_overlap() {
        let block = Convex::rectangle(Span::around(0.0, 0.5), 0.0, 1.0);
        assert_eq!(block.separation(Vector::new(3.0, 0.0), &ramp()), (Vector::x(), 0.5));
        assert_eq!(block.separation(Vector::new(2.25, 0.0), &ramp()), (Vector::x(), -0.25));
    }
}
