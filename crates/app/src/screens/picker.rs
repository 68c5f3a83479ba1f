//! A screen that asks for one choice from a list.

use surefoot_draw::colour::{STEEL, WALL};
use surefoot_draw::{Align, Area, font};
use surefoot_physics::{Point, Vector};

use super::{Next, Screen};
use crate::Context;
use crate::menu::{Choice, Item, Menu, Page, draw_dialog};

/// The height of a row, in canvas units.
const ROW_HEIGHT: f32 = 50.0;
/// The most rows shown at once. A longer list scrolls.
const MAX_ROWS: usize = 9;

struct Picker<F> {
    title: String,
    remark: &'static str,
    items: Vec<Item>,
    menu: Menu,
    then: F,
}

/// `then` gets the index of the chosen item, or `None` if the player goes back.
pub(crate) fn open(
    title: String,
    remark: &'static str,
    mut items: Vec<Item>,
    then: impl Fn(Option<usize>, &mut Context) -> Box<dyn Screen> + 'static,
) -> Box<dyn Screen> {
    items.push(Item::new("Back"));
    Box::new(Picker { title, remark, items, menu: Menu::default().with_max_rows(MAX_ROWS), then })
}

impl<F: Fn(Option<usize>, &mut Context) -> Box<dyn Screen>> Screen for Picker<F> {
    fn frame(&mut self, context: &mut Context) -> Next {
        let Self { title, remark, items, menu, then } = self;
        context.canvas.fill_aliased(context.canvas.area().rounded(0.0), WALL);
        let choice = menu.show(context, &Page::new(&*title, [*remark]), items, |Context { canvas, .. }| {
            let content =
                draw_dialog(canvas, title, Vector::new(720.0, 150.0 + ROW_HEIGHT * items.len().min(MAX_ROWS) as f32));
            let at = Point::new(content.centre().x, content.max.y - 14.0);
            canvas.text(font::fit(remark, 18.0, content.size().x), at, 18.0, Align::Centre, STEEL);
            Area::new(content.min.x, content.min.y, content.size().x, ROW_HEIGHT)
        });
        match choice {
            Some(Choice::Chosen(index)) if index + 1 < items.len() => Next::Open(then(Some(index), context)),
            Some(_) => Next::Open(then(None, context)),
            None => Next::Stay,
        }
    }
}
