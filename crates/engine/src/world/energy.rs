//! The rule that keeps junk from being flung: a body gains energy in a step only from what it is connected to.
//!
//! A solver that cannot satisfy its constraints, as in a jam, builds up impulses without limit and then releases them.
//! So after each step every fast body has to account for the energy that it has gained. It may have come from:
//!
//! - a lift, a belt or a motor, which speeds up only what is slower than itself;
//! - a spring joint that has relaxed, or water or wind;
//! - itself or other bodies, if they have lately lost as much, each joule of which can be spent once.
//!
//! What is not accounted for is taken off the change that the solver made to the body's velocity. A body that
//! the solver has moved much further than its speed allows is held back as well.

use std::collections::BTreeMap;
use std::ops::Range;

use nalgebra::Vector3;
use rapier2d::prelude::{
    ColliderHandle, ImpulseJoint, JointAxis, PhysicsWorld, Pose, RigidBody, RigidBodyHandle, Vector,
};
use surefoot_physics::other_collider;
use surefoot_time::DT;

use super::{BodyId, motion_clamp};

/// Bodies slower than this many metres a second are not audited. Lowering it audits settling heaps, which costs time.
const MIN_AUDITED_SPEED: f32 = 1.0;

/// Sleeping bodies are recorded only while a lift moves, or junk is faster than this many metres a second. Lowering it
/// costs time, and raising it leaves more struck bodies unaudited.
const STRIKE_SPEED: f32 = 3.0;

/// Joules a kilogram that a body may gain in a step from rounding. Lowering it audits more bodies, and raising it lets
/// more energy leak in.
const ROUNDING: f32 = 0.02;

/// The fraction of a body's lost energy that is still available a step later, since contacts and joints spring back.
/// Lowering it deadens rebounds, and raising it lets old losses pay for a fling.
const RECOVERABLE_FRACTION: f32 = 0.9;

/// Metres that a body may travel in a step beyond what its speed allows, as an overlap or a joint is corrected.
/// Lowering it slows those corrections, and raising it lets bodies jump visibly.
const MAX_CORRECTION: f32 = 0.1;

/// The most bodies that are searched for the source of a gain. A step's impulses reach far fewer. Raising it costs time
/// in heaps.
const MAX_SEARCHED: usize = 100;

/// A body's velocity, and its spin times its radius of gyration. Half the squared norm is the kinetic energy a
/// kilogram.
type Motion = Vector3<f32>;

fn gyration(body: &RigidBody) -> f32 {
    let own = &body.mass_properties().local_mprops;
    (own.inv_mass / own.inv_principal_inertia.max(f32::MIN_POSITIVE)).sqrt()
}

/// The joules that each awake body has lately lost and that no other has gained, by the index of its handle.
#[derive(Clone, Default, serde::Serialize)]
pub(super) struct Reserves(Vec<f32>);

impl Reserves {
    /// A body that is given a new velocity, as by a spring, has already had the rebound from its last impact.
    pub fn clear(&mut self, body: RigidBodyHandle) {
        self.0.get_mut(slot(body)).into_iter().for_each(|reserve| *reserve = 0.0);
    }
}

/// The state before the step of each body that may move, by the index of its handle.
pub(super) struct Snapshot(Vec<Option<Before>>);

#[derive(Clone, Copy)]
struct Before {
    pose: Pose,
    velocity: Vector,
    spin: f32,
}

/// What a step did to one body, for each kilogram of it.
struct Change {
    start: Motion,
    change: Motion,
    /// The part of `change` that is due to gravity, water and wind.
    pull: Motion,
    /// The work that they did.
    fall: f32,
}

impl Change {
    fn of(body: &RigidBody, before: &Before, physics: &PhysicsWorld) -> Self {
        let (gravity, radius) = (physics.gravity * body.gravity_scale(), gyration(body));
        let motion = |velocity: Vector, spin: f32| Motion::new(velocity.x, velocity.y, spin * radius);
        let start = motion(before.velocity, before.spin);
        let inverse_mass = body.mass_properties().local_mprops.inv_mass;
        let pull = gravity + body.user_force() * inverse_mass;
        let turning = body.user_torque() * inverse_mass * (before.spin + body.angvel()) / 2.0 * DT;
        let fall = pull.dot(body.center_of_mass() - before.pose * body.local_center_of_mass()) + turning;
        Self { start, change: motion(body.linvel(), body.angvel()) - start, pull: motion(pull * DT, 0.0), fall }
    }

