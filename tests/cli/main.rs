//! End-to-end tests that run the `surefoot` program, and check its output, its files and its exit status.

#![cfg(feature = "cli")]

mod art;
mod bad_input;
mod editors;
mod extends;
mod false_passes;
mod game;
mod import;
mod import_errors;
mod look;
mod manual;
mod maps;
mod measure;
mod outputs;
mod playtest;
mod regression_families;
mod released;
mod render;
mod roles;
mod run;
mod scenarios;
mod scripts;
mod shipping;
mod solve;
mod songs;
mod translate;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A player on a floor, who jumps once at 0.5 s. The text ends with a line break, so that tables can be appended.
const ONE_JUMP: &str = "duration = 2.0\n[player]\n[[body]]\nname = 'floor'\nat = [0, -0.5]\nsize = [40, 1]\n\
                   [[input]]\nhold = 'jump'\nat = 0.5\nfor = 0.5\n";

/// A temporary folder to run the program in.
struct TestDir(TempDir);

/// The result of running the program, with assertions that can be chained.
#[derive(Debug, PartialEq)]
struct RunOutput {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl TestDir {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// A new folder that holds `text` as `s.toml`.
    fn with_scene(text: &str) -> Self {
        Self::new().with_file("s.toml", text)
    }

    /// A new folder with a copy of the files in a folder of `tests/fixtures`.
    fn with_fixtures(folder: &str) -> Self {
        let files = fs::read_dir(format!("{}/tests/fixtures/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap().flatten();
        files.filter(|file| file.path().is_file()).fold(Self::new(), |dir, file| {
            dir.with_file(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap())
        })
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn has_file(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    /// Builds a command from `line`, which is split at spaces. A `+` stands for a space within an argument.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
        command.args(line.split(' ').map(|word| word.replace('+', " "))).current_dir(&self.0);
        command.env_remove("DISPLAY").env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, line: &str) -> RunOutput {
        RunOutput::of(&mut self.command(line))
    }

    /// Runs the program with its standard output connected to a closed pipe.
    fn run_with_closed_stdout(&self, line: &str) -> RunOutput {
        let writer = std::io::pipe().unwrap().1;
        RunOutput::of(self.command(line).stdout(Stdio::from(writer)))
    }

    fn trace(&self, arguments: &str) -> Vec<Value> {
        let output = self.run(&format!("run {arguments} --trace -")).exits(0);
        output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl RunOutput {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output contains every phrase.
    #[track_caller]
    fn prints(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.stdout.contains(phrase), "no {phrase:?} in\n{}", self.stdout);
        }
        self
    }

    /// Asserts that every phrase is in standard output or standard error.
    #[track_caller]
    fn mentions(self, phrases: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        phrases.iter().for_each(|phrase| assert!(all.contains(phrase), "no {phrase:?} in\n{all}"));
        self
    }

    /// Asserts that the exit status is 2, for bad input, and that standard error contains every phrase.
    #[track_caller]
    fn fails_with(self, phrases: &[&str]) {
        let Self { stderr, .. } = self.exits(2);
        for phrase in phrases {
            assert!(stderr.contains(phrase), "no {phrase:?} in\n{stderr}");
        }
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
