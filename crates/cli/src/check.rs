//! `surefoot check`: validates files without playing their input.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use surefoot_engine::game::{Game, Look};
use surefoot_engine::parts::script;
use surefoot_engine::scene::art::{Scenery, is_scenery_file};
use surefoot_engine::scene::templates::is_templates_file;
use surefoot_engine::scene::{Scene, apply_tuning_file, is_tuning_file};
use surefoot_files::{FileSystem, Location};
use surefoot_import::{Imported, Options, Unmatched, import_in_place};
use surefoot_modes::LOADER;
use surefoot_schema::{Read, SceneError, Source};
use surefoot_testing::lint;

use super::{CommandResult, ExitStatus, files, map_notes, print, print_error, texts, warn};

pub(super) fn check(files: &FileSystem, paths: &[PathBuf]) -> CommandResult {
    let (scenes, games) = files::find_scenes(files, paths)?;
    if scenes.is_empty() {
        return Err(SceneError::plain("found no scene to check").help("a scene is a .toml file").into());
    }
    let (mut status, mut imports, mut printed) = (ExitStatus::Success, Vec::new(), BTreeSet::new());
    let mut reported = BTreeSet::new();
    for location in &scenes {
        match validate(location, &games) {
            Ok(Validated { warnings, map }) => {
                let file = location.label();
                warnings.iter().for_each(|warning| warn(format_args!("{file}: {warning}")));
                let notes = map.as_ref().map(|imported| map_notes::text(imported, &mut printed));
                print(&format!("valid   {file}\n{}", notes.unwrap_or_default()))?;
                imports.extend(map);
            }
            Err(errors) => {
                // Levels that share a script share its mistakes.
                errors.iter().filter(|error| reported.insert(error.to_string())).for_each(print_error);
                status = ExitStatus::BadInput;
            }
        }
    }
    games.iter().flat_map(texts::game_warnings).for_each(warn);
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

/// Checks a file that scenes use, such as a tuning file. Returns `None` for any other file.
fn validate_resource(location: &Location) -> Option<Read<Vec<String>>> {
    let (name, source) = (location.label(), || Source::read(location.clone()));
    if is_tuning_file(&name) {
        Some(source().and_then(|it| apply_tuning_file(&it, &mut Default::default())).map(|_| Vec::new()))
    } else if is_scenery_file(&name) {
        Some(source().and_then(|it| Scenery::check(&it)))
    } else if is_templates_file(&name) {
        let text = format!("templates = {}", toml_edit::Value::from(location.file_name()));
        Some(
            source()
                .and_then(|_| LOADER.parse(&Source { location: location.sibling("scene.toml"), text }))
                .map(|_| Vec::new()),
        )
    } else {
        None
    }
}

/// The letters of a scene in one of `games` are checked with the rest of that game.
fn validate(location: &Location, games: &[Game]) -> Result<Validated, Vec<SceneError>> {
    let one = |error| vec![error];
    if let Some(warnings) = validate_resource(location) {
        return Ok(Validated { warnings: warnings.map_err(one)?, map: None });
    } else if location.extension() == script::EXTENSION {
        let mistakes = script::mistakes_in_file(location);
        return mistakes.is_empty().then(Validated::default).ok_or(mistakes);
    }
    let scene = Arc::new(LOADER.load(location.clone()).and_then(Scene::reject_if_blank).map_err(one)?);
    let mistakes = scene.parts.scripts.mistakes(&scene);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let checked = || {
        scene.playability_error().map_or(Ok(()), Err)?;
        let map = scene.map().map(|(map, extended_by)| import_in_place(map, &Options::for_map(map, &extended_by)?));
        let failures = lint::early_script_failures(&scene)?.into_iter().map(|error| {
            format!("a script fails at once, at {}: {}", error.place().unwrap_or_default(), error.in_one_line())
        });
        let is_in_game = games.iter().any(|game| location.path().starts_with(game.location.sibling("").path()));
        let look = (!is_in_game).then(|| Look::around(location)).transpose()?;
        let letters = look.and_then(|look| texts::scene_warning(&scene, &look.unwrap_or_default().font));
        let warnings = lint::warnings(&scene)?.into_iter().chain(failures).chain(letters).collect();
        Ok(Validated { map: map.transpose()?, warnings })
    };
    checked().map_err(one)
}
