//! Decorative images behind a level, which nothing collides with.

use std::sync::Arc;

use serde::Serialize;
use surefoot_draw::{Area, Canvas};
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::{ANGLE, MAX_SCENE_BODIES, POSITION, SIZE};
use surefoot_schema::{Read, Section, Table, keys};

use super::handles::{EditorShape, SceneObject};
use super::wiring::Wiring;
use super::{Part, wiring};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::scene::art::{Placement, SkinKeys};
use crate::sim::SwitchCondition;
use crate::view::DrawState;

keys! {
    #[derive(Debug)]
    struct Prop {
        /// The centre of the prop.
        at: Point, within(POSITION).unit("m").example("[0.0, 1.0]");
        /// The prop's width and height.
        size: Vector = Vector::repeat(1.0), within(SIZE).unit("m");
        /// The prop's rotation, counter-clockwise.
        angle: f32 = 0.0, within(ANGLE).unit("°");
    }
}

pub(super) const TABLE: Section = Section::list(
    "prop",
    MAX_SCENE_BODIES,
    "A decorative image behind the level. It is not a body, and nothing collides with it.",
    Prop::KEYS,
);

#[derive(Clone, Debug, Default, Serialize)]
pub struct Props {
    #[serde(skip)]
    all: Arc<[(Prop, Option<SwitchCondition>)]>,
}

impl Prop {
    fn shape(&self) -> EditorShape {
        EditorShape { angle: self.angle, is_resizable: true, ..EditorShape::marker(self.at, self.size) }
    }
}

impl Part for Props {
    fn sections(&self) -> &'static [Section] {
        &[TABLE]
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        let read = |table: &Table| {
            let is_bare = ![SkinKeys::image, SkinKeys::sheet, SkinKeys::sprite, SkinKeys::art]
                .iter()
                .any(|key| table.has(key.name));
            table.refuse_if(
                is_bare,
                &Prop::at,
                "[[prop]] needs an `image`",
                "add a line like `image = \"lamp.png\"`",
            )?;
            Ok((Prop::read(table)?, wiring::condition(table, &Wiring::when, scene)?))
        };
        self.all = root.tables(&TABLE)?.iter().map(read).collect::<Read<_>>()?;
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn draw_behind(&self, canvas: &mut Canvas, frame: &DrawState) {
        for (index, _) in self.all.iter().enumerate().filter(|(_, (prop, _))| frame.view.sees(prop.at, prop.size.sum()))
        {
            frame.sim.scene.art.draw_skin(canvas, frame, SceneObject { table: TABLE.table, index });
        }
    }

    fn placement(&self, index: usize, frame: &DrawState) -> Option<Placement> {
        let (prop, _) = self.all.get(index).filter(|(_, when)| frame.sim.stage.signals.satisfy(when))?;
        Some(Placement::new(prop.shape().pose(), Area::around(Point::origin(), prop.size)))
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<EditorShape> {
        self.all.get(index).map(|(prop, _)| prop.shape())
    }
}
