//! The two calls that bracket a physics step, and all that they read from and write to rapier.

use rapier2d::prelude::{LockedAxes, PhysicsWorld};

use super::fitting::lift_speed_limit;
use super::landing::keep_out;
use super::moves::{Exertion, Move, Moves, Senses};
use super::plan::{Plan, Setting};
use super::reach::Reach;
use super::stance::{Stance, Support};
use super::support::Trails;
use super::survey::{Piece, Surveyor};
use super::terrain::Terrain;
use super::{Actions, Character, Event, Intent, JumpKind};
use crate::physics::{Frame, Vector};

/// Contacts are sought this far beyond the body's own move, to catch what is coming at it.
const LOOKOUT: f32 = 0.3;
/// Extra solver passes during a push. With too few, the far end of a row springs off.
const PUSH_PASSES: usize = 8;

impl Character {
    /// Acts on `intent`. Call it once before each step of the world, after moving any platforms.
    pub fn before_step(&mut self, world: &mut PhysicsWorld, intent: Intent) {
        self.before_step_with(world, intent, Actions::default());
    }

    /// The same, for a character that climbs, grabs or dashes.
    pub fn before_step_with(&mut self, world: &mut PhysicsWorld, intent: Intent, actions: Actions) {
        let dt = world.integration_parameters.dt;
        if !(dt > 0.0 && world.bodies.contains(self.body)) {
            return;
        }
        self.catch_up(world);
        lift_speed_limit(world, self.space);
        self.turn_to_gravity(world);
        self.grow(world);
        let frame = Frame { space: self.space, origin: self.feet };
        let is_steered = !intent.run.is_nan() && self.moves.run.locked_for == 0.0;
        let intent = Intent { run: if is_steered { intent.run.clamp(-1.0, 1.0) } else { 0.0 }, ..intent };
        let (wants, gravity) = ((intent, actions), self.gravity(world));
        self.with_reach(world, frame, wants, |moves, senses, reach, _| {
            moves.each_mut().for_each(|it| it.look(senses, reach))
        });
        // A climber has moved along the rope.
        let frame = Frame { origin: world.bodies[self.body].translation(), ..frame };
        let (mut moves, mut events) = (self.moves, std::mem::take(&mut self.events));
        if let Some(launch) = moves.start(&self.senses(wants, gravity, dt), &mut events) {
            (self.velocity, self.ground_speed) = (launch.velocity, launch.ground_speed);
            self.base_speed.take_if(|_| matches!(launch.jump, Some(JumpKind::Wall | JumpKind::Climb)));
            self.stance = if launch.keeps_feet { self.stance } else { Stance::Airborne };
        }
        (self.moves, self.events) = (moves, events);
        let (pieces, _) = self.survey(world, frame);
        let (mut plan, stance, moves) = self.plan_step(wants, self.setting(world, &pieces, frame));
        (self.stance, self.moves, self.ground_speed) = (stance, moves, plan.ground_speed);
        self.with_reach(world, plan.frame, wants, |moves, senses, reach, events| {
            for Exertion { push, load } in
                moves.each_mut().map(|it| it.act(&Senses { planned: plan.velocity, ..*senses }, reach, events))
            {
                plan.exertion = Exertion { push: plan.exertion.push + push, load: plan.exertion.load + load };
            }
        });
        self.hand_over(world, &plan);
        self.recoil.before_step(world, self.space, plan.push.unwrap_or(0.0) * self.tuning.mass);
        self.plan = Some(plan);
    }

    fn with_reach(
        &mut self,
        world: &mut PhysicsWorld,
        frame: Frame,
        wants: (Intent, Actions),
        work: impl FnOnce(&mut Moves, &Senses, &mut Reach, &mut Vec<Event>),
    ) {
        let (mut moves, mut surfaces, mut events) =
            (self.moves, std::mem::take(&mut self.surfaces), std::mem::take(&mut self.events));
        let senses = self.senses(wants, self.gravity(world), world.integration_parameters.dt);
        let floor = self.stance.support().and_then(|support| support.body);
        let mut reach = Reach {
            world,
            frame,
            hull: &self.hull,
            surfaces: &mut surfaces,
            trails: &self.trails,
            body: self.body,
            collider: self.collider,
            floor,
        };
        work(&mut moves, &senses, &mut reach, &mut events);
        (self.moves, self.surfaces, self.events) = (moves, surfaces, events);
    }