    fn gain(&self) -> f32 {
        self.change.dot(&(self.start + self.change / 2.0)) - self.fall
    }

    /// An upper bound on the work of a machine at speed `drive`: that speed times the impulse that it gives.
    fn machine_work(&self, drive: f32) -> f32 {
        drive * (self.change - self.pull).norm()
    }

    /// The motion that keeps as much of the change as it can while gaining at most `allowed`, or else the one that
    /// gains least.
    fn limited(&self, drive: f32, allowed: f32) -> Motion {
        // For a fraction t of the change, the excess energy is a t² + b t + c.
        let holding_up = drive * self.pull.norm();
        let a = self.change.norm_squared() / 2.0;
        let b = self.start.dot(&self.change) - (self.machine_work(drive) - holding_up);
        let c = -self.fall - holding_up - allowed;
        let fraction = ((b * b - 4.0 * a * c).max(0.0).sqrt() - b) / (2.0 * a).max(f32::MIN_POSITIVE);
        self.start + self.change * fraction.clamp(0.0, 1.0)
    }
}

fn slot(body: RigidBodyHandle) -> usize {
    body.into_raw_parts().0 as usize
}

impl Snapshot {
    /// `is_pushed` says that a body has just been given a velocity. rapier lists it as active only after the step.
    pub fn take(physics: &PhysicsWorld, is_pushed: bool) -> Self {
        let mut all = Vec::new();
        let note = |(handle, body): (RigidBodyHandle, &RigidBody)| {
            if all.len() <= slot(handle) {
                all.resize(slot(handle) + 1, None);
            }
            all[slot(handle)] = Some(Before { pose: *body.position(), velocity: body.linvel(), spin: body.angvel() });
        };
        // A lift's force has no limit, so even a slow one can shoot a sleeping body out of a wedge.
        let can_strike = |body: &RigidBody| match body.is_kinematic() {
            true => body.is_moving(),
            false => !body.is_rotation_locked() && body.linvel().length() > STRIKE_SPEED,
        };
        if is_pushed || physics.active_bodies().any(|(_, body)| can_strike(body)) {
            physics.bodies.iter().for_each(note);
        } else {
            physics.active_bodies().for_each(note);
        }
        Self(all)
    }

    /// Returns `None` for a body that was added or woken in a step in which nothing could strike it. Such a body is not
    /// audited.
    fn before(&self, body: RigidBodyHandle) -> Option<&Before> {
        self.0.get(slot(body))?.as_ref()
    }

    /// Removes any energy that the step created from nothing.
    pub fn enforce(self, reserves: &mut Reserves, physics: &mut PhysicsWorld, belts: &BTreeMap<BodyId, f32>) {
        let (old, mut gainers) = (std::mem::replace(&mut reserves.0, vec![0.0; self.0.len()]), Vec::new());
        let mut travellers = Vec::new();
        for (handle, body) in physics.active_bodies().filter(|(_, body)| body.is_dynamic()) {
            let Some(before) = self.before(handle) else { continue };
            let change = Change::of(body, before, physics);
            let travel = body.center_of_mass().distance(before.pose * body.local_center_of_mass());
            let turn = (body.rotation().cos() - before.pose.rotation.cos()).abs()
                + (body.rotation().sin() - before.pose.rotation.sin()).abs();
            let swing = turn * body.mass_properties().max_extent();
            travellers.extend((travel + swing > MAX_CORRECTION).then_some((handle, travel)));
            let (gain, kept) =
                (change.gain(), old.get(slot(handle)).map_or(0.0, |reserve| reserve * RECOVERABLE_FRACTION));
            let springs: f32 =
                physics.impulse_joints_with(handle).map(|joint| self.spring_work(joint.3, physics)).sum();
            reserves.0[slot(handle)] = kept + springs + (-gain).max(0.0) * body.mass();
            if gain > ROUNDING && (change.start + change.change).norm_squared() > MIN_AUDITED_SPEED * MIN_AUDITED_SPEED
            {
                gainers.push((handle, change));
            }
        }
        let mut graph = ContactGraph::new(physics, belts);
        let audit = |(handle, change): (_, Change)| Some((handle, self.audit(handle, &change, reserves, &mut graph)?));
        for (handle, motion) in Vec::from_iter(gainers.into_iter().filter_map(audit)) {
            let body = &mut physics.bodies[handle];
            body.set_linvel(Vector::new(motion.x, motion.y), false);
            body.set_angvel(motion.z / gyration(body).max(f32::MIN_POSITIVE), false);
        }
        self.limit_travel(travellers, physics);
    }

