//! Runs scenarios in parallel, once for each grounding rule and seed.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use surefoot_engine::game::Game;
use surefoot_engine::scene::expect::{Claim, Expectation, Solvable};
use surefoot_engine::scene::{Matrix, Scene, Variant, apply_setting};
use surefoot_files::{Location, disk};
use surefoot_modes::LOADER;
use surefoot_schema::SceneError;

use super::evidence::Evidence;
use super::{Carried, Failure, SolvableFailure, check, evidence, lint, solvable};
use crate::routes::RouteFile;
use crate::solvable::Stored;

/// The most failures of one case that get a table of ticks and an image. Each costs a render, and later failures mostly
/// follow from the first ones.
const MAX_EXPLAINED: usize = 5;

/// One of several equal parts of a suite, written `K/N` and counted from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        let valid = numbers.filter(|(index, count)| (1..=*count).contains(index));
        valid.map(|(index, count)| Self { index, count }).ok_or("write K/N with K from 1 to N, such as 2/4")
    }
}

/// The levels of a game, each of which must be possible to finish.
pub struct GameLevels {
    manifest: Location,
    levels: BTreeSet<Location>,
    carried: Carried,
}

impl GameLevels {
    pub fn of(game: &Game) -> Self {
        let scenes = game.scenes(&LOADER);
        // A room that only a door leads to is solved as a part of its level.
        let following = scenes.iter().filter_map(|(_, scene)| scene.as_ref().ok()?.next.as_ref());
        let stories = BTreeSet::from_iter(game.opening.iter().chain(&game.ending).map(Location::normalised));
        let following = following.map(Location::normalised).filter(|it| !stories.contains(it));
        Self {
            manifest: game.location.clone(),
            levels: game.levels.iter().map(Location::normalised).chain(following).collect(),
            carried: game
                .levels
                .last()
                .map(|last| Carried::up_to(game, last, true, &Default::default()))
                .unwrap_or_default(),
        }
    }

    fn has_in_its_folder(&self, scene: &Location) -> bool {
        let folder = disk::folder_of(self.manifest.path()).canonicalize();
        !self.manifest.is_built_in()
            && folder.is_ok_and(|folder| scene.file().path().canonicalize().is_ok_and(|it| it.starts_with(folder)))
    }
}

/// Hears of a suite's progress, from any thread. Each scene is given by its index among those that are run.
pub trait Observer: Sync {
    fn started(&self, scene: usize);

    /// `variant` counts the scene's combinations of rule and seed.
    fn judged(&self, scene: usize, variant: usize, case: &Case);

    fn finished(&self, scene: usize);
}

#[derive(Default)]
pub struct Suite {
    pub games: Vec<GameLevels>,
    pub shard: Option<Shard>,
    /// Only cases whose title or scene name contains this text are run. Letter case is ignored.
    pub filter: String,
    /// The grounding rules and seeds that override each scene's own matrix.
    pub matrix: Matrix,
    /// `key=value` settings that override the tuning of each scene's player.
    pub settings: Vec<String>,
    /// Whether to skip `solvable = false` expectations, each of which spends its whole search budget.
    pub is_quick: bool,
}

pub enum Verdict {
    Passed,
    Failed(Vec<(Failure, Option<Evidence>)>, Vec<SolvableFailure>),
    /// The scene loads, and has no expectations.
    Valid,
    /// The scene could not be loaded or run.
    Broken(SceneError),
    /// All of the scene's expectations were skipped by `is_quick`.
    Skipped,
}

/// The result of one scene under one grounding rule and seed.
pub struct Case {
    pub location: Location,
    /// The name of the scene.
    pub name: String,
    pub variant: Variant,
    pub verdict: Verdict,
    /// The wall-clock time that the case took.
    pub took: Duration,
    pub warnings: Vec<String>,
}

impl Case {
    /// The command-line arguments that run this case alone.
    pub fn title(&self) -> String {
        format!("{}{}", self.location.label(), self.variant)
    }
}

