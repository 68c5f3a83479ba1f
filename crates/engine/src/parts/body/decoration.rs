//! Helpers for parts that draw decorations on bodies, such as a belt's arrows.

use nalgebra::Isometry2;
use surefoot_physics::Vector;

use super::PerBody;
use crate::view::DrawState;
use crate::world::Body;

/// The bodies in `marked` that are on screen and have no skin, each with its interpolated pose.
pub(crate) fn visible<'a, T>(
    marked: &'a PerBody<T>,
    frame: &'a DrawState,
) -> impl Iterator<Item = (Body<'a>, Isometry2<f32>, &'a T)> {
    let bodies = marked.iter().filter_map(|(id, value)| Some((frame.sim.stage.world.body(id)?, value)));
    bodies
        .filter(|(body, _)| frame.view.sees(body.at(), body.def.shape.radius() + 1.0))
        .filter(|(body, _)| !frame.sim.scene.art.shows(super::object(body.id, body.def)))
        .map(|(body, value)| (body, frame.pose(&body), value))
}

/// Poses about `spacing` apart along each edge whose outward normal passes `wanted`. Each pose has its up axis pointing
/// outward, is moved along the edge by `shift`, and comes with the exact spacing.
pub(crate) fn along_edges(
    body: &Body,
    pose: &Isometry2<f32>,
    frame: &DrawState,
    spacing: f32,
    shift: f32,
    wanted: impl Fn(Vector) -> bool,
) -> Vec<(Isometry2<f32>, f32)> {
    let (outline, mut places) = (&body.def.shape.outline, Vec::new());
    for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)).map(|(from, to)| (pose * to, pose * from)) {
        let (length, way) = ((to - from).norm(), (to - from).normalize());
        let count = (length / spacing).round();
        if count == 0.0 || !wanted(Vector::new(-way.y, way.x)) {
            continue;
        }
        // Only the visible stretch is walked, so a very long edge costs no more.
        let (pitch, nearest, sight) =
            (length / count, (frame.view.centre - from).dot(&way), frame.view.world().size().norm());
        for index in ((nearest - sight) / pitch).max(0.0) as u32..((nearest + sight) / pitch).min(count) as u32 {
            let at = from + way * pitch * (index as f32 + (0.5 + shift / pitch).rem_euclid(1.0));
            places.push((Isometry2::new(at.coords, way.y.atan2(way.x)), pitch));
        }
    }
    places
}
