//! A screen that asks for one choice from a list.

use surefoot_draw::msg;

use super::{Next, Screen};
use crate::Context;
use crate::menu::{Choice, Dialog, Item, Menu, draw_backdrop};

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
    items.push(Item::new(msg("Back")));
    Box::new(Picker { title, remark, items, menu: Menu::default(), then })
}

impl<F: Fn(Option<usize>, &mut Context) -> Box<dyn Screen>> Screen for Picker<F> {
    fn frame(&mut self, context: &mut Context) -> Next {
        let Self { title, remark, items, menu, then } = self;
        draw_backdrop(context);
        match menu.show(context, Dialog::new(title).width(640.0).remark(*remark), items) {
            Some(Choice::Chosen(index)) if index + 1 < items.len() => Next::Open(then(Some(index), context)),
            Some(_) => Next::Open(then(None, context)),
            None => Next::Stay,
        }
    }
}
