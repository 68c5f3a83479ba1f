//! The files that a game uses.

use std::collections::BTreeSet;
use std::path::Path;

use super::Files;
use crate::cli::files;
use crate::disk::folder_of;
use crate::game::{Game, MANIFEST};
use crate::keys::{Location, Read, SceneError, noting_files};

/// Each by its path from the game's folder. They are tried in a copy, so that the game is known to need no more.
pub(super) fn of(game: &Game) -> Read<Files> {
    let (own, copy) = (
        gather(&game.location)?,
        tempfile::tempdir().map_err(|error| SceneError::plain(format!("cannot make a trial copy: {error}")))?,
    );
    own.iter().try_for_each(|(path, bytes)| files::write_within(copy.path(), Path::new(path), bytes))?;
    gather(&Location::Disk(copy.path().join(MANIFEST))).map_err(|error| {
        error
            .about("the game does not work once it is moved")
            .help("name each file by a path from the one that uses it, within the folder")
    })
}

fn gather(manifest: &Location) -> Read<Files> {
    let (loaded, used) = noting_files(|| {
        for (location, scene) in Game::load(manifest.clone())?.scenes() {
            let scene = scene?;
            scene.flaw().map_or(Ok(()), Err)?;
            if let Some(lack) = scene.art.warnings.first() {
                let lack = lack.replacen("drew plain shapes in place of", "cannot use", 1);
                return Err(SceneError::plain(format!("{}: {lack}", location.label()))
                    .help("a packed game needs all of its files"));
            }
        }
        Ok(())
    });
    loaded?;
    let root = folder_of(manifest.path()).canonicalize().unwrap_or_default();
    let paths: BTreeSet<Location> =
        used.into_iter().filter(|it| matches!(it, Location::Disk(_)) && it.exists()).collect();
    let take = |location: Location| {
        let from_root = |path: &Path| {
            pathdiff::diff_paths(
                Location::Disk(std::path::absolute(path).ok()?).tidied().path(),
                Location::Disk(std::path::absolute(folder_of(manifest.path())).ok()?).tidied().path(),
            )
        };
        let is_inside = location.path().canonicalize().is_ok_and(|real| real.starts_with(&root));
        let path = from_root(location.path()).filter(|path| is_inside && !path.starts_with("..")).ok_or_else(|| {
            SceneError::plain(format!("the game uses {}, which is outside its folder", location.tidied().label()))
                .help("move or copy it in")
        })?;
        let bytes = location
            .bytes(u64::MAX - 1)
            .map_err(|cause| SceneError::plain(format!("cannot read {}: {cause}", location.label())))?;
        Ok((path.to_string_lossy().replace('\\', "/"), bytes))
    };
    paths.into_iter().map(take).collect()
}
