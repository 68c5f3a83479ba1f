//! The assists menu, opened from a level's pause menu. Each change is saved at once.

use surefoot_draw::msg;

use crate::Context;
use crate::menu::{Choice, Dialog, Item, Menu};
use crate::saves::Settings;

/// A function that builds a row's item, and one that applies a step of -1, 0 or 1 to its setting.
type Row = (fn(&Settings) -> Item, fn(&mut Settings, i8));

const ROWS: [Row; 4] = [
    (|it| Item::stepper(msg("Game speed"), format!("{:.0}%", 100.0 * it.level_speed())), Settings::step_level_speed),
    (|it| Item::switch(msg("No harm"), it.assists.no_harm), |it, _| it.assists.no_harm ^= true),
    (|it| Item::switch(msg("Extra jump"), it.assists.extra_jump), |it, _| it.assists.extra_jump ^= true),
    (|it| Item::switch(msg("Ghost of your best"), it.ghost), |it, _| it.ghost ^= true),
];

#[derive(Default)]
pub(super) struct AssistMenu(Menu);

impl AssistMenu {
    /// Runs one frame of the menu. Returns whether it is still open.
    pub fn frame(&mut self, context: &mut Context) -> bool {
        let rows = ROWS.iter().map(|(item, _)| item(&context.saves.settings));
        let items: Vec<Item> = rows.chain([Item::new(msg("Back"))]).collect();
        let remark = match context.game.look.shows_medals {
            true => msg("With any of the first three, a run wins no medals, and is marked as assisted."),
            false => msg("With any of the first three, a run is marked as assisted."),
        };
        let choice = self.0.show(context, Dialog::new(msg("Assists")).width(480.0).footnote(remark), &items);
        let (row, step) = match choice {
            Some(Choice::Chosen(index)) => (ROWS.get(index), 0),
            Some(Choice::Adjusted(index, step)) => (ROWS.get(index), step),
            Some(Choice::Back) => (None, 0),
            None => return true,
        };
        let Some((_, adjust)) = row else { return false };
        context.saves.settings.change(|settings| adjust(settings, step));
        true
    }
}
