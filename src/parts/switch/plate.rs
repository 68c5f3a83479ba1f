//! Weighs what rests on a plate.

use rapier2d::prelude::ColliderHandle;

use crate::physics::{Point, Vector};
use crate::sim::Actor;
use crate::world::World;

/// Metres over the plate, or over another load, within which a thing rests on it.
const RESTING: f32 = 0.03;

/// Kilograms. Whatever lies partly on the plate, or on its load, counts whole.
pub(super) fn load(at: Point, width: f32, world: &World, actors: &[Actor]) -> f32 {
    let stands = |actor: &&Actor| {
        let (apart, body) = (actor.character.feet() - at, &actor.character);
        body.is_grounded() && apart.y.abs() < RESTING && apart.x.abs() < (width + body.tuning().size.x) / 2.0
    };
    let junk = world.overlapping(at, Vector::new(width, RESTING)).into_iter().filter(|body| body.can_move());
    let mut load: Vec<ColliderHandle> = junk.map(|body| body.collider(world)).collect();
    load.extend(actors.iter().filter(stands).map(|actor| actor.character.collider()));
    let actor_of = |collider| actors.iter().map(|actor| &actor.character).find(|it| it.collider() == collider);
    let mut next = 0;
    while let Some(&lower) = load.get(next) {
        let upper =
            world.touches(lower, RESTING).into_iter().filter(|touch| touch.normal.y > 0.3).map(|touch| touch.other);
        let upper = upper
            .filter(|it| it.body.map_or(actor_of(it.collider).is_some_and(|it| it.is_grounded()), |it| it.can_move()));
        let carried = actor_of(lower).filter(|it| it.carried_mass() > 0.0).and_then(|it| it.held());
        for collider in upper.map(|it| it.collider).chain(carried) {
            load.extend((!load.contains(&collider)).then_some(collider));
        }
        next += 1;
    }
    let mass =
        |&collider: &_| world.body_of(collider).map(|it| it.def.mass).or(actor_of(collider).map(|it| it.tuning().mass));
    load.iter().filter_map(mass).sum()
}
