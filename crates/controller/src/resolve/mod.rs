//! The resolve stage: turns the solver's result into the character's next state.

mod envelope;
mod landing;

use envelope::Envelope;
use landing::Landing;
use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle};
use surefoot_physics::half_planes::{HalfPlane, nearest_within};
use surefoot_physics::workarounds::has_lost_contact;
use surefoot_physics::{Vector, WorldVector};

use super::choose::obstacles::Barrier;
use super::choose::{Plan, SupportMode, jam};
use super::moves::MoveContext;
use super::sense::feet::Feet;
use super::sense::scan::{BodyType, Motion};
use super::sense::support::{SupportCache, joined_bodies};
use super::sense::terrain::Terrain;
use super::state::State;
use super::tolerance::{ALLOWED_OVERLAP, LINEAR_SLOP, NEAR_DISTANCE, SEAM_TOLERANCE};
use super::{Character, Event, Footing};

/// The furthest that the body is pushed out from between closing walls, in metres beyond its own move. Raising it lets
/// that look like a teleport.
const MAX_DEPENETRATION: f32 = 0.5;

/// The displacement and the velocity that the solver gave the body.
#[derive(Clone, Copy)]
pub(super) struct SolverResult {
    pub travel: Vector,
    pub velocity: Vector,
}

impl SolverResult {
    pub fn read(world: &PhysicsWorld, body: RigidBodyHandle, plan: &Plan) -> Self {
        let travel = plan.velocity * plan.dt;
        let mut near = plan.barriers.iter().filter(|barrier| barrier.gap_after(travel, plan.dt) < NEAR_DISTANCE);
        // In the air against immovable obstacles alone, the exact result is known, and the solver's is only
        // approximate.
        if !plan.is_standing()
            && plan.barriers.iter().any(|barrier| barrier.is_hit)
            && near.all(|barrier| !barrier.body_type.is_dynamic())
            && !is_jointed(world, body)
        {
            return Self { travel, velocity: plan.velocity };
        }
        let (body, frame) = (&world.bodies[body], plan.frame);
        Self { travel: frame.point_in(body.translation()).coords, velocity: frame.space.vector_in(body.linvel()) }
    }
}

pub(super) struct Outcome {
    pub feet: WorldVector,
    pub state: State,
    pub footing: Footing,
    pub support_cache: SupportCache,
    pub landing: Option<Event>,
}

impl Character {
    pub(super) fn resolve(&self, world: &PhysicsWorld, plan: &Plan, solved: SolverResult) -> Outcome {
        let (mut travel, mut velocity) = (solved.travel, plan.end_velocity + (solved.velocity - plan.velocity));
        let envelope = self.envelope(world, plan, depenetrate(plan, travel));
        let is_jointed = is_jointed(world, self.body);
        // A jointed body must keep up with what it hangs on, so only its velocity is limited.
        if !is_jointed {
            let correction = world.integration_parameters.normalized_max_corrective_velocity;
            travel = envelope.including(plan.velocity).loosened(correction).clamp(travel / plan.dt) * plan.dt;
            travel = if (travel - solved.travel).norm() > LINEAR_SLOP { travel } else { solved.travel };
        }
        let is_touching = |it: &&Barrier| it.is_hit && it.body_type.is_dynamic() && it.gap.abs() < LINEAR_SLOP;
        for it in plan.barriers.iter().filter(is_touching) {
            if has_lost_contact(world, self.collider, it.id.collider) {
                // A slight overlap is kept, so that the contact is found in the next step.
                travel -= it.normal * (it.gap_after(travel, plan.dt) + ALLOWED_OVERLAP).min(0.0);
            }
        }
        travel = depenetrate(plan, travel);
        let is_stop =
            |it: &&Barrier| it.is_hit && !it.body_type.is_dynamic() && it.gap_after(travel, plan.dt) < LINEAR_SLOP;
        velocity = envelope::clip(velocity, plan.barriers.iter().filter(is_stop).map(|it| (it.normal, it.velocity)));
        velocity = if is_jointed {
            envelope.clamp_jointed(velocity, plan.end_velocity, plan.dt)
        } else {
            envelope.clamp(velocity)
        };
        let blocked_side = self.state.blocked_side.or_else(|| jam::pinned_by_blow(plan, solved.travel, travel));
        self.finish_step(world, plan, travel, State { velocity, blocked_side, ..self.state })
    }

