//! Draws a scene's zones: doors, spikes, gems and flags.

use nalgebra::Isometry2;
use surefoot_draw::colour::*;
use surefoot_draw::{Area, Canvas, Effects, Sprite, Viewport};
use surefoot_physics::{Point, Vector, outline};
use surefoot_time::DT;

use super::{Zone, ZoneEvent, ZoneKind, Zones, object};
use crate::event::{Event, EventKind};
use crate::scene::art::Placement;
use crate::view::DrawState;

/// Spikes are drawn this many times as tall as their zone, so that their tips are harmless.
const SPIKE_HEIGHT_SCALE: f32 = 1.2;

/// Metres between the rungs of a ladder.
const RUNG_SPACING: f32 = 0.4;

/// A copy of the zone, moved back to where it was at the frame's moment.
pub(super) fn blended(zone: &Zone, frame: &DrawState) -> Zone {
    let mut zone = zone.clone();
    zone.pose.translation.vector -= zone.velocity * (1.0 - frame.blend) * DT;
    zone
}

pub(super) fn visible<'a>(zones: &'a Zones, frame: &'a DrawState) -> impl Iterator<Item = Zone> + 'a {
    zones.iter().filter(|it| frame.view.sees(it.centre(), it.def.size.sum() + 2.0)).map(|zone| blended(zone, frame))
}

pub(super) fn placement(zone: &Zone, DrawState { sim, .. }: &DrawState) -> Option<Placement> {
    let is_there = zone.def.kind == ZoneKind::Goal || zone.is_active(&sim.stage.signals);
    let placement = Placement::new(zone.pose, Area::around(Point::origin(), zone.def.size));
    (is_there && !zone.is_collected(&sim.progress)).then_some(placement)
}

pub(super) fn react(event: &Event, effects: &mut Effects) {
    let middle = event.at + Vector::y() * 0.8;
    match event.kind.get() {
        Some(ZoneEvent::Pickup { centre, .. }) => effects.burst(*centre, TEAL, 14, 7.0),
        Some(ZoneEvent::Checkpoint { centre, .. }) => effects.burst(centre + Vector::y() * 0.5, TEAL, 18, 6.0),
        Some(ZoneEvent::Splashed) => effects.burst(event.at + Vector::y() * 0.2, SKY.mixed(WHITE, 0.5), 18, 7.0),
        None => {}
    }
    match event.kind {
        _ if !event.is_players() => {}
        EventKind::Finished => {
            [MUSTARD, CORAL, TEAL].into_iter().for_each(|colour| effects.burst(middle, colour, 20, 13.0))
        }
        EventKind::Respawned => effects.burst(middle, CREAM, 12, 6.0),
        EventKind::Died => {
            effects.burst(middle, CORAL, 22, 10.0);
            effects.shake(0.6);
        }
        _ => {}
    }
}

/// Whether a zone is drawn over the bodies. A heap would otherwise hide a hazard or a pickup completely.
pub(super) fn is_in_front(zone: &Zone, frame: &DrawState) -> bool {
    frame.sim.scene.has_heaps && matches!(zone.def.kind, ZoneKind::Hazard | ZoneKind::Pickup)
}

pub(super) fn draw(canvas: &mut Canvas, frame: &DrawState, zone: &Zone) {
    let (view, skin) = (&frame.view, zone.def.template.map_or(object(zone.id), Into::into));
    if frame.sim.scene.art.draw_skin_at(canvas, view, frame.time(), skin, || placement(zone, frame)) {
        return draw_lock(canvas, frame, zone);
    }
    let visited = zone.is_reached(&frame.sim.progress);
    let standing = |sprite: Sprite| zone.centre() + Vector::y() * (sprite.size().y - zone.def.size.y) / 2.0;
    match zone.def.kind {
        ZoneKind::Goal if !zone.is_active(&frame.sim.stage.signals) => {
            let at = standing(Sprite::named("things/door"));
            view.upright_sprite(canvas, Sprite::named("things/door"), at, 1.0, STEEL.mixed(INK, 0.35));
            draw_lock(canvas, frame, zone);
        }
        _ if !zone.is_active(&frame.sim.stage.signals) => {}
        ZoneKind::Ladder => draw_ladder(canvas, view, zone),
        ZoneKind::Goal => view.upright_sprite(
            canvas,
            Sprite::named("things/door"),
            standing(Sprite::named("things/door")),
            1.0,
            WHITE,
        ),
        ZoneKind::Checkpoint => {
            let flag = Sprite::named(if visited { "things/flag-up" } else { "things/flag-down" });
            view.upright_sprite(canvas, flag, standing(flag), 1.0, WHITE);
        }
        ZoneKind::Pickup if visited => {}
        ZoneKind::Pickup => {
            let bob =
                if frame.reduced_motion { 0.0 } else { 0.08 * (3.0 * frame.time() as f32 + zone.centre().x).sin() };
            canvas.disc(view.point(zone.centre() + Vector::y() * bob), 0.5 * view.scale, TEAL.faded(0.15));
            view.upright_sprite(canvas, Sprite::named("things/gem"), zone.centre() + Vector::y() * bob, 1.4, WHITE);
        }
        ZoneKind::Hazard => draw_spikes(canvas, frame, zone),
        ZoneKind::Water | ZoneKind::Wind | ZoneKind::Camera | ZoneKind::Area => {}
    }
}

