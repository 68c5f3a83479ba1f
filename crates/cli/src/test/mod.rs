//! `surefoot test`: runs scenarios and reports the results.

mod details;
mod progress;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::Args;
use details::details;
use progress::{VERDICTS, run, verdict_index};
use surefoot_controller::{Grounding, Tuning};
use surefoot_engine::scene::{Matrix, apply_setting};
use surefoot_files::{FileSystem, Location};
use surefoot_modes::LOADER;
use surefoot_schema::SceneError;
use surefoot_schema::limits::MAX_MATRIX_VALUES;
use surefoot_testing::{Case, GameLevels, Shard, Suite, Verdict, junit_report};

use super::{CommandResult, ExitStatus, files};

/// The default folder for images of failures.
const IMAGE_FOLDER: &str = "surefoot-failures";

const HELP_FOOTER: &str = "\
A scenario is a scene with at least one [[expect]] table. Other scenes are only checked for errors.
Every level of a game must also be possible to finish. The routes that are found are kept in its .routes folder.
The exit status is 0 if every scenario passes, 1 if one fails, and 2 if one cannot be run.";

#[derive(Args)]
#[command(after_help = HELP_FOOTER)]
pub(super) struct Arguments {
    /// Scenario files, games, or folders to search for scenarios.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Run only the scenarios whose path or `name` contains this text.
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run only the Kth of N parts, such as 2/4, to share the scenarios between machines.
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Also write the results to this file as JUnit XML.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run every scenario once with each of these grounding rules, such as classic,surefoot.
    #[arg(long = "grounding", value_name = "RULES", value_delimiter = ',', value_parser = parse_rule)]
    rules: Vec<Grounding>,
    /// Run every scenario once with each of these random seeds, such as 1,2,7 or 1-20.
    #[arg(long = "seed", value_name = "SEEDS", value_delimiter = ',', value_parser = parse_seeds)]
    seeds: Vec<RangeInclusive<u64>>,
    /// Override one of the player's movement settings in every scenario, such as jump_height=3. May be repeated.
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Skip `solvable = false` expectations, which are slow because their search runs to its limit.
    #[arg(long)]
    quick: bool,
    /// The folder in which to save a screenshot of each failure.
    #[arg(long = "pictures", value_name = "FOLDER", default_value = IMAGE_FOLDER)]
    image_folder: PathBuf,
}

fn parse_rule(name: &str) -> Result<Grounding, String> {
    let mut tuning = Tuning::default();
    let names = || Grounding::ALL.iter().map(|rule| rule.name()).collect::<Vec<_>>().join(", ");
    apply_setting(&format!("grounding={name}"), &mut tuning).map_err(|_| format!("use one of {}", names()))?;
    Ok(tuning.grounding)
}

pub(super) fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse::<u64>(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last && last - first < MAX_MATRIX_VALUES as u64 => Ok(first..=last),
        _ => Err(format!("give a whole number, or a range of up to {MAX_MATRIX_VALUES} seeds such as 1-20")),
    }
}

pub(super) fn test(files: &FileSystem, arguments: &Arguments) -> CommandResult {
    for setting in &arguments.settings {
        apply_setting(setting, &mut Tuning::default()).map_err(|error| error.about(&format!("--set {setting}")))?;
    }
    let flags: String = arguments.settings.iter().map(|setting| format!(" --set {setting:?}")).collect();
    let matrix = Matrix {
        grounding: arguments.rules.iter().map(|&rule| rule.into()).collect(),
        seed: arguments.seeds.iter().cloned().flatten().collect(),
    };
    let found = files::find_scenes(files, &arguments.paths);
    if let Some(path) = &arguments.junit {
        write_placeholder_report(path, found.as_ref().map_or(&[], |(scenes, _)| scenes))?;
    }
    let (scenes, games) = found?;
    let suite = Suite {
        games: games.iter().map(GameLevels::of).collect(),
        shard: arguments.shard,
        filter: arguments.filter.clone().unwrap_or_default(),
        matrix,
        settings: arguments.settings.clone(),
        is_quick: arguments.quick,
    };
    let (cases, printed) = run(&suite, &scenes, false);
    let details: Vec<String> = cases.iter().map(|case| details(case, &flags, &arguments.image_folder)).collect();
    let tally = tally(&cases);
    let printed = printed.and_then(|()| print_summary(&cases, &details, tally));
    if let Some(path) = &arguments.junit {
        files::write(path, junit_report(cases.iter().zip(&details))?.as_bytes())?;
    }
    super::ignore_broken_pipe(printed)?;
    match (tally, &arguments.filter) {
        // The scenarios may all be in other shards.
        _ if arguments.shard.is_some() && !scenes.is_empty() => Ok(status(tally)),
        ([0, 0, _, 0, 0], Some(filter)) => Err(SceneError::plain(format!("found no scenario that matches {filter:?}"))
            .help("--filter looks in each scene's path and `name`")
            .into()),
        ([0, 0, _, 0, 0], None) if games.is_empty() => Err(SceneError::plain("found no scenario to run")
            .help("a scenario is a .toml scene with at least one [[expect]] table")
            .into()),
        _ => Ok(status(tally)),
    }
}

