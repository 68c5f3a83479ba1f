//! `surefoot play`, and `surefoot` with no command: opens the game's window.

use std::path::{Path, PathBuf};

use clap::Args;
use surefoot_engine::game::{Game, PACKED};
use surefoot_files::FileSystem;

use super::CommandResult;
use super::scene_args::SceneOverrides;

#[derive(Args)]
#[group(id = "window")]
pub(super) struct Arguments {
    /// Start with the debug overlay on, which shows the foot sensors. F1 toggles it.
    #[arg(long)]
    overlay: bool,
    /// Log the simulation to this file, as one line of JSON for each tick.
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Play the recorded input up to this time, then pause in the workbench (the editor) with the debug overlay on.
    #[arg(long, value_name = "SECONDS", value_parser = super::scene_args::parse_time)]
    pause_at: Option<f64>,
    #[command(flatten)]
    overrides: SceneOverrides,
}

/// The folder of the game that `surefoot pack` put beside this executable, if there is one.
pub(super) fn packed_game() -> Option<PathBuf> {
    super::files::beside_program(PACKED)
}

#[cfg(feature = "app")]
pub(super) fn play(
    files: &FileSystem,
    build: &'static str,
    path: Option<&Path>,
    is_packed: bool,
    Arguments { overlay, trace, pause_at, overrides }: Arguments,
) -> CommandResult {
    use surefoot_app::Owner;
    use surefoot_modes::LOADER;

    // Load everything first, so that errors in the scene or the flags are reported before a window opens.
    let song = path.map(|path| files.on_disk(path)).filter(surefoot_modes::beat::import::is_song);
    let path = path.filter(|path| song.is_none() || !path.is_file());
    let game = path.map(|path| Game::at(files, path)).transpose()?.flatten();
    let scene = path
        .filter(|_| game.is_none())
        .map(|path| overrides.load(files.find(path)).map(std::sync::Arc::new))
        .transpose()?;
    let mut inputs = scene.as_ref().map(|scene| scene.files_read()).unwrap_or_default();
    for level in game.iter().flat_map(|game| &game.levels).filter(|_| !is_packed) {
        inputs.extend(overrides.load(level.clone())?.files_read());
    }
    inputs.extend(song.clone());
    let owner = match game {
        None => Owner::Surefoot,
        Some(_) if is_packed => Owner::Player,
        Some(_) => Owner::Designer,
    };
    match &scene {
        Some(scene) => _ = surefoot_engine::sim::Run::new(scene.clone())?,
        None => overrides.apply(&mut LOADER.parse_text("")?)?,
    }
    let trace = trace
        .map(|path| super::files::create_live(&path, &inputs).map(|file| Box::new(std::io::LineWriter::new(file)) as _))
        .transpose()?;
    let keeps_seed = overrides.seed.is_some();
    let (overlay, pause_at) = (overlay || pause_at.is_some(), pause_at.map(surefoot_time::Seconds));
    surefoot_app::open(
        surefoot_app::Launch {
            files: files.clone(),
            build,
            owner,
            scene,
            dropped: song.into_iter().collect(),
            adjust: Box::new(move |scene| overrides.apply(scene)),
            keeps_seed,
            overlay,
            pause_at,
            trace,
        },
        game.map_or_else(|| Game::built_in(files), Ok)?,
    )?;
    Ok(super::ExitStatus::Success)
}

#[cfg(not(feature = "app"))]
pub(super) fn play(
    files: &FileSystem,
    _build: &str,
    path: Option<&Path>,
    _is_packed: bool,
    arguments: Arguments,
) -> CommandResult {
    let game = path.map(|path| Game::at(files, path)).transpose()?.flatten();
    path.filter(|_| game.is_none()).map(|path| arguments.overrides.load(files.find(path))).transpose()?;
    Err(surefoot_schema::SceneError::plain("this build cannot open a window")
        .help("build with the `app` feature, or use `surefoot run SCENE`")
        .into())
}
