//! Drawing that is sized for the reader and not for the world: HUDs, menus and messages.

use surefoot_physics::{Point, Vector};

use super::colour::INK;
use super::font::LINE_HEIGHT;
use super::{Align, Area, Canvas, Colour, DrawCommand, Viewport};

/// The size of the smallest text that a player is asked to read, in points.
pub const MIN_TEXT_SIZE: f32 = 14.0;

/// The widest that a banner's text gets, in points.
const MAX_BANNER_WIDTH: f32 = 620.0;

/// Canvas units per metre below which the view is an overview, whose text is not enlarged.
const MIN_PLAY_ZOOM: f32 = 30.0;

/// The size of a label's text, in canvas units.
const LABEL_SIZE: f32 = 13.0;

/// The rows that a label tries. Raising it separates more labels, but puts them further from what they name.
const LABEL_ROWS: u8 = 4;

impl DrawCommand {
    fn zoom(&mut self, factor: f32) {
        match self {
            Self::Fill { points, .. } => points.iter_mut().for_each(|point| *point *= factor),
            Self::Gradient { area, .. } => *area = Area { min: area.min * factor, max: area.max * factor },
            Self::Stroke { points, width, .. } => {
                points.iter_mut().for_each(|point| *point *= factor);
                *width *= factor;
            }
            Self::Disc { centre, radius, .. } => (*centre, *radius) = (*centre * factor, *radius * factor),
            Self::Text(text) => (text.at, text.size) = (text.at * factor, text.size * factor),
            Self::ImageQuad(quad) => quad.corners = quad.corners.map(|corner| corner * factor),
            Self::Sprite { corner, across, down, .. } => {
                (*corner, *across, *down) = (*corner * factor, *across * factor, *down * factor)
            }
        }
    }
}

impl Canvas {
    /// The text size `size`, raised if necessary to the smallest that can be read.
    pub fn legible(&self, size: f32) -> f32 {
        size.max(MIN_TEXT_SIZE * self.units_per_point)
    }

    /// The size of text that is `metres` tall in the world, raised during play to the smallest that can be read.
    pub fn legible_in(&self, view: &Viewport, metres: f32) -> f32 {
        let size = metres * view.scale;
        if view.scale < MIN_PLAY_ZOOM { size } else { self.legible(size) }.ceil()
    }

    /// Canvas units per unit of [`in_points`](Self::in_points).
    pub fn point_size(&self) -> f32 {
        self.units_per_point.max(1.0)
    }

