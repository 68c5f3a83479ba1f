//! Runs the manual's commands and loads its TOML examples. docs/architecture.md lists the marks that a fence can have.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rayon::prelude::*;

struct Fence {
    line: usize,
    /// The words after the three backticks.
    info: Vec<String>,
    text: String,
}

fn pages() -> Vec<PathBuf> {
    let manual = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    manual
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["README.md", "CHANGELOG.md"].map(PathBuf::from))
        .collect()
}

fn fences(page: &str) -> Vec<Fence> {
    let (mut lines, mut all) = ((1..).zip(page.lines()), Vec::new());
    while let Some((line, info)) = lines.find_map(|(number, text)| Some((number, text.trim().strip_prefix("```")?))) {
        let text =
            lines.by_ref().take_while(|(_, text)| text.trim() != "```").map(|(_, text)| format!("{text}\n")).collect();
        all.push(Fence { line, info: info.split_whitespace().map(String::from).collect(), text });
    }
    all
}

fn surefoot(folder: &Path, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<Vec<u8>, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
    let Output { status, stdout, stderr } =
        command.args(arguments).current_dir(folder).env_remove("DISPLAY").output().unwrap();
    if status.success() { Ok(stdout) } else { Err(String::from_utf8_lossy(&[stdout, stderr].concat()).into()) }
}

/// Runs a line if it calls the program. `--help` at the end makes clap check the flags and do nothing more.
fn run_line(folder: &Path, line: &str, is_parse_only: bool) -> Result<(), String> {
    let Some(rest) = line.strip_prefix("surefoot ").or(line.strip_prefix("cargo run --release -- ")) else {
        return Ok(());
    };
    let words = shlex::split(rest).ok_or("its quotes do not match")?;
    let (arguments, redirection) =
        words.split_at(words.iter().take_while(|word| !["|", ">"].contains(&word.as_str())).count());
    let help = is_parse_only.then(|| "--help".to_owned());
    let output = surefoot(folder, &Vec::from_iter(arguments.iter().cloned().chain(help)))
        .map_err(|said| format!("{line}\n{said}"))?;
    if let ([sign, file], false) = (redirection, is_parse_only)
        && sign == ">"
    {
        fs::write(folder.join(file), output).unwrap();
    }
    Ok(())
}

/// A named file is added to `unchecked`, since it may name one that the page shows next.
fn load_file(folder: &Path, text: &str, mark: &str, unchecked: &mut Vec<String>) -> Result<(), String> {
    let (name, earlier) = match mark.split_once('=') {
        Some(("file", name)) => (name, String::new()),
        Some(("append", name)) => (name, fs::read_to_string(folder.join(name)).map_err(|error| error.to_string())?),
        None if mark == "cargo" => {
            return text.parse::<toml_edit::DocumentMut>().map(drop).map_err(|it| it.to_string());
        }
        None if mark.is_empty() => ("example.toml", String::new()),
        _ => return Err(format!("{mark:?} is not a known mark")),
    };
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, earlier + text).unwrap();
    if !mark.is_empty() {
        unchecked.extend((name.ends_with(".toml") || name.ends_with(".rhai")).then(|| name.into()));
        return Ok(());
    }
    let checked = surefoot(folder, &["check", name]);
    fs::remove_file(path).unwrap();
    checked.map(drop)
}

/// Follows one page from top to bottom in an empty folder. Returns how many examples it tried, and their errors.
fn follow(page: &Path) -> (usize, Vec<String>) {
    let (folder, mut errors, mut tried) = (tempfile::tempdir().unwrap(), Vec::new(), 0);
    let mut unchecked = Vec::new();
    let check = |names: &mut Vec<String>| {
        let errors = names.drain(..).filter_map(|name| surefoot(folder.path(), &["check", &name]).err());
        Vec::from_iter(errors.map(|error| format!("{}: {error}", page.display())))
    };
    for Fence { line, info, text } in fences(&fs::read_to_string(page).unwrap()) {
        if info.first().is_some_and(|language| language == "sh") {
            errors.extend(check(&mut unchecked));
        }
        let mark = info.get(1).map_or("", String::as_str);
        let outcome = match info.first().map(String::as_str) {
            Some("toml") => load_file(folder.path(), &text, mark, &mut unchecked),
            Some("text" | "rhai") if !mark.is_empty() => load_file(folder.path(), &text, mark, &mut unchecked),
            Some("sh") => text.lines().try_for_each(|line| run_line(folder.path(), line.trim(), mark == "parse-only")),
            _ => continue,
        };
        tried += 1;
        errors.extend(outcome.err().map(|error| format!("{}:{line}: {error}", page.display())));
    }
    errors.extend(check(&mut unchecked));
    (tried, errors)
}

#[test]
fn every_command_runs_and_every_toml_example_loads() {
    let (tried, errors): (Vec<usize>, Vec<Vec<String>>) = pages().par_iter().map(|page| follow(page)).unzip();
    assert!(errors.iter().all(Vec::is_empty), "{}", errors.concat().join("\n"));
    assert!(tried.iter().sum::<usize>() > 40, "the fences were not found: {tried:?}");
}

#[test]
fn a_wrong_flag_or_key_in_a_page_is_caught() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.md");
    let wrong = ["sh parse-only\nsurefoot play --no-such-flag", "sh\nsurefoot check missing.toml", "toml\nsed = 1"];
    fs::write(&page, wrong.map(|fence| format!("```{fence}\n```\n")).concat()).unwrap();
    assert_eq!(follow(&page).1.len(), wrong.len());
}

/// GitHub's anchor for a heading.
fn anchor(heading: &str) -> String {
    heading.trim().to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in
            text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)).filter(|it| !it.contains("://"))
        {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_heading = |text: String| {
                text.lines()
                    .filter(|line| line.starts_with('#'))
                    .any(|line| anchor(line.trim_start_matches('#')) == wanted)
            };
            if !target.exists() || !(wanted.is_empty() || fs::read_to_string(target).is_ok_and(has_heading)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
