//! The objects that a script can refer to, and what it can read about them.

use serde::Serialize;
use surefoot_physics::{Point, Vector};
use surefoot_script::Handle;

use crate::PLAYER;
use crate::event::ActorId;
use crate::parts::handles::SceneObject;
use crate::parts::{body, creature, zone};
use crate::scene::Scene;
use crate::sim::{Actor, Simulation, index_of};
use crate::world::{BodyDef, BodyId};

/// Scripts run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Thing {
    Level,
    Body(BodyId),
    Zone(usize),
    Character(ActorId),
}

/// The bits of a handle that hold the thing's id. The others hold its kind.
const ID_BITS: u32 = 62;

impl From<Thing> for Handle {
    fn from(thing: Thing) -> Self {
        let (kind, id) = match thing {
            Thing::Level => (0_u64, 0),
            Thing::Body(BodyId(id)) => (1, id),
            Thing::Zone(id) => (2, id as u64),
            Thing::Character(ActorId(id)) => (3, id.into()),
        };
        Self(kind << ID_BITS | id)
    }
}

impl From<Handle> for Thing {
    fn from(Handle(bits): Handle) -> Self {
        match (bits >> ID_BITS, bits % (1 << ID_BITS)) {
            (0, _) => Self::Level,
            (1, id) => Self::Body(BodyId(id)),
            (2, id) => Self::Zone(id as usize),
            (_, id) => Self::Character(ActorId(id as u32)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Present,
    /// It is hidden for now, as by `when`.
    Absent,
    Gone,
}

/// The width and the height of a body before it is rotated.
pub(super) fn size_of(def: &BodyDef) -> Vector {
    crate::scene::art::Placement::of_body(def, nalgebra::Isometry2::identity()).extent.size()
}

impl Thing {
    pub const PLAYER: Self = Self::Character(ActorId::PLAYER);

    /// The thing that one of a scene's tables makes.
    pub fn of(SceneObject { table, index }: SceneObject) -> Option<Self> {
        let things = [
            (body::TABLE.table, Self::Body(BodyId(index as u64))),
            (zone::TABLE.table, Self::Zone(index)),
            (creature::TABLE.table, Self::Character(ActorId(index as u32 + 1))),
        ];
        things.into_iter().find_map(|(name, thing)| (name == table).then_some(thing))
    }

    /// The thing of this name that the scene starts with.
    pub(super) fn listed_as(name: &str, scene: &Scene) -> Option<Self> {
        let zone =
            || scene.parts.zones.iter().find(|it| it.def.name.as_deref() == Some(name)).map(|it| Self::Zone(it.id));
        let creature = || (1..).zip(&scene.other_characters).find(|(_, it)| &*it.name == name);
        let character =
            || creature().map(|(id, _)| Self::Character(ActorId(id))).or((name == PLAYER).then_some(Self::PLAYER));
        scene.body_names.get(name).map(|id| Self::Body(*id)).or_else(zone).or_else(character)
    }

    /// Every thing that is present.
    pub(super) fn all(sim: &Simulation) -> impl Iterator<Item = Self> {
        let (bodies, zones) = (sim.stage.world.bodies().map(|it| Self::Body(it.id)), sim.stage.parts.zones.iter());
        let others = zones.map(|it| Self::Zone(it.id)).chain(sim.stage.actors.iter().map(|it| Self::Character(it.id)));
        bodies.chain(others.filter(|thing| thing.presence(sim) == Presence::Present))
    }

    pub fn actor(self, sim: &Simulation) -> Option<&Actor> {
        let Self::Character(id) = self else { return None };
        Some(&sim.stage.actors[index_of(&sim.stage.actors, id)?])
    }

    pub(super) fn presence(self, sim: &Simulation) -> Presence {
        let (stage, world) = (&sim.stage, &sim.stage.world);
        let is_present = match self {
            Self::Level => Some(true),
            Self::Body(id) => world.body(id).map(|_| true).or_else(|| world.def_of(id).map(|_| false)),
            Self::Zone(id) => stage
                .parts
                .zones
                .get(id)
                .filter(|it| !it.is_collected(&sim.progress))
                .map(|it| it.is_active(&stage.signals)),
            Self::Character(_) => self.actor(sim).map(|actor| !actor.is_waiting),
        };
        is_present.map_or(Presence::Gone, |is_present| if is_present { Presence::Present } else { Presence::Absent })
    }

    pub fn name(self, sim: &Simulation) -> Option<&str> {
        match self {
            Self::Level => Some(&sim.scene.name),
            Self::Body(id) => sim.stage.world.def_of(id)?.name.as_deref(),
            Self::Zone(id) => sim.stage.parts.zones.get(id)?.def.name.as_deref(),
            Self::Character(_) => Some(&self.actor(sim)?.name),
        }
    }

    /// A character's feet, or the `at` of anything else.
    pub fn position(self, sim: &Simulation) -> Option<Point> {
        match self {
            Self::Level => Some(Point::origin()),
            Self::Body(id) => sim.stage.world.position_of(id),
            Self::Zone(id) => Some(sim.stage.parts.zones.get(id)?.centre()),
            Self::Character(_) => Some(self.actor(sim)?.character.feet()),
        }
    }

    pub(super) fn velocity(self, sim: &Simulation) -> Option<Vector> {
        match self {
            Self::Level => Some(Vector::zeros()),
            Self::Body(id) => {
                sim.stage.world.body(id).map(|it| it.velocity()).or(self.position(sim).map(|_| Vector::zeros()))
            }
            Self::Zone(id) => Some(sim.stage.parts.zones.get(id)?.velocity),
            Self::Character(_) => Some(self.actor(sim)?.character.velocity()),
        }
    }

    pub(super) fn size(self, sim: &Simulation) -> Option<Vector> {
        match self {
            Self::Level => Some(Vector::zeros()),
            Self::Body(id) => sim.stage.world.def_of(id).map(size_of),
            Self::Zone(id) => Some(sim.stage.parts.zones.get(id)?.def.size),
            Self::Character(_) => Some(self.actor(sim)?.character.tuning().size),
        }
    }

    /// The lower left and upper right corners of the bounding box of a thing that is present.
    pub fn bounds(self, sim: &Simulation) -> Option<[Point; 2]> {
        let around = |centre: Point, size: Vector| [centre - size / 2.0, centre + size / 2.0];
        match self {
            Self::Level => None,
            Self::Body(id) => sim.stage.world.body(id).map(|body| body.bounds()),
            Self::Zone(id) => sim
                .stage
                .parts
                .zones
                .get(id)
                .map(|it| around(it.centre(), it.pose.rotation.to_rotation_matrix().matrix().abs() * it.def.size)),
            Self::Character(_) => self.actor(sim).map(|it| around(it.centre(), it.character.tuning().size)),
        }
    }
}
