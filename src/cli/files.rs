//! Finding scenes in folders, and making output files.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::keys::{Location, SceneError};
use crate::scene::is_tuning_file;

/// The extensions of the files that people make and this program reads.
const HANDMADE: [&str; 9] = ["toml", "tmx", "tsx", "tx", "song", "ogg", "wav", "mp3", "flac"];

/// The scenes at `paths`, with each folder's in name order.
pub(super) fn find_scenes(paths: &[PathBuf]) -> Result<Vec<Location>, SceneError> {
    let (mut scenes, mut visited) = (Vec::new(), BTreeSet::new());
    for path in paths {
        if path.is_dir() {
            search(path, &mut scenes, &mut visited)?;
        } else {
            scenes.push(Location::find(path));
        }
    }
    Ok(scenes)
}

fn search(folder: &Path, scenes: &mut Vec<Location>, visited: &mut BTreeSet<PathBuf>) -> Result<(), SceneError> {
    let unreadable = |error| SceneError::plain(format!("cannot read the folder {}: {error}", folder.display()));
    // Links can lead in a circle.
    if !visited.insert(folder.canonicalize().map_err(unreadable)?) {
        return Ok(());
    }
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).map_err(unreadable)?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if name.starts_with('.') {
            continue;
        } else if path.is_dir() {
            search(&path, scenes, visited)?;
        } else if name.ends_with(".toml") && !is_tuning_file(&name) {
            scenes.push(Location::Disk(path));
        }
    }
    Ok(())
}

/// In lower case, and empty if there is none.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn unwritable(path: &Path, error: &io::Error) -> SceneError {
    SceneError::plain(format!("cannot write {}: {error}", path.display()))
        .help("check that its folder exists and can be written to")
}

/// Creates an output file. A slip of the shell must not overwrite a scene or a map.
pub(super) fn create(path: &Path) -> Result<File, SceneError> {
    if path.is_file() && HANDMADE.contains(&extension(path).as_str()) {
        return Err(SceneError::plain(format!("will not write over {}", path.display()))
            .help("name another file for the output"));
    }
    File::create(path).map_err(|error| unwritable(path, &error))
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), SceneError> {
    create(path)?.write_all(bytes).map_err(|error| unwritable(path, &error))
}

/// Refuses an output that has no folder, or is one of the command's `inputs`.
pub(super) fn check_output(path: &Path, inputs: &[Location]) -> Result<(), SceneError> {
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        folder.read_dir().map_err(|error| unwritable(path, &error))?;
    }
    match inputs.iter().any(|input| input.is_same_file(&Location::Disk(path.into()))) {
        true => Err(SceneError::plain(format!("will not write over {}, which this command reads", path.display()))
            .help("name another file for the output")),
        false => Ok(()),
    }
}

/// Refuses a name that is no scene's, or is taken, unless `force`d.
pub(super) fn check_scene(path: &Path, force: bool) -> Result<(), SceneError> {
    if extension(path) != "toml" || is_tuning_file(&path.to_string_lossy()) {
        Err(SceneError::plain(format!("{} is not a name for a scene", path.display()))
            .help("end it with .toml, but not with .tuning.toml"))
    } else if path.exists() && !force {
        Err(SceneError::plain(format!("{} already exists", path.display()))
            .help("name another file, or add --force to replace it"))
    } else {
        Ok(())
    }
}

pub(super) fn write_scene(path: &Path, text: &str, force: bool) -> Result<(), SceneError> {
    check_scene(path, force)?;
    let file = if force { File::create(path) } else { File::create_new(path) };
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| unwritable(path, &error))
}

/// `path` as one word of a command that the user can paste.
pub(super) fn for_shell(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    if path.chars().all(|symbol| symbol.is_alphanumeric() || "/._-".contains(symbol)) {
        path
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}
