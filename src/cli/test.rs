//! `surefoot test` and `surefoot check`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;

use super::{Outcome, Status, complain, files};
use crate::scenario::{self, Failure};
use crate::scene::{Location, Scene, SceneError, Source, apply_tuning_file, check_beatable, is_tuning_file};

#[derive(Args)]
pub(super) struct Arguments {
    /// Scene files, or folders to search for them.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

enum Verdict {
    Ran(Vec<Failure>),
    /// It loads, and has no expectations.
    Valid,
    Broken(SceneError),
}

fn judge(location: &Location) -> Verdict {
    match Scene::load(location.clone()) {
        Ok(scene) if scene.expectations.is_empty() => Verdict::Valid,
        Ok(scene) => scenario::check(scene.into()).map_or_else(Verdict::Broken, Verdict::Ran),
        Err(error) => Verdict::Broken(error),
    }
}

pub(super) fn test(arguments: &Arguments) -> Outcome {
    let scenes = files::find_scenes(&arguments.paths)?;
    let verdicts: Vec<Verdict> = scenes.par_iter().map(judge).collect();
    let mut report = String::new();
    let (mut passed, mut failed, mut valid, mut broken) = (0, 0, 0, 0);
    for (location, verdict) in scenes.iter().zip(&verdicts) {
        let file = location.label();
        let (tally, line) = match verdict {
            Verdict::Ran(failures) if failures.is_empty() => (&mut passed, format!("ok      {file}")),
            Verdict::Ran(failures) => {
                let describe = |Failure { line, expected, happened }: &Failure| {
                    format!("\n  {file}:{line}: expected {expected}\n    but {happened}")
                };
                (&mut failed, format!("FAILED  {file}{}", failures.iter().map(describe).collect::<String>()))
            }
            Verdict::Valid => (&mut valid, format!("valid   {file} (no expectations)")),
            Verdict::Broken(error) => {
                complain(error);
                (&mut broken, format!("ERROR   {file}"))
            }
        };
        *tally += 1;
        report += &(line + "\n");
    }
    let others = [(valid, "with no expectations"), (broken, "could not be read")];
    let others: String =
        others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")).collect();
    // A closed pipe must not turn a failure into a pass.
    _ = writeln!(io::stdout(), "{report}\n{passed} passed, {failed} failed{others}");
    match (broken, failed, passed) {
        (0, 0, 0) => Err(SceneError::plain("found no scenario to run")
            .help("a scenario is a .toml scene with at least one [[expect]] table")
            .into()),
        (0, 0, _) => Ok(Status::Fine),
        (0, _, _) => Ok(Status::ExpectationFailed),
        _ => Ok(Status::BadInput),
    }
}

pub(super) fn check(paths: &[PathBuf]) -> Outcome {
    let scenes = files::find_scenes(paths)?;
    if scenes.is_empty() {
        return Err(SceneError::plain("found no scene to check").help("a scene is a .toml file").into());
    }
    let mut status = Status::Fine;
    for location in scenes {
        let file = location.label();
        let checked = if is_tuning_file(&file) {
            Source::read(location).and_then(|source| apply_tuning_file(&source, &mut Default::default()))
        } else {
            Scene::load(location).and_then(|scene| check_beatable(&scene))
        };
        match checked {
            Ok(()) => _ = writeln!(io::stdout(), "valid   {file}"),
            Err(error) => {
                complain(&error);
                status = Status::BadInput;
            }
        }
    }
    Ok(status)
}
