//! Finds what a player brings to each level of a game, by finishing the levels before it.

use std::collections::BTreeMap;

use surefoot_engine::game::{Game, enclosing_manifest};
use surefoot_engine::scene::expect::Solvable;
use surefoot_engine::scene::{Arrival, Scene};
use surefoot_files::Location;
use surefoot_modes::LOADER;
use surefoot_schema::Read;
use surefoot_script::Values;
use surefoot_time::slices::finish;

use crate::routes::RouteFile;
use crate::solvable::{Attempt, Stored, attempt};
use crate::solver::Executor;

/// The values that scripts have kept by the start of each level.
#[derive(Default)]
pub struct Carried {
    kept: BTreeMap<Location, Values>,
    /// The earlier levels for which no route was found, and whose values are therefore missing.
    pub unfinished: Vec<Location>,
}

impl Carried {
    /// Plays the levels of `game` that come before `last`. With `stores_routes`, the next call only replays them.
    pub(super) fn up_to(game: &Game, last: &Location, stores_routes: bool, executor: &Executor) -> Self {
        let (mut carried, mut kept) = (Self::default(), Values::new());
        for level in &game.levels {
            carried.kept.insert(level.normalised(), kept.clone());
            if level.normalised() == last.normalised() {
                break;
            }
            // A level that is broken or cannot be finished is reported by its own test.
            let Ok(mut scene) = LOADER.load(level.normalised()) else { continue };
            if scene.scripts.calls("keep") || scene.scripts.has_doors() {
                carried.apply(&mut scene);
                match kept_at_finish(game, &scene, stores_routes, executor) {
                    Some(at_finish) => kept = Arrival::at_start(at_finish).kept,
                    None => carried.unfinished.push(level.normalised()),
                }
            }
        }
        carried
    }

    /// What the player brings to `level`, if it is in the list of the game whose folder holds it.
    pub fn to_level(level: &Location, executor: &Executor) -> Read<Self> {
        let game = enclosing_manifest(level)?.and_then(|manifest| Game::load(manifest.location).ok());
        let listed =
            game.iter().flat_map(|game| &game.levels).find(|it| it.is_same_file(level) && it.stem() == level.stem());
        let Some((game, listed)) = game.as_ref().zip(listed) else { return Ok(Self::default()) };
        let Self { mut kept, unfinished } = Self::up_to(game, listed, false, executor);
        let kept = kept.remove(&listed.normalised()).map(|kept| (level.normalised(), kept));
        Ok(Self { kept: kept.into_iter().collect(), unfinished })
    }

    /// Gives a level its values. Those in the level's own `kept` come first.
    pub fn apply(&self, scene: &mut Scene) {
        for (key, value) in self.kept.get(&scene.source.location.normalised()).into_iter().flatten() {
            scene.arrival.kept.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }
}

fn kept_at_finish(game: &Game, scene: &Scene, is_writable: bool, executor: &Executor) -> Option<Values> {
    let claim = Solvable::default();
    let stored = Stored { file: RouteFile::new(game.location.path(), scene, &claim), is_writable };
    match attempt(&claim, scene, Some(stored), executor, &mut Vec::new()).ok()? {
        Attempt::Replayed(end) => Some(end.kept()),
        Attempt::Searched(problem, result) => Some(finish(finish(problem.route(&result))?.end(&problem)).kept()),
    }
}
