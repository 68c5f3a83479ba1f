//! The pause menu, which any game screen can draw over itself.

use surefoot_draw::msg;

use super::assists::AssistMenu;
use super::settings::SettingsMenu;
use super::{Next, Opener};
use crate::controls::Action;
use crate::menu::{Choice, Confirmation, Dialog, Item, Menu, without_quit_in_browser};
use crate::{Context, Owner};

/// What the player chose in a pause or results menu.
pub(crate) enum MenuOutcome {
    Resume,
    Restart,
    Leave(Next),
}

#[derive(Clone, Copy)]
enum Row {
    Resume,
    /// Resumes, and presses this action.
    Press(Action),
    Restart,
    List(Opener),
    Assists,
    Exit,
    Settings,
    Title,
    Quit,
}

/// A menu that is open in place of this one.
enum Submenu {
    Settings(SettingsMenu),
    Assists(AssistMenu),
    /// The question before the exit row.
    Exit(Confirmation),
}

type ExitRow = Box<dyn Fn(&mut Context) -> Next>;

#[derive(Default)]
pub(crate) struct Pause {
    menu: Menu,
    submenu: Option<Submenu>,
    /// The label and opener of the list that the scene was chosen from.
    list: Option<(&'static str, Opener)>,
    /// Whether the restart key only goes back to a checkpoint.
    has_checkpoint: bool,
    offers_assists: bool,
    /// The label of an extra row that leaves the game, what it asks first, and its action.
    exit_row: Option<(&'static str, Option<Confirmation>, ExitRow)>,
}

impl Pause {
    pub fn from_list(name: &'static str, list: Opener, has_checkpoint: bool) -> Self {
        Self { list: Some((name, list)), has_checkpoint, ..Self::default() }
    }

    pub fn with_assists(self) -> Self {
        Self { offers_assists: true, ..self }
    }

    pub fn with_exit_row(
        self,
        name: &'static str,
        question: Option<Confirmation>,
        leave: impl Fn(&mut Context) -> Next + 'static,
    ) -> Self {
        Self { exit_row: Some((name, question, Box::new(leave))), ..self }
    }

    fn rows(&self, context: &Context) -> Vec<(&'static str, Row)> {
        // A touch screen has no keys for these.
        let has_tools = context.controls.uses_touch() && context.launch.owner != Owner::Player;
        let rows = [
            Some((msg("Resume"), Row::Resume)),
            self.has_checkpoint.then_some((msg("Back to the flag"), Row::Press(Action::Restart))),
            Some((if self.has_checkpoint { msg("Start over") } else { msg("Restart") }, Row::Restart)),
            self.list.map(|(name, list)| (name, Row::List(list))),
            self.offers_assists.then_some((msg("Assists"), Row::Assists)),
            self.exit_row.as_ref().map(|(name, ..)| (*name, Row::Exit)),
            Some((msg("Settings"), Row::Settings)),
            Some((msg("Title menu"), Row::Title)),
            has_tools.then_some((msg("Sensors"), Row::Press(Action::Overlay))),
            has_tools.then_some((msg("Workbench"), Row::Press(Action::Workbench))),
            Some((msg("Quit"), Row::Quit)),
        ];
        without_quit_in_browser(&rows).iter().flatten().copied().collect()
    }

    fn exit(&self, context: &mut Context) -> Option<MenuOutcome> {
        self.exit_row.as_ref().map(|(.., leave)| MenuOutcome::Leave(leave(context)))
    }

    pub fn frame(&mut self, context: &mut Context) -> Option<MenuOutcome> {
        if let Some(submenu) = &mut self.submenu {
            let is_open = match submenu {
                Submenu::Settings(menu) => menu.frame(context).is_none(),
                Submenu::Assists(menu) => menu.frame(context),
                Submenu::Exit(question) => match question.frame(context) {
                    Some(true) => return self.exit(context),
                    answer => answer.is_none(),
                },
            };
            self.submenu.take_if(|_| !is_open);
            return None;
        }
        let (items, rows): (Vec<_>, Vec<_>) =
            self.rows(context).into_iter().map(|(name, row)| (Item::new(name), row)).unzip();
        let choice = self.menu.show(context, Dialog::new(msg("Paused")).width(360.0), &items);
        let row = match choice {
            Some(Choice::Chosen(index)) => rows[index],
            Some(_) => Row::Resume,
            None if context.controls.pressed(Action::Pause) => Row::Resume,
            None if context.controls.pressed(Action::Restart) => {
                if self.has_checkpoint {
                    Row::Resume
                } else {
                    Row::Restart
                }
            }
            None => return None,
        };
        match row {
            Row::Resume => {}
            Row::Press(action) => context.controls.tap(action),
            Row::Restart => return Some(MenuOutcome::Restart),
            Row::List(open) => return Some(MenuOutcome::Leave(Next::Open(open(context)))),
            Row::Assists => self.submenu = Some(Submenu::Assists(AssistMenu::default())),
            Row::Exit => match self.exit_row.as_ref().and_then(|(_, question, _)| question.clone()) {
                Some(question) => self.submenu = Some(Submenu::Exit(question)),
                None => return self.exit(context),
            },
            Row::Settings => self.submenu = Some(Submenu::Settings(SettingsMenu::default())),
            Row::Title => return Some(MenuOutcome::Leave(Next::Title)),
            Row::Quit => return Some(MenuOutcome::Leave(Next::Quit)),
        }
        self.submenu.is_none().then_some(MenuOutcome::Resume)
    }
}
