//! The routes that tests have found through a game's levels. They are kept in the game's folder, so that the next run
//! only has to replay them.

use std::hash::Hasher;
use std::path::{Path, PathBuf};

use fnv::FnvHasher;
use surefoot_engine::game::slug;
use surefoot_engine::scene::expect::Solvable;
use surefoot_engine::scene::{Hold, Scene};
use surefoot_files::disk::{self, IfExists};
use surefoot_modes::LOADER;

use crate::solver::scenario::ScenarioBase;
use crate::solver::{Problem, Trajectory};

/// The folder of a game that holds its routes. It is hidden, so that its scenarios are not found and run as tests of their own.
pub const ROUTES_FOLDER: &str = ".routes";

/// The file for the route of one `solvable` expectation. It is a scenario that extends the scene.
pub(super) struct RouteFile(PathBuf);

impl RouteFile {
    /// `manifest` is the path of the game's `game.toml`.
    pub fn new(manifest: &Path, scene: &Scene, claim: &Solvable) -> Self {
        let (name, mut hasher) = (scene.source.location.name_from(manifest), FnvHasher::default());
        hasher.write(format!("{name} {} {:?}", claim.all_pickups, claim.without).as_bytes());
        Self(disk::folder_of(manifest).join(ROUTES_FOLDER).join(format!(
            "{}-{:08x}.toml",
            slug(&name),
            hasher.finish() as u32
        )))
    }

    /// Returns `None` if the file is missing or damaged, since a new search then replaces it.
    pub fn read(&self, scene: &Scene) -> Option<Vec<Hold>> {
        LOADER.load(scene.source.location.files().on_disk(&self.0)).ok().map(|route| route.inputs)
    }

    pub fn write(&self, problem: &Problem, route: &Trajectory) -> Result<(), String> {
        let base = ScenarioBase { extends: problem.start.scene.source.location.name_from(&self.0), settings: &[] };
        let text =
            problem.scenario(&base, route, true, ["solved", "A route to the goal."]).map_err(|it| it.in_one_line())?;
        std::fs::create_dir_all(disk::folder_of(&self.0))
            .and_then(|()| disk::write(&self.0, text.as_bytes(), IfExists::Replace))
            .map_err(|error| format!("cannot keep the route in {}: {error}", self.0.display()))
    }
}
