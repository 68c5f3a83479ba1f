//! The invariant that junk gains no more energy than machines, characters and other junk have given.

use std::collections::BTreeMap;

use rapier2d::prelude::{ImpulseJoint, JointAxesMask, RigidBodyHandle};
use surefoot_engine::event::Event;
use surefoot_engine::sim::{Actor, Simulation};
use surefoot_engine::world::{Body, BodyId, BodyKind, World};
use surefoot_physics::Vector;
use surefoot_time::DT;

use super::motion::Motion;
use super::sources::{GRAVITY, Sources, WORK_RANGE, dash_speed};
use super::violation::{CheckResult, Invariant, require};

/// The J/kg that a piece of junk may gain with no source, which would lift it 10 cm. A tenth of the running total is
/// forgiven each tick. Raising it hides small gains in energy.
const TOLERANCE: f32 = 4.0;

#[derive(Default)]
pub(super) struct EnergyLedger {
    junk: BTreeMap<BodyId, Piece>,
    /// The joules stored in all spring joints together.
    springs: f32,
    /// The joules that have recently been lost or supplied, and could still appear in any piece of junk.
    pool: f32,
    /// The largest pool so far. A checkpoint may have been saved during any earlier impact, so a restored state starts
    /// with this pool.
    max_pool: f32,
}

#[derive(Clone, Copy, Default)]
struct Piece {
    motion: Motion,
    radius: f32,
    /// The J/kg that it has recently gained with no source.
    unexplained: f32,
}

impl Piece {
    fn of(body: &Body, world: &World) -> Self {
        Self { motion: Motion::of_junk(body, world), radius: body.def.shape.radius(), unexplained: 0.0 }
    }

    fn is_near(&self, actor: &Actor) -> bool {
        (actor.character.feet() - self.motion.at).norm() < self.radius + WORK_RANGE
    }
}

fn junk(world: &World) -> impl Iterator<Item = Body<'_>> {
    world.bodies().filter(|body| body.def.kind == BodyKind::Junk)
}

fn joint_length(joint: &ImpulseJoint, world: &World) -> f32 {
    let pose = |body: RigidBodyHandle| world.physics.bodies[body].position();
    (pose(joint.body1()) * joint.data.local_anchor1()).distance(pose(joint.body2()) * joint.data.local_anchor2())
}

fn spring_energy(world: &World) -> f32 {
    let energy = |(_, joint): (_, &ImpulseJoint)| {
        let spring = &joint.data.motors[0];
        spring.stiffness * (joint_length(joint, world) - spring.target_pos).powi(2) / 2.0
    };
    world.physics.impulse_joints.iter().map(energy).sum()
}

fn has_stretched_hinge(world: &World) -> bool {
    let mut joints = world.physics.impulse_joints.iter().map(|(_, joint)| joint);
    joints.any(|joint| joint.data.locked_axes == JointAxesMask::LIN_AXES && joint_length(joint, world) > 0.002)
}

fn top_speed(actor: &Actor, was: &Motion) -> f32 {
    was.velocity.norm().max(actor.character.velocity().norm())
}

/// All the joules of work that a character could do in this tick, and all the energy that it has lost.
fn character_work(actor: &Actor, was: &Motion, is_near_junk: bool, events: &[Event]) -> f32 {
    let (tuning, speed) = (actor.character.tuning(), top_speed(actor, was));
    let run = f32::from(is_near_junk) * tuning.run_speed / tuning.stop_time * DT * (speed + 1.0);
    let starts = |name: &str| events.iter().any(|it| it.who == actor.name && it.kind.name() == name);
    let dash = f32::from(starts("dash")) * (speed + dash_speed(tuning)).powi(2) / 2.0;
    let jump = f32::from(starts("jump")) * GRAVITY * tuning.jump_height;
    let stroke = f32::from(actor.character.is_swimming()) * 2.0 * GRAVITY * speed * DT;
    tuning.mass * (run + dash + jump + stroke + (was.energy() - Motion::of_character(actor).energy()).max(0.0))
}

