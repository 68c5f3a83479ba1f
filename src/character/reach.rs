//! The world round a character, as a move may look at it and act on it.

use rapier2d::prelude::{ColliderHandle, PhysicsWorld, RigidBody, RigidBodyHandle};

use super::hull::Hull;
use super::support::Trails;
use super::surface::Surfaces;
use super::survey::{Piece, Surveyor};
use crate::physics::{Frame, Vector};

pub(super) struct Reach<'a> {
    pub world: &'a mut PhysicsWorld,
    /// Centred on the feet.
    pub frame: Frame,
    pub hull: &'a Hull,
    pub surfaces: &'a mut Surfaces,
    pub trails: &'a Trails,
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    /// The body that is stood on.
    pub floor: Option<RigidBodyHandle>,
}

impl Reach<'_> {
    pub fn surveyor(&self) -> Surveyor<'_> {
        let Self { frame, hull, trails, body, collider, .. } = *self;
        Surveyor { world: self.world, frame, hull, surfaces: self.surfaces, trails, body, collider }
    }

    pub fn pieces_within(&self, margin: f32) -> Vec<Piece> {
        self.surveyor().pieces_within(margin)
    }

    /// The body of `collider`, if forces move it.
    pub fn loose(&self, collider: ColliderHandle) -> Option<&RigidBody> {
        self.world.bodies.get(self.world.colliders.get(collider)?.parent()?).filter(|body| body.is_dynamic())
    }

    pub fn velocity_of(&self, collider: ColliderHandle) -> Vector {
        self.loose(collider).map_or(Vector::zeros(), |body| self.frame.space.vector_in(body.linvel()))
    }

    pub fn change(&mut self, collider: ColliderHandle, change: impl FnOnce(&mut RigidBody)) {
        let parent = self.world.colliders.get(collider).and_then(|collider| collider.parent());
        parent.and_then(|body| self.world.bodies.get_mut(body)).into_iter().next().map(change).unwrap_or_default();
    }

    pub fn set_velocity(&mut self, collider: ColliderHandle, velocity: Vector) {
        let velocity = self.frame.space.vector_out(velocity);
        self.change(collider, |body| body.set_linvel(velocity, true));
    }
}
