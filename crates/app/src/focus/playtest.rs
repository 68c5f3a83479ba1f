//! Plays the edited level as a player would see it, while the workbench waits.

use super::Focus;
use super::game::follow_door;
use crate::Context;
use crate::controls::Action;
use crate::screens::{Next, Screen};
use crate::session::Purpose;
use crate::workbench::Workbench;

pub(crate) struct Playtest {
    screen: Box<dyn Screen>,
    pub(super) workbench: Box<Workbench>,
}

impl Playtest {
    pub fn begin(screen: Box<dyn Screen>, mut workbench: Box<Workbench>, context: &mut Context) -> Self {
        workbench.swap_overlay(context);
        Self { screen, workbench }
    }

    pub fn end(mut self, context: &mut Context) -> Box<Workbench> {
        self.workbench.swap_overlay(context);
        if let Some(session) = self.screen.session() {
            self.workbench.take_playtest(session.hand_over());
        }
        self.workbench
    }

    pub fn frame(mut self, context: &mut Context) -> Focus {
        if let Some(session) = self.screen.session() {
            (session.purpose, session.is_scored) = (Purpose::Playtest, false);
        }
        let is_over = [Action::Pause, Action::Workbench].into_iter().any(|action| context.controls.pressed(action));
        let next = match self.screen.frame(context) {
            _ if is_over => Next::Edit,
            Next::Stay => follow_door(&mut *self.screen, None, context),
            next => next,
        };
        match next {
            Next::Stay => {}
            Next::Open(mut screen) => match screen.session() {
                Some(_) => self.screen = screen,
                None => return Focus::Workbench(self.end(context)),
            },
            _ => return Focus::Workbench(self.end(context)),
        }
        Focus::Playtest(self)
    }
}
