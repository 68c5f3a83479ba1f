//! What version 0.1 read, wrote and took as flags. The files under `fixtures/released` are its own, and never change.

use std::path::{Path, PathBuf};

use super::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released").join(name)
}

fn output_of(arguments: &[&str]) -> String {
    let output =
        Command::new(env!("CARGO_BIN_EXE_surefoot")).args(arguments).current_dir(fixture("")).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_released_scene_tuning_file_and_song_opens() {
    assert_eq!(output_of(&["check", "scenes", "scenes/feel.tuning.toml"]).lines().count(), 48);
}

/// All that `old` has is in `new`, with every number within a thousandth.
fn keeps(new: &Value, old: &Value) -> bool {
    match (old, new.as_array()) {
        (Value::Object(old), _) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| key == "hash" || keeps(new, old)))
        }
        (Value::Array(old), Some(new)) => {
            old.len() == new.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => old.as_f64().zip(new.as_f64()).map_or(old == new, |(old, new)| (old - new).abs() <= 1e-3),
    }
}

/// Each trace has the release's line for every 30th tick and every event.
#[test]
fn a_released_scene_with_no_junk_plays_the_same_and_keeps_its_trace_fields() {
    let traces: Value = serde_json::from_str(&fs::read_to_string(fixture("traces.json")).unwrap()).unwrap();
    for (scene, lines) in traces.as_object().unwrap() {
        let trace = output_of(&["run", scene, "--bodies", "--trace", "-"]);
        let trace: Vec<&str> = trace.lines().collect();
        for old in lines.as_array().unwrap() {
            let new = serde_json::from_str(trace[old["tick"].as_u64().unwrap() as usize - 1]).unwrap();
            assert!(keeps(&new, old), "{scene} gave\n{new}\nin place of\n{old}");
        }
    }
}

#[test]
fn every_released_command_keeps_its_flags() {
    for line in fs::read_to_string(fixture("flags.txt")).unwrap().lines() {
        let (command, flags): (Vec<_>, Vec<_>) = line.split(' ').partition(|word| !word.starts_with('-'));
        let help = output_of(&[&command[..], &["--help"]].concat());
        flags.iter().for_each(|flag| assert!(help.split([' ', '\n']).any(|word| word == *flag), "{command:?} {flag}"));
    }
}