    fn limit_travel(&self, bodies: Vec<(RigidBodyHandle, f32)>, physics: &mut PhysicsWorld) {
        for (handle, travel) in bodies {
            let (body, Some(before)) = (&mut physics.bodies[handle], self.before(handle)) else { continue };
            let allowed = body.linvel().length().max(before.velocity.length()) * DT + MAX_CORRECTION;
            if travel > allowed {
                // Part of the way is kept, so that a large error is still corrected over several steps.
                let translation = before.pose.translation.lerp(body.translation(), allowed / travel);
                body.set_translation(translation, false);
                physics.bodies.propagate_modified_body_positions_to_colliders(&mut physics.colliders);
            }
            if travel > before.velocity.length() * DT + MAX_CORRECTION {
                motion_clamp::clamp_translation(physics, handle, before.pose);
            }
            motion_clamp::clamp_depth(physics, handle, before.pose);
        }
    }

    /// Searches for the source of a gain, nearest body first. Returns a reduced motion if the gain is not fully
    /// accounted for.
    fn audit(
        &self,
        gainer: RigidBodyHandle,
        change: &Change,
        reserves: &mut Reserves,
        graph: &mut ContactGraph,
    ) -> Option<Motion> {
        let mass = graph.physics.bodies[gainer].mass();
        let (mut paid, mut drive) = (ROUNDING, Drive::default());
        let mut next = 0;
        graph.start_search(gainer);
        while let Some(&handle) = graph.found.get(next).filter(|_| next < MAX_SEARCHED) {
            let reserve = self.before(handle).and(reserves.0.get_mut(slot(handle)))?;
            // The reserve comes first, so that most gains in a heap need no search at all.
            let owed = (change.gain() - change.machine_work(drive.speed()) - paid) * mass;
            if owed <= *reserve {
                *reserve -= owed.max(0.0);
                return None;
            }
            (paid, next) = (paid + std::mem::take(reserve) / mass, next + 1);
            graph.expand(handle, &mut drive);
        }
        (change.gain() > change.machine_work(drive.speed()) + paid).then(|| change.limited(drive.speed(), paid))
    }

    /// The joules that a spring joint has given up in the step.
    fn spring_work(&self, joint: &ImpulseJoint, physics: &PhysicsWorld) -> f32 {
        let Some(spring) = joint.data.motor(JointAxis::LinX).filter(|motor| motor.stiffness > 0.0) else { return 0.0 };
        let energy = |[first, second]: [Pose; 2]| {
            let length = (first * joint.data.local_anchor1()).distance(second * joint.data.local_anchor2());
            spring.stiffness * (length - spring.target_pos).powi(2) / 2.0
        };
        let ends = [joint.body1(), joint.body2()].map(|end| (end, *physics.bodies[end].position()));
        let before = ends.map(|(end, now)| self.before(end).map_or(now, |it| it.pose));
        (energy(before) - energy(ends.map(|(_, now)| now))).max(0.0)
    }
}

/// A breadth-first search over the bodies that touch. A heap's searches overlap, so each body's neighbours are kept.
struct ContactGraph<'a> {
    physics: &'a PhysicsWorld,
    belts: &'a BTreeMap<BodyId, f32>,
    /// By the index of each body's handle.
    nodes: Vec<Node>,
    neighbours: Vec<RigidBodyHandle>,
    /// The bodies that the present search has found, nearest first.
    found: Vec<RigidBodyHandle>,
    search: usize,
}

#[derive(Clone, Default)]
struct Node {
    /// The last search that found the body.
    search: usize,
    /// The body's part of `neighbours`, and the machines that it meets.
    links: Option<(Range<usize>, Drive)>,
}

