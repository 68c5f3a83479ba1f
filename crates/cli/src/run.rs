//! `surefoot run`: simulates a scene without a window.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use surefoot_engine::PLAYER;
use surefoot_engine::event::EventKind;
use surefoot_engine::sim::Run;
use surefoot_files::FileSystem;
use surefoot_testing::write_trace_line;
use surefoot_time::Seconds;

use super::scene_args::{SceneOverrides, parse_duration};
use super::{CommandResult, ExitStatus, files};

/// The summary explains only the first few refused presses.
const MAX_REFUSALS: usize = 5;

#[derive(Args)]
pub(super) struct Arguments {
    /// A scene file, or the name of a built-in scene such as `yard`.
    scene: PathBuf,
    /// Log the simulation to this file, as one line of JSON for each tick. Use `-` for standard output.
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Add the position, angle and velocity of every named body to the --trace log.
    #[arg(long)]
    bodies: bool,
    /// How long to simulate [default: the scene's `duration`].
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration, allow_negative_numbers = true)]
    duration: Option<f64>,
    #[command(flatten)]
    overrides: SceneOverrides,
}

pub(super) fn run(files: &FileSystem, arguments: &Arguments) -> CommandResult {
    let mut scene = arguments.overrides.load(files.find(&arguments.scene))?;
    scene.duration = arguments.duration.map_or(scene.duration, Seconds);
    let (inputs, mut run) = (scene.files_read(), Run::new(scene.into())?);
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    let mut refusals = Vec::new();
    let mut simulate = |trace: Option<&mut dyn Write>| {
        let mut trace = trace.map(BufWriter::new);
        while let Some(events) = run.advance() {
            let printed = run.sim.progress.script_log.lines().rev().take_while(|(tick, _)| *tick == run.sim.tick());
            for (tick, line) in Vec::from_iter(printed).into_iter().rev() {
                _ = writeln!(io::stderr(), "{:.3} s: {}", tick.end().0, line.replace(char::is_control, " "));
            }
            events
                .iter()
                .filter(|event| event.is_players())
                .for_each(|event| *counts.entry(event.kind.name()).or_default() += 1);
            let refused = events.iter().filter(|event| event.is_players()).filter_map(|event| match event.kind {
                EventKind::JumpRefused { reason, pressed } => Some(format!("{} at {:.3} s", reason.name(), pressed.0)),
                _ => None,
            });
            refusals.extend(refused.take(MAX_REFUSALS - refusals.len()));
            trace.iter_mut().try_for_each(|trace| write_trace_line(trace, &run.sim, &events, arguments.bodies))?;
        }
        trace.iter_mut().try_for_each(Write::flush)
    };
    let is_piped = arguments.trace.as_deref() == Some(Path::new("-"));
    match arguments.trace.as_deref() {
        Some(_) if is_piped => simulate(Some(&mut io::stdout().lock()))?,
        Some(path) => files::check_output_path(path, &inputs)
            .and_then(|()| files::write_with(path, |file| simulate(Some(file))))?,
        None => simulate(None)?,
    }
    let failures = run.sim.progress.script_log.failures();
    failures.iter().for_each(|(_, error)| super::print_error(error));
    if !is_piped {
        print_summary(&run, &counts, &refusals)?;
    }
    Ok(if failures.is_empty() { ExitStatus::Success } else { ExitStatus::ExpectationFailed })
}

fn print_summary(Run { sim, .. }: &Run, counts: &BTreeMap<&str, u64>, refusals: &[String]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{}: {:.2} s, {} ticks, {} bodies",
        sim.scene.name,
        sim.tick().end().0,
        sim.tick().0,
        sim.stage.world.bodies().count()
    )?;
    if let Some(player) = sim.character_state(PLAYER) {
        let counts: Vec<String> = counts.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
        writeln!(out, "player  at [{:.3}, {:.3}]", player.at.x, player.at.y)?;
        writeln!(out, "events  {}", if counts.is_empty() { "none".into() } else { counts.join(", ") })?;
    }
    if !refusals.is_empty() {
        writeln!(out, "refused {}", refusals.join(", "))?;
    }
    if let Some(summary) = sim.stage.game.summary(sim) {
        writeln!(out, "game    {summary}")?;
    }
    writeln!(out, "hash    {:016x}", sim.hash())
}
