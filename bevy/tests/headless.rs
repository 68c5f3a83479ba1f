//! Tests of the plugin in an app with no window, at 50 pixels per metre.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_surefoot::bevy_rapier2d::prelude::*;
use bevy_surefoot::surefoot::{self, Intent};
use bevy_surefoot::{Controller, Controls, Happened, NoInterpolation, Platformer, SurefootPlugin};

const PRESS: Intent = Intent { run: 0.0, jump_pressed: true, jump_held: true, down: false };

#[derive(Resource, Default)]
struct Heard(Vec<surefoot::Event>, Vec<CollisionEvent>);

/// A character that stands on a floor at y = 0, with one physics step in each frame.
fn start() -> (App, Entity) {
    let mut app = App::new();
    let listen =
        |mut heard: ResMut<Heard>, mut own: MessageReader<Happened>, mut hits: MessageReader<CollisionEvent>| {
            heard.0.extend(own.read().map(|happened| happened.event));
            heard.1.extend(hits.read());
        };
    app.add_plugins((TimePlugin, TransformPlugin, SurefootPlugin { pixels_per_metre: 50.0 }))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep()))
        .init_resource::<Heard>()
        .add_systems(Update, listen)
        .finish();
    app.world_mut().spawn((
        Collider::cuboid(2_000.0, 25.0),
        Transform::from_xyz(0.0, -25.0, 0.0),
        ActiveEvents::COLLISION_EVENTS,
    ));
    let hero =
        app.world_mut().spawn((Platformer::default(), NoInterpolation, Transform::from_xyz(0.0, 60.0, 3.0))).id();
    play(&mut app, hero, Intent::default(), 30);
    (app, hero)
}

/// Holds `intent` for `frames` frames, and returns the character's position after each.
fn play(app: &mut App, hero: Entity, intent: Intent, frames: usize) -> Vec<Vec3> {
    app.world_mut().get_mut::<Controls>(hero).unwrap().intent = intent;
    (0..frames).map(|_| (app.update(), app.world().get::<Transform>(hero).unwrap().translation).1).collect()
}

#[test]
fn one_press_is_one_jump_of_the_tuned_height() {
    let (mut app, hero) = start();
    for height in [2.2, 3.0] {
        app.world_mut().get_mut::<Platformer>(hero).unwrap().0.jump_height = height;
        app.world_mut().resource_mut::<Heard>().0.clear();
        let path = play(&mut app, hero, PRESS, 90);
        let peak = path.iter().map(|at| at.y).fold(0.0, f32::max);
        assert!((peak - 40.0 - 50.0 * height).abs() < 0.25, "{peak}");
        assert!(path[89].distance(vec3(0.0, 40.0, 3.0)) < 0.1);
        assert!(matches!(app.world().resource::<Heard>().0[..], [surefoot::Event::Jump, surefoot::Event::Land { .. }]));
    }
}

#[test]
fn it_pushes_a_crate_and_jumps_from_its_top() {
    let (mut app, hero) = start();
    let parts = (RigidBody::Dynamic, Collider::cuboid(25.0, 25.0), ColliderMassProperties::Mass(20.0));
    let junk = app.world_mut().spawn((parts, Transform::from_xyz(100.0, 25.0, 0.0))).id();
    let at = play(&mut app, hero, Intent { run: 1.0, ..default() }, 64)[63];
    let place = |app: &App| app.world().get::<Transform>(junk).unwrap().translation;
    assert!(at.x > 150.0 && (place(&app).x - at.x - 45.0).abs() < 2.0, "{at} {}", place(&app));
    play(&mut app, hero, Intent::default(), 40);
    app.world_mut().get_mut::<Transform>(hero).unwrap().translation = place(&app) + Vec3::Y * 100.0;
    assert!((play(&mut app, hero, Intent::default(), 40)[39].y - 90.0).abs() < 1.0);
    assert!(app.world().get::<Controller>(hero).unwrap().can_jump());
}

#[test]
fn collision_events_name_its_entity_and_despawning_takes_its_body_away() {
    let (mut app, hero) = start();
    app.world_mut().despawn(hero);
    (0..4).for_each(|_| app.update());
    let is_own = |a: &Entity, b: &Entity| [*a, *b].contains(&hero);
    let hits = &app.world().resource::<Heard>().1;
    assert!(
        matches!(&hits[..], [CollisionEvent::Started(a, b, _), CollisionEvent::Stopped(..)] if is_own(a, b)),
        "{hits:?}"
    );
    let set = app.world_mut().query::<&RapierRigidBodySet>().single(app.world()).unwrap();
    assert!(set.bodies.is_empty() && set.entity2body().is_empty());
}

#[test]
fn queries_find_the_character_by_its_entity() {
    let (mut app, hero) = start();
    let floor = app.world_mut().query_filtered::<Entity, With<Collider>>().single(app.world()).unwrap();
    let check = move |context: ReadRapierContext| {
        let (context, all) = (context.single().unwrap(), QueryFilter::default());
        let hit = |filter| context.cast_ray(vec2(0.0, 200.0), Vec2::NEG_Y, 500.0, true, filter).unwrap().0;
        assert_eq!([all, all.exclude_collider(hero), all.exclude_rigid_body(hero)].map(hit), [hero, floor, floor]);
        assert!(context.contact_pair(hero, floor).is_some());
    };
    app.world_mut().run_system_once(check).unwrap();
}

#[test]
fn a_startup_system_sees_the_plugins_gravity_and_can_change_it() {
    let mut app = App::new();
    let halve = |mut physics: Single<&mut RapierConfiguration>| physics.gravity /= 2.0;
    app.add_plugins((TimePlugin, TransformPlugin, SurefootPlugin { pixels_per_metre: 50.0 }))
        .add_systems(Startup, halve)
        .finish();
    let gravity = |app: &mut App| app.world_mut().query::<&RapierConfiguration>().single(app.world()).unwrap().gravity;
    app.world_mut().run_schedule(PreStartup);
    assert_eq!(gravity(&mut app), vec2(0.0, -2000.0));
    app.world_mut().run_schedule(Startup);
    assert_eq!(gravity(&mut app), vec2(0.0, -1000.0));
}

#[test]
fn frames_between_steps_move_evenly_and_a_teleport_is_not_smeared() {
    let (mut app, hero) = start();
    let run = Intent { run: 1.0, ..default() };
    let stride = play(&mut app, hero, run, 40).windows(2).map(|pair| pair[1].x - pair[0].x).next_back().unwrap();
    app.world_mut().entity_mut(hero).remove::<NoInterpolation>();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Time::<Fixed>::default().timestep() / 5));
    let path = play(&mut app, hero, run, 22);
    assert!(
        stride > 1.0 && path.windows(2).all(|pair| (pair[1].x - pair[0].x - stride / 5.0).abs() < 0.01),
        "{path:?}"
    );
    app.world_mut().get_mut::<Transform>(hero).unwrap().translation.x = -900.0;
    let path = play(&mut app, hero, Intent::default(), 12);
    assert!(path.iter().all(|at| (at.x + 900.0).abs() < 20.0 && at.z == 3.0), "{path:?}");
}
