//! Draws plates, levers and keys.

use nalgebra::Isometry2;
use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Sprite, Viewport};
use surefoot_physics::{Point, Vector};

use super::{Switch, SwitchKind};
use crate::view::DrawState;

pub(super) fn draw(
    canvas: &mut Canvas,
    frame: &DrawState,
    switch: &Switch,
    base: Isometry2<f32>,
    is_on: bool,
    load: Option<f32>,
) {
    let view = &frame.view;
    let (ink, lamp) = (0.035 * view.scale, if is_on { GREEN } else { CORAL });
    match switch.kind {
        SwitchKind::Plate => {
            let (half, top) = (switch.size.x / 2.0, if is_on { 0.015 } else { 0.09 });
            let socket = [[-half - 0.06, -0.2], [half + 0.06, -0.2], [half + 0.06, 0.0], [-half - 0.06, 0.0]];
            let pad = [[-half, -0.07], [half, -0.07], [half - 0.06, top], [0.06 - half, top]];
            for (corners, colour) in [(socket, STEEL.mixed(INK, 0.3)), (pad, lamp)] {
                let corners = view.points(&base, &corners.map(Point::from));
                canvas.fill(corners.clone(), colour);
                canvas.outline(corners, ink, INK);
            }
            if switch.needs > 0.0 {
                let text = surefoot_draw::tr!(
                    canvas,
                    "{load} of {needed} kg",
                    load = load.unwrap_or(0.0).round().abs(),
                    needed = switch.needs.round()
                );
                canvas.caption(
                    text,
                    view.point(switch.at - Vector::y() * 0.45),
                    canvas.legible_in(view, 0.3),
                    Align::Centre,
                    CREAM,
                );
            }
        }
        SwitchKind::Lever => {
            let ends =
                [[0.0, 0.15], [if is_on { 0.45 } else { -0.45 }, 0.85]].map(|end| view.point(base * Point::from(end)));
            for (rim, stick, knob) in [(2.0 * ink, INK, INK), (0.0, WOOD_LIGHT, lamp)] {
                canvas.line(ends.into(), 0.08 * view.scale + rim, stick);
                canvas.disc(ends[1], 0.12 * view.scale + rim / 2.0, knob);
            }
            view.upright_sprite(canvas, Sprite::named("things/lever-base"), switch.at + Vector::y() * 0.16, 1.0, WHITE);
        }
        SwitchKind::Area | SwitchKind::Signal => {}
        SwitchKind::Key if is_on => {}
        SwitchKind::Key => {
            let at = switch.at
                + Vector::y()
                    * (0.45 + if frame.reduced_motion { 0.0 } else { 0.06 * (3.0 * frame.time() as f32).sin() });
            canvas.disc(view.point(at), 0.55 * view.scale, MUSTARD.faded(0.15));
            view.upright_sprite(canvas, Sprite::named("things/key"), at, 1.1, WHITE);
        }
    }
}

pub(super) fn label(canvas: &mut Canvas, view: &Viewport, switch: &Switch, is_on: bool) {
    let (state, colour) = if is_on { ("on", GREEN) } else { ("off", STEEL) };
    if switch.kind == SwitchKind::Area {
        let area = Area::around(switch.at + Vector::y() * switch.size.y / 2.0, switch.size);
        canvas.outline(view.points(&Isometry2::identity(), &area.corners()), 1.5, colour);
    }
    canvas.label(&format!("{}: {state}", switch.name), view.point(switch.at - Vector::y() * 0.85), colour);
}
