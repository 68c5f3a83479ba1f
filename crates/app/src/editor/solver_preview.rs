//! Runs the solver on the edited level, a time slice per frame, and draws what it finds.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use surefoot_draw::colour::{CORAL, MUSTARD, SKY};
use surefoot_draw::{Canvas, Viewport};
use surefoot_engine::scene::Scene;
use surefoot_engine::scene::expect::BUDGET;
use surefoot_engine::sim::Simulation;
use surefoot_engine::view::character_sprite::CharacterSprite;
use surefoot_schema::SceneError;
use surefoot_testing::solver::{Executor, Problem, SearchOptions, SearchResult, Trajectory, draw};
use surefoot_time::DT;
use surefoot_time::slices::advance;

/// Seconds for which the ghost waits at the end of its route before it starts again.
const END_PAUSE: f32 = 1.0;

/// A route that a ghost plays over and over.
struct Ghost {
    trajectory: Arc<Trajectory>,
    sim: Simulation,
    sprite: CharacterSprite,
    /// Seconds that have passed, but that the ghost has not yet simulated.
    accumulator: f32,
}

struct Finished {
    problem: Problem,
    result: SearchResult,
    /// The simplified route, or else the nearest miss.
    trajectory: Arc<Trajectory>,
}

enum State {
    Searching(Pin<Box<dyn Future<Output = Result<Finished, SceneError>>>>),
    Finished(Box<Finished>),
    Failed(SceneError),
}

pub(crate) struct SolverPreview {
    scene: Arc<Scene>,
    executor: Rc<Executor>,
    state: State,
    /// It plays the first route as soon as that is found, and the simplified one once the search has finished.
    ghost: Option<Ghost>,
}

async fn search(scene: Arc<Scene>, executor: Rc<Executor>, budget: u64) -> Result<Finished, SceneError> {
    let problem = Problem::new(scene, false).await?;
    let result = problem.search(&SearchOptions { explores: true, budget, ..SearchOptions::default() }, &executor).await;
    let trajectory = match problem.simplify(&result, &executor).await {
        Some(trajectory) => trajectory,
        None => problem.nearest_miss(&result).await,
    };
    Ok(Finished { problem, result, trajectory: trajectory.into() })
}

impl SolverPreview {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self::with_budget(scene, BUDGET)
    }

    fn with_budget(scene: Arc<Scene>, budget: u64) -> Self {
        let executor = Rc::new(Executor::sliced());
        Self {
            state: State::Searching(Box::pin(search(scene.clone(), executor.clone(), budget))),
            scene,
            executor,
            ghost: None,
        }
    }

    /// Searches while `has_time` returns true, restarting if the scene has changed, and advances the ghost by `dt`
    /// seconds.
    pub fn update(&mut self, scene: &Arc<Scene>, dt: f32, has_time: impl FnMut() -> bool) {
        if !Arc::ptr_eq(scene, &self.scene) {
            *self = Self::new(scene.clone());
        }
        if let State::Searching(search) = &mut self.state {
            match advance(search.as_mut(), has_time) {
                Some(Ok(finished)) => {
                    self.ghost = Some(Ghost::new(finished.trajectory.clone()));
                    self.state = State::Finished(finished.into());
                }
                Some(Err(error)) => self.state = State::Failed(error),
                None if self.ghost.is_none() => self.ghost = self.executor.progress().route.clone().map(Ghost::new),
                None => {}
            }
        }
        self.ghost.iter_mut().for_each(|ghost| ghost.play(dt));
    }

    pub fn status(&self) -> String {
        match &self.state {
            State::Searching(_) => {
                let progress = self.executor.progress();
                let found = if self.ghost.is_some() { "found a route; " } else { "" };
                format!(
                    "Solver: {found}{}, {}% of its budget",
                    progress.task,
                    100 * progress.ticks / progress.budget.max(1)
                )
            }
            State::Finished(finished) => {
                let Finished { problem, result, trajectory } = &**finished;
                let obstacle = (!result.is_solved()).then(|| result.obstacles(problem).into_iter().next()).flatten();
                format!(
                    "Solver: {}",
                    obstacle.map_or_else(|| result.summary(&problem.start, trajectory), |it| format!("no route; {it}"))
                )
            }
            State::Failed(error) => format!("Solver: {}", error.message()),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &Viewport) {
        draw::draw_coverage(canvas, view, &self.executor.progress().reached);
        let Some(Ghost { trajectory, sim, sprite, .. }) = &self.ghost else { return };
        let finished = if let State::Finished(finished) = &self.state { Some(finished) } else { None };
        let colour = if finished.is_none_or(|it| it.result.is_solved()) { MUSTARD } else { CORAL };
        draw::draw_trajectory(canvas, view, trajectory, sim.stage.actors[0].character.tuning().size.y, colour);
        finished.into_iter().for_each(|it| draw::draw_marks(canvas, view, &it.problem.start, &it.result));
        let moved = sim.stage.world.bodies().filter(|body| !body.is_fixed() && (body.at() - body.def.at).norm() > 0.05);
        for corners in moved.map(|body| view.points(&body.pose(), &body.def.shape.outline)) {
            canvas.fill(corners.clone(), SKY.faded(0.25));
            canvas.outline(corners, 1.5, SKY);
        }
        sprite.draw(canvas, view, sprite.feet(1.0), None, SKY.faded(0.8));
    }
}

impl Ghost {
    fn new(trajectory: Arc<Trajectory>) -> Self {
        let start = trajectory.start();
        Self { sprite: CharacterSprite::of(&start.stage.actors[0]), sim: start.clone(), trajectory, accumulator: 0.0 }
    }

    fn play(&mut self, dt: f32) {
        self.accumulator += dt;
        while let Some(input) = self.trajectory.input(&self.sim).filter(|_| self.accumulator >= DT) {
            self.sim.step_through_doors(input);
            self.sprite.follow_actor(&self.sim.stage.actors[0]);
            self.accumulator -= DT;
        }
        if self.accumulator > END_PAUSE {
            (self.sim, self.accumulator) = (self.trajectory.start().clone(), 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use surefoot_modes::LOADER;
    use surefoot_time::slices::finish;

    use super::*;

    #[test]
    fn in_slices_it_shows_a_route_at_once_ends_as_the_command_does_and_starts_again_after_an_edit() {
        let load = |name: &str| Arc::new(LOADER.load(crate::test_files().built_in(name)).unwrap());
        let scene = load("puzzles/air-jump.toml");
        let (mut preview, mut frames, mut first_shown) = (SolverPreview::with_budget(scene.clone(), 30_000), 0, None);
        while let State::Searching(_) = preview.state {
            let mut polls = 0..100;
            preview.update(&scene, 0.0, || polls.next().is_some());
            frames += 1;
            first_shown = first_shown.or(preview.ghost.is_some().then_some(frames));
            assert!(preview.executor.progress().ticks <= 100 * frames);
        }
        let (problem, executor) = (finish(Problem::new(scene, false)).unwrap(), Executor::default());
        let result = finish(problem.search(&SearchOptions::default(), &executor));
        let trajectory = finish(problem.simplify(&result, &executor)).unwrap();
        assert!(100 * first_shown.unwrap() < result.ticks + 2_000, "{first_shown:?} of {frames}");
        assert_eq!(preview.status(), format!("Solver: {}", result.summary(&problem.start, &trajectory)));
        preview.update(&load("yard.toml"), 0.0, || true);
        assert!(preview.status().contains("has no goal"));
    }
}
