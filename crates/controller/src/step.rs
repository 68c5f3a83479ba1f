//! The calls before and after a physics step, which sense, choose, and then resolve what rapier did.

use rapier2d::prelude::{LockedAxes, PhysicsWorld};
use surefoot_physics::Vector;

use super::adapt::raise_speed_limit;
use super::choose::jam::Jam;
use super::choose::obstacles::Barrier;
use super::choose::{Choice, Plan, SupportMode};
use super::moves::{Exertion, MoveContext, Notification};
use super::resolve::{Outcome, SolverResult};
use super::state::{Stance, State, Support};
use super::tolerance::SPECULATIVE_MARGIN;
use super::{Actions, Character, Event, Intent};

/// Extra solver iterations during a push, or while junk has sunk into the body. With fewer, the far end of a row of junk
/// springs away and a heavy load stays sunk in. More iterations cost time.
const EXTRA_ITERATIONS: usize = 8;

impl Character {
    /// Applies `intent`. Call this once before each step of the world, after moving any platforms.
    pub fn before_step(&mut self, world: &mut PhysicsWorld, intent: Intent) {
        self.before_step_with(world, intent, Actions::default());
    }

    /// Like [`before_step`](Self::before_step), with the input for climbing, grabbing and dashing.
    pub fn before_step_with(&mut self, world: &mut PhysicsWorld, intent: Intent, actions: Actions) {
        if !(world.integration_parameters.dt > 0.0 && world.bodies.contains(self.body)) {
            return;
        }
        self.read_host_changes(world);
        raise_speed_limit(world, self.space);
        self.turn_to_gravity(world);
        self.try_resize(world);
        let run = if intent.run.is_nan() { 0.0 } else { intent.run.clamp(-1.0, 1.0) };
        let controls = (Intent { run: run * self.state.moves.status().steering, ..intent }, actions);

        let margin = self.state.moves.sense_margin(&self.move_context(&self.state, controls, world));
        let surroundings = self.sense(world, self.feet, margin);
        let Choice { plan, mut state, surroundings, mut events } = self.choose(world, surroundings, controls);

        let context = MoveContext { velocity: plan.start_velocity, ..self.move_context(&state, controls, world) };
        let exertion = state.moves.act(&context, plan.velocity, &surroundings, world, &mut events);
        self.apply_plan(world, &plan, exertion);
        self.recoil.before_step(world, self.space, plan.push.unwrap_or(0.0) * self.tuning.mass);
        (self.state, self.plan) = (state, Some((plan, exertion)));
        self.events.append(&mut events);
    }

    /// Reads the result of the step, and returns what happened during it.
    pub fn after_step(&mut self, world: &mut PhysicsWorld) -> Vec<Event> {
        if let Some((plan, exertion)) = self.plan.take().filter(|_| world.bodies.contains(self.body)) {
            self.check_hooks(world, &plan);
            let mut solved = SolverResult::read(world, self.body, &plan);
            let pushed = plan.push.map_or(0.0, |_| (plan.velocity.x - solved.velocity.x) * self.tuning.mass);
            let recoil = self.recoil.after_step(world, self.space, pushed + exertion.push);
            solved.velocity.x += plan.push.map_or(0.0, |_| recoil);
            let outcome = self.resolve(world, &plan, solved);
            self.apply_outcome(world, outcome);
        }
        std::mem::take(&mut self.events)
    }

    /// Finds the ground without stepping, so that a character that has just been placed can jump at once.
    ///
    /// rapier's queries see only colliders that have been through a step. A step of zero length is enough.
    pub fn find_ground(&mut self, world: &mut PhysicsWorld) {
        if !world.bodies.contains(self.body) {
            return;
        }
        self.read_host_changes(world);
        let is_at_rest = self.state.velocity == Vector::zeros();
        let outcome = self.resolve_in_place(world);
        self.apply_outcome(world, outcome);
        // A character that is placed at rest on a moving floor moves with that floor, and does not land on it.
        if let Some(support) = self.state.stance.support().filter(|_| is_at_rest) {
            self.state.stance = Stance::Standing(Support { rise: self.state.velocity.y, ..support });
            self.state.ground_speed = 0.0;
        }
        self.events.clear();
    }

