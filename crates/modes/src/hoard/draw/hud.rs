//! The score, the streak and the super jumps, in the top corners. Sizes here are in points.

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Colour, Sprite, tr};
use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};

use crate::hoard::{Hoard, MAX_SUPER_JUMPS};

/// A card's size on a large screen, and on a small one.
const CARD_SIZES: [Vector; 2] = [Vector::new(150.0, 132.0), Vector::new(112.0, 92.0)];
/// A screen that is narrower or lower than this has the small cards.
const LARGE_SCREEN: Vector = Vector::new(900.0, 600.0);

/// What the score is compared with.
#[derive(Clone, Copy)]
pub enum Standing {
    NotScored,
    FirstClimb,
    Behind(u64),
    NewBest,
}

/// The left card and the right one, on a screen of this size.
pub(super) fn cards(screen: Vector) -> [Area; 2] {
    let (size, margin) = if screen >= LARGE_SCREEN { (CARD_SIZES[0], 14.0) } else { (CARD_SIZES[1], 6.0) };
    [margin, screen.x - margin - size.x].map(|left| Area::new(left, margin, size.x, size.y))
}

/// Draws one of a card's lines. Its place and its size are fractions of the card's height.
fn draw_line(canvas: &mut Canvas, card: Area, text: &str, [down, size]: [f32; 2], colour: Colour) {
    let (at, size) = (Point::new(card.centre().x, card.min.y + down * card.size().y), size * card.size().y);
    canvas.fitted_text(text, at, size.round().max(14.0), card.size().x - 8.0, Align::Centre, colour);
}

/// Draws the HUD while a player is climbing. `heading` names the score.
pub fn draw(canvas: &mut Canvas, sim: &Simulation, heading: &str, standing: Standing) {
    let Some(hoard) = Hoard::of(sim).filter(|hoard| sim.player().is_some() && !hoard.is_over()) else { return };
    canvas.in_points(|canvas| {
        let [left, right] = cards(canvas.size);
        for (card, heading) in [(left, canvas.language.get(heading)), (right, tr!(canvas, "Super jumps"))] {
            canvas.panel(card, INK.faded(0.95));
            canvas.outline(card.rounded(12.0), 2.5, WOOD_LIGHT);
            draw_line(canvas, card, &heading, [0.14, 0.12], STEEL);
        }
        draw_line(canvas, left, &hoard.score().to_string(), [0.4, 0.31], MUSTARD);
        draw_line(canvas, left, &hoard.height_text(&canvas.language), [0.66, 0.17], CREAM);
        let (text, colour) = match standing {
            Standing::NotScored => (tr!(canvas, "not scored"), STEEL),
            Standing::FirstClimb => (tr!(canvas, "first climb"), STEEL),
            Standing::Behind(best) => (tr!(canvas, "best {score}", score = best), STEEL),
            Standing::NewBest => (tr!(canvas, "new best!"), GREEN),
        };
        draw_line(canvas, left, &text, [0.86, 0.12], colour);
        let height = right.size().y;
        for slot in 0..MAX_SUPER_JUMPS {
            let aside = 0.4 * height * (f32::from(slot) - f32::from(MAX_SUPER_JUMPS - 1) / 2.0);
            let tint = if slot < hoard.super_jumps { WHITE } else { STEEL.faded(0.3) };
            let at = Point::new(right.centre().x + aside, right.min.y + 0.43 * height);
            canvas.icon(Sprite::named("things/trophy"), at, height / 3.0, tint);
        }
        draw_streak(canvas, right, hoard);
    });
}

fn draw_streak(canvas: &mut Canvas, card: Area, hoard: &Hoard) {
    let (multiplier, progress) = (hoard.treasure.multiplier(), hoard.treasure.streak_progress());
    let colour = if multiplier > 1 { TEAL.mixed(CREAM, 0.2) } else { STEEL };
    draw_line(canvas, card, &tr!(canvas, "loot ×{multiplier}", multiplier = multiplier), [0.72, 0.15], colour);
    let bar = |fraction: f32| {
        Area::new(card.min.x + 14.0, card.min.y + 0.85 * card.size().y, fraction * (card.size().x - 28.0), 7.0)
            .rounded(4.0)
    };
    canvas.fill(bar(1.0), WALL_LIGHT);
    if progress > 0.0 {
        canvas.fill(bar(progress), TEAL);
    }
}
