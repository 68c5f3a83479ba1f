//! The physical world: fixed ground, junk and moving bodies, known by stable ids.

mod body;
mod body_view;
mod characters;
mod contacts;
mod energy;
mod fields;
mod hooks;
mod junk;
mod machines;
mod motion_clamp;
mod queries;
mod seams;
mod settling;
mod shape;
mod solver;
mod speculative;
mod touch;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use body::BodyKeys;
pub use body::{BodyDef, BodyKind, Material, TemplateId};
pub use body_view::Body;
pub(crate) use fields::{Field, FieldKind};
pub use junk::{JUNK_KINDS, JunkKind, Substance};
use rapier2d::prelude::*;
use seams::Seams;
use serde::Serialize;
use settling::Settling;
pub use shape::ShapeKeys;
pub use shape::{BodyShape, JUNK_CHAMFER};
pub(crate) use solver::CONTACT_SOFTNESS;
use surefoot_controller::Character;
use surefoot_physics::workarounds::CloneableWorld;
use surefoot_physics::{Point, Vector, to_rapier, workarounds};
use surefoot_time::Tick;
pub use touch::{Solid, Touch};

/// A collider's user data is its body's id, with this bit set if it is solid from above only.
const ONE_WAY_FLAG: u128 = 1 << 64;

/// Characters pass through each other, so that the cat is never in the way.
const CHARACTERS: Group = Group::GROUP_2;
/// The collision group that only fixed bodies are in.
const GROUND: Group = Group::GROUP_3;

/// Ids count up from 0 in the order in which bodies are added, and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct BodyId(pub u64);

impl BodyId {
    /// The id in a collider's user data. A character's collider gives an id that no body has.
    fn of(collider: &Collider) -> Self {
        Self(collider.user_data as u64)
    }

    /// The first of the ids that stand for templates. No body in a world has one.
    pub(crate) const FIRST_TEMPLATE: Self = Self(1 << 62);

    pub(crate) fn of_template(template: TemplateId) -> Self {
        Self(Self::FIRST_TEMPLATE.0 + template.0 as u64)
    }

    pub(crate) fn template(self) -> Option<TemplateId> {
        self.0.checked_sub(Self::FIRST_TEMPLATE.0).map(|index| TemplateId(index as usize))
    }
}

#[derive(Clone, Debug)]
struct Entry {
    def: Arc<BodyDef>,
    collider: ColliderHandle,
}

#[derive(Clone)]
pub struct World {
    pub physics: CloneableWorld,
    entries: BTreeMap<BodyId, Entry>,
    /// The bodies that are temporarily disabled.
    hidden: BTreeMap<BodyId, Entry>,
    belts: Arc<BTreeMap<BodyId, f32>>,
    /// The bodies that have a `remove_at`, each with the tick at which it is removed.
    scheduled_removals: Vec<(Tick, BodyId)>,
    settling: Settling,
    seams: Arc<Seams>,
    /// Collision exceptions: pairs of a moving body and junk that it is passing through.
    pub(crate) passing: BTreeSet<(BodyId, BodyId)>,
    /// The blocked moving bodies, each with the ticks of progress that it has just lost: 1, or 2 if it backed off.
    pub stalled: BTreeMap<BodyId, u64>,
    /// The water and the wind.
    fields: fields::Fields,
    /// The bodies that have been added from templates, until the parts are told of them.
    pub(crate) arrivals: Vec<BodyId>,
    /// The bodies that have been removed, until the parts are told of them.
    pub(crate) departures: Vec<(BodyId, ColliderHandle)>,
    workload: solver::Workload,
    reserves: energy::Reserves,
    /// Whether any body has been given a velocity since the last step.
    is_pushed: bool,
    /// Whether junk may come to rest.
    settles: bool,
    next_id: u64,
    /// The height below which an object is out of the world.
    pub(crate) kill_plane: f32,
}

