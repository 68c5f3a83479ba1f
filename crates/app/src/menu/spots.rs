//! A menu whose items can be anywhere on the screen, as on a map.

use surefoot_draw::Area;
use surefoot_physics::{Point, Vector};

use super::{Choice, Menu};
use crate::Context;
use crate::controls::Nav;

/// The index of the nearest spot in `direction` from the spot at `from`, favouring those straight ahead.
fn toward(spots: &[Point], from: usize, direction: Vector) -> Option<usize> {
    let cost = |(index, spot): (usize, &Point)| {
        let (along, aside) = ((spot - spots[from]).dot(&direction), (spot - spots[from]).perp(&direction).abs());
        (along > 0.5 * aside).then_some((along + 2.0 * aside, index))
    };
    spots.iter().enumerate().filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
}

impl Menu {
    /// Handles this frame's input. A spot responds to the pointer within `radius`. Positions are in points.
    pub fn pick(
        &mut self,
        context: &mut Context,
        spots: &[Point],
        radius: f32,
        [play, back]: [Area; 2],
    ) -> Option<Choice> {
        crate::platform::hide_touch_buttons();
        self.selected = self.selected.min(spots.len().checked_sub(1)?);
        self.accepts_input(context).then_some(())?;
        let (click, frame_input, before) = (self.follow_press(context), context.controls.frame_input(), self.selected);
        let under = |point: Point| {
            let distances = spots.iter().map(|spot| (spot - point).norm()).enumerate();
            distances
                .filter(|(_, distance)| *distance < radius)
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(index, _)| index)
        };
        // A click only selects a spot at first, so that the pointer can cross other spots on its way to Play.
        let mut choice = click.and_then(|at| match under(at) {
            _ if back.contains(at) => Some(Choice::Back),
            spot => (play.contains(at) || spot == Some(before)).then_some(Choice::Chosen(before)),
        });
        self.selected = click.and_then(under).unwrap_or(self.selected);
        for nav in &frame_input.navs {
            let direction = match nav {
                Nav::Up => -Vector::y(),
                Nav::Down => Vector::y(),
                Nav::Left => -Vector::x(),
                Nav::Right => Vector::x(),
                Nav::Confirm | Nav::Back => {
                    choice.get_or_insert(if *nav == Nav::Back { Choice::Back } else { Choice::Chosen(self.selected) });
                    break;
                }
            };
            self.selected = toward(spots, self.selected, direction).unwrap_or(self.selected);
        }
        self.play_sound(choice, before, context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arrows_reach_every_spot_of_the_house() {
        let spots = Vec::from_iter(
            surefoot_engine::game::Game::built_in(&crate::test_files())
                .unwrap()
                .map
                .unwrap()
                .spots
                .iter()
                .map(|it| it.at),
        );
        let directions = [Vector::x(), -Vector::x(), Vector::y(), -Vector::y()];
        for index in 1..spots.len() {
            assert!(
                directions.iter().any(|direction| toward(&spots, index - 1, *direction) == Some(index)),
                "level {}",
                index + 1
            );
        }
    }
}
