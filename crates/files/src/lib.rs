//! A virtual file system: the disk, the built-in scenes, and the memory that stands in for a disk in a browser.
//!
//! A program makes one [`FileSystem`], and names each file by a [`Location`] in it.

pub mod disk;
mod location;
pub mod text;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use include_dir::Dir;
pub use location::{Location, closest_match, normalise_path};

/// The size of the largest text file that is read, in bytes. Parsing one can take a hundred times as much memory.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// A handle to a file system. The default is the disk alone, and a clone shares the files that are in memory.
#[derive(Clone, Default)]
pub struct FileSystem(Arc<Mounts>);

#[derive(Default)]
struct Mounts {
    built_in: BuiltIn,
    memory: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    /// A sandbox folder. If it is set, no file outside it can be read, even through a link.
    root: Option<PathBuf>,
    /// Whether the files in memory are all that there is, apart from the built-in ones.
    is_sealed: bool,
}

#[derive(Clone, Default)]
enum BuiltIn {
    #[default]
    Nothing,
    Embedded(&'static Dir<'static>),
    Folder(PathBuf),
}

impl FileSystem {
    /// A file system with the embedded `scenes` and the disk. With a `root`, only that folder of the disk can be read.
    pub fn new(scenes: &'static Dir, root: Option<&Path>) -> Self {
        let root = root.map(|folder| folder.canonicalize().unwrap_or(folder.into()));
        Self(Mounts { built_in: BuiltIn::Embedded(scenes), root, ..Mounts::default() }.into())
    }

    /// A file system that reads the built-in scenes from a folder, so that tests see a changed level without a rebuild.
    pub fn with_scenes_in(folder: impl Into<PathBuf>) -> Self {
        Self(Mounts { built_in: BuiltIn::Folder(folder.into()), ..Mounts::default() }.into())
    }

    /// A file system that has the same built-in scenes and `files`, and cannot reach the disk.
    pub fn sealed(&self, files: BTreeMap<PathBuf, Vec<u8>>) -> Self {
        Self(Mounts { built_in: self.0.built_in.clone(), memory: files.into(), root: None, is_sealed: true }.into())
    }

    pub fn is_sealed(&self) -> bool {
        self.0.is_sealed
    }

    /// Whether both are handles to one file system.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The file at `path` on the disk, or in memory.
    pub fn on_disk(&self, path: impl Into<PathBuf>) -> Location {
        Location::new(self, location::Mount::Disk, path.into())
    }

    /// The file at `path` within the built-in `scenes/`.
    pub fn built_in(&self, path: impl Into<PathBuf>) -> Location {
        Location::new(self, location::Mount::BuiltIn, path.into())
    }

    /// The file at `path`, or the built-in scene of that name if there is no such file.
    pub fn find(&self, path: &Path) -> Location {
        let inside = path.strip_prefix("scenes").unwrap_or(path);
        let names = [inside.to_owned(), inside.with_extension("toml")];
        match names.into_iter().find(|name| self.read_built_in(name).is_some()) {
            // A missing `yard.toml` is a mistake to report, and not a request for the built-in yard.
            Some(name) if (self.is_sealed() || !path.is_file()) && (inside != path || path.extension().is_none()) => {
                self.built_in(name)
            }
            _ => self.on_disk(path),
        }
    }

    /// The files that stand in for a disk in a browser, each by its normalised path.
    pub fn in_memory(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Vec<u8>>> {
        self.0.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_built_in(&self, path: &Path) -> Option<Cow<'static, [u8]>> {
        match &self.0.built_in {
            BuiltIn::Nothing => None,
            BuiltIn::Embedded(scenes) => Some(scenes.get_file(path)?.contents().into()),
            BuiltIn::Folder(_) if path.is_absolute() || normalise_path(path).starts_with("..") => None,
            BuiltIn::Folder(folder) => std::fs::read(folder.join(path)).ok().map(Cow::from),
        }
    }

    fn is_outside_root(&self, path: &Path) -> bool {
        self.0.root.as_ref().is_some_and(|root| path.canonicalize().is_ok_and(|real| !real.starts_with(root)))
    }
}
