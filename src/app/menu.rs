//! A list of choices for keyboard, gamepad and mouse, and the other furniture that screens share.

use super::Context;
use super::controls::{Action, Nav};
use crate::audio::Effect;
use crate::draw::colour::*;
use crate::draw::{Align, Area, Canvas, Sprite, font};
use crate::physics::{Point, Vector};

pub(crate) struct Item {
    pub label: String,
    /// Shown at the right.
    pub value: String,
    /// Whether left and right change the value.
    pub adjustable: bool,
}

impl Item {
    pub fn new(label: impl Into<String>) -> Self {
        Self::showing(label, "")
    }

    pub fn showing(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self { label: label.into(), value: value.into(), adjustable: false }
    }

    pub fn stepper(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self { adjustable: true, ..Self::showing(label, value) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Chosen(usize),
    /// An item, and -1 or 1.
    Adjusted(usize, i8),
    Back,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Menu {
    pub selected: usize,
    /// The most rows that are shown at once, and the first of them.
    most: Option<usize>,
    top: usize,
}

impl Menu {
    pub fn on(selected: usize) -> Self {
        Self { selected, ..Self::default() }
    }

    pub fn at_most(self, rows: usize) -> Self {
        Self { most: Some(rows), ..self }
    }

    fn shown(&self, count: usize) -> std::ops::Range<usize> {
        self.top..count.min(self.top + self.most.unwrap_or(count))
    }

    /// Keeps a row in sight on each side of the selected one, so that a pointer can scroll too.
    fn scroll(&mut self, count: usize) {
        let most = self.most.unwrap_or(count).min(count);
        self.top = self
            .top
            .min(self.selected.saturating_sub(1))
            .max((self.selected + 2).saturating_sub(most))
            .min(count - most);
    }

    /// Acts on this frame's input, and draws `items` in rows the size of `first` from there down.
    pub fn run(&mut self, context: &mut Context, items: &[Item], first: Area) -> Option<Choice> {
        super::platform::make_room_for_menu();
        let (top, shown) = (self.top, self.shown(items.len()));
        let row = |index: usize| row(first, index - top);
        let row_at =
            |point: Option<Point>| shown.clone().find(|&index| point.is_some_and(|point| row(index).contains(point)));
        let (happened, before) = (context.controls.happened(), self.selected);
        self.selected = row_at(happened.click)
            .or(row_at(happened.pointer))
            .unwrap_or(self.selected)
            .min(items.len().checked_sub(1)?);
        let mut choice =
            happened.click.zip(row_at(happened.click)).map(|(click, index)| match items[index].adjustable {
                true => {
                    Choice::Adjusted(index, if click.x < row(index).max.x - 0.22 * first.size().x { -1 } else { 1 })
                }
                false => Choice::Chosen(index),
            });
        for nav in &happened.navs {
            let (index, adjustable) = (self.selected, items[self.selected].adjustable);
            match nav {
                _ if choice.is_some() => {}
                Nav::Up => self.selected = (index + items.len() - 1) % items.len(),
                Nav::Down => self.selected = (index + 1) % items.len(),
                Nav::Left => choice = adjustable.then_some(Choice::Adjusted(index, -1)),
                Nav::Right | Nav::Confirm if adjustable => choice = Some(Choice::Adjusted(index, 1)),
                Nav::Confirm => choice = Some(Choice::Chosen(index)),
                Nav::Back => choice = Some(Choice::Back),
                Nav::Right => {}
            }
        }
        match choice {
            Some(Choice::Chosen(_)) => context.sound.play_effect(Effect::MenuChoose, 0.7, 1.0),
            _ if choice.is_some() || self.selected != before => context.sound.play_effect(Effect::MenuMove, 0.6, 1.0),
            _ => {}
        }
        self.scroll(items.len());
        self.draw(&mut context.canvas, items, first);
        choice
    }

    pub fn draw(&self, canvas: &mut Canvas, items: &[Item], first: Area) {
        let shown = self.shown(items.len());
        shown
            .clone()
            .for_each(|index| draw_item(canvas, &items[index], row(first, index - self.top), index == self.selected));
        if shown.len() < items.len() {
            let pitch = first.size().y * shown.len() as f32 / items.len() as f32;
            canvas.panel(
                Area::new(first.max.x + 8.0, first.min.y + pitch * self.top as f32, 6.0, pitch * shown.len() as f32),
                STEEL,
            );
        }
    }
}

/// Drops the last item, Quit, in a browser, where there is nothing to quit to.
pub(crate) fn quittable(items: &[Item]) -> &[Item] {
    &items[..items.len() - usize::from(super::platform::IS_BROWSER)]
}

fn row(first: Area, index: usize) -> Area {
    Area::around(first.centre() + Vector::y() * first.size().y * index as f32, first.size())
}

fn draw_item(canvas: &mut Canvas, item: &Item, row: Area, is_selected: bool) {
    let (height, middle) = (row.size().y, row.centre().y);
    let (size, colour) = ((0.52 * height).round(), if is_selected { INK } else { CREAM });
    if is_selected {
        canvas.panel(row.grown(-2.0), MUSTARD);
        canvas.icon(Sprite::named("things/paw"), Point::new(row.min.x + 0.55 * height, middle), 0.55 * height, WHITE);
    }
    canvas.text(&item.label, Point::new(row.min.x + 1.1 * height, middle), size, Align::Left, colour);
    let colour = if is_selected { INK } else { MUSTARD };
    if !item.adjustable {
        let room = row.size().x - 2.0 * height - font::width(&item.label, size);
        return canvas.text(
            font::fit(&item.value, 0.85 * size, room),
            Point::new(row.max.x - 0.4 * height, middle),
            0.85 * size,
            Align::Right,
            colour,
        );
    }
    let centre = Point::new(row.max.x - 0.22 * row.size().x, middle);
    canvas.text(&item.value, centre, 0.9 * size, Align::Centre, colour);
    for side in [-1.0, 1.0] {
        let tip = centre + Vector::x() * side * 0.17 * row.size().x;
        canvas.fill(
            vec![tip, tip + Vector::new(-side * 9.0, 7.0), tip + Vector::new(-side * 9.0, -7.0)],
            colour.faded(if is_selected { 1.0 } else { 0.4 }),
        );
    }
}

/// Dims the picture and puts a titled board in its middle. Returns the room below the title.
pub(crate) fn draw_board(canvas: &mut Canvas, title: &str, size: Vector) -> Area {
    canvas.dim(0.55);
    let board = Area::around(canvas.area().centre(), size);
    canvas.panel(board, INK);
    canvas.outline(board.rounded(12.0), 3.0, WOOD_LIGHT);
    canvas.text(
        font::fit(title, 38.0, size.x - 40.0),
        Point::new(board.centre().x, board.min.y + 44.0),
        38.0,
        Align::Centre,
        MUSTARD,
    );
    Area::new(board.min.x + 24.0, board.min.y + 84.0, size.x - 48.0, size.y - 104.0)
}

/// The keys along the bottom of the screen, each group with what it does.
pub(crate) fn draw_keys(context: &mut Context, keys: &[(&[Action], &str)]) {
    const SIZE: f32 = 16.0;
    let is_offered = |actions: &[Action]| {
        context.launch.owner != super::Owner::Player || !matches!(actions, [Action::Workbench | Action::Overlay])
    };
    let words = keys.iter().filter(|(actions, _)| is_offered(actions)).flat_map(|(actions, what)| {
        actions.iter().map(|action| (context.controls.label(*action), true)).chain([((*what).to_owned(), false)])
    });
    let words: Vec<_> = words
        .map(|(word, is_key)| (font::width(&word, SIZE) + if is_key { 20.0 } else { 24.0 }, word, is_key))
        .collect();
    let (canvas, width) = (&mut context.canvas, words.iter().map(|(width, ..)| width).sum::<f32>());
    let strip = Area::around(Point::new(canvas.size.x / 2.0, canvas.size.y - 28.0), Vector::new(width + 4.0, 38.0));
    canvas.panel(strip, INK.faded(0.8));
    let mut left = strip.min.x + 10.0;
    for (width, word, is_key) in words {
        if is_key {
            canvas.fill(Area::new(left, strip.min.y + 7.0, width - 4.0, 24.0).rounded(6.0), CREAM);
        }
        canvas.text(
            word,
            Point::new(left + if is_key { 8.0 } else { 3.0 }, strip.centre().y),
            SIZE,
            Align::Left,
            if is_key { INK } else { CREAM },
        );
        left += width;
    }
}

pub(crate) fn draw_notice(canvas: &mut Canvas, notice: &str) {
    const SIZE: f32 = 17.0;
    let lines = font::wrap(notice, SIZE, 820.0);
    let width = lines.iter().map(|line| font::width(line, SIZE)).fold(0.0, f32::max);
    let height = lines.len() as f32 * SIZE * font::LINE_HEIGHT;
    let area =
        Area::around(Point::new(canvas.size.x / 2.0, 96.0 + height / 2.0), Vector::new(width + 32.0, height + 16.0));
    canvas.panel(area, CREAM);
    for (row, line) in lines.into_iter().enumerate() {
        canvas.text(
            line,
            Point::new(area.centre().x, area.min.y + 8.0 + (row as f32 + 0.5) * SIZE * font::LINE_HEIGHT),
            SIZE,
            Align::Centre,
            INK,
        );
    }
}