    /// The context that the moves see for `state`.
    pub(super) fn move_context(
        &self,
        state: &State,
        controls: (Intent, Actions),
        world: &PhysicsWorld,
    ) -> MoveContext<'_> {
        let gravity = (-self.space.vector_in(world.gravity).y * self.gravity_scale).max(1e-6);
        let (intent, actions) = controls;
        MoveContext { intent, actions, gravity, dt: world.integration_parameters.dt, ..self.idle_context(state) }
    }

    /// The context that the moves see between steps, with no input, gravity or time step.
    pub(super) fn idle_context(&self, state: &State) -> MoveContext<'_> {
        MoveContext {
            intent: Intent::default(),
            actions: Actions::default(),
            gravity: 0.0,
            dt: 0.0,
            tuning: &self.tuning,
            hull: &self.hull,
            velocity: state.velocity,
            ground_speed: state.ground_speed,
            stance: state.stance,
            status: state.moves.status(),
            grip: state.stance.support().map_or(1.0, |support| self.surfaces.grip_of(support.collider)),
            medium: self.medium,
            verdict: self.footing.verdict,
            found_by: self.footing.found_by,
        }
    }

    /// Reads any move or impulse that the host has applied to the body since the last step. Returns the change in
    /// velocity.
    pub(super) fn read_host_changes(&mut self, world: &PhysicsWorld) -> Vector {
        let (Some(body), before) = (world.bodies.get(self.body), self.state.velocity) else { return Vector::zeros() };
        self.feet = body.translation();
        self.apply_external_impulse(self.space.vector_in(body.linvel()) - before);
        self.state.velocity - before
    }

    /// Applies a change of velocity that comes from outside the controller.
    pub(super) fn apply_external_impulse(&mut self, change: Vector) {
        if change.norm() >= 1e-3 && change.iter().all(|part| part.is_finite()) {
            self.state.velocity += change;
            self.state.stance = self.state.stance.after_impulse(change.y);
            self.state.moves.notify(Notification::Impulse);
        }
    }

    fn apply_plan(&self, world: &mut PhysicsWorld, plan: &Plan, exertion: Exertion) {
        let (up, is_braced) = (self.space.direction_out(Vector::y()), plan.support_mode == SupportMode::Braced);
        let is_pinned = plan.jam == Some(Jam::Pinned);
        let mut locks = LockedAxes::ROTATION_LOCKED;
        locks.set(LockedAxes::TRANSLATION_LOCKED_Y, (is_braced && up.x == 0.0) || (is_pinned && up.y == 0.0));
        locks.set(LockedAxes::TRANSLATION_LOCKED_X, (is_braced && up.y == 0.0) || (is_pinned && up.x == 0.0));
        if let Some(body) = world.bodies.get_mut(self.body) {
            body.set_locked_axes(locks, true);
            let is_strained = plan.push.is_some() || plan.barriers.iter().any(Barrier::has_sunk_in);
            body.set_additional_pgs_iterations(usize::from(is_strained) * EXTRA_ITERATIONS);
            body.set_translation(plan.frame.origin, true);
            body.set_linvel(self.space.vector_out(plan.velocity), true);
            // In the air, gravity is already in the planned velocity. On the ground, it gives the body its weight.
            let weight = self.medium.weight(self.hull.height) + exertion.load / self.tuning.mass;
            body.set_gravity_scale(f32::from(plan.is_standing()) * weight, true);
        }
        if let Some(collider) = world.colliders.get_mut(self.collider) {
            // Without the hooks, the contact skin would be solid.
            let skin = if self.are_hooks_missing { 0.0 } else { SPECULATIVE_MARGIN + plan.velocity.norm() * plan.dt };
            collider.set_contact_skin(skin * self.space.units_per_metre());
        }
    }

    fn check_hooks(&mut self, world: &PhysicsWorld, plan: &Plan) {
        if plan.hooks_ran.is_set() {
            self.are_hooks_missing = false;
        } else if !self.are_hooks_missing
            && world.contact_pairs_with(self.collider).any(|pair| pair.has_any_active_contact())
        {
            self.are_hooks_missing = true;
            self.events.push(Event::SteppedWithoutHooks);
        }
    }

    fn apply_outcome(
        &mut self,
        world: &mut PhysicsWorld,
        Outcome { feet, state, footing, support_cache, landing }: Outcome,
    ) {
        (self.feet, self.state, self.footing, self.support_cache) = (feet, state, footing, support_cache);
        self.events.extend(landing);
        if let Some(Support { body, root_speed, .. }) = state.stance.support() {
            self.recoil.stand_on(body.filter(|body| world.bodies[*body].is_dynamic()), root_speed);
        }
        self.write_state(world);
    }

    pub(super) fn write_state(&self, world: &mut PhysicsWorld) {
        let Some(body) = world.bodies.get_mut(self.body) else { return };
        body.set_translation(self.feet, true);
        body.set_linvel(self.space.vector_out(self.state.velocity), true);
        // rapier's own way to update collider poses visits every moved body, which would be quadratic for a crowd.
        for &handle in body.colliders() {
            let pose = body.position() * world.colliders[handle].position_wrt_parent().copied().unwrap_or_default();
            if pose != *world.colliders[handle].position() {
                world.colliders[handle].set_position(pose);
            }
        }
    }
}
