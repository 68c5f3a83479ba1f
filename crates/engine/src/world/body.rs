//! The definition of one body: its keys, and the rapier body and collider that are built from it.

use rapier2d::prelude::{CoefficientCombineRule, ColliderBuilder, RigidBodyBuilder};
use strum::{IntoStaticStr, VariantArray};
use surefoot_physics::{Point, Vector, to_rapier};
use surefoot_schema::limits::{ANGLE, POSITION, SPEED, TIME};
use surefoot_schema::{Read, Table, choices, keys};
use surefoot_time::Seconds;

use super::{BodyShape, JunkKind};

/// The density of junk that has no `mass`, in kilograms a square metre. Raising it makes such junk harder to push.
const JUNK_DENSITY: f32 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum BodyKind {
    Fixed,
    Junk,
    Moving,
}
choices!(BodyKind);

keys! {
    pub struct BodyKeys {
        /// A unique name, by which joints, traces and expectations refer to the body.
        name: Option<String> = None;
        /// A `fixed` body never moves. `junk` is a dynamic body, which falls and can be pushed. A `moving` body is
        /// kinematic: it follows its `velocity` or `path`, and cannot be pushed.
        kind: BodyKind = BodyKind::Fixed;
        /// The centre of the body, or the origin of its `points`.
        at: Point, within(POSITION).unit("m").example("[0.0, 0.0]");
        /// The body's rotation, counter-clockwise.
        angle: f32 = 0.0, within(ANGLE).unit("°");
        /// The initial velocity of junk, or the constant velocity of a moving body.
        velocity: Vector = Vector::zeros(), within(SPEED).unit("m/s").for_kinds(&["junk", "moving"]);
        /// The angular velocity, counter-clockwise. Junk starts with it, and a moving body keeps it.
        spin: f32 = 0.0, within(-3_600.0..=3_600.0).unit("°/s").for_kinds(&["junk", "moving"]);
        /// The mass of junk. By default, 25 kg for each square metre, or the mass of its `look` if the body gives no
        /// shape of its own.
        mass: Option<f32> = None, within(0.001..=10_000_000.0).unit("kg").for_kinds(&["junk"]);
        /// The time at which the body is removed. For a body that is created, it counts from then.
        remove_at: Option<Seconds> = None, within(TIME).unit("s").labelled("Vanishes after");
        /// The built-in art to draw the body with. It also sets the default size and mass.
        look: Option<&'static JunkKind> = None, labelled("Furniture");
    }
}

keys! {
    /// A body's surface properties.
    #[derive(Clone, Copy, Debug)]
    pub struct Material {
        /// The friction coefficient for junk. When two bodies touch, the higher value is used. Characters ignore it, and
        /// use `grip` instead.
        friction: f32 = 0.0, within(0.0..=100.0);
        /// The restitution: the fraction of its speed that junk keeps in a collision. When two bodies touch, the higher
        /// value is used. Characters do not bounce.
        bounce: f32 = 0.0, within(0.0..=1.0);
        /// Whether the body is a one-way platform, which is solid only from above.
        one_way: bool = false, labelled("Solid only from above");
        /// The fraction of its usual acceleration and braking that a character has on the body. Ice is about 0.05.
        grip: f32 = 1.0, within(0.0..=1.0);
    }
}

impl Default for Material {
    fn default() -> Self {
        Self { friction: 0.0, bounce: 0.0, one_way: false, grip: 1.0 }
    }
}

/// A template's index among its scene's templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct TemplateId(pub usize);

