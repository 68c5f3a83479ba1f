//! The character controller: a dynamic body that runs and jumps in a rapier world.
//!
//! A step has four stages, which `step.rs` runs in order: `sense` the surroundings, `choose` a velocity, let rapier
//! step through `hooks`, and `resolve` the result. `rule.rs` decides when a jump is allowed, and `resolve/envelope.rs`
//! keeps contacts from flinging the character.
//!
//! The source uses these terms throughout:
//!
//! - The *host* is the program that owns the rapier world.
//! - *Junk* is any dynamic body other than a character.
//! - A *piece* is one convex part of a nearby collider. It is either a *floor* or an *obstacle*.
//! - A body is *supported* if joints and upward contacts link it to a *root* that gravity cannot move.
//! - The *sole* is the flat underside of the body, and the *feet* are its midpoint.
//! - A *rise* is an upward speed or distance.

#![deny(missing_docs)]

#[cfg(feature = "ablation")]
mod ablation;
mod adapt;
mod cause;
mod choose;
mod custom_moves;
mod event;
mod grounding;
mod hooks;
mod hull;
mod intent;
mod internal_api;
mod medium;
mod moves;
mod recoil;
mod resolve;
mod rule;
mod sense;
mod shared_hooks;
mod state;
mod step;
mod surface;
mod tolerance;
mod tuning;

use std::sync::Arc;

#[cfg(feature = "ablation")]
#[doc(hidden)]
pub use ablation::RulePart;
#[doc(hidden)]
pub use cause::{Cause, Causes};
use choose::Plan;
pub use custom_moves::Touch;
pub use event::Event;
pub use grounding::{Grounding, Refusal};
use hull::Hull;
pub use intent::{Actions, Intent};
pub use moves::arc::JumpArc;
pub use moves::jump::JumpKind;
use moves::{Exertion, Notification};
#[doc(hidden)]
pub use moves::{MoveReport, grab::GRAB_REACH};
pub use nalgebra;
pub use rapier2d;
use rapier2d::prelude::{
    ActiveHooks, ColliderHandle, MassProperties, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};
pub use sense::feet::Footing;
use sense::support::SupportCache;
pub use shared_hooks::Hooks;
use state::State;
use surefoot_physics::{Point, Vector, from_rapier, to_rapier, workarounds};
pub use surefoot_physics::{Space, WorldParts};
pub use surface::Surface;
use surface::Surfaces;
pub use tuning::{SensorSize, Tuning, TuningError};

