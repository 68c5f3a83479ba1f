//! Draws a character from a designer's sprite sheet.

use surefoot_draw::{Canvas, Colour, ImageQuad, Viewport};
use surefoot_physics::{Point, Vector};

use super::{CharacterSprite, Mood, SpecialMove};
use crate::scene::art::SpriteSheet;

const STUNNED: &[&str] = &["hurt", "hit", "die", "death", "fall"];

impl CharacterSprite {
    pub(super) fn follow_tags(&mut self) {
        let tags: &[&str] = match self.special_move {
            Some(SpecialMove::Dashing) => &["dash", "run", "walk"],
            Some(SpecialMove::Climbing) => &["climb"],
            Some(SpecialMove::Swimming) => &["swim", "fall", "jump"],
            Some(SpecialMove::Sliding) => &["slide", "fall", "jump"],
            _ if !self.state.grounded && self.state.velocity.y > 0.0 => &["jump", "rise"],
            _ if !self.state.grounded => &["fall", "jump"],
            Some(SpecialMove::Carrying) if self.running => &["carry", "run", "walk"],
            Some(SpecialMove::Hauling) if self.running => &["push", "walk", "run"],
            _ if self.running => &["run", "walk"],
            _ if self.squash > 0.1 => &["land", "idle"],
            _ => &["idle"],
        };
        if tags != self.animation.0 {
            self.animation = (tags, self.age);
        }
    }

    /// Draws from `sheet`, or with the built-in skin if that is `None`. A sheet uses only the opacity of `tint`.
    pub fn draw_as(
        &self,
        sheet: Option<&SpriteSheet>,
        canvas: &mut Canvas,
        view: &Viewport,
        feet: Point,
        mood: Option<Mood>,
        tint: Colour,
    ) {
        let Some(sheet) = sheet else { return self.draw(canvas, view, feet, mood, tint) };
        let (tags, seconds) = match self.special_move {
            _ if mood == Some(Mood::Stunned) => (STUNNED, self.age),
            // Height drives the animation, so that the hands stop when the climb does.
            Some(SpecialMove::Climbing) => (self.animation.0, (self.state.at.y / 4.0).rem_euclid(60.0)),
            _ => (self.animation.0, self.age - self.animation.1),
        };
        let (bitmap, part, corners) = sheet.frame(tags, seconds);
        let stretch = Vector::new((1.0 + 0.4 * self.squash) * self.facing, 1.0 - 0.5 * self.squash) * self.size.y;
        let corners = corners.map(|corner| view.point(feet + self.step_offset + corner.coords.component_mul(&stretch)));
        let tint = Colour([255, 255, 255, tint.0[3]]).faded(if mood == Some(Mood::Stunned) { 0.55 } else { 1.0 });
        canvas.image(ImageQuad { bitmap: bitmap.clone(), part, corners, tint });
    }
}