#[derive(Clone, Debug)]
pub struct BodyDef {
    pub name: Option<String>,
    pub kind: BodyKind,
    pub at: Point,
    pub shape: BodyShape,
    /// Degrees counter-clockwise.
    pub angle: f32,
    pub velocity: Vector,
    /// Degrees a second.
    pub spin: f32,
    pub mass: f32,
    pub material: Material,
    pub remove_at: Option<Seconds>,
    /// Whether a part sets its velocity.
    pub is_steered: bool,
    /// Whether a part draws the body, instead of the default drawing code.
    pub has_custom_draw: bool,
    /// Whether the body is safe to respawn on: it does not crumble, blink, hurt or launch.
    pub is_safe_ground: bool,
    /// Whether the body hurts a character that touches it.
    pub hurts: bool,
    /// The template that the body was created from while the scene ran.
    pub created_from: Option<TemplateId>,
    pub look: Option<&'static JunkKind>,
}

impl BodyDef {
    pub fn new(kind: BodyKind, at: Point, shape: BodyShape) -> Self {
        Self {
            name: None,
            kind,
            at,
            mass: shape.area() * JUNK_DENSITY,
            shape,
            angle: 0.0,
            velocity: Vector::zeros(),
            spin: 0.0,
            material: Material::default(),
            remove_at: None,
            is_steered: false,
            has_custom_draw: false,
            is_safe_ground: true,
            hurts: false,
            created_from: None,
            look: None,
        }
    }

    pub fn read(table: &Table) -> Read<Self> {
        let BodyKeys { name, kind, at, angle, velocity, spin, mass, remove_at, look } = BodyKeys::read(table)?;
        for (key, moves) in [(BodyKeys::velocity, velocity != Vector::zeros()), (BodyKeys::spin, spin != 0.0)] {
            let (error, fix) =
                (format_args!("a fixed body cannot have a `{}`", key.name), "add kind = \"moving\" or kind = \"junk\"");
            table.refuse_if(moves && kind == BodyKind::Fixed, &key, error, fix)?;
        }
        let (shape, is_own) =
            BodyShape::read(table, kind == BodyKind::Junk, look.map_or(Vector::repeat(1.0), JunkKind::size))?;
        let plain = Self::new(kind, at, shape);
        let mass = mass.or(look.filter(|_| !is_own).map(|look| look.mass)).unwrap_or(plain.mass);
        Ok(Self { name, angle, velocity, spin, mass, material: Material::read(table)?, remove_at, look, ..plain })
    }

    /// A copy of a template's body, to be added to the world at `at`, at the time `now`.
    pub fn created_at(&self, at: Point, now: Seconds) -> Self {
        Self { at, remove_at: self.remove_at.map(|time| now + time), ..self.clone() }
    }

    pub(super) fn builders(&self) -> (RigidBodyBuilder, ColliderBuilder) {
        let moving =
            |builder: RigidBodyBuilder| builder.linvel(to_rapier(self.velocity)).angvel(self.spin.to_radians());
        let ever_moves = self.is_steered || self.velocity != Vector::zeros() || self.spin != 0.0;
        let body = match self.kind {
            BodyKind::Junk => moving(RigidBodyBuilder::dynamic()),
            BodyKind::Moving if ever_moves => moving(RigidBodyBuilder::kinematic_velocity_based().can_sleep(false)),
            BodyKind::Fixed | BodyKind::Moving => RigidBodyBuilder::fixed(),
        };
        let collider = ColliderBuilder::new(self.shape.solid.clone())
            .mass(self.mass)
            .friction(self.material.friction)
            .friction_combine_rule(CoefficientCombineRule::Max)
            .restitution(self.material.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max);
        (body.translation(to_rapier(self.at.coords)).rotation(self.angle.to_radians()), collider)
    }

    /// The height of its lowest corner at the start.
    pub fn bottom(&self) -> f32 {
        self.heights().fold(f32::MAX, f32::min)
    }

    pub fn top(&self) -> f32 {
        self.heights().fold(f32::MIN, f32::max)
    }

    fn heights(&self) -> impl Iterator<Item = f32> {
        let (sin, cos) = libm::sincosf(self.angle.to_radians());
        self.shape.outline.iter().map(move |point| self.at.y + point.x * sin + point.y * cos)
    }
}
