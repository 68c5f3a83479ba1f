//! Finds scenes in folders, and writes output files without overwriting the user's work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use surefoot_engine::game;
use surefoot_engine::game::Game;
use surefoot_engine::scene::{Scene, is_scene_file, is_tuning_file};
use surefoot_files::disk::{AtomicFile, IfExists};
use surefoot_files::{FileSystem, Location, disk};
use surefoot_modes::beat::import::is_song;
use surefoot_schema::SceneError;

/// Extensions of the source files that users edit. Audio and rhythm-game charts are recognised by `is_song`.
const SOURCE_EXTENSIONS: [&str; 13] =
    ["toml", "world", "tmx", "tsx", "tx", "tmj", "tsj", "tj", "tiled-project", "ldtk", "ldtkl", "song", "rhai"];

/// Finds the scenes and the games at `paths`, searching folders in name order.
/// The scenes include each game's levels, and every other scene in its folder.
pub(super) fn find_scenes(files: &FileSystem, paths: &[PathBuf]) -> Result<(Vec<Location>, Vec<Game>), SceneError> {
    let (mut scenes, mut found_games, mut visited) = (Vec::new(), Vec::new(), BTreeSet::new());
    for path in paths {
        let named = files.find(path);
        let folder = if game::is_manifest(&named) && path.exists() { disk::folder_of(path) } else { path };
        let mut found = Vec::new();
        if folder.is_dir() {
            walk(folder, &mut found, &mut visited)?;
        }
        let in_folder = found.into_iter().filter(|it| is_scene_file(&it.to_string_lossy()));
        let listed = in_folder.map(|path| files.on_disk(path)).chain((!folder.is_dir()).then_some(named));
        let (games, mut in_path): (Vec<_>, Vec<_>) = listed.partition(game::is_manifest);
        let mut known: BTreeSet<_> = in_path.iter().map(Location::normalised).collect();
        for manifest in games {
            let game = Game::load(manifest)?;
            in_path.extend(
                game.scenes(&surefoot_modes::LOADER)
                    .into_iter()
                    .map(|(level, _)| level)
                    .filter(|level| known.insert(level.clone())),
            );
            found_games.push(game);
        }
        scenes.extend(in_path.iter().flat_map(|scene| surefoot_maps::levels(scene).unwrap_or(vec![scene.clone()])));
    }
    Ok((scenes, found_games))
}

/// Lists every file under `folder` in name order, except hidden files and packed games.
pub(super) fn list_recursively(folder: &Path) -> Result<Vec<PathBuf>, SceneError> {
    let mut found = Vec::new();
    walk(folder, &mut found, &mut BTreeSet::new()).map(|()| found)
}

fn walk(folder: &Path, found: &mut Vec<PathBuf>, visited: &mut BTreeSet<PathBuf>) -> Result<(), SceneError> {
    let read_error = |error| SceneError::plain(format!("cannot read the folder {}: {error}", folder.display()));
    // Symbolic links can form a cycle.
    if !visited.insert(folder.canonicalize().map_err(read_error)?) {
        return Ok(());
    }
    let paths: BTreeSet<PathBuf> =
        fs::read_dir(folder).map_err(read_error)?.flatten().map(|entry| entry.path()).collect();
    for path in paths {
        match path.file_name().unwrap_or_default().to_string_lossy() {
            name if name.starts_with('.') || name == game::PACKED => {}
            _ if path.is_dir() => walk(&path, found, visited)?,
            _ => found.push(path),
        }
    }
    Ok(())
}

/// The folder called `name` beside the running program, if there is one. A link to the program is followed.
pub(super) fn beside_program(name: &str) -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.canonicalize().ok()?.with_file_name(name)).filter(|folder| folder.is_dir())
}

/// The extension of `path` in lower case, or an empty string if it has none.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn write_error(path: &Path, error: &io::Error) -> SceneError {
    SceneError::plain(format!("cannot write {}: {error}", path.display()))
        .help("check that its folder exists and can be written to")
}

/// Fails if `path` is an existing scene, map or song, so that a mistyped command cannot destroy one.
fn check_not_source_file(path: &Path) -> Result<(), SceneError> {
    let canonical = path.canonicalize().unwrap_or_default();
    let is_source_file = |name: &Path| {
        SOURCE_EXTENSIONS.contains(&extension(name).as_str()) || is_song(&FileSystem::default().on_disk(name))
    };
    match path.is_file() && (is_source_file(path) || is_source_file(&canonical)) {
        true => Err(SceneError::plain(format!("will not write over {}", path.display()))
            .help("name another file for the output")),
        false => Ok(()),
    }
}

/// Writes an output file atomically. `fill` supplies its contents.
pub(super) fn write_with(path: &Path, fill: impl FnOnce(&mut AtomicFile) -> io::Result<()>) -> Result<(), SceneError> {
    check_not_source_file(path)?;
    let written =
        AtomicFile::new(path, IfExists::Replace).and_then(|mut file| fill(&mut file).and_then(|()| file.finish()));
    written.map_err(|error| write_error(path, &error))
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), SceneError> {
    write_with(path, |file| io::Write::write_all(file, bytes))
}

