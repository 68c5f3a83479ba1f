//! The player's progress in one level: best time, pickups and medals.

use surefoot_draw::colour::WHITE;
use surefoot_draw::{Align, Area, Canvas, Colour, Language, Picture, msg, tr};
use surefoot_engine::game::Look;
use surefoot_engine::scene::Scene;
use surefoot_physics::{Point, Vector};
use surefoot_time::Seconds;

use crate::Context;
use crate::saves::Assistance;

pub(crate) fn format_time(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

/// A count of pickups or medals won, out of a total.
#[derive(Clone, Copy, Debug, Default, PartialEq, derive_more::Add)]
pub(crate) struct Tally {
    pub won: usize,
    pub of: usize,
}

impl std::fmt::Display for Tally {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} / {}", self.won, self.of)
    }
}

impl Tally {
    /// The medals that `time` wins. Pass `None` for an unfinished or assisted run, which wins none.
    fn of_medals(level: &Scene, time: Option<Seconds>) -> Self {
        let won = level.medals.iter().filter(|medal| time.is_some_and(|time| time <= **medal)).count();
        Self { won, of: level.medals.len() }
    }
}

/// The picture beside a count of a level's pickups, if it has any.
pub(crate) fn pickup_picture(level: &Scene, look: &Look) -> Option<Picture> {
    level.parts.zones.pickup_picture(&level.art).map(|own| look.pickup_icon.clone().unwrap_or(own))
}

/// A tally, with the name and the picture of what it counts.
#[derive(Clone)]
pub(crate) struct Counter {
    pub tally: Tally,
    pub name: String,
    pub picture: Picture,
}

impl Counter {
    pub fn of_medals(level: &Scene, time: Option<Seconds>, look: &Look) -> Option<Self> {
        let tally = Some(Tally::of_medals(level, time)).filter(|tally| tally.of > 0 && look.shows_medals)?;
        Some(Self { tally, name: msg("medals").into(), picture: Picture::built_in("things/medal") })
    }

    pub fn of_pickups(level: &Scene, tally: Tally, look: &Look) -> Option<Self> {
        let name = look.pickup_name.as_deref().unwrap_or(msg("collected")).into();
        pickup_picture(level, look).filter(|_| tally.of > 0).map(|picture| Self { tally, name, picture })
    }

    /// The translated name, with a capital letter.
    pub fn label(&self, canvas: &Canvas) -> String {
        surefoot_schema::in_words(&canvas.language.get(&self.name))
    }

    /// Draws a picture for each thing, which is faint unless it is won. If `area` has no room for them all, it draws one
    /// picture and the numbers. Returns the width that was used.
    pub fn draw(&self, canvas: &mut Canvas, area: Area, align: Align, colour: Colour) -> f32 {
        let (side, Tally { won, of }, text) = (area.size().y, self.tally, self.tally.to_string());
        let (pitch, text_size) = (1.15 * side, (0.75 * side).round().max(surefoot_draw::MIN_TEXT_SIZE));
        let fits = of as f32 * pitch <= area.size().x;
        let width = if fits { of as f32 * pitch } else { pitch + canvas.font.width(&text, text_size) };
        let left = area.min.x + align.fraction() * (area.size().x - width);
        for index in 0..if fits { of } else { 1 } {
            let square =
                Area::around(Point::new(left + (index as f32 + 0.5) * pitch, area.centre().y), Vector::repeat(side));
            self.picture.draw(canvas, square, if index < won || !fits { WHITE } else { colour.faded(0.25) });
        }
        if !fits {
            canvas.text(text, Point::new(left + pitch, area.centre().y), text_size, Align::Left, colour);
        }
        width
    }

    /// Draws the name at the left of `area`, and the count at its right.
    pub fn draw_labelled(&self, canvas: &mut Canvas, area: Area, colour: Colour) {
        let count = Area { min: Point::new(area.min.x + 0.42 * area.size().x, area.min.y), ..area };
        let room = area.size().x - self.draw(canvas, count, Align::Right, colour) - 6.0;
        canvas.fitted_text(
            &self.label(canvas),
            Point::new(area.min.x, area.centre().y),
            18.0,
            room,
            Align::Left,
            colour,
        );
    }
}

/// A line that gives the time needed for one more medal than `time` wins.
pub(crate) fn next_medal(level: &Scene, time: Option<Seconds>, language: &Language) -> Option<String> {
    let unbeaten = level.medals.iter().filter(|medal| time.is_none_or(|time| time > **medal));
    unbeaten
        .map(|medal| medal.0)
        .reduce(f64::max)
        .map(|medal| tr!(language, "Next medal at {time}", time = format_time(medal)))
}

pub(crate) struct LevelProgress {
    is_finished: bool,
    /// Whether the level has been finished or skipped.
    pub is_passed: bool,
    /// The best time or score as text. It is empty for a level that has been neither finished nor skipped.
    pub result: String,
    pub pickups: Option<Counter>,
    pub medals: Option<Counter>,
    pub next_medal: Option<String>,
}

impl LevelProgress {
    pub fn at(level: &Scene, context: &Context) -> Self {
        let (name, scores, look) = (context.game.record_name(level), &context.saves.scores, &context.game.look);
        let (record, total) = (scores.level(&name), level.parts.zones.pickups(&Default::default()).1);
        let time =
            record.filter(|(_, assistance)| *assistance == Assistance::Unassisted).map(|(it, _)| Seconds(it.seconds));
        let result = match (record, scores.board(&level.name).first()) {
            (None, _) if scores.is_passed(&name) => tr!(context, "skipped"),
            (None, _) => String::new(),
            (_, Some(best)) if crate::modes::of(level).keeps_score => tr!(context, "best {score}", score = best.score),
            _ if !look.shows_clock || crate::modes::of(level).keeps_score => tr!(context, "finished"),
            (Some((it, Assistance::Assisted)), _) => tr!(context, "assisted {time}", time = format_time(it.seconds)),
            (Some((it, Assistance::Unassisted)), _) => format_time(it.seconds),
        };
        let collected = Tally { won: record.map_or(0, |(record, _)| record.pickups.min(total)), of: total };
        Self {
            is_finished: record.is_some(),
            is_passed: scores.is_passed(&name),
            result,
            pickups: Counter::of_pickups(level, collected, look),
            medals: Counter::of_medals(level, time, look),
            next_medal: next_medal(level, time, context.language()).filter(|_| look.shows_medals && look.shows_clock),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn counters(&self) -> impl Iterator<Item = &Counter> {
        self.medals.iter().chain(&self.pickups)
    }
}

#[cfg(test)]
mod tests {
    use surefoot_modes::LOADER;

    use super::*;

    #[test]
    fn a_time_wins_each_medal_that_it_is_within_whatever_their_order() {
        let level = LOADER.parse_text("medals = [30, 60, 20]").unwrap();
        let judge = |time: Option<f64>| {
            (
                Tally::of_medals(&level, time.map(Seconds)).won,
                next_medal(&level, time.map(Seconds), &Language::default()),
            )
        };
        assert_eq!(judge(None), (0, Some("Next medal at 1:00.00".into())));
        assert_eq!(judge(Some(30.0)), (2, Some("Next medal at 0:20.00".into())));
        assert_eq!(judge(Some(19.0)), (3, None));
    }
}
