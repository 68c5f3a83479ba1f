//! Finds the files that a game uses.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use surefoot_engine::game::{Game, GameKeys, MANIFEST, PACKED};
use surefoot_files::disk::folder_of;
use surefoot_files::{Location, normalise_path};
use surefoot_schema::{Read, SceneError, Source};

use super::{Contents, names};

/// Returns the files that `game` uses, by their paths relative to its folder.
/// It loads the game again from those files alone, to prove that nothing is missing.
pub(super) fn collect(game: &Game) -> Read<Contents> {
    let mut contents = gather(&game.location)?;
    names::check_distinct(contents.keys())?;
    contents.extend(with_title(game)?.map(|text| (MANIFEST.into(), text.into())));
    let copy = contents.iter().map(|(path, bytes)| (Path::new(PACKED).join(path), bytes.clone())).collect();
    load(game.location.files().sealed(copy).on_disk(Path::new(PACKED).join(MANIFEST))).map_err(|error| {
        error
            .about("the game does not work once it is moved")
            .help("write each path relative to the file that uses it, without leaving the game's folder")
    })?;
    Ok(contents)
}

/// The manifest with the title written out, if it has none. The default is the folder's name, which packing changes.
fn with_title(game: &Game) -> Read<Option<String>> {
    let document = Source::read(game.location.clone())?.text.parse::<toml_edit::DocumentMut>().ok();
    let has_title = |it: &toml_edit::DocumentMut| {
        it.get(GameKeys::title.name).and_then(toml_edit::Item::as_str).is_some_and(|title| !title.trim().is_empty())
    };
    Ok(document.filter(|it| !has_title(it)).map(|mut document| {
        document[GameKeys::title.name] = toml_edit::value(&game.title);
        document.to_string()
    }))
}

/// Loads every scene of the game, and fails if one of them lacks a file.
fn load(manifest: Location) -> Read<()> {
    for (location, scene) in Game::load(manifest)?.scenes(&surefoot_modes::LOADER) {
        let scene = scene?;
        scene.playability_error().map_or(Ok(()), Err)?;
        if let Some(warning) = scene.art.warnings.iter().chain(scene.scripts.warnings()).next() {
            return Err(SceneError::plain(format!("{}: {warning}", location.label()))
                .help("a packed game needs all of its files"));
        }
    }
    Ok(())
}

/// Loads the game, and returns the files that were read.
fn gather(manifest: &Location) -> Read<Contents> {
    let (loaded, used) = manifest.clone().tracking_reads(load);
    loaded?;
    let root = folder_of(manifest.path()).canonicalize().unwrap_or_default();
    let paths: BTreeSet<Location> = used.into_iter().filter(|it| !it.is_built_in() && it.exists()).collect();
    let read_entry = |location: Location| {
        let absolute = |path: &Path| -> Option<PathBuf> { Some(normalise_path(&std::path::absolute(path).ok()?)) };
        let from_root = || pathdiff::diff_paths(absolute(location.path())?, absolute(folder_of(manifest.path()))?);
        let is_inside = location.path().canonicalize().is_ok_and(|canonical| canonical.starts_with(&root));
        let path = from_root().filter(|path| is_inside && !path.starts_with("..")).ok_or_else(|| {
            SceneError::plain(format!("the game uses {}, which is outside its folder", location.normalised().label()))
                .help("move or copy it into the game's folder")
        })?;
        names::check_case(&location, &path)?;
        let bytes = location
            .bytes(u64::MAX - 1)
            .map_err(|cause| SceneError::plain(format!("cannot read {}: {cause}", location.label())))?;
        Ok((path.to_string_lossy().replace('\\', "/"), bytes))
    };
    paths.into_iter().map(read_entry).collect()
}
