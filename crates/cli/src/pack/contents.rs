//! Finds the files that a game uses.

use std::collections::BTreeSet;
use std::path::Path;

use surefoot_engine::game::{Game, MANIFEST};
use surefoot_files::disk::folder_of;
use surefoot_files::{Location, normalise_path};
use surefoot_schema::{Read, SceneError};

use super::Contents;
use crate::files;

/// Returns the files that `game` uses, by their paths relative to its folder.
/// It loads the game again from a temporary copy of those files, to prove that nothing is missing.
pub(super) fn collect(game: &Game) -> Read<Contents> {
    let (game_files, copy) = (
        gather(&game.location)?,
        tempfile::tempdir()
            .map_err(|error| SceneError::plain(format!("cannot make a temporary copy of the game: {error}")))?,
    );
    game_files.iter().try_for_each(|(path, bytes)| files::write_within(copy.path(), Path::new(path), bytes))?;
    gather(&game.location.files().on_disk(copy.path().join(MANIFEST))).map_err(|error| {
        error
            .about("the game does not work once it is moved")
            .help("write each path relative to the file that uses it, without leaving the game's folder")
    })
}

/// Loads every scene of the game, and returns the files that were read.
fn gather(manifest: &Location) -> Read<Contents> {
    let (loaded, used) = manifest.clone().tracking_reads(|manifest| {
        for (location, scene) in Game::load(manifest)?.scenes(&surefoot_modes::LOADER) {
            let scene = scene?;
            scene.playability_error().map_or(Ok(()), Err)?;
            if let Some(warning) = scene.art.warnings.iter().chain(scene.scripts.warnings()).next() {
                return Err(SceneError::plain(format!("{}: {warning}", location.label()))
                    .help("a packed game needs all of its files"));
            }
        }
        Ok(())
    });
    loaded?;
    let root = folder_of(manifest.path()).canonicalize().unwrap_or_default();
    let paths: BTreeSet<Location> = used.into_iter().filter(|it| !it.is_built_in() && it.exists()).collect();
    let read_entry = |location: Location| {
        let from_root = |path: &Path| {
            pathdiff::diff_paths(
                normalise_path(&std::path::absolute(path).ok()?),
                normalise_path(&std::path::absolute(folder_of(manifest.path())).ok()?),
            )
        };
        let is_inside = location.path().canonicalize().is_ok_and(|canonical| canonical.starts_with(&root));
        let path = from_root(location.path()).filter(|path| is_inside && !path.starts_with("..")).ok_or_else(|| {
            SceneError::plain(format!("the game uses {}, which is outside its folder", location.normalised().label()))
                .help("move or copy it into the game's folder")
        })?;
        let bytes = location
            .bytes(u64::MAX - 1)
            .map_err(|cause| SceneError::plain(format!("cannot read {}: {cause}", location.label())))?;
        Ok((path.to_string_lossy().replace('\\', "/"), bytes))
    };
    paths.into_iter().map(read_entry).collect()
}
