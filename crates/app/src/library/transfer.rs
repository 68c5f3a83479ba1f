//! Exports a level as one file, and imports such a file.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read as _, Write};

use surefoot_engine::game::slug;
use surefoot_engine::scene::{Scene, is_scene_file};
use surefoot_files::Location;
use surefoot_modes::{LOADER, is_level};
use surefoot_schema::{Read, SceneError};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::Bundle;
use crate::platform;

/// The most bytes in an archive, both before and after it is unpacked.
const MAX_ARCHIVE_BYTES: u64 = 128 << 20;

impl Bundle {
    /// The name and the contents of the one file that holds the level: a scene, or an archive if it needs other files.
    pub(super) fn as_file(&self, name: &str) -> io::Result<(String, Vec<u8>)> {
        let (level, others): (Vec<_>, Vec<_>) = self.files.iter().partition(|(path, _)| **path == self.path);
        if let ([(_, only)], []) = (&level[..], &others[..]) {
            return Ok((format!("{}.toml", slug(name)), only.bytes()));
        }
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        // The level comes first, which is how an import tells it from its other rooms.
        for (path, contents) in level.into_iter().chain(others) {
            archive.start_file(path, SimpleFileOptions::default())?;
            archive.write_all(&contents.bytes())?;
        }
        Ok((format!("{}.zip", slug(name)), archive.finish()?.into_inner()))
    }

    /// Hands the level to the user, in a file that is called after `name`. Returns where it went.
    pub fn export(&self, name: &str) -> Read<String> {
        let exported = self.as_file(name).and_then(|(name, bytes)| platform::export(&name, &bytes));
        exported.map_err(|error| SceneError::plain(format!("cannot export {name}: {error}")))
    }
}

/// The files of an archive, in order, in a file system of their own.
fn unpack(file: &Location) -> Result<Vec<Location>, String> {
    let damaged = |error: &dyn std::error::Error| format!("it is damaged: {error}");
    let mut archive = ZipArchive::new(Cursor::new(file.bytes(MAX_ARCHIVE_BYTES)?)).map_err(|it| damaged(&it))?;
    let (files, mut paths, mut room) = (file.files().sealed(BTreeMap::new()), Vec::new(), MAX_ARCHIVE_BYTES);
    for index in 0..archive.len() {
        let (entry, mut bytes) = (archive.by_index(index).map_err(|it| damaged(&it))?, Vec::new());
        // macOS adds a hidden twin of each file to an archive.
        let is_wanted = |path: &std::path::PathBuf| !entry.is_dir() && !path.starts_with("__MACOSX");
        let Some(path) = entry.enclosed_name().filter(is_wanted) else { continue };
        let size = entry.take(room + 1).read_to_end(&mut bytes).map_err(|it| damaged(&it))?;
        let too_large = || format!("it unpacks to more than the limit of {} MiB", MAX_ARCHIVE_BYTES >> 20);
        room = room.checked_sub(size as u64).ok_or_else(too_large)?;
        files.in_memory().insert(path.clone(), bytes);
        paths.push(files.on_disk(path));
    }
    Ok(paths)
}

/// Loads the level among some dropped or chosen files, or returns `None` if there is none.
pub(crate) fn level_among(files: &[Location]) -> Option<Read<Scene>> {
    let files = Vec::from_iter(files.iter().filter(|file| !platform::is_part_of_song(file)));
    if let Some(archive) = files.iter().find(|file| file.extension() == "zip") {
        let refuse = |cause: String| SceneError::plain(format!("cannot open {}: {cause}", archive.file_name()));
        let level =
            |inside: Vec<Location>| best_level(&Vec::from_iter(&inside)).cloned().ok_or("it holds no level".into());
        return Some(unpack(archive).and_then(level).map_err(refuse).and_then(load));
    }
    best_level(&files).map(platform::as_dropped).map(load)
}

fn load(file: Location) -> Read<Scene> {
    LOADER.load(file).and_then(Scene::reject_if_blank)
}

/// A scene is preferred to the map that it extends. A file such as a tuning is the last choice, and gives an error.
fn best_level<'a>(files: &[&'a Location]) -> Option<&'a Location> {
    let rank = |file: &&Location| match file.extension() == "toml" {
        true if is_scene_file(&file.label()) && !surefoot_engine::game::is_manifest(file) => 0,
        false => 1,
        true => 2,
    };
    files.iter().copied().filter(|file| is_level(file)).min_by_key(rank)
}
