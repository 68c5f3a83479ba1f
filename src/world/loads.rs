//! Lets a light piece bear a far heavier one.

use rapier2d::prelude::{ColliderHandle, RigidBody};

use super::{World, solver};
use crate::Character;
use crate::time::DT;

/// The usual substeps bear this ratio of masses. A greater one needs more, by its square root.
const EASY_RATIO: f32 = 14.0;
const MOST_EXTRA_SUBSTEPS: f32 = 28.0;
/// A piece that is slower than `STILL`, under this many times its weight, has at least `GRIP` for its friction.
/// With none, the least tilt would squirt it out.
const PRESSED: f32 = 6.0;
const STILL: f32 = 0.15;
const GRIP: f32 = 0.03;

/// The least and greatest that junk has had, so that a world with no great ratio need not look for one.
#[derive(Clone, Default)]
pub(super) struct Masses(Option<(f32, f32)>);

impl Masses {
    pub fn add(&mut self, mass: f32) {
        self.0 = Some(self.0.map_or((mass, mass), |(least, most)| (least.min(mass), most.max(mass))));
    }
}

impl World {
    pub(super) fn suit_the_loads(&mut self, characters: &[&Character]) {
        let (physics, Some((least, most))) = (&*self.physics, self.masses.0) else { return };
        let most = characters.iter().map(|character| character.tuning().mass).fold(most, f32::max);
        let ratio = if solver::is_crowded(physics) { EASY_RATIO } else { PRESSED };
        if most <= ratio * least {
            return;
        }
        let mass_of = |collider: ColliderHandle| {
            let body = physics.bodies.get(physics.colliders.get(collider)?.parent()?)?;
            body.is_dynamic().then(|| body.mass())
        };
        let needs = |(handle, body): (_, &RigidBody)| {
            let own = *body.colliders().first().filter(|_| body.is_dynamic() && body.mass() * ratio < most)?;
            let friction = self.body_of(own).filter(|piece| !piece.has_joint(self))?.def.material.friction;
            let (mut heaviest, mut load) = (0.0f32, 0.0);
            for pair in physics.contact_pairs_with(own) {
                heaviest = [pair.collider1, pair.collider2].into_iter().filter_map(mass_of).fold(heaviest, f32::max);
                load += pair.total_impulse().y.abs() / 2.0;
            }
            let extra = physics.integration_parameters.num_solver_iterations as f32
                * ((heaviest / body.mass() / EASY_RATIO).sqrt() - 1.0);
            let grips = load > PRESSED * body.mass() * physics.gravity.length() * DT && body.linvel().x.abs() < STILL;
            Some((
                handle,
                own,
                extra.clamp(0.0, MOST_EXTRA_SUBSTEPS).ceil() as usize,
                friction.max(if grips { GRIP } else { 0.0 }),
            ))
        };
        for (body, collider, extra, friction) in physics.active_bodies().filter_map(needs).collect::<Vec<_>>() {
            // Any change at all makes rapier look at the body again.
            if self.physics.bodies[body].additional_solver_iterations() != extra {
                self.physics.bodies[body].set_additional_solver_iterations(extra);
            }
            if self.physics.colliders[collider].friction() != friction {
                self.physics.colliders[collider].set_friction(friction);
            }
        }
    }
}
