//! `surefoot new --game`: creates a game's folder.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use surefoot_engine::game::MANIFEST;
use surefoot_files::{FileSystem, Location};
use surefoot_import::definitions;
use surefoot_maps as map;
use surefoot_maps::TileMap;
use surefoot_modes::LOADER;
use surefoot_schema::{Read, SceneError, edit};
use toml_edit::Value;

use super::SCHEMA_FILE;
use crate::files;

/// A game to start from.
pub(super) struct Starter {
    files: Dir<'static>,
    levels: [&'static str; 2],
}

static PLAIN: Starter = Starter {
    files: include_dir!("$CARGO_MANIFEST_DIR/src/new/starter-game"),
    levels: ["levels/one.toml", "maps/two.tmx"],
};
pub(super) static ADVENTURE: Starter = Starter {
    files: include_dir!("$CARGO_MANIFEST_DIR/src/new/adventure-game"),
    levels: ["levels/meadow.toml", "levels/castle.toml"],
};

const WORKFLOW: &str = include_str!("workflow.yml");

fn files_in(folder: &Dir<'static>) -> Vec<(PathBuf, Vec<u8>)> {
    folder
        .files()
        .map(|file| (file.path().into(), file.contents().into()))
        .chain(folder.dirs().flat_map(files_in))
        .collect()
}

/// Creates a game from the `chosen` starter, or else from the maps in `folder`, or else from the plain starter. Returns
/// the message to print.
pub(super) fn create(files: &FileSystem, folder: &Path, chosen: Option<&Starter>) -> Read<String> {
    let manifest = folder.join(MANIFEST);
    if manifest.exists() {
        return Err(SceneError::plain(format!("{} already exists", manifest.display())).help("name another folder"));
    }
    let present = if folder.is_dir() { files::list_recursively(folder)? } else { Vec::new() };
    let is_level = |it: &Location| map::is_map(it) && (it.extension() != "json" || TileMap::load(it).is_ok());
    let present = Vec::from_iter(present.into_iter().map(|path| files.on_disk(path)));
    // A world stands for its maps, and gives them their order.
    let worlds = || present.iter().filter(|it| map::is_world(it));
    let in_worlds = worlds().map(map::levels).collect::<Read<Vec<_>>>()?.concat();
    let loose = present.iter().filter(|it| is_level(it) && !in_worlds.iter().any(|map| map.is_same_file(it)));
    let maps = Vec::from_iter(worlds().chain(loose).map(|map| map.name_from(&manifest)));
    let starter = chosen.or(maps.is_empty().then_some(&PLAIN));
    let mut to_write = starter.map(|it| files_in(&it.files)).unwrap_or_default();
    if to_write.iter().any(|(path, _)| path.starts_with("maps")) {
        to_write.push(("maps/parts.tiled-project".into(), definitions::tiled_project().into()));
    }
    to_write.extend(starter.map(|_| (Path::new("levels").join(SCHEMA_FILE), LOADER.json_schema().into())));
    to_write.push((".github/workflows/surefoot.yml".into(), WORKFLOW.into()));
    let levels = starter.map_or(maps, |it| it.levels.map(String::from).into());
    let name = std::path::absolute(folder)
        .ok()
        .and_then(|it| Some(it.file_name()?.to_string_lossy().into_owned()))
        .unwrap_or_default();
    let id = format!("{}-{:08x}", surefoot_engine::game::slug(&name), RandomState::new().hash_one(folder) as u32);
    let (title, listed) = (Value::from(name), edit::list(levels.iter().map(Value::from)));
    let pickup = starter.map_or("", |_| "\n[pickup]\nname = \"coins\"\n");
    // The manifest is written last, so that the command can be run again if it fails partway.
    to_write.push((
        MANIFEST.into(),
        format!("title = {title}\nid = \"{id}\" # identifies this game's save data, so do not change it\nlevels = {listed}\n{pickup}").into(),
    ));
    to_write.retain(|(path, bytes)| std::fs::read(folder.join(path)).ok().as_ref() != Some(bytes));
    if let Some((taken, _)) = to_write.iter().find(|(path, _)| folder.join(path).exists()) {
        return Err(
            SceneError::plain(format!("{} already exists", folder.join(taken).display())).help("name another folder")
        );
    }
    to_write.iter().try_for_each(|(path, bytes)| files::write_within(folder, path, bytes))?;
    let quoted = files::shell_quote(&folder.to_string_lossy());
    Ok(format!(
        "wrote the game {}, with {}\n\n  surefoot play {quoted}\n  surefoot test {quoted}\n  surefoot pack {quoted} --out packed\n",
        folder.display(),
        levels.join(", ")
    ))
}