    /// Reads the result of the step, and returns what happened during it.
    pub fn after_step(&mut self, world: &mut PhysicsWorld) -> Vec<Event> {
        if let (Some(plan), Some(body)) = (self.plan.take(), world.bodies.get(self.body)) {
            self.check_hooks(world, &plan);
            let solved = (plan.frame.point_in(body.translation()).coords, self.space.vector_in(body.linvel()));
            // Against immovable things alone the exact answer is known, and the solver's is only near it.
            let (travel, velocity) =
                if plan.meets_only_the_immovable() { (plan.velocity * plan.dt, plan.velocity) } else { solved };
            let travel = keep_out(&plan, travel);
            let gave = plan.push.map_or(0.0, |_| (plan.velocity.x - velocity.x) * self.tuning.mass);
            let recoil = self.recoil.after_step(world, self.space, gave + plan.exertion.push);
            self.absorb(&plan, travel, velocity + Vector::x() * plan.push.map_or(0.0, |_| recoil));
            self.conclude(world, &plan, travel, plan.braced);
        }
        std::mem::take(&mut self.events)
    }

    fn check_hooks(&mut self, world: &PhysicsWorld, plan: &Plan) {
        if plan.is_handed_over.is_raised() {
            self.is_unhooked = false;
        } else if !self.is_unhooked && world.contact_pairs_with(self.collider).any(|pair| pair.has_any_active_contact())
        {
            self.is_unhooked = true;
            self.events.push(Event::SteppedWithoutHooks);
        }
    }

    /// Takes in what the host has done to the body since the last step. Returns the change in its velocity.
    pub(super) fn catch_up(&mut self, world: &PhysicsWorld) -> Vector {
        let (Some(body), before) = (world.bodies.get(self.body), self.velocity) else { return Vector::zeros() };
        self.feet = body.translation();
        self.take_kick(self.space.vector_in(body.linvel()) - before);
        self.velocity - before
    }

    /// Finds the ground without stepping, so that a character just placed can jump at once.
    ///
    /// rapier's queries see only colliders that have been through a step; one of zero length will do.
    pub fn find_ground(&mut self, world: &mut PhysicsWorld) {
        if !world.bodies.contains(self.body) {
            return;
        }
        self.catch_up(world);
        let frame = Frame { space: self.space, origin: self.feet };
        let (pieces, _) = self.survey(world, frame);
        let (mut plan, ..) = self.plan_step(Default::default(), self.setting(world, &pieces, frame));
        // Placed at rest on a moving floor means at rest with it, and is no landing.
        let at_rest = self.velocity == Vector::zeros();
        plan.end_velocity = if at_rest { -Vector::y() * f32::MAX.sqrt() } else { self.velocity };
        (plan.frame, plan.landing) = (frame, false);
        self.conclude(world, &plan, Vector::zeros(), true);
        if let Some(support) = self.stance.support().filter(|_| at_rest) {
            self.stance = Stance::Standing(Support { momentum: self.velocity.y, ..support });
            self.ground_speed = 0.0;
        }
        self.events.clear();
    }

    fn conclude(&mut self, world: &mut PhysicsWorld, plan: &Plan, travel: Vector, weight_is_borne: bool) {
        let frame = Frame { origin: plan.frame.point_out(travel.into()), ..plan.frame };
        let (pieces, trails) = self.survey(world, frame);
        self.trails = trails;
        let hull = self.hull.clone();
        let terrain = Terrain::with_floors(&hull, &pieces, &plan.floors);
        let shift = self.land(plan, travel, &terrain, self.gravity(world));
        let own = self.collider;
        let pressed = |other| {
            weight_is_borne || world.contact_pair(own, other).is_some_and(|pair| pair.total_impulse_magnitude() > 0.0)
        };
        self.sense(&terrain, shift, pressed);
        let (mut moves, senses) = (self.moves, self.senses(Default::default(), self.gravity(world), plan.dt));
        moves.each_mut().for_each(|it| it.observe(&senses));
        self.moves = moves;
        self.air_time = if self.stance.is_grounded() { 0.0 } else { self.air_time + plan.dt };
        self.feet = frame.point_out(shift.into());
        self.write_state(world);
    }

    pub(super) fn write_state(&mut self, world: &mut PhysicsWorld) {
        let Some(body) = world.bodies.get_mut(self.body) else { return };
        body.set_translation(self.feet, true);
        body.set_linvel(self.space.vector_out(self.velocity), true);
        // rapier's own way to do this goes through every moved body, which a crowd would pay for many times over.
        for &handle in body.colliders() {
            let pose = body.position() * world.colliders[handle].position_wrt_parent().copied().unwrap_or_default();
            if pose != *world.colliders[handle].position() {
                world.colliders[handle].set_position(pose);
            }
        }
    }