/// Draws a lock on a goal whose condition does not hold.
fn draw_lock(canvas: &mut Canvas, frame: &DrawState, zone: &Zone) {
    if zone.def.kind == ZoneKind::Goal && !zone.is_active(&frame.sim.stage.signals) {
        frame.view.upright_sprite(canvas, Sprite::named("things/lock"), zone.centre(), 1.2, WHITE);
    }
}

fn draw_ladder(canvas: &mut Canvas, view: &Viewport, zone: &Zone) {
    let (half, count) = (zone.def.size / 2.0, (zone.def.size.y / RUNG_SPACING).round().max(1.0));
    let (pitch, nearest) = (zone.def.size.y / count, zone.pose.inverse_transform_point(&view.centre).y + half.y);
    let [first, last] =
        [-1.0, 1.0].map(|side| ((nearest + side * view.world().size().norm()) / pitch).clamp(0.0, count) as u32);
    let rungs =
        (first..last).map(|rung| [-half.x, half.x].map(|x| Point::new(x, (rung as f32 + 0.5) * pitch - half.y)));
    let rails = [-half.x, half.x].map(|x| [-half.y, half.y].map(|y| Point::new(x, y)));
    for bar in rungs.chain(rails) {
        canvas.line(view.points(&zone.pose, &bar), 0.14 * view.scale, INK);
        canvas.line(view.points(&zone.pose, &bar), 0.08 * view.scale, WOOD_LIGHT);
    }
}

/// Draws a row of spikes along the top of the zone, over a solid bed if the zone is deep.
fn draw_spikes(canvas: &mut Canvas, DrawState { view, .. }: &DrawState, zone: &Zone) {
    let height = zone.def.size.y.min(0.6);
    let count = (zone.def.size.x / (height * SPIKE_HEIGHT_SCALE).max(0.3)).ceil();
    let size = Vector::new(zone.def.size.x / count, height * SPIKE_HEIGHT_SCALE);
    if zone.def.size.y > height {
        let bed = zone.pose * Isometry2::translation(0.0, -height / 2.0);
        canvas
            .fill(view.points(&bed, &outline::rectangle(zone.def.size - Vector::y() * height)), CORAL.mixed(INK, 0.6));
    }
    // Only the visible stretch is drawn, so a very long zone costs no more.
    let nearest = (zone.pose.inverse_transform_point(&view.centre).x + zone.def.size.x / 2.0) / size.x;
    let visible = view.world().size().norm() / 2.0 / size.x + 1.0;
    for spike in (nearest - visible).max(0.0) as u32..(nearest + visible).min(count) as u32 {
        let place = Isometry2::translation(
            (spike as f32 + 0.5) * size.x - zone.def.size.x / 2.0,
            zone.def.size.y / 2.0 - height + size.y / 2.0,
        );
        view.sprite(canvas, Sprite::named("things/spike"), &(zone.pose * place), size, WHITE);
    }
}

pub(super) fn draw_overlay(canvas: &mut Canvas, view: &Viewport, zone: &Zone) {
    canvas.outline(view.points(&zone.pose, &outline::rectangle(zone.def.size)), 1.5, SKY);
    let label = zone.def.name.clone().unwrap_or_else(|| <&str>::from(zone.def.kind).into());
    canvas.label(&label, view.point(zone.centre()), SKY);
}
