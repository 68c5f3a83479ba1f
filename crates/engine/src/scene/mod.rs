//! Scene files, read into checked definitions.

mod arrival;
pub mod art;
pub mod characters;
mod event_fields;
pub mod expect;
mod extends;
pub(crate) mod inputs;
pub mod junk_list;
mod loader;
mod matrix;
pub mod music;
pub mod roles;
pub mod templates;
pub mod tuning;
pub(crate) mod without;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use arrival::COLLECTED;
pub use arrival::{Arrival, is_collected_key};
use art::Art;
pub use characters::{CharacterDef, apply_setting, apply_tuning_file, setting_line};
pub use inputs::{Button, Hold};
pub use loader::{BASIC_LOADER, Converter, SceneLoader};
pub use matrix::{Matrix, Variant};
use surefoot_audio::{DecodeError, MusicLoop, Soundtrack};
use surefoot_files::Location;
use surefoot_physics::Point;
use surefoot_schema::limits::{DURATION, SEED};
use surefoot_schema::{Key, Link, Read, SceneError, Section, Source, Table, keys, syntax};
use surefoot_time::{DT, Seconds};

use crate::PLAYER;
use crate::modes::Mode;
use crate::parts::{Parts, heap};
use crate::world::{BodyDef, BodyId, TemplateId};

/// The newest version of the file format that this program reads.
const FORMAT: u64 = 1;
/// Metres from the lowest starting object down to the kill plane. Raising it makes a fall out of the world last longer.
const KILL_PLANE_DEPTH: f32 = 100.0;
/// The same depth for a scene with camera bounds, which hide the fall. Lowering it can remove objects that are still on
/// screen.
const KILL_PLANE_DEPTH_WITH_BOUNDS: f32 = 3.0;

keys! {
    pub struct SceneKeys {
        /// The version of the file format. A file with a newer version is refused.
        format: u64 = FORMAT, within(1.0..=FORMAT as f64);
        /// A scene or map to inherit from. Its inputs, expectations and matrix are not inherited. Keys in this file
        /// override its keys.
        extends: Option<String> = None, links_to(Link::File);
        /// The scene's title. By default, the file's name.
        name: Option<String> = None;
        /// A one-line description that says what to watch for.
        about: Option<String> = None, labelled("Description");
        /// How long `run`, `test` and `render` simulate. By default, 10 s or the whole song, or until the recorded input
        /// ends if that is later. Playing has no time limit.
        duration: Option<Seconds> = None, within(DURATION).unit("s");
        /// The seed of the scene's random numbers.
        seed: u64 = 1, within(SEED);
        /// Whether a bot plays, instead of the recorded input. It plays Hoard or Beat, or follows the scene's waypoints.
        autoplay: bool = false;
        /// The scene or map that follows this level.
        next: Option<String> = None, links_to(Link::File);
        /// An audio file or a `.song` that loops while the scene is played.
        music: Option<String> = None, links_to(Link::File);
        /// The tempo of the music in beats a minute, which parts can move in time with. By default, a `.song` plays at
        /// 110, though some built-in songs have their own tempo.
        bpm: Option<f64> = None, within(10.0..=1_000.0);
        /// Target times for the level. A run earns a medal for each time that it finishes within.
        medals: Vec<Seconds> = Vec::new(), within(DURATION).unit("s").at_most(3).example("[20, 30, 60]");
    }
}

keys! {
    struct WorldKeys {
        /// The downward acceleration of gravity.
        gravity: f32 = 40.0, within(0.0..=1_000.0).unit("m/s²");
        /// Whether junk that has come to rest leaves the solver until it is disturbed, which saves time.
        settling: bool = true;
    }
}

const TOP: Section = Section::table("", "These keys come before any table.", SceneKeys::KEYS);
const WORLD: Section = Section::table("world", "Physics settings for the whole scene.", WorldKeys::KEYS);

