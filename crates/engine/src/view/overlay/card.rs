//! The debug card for one character: a close-up of its feet, its sensor counts, its speed gate and whether it can jump.

use surefoot_controller::{Character, Grounding};
use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Viewport};
use surefoot_physics::{Point, Vector};

use super::{
    Press, allowed_by_text, cause_text, draw_character, draw_shapes_only, draw_verdict_mark, name_of, sensors,
};
use crate::view::DrawState;

/// The card's size without its rows for moves. All of these sizes are in canvas units.
pub(super) const SIZE: Vector = Vector::new(300.0, 292.0);
const MARGIN: f32 = 12.0;
const TEXT_SIZE: f32 = 15.0;

/// The gate's bar spans this many metres a second each way, unless the gate is wider.
const BAR_SPEED: f32 = 2.0;

/// The height of each move's row, in canvas units.
const MOVE_ROW: f32 = 22.0;

pub(super) fn height(character: &Character) -> f32 {
    SIZE.y + MOVE_ROW * character.move_reports().len() as f32
}

pub(super) fn draw(canvas: &mut Canvas, card: Area, frame: &DrawState, index: usize, last_press: Option<Press>) {
    let actor = &frame.sim.stage.actors[index];
    let character = &actor.character;
    let inner = card.grown(-MARGIN);
    let (left, width) = (inner.min.x, inner.size().x);
    let row = |y: f32, indent: f32| Point::new(left + indent, card.min.y + y);
    canvas.panel(card, INK.faded(0.92));
    canvas.text(canvas.font.fit(&actor.name, 18.0, 130.0), row(20.0, 0.0), 18.0, Align::Left, BODY_PINK);
    canvas.text(
        format!("rule: {}", character.tuning().grounding.name()),
        row(20.0, width),
        TEXT_SIZE,
        Align::Right,
        STEEL,
    );
    draw_close_up(canvas, Area::new(left, card.min.y + 36.0, width, 92.0), frame, index);

    for (sensor, y) in sensors(character).iter().zip([144.0, 166.0]) {
        let lamp = Area::around(row(y, 6.0), Vector::repeat(11.0)).corners();
        canvas.fill(lamp.clone(), sensor.colour.faded(f32::from(!sensor.bodies.is_empty())));
        canvas.outline(lamp, 1.5, sensor.colour);
        canvas.text(sensor.name, row(y, 20.0), TEXT_SIZE, Align::Left, CREAM);
        canvas.text(sensor.bodies.len().to_string(), row(y, 82.0), 17.0, Align::Centre, CREAM);
        let names: Vec<String> =
            sensor.bodies.iter().filter_map(|collider| frame.sim.stage.world.body_of(*collider)).map(name_of).collect();
        canvas.text(
            canvas.font.fit(&names.join(", "), TEXT_SIZE, width - 100.0),
            row(y, 100.0),
            TEXT_SIZE,
            Align::Left,
            STEEL,
        );
    }
    draw_gate(canvas, row(190.0, 0.0), width, character);

    let verdict = match character.footing().verdict {
        Err(reason) if !character.can_jump() => format!("no: {reason}"),
        _ => format!("can jump: {}", allowed_by_text(character)),
    };
    draw_verdict_mark(canvas, row(244.0, 7.0), character.can_jump());
    canvas.text(canvas.font.fit(&verdict, TEXT_SIZE, width - 20.0), row(244.0, 20.0), TEXT_SIZE, Align::Left, CREAM);
    let last = last_press.map_or("no press yet".into(), |press| {
        format!(
            "{:.2} s: {}",
            press.time.0,
            press.outcome.map_or_else(
                |reason| format!("refused, {}", reason.name()),
                |(kind, by)| format!("jumped by {}", cause_text(kind, by))
            )
        )
    });
    canvas.text(canvas.font.fit(&last, 14.0, width), row(270.0, 0.0), 14.0, Align::Left, STEEL);
    for (index, (name, verdict)) in character.move_reports().into_iter().enumerate() {
        let (y, Ok(text) | Err(text)) = (SIZE.y + MOVE_ROW * index as f32, verdict);
        draw_verdict_mark(canvas, row(y, 7.0), verdict.is_ok());
        canvas.text(
            canvas.font.fit(&format!("{name}: {text}"), TEXT_SIZE, width - 20.0),
            row(y, 20.0),
            TEXT_SIZE,
            Align::Left,
            CREAM,
        );
    }
}

/// Draws the feet at a zoom that makes the wide sensor's few centimetres visible.
fn draw_close_up(canvas: &mut Canvas, area: Area, frame: &DrawState, index: usize) {
    let (character, feet) = (&frame.sim.stage.actors[index].character, frame.feet(index));
    let size = character.tuning().size;
    let view = Viewport {
        centre: feet - Vector::y() * 0.03 * size.y,
        scale: (area.size().x / (1.5 * size.x)).min(area.size().y / (0.2 * size.y)),
        area,
    };
    draw_shapes_only(canvas, frame, &view);
    draw_character(canvas, &view, character, feet);
}

fn draw_gate(canvas: &mut Canvas, start: Point, width: f32, character: &Character) {
    let (speed, gate, rule) =
        (character.footing().gated_speed, character.tuning().gate_speed, character.tuning().grounding);
    let state = match rule {
        Grounding::Speed | Grounding::Classic | Grounding::Surefoot if speed.abs() <= gate => "open",
        Grounding::Speed | Grounding::Classic | Grounding::Surefoot => "shut",
        _ => "unused",
    };
    let shown = if speed.abs() < 0.005 { 0.0 } else { speed };
    canvas.text(format!("vertical {shown:+.2} m/s"), start, TEXT_SIZE, Align::Left, CREAM);
    canvas.text(format!("gate ±{gate} {state}"), start + Vector::x() * width, TEXT_SIZE, Align::Right, STEEL);
    let bar = Area::new(start.x, start.y + 16.0, width, 14.0);
    let range = BAR_SPEED.max(gate.ceil() + 1.0);
    let band = Area::around(bar.centre(), Vector::new(width * gate / range, 14.0));
    canvas.fill_aliased(bar.corners(), WALL);
    canvas.fill_aliased(band.corners(), TEAL.faded(0.5));
    canvas.outline(band.corners(), 1.5, CREAM);
    for (side, align) in [(-1.0, Align::Left), (1.0, Align::Right)] {
        let end = bar.centre() + Vector::x() * side * (width / 2.0 - 8.0);
        canvas.text(format!("{:+}", side * range), end, 12.0, align, STEEL);
    }
    let needle = bar.centre() + Vector::x() * (speed / range).clamp(-1.0, 1.0) * width / 2.0;
    canvas.fill(
        [[0.0, -10.0], [6.0, 0.0], [0.0, 10.0], [-6.0, 0.0]].map(|corner| needle + Vector::from(corner)).into(),
        CREAM,
    );
}
