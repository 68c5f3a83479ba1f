//! Bodies that are smashed by a hard collision.

use std::collections::BTreeSet;

use rapier2d::prelude::{ColliderHandle, RigidBody};
use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};
use surefoot_audio::SoundEffect;
use surefoot_draw::Effects;
use surefoot_draw::colour::WOOD_LIGHT;
use surefoot_physics::{Point, Vector, from_rapier};
use surefoot_schema::{Read, Section, Table, keys};
use surefoot_time::DT;

use super::body::PerBody;
use super::handles::{Group, PaletteEntry};
use super::{Part, body};
use crate::event::{Event, EventKind, HappensTo, JunkName, LookName, Who};
use crate::scene::Scene;
use crate::sim::Step;
use crate::world::{BodyId, Touch, World};

/// Two things that end a step within this many metres have collided. Raising it smashes a body before it is reached.
const CONTACT_GAP: f32 = 0.02;

keys! {
    struct BreakKeys {
        /// A collision at over this speed smashes the body.
        breaks_at: Option<f32> = None, within(0.1..=400.0).unit("m/s").for_kinds(&["junk"]).labelled("Breaks at speed");
    }
}

#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
enum BreakEvent {
    Smashed { piece: LookName, body: JunkName },
}

impl HappensTo for BreakEvent {
    fn happens_to(&self) -> Who {
        Who::Level
    }
}

/// Removes a body, with a `smashed` event.
pub(super) fn smash(id: BodyId, step: &mut Step) {
    let Some((def, at)) = step.world.body(id).map(|it| (it.def.clone(), it.at())) else { return };
    step.world.remove(id);
    step.report(
        EventKind::own(BreakEvent::Smashed { piece: LookName::of(&def), body: JunkName(def.name.clone()) }),
        at,
    );
}

/// How a body or a character was moving before the step, since a collision takes that speed away.
#[derive(Clone, Copy, Debug)]
struct Mover {
    collider: ColliderHandle,
    centre: Point,
    velocity: Vector,
    spin: f32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Breakables {
    #[serde(skip)]
    speeds: PerBody<f32>,
    /// It is in the order of the colliders, and is empty between ticks.
    #[serde(skip)]
    movers: Vec<Mover>,
}

impl Breakables {
    pub(crate) fn breaks(&self, id: BodyId) -> bool {
        self.speeds.contains(id)
    }

    fn velocity_before(&self, collider: ColliderHandle, at: Point) -> Vector {
        let found = self.movers.binary_search_by_key(&collider.into_raw_parts(), |it| it.collider.into_raw_parts());
        found.map_or(Vector::zeros(), |index| {
            let Mover { centre, velocity, spin, .. } = self.movers[index];
            velocity + Vector::new(centre.y - at.y, at.x - centre.x) * spin
        })
    }

    /// The bodies that `mover` has smashed, which may include itself.
    fn victims(&self, mover: &Mover, weakest: f32, world: &World) -> Vec<BodyId> {
        let (own, body) = (mover.collider, world.body_of(mover.collider));
        let speed = mover.velocity.norm() + mover.spin.abs() * body.map_or(0.0, |it| it.def.shape.radius());
        // Of two bodies that close at the breaking speed, one has at least half of it.
        if speed <= weakest / 2.0 || !world.physics.colliders.contains(own) {
            return Vec::new();
        }
        let victims = |touch: Touch<'_>| {
            let closing = self.velocity_before(own, touch.at) - self.velocity_before(touch.other.collider, touch.at);
            let has_collided = touch.gap < CONTACT_GAP || world.has_pressed(own, touch.other.collider);
            let breaks =
                |id: &BodyId| self.speeds.get(*id).is_some_and(|it| has_collided && closing.dot(&touch.normal) > *it);
            Vec::from_iter([body, touch.other.body].into_iter().flatten().map(|it| it.id).filter(breaks))
        };
        world.touches(own, CONTACT_GAP + speed * DT).into_iter().flat_map(victims).collect()
    }
}

impl Part for Breakables {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(BreakKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            self.speeds.set(id, BreakKeys::read(&table)?.breaks_at);
            scene.body_mut(id).is_safe_ground &= !self.breaks(id);
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<BreakEvent>()
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, _: &mut Step) {
        self.speeds.copy(template, id);
    }

    fn body_removed(&mut self, id: BodyId) {
        self.speeds.remove(id);
    }

    /// This comes before the characters act, since they shorten the step in which they land.
    fn before_step(&mut self, step: &mut Step) {
        let mover = |(_, body): (_, &RigidBody)| {
            let (centre, velocity) = (from_rapier(body.center_of_mass()).into(), from_rapier(body.linvel()));
            Some(Mover { collider: *body.colliders().first()?, centre, velocity, spin: body.angvel() })
        };
        if !self.speeds.is_empty() {
            self.movers.extend(step.world.physics.bodies.iter().filter(|(_, body)| body.is_moving()).filter_map(mover));
            self.movers.sort_by_key(|it| it.collider.into_raw_parts());
        }
    }

    fn after_step(&mut self, step: &mut Step) {
        let weakest = self.speeds.iter().map(|(_, speed)| *speed).fold(f32::MAX, f32::min);
        let victims = BTreeSet::from_iter(self.movers.iter().flat_map(|it| self.victims(it, weakest, step.world)));
        self.movers.clear();
        victims.into_iter().for_each(|id| smash(id, step));
    }

    fn react(&self, event: &Event, effects: &mut Effects) {
        if let Some(BreakEvent::Smashed { .. }) = event.kind.get() {
            effects.burst(event.at, WOOD_LIGHT, 16, 9.0);
            effects.shake(0.5);
        }
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        event.kind.get::<BreakEvent>().map(|_| SoundEffect::Crash)
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[PaletteEntry::marker(body::TABLE.table, "junk", [0.65, 0.55])
                .shown(Group::Junk, "Fragile box", "It breaks if it is hit hard.")
                .with("breaks_at = 8.0\nlook = 'box'\nfriction = 0.6")
                .featuring(&["breaks_at", "mass", "look"])]
        }
    }
}
