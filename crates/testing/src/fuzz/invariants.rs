//! The invariants that must hold in every tick. They are checked from positions, velocities, events and the scene's
//! contents.

use std::collections::BTreeMap;
use std::fmt;

use rapier2d::prelude::{ColliderHandle, ImpulseJoint, JointAxesMask, RigidBodyHandle};
use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::sim::{Actor, Input, PlayStatus, Simulation};
use surefoot_engine::world::{Body, BodyId, BodyKind, World};
use surefoot_physics::{Point, Vector};
use surefoot_time::DT;

use super::level::{Level, ROOM};

/// The gravity of every generated level, in m/s². It must match a scene's default.
const GRAVITY: f32 = 40.0;

/// The metres within which a body counts as touching a character. Raising it excuses more speed, and lowering it raises
/// false alarms.
const TOUCH_DISTANCE: f32 = 0.3;

/// The metres from a character's feet within which it can do work on junk. Raising it excuses more energy, and lowering
/// it raises false alarms.
const WORK_RANGE: f32 = 2.5;

/// The m/s by which a character's speed may exceed its bound. Raising it hides small gains in speed.
const SPEED_TOLERANCE: f32 = 0.5;

/// The J/kg that a piece of junk may gain with no source, which would lift it 10 cm. A tenth of the running total is
/// forgiven each tick. Raising it hides small gains in energy.
const ENERGY_TOLERANCE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Invariant {
    /// A character is no faster than its moves and what it has touched could make it.
    Speed,
    /// A character rises no higher than its last jump or contact could take it.
    Height,
    /// Junk gains no more energy than machines, characters and other junk have given.
    Energy,
    /// Nothing jumps in position.
    Continuity,
    /// Nothing sinks deep into fixed ground, or stays in it.
    Solidity,
    /// A player who is at rest can jump.
    Footing,
    /// A load is not released inside its carrier.
    Release,
    /// No character respawns into a certain death.
    Respawn,
}

/// A broken invariant, with its time and a description.
pub struct Violation {
    pub(super) invariant: Invariant,
    pub(super) time: f64,
    details: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} at {:.3} s: {}", self.invariant, self.time, self.details)
    }
}

type CheckResult = Result<(), (Invariant, String)>;

fn require(holds: bool, invariant: Invariant, details: impl FnOnce() -> String) -> CheckResult {
    if holds { Ok(()) } else { Err((invariant, details())) }
}

/// The state of a piece of junk or a character in one tick.
#[derive(Clone, Copy, Default)]
struct Tracked {
    at: Point,
    velocity: Vector,
    /// The rotational speed at the radius of gyration, in m/s.
    spin: f32,
    /// The consecutive ticks for which it has been sunk in fixed ground.
    sunk_for: u32,
    /// The consecutive ticks for which it has not moved.
    still_for: u32,
    /// For junk, the J/kg that it has recently gained with no source.
    unexplained_energy: f32,
    /// For a character, the speed of the fastest surface that it has touched since it last stood on fixed ground.
    ground_speed: f32,
    /// For a character, the speed of the fastest surface that it touches in this tick.
    surface_speed: f32,
    /// For a character, the greatest height that it may reach.
    max_height: f32,
    is_leaping: bool,
}

impl Tracked {
    fn energy(&self) -> f32 {
        GRAVITY * self.at.y + (self.velocity.norm_squared() + self.spin * self.spin) / 2.0
    }

    fn of_junk(body: &Body, world: &World) -> Self {
        let own = world.physics.colliders[body.collider(world)].mass_properties();
        let spin = body.spin() * (own.inv_mass / own.inv_principal_inertia).sqrt();
        Self { at: body.at(), velocity: body.velocity(), spin, ..Self::default() }
    }

    fn of_character(actor: &Actor) -> Self {
        let at = actor.character.feet();
        let (velocity, is_leaping) = (actor.character.velocity(), actor.character.is_leaping());
        Self { at, velocity, max_height: at.y + 0.2, is_leaping, ..Self::default() }
    }

