//! The parts that a scene is built from. Each is one file or folder, with its keys, state, stepping, drawing and
//! handles.

mod belt;
pub mod body;
mod breakable;
mod cargo;
mod chain;
mod climbable;
mod creature;
pub mod handles;
mod harm;
pub mod heap;
mod joint;
mod lift;
mod presence;
mod prop;
mod rhythm;
pub mod script;
mod sign;
mod spring;
mod squeeze;
pub mod switch;
pub(crate) mod waypoint;
mod wiring;
pub mod zone;

use handles::{EditorShape, PaletteEntry, SceneObject};
use serde::Serialize;
use surefoot_audio::SoundEffect;
use surefoot_draw::{Canvas, Effects};
use surefoot_physics::{Point, Vector};
use surefoot_schema::{Key, Read, Section, Table, edit};
use toml_edit::{DocumentMut, TableLike};

use crate::event::{Event, EventKind};
use crate::scene::Scene;
use crate::scene::art::{Placement, SkinKeys};
use crate::sim::{Actor, Signals, Simulation, Step};
use crate::view::DrawState;
use crate::world::{BodyId, World};

macro_rules! parts {
    ($($name:ident: $part:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize)]
        pub struct Parts {
            $(pub $name: $part,)*
        }

        impl Parts {
            pub fn each(&self) -> impl Iterator<Item = &dyn Part> {
                [$(&self.$name as &dyn Part),*].into_iter()
            }

            pub fn each_mut(&mut self) -> impl Iterator<Item = &mut dyn Part> {
                [$(&mut self.$name as &mut dyn Part),*].into_iter()
            }
        }
    };
}

// Parts are read, stepped and drawn in this order.
parts! {
    bodies: body::Bodies,
    props: prop::Props,
    chains: chain::Chains,
    heaps: heap::Heaps,
    switches: switch::Switches,
    wires: wiring::Wires,
    zones: zone::Zones,
    signs: sign::Signs,
    lifts: lift::Lifts,
    squeezes: squeeze::Squeezes,
    cargo: cargo::Cargo,
    presence: presence::Presence,
    belts: belt::Belts,
    springs: spring::Springs,
    joints: joint::Joints,
    climbs: climbable::Climbables,
    harms: harm::Harms,
    breakables: breakable::Breakables,
    creatures: creature::Creatures,
    scripts: script::Scripts,
    waypoints: waypoint::Waypoints,
}

/// All of a scene's objects of one kind. Data that never changes goes behind an `Arc`, and is skipped by `Serialize`.
pub trait Part {
    /// The part's keys. The first section is the table that its editor handles change.
    fn sections(&self) -> &'static [Section];

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()>;

    /// Registers the part's events, so that expectations can name them. Return `EventKind::each_of::<YourEvent>()`, or
    /// nothing if the part declares none.
    fn events(&self) -> Vec<EventKind>;

    /// Warnings about things that are allowed, but are likely to be mistakes.
    fn warnings(&self, _start: &Simulation) -> Vec<String> {
        Vec::new()
    }

    fn build(&mut self, _: &Scene, _: &mut World) {}

    /// Runs before the first tick, once the world and its characters exist.
    fn begin(&mut self, _: &mut World, _: &mut [Actor], _: &Signals) {}

    /// Runs when a body has been created. `template` is the id under which the part read that body's keys.
    fn body_added(&mut self, _template: BodyId, _: BodyId, _: &mut Step) {}

    fn body_removed(&mut self, _: BodyId) {}

    /// Runs before any character acts.
    fn before_step(&mut self, _: &mut Step) {}

    /// Runs after the player has acted, and before the physics step.
    fn steer(&mut self, _: &mut Step) {}

    /// Corrects the result of the physics step, before any character senses it.
    fn correct(&mut self, _: &mut World) {}

    fn after_step(&mut self, _: &mut Step) {}

    fn draw_behind(&self, _: &mut Canvas, _: &DrawState) {}

    /// Draws in front of every part's `draw_behind`, and behind the characters.
    fn draw(&self, _: &mut Canvas, _: &DrawState) {}

    /// Draws in front of the characters.
    fn draw_in_front(&self, _: &mut Canvas, _: &DrawState) {}

    fn draw_overlay(&self, _: &mut Canvas, _: &DrawState) {}

    /// The current placement of the object at this index, if it is present and can have a skin.
    fn placement(&self, _index: usize, _: &DrawState) -> Option<Placement> {
        None
    }

    /// Spawns the visual effects for an event.
    fn react(&self, _: &Event, _: &mut Effects) {}

    fn sound_of(&self, _: &Event) -> Option<SoundEffect> {
        None
    }

    /// The objects that the workbench can add.
    fn palette(&self) -> &'static [PaletteEntry] {
        &[]
    }

    /// The editor shape of the object at this index, or `None` if there is no such object.
    fn shape(&self, _index: usize, _: &Scene) -> Option<EditorShape> {
        None
    }

    /// The number that an object has for a key whose default depends on its other keys.
    fn computed_default(&self, _index: usize, _: &Key, _: &Scene) -> Option<f32> {
        None
    }

    fn resize(&self, table: &mut dyn TableLike, _old: Vector, new: Vector) {
        edit::set(table, "size", edit::pair(new));
    }

    /// Wires one of this part's objects to another object, after a drag from its connector. Returns whether that
    /// worked.
    fn connect(&self, _: &mut DocumentMut, _from: SceneObject, _to: SceneObject) -> bool {
        false
    }

    /// Moves any of this part's objects that are attached to an object that the editor has moved.
    fn follow_move(&self, _: &mut DocumentMut, _: SceneObject, _shift: Vector) {}

    /// Writes this part's objects near the player's `path` into a new scene, in their current state.
    fn excerpt(&self, _: &mut DocumentMut, _: &Simulation, _path: &[Point]) {}
}

impl Parts {
    pub fn sections() -> Vec<Section> {
        Self::default().each().flat_map(Part::sections).copied().chain(Self::skinned_tables()).collect()
    }

    /// The tables that take the skin keys. Their parts implement [`Part::placement`].
    pub(crate) fn skinned_tables() -> [Section; 4] {
        [body::TABLE, zone::TABLE, switch::TABLE, prop::TABLE].map(|table| table.with(SkinKeys::KEYS))
    }

    /// Tells the parts and the characters of the bodies that have been created and removed.
    pub(crate) fn follow_world(&mut self, step: &mut Step) {
        for id in std::mem::take(&mut step.world.arrivals) {
            let Some(template) = step.world.def_of(id).and_then(|def| def.created_from) else { continue };
            step.actors.iter_mut().for_each(|actor| step.world.introduce(id, &mut actor.character));
            self.each_mut().for_each(|part| part.body_added(BodyId::of_template(template), id, step));
        }
        for (id, collider) in std::mem::take(&mut step.world.departures) {
            step.actors.iter_mut().for_each(|actor| actor.character.forget(collider));
            self.each_mut().for_each(|part| part.body_removed(id));
        }
    }

    pub fn read(root: &Table, scene: &mut Scene) -> Read<Self> {
        let mut parts = Self::default();
        scene.switch_names = switch::read_names(root)?;
        parts.each_mut().try_for_each(|part| part.read(root, scene))?;
        Ok(parts)
    }
}
