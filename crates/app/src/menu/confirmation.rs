//! A question that is asked before something is lost.

use surefoot_draw::msg;

use super::{Choice, Dialog, Item, Menu};
use crate::Context;

#[derive(Clone)]
pub(crate) struct Confirmation {
    question: &'static str,
    consequence: &'static str,
    yes: &'static str,
    menu: Menu,
}

impl Confirmation {
    pub fn new(question: &'static str, consequence: &'static str, yes: &'static str) -> Self {
        Self { question, consequence, yes, menu: Menu::default() }
    }

    /// Runs one frame. Returns the answer, once there is one.
    pub fn frame(&mut self, context: &mut Context) -> Option<bool> {
        let (dialog, items) =
            (Dialog::new(self.question).width(480.0).text(self.consequence), [msg("Go back"), self.yes]);
        self.menu.show(context, dialog, &items.map(Item::new)).map(|choice| choice == Choice::Chosen(1))
    }
}
