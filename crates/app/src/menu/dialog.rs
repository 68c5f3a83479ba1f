//! The panel around a menu's rows: its heading, text, figures and footnote. Sizes here are in points.

use surefoot_draw::colour::WHITE;
use surefoot_draw::font::LINE_HEIGHT;
use surefoot_draw::{Align, Area, Canvas, Picture};
use surefoot_engine::game::MenuColours;
use surefoot_physics::Vector;

use super::layout::{Layout, Wishes};

const TITLE_SIZES: std::ops::RangeInclusive<f32> = 22.0..=34.0;
const TEXT_SIZE: f32 = 18.0;
const FOOTNOTE_SIZE: f32 = 16.0;
/// The gap under each part of the heading.
const GAP: f32 = 8.0;

/// Draws something of its own in an area, in a menu's colours.
pub(crate) type Figure<'a> = Box<dyn Fn(&mut Canvas, Area, &MenuColours) + 'a>;

#[derive(Clone, Copy)]
enum Style {
    Title,
    Number,
    Text,
    Remark,
}

enum Block<'a> {
    Text(String, Style),
    /// A figure and its height. It is given less if the screen is short of room.
    Figure(Figure<'a>, f32),
}

/// A dialog translates its texts, so they may be given as marked messages.
pub(crate) struct Dialog<'a> {
    blocks: Vec<Block<'a>>,
    footnote: Option<String>,
    is_footnote_short: bool,
    width: f32,
    side: Align,
    dims: bool,
}

impl<'a> Dialog<'a> {
    pub fn new(title: &str) -> Self {
        Self {
            blocks: vec![Block::Text(title.into(), Style::Title)],
            footnote: None,
            is_footnote_short: false,
            width: 400.0,
            side: Align::Centre,
            dims: true,
        }
    }

    pub fn with_logo(logo: Picture) -> Self {
        Self { blocks: Vec::new(), ..Self::new("") }
            .figure(110.0, move |canvas, area, _| logo.draw(canvas, area.grown(-4.0), WHITE))
    }

    /// Sets the width that the rows have if the screen has room.
    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Puts the dialog at one side of a large screen, and leaves the scene behind it undimmed.
    pub fn beside_scene(self, side: Align) -> Self {
        Self { side, dims: false, ..self }
    }

    fn with(mut self, text: impl Into<String>, style: Style) -> Self {
        self.blocks.extend(Some(text.into()).filter(|text| !text.is_empty()).map(|text| Block::Text(text, style)));
        self
    }

    /// Adds a score or a time, in large figures.
    pub fn number(self, text: impl Into<String>) -> Self {
        self.with(text, Style::Number)
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.with(text, Style::Text)
    }

    pub fn remark(self, text: impl Into<String>) -> Self {
        self.with(text, Style::Remark)
    }

    pub fn figure(mut self, height: f32, draw: impl Fn(&mut Canvas, Area, &MenuColours) + 'a) -> Self {
        self.blocks.extend((height > 0.0).then(|| Block::Figure(Box::new(draw), height)));
        self
    }

    /// Adds text under the rows. Its room is fixed, so that the rows stay put when it changes with the selection.
    pub fn footnote(self, text: impl Into<String>) -> Self {
        Self { footnote: Some(text.into()), ..self }
    }

    /// Adds a footnote of one line.
    pub(super) fn hint(self, text: &str) -> Self {
        Self { is_footnote_short: true, ..self.footnote(text) }
    }

    /// The wrapped lines of a text, and their size.
    fn set(canvas: &Canvas, text: &str, style: Style, width: f32) -> (Vec<String>, f32) {
        let text = canvas.language.get(text);
        let size = match style {
            Style::Title => canvas.font.size_to_fit(&text, TITLE_SIZES, width),
            Style::Number => (0.08 * canvas.size.y).clamp(32.0, 56.0).round(),
            Style::Text => TEXT_SIZE,
            Style::Remark => FOOTNOTE_SIZE,
        };
        (canvas.font.wrap(&text, size, width), size)
    }

    fn height_of(canvas: &Canvas, block: &Block, width: f32) -> f32 {
        GAP + match block {
            Block::Text(text, style) => {
                let (lines, size) = Self::set(canvas, text, *style, width);
                lines.len() as f32 * size * LINE_HEIGHT
            }
            Block::Figure(_, height) => *height,
        }
    }

    fn footnote_lines(&self, width: f32) -> usize {
        self.footnote.as_ref().map_or(0, |_| if self.is_footnote_short { 1 } else { 2 + usize::from(width < 380.0) })
    }

    /// Draws the dialog with no rows.
    pub fn show_alone(&self, context: &mut crate::Context) {
        let colours = context.game.look.colours;
        context.canvas.in_points(|canvas| self.draw(canvas, &colours, 0, 1.0));
    }

    /// Draws everything except the rows, and returns where they go.
    pub(super) fn draw(&self, canvas: &mut Canvas, colours: &MenuColours, rows: usize, row_height: f32) -> Layout {
        let heights = |width: f32| {
            let head = self.blocks.iter().map(|block| Self::height_of(canvas, block, width)).sum();
            [head, self.footnote_lines(width) as f32 * (FOOTNOTE_SIZE * LINE_HEIGHT + 3.0)]
        };
        let layout = Layout::new(
            canvas.size,
            &Wishes { width: self.width, side: self.side, rows, row_height, heights: &heights },
        );
        let (head, width) = (layout.head, layout.head.size().x);
        let of_figures: f32 =
            self.blocks.iter().map(|it| if let Block::Figure(_, height) = it { *height } else { 0.0 }).sum();
        let shrink = (1.0 - (heights(width)[0] - head.size().y) / of_figures.max(1.0)).max(0.3);
        if self.dims {
            canvas.dim(0.55);
        }
        canvas.panel(layout.panel, colours.background);
        canvas.outline(layout.panel.rounded(12.0), 3.0, colours.border);
        let mut top = head.min.y;
        for block in &self.blocks {
            let band = |height: f32| Area::new(head.min.x, top, width, height);
            top += GAP
                + match block {
                    Block::Figure(draw, height) => {
                        draw(canvas, band(shrink * height), colours);
                        shrink * height
                    }
                    Block::Text(text, style) => {
                        let (mut lines, size) = Self::set(canvas, text, *style, width);
                        lines.truncate(((head.max.y - top) / (size * LINE_HEIGHT) + 0.01) as usize);
                        let height = lines.len() as f32 * size * LINE_HEIGHT;
                        let colour = match style {
                            Style::Title => colours.accent,
                            Style::Number | Style::Text => colours.text,
                            Style::Remark => colours.faint,
                        };
                        canvas.lines(&lines, band(height).centre(), size, colour);
                        height
                    }
                };
        }
        if let Some(text) = self.footnote.as_ref().map(|text| canvas.language.get(text)) {
            let (most, wrap) = (self.footnote_lines(width), |size| canvas.font.wrap(&text, size, width));
            let size = if wrap(FOOTNOTE_SIZE).len() > most { surefoot_draw::MIN_TEXT_SIZE } else { FOOTNOTE_SIZE };
            let lines = Vec::from_iter(wrap(size).into_iter().take(most + 1));
            canvas.lines(&lines, layout.footnote.centre() + Vector::y() * 4.0, size, colours.faint);
        }
        layout
    }
}
