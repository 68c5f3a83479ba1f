//! Draws water and wind, in front of what is in them.

use surefoot_draw::colour::{CREAM, SKY, TEAL, WHITE};
use surefoot_draw::{Canvas, Colour, clip};
use surefoot_physics::{Point, Vector, outline};

use super::{Zone, ZoneKind, object};
use crate::view::DrawState;

/// Metres between the points of the water's rippling surface.
const RIPPLE_SPACING: f32 = 0.25;
/// Metres between the streaks that show wind.
const STREAK_SPACING: f32 = 1.3;
/// More streaks or ripples than this across the view would be a blur, so none are drawn.
const MAX_ACROSS: f32 = 400.0;

pub(super) fn draw(canvas: &mut Canvas, frame: &DrawState, zone: &Zone) {
    let (art, skin) = (&frame.sim.scene.art, zone.def.template.map_or(object(zone.id), Into::into));
    let time = if frame.reduced_motion { 0.0 } else { (frame.time() % 1e3) as f32 };
    match zone.def.kind {
        _ if art.shows(skin) || !zone.is_active(&frame.sim.stage.signals) => {}
        ZoneKind::Water => draw_water(canvas, frame, zone, art.colour(skin).unwrap_or(SKY.mixed(TEAL, 0.35)), time),
        ZoneKind::Wind => draw_wind(canvas, frame, zone, art.colour(skin).unwrap_or(CREAM), time),
        _ => {}
    }
}

fn draw_water(canvas: &mut Canvas, DrawState { view, .. }: &DrawState, zone: &Zone, colour: Colour, time: f32) {
    let body =
        clip::polygon(view.points(&zone.pose, &outline::rectangle(zone.def.size)), &view.area.grown(20.0).corners());
    if body.len() > 2 {
        canvas.fill(body, colour.faded(0.45));
    }
    // Only the visible stretch of the surface is drawn, so a very wide sea costs no more.
    let (half, nearest) = (zone.def.size / 2.0, zone.pose.inverse_transform_point(&view.centre).x);
    let sight = view.world().size().norm() / 2.0;
    let (left, right) = ((nearest - sight).max(-half.x), (nearest + sight).min(half.x));
    let count = ((right - left) / RIPPLE_SPACING).ceil().min(MAX_ACROSS);
    let ripple = |step: u16| {
        let x = left + (right - left) * f32::from(step) / count;
        Point::new(x, half.y + 0.025 * (2.3 * x + 2.0 * time).sin() + 0.015 * (4.1 * x - 3.1 * time).sin())
    };
    if count >= 1.0 {
        let surface = Vec::from_iter((0..=count as u16).map(ripple));
        canvas.line(view.points(&zone.pose, &surface), 0.08 * view.scale, colour.mixed(WHITE, 0.55));
    }
}

fn draw_wind(canvas: &mut Canvas, DrawState { view, .. }: &DrawState, zone: &Zone, colour: Colour, time: f32) {
    let (force, sight) = (zone.def.force, view.world().size().norm() / 2.0);
    let Some(along) = force.try_normalize(0.01).filter(|_| sight / STREAK_SPACING < MAX_ACROSS / 8.0) else { return };
    let (across, window) =
        (Vector::new(-along.y, along.x), view.points(&zone.pose, &outline::rectangle(zone.def.size)));
    let (travel, pitch) = (time * (2.0 + force.norm().sqrt()), 3.0 * STREAK_SPACING);
    let span = |axis: Vector, shift: f32, pitch: f32| {
        let middle = view.centre.coords.dot(&axis) - shift;
        ((middle - sight) / pitch).floor() as i32..=((middle + sight) / pitch).ceil() as i32
    };
    for lane in span(across, 0.0, STREAK_SPACING / 2.0) {
        // The golden ratio staggers the lanes, so that the streaks form no columns.
        let shift = travel + (lane as f32 * 0.618).fract() * pitch;
        for place in span(along, shift, pitch) {
            let tail =
                Point::from(across * lane as f32 * STREAK_SPACING / 2.0 + along * (place as f32 * pitch + shift));
            if let Some((from, to)) = clip::segment(view.point(tail), view.point(tail + along * 0.9), &window) {
                canvas.line(vec![from, to], 0.05 * view.scale, colour.faded(0.4));
            }
        }
    }
}
