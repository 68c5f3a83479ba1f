//! Draws a game's map: a spot for each level, and a card for the one that is selected. Sizes here are in points.

use std::sync::Arc;

use surefoot_draw::colour::WHITE;
use surefoot_draw::{Align, Area, Canvas, ImageQuad, msg, tr};
use surefoot_engine::game::{Look, MenuColours, WorldMap};
use surefoot_engine::scene::Scene;
use surefoot_physics::{Point, Vector};

use super::progress::{Counter, LevelProgress, Tally};

/// The radius of a level's spot, on a map that has room for it.
const MAX_SPOT_RADIUS: f32 = 17.0;
/// The least radius that holds a level's number. A map with no room for it is replaced by the list.
const MIN_SPOT_RADIUS: f32 = 13.0;
const CARD_SIZE: Vector = Vector::new(280.0, 560.0);
/// The gap around the map and the card.
const MARGIN: f32 = 10.0;

pub(super) struct MapLayout {
    image: Area,
    card: Area,
    /// The Play button and the Back button.
    pub buttons: [Area; 2],
    pub spots: Vec<Point>,
    pub radius: f32,
}

impl MapLayout {
    /// Returns `None` if the screen is too small for the map.
    pub fn new(map: &WorldMap, screen: Vector) -> Option<Self> {
        let content = screen - Vector::new(CARD_SIZE.x + 3.0 * MARGIN, 2.0 * MARGIN);
        let zoom = content.component_div(&map.image.size()).min();
        let image =
            Area::around(Point::new((screen.x - CARD_SIZE.x - MARGIN) / 2.0, screen.y / 2.0), map.image.size() * zoom);
        let card = Area::around(Point::new(image.max.x + MARGIN + CARD_SIZE.x / 2.0, screen.y / 2.0), CARD_SIZE);
        let buttons = [110.0, 58.0].map(|up| Area::new(card.min.x + 16.0, card.max.y - up, CARD_SIZE.x - 32.0, 44.0));
        let spots = Vec::from_iter(map.spots.iter().map(|spot| image.min + spot.at.coords * zoom));
        let radius = spots.windows(2).map(|pair| 0.42 * (pair[1] - pair[0]).norm()).fold(MAX_SPOT_RADIUS, f32::min);
        // A large screen always has the map, however close its designer has put the spots.
        let fits =
            content.y >= CARD_SIZE.y && (radius >= MIN_SPOT_RADIUS || content.x >= 640.0) && content.x >= CARD_SIZE.x;
        fits.then_some(Self { image, card, buttons, spots, radius: radius.max(MIN_SPOT_RADIUS) })
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas,
        look: &Look,
        map: &WorldMap,
        levels: &[(&Arc<Scene>, LevelProgress)],
        selected: usize,
    ) {
        let (colours, (level, progress)) = (&look.colours, &levels[selected]);
        canvas.background = colours.background;
        ImageQuad::cropped(&map.image, self.image, self.image, WHITE).into_iter().for_each(|print| canvas.image(print));
        for (pair, (_, progress)) in self.spots.windows(2).zip(levels) {
            match progress.is_passed {
                true => canvas.line(pair.into(), 4.0, colours.accent),
                false => canvas.dashes(pair[0], pair[1], 2.0, colours.text.faded(0.6)),
            }
        }
        for (index, (_, progress)) in levels.iter().enumerate() {
            self.draw_spot(canvas, colours, index, progress, index == selected);
        }
        let marker = Area::around(self.spots[selected] - Vector::y() * (self.radius + 28.0), Vector::new(70.0, 50.0));
        look.marker.clone().unwrap_or_else(|| level.art.player_picture()).draw(canvas, marker, WHITE);
        canvas.panel(self.card, colours.background.mixed(colours.faint, 0.1));
        canvas.outline(self.card.rounded(12.0), 3.0, colours.border);
        self.draw_level(canvas, colours, &map.spots[selected].place, level, progress);
        self.draw_totals(canvas, look, levels);
        let [play, back] = self.buttons;
        canvas.panel(play, colours.accent);
        canvas.text(tr!(canvas, "Play"), play.centre(), 22.0, Align::Centre, colours.background);
        canvas.outline(back.rounded(12.0), 2.0, colours.faint);
        canvas.text(tr!(canvas, "Back"), back.centre(), 22.0, Align::Centre, colours.text);
    }

