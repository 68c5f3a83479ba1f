//! The invariants of a character's speed and height.

use surefoot_engine::event::Event;
use surefoot_engine::sim::{Actor, Simulation};
use surefoot_engine::world::{Body, BodyKind, World};
use surefoot_physics::Vector;

use super::motion::Motion;
use super::overlap::Overlap;
use super::sources::{GRAVITY, Sources, WORK_RANGE, dash_speed};
use super::violation::{CheckResult, Invariant, require};

/// The metres within which a body counts as touching a character. Raising it excuses more speed, and lowering it raises
/// false alarms.
const TOUCH_DISTANCE: f32 = 0.3;

/// The m/s by which a character's speed may exceed its bound. Raising it hides small gains in speed.
const SPEED_TOLERANCE: f32 = 0.5;

/// The m/s that a wall jump's kick gives to what it pushes off.
const KICK_SPEED: f32 = 6.0;

/// The greatest sideways speed of a creature's leap, as a multiple of its run speed.
const LEAP_RATIO: f32 = 1.2;

/// A character's motion in one tick, and what its past allows it.
#[derive(Clone, Copy, Default)]
pub(super) struct CharacterBounds {
    pub motion: Motion,
    /// The speed of the fastest surface that it has touched since it last stood on fixed ground.
    ground_speed: f32,
    /// The speed of the fastest surface that it touches in this tick.
    surface_speed: f32,
    /// The greatest height that it may reach, if that is known.
    max_height: Option<f32>,
    is_leaping: bool,
    overlap: Overlap,
}

/// The speed of the fastest surface that a character touches.
fn surface_speed(actor: &Actor, world: &World, sources: &Sources) -> f32 {
    let (feet, size) = (actor.character.feet(), actor.character.tuning().size);
    let near = world.overlapping(feet - Vector::y() * TOUCH_DISTANCE, size.add_scalar(2.0 * TOUCH_DISTANCE));
    let speed_of = |body: &Body| body.max_point_speed() + f32::from(body.def.kind != BodyKind::Junk) * sources.drive;
    // Junk passes on the speed of a lift that it lies on, or of a dash that has scattered it.
    let passed_on = f32::from(near.iter().any(|it| it.def.kind == BodyKind::Junk)) * (sources.lift + sources.scatter);
    near.iter().map(speed_of).fold(passed_on, f32::max)
}

fn is_creature(actor: &Actor, sim: &Simulation) -> bool {
    actor.id != sim.stage.actors[0].id
}

/// The speed that the player may have given to a creature in this tick, by a kick from beside it.
fn kick_speed(kicked: &Actor, sim: &Simulation) -> f32 {
    let player = &sim.stage.actors[0].character;
    let is_beside = (player.feet() - kicked.character.feet()).norm() < WORK_RANGE;
    let kicks = player.tuning().wall_jump && !player.is_grounded() && sim.progress.last_input.press.is_some();
    f32::from(is_creature(kicked, sim) && kicks && is_beside) * KICK_SPEED
}

impl CharacterBounds {
    pub fn of(actor: &Actor) -> Self {
        let (motion, is_leaping) = (Motion::of_character(actor), actor.character.is_leaping());
        Self { motion, max_height: Some(motion.at.y + 0.2), is_leaping, ..Self::default() }
    }

    /// Loose bounds, for a character whose earlier motion is unknown, as it is after a respawn.
    pub fn without_history(actor: &Actor) -> Self {
        Self { ground_speed: actor.character.velocity().norm(), max_height: None, ..Self::of(actor) }
    }

    /// Checks a character against its bounds from the tick before, and returns those of this tick.
    pub fn check(&self, actor: &Actor, sim: &Simulation, events: &[Event], sources: &Sources) -> CheckResult<Self> {
        let own_events = || events.iter().filter(|event| event.who == actor.name);
        let has = |name: &str| own_events().any(|event| event.kind.name() == name);
        if actor.is_waiting || has("respawned") || has("died") {
            return Ok(Self::without_history(actor));
        }
        let (it, world, was, mut now) = (&actor.character, &sim.stage.world, self, Self::of(actor));
        let (tuning, velocity) = (it.tuning(), now.motion.velocity);
        now.surface_speed = surface_speed(actor, world, sources);
        let surface = now.surface_speed.max(was.surface_speed);
        let is_on_fixed =
            it.footing().support.and_then(|floor| world.body_of(floor)).is_some_and(|floor| floor.is_fixed());
        now.ground_speed = if is_on_fixed { surface } else { surface.max(was.ground_speed) };

        // A creature's leap and a swing on a rope may exceed the run speed, and the character keeps the speed that they
        // give.
        let is_leaping = now.is_leaping || was.is_leaping;
        let is_exempt = is_leaping || it.is_climbing();
        now.ground_speed = now.ground_speed.max(f32::from(is_exempt) * velocity.x.abs());
        let ground = now.ground_speed.max(was.ground_speed);
        let dash = f32::from(it.is_dashing() || has("dash")) * dash_speed(tuning);
        // A lip can end a leap in its first tick, so that only the jump event shows it.
        let leap = f32::from(has("jump") && is_creature(actor, sim)) * LEAP_RATIO * tuning.run_speed;
        let sideways = was.motion.velocity.x.abs().max(leap).max(tuning.run_speed.max(dash) + ground);
        let sideways = sideways + 2.0 * surface * f32::from(it.is_grounded()) + kick_speed(actor, sim);
        let stomped = events.iter().any(|event| event.kind.name() == "knocked_out");
        let jump = (2.0 * GRAVITY * tuning.jump_height * 1.3).sqrt();
        let boost = f32::from(has("jump") || stomped) * (jump + ground)
            + f32::from(has("launched")) * (sources.launch + sources.lift);
        let slope = f32::from(it.is_grounded()) * 1.2 * (velocity.x.abs() + surface);
        let climb = f32::from(it.is_climbing()) * (tuning.climb_speed + 2.0);
        let is_wet = sources.water.is_some_and(|(surface, _)| was.motion.at.y < surface);
        let stroke = f32::from(is_wet) * tuning.swim_speed;
        let upward = was.motion.velocity.y.max(0.0).max(surface + boost + slope + climb + stroke);
        let is_within = velocity.x.abs() <= sideways + SPEED_TOLERANCE && velocity.y <= upward + SPEED_TOLERANCE;
        require(is_within || is_leaping, Invariant::Speed, || {
            let velocity = velocity.as_slice();
            format!("goes at {velocity:.1?}, over a limit of {sideways:.1} m/s sideways or {upward:.1} m/s upward")
        })?;

        let is_helped = boost > 0.0 || is_exempt || is_wet || it.is_grounded() || surface > 0.0;
        let reach = now.motion.at.y + velocity.y.max(0.0).powi(2) / (2.0 * GRAVITY) + tuning.step_height + 0.1;
        // The hang at the apex of a jump lasts while the speed is near that of the lift that the jump left.
        let max_height = was.max_height.filter(|_| !is_helped).unwrap_or(reach + 0.1 * now.ground_speed);
        now.max_height = Some(max_height);
        require(now.motion.at.y <= max_height, Invariant::Height, || {
            format!("is above its height limit of {max_height:.2} m")
        })?;
        now.motion.check_position(&was.motion, it.collider(), world)?;
        now.overlap = was.overlap.check(it, world, surface)?;
        // A jump into a ceiling does not move the character, but it cannot jump again until it has landed. A dash
        // into a wall does not move it either, and gives up the wall jump for a tick.
        now.motion.still_for = if has("jump") || has("dash") { 0 } else { now.motion.still_for };
        Ok(now)
    }
}
