//! A designer's own rules: scripts on the level, and on its bodies, zones and creatures.
//!
//! Scripts run at the end of a tick, in the order of their [`Thing`]s. They all read the world as it stands then, and what
//! they ask for is queued as commands, which are carried out once the last script has run.

mod api;
mod command;
mod contact;
mod context;
mod draw;
mod kept;
mod library;
mod lint;
mod log;
pub mod stock;
mod thing;
mod tick;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use api::reference;
pub use command::ScriptEvent;
pub(crate) use contact::claim_grab;
pub(crate) use kept::check as check_kept;
use library::Attachment;
pub use library::Library;
pub use lint::mistakes_in_file;
pub use log::ScriptLog;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::Serialize;
use surefoot_audio::SoundEffect;
use surefoot_draw::{Canvas, Effects};
use surefoot_files::Location;
use surefoot_physics::Point;
use surefoot_schema::{Link, Read, Section, Table, keys};
use surefoot_script::{Data, Program, State, Values};
use surefoot_time::Tick;
pub use thing::Thing;
pub(crate) use tick::run;
pub(crate) use values::{ValuesByName, read_values};

use super::handles::{PaletteEntry, SceneObject};
use super::{Part, body, creature, zone};
use crate::event::{ActorId, Event, EventKind};
use crate::scene::templates::{self, Makes};
use crate::scene::{Arrival, Scene};
use crate::sim::{Actor, Exit, Simulation, Step, player_of};
use crate::view::DrawState;
use crate::world::{BodyId, BodyKind, TemplateId, World};

/// The extension of a script's file.
pub const EXTENSION: &str = "rhai";

