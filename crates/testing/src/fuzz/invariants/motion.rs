//! The invariants that junk and characters share: continuity and solidity.

use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};
use surefoot_engine::sim::Actor;
use surefoot_engine::world::{Body, World};
use surefoot_physics::{Point, Vector};
use surefoot_time::DT;

use super::sources::GRAVITY;
use super::violation::{CheckResult, Invariant, require};
use crate::fuzz::level::ROOM;

/// The metres that a body may move in a tick beyond what its speed allows. Raising it hides small teleports.
const MAX_JUMP: f32 = 0.35;

/// The metres that a body may ever be inside fixed ground. Raising it hides hard impacts that sink in.
const MAX_DEPTH: f32 = 0.25;

/// A body may be this many metres inside fixed ground only briefly. Raising it hides stuck bodies.
const SUNK_DEPTH: f32 = 0.05;

/// The ticks for which one body may stay sunk in another. Raising it hides stuck bodies.
const MAX_SUNK_TICKS: u32 = 30;

/// The consecutive ticks for which one body has been sunk in another.
#[derive(Clone, Copy, Default)]
pub(super) struct SunkTicks(pub u32);

impl SunkTicks {
    pub fn next(self, is_sunk: bool) -> Self {
        Self(if is_sunk { self.0 + 1 } else { 0 })
    }

    pub fn is_stuck(self) -> bool {
        self.0 > MAX_SUNK_TICKS
    }
}

/// The state of a piece of junk or a character in one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub at: Point,
    pub velocity: Vector,
    /// The rotational speed at the radius of gyration, in m/s.
    pub spin: f32,
    /// How long it has been sunk in fixed ground.
    sunk_for: SunkTicks,
    /// The consecutive ticks for which it has not moved.
    pub still_for: u32,
}

impl Motion {
    pub fn of_junk(body: &Body, world: &World) -> Self {
        let collider = &world.physics.colliders[body.collider(world)];
        let gyration = |body: RigidBodyHandle| {
            let own = &world.physics.bodies[body].mass_properties().local_mprops;
            (own.inv_mass / own.inv_principal_inertia).sqrt()
        };
        let spin = body.spin() * collider.parent().map_or(0.0, gyration);
        Self { at: body.at(), velocity: body.velocity(), spin, ..Self::default() }
    }

    pub fn of_character(actor: &Actor) -> Self {
        Self { at: actor.character.feet(), velocity: actor.character.velocity(), ..Self::default() }
    }

    /// The kinetic and potential energy, in J/kg.
    pub fn energy(&self) -> f32 {
        GRAVITY * self.at.y + (self.velocity.norm_squared() + self.spin * self.spin) / 2.0
    }

    pub fn check_position(&mut self, was: &Self, own: ColliderHandle, world: &World) -> CheckResult {
        let (step, speed) = ((self.at - was.at).norm(), self.velocity.norm().max(was.velocity.norm()));
        require(step < speed * DT + MAX_JUMP, Invariant::Continuity, || {
            format!("moved {step:.2} m at {speed:.1} m/s")
        })?;
        self.still_for = if step < 1e-4 { was.still_for + 1 } else { 0 };
        if self.still_for > 1 && was.sunk_for.0 == 0 {
            return Ok(());
        }
        let is_near_ground = || world.neighbours(own).any(|id| world.body(id).is_some_and(|it| it.is_fixed()));
        let touches = if is_near_ground() { world.touches(own, 0.0) } else { Vec::new() };
        let ground = touches.iter().filter(|it| it.other.body.is_some_and(|it| it.is_fixed()));
        let depth = ground.map(|it| -it.gap).fold(0.0, f32::max);
        self.sunk_for = was.sunk_for.next(depth > SUNK_DEPTH);
        let is_in_room = (ROOM[0]..ROOM[1]).contains(&self.at.x) && self.at.y > -0.1;
        require(depth < MAX_DEPTH && !self.sunk_for.is_stuck() && is_in_room, Invariant::Solidity, || {
            format!("is {depth:.3} m deep in fixed ground, or outside the room")
        })
    }
}
