//! A file that someone else may be editing too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::app::platform;
use crate::keys::{Location, SceneError, Source};

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error("{0} is built in, so it is saved as a new file")]
    BuiltIn(String),
    #[error("{} has been changed by another program", .0.display())]
    Changed(PathBuf),
    #[error("{} exists already", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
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

/// Where `known` may be written: nowhere if it is built in, or if that would lose another program's change.
pub(super) fn writable(known: &Source, overwrite: bool) -> Result<PathBuf, SaveError> {
    match &known.location {
        Location::BuiltIn(_) => Err(SaveError::BuiltIn(known.location.label())),
        Location::Disk(path) if !overwrite && path.exists() && on_disk(known).as_ref() != Some(&known.text) => {
            Err(SaveError::Changed(path.clone()))
        }
        Location::Disk(path) => Ok(path.clone()),
    }
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes all of `text` or nothing. A file that is there keeps its permissions, line endings and links to it.
pub(super) fn write(path: &Path, text: &str, overwrite: bool) -> Result<(), SaveError> {
    if platform::download(path, text) {
        return Ok(());
    }
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let attempt = || {
        let mut part = tempfile::Builder::new().make_in(folder_of(&real), |path| File::create_new(path))?;
        let has_returns = fs::read(&real).is_ok_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
        part.write_all(text.replace('\n', if has_returns { "\r\n" } else { "\n" }).as_bytes())?;
        if let Ok(permissions) = fs::metadata(&real).map(|old| old.permissions()) {
            if permissions.readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            part.as_file().set_permissions(permissions)?;
        }
        part.as_file().sync_all()?;
        if overwrite { part.persist(&real) } else { part.persist_noclobber(&real) }.map_err(|failed| failed.error)
    };
    attempt().map(drop).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => SaveError::Exists(path.to_owned()),
        _ => SaveError::Unwritable(path.to_owned(), error),
    })
}
