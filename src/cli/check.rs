//! `surefoot check`.

use std::path::PathBuf;

use super::{Outcome, Status, complain, files, print, warn};
use crate::art::{Scenery, is_scenery_file};
use crate::keys::{Location, Read, SceneError, Source};
use crate::scene::{Scene, apply_tuning_file, is_tuning_file};
use crate::sim::Simulation;

pub(super) fn check(paths: &[PathBuf]) -> Outcome {
    let scenes = files::find_scenes(paths)?;
    if scenes.is_empty() {
        return Err(SceneError::plain("found no scene to check").help("a scene is a .toml file").into());
    }
    let mut status = Status::Fine;
    for location in scenes {
        match warnings(&location) {
            Ok(warnings) => {
                let file = location.label();
                warnings.iter().for_each(|warning| warn(format_args!("{file}: {warning}")));
                let guesses =
                    if crate::map::is_map(&location) { crate::import::directly(&location)?.notes } else { Vec::new() };
                print(&format!(
                    "valid   {file}\n{}",
                    String::from_iter(guesses.iter().map(|note| format!("  {note}\n")))
                ))?;
            }
            Err(error) => {
                complain(&error);
                status = Status::BadInput;
            }
        }
    }
    Ok(status)
}

fn warnings(location: &Location) -> Read<Vec<String>> {
    if is_tuning_file(&location.label()) {
        return apply_tuning_file(&Source::read(location.clone())?, &mut Default::default()).map(|()| Vec::new());
    }
    if is_scenery_file(&location.label()) {
        return Scenery::check(&Source::read(location.clone())?);
    }
    let scene = Scene::load(location.clone())?.unless_blank()?;
    scene.flaw().map_or(Ok(()), Err)?;
    Ok(Vec::from_iter(scene.art.warnings.clone().into_iter().chain(Simulation::new(scene.into())?.warnings())))
}
