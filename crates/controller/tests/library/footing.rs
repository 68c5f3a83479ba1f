//! Tests of when a jump is allowed, and of the reasons for a refusal.

use super::*;

const PIT: &[[f32; 2]] = &[[-50.0, 0.0], [2.0, 0.0], [2.0, -20.0], [50.0, -20.0]];

#[test]
fn a_slope_is_ground_up_to_the_steepest_and_not_past_it() {
    for (degrees, verdict) in [(20.0f32, Ok(())), (49.0, Ok(())), (60.0, Err(Refusal::TooSteep))] {
        let rise = 20.0 * degrees.to_radians().tan();
        for mut host in hosts(&[[-20.0, -rise - 1.0], [20.0, rise - 1.0]]) {
            let stood = *host.play(0.3, REST).last().unwrap();
            assert_eq!(host.hero.footing().verdict, verdict, "at {degrees} degrees");
            let slide = host.play(0.3, REST).last().unwrap().distance(stood);
            assert_eq!(slide < 0.001, verdict.is_ok(), "it slid {slide} at {degrees} degrees");
        }
    }
}

#[test]
fn coyote_time_lasts_a_tenth_of_a_second_at_any_rate() {
    for (wait, jumps) in [(0.07, true), (0.13, false)] {
        for mut host in hosts(PIT) {
            while host.hero.footing().verdict.is_ok() {
                host.step(RUN);
            }
            host.play(wait, RUN);
            assert_eq!(host.step(PRESS) == [Event::Jump], jumps, "after {wait} s");
        }
    }
}

#[test]
fn a_press_just_before_landing_jumps_and_one_at_the_apex_is_refused() {
    for mut host in hosts(FLAT) {
        host.step(PRESS);
        while host.hero.velocity().y / host.scale.y > 0.0 {
            host.step(HOLD);
        }
        let mut events = host.step(PRESS);
        while host.feet().y > 0.5 {
            events.extend(host.step(HOLD));
        }
        assert!(matches!(events[..], [Event::JumpRefused { reason: Refusal::Airborne, .. }]), "{events:?}");
        events = host.step(PRESS);
        (0..12).for_each(|_| events.extend(host.step(HOLD)));
        assert!(matches!(events[..], [Event::Land { .. }, Event::Jump]), "{events:?}");
    }
}

#[test]
fn mashing_jump_never_climbs_a_wall_of_many_segments() {
    let wall: Vec<[f32; 2]> = [[-5.0, 0.0]].into_iter().chain((0..40).map(|joint| [1.0, joint as f32 * 0.3])).collect();
    for mut host in hosts(&wall) {
        for step in 0..400 {
            host.step(Intent { jump_pressed: step % 2 == 0, jump_held: true, ..RUN });
            assert!(host.feet().y < 2.21, "{}", host.feet());
        }
    }
}

#[test]
fn a_stack_of_loose_crates_is_ground_and_a_falling_crate_is_not() {
    for (ground, verdict) in [(-3.0, Ok(())), (-90.0, Err(Refusal::Unsupported))] {
        for mut host in hosts(&[[-50.0, ground], [50.0, ground]]) {
            [-2.5, -1.5, -0.5]
                .into_iter()
                .for_each(|y| _ = host.insert_box(RigidBodyBuilder::dynamic(), [9.0, y], [0.5, 0.5]));
            host.hero.teleport(&mut host.world, Point2::new(9.0 * host.scale.x, 0.0));
            host.play(0.3, REST);
            assert_eq!(host.hero.footing().verdict, verdict);
        }
    }
}

#[test]
fn a_one_way_platform_is_jumped_up_through_and_dropped_down_through() {
    for mut host in hosts(FLAT) {
        let (_, shelf) = host.add_box(RigidBodyBuilder::fixed(), [0.0, 1.8], [2.0, 0.1]);
        host.hero.mark(shelf, Surface::OneWay);
        host.step(PRESS);
        assert_near(*host.play(1.0, HOLD).last().unwrap(), [0.0, 1.9], 0.002);
        assert_near(*host.play(1.0, Intent { down: true, ..REST }).last().unwrap(), [0.0, 0.0], 0.002);
    }
}

#[test]
fn a_v_of_faces_that_are_never_ground_allows_no_jump() {
    for (surface, verdict) in [(Surface::Ordinary, Ok(())), (Surface::NeverGround, Err(Refusal::NotGround))] {
        let mut world = PhysicsWorld::new();
        let faces =
            [-1.1, 1.1].map(|angle| world.insert_collider(ColliderBuilder::cuboid(4.0, 0.05).rotation(angle), None));
        let mut hero = Character::spawn(&mut world, Tuning::default(), Point2::new(0.0, 2.0)).unwrap();
        faces.into_iter().for_each(|face| hero.mark(face, surface));
        for _ in 0..90 {
            hero.before_step(&mut world, Intent::default());
            world.step_with_events(&hero, &());
            hero.after_step(&mut world);
        }
        assert_eq!(hero.footing().verdict, verdict);
    }
}

#[test]
fn a_stack_stops_being_ground_at_once_when_the_host_takes_its_foot_away() {
    type Removal = fn(&mut Host, RigidBodyHandle);
    let ways: [Removal; 3] = [
        |host, foot| _ = host.world.remove_body(foot),
        |host, foot| host.world.bodies[foot].set_translation(Vector::new(9.0, 0.5) * host.scale, true),
        |host, foot| host.world.bodies[foot].set_translation(Vector::new(0.0, 9.0) * host.scale, true),
    ];
    for (take, mut host) in ways.into_iter().flat_map(|take| hosts(FLAT).map(move |host| (take, host))) {
        let top = host.point(0.0, 3.05);
        host.hero.teleport(&mut host.world, top);
        let [(foot, _), ..] =
            [0.5, 1.5, 2.5].map(|y| host.insert_box(RigidBodyBuilder::dynamic(), [0.0, y], [0.5, 0.5]));
        host.play(1.0, REST);
        assert_eq!(host.hero.footing().verdict, Ok(()));

        take(&mut host, foot);
        host.world.bodies.propagate_modified_body_positions_to_colliders(&mut host.world.colliders);
        host.hero.find_ground(&mut host.world);
        assert_eq!(host.hero.footing().verdict, Err(Refusal::Unsupported));
    }
}

#[test]
fn a_wedge_is_ground_though_its_junk_reports_a_velocity_at_which_it_does_not_move() {
    for mut host in hosts(&[[-0.41, 9.0], [-0.41, -9.0]]) {
        host.hero.teleport(&mut host.world, Point2::origin());
        let tilted = RigidBodyBuilder::dynamic().rotation(1.0 * host.scale.y.signum());
        let (junk, _) = host.insert_box(tilted.locked_axes(LockedAxes::all()), [0.9, -0.5], [2.0, 0.5]);
        let anchor = host.world.insert_body(RigidBodyBuilder::fixed());
        host.world.insert_impulse_joint(anchor, junk, RopeJointBuilder::new(1e4));
        for _ in 0..60 {
            // The solver leaves such a velocity in junk that is squeezed.
            host.world.bodies[junk].set_linvel(Vector::X * 9.0 * host.scale.x, true);
            host.hero.before_step(&mut host.world, REST);
            host.world.bodies[junk].set_linvel(Vector::ZERO, true);
            host.world.step_with_events(&host.hero, &());
            host.hero.after_step(&mut host.world);
        }
        assert!(host.feet().y > -0.5, "{}", host.feet());
        assert_eq!(host.hero.footing().verdict, Ok(()));
    }
}