    /// The outcome of a step of zero length.
    pub(super) fn resolve_in_place(&self, world: &PhysicsWorld) -> Outcome {
        let surroundings = self.sense(world, self.feet, 0.0).without(self.state.moves.status().passes_through);
        let (mut plan, _) = self.plan(world, &surroundings, self.state, Default::default());
        // A body at rest lands on any floor that it touches, however fast that floor sinks.
        let is_at_rest = self.state.velocity == Vector::zeros();
        plan.end_velocity = if is_at_rest { -Vector::y() * f32::MAX.sqrt() } else { self.state.velocity };
        plan.frame = surroundings.frame;
        plan.support_mode = if plan.is_standing() { SupportMode::Standing } else { SupportMode::Airborne };
        self.finish_step(world, &plan, Vector::zeros(), self.state)
    }

    /// The velocities that the moves, the host's forces and the faces that were touched could have given the body.
    fn envelope(&self, world: &PhysicsWorld, plan: &Plan, travel: Vector) -> Envelope {
        let (body, space, run) = (&world.bodies[self.body], self.space, self.tuning.run_speed);
        let pull = space.vector_in(body.user_force() / self.tuning.mass + world.gravity * body.gravity_scale());
        let ground = self.state.ground_speed;
        let real_velocity = |barrier: &Barrier| {
            let body = barrier.body.and_then(|body| world.bodies.get(body)).filter(|body| body.is_dynamic());
            let velocity =
                body.map_or(barrier.velocity, |body| Motion::of(body, &plan.frame, plan.dt).at(barrier.point));
            if barrier.body_type.is_lighter_than(self.tuning.mass) {
                // Light junk can slow a character, but adds nothing of its own to a run or a jump.
                let max_rise = if plan.is_standing() { f32::MAX } else { barrier.root_rise.unwrap_or(0.0).max(0.0) };
                Vector::new(velocity.x.clamp(ground - run, ground + run), velocity.y.min(max_rise))
            } else {
                velocity
            }
        };
        let is_touched = |it: &Barrier, velocity| {
            let gaps = [it.velocity, velocity].map(|velocity| Barrier { velocity, ..*it }.gap_after(travel, plan.dt));
            gaps[0].min(gaps[1]) < ALLOWED_OVERLAP
        };
        let faces = plan.barriers.iter().map(|it| (it, real_velocity(it)));
        let faces =
            faces.filter(|(it, velocity)| is_touched(it, *velocity)).map(|(it, velocity)| (it.normal, velocity));
        let floors = plan.underfoot.iter().map(|it| (it.normal, Vector::y() * real_velocity(it).y));
        let run = [ground - run, ground + run];
        Envelope::new(plan.end_velocity, pull * plan.dt, run, &Vec::from_iter(faces.chain(floors)))
    }

