//! The controller: a dynamic body that runs and jumps in a rapier world.
//!
//! Each step goes `moves` → `survey` → `terrain` → `obstacles` → `plan`, then through the solver by way of
//! `hooks`, then `landing` → `feet`. `step` strings them together.

mod burden;
mod cause;
mod event;
mod feet;
mod fitting;
mod grounding;
mod hooks;
mod hull;
#[cfg(feature = "cli")]
mod inside;
mod intent;
mod landing;
mod moves;
mod obstacles;
mod own_moves;
mod plan;
mod reach;
mod recoil;
mod resting;
mod shared_hooks;
mod stance;
mod step;
mod support;
mod surface;
mod survey;
mod terrain;
mod tuning;

use std::sync::Arc;

use rapier2d::prelude::{
    ActiveHooks, ColliderHandle, MassProperties, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

pub(crate) use cause::{Cause, Causes, Ingredient};
pub use event::Event;
pub use feet::Footing;
pub use grounding::{Grounding, Refusal};
pub use intent::{Actions, Intent};
pub use moves::arc::JumpArc;
pub use moves::jump::JumpKind;
#[cfg(feature = "cli")]
pub(crate) use moves::{Report, grab::ARM};
pub use own_moves::Touch;
pub use shared_hooks::Hooks;
pub use surface::Surface;
pub use tuning::{SensorSize, Tuning, TuningError};
#[cfg(feature = "cli")]
pub(crate) use tuning::{Setting, Slot};

use crate::physics::{Point, Space, Vector, from_rapier, to_rapier, workarounds};
use {hull::Hull, moves::Move, moves::Moves, plan::Plan, stance::Stance, support::Trails, surface::Surfaces};

/// The shapes that a character is made of, in metres from the middle of its feet, with y up.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Outlines<'a> {
    /// The solid body.
    pub body: &'a [Point],
    /// The wide, shallow sensor.
    pub wide: &'a [Point],
    /// The narrow, deep sensor.
    pub narrow: &'a [Point],
    /// The sensor that only [`Grounding::OneWide`] reads.
    pub full_width: &'a [Point],
}

/// A running, jumping body in a rapier world.
///
/// It is also the [`PhysicsHooks`](rapier2d::prelude::PhysicsHooks) that the world must be stepped
/// with. For several characters, or hooks of your own, see [`Hooks`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Character {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    space: Space,
    tuning: Tuning,
    /// One that there has been no room for yet.
    wanted_size: Option<Vector>,
    gravity_scale: f32,
    is_unhooked: bool,
    hull: Arc<Hull>,
    surfaces: Surfaces,
    trails: Trails,
    feet: rapier2d::math::Vector,
    velocity: Vector,
    stance: Stance,
    /// The sideways speed of the last ground, which running is relative to, in the air too.
    ground_speed: f32,
    /// If the last ground was light junk, the speed of what that lay on.
    base_speed: Option<f32>,
    moves: Moves,
    recoil: recoil::Recoil,
    air_time: f32,
    footing: Footing,
    /// The part of the rule that the audit has taken out.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) without: Option<Ingredient>,
    #[cfg_attr(feature = "serde", serde(skip))]
    plan: Option<Plan>,
    #[cfg_attr(feature = "serde", serde(skip))]
    events: Vec<Event>,
}

impl Character {
    /// Adds a character to a world in metres with y up. `feet` is the middle of its sole.
    pub fn spawn(world: &mut PhysicsWorld, tuning: Tuning, feet: Point) -> Result<Self, TuningError> {
        Self::spawn_in(Space::default(), world, tuning, feet)
    }