    /// Takes in an impulse or velocity that the host gave the body between steps.
    pub(super) fn take_kick(&mut self, kick: Vector) {
        if kick.norm() < 1e-3 || !kick.iter().all(|part| part.is_finite()) {
            return;
        }
        self.velocity += kick;
        self.stance = self.stance.kicked(kick.y);
        self.moves.each_mut().for_each(Move::take_kick);
    }

    pub(super) fn senses(&self, (intent, actions): (Intent, Actions), gravity: f32, dt: f32) -> Senses<'_> {
        let Self { tuning, velocity, ground_speed, .. } = self;
        let (is_grounded, is_in_flight, verdict) =
            (self.stance.is_grounded(), self.moves.is_in_flight(), self.footing.verdict);
        Senses {
            intent,
            actions,
            facing: self.facing(),
            planned: *velocity,
            is_standing: self.stance.support().is_some(),
            has_footing: self.stance.is_on_ground(),
            carried_mass: self.moves.grab.carried_mass(),
            grip: self.stance.support().map_or(1.0, |support| self.surfaces.grip_of(support.collider)),
            offer: None,
            tuning,
            gravity,
            dt,
            velocity: *velocity,
            ground_speed: *ground_speed,
            is_grounded,
            is_in_flight,
            verdict,
            found_by: self.footing.found_by,
        }
    }

    fn hand_over(&self, world: &mut PhysicsWorld, plan: &Plan) {
        let up = self.space.direction_out(Vector::y());
        let mut locks = LockedAxes::ROTATION_LOCKED;
        locks.set(LockedAxes::TRANSLATION_LOCKED_Y, plan.braced && up.x == 0.0);
        locks.set(LockedAxes::TRANSLATION_LOCKED_X, plan.braced && up.y == 0.0);
        if let Some(body) = world.bodies.get_mut(self.body) {
            body.set_locked_axes(locks, true);
            body.set_additional_pgs_iterations(plan.push.map_or(0, |_| PUSH_PASSES));
            body.set_translation(plan.frame.origin, true);
            body.set_linvel(self.space.vector_out(plan.velocity), true);
            // In the air gravity is already in the velocity. On the ground it is the weight.
            body.set_gravity_scale(f32::from(plan.standing) * (1.0 + plan.exertion.load / self.tuning.mass), true);
        }
        if let Some(collider) = world.colliders.get_mut(self.collider) {
            // Only the hooks keep a skin from being solid.
            let skin = if self.is_unhooked { 0.0 } else { LOOKOUT + plan.velocity.norm() * plan.dt };
            collider.set_contact_skin(skin * self.space.units_per_metre());
        }
    }

    fn setting<'a>(&self, world: &'a PhysicsWorld, pieces: &'a [Piece], frame: Frame) -> Setting<'a> {
        let (dt, substeps) = (world.integration_parameters.dt, world.integration_parameters.num_solver_iterations);
        Setting {
            world,
            collider: self.collider,
            pieces,
            frame,
            gravity: self.gravity(world),
            dt,
            substep: dt / substeps.max(1) as f32,
        }
    }

    fn gravity(&self, world: &PhysicsWorld) -> f32 {
        (-self.space.vector_in(world.gravity).y * self.gravity_scale).max(1e-6)
    }

    pub(super) fn survey(&self, world: &PhysicsWorld, frame: Frame) -> (Vec<Piece>, Trails) {
        let (hull, tuning) = (&self.hull, &self.tuning);
        let sensor_depth = hull.height * tuning.wide_sensor.depth.max(tuning.narrow_sensor.depth).max(0.1);
        let sensor_overhang = hull.half_width * (tuning.wide_sensor.width.max(tuning.narrow_sensor.width) - 1.0);
        let reach = [LOOKOUT, sensor_depth, sensor_overhang, hull.look_ahead(), tuning.corner_nudge]
            .into_iter()
            .fold(0.0, f32::max);
        let speed = self.moves.each().map(Move::speed).fold(self.velocity.norm(), f32::max);
        let travel = (speed + tuning.run_speed) * world.integration_parameters.dt;
        self.surveyor(world, frame).survey(reach + hull.step + travel)
    }

    pub(super) fn surveyor<'a>(&'a self, world: &'a PhysicsWorld, frame: Frame) -> Surveyor<'a> {
        let Self { hull, surfaces, trails, body, collider, .. } = self;
        Surveyor { world, frame, hull, surfaces, trails, body: *body, collider: *collider }
    }
}
