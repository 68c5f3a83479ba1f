//! Arrows run, and Space jumps.

use bevy::prelude::*;
use bevy_surefoot::{Controls, Platformer, SurefootPlugin, bevy_rapier2d::prelude::*};

fn main() {
    let plugins = (DefaultPlugins, SurefootPlugin { pixels_per_metre: 50.0 });
    App::new().add_plugins(plugins).add_systems(Startup, build).add_systems(Update, steer).run();
}

fn build(mut commands: Commands) {
    let block = |hue, x, y, size| (Sprite::from_color(Color::hsl(hue, 0.6, 0.5), size), Transform::from_xyz(x, y, 0.0));
    commands.spawn(Camera2d);
    commands.spawn((block(260.0, 0.0, -250.0, vec2(1200.0, 50.0)), Collider::cuboid(600.0, 25.0)));
    commands.spawn((block(45.0, -300.0, 0.0, vec2(40.0, 80.0)), Platformer::default()));
    for place in 0..12 {
        let junk = (RigidBody::Dynamic, Collider::cuboid(25.0, 25.0), ColliderMassProperties::Mass(20.0));
        commands.spawn((
            block(15.0 * place as f32, 31.0 * (place % 5) as f32, 60.0 * place as f32, vec2(50.0, 50.0)),
            junk,
        ));
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut controls: Single<&mut Controls>) {
    controls.intent.run = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    controls.intent.jump_pressed |= keys.just_pressed(KeyCode::Space);
    controls.intent.jump_held = keys.pressed(KeyCode::Space);
}
