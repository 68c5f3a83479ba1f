//! `surefoot import`: converts a map, an audio file or a chart into scene files.

mod solvability;
mod song;

use std::path::PathBuf;

use clap::Args;
use strum::VariantArray;
use surefoot_files::{FileSystem, Location};
use surefoot_import as import;
use surefoot_import::{Imported, Options, Override, Role, Subject};
use surefoot_maps as map;
use surefoot_maps::TileMap;
use surefoot_modes::LOADER;
use surefoot_modes::beat::import as songs;
use surefoot_modes::beat::import::{DifficultyChoice, SongOptions};
use surefoot_schema::{Read, SceneError, Source};
use surefoot_time::Seconds;

use super::{CommandResult, ExitStatus, files, map_notes, print, warn};

const HELP_FOOTER: &str = "\
A map becomes a platform level. An audio file, or a StepMania or osu! chart, becomes a Beat level.

A ROLE says what something in a map becomes. Common roles are fixed, one_way, junk (a dynamic body), hazard, pickup,
goal, player and art (drawn, with no collision). Give an unknown role to see the full list.";

#[derive(Args)]
#[command(after_help = HELP_FOOTER)]
pub(super) struct Arguments {
    /// A Tiled map (.tmx, .tmj or .json), an LDtk project (.ldtk), a Tiled world, a chart (.sm, .ssc, .osu or .osz), or an audio file.
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The scene file to write. Any further levels of a project or a world are written to the same folder.
    #[arg(long, value_name = "SCENE")]
    out: PathBuf,
    /// For an LDtk project: import only this level.
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// For a map: how many pixels make one metre [default: the map's tile width].
    #[arg(long, visible_alias = "pixels-per-meter", value_name = "N", value_parser = parse_scale, allow_negative_numbers = true)]
    pixels_per_metre: Option<f64>,
    /// For a map: make every tile or object in this layer or group solid. May be repeated.
    #[arg(long, value_name = "LAYER")]
    solid: Vec<String>,
    /// For a map: give a role to everything with this class, name or property, such as coin=pickup. May be repeated.
    #[arg(long = "class", value_name = "CLASS=ROLE", value_parser = parse_name_and_role)]
    classes: Vec<(String, Role)>,
    /// For a map: give a role to everything in this layer or group, such as Platforms=one_way. May be repeated.
    #[arg(long = "layer", value_name = "LAYER=ROLE", value_parser = parse_name_and_role)]
    layers: Vec<(String, Role)>,
    /// For audio: easy, medium or hard [default: medium]. For a chart: one of its difficulties [default: the first].
    #[arg(long, value_name = "NAME")]
    difficulty: Option<String>,
    /// For audio: the tempo in beats per minute, if it is constant [default: detected from the audio].
    #[arg(long, value_name = "N", value_parser = parse_in_range::<10, 1_000>, allow_negative_numbers = true)]
    bpm: Option<f64>,
    /// For audio: the time of the first downbeat [default: detected from the audio].
    #[arg(long, value_name = "SECONDS", value_parser = parse_in_range::<-60, 1_200>, allow_negative_numbers = true)]
    offset: Option<f64>,
    /// Overwrite output files that already exist.
    #[arg(long)]
    force: bool,
}

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (0.01..=100_000.0).contains(scale)).ok_or("give a number from 0.01 to 100000")
}

fn parse_in_range<const MIN: i32, const MAX: i32>(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (f64::from(MIN)..=f64::from(MAX)).contains(number));
    number.ok_or_else(|| format!("give a number from {MIN} to {MAX}"))
}

fn parse_name_and_role(text: &str) -> Result<(String, Role), String> {
    let pair = text.rsplit_once('=').and_then(|(name, role)| Some((name.to_owned(), Role::named(role)?)));
    let roles = || Vec::from_iter(Role::VARIANTS.iter().map(|role| role.name())).join(", ");
    pair.ok_or_else(|| format!("write NAME=ROLE, where ROLE is one of {}", roles()))
}

/// Lists each level to import, with the scene file to write it to.
fn plan(files: &FileSystem, Arguments { file, out, level, .. }: &Arguments) -> Read<Vec<(Location, PathBuf)>> {
    let project = files.on_disk(file);
    let levels = match level {
        Some(_) if !map::is_ldtk(&project) => {
            return Err(SceneError::plain(format!(
                "{} is not an LDtk project, so it does not take --level",
                file.display()
            ))
            .help("remove the flag"));
        }
        Some(name) => vec![project.at_level(name)],
        None => map::levels(&project)?,
    };
    let path = |(index, level): (usize, &Location)| match (index > 0).then(|| level.stem()) {
        Some(name) => out.with_file_name(format!(
            "{}-{}-{}.toml",
            files.on_disk(out).stem(),
            index + 1,
            surefoot_engine::game::slug(&name)
        )),
        None => out.clone(),
    };
    Ok(levels.iter().cloned().zip(levels.iter().enumerate().map(path)).collect())
}

