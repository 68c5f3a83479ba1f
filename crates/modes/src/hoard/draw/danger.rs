//! Draws danger: where junk will fall, the player's stun, and the countdown to being trapped.

use std::f32::consts::TAU;

use nalgebra::Isometry2;
use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Colour, Sprite, Viewport};
use surefoot_engine::parts::body::draw_unplaced;
use surefoot_engine::view::DrawState;
use surefoot_physics::{Point, Vector};

use super::spacing::spread;
use crate::hoard::{COUNTDOWN, FallingPiece, Hoard};

/// A warning badge's radius, in canvas units.
const BADGE_RADIUS: f32 = 27.0;
/// Canvas units between the centres of two badges, with room for a warning sign.
const BADGE_PITCH: f32 = 2.0 * BADGE_RADIUS + 10.0;

/// Seconds in which a warning grows to its full strength.
const FADE_IN_TIME: f32 = 0.15;

/// Draws an arc, clockwise from the top, that covers `fraction` of a circle.
pub(super) fn draw_gauge(canvas: &mut Canvas, centre: Point, radius: f32, fraction: f32, width: f32, colour: Colour) {
    let angles = (0..=32).map(|step| step as f32 / 32.0 * fraction * TAU);
    canvas.line(angles.map(|angle| centre + Vector::new(angle.sin(), -angle.cos()) * radius).collect(), width, colour);
}

fn warning_colour(fall: &FallingPiece) -> Colour {
    if fall.kind.stuns() { CORAL } else { CREAM }
}

/// The height of a piece's underside, or `None` if it has not been dropped yet.
fn underside(fall: &FallingPiece, drawn: &DrawState) -> Option<f32> {
    Some(drawn.pose(&drawn.sim.stage.world.body(fall.body?)?).translation.y - fall.size().y / 2.0)
}

/// Draws a shaft of light as wide as each piece, from the piece down to where it will land.
pub(super) fn draw_beams(canvas: &mut Canvas, drawn: &DrawState, hoard: &Hoard) {
    let view = &drawn.view;
    for fall in &hoard.rain.falls {
        let half = fall.sweep() / 2.0;
        let top = underside(fall, drawn).unwrap_or(f32::MAX).min(view.world().max.y);
        let bottom = hoard.skyline.lowest(fall.x - half, fall.x + half).min(top);
        let beam = Area {
            min: view.point(Point::new(fall.x - half, top)),
            max: view.point(Point::new(fall.x + half, bottom)),
        };
        let strength =
            (fall.age / FADE_IN_TIME).min(1.0) * (0.6 + 0.4 * fall.age) * if fall.kind.stuns() { 0.5 } else { 0.2 };
        canvas.gradient(beam, warning_colour(fall).faded(0.2 * strength), warning_colour(fall).faded(strength));
        if let Some(body) = fall.body.filter(|_| fall.style.swings).and_then(|id| drawn.sim.stage.world.body(id)) {
            let knot = Point::from(drawn.pose(&body).translation.vector);
            let rope = [knot, Point::new(fall.x, view.world().max.y.max(knot.y) + 2.0)].map(|end| view.point(end));
            canvas.line(rope.into(), 0.12 * view.scale, INK);
            canvas.line(rope.into(), 0.06 * view.scale, WOOD_LIGHT.mixed(CREAM, 0.4));
        }
    }
}

