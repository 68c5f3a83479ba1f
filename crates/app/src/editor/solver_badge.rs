//! Runs the solver in the background after each edit, to say whether the level can be finished.

use std::sync::Arc;

use surefoot_engine::scene::Scene;
use surefoot_physics::Point;
use surefoot_testing::solver::{Executor, Problem, SearchOptions};
use surefoot_time::Seconds;
use surefoot_time::slices::pause;

use crate::platform::{IS_BROWSER, Job};

/// How long the first search may take. Raising it delays "no way found", and lowering it makes that verdict wrong more
/// often until the second search has ended.
const FIRST_SEARCH_TIME: Seconds = Seconds(if IS_BROWSER { 3.5 } else { 1.5 });
/// The ticks of the second search. Raising it keeps a core busy for longer after each edit.
const SECOND_SEARCH_TICKS: u64 = 200_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    Searching,
    CanBeFinished,
    NoWayFound {
        reason: String,
        /// Where the feet were on the try that came nearest to the goal.
        nearest: Option<Point>,
    },
}

struct Search {
    job: Job<Verdict>,
    executor: Arc<Executor>,
    /// When to stop it. Only the first search has such a time.
    deadline: Option<Seconds>,
}

impl Drop for Search {
    fn drop(&mut self) {
        self.executor.stop();
    }
}

fn no_way(reason: impl Into<String>) -> Verdict {
    Verdict::NoWayFound { reason: reason.into(), nearest: None }
}

async fn search(scene: Arc<Scene>, options: SearchOptions, executor: &Executor) -> Verdict {
    // The frame of the edit is shown first.
    pause().await;
    let problem = match Problem::new(scene, false).await {
        Ok(problem) => problem,
        Err(error) => return no_way(error.message()),
    };
    let result = problem.search(&options, executor).await;
    if result.is_solved() {
        return Verdict::CanBeFinished;
    }
    let (nearest, start) = (result.coverage.nearest(), &problem.start);
    let gap =
        nearest.zip(start.player()).map(|(at, it)| start.stage.parts.zones.gap_to_goal(it.character.tuning().size, at));
    // The badge marks the place, so it needs no coordinates.
    let distance = gap.filter(|gap| *gap < f32::MAX).map(|gap| format!("the nearest try was {gap:.1} m from the goal"));
    let reason =
        result.obstacles(&problem).into_iter().next().or(distance).unwrap_or_else(|| result.nearest_try(start));
    Verdict::NoWayFound { reason, nearest }
}

impl Search {
    fn start(scene: &Arc<Scene>, seed: u64, deadline: Option<Seconds>) -> Self {
        let (scene, executor) = (scene.clone(), Arc::new(Executor::sliced()));
        let options =
            SearchOptions { seed, budget: SECOND_SEARCH_TICKS, fixes_input: true, ..SearchOptions::default() };
        let shared = executor.clone();
        Self { job: Job::start(async move || search(scene, options, &shared).await), executor, deadline }
    }
}

pub(crate) struct SolverBadge {
    scene: Arc<Scene>,
    search: Option<Search>,
    pub verdict: Verdict,
}

impl SolverBadge {
    pub fn new(scene: Arc<Scene>, now: Seconds) -> Self {
        let missing = scene.missing_for_solving().map(|(what, _)| no_way(format!("the level has no {what}")));
        let search = missing.is_none().then(|| Search::start(&scene, 1, Some(now + FIRST_SEARCH_TIME)));
        Self { scene, search, verdict: missing.unwrap_or(Verdict::Searching) }
    }

    /// Whether the verdict may still change.
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Takes a person's finish of this very level as proof.
    pub fn confirm(&mut self, scene: &Arc<Scene>) {
        if Arc::ptr_eq(scene, &self.scene) {
            (self.search, self.verdict) = (None, Verdict::CanBeFinished);
        }
    }

    /// Starts again if the scene has changed, and otherwise goes on.
    pub fn update(&mut self, scene: &Arc<Scene>, now: Seconds) {
        if !Arc::ptr_eq(scene, &self.scene) {
            *self = Self::new(scene.clone(), now);
        }
        let Some(search) = &mut self.search else { return };
        if search.deadline.is_some_and(|deadline| now > deadline) {
            search.executor.stop();
        }
        let Some(verdict) = search.job.poll() else { return };
        self.verdict = verdict.unwrap_or_else(|| no_way("the solver has failed"));
        let tries_again = search.deadline.is_some() && self.verdict != Verdict::CanBeFinished;
        self.search = tries_again.then(|| Search::start(scene, 2, None));
    }
}

#[cfg(test)]
mod tests {
    use surefoot_modes::LOADER;

    use super::*;

    #[test]
    fn each_edit_gets_its_own_verdict_with_a_reason() {
        let level = |zones: &str| {
            let text = format!("player = {{}}\nbody = [{{ at = [0, -0.5], size = [20, 1] }}]\nzone = [{zones}]");
            Arc::new(LOADER.parse_text(&text).unwrap())
        };
        let mut badge = SolverBadge::new(level(""), Seconds(0.0));
        assert_eq!(badge.verdict, no_way("the level has no goal"));
        for (height, now, wanted) in [(1, 0.0, "CanBeFinished"), (30, 9.0, "m from the goal")] {
            let scene = level(&format!("{{ kind = 'goal', at = [6, {height}] }}"));
            badge.update(&scene, Seconds(0.0));
            while badge.verdict == Verdict::Searching {
                badge.update(&scene, Seconds(now));
            }
            assert!(format!("{:?}", badge.verdict).contains(wanted), "{:?}", badge.verdict);
        }
        assert!(badge.is_searching(), "a longer search follows");
    }
}