/// The shapes that a character is made of, in metres from the middle of its feet, with y up.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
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
    /// A requested size that there has not yet been room for.
    pending_size: Option<Vector>,
    gravity_scale: f32,
    medium: medium::Medium,
    are_hooks_missing: bool,
    hull: Arc<Hull>,
    surfaces: Surfaces,
    support_cache: SupportCache,
    feet: rapier2d::math::Vector,
    state: State,
    recoil: recoil::Recoil,
    footing: Footing,
    #[cfg_attr(feature = "serde", serde(skip))]
    plan: Option<(Plan, Exertion)>,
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
    ///
    /// ```
    /// # use surefoot_controller as surefoot;
    /// # use surefoot::{*, nalgebra::{Point2, Vector2}, rapier2d::prelude::*};
    /// let mut world = PhysicsWorld::new();
    /// world.gravity = Vector::new(0.0, 40.0 * 50.0);
    /// world.integration_parameters.length_unit = 50.0;
    ///
    /// let pixels_with_y_down = Space::new(-Vector2::y(), 50.0).unwrap();
    /// let hero = Character::spawn_in(pixels_with_y_down, &mut world, Tuning::default(), Point2::new(320.0, 400.0))?;
    /// assert_eq!(hero.feet().y, 400.0);
    /// # Ok::<(), TuningError>(())
    /// ```
    pub fn spawn_in(space: Space, world: &mut PhysicsWorld, tuning: Tuning, feet: Point) -> Result<Self, TuningError> {
        tuning.validate()?;
        let feet = to_rapier(feet.coords);
        let body = RigidBodyBuilder::dynamic().translation(feet).lock_rotations().can_sleep(false);
        let placeholder = workarounds::unswept_collider();
        let (body, collider) = world
            .insert(body, placeholder.density(0.0).friction(0.0).active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS));
        let mut character = Self {
            body,
            collider,
            space,
            hull: Arc::new(Hull::new(&tuning)),
            tuning,
            pending_size: None,
            gravity_scale: 1.0,
            medium: Default::default(),
            are_hooks_missing: false,
            surfaces: Surfaces::default(),
            support_cache: SupportCache::default(),
            feet,
            state: State::default(),
            recoil: Default::default(),
            footing: Footing::default(),
            plan: None,
            events: Vec::new(),
        };
        character.update_body_shape(world);
        Ok(character)
    }

    fn update_body_shape(&mut self, world: &mut PhysicsWorld) {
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

    /// Replaces the tuning. A new `size` takes effect only once there is room for it, and until then
    /// [`tuning`](Self::tuning) reports the old size.
    pub fn retune(&mut self, world: &mut PhysicsWorld, tuning: Tuning) -> Result<(), TuningError> {
        tuning.validate()?;
        self.pending_size = Some(tuning.size).filter(|size| *size != self.tuning.size);
        self.tuning = Tuning { size: self.tuning.size, ..tuning };
        self.hull = Arc::new(Hull::new(&self.tuning));
        self.update_body_shape(world);
        self.try_resize(world);
        Ok(())
    }

    /// Sets how this character treats `collider`. [`Surface::Ordinary`] removes the mark.
    ///
    /// ```
    /// # use surefoot_controller as surefoot;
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

    /// Sets the character's velocity. It is then steered and braked as in a jump.
    #[doc(hidden)]
    pub fn launch(&mut self, world: &mut PhysicsWorld, velocity: Vector) {
        self.apply_external_impulse(self.space.vector_in(to_rapier(velocity)) - self.state.velocity);
        if !self.state.stance.is_grounded() {
            self.lose_footing(Refusal::Airborne);
        }
        self.write_state(world);
    }

    /// Moves the character to `feet`, at rest, and drops any buffered press. A position that is not finite is ignored.
    pub fn teleport(&mut self, world: &mut PhysicsWorld, feet: Point) {
        if !feet.iter().all(|part| part.is_finite()) {
            return;
        }
        self.feet = to_rapier(feet.coords);
        self.state.moves.notify(Notification::Teleported);
        self.halt(world);
    }

    /// Stops the character where it is, and drops any buffered press. It keeps hold of anything that it has grabbed.
    #[doc(hidden)]
    pub fn halt(&mut self, world: &mut PhysicsWorld) {
        let refusals = self.state.moves.forget_presses();
        self.stop_in_air(world);
        self.find_ground(world);
        self.events = refusals;
    }

    /// Stops the character and every move in progress, and leaves it airborne without looking for ground.
    #[doc(hidden)]
    pub fn stop_in_air(&mut self, world: &mut PhysicsWorld) {
        self.state = State { moves: self.state.moves, ..State::default() };
        [Notification::Stopped, Notification::Impulse]
            .into_iter()
            .for_each(|notification| self.state.moves.notify(notification));
        self.recoil = Default::default();
        self.lose_footing(Refusal::Airborne);
        self.write_state(world);
    }

    fn lose_footing(&mut self, reason: Refusal) {
        self.footing = Footing { support: None, verdict: Err(reason), ..std::mem::take(&mut self.footing) };
        self.state.moves.notify(Notification::LostFooting);
    }

    /// Removes the character's body from the world.
    pub fn remove(self, world: &mut PhysicsWorld) {
        world.remove_body(self.body);
    }

    /// The position of the middle of the sole, in the world's units.
    pub fn feet(&self) -> Point {
        from_rapier(self.feet).into()
    }

    /// The velocity in the world's units.
    pub fn velocity(&self) -> Vector {
        from_rapier(self.space.vector_out(self.state.velocity + self.state.moves.status().slide))
    }

    /// What the foot sensors found in the last step, and whether the grounding rule allows a jump.
    pub fn footing(&self) -> &Footing {
        &self.footing
    }

    /// Returns 1 if the character faces right, as it does at first, and -1 if it faces left.
    pub fn facing(&self) -> f32 {
        self.state.moves.status().facing
    }

    /// Whether the character is standing or wedged, whatever the grounding rule says. Use this for animation.
    pub fn is_grounded(&self) -> bool {
        self.state.stance.is_grounded()
    }

    /// The character's length unit and up direction. Up follows gravity once gravity is over 60° from down.
    pub fn space(&self) -> Space {
        self.space
    }

    /// The current tuning.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// The outlines of the body and its sensors, for debug drawing.
    #[doc(hidden)]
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
