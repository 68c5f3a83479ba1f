//! The `surefoot` command line. Each command has its own module, which parses its flags and prints its results.

mod audit;
mod check;
#[cfg(windows)]
mod console;
mod files;
mod fuzz;
mod import;
mod map_notes;
mod measure;
mod new;
mod pack;
mod play;
mod playtest;
mod render;
mod run;
mod scene_args;
mod solve;
mod test;
mod texts;
mod ticker;
mod translate;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use include_dir::Dir;
use surefoot_files::FileSystem;
use surefoot_modes::LOADER;
use surefoot_schema::SceneError;

const HELP_FOOTER: &str = "\
A scene is a TOML file that sets up a simulation. A level is a scene with a goal. A scenario is a scene with
expectations, and usually recorded input, that runs as a test. Time advances in ticks of 1/120 s.

To get started:
  surefoot new level.toml
  surefoot play level.toml
  surefoot test level.toml

The exit status is 0 for success, 1 if a test or a search fails, and 2 for bad input.";

/// A physics platformer, with tools to build and test its levels. Run it with no command to play the game.
#[derive(Parser)]
#[command(name = "surefoot", version, args_conflicts_with_subcommands = true, after_help = HELP_FOOTER)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    arguments: play::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scene or a game in a window. Any recorded input plays until you press a key.
    Play {
        /// A scene file, a Tiled or LDtk map, a song, a game's folder, or a built-in scene such as `playground`.
        scene: PathBuf,
        #[command(flatten)]
        arguments: play::Arguments,
    },
    /// Simulate a scene with no window or sound, and print a summary.
    Run(run::Arguments),
    /// Run scenarios, and check the expectations in their [[expect]] tables.
    Test(test::Arguments),
    /// Check scenes for errors without running them.
    Check {
        /// Scenes, maps, games, tuning or scenery files, or folders to search for scenes.
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Search for button presses that take the player to a level's goal.
    Solve(solve::Arguments),
    /// Let a bot with a person's reactions follow a level's waypoints, and report where it dies.
    Playtest(playtest::Arguments),
    /// Compare the grounding rules, which decide when a jump is allowed, by counting their mistakes.
    Audit(audit::Arguments),
    /// Look for physics bugs by playing random levels with random input.
    Fuzz(fuzz::Arguments),
    /// Render a scene to a PNG or an animated GIF, without opening a window.
    Render(render::Arguments),
    /// Measure how the player moves: jump height, air time, stopping distance and more.
    Measure(measure::Arguments),
    /// Convert a Tiled map, an LDtk project, an audio file or a rhythm-game chart into scene files.
    Import(import::Arguments),
    /// Create a starter level, a starter game, or a Tiled or LDtk project.
    New(new::Arguments),
    /// Start or update the file that translates a game into one language.
    Translate(translate::Arguments),
    /// Package a game as a standalone program or a website, for players who do not have Surefoot.
    Pack(pack::Arguments),
    /// Print the JSON Schema for scene files, which text editors use to complete and check keys.
    Schema,
}

/// The process's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ExitStatus {
    Success = 0,
    ExpectationFailed = 1,
    BadInput = 2,
}

/// Why a command stopped early.
enum CommandError {
    Failed(SceneError),
    /// The reader of standard output has closed the pipe, as `head` does.
    PipeClosed,
}

type CommandResult = Result<ExitStatus, CommandError>;

impl From<SceneError> for CommandError {
    fn from(error: SceneError) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for CommandError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => SceneError::plain(format!("cannot write the output: {error}")).into(),
        }
    }
}

fn print_error(error: &SceneError) {
    // If standard error cannot be written, there is nowhere left to report that.
    _ = writeln!(io::stderr(), "{error}");
}

fn warn(warning: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "warning: {warning}");
}

/// Writes to standard output. A closed pipe is ignored, so that the exit status still gives the command's result.
fn print(text: &str) -> Result<(), CommandError> {
    ignore_broken_pipe(io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()))
}

fn ignore_broken_pipe(printed: io::Result<()>) -> Result<(), CommandError> {
    printed.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error.into()) })
}

fn print_schema() -> CommandResult {
    io::stdout().write_all(LOADER.json_schema().as_bytes())?;
    Ok(ExitStatus::Success)
}

/// Data that is compiled into the program. The binary passes it in, so that changing it rebuilds no other crate.
pub struct Embedded {
    /// The built-in scenes.
    pub scenes: &'static Dir<'static>,
    /// A hash of the source code, which identifies this build.
    pub build: &'static str,
    /// The licence notices that `pack` ships with a desktop game.
    pub desktop_notices: &'static str,
    /// The licence notices that `pack` ships with a browser game.
    pub web_notices: &'static str,
    /// The `index.html` of the browser build.
    pub page: &'static str,
}

/// Runs the `surefoot` program on this process's arguments.
pub fn main(embedded: &Embedded) -> ExitCode {
    #[cfg(windows)]
    console::attach();
    let Cli { command, arguments } = Cli::parse();
    let packed = play::packed_game();
    let files = &FileSystem::new(embedded.scenes, packed.as_deref());
    let outcome = match command {
        None => play::play(files, embedded.build, packed.as_deref(), packed.is_some(), arguments),
        Some(Command::Play { scene, arguments }) => {
            play::play(files, embedded.build, Some(&scene), packed.is_some(), arguments)
        }
        Some(Command::Run(arguments)) => run::run(files, &arguments),
        Some(Command::Test(arguments)) => test::test(files, &arguments),
        Some(Command::Check { paths }) => check::check(files, &paths),
        Some(Command::Solve(arguments)) => solve::solve(files, &arguments),
        Some(Command::Playtest(arguments)) => playtest::playtest(files, &arguments),
        Some(Command::Audit(arguments)) => audit::audit(&arguments),
        Some(Command::Fuzz(arguments)) => fuzz::fuzz(&arguments),
        Some(Command::Render(arguments)) => render::render(files, &arguments),
        Some(Command::Measure(arguments)) => measure::measure(files, &arguments),
        Some(Command::Import(arguments)) => import::import(files, arguments),
        Some(Command::New(arguments)) => new::new(files, arguments),
        Some(Command::Translate(arguments)) => translate::translate(files, &arguments),
        Some(Command::Pack(arguments)) => pack::pack(files, embedded, arguments),
        Some(Command::Schema) => print_schema(),
    };
    ExitCode::from(match outcome {
        Ok(status) => status,
        Err(CommandError::PipeClosed) => ExitStatus::Success,
        Err(CommandError::Failed(error)) => {
            print_error(&error);
            #[cfg(windows)]
            console::show_if_unseen(&error.to_string());
            ExitStatus::BadInput
        }
    } as u8)
}
