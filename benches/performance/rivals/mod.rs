//! The controller beside rapier's own, in the same situations.

mod kinematic;

use std::time::Instant;

use surefoot::nalgebra::Point2;
use surefoot::rapier2d::prelude::*;
use surefoot::{Character, Hooks, Intent, Tuning};

use crate::{Measured, ROUNDS, TICKS_A_SECOND, Target, report};
use kinematic::Kinematic;

const REST: Intent = Intent { run: 0.0, jump_pressed: false, jump_held: true, down: false };
const RUN: Intent = Intent { run: 1.0, ..REST };

trait Controller {
    /// Steps the world too, and returns the seconds that the controller took before and after that.
    fn step(&mut self, world: &mut PhysicsWorld, intent: Intent) -> f64;
    fn feet(&self) -> Vector;
    fn can_jump(&self) -> bool;
}

impl Controller for Character {
    fn step(&mut self, world: &mut PhysicsWorld, intent: Intent) -> f64 {
        let before = crate::timed(|| self.before_step(world, intent));
        world.step_with_events(self, &());
        before + crate::timed(|| _ = self.after_step(world))
    }

    fn feet(&self) -> Vector {
        Vector::new(self.feet().x, self.feet().y)
    }

    fn can_jump(&self) -> bool {
        self.can_jump()
    }
}

type Spawn = fn(&mut PhysicsWorld, Vector) -> Box<dyn Controller>;

const BOTH: [Spawn; 2] =
    [|world, feet| Box::new(ours(world, feet)), |world, feet| Box::new(Kinematic::new(world, feet))];

/// With neither coyote time nor a buffer, which the rival is not given either.
fn ours(world: &mut PhysicsWorld, feet: Vector) -> Character {
    let mut tuning = Tuning::default();
    (tuning.coyote_time, tuning.jump_buffer) = (0.0, 0.0);
    Character::spawn(world, tuning, Point2::new(feet.x, feet.y)).expect("the tuning is in range")
}

struct Trial {
    world: PhysicsWorld,
    hero: Box<dyn Controller>,
}

fn ground(points: &[[f32; 2]]) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    (world.gravity.y, world.integration_parameters.dt) = (-40.0, 1.0 / TICKS_A_SECOND as f32);
    world.insert_collider(ColliderBuilder::polyline(points.iter().copied().map(Vector::from).collect(), None), None);
    world
}

fn flat() -> PhysicsWorld {
    ground(&[[-5_000.0, 0.0], [5_000.0, 0.0]])
}

fn add_crate(world: &mut PhysicsWorld, at: [f32; 2], half: f32, turn: f32) {
    let body = RigidBodyBuilder::dynamic().translation(at.into()).rotation(turn);
    world.insert(body, ColliderBuilder::cuboid(half, half).density(40.0));
}

/// A hundred crates of several sizes, which have had five seconds to settle in a bin.
fn pile() -> PhysicsWorld {
    let mut world = ground(&[[-6.0, 30.0], [-6.0, 0.0], [6.0, 0.0], [6.0, 30.0]]);
    for index in 0..100_u16 {
        let (across, up) = (f32::from(index % 10) - 4.5 + 0.3 * f32::from(index / 10 % 2), f32::from(index / 10));
        add_crate(&mut world, [1.1 * across, 0.7 + 1.2 * up], 0.25 + 0.03 * f32::from(index * 7 % 6), f32::from(index));
    }
    (0..5 * TICKS_A_SECOND).for_each(|_| world.step());
    world
}

impl Trial {
    fn new(mut world: PhysicsWorld, spawn: Spawn, feet: [f32; 2]) -> Self {
        world.step();
        let mut trial = Self { hero: spawn(&mut world, feet.into()), world };
        trial.play(1.0, |_| REST);
        trial
    }

    /// The feet, and whether a jump is allowed, after each tick.
    fn play(&mut self, seconds: f32, intent: impl Fn(usize) -> Intent) -> Vec<(Vector, bool)> {
        let step = |tick| (self.hero.step(&mut self.world, intent(tick)), (self.hero.feet(), self.hero.can_jump())).1;
        (0..(seconds * TICKS_A_SECOND as f32) as usize).map(step).collect()
    }

    fn refusals(&mut self, seconds: f32, intent: impl Fn(usize) -> Intent) -> f32 {
        let ticks = self.play(seconds, intent);
        100.0 * ticks.iter().filter(|(_, can_jump)| !can_jump).count() as f32 / ticks.len() as f32
    }

    /// How far the feet rise, with jump pressed on every `nth` tick.
    fn rise(&mut self, seconds: f32, run: f32, nth: usize) -> f32 {
        let from = self.hero.feet().y;
        let ticks = self.play(seconds, |tick| Intent { run, jump_pressed: tick % nth == 0, ..REST });
        ticks.iter().map(|(feet, _)| feet.y - from).fold(0.0, f32::max)
    }
}

fn to_and_fro(tick: usize) -> Intent {
    Intent { run: if (tick + 30) % 120 < 60 { 1.0 } else { -1.0 }, ..REST }
}

fn on_a_lift(spawn: Spawn, velocity: Vector) -> Trial {
    let mut world = ground(&[[-50.0, -50.0], [50.0, -50.0]]);
    let lift = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(0.0, -0.25));
    let (lift, _) = world.insert(lift, ColliderBuilder::cuboid(2.0, 0.25));
    let mut trial = Trial::new(world, spawn, [0.0, 0.05]);
    trial.world.bodies[lift].set_linvel(velocity, true);
    trial
}

