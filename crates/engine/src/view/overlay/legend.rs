//! The legend, which says what the overlay's colours and words mean.

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas};
use surefoot_physics::{Point, Vector};

use super::SOLE;

/// These sizes are in canvas units.
const ROW_HEIGHT: f32 = 18.0;
const TEXT_SIZE: f32 = 13.0;
pub(super) const SIZE: Vector = Vector::new(380.0, 12.0 + ROW_HEIGHT * ROWS.len() as f32);

const ROWS: [(&str, Colour, &str); 5] = [
    ("red", SENSOR_RED, "The wide sensor is filled when it finds ground."),
    ("yellow", SENSOR_YELLOW, "The narrow sensor reaches deeper, into gaps."),
    ("W1 N1", CREAM, "They count the bodies in the wide and narrow one."),
    ("gate", TEAL, "A jump needs next to no speed off the ground."),
    ("sole", SOLE, "Ground under it allows a jump that both miss."),
];

pub(super) fn draw(canvas: &mut Canvas, area: Area) {
    canvas.panel(area, INK.faded(0.92));
    for (row, (term, colour, meaning)) in ROWS.into_iter().enumerate() {
        let y = area.min.y + 6.0 + ROW_HEIGHT * (row as f32 + 0.5);
        canvas.text(term, Point::new(area.min.x + 12.0, y), TEXT_SIZE, Align::Left, colour.mixed(CREAM, 0.2));
        canvas.text(meaning, Point::new(area.min.x + 62.0, y), TEXT_SIZE, Align::Left, CREAM);
    }
}
