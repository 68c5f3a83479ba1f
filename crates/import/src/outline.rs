//! A map's shapes as outlines in its pixels, where y points down.

use std::f64::consts::{PI, TAU};

use surefoot_maps::{MapPoint, MapVector, Object, ObjectShape, TilePlacement};

/// A polygon's corners in order, or a lone point.
pub(super) type Outline = Vec<MapPoint>;

/// Sides of the polygon that approximates an ellipse. With more, it is rounder and its collisions cost more.
const ELLIPSE_SIDES: u32 = 24;

/// A rectangle's corners, clockwise from the top left.
pub(super) fn rectangle(min: MapPoint, max: MapPoint) -> Outline {
    vec![min, MapPoint::new(max.x, min.y), max, MapPoint::new(min.x, max.y)]
}

pub(super) fn bounds<'a>(points: impl IntoIterator<Item = &'a MapPoint>) -> (MapPoint, MapPoint) {
    let boxes = points.into_iter().map(|point| (*point, *point));
    boxes.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))).unwrap_or_default()
}

/// The part of a polygon that is inside a box, by the Sutherland-Hodgman algorithm. It is `None` if it has no area.
pub(super) fn clipped(outline: &[MapPoint], (min, max): (MapPoint, MapPoint)) -> Option<Outline> {
    let mut corners = outline.to_vec();
    for (axis, limit, sign) in [(0, min.x, 1.0), (0, max.x, -1.0), (1, min.y, 1.0), (1, max.y, -1.0)] {
        let (depth, before) = (|point: &MapPoint| (point[axis] - limit) * sign, std::mem::take(&mut corners));
        for (from, to) in before.iter().zip(before.iter().cycle().skip(1)) {
            corners.extend((depth(from) >= 0.0).then_some(*from));
            let crosses = depth(from) * depth(to) < 0.0;
            corners.extend(crosses.then(|| from + (to - from) * depth(from) / (depth(from) - depth(to))));
        }
    }
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let area = edges.map(|(from, to)| (from - min).perp(&(to - min))).sum::<f64>() / 2.0;
    (area.abs() > 1e-6).then_some(corners)
}

pub(super) fn moved(outlines: Vec<Outline>, to: impl Fn(MapPoint) -> MapPoint) -> Vec<Outline> {
    outlines.into_iter().map(|outline| outline.into_iter().map(&to).collect()).collect()
}

/// The outlines of a plain object, which `to` transforms from layer to map coordinates.
/// Each segment of a polyline becomes a rectangle of `thickness`.
pub(super) fn of_object(object: &Object, thickness: f64, to: impl Fn(MapPoint) -> MapPoint) -> Vec<Outline> {
    let local = match &object.shape {
        ObjectShape::Rectangle | ObjectShape::Text(_) => rectangle(MapPoint::origin(), object.size.into()),
        ObjectShape::Ellipse => ellipse(object.size),
        ObjectShape::Capsule => capsule(object.size),
        ObjectShape::Polygon(corners) | ObjectShape::Polyline(corners) => corners.clone(),
        ObjectShape::Point => vec![MapPoint::origin()],
    };
    let placed: Outline = local.into_iter().map(|point| to(object.transform(point))).collect();
    match object.shape {
        ObjectShape::Polyline(_) => placed
            .windows(2)
            .filter(|ends| ends[0] != ends[1])
            .map(|ends| thick_segment(ends[0], ends[1], thickness))
            .collect(),
        _ => vec![placed],
    }
}

/// The outlines of one of a tile's collision shapes, placed by `stamp` and then transformed by `to`.
pub(super) fn of_tile_shape(
    shape: &Object,
    tile_placement: &TilePlacement,
    thickness: f64,
    to: impl Fn(MapPoint) -> MapPoint,
) -> Vec<Outline> {
    let outlines = of_object(shape, thickness, |point| {
        to(tile_placement.transform(point.coords.component_div(&tile_placement.source_size)))
    });
    outlines.into_iter().filter(|outline| outline.len() > 1).collect()
}

fn on_circle(angle: f64) -> MapVector {
    MapVector::new(libm::cos(angle), libm::sin(angle))
}

fn ellipse(size: MapVector) -> Outline {
    let corner = |side| on_circle(TAU * f64::from(side) / f64::from(ELLIPSE_SIDES)).add_scalar(1.0);
    (0..ELLIPSE_SIDES).map(|side| corner(side).component_mul(&(size / 2.0)).into()).collect()
}

fn capsule(size: MapVector) -> Outline {
    let radius = size.min() / 2.0;
    let start = if size.x > size.y { PI / 2.0 } else { PI };
    let cap = |centre: MapVector, start: f64| {
        let angle = move |side| start + TAU * f64::from(side) / f64::from(ELLIPSE_SIDES);
        (0..=ELLIPSE_SIDES / 2).map(move |side| MapPoint::from(centre + on_circle(angle(side)) * radius))
    };
    cap(MapVector::repeat(radius), start).chain(cap(size.add_scalar(-radius), start + PI)).collect()
}

/// A rectangle under the segment, so that feet rest exactly on the drawn line. It is centred on a vertical segment.
fn thick_segment(from: MapPoint, to: MapPoint, thickness: f64) -> Outline {
    let along = (to - from).normalize();
    let down = MapVector::new(-along.y, along.x) * thickness * along.x.signum();
    let lift = if along.x.abs() < 1e-6 { down / 2.0 } else { MapVector::zeros() };
    [from, to, to + down, from + down].map(|corner| corner - lift).into()
}
