//! A list of choices for keyboard, gamepad, mouse and fingers, in a dialog that adapts to the screen.

mod confirmation;
mod dialog;
mod guard;
mod item;
mod layout;
mod spots;
mod widgets;

pub(crate) use confirmation::Confirmation;
pub(crate) use dialog::{Dialog, Figure};
use guard::Guard;
pub(crate) use item::Item;
use layout::Layout;
use surefoot_audio::SoundEffect;
use surefoot_draw::{Area, Canvas};
use surefoot_engine::game::{Look, MenuColours};
use surefoot_physics::{Point, Vector};
use surefoot_time::Seconds;
pub(crate) use widgets::{draw_backdrop, draw_heading, draw_keys, draw_notice, draw_remark, draw_table};

use super::Context;
use super::controls::Nav;

/// Clicks are ignored for this long after a menu opens, so that a double click does not choose twice. Raising it drops
/// deliberate clicks.
const DOUBLE_CLICK: Seconds = Seconds(0.35);

/// A press that moves this many points is a swipe, and chooses nothing. Lowering it loses unsteady taps.
const SWIPE_DISTANCE: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Chosen(usize),
    /// An item's index, and a step of -1 or 1.
    Adjusted(usize, i8),
    Back,
}

/// A finger or a mouse button that is down.
#[derive(Clone, Copy, Debug)]
struct Press {
    /// Where it went down, in points.
    at: Point,
    /// The first visible row at that time.
    top: usize,
    is_swipe: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Menu {
    pub selected: usize,
    /// The index of the first visible row.
    top: usize,
    /// When the menu opened or reappeared.
    opened: Seconds,
    /// When the menu was last shown.
    last_frame: Option<Seconds>,
    guard: Guard,
    /// Whether the guard was ever closed, so that its hint keeps its room.
    is_guarded: bool,
    press: Option<Press>,
    /// Whether the menu is drawn but takes no input.
    pub ignores_input: bool,
}

impl Menu {
    pub fn on(selected: usize) -> Self {
        Self { selected, ..Self::default() }
    }

    /// A menu that only a deliberate choice leaves. Use it at the end of a run.
    pub fn guarded() -> Self {
        Self { guard: Guard::Waiting, is_guarded: true, ..Self::default() }
    }

    /// Handles this frame's input, and draws `items` in `dialog`.
    pub fn show(&mut self, context: &mut Context, dialog: Dialog, items: &[Item]) -> Option<Choice> {
        super::platform::hide_touch_buttons();
        self.selected = self.selected.min(items.len().checked_sub(1)?);
        let (game, is_accepted) = (context.game.clone(), self.accepts_input(context));
        let (row_height, hint) =
            (items.iter().map(Item::height).fold(0.0, f32::max), self.guard.hint(context.controls.device()));
        let dialog = if self.is_guarded { dialog.hint(hint) } else { dialog };
        let layout =
            context.canvas.in_points(|canvas| dialog.draw(canvas, &game.look.colours, items.len(), row_height));
        self.scroll_to_selection(&layout, items.len(), 0);
        let choice = is_accepted.then(|| self.act(context, items, &layout)).flatten();
        let wait = self.guard.progress(context.now - self.opened);
        context.canvas.in_points(|canvas| self.draw_rows(canvas, &game.look, items, &layout, wait));
        choice
    }

    fn row(&self, layout: &Layout, index: usize) -> Area {
        let Layout { first_row, .. } = layout;
        Area::around(
            first_row.centre() + Vector::y() * first_row.size().y * (index - self.top) as f32,
            first_row.size(),
        )
    }

    /// `wait` is the progress of the wait before the menu takes input, which is shown in the selected row.
    fn draw_rows(&self, canvas: &mut Canvas, look: &Look, items: &[Item], layout: &Layout, wait: Option<f32>) {
        let MenuColours { text, faint, .. } = look.colours;
        if let Some(fraction) = wait {
            let row = self.row(layout, self.selected).grown(-2.0);
            canvas.panel(
                Area::new(row.min.x, row.min.y, (fraction * row.size().x).max(24.0), row.size().y),
                faint.faded(0.25),
            );
        }
        let colours = MenuColours { text: if wait.is_some() { faint } else { text }, ..look.colours };
        for (index, item) in items.iter().enumerate().skip(self.top).take(layout.visible_rows) {
            item.draw(canvas, self.row(layout, index), look, colours, index == self.selected && wait.is_none());
        }
        if layout.visible_rows < items.len() {
            let (first, height) = (layout.first_row, layout.first_row.size().y * layout.visible_rows as f32);
            let bar = |from: usize, count: usize| {
                let pitch = height / items.len() as f32;
                Area::new(first.max.x + 3.0, first.min.y + pitch * from as f32, 6.0, pitch * count as f32)
            };
            canvas.panel(bar(0, items.len()), faint.faded(0.2));
            canvas.panel(bar(self.top, layout.visible_rows), faint);
        }
    }