    /// Snaps the feet to any floor that is within reach after `travel`, and reads the sensors there.
    fn finish_step(&self, world: &PhysicsWorld, plan: &Plan, travel: Vector, state: State) -> Outcome {
        let further = (state.velocity.norm() - self.state.velocity.norm()).max(0.0) * plan.dt;
        let surroundings = self.sense(world, plan.frame.point_out(travel.into()), further);
        let surroundings = surroundings.without(state.moves.status().passes_through);
        let terrain = Terrain::with_floors(&self.hull, &surroundings.solids, &plan.floors);
        let gravity = self.move_context(&state, Default::default(), world).gravity;
        let Landing { mut state, shift, take_off, event, .. } =
            Landing::find(world, &terrain, plan, travel, state, &self.tuning, gravity);

        let is_pressed = |other| {
            plan.support_mode == SupportMode::Braced
                || !plan.hooks_ran.is_set()
                || world.contact_pair(self.collider, other).is_some_and(|pair| pair.total_impulse_magnitude() > 0.0)
        };
        let feet = Feet::read(&terrain, shift, &state, &self.tuning, &is_pressed);
        let (take_off, footing) = (take_off.or(feet.take_off()), feet.footing());
        let context = self.move_context(&state, Default::default(), world);
        state
            .moves
            .end_step(&MoveContext { verdict: footing.verdict, found_by: footing.found_by, ..context }, take_off);
        state.air_time = if state.stance.is_grounded() { 0.0 } else { state.air_time + plan.dt };
        let has_waited = plan.support_mode == SupportMode::Landing && travel.y.abs() < LINEAR_SLOP;
        state.has_missed_floor = has_waited && !state.stance.is_grounded();
        let feet = surroundings.frame.point_out(shift.into());
        Outcome { feet, state, footing, support_cache: surroundings.support_cache, landing: event }
    }
}

fn is_jointed(world: &PhysicsWorld, body: RigidBodyHandle) -> bool {
    joined_bodies(world, body).next().is_some()
}

/// Returns `travel`, corrected so that it enters nothing immovable.
fn depenetrate(plan: &Plan, travel: Vector) -> Vector {
    let planes = |counts: fn(BodyType) -> bool| {
        let plane = |it: &Barrier| HalfPlane { normal: it.normal, offset: -it.gap_after(Vector::zeros(), plan.dt) };
        Vec::from_iter(plan.barriers.iter().chain(&plan.firm_floor).filter(|it| counts(it.body_type)).map(plane))
    };
    // When a lift leaves no room, it is the lift that passes through the body, never a wall.
    way_out(travel, &planes(|it| !it.is_dynamic()))
        .filter(|way_out| (way_out - travel).norm() < MAX_DEPENETRATION + travel.norm())
        .or_else(|| way_out(travel, &planes(|it| it == BodyType::Fixed)))
        .unwrap_or(travel)
}

/// The move nearest to `travel` that stays within `planes`.
fn way_out(travel: Vector, planes: &[HalfPlane]) -> Option<Vector> {
    let exact = nearest_within(travel, planes, LINEAR_SLOP / 10.0)?;
    if exact.norm() <= NEAR_DISTANCE {
        return Some(exact);
    }
    // In a slot that is slightly too narrow, the exact projection can be far away. A small overlap is better than that.
    let is_much_shorter = |rough: &Vector| rough.norm() + NEAR_DISTANCE < exact.norm();
    Some(nearest_within(travel, planes, SEAM_TOLERANCE).filter(is_much_shorter).unwrap_or(exact))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plane(x: f32, y: f32, offset: f32) -> HalfPlane {
        HalfPlane { normal: Vector::new(x, y).normalize(), offset }
    }

    #[test]
    fn a_body_stays_in_a_slot_that_is_too_narrow_by_a_hair() {
        let slot = [plane(1.0, 0.0, 0.0), plane(-1.0, 1e-5, 1.03e-4), plane(-0.55, -0.83, -0.33)];
        assert!(nearest_within(Vector::zeros(), &slot, LINEAR_SLOP / 10.0).unwrap().y > 0.39);
        assert_eq!(way_out(Vector::zeros(), &slot), Some(Vector::zeros()));
    }

    #[test]
    fn a_fast_fall_still_stops_at_the_point_of_a_narrow_v() {
        let v = [plane(1.0, 0.015, 0.0), plane(-1.0, 0.015, 0.0)];
        assert_eq!(way_out(Vector::y() * -0.25, &v), Some(Vector::zeros()));
    }
}
