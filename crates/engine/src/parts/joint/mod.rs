//! Joints between two bodies, or between a body and the background, and their motors.

pub(super) mod draw;

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Isometry2;
use rapier2d::prelude::{
    GenericJoint, GenericJointBuilder, ImpulseJointHandle, JointAxesMask, JointAxis, Pose, RigidBodyActivation,
    RigidBodyBuilder, RigidBodyHandle, RopeJointBuilder, SpringJointBuilder,
};
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};
use surefoot_draw::Canvas;
use surefoot_physics::{Point, Vector, to_rapier};
use surefoot_schema::limits::{MAX_SCENE_BODIES, POSITION};
use surefoot_schema::{Bounds, Link, Read, Section, Table, choices, edit, keys};
use toml_edit::DocumentMut;

use super::handles::{EditorShape, Group, PaletteEntry, SceneObject};
use super::wiring::{WireEvent, Wiring};
use super::{Part, wiring};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::sim::{Actor, Signals, Simulation, Step, SwitchCondition};
use crate::view::DrawState;
use crate::world::{Body, BodyId, BodyKind, CONTACT_SOFTNESS, World};

/// The damping of jointed bodies, per second. Raising it settles a bridge sooner, but makes hinges sluggish.
pub(super) const DAMPING: f32 = 1.0;
/// The linear damping of bodies on ropes, springs and sliders, per second. Raising it ends a swing sooner.
const SWING_DAMPING: f32 = 0.15;

/// A spring's default stiffness, in newtons a metre for each kilogram of its body. Lowering it makes springs sag
/// further.
const STIFFNESS: f32 = 100.0;
/// A spring's damping, as a fraction of critical damping. Raising it ends the bouncing sooner.
const SPRING_DAMPING: f32 = 0.12;

/// The acceleration that a motor can give its body by default, in m/s². Lowering it lets loads stall the motor.
const MOTOR_STRENGTH: f32 = 2_000.0;
/// The gain on a motor's speed error. It is high so that only `strength` limits the motor, which would otherwise slow
/// under load.
const MOTOR_GAIN: f32 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Kind {
    Hinge,
    Rope,
    Spring,
    Slider,
    Weld,
}
choices!(Kind);

keys! {
    #[derive(Clone, Debug)]
    pub(super) struct JointKeys {
        /// A `hinge` lets `body` turn, a `rope` lets it swing, a `spring` lets it bounce, a `slider` lets it slide, and
        /// a `weld` holds it rigidly.
        kind: Kind = Kind::Hinge;
        /// The name of the junk that the joint holds.
        body: String, links_to(Link::Body).example("\"plank\"");
        /// The name of the body that `body` is joined to. By default, it is joined to the background.
        to: Option<String> = None, links_to(Link::Body).labelled("Joined to");
        /// The point at which the joint holds `body`. By default, that body's centre.
        at: Option<Point> = None, within(POSITION).unit("m");
        /// The other end of a rope or a spring. By default, the centre of `to`. A slider runs toward this point, or
        /// horizontally if it is left out.
        to_at: Option<Point> = None, within(POSITION).unit("m").links_to(Link::WorldPoint).example("[0.0, 6.0]");
        /// The range that `body` may move through from its start, in degrees for a hinge and in metres for a slider.
        limits: Option<Bounds> = None, within(-180.0..=180.0);
        /// The speed of a motor that drives the joint, in degrees a second for a hinge and in metres a second for a
        /// slider.
        motor: Option<f32> = None, within(-3_600.0..=3_600.0).for_kinds(&["hinge", "slider"]).labelled("Motor speed");
        /// The motor's greatest torque or force. By default, enough for 50 times the body's weight at the default
        /// gravity.
        strength: Option<f32> = None, within(0.0..=1e12).for_kinds(&["hinge", "slider"]).labelled("Motor strength");
        /// The stiffness of a spring. By default, 100 for each kilogram of `body`.
        stiffness: Option<f32> = None, within(0.001..=1e9).unit("N/m").for_kinds(&["spring"]);
    }
}

pub(super) const TABLE: Section =
    Section::list("joint", MAX_SCENE_BODIES, "Joins junk to another body or to the background.", JointKeys::KEYS);

#[derive(Debug)]
struct Joint {
    keys: JointKeys,
    body: BodyId,
    to: Option<BodyId>,
    at: Point,
    to_at: Point,
    runs_when: Option<SwitchCondition>,
}