    /// Scrolls so that the selected row is in sight, with `margin` rows on each side of it.
    fn scroll_to_selection(&mut self, layout: &Layout, count: usize, margin: usize) {
        let margin = margin.min((layout.visible_rows - 1) / 2);
        let lowest = (self.selected + margin + 1).saturating_sub(layout.visible_rows);
        self.top = self.top.min(self.selected.saturating_sub(margin)).max(lowest).min(count - layout.visible_rows);
    }

    fn accepts_input(&mut self, context: &mut Context) -> bool {
        let now = context.now;
        if self.last_frame.replace(now).is_none_or(|last| (now - last).0 > 1.5 * f64::from(context.dt)) {
            (self.opened, self.press) = (now, None);
        }
        let is_admitted = self.guard.admits(&context.controls, now - self.opened, self.selected);
        context.controls.consume_menu_keys();
        is_admitted && !self.ignores_input
    }

    /// Follows the mouse button or the finger. Returns where it was released, in points, if that ends a click.
    fn follow_press(&mut self, context: &Context) -> Option<Point> {
        let (input, in_points) = (context.controls.frame_input(), |at: Point| at / context.canvas.point_size());
        if let Some(at) = input.click.filter(|_| context.now - self.opened > DOUBLE_CLICK) {
            self.press = Some(Press { at: in_points(at), top: self.top, is_swipe: false });
        }
        let press = self.press.as_mut()?;
        press.is_swipe |=
            input.release.or(input.pointer).is_some_and(|at| (in_points(at) - press.at).norm() > SWIPE_DISTANCE);
        self.press.take_if(|_| input.release.is_some()).filter(|press| !press.is_swipe).map(|press| press.at)
    }

    fn act(&mut self, context: &mut Context, items: &[Item], layout: &Layout) -> Option<Choice> {
        let (input, before, earlier_press) = (context.controls.frame_input().clone(), self.selected, self.press);
        let click = self.follow_press(context);
        let pointer = input.release.or(input.pointer).map(|at| at / context.canvas.point_size());
        let swipe = self.press.or(earlier_press).filter(|_| click.is_none()).zip(pointer);
        let top = swipe
            .map_or(self.top as f32, |(press, at)| press.top as f32 + (press.at.y - at.y) / layout.first_row.size().y);
        self.top = ((top + input.wheel).round() as usize).min(items.len() - layout.visible_rows);
        let shown = self.top..self.top + layout.visible_rows;
        let row_at = |at: Point| shown.clone().find(|index| self.row(layout, *index).contains(at));
        let mut choice = click.and_then(|at| {
            let index = row_at(at)?;
            Some(items[index].clicked(index, &context.canvas, self.row(layout, index), at))
        });
        self.selected = click.or(pointer).and_then(row_at).unwrap_or(self.selected).clamp(shown.start, shown.end - 1);
        for nav in &input.navs {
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
            self.scroll_to_selection(layout, items.len(), 1);
        }
        self.play_sound(choice, before, context)
    }

    /// Plays the sound of a choice, or of a move away from the item that was selected `before`.
    fn play_sound(&self, choice: Option<Choice>, before: usize, context: &mut Context) -> Option<Choice> {
        match choice {
            Some(Choice::Chosen(_)) => context.sound.play_effect(SoundEffect::MenuChoose, 0.7, 1.0),
            _ if choice.is_some() || self.selected != before => {
                context.sound.play_effect(SoundEffect::MenuMove, 0.6, 1.0)
            }
            _ => {}
        }
        choice
    }
}

/// Drops the last item, Quit, in a browser, where there is nothing to quit to.
pub(crate) fn without_quit_in_browser<T>(items: &[T]) -> &[T] {
    &items[..items.len() - usize::from(super::platform::IS_BROWSER)]
}