/// Each with what would be right.
type Situation = (&'static str, f32, fn(Spawn) -> f32);

const SITUATIONS: [Situation; 9] = [
    ("over a 40° hill: percent of ticks that refuse a jump", 0.0, |spawn| {
        let hill = ground(&[[-5.0, 0.0], [2.0, 0.0], [7.0, 4.2], [12.0, 0.0], [50.0, 0.0]]);
        Trial::new(hill, spawn, [0.0, 0.05]).refusals(2.5, |_| RUN)
    }),
    ("on a lift that sinks at 3 m/s: percent refused", 0.0, |spawn| {
        on_a_lift(spawn, Vector::new(0.0, -3.0)).refusals(3.0, |_| REST)
    }),
    ("on a lift that goes 6 m up and across: metres carried", 6.0, |spawn| {
        on_a_lift(spawn, Vector::new(2.0, 2.0)).play(3.0, |_| REST).last().map_or(0.0, |(feet, _)| feet.x)
    }),
    ("with 5 cm of sole on a ledge: metres jumped", 2.2, |spawn| {
        Trial::new(ground(&[[-5.0, 0.0], [0.0, 0.0], [0.0, -90.0]]), spawn, [0.35, 0.05]).rise(1.0, 0.0, 999)
    }),
    ("wedged in a V of 65°: metres jumped", 2.2, |spawn| {
        Trial::new(ground(&[[-3.0, 6.4], [0.0, 0.0], [3.0, 6.4]]), spawn, [0.0, 1.5]).rise(1.0, 0.0, 999)
    }),
    ("mashing jump at a wall of crates: metres gained", 2.2, |spawn| {
        let mut world = ground(&[[-5.0, 0.0], [3.02, 0.0], [3.02, 30.0]]);
        (0..10_u8)
            .for_each(|row| add_crate(&mut world, [2.5 - 0.01 * f32::from(row % 2), 0.5 + f32::from(row)], 0.5, 0.0));
        Trial::new(world, spawn, [0.0, 0.05]).rise(6.0, 1.0, 3)
    }),
    ("standing on a pile: percent refused", 0.0, |spawn| Trial::new(pile(), spawn, [0.0, 7.0]).refusals(5.0, |_| REST)),
    ("standing on a pile: metres of drift", 0.0, |spawn| {
        let ticks = Trial::new(pile(), spawn, [0.0, 7.0]).play(5.0, |_| REST);
        ticks[0].0.distance(ticks[ticks.len() - 1].0)
    }),
    ("jumping from a pile: metres", 2.2, |spawn| Trial::new(pile(), spawn, [0.0, 7.0]).rise(1.0, 0.0, 999)),
];

/// Microseconds of the controller's own in a step.
fn cost(world: fn() -> PhysicsWorld, spawn: Spawn, height: f32) -> f64 {
    const TICKS: usize = 1_200;
    let round = |_| {
        let Trial { mut world, mut hero } = Trial::new(world(), spawn, [0.0, height]);
        (0..TICKS).map(|tick| hero.step(&mut world, to_and_fro(tick))).sum::<f64>()
    };
    (0..3 * ROUNDS).map(round).fold(f64::MAX, f64::min) * 1e6 / TICKS as f64
}

/// Seconds for a second of so many characters, with the physics step.
fn crowd(count: u16) -> f64 {
    let mut world = flat();
    let mut all = Vec::from_iter((0..count).map(|index| ours(&mut world, Vector::X * 8.0 * f32::from(index))));
    let second = |_| {
        let start = Instant::now();
        for tick in 0..TICKS_A_SECOND {
            all.iter_mut().for_each(|hero| hero.before_step(&mut world, to_and_fro(tick)));
            world.step_with_events(&Hooks::new(&Vec::from_iter(&all), &()), &());
            all.iter_mut().for_each(|hero| _ = hero.after_step(&mut world));
        }
        start.elapsed().as_secs_f64()
    };
    (0..3 * ROUNDS).map(second).fold(f64::MAX, f64::min)
}

pub fn beside_rapier() -> Measured {
    for (name, right, measure) in SITUATIONS {
        let [ours, theirs] = BOTH.map(measure);
        let verdict = match (ours - right).abs() - (theirs - right).abs() {
            ..-0.02 => "won",
            0.02.. => "LOST",
            _ => "tied",
        };
        println!("| {name} | rapier's {theirs:.2} | {ours:.2} | {right} | {verdict} |");
    }
    for (name, world, height, most) in
        [("flat ground", flat as fn() -> _, 0.05, 1.5), ("a pile of 100", pile, 7.0, 3.0)]
    {
        let [ours, theirs] = BOTH.map(|spawn| cost(world, spawn, height));
        let figures = format!("{ours:.1} µs, rapier's {theirs:.1} µs");
        report(&format!("running on {name}: cost over rapier's"), figures, ours / theirs, Target::AtMost(most));
    }
    let [few, many] = [50, 500].map(crowd);
    report("500 characters over 50", format!("{many:.3} s, {few:.4} s"), many / few, Target::AtMost(11.0));
    Ok(())
}
