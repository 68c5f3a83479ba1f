//! Fits a dialog to the screen. Sizes here are in points, which are a page's CSS pixels.

use surefoot_draw::{Align, Area};
use surefoot_physics::{Point, Vector};

/// The smallest gap around a dialog.
const MARGIN: f32 = 6.0;
/// The gap inside a dialog's edge, and between its two columns.
pub(super) const PADDING: f32 = 14.0;
/// With room for fewer rows than this under the heading, a wide screen puts them beside it.
const MIN_STACKED_ROWS: usize = 7;
/// The narrowest screen that can hold two columns.
const MIN_WIDE_SCREEN: f32 = 480.0;

/// What a dialog asks for.
pub(super) struct Wishes<'a> {
    pub width: f32,
    pub side: Align,
    pub rows: usize,
    pub row_height: f32,
    /// The heights of the heading with its text, and of the footnote, in a column of a given width.
    pub heights: &'a dyn Fn(f32) -> [f32; 2],
}

#[derive(Debug)]
pub(super) struct Layout {
    pub panel: Area,
    /// The heading and the text. It is lower than they asked for if the screen has no more room.
    pub head: Area,
    pub footnote: Area,
    pub first_row: Area,
    pub visible_rows: usize,
}

impl Layout {
    pub fn new(screen: Vector, wishes: &Wishes) -> Self {
        let (room, &Wishes { rows, row_height, .. }) = (screen.add_scalar(-2.0 * (MARGIN + PADDING)), wishes);
        let rows_in = |height: f32| ((height / row_height) as usize).min(rows);
        let width = wishes.width.min(room.x);
        let [head, foot] = (wishes.heights)(width);
        let is_wide = screen.x > screen.y && screen.x >= MIN_WIDE_SCREEN;
        if is_wide && rows_in(room.y - head - foot) < rows.min(MIN_STACKED_ROWS) {
            let list_width = wishes.width.min(0.54 * room.x);
            let width = wishes.width.min(room.x - list_width - PADDING);
            let ([head, foot], visible_rows) = ((wishes.heights)(width), rows_in(room.y).max(1));
            let (head, list_height) = (head.min(room.y - foot), visible_rows as f32 * row_height);
            let inside =
                place(screen, Vector::new(width + PADDING + list_width, list_height.max(head + foot)), Align::Centre);
            let head = Area::new(inside.min.x, inside.centre().y - (head + foot) / 2.0, width, head);
            let first_row =
                Area::new(inside.max.x - list_width, inside.centre().y - list_height / 2.0, list_width, row_height);
            let footnote = Area::new(head.min.x, head.max.y, width, foot);
            return Self { panel: inside.grown(PADDING), head, footnote, first_row, visible_rows };
        }
        let visible_rows = rows_in(room.y - head - foot).max(rows.min(2));
        let list_height = visible_rows as f32 * row_height;
        let head = head.min(room.y - foot - list_height);
        let inside = place(screen, Vector::new(width, head + list_height + foot), wishes.side);
        let band = |top: f32, height: f32| Area::new(inside.min.x, inside.min.y + top, width, height);
        Self {
            panel: inside.grown(PADDING),
            head: band(0.0, head),
            footnote: band(head + list_height, foot),
            first_row: band(head, row_height),
            visible_rows,
        }
    }
}

/// Places a dialog's content. It goes to one `side` only if that leaves most of the screen free.
fn place(screen: Vector, size: Vector, side: Align) -> Area {
    let (spare, side) =
        (screen.x - size.x - 4.0 * PADDING - 2.0 * MARGIN, if screen.x > 2.0 * size.x { side } else { Align::Centre });
    Area::around(Point::new(screen.x / 2.0 + (side.fraction() - 0.5) * spare, screen.y / 2.0), size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_any_screen_from_280_points_nothing_overlaps_or_falls_off() {
        let sides = || (280..=1_400).step_by(13).map(|side| side as f32);
        for screen in sides().flat_map(|width| sides().map(move |height| Vector::new(width, height))) {
            for (rows, head) in [1, 2, 4, 8, 19, 40].into_iter().flat_map(|rows| [44.0, 400.0].map(|head| (rows, head)))
            {
                let wishes =
                    Wishes { width: 420.0, side: Align::Left, rows, row_height: 44.0, heights: &|_| [head, 60.0] };
                let layout @ Layout { panel, head, footnote, first_row, visible_rows } = Layout::new(screen, &wishes);
                let list = Area { max: first_row.max + Vector::y() * 44.0 * (visible_rows - 1) as f32, ..first_row };
                let parts = [head, footnote, list].map(|area| area.grown(-0.01));
                let is_apart = (0..3).all(|index| !parts[index].overlaps(&parts[(index + 1) % 3]));
                let is_inside = parts.iter().all(|part| panel.contains(part.min) && panel.contains(part.max));
                let is_on_screen = panel.min.coords.min() >= 0.0 && panel.max.coords <= screen;
                assert!(is_apart && is_inside && is_on_screen && head.size().y >= 44.0, "{screen}{layout:?}");
            }
        }
    }
}
