//! Places labels so that they never overlap. Earlier labels get the best places, and a label with no free place is
//! dropped, so that a full pile stays readable.

use surefoot_controller::Character;
use surefoot_draw::colour::INK;
use surefoot_draw::{Align, Area, Canvas, Colour, Viewport};
use surefoot_physics::{Point, Vector};

/// The font size. All of these sizes are in canvas units.
const TEXT_SIZE: f32 = 13.0;
const HEIGHT: f32 = 19.0;
const MAX_WIDTH: f32 = 280.0;

struct Label {
    subject: Point,
    area: Area,
    text: String,
    colour: Colour,
}

pub(super) struct Labels {
    within: Area,
    taken: Vec<Area>,
    labels: Vec<Label>,
}

pub(super) fn overlap(a: &Area, b: &Area) -> bool {
    (0..2).all(|axis| a.min[axis] < b.max[axis] && b.min[axis] < a.max[axis])
}

impl Labels {
    pub fn new(within: Area, taken: Vec<Area>) -> Self {
        Self { within, taken, labels: Vec::new() }
    }

    /// Keeps labels off a character's body and sensors.
    pub fn keep_clear(&mut self, view: &Viewport, character: &Character, feet: Point) {
        let (tuning, size) = (character.tuning(), character.tuning().size);
        let corners = [[-size.x / 2.0, size.y], [size.x / 2.0, -tuning.narrow_sensor.depth * size.y]];
        let [min, max] = corners.map(|corner| view.point(feet + Vector::from(corner)));
        self.taken.push(Area { min, max });
    }

    /// Takes the first free place of `size` at one of `offsets` from `centre`.
    pub fn claim(&mut self, centre: Point, size: Vector, offsets: &[Vector]) -> Option<Area> {
        let is_free = |area: &Area| {
            let is_inside = self.within.contains(area.min) && self.within.contains(area.max);
            is_inside && !self.taken.iter().any(|taken| overlap(taken, area))
        };
        let area = offsets.iter().map(|offset| Area::around(centre + offset, size)).find(is_free)?;
        self.taken.push(area.grown(1.5));
        Some(area)
    }

    pub fn add(&mut self, subject: Point, text: impl AsRef<str>, colour: Colour) {
        let font = surefoot_draw::Font::default();
        let text = font.fit(text.as_ref(), TEXT_SIZE, MAX_WIDTH);
        let size = Vector::new(font.width(&text, TEXT_SIZE) + 12.0, HEIGHT);
        let around = |gap: f32| {
            [[1.0, 0.0], [-1.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
                .map(|[side, drop]| Vector::new(side * (size.x / 2.0 + gap), drop * (HEIGHT + gap / 3.0)))
        };
        if let Some(area) = self.claim(subject, size, [12.0, 40.0].map(around).as_flattened()) {
            self.labels.push(Label { subject, area, text, colour });
        }
    }

    pub fn draw(self, canvas: &mut Canvas) {
        for Label { subject, area, colour, .. } in &self.labels {
            canvas.line(vec![*subject, subject.sup(&area.min).inf(&area.max)], 1.0, colour.faded(0.7));
        }
        for Label { area, text, colour, .. } in self.labels {
            canvas.fill(area.rounded(5.0), INK.faded(0.92));
            canvas.text(text, area.centre(), TEXT_SIZE, Align::Centre, colour);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crowded_labels_never_overlap_and_the_first_is_kept() {
        let mut labels = Labels::new(Area::new(0.0, 0.0, 400.0, 300.0), Vec::new());
        for index in 0..200 {
            labels.add(Point::new(150.0 + index as f32 / 2.0, 150.0), format!("crate {index}"), INK);
        }
        let placed = &labels.labels;
        assert!((5..200).contains(&placed.len()) && placed[0].text == "crate 0");
        for (index, label) in placed.iter().enumerate() {
            assert!(placed[..index].iter().all(|other| !overlap(&other.area, &label.area)));
        }
    }
}
