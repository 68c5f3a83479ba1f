//! The end of a song: grades, score, and a histogram of the timing errors.

use surefoot_audio::SoundEffect;
use surefoot_draw::colour::CORAL;
use surefoot_draw::{Align, Area, Canvas, Language, msg, tr};
use surefoot_engine::game::MenuColours;
use surefoot_modes::beat::{Grade, Scorecard, grade_style, timing_text};
use surefoot_physics::Point;
use surefoot_time::Seconds;

use crate::Context;
use crate::menu::{Choice, Dialog, Item, Menu, draw_table};
use crate::saves::ScoreRecord;
use crate::screens::calibration::median;
use crate::screens::onward::{self, Onward};
use crate::screens::settings::{MAX_OFFSET_MS, offset_text};
use crate::session::Session;

/// Bars in the histogram. The count is odd, so that one is centred on zero. Each is 10 ms wide, and so has one grade.
const BINS: usize = 27;

/// The median timing error, in seconds, from which a new audio offset is offered. Lowering it blames the equipment for
/// the player's own error.
const MIN_OFFSET_ERROR: f64 = 0.01;
/// The fewest presses from which a new audio offset is offered. Lowering it makes the offer noisier.
const MIN_PRESSES: usize = 8;

#[derive(Clone)]
pub(super) enum ResultsChoice {
    Again,
    Songs,
    Onward(Onward),
}

pub(super) struct Results {
    title: String,
    card: Scorecard,
    ranking: String,
    /// The audio offset that would have put the presses on the beat, in milliseconds.
    better_offset: Option<i16>,
    /// The ways to leave the results. Going back takes the last.
    exits: Vec<(&'static str, ResultsChoice)>,
    menu: Menu,
}

impl Results {
    /// Builds the results, and saves the score if the run is scored.
    pub fn new(session: &Session, card: Scorecard, context: &mut Context) -> Self {
        let Session { scene, is_scored, .. } = session;
        let detail = tr!(Language::default(), "combo {count}", count = card.best_combo);
        let record = ScoreRecord { score: card.points().into(), seed: scene.seed, detail };
        let place = is_scored.then(|| context.saves.scores.change(|scores| scores.add(&scene.name, record)));
        let ranking = match (place, context.saves.scores.board(&scene.name).first()) {
            (None, _) => tr!(context, "Practice, autoplay and workbench scores are not kept"),
            (_, None) => String::new(),
            (Some(Some(0)), _) => tr!(context, "A new best!"),
            (_, Some(best)) => tr!(context, "Your best is {best}", best = best.score),
        };
        context.sound.play_effect(SoundEffect::Win, 0.8, 1.0);
        onward::finish_scored_level(session, context);
        let exit = |onward: Onward| (onward.label(), ResultsChoice::Onward(onward));
        let list = if onward::is_in_game(session, context) {
            exit(Onward::AllLevels)
        } else {
            (msg("Songs"), ResultsChoice::Songs)
        };
        let exits = Onward::after(session, context)
            .map(exit)
            .into_iter()
            .chain([(msg("Play again"), ResultsChoice::Again), list]);
        let better_offset =
            implied_offset(card.errors().collect(), context.saves.settings.audio_offset_ms).filter(|_| *is_scored);
        Self { title: scene.name.clone(), card, ranking, better_offset, exits: exits.collect(), menu: Menu::guarded() }
    }