/// Draws a badge along the top for each piece that is not yet in view.
/// A badge that was pushed aside points to its piece.
pub(super) fn draw_warnings(canvas: &mut Canvas, drawn: &DrawState, hoard: &Hoard) {
    let view = &drawn.view;
    let is_unseen = |fall: &&FallingPiece| underside(fall, drawn).is_none_or(|y| y > view.world().max.y - 0.3);
    let on_canvas = |x: f32| view.point(Point::new(x, 0.0)).x;
    let [left, right] = [f32::MIN, f32::MAX].map(|side| on_canvas(hoard.room.fit(side, 0.0)).clamp(0.0, canvas.size.x));
    let is_above = |fall: &&FallingPiece| (left..=right).contains(&on_canvas(fall.x));
    let mut falls: Vec<&FallingPiece> = hoard.rain.falls.iter().filter(is_unseen).filter(is_above).collect();
    falls.sort_by(|a, b| a.x.total_cmp(&b.x));
    let wanted: Vec<f32> = falls.iter().map(|fall| on_canvas(fall.x)).collect();
    let [left_card, right_card] = super::hud::cards(canvas.size / canvas.point_size());
    let (left, right) =
        (left.max(left_card.max.x * canvas.point_size()), right.min(right_card.min.x * canvas.point_size()));
    let places = spread(&wanted, BADGE_PITCH, left + BADGE_RADIUS, right - BADGE_RADIUS);
    for ((fall, wanted), place) in falls.into_iter().zip(wanted).zip(places).rev() {
        let slide = if drawn.reduced_motion { 0.0 } else { (1.0 - fall.age / FADE_IN_TIME).max(0.0) * 60.0 };
        let (centre, aside) = (Point::new(place, BADGE_RADIUS + 9.0 - slide), wanted - place);
        let tip = [[-10.0, -4.0], [10.0, -4.0], [aside, 11.0 + (0.5 * aside.abs()).min(20.0)]];
        canvas.fill(tip.map(|[x, y]| centre + Vector::new(x, y + BADGE_RADIUS)).into(), warning_colour(fall));
        canvas.disc(centre, BADGE_RADIUS, warning_colour(fall));
        canvas.disc(centre, BADGE_RADIUS - 3.0, WALL_LIGHT.mixed(warning_colour(fall), 0.15));
        let inside = Viewport {
            centre: Point::origin(),
            scale: 44.0 / fall.size().norm(),
            area: Area::around(centre, Vector::repeat(60.0)),
        };
        let pose = Isometry2::rotation(if fall.is_upended { TAU / 4.0 } else { 0.0 });
        draw_unplaced(canvas, drawn, &inside, &fall.kind.body, &pose);
        if fall.kind.stuns() {
            canvas.icon(Sprite::named("things/warning"), centre + Vector::new(20.0, 16.0), 30.0, WHITE);
        }
    }
}

/// Draws the stars of a stunned player, and the countdown of a trapped one.
pub(super) fn draw_player_status(canvas: &mut Canvas, drawn: &DrawState, hoard: &Hoard) {
    let Some(player) = drawn.sim.player() else { return };
    let (view, time) = (&drawn.view, drawn.time() as f32);
    let head = drawn.feet(0) + Vector::y() * player.character.tuning().size.y;
    if hoard.is_stunned() {
        for star in 0..3 {
            let angle = star as f32 * TAU / 3.0 + if drawn.reduced_motion { 0.5 } else { 7.0 * time };
            let at = head + Vector::new(0.55 * angle.cos(), 0.15 + 0.14 * angle.sin());
            view.upright_sprite(canvas, Sprite::named("things/star"), at, 1.1, WHITE);
        }
    }
    let Some(left) = hoard.trap.countdown.filter(|_| !hoard.is_over()) else { return };
    let pulse = if drawn.reduced_motion { 0.5 } else { left.fract() };
    let glow = CORAL.faded((0.2 + 0.2 * pulse) * (1.6 - left / COUNTDOWN));
    let (size, depth) = (canvas.size, 0.3 * canvas.size.y);
    canvas.gradient(Area::new(0.0, 0.0, size.x, depth), glow, glow.faded(0.0));
    canvas.gradient(Area::new(0.0, size.y - depth, size.x, depth), glow.faded(0.0), glow);
    let centre = view.point(head) - Vector::y() * 62.0;
    canvas.disc(centre, 44.0 + 4.0 * pulse, INK.faded(0.92));
    draw_gauge(canvas, centre, 37.0, left / COUNTDOWN, 7.0, CORAL);
    canvas.text(left.ceil().to_string(), centre, 46.0, Align::Centre, CREAM);
}
