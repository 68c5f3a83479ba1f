//! Finds the guess about a map that keeps its goal out of reach, by changing one guess at a time and searching again.

use surefoot_engine::scene::Scene;
use surefoot_files::Location;
use surefoot_import::{Guess, Options, Override, Role, import_in_place};
use surefoot_schema::Source;
use surefoot_time::slices::finish;

use crate::solver::{Executor, Problem, SearchOptions};

/// The ticks for each search. Fewer miss the guess in a long level, and more delay the report when no guess is to blame.
const BUDGET: u64 = 40_000;
/// The most searches. Raising it has the same cost as raising `BUDGET`.
const MAX_TRIALS: usize = 8;

/// The other roles under which the guess's subject might open a way.
fn alternatives(guess: &Guess, is_only_ground: bool) -> &'static [Role] {
    match guess.role {
        _ if guess.is_skipped => &[Role::OneWay],
        Role::Art if guess.is_doubtful => &[Role::OneWay],
        Role::Hazard => &[Role::Art, Role::Fixed],
        // Ground that is one-way has no walls, which would open a way through nearly any level.
        Role::Fixed if is_only_ground => &[],
        Role::Fixed => &[Role::Art, Role::OneWay],
        Role::Junk => &[Role::Fixed],
        _ => &[],
    }
}

/// A sentence that names the guess that blocks the way in `scene`, which `options` made from `map`.
pub fn in_map(scene: &Scene, map: &Location, options: &Options, executor: &Executor) -> Option<String> {
    let mut guesses = import_in_place(map, options).ok()?.guesses;
    guesses.sort_by_key(|guess| (guess.is_skipped, !guess.is_doubtful, guess.role == Role::Fixed));
    let has_one_ground = guesses.iter().filter(|guess| guess.role == Role::Fixed).count() == 1;
    let trials = guesses.iter().flat_map(|guess| {
        alternatives(guess, has_one_ground && !guess.is_doubtful).iter().map(move |role| (guess, *role))
    });
    let opens_a_way = |(guess, role): &(&Guess, Role)| {
        let mut options = options.clone();
        options.overrides.push(Override { subject: guess.subject.clone(), role: *role, file: None });
        let text = import_in_place(map, &options).ok()?.text;
        let changed = scene.loader.parse(&Source { location: map.clone(), text }).ok()?;
        let changed = Scene { player: scene.player.clone(), gravity: scene.gravity, ..changed };
        let problem = finish(Problem::new(changed.into(), false)).ok()?;
        Some(
            finish(problem.search(&SearchOptions { budget: BUDGET, ..SearchOptions::default() }, executor)).is_solved(),
        )
    };
    let mut trials = trials.take(MAX_TRIALS).take_while(|_| !executor.is_stopped());
    let (guess, role) = trials.find(|trial| opens_a_way(trial) == Some(true))?;
    Some(format!(
        "a guess blocks the way: Surefoot {}; with `{}` under [roles], the goal can be reached",
        guess.explanation,
        guess.subject.line(role)
    ))
}

/// The same for a scene that is a map or extends one. `spent` is the ticks in which a search failed to finish it.
pub fn in_scene(problem: &Problem, spent: u64, executor: &Executor) -> Option<String> {
    let scene = &problem.start.scene;
    // After a shorter search, or with other conditions, a route would not show that the guess made the difference.
    let is_fair = spent >= BUDGET && scene.without.names.is_empty() && !problem.all_pickups;
    let (map, extended_by) = scene.map().filter(|_| is_fair)?;
    in_map(scene, map, &Options::for_map(map, &extended_by).ok()?, executor)
}
