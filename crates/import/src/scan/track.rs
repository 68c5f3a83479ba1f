//! Turns a line that has a `speed` into a lift that runs along it.

use surefoot_maps::{MapPoint, MapVector, Object, ObjectShape, PropertyValue};

use crate::outline::{self, Outline};

/// A rectangle is a line if it is less than this many cells thick, and at least a cell long. Raising it takes thin
/// platforms for tracks.
const MAX_THICKNESS: f64 = 0.25;
/// The size in cells of the lift, which the map does not give.
const LIFT_SIZE: MapVector = MapVector::new(2.0, 0.4);

/// The points of the line that `object` draws, in its own space, if it is a lift's track.
pub(super) fn points(object: &Object, cell: MapVector) -> Option<Vec<MapPoint>> {
    let properties = &object.metadata.properties;
    let has_speed = properties.get("speed").is_some_and(|it| !it.is_default());
    let has_path = properties.get("path").is_some_and(|it| !it.value.is_empty());
    let (size, in_cells) = (object.size, object.size.component_div(&cell));
    match &object.shape {
        _ if object.tile.is_some() || !has_speed || has_path => None,
        ObjectShape::Polyline(corners) if corners.len() > 1 => Some(corners.clone()),
        ObjectShape::Rectangle if in_cells.min() >= MAX_THICKNESS || in_cells.max() < 1.0 => None,
        ObjectShape::Rectangle if size.x > size.y => {
            let inset = (LIFT_SIZE.x * cell.x).min(size.x / 2.0) / 2.0;
            Some(vec![MapPoint::new(inset, 0.0), MapPoint::new(size.x - inset, 0.0)])
        }
        ObjectShape::Rectangle => Some(vec![MapPoint::new(size.x / 2.0, size.y), MapPoint::new(size.x / 2.0, 0.0)]),
        _ => None,
    }
}

/// The outline of a lift at the first of `stops`, and its path. The middle of its top follows them.
pub(super) fn lift(stops: &[MapPoint], cell: MapVector) -> (Outline, PropertyValue) {
    let half = LIFT_SIZE.component_mul(&cell) / 2.0;
    let middle = |stop: &MapPoint| (stop + MapVector::y() * half.y).map(f64::round);
    let path = stops[1..].iter().map(|stop| PropertyValue::Point(middle(stop).map(|along| along as i64).into()));
    (outline::rectangle(middle(&stops[0]) - half, middle(&stops[0]) + half), PropertyValue::List(path.collect()))
}
