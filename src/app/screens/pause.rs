//! The pause menu, which any game screen lays over itself.

use super::Next;
use super::settings::SettingsMenu;
use crate::app::Context;
use crate::app::controls::Action;
use crate::app::menu::{Choice, Item, Menu, draw_board, quittable};
use crate::draw::Area;
use crate::physics::Vector;

pub(crate) enum Resolution {
    Resume,
    Restart,
    Leave(Next),
}

#[derive(Default)]
pub(crate) struct Pause {
    menu: Menu,
    settings: Option<SettingsMenu>,
}

impl Pause {
    pub fn frame(&mut self, context: &mut Context) -> Option<Resolution> {
        if let Some(settings) = &mut self.settings {
            let is_open = settings.frame(context).is_none();
            self.settings.take_if(|_| !is_open);
            return None;
        }
        let room = draw_board(&mut context.canvas, "Paused", Vector::new(400.0, 370.0));
        let items = ["Resume", "Restart", "Settings", "Title menu", "Quit"].map(Item::new);
        match self.menu.run(context, quittable(&items), Area::new(room.min.x, room.min.y, room.size().x, 52.0)) {
            Some(Choice::Chosen(0) | Choice::Back) => return Some(Resolution::Resume),
            Some(Choice::Chosen(1)) => return Some(Resolution::Restart),
            Some(Choice::Chosen(2)) => self.settings = Some(SettingsMenu::default()),
            Some(Choice::Chosen(3)) => return Some(Resolution::Leave(Next::Title)),
            Some(Choice::Chosen(_)) => return Some(Resolution::Leave(Next::Quit)),
            _ if context.controls.pressed(Action::Pause) => return Some(Resolution::Resume),
            _ if context.controls.pressed(Action::Restart) => return Some(Resolution::Restart),
            _ => {}
        }
        None
    }
}