/// Water does no more work than the weight that the whole body displaces, times the rise of any point of it.
fn water_work(body: &Body, was: &Piece, sources: &Sources) -> f32 {
    let rise = (body.at().y - was.motion.at.y).max(0.0) + body.spin().abs() * was.radius * DT;
    let water = sources.water.filter(|(surface, _)| body.bounds()[0].y - rise < *surface);
    water.map_or(0.0, |(_, density)| density * body.def.shape.area() * GRAVITY * rise)
}

impl EnergyLedger {
    pub fn start_from(&mut self, world: &World) {
        self.junk = junk(world).map(|body| (body.id, Piece::of(&body, world))).collect();
        (self.springs, self.pool) = (spring_energy(world), self.max_pool);
    }

    /// `characters` has the motion of each actor in the tick before.
    pub fn check(
        &mut self,
        sim: &Simulation,
        events: &[Event],
        sources: &Sources,
        characters: &[Motion],
    ) -> CheckResult {
        let (world, springs) = (&sim.stage.world, spring_energy(&sim.stage.world));
        let has = |name: &str| events.iter().any(|event| event.kind.name() == name);
        let (actors, mut pieces) = (sim.stage.actors.iter().zip(characters), Vec::new());
        for body in junk(world) {
            let was = self.junk.get(&body.id).copied().unwrap_or_else(|| Piece::of(&body, world));
            let now = Piece { motion: Motion::of_junk(&body, world), unexplained: 0.9 * was.unexplained, ..was };
            pieces.push((body, was, now));
        }
        // A bridge that an impact has stretched gives some of that energy back, over half a second.
        let kept = if has_stretched_hinge(world) { 0.98 } else { 0.9 };
        self.pool = kept * self.pool + (std::mem::replace(&mut self.springs, springs) - springs).max(0.0);
        for (actor, was) in actors.clone() {
            self.pool += character_work(actor, was, pieces.iter().any(|(.., now)| now.is_near(actor)), events);
        }
        let mut gains = Vec::new();
        for (body, was, mut now) in pieces {
            let own = body.collider(world);
            let named = |(invariant, details)| (invariant, format!("{} at {:.2?} {details}", body.label(), body.at()));
            now.motion.check_position(&was.motion, own, world).map_err(named)?;
            let handlers = actors.clone().filter(|(actor, _)| now.is_near(actor)).map(|(actor, was)| {
                let it = &actor.character;
                let is_handled = it.held() == Some(own) || has("released") || it.tuning().wall_jump;
                top_speed(actor, was) + f32::from(is_handled) * it.tuning().throw_speed + sources.scatter
            });
            // A mover can do no more work than its speed times the impulse that it gives.
            let fastest =
                sources.machines + handlers.fold(0.0, f32::max) + f32::from(has("junk_launched")) * sources.launch;
            let push = now.motion.velocity - was.motion.velocity + Vector::y() * GRAVITY * DT;
            let gain = now.motion.energy() - was.motion.energy();
            self.pool += (-gain).max(0.0) * body.def.mass + water_work(&body, &was, sources);
            gains.push((body, gain - fastest * push.norm().hypot(now.motion.spin - was.motion.spin)));
            self.junk.insert(body.id, now);
        }
        self.max_pool = self.max_pool.max(self.pool);
        gains.into_iter().filter(|(_, gain)| *gain > 0.0).try_for_each(|(body, gain)| self.pay(&body, gain))
    }

    /// Pays for a piece's gain, in J/kg, from the pool.
    fn pay(&mut self, body: &Body, gain: f32) -> CheckResult {
        let paid = self.pool.min(gain * body.def.mass);
        self.pool -= paid;
        let piece = self.junk.entry(body.id).or_default();
        piece.unexplained += gain - paid / body.def.mass;
        require(piece.unexplained < TOLERANCE, Invariant::Energy, || {
            format!("{} at {:.2?} has {:.1} J/kg with no source", body.label(), body.at(), piece.unexplained)
        })
    }
}
