//! The best five scores of each game and song that has been played, drawn over the title screen.

use surefoot_draw::{Align, Area, Canvas, msg};
use surefoot_engine::game::MenuColours;

use crate::Context;
use crate::menu::{Choice, Dialog, Item, Menu, draw_table};
use crate::modes::board_title;
use crate::saves::ScoreRecord;

/// The height of a scoreboard, in points.
pub(crate) const BOARD_HEIGHT: f32 = 130.0;

/// Draws five places of a scoreboard. The one at `highlighted` stands out.
pub(crate) fn draw_board(
    canvas: &mut Canvas,
    area: Area,
    colours: &MenuColours,
    board: &[ScoreRecord],
    highlighted: usize,
) {
    canvas.panel(area, colours.faint.faded(0.12));
    if board.is_empty() {
        return canvas.text(canvas.language.get(msg("None yet")), area.centre(), 18.0, Align::Centre, colours.faint);
    }
    let cell = |place: usize| {
        let tones = if place == highlighted { [colours.accent; 2] } else { [colours.faint, colours.text] };
        let detail = |it: &ScoreRecord| format!("{}.  {}", place + 1, canvas.language.get_filled(&it.detail));
        board.get(place).map_or((String::new(), String::new(), tones), |it| (detail(it), it.score.to_string(), tones))
    };
    let cells = [0, 1, 2, 3, 4].map(cell);
    draw_table(canvas, area.grown(-3.0), 1, &cells);
}

#[derive(Default)]
pub(super) struct ScoreList(Menu);

impl ScoreList {
    /// Runs one frame of the list. Returns whether it is still open.
    pub fn frame(&mut self, context: &mut Context) -> bool {
        let scores = &context.saves.scores;
        let mut names = Vec::from_iter(scores.board_names());
        // Daily scoreboards pile up, so they go last, newest first.
        let day = |name: &str| name.rsplit(' ').next()?.parse::<chrono::NaiveDate>().ok().map(std::cmp::Reverse);
        names.sort_by_key(|name| (day(name), board_title(name, context.language())));
        let board =
            names.get(self.0.selected).or(names.last()).map(|name| scores.board(name).to_vec()).unwrap_or_default();
        let titles = names.iter().map(|name| board_title(name, context.language()));
        let items = Vec::from_iter(titles.chain([msg("Back").into()]).map(Item::new));
        let dialog = Dialog::new(msg("Best scores"))
            .figure(BOARD_HEIGHT, |canvas, area, colours| draw_board(canvas, area, colours, &board, 0));
        let choice = self.0.show(context, dialog, &items);
        choice != Some(Choice::Back) && choice != Some(Choice::Chosen(items.len() - 1))
    }
}
