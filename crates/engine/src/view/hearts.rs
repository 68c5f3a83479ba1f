//! Draws health: the player's in a corner of the screen, and each creature's over its head.

use surefoot_draw::colour::{CORAL, CREAM, INK, WHITE};
use surefoot_draw::{Align, Canvas, Effects, Sprite};
use surefoot_physics::{Point, Vector};

use super::DrawState;
use crate::event::{Event, EventKind};
use crate::sim::{Actor, Health};

/// With more hearts than this, one is drawn with a number beside it.
const MAX_DRAWN: u32 = 10;

/// The middle of the player's first heart and its height, in points. It is under a level's own HUD.
const PLAYER_HEARTS: (Point, f32) = (Point::new(30.0, 76.0), 28.0);

/// A character that has just been hurt blinks once in this many ticks.
const BLINK_TICKS: u64 = 20;

/// `alignment` is 0 if `at` is the first heart, and 0.5 if it is the middle of the row.
fn draw_row(canvas: &mut Canvas, health: Health, at: Point, height: f32, alignment: f32) {
    let (heart, count) = (Sprite::named("things/heart"), if health.max > MAX_DRAWN { 1 } else { health.max });
    let place = |index: u32| at + Vector::x() * 1.2 * height * (index as f32 - alignment * (count - 1) as f32);
    for index in 0..count {
        canvas.icon(heart, place(index), height, if index < health.left { WHITE } else { INK.faded(0.6) });
    }
    if health.max > MAX_DRAWN {
        canvas.caption(
            health.left.to_string(),
            at + Vector::x() * 0.8 * height,
            canvas.legible(0.9 * height),
            Align::Left,
            CREAM,
        );
    }
}

pub(super) fn draw(canvas: &mut Canvas, frame: &DrawState) {
    for (index, actor) in
        frame.sim.stage.actors.iter().enumerate().filter(|(_, it)| it.health.max > 1 && !it.is_waiting)
    {
        let head = frame.feet(index) + Vector::y() * (actor.character.tuning().size.y + 0.35);
        if actor.is_player() {
            canvas.in_points(|canvas| draw_row(canvas, actor.health, PLAYER_HEARTS.0, PLAYER_HEARTS.1, 0.0));
            canvas.keep_banners_from(PLAYER_HEARTS.0.y + 0.7 * PLAYER_HEARTS.1, 0.0);
        } else if frame.view.sees(head, 2.0) {
            draw_row(canvas, actor.health, frame.view.point(head), 0.32 * frame.view.scale, 0.5);
        }
    }
}

/// The opacity that shows the moment of safety after a hit.
pub(super) fn opacity(actor: &Actor, frame: &DrawState) -> f32 {
    let (clock, health) = (frame.sim.stage.clock, actor.health);
    let is_faint = frame.reduced_motion || clock.0 % BLINK_TICKS < BLINK_TICKS / 2;
    if health.left > 0 && health.is_safe(clock) && is_faint { 0.45 } else { 1.0 }
}

pub(super) fn react(event: &Event, effects: &mut Effects) {
    if let EventKind::Hurt { health } = event.kind {
        effects.burst(event.at + Vector::y() * 0.7, CORAL, if health == 0 { 30 } else { 10 }, 8.0);
        effects.shake(if event.is_players() { 0.45 } else { 0.25 });
    }
}