#[derive(Clone, Debug)]
pub struct Scene {
    /// The loader that read the scene, and that can read it again after an edit.
    pub loader: &'static SceneLoader,
    /// The text that the scene was read from.
    pub source: Arc<Source>,
    /// The scenes that this one extends, nearest first.
    pub bases: Arc<[Source]>,
    /// Every other file that loading the scene tried to read.
    pub files: Arc<BTreeSet<Location>>,
    pub name: String,
    pub about: String,
    pub duration: Seconds,
    pub seed: u64,
    pub autoplay: bool,
    pub gravity: f32,
    pub settling: bool,
    pub player: Option<CharacterDef>,
    /// The characters other than the player.
    pub other_characters: Vec<CharacterDef>,
    /// A body's index here is its id.
    pub bodies: Vec<Arc<BodyDef>>,
    /// Whether heaps add junk to those bodies when the scene starts.
    pub has_heaps: bool,
    pub body_names: BTreeMap<String, BodyId>,
    /// The templates that things can be created from. A template's index here is its id.
    pub templates: Vec<templates::Template>,
    /// The names of the shared and stock templates that are not among those.
    pub unused_templates: Vec<String>,
    pub body_templates: BTreeMap<TemplateId, Arc<BodyDef>>,
    pub creature_templates: BTreeMap<TemplateId, CharacterDef>,
    pub scripts: Arc<crate::parts::script::Library>,
    pub arrival: Arrival,
    /// Each switch's index among the signals, by name.
    pub switch_names: BTreeMap<String, usize>,
    /// The parts in their initial state.
    pub parts: Parts,
    pub mode: Arc<dyn Mode>,
    pub next: Option<Location>,
    pub medals: Vec<Seconds>,
    /// The soundtrack that a mode keeps time to.
    pub music: Soundtrack,
    /// The background music, which only loops.
    pub tune: Option<MusicLoop>,
    /// The length of the tune's beat.
    pub beat: Option<Seconds>,
    /// Whether any part moves on the beat.
    pub keeps_time: bool,
    pub art: Arc<Art>,
    pub inputs: Vec<Hold>,
    pub expectations: Vec<expect::Expectation>,
    pub matrix: Matrix,
    pub without: without::Without,
}

impl Scene {
    fn read(loader: &'static SceneLoader, source: &Source) -> Read<Self> {
        if is_tuning_file(&source.location.label()) {
            return Err(SceneError::plain(format!("{} is a tuning file, not a scene", source.location.label()))
                .help("name it as `tuning` under a scene's [player]"));
        }
        if templates::is_templates_file(&source.location.label()) {
            return Err(SceneError::plain(format!("{} is a file of templates, not a scene", source.location.label()))
                .help("name it as `templates` at the top of a scene"));
        }
        let document = syntax::parse(source)?;
        let own = Table::root(source, &document, "the scene");
        loader.check_layout(&own)?;
        let bases: Arc<[Source]> = extends::bases(loader, source, &own)?.into();
        let documents: Vec<_> = bases.iter().map(syntax::parse).collect::<Read<_>>()?;
        // The base scene comes first and this scene last, so that later keys override earlier ones.
        let mut layers: Vec<_> =
            bases.iter().zip(&documents).rev().map(|(base, it)| Table::root(base, it, "the scene")).collect();
        layers.iter().try_for_each(|layer| loader.check_layout(layer))?;
        layers.push(own.clone());
        layers[1..].iter().try_for_each(|layer| extends::check_tables(loader.layout(), layer))?;
        extends::check_roles(&layers)?;
        let root = layers[1..].iter().fold(layers[0].clone(), |base, layer| layer.clone().inheriting(base, Vec::new()));
        let shared = templates::shared_file(&root)?;
        let shared_document = shared.as_ref().map(syntax::parse).transpose()?;
        let shared_root = shared
            .as_ref()
            .zip(shared_document.as_ref())
            .map(|(it, text)| Table::root(it, text, "a file of templates"));
        let mode_tables = Vec::from_iter(loader.mode_sections().chain([&heap::TABLE]).map(|section| section.table));
        let templates::Resolved { root, templates, unused, scripts } =
            templates::resolve(loader.layout(), root, &layers, shared_root, &mode_tables)?;

        let (mut top, mut world) = (SceneKeys::read(&layers[0])?, WorldKeys::read(&layers[0].table_or_empty(&WORLD)?)?);
        let (mut player, mut next, mut tune) = (None, None, None);
        for layer in &layers {
            top.update(layer)?;
            world.update(&layer.table_or_empty(&WORLD)?)?;
            if let Some(table) = layer.table(&characters::TABLE)? {
                player.get_or_insert_with(|| CharacterDef::named(PLAYER)).update(&table)?;
            }
            next = layer.get(SceneKeys::next.name, |field| field.existing_file())?.or(next);
        }
        if let Some(layer) = layers.iter().rfind(|layer| layer.has(SceneKeys::music.name)) {
            tune = music::read_tune(layer, top.bpm)?;
        }
        let mut scene = Self {
            loader,
            source: source.clone().into(),
            bases: bases.clone(),
            files: Arc::default(),
            tune,
            beat: top.bpm.map(|bpm| Seconds(60.0 / bpm)),
            keeps_time: false,
            art: Arc::default(),
            name: top.name.unwrap_or_else(|| source.location.stem()),
            about: top.about.unwrap_or_default(),
            duration: Seconds(10.0),
            seed: top.seed,
            autoplay: top.autoplay,
            gravity: world.gravity,
            settling: world.settling,
            player,
            other_characters: Vec::new(),
            bodies: Vec::new(),
            has_heaps: false,
            body_names: BTreeMap::new(),
            templates,
            unused_templates: unused,
            body_templates: BTreeMap::new(),
            creature_templates: BTreeMap::new(),
            scripts: scripts.linked(&layers[0].source.location, shared.clone()).into(),
            arrival: Arrival::read(&root)?,
            switch_names: BTreeMap::new(),
            parts: Parts::default(),
            mode: Arc::new(crate::modes::Free),
            next,
            medals: top.medals,
            music: Soundtrack::default(),
            inputs: inputs::read(&own, &inputs::TABLE)?,
            expectations: Vec::new(),
            matrix: matrix::read(&own)?,
            without: Default::default(),
        };
        loader.read_mode(&layers[0], &root, &mut scene)?;
        let input_end = scene.inputs.iter().map(|hold| hold.at.0 + hold.length.0.max(DT.into())).fold(0.0, f64::max);
        scene.duration = top.duration.unwrap_or(Seconds(scene.duration.0.max(input_end).min(*DURATION.end())));
        if scene.player.is_some() && scene.mode.has_own_player() {
            return Err(own
                .error_at(PLAYER, "this game has a player of its own, and takes no `[player]`")
                .help("remove [player]"));
        }
        scene.parts = Parts::read(&root, &mut scene)?;
        let (error, fix) = (
            "`autoplay` is on, but the scene has no game for a bot to play",
            format!("add {}, or [[waypoint]] tables, or remove the key", loader.mode_tables()),
        );
        own.refuse_if(scene.autoplay && !scene.has_bot(), &SceneKeys::autoplay, error, fix)?;
        let characters = scene.creature_templates.values().chain(scene.characters());
        let mut art = Art::read(&layers, &root, &Parts::skinned_tables(), characters)?;
        art.warnings.extend(scene.mode.warnings());
        (scene.tune, scene.art) = (scene.tune.or(art.scenery.tune.clone()), art.into());
        for layer in &layers {
            without::read(layer, &scene)?.iter().try_for_each(|name| scene.exclude(name))?;
        }
        if let Some(entry) = &scene.arrival.entry {
            let unknown = root.error_at("entry", format!("`entry` is \"{entry}\", but nothing has that name"));
            scene.entrance(entry).ok_or_else(|| unknown.suggest(entry, scene.thing_names()))?;
        }
        scene.expectations = expect::read(&own, &scene)?;
        Ok(scene)
    }