    /// A line of the card, whose middle is `y` below its top.
    fn line(&self, y: f32) -> Area {
        Area::around(Point::new(self.card.centre().x, self.card.min.y + y), Vector::new(CARD_SIZE.x - 36.0, 26.0))
    }

    fn draw_level(
        &self,
        canvas: &mut Canvas,
        colours: &MenuColours,
        place: &str,
        level: &Scene,
        progress: &LevelProgress,
    ) {
        let width = self.line(0.0).size().x;
        let texts = [
            (place, 26.0, 16.0, 1, colours.faint),
            (&level.name, 72.0, 26.0, 2, colours.accent),
            (&level.about, 146.0, 16.0, 4, colours.text),
        ];
        for (text, y, size, most, colour) in texts {
            let lines =
                Vec::from_iter(canvas.font.wrap(&canvas.language.get(text), size, width).into_iter().take(most));
            canvas.lines(&lines, self.line(y).centre(), size, colour);
        }
        let result = if progress.is_passed { progress.result.clone() } else { tr!(canvas, "not finished") };
        let colour = if progress.is_finished() { colours.text } else { colours.faint };
        canvas.fitted_text(&result, self.line(212.0).centre(), 24.0, width, Align::Centre, colour);
        for (index, counter) in progress.counters().enumerate() {
            counter.draw_labelled(canvas, self.line(250.0 + 32.0 * index as f32), colours.text);
        }
        let next_medal = progress.next_medal.as_deref().unwrap_or_default();
        canvas.fitted_text(next_medal, self.line(314.0).centre(), 16.0, width, Align::Centre, colours.faint);
    }

    fn draw_totals(&self, canvas: &mut Canvas, look: &Look, levels: &[(&Arc<Scene>, LevelProgress)]) {
        let all = || levels.iter().map(|(_, progress)| progress);
        let finished = Tally { won: all().filter(|it| it.is_finished()).count(), of: levels.len() };
        let total = |counter: fn(&LevelProgress) -> &Option<Counter>| {
            let counters = all().filter_map(|it| counter(it).clone());
            counters
                .reduce(|sum, it| Counter { tally: sum.tally + it.tally, ..sum })
                .map(|it| (it.label(canvas), it.tally))
        };
        let totals = [Some((msg("Levels").into(), finished)), total(|it| &it.medals), total(|it| &it.pickups)];
        let colours = [look.colours.faint, look.colours.text];
        let cells =
            Vec::from_iter(totals.into_iter().flatten().map(|(label, tally)| (label, tally.to_string(), colours)));
        let rule = self.line(340.0);
        canvas.line(
            [rule.min.x, rule.max.x].map(|x| Point::new(x, rule.centre().y)).into(),
            2.0,
            look.colours.faint.faded(0.3),
        );
        let area = Area::new(rule.min.x - 8.0, rule.max.y, rule.size().x + 16.0, 26.0 * cells.len() as f32);
        crate::menu::draw_table(canvas, area, 1, &cells);
    }

    /// Draws a level's spot, which is filled if the level is finished.
    fn draw_spot(
        &self,
        canvas: &mut Canvas,
        colours: &MenuColours,
        index: usize,
        progress: &LevelProgress,
        is_selected: bool,
    ) {
        let (MenuColours { background, text, accent, .. }, at) = (*colours, self.spots[index]);
        let [face, digits] = if progress.is_finished() { [text, background] } else { [background, text] };
        canvas.disc(at, self.radius + if is_selected { 7.0 } else { 4.0 }, background);
        canvas.disc(at, self.radius + if is_selected { 5.0 } else { 2.0 }, if is_selected { accent } else { text });
        canvas.disc(at, self.radius, face);
        canvas.text((index + 1).to_string(), at, self.radius.floor() + 2.0, Align::Centre, digits);
        let shown = progress.counters().filter(|it| progress.is_finished() && it.tally.of <= 4);
        for (row, counter) in shown.enumerate() {
            let centre = at + Vector::y() * (self.radius + 14.0 + 15.0 * row as f32);
            counter.draw(canvas, Area::around(centre, Vector::new(70.0, 14.0)), Align::Centre, text);
        }
    }
}
