//! What a moving body does when it pins something against fixed ground or another moving body.

mod pinning;
mod strain;

use std::collections::{BTreeMap, BTreeSet};

use pinning::{PinSearch, required_speed};
use rapier2d::prelude::ColliderHandle;
use serde::Serialize;
use strum::{EnumIter, IntoStaticStr, VariantArray};
use surefoot_audio::SoundEffect;
use surefoot_physics::half_planes::HalfPlane;
use surefoot_physics::{Point, from_rapier};
use surefoot_schema::{Read, Section, Table, choices, keys};
use surefoot_time::{DT, Tick};

use super::body::PerBody;
use super::{Part, body, breakable};
use crate::event::{ActorId, Event, EventKind, HappensTo, Who};
use crate::scene::Scene;
use crate::sim::{Step, index_of};
use crate::world::{Body, BodyId, BodyKind, Solid, Touch, World};

/// Ticks that a character must be free before another `squeezed` event. Lowering it repeats the event in one squeeze.
const EVENT_COOLDOWN_TICKS: u64 = 30;
/// Metres that a piece must move to clear a jam. Lowering it lets a piece that only shakes restart the mover.
const UNJAM_DISTANCE: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Squeeze {
    Pass,
    Stop,
    Crush,
}
choices!(Squeeze);

keys! {
    struct SqueezeKeys {
        /// What a moving body does when it pins something. With `pass` it moves through, with `stop` it waits, and with
        /// `crush` it kills a character or smashes junk.
        squeeze: Squeeze = Squeeze::Pass, for_kinds(&["moving"]).labelled("When it is blocked");
    }
}

#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
enum SqueezeEvent {
    Squeezed,
}