    /// Lets `draw` work in units that are never smaller than a point of the screen. On a small screen it is given a
    /// smaller canvas, so that it can rearrange things instead of shrinking them.
    pub fn in_points<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let (zoom, first, before) =
            (self.point_size(), self.commands.len(), (self.size, self.scale, self.units_per_point));
        (self.size, self.scale, self.units_per_point) =
            (self.size / zoom, self.scale * zoom, self.units_per_point / zoom);
        let result = draw(self);
        self.commands[first..].iter_mut().for_each(|command| command.zoom(zoom));
        (self.size, self.scale, self.units_per_point) = before;
        result
    }

    /// Keeps later banners below `top`, and `side` away from the left and right edges. Both are in points.
    pub fn keep_banners_from(&mut self, top: f32, side: f32) {
        self.banner_inset = self.banner_inset.sup(&Vector::new(side, top));
    }

    /// Draws wrapped text on a plate near the top of the screen, below any earlier banner. `size` is in points.
    pub fn banner_on(&mut self, plate: Colour, text: &str, size: f32, colour: Colour) {
        if text.trim().is_empty() || colour.0[3] == 0 {
            return;
        }
        self.in_points(|canvas| {
            let max_width = (canvas.size.x - 2.0 * canvas.banner_inset.x - 24.0).min(MAX_BANNER_WIDTH);
            let size = (size * (max_width / MAX_BANNER_WIDTH).sqrt()).round().max(MIN_TEXT_SIZE);
            let lines = canvas.font.wrap(text, size, max_width);
            let extent =
                Vector::new(canvas.font.widest(&lines, size) + 24.0, lines.len() as f32 * size * LINE_HEIGHT + 8.0);
            let area = Area::around(Point::new(canvas.size.x / 2.0, canvas.banner_inset.y + extent.y / 2.0), extent);
            canvas.panel(area, plate);
            canvas.lines(&lines, area.centre(), size, colour);
            canvas.banner_inset.y = area.max.y + 4.0;
        });
    }

    /// Draws a banner on a dark plate, which fades with its text.
    pub fn banner(&mut self, text: &str, size: f32, colour: Colour) {
        self.banner_on(INK.faded(0.8 * f32::from(colour.0[3]) / 255.0), text, size, colour);
    }

    /// Names an object in the overlay. The text goes below `at` if another label is in the way.
    pub fn label(&mut self, text: &str, at: Point, colour: Colour) {
        let extent = Vector::new(self.font.width(text, LABEL_SIZE) + LABEL_SIZE / 2.0, LABEL_SIZE);
        let row = |index: u8| Area::around(at + Vector::y() * f32::from(index) * LABEL_SIZE * LINE_HEIGHT, extent);
        if !row(0).overlaps(&self.area()) {
            return;
        }
        let free = (0..LABEL_ROWS).map(row).find(|area| !self.labels.iter().any(|taken| taken.overlaps(area)));
        self.labels.extend(free);
        self.caption(text, free.map_or(at, |area| area.centre()), LABEL_SIZE, Align::Centre, colour);
    }

    /// Draws a block of centred lines around `centre`.
    pub fn lines(&mut self, lines: &[String], centre: Point, size: f32, colour: Colour) {
        for (row, line) in lines.iter().enumerate() {
            let down = (row as f32 - (lines.len() - 1) as f32 / 2.0) * size * LINE_HEIGHT;
            self.text(line, centre + Vector::y() * down, size, Align::Centre, colour);
        }
    }

    /// Draws one line no wider than `max_width`. It is made smaller if need be, and is cut short as a last resort.
    pub fn fitted_text(&mut self, text: &str, at: Point, size: f32, max_width: f32, align: Align, colour: Colour) {
        let size = self.font.size_to_fit(text, MIN_TEXT_SIZE.min(size)..=size, max_width);
        self.text(self.font.fit(text, size, max_width), at, size, align, colour);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::colour::CREAM;

    #[test]
    fn a_label_moves_down_only_if_another_is_in_the_way() {
        let mut canvas = Canvas::new(Vector::new(1280.0, 720.0));
        [100.0, 120.0, 400.0].into_iter().for_each(|x| canvas.label("lever: off", Point::new(x, 50.0), CREAM));
        let heights = canvas.commands.iter().filter_map(|it| match it {
            DrawCommand::Text(text) if text.colour == CREAM => Some(text.at.y.round()),
            _ => None,
        });
        assert_eq!(Vec::from_iter(heights), [50.0, (50.0 + LABEL_SIZE * LINE_HEIGHT).round(), 50.0]);
    }

    #[test]
    fn banners_on_a_phone_can_be_read_and_do_not_overlap() {
        let mut canvas = Canvas::of_screen(Vector::new(390.0, 844.0), 3.0);
        (0..3).for_each(|_| {
            canvas.banner("A line that is too long for so narrow a screen to hold in one row", 17.0, CREAM)
        });
        let texts =
            canvas.commands.iter().filter_map(|it| if let DrawCommand::Text(text) = it { Some(text) } else { None });
        let texts = Vec::from_iter(texts);
        assert_eq!(texts.len(), 6);
        assert!(texts.iter().all(|it| it.size / canvas.units_per_point > 13.99));
        assert!(texts.iter().all(|it| canvas.font.width(&it.text, it.size) < canvas.size.x));
        assert!(texts.windows(2).all(|pair| pair[1].at.y - pair[0].at.y > pair[0].size));
    }
}