    /// The map that the scene was made from, and the scenes that lead to it by `extends`, starting with this one.
    pub fn map(&self) -> Option<(&Location, Vec<&Source>)> {
        let mut chain = Vec::from_iter([&*self.source].into_iter().chain(&*self.bases));
        chain.pop().filter(|base| surefoot_maps::is_map(&base.location)).map(|base| (&base.location, chain))
    }

    /// Whether both scenes were read from the same text, including that of their bases, templates and scripts.
    pub fn has_text_of(&self, other: &Self) -> bool {
        self.source.text == other.source.text && self.bases == other.bases && self.scripts.has_text_of(&other.scripts)
    }

    /// Refuses an empty file. It would be a valid scene, but is more likely a failed save.
    pub fn reject_if_blank(self) -> Read<Self> {
        if self.source.text.trim().is_empty() {
            return Err(SceneError::plain(format!("{} is empty", self.source.location.label()))
                .help("save it again, or delete it"));
        }
        Ok(self)
    }

    /// The body that `key` names, if `table` has that key.
    pub(crate) fn body_named(&self, table: &Table, key: &Key) -> Read<Option<BodyId>> {
        table.get(key.name, |field| {
            let (name, names) = (field.text()?, self.body_names.keys().map(String::as_str));
            let unknown = || field.error(format!("names \"{name}\", but no body has that name")).suggest(&name, names);
            self.body_names.get(&name).copied().ok_or_else(unknown)
        })
    }

    pub fn body(&self, id: BodyId) -> &BodyDef {
        id.template().map_or_else(|| &self.bodies[id.0 as usize], |template| &self.body_templates[&template])
    }

    pub(crate) fn body_mut(&mut self, id: BodyId) -> &mut BodyDef {
        let template = id.template().and_then(|template| self.body_templates.get_mut(&template));
        Arc::make_mut(template.unwrap_or_else(|| &mut self.bodies[id.0 as usize]))
    }

    pub fn template_named(&self, name: &str) -> Option<TemplateId> {
        self.templates.binary_search_by(|template| template.name.as_str().cmp(name)).ok().map(TemplateId)
    }

