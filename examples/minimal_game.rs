//! The smallest game: macroquad's pixels with y down, 60 steps a second, a hill and some crates.
//!
//! `cargo run --example minimal_game`. The arrows run and Space jumps.

use macroquad::prelude::{self as quad, KeyCode};
use surefoot::nalgebra::{Point2, Vector2};
use surefoot::rapier2d::prelude::*;
use surefoot::{Character, Intent, Space, Tuning};

const METRE: f32 = 50.0;
const CRATE: f32 = 0.8 * METRE;
const GROUND: [[f32; 2]; 7] =
    [[0., 0.], [0., 500.], [450., 500.], [600., 400.], [680., 400.], [800., 460.], [800., 0.]];

#[macroquad::main("Surefoot in your own game")]
async fn main() {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, 40.0 * METRE);
    world.integration_parameters.length_unit = METRE;
    world.insert_collider(ColliderBuilder::polyline(GROUND.map(Vector::from).into(), None), None);
    let crates = [[250., 470.], [295., 470.], [270., 420.], [380., 300.]].map(|at| {
        let shape = ColliderBuilder::cuboid(CRATE / 2.0, CRATE / 2.0).mass(15.0);
        world.insert(RigidBodyBuilder::dynamic().translation(at.into()), shape).0
    });

    let space = Space::new(-Vector2::y(), METRE).expect("up is a direction and a metre is positive");
    let mut hero = Character::spawn_in(space, &mut world, Tuning::default(), Point2::new(100.0, 500.0))
        .expect("the default tuning is valid");

    let (mut intent, mut owed) = (Intent::default(), 0.0);
    loop {
        intent.run = f32::from(quad::is_key_down(KeyCode::Right)) - f32::from(quad::is_key_down(KeyCode::Left));
        intent.jump_held = quad::is_key_down(KeyCode::Space);
        // A press waits for a step, since a short frame may have none.
        intent.jump_pressed |= quad::is_key_pressed(KeyCode::Space);
        owed += quad::get_frame_time().min(0.1);
        while owed >= world.integration_parameters.dt {
            owed -= world.integration_parameters.dt;
            hero.before_step(&mut world, intent);
            world.step_with_events(&hero, &());
            hero.after_step(&mut world);
            intent.jump_pressed = false;
        }

        for pair in GROUND.windows(2) {
            quad::draw_line(pair[0][0], pair[0][1], pair[1][0], pair[1][1], 3.0, quad::GREEN);
        }
        for body in crates.map(|handle| &world.bodies[handle]) {
            let look = quad::DrawRectangleParams {
                offset: quad::vec2(0.5, 0.5),
                rotation: body.rotation().angle(),
                color: quad::BROWN,
            };
            quad::draw_rectangle_ex(body.translation().x, body.translation().y, CRATE, CRATE, look);
        }
        let (feet, size) = (hero.feet(), hero.tuning().size * METRE);
        quad::draw_rectangle(feet.x - size.x / 2.0, feet.y - size.y, size.x, size.y, quad::PINK);
        let verdict =
            hero.footing().verdict.map_or_else(|reason| format!("cannot jump: {reason}"), |()| "can jump".into());
        quad::draw_text(&verdict, 20.0, 30.0, 26.0, quad::WHITE);
        quad::next_frame().await;
    }
}
