//! The operations that parts need on bodies: hiding, parking, belts and collision filters.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, Group, InteractionGroups, QueryFilter, RigidBodyActivation,
    RigidBodyBuilder, RigidBodyType,
};
use surefoot_physics::{Vector, other_collider, to_rapier};

use super::{BodyDef, BodyId, CHARACTERS, GROUND, World};

/// An overlap under this many metres does not stop a body from reappearing. Raising it lets bodies reappear inside
/// junk.
const ALLOWED_OVERLAP: f32 = 0.02;
/// Seconds after which a parked body sleeps. Raising it keeps stopped lifts in the solver for longer.
const PARKED_SLEEP_TIME: f32 = 0.05;

/// Junk is kept awake on belts slower than this many metres a second. Lowering it lets junk fall asleep on a running
/// belt.
const SLOW_BELT_SPEED: f32 = 0.5;

impl World {
    pub(crate) fn wake_around(&mut self, id: BodyId) {
        let Some(collider) = self.entries.get(&id).map(|entry| entry.collider) else { return };
        self.settling.wake_around(&mut self.physics, collider);
        let pairs = self.physics.contact_pairs_with(collider).flat_map(|pair| [pair.collider1, pair.collider2]);
        for body in pairs.filter_map(|it| self.physics.colliders.get(it)?.parent()).collect::<Vec<_>>() {
            self.physics.bodies[body].wake_up(true);
        }
    }

    /// Disables a body, so that `bring_back` can restore it in the same place.
    pub(crate) fn hide(&mut self, id: BodyId) {
        self.wake_around(id);
        let Some(entry) = self.entries.remove(&id) else { return };
        self.enable(entry.collider, false);
        self.hidden.insert(id, entry);
    }

    /// Restores a hidden body, unless junk or a character is in its way. Returns whether the body is present now.
    pub(crate) fn bring_back(&mut self, id: BodyId) -> bool {
        let Some(entry) = self.hidden.get(&id).cloned() else { return true };
        let is_in_the_way =
            |it: &super::Touch| it.gap < -ALLOWED_OVERLAP && it.other.body.is_none_or(|body| body.can_move());
        if !entry.def.material.one_way && self.touches(entry.collider, 0.0).iter().any(is_in_the_way) {
            return false;
        }
        self.enable(entry.collider, true);
        self.entries.extend(self.hidden.remove_entry(&id));
        self.wake_near(entry.collider);
        true
    }

    /// Wakes the junk round a body that has no contacts yet. It may be a spring or a belt under that junk.
    pub(super) fn wake_near(&mut self, collider: ColliderHandle) {
        let bounds = self.physics.colliders[collider].compute_aabb().loosened(ALLOWED_OVERLAP);
        self.settling.wake_within(&mut self.physics, bounds);
        let near = self.physics.intersect_aabb_conservative(bounds, QueryFilter::only_dynamic());
        for body in Vec::from_iter(near.filter_map(|(_, it)| it.parent())) {
            self.physics.bodies[body].wake_up(true);
        }
    }

    /// Adds a body while the scene runs.
    pub(crate) fn create(&mut self, def: BodyDef) -> BodyId {
        let id = self.add(def.into());
        self.wake_near(self.entries[&id].collider);
        id
    }

    /// Lets a moving body be given a velocity, even if it has been still or parked so far.
    pub(crate) fn set_in_motion(&mut self, id: BodyId) {
        let Some((collider, handle)) = self.collider_of(id).zip(self.handle(id)) else { return };
        self.forget_seams(id, collider);
        if self.physics.bodies[handle].is_fixed() {
            self.physics.bodies[handle].set_body_type(RigidBodyType::KinematicVelocityBased, true);
            self.wake_around(id);
        }
        *self.physics.bodies[handle].activation_mut() = RigidBodyActivation::cannot_sleep();
    }

    /// A body's position, even if the body is hidden.
    pub(crate) fn position_of(&self, id: BodyId) -> Option<surefoot_physics::Point> {
        Some(surefoot_physics::from_rapier(self.physics.colliders[self.collider_of(id)?].translation()).into())
    }

    /// A body's definition, even if the body is hidden.
    pub(crate) fn def_of(&self, id: BodyId) -> Option<&BodyDef> {
        self.entries.get(&id).or(self.hidden.get(&id)).map(|entry| &*entry.def)
    }

    fn enable(&mut self, collider: ColliderHandle, is_enabled: bool) {
        self.physics.colliders[collider].set_enabled(is_enabled);
        let body = self.physics.colliders[collider].parent();
        body.into_iter().for_each(|body| self.physics.bodies[body].set_enabled(is_enabled));
    }

    /// Parks or unparks a moving body. A parked body may sleep, so that it costs no time.
    pub fn park(&mut self, id: BodyId, is_parked: bool) {
        if !is_parked {
            self.wake_around(id);
        }
        let Some(body) = self.handle(id).map(|body| &mut self.physics.bodies[body]) else { return };
        let may_sleep = is_parked && body.angvel() == 0.0;
        body.set_linvel(to_rapier(Vector::zeros()), true);
        body.wake_up(true);
        *body.activation_mut() =
            if may_sleep { RigidBodyActivation::active() } else { RigidBodyActivation::cannot_sleep() };
        body.activation_mut().time_until_sleep = PARKED_SLEEP_TIME;
    }