pub(super) fn add_damping(world: &mut World, body: RigidBodyHandle, damping: f32) {
    if world.physics.bodies[body].is_dynamic() {
        world.solve_as_jointed(body);
        let body = &mut world.physics.bodies[body];
        body.set_linear_damping(damping);
        body.set_angular_damping(DAMPING);
    }
}

/// Converts a world position at the start of the scene into the body's local space.
fn anchor(body: &Body, place: Point) -> Point {
    Isometry2::new(body.def.at.coords, body.def.angle.to_radians()).inverse_transform_point(&place)
}

impl Joint {
    fn read(table: &Table, scene: &Scene) -> Read<Self> {
        let keys = JointKeys::read(table)?;
        let body = scene.body_named(table, &JointKeys::body)?.ok_or_else(|| table.missing(&JointKeys::body))?;
        let (to, is_loose) = (scene.body_named(table, &JointKeys::to)?, scene.body(body).kind == BodyKind::Junk);
        table.refuse_if(
            !is_loose,
            &JointKeys::body,
            "a joint's `body` must be junk",
            "give that body kind = \"junk\"",
        )?;
        let fix = "name another body, or leave `to` out to pin it in place";
        table.refuse_if(to == Some(body), &JointKeys::to, "`to` joins a body to itself", fix)?;
        let (turns, has_length) =
            (matches!(keys.kind, Kind::Hinge | Kind::Slider), matches!(keys.kind, Kind::Rope | Kind::Spring));
        for (key, fits, needs) in [
            (JointKeys::limits, turns, "a hinge or a slider"),
            (JointKeys::motor, turns, "a hinge or a slider"),
            (JointKeys::strength, keys.motor.is_some(), "a `motor`"),
            (Wiring::runs_when, keys.motor.is_some(), "a `motor`"),
            (JointKeys::stiffness, keys.kind == Kind::Spring, "a spring"),
            (JointKeys::to_at, has_length || keys.kind == Kind::Slider, "a rope, a spring or a slider"),
        ] {
            table.refuse_if(
                table.has(key.name) && !fits,
                &key,
                format_args!("`{}` is for {needs}", key.name),
                "remove it, or change the joint's `kind`",
            )?;
        }
        let at = keys.at.unwrap_or(scene.body(body).at);
        let to_at = match keys.to_at {
            None if has_length => to.map(|to| scene.body(to).at).ok_or_else(|| table.missing(&JointKeys::to_at))?,
            given => given.unwrap_or(at + Vector::x()),
        };
        table.refuse_if(
            (to_at - at).norm() < 1e-3,
            &JointKeys::to_at,
            "the joint's two ends are in one place",
            "move `to_at` away from `at`",
        )?;
        Ok(Self { body, to, at, to_at, runs_when: wiring::condition(table, &Wiring::runs_when, scene)?, keys })
    }

    fn axis(&self) -> (JointAxis, fn(f32) -> f32) {
        if self.keys.kind == Kind::Slider {
            (JointAxis::LinX, |metres| metres)
        } else {
            (JointAxis::AngX, f32::to_radians)
        }
    }

