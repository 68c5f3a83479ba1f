//! Atomic file writes: a file is written completely, or left as it was.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// The longest chain of symbolic links that is followed. The limit stops a cycle of links.
const MAX_SYMLINKS: usize = 40;

/// How the name of a temporary file starts and ends, so that one is never confused with a file of the user's.
const TEMPORARY_NAME: [&str; 2] = [".surefoot-", ".tmp"];

/// What to do if the file already exists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfExists {
    Replace,
    Refuse,
}

/// A file that is being written. The old file stays intact until [`Self::finish`] replaces it.
pub enum AtomicFile {
    /// A temporary file in the target's folder, which is renamed to the target at the end.
    Temporary { temporary: NamedTempFile, target: PathBuf, if_exists: IfExists },
    /// A device or a pipe. It cannot be replaced, so it is written directly.
    Direct(File),
}

/// The folder that contains `path`, which is `.` for a bare file name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl AtomicFile {
    /// Starts writing to `path`. An existing file keeps its permissions, and a symbolic link stays a link.
    pub fn new(path: &Path, if_exists: IfExists) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        match &old {
            Some(_) if if_exists == IfExists::Refuse => return Err(io::ErrorKind::AlreadyExists.into()),
            Some(old) if !old.is_file() => return File::create(path).map(Self::Direct),
            Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let links =
            std::iter::successors(Some(path.to_owned()), |link| Some(folder_of(link).join(fs::read_link(link).ok()?)));
        let target = links.take(MAX_SYMLINKS).last().unwrap_or_default();
        let temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_NAME[0])
            .suffix(TEMPORARY_NAME[1])
            .make_in(folder_of(&target), |path| File::create_new(path))?;
        // The lock shows that the file's writer is alive. Some file systems have no locks, and need none to write.
        _ = temporary.as_file().try_lock();
        old.map(|old| temporary.as_file().set_permissions(old.permissions())).transpose()?;
        Ok(Self::Temporary { temporary, target, if_exists })
    }

    /// Flushes the data to the disk, and moves the file into place.
    pub fn finish(self) -> io::Result<()> {
        let Self::Temporary { temporary, target, if_exists } = self else { return Ok(()) };
        temporary.as_file().sync_all()?;
        // On Windows, a lock would keep readers out of the finished file until it is closed.
        _ = temporary.as_file().unlock();
        let persisted = if if_exists == IfExists::Replace {
            temporary.persist(target)
        } else {
            temporary.persist_noclobber(target)
        };
        persisted.map(drop).map_err(|failed| failed.error)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Temporary { temporary, .. } => temporary.as_file_mut().write(bytes),
            Self::Direct(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes a whole file atomically.
pub fn write(path: &Path, bytes: &[u8], if_exists: IfExists) -> io::Result<()> {
    let mut file = AtomicFile::new(path, if_exists)?;
    file.write_all(bytes)?;
    file.finish()
}

/// Removes the temporary files that a killed process has left in `folder`. One that is still being written stays.
pub fn remove_abandoned_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_temporary = |name: &str| name.starts_with(TEMPORARY_NAME[0]) && name.ends_with(TEMPORARY_NAME[1]);
        let is_unlocked = |file: File| !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        if entry.file_name().to_str().is_some_and(is_temporary) && File::open(entry.path()).is_ok_and(is_unlocked) {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_is_not_finished_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        write(&path, b"good", IfExists::Refuse).unwrap();
        AtomicFile::new(&path, IfExists::Replace).unwrap().write_all(b"ha").unwrap();
        assert!(write(&path, b"other", IfExists::Refuse).is_err());
        assert_eq!((fs::read(path).unwrap(), folder.path().read_dir().unwrap().count()), (b"good".into(), 1));
    }

    #[test]
    fn only_a_temporary_file_whose_writer_has_gone_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let start = |name: &str| AtomicFile::new(&folder.path().join(name), IfExists::Replace).unwrap();
        let (live, AtomicFile::Temporary { temporary, .. }) = (start("live"), start("killed")) else { panic!() };
        let abandoned = temporary.keep().unwrap().1;
        fs::write(folder.path().join(".mine.tmp"), "").unwrap();
        remove_abandoned_files(folder.path());
        live.finish().unwrap();
        assert_eq!((abandoned.exists(), folder.path().read_dir().unwrap().count()), (false, 2));
    }

    #[test]
    fn a_link_stays_a_link_even_if_it_leads_to_nothing_yet() {
        let folder = tempfile::tempdir().unwrap();
        let [link, real] = ["link", "real"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("real", &link).unwrap();
        for text in ["first", "second"] {
            write(&link, text.as_bytes(), IfExists::Replace).unwrap();
            assert_eq!((link.is_symlink(), fs::read_to_string(&real).unwrap()), (true, text.into()));
        }
    }
}
