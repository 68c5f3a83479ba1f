//! `surefoot import`.

mod reach;

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use strum::VariantArray;

use super::{Outcome, Status, files, print, warn};
use crate::import::{self, Imported, Options, Role};
use crate::keys::{Location, Read, SceneError, Source};
use crate::map::{self, Map};
use crate::scene::Scene;

#[derive(Args)]
pub(super) struct Arguments {
    /// A Tiled map (.tmx, .tmj or .json) or an LDtk project (.ldtk).
    map: PathBuf,
    /// The scene file to write. The other levels of an LDtk project go beside it.
    #[arg(long, value_name = "SCENE")]
    out: PathBuf,
    /// Import only this level of an LDtk project.
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Map pixels in a metre [default: the map's tile width].
    #[arg(long, visible_alias = "pixels-per-meter", value_name = "N", value_parser = scale, allow_negative_numbers = true)]
    pixels_per_metre: Option<f64>,
    /// Make every tile or object of this layer or group solid. May be repeated.
    #[arg(long, value_name = "LAYER")]
    solid: Vec<String>,
    /// Say what one of the map's own classes, names or properties is, like coin=pickup. May be repeated.
    #[arg(long = "class", value_name = "CLASS=ROLE", value_parser = with_role)]
    classes: Vec<(String, Role)>,
    /// Say what a layer or group holds, like Platforms=one_way or Water=art. May be repeated.
    #[arg(long = "layer", value_name = "LAYER=ROLE", value_parser = with_role)]
    layers: Vec<(String, Role)>,
    /// Replace the scene files that are there.
    #[arg(long)]
    force: bool,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (0.01..=100_000.0).contains(scale)).ok_or("give a number from 0.01 to 100000")
}

fn with_role(text: &str) -> Result<(String, Role), String> {
    let pair = text.rsplit_once('=').and_then(|(name, role)| Some((name.to_owned(), Role::named(role)?)));
    let roles = || Vec::from_iter(Role::VARIANTS.iter().map(|role| role.name())).join(", ");
    pair.ok_or_else(|| format!("write NAME=ROLE, where ROLE is one of {}", roles()))
}

/// Each level to import, and the file that it goes to.
fn plan(Arguments { map, out, level, .. }: &Arguments) -> Read<Vec<(Location, PathBuf)>> {
    let whole = Location::Disk(map.clone());
    let levels = match level {
        Some(_) if whole.extension() != "ldtk" => {
            return Err(SceneError::plain(format!("{} is no LDtk project, so it has no --level", map.display()))
                .help("leave the flag out"));
        }
        Some(name) => vec![whole.at_level(name)],
        None => map::levels(&whole)?,
    };
    let path = |(index, level): (usize, &Location)| match level.level().filter(|_| index > 0) {
        Some(name) => out.with_file_name(format!(
            "{}-{}-{}.toml",
            Location::Disk(out.clone()).stem(),
            index + 1,
            crate::game::slug(&name)
        )),
        None => out.clone(),
    };
    Ok(levels.iter().cloned().zip(levels.iter().enumerate().map(path)).collect())
}

pub(super) fn import(arguments: Arguments) -> Outcome {
    let plan = plan(&arguments)?;
    let Arguments { pixels_per_metre, solid, classes, layers, force, .. } = arguments;
    let (options, mut imports) = (Options { pixels_per_metre, solid, classes, layers }, Vec::new());
    for (index, (level, path)) in plan.iter().enumerate() {
        let (map, home) = (Map::load(level)?, Location::Disk(path.clone()));
        files::check_scene(path, force).and_then(|()| files::check_output(path, std::slice::from_ref(level)))?;
        let next = plan.get(index + 1).map(|(_, next)| Location::Disk(next.clone()));
        let imported = import::import(&map, level, &options, &home, next.as_ref())?;
        // Its images are looked at before anything is written, and the next level is not there yet.
        let alone = if next.is_some() {
            import::import(&map, level, &options, &home, None)?.text
        } else {
            imported.text.clone()
        };
        imports.push((Scene::parse(&Source { location: home, text: alone })?, imported));
    }
    plan.iter().zip(&imports).rev().try_for_each(|((_, path), (_, it))| files::write_scene(path, &it.text, force))?;
    let is_everywhere = |warning: &&String| imports.iter().all(|(_, it)| it.warnings.contains(warning));
    imports[0].1.warnings.iter().filter(is_everywhere).for_each(warn);
    let mut said = std::collections::BTreeSet::new();
    for (scene, Imported { counts, notes, .. }) in imports {
        let (file, counts) = (
            scene.source.location.label(),
            Vec::from_iter(counts.iter().map(|(role, count)| format!("{count} {role}"))),
        );
        let mut report =
            format!("wrote {file}: {}\n", if counts.is_empty() { "an empty scene".into() } else { counts.join(", ") });
        notes.into_iter().filter(|note| said.insert(note.clone())).for_each(|note| _ = writeln!(report, "  {note}"));
        print(&report)?;
        scene.art.warnings.iter().filter(|warning| said.insert((*warning).clone())).for_each(warn);
        match reach::try_out(&scene) {
            Ok(outcome) => print(&format!("  {outcome}\n"))?,
            Err(trouble) => warn(format_args!("{file}: {trouble}")),
        }
    }
    Ok(Status::Fine)
}
