//! `surefoot playtest`: lets the bot follow a level's waypoints on several seeds, and reports where it died.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use surefoot_engine::sim::recorded_input_text;
use surefoot_files::FileSystem;
use surefoot_modes::LOADER;
use surefoot_schema::SceneError;
use surefoot_testing::playtest::{LostLife, Playtest, deaths_by_stretch};

use super::test::parse_seeds;
use super::{CommandResult, ExitStatus, files};

#[derive(Args)]
pub(super) struct Arguments {
    /// A level that has [[waypoint]] tables, or the name of a built-in one.
    level: PathBuf,
    /// The random seeds to play, such as 1,2,7 or 1-20. A seed sets the heaps and the bot's timing errors.
    #[arg(long = "seed", value_name = "SEEDS", value_delimiter = ',', value_parser = parse_seeds, default_value = "1-10")]
    seeds: Vec<RangeInclusive<u64>>,
    /// Give a seed up after more than this many deaths. A retry by a bot that is stuck counts as one.
    #[arg(long, value_name = "N", default_value_t = 3)]
    deaths: usize,
    /// Write the best run's `seed` and [[input]] tables to this file. Fewer deaths come first, then pickups, then time.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

fn describe(playtest: &Playtest) -> String {
    let Playtest { seed, time, pickups: (found, total), pieces, .. } = playtest;
    let life = |LostLife { at, was_stuck, .. }: &LostLife| {
        format!(", {} at [{:.1}, {:.1}]", if *was_stuck { "stuck" } else { "died" }, at.x, at.y)
    };
    format!(
        "seed {seed}: {} {:.1} s, pickups {found} of {total}, {pieces} pieces, {:.0}% of ground time on junk{}\n",
        if playtest.is_finished { "finished in" } else { "gave up after" },
        time.0,
        100.0 * playtest.ground_time.share_on_junk(),
        String::from_iter(playtest.lost_lives.iter().map(life))
    )
}

pub(super) fn playtest(files: &FileSystem, arguments: &Arguments) -> CommandResult {
    let level = LOADER.load(files.find(&arguments.level))?.reject_if_blank()?;
    if level.parts.waypoints.is_empty() {
        let error = SceneError::plain(format!("{} has no waypoints for the bot to follow", level.name));
        return Err(error.help("add a [[waypoint]] with the goal's `at`").into());
    }
    arguments.record.iter().try_for_each(|path| files::check_output_path(path, &level.files_read()))?;
    let seeds = Vec::from_iter(arguments.seeds.iter().cloned().flatten());
    let playtests = Playtest::of_seeds(&level, &seeds, arguments.deaths)?;
    let finished = Vec::from_iter(playtests.iter().filter(|it| it.is_finished));
    let deaths = Vec::from_iter(deaths_by_stretch(&playtests).iter().map(usize::to_string));
    super::print(&format!(
        "{}{}: finished on {} of {} seeds; deaths in each stretch: {}\n",
        String::from_iter(playtests.iter().map(describe)),
        level.name,
        finished.len(),
        playtests.len(),
        deaths.join(", ")
    ))?;
    let best = finished.iter().min_by_key(|it| (it.lost_lives.len(), it.pickups.1 - it.pickups.0, it.inputs.len()));
    if let Some((path, best)) = arguments.record.as_ref().zip(best) {
        files::write(path, format!("seed = {}\n{}", best.seed, recorded_input_text(&best.inputs)).as_bytes())?;
    }
    Ok(if finished.len() == playtests.len() { ExitStatus::Success } else { ExitStatus::ExpectationFailed })
}