    /// The body that a template makes, at the origin.
    pub fn body_template(&self, template: TemplateId) -> Option<&Arc<BodyDef>> {
        self.body_templates.get(&template)
    }

    /// The names of the bodies, zones and creatures that the scene starts with.
    pub fn thing_names(&self) -> impl Iterator<Item = &str> + Clone {
        let creatures = self.other_characters.iter().map(|it| &*it.name);
        self.body_names.keys().map(String::as_str).chain(self.parts.zones.names()).chain(creatures)
    }

    /// Where the feet are put when the player enters at the thing of this name.
    pub fn entrance(&self, name: &str) -> Option<Point> {
        let on_body = |id: &BodyId| Point::new(self.body(*id).at.x, self.body(*id).top());
        let at_creature = || self.other_characters.iter().find(|it| &*it.name == name).map(|it| it.at);
        self.parts.zones.entrance(name).or_else(|| self.body_names.get(name).map(on_body)).or_else(at_creature)
    }

    /// Whether there will be junk that `bodies` does not list.
    pub fn adds_junk(&self) -> bool {
        self.has_heaps || self.mode.adds_junk()
    }

    /// Whether `autoplay` has anything to play.
    pub fn has_bot(&self) -> bool {
        self.mode.bot().is_some() || !self.parts.waypoints.is_empty()
    }

    pub fn has_player(&self) -> bool {
        self.player.is_some() || self.mode.has_own_player()
    }

    /// What the scene lacks for `surefoot solve`, and a suggested fix.
    pub fn missing_for_solving(&self) -> Option<(&'static str, &'static str)> {
        match (&self.player, self.parts.zones.goals().next()) {
            (None, _) => Some(("player to steer", "add [player]")),
            (_, None) if !self.scripts.can_end_level() => Some(("goal", "add a [[zone]] with kind = \"goal\"")),
            _ => None,
        }
    }

    /// A warning if the run ends before some of its recorded input starts.
    pub fn unplayed_input(&self) -> Option<String> {
        let late = Vec::from_iter(self.inputs.iter().filter(|hold| hold.at.tick() > self.duration.last_tick()));
        let first = late.iter().min_by(|a, b| a.at.0.total_cmp(&b.at.0))?;
        let more = if late.len() > 1 { format!(", nor are the {} after it", late.len() - 1) } else { String::new() };
        Some(format!(
            "the press of `{}` at {} s is never played{more}, since `duration` is {} s",
            <&str>::from(first.button),
            first.at.0,
            self.duration.0
        ))
    }

    /// The designer's texts that a player can see in this scene.
    pub fn texts(&self) -> impl Iterator<Item = String> {
        let own = [&*self.name, &self.about].into_iter().chain(self.parts.signs.texts()).map(String::from);
        own.chain(self.scripts.texts_shown()).chain(self.mode.texts())
    }

    pub fn files_read(&self) -> Vec<Location> {
        self.files.iter().chain([&self.source.location]).cloned().collect()
    }

    /// An error that keeps the scene from being played properly, even though it loads.
    pub fn playability_error(&self) -> Option<SceneError> {
        let of_music = |cause: DecodeError| {
            SceneError::plain(format!("{}: its `music` cannot be played: {cause}", self.source.location.label()))
                .help(cause.fix())
        };
        let of_mode =
            self.mode.playability_error().cloned().or_else(|| self.tune.as_ref()?.decode_error().map(of_music));
        of_mode.or_else(|| self.parts.scripts.mistakes(self).into_iter().next())
    }

    /// Every character, starting with the player if there is one.
    pub fn characters(&self) -> impl Iterator<Item = &CharacterDef> {
        self.player.iter().chain(&self.other_characters)
    }

    /// The height below which an object is out of the world.
    pub(crate) fn kill_plane(&self) -> f32 {
        let heights = self.characters().map(|it| it.at.y).chain(self.bodies.iter().map(|body| body.bottom()));
        let lowest = heights.chain(self.mode.floor()).reduce(f32::min).unwrap_or(0.0);
        self.art
            .bounds
            .map_or(lowest - KILL_PLANE_DEPTH, |bounds| lowest.min(bounds.min.y) - KILL_PLANE_DEPTH_WITH_BOUNDS)
    }
}

/// Whether a file that is found in a folder, rather than named by the user, is treated as a scene.
pub fn is_scene_file(name: &str) -> bool {
    let is_other = is_tuning_file(name) || art::is_scenery_file(name) || templates::is_templates_file(name);
    name.to_lowercase().ends_with(".toml") && !is_other
}

pub fn is_tuning_file(name: &str) -> bool {
    name.to_lowercase().ends_with(".tuning.toml")
}
