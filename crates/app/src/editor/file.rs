//! Reads and writes files that another program may be editing too.

use std::path::PathBuf;
use std::{fs, io};

use surefoot_files::disk::IfExists;
use surefoot_files::{Location, disk, normalise_path};
use surefoot_schema::{SceneError, Source};

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error("{0} is built in, or is a map, so it is saved as a new file")]
    NoFile(String),
    /// The files whose external changes a save would lose.
    #[error("Another program has changed {}", .0.join(" and "))]
    Changed(Vec<String>),
    #[error("{} exists already", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("{} has your work, but does not load yet: {}", .0.display(), .1.message())]
    SavedButInvalid(PathBuf, SceneError),
    #[error("{}", .0.message())]
    Scene(SceneError),
}

impl From<SceneError> for SaveError {
    fn from(error: SceneError) -> Self {
        Self::Scene(error)
    }
}

/// The text that `known` has on disk now, if it can be read.
pub(super) fn on_disk(known: &Source) -> Option<String> {
    Source::read(known.location.clone()).ok().map(|source| source.text)
}

/// Whether a draft can be written back to where it came from.
pub(crate) fn is_writable(location: &Location) -> bool {
    !location.is_built_in() && !surefoot_maps::is_map(location)
}

/// The file's modification time and length, which are cheap to read however large it is.
pub(super) fn stamp(location: &Location) -> Option<String> {
    fs::metadata(location.file().path()).ok().map(|file| format!("{:?} {}", file.modified().ok(), file.len()))
}

/// Writes `text` atomically. An existing file keeps its permissions, its line endings and links to it.
pub(super) fn write(file: &Location, text: &str, overwrite: bool) -> Result<(), SaveError> {
    let path = file.path();
    if file.files().is_sealed() {
        file.files().in_memory().insert(normalise_path(path), text.into());
        return Ok(());
    }
    let has_returns = fs::read(path).is_ok_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
    let text = text.replace('\n', if has_returns { "\r\n" } else { "\n" });
    disk::write(path, text.as_bytes(), if overwrite { IfExists::Replace } else { IfExists::Refuse }).map_err(|error| {
        match error.kind() {
            io::ErrorKind::AlreadyExists => SaveError::Exists(path.to_owned()),
            _ => SaveError::Unwritable(path.to_owned(), error),
        }
    })
}
