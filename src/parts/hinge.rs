//! A hinge between two bodies, or between one and the backdrop.

use std::sync::Arc;

use nalgebra::Isometry2;
use rapier2d::prelude::{GenericJointBuilder, JointAxesMask, JointAxis, Pose, RigidBodyBuilder, RigidBodyHandle};
use serde::Serialize;
use toml_edit::DocumentMut;

use super::Part;
use super::handles::{Shape, Thing};
use crate::draw::colour::WHITE;
use crate::draw::{Canvas, Sprite};
use crate::keys::limits::{BODIES, PLACE};
use crate::keys::{Bounds, Link, Read, Section, Table, edit, keys};
use crate::physics::{Point, Vector, to_rapier};
use crate::scene::Scene;
use crate::sim::Simulation;
use crate::view::DrawState;
use crate::world::{Body, BodyId, BodyKind, STIFF, World};

/// Extra solver passes for hinged bodies, which would otherwise stretch under a character.
const ITERATIONS: usize = 12;
/// Hinged bodies lose speed at this rate a second, so that a bridge comes to rest.
const DAMPING: f32 = 1.0;

keys! {
    struct HingeKeys {
        /// The name of the junk that turns.
        body: String, naming(Link::Body).like("\"plank\"");
        /// The name of the body that it hangs from. By default, the backdrop.
        to: Option<String> = None, naming(Link::Body);
        /// Where the hinge is. By default, the centre of `body`.
        at: Option<Point> = None, within(PLACE).unit("m");
        /// The least and most that `body` may turn from its starting angle.
        limits: Option<Bounds> = None, within(-180.0..=180.0).unit("°");
    }
}

const TABLE: Section = Section::list("joint", BODIES, "A hinge.", HingeKeys::KEYS);

#[derive(Debug)]
struct Hinge {
    body: BodyId,
    to: Option<BodyId>,
    at: Point,
    limits: Option<[f32; 2]>,
}

impl Hinge {
    fn read(table: &Table, scene: &Scene) -> Read<Self> {
        let HingeKeys { at, limits, .. } = HingeKeys::read(table)?;
        let body = scene.body_named(table, &HingeKeys::body)?.ok_or_else(|| table.missing(&HingeKeys::body))?;
        let (to, is_loose) = (scene.body_named(table, &HingeKeys::to)?, scene.body(body).kind == BodyKind::Junk);
        table.refuse_if(
            !is_loose,
            &HingeKeys::body,
            "a joint's `body` must be loose",
            "give that body kind = \"junk\"",
        )?;
        let mend = "name another body, or leave `to` out to pin it in place";
        table.refuse_if(to == Some(body), &HingeKeys::to, "`to` joins a body to itself", mend)?;
        let limits = limits.map(|range| [*range.start() as f32, *range.end() as f32]);
        Ok(Self { body, to, at: at.unwrap_or(scene.body(body).at), limits })
    }

    fn build(&self, world: &mut World) {
        let Some(first) = world.keep_loose(self.body) else { return };
        let second = self.to.and_then(|id| world.keep_loose(id));
        let physics = &mut world.physics;
        let second = second.unwrap_or_else(|| physics.insert_body(RigidBodyBuilder::fixed()));
        let frame = |body: RigidBodyHandle| {
            physics.bodies[body].position().inv_mul(&Pose::from_translation(to_rapier(self.at.coords)))
        };
        let joint = |axes| {
            GenericJointBuilder::new(axes)
                .local_frame1(frame(second))
                .local_frame2(frame(first))
                .contacts_enabled(false)
        };
        // The limit is a softer joint of its own, since a seesaw would spring back from one as hard as the pin.
        let limit = |limits: [f32; 2]| {
            joint(JointAxesMask::empty()).limits(JointAxis::AngX, limits.map(f32::to_radians)).softness(STIFF)
        };
        for joint in [Some(joint(JointAxesMask::LOCKED_REVOLUTE_AXES)), self.limits.map(limit)].into_iter().flatten() {
            physics.insert_impulse_joint(second, first, joint);
        }
        for handle in [first, second] {
            let body = &mut physics.bodies[handle];
            if body.is_dynamic() {
                body.set_additional_solver_iterations(ITERATIONS);
                body.set_linear_damping(DAMPING);
                body.set_angular_damping(DAMPING);
            }
        }
    }

    /// Where it is on its body.
    fn anchor(&self, body: &Body) -> Point {
        Isometry2::new(body.def.at.coords, body.def.angle.to_radians()).inverse_transform_point(&self.at)
    }

    /// Where its body has carried it, with its limits counted from the present angle.
    fn as_it_lies(&self, world: &World) -> Option<HingeKeys> {
        let (body, to) = (world.body(self.body)?, self.to.map_or(Some(None), |id| world.body(id).map(Some))?);
        let turn = |body: Body| body.angle() - body.def.angle;
        let left = |limit: f32| f64::from((limit - turn(body) + to.map_or(0.0, turn)).clamp(-180.0, 180.0));
        let (at, limits) =
            (Some(body.pose() * self.anchor(&body)), self.limits.map(|[least, most]| left(least)..=left(most)));
        Some(HingeKeys { body: body.def.name.clone()?, to: to.and_then(|to| to.def.name.clone()), at, limits })
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Hinges {
    #[serde(skip)]
    all: Arc<[Hinge]>,
}

impl Part for Hinges {
    fn sections(&self) -> &'static [Section] {
        &[TABLE]
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        self.all = root.tables(&TABLE)?.iter().map(|table| Hinge::read(table, scene)).collect::<Read<_>>()?;
        Ok(())
    }

    fn build(&self, _: &Scene, world: &mut World) {
        self.all.iter().for_each(|hinge| hinge.build(world));
    }

    fn draw(&self, canvas: &mut Canvas, drawn: &DrawState) {
        for (hinge, body) in self.all.iter().filter_map(|hinge| Some((hinge, drawn.sim.stage.world.body(hinge.body)?)))
        {
            drawn.view.place(canvas, Sprite::named("things/pin"), drawn.pose(&body) * hinge.anchor(&body), 0.8, WHITE);
        }
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<Shape> {
        Some(Shape::marker(self.all.get(index)?.at, Vector::repeat(0.2)))
    }

    fn follow_move(&self, document: &mut DocumentMut, thing: Thing, shift: Vector) {
        let Some(name) = thing.body_name(document) else { return };
        for table in edit::tables(document, TABLE.table) {
            if edit::text_of(table, &HingeKeys::body) == Some(&name) {
                edit::map_points(table, &HingeKeys::at, |at| at + shift);
            }
        }
    }

    fn excerpt(&self, document: &mut DocumentMut, sim: &Simulation, _: &[Point]) {
        for keys in self.all.iter().filter_map(|hinge| hinge.as_it_lies(&sim.stage.world)) {
            let mut table = toml_edit::Table::new();
            keys.write(&mut table);
            edit::push(document, TABLE.table, table);
        }
    }
}
