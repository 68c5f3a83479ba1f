//! A game's credits, a page at a time.

use surefoot_draw::msg;

use super::{Next, Screen};
use crate::Context;
use crate::menu::{Choice, Dialog, Item, Menu, draw_backdrop};

/// The widest that a line gets, in points. A phone's dialog has room for it either way up.
const LINE_WIDTH: f32 = 340.0;
const TEXT_SIZE: f32 = 18.0;
const LINES_ON_A_PAGE: usize = 11;

#[derive(Default)]
struct Credits {
    page: usize,
    menu: Menu,
}

pub(super) fn open(_: &mut Context) -> Box<dyn Screen> {
    Box::<Credits>::default()
}

impl Screen for Credits {
    fn frame(&mut self, context: &mut Context) -> Next {
        let lines =
            context.canvas.font.wrap(&context.language().get(&context.game.look.credits), TEXT_SIZE, LINE_WIDTH);
        let (page, count) =
            (lines.chunks(LINES_ON_A_PAGE).nth(self.page).unwrap_or_default(), lines.len().div_ceil(LINES_ON_A_PAGE));
        let items = Vec::from_iter(
            (self.page + 1 < count).then_some(msg("More")).into_iter().chain([msg("Title menu")]).map(Item::new),
        );
        draw_backdrop(context);
        match self.menu.show(context, Dialog::new(msg("Credits")).text(page.join("\n")), &items) {
            Some(Choice::Chosen(0)) if items.len() > 1 => self.page += 1,
            Some(_) => return Next::Title,
            None => {}
        }
        Next::Stay
    }
}
