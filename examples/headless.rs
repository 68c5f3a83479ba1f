//! A character in a plain rapier world, with no window. It runs at a crate, jumps, and presses jump again in mid-air.
//!
//! `cargo run --example headless --no-default-features`

use surefoot::nalgebra::Point2;
use surefoot::rapier2d::prelude::*;
use surefoot::{Character, Event, Intent, Tuning, TuningError};

fn main() -> Result<(), TuningError> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, -40.0);
    world.insert_collider(ColliderBuilder::cuboid(20.0, 0.5), None);
    world.insert(
        RigidBodyBuilder::dynamic().translation(Vector::new(5.5, 1.0)),
        ColliderBuilder::cuboid(1.0, 0.5).mass(80.0),
    );

    let mut hero = Character::spawn(&mut world, Tuning::default(), Point2::new(0.0, 0.5))?;

    for step in 0..90 {
        let run = if step < 50 { 1.0 } else { 0.0 };
        hero.before_step(
            &mut world,
            Intent { run, jump_pressed: step == 10 || step == 25, jump_held: true, down: false },
        );
        world.step_with_events(&hero, &());
        for event in hero.after_step(&mut world) {
            match event {
                Event::Jump => println!("step {step}: jumped"),
                Event::Land { .. } => println!("step {step}: landed at {:.2}", hero.feet()),
                Event::JumpRefused { reason, .. } => println!("step {step}: refused, because {reason}"),
                _ => {}
            }
        }
    }
    Ok(())
}
