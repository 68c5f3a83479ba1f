//! The start of the game in a browser, where the page's address stands in for the command line.

pub(super) mod page;

use std::io::{self, LineWriter, Write};
use std::path::Path;

use super::{Launch, Owner};
use crate::game::{Game, MANIFEST, PACKED};
use crate::keys::{Location, SceneError};
use crate::scenario::Run;
use crate::scene::Scene;

struct TraceEvents;

impl Write for TraceEvents {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        page::tell("trace", &String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Opens the game on the page.
pub fn start() {
    if let Err(error) = launch() {
        page::tell("message", &error.to_string());
    }
}

fn launch() -> Result<(), SceneError> {
    let has = |name| page::option(name).is_some();
    let not_a_seed = |seed: &str| SceneError::plain(format!("`seed` must be a whole number, and is \"{seed}\""));
    let seed = page::option("seed").map(|seed| seed.parse().map_err(|_| not_a_seed(&seed))).transpose()?;
    let load = |name: String| match Location::find(Path::new(&name)) {
        Location::Disk(_) => Err(SceneError::plain(format!("there is no built-in scene called \"{name}\""))),
        built_in => Scene::load(built_in),
    };
    // The page hands over a packed game's files as if they had been dropped on it.
    super::platform::dropped_files();
    let manifest = Some(Location::Disk(Path::new(PACKED).join(MANIFEST))).filter(Location::exists);
    let (owner, game) =
        manifest.map_or_else(|| (Owner::Surefoot, Game::built_in()), |it| (Owner::Player, Game::load(it)));
    let scene = page::option("scene").filter(|_| owner == Owner::Surefoot).map(load).transpose()?;
    let run = scene.map(|scene| {
        let (seed, autoplay) = (seed.unwrap_or(scene.seed), scene.autoplay || has("autoplay"));
        Run::new(Scene { seed, autoplay, ..scene }.into())
    });
    match run.transpose()? {
        Some(mut run) if has("hash") => {
            while run.advance().is_some() {}
            page::tell("message", &format!("hash    {:016x}", run.sim.hash()));
            Ok(())
        }
        run => super::open(
            Launch {
                owner,
                scene: run.map(|run| run.sim.scene),
                dropped: None,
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
