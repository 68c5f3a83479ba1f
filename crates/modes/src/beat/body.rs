//! The physics bodies of the runner and the ground, which only junk collides with. Nothing here affects the run.

use std::sync::Arc;

use nalgebra::Vector2;
use rapier2d::prelude::{ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle};
use surefoot_engine::world::{BodyDef, BodyKind, BodyShape, Material, World};
use surefoot_physics::{Point, Vector, from_rapier, other_collider, to_rapier};
use surefoot_time::{Beats, DT, Seconds};

use super::{BeatDef, Position};

/// Half the size of the runner's collider, in metres.
const HALF_SIZE: Vector = Vector::new(0.35, 0.75);

/// The ground's friction coefficient. With less, junk slides off the hills before it is hit.
const GROUND_FRICTION: f32 = 1.5;

/// Metres of ground before the start and after the end. With less, the end of the ground can come into view.
const GROUND_MARGIN: f64 = 200.0;

/// Corners in each ground polygon. With more, each polygon is slower to validate. With fewer, there are more bodies.
const CORNERS_PER_PIECE: usize = 64;

/// The upward speed in m/s of junk that the runner hits. With less, it fails to clear the runner's head.
const KICK_SPEED: f32 = 13.0;
/// The fraction of the runner's speed that kicked junk gets. With more, it is carried into the hazards ahead.
const KICK_FORWARD_FRACTION: f32 = 0.3;
/// The spin of kicked junk, in rad/s.
const KICK_SPIN: f32 = 7.0;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct RunnerBody {
    body: RigidBodyHandle,
    collider: ColliderHandle,
}

impl RunnerBody {
    pub(super) fn build(def: &BeatDef, duration: Seconds, world: &mut World) -> Self {
        add_ground(def, def.last_beat().max(def.tempo.beat_at(duration)), world);
        let start = centre_of(def.on_ground(Beats(0.0)));
        let (body, collider) = world.physics.insert(
            RigidBodyBuilder::kinematic_velocity_based().can_sleep(false).translation(to_rapier(start)),
            ColliderBuilder::cuboid(HALF_SIZE.x, HALF_SIZE.y),
        );
        world.treat_as_character(collider);
        Self { body, collider }
    }

    /// Makes the next physics step end with the feet at `feet`. The body is repositioned each tick, so that a snap to
    /// the ground or a return to a checkpoint does not count as speed.
    pub(super) fn steer(&self, feet: Position, velocity: Vector2<f64>, world: &mut World) {
        let velocity: Vector = velocity.cast();
        let body = &mut world.physics.bodies[self.body];
        body.set_translation(to_rapier(centre_of(feet) - velocity * DT), true);
        body.set_linvel(to_rapier(velocity), true);
    }

    pub(super) fn kick_junk(&self, world: &mut World) {
        let physics = &mut *world.physics;
        let speed = from_rapier(physics.bodies[self.body].linvel()).x;
        let touching =
            physics.narrow_phase.contact_pairs_with(self.collider).filter(|pair| pair.has_any_active_contact());
        for pair in touching.filter(|_| speed > 0.0) {
            let other = other_collider(pair, self.collider);
            let junk = physics.colliders[other].parent().and_then(|handle| physics.bodies.get_mut(handle));
            if let Some(junk) = junk.filter(|body| body.is_dynamic()) {
                junk.set_linvel(to_rapier(Vector::new(speed * KICK_FORWARD_FRACTION, KICK_SPEED)), true);
                junk.set_angvel(KICK_SPIN, true);
            }
        }
    }
}

fn centre_of(feet: Position) -> Vector {
    feet.coords.cast() + Vector::y() * HALF_SIZE.y
}

fn add_ground(def: &BeatDef, until: Beats, world: &mut World) {
    let bottom = f64::from(def.bottom());
    for island in def.solid_spans(-GROUND_MARGIN..def.tempo.x_at(until) + GROUND_MARGIN) {
        let corners = def.ground_over(island);
        for first in (0..corners.len() - 1).step_by(CORNERS_PER_PIECE) {
            let top = &corners[first..corners.len().min(first + CORNERS_PER_PIECE + 1)];
            let underside = [top[top.len() - 1].x, top[0].x].map(|x| Position::new(x, bottom));
            let outline = top.iter().chain(&underside).map(|corner| Point::from((corner - top[0]).cast())).collect();
            if let Some(figure) = BodyShape::polygon(outline, 0.0) {
                let plain = BodyDef::new(BodyKind::Fixed, top[0].cast(), figure);
                world.add(Arc::new(BodyDef {
                    material: Material { friction: GROUND_FRICTION, ..plain.material },
                    ..plain
                }));
            }
        }
    }
}