    /// Adds a character to a world with its own up direction and length unit.
    ///
    /// Points and velocities are in the world's units. The tuning stays in metres.
    pub fn spawn_in(space: Space, world: &mut PhysicsWorld, tuning: Tuning, feet: Point) -> Result<Self, TuningError> {
        tuning.validate()?;
        let feet = to_rapier(feet.coords);
        let body = RigidBodyBuilder::dynamic().translation(feet).lock_rotations().can_sleep(false);
        let stand_in = workarounds::unswept_collider();
        let (body, collider) =
            world.insert(body, stand_in.density(0.0).friction(0.0).active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS));
        let mut character = Self {
            body,
            collider,
            space,
            hull: Arc::new(Hull::new(&tuning)),
            tuning,
            wanted_size: None,
            gravity_scale: 1.0,
            is_unhooked: false,
            surfaces: Surfaces::default(),
            trails: Trails::default(),
            feet,
            velocity: Vector::zeros(),
            stance: Stance::Airborne,
            ground_speed: 0.0,
            base_speed: None,
            moves: Moves::default(),
            recoil: Default::default(),
            air_time: 0.0,
            footing: Footing::default(),
            without: None,
            plan: None,
            events: Vec::new(),
        };
        character.shape_body(world);
        Ok(character)
    }

    fn shape_body(&mut self, world: &mut PhysicsWorld) {
        let corners: Vec<_> = self.hull.body.points().iter().map(|point| self.space.vector_out(point.coords)).collect();
        if let (Some(collider), Some(shape)) =
            (world.colliders.get_mut(self.collider), SharedShape::convex_hull(&corners))
        {
            collider.set_shape(shape);
        }
        if let Some(body) = world.bodies.get_mut(self.body) {
            let middle = self.space.vector_out(Vector::y() * self.hull.height / 2.0);
            body.set_additional_mass_properties(MassProperties::new(middle, self.tuning.mass, 1.0), true);
        }
    }

    /// Changes the body and feel. A `size` that there is no room for waits until there is, and
    /// [`tuning`](Self::tuning) has the old one meanwhile.
    pub fn retune(&mut self, world: &mut PhysicsWorld, tuning: Tuning) -> Result<(), TuningError> {
        tuning.validate()?;
        self.wanted_size = Some(tuning.size).filter(|size| *size != self.tuning.size);
        self.tuning = Tuning { size: self.tuning.size, ..tuning };
        self.hull = Arc::new(Hull::new(&self.tuning));
        self.shape_body(world);
        self.grow(world);
        Ok(())
    }

    /// Says how this character treats `collider`. [`Surface::Ordinary`] forgets it.
    ///
    /// ```
    /// # use surefoot::{*, nalgebra::{Point2, Vector2}, rapier2d::prelude::*};
    /// # let mut world = PhysicsWorld::new();
    /// # let floor = world.insert_collider(ColliderBuilder::cuboid(10.0, 0.5), None);
    /// # world.step();
    /// # let mut hero = Character::spawn(&mut world, Tuning::default(), Point2::new(0.0, 0.5))?;
    /// # hero.find_ground(&mut world);
    /// hero.mark(floor, Surface::NeverGround);
    /// hero.find_ground(&mut world);
    /// assert_eq!(hero.footing().verdict, Err(Refusal::NotGround));
    /// # Ok::<(), TuningError>(())
    /// ```
    pub fn mark(&mut self, collider: ColliderHandle, surface: Surface) {
        self.surfaces.mark(collider, surface);
    }

    /// Sends the character off at `velocity`, as a blow would, with any impulse that it has had since the last step.
    /// It flies freely until it lands, unless it is steered the other way.
    ///
    /// ```
    /// # use surefoot::{*, nalgebra::{Point2, Vector2}, rapier2d::prelude::*};
    /// # let mut world = PhysicsWorld::new();
    /// # let floor = world.insert_collider(ColliderBuilder::cuboid(10.0, 0.5), None);
    /// # world.step();
    /// # let mut hero = Character::spawn(&mut world, Tuning::default(), Point2::new(0.0, 0.5))?;
    /// # hero.find_ground(&mut world);
    /// hero.knock_back(&mut world, Vector2::new(-4.0, 6.0));
    /// assert!(!hero.can_jump());
    /// # Ok::<(), TuningError>(())
    /// ```
    pub fn knock_back(&mut self, world: &mut PhysicsWorld, velocity: Vector) {
        let kick = self.catch_up(world);
        self.launch(world, velocity + from_rapier(self.space.vector_out(kick)));
        self.moves.run.is_knocked = !self.stance.is_grounded();
    }

    /// Sends it off at `velocity`, steered and braked as in a jump.
    pub(crate) fn launch(&mut self, world: &mut PhysicsWorld, velocity: Vector) {
        self.take_kick(self.space.vector_in(to_rapier(velocity)) - self.velocity);
        if !self.stance.is_grounded() {
            self.lose_footing(Refusal::Airborne);
        }
        self.write_state(world);
    }

    /// Puts the feet at `feet`, at rest, and drops any press that is waiting. A place that is not finite is ignored.
    pub fn teleport(&mut self, world: &mut PhysicsWorld, feet: Point) {
        if !feet.iter().all(|part| part.is_finite()) {
            return;
        }
        let mut refused = Vec::new();
        self.moves.each_mut().for_each(|it| it.forget_press(&mut refused));
        self.feet = to_rapier(feet.coords);
        (self.velocity, self.ground_speed, self.stance) = (Vector::zeros(), 0.0, Stance::Airborne);
        self.moves.stop();
        self.moves.each_mut().for_each(Move::take_kick);
        self.moves.grab.drop("the character was moved");
        self.recoil = Default::default();
        self.lose_footing(Refusal::Airborne);
        self.write_state(world);
        self.find_ground(world);
        self.events = refused;
    }

    /// Follows a [`JumpArc`] that puts the feet on `target` in `seconds`, and stops there.
    ///
    /// `height` is the arc's base height in metres. If something blocks the way, ordinary physics
    /// takes over. Returns whether the leap began: it needs what a jump from the ground needs, and finite numbers.
    ///
    /// ```
    /// # use surefoot::{*, nalgebra::{Point2, Vector2}, rapier2d::prelude::*};
    /// # let mut world = PhysicsWorld::new();
    /// # let floor = world.insert_collider(ColliderBuilder::cuboid(10.0, 0.5), None);
    /// # world.step();
    /// # let mut hero = Character::spawn(&mut world, Tuning::default(), Point2::new(0.0, 0.5))?;
    /// # hero.find_ground(&mut world);
    /// assert!(hero.leap(Point2::new(3.0, 0.5), 0.5, 1.5));
    /// for _ in 0..30 {
    ///     hero.before_step(&mut world, Intent::default());
    ///     world.step_with_events(&hero, &());
    ///     hero.after_step(&mut world);
    /// }
    /// assert!((hero.feet() - Point2::new(3.0, 0.5)).norm() < 0.001);
    /// # Ok::<(), TuningError>(())
    /// ```
    pub fn leap(&mut self, target: Point, seconds: f32, height: f32) -> bool {
        let to = self.space.vector_in(to_rapier(target.coords) - self.feet);
        let has_ground = self.footing.verdict.is_ok() || self.moves.jump.has_coyote();
        let begins =
            has_ground && seconds > 0.0 && [to.x, to.y, seconds, height].iter().all(|number| number.is_finite());
        if begins {
            self.moves.stop();
            self.moves.jump.decided_by = self.moves.jump.causes(self.footing.verdict, self.footing.found_by);
            self.moves.jump.kind = JumpKind::Ground;
            self.moves.arc.begin(to, seconds, height);
            (self.stance, self.ground_speed) = (Stance::Airborne, 0.0);
            self.lose_footing(Refusal::MidJump);
            self.events.push(Event::Jump);
        }
        begins
    }

    fn lose_footing(&mut self, reason: Refusal) {
        self.footing = Footing { support: None, verdict: Err(reason), ..std::mem::take(&mut self.footing) };
        self.moves.jump.close_coyote();
    }

    /// Takes the character out of the world.
    pub fn remove(self, world: &mut PhysicsWorld) {
        world.remove_body(self.body);
    }

    /// The middle of the sole.
    pub fn feet(&self) -> Point {
        from_rapier(self.feet).into()
    }

    /// The velocity in the world's units.
    pub fn velocity(&self) -> Vector {
        from_rapier(self.space.vector_out(self.velocity))
    }

    /// The sensors' counts and the rule's verdict.
    pub fn footing(&self) -> &Footing {
        &self.footing
    }

    /// Whether a press before the next step would jump: from the ground, in coyote time, or by another move.
    pub fn can_jump(&self) -> bool {
        self.footing.verdict.is_ok() || self.moves.jump.has_coyote() || self.offered_jump().is_some()
    }

    /// The jump that some move would allow, if the ground does not.
    pub(crate) fn offered_jump(&self) -> Option<JumpKind> {
        self.moves.offer_jump(&self.senses(Default::default(), 0.0, 0.0)).map(|offer| offer.kind)
    }

    /// What the last jump left from.
    pub fn last_jump(&self) -> JumpKind {
        self.moves.jump.kind
    }

    /// 1 if it faces right, as it does at first, and -1 if left.
    pub fn facing(&self) -> f32 {
        self.moves.grab.hauling().unwrap_or(if self.moves.run.faces_left { -1.0 } else { 1.0 })
    }

    /// The junk that it carries or hauls.
    pub fn held(&self) -> Option<ColliderHandle> {
        self.moves.grab.held()
    }

    /// Whether it is on a ladder or a rope.
    pub fn is_climbing(&self) -> bool {
        self.moves.climb.is_on
    }

    /// Whether holding up would climb. Use it if one key both jumps and climbs.
    pub fn can_climb(&self) -> bool {
        self.moves.climb.can_go_up()
    }

    /// Whether it is sliding down a wall.
    pub fn is_wall_sliding(&self) -> bool {
        self.moves.wall.is_sliding
    }

    /// Whether it is in a dash.
    pub fn is_dashing(&self) -> bool {
        self.moves.dash.is_on()
    }

    /// Whether it is standing or wedged, whatever the grounding rule says. Use it for animation.
    pub fn is_grounded(&self) -> bool {
        self.stance.is_grounded()
    }

    /// Whether it is following the arc of a [`leap`](Self::leap).
    pub fn is_leaping(&self) -> bool {
        self.moves.arc.is_in_flight()
    }

    /// Its length unit, and its up direction, which follows gravity once that is over 60° from down.
    pub fn space(&self) -> Space {
        self.space
    }

    /// The current tuning.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The body and sensors, for drawing.
    pub fn outlines(&self) -> Outlines<'_> {
        let Hull { body, wide, narrow, full_width, .. } = &*self.hull;
        Outlines { body: body.points(), wide: wide.points(), narrow: narrow.points(), full_width: full_width.points() }
    }

    /// The rigid body, whose origin is the middle of the sole.
    pub fn body(&self) -> RigidBodyHandle {
        self.body
    }

    /// The body's one collider, for setting collision groups or events.
    pub fn collider(&self) -> ColliderHandle {
        self.collider
    }
}