    /// Checks the invariants that junk and characters share: continuity and solidity.
    fn check_position(&mut self, was: &Self, own: ColliderHandle, world: &World) -> CheckResult {
        let (step, speed) = ((self.at - was.at).norm(), self.velocity.norm().max(was.velocity.norm()));
        require(step < speed * DT + 0.35, Invariant::Continuity, || format!("moved {step:.2} m at {speed:.1} m/s"))?;
        self.still_for = if step < 1e-4 { was.still_for + 1 } else { 0 };
        if self.still_for > 1 && was.sunk_for == 0 {
            return Ok(());
        }
        let is_near_ground = || world.neighbours(own).any(|id| world.body(id).is_some_and(|it| it.is_fixed()));
        let touches = if is_near_ground() { world.touches(own, 0.0) } else { Vec::new() };
        let ground = touches.iter().filter(|it| it.other.body.is_some_and(|it| it.is_fixed()));
        let depth = ground.map(|it| -it.gap).fold(0.0, f32::max);
        self.sunk_for = if depth > 0.05 { was.sunk_for + 1 } else { 0 };
        let is_in_room = (ROOM[0]..ROOM[1]).contains(&self.at.x) && self.at.y > -0.1;
        require(depth < 0.25 && self.sunk_for <= 30 && is_in_room, Invariant::Solidity, || {
            format!("is {depth:.3} m deep in fixed ground, or outside the room")
        })
    }
}

/// Checks the invariants on each tick of a run.
pub(super) struct Monitor {
    drive: f32,
    launch: f32,
    water: Option<(f32, f32)>,
    junk: BTreeMap<BodyId, Tracked>,
    characters: Vec<Tracked>,
    /// The speed of the fastest lift in the last tick.
    lift_speed: f32,
    /// The joules stored in all spring joints together.
    springs: f32,
    /// The joules that have recently been lost or supplied, and could still appear in any piece of junk.
    pool: f32,
    /// The largest pool so far. A checkpoint may have been saved during any earlier impact, so a restored state starts
    /// with this pool.
    max_pool: f32,
    last_deaths: BTreeMap<String, f64>,
    /// The state after the last tick, if the player was dying then. The respawn is replayed from it with no buttons
    /// held.
    dying: Option<Simulation>,
}

fn junk(world: &World) -> impl Iterator<Item = Body<'_>> {
    world.bodies().filter(|body| body.def.kind == BodyKind::Junk)
}

/// The speed that a dash may have given to junk in this tick.
fn scatter_speed(sim: &Simulation, events: &[Event]) -> f32 {
    let player = &sim.stage.actors[0].character;
    let is_dashing = player.is_dashing() || events.iter().any(|event| event.kind == EventKind::Dash);
    f32::from(is_dashing) * 1.15 * player.tuning().dash_distance / 0.15
}