impl HappensTo for SqueezeEvent {
    fn happens_to(&self) -> Who {
        Who::Anyone
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Squeezes {
    #[serde(skip)]
    movers: PerBody<Squeeze>,
    /// Pairs of a moving body and an actor that it is passing through.
    passing: BTreeSet<(BodyId, ActorId)>,
    last_squeezed: BTreeMap<ActorId, Tick>,
    strains: strain::Strains,
    /// Each jammed moving body, with the collider that jams it and where that was at the time.
    jammed: BTreeMap<BodyId, (ColliderHandle, Point)>,
}

/// The collider that a moving body pins directly, and the whole chain of pinned colliders.
type Pin = (ColliderHandle, Vec<ColliderHandle>);

fn position_of(world: &World, collider: ColliderHandle) -> Point {
    world.physics.colliders.get(collider).map_or(Point::origin(), |it| from_rapier(it.translation()).into())
}

fn pins(world: &World, mover: Body, passes: &dyn Fn(BodyId, Solid) -> bool) -> Vec<Pin> {
    let speed = mover.max_point_speed();
    if speed < 1e-3 {
        return Vec::new();
    }
    let mut touches = world.touches(mover.collider(world), speed * DT + 0.02);
    touches.retain(|touch| touch.other.body.is_none_or(|body| body.can_move()) && !passes(mover.id, touch.other));
    let pin = |touch: &Touch| {
        let velocity = mover.velocity_at(touch.at);
        let push = HalfPlane { normal: touch.normal, offset: required_speed(touch, velocity) };
        let pinned = || PinSearch::new(world, mover, velocity.norm(), passes).pinned(touch.other, push);
        (push.offset > 1e-3).then(pinned)?.map(|chain| (touch.other.collider, chain))
    };
    touches.iter().filter_map(pin).collect()
}

impl Squeezes {
    /// The moving bodies that are not parked.
    fn awake(&self, world: &World) -> BTreeSet<BodyId> {
        let awake = world
            .physics
            .active_bodies()
            .take_while(|_| !self.movers.is_empty())
            .filter(|(_, body)| body.is_kinematic());
        awake
            .filter_map(|(_, body)| Some(world.body_of(*body.colliders().first()?)?.id))
            .filter(|id| self.movers.contains(*id))
            .collect()
    }

    fn squeeze(&mut self, actor: usize, step: &mut Step) {
        let (tick, who) = (step.progress.tick, &step.actors[actor]);
        if self.last_squeezed.insert(who.id, tick).is_none_or(|last| tick.0 > last.0 + EVENT_COOLDOWN_TICKS) {
            step.events.push(who.event(EventKind::own(SqueezeEvent::Squeezed), tick.start()));
        }
    }

    /// Makes each moving body solid again to whatever it no longer overlaps.
    fn end_passes(&mut self, step: &mut Step) {
        let is_within = |world: &World, mover, collider| {
            world
                .touches(collider, 0.0)
                .iter()
                .any(|touch| touch.gap < -1e-3 && touch.other.body.is_some_and(|it| it.id == mover))
        };
        let world = &mut *step.world;
        let is_in_junk =
            |&(mover, junk): &(_, _)| world.body(junk).is_some_and(|it| is_within(world, mover, it.collider(world)));
        world.passing = world.passing.iter().copied().filter(is_in_junk).collect();
        self.passing.retain(|&(mover, actor)| {
            let Some(index) = index_of(step.actors, actor) else { return false };
            let character = &mut step.actors[index].character;
            let goes_on = is_within(world, mover, character.collider());
            world
                .body(mover)
                .into_iter()
                .for_each(|mover| character.set_collision_exception(mover.collider(world), goes_on));
            self.last_squeezed.extend(goes_on.then_some((actor, step.progress.tick)));
            goes_on
        });
    }
}

impl Part for Squeezes {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(SqueezeKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            body::require_moving(&table, scene.body(id), SqueezeKeys::KEYS)?;
            if scene.body(id).kind == BodyKind::Moving {
                self.movers.set(id, Some(SqueezeKeys::read(&table)?.squeeze));
            }
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<SqueezeEvent>()
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, _: &mut Step) {
        self.movers.copy(template, id);
    }

    fn body_removed(&mut self, id: BodyId) {
        self.movers.remove(id);
    }

    fn before_step(&mut self, step: &mut Step) {
        self.end_passes(step);
        // Stalled bodies get their motion back. A lift on a path has already been given its velocity.
        for id in std::mem::take(&mut step.world.stalled).into_keys() {
            let Some(def) = step.world.body(id).map(|body| body.def.clone()) else { continue };
            step.world.set_spin(id, def.spin.to_radians());
            if !def.is_steered {
                step.world.set_velocity(id, def.velocity);
            }
        }
        let actor_of =
            |step: &Step, collider| step.actors.iter().position(|actor| actor.character.collider() == collider);
        let passes = |mover, solid: Solid| match solid.body {
            Some(junk) => step.world.passing.contains(&(mover, junk.id)),
            None => actor_of(step, solid.collider)
                .is_some_and(|actor| self.passing.contains(&(mover, step.actors[actor].id))),
        };
        // A jam lasts until the piece moves, the mover passes through it, or the mover turns away.
        let world = &*step.world;
        self.jammed.extend(self.strains.jams.iter().map(|&(mover, piece)| (mover, (piece, position_of(world, piece)))));
        self.jammed.retain(|&id, &mut (piece, at)| {
            let Some(mover) = world.body(id) else { return false };
            let is_ahead = |it: &Touch| {
                it.other.collider == piece && !passes(id, it.other) && mover.velocity_at(it.at).dot(&it.normal) > 0.0
            };
            world.touches(mover.collider(world), UNJAM_DISTANCE).iter().any(is_ahead)
                && (position_of(world, piece) - at).norm() < UNJAM_DISTANCE
        });
        // All pins are found before any is acted on, so that two opposing rams are treated alike.
        let movers = self.awake(step.world).into_iter().filter_map(|id| Some((step.world.body(id)?, self.movers[&id])));
        let found: Vec<_> = movers
            .flat_map(|(mover, squeeze)| {
                let collider = mover.collider(step.world);
                let jam = self.jammed.get(&mover.id).map(|&(piece, _)| (piece, vec![piece]));
                pins(step.world, mover, &passes)
                    .into_iter()
                    .chain(jam)
                    .map(move |pin| (mover.id, collider, squeeze, pin))
            })
            .collect();

        for (mover, collider, squeeze, (pinned, chain)) in found {
            if squeeze == Squeeze::Stop {
                // A mover that has already pressed too far backs off.
                let backs = self.strains.overshot.contains(&mover);
                let motion =
                    step.world.body(mover).map(|it| (it.velocity(), it.spin())).filter(|_| backs).unwrap_or_default();
                if step.world.stalled.insert(mover, 1 + u64::from(backs)).is_none() {
                    step.world.set_velocity(mover, -motion.0);
                    step.world.set_spin(mover, -motion.1);
                }
                let actors: Vec<_> = chain.into_iter().filter_map(|collider| actor_of(step, collider)).collect();
                actors.into_iter().for_each(|actor| self.squeeze(actor, step));
            } else if let Some(actor) = actor_of(step, pinned) {
                self.squeeze(actor, step);
                self.passing.insert((mover, step.actors[actor].id));
                step.actors[actor].character.set_collision_exception(collider, true);
                if squeeze == Squeeze::Crush {
                    step.kill(actor);
                }
            } else if let Some(junk) = step.world.body_of(pinned).map(|it| it.id) {
                if squeeze == Squeeze::Pass {
                    step.world.passing.insert((mover, junk));
                } else {
                    breakable::smash(junk, step);
                }
            }
        }
    }

    fn steer(&mut self, step: &mut Step) {
        if !self.awake(step.world).is_empty() {
            self.strains.before_step(step.world);
        }
    }

    fn correct(&mut self, world: &mut World) {
        let awake = self.awake(world);
        self.strains.after_step(world, &awake);
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        event.kind.get().map(|SqueezeEvent::Squeezed| SoundEffect::Thud)
    }
}