    /// Returns the joint that a motor would drive.
    fn build(&self, world: &mut World) -> Option<ImpulseJointHandle> {
        let first = world.keep_awake(self.body)?;
        let second = self.to.and_then(|id| world.keep_awake(id));
        let (mass, radius) = world.body(self.body).map(|body| (body.def.mass, body.def.shape.radius()))?;
        let (physics, way, kind) = (&mut world.physics, self.to_at - self.at, self.keys.kind);
        let second = second.unwrap_or_else(|| physics.insert_body(RigidBodyBuilder::fixed()));
        let along = way.normalize();
        let turn = rapier2d::math::Rotation::from_cos_sin_unchecked(along.x, along.y);
        let frame = |body: RigidBodyHandle, at: Point| {
            physics.bodies[body].position().inv_mul(&Pose::from_parts(to_rapier(at.coords), turn))
        };
        let (own, other, far) = (frame(first, self.at), frame(second, self.at), frame(second, self.to_at).translation);
        let locked =
            |axes| GenericJointBuilder::new(axes).local_frame1(other).local_frame2(own).contacts_enabled(false);
        let ((axis, unit), stiffness) = (self.axis(), self.keys.stiffness.unwrap_or(STIFFNESS * mass));
        let mut joint: GenericJoint = match kind {
            Kind::Hinge => locked(JointAxesMask::LOCKED_REVOLUTE_AXES).into(),
            Kind::Slider => locked(JointAxesMask::LOCKED_PRISMATIC_AXES).into(),
            Kind::Weld => locked(JointAxesMask::LOCKED_FIXED_AXES).into(),
            Kind::Rope => RopeJointBuilder::new(way.norm()).local_anchor1(far).local_anchor2(own.translation).into(),
            Kind::Spring => {
                SpringJointBuilder::new(way.norm(), stiffness, 2.0 * SPRING_DAMPING * (stiffness * mass).sqrt())
                    .local_anchor1(far)
                    .local_anchor2(own.translation)
                    .into()
            }
        };
        if self.keys.motor.is_some() {
            joint.set_motor_max_force(
                axis,
                self.keys.strength.unwrap_or(MOTOR_STRENGTH * mass * if kind == Kind::Hinge { radius } else { 1.0 }),
            );
        }
        let limits = self.keys.limits.as_ref().map(|limits| [*limits.start() as f32, *limits.end() as f32].map(unit));
        // A seesaw would rebound from a limit that is as stiff as its pin, so the limit gets a softer joint of its own.
        let is_seesaw = kind == Kind::Hinge && self.keys.motor.is_none();
        limits.filter(|_| !is_seesaw).into_iter().for_each(|limits| _ = joint.set_limits(axis, limits));
        let handle = world.add_joint(second, first, joint);
        if let Some(limits) = limits.filter(|_| is_seesaw) {
            world.physics.insert_impulse_joint(
                second,
                first,
                locked(JointAxesMask::empty()).limits(axis, limits).softness(CONTACT_SOFTNESS),
            );
        }
        let damping = match kind {
            Kind::Hinge => DAMPING,
            Kind::Rope | Kind::Spring | Kind::Slider => SWING_DAMPING,
            Kind::Weld => 0.0,
        };
        [first, second].into_iter().for_each(|body| add_damping(world, body, damping));
        if self.keys.motor.is_some() {
            world.solve_as_motorised(first);
        }
        Some(handle)
    }

    /// Starts or stops the motor. A stopped motor holds its position.
    fn drive(&self, handle: ImpulseJointHandle, runs: bool, world: &mut World) {
        let ((axis, unit), physics) = (self.axis(), &mut *world.physics);
        let Some(joint) = physics.impulse_joints.get_mut(handle, true) else { return };
        joint.data.set_motor_velocity(axis, if runs { unit(self.keys.motor.unwrap_or(0.0)) } else { 0.0 }, MOTOR_GAIN);
        *physics.bodies[joint.body2()].activation_mut() =
            if runs { RigidBodyActivation::cannot_sleep() } else { RigidBodyActivation::active() };
    }

