//! Surefoot's platformer character for Bevy.
//!
//! Add [`SurefootPlugin`], spawn a [`Platformer`], and set its [`Controls`] in each frame.

#![deny(missing_docs)]

mod interpolation;
mod step;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use surefoot::rapier2d::prelude::PhysicsHooks;
use surefoot::{Actions, Character, Intent, Tuning};
pub use {bevy_rapier2d, surefoot};

/// The gravity that the default tuning is made for, in m/s². Lower gravity keeps a jump's height but makes it slower.
const GRAVITY: f32 = 40.0;

/// Runs each [`Platformer`] in the default rapier context, on Bevy's fixed timestep.
///
/// It sets up physics too, unless you have already added a `RapierPhysicsPlugin`. Yours must be `in_fixed_schedule`
/// with one substep, and have [`SurefootHooks`] as its hooks, or call them from its own.
#[derive(Resource, Clone, Copy)]
pub struct SurefootPlugin {
    /// World units in a metre. A [`Tuning`] is always in metres.
    pub pixels_per_metre: f32,
}

impl Plugin for SurefootPlugin {
    fn build(&self, app: &mut App) {
        // Every `RapierPhysicsPlugin` inserts this resource, whatever its hook type is.
        if !app.world().contains_resource::<RapierContextInitialization>() {
            // The context is created with this gravity, so a game's `Startup` system can change it.
            let mut context = RapierContextInitialization::default_with_length_unit(self.pixels_per_metre);
            if let RapierContextInitialization::InitializeDefaultRapierContext { rapier_configuration, .. } =
                &mut context
            {
                rapier_configuration.gravity = Vec2::NEG_Y * GRAVITY * self.pixels_per_metre;
            }
            let dt = Time::<Fixed>::default().timestep().as_secs_f32();
            app.insert_resource(TimestepMode::Fixed { dt, substeps: 1 })
                .add_plugins(
                    RapierPhysicsPlugin::<SurefootHooks>::default()
                        .with_custom_initialization(context)
                        .in_fixed_schedule(),
                )
                .add_systems(FixedFirst, |time: Res<Time>, mut mode: ResMut<TimestepMode>| {
                    *mode = TimestepMode::Fixed { dt: time.delta_secs(), substeps: 1 };
                });
        }
        app.insert_resource(*self).add_message::<Happened>().add_systems(
            FixedUpdate,
            (
                (step::despawn, step::spawn, step::before)
                    .chain()
                    .after(PhysicsSet::SyncBackend)
                    .before(PhysicsSet::StepSimulation),
                step::after.after(PhysicsSet::StepSimulation).before(PhysicsSet::Writeback),
            ),
        );
        app.add_systems(
            RunFixedMainLoop,
            (
                interpolation::undo.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                interpolation::apply.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            ),
        );
    }
}

/// Makes an entity a character, with its `Transform` at the centre of its body. Do not add a `RigidBody` or `Collider`.
///
/// Change the tuning to retune the character, and the `Transform` to teleport it. The entity must have no parent.
#[derive(Component, Clone, Debug, Default)]
#[require(Transform, Controls)]
pub struct Platformer(pub Tuning);

/// Keeps a [`Platformer`]'s `Transform` where its last step ended, as bevy_rapier does for other bodies. Without this,
/// the `Transform` is interpolated between steps.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NoInterpolation;

/// The player's input. A press is kept until a physics step has used it, so set presses with `|=`.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Controls {
    /// The input for running and jumping.
    pub intent: Intent,
    /// The input for climbing, grabbing and dashing.
    pub actions: Actions,
}

/// The running controller, which a [`Platformer`] gets in its first step.
#[derive(Component, Deref, DerefMut)]
pub struct Controller {
    #[deref]
    character: Character,
    /// The position that was last written to the `Transform`. Any other position there is a teleport.
    shown_at: Vec2,
    /// The centre of the body before the last step.
    step_start: Vec2,
    /// The centre of the body after the last step.
    step_end: Vec2,
}

/// Something that happened to a character in a step.
#[derive(Message, Clone, Copy, Debug)]
pub struct Happened {
    /// The entity of the [`Platformer`].
    pub entity: Entity,
    /// What happened.
    pub event: surefoot::Event,
}

/// Access to the characters' rapier world, for the methods of [`Character`] that take one.
#[derive(SystemParam)]
pub struct Physics<'w, 's> {
    context: Single<'w, 's, step::Context, With<DefaultRapierContext>>,
}

/// The physics hooks that every character needs.
#[derive(SystemParam)]
pub struct SurefootHooks<'w, 's> {
    controllers: Query<'w, 's, &'static Controller>,
}

impl BevyPhysicsHooks for SurefootHooks<'_, '_> {
    fn modify_solver_contacts(&self, context: ContactModificationContextView) {
        for controller in [context.collider1(), context.collider2()].into_iter().flat_map(|it| self.controllers.get(it))
        {
            PhysicsHooks::modify_solver_contacts(&controller.character, context.raw);
        }
    }
}
