//! Draws the storeys: their backdrops, the floors between them, their ledges and their names.

use surefoot_draw::colour::*;
use surefoot_draw::pattern::steps;
use surefoot_draw::{Align, Area, Canvas};
use surefoot_engine::view::{DrawState, backdrop};
use surefoot_physics::{Point, Vector};
use surefoot_time::Tick;

use crate::hoard::Hoard;
use crate::hoard::ledges::Ledge;

/// Seconds in which a ledge slides out of the wall.
const SLIDE_TIME: f32 = 0.2;
/// Seconds for which a storey's name is shown.
const TITLE_TIME: f32 = 4.0;

/// The thickness in metres of the band that is drawn between two storeys.
const JOIST_THICKNESS: f32 = 0.5;

/// Draws each storey's backdrop inside `room`, which is in canvas units.
pub(super) fn draw_backdrops(canvas: &mut Canvas, drawn: &DrawState, hoard: &Hoard, room: Area) {
    let (view, storeys) = (&drawn.view, &hoard.storeys.all);
    let canvas_y = |height: f32| view.point(Point::new(0.0, height)).y;
    let tops = storeys.iter().skip(1).map(|above| canvas_y(above.from).max(0.0)).chain([0.0]);
    let bands = storeys.iter().zip(tops).map(|(storey, top)| {
        (
            storey,
            Area {
                min: Point::new(room.min.x, top),
                max: Point::new(room.max.x, canvas_y(storey.from).min(room.max.y)),
            },
        )
    });
    let bands = Vec::from_iter(bands.filter(|(_, band)| band.size().y > 0.0));
    let is_bare_below = storeys.first().is_none_or(|lowest| lowest.from > view.world().min.y.max(0.0));
    if is_bare_below || bands.iter().any(|(storey, _)| !storey.scenery.has_backdrop()) {
        backdrop::room(canvas, view, 0.0, room);
    }
    bands.iter().for_each(|(storey, band)| storey.scenery.draw(canvas, drawn, Some(*band)));
    for storey in
        storeys.iter().filter(|it| it.from > 0.0 && view.sees(Point::new(view.centre.x, it.from), JOIST_THICKNESS))
    {
        let joist = Area::around(
            Point::new(room.centre().x, canvas_y(storey.from)),
            Vector::new(room.size().x, JOIST_THICKNESS * view.scale),
        );
        canvas.fill_aliased(joist.corners(), INK.mixed(WOOD, 0.3));
        let (name, size) = (canvas.language.get(&storey.name), canvas.legible_in(view, 0.36));
        // Messages are in the upper half of the screen.
        let opacity = (10.0 * (joist.centre().y / canvas.size.y - 0.5)).min(0.7);
        if opacity > 0.0 {
            canvas.text(name, joist.centre(), size, Align::Centre, CREAM.faded(opacity));
        }
    }
}

pub(super) fn draw_ledges(canvas: &mut Canvas, drawn: &DrawState, hoard: &Hoard) {
    let view = &drawn.view;
    for Ledge { body, side, added_at, speed } in &hoard.ledges.all {
        let Some([low, high]) = drawn.sim.stage.world.body(*body).map(|body| body.bounds()) else { continue };
        let out = ((drawn.time() - added_at.start().0) as f32 / SLIDE_TIME).clamp(0.05, 1.0);
        let (wall, length) = (side * hoard.room.half_width, out * (high.x - low.x));
        let at = |along: f32, y: f32| view.point(Point::new(wall - side * along, y));
        for (width, colour) in [(0.16, INK), (0.08, STEEL.mixed(INK, 0.3))] {
            canvas.line(vec![at(0.0, low.y - 0.8), at(0.4 * length, low.y)], width * view.scale, colour);
        }
        let board = vec![at(0.0, low.y), at(length, low.y), at(length, high.y), at(0.0, high.y)];
        canvas.fill(board.clone(), if speed.is_some() { INK.mixed(STEEL, 0.3) } else { WOOD_LIGHT });
        canvas.outline(board, 0.045 * view.scale, INK);
        canvas.line(vec![at(0.0, high.y), at(length, high.y)], 0.06 * view.scale, CREAM);
        let Some(speed) = speed.map(|speed| -side * speed) else { continue };
        let (shift, way) =
            (((drawn.time() % 1e3) as f32 * speed).rem_euclid(0.5), if speed < 0.0 { -0.05 } else { 0.05 });
        for along in steps(0.0, length, 0.5).map(|arrow| arrow as f32 * 0.5 + shift).filter(|it| *it < length - 0.1) {
            let arrow = [(-way, 0.06), (way, 0.14), (-way, 0.22)].map(|(ahead, down)| at(along + ahead, high.y - down));
            canvas.line(arrow.into(), 0.05 * view.scale, if speed == 0.0 { STEEL } else { MUSTARD });
        }
    }
}

/// Draws the name of the storey that the player reached on the tick `since`.
pub(super) fn draw_name(canvas: &mut Canvas, drawn: &DrawState, hoard: &Hoard, since: Tick) {
    let left = TITLE_TIME - (drawn.time() - since.start().0) as f32;
    let Some(storey) = hoard.storey().filter(|_| left > 0.0 && !hoard.is_over()) else { return };
    for (text, size, colour) in [(&storey.name, 36.0, MUSTARD), (&storey.about, 20.0, CREAM)] {
        canvas.banner(&canvas.language.get(text), size, colour.faded(left));
    }
}
