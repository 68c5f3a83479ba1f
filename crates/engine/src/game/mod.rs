//! A game: a folder of levels, with a `game.toml` that lists them.

pub mod languages;
mod look;
mod map;

use std::collections::BTreeSet;
use std::path::Path;

use languages::{LanguageKeys, Translation};
use look::LookKeys;
pub use look::{Look, MenuColours};
pub use map::WorldMap;
use surefoot_draw::Picture;
use surefoot_files::{FileSystem, Location};
use surefoot_schema::{Field, Key, Link, Read, SceneError, Source, Table, keys, syntax};

use crate::scene::{Scene, SceneLoader, roles};

pub const MANIFEST: &str = "game.toml";

/// The folder that holds a packed game's files, beside its executable or web page.
pub const PACKED: &str = "surefoot-game";

/// How many folders above a map are searched for its game. Raising it risks finding an unrelated game.
const MAX_FOLDERS_UP: usize = 8;

keys! {
    pub struct GameKeys {
        /// The version of the file format. A file with a newer version is refused.
        format: u64 = 1, within(1.0..=1.0);
        /// The title shown in the menu, the window and the web page. By default, the folder's name.
        title: Option<String> = None;
        /// A line of text that is shown under the menu.
        about: Option<String> = None;
        /// The name under which the game's saves are stored. By default, the title.
        id: Option<String> = None;
        /// The game's scenes and maps, in the order of play. An LDtk project or a Tiled world stands for all of its levels.
        levels: Vec<String>, links_to(Link::File).example("[\"levels/one.toml\", \"maps/two.tmx\"]");
        /// An image of a world map. Levels are then chosen on the map instead of from a list.
        map: Option<String> = None, links_to(Link::File);
        /// Scenes that play by themselves before the first level, each with its `about` as a caption.
        opening: Vec<String> = Vec::new(), links_to(Link::File).example("[\"story/one.toml\"]");
        /// Scenes that play by themselves after the last level, each with its `about` as a caption.
        ending: Vec<String> = Vec::new(), links_to(Link::File).example("[\"story/end.toml\"]");
    }
}

#[derive(Debug)]
pub struct Game {
    pub location: Location,
    pub title: String,
    pub about: String,
    pub id: String,
    pub levels: Vec<Location>,
    pub map: Option<WorldMap>,
    pub opening: Vec<Location>,
    pub ending: Vec<Location>,
    pub look: Look,
    /// The languages that the game can be played in. It starts in the first.
    pub languages: Vec<Translation>,
}

/// Whether the file is a game's manifest. A scene may also be called `game.toml`, but it has no `levels`.
pub fn is_manifest(location: &Location) -> bool {
    let has_levels = |source: Source| syntax::parse(&source).is_ok_and(|it| it.contains_key(GameKeys::levels.name));
    location.file_name().eq_ignore_ascii_case(MANIFEST) && Source::read(location.clone()).is_ok_and(has_levels)
}

/// The manifest of the game whose folder holds `file`, if there is one.
pub fn enclosing_manifest(file: &Location) -> Read<Option<Source>> {
    let candidates = (0..=MAX_FOLDERS_UP).map(|steps| file.sibling(&("../".repeat(steps) + MANIFEST)));
    for location in candidates.filter(|it| it.exists() && !it.is_out_of_bounds()) {
        let source = Source::read(location.normalised())?;
        if syntax::parse(&source)?.contains_key(GameKeys::levels.name) {
            return Ok(Some(source));
        }
    }
    Ok(None)
}

impl Game {
    /// Loads the game whose folder, manifest or Tiled world is at `path`. Returns `None` for any other file.
    pub fn at(files: &FileSystem, path: &Path) -> Read<Option<Self>> {
        let location = if path.is_dir() { files.on_disk(path.join(MANIFEST)) } else { files.find(path) };
        if path.is_dir() && !location.exists() {
            return Err(SceneError::plain(format!(
                "{} is a folder, not a file, and has no {MANIFEST}",
                path.display()
            ))
            .help("name a scene, or make a game with `surefoot new --game NAME`"));
        }
        if surefoot_maps::is_world(&location) {
            return Self::of_world(location).map(Some);
        }
        (path.is_dir() || is_manifest(&location)).then(|| Self::load(location)).transpose()
    }

    fn of_world(location: Location) -> Read<Self> {
        let (title, levels, (about, map, opening, ending)) =
            (location.stem(), surefoot_maps::levels(&location)?, Default::default());
        let (look, languages) = (Look::default(), languages::built_in());
        Ok(Self { id: title.clone(), title, about, levels, map, opening, ending, look, languages, location })
    }