    /// The keys that would recreate the joint where its bodies are now, with the limits measured from there.
    fn current_keys(&self, world: &World) -> Option<JointKeys> {
        let (body, to) = (world.body(self.body)?, self.to.map_or(Some(None), |id| world.body(id).map(Some))?);
        let turn = |body: Body| body.angle() - body.def.angle;
        let (at, [from, to_at]) = (
            body.pose() * anchor(&body, self.at),
            [self.at, self.to_at].map(|place| to.map_or(place, |to| to.pose() * anchor(&to, place))),
        );
        let is_slider = self.keys.kind == Kind::Slider;
        let gone =
            if is_slider { (at - from).dot(&(to_at - from).normalize()) } else { turn(body) - to.map_or(0.0, turn) };
        let left = |limit: &f64| (limit - f64::from(gone)).clamp(-180.0, 180.0);
        let limits = self.keys.limits.as_ref().map(|limits| left(limits.start())..=left(limits.end()));
        let to_at = self.keys.to_at.map(|_| if is_slider { at + (to_at - from) } else { to_at });
        Some(JointKeys { at: Some(at), to_at, limits, ..self.keys.clone() })
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Joints {
    #[serde(skip)]
    all: Arc<[Joint]>,
    /// Each motor's joint and whether it is running, by index in `all`.
    motors: BTreeMap<usize, (ImpulseJointHandle, bool)>,
}

impl Part for Joints {
    fn sections(&self) -> &'static [Section] {
        &[TABLE]
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        self.all = root.tables(&TABLE)?.iter().map(|table| Joint::read(table, scene)).collect::<Read<_>>()?;
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn build(&mut self, _: &Scene, world: &mut World) {
        for (index, joint) in self.all.iter().enumerate() {
            self.motors.extend(
                joint.build(world).filter(|_| joint.keys.motor.is_some()).map(|handle| (index, (handle, false))),
            );
        }
    }

    fn begin(&mut self, world: &mut World, _: &mut [Actor], signals: &Signals) {
        for (&index, (handle, runs)) in &mut self.motors {
            *runs = signals.satisfy(&self.all[index].runs_when);
            self.all[index].drive(*handle, *runs, world);
        }
    }

    fn before_step(&mut self, step: &mut Step) {
        for (&index, (handle, runs)) in
            self.motors.iter_mut().take(if step.signals.have_changed() { usize::MAX } else { 0 })
        {
            let joint = &self.all[index];
            if std::mem::replace(runs, step.signals.satisfy(&joint.runs_when)) != *runs {
                joint.drive(*handle, *runs, step.world);
                runs.then(|| step.report(EventKind::own(WireEvent::Started), joint.at));
            }
        }
    }

    fn draw_behind(&self, canvas: &mut Canvas, frame: &DrawState) {
        self.all.iter().for_each(|joint| draw::draw_link(canvas, frame, joint));
    }

    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        self.all.iter().for_each(|joint| draw::draw_pin(canvas, frame, joint));
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const fn of(kind: &'static str) -> PaletteEntry {
            PaletteEntry { holds_junk: true, ..PaletteEntry::marker(TABLE.table, kind, [0.3, 0.3]) }
        }
        const {
            &[
                of("hinge")
                    .shown(
                        Group::Joints,
                        "Hinge",
                        "It pins junk, which can then turn, as a seesaw does. Click on junk.",
                    )
                    .featuring(&["motor"]),
                of("hinge")
                    .shown(Group::Joints, "Motor", "It pins junk, and turns it. Click on junk.")
                    .with("motor = 60.0")
                    .featuring(&["motor", "strength"]),
                of("rope")
                    .shown(Group::Joints, "Tether", "It hangs junk from a point. Click on junk.")
                    .with("to_at = [0.0, 3.0]"),
                of("spring")
                    .shown(Group::Joints, "Elastic", "It hangs junk from a point, and stretches. Click on junk.")
                    .with("to_at = [0.0, 3.0]")
                    .featuring(&["stiffness"]),
                of("slider")
                    .shown(Group::Joints, "Rail", "It lets junk slide along one line only. Click on junk.")
                    .with("to_at = [2.0, 0.0]\nlimits = [0.0, 2.0]")
                    .featuring(&["limits", "motor"]),
                of("weld")
                    .shown(Group::Joints, "Glue", "It fixes junk in place, or to other junk. Click on junk.")
                    .featuring(&["to"]),
            ]
        }
    }

    fn shape(&self, index: usize, _: &Scene) -> Option<EditorShape> {
        Some(EditorShape { has_connector: true, ..EditorShape::marker(self.all.get(index)?.at, Vector::repeat(0.3)) })
    }

    fn connect(&self, document: &mut DocumentMut, from: SceneObject, to: SceneObject) -> bool {
        from.refer_to(document, &JointKeys::to, to)
    }

    fn follow_move(&self, document: &mut DocumentMut, object: SceneObject, shift: Vector) {
        let Some(name) = object.body_name(document) else { return };
        for table in edit::tables(document, TABLE.table) {
            let is_slider = edit::text_of(table, &JointKeys::kind) == Some("slider");
            let [is_held, is_holder] =
                [JointKeys::body, JointKeys::to].map(|key| edit::text_of(table, &key) == Some(&name));
            for (key, moves) in
                [(JointKeys::at, is_held), (JointKeys::to_at, if is_slider { is_held } else { is_holder })]
            {
                moves.then(|| edit::map_points(table, &key, |at| at + shift));
            }
        }
    }

    fn excerpt(&self, document: &mut DocumentMut, sim: &Simulation, _: &[Point]) {
        for (index, keys) in self
            .all
            .iter()
            .enumerate()
            .filter_map(|(index, joint)| Some((index, joint.current_keys(&sim.stage.world)?)))
        {
            let (mut table, runs) = (toml_edit::Table::new(), self.motors.get(&index).is_some_and(|(_, runs)| *runs));
            JointKeys { motor: keys.motor.map(|speed| if runs { speed } else { 0.0 }), ..keys }.write(&mut table);
            edit::push(document, TABLE.table, table);
        }
    }
}
