//! The rules of docs/architecture.md that the compiler does not keep.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The files that name any of `crates`, outside `homes`.
fn strays(crates: &[&str], homes: &[&str]) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let names_one = |path: &PathBuf| {
        let text = fs::read_to_string(path).unwrap();
        crates.iter().any(|name| text.contains(&format!("{name}::")))
    };
    let (at_home, strays): (Vec<_>, _) = sources(&root)
        .into_iter()
        .filter(names_one)
        .partition(|path| homes.iter().any(|home| path.starts_with(root.join(home))));
    assert!(!at_home.is_empty());
    strays
}

#[test]
fn only_the_app_knows_the_window_or_a_device() {
    assert_eq!(strays(&["macroquad", "miniquad", "gilrs", "kira", "maudio"], &["app"]), [] as [PathBuf; 0]);
    assert_eq!(strays(&["egui"], &["app", "workbench/panels"]), [] as [PathBuf; 0]);
}
