//! The systems that run before and after rapier's step.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use surefoot::nalgebra::{Point2, Vector2};
use surefoot::rapier2d::prelude::{PhysicsWorld, RigidBodyHandle};
use surefoot::{Character, Space, WorldParts};

use crate::{Controller, Controls, Happened, Physics, Platformer, SurefootPlugin};

pub(crate) type Context = (
    &'static RapierConfiguration,
    &'static mut RapierContextSimulation,
    &'static mut RapierRigidBodySet,
    &'static mut RapierContextColliders,
    &'static mut RapierContextJoints,
);

impl Physics<'_, '_> {
    /// Calls `work` with the default rapier context as one `PhysicsWorld`.
    pub fn lend<T>(&mut self, work: impl FnOnce(&mut PhysicsWorld) -> T) -> T {
        let (configuration, simulation, bodies, colliders, joints) = &mut *self.context;
        let (simulation, bodies, joints) = (&mut **simulation, &mut **bodies, &mut **joints);
        let parts = WorldParts {
            gravity: configuration.gravity.to_array().into(),
            integration_parameters: &mut simulation.integration_parameters,
            islands: &mut simulation.islands,
            broad_phase: &mut simulation.broad_phase,
            narrow_phase: &mut simulation.narrow_phase,
            bodies: &mut bodies.bodies,
            colliders: &mut colliders.colliders,
            impulse_joints: &mut joints.impulse_joints,
            multibody_joints: &mut joints.multibody_joints,
            soft_bodies: &mut bodies.soft_bodies,
        };
        parts.lend(work)
    }

    /// Lets bevy_rapier find each character by its entity, as `exclude_collider` and `contact_pair` do. Its maps from
    /// entities to handles are private, and rebuilding them is the only way to change them.
    fn rebuild_entity_maps(&mut self) {
        let (_, _, bodies, colliders, _) = &mut *self.context;
        bodies.rebuild_entity_maps();
        colliders.rebuild_entity_maps();
    }

    fn is_running(&self) -> bool {
        self.context.0.physics_pipeline_active
    }
}

/// The offset from the feet to the centre of the body, whichever way up the body is.
fn to_middle(character: &Character, world: &PhysicsWorld) -> Vec2 {
    world.colliders[character.collider()].shape().compute_local_aabb().center().to_array().into()
}

fn middle(character: &Character, world: &PhysicsWorld) -> Vec2 {
    Vec2::new(character.feet().x, character.feet().y) + to_middle(character, world)
}

fn place(controller: &mut Controller, world: &mut PhysicsWorld, middle: Vec2) {
    let feet = middle - to_middle(controller, world);
    controller.teleport(world, Point2::new(feet.x, feet.y));
    (controller.shown_at, controller.step_start, controller.step_end) = (middle, middle, middle);
}

pub(crate) fn spawn(
    mut commands: Commands,
    mut physics: Physics,
    settings: Res<SurefootPlugin>,
    new: Query<(Entity, &Platformer, &Transform), Without<Controller>>,
) -> Result {
    let space = Space::new(Vector2::y(), settings.pixels_per_metre).ok_or("`pixels_per_metre` must be above zero")?;
    for (entity, Platformer(tuning), transform) in &new {
        let controller = physics.lend(|world| {
            let character = Character::spawn_in(space, world, tuning.clone(), Point2::origin())?;
            // bevy_rapier reads `user_data` as an entity in its hooks, events and queries.
            world.bodies[character.body()].user_data = entity.to_bits().into();
            world.colliders[character.collider()].user_data = entity.to_bits().into();
            let mut controller =
                Controller { character, shown_at: Vec2::ZERO, step_start: Vec2::ZERO, step_end: Vec2::ZERO };
            place(&mut controller, world, transform.translation.truncate());
            Ok::<_, surefoot::TuningError>(controller)
        })?;
        commands.entity(entity).insert(controller);
    }
    if !new.is_empty() {
        physics.rebuild_entity_maps();
    }
    Ok(())
}

/// Removes the bodies of despawned characters. Each body is first disabled for one step, since bevy_rapier looks up the
/// collider of every contact that ends.
pub(crate) fn despawn(
    mut commands: Commands,
    mut physics: Physics,
    controllers: Query<(Entity, &Controller, Has<Platformer>)>,
    mut known: Local<Vec<(Entity, RigidBodyHandle)>>,
    mut leaving: Local<Vec<RigidBodyHandle>>,
) {
    let has_gone = |(entity, body): &(Entity, RigidBodyHandle)| {
        !controllers.get(*entity).is_ok_and(|(_, controller, _)| controller.body() == *body)
    };
    let gone = Vec::from_iter(known.drain(..).filter(has_gone).map(|(_, body)| body));
    if !(gone.is_empty() && leaving.is_empty()) {
        physics.lend(|world| {
            leaving.iter().for_each(|body| _ = world.remove_body(*body));
            gone.iter().for_each(|body| world.bodies[*body].set_enabled(false));
        });
    }
    if !leaving.is_empty() {
        physics.rebuild_entity_maps();
    }
    *leaving = gone;
    for (entity, controller, is_wanted) in &controllers {
        known.push((entity, controller.body()));
        if !is_wanted {
            commands.entity(entity).remove::<Controller>();
        }
    }
}

pub(crate) fn before(
    mut physics: Physics,
    mode: Res<TimestepMode>,
    mut characters: Query<(Ref<Platformer>, &mut Controller, &mut Controls, &Transform)>,
) -> Result {
    let TimestepMode::Fixed { dt, substeps: 1 } = *mode else {
        return Err("Surefoot needs `TimestepMode::Fixed` with one substep".into());
    };
    let is_running = physics.is_running();
    physics.lend(|world| {
        world.integration_parameters.dt = dt;
        for (platformer, mut controller, mut controls, transform) in &mut characters {
            if platformer.is_changed() {
                controller.retune(world, platformer.0.clone())?;
            }
            if transform.translation.truncate() != controller.shown_at {
                place(&mut controller, world, transform.translation.truncate());
            }
            controller.step_start = middle(&controller, world);
            if is_running {
                controller.before_step_with(world, controls.intent, controls.actions);
            }
            (controls.intent.jump_pressed, controls.actions.grab_pressed, controls.actions.dash_pressed) =
                Default::default();
        }
        Ok(())
    })
}

pub(crate) fn after(
    mut physics: Physics,
    mut happenings: MessageWriter<Happened>,
    mut characters: Query<(Entity, &mut Controller, &mut Transform)>,
) {
    physics.lend(|world| {
        for (entity, mut controller, mut transform) in &mut characters {
            happenings.write_batch(controller.after_step(world).into_iter().map(|event| Happened { entity, event }));
            controller.step_end = middle(&controller, world);
            controller.shown_at = controller.step_end;
            transform.translation = controller.shown_at.extend(transform.translation.z);
        }
    });
}
