//! One row of a menu. Sizes here are in points.

use surefoot_draw::colour::WHITE;
use surefoot_draw::{Align, Area, Canvas, Colour, MIN_TEXT_SIZE, msg};
use surefoot_engine::game::{Look, MenuColours};
use surefoot_physics::{Point, Vector};

use super::{Choice, Figure};

/// The height of a row, which is large enough to touch, and of one with a second line.
const HEIGHTS: [f32; 2] = [44.0, 58.0];
const LABEL_SIZE: f32 = 22.0;
const VALUE_SIZE: f32 = 18.0;
/// The room at the left of a row for the cursor.
const INDENT: f32 = 38.0;
/// The room for each of a stepper's arrows.
const ARROW_WIDTH: f32 = 30.0;
/// The least room for a stepper's value, so that its arrows seldom move.
const MIN_VALUE_WIDTH: f32 = 58.0;

/// A row translates its texts, so they may be given as marked messages.
pub(crate) struct Item {
    pub label: String,
    /// The text shown at the right.
    pub value: String,
    /// Whether left and right change the value.
    pub adjustable: bool,
    /// What is drawn on a second line, under the label.
    pub detail: Option<Figure<'static>>,
}

fn draw_arrow(canvas: &mut Canvas, centre: Point, side: f32, colour: Colour) {
    canvas.fill([[5.0, 0.0], [-4.0, 7.0], [-4.0, -7.0]].map(|[x, y]| centre + Vector::new(side * x, y)).into(), colour);
}

impl Item {
    pub fn new(label: impl Into<String>) -> Self {
        Self::showing(label, "")
    }

    pub fn showing(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self { label: label.into(), value: value.into(), adjustable: false, detail: None }
    }

    pub fn stepper(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self { adjustable: true, ..Self::showing(label, value) }
    }

    pub fn switch(label: impl Into<String>, is_on: bool) -> Self {
        Self::stepper(label, if is_on { msg("on") } else { msg("off") })
    }

    pub(super) fn height(&self) -> f32 {
        HEIGHTS[usize::from(self.detail.is_some())]
    }

    /// The area of the value, without a stepper's arrows. It and the label shrink together if the row is too narrow.
    fn value_area(&self, canvas: &Canvas, row: Area) -> Area {
        let (arrow, least) = if self.adjustable { (ARROW_WIDTH, MIN_VALUE_WIDTH) } else { (0.0, 0.0) };
        let width_of = |text: &str, size| canvas.font.width(&canvas.language.get(text), size);
        let room = row.size().x - INDENT - 2.0 * arrow - 20.0;
        let shrink = (room / (width_of(&self.label, LABEL_SIZE) + width_of(&self.value, VALUE_SIZE))).min(1.0);
        let width = width_of(&self.value, (shrink * VALUE_SIZE).max(MIN_TEXT_SIZE)).ceil().max(least).min(0.7 * room);
        Area::new(row.max.x - 10.0 - arrow - width, row.min.y, width, row.size().y)
    }

    /// The choice that a click makes. In a stepper's row, each arrow responds to all that is on its side of the value.
    pub(super) fn clicked(&self, index: usize, canvas: &Canvas, row: Area, click: Point) -> Choice {
        match self.adjustable {
            true => Choice::Adjusted(index, if click.x < self.value_area(canvas, row).centre().x { -1 } else { 1 }),
            false => Choice::Chosen(index),
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, row: Area, look: &Look, colours: MenuColours, is_selected: bool) {
        let (mut colours, cursor) = (colours, Point::new(row.min.x + INDENT / 2.0, row.centre().y));
        if is_selected {
            canvas.panel(row.grown(-2.0), colours.accent);
            [colours.text, colours.accent, colours.faint] = [colours.background; 3];
            match &look.cursor {
                Some(picture) => picture.draw(canvas, Area::around(cursor, Vector::repeat(24.0)), WHITE),
                None => draw_arrow(canvas, cursor, 1.0, colours.text),
            }
        }
        let (value, mut middle) = (self.value_area(canvas, row), row.centre().y);
        if let Some(draw) = &self.detail {
            draw(canvas, Area::new(row.min.x + INDENT, row.max.y - 26.0, row.size().x - INDENT - 10.0, 20.0), &colours);
            middle -= 11.0;
        }
        let at = Point::new(row.min.x + INDENT, middle);
        let room = value.min.x - at.x - if self.adjustable { ARROW_WIDTH } else { 8.0 };
        let [label, text] = [&self.label, &self.value].map(|text| canvas.language.get(text));
        let lines = canvas.font.wrap(&label, MIN_TEXT_SIZE + 1.0, room);
        if let ([first, rest @ ..], true) = (&lines[..], lines.len() > 1 && self.detail.is_none()) {
            for (line, down) in [(first.clone(), -9.0), (rest.join(" "), 9.0)] {
                canvas.fitted_text(
                    &line,
                    at + Vector::y() * down,
                    MIN_TEXT_SIZE + 1.0,
                    room,
                    Align::Left,
                    colours.text,
                );
            }
        } else {
            canvas.fitted_text(&label, at, LABEL_SIZE, room, Align::Left, colours.text);
        }
        canvas.fitted_text(
            &text,
            Point::new(value.centre().x, middle),
            VALUE_SIZE,
            value.size().x + 0.5,
            Align::Centre,
            colours.accent,
        );
        for side in [-1.0, 1.0].into_iter().filter(|_| self.adjustable) {
            let at = value.centre() + Vector::x() * side * (value.size().x + ARROW_WIDTH) / 2.0;
            draw_arrow(canvas, at, side, colours.accent.faded(if is_selected { 1.0 } else { 0.5 }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_anywhere_in_a_setting_s_row_changes_it() {
        let (canvas, row) = (Canvas::new(Vector::new(1280.0, 720.0)), Area::new(0.0, 0.0, 400.0, 44.0));
        let click = |x| Item::stepper("Music", "70%").clicked(0, &canvas, row, Point::new(x, 4.0));
        assert_eq!([20.0, 290.0, 380.0].map(click), [-1, -1, 1].map(|step| Choice::Adjusted(0, step)));
    }
}
