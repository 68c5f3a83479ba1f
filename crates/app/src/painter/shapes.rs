//! Turns marks into epaint's shapes.

use epaint::{Color32, FontId, FontsView, Pos2, Shape, Stroke};
use surefoot_draw::{Area, Colour, DrawCommand};
use surefoot_physics::outline::signed_area;
use surefoot_physics::{Point, Vector};

fn position(point: Point) -> Pos2 {
    Pos2::new(point.x, point.y)
}

fn premultiplied(colour: Colour) -> Color32 {
    let [red, green, blue, alpha] = colour.premultiplied();
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

/// Converts points to a path. It drops the near-duplicates that clipping leaves, which would put spikes on anti-aliased
/// corners.
fn path(points: &[Point], closed: bool) -> Vec<Pos2> {
    let mut path: Vec<Pos2> = points.iter().copied().map(position).collect();
    path.dedup_by(|a, b| a.distance(*b) < 0.05);
    if closed && path.len() > 1 && path[0].distance(path[path.len() - 1]) < 0.05 {
        path.pop();
    }
    if closed && signed_area(points) < 0.0 {
        path.reverse();
    }
    path
}

/// A fan of triangles with hard edges.
pub(super) fn fan(corners: impl IntoIterator<Item = (Point, Colour)>) -> epaint::Mesh {
    let mut mesh = epaint::Mesh::default();
    corners.into_iter().for_each(|(point, colour)| mesh.colored_vertex(position(point), premultiplied(colour)));
    (2..mesh.vertices.len() as u32).for_each(|corner| mesh.add_triangle(0, corner - 1, corner));
    mesh
}

/// A horizontal or vertical line as a rectangle of whole pixels, which needs no anti-aliasing.
fn bar(points: &[Point], width: f32, scale: f32) -> Option<Vec<Point>> {
    let &[from, to] = points else { return None };
    let thin = (0..2).find(|&axis| from[axis] == to[axis]).filter(|_| width * scale >= 1.5)?;
    let (mut min, mut max) = (from.inf(&to), from.sup(&to));
    min[thin] = ((from[thin] - width / 2.0) * scale).round() / scale;
    max[thin] = min[thin] + (width * scale).round() / scale;
    Some(Area { min, max }.corners())
}

/// Converts a mark to a shape. `scale` is physical pixels per canvas unit.
pub(super) fn shape(fonts: &mut FontsView, mark: &DrawCommand, scale: f32) -> Shape {
    match mark {
        DrawCommand::Fill { points, .. } | DrawCommand::Stroke { points, .. } if points.len() < 2 => Shape::Noop,
        DrawCommand::Fill { points, colour, smooth: true } => {
            Shape::convex_polygon(path(points, true), premultiplied(*colour), Stroke::NONE)
        }
        DrawCommand::Fill { points, colour, smooth: false } => {
            Shape::mesh(fan(points.iter().map(|point| (*point, *colour))))
        }
        DrawCommand::Gradient { area, colours: [top, bottom] } => {
            Shape::mesh(fan(area.corners().into_iter().zip([*top, *top, *bottom, *bottom])))
        }
        DrawCommand::Stroke { points, closed: true, width, colour } => {
            Shape::closed_line(path(points, true), Stroke::new(*width, premultiplied(*colour)))
        }
        DrawCommand::Stroke { points, closed: false, width, colour } => match bar(points, *width, scale) {
            Some(corners) => Shape::mesh(fan(corners.into_iter().map(|corner| (corner, *colour)))),
            None => Shape::line(path(points, false), Stroke::new(*width, premultiplied(*colour))),
        },
        DrawCommand::Disc { centre, radius, colour } => {
            Shape::circle_filled(position(*centre), *radius, premultiplied(*colour))
        }
        DrawCommand::Text(text) => {
            let face = FontId::proportional(text.size.clamp(4.0, 240.0).ceil());
            let galley = fonts.layout_no_wrap(text.text.clone(), face, Color32::PLACEHOLDER);
            let corner = text.at - Vector::new(text.align.fraction() * galley.size().x, galley.size().y / 2.0);
            Shape::galley(position(corner), galley, premultiplied(text.colour))
        }
        DrawCommand::Sprite { .. } | DrawCommand::ImageQuad(_) => Shape::Noop,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_line_keeps_its_thickness_in_whole_pixels_as_it_scrolls() {
        for y in [10.0, 10.2, 10.5, 10.77] {
            let corners = bar(&[Point::new(30.0, y), Point::new(4.0, y)], 2.5, 2.0).unwrap();
            let (min, max) = (corners[0] * 2.0, corners[2] * 2.0);
            assert_eq!((min.x, max.x, min.y.fract(), max.y - min.y), (8.0, 60.0, 0.0, 5.0));
            assert!(((min.y + max.y) / 2.0 - 2.0 * y).abs() <= 0.5);
        }
    }

    #[test]
    fn a_slanted_line_or_a_hairline_is_smoothed() {
        assert_eq!(bar(&[Point::origin(), Point::new(9.0, 0.1)], 2.0, 1.0), None);
        assert_eq!(bar(&[Point::origin(), Point::new(9.0, 0.0)], 1.0, 1.0), None);
    }
}