impl Suite {
    /// The scenes of this suite's shard. They are dealt out in turn, since neighbours tend to take equally long.
    pub fn select<'a>(&self, scenes: &'a [Location]) -> Vec<&'a Location> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        scenes.iter().skip(index - 1).step_by(count).collect()
    }

    /// Returns the cases in the order of `scenes`, whatever order they end in.
    pub fn run(&self, scenes: &[&Location], observer: &dyn Observer) -> Vec<Case> {
        let run = |(index, location): (usize, &&Location)| {
            observer.started(index);
            let cases = self.cases(location, &|variant, case| observer.judged(index, variant, case));
            observer.finished(index);
            cases
        };
        scenes.par_iter().enumerate().with_max_len(1).flat_map_iter(run).collect()
    }

    fn cases(&self, location: &Location, report: &(dyn Fn(usize, &Case) + Sync)) -> Vec<Case> {
        let case = |name, variant, verdict| Case {
            location: location.clone(),
            name,
            variant,
            verdict,
            took: Duration::ZERO,
            warnings: Vec::new(),
        };
        let scene = match self.load(location) {
            Ok(scene) => scene,
            // A scene that fails to load is reported regardless of the filter, since its name is unknown.
            Err(error) => {
                let broken = case(location.stem(), Variant::default(), Verdict::Broken(error));
                report(0, &broken);
                return vec![broken];
            }
        };
        let run = |(index, variant): (usize, Variant)| {
            let (case, filter) = (case(scene.name.clone(), variant, Verdict::Valid), self.filter.to_lowercase());
            let is_wanted = [&case.title(), &case.name].iter().any(|text| text.to_lowercase().contains(&filter));
            is_wanted.then(|| {
                let (began, mut warnings) = (Instant::now(), Vec::new());
                let verdict = self.judge(&scene, variant, &mut warnings).unwrap_or_else(Verdict::Broken);
                let case = Case { verdict, warnings, took: began.elapsed(), ..case };
                report(index, &case);
                case
            })
        };
        self.variants(&scene).into_par_iter().enumerate().filter_map(run).collect()
    }

    fn load(&self, location: &Location) -> Result<Scene, SceneError> {
        let mut scene = LOADER.load(location.clone())?.reject_if_blank()?;
        if let Some(player) = &mut scene.player {
            self.settings.iter().try_for_each(|setting| apply_setting(setting, &mut player.tuning))?;
        }
        if self.games.iter().any(|game| game.levels.contains(&location.normalised())) {
            expect_solvable(&mut scene)?;
        }
        Ok(scene)
    }

    fn variants(&self, scene: &Scene) -> Vec<Variant> {
        if scene.expectations.is_empty() {
            return vec![Variant::default()];
        }
        let keeps_rules = self.matrix.grounding.is_empty() || scene.player.is_none();
        let rules = if keeps_rules { &scene.matrix.grounding } else { &self.matrix.grounding };
        let seeds = if self.matrix.seed.is_empty() { &scene.matrix.seed } else { &self.matrix.seed };
        Matrix { grounding: rules.clone(), seed: seeds.clone() }.variants()
    }

    fn judge(&self, scene: &Scene, variant: Variant, warnings: &mut Vec<String>) -> Result<Verdict, SceneError> {
        let game = self.games.iter().find(|game| game.has_in_its_folder(&scene.source.location));
        let is_writable = self.settings.is_empty() && variant.to_string().is_empty();
        let scene = Arc::new(variant.of(scene));
        warnings.extend(lint::warnings(&scene)?);
        let is_skipped =
            |it: &Expectation| matches!(&it.claim, Claim::Solvable(claim) if self.is_quick && !claim.is_solvable);
        let needs_a_run = scene.expectations.iter().any(|it| !matches!(it.claim, Claim::Solvable(_)))
            || (scene.expectations.is_empty() && !scene.scripts.is_empty());
        if !needs_a_run && scene.expectations.iter().all(is_skipped) {
            return Ok(if scene.expectations.is_empty() { Verdict::Valid } else { Verdict::Skipped });
        }
        let (failures, mut solvable_failures) =
            (if needs_a_run { check(scene.clone())? } else { Vec::new() }, Vec::new());
        for expectation in scene.expectations.iter().filter(|it| !is_skipped(it)) {
            if let Claim::Solvable(claim) = &expectation.claim {
                let file =
                    game.filter(|_| claim.is_solvable).map(|game| RouteFile::new(game.manifest.path(), &scene, claim));
                let (stored, mut level) = (file.map(|file| Stored { file, is_writable }), Scene::clone(&scene));
                self.games.iter().for_each(|game| game.carried.apply(&mut level));
                solvable_failures.extend(solvable::check_solvable(claim, expectation.line, &level, stored, warnings)?);
            }
        }
        if failures.is_empty() && solvable_failures.is_empty() {
            return Ok(if scene.expectations.is_empty() { Verdict::Valid } else { Verdict::Passed });
        }
        let mut evidence = evidence::gather(scene, &failures[..failures.len().min(MAX_EXPLAINED)])?.into_iter();
        Ok(Verdict::Failed(failures.into_iter().map(|failure| (failure, evidence.next())).collect(), solvable_failures))
    }
}

/// Gives a game's level the expectation that it can be finished, unless it has one.
fn expect_solvable(level: &mut Scene) -> Result<(), SceneError> {
    level.playability_error().map_or(Ok(()), Err)?;
    let has_one = level.expectations.iter().any(|it| matches!(&it.claim, Claim::Solvable(own) if own.is_solvable));
    match level.missing_for_solving() {
        // Hoard and Beat end by rules of their own, and need no goal.
        Some(_) if level.mode.bot().is_some() => {}
        Some((missing, fix)) => {
            let error = format!("{} is a level of a game, but has no {missing}", level.source.location.label());
            return Err(SceneError::plain(error).help(fix));
        }
        None if has_one => {}
        None => level.expectations.push(Expectation { line: 0, claim: Claim::Solvable(Solvable::default()) }),
    }
    Ok(())
}