pub(super) fn import(files: &FileSystem, arguments: Arguments) -> CommandResult {
    let Arguments { level, pixels_per_metre, solid, classes, layers, difficulty, bpm, offset, .. } = &arguments;
    let for_maps = [
        ("--level", level.is_some()),
        ("--pixels-per-metre", pixels_per_metre.is_some()),
        ("--solid", !solid.is_empty()),
        ("--class", !classes.is_empty()),
        ("--layer", !layers.is_empty()),
    ];
    let for_songs = [("--difficulty", difficulty.is_some()), ("--bpm", bpm.is_some()), ("--offset", offset.is_some())];
    let file = files.on_disk(arguments.file.clone());
    surefoot_modes::refuse_unknown_format(&file)?;
    let (wrong_flags, kind) = if songs::is_song(&file) { (&for_maps[..], "map") } else { (&for_songs[..], "song") };
    if let Some((flag, _)) = wrong_flags.iter().find(|(_, is_given)| *is_given) {
        let message = format!("{} is not a {kind}, so it does not take {flag}", file.label());
        return Err(SceneError::plain(message).help("remove the flag").into());
    }
    if !songs::is_song(&file) {
        return import_map(files, arguments);
    }
    let pick = difficulty.clone().map_or(DifficultyChoice::Default, DifficultyChoice::Named);
    let request = SongOptions { pick, name: None, audio: None, bpm: *bpm, offset: offset.map(Seconds) };
    song::import(&file, &arguments.out, &request, arguments.force)
}

fn import_map(files: &FileSystem, arguments: Arguments) -> CommandResult {
    let plan = plan(files, &arguments)?;
    let Arguments { pixels_per_metre, solid, classes, layers, force, .. } = arguments;
    let flags = (classes.iter().map(|(name, role)| (Subject::class(name), *role)))
        .chain(layers.iter().map(|(name, role)| (Subject::layer(name), *role)));
    let mut options = Options { pixels_per_metre, solid, ..Options::for_map(&plan[0].0, &[])? };
    options.overrides.extend(flags.map(|(subject, role)| Override { subject, role, file: None }));
    let mut imports = Vec::new();
    for (index, (level, path)) in plan.iter().enumerate() {
        let (map, destination) = (TileMap::load(level)?, files.on_disk(path));
        files::check_scene_path(path, force)
            .and_then(|()| files::check_output_path(path, std::slice::from_ref(level)))?;
        let next = plan.get(index + 1).map(|(_, next)| files.on_disk(next));
        let imported = import::import(&map, level, &options, &destination, next.as_ref())?;
        // Each scene is loaded before any file is written, to check its images. The next level's file does not
        // exist yet, so the copy that is loaded has no link to it.
        let unlinked_text = if next.is_some() {
            import::import(&map, level, &options, &destination, None)?.text
        } else {
            imported.text.clone()
        };
        imports.push((LOADER.parse(&Source { location: destination, text: unlinked_text })?, imported));
    }
    plan.iter().zip(&imports).rev().try_for_each(|((_, path), (_, it))| files::write_scene(path, &it.text, force))?;
    let unmatched = map_notes::unmatched_in_all(imports.iter().map(|(_, imported)| imported));
    unmatched.into_iter().filter(|it| it.given.file.is_none()).for_each(warn);
    let mut printed = std::collections::BTreeSet::new();
    for ((scene, imported @ Imported { counts, .. }), (level, _)) in imports.iter().zip(&plan) {
        let (file, counts) = (
            scene.source.location.label(),
            Vec::from_iter(counts.iter().map(|(role, count)| format!("{count} {role}"))),
        );
        let counts = if counts.is_empty() { "an empty scene".into() } else { counts.join(", ") };
        print(&format!("wrote {file}: {counts}\n{}", map_notes::text(imported, &mut printed)))?;
        scene.art.warnings.iter().filter(|warning| printed.insert((*warning).clone())).for_each(warn);
        match solvability::check(scene, level, &options) {
            Ok(outcome) => print(&format!("  {outcome}\n"))?,
            Err(warning) => warn(format_args!("{file}: {warning}")),
        }
    }
    Ok(ExitStatus::Success)
}
