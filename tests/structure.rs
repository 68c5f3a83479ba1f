//! Checks the rules in docs/architecture.md that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn crates() -> Vec<PathBuf> {
    entries(Path::new("crates")).collect()
}

/// The Rust files at `path` or below it.
fn sources(path: PathBuf) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(&path).flat_map(sources).collect(),
        false => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then_some(path)),
    }
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

/// The names that follow `prefix` in `text`, including each name in a `prefix{a, b::c}` group.
fn names_after(prefix: &str, text: &str) -> Vec<String> {
    let word = |text: &str| text.trim().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    let names = |rest: &str| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').map(word).collect(),
        None => vec![word(rest)],
    };
    text.split(prefix).skip(1).flat_map(names).collect()
}

/// Maps each top-level module of a crate to the other top-level modules that it refers to.
fn imports(root: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let modules = entries(&root.join("src")).filter(|path| name_of(path) != "lib");
    let named_in = |module: PathBuf| {
        let mut names = BTreeSet::new();
        for file in sources(module.clone()) {
            let depth = file.strip_prefix(&module).unwrap().iter().count() + usize::from(name_of(&file) != "mod");
            let text = fs::read_to_string(file).unwrap();
            let text = text.split("\nmod tests {").next().unwrap();
            names.extend(["crate::", &"super::".repeat(depth)].iter().flat_map(|prefix| names_after(prefix, text)));
        }
        names.remove(&name_of(&module));
        (name_of(&module), names)
    };
    modules.map(named_in).collect()
}

/// Finds the shortest import cycle from `start` that passes through another module in `folders`.
fn cycle(start: &str, folders: &[String], imports: &BTreeMap<String, BTreeSet<String>>) -> Option<Vec<String>> {
    let (mut queue, mut seen) = (vec![vec![start.to_owned()]], BTreeSet::new());
    while !queue.is_empty() {
        let chain = queue.remove(0);
        let has_other_folder = chain[1..].iter().any(|module| folders.contains(module));
        for next in imports.get(&chain[chain.len() - 1]).into_iter().flatten() {
            if next == start && has_other_folder {
                return Some(chain);
            } else if next != start && seen.insert((next, has_other_folder)) {
                queue.push([&chain[..], std::slice::from_ref(next)].concat());
            }
        }
    }
    None
}

#[test]
fn no_crate_has_an_import_cycle_between_folders_except_through_a_registry() {
    const REGISTRIES: [&str; 3] = ["modes", "moves", "parts"];
    let mut cycles = Vec::new();
    for root in crates() {
        let mut imports = imports(&root);
        imports.retain(|module, _| !REGISTRIES.contains(&module.as_str()));
        let folders = Vec::from_iter(imports.keys().filter(|it| root.join("src").join(it).is_dir()).cloned());
        cycles.extend(folders.iter().filter_map(|it| Some((name_of(&root), cycle(it, &folders, &imports)?))));
    }
    assert_eq!(cycles, []);
}

#[test]
fn a_cycle_is_found() {
    let imports = [("a", "use crate::{b::X, d};"), ("b", "crate::c::y()"), ("c", "use crate::a;")];
    let imports = imports.map(|(name, text)| (name.into(), BTreeSet::from_iter(names_after("crate::", text))));
    assert_eq!(cycle("a", &["a".into(), "c".into()], &imports.into()).unwrap(), ["a", "b", "c"]);
}

#[test]
fn only_the_app_depends_on_window_audio_or_gamepad_crates() {
    let uses_platform_crate = |root: &PathBuf| {
        let manifest = fs::read_to_string(root.join("Cargo.toml")).unwrap();
        ["macroquad", "egui", "gilrs", "kira", "maudio"].iter().any(|name| manifest.contains(name))
    };
    assert_eq!(Vec::from_iter(crates().into_iter().filter(uses_platform_crate)), [Path::new("crates/app")]);
}

#[test]
fn each_sign_in_the_playground_has_a_scenario_of_its_claim() {
    let playground: toml_edit::DocumentMut = fs::read_to_string("scenes/playground.toml").unwrap().parse().unwrap();
    for sign in playground["sign"].as_array_of_tables().unwrap() {
        let heading = sign["text"].as_str().unwrap().lines().next().unwrap();
        let name = heading.to_lowercase().replace(',', "").replace(' ', "-");
        assert!(Path::new(&format!("tests/regressions/playground/{name}.toml")).exists(), "{heading}");
    }
}
