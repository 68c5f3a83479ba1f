//! The headings, tables, key hints and notices that screens share. Sizes here are in points.

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Colour};
use surefoot_physics::{Point, Vector};

use crate::controls::Action;
use crate::{Context, Owner};

const KEY_TEXT_SIZE: f32 = 16.0;
const KEY_ROW_HEIGHT: f32 = 32.0;

/// Fills the screen, for a menu that has no scene behind it.
pub(crate) fn draw_backdrop(context: &mut Context) {
    let colours = context.game.look.colours;
    context.canvas.background = colours.background.mixed(colours.faint, 0.2);
}

/// Draws a scene's name on a plate in the top left corner. `taken` is the room that the top right corner needs.
pub(crate) fn draw_heading(context: &mut Context, name: &str, taken: f32) {
    let (name, colours) = (context.canvas.language.get(name), context.game.look.colours);
    context.canvas.in_points(|canvas| {
        let room = (canvas.size.x - taken - 40.0).min(560.0);
        let size = canvas.font.size_to_fit(&name, 15.0..=24.0, room);
        let mut lines = canvas.font.wrap(&name, size, room);
        if lines.len() > 2 {
            let rest = canvas.font.fit(&lines.split_off(1).join(" "), size, room);
            lines.push(rest);
        }
        let plate = Area::new(8.0, 8.0, canvas.font.widest(&lines, size) + 24.0, 44.0);
        canvas.panel(plate, colours.background.faded(0.85));
        canvas.lines(&lines, plate.centre(), size, colours.accent);
    });
}

/// Draws labels with their values and colours, down one column after another.
pub(crate) fn draw_table(canvas: &mut Canvas, area: Area, columns: usize, cells: &[(String, String, [Colour; 2])]) {
    let rows = cells.len().div_ceil(columns);
    let cell = area.size().component_div(&Vector::new(columns as f32, rows as f32));
    let size = (0.75 * cell.y).round().clamp(14.0, 19.0);
    for (index, (label, value, colours)) in cells.iter().enumerate() {
        let left = area.min + Vector::new((index / rows) as f32 * cell.x + 8.0, ((index % rows) as f32 + 0.5) * cell.y);
        let (room, label) = (cell.x - 22.0 - canvas.font.width(value, size), canvas.language.get(label));
        canvas.fitted_text(&label, left, size, room, Align::Left, colours[0]);
        canvas.text(value, left + Vector::x() * (cell.x - 16.0), size, Align::Right, colours[1]);
    }
}

/// Draws key hints along the bottom of the screen: each group of keys, and what it does. Returns the height they take.
pub(crate) fn draw_keys(context: &mut Context, keys: &[(&[Action], &str)]) -> f32 {
    // A touch screen's buttons say what they do.
    if context.controls.uses_touch() {
        return 0.0;
    }
    let is_offered = |actions: &[Action]| {
        context.launch.owner != Owner::Player || !matches!(actions, [Action::Workbench | Action::Overlay])
    };
    let measured = |text: String, is_key: bool| {
        (context.canvas.font.width(&text, KEY_TEXT_SIZE) + if is_key { 18.0 } else { 16.0 }, text, is_key)
    };
    let width_of = |labels: &[(f32, String, bool)]| labels.iter().map(|(width, ..)| width).sum::<f32>();
    let (mut rows, room) = (Vec::<Vec<_>>::new(), context.canvas.size.x / context.canvas.point_size() - 20.0);
    for (actions, what) in keys.iter().filter(|(actions, _)| is_offered(actions)) {
        let keys = actions.iter().map(|action| measured(context.key_name(*action), true));
        let group = Vec::from_iter(keys.chain([measured(context.language().get(what), false)]));
        match rows.last_mut().filter(|row| width_of(row) + width_of(&group) < room) {
            Some(row) => row.extend(group),
            None => rows.push(group),
        }
    }
    let (colours, height) = (context.game.look.colours, rows.len() as f32 * (KEY_ROW_HEIGHT + 2.0) + 6.0);
    context.canvas.in_points(|canvas| {
        for (index, row) in rows.into_iter().enumerate() {
            let middle = canvas.size.y - height + (index as f32 + 0.5) * (KEY_ROW_HEIGHT + 2.0);
            let strip = Area::around(
                Point::new(canvas.size.x / 2.0, middle),
                Vector::new(width_of(&row) + 6.0, KEY_ROW_HEIGHT),
            );
            canvas.panel(strip, colours.background.faded(0.85));
            let mut left = strip.min.x + 7.0;
            for (width, label, is_key) in row {
                if is_key {
                    canvas.fill(Area::new(left, middle - 12.0, width - 4.0, 24.0).rounded(6.0), colours.text);
                }
                let (inset, colour) = if is_key { (7.0, colours.background) } else { (2.0, colours.text) };
                canvas.text(label, Point::new(left + inset, middle), KEY_TEXT_SIZE, Align::Left, colour);
                left += width;
            }
        }
    });
    height
}

pub(crate) fn draw_notice(canvas: &mut Canvas, notice: &str) {
    canvas.banner_on(CREAM, &canvas.language.get_filled(notice), 17.0, INK);
}

/// Draws a status line, below the HUD and any earlier one.
pub(crate) fn draw_remark(canvas: &mut Canvas, text: &str) {
    canvas.banner(&canvas.language.get(text), 18.0, MUSTARD);
}
