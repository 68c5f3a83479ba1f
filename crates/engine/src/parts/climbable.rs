//! Bodies that can be climbed.

use serde::Serialize;
use surefoot_controller::Surface;
use surefoot_draw::Canvas;
use surefoot_draw::colour::{INK, TEAL};
use surefoot_physics::Point;
use surefoot_schema::{Read, Section, Table, keys};

use super::body::{PerBody, decoration};
use super::handles::{Group, PaletteEntry};
use super::{Part, body};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::sim::{Actor, Signals, Step};
use crate::view::DrawState;
use crate::world::{BodyId, World};

keys! {
    struct ClimbKeys {
        /// Whether characters can climb the body. They pass through climbable junk that hangs from a joint.
        climb: bool = false, labelled("Can be climbed");
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Climbables {
    #[serde(skip)]
    all: PerBody<()>,
}

pub(super) fn mark(id: BodyId, world: &mut World, actors: &mut [Actor]) {
    let Some(collider) = world.collider_of(id) else { return };
    if world.keep_awake(id).is_some_and(|body| {
        world.physics.bodies[body].is_dynamic() && world.physics.impulse_joints_with(body).next().is_some()
    }) {
        world.let_characters_through(collider);
    }
    actors.iter_mut().for_each(|actor| actor.character.mark(collider, Surface::Climbable));
}

impl Part for Climbables {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(ClimbKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            let ClimbKeys { climb } = ClimbKeys::read(&table)?;
            let (error, fix) = ("a one-way body cannot be climbed", "put a [[zone]] of kind \"ladder\" through it");
            table.refuse_if(climb && scene.body(id).material.one_way, &ClimbKeys::climb, error, fix)?;
            self.all.set(id, climb.then_some(()));
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn begin(&mut self, world: &mut World, actors: &mut [Actor], _: &Signals) {
        self.all.ids().for_each(|id| mark(id, world, actors));
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, step: &mut Step) {
        if self.all.copy(template, id).is_some() {
            mark(id, step.world, step.actors);
        }
    }

    fn body_removed(&mut self, id: BodyId) {
        self.all.remove(id);
    }

    /// Draws handholds up the body's sides.
    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        for (body, pose, ()) in decoration::visible(&self.all, frame) {
            for (place, _) in decoration::along_edges(&body, &pose, frame, 0.45, 0.0, |out| out.y.abs() < 0.5) {
                let hold = frame
                    .view
                    .points(&place, &[[-0.07, -0.1], [0.07, -0.1], [0.05, 0.07], [-0.07, 0.07]].map(Point::from));
                canvas.fill(hold.clone(), TEAL);
                canvas.outline(hold, 0.03 * frame.view.scale, INK);
            }
        }
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[PaletteEntry::new(body::TABLE.table, "fixed", [1.0, 4.0])
                .shown(Group::Ground, "Climbing wall", "The player can climb its sides.")
                .with("climb = true")
                .featuring(&["climb"])]
        }
    }
}
