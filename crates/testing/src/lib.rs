//! Headless testing: the scenario runner, traces, offscreen rendering, the level solver, the grounding audit and the
//! fuzz test.

pub mod audit;
#[cfg(test)]
mod behaviour;
mod carried;
mod checker;
mod evidence;
#[cfg(test)]
mod extremes;
mod feel;
pub mod fuzz;
mod junit;
pub mod lint;
pub mod playtest;
#[cfg(test)]
mod properties;
mod render;
mod routes;
mod solvable;
pub mod solver;
mod suite;
mod trace;
pub mod wrong_guess;

pub use carried::Carried;
pub use checker::{Failure, check};
pub use feel::{Measurement, measure_feel};
pub use junit::junit_report;
pub use render::{CameraTarget, OffscreenRenderer, RenderOptions};
pub use routes::ROUTES_FOLDER;
pub use solvable::SolvableFailure;
pub use suite::{Case, GameLevels, Observer, Shard, Suite, Verdict};
pub use trace::write_trace_line;

#[cfg(test)]
fn test_files() -> surefoot_files::FileSystem {
    surefoot_files::FileSystem::with_scenes_in("../../scenes")
}