/// The speed that the player may have given to the character at `index` in this tick, by a kick from beside it.
fn kick_speed(sim: &Simulation, index: usize) -> f32 {
    let (player, kicked) = (&sim.stage.actors[0].character, &sim.stage.actors[index].character);
    let is_beside = (player.feet() - kicked.feet()).norm() < WORK_RANGE;
    let kicks = player.tuning().wall_jump && !player.is_grounded() && sim.progress.last_input.press.is_some();
    f32::from(index > 0 && kicks && is_beside) * 6.0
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

impl Monitor {
    pub fn new(sim: &Simulation, level: &Level) -> Self {
        let mut monitor = Self {
            drive: level.drive,
            water: level.water,
            launch: (2.0 * GRAVITY * level.launch).sqrt(),
            junk: BTreeMap::new(),
            characters: Vec::new(),
            lift_speed: 0.0,
            springs: 0.0,
            pool: 0.0,
            max_pool: 0.0,
            last_deaths: BTreeMap::new(),
            dying: None,
        };
        monitor.start_from(sim);
        monitor
    }

    fn start_from(&mut self, sim: &Simulation) {
        let world = &sim.stage.world;
        self.junk = junk(world).map(|body| (body.id, Tracked::of_junk(&body, world))).collect();
        self.characters = sim.stage.actors.iter().map(Tracked::of_character).collect();
        // The motion that led up to a restored state is unknown, so its characters start with loose bounds.
        let fresh = |it: &mut Tracked| (it.ground_speed, it.max_height) = (it.velocity.norm(), f32::MAX);
        self.characters.iter_mut().filter(|_| sim.tick().0 > 0).for_each(fresh);
        (self.springs, self.pool) = (spring_energy(world), self.max_pool);
    }

    pub fn check(&mut self, sim: &Simulation, events: &[Event]) -> Result<(), Violation> {
        self.check_tick(sim, events).map_err(|(invariant, details)| Violation {
            invariant,
            time: sim.tick().end().0,
            details,
        })
    }

    fn check_tick(&mut self, sim: &Simulation, events: &[Event]) -> CheckResult {
        let player = &sim.stage.actors[0];
        self.check_deaths(sim, events)?;
        if sim.scene.mode.uses_checkpoints()
            && events.iter().any(|it| it.kind == EventKind::Respawned && it.is_players())
        {
            self.start_from(sim);
            return Ok(());
        }
        let world = &sim.stage.world;
        let lifts = world.moving_bodies().filter(|body| body.def.kind == BodyKind::Moving);
        let now = lifts.map(|lift| lift.max_point_speed()).fold(0.0, f32::max);
        let drive = now.max(std::mem::replace(&mut self.lift_speed, now)) + self.drive;
        self.check_junk(sim, events, drive)?;
        for (index, actor) in sim.stage.actors.iter().enumerate() {
            let own_events = Vec::from_iter(events.iter().filter(|it| it.who == actor.name).map(|it| it.kind.name()));
            let named = |(invariant, details)| {
                (invariant, format!("{} at {:.2?} {details}", actor.name, actor.character.feet()))
            };
            self.check_character(index, sim, &own_events, events).map_err(named)?;
        }
        let is_stuck = self.characters[0].still_for > 30 && !player.character.can_jump() && !player.is_waiting;
        require(!is_stuck, Invariant::Footing, || format!("the player cannot jump at {:.2?}", player.character.feet()))
    }

    fn check_deaths(&mut self, sim: &Simulation, events: &[Event]) -> CheckResult {
        let is_dying = matches!(sim.progress.status, PlayStatus::Dying { .. }) && sim.scene.mode.uses_checkpoints();
        let mut dying = std::mem::replace(&mut self.dying, is_dying.then(|| sim.clone()));
        for event in events {
            if event.kind == EventKind::Died {
                let last = self.last_deaths.insert(event.who.to_string(), event.time.0);
                let has_lived = last.is_none_or(|last| event.time.0 - last > 3.0 * f64::from(DT));
                require(has_lived, Invariant::Respawn, || format!("{} dies on every tick", event.who))?;
            } else if let Some(mut idle) = dying.take_if(|_| event.kind == EventKind::Respawned && event.is_players()) {
                let deaths = idle.progress.deaths;
                (0..=48).for_each(|_| _ = idle.step(Input::default()));
                let has_lived = idle.progress.deaths == deaths && idle.progress.status == PlayStatus::Playing;
                require(has_lived, Invariant::Respawn, || "an idle player dies straight after respawning".into())?;
            }
        }
        Ok(())
    }

    fn check_junk(&mut self, sim: &Simulation, events: &[Event], drive: f32) -> CheckResult {
        let (world, springs) = (&sim.stage.world, spring_energy(&sim.stage.world));
        let has = |name: &str| events.iter().any(|event| event.kind.name() == name);
        // A bridge that an impact has stretched gives some of that energy back, over half a second.
        let kept = if has_stretched_hinge(world) { 0.98 } else { 0.9 };
        self.pool = kept * self.pool + (std::mem::replace(&mut self.springs, springs) - springs).max(0.0);
        for (actor, was) in sim.stage.actors.iter().zip(&self.characters) {
            // The pool gains all the work that the character could do in one tick, and all the energy that it has lost.
            let (tuning, speed) =
                (actor.character.tuning(), was.velocity.norm().max(actor.character.velocity().norm()));
            let is_near =
                |body: Body| (actor.character.feet() - body.at()).norm() < body.def.shape.radius() + WORK_RANGE;
            let run_work =
                f32::from(junk(world).any(is_near)) * tuning.run_speed / tuning.stop_time * DT * (speed + 1.0);
            let starts = |name: &str| events.iter().any(|it| it.who == actor.name && it.kind.name() == name);
            let dash = f32::from(starts("dash")) * (speed + tuning.dash_distance / 0.15).powi(2) / 2.0;
            let jump = f32::from(starts("jump")) * GRAVITY * tuning.jump_height;
            let stroke = f32::from(actor.character.is_swimming()) * 2.0 * GRAVITY * speed * DT;
            self.pool += tuning.mass
                * (run_work + dash + jump + stroke + (was.energy() - Tracked::of_character(actor).energy()).max(0.0));
        }
        let mut gains = Vec::new();
        for body in junk(world) {
            let (mut now, own) = (Tracked::of_junk(&body, world), body.collider(world));
            let was = self.junk.get(&body.id).copied().unwrap_or(now);
            let named = |(invariant, details)| (invariant, format!("{} at {:.2?} {details}", body.label(), body.at()));
            now.check_position(&was, own, world).map_err(named)?;
            let handlers = sim.stage.actors.iter().zip(&self.characters).map(|(actor, was)| {
                let (it, speed) = (&actor.character, was.velocity.norm().max(actor.character.velocity().norm()));
                let is_near = (it.feet() - body.at()).norm() < body.def.shape.radius() + WORK_RANGE;
                let is_handled = it.held() == Some(own) || has("released") || it.tuning().wall_jump;
                f32::from(is_near)
                    * (speed + f32::from(is_handled) * it.tuning().throw_speed + scatter_speed(sim, events))
            });
            // A mover can do no more work than its speed times the impulse that it gives.
            let fastest = drive + handlers.fold(0.0, f32::max) + f32::from(has("junk_launched")) * self.launch;
            let push = now.velocity - was.velocity + Vector::y() * GRAVITY * DT;
            let gain = now.energy() - was.energy();
            self.pool += (-gain).max(0.0) * body.def.mass;
            // Water does no more work than the weight that the whole body displaces, times the rise of any point of it.
            let rise = (now.at.y - was.at.y).max(0.0) + body.spin().abs() * body.def.shape.radius() * DT;
            let water = self.water.filter(|(surface, _)| body.bounds()[0].y - rise < *surface);
            self.pool += water.map_or(0.0, |(_, density)| density * body.def.shape.area() * GRAVITY * rise);
            gains.push((body, gain - fastest * push.norm().hypot(now.spin - was.spin)));
            self.junk.insert(body.id, Tracked { unexplained_energy: 0.9 * was.unexplained_energy, ..now });
        }
        self.max_pool = self.max_pool.max(self.pool);
        for (body, gain) in gains.into_iter().filter(|(_, gain)| *gain > 0.0) {
            let paid = self.pool.min(gain * body.def.mass);
            self.pool -= paid;
            let track = self.junk.entry(body.id).or_default();
            track.unexplained_energy += gain - paid / body.def.mass;
            let details = || {
                format!("{} at {:.2?} has {:.1} J/kg with no source", body.label(), body.at(), track.unexplained_energy)
            };
            require(track.unexplained_energy < ENERGY_TOLERANCE, Invariant::Energy, details)?;
        }
        Ok(())
    }

    /// `own_events` holds the names of this character's events in this tick.
    fn check_character(
        &mut self,
        index: usize,
        sim: &Simulation,
        own_events: &[&str],
        events: &[Event],
    ) -> CheckResult {
        let (actor, world, was) = (&sim.stage.actors[index], &sim.stage.world, self.characters[index]);
        let (it, tuning, mut now) = (&actor.character, actor.character.tuning(), Tracked::of_character(actor));
        if actor.is_waiting || own_events.contains(&"respawned") || own_events.contains(&"died") {
            self.characters[index] = Tracked { max_height: f32::MAX, ground_speed: now.velocity.norm(), ..now };
            return Ok(());
        }
        let near =
            world.overlapping(now.at - Vector::y() * TOUCH_DISTANCE, tuning.size.add_scalar(2.0 * TOUCH_DISTANCE));
        let speed_of = |body: &Body| body.max_point_speed() + f32::from(body.def.kind != BodyKind::Junk) * self.drive;
        // Junk passes on the speed of a lift that it lies on, or of a dash that has scattered it.
        let passed_on = f32::from(near.iter().any(|body| body.def.kind == BodyKind::Junk))
            * (self.lift_speed + scatter_speed(sim, events));
        now.surface_speed = near.iter().map(speed_of).fold(passed_on, f32::max);
        let surface = now.surface_speed.max(was.surface_speed);
        let is_on_fixed =
            it.footing().support.and_then(|floor| world.body_of(floor)).is_some_and(|floor| floor.is_fixed());
        now.ground_speed = if is_on_fixed { surface } else { surface.max(was.ground_speed) };

        // A creature's leap and a swing on a rope may exceed the run speed, and the character keeps the speed that they
        // give.
        let is_leaping = now.is_leaping || was.is_leaping;
        let is_exempt = is_leaping || it.is_climbing();
        now.ground_speed = now.ground_speed.max(f32::from(is_exempt) * now.velocity.x.abs());
        let dash = f32::from(it.is_dashing() || own_events.contains(&"dash")) * tuning.dash_distance / 0.15;
        let sideways = was.velocity.x.abs().max(tuning.run_speed.max(dash) + now.ground_speed.max(was.ground_speed));
        let sideways = sideways + 2.0 * surface * f32::from(it.is_grounded()) + kick_speed(sim, index);
        let stomped = events.iter().any(|event| event.kind.name() == "knocked_out");
        let jump = (2.0 * GRAVITY * tuning.jump_height * 1.3).sqrt();
        let boost = f32::from(own_events.contains(&"jump") || stomped)
            * (jump + now.ground_speed.max(was.ground_speed))
            + f32::from(own_events.contains(&"launched")) * (self.launch + self.lift_speed);
        let slope = f32::from(it.is_grounded()) * 1.2 * (now.velocity.x.abs() + surface);
        let climb = f32::from(it.is_climbing()) * (tuning.climb_speed + 2.0);
        let is_wet = self.water.is_some_and(|(surface, _)| was.at.y < surface);
        let stroke = f32::from(is_wet) * tuning.swim_speed;
        let upward = was.velocity.y.max(0.0).max(surface + boost + slope + climb + stroke);
        let is_within =
            now.velocity.x.abs() <= sideways + SPEED_TOLERANCE && now.velocity.y <= upward + SPEED_TOLERANCE;
        let details = || {
            format!(
                "goes at {:.1?}, over a limit of {sideways:.1} m/s sideways or {upward:.1} m/s upward",
                now.velocity.as_slice()
            )
        };
        require(is_within || is_leaping, Invariant::Speed, details)?;

        let is_helped =
            boost > 0.0 || is_exempt || is_wet || it.is_grounded() || surface > 0.0 || was.max_height == f32::MAX;
        let reach = now.at.y + now.velocity.y.max(0.0).powi(2) / (2.0 * GRAVITY) + tuning.step_height + 0.1;
        // The hang at the apex of a jump lasts while the speed is near that of the lift that the jump left.
        let reach = reach + 0.1 * now.ground_speed;
        now.max_height = if is_helped { reach } else { was.max_height };
        require(now.at.y <= now.max_height, Invariant::Height, || {
            format!("is above its height limit of {:.2} m", now.max_height)
        })?;
        now.check_position(&was, it.collider(), world)?;

        for event in events.iter().filter(|event| event.who == actor.name) {
            if let EventKind::Released { thrown: false, .. } = event.kind {
                let is_load = |touch: &&surefoot_engine::world::Touch| {
                    it.passes_through(touch.other.collider)
                        && touch.other.body.is_some_and(|it| it.def.kind == BodyKind::Junk)
                };
                let depth =
                    world.touches(it.collider(), 0.0).iter().filter(is_load).map(|it| -it.gap).fold(0.0, f32::max);
                require(depth < 0.2, Invariant::Release, || {
                    format!("lets go of a load that is {depth:.2} m inside it")
                })?;
            }
        }
        // A jump into a ceiling does not move the character, but it cannot jump again until it has landed.
        now.still_for = if own_events.contains(&"jump") { 0 } else { now.still_for };
        self.characters[index] = now;
        Ok(())
    }
}
