//! `surefoot check`: validates files without playing their input.

use std::collections::BTreeSet;
use std::path::PathBuf;

use surefoot_engine::scene::art::{Scenery, is_scenery_file};
use surefoot_engine::scene::{apply_tuning_file, is_tuning_file};
use surefoot_files::{FileSystem, Location};
use surefoot_import::{Imported, Options, Unmatched, import_in_place};
use surefoot_modes::LOADER;
use surefoot_schema::{Read, SceneError, Source};

use super::{CommandResult, ExitStatus, files, map_notes, print, print_error, warn};

pub(super) fn check(files: &FileSystem, paths: &[PathBuf]) -> CommandResult {
    let (scenes, games) = files::find_scenes(files, paths)?;
    if scenes.is_empty() {
        return Err(SceneError::plain("found no scene to check").help("a scene is a .toml file").into());
    }
    let (mut status, mut imports, mut printed) = (ExitStatus::Success, Vec::new(), BTreeSet::new());
    for location in &scenes {
        match validate(location) {
            Ok(Validated { warnings, map }) => {
                let file = location.label();
                warnings.iter().for_each(|warning| warn(format_args!("{file}: {warning}")));
                let notes = map.as_ref().map(|imported| map_notes::text(imported, &mut printed));
                print(&format!("valid   {file}\n{}", notes.unwrap_or_default()))?;
                imports.extend(map);
            }
            Err(error) => {
                print_error(&error);
                status = ExitStatus::BadInput;
            }
        }
    }
    // A game's table may name what is only in a map that was not checked.
    let checked = || scenes.iter().chain(games.iter().map(|game| &game.location));
    let is_checked = |it: &&Unmatched| it.given.file.iter().any(|file| checked().any(|it| it.is_same_file(file)));
    map_notes::unmatched_in_all(imports.iter()).into_iter().filter(is_checked).for_each(warn);
    Ok(status)
}

#[derive(Default)]
struct Validated {
    warnings: Vec<String>,
    /// How the map was read, if the file is one or extends one.
    map: Option<Imported>,
}

/// Loads a scene, tuning file or scenery file.
fn validate(location: &Location) -> Read<Validated> {
    if is_tuning_file(&location.label()) {
        apply_tuning_file(&Source::read(location.clone())?, &mut Default::default())?;
        return Ok(Validated::default());
    }
    if is_scenery_file(&location.label()) {
        return Ok(Validated { warnings: Scenery::check(&Source::read(location.clone())?)?, map: None });
    }
    let scene = LOADER.load(location.clone())?.reject_if_blank()?;
    scene.playability_error().map_or(Ok(()), Err)?;
    let map = scene.map().map(|(map, extended_by)| import_in_place(map, &Options::for_map(map, &extended_by)?));
    Ok(Validated { map: map.transpose()?, warnings: surefoot_testing::lint::warnings(&scene.into())? })
}
