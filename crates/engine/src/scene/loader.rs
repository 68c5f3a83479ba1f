//! Loads scenes, with the modes and file converters that the program registers.

use std::fmt;
use std::sync::LazyLock;

use surefoot_files::{FileSystem, Location};
use surefoot_schema::{Layout, Read, Section, Source, Table};

use super::arrival::ArrivalKeys;
use super::{
    FORMAT, Scene, SceneKeys, TOP, WORLD, art, characters, expect, inputs, matrix, roles, templates, tuning, without,
};
use crate::event::EventKind;
use crate::modes::ModeRegistration;
use crate::parts::script::ScriptKeys;
use crate::parts::{Part, Parts};

/// Converts another kind of file, such as a map, into scene text. It returns `None` for a file that it does not handle.
/// It is also given the scenes that lead to the file by `extends`, starting with the one that is being loaded.
pub type Converter = fn(&Location, &[&Source]) -> Option<Read<String>>;

/// A loader that knows only levels and free play, and reads only TOML.
pub static BASIC_LOADER: LazyLock<SceneLoader> = LazyLock::new(|| SceneLoader::new(&[], &[]));

pub struct SceneLoader {
    modes: &'static [ModeRegistration],
    converters: &'static [Converter],
    layout: Layout,
    events: Vec<EventKind>,
}

impl fmt::Debug for SceneLoader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SceneLoader").finish_non_exhaustive()
    }
}

impl SceneLoader {
    /// Keep the loader in a `static`, because the keys that it creates are leaked.
    pub fn new(modes: &'static [ModeRegistration], converters: &'static [Converter]) -> Self {
        let mut events = EventKind::samples();
        events.extend(Parts::default().each().flat_map(Part::events));
        events.extend(modes.iter().flat_map(|mode| (mode.events)()));
        events.sort_by_key(EventKind::name);

        let mut sections = vec![TOP, TOP.with(art::SceneryKeys::KEYS), TOP.with(without::WithoutKeys::KEYS), WORLD];
        sections.extend([ScriptKeys::KEYS, templates::TopKeys::KEYS, ArrivalKeys::KEYS].map(|keys| TOP.with(keys)));
        sections.extend([characters::TABLE, characters::TABLE.with(tuning::KEYS)]);
        sections.extend(Parts::sections().into_iter().chain(art::SECTIONS));
        sections.extend(modes.iter().flat_map(|mode| mode.sections));
        sections
            .extend([inputs::TABLE].into_iter().chain(expect::sections(&events)).chain([matrix::TABLE, roles::TABLE]));
        Self { modes, converters, layout: Layout::gather(TOP, &sections), events }
    }

    pub fn load(&'static self, location: Location) -> Read<Scene> {
        let (scene, files) = location.tracking_reads(|location| Scene::read(self, &self.source_of(location)?));
        Ok(Scene { files: files.into(), ..scene? })
    }

    pub fn parse(&'static self, Source { location, text }: &Source) -> Read<Scene> {
        let read = |location| Scene::read(self, &Source { location, text: text.clone() });
        let (scene, files) = location.clone().tracking_reads(read);
        Ok(Scene { files: files.into(), ..scene? })
    }

    /// Parses a scene that has no file of its own.
    pub fn parse_text(&'static self, text: &str) -> Read<Scene> {
        self.parse(&Source { location: FileSystem::default().built_in("generated.toml"), text: text.to_owned() })
    }

    /// The text of the scene at `location`, converted first if the file is of another kind.
    pub fn source_of(&self, location: Location) -> Read<Source> {
        match self.convert(&location, &[]) {
            Some(text) => Ok(Source { text: text?, location }),
            None => Source::read(location),
        }
    }

    pub(super) fn convert(&self, location: &Location, extended_by: &[&Source]) -> Option<Read<String>> {
        self.converters.iter().find_map(|convert| convert(location, extended_by))
    }

    /// Every table and key of a scene file.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn json_schema(&self) -> String {
        surefoot_schema::json_schema::text("Surefoot scene", &self.layout)
    }

    /// One sample of each type of event, sorted by name.
    pub(super) fn events(&self) -> &[EventKind] {
        &self.events
    }

    pub fn mode_sections(&self) -> impl Iterator<Item = &Section> {
        self.modes.iter().flat_map(|mode| mode.sections)
    }

    /// The headers of the tables that select a mode, joined with "or" for use in messages.
    pub(crate) fn mode_tables(&self) -> String {
        Vec::from_iter(self.modes.iter().map(|mode| Section::header(mode.table()))).join(" or ")
    }

    /// `root` is the base scene's top level, and `resolved` is the whole scene's with its templates applied.
    pub(super) fn read_mode(&self, root: &Table, resolved: &Table, scene: &mut Scene) -> Read<()> {
        match Vec::from_iter(self.modes.iter().filter(|mode| root.has(mode.table().table)))[..] {
            [] => crate::modes::read_level(resolved, scene),
            [mode] => (mode.read)(root, scene),
            [first, second, ..] => {
                let (first, second) = (first.table(), second.table());
                let message = format!("a scene has `{}` or `{}`, not both", first.header(), second.header());
                Err(root.error_at(second.table, message).help("remove one of them"))
            }
        }
    }

    pub(super) fn check_layout(&self, root: &Table) -> Read<()> {
        if root.has("levels") {
            return Err(root
                .error_at("levels", "this is a game, not a scene")
                .help("name one of its levels; a game's own file is called game.toml"));
        }
        // This comes first, because a newer format's keys would otherwise look like mistakes.
        root.get(SceneKeys::format.name, |field| match field.integer(1.0..=1e15)? {
            FORMAT => Ok(()),
            newer => Err(field
                .error(format!("is {newer}, but this Surefoot reads only format {FORMAT}"))
                .help("open it with a newer Surefoot")),
        })?;
        self.layout.check(root)
    }
}