/// Creates an output file that is written in place, so that other programs can read it as it grows.
#[cfg(feature = "app")]
pub(super) fn create_live(path: &Path, inputs: &[Location]) -> Result<fs::File, SceneError> {
    check_output_path(path, inputs).and_then(|()| check_not_source_file(path))?;
    fs::File::create(path).map_err(|error| write_error(path, &error))
}

/// Writes a file under `folder`, creating its parent folders. It replaces any existing file, even a source file.
pub(super) fn write_within(folder: &Path, relative: &Path, bytes: &[u8]) -> Result<(), SceneError> {
    let path = folder.join(relative);
    fs::create_dir_all(disk::folder_of(&path))
        .and_then(|()| disk::write(&path, bytes, IfExists::Replace))
        .map_err(|error| write_error(&path, &error))
}

/// Writes a file that the user will go on to edit. It replaces an existing file only with `force`.
pub(super) fn write_new(path: &Path, bytes: &[u8], force: bool) -> Result<(), SceneError> {
    check_can_create(path, force)?;
    disk::write(path, bytes, if force { IfExists::Replace } else { IfExists::Refuse })
        .map_err(|error| write_error(path, &error))
}

fn check_can_create(path: &Path, force: bool) -> Result<(), SceneError> {
    match path.exists() && !force {
        true => Err(SceneError::plain(format!("{} already exists", path.display()))
            .help("name another file, or add --force to replace it")),
        false => Ok(()),
    }
}

/// Fails if the output's folder is missing, or if the output is one of the command's `inputs`.
pub(super) fn check_output_path(path: &Path, inputs: &[Location]) -> Result<(), SceneError> {
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        folder.read_dir().map_err(|error| write_error(path, &error))?;
    }
    match inputs.iter().any(|input| input.is_same_file(&input.files().on_disk(path))) {
        true => Err(SceneError::plain(format!("will not write over {}, which this command reads", path.display()))
            .help("name another file for the output")),
        false => Ok(()),
    }
}

/// Fails if writing an image to `path` would replace one that `scene` uses, or one that the game around `path`
/// uses. `force` allows both.
pub(super) fn check_image_path(path: &Path, scene: &Scene, force: bool) -> Result<(), SceneError> {
    check_output_path(path, &[])?;
    if force {
        return Ok(());
    }
    let check_game = |name: PathBuf| {
        let image = scene.source.location.files().on_disk(name);
        let Some(manifest) = game::enclosing_manifest(&image)? else { return Ok(()) };
        let (loaded, used) = manifest.location.tracking_reads(load_every_scene);
        let cause = match loaded {
            _ if used.iter().any(|it| it.is_same_file(&image)) => "which the game uses".into(),
            Err(error) => format!("since the game may use it but does not load: {}", error.in_one_line()),
            Ok(()) => return Ok(()),
        };
        Err(SceneError::plain(format!("will not write over {}, {cause}", path.display())))
    };
    check_output_path(path, &scene.files_read())
        .and_then(|()| path.canonicalize().map_or(Ok(()), check_game))
        .map_err(|error| error.help("name another file for the output, or add --force to replace it"))
}

/// Loads a game and each scene in its folder, which reads every file that they use.
fn load_every_scene(manifest: Location) -> Result<(), SceneError> {
    let folder = disk::folder_of(manifest.path());
    let others = list_recursively(folder)?.into_iter().filter(|it| is_scene_file(&it.to_string_lossy()));
    // A level that the game does not list yet may be unfinished, so its errors are ignored.
    for name in others.map(|path| manifest.files().on_disk(path).name_from(manifest.path())) {
        _ = surefoot_modes::LOADER.load(manifest.sibling(&name));
    }
    Game::load(manifest)?.scenes(&surefoot_modes::LOADER).into_iter().try_for_each(|(_, scene)| scene.map(drop))
}

/// Fails if `path` is not a valid name for a scene, or if it exists and `force` is off.
pub(super) fn check_scene_path(path: &Path, force: bool) -> Result<(), SceneError> {
    if extension(path) != "toml" || is_tuning_file(&path.to_string_lossy()) {
        Err(SceneError::plain(format!("{} is not a valid name for a scene file", path.display()))
            .help("end it with .toml, but not with .tuning.toml"))
    } else {
        check_can_create(path, force)
    }
}

pub(super) fn write_scene(path: &Path, text: &str, force: bool) -> Result<(), SceneError> {
    check_scene_path(path, force).and_then(|()| write_new(path, text.as_bytes(), force))
}

/// Quotes `path` as one shell argument, for a command that the user can paste.
pub(super) fn shell_quote(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    if path.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character)) {
        path
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}