    /// Makes a body's top drag junk to the right at `speed`.
    pub fn set_belt(&mut self, id: BodyId, speed: f32) {
        let Some(entry) = self.entries.get(&id).or(self.hidden.get(&id)) else { return };
        let collider = &mut self.physics.colliders[entry.collider];
        collider.set_active_hooks(collider.active_hooks() | ActiveHooks::MODIFY_SOLVER_CONTACTS);
        std::sync::Arc::make_mut(&mut self.belts).insert(id, speed);
        self.wake_around(id);
    }

    /// The speed to the right of the belt that a character stands on, or 0.
    pub(crate) fn belt_under(&self, character: &surefoot_controller::Character) -> f32 {
        let floor = character.footing().support.and_then(|floor| self.body_of(floor));
        floor.and_then(|floor| self.belts.get(&floor.id)).copied().unwrap_or(0.0)
    }

    /// Keeps junk awake on belts that are so slow that it would seem to be at rest.
    pub(super) fn wake_slow_belts(&mut self) {
        let is_slow = |speed: f32| speed != 0.0 && speed.abs() < SLOW_BELT_SPEED;
        for (&id, _) in self.belts.clone().iter().filter(|(_, speed)| is_slow(**speed)) {
            self.wake_around(id);
        }
    }

    /// A body's collider, even if the body is hidden.
    pub fn collider_of(&self, id: BodyId) -> Option<ColliderHandle> {
        self.entries.get(&id).or(self.hidden.get(&id)).map(|entry| entry.collider)
    }

    pub(crate) fn let_characters_through(&mut self, collider: ColliderHandle) {
        self.physics.colliders[collider]
            .set_collision_groups(InteractionGroups::all().with_memberships(!GROUND).with_filter(!CHARACTERS));
    }

    /// Makes a body collide only with fixed ground, or with nothing at all if it starts inside fixed ground.
    pub(crate) fn collide_with_ground_only(&mut self, id: BodyId) {
        let Some(collider) = self.collider_of(id) else { return };
        let is_buried = self
            .touches(collider, 0.0)
            .iter()
            .any(|it| it.gap < 0.0 && it.other.body.is_some_and(|body| body.is_fixed()));
        self.physics.colliders[collider].set_collision_groups(
            InteractionGroups::all().with_memberships(!GROUND).with_filter(if is_buried {
                Group::NONE
            } else {
                GROUND
            }),
        );
    }

    /// Adds a box that collides with nothing, and that only a query without collision groups finds.
    pub(crate) fn add_marker(&mut self, pose: &nalgebra::Isometry2<f32>, size: Vector) -> ColliderHandle {
        let marker = ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0)
            .sensor(true)
            .collision_groups(InteractionGroups::none());
        self.physics.insert_collider(marker.position(pose_of(pose)).user_data(u64::MAX.into()), None)
    }

    /// Puts a marker at `pose`, from where it moves at `velocity`.
    pub(crate) fn move_marker(&mut self, marker: ColliderHandle, pose: &nalgebra::Isometry2<f32>, velocity: Vector) {
        let physics = &mut *self.physics;
        let body = physics.colliders[marker].parent().unwrap_or_else(|| {
            let body = physics.insert_body(RigidBodyBuilder::kinematic_velocity_based().pose(pose_of(pose)));
            physics.colliders.set_parent(marker, Some(body), &mut physics.bodies);
            body
        });
        physics.bodies[body].set_position(pose_of(pose), true);
        physics.bodies[body].set_linvel(to_rapier(velocity), true);
        physics.colliders[marker].set_position(pose_of(pose));
    }

    pub(crate) fn remove_marker(&mut self, marker: ColliderHandle) {
        match self.physics.colliders[marker].parent() {
            Some(body) => _ = self.physics.remove_body(body),
            None => _ = self.physics.remove_collider(marker),
        }
    }

    /// The bounding box of each character, lift and piece of junk that is awake.
    pub(crate) fn awake_bounds(&self) -> impl Iterator<Item = [surefoot_physics::Point; 2]> {
        // The broad phase has the boxes already, if a little too large.
        let (tree, colliders) =
            (self.physics.query_pipeline().bvh, self.physics.active_bodies().flat_map(|(_, body)| body.colliders()));
        let boxes = colliders.filter_map(|collider| Some(tree.leaf_node(collider.into_raw_parts().0)?.aabb()));
        boxes.map(|bounds| [bounds.mins, bounds.maxs].map(|corner| surefoot_physics::from_rapier(corner).into()))
    }

    /// The bodies that share a contact pair with `collider`. It is cheap, but they may not actually touch.
    pub fn neighbours(&self, collider: ColliderHandle) -> impl Iterator<Item = BodyId> {
        let pairs = self.physics.contact_pairs_with(collider);
        let others = pairs.map(move |pair| other_collider(pair, collider));
        others.filter_map(|other| self.physics.colliders.get(other)).map(BodyId::of)
    }
}

pub(super) fn pose_of(pose: &nalgebra::Isometry2<f32>) -> rapier2d::prelude::Pose {
    let turn = rapier2d::math::Rotation::from_cos_sin_unchecked(pose.rotation.re, pose.rotation.im);
    rapier2d::prelude::Pose::from_parts(to_rapier(pose.translation.vector), turn)
}
