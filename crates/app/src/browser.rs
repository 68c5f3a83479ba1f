//! Starts the game in a browser, where the URL's query takes the place of the command line.

use std::io::{self, LineWriter, Write};
use std::path::Path;

use surefoot_engine::game::{Game, MANIFEST, PACKED};
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::Run;
use surefoot_files::{FileSystem, Location};
use surefoot_modes::LOADER;
use surefoot_schema::SceneError;

use super::{Launch, Owner};
use crate::platform::page;

/// Sends the trace to the page as DOM events.
struct TraceEvents;

impl Write for TraceEvents {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        page::send_event("trace", &String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Opens the game on the page.
pub fn start(files: FileSystem, build: &'static str) {
    if let Err(error) = launch(files, build) {
        page::send_event("message", &error.to_string());
    }
}

fn launch(files: FileSystem, build: &'static str) -> Result<(), SceneError> {
    let has = |name| page::option(name).is_some();
    let not_a_seed = |seed: &str| SceneError::plain(format!("`seed` must be a whole number, and is \"{seed}\""));
    let seed = page::option("seed").map(|seed| seed.parse().map_err(|_| not_a_seed(&seed))).transpose()?;
    let load = |name: String| match files.find(Path::new(&name)) {
        file if !file.is_built_in() => Err(SceneError::plain(format!("there is no built-in scene called \"{name}\""))),
        built_in => LOADER.load(built_in),
    };
    // The page hands over a packed game's files as if they had been dropped on it.
    super::platform::dropped_files(&files);
    let manifest = Some(files.on_disk(Path::new(PACKED).join(MANIFEST))).filter(Location::exists);
    let (owner, game) =
        manifest.map_or_else(|| (Owner::Surefoot, Game::built_in(&files)), |it| (Owner::Player, Game::load(it)));
    let scene = page::option("scene").filter(|_| owner == Owner::Surefoot).map(load).transpose()?;
    let run = scene.map(|scene| {
        let (seed, autoplay) = (seed.unwrap_or(scene.seed), scene.autoplay || has("autoplay"));
        Run::new(Scene { seed, autoplay, ..scene }.into())
    });
    match run.transpose()? {
        Some(mut run) if has("hash") => {
            while run.advance().is_some() {
                page::send_event("tick", "");
            }
            page::send_event("message", &format!("hash    {:016x}", run.sim.hash()));
            Ok(())
        }
        run => super::open(
            Launch {
                files,
                build,
                owner,
                scene: run.map(|run| run.sim.scene),
                dropped: Vec::new(),
                adjust: Box::new(move |scene| {
                    scene.seed = seed.unwrap_or(scene.seed);
                    Ok(())
                }),
                keeps_seed: seed.is_some(),
                overlay: has("overlay"),
                pause_at: None,
                trace: has("trace").then(|| Box::new(LineWriter::with_capacity(1 << 16, TraceEvents)) as _),
            },
            game?,
        ),
    }
}