/// Serialises only what the state's hash needs. The rest of rapier's state is acceleration structures that follow from
/// it.
impl Serialize for World {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self {
            physics,
            entries: _,
            hidden: _,
            belts: _,
            scheduled_removals,
            settling,
            seams: _,
            passing,
            stalled,
            // The zones set the fields, and the two lists are empty between ticks.
            fields: _,
            arrivals: _,
            departures: _,
            workload: _,
            reserves,
            is_pushed: _,
            settles: _,
            next_id,
            kill_plane: _,
        } = self;
        let bodies = self.bodies().map(|it| (it.id, it.collider.position(), it.velocity(), it.spin(), it.is_loose()));
        let loads = physics.contact_pairs().flat_map(|pair| pair.manifolds()).flat_map(|manifold| &manifold.points);
        let loads = loads.map(|point| (point.data.warmstart_impulse, point.data.warmstart_tangent_impulse));
        let joints = physics.impulse_joints.iter().map(|(_, joint)| joint.impulses);
        (
            Vec::from_iter(bodies),
            Vec::from_iter(loads),
            Vec::from_iter(joints),
            scheduled_removals,
            settling,
            passing,
            stalled,
            next_id,
            reserves,
        )
            .serialize(out)
    }
}

impl World {
    pub fn new(gravity: f32, kill_plane: f32, settles: bool) -> Self {
        let mut physics = solver::new_world(gravity);
        workarounds::prime_islands(&mut physics);
        Self {
            physics: CloneableWorld(physics),
            entries: BTreeMap::new(),
            hidden: BTreeMap::new(),
            belts: Arc::default(),
            scheduled_removals: Vec::new(),
            settling: Settling::default(),
            seams: Arc::default(),
            passing: BTreeSet::new(),
            stalled: BTreeMap::new(),
            fields: Default::default(),
            arrivals: Vec::new(),
            departures: Vec::new(),
            workload: Default::default(),
            reserves: Default::default(),
            is_pushed: false,
            settles,
            next_id: 0,
            kill_plane,
        }
    }