/// Runs every test in a game's folder, and lists only the cases that do not pass.
pub(super) fn test_game(files: &FileSystem, folder: &Path) -> CommandResult {
    let (scenes, games) = files::find_scenes(files, &[folder.into()])?;
    let suite = Suite { games: games.iter().map(GameLevels::of).collect(), ..Suite::default() };
    let (cases, printed) = run(&suite, &scenes, true);
    let (details, tally) =
        (Vec::from_iter(cases.iter().map(|case| details(case, "", Path::new(IMAGE_FOLDER)))), tally(&cases));
    match status(tally) {
        ExitStatus::Success => super::print(&format!("{} passed\n", tally[0]))?,
        _ => super::ignore_broken_pipe(printed.and_then(|()| print_summary(&cases, &details, tally)))?,
    }
    Ok(status(tally))
}

/// Counts the cases with each verdict, in the order of `VERDICTS`.
fn tally(cases: &[Case]) -> [usize; 5] {
    std::array::from_fn(|index| cases.iter().filter(|case| verdict_index(case) == index).count())
}

fn status(tally: [usize; 5]) -> ExitStatus {
    match tally {
        [_, 0, _, 0, _] => ExitStatus::Success,
        [.., 0, _] => ExitStatus::ExpectationFailed,
        _ => ExitStatus::BadInput,
    }
}

/// Writes a JUnit report with a single error, which the real report replaces when the tests finish.
/// An interrupted run then never leaves an earlier run's passing report in place.
fn write_placeholder_report(path: &Path, scenes: &[Location]) -> Result<(), SceneError> {
    if path.exists() {
        let inputs = scenes.iter().flat_map(|scene| scene.clone().tracking_reads(|scene| LOADER.load(scene)).1);
        files::check_output_path(path, &Vec::from_iter(inputs))?;
    }
    let (cause, name) = ("the run did not end".to_owned(), "surefoot test");
    let verdict = Verdict::Broken(SceneError::plain(&cause));
    let case = Case {
        location: FileSystem::default().on_disk(name),
        name: name.into(),
        variant: Default::default(),
        verdict,
        took: Default::default(),
        warnings: Vec::new(),
    };
    match path.is_file() || !path.exists() {
        true => files::write(path, junit_report([(&case, &cause)].into_iter())?.as_bytes()),
        // A pipe cannot be overwritten, so it gets only the final report.
        false => Ok(()),
    }
}

fn print_summary(cases: &[Case], details: &[String], tally: [usize; 5]) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    writeln!(out)?;
    for (case, details) in cases.iter().zip(details).filter(|(case, _)| matches!(case.verdict, Verdict::Failed(..))) {
        let style = VERDICTS[verdict_index(case)].1;
        write!(out, "{style}---- {} ----{style:#}\n{details}", case.title())?;
    }
    let counts = tally.iter().zip(VERDICTS).enumerate().filter(|(index, (count, _))| *index < 2 || **count > 0);
    writeln!(
        out,
        "{}",
        counts.map(|(_, (count, (.., wording)))| format!("{count} {wording}")).collect::<Vec<_>>().join(", ")
    )
}
