//! A program that uses all that version 0.1 made public. It may gain lines, but none may be changed.

use std::error::Error;
use std::fmt::{Debug, Display};

use surefoot::nalgebra::{Point2, Vector2};
use surefoot::rapier2d::prelude::*;
use surefoot::{
    Character, Event, Footing, Grounding, Hooks, Intent, JumpArc, Outlines, Refusal, SensorSize, Space, Surface,
    Tuning, TuningError,
};

fn is_plain<T: Clone + Debug + PartialEq + Send + Sync>() {}
fn is_copy<T: Copy + Debug + PartialEq + Send + Sync>() {}
fn is_word<T: Copy + Debug + Eq + Send + Sync>() {}

const _: fn() = || {
    fn is_character<T: Clone + Debug + PhysicsHooks + Send + Sync>() {}
    fn is_hooks<T: Copy + PhysicsHooks>() {}
    fn is_view<T: Copy + Debug>() {}
    fn is_error<T: Error + Display>() {}
    _ = [is_character::<Character>, is_hooks::<Hooks>, is_view::<Outlines>, is_error::<TuningError>];
    _ = [is_plain::<Tuning>, is_plain::<TuningError>, is_plain::<Footing>];
    _ = [is_copy::<Event>, is_copy::<Intent>, is_copy::<JumpArc>, is_copy::<SensorSize>, is_copy::<Space>];
    _ = [is_word::<Grounding>, is_word::<Refusal>, is_word::<Surface>];
};

#[test]
fn every_tuning_field_keeps_its_type_and_default() {
    let t = Tuning::default();
    let running: [f32; 7] = [t.mass, t.chamfer, t.run_speed, t.run_up_time, t.stop_time, t.air_control, t.max_slope];
    let jumping: [f32; 6] = [t.jump_height, t.jump_cut, t.apex_gravity, t.max_fall_speed, t.coyote_time, t.jump_buffer];
    assert_eq!((running, jumping), ([60.0, 0.15, 7.0, 0.09, 0.07, 0.65, 50.0], [2.2, 0.3, 0.5, 24.0, 0.1, 0.1]));
    assert_eq!([t.step_height, t.corner_nudge, t.gate_speed], [0.15f32, 0.2, 0.5]);
    assert_eq!((t.size, t.drop_through, t.grounding), (Vector2::new(0.8f32, 1.6), true, Grounding::default()));
    let sensors = [SensorSize { width: 0.9, depth: 0.02 }, SensorSize { width: 0.25, depth: 0.1 }];
    assert_eq!([t.wide_sensor, t.narrow_sensor], sensors);

    let mut bad = t;
    bad.size.y = 0.0;
    let error = bad.validate().unwrap_err();
    assert_eq!((error.key, error.value, error.least, error.most), ("size.height", 0.0f32, 0.1f32, 20.0f32));
    assert_eq!(error.to_string(), "`size.height` is 0, but must be from 0.1 to 20");
}

#[test]
fn every_variant_keeps_its_name() {
    use {Grounding::*, Refusal::*};
    let rules = [Touch, Speed, OneWide, OneNarrow, TwoSensors, Classic, Surefoot];
    assert_eq!(rules.map(Grounding::name).join(" "), "touch speed one-wide one-narrow two-sensors classic surefoot");
    let reasons = [Airborne, MidJump, TooFast, TooSteep, Wall, Unsupported, PassingThrough, NotGround];
    let names = "airborne mid_jump too_fast too_steep wall unsupported passing_through not_ground";
    assert_eq!(reasons.map(Refusal::name).join(" "), names);
    assert!(Grounding::ALL.starts_with(&rules) && Refusal::ALL.starts_with(&reasons));
    assert_eq!((Grounding::default(), Airborne.to_string()), (Surefoot, "nothing is underfoot".into()));
    let arc = JumpArc::solve(0.0, 2.0);
    assert_eq!((arc.height_at(0.5), arc.slope_at(0.0)), (2.0f64, 8.0f64));
}

#[test]
fn every_method_of_a_character_works() -> Result<(), TuningError> {
    let mut world = PhysicsWorld::new();
    let floor = world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5), None);
    world.step();
    let space = Space::new(Vector2::y(), 1.0).unwrap();
    let mut hero = Character::spawn(&mut world, Tuning::default(), Point2::new(0.0, 0.5))?;
    let other = Character::spawn_in(space, &mut world, Tuning::default(), Point2::new(-9.0, 0.5))?;
    assert_eq!((other.space(), hero.footing()), (Space::default(), &Footing::default()));
    other.remove(&mut world);

    for surface in [Surface::NeverGround, Surface::OneWay, Surface::AlwaysGround, Surface::Ordinary, Surface::default()]
    {
        hero.mark(floor, surface);
        hero.find_ground(&mut world);
        assert_eq!(hero.can_jump(), surface != Surface::NeverGround);
    }
    let Footing { wide, narrow, support, gated_speed, verdict, .. } = hero.footing().clone();
    assert_eq!((wide, narrow, support, gated_speed, verdict), (vec![floor], vec![floor], Some(floor), 0.0f32, Ok(())));
    let Outlines { body, wide, narrow, full_width, .. } = hero.outlines();
    assert_eq!([body, wide, narrow, full_width].map(<[Point2<f32>]>::len), [6, 4, 4, 4]);
    assert_eq!(world.colliders[hero.collider()].parent(), Some(hero.body()));

    let mut events = Vec::new();
    for step in 0..120 {
        hero.before_step(
            &mut world,
            Intent { run: 1.0, jump_pressed: step == 0 || step == 9, jump_held: true, down: false },
        );
        world.step_with_events(&Hooks::new(&[&hero], &()), &());
        events.extend(hero.after_step(&mut world));
    }
    let [Event::Jump, Event::JumpRefused { reason, waited }, Event::Land { speed }] = events[..] else {
        panic!("{events:?}")
    };
    assert_eq!([events[1], events[2]], [Event::JumpRefused { reason, waited }, Event::Land { speed }]);
    assert!(hero.is_grounded() && hero.feet().x > 10.0 && hero.velocity() == Vector2::new(7.0, 0.0));

    hero.retune(&mut world, hero.tuning().clone())?;
    hero.teleport(&mut world, Point2::new(0.0, 0.5));
    assert!(hero.leap(Point2::new(2.0, 0.5), 0.5, 1.0) && hero.is_leaping());
    hero.knock_back(&mut world, Vector2::new(0.0, 5.0));
    hero.before_step(&mut world, Intent::default());
    world.step_with_events(&hero, &());
    assert!(hero.after_step(&mut world) == [Event::Jump] && !hero.is_leaping() && hero.feet().y > 0.5);
    Ok(())
}
