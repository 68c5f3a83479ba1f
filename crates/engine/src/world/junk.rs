//! The built-in kinds of junk, which are household objects.

use surefoot_physics::{Point, Vector};
use surefoot_schema::Choice;

use super::{BodyDef, BodyKind, BodyShape, JUNK_CHAMFER};

/// What a piece sounds like when it is struck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Substance {
    Wood,
    Metal,
    Glass,
    Soft,
}

#[derive(Debug, PartialEq, serde::Serialize)]
pub struct JunkKind {
    /// The value of `look`, which is also the name of the image in `assets/art/junk`.
    pub name: &'static str,
    width: f32,
    height: f32,
    pub mass: f32,
    #[serde(skip)]
    pub substance: Substance,
}

impl JunkKind {
    pub fn named(name: &str) -> Option<&'static Self> {
        JUNK_KINDS.iter().find(|kind| kind.name == name)
    }

    /// A frictionless piece of this kind, at the origin.
    pub fn body(&'static self) -> BodyDef {
        let plain = BodyDef::new(BodyKind::Junk, Point::origin(), BodyShape::rectangle(self.size(), JUNK_CHAMFER));
        BodyDef { mass: self.mass, look: Some(self), ..plain }
    }

    pub fn size(&self) -> Vector {
        Vector::new(self.width, self.height)
    }
}

const fn kind(name: &'static str, width: f32, height: f32, mass: f32, substance: Substance) -> JunkKind {
    JunkKind { name, width, height, mass, substance }
}

/// Masses stay within 12 to 1, which needs no extra substeps.
pub static JUNK_KINDS: [JunkKind; 20] = [
    kind("crate", 0.8, 0.8, 18.0, Substance::Wood),
    kind("box", 0.65, 0.55, 10.0, Substance::Soft),
    kind("books", 0.55, 0.45, 10.0, Substance::Soft),
    kind("radio", 0.6, 0.4, 10.0, Substance::Glass),
    kind("microwave", 0.65, 0.42, 13.0, Substance::Metal),
    kind("suitcase", 0.9, 0.5, 14.0, Substance::Soft),
    kind("television", 0.85, 0.65, 22.0, Substance::Glass),
    kind("speaker", 0.55, 0.95, 16.0, Substance::Wood),
    kind("barrel", 0.65, 0.9, 25.0, Substance::Wood),
    kind("washer", 0.75, 0.85, 45.0, Substance::Metal),
    kind("safe", 0.7, 0.7, 90.0, Substance::Metal),
    kind("armchair", 0.95, 0.9, 28.0, Substance::Soft),
    kind("dresser", 1.15, 0.9, 40.0, Substance::Wood),
    kind("mattress", 1.8, 0.35, 20.0, Substance::Soft),
    kind("plank", 2.0, 0.24, 12.0, Substance::Wood),
    kind("clock", 0.5, 1.7, 30.0, Substance::Glass),
    kind("fridge", 0.8, 1.65, 65.0, Substance::Metal),
    kind("sofa", 1.9, 0.85, 55.0, Substance::Soft),
    kind("piano", 1.55, 1.2, 120.0, Substance::Wood),
    kind("girder", 2.2, 0.32, 80.0, Substance::Metal),
];

impl Choice for &'static JunkKind {
    fn all() -> Vec<(&'static str, Self)> {
        JUNK_KINDS.iter().map(|kind| (kind.name, kind)).collect()
    }
}

#[cfg(test)]
mod tests {
    use surefoot_draw::Sprite;

    use super::*;

    #[test]
    fn the_art_of_each_kind_of_junk_is_the_size_of_its_collider() {
        for kind in &JUNK_KINDS {
            assert!(
                (Sprite::named(&format!("junk/{}", kind.name)).size() - kind.size()).norm() < 1e-4,
                "{}",
                kind.name
            );
        }
    }
}