    /// The game made of Surefoot's built-in levels.
    pub fn built_in(files: &FileSystem) -> Read<Self> {
        let game = Self::load(files.built_in(Path::new("levels").join(MANIFEST)))?;
        Ok(Self { look: Look::built_in(), languages: languages::built_in(), ..game })
    }

    pub fn load(location: Location) -> Read<Self> {
        let source = Source::read(location.clone())?;
        let document = syntax::parse(&source)?;
        let table = Table::root(&source, &document, "the game");
        let GameKeys { title, about, id, .. } = GameKeys::read(&table)?;
        let keys = [GameKeys::KEYS, LookKeys::KEYS, LanguageKeys::KEYS].into_iter().flatten().map(|key| key.name);
        table.deny_unknown_keys(keys.chain([map::PLACES.table, roles::TABLE.table]).chain(look::TABLES))?;
        let mut levels = Vec::new();
        for field in table.field(&GameKeys::levels)?.list(GameKeys::levels.file.max_items, "")? {
            levels.extend(surefoot_maps::levels(&field.existing_file()?)?);
        }
        table.refuse_if(levels.is_empty(), &GameKeys::levels, "`levels` is empty", "name at least one scene or map")?;
        for level in levels.iter().filter(|it| table.has(roles::TABLE.table) && surefoot_maps::is_map(it)) {
            if !enclosing_manifest(level)?.is_some_and(|it| it.location.is_same_file(&location)) {
                return Err(table
                    .error_at(roles::TABLE.table, format!("`[roles]` cannot apply to {}", level.label()))
                    .help("move that map into this game's folder, or list a scene that extends it and has the roles"));
            }
        }
        let folder = std::path::absolute(location.path())
            .ok()
            .and_then(|it| Some(it.parent()?.file_name()?.to_string_lossy().into_owned()));
        let title =
            title.filter(|it| !it.trim().is_empty()).or(folder).unwrap_or_default().replace(char::is_control, " ");
        let story = |key: Key| {
            let files = table.get(key.name, |field| {
                field.list(key.file.max_items, "")?.into_iter().map(Field::existing_file).collect()
            });
            files.map(Option::unwrap_or_default)
        };
        let (map, opening, ending) =
            (WorldMap::read(&table, &levels)?, story(GameKeys::opening)?, story(GameKeys::ending)?);
        let (id, about) = (id.unwrap_or_else(|| title.clone()), about.unwrap_or_default());
        let (look, languages) = (Look::read(&table)?, languages::read(&table)?);
        Ok(Self { id, title, about, levels, map, opening, ending, look, languages, location })
    }

    /// The picture for the window and the web page's tab.
    pub fn icon(&self, loader: &'static SceneLoader) -> Option<Picture> {
        self.look.icon.clone().or_else(|| Some(loader.load(self.levels.first()?.clone()).ok()?.art.player_picture()))
    }

    /// The language with this code, or else the game's own.
    pub fn translation(&self, code: Option<&str>) -> &Translation {
        self.languages.iter().find(|it| Some(it.code.as_str()) == code).unwrap_or(&self.languages[0])
    }

    /// Every scene that a player can reach, including those that only a `next` key or a door leads to.
    pub fn scenes(&self, loader: &'static SceneLoader) -> Vec<(Location, Read<Scene>)> {
        let listed = [&self.levels, &self.opening, &self.ending].into_iter().flatten();
        let (mut waiting, mut known, mut scenes) = (Vec::from_iter(listed.rev().cloned()), BTreeSet::new(), Vec::new());
        while let Some(location) = waiting.pop() {
            if known.insert(location.normalised()) {
                let scene = loader.load(location.normalised()).and_then(Scene::reject_if_blank);
                waiting.splice(..0, scene.iter().flat_map(|it| it.next.iter().chain(it.scripts.exits())).cloned());
                scenes.push((location.normalised(), scene));
            }
        }
        scenes
    }

    pub fn lists(&self, scene: &Scene) -> bool {
        self.levels.iter().any(|level| level.normalised() == scene.source.location.normalised())
    }

    /// The level that is played after `scene`.
    pub fn after(&self, scene: &Scene) -> Option<Location> {
        let mut rest = self.levels.iter().skip_while(|level| level.normalised() != scene.source.location.normalised());
        rest.nth(1).cloned().or(scene.next.clone())
    }

    /// The name under which a level's record is saved. It is usually a path, since two levels may share a name.
    pub fn record_name(&self, scene: &Scene) -> String {
        match self.location.is_built_in() {
            true => scene.name.clone(),
            false => scene.source.location.name_from(self.location.path()),
        }
    }
}

/// Turns `name` into text that is safe in a file name on any system.
pub fn slug(name: &str) -> String {
    let words = name.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = Vec::from_iter(words).join("-").to_lowercase().chars().take(40).collect();
    if slug.is_empty() { "game".into() } else { slug }
}