    pub fn add(&mut self, def: Arc<BodyDef>) -> BodyId {
        let id = BodyId(self.next_id);
        self.next_id += 1;
        let (builder, collider) = def.builders();
        self.scheduled_removals.extend(def.remove_at.map(|time| (time.tick(), id)));
        let settles = self.settles && def.kind == BodyKind::Junk;
        // Pieces at rest keep their contacts with each other.
        let pairs = if settles { ActiveCollisionTypes::FIXED_FIXED } else { ActiveCollisionTypes::empty() };
        let mut hooks = ActiveHooks::empty();
        let is_passable = def.material.one_way || def.kind == BodyKind::Moving;
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, def.material.one_way);
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, is_passable);
        self.workload.add(&def);
        let collider = collider
            .active_collision_types(ActiveCollisionTypes::default() | pairs)
            .active_hooks(hooks)
            .collision_groups(InteractionGroups::all().with_memberships(if def.kind == BodyKind::Fixed {
                Group::ALL
            } else {
                !GROUND
            }))
            .user_data(u128::from(id.0) | if def.material.one_way { ONE_WAY_FLAG } else { 0 });
        let (_, collider) = self.physics.insert(builder, collider);
        if settles {
            self.settling.add(&self.physics, collider, def.shape.radius());
        }
        self.arrivals.extend(def.created_from.map(|_| id));
        self.entries.insert(id, Entry { def, collider });
        id
    }

    /// The id that the next body to be added will have.
    pub(crate) fn next_id(&self) -> BodyId {
        BodyId(self.next_id)
    }

    /// Makes a body permanently static where it is.
    pub fn freeze(&mut self, id: BodyId) {
        if let Some(entry) = self.entries.get(&id) {
            self.settling.freeze(&mut self.physics, entry.collider);
        }
    }

    fn handle(&self, id: BodyId) -> Option<RigidBodyHandle> {
        self.physics.colliders[self.collider_of(id)?].parent()
    }

    pub fn set_velocity(&mut self, id: BodyId, velocity: Vector) {
        if let Some(entry) = self.entries.get(&id).filter(|entry| self.settling.is_resting(entry.collider)) {
            self.settling.wake_around(&mut self.physics, entry.collider);
        }
        if let Some(handle) = self.handle(id) {
            self.physics.bodies[handle].set_linvel(to_rapier(velocity), true);
            self.is_pushed |= velocity != Vector::zeros();
            self.reserves.clear(handle);
        }
    }

    /// Sets the angular velocity, in radians a second.
    pub(crate) fn set_spin(&mut self, id: BodyId, spin: f32) {
        self.handle(id).into_iter().for_each(|handle| self.physics.bodies[handle].set_angvel(spin, true));
    }

    /// Puts a body back where its scene places it, at rest.
    pub fn reset(&mut self, id: BodyId) {
        let Some(def) = self.body(id).map(|body| body.def.clone()) else { return };
        self.set_velocity(id, Vector::zeros());
        self.set_spin(id, 0.0);
        self.set_pose(id, Pose::new(to_rapier(def.at.coords), def.angle.to_radians()));
    }

    /// Teleports a body, and wakes the junk at both places. It keeps its velocity and its angle.
    pub(crate) fn move_to(&mut self, id: BodyId, at: Point) {
        self.wake_around(id);
        let Some(collider) = self.collider_of(id) else { return };
        self.forget_seams(id, collider);
        self.set_pose(id, Pose::from_parts(to_rapier(at.coords), self.physics.colliders[collider].rotation()));
        self.wake_near(collider);
    }

    pub(crate) fn set_pose(&mut self, id: BodyId, pose: Pose) {
        self.handle(id).into_iter().for_each(|handle| self.physics.bodies[handle].set_position(pose, true));
        let PhysicsWorld { bodies, colliders, .. } = &mut *self.physics;
        bodies.propagate_modified_body_positions_to_colliders(colliders);
    }

    /// Stops a body from ever resting, as a jointed body needs, and returns its rigid body.
    pub(crate) fn keep_awake(&mut self, id: BodyId) -> Option<RigidBodyHandle> {
        self.settling.forget(self.entries.get(&id)?.collider);
        self.handle(id)
    }

    pub fn remove(&mut self, id: BodyId) {
        let Some(Entry { collider, .. }) = self.entries.remove(&id).or_else(|| self.hidden.remove(&id)) else {
            return;
        };
        self.settling.wake_around(&mut self.physics, collider);
        self.settling.forget(collider);
        self.departures.push((id, collider));
        if self.belts.contains_key(&id) {
            Arc::make_mut(&mut self.belts).remove(&id);
        }
        match self.physics.colliders[collider].parent() {
            Some(body) => _ = self.physics.remove_body(body),
            None => _ = self.physics.remove_collider(collider),
        }
    }

    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        self.entries.iter().map(|(&id, entry)| self.view(id, entry))
    }

    /// The awake junk and moving bodies. Fixed and resting bodies cost nothing to skip.
    pub fn moving_bodies(&self) -> impl Iterator<Item = Body<'_>> {
        self.physics.active_bodies().filter_map(|(_, body)| self.body_of(*body.colliders().first()?))
    }

    pub fn body(&self, id: BodyId) -> Option<Body<'_>> {
        self.entries.get(&id).map(|entry| self.view(id, entry))
    }

    pub fn body_of(&self, collider: ColliderHandle) -> Option<Body<'_>> {
        self.body(BodyId::of(self.physics.colliders.get(collider)?))
    }

    /// Makes newly added bodies visible to queries without advancing time, and finds the seams between them.
    pub(crate) fn refresh(&mut self, characters: &[&Character]) {
        workarounds::show_to_queries(
            &mut self.physics,
            &hooks::Hooks { characters, seams: &self.seams, passing: &self.passing, belts: &self.belts },
        );
        self.seams = Seams::find(self).into();
    }

    /// Removes the bodies whose time is up or that have left the world.
    pub(crate) fn remove_expired(&mut self, tick: Tick) {
        let mut gone: Vec<_> =
            self.scheduled_removals.extract_if(.., |(due, _)| *due <= tick).map(|(_, id)| id).collect();
        if tick.0.is_multiple_of(30) {
            let has_fallen = |body: &Body| body.is_loose() && body.at().y + body.def.shape.radius() < self.kill_plane;
            gone.extend(self.moving_bodies().filter(has_fallen).map(|body| body.id));
        }
        gone.into_iter().for_each(|id| self.remove(id));
    }

    pub fn step(&mut self, characters: &[&Character]) {
        self.wake_slow_belts();
        if self.settles {
            self.settling.before_step(&mut self.physics);
        }
        self.apply_fields();
        let was_guarded = !self.is_plain_crowd();
        self.configure_solver(characters);
        let before = if self.is_plain_crowd() {
            was_guarded.then(|| speculative::clear(&mut self.physics));
            None
        } else {
            speculative::update(&mut self.physics);
            Some(energy::Snapshot::take(&self.physics, self.is_pushed))
        };
        self.is_pushed = false;
        self.physics.step_with_events(
            &hooks::Hooks { characters, seams: &self.seams, passing: &self.passing, belts: &self.belts },
            &(),
        );
        match before {
            Some(before) => before.enforce(&mut self.reserves, &mut self.physics, &self.belts),
            None => self.reserves = Default::default(),
        }
    }
}