    pub fn frame(&mut self, context: &mut Context) -> Option<ResultsChoice> {
        let offer = self.better_offset.map(|offset| {
            let is_taken = offset == context.saves.settings.audio_offset_ms;
            let label = if is_taken { msg("The audio offset is now") } else { msg("Set the audio offset to") };
            Item::showing(label, offset_text(offset, context))
        });
        let items = Vec::from_iter(self.exits.iter().map(|(label, _)| Item::new(*label)).chain(offer));
        let dialog = Dialog::new(&self.title)
            .width(460.0)
            .number(self.card.points().to_string())
            .remark(&self.ranking)
            .figure(75.0, |canvas, area, colours| draw_counts(canvas, area, colours, &self.card))
            .figure(130.0, |canvas, area, colours| draw_histogram(canvas, area, colours, &self.card));
        let index = match self.menu.show(context, dialog, &items)? {
            Choice::Chosen(index) => index,
            _ => self.exits.len() - 1,
        };
        if let Some(offset) = self.better_offset.filter(|_| index == self.exits.len()) {
            context.saves.settings.change(|settings| settings.audio_offset_ms = offset);
        }
        self.exits.get(index).map(|(_, choice)| choice.clone())
    }
}

fn draw_counts(canvas: &mut Canvas, area: Area, colours: &MenuColours, card: &Scorecard) {
    let grades = Grade::ALL.map(|grade| (grade_style(grade), card.count(grade)));
    let others = [
        ((msg("Missed"), CORAL), card.misses() + card.earlier_misses),
        ((msg("Best combo"), colours.text), card.best_combo as usize),
        ((msg("Attempts"), colours.text), card.deaths as usize + 1),
    ];
    let cells = grades
        .into_iter()
        .chain(others)
        .map(|((name, colour), count)| (name.into(), count.to_string(), [colour, colours.text]));
    draw_table(canvas, area, 2, &Vec::from_iter(cells));
}

fn implied_offset(errors: Vec<Seconds>, present: i16) -> Option<i16> {
    let bias = Some(errors).filter(|errors| errors.len() >= MIN_PRESSES).and_then(median)?.0;
    let offset = present.saturating_add((bias * 1e3).round() as i16).clamp(-MAX_OFFSET_MS, MAX_OFFSET_MS);
    (bias.abs() >= MIN_OFFSET_ERROR).then_some(offset)
}

fn histogram(errors: impl Iterator<Item = Seconds>) -> [u32; BINS] {
    let mut bins = [0; BINS];
    for error in errors {
        bins[(((error.0 / Grade::WIDEST.0 + 1.0) / 2.0 * BINS as f64) as usize).min(BINS - 1)] += 1;
    }
    bins
}

/// Says whether the presses were typically early or late.
fn bias_text(card: &Scorecard, language: &Language) -> Option<String> {
    let Seconds(error) = median(card.errors().collect())?;
    Some(match error.abs() < 0.0005 {
        true => tr!(language, "Dead on the beat"),
        false => tr!(language, "Typically {timing}", timing = timing_text(language, error)),
    })
}

fn draw_histogram(canvas: &mut Canvas, whole: Area, colours: &MenuColours, card: &Scorecard) {
    let (bins, area) = (histogram(card.errors()), Area { max: Point::new(whole.max.x, whole.max.y - 22.0), ..whole });
    let (tallest, width) = (bins.into_iter().fold(1, u32::max) as f32, area.size().x / BINS as f32);
    canvas.panel(area, colours.faint.faded(0.12));
    for (index, count) in bins.into_iter().enumerate() {
        let error = Seconds(((index as f64 + 0.5) / BINS as f64 * 2.0 - 1.0) * Grade::WIDEST.0);
        let colour = Grade::of(error).map_or(colours.faint, |grade| grade_style(grade).1);
        let height = 3.0 + (area.size().y - 6.0) * count as f32 / tallest;
        let bar = Area::new(area.min.x + index as f32 * width + 1.0, area.max.y - height, width - 2.0, height);
        canvas.fill(bar.rounded(3.0), colour.faded(if count > 0 { 1.0 } else { 0.35 }));
    }
    let labels = [
        (tr!(canvas, "early"), Align::Left, colours.faint),
        (bias_text(card, &canvas.language).unwrap_or_default(), Align::Centre, colours.text),
        (tr!(canvas, "late"), Align::Right, colours.faint),
    ];
    for (label, align, colour) in labels {
        let at = Point::new(area.min.x + align.fraction() * area.size().x, whole.max.y - 9.0);
        canvas.fitted_text(&label, at, 16.0, 0.66 * area.size().x, align, colour);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presses_that_are_steadily_late_add_to_the_offset() {
        let offset = |error: f64, presses: usize| implied_offset(vec![Seconds(error); presses], 20);
        assert_eq!(
            [offset(0.04, 20), offset(-0.05, 20), offset(0.004, 20), offset(0.04, 3)],
            [Some(60), Some(-30), None, None]
        );
    }

    #[test]
    fn the_histogram_runs_from_early_to_late_and_holds_both_extremes() {
        let bins = histogram([-0.135, -0.004, 0.0, 0.004, 0.012, 0.135].into_iter().map(Seconds));
        assert_eq!([bins[0], bins[13], bins[14], bins[26]], [1, 3, 1, 1]);
    }
}
