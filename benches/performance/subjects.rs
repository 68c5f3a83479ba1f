//! Scenes, searches and recordings, as the benchmarks use them.

use std::sync::Arc;

use rapier2d::prelude::PhysicsWorld;
use surefoot_audio::Clip;
use surefoot_audio::analysis::AudioAnalysis;
pub use surefoot_engine::scene::expect::BUDGET;
use surefoot_engine::scene::{Scene, apply_setting};
use surefoot_engine::sim::Run;
use surefoot_files::{FileSystem, Location};
use surefoot_modes::LOADER;
use surefoot_testing::solver::{Executor, Problem, SearchOptions};
use surefoot_time::slices::{ProgressMeter, finish};

pub fn files() -> FileSystem {
    FileSystem::with_scenes_in("../../scenes")
}

/// A scene that is played by its recorded input or its bot.
#[derive(Clone)]
pub struct Trial(Run);

impl Trial {
    /// Reads a scene from the text of its file.
    pub fn new(text: &str) -> Result<Self, String> {
        LOADER.parse_text(text).and_then(|scene| Run::new(Arc::new(scene))).map(Self).map_err(|error| error.to_string())
    }

    /// Reads a scene or a map from its file.
    pub fn load(path: &std::path::Path) -> Result<Self, String> {
        Self::at(files().on_disk(path))
    }

    pub fn at(location: Location) -> Result<Self, String> {
        let run = LOADER.load(location).and_then(|scene| Run::new(Arc::new(scene)));
        run.map(Self).map_err(|error| error.to_string())
    }

    /// Runs one tick, unless the run is over.
    pub fn step(&mut self) -> bool {
        self.0.advance().is_some()
    }

    pub fn script_failure(&self) -> Option<String> {
        self.0.sim.progress.script_log.failures().first().map(|(_, error)| error.in_one_line())
    }

    /// A copy of the physics world, to be stepped by rapier alone.
    pub fn bare_world(&self) -> PhysicsWorld {
        self.0.sim.stage.world.physics.clone().0
    }

    /// The player's x coordinate, if there is a player.
    pub fn player_x(&self) -> Option<f32> {
        self.0.sim.player().map(|player| player.character.feet().x)
    }
}

/// The result of searching a built-in scene.
pub struct SearchSummary {
    /// The ticks simulated until a route was found, or else the budget.
    pub ticks: u64,
    /// The length in ticks of the simplified route, if one was found and simplifying was requested.
    pub route: Option<usize>,
    pub is_solved: bool,
}

/// Searches the built-in `scene` with `settings` applied. If `fixes_input` is true, it starts from the scene's recorded
/// input.
pub fn solve(
    scene: &str,
    settings: &[&str],
    [seed, budget]: [u64; 2],
    fixes_input: bool,
    simplifies: bool,
) -> Result<SearchSummary, String> {
    let problem = finish(Problem::new(tuned(scene, settings)?.into(), false)).map_err(|error| error.to_string())?;
    let executor = Executor::default();
    let result =
        finish(problem.search(&SearchOptions { seed, budget, fixes_input, ..SearchOptions::default() }, &executor));
    let route = simplifies.then(|| finish(problem.simplify(&result, &executor))).flatten().map(|it| it.ticks());
    Ok(SearchSummary { ticks: result.ticks, route, is_solved: result.is_solved() })
}

/// The tick in which the built-in `scene`'s recorded input finishes it with `settings` applied, if it does.
pub fn finishes_in(scene: &str, settings: &[&str]) -> Result<Option<u64>, String> {
    let mut run = Run::new(tuned(scene, settings)?.into()).map_err(|error| error.to_string())?;
    while run.advance().is_some() {}
    Ok(run.sim.is_over().then_some(run.sim.tick().0))
}

fn tuned(scene: &str, settings: &[&str]) -> Result<Scene, String> {
    let mut scene = LOADER.load(files().find(scene.as_ref())).map_err(|error| error.to_string())?;
    if let Some(player) = &mut scene.player {
        settings.iter().try_for_each(|it| apply_setting(it, &mut player.tuning)).map_err(|error| error.to_string())?;
    }
    Ok(scene)
}

/// Frames a second in the real window: first for an empty window, and then for a minute of each trial.
pub fn frame_rates(trials: Vec<Trial>) -> Result<Vec<f64>, String> {
    surefoot_app::frame_rates(trials.into_iter().map(|trial| trial.0).collect()).map_err(|error| error.to_string())
}

/// A decoded audio file.
pub struct Recording(Arc<Clip>);

impl Recording {
    /// Decodes the file.
    pub fn load(path: &std::path::Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
        finish(Clip::decode(&bytes, &ProgressMeter::default())).map(Self).map_err(|error| error.to_string())
    }

    /// Repeats the whole bars of the recording's first `seconds`, at `bpm`, the given number of `times`.
    pub fn looped(&self, bpm: f64, seconds: f64, times: usize) -> Self {
        let frames = (seconds * bpm / 240.0).floor() * 240.0 / bpm * f64::from(self.0.sample_rate);
        let frames = (0..times).flat_map(|_| self.0.frames().take(frames.round() as usize));
        Self(Clip::new(self.0.sample_rate, frames).into())
    }

    /// The time of each beat that `import` would find.
    pub fn beats(&self) -> Result<Vec<f64>, String> {
        let hearing = finish(AudioAnalysis::of(&self.0, &ProgressMeter::default()));
        let steadies = finish(hearing.find_beat(&ProgressMeter::default())).map_err(|error| error.to_string())?;
        let ends = steadies.iter().skip(1).map(|next| next.from.0 - 0.05).chain([self.0.seconds()]);
        let beats = steadies.iter().zip(ends).flat_map(|(steady, end)| {
            (0..).map(|beat| steady.from.0 + f64::from(beat) * 60.0 / steady.bpm).take_while(move |time| *time < end)
        });
        Ok(beats.collect())
    }
}