impl<'a> ContactGraph<'a> {
    fn new(physics: &'a PhysicsWorld, belts: &'a BTreeMap<BodyId, f32>) -> Self {
        Self { physics, belts, nodes: Vec::new(), neighbours: Vec::new(), found: Vec::new(), search: 0 }
    }

    fn start_search(&mut self, from: RigidBodyHandle) {
        self.search += 1;
        self.found.clear();
        self.find(from);
    }

    fn find(&mut self, body: RigidBodyHandle) {
        if self.nodes.len() <= slot(body) {
            self.nodes.resize(slot(body) + 1, Node::default());
        }
        if std::mem::replace(&mut self.nodes[slot(body)].search, self.search) != self.search {
            self.found.push(body);
        }
    }

    /// Finds the neighbours of a body that has been found, and adds the machines that it meets to `drive`.
    fn expand(&mut self, body: RigidBodyHandle, drive: &mut Drive) {
        let Self { physics, belts, nodes, neighbours, .. } = self;
        let links = nodes[slot(body)].links.get_or_insert_with(|| {
            let (first, mut own) = (neighbours.len(), Drive::default());
            own.meet_neighbours(body, physics, belts, |other| neighbours.push(other));
            (first..neighbours.len(), own)
        });
        let (range, own) = links.clone();
        *drive = Drive { surface: drive.surface.max(own.surface), motors: drive.motors + own.motors };
        range.for_each(|index| self.find(self.neighbours[index]));
    }
}

/// The speeds of the machines that a search has met, in metres a second.
#[derive(Clone, Copy, Default)]
struct Drive {
    /// The speed of the fastest lift or belt.
    surface: f32,
    /// The sum of all the motors' speeds, since one motor may ride on another.
    motors: f32,
}

impl Drive {
    fn speed(&self) -> f32 {
        self.surface + self.motors
    }

    /// Records the machines that a body is joined to or touches, and calls `visit` for each dynamic neighbour.
    fn meet_neighbours(
        &mut self,
        handle: RigidBodyHandle,
        physics: &PhysicsWorld,
        belts: &BTreeMap<BodyId, f32>,
        mut visit: impl FnMut(RigidBodyHandle),
    ) {
        let mut meet = |other: Option<RigidBodyHandle>, belt: f32| match other.map(|it| (it, &physics.bodies[it])) {
            Some((other, body)) if body.is_dynamic() => visit(other),
            Some((_, lift)) if lift.is_kinematic() => {
                let own = lift.linvel().length() + lift.angvel().abs() * radius(lift, physics);
                self.surface = self.surface.max(own + belt);
            }
            _ => self.surface = self.surface.max(belt),
        };
        for (first, second, _, joint) in physics.impulse_joints_with(handle) {
            meet(Some(if first == handle { second } else { first }), 0.0);
            // A motor is counted once, at the body that it turns.
            self.motors += if second == handle { motor_speed(joint, &physics.bodies[handle], physics) } else { 0.0 };
        }
        for &own in physics.bodies[handle].colliders() {
            for pair in physics.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact()) {
                let other = &physics.colliders[other_collider(pair, own)];
                meet(other.parent(), belts.get(&BodyId::of(other)).map_or(0.0, |speed| speed.abs()));
            }
        }
    }
}

/// The distance from a body's centre of mass to its furthest point.
fn radius(body: &RigidBody, physics: &PhysicsWorld) -> f32 {
    let reach = |&collider: &ColliderHandle| {
        let sphere = physics.colliders[collider].shape().compute_local_bounding_sphere();
        sphere.radius + sphere.center.distance(body.local_center_of_mass())
    };
    body.colliders().iter().map(reach).fold(0.0, f32::max)
}

/// The speed that a joint's motor asks of the furthest point of `body`.
fn motor_speed(joint: &ImpulseJoint, body: &RigidBody, physics: &PhysicsWorld) -> f32 {
    let [slide, turn] =
        [JointAxis::LinX, JointAxis::AngX].map(|axis| joint.data.motor(axis).map_or(0.0, |it| it.target_vel.abs()));
    let arm = || radius(body, physics) + joint.data.local_anchor2().distance(body.local_center_of_mass());
    slide + if turn > 0.0 { turn * arm() } else { 0.0 }
}