keys! {
    #[allow(dead_code)]
    pub struct ScriptKeys {
        /// A Rhai file, or the name of a stock script.
        script: Option<String> = None, links_to(Link::File).example("\"rules.rhai\"");
        /// What the script's `this` holds at the start.
        vars: Option<ValuesByName> = None, example("{ lives = 3 }");
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Phase {
    /// `start` has yet to be called.
    New,
    Running,
    /// The script has failed.
    Stopped,
}

/// One thing's script.
#[derive(Clone, Debug, Serialize)]
struct Instance {
    #[serde(skip)]
    program: Arc<Program>,
    this: State,
    phase: Phase,
    /// What touches the thing, with the name that it had. `left` needs that name if it has since been removed.
    touching: BTreeMap<Thing, Option<String>>,
    /// The thing's name and its last position, for its last call after it has been smashed or killed.
    #[serde(skip)]
    last_seen: (Option<Arc<str>>, Point),
}

impl Instance {
    fn new(Attachment { program, this, .. }: &Attachment) -> Self {
        let (program, this) = (program.clone(), this.clone());
        Self { program, this, phase: Phase::New, touching: BTreeMap::new(), last_seen: Default::default() }
    }
}

#[derive(Clone, Debug, Serialize)]
struct Speech {
    text: String,
    since: Tick,
    until: Tick,
    /// Where the speaker was. The bubble stays there if the speaker goes as it speaks.
    at: Point,
}

#[derive(Clone, Debug, Serialize)]
pub struct Scripts {
    #[serde(skip)]
    templates: Arc<BTreeMap<TemplateId, Attachment>>,
    instances: BTreeMap<Thing, Instance>,
    kept: Arc<Values>,
    random: Pcg32,
    /// The things that scripts have created, and that still exist.
    created: BTreeSet<Thing>,
    /// The events that commands caused in the last tick, which `happened` is given in this one.
    pending: Vec<(Data, ActorId)>,
    /// The listed pickups whose collection the scripts know of. A death takes back that knowledge but not the pickups.
    known_pickups: BTreeSet<usize>,
    /// The first few different names that have been emitted.
    emitted: BTreeSet<String>,
    speech: BTreeMap<Thing, Speech>,
    /// The line that each script has put on the screen.
    captions: BTreeMap<Thing, String>,
    #[serde(skip)]
    exit: Option<Exit>,
}

impl Default for Scripts {
    fn default() -> Self {
        let (templates, instances, kept, created, pending, known_pickups, emitted, speech, captions, exit) =
            Default::default();
        let random = Pcg32::seed_from_u64(0);
        Self { templates, instances, kept, random, created, pending, known_pickups, emitted, speech, captions, exit }
    }
}

impl Scripts {
    /// Runs once at the start of a level. `collected` is what the player took on an earlier visit.
    pub(crate) fn arrive(
        &mut self,
        scene: &Scene,
        arrival: &Arrival,
        collected: &[SceneObject],
        world: &mut World,
        actors: &mut [Actor],
    ) {
        (self.random, self.kept) = (Pcg32::seed_from_u64(scene.seed), arrival.kept.clone().into());
        self.known_pickups.extend(collected.iter().filter(|it| it.table == zone::TABLE.table).map(|it| it.index));
        if let Some(player) = player_of(actors) {
            arrival.kept.iter().for_each(|(key, value)| kept::apply(key, value, player, scene, world));
        }
        // The door that the player comes in by does not count as touched, or they would go straight back through it.
        let entry = arrival.entry.as_ref().and_then(|name| Thing::listed_as(name, scene));
        if let Some(door) = entry.and_then(|entry| self.instances.get_mut(&entry)) {
            door.touching.insert(Thing::PLAYER, None);
        }
    }

    pub fn kept(&self) -> &Values {
        &self.kept
    }

    pub(crate) fn exit(&self) -> Option<&Exit> {
        self.exit.as_ref()
    }

    /// Each thing whose script names another level, with that level and the other texts that the script has.
    pub fn doors<'a>(&self, scene: &'a Scene) -> Vec<(Thing, &'a Location, Vec<String>)> {
        let mut doors = Vec::new();
        for (thing, it) in self.instances.iter().filter(|_| scene.scripts.has_doors()) {
            let vars = it.this.values().into_values().filter_map(|value| value.as_text().map(String::from));
            let texts = Vec::from_iter(vars.chain(it.program.texts()));
            let levels = texts.iter().filter_map(|text| scene.scripts.levels.get(text));
            doors.extend(levels.map(|level| (*thing, level, texts.clone())));
        }
        doors
    }

    /// Takes over the names that were emitted in the room that the player has left.
    pub(crate) fn follow(&mut self, before: Self) {
        self.emitted = before.emitted;
    }

    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// The first few different names that scripts have emitted.
    pub fn emitted(&self) -> &BTreeSet<String> {
        &self.emitted
    }

    /// Each thing whose script is running, with the script's `this`.
    pub fn states(&self) -> impl Iterator<Item = (Thing, &State)> {
        self.instances.iter().filter(|(_, it)| it.phase != Phase::Stopped).map(|(thing, it)| (*thing, &it.this))
    }

    /// The entries of a thing's `this` as text, and whether its script is still running.
    pub fn describe(&self, thing: Thing, sim: &Simulation) -> Option<(Vec<(String, String)>, bool)> {
        let instance = self.instances.get(&thing)?;
        let name =
            |handle| Thing::from(handle).name(sim).map_or("a thing".into(), |name| format!("the thing \"{name}\""));
        Some((instance.this.entries(name), instance.phase != Phase::Stopped))
    }

    /// The `vars` that a thing starts with, each with the help that its script gives. Call it on a scene's own parts.
    pub fn vars(&self, thing: Thing) -> Vec<(String, Data, &str)> {
        let Some(Instance { program, this, .. }) = self.instances.get(&thing) else { return Vec::new() };
        let mut values = this.values();
        let declared =
            program.vars.iter().filter_map(|var| Some((var.name.clone(), values.remove(&var.name)?, &*var.help)));
        let mut vars = Vec::from_iter(declared);
        vars.extend(values.into_iter().map(|(name, value)| (name, value, "")));
        vars
    }

    fn attach(&mut self, thing: Thing, template: TemplateId) {
        self.instances.extend(self.templates.get(&template).map(|script| (thing, Instance::new(script))));
    }
}

impl Part for Scripts {
    fn sections(&self) -> &'static [Section] {
        const {
            &[
                body::TABLE.with(ScriptKeys::KEYS),
                zone::TABLE.with(ScriptKeys::KEYS),
                creature::TABLE.with(ScriptKeys::KEYS),
            ]
        }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        let library = scene.scripts.clone();
        if library.is_empty() {
            return Ok(());
        }
        let bodies = (0..).map(|id| Thing::Body(BodyId(id))).zip(root.tables(&body::TABLE)?);
        let zones = (0..).map(Thing::Zone).zip(root.tables(&zone::TABLE)?);
        let creatures = (1..).map(|id| Thing::Character(ActorId(id))).zip(root.tables(&creature::TABLE)?);
        for (thing, table) in [(Thing::Level, root.clone())].into_iter().chain(bodies).chain(zones).chain(creatures) {
            self.instances.extend(library.attachment(&table)?.map(|script| (thing, Instance::new(&script))));
        }
        for makes in [Makes::Body, Makes::Zone, Makes::Creature] {
            for (id, table) in templates::tables(root, makes)? {
                Arc::make_mut(&mut self.templates).extend(library.attachment(&table)?.map(|script| (id, script)));
            }
        }
        // A moving body with no velocity would otherwise be taken for fixed ground.
        for (id, _) in body::tables(root)?.filter(|(_, table)| table.has(ScriptKeys::script.name)) {
            let body = scene.body_mut(id);
            body.is_steered |= body.kind == BodyKind::Moving && body.velocity == surefoot_physics::Vector::zeros();
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        EventKind::each_of::<ScriptEvent>()
    }

    fn warnings(&self, start: &Simulation) -> Vec<String> {
        start.scene.scripts.warnings().cloned().collect()
    }

    fn build(&mut self, scene: &Scene, _: &mut World) {
        scene.without.bodies.iter().for_each(|id| _ = self.instances.remove(&Thing::Body(*id)));
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, _: &mut Step) {
        template.template().into_iter().for_each(|template| self.attach(Thing::Body(id), template));
    }

    fn body_removed(&mut self, id: BodyId) {
        self.created.remove(&Thing::Body(id));
    }

    fn draw_in_front(&self, canvas: &mut Canvas, frame: &DrawState) {
        draw::draw(self, canvas, frame);
    }

    fn react(&self, event: &Event, effects: &mut Effects) {
        draw::react(event, effects);
    }

    fn sound_of(&self, event: &Event) -> Option<SoundEffect> {
        match event.kind.get()? {
            ScriptEvent::Sounded { file } => SoundEffect::named(file.0.as_deref()?),
            _ => None,
        }
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        stock::PALETTE
    }
}
