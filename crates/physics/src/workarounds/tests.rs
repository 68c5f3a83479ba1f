//! Each test shows the behaviour of rapier that one workaround exists for. If a test fails, remove its workaround.

use std::marker::PhantomData;
use std::sync::mpsc::channel;

use super::*;

const OBSOLETE: &str = "rapier has changed: remove this workaround";

/// A wall whose near face is at x = 2, and a weightless box that flies at it from the origin.
fn box_flying_at_wall(speed: f32, collider: ColliderBuilder) -> (PhysicsWorld, RigidBodyHandle) {
    let mut physics = PhysicsWorld::new();
    physics.insert_collider(ColliderBuilder::cuboid(0.5, 5.0).translation(Vector::X * 2.5), None);
    let body = RigidBodyBuilder::dynamic().linvel(Vector::X * speed).gravity_scale(0.0).additional_mass(1.0);
    let (body, collider) = physics.insert(body.lock_rotations(), collider);
    physics.colliders[collider].set_shape(SharedShape::cuboid(0.5, 0.5));
    (physics, body)
}

fn block() -> ColliderBuilder {
    ColliderBuilder::cuboid(0.5, 0.5)
}

#[test]
fn a_fast_body_is_swept_into_a_wall_that_its_hook_ignores() {
    struct Ghost;
    impl PhysicsHooks for Ghost {
        fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
            context.rigid_mut().into_iter().for_each(|contact| contact.solver_contacts.clear());
        }
    }
    let reach = |collider: ColliderBuilder| {
        let (mut physics, body) = box_flying_at_wall(60.0, collider.active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS));
        (0..3).for_each(|_| physics.step_with_events(&Ghost, &()));
        physics.bodies[body].translation().x
    };
    assert!(reach(block()) < 2.9, "{OBSOLETE}");
    assert!((reach(unswept_collider()) - 3.0).abs() < 1e-4);
}

#[test]
fn a_contact_within_the_skin_is_reported_as_a_collision() {
    let (mut physics, _) =
        box_flying_at_wall(0.0, block().contact_skin(1.6).active_events(ActiveEvents::COLLISION_EVENTS));
    let (collisions, heard) = channel();
    physics.step_with_events(&(), &ChannelEventCollector::new(collisions, channel().0, channel().0));
    assert!(heard.try_recv().is_ok(), "{OBSOLETE}");
}

#[test]
fn polygons_that_touch_exactly_can_have_no_contact() {
    let corners = [[0.4, 0.0], [0.4, 1.4], [0.2, 1.6], [-0.2, 1.6], [-0.4, 1.4], [-0.4, 0.0]].map(Vector::from);
    let is_lost = |gap: f32| {
        let mut physics = PhysicsWorld::new();
        let plank = ColliderBuilder::cuboid(2.0, 0.1).translation(Vector::new(2.4 + gap, 1.0)).rotation(-1e-4);
        let plank = physics.insert_collider(plank, None);
        let (_, own) = physics.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::convex_hull(&corners).unwrap());
        physics.step();
        has_lost_contact(&physics, own, plank)
    };
    assert!((0..40u8).any(|step| is_lost(f32::from(step) * 2.5e-7)), "{OBSOLETE}");
    assert!(!is_lost(0.01) && !is_lost(-0.01));
}

#[test]
fn a_body_is_braked_in_a_step_that_ends_short_of_the_wall() {
    struct NoSkin;
    impl PhysicsHooks for NoSkin {
        fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
            let contacts = context.rigid_mut().into_iter().flat_map(|contact| contact.solver_contacts.iter_mut());
            contacts.for_each(|contact| contact.dist += 2.0);
        }
    }
    // At this speed, one step covers 1.4 m of the 1.5 m gap.
    let (mut physics, body) = box_flying_at_wall(
        84.0,
        unswept_collider().contact_skin(2.0).active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS),
    );
    physics.step_with_events(&NoSkin, &());
    assert!(physics.bodies[body].linvel().x < 80.0, "{OBSOLETE}");
}

#[test]
fn a_new_collider_is_hidden_from_queries() {
    let (mut physics, _) = box_flying_at_wall(0.0, block());
    let seen = |physics: &PhysicsWorld| physics.intersect_point(Vector::X * 2.5, QueryFilter::new()).count();
    assert_eq!(seen(&physics), 0, "{OBSOLETE}");
    show_to_queries(&mut physics, &());
    assert_eq!(seen(&physics), 1);
}

#[test]
fn one_awake_body_costs_a_list_of_every_contact_unless_most_bodies_are_still() {
    const PAIRS: u16 = 4_000;
    let (mut physics, _) = box_flying_at_wall(0.0, block());
    let mut add = |index: u16| {
        let body = RigidBodyBuilder::dynamic().translation(Vector::new(index.into(), 20.0));
        physics.insert(body, block().active_collision_types(ActiveCollisionTypes::all())).0
    };
    let row: Vec<_> = (0..=PAIRS).map(&mut add).collect();
    physics.step();
    row.into_iter().for_each(|body| _ = physics.remove_body_with_colliders(body, false));
    pad_bodies(&mut physics);
    (0..3).for_each(|_| physics.step());
    // A clone has no spare capacity in that list, so building the list shows as an allocation.
    let mut unpadded = CloneableWorld(physics).clone();
    let mut padded = unpadded.clone();
    let pads: Vec<_> = unpadded.bodies.iter().filter(|(_, body)| body.is_fixed()).map(|(pad, _)| pad).collect();
    pads.into_iter().for_each(|pad| _ = unpadded.remove_body(pad));
    let bytes = |physics: &mut CloneableWorld| allocation_counter::measure(|| physics.step()).bytes_total;
    assert!(bytes(&mut unpadded) > bytes(&mut padded) + 3 * u64::from(PAIRS), "{OBSOLETE}");
}

#[test]
fn rapiers_world_cannot_be_cloned() {
    struct Probe<T>(PhantomData<T>);
    trait Otherwise {
        const IS_CLONE: bool = false;
    }
    impl<T> Otherwise for Probe<T> {}
    impl<T: Clone> Probe<T> {
        const IS_CLONE: bool = true;
    }
    assert_eq!([Probe::<PhysicsWorld>::IS_CLONE, Probe::<CloneableWorld>::IS_CLONE], [false, true], "{OBSOLETE}");
}

#[test]
fn a_body_that_goes_before_the_first_real_step_makes_it_panic() {
    let survives = |prepare: fn(&mut PhysicsWorld)| {
        std::panic::catch_unwind(|| {
            let mut physics = PhysicsWorld::new();
            prepare(&mut physics);
            let apart = |x| RigidBodyBuilder::dynamic().translation(Vector::X * x);
            let [first, _] = [0.0, 5.0].map(|x| physics.insert(apart(x), block()).0);
            show_to_queries(&mut physics, &());
            physics.remove_body(first);
            physics.step();
        })
        .is_ok()
    };
    assert!(!survives(|_| {}), "{OBSOLETE}");
    assert!(survives(prime_islands));
}
