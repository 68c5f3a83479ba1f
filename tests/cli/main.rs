//! The command line as a user or a CI script meets it: files in; text, files and an exit status out.

#![cfg(feature = "cli")]

mod art;
mod bad_input;
mod extends;
mod game;
mod import;
mod import_refusals;
mod kinds;
mod maps;
mod measure;
mod outputs;
mod released;
mod render;
mod run;
mod scenarios;
mod solve;
mod songs;

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A player on a floor, who jumps once at 0.5 s. It ends with a line break, so that tables can follow.
const HOP: &str = "duration = 2.0\n[player]\n[[body]]\nname = 'floor'\nat = [0, -0.5]\nsize = [40, 1]\n\
                   [[input]]\nhold = 'jump'\nat = 0.5\nfor = 0.5\n";

/// An empty folder to run the program in.
struct Desk(TempDir);

#[derive(Debug, PartialEq)]
struct Reply {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    fn scene(text: &str) -> Self {
        Self::new().with("s.toml", text)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    /// `line` is split at spaces, and a `+` in it stands for a space within a word.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
        command.args(line.split(' ').map(|word| word.replace('+', " "))).current_dir(&self.0);
        command.env_remove("DISPLAY").env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, line: &str) -> Reply {
        Reply::of(&mut self.command(line))
    }

    /// Runs with nobody reading standard output.
    fn run_unread(&self, line: &str) -> Reply {
        let writer = std::io::pipe().unwrap().1;
        Reply::of(self.command(line).stdout(Stdio::from(writer)))
    }

    fn trace(&self, arguments: &str) -> Vec<Value> {
        let reply = self.run(&format!("run {arguments} --trace -")).exits(0);
        reply.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Reply {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.out.contains(phrase), "no {phrase:?} in\n{}", self.out);
        }
        self
    }

    /// Status 2, with these on standard error.
    #[track_caller]
    fn refuses(self, phrases: &[&str]) {
        let Self { err, .. } = self.exits(2);
        for phrase in phrases {
            assert!(err.contains(phrase), "no {phrase:?} in\n{err}");
        }
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "{found} is not within {within} of {wanted}");
}
