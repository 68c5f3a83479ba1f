//! `surefoot solve`: searches for a route through a level.

mod outputs;
mod progress;
mod report;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use report::SolveReport;
use surefoot_engine::scene::expect::BUDGET;
use surefoot_files::FileSystem;
use surefoot_modes::LOADER;
use surefoot_schema::Read;
use surefoot_testing::Carried;
use surefoot_testing::solver::{Executor, Problem, SearchOptions};
use surefoot_time::slices::finish;

use super::scene_args::TuningFlags;
use super::{CommandResult, ExitStatus};

const HELP_FOOTER: &str = "\
The button presses that reach the goal are called a route. The exit status is 0 if a route is found, and 1 if not.
Finding none does not prove that the level is impossible. In that case --out NAME.toml saves the attempt that came
nearest, as NAME-nearest.toml.";

#[derive(Args)]
#[command(after_help = HELP_FOOTER)]
pub(super) struct Arguments {
    /// A level's scene file, or the name of a built-in level such as `levels/1-a-step-up`.
    scene: PathBuf,
    /// Save the route to this .toml file, as a scenario that `surefoot play` and `surefoot test` can replay.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The random seed for the search. Another seed may find another route.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Give up after simulating this many ticks. There are 120 ticks in a second.
    #[arg(long, value_name = "TICKS", default_value_t = BUDGET, value_parser = clap::value_parser!(u64).range(1..))]
    budget: u64,
    /// Stop after about this many seconds of real time, and report the best result so far.
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    time: Option<Duration>,
    /// Solve without this body, switch or move (jump, grab, climb, wall_jump, air_jump or dash). May be repeated.
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Accept only a route that collects every pickup.
    #[arg(long)]
    all_pickups: bool,
    /// Also look for ways to get stuck, and save each one as a scenario named like NAME-trap-1.toml.
    #[arg(long)]
    traps: bool,
    /// Save an image of the level that shows the route, the places reached, and any pickups never reached.
    #[arg(long, value_name = "FILE.png")]
    map: Option<PathBuf>,
    /// Try the scene's recorded input first, and try to repair it, before searching from scratch.
    #[arg(long = "mend")]
    repair_input: bool,
    /// Print the result as one JSON object instead of text.
    #[arg(long)]
    json: bool,
    /// Overwrite the --out file even if `surefoot solve` did not write it, and the --map image even if the game uses it.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    tuning: TuningFlags,
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| *seconds > 0.0);
    seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()).ok_or("give a number of seconds above 0, such as 30")
}

pub(super) fn solve(files: &FileSystem, arguments: &Arguments) -> CommandResult {
    let mut scene = LOADER.load(files.find(&arguments.scene))?.reject_if_blank()?;
    scene.player.iter_mut().try_for_each(|player| arguments.tuning.apply(&mut player.tuning))?;
    for name in scene.without.names.clone().iter().chain(&arguments.without) {
        scene.exclude(name).map_err(|error| error.about("--without"))?;
    }
    outputs::check(arguments, &scene)?;
    let Arguments { seed, budget, repair_input, traps, .. } = *arguments;
    let search_options = SearchOptions {
        seed,
        budget,
        fixes_input: repair_input,
        explores: arguments.map.is_some(),
        finds_traps: traps,
    };
    let work = Arc::new(Executor::default());
    let on_interrupt = work.clone();
    // If the handler cannot be set, Ctrl-C still ends the process, but the best result so far is lost.
    _ = ctrlc::set_handler(move || on_interrupt.stop());
    let (problem, report) = progress::watch(&work, arguments.time, || {
        let carried = Carried::to_level(&scene.source.location, &work)?;
        carried.apply(&mut scene);
        let problem = finish(Problem::new(scene.into(), arguments.all_pickups))?;
        let report = finish(SolveReport::find(&problem, &search_options, &carried, &work));
        Read::Ok((problem, report))
    })?;
    let written = outputs::write(arguments, &problem, &report)?;
    super::print(&if arguments.json {
        report.as_json(&problem, &written)
    } else {
        report.as_text(&problem, &search_options, &written)
    })?;
    let script_failure = report.search_result.coverage.script_failure.as_ref().inspect(|it| super::print_error(it));
    Ok(if report.search_result.is_solved() && script_failure.is_none() {
        ExitStatus::Success
    } else {
        ExitStatus::ExpectationFailed
    })
}
