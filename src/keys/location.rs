//! Where a file is: on disk, built in, or in a browser's memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::limits::FILE_BYTES;
use crate::disk::folder_of;
use crate::embedded::SCENES;

/// One level of an LDtk project is named as `world.ldtk#Level`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Location {
    Disk(PathBuf),
    /// A path within the built-in `scenes/`.
    BuiltIn(PathBuf),
}

/// The files that stand in for a disk in a browser, each by its tidied path.
pub(crate) fn in_memory() -> MutexGuard<'static, BTreeMap<PathBuf, Vec<u8>>> {
    static FILES: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

static CONFINES: OnceLock<PathBuf> = OnceLock::new();

/// From now on, no file outside `folder` can be read, by any name.
pub(crate) fn confine_to(folder: &Path) {
    CONFINES.get_or_init(|| folder.canonicalize().unwrap_or(folder.into()));
}

fn is_off_limits(path: &Path) -> bool {
    CONFINES.get().is_some_and(|folder| path.canonicalize().is_ok_and(|real| !real.starts_with(folder)))
}

thread_local! {
    static READ: RefCell<Option<BTreeSet<Location>>> = const { RefCell::new(None) };
}

/// Does `work`, and returns with it every file that it tried to read. No reader can forget to name one.
pub(crate) fn noting_files<T>(work: impl FnOnce() -> T) -> (T, BTreeSet<Location>) {
    let outer = READ.replace(Some(BTreeSet::new()));
    let (result, files) = (work(), READ.take().unwrap_or_default());
    READ.set(outer.map(|outer| &outer | &files));
    (result, files)
}

/// With no `.`, and each `..` taken back where it can be.
fn tidy(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            Component::CurDir => {}
            other => plain.push(other),
        }
    }
    plain
}

impl Location {
    /// The file at `path`, or failing that the built-in scene of that name.
    pub fn find(path: &Path) -> Self {
        let inside = path.strip_prefix("scenes").unwrap_or(path);
        let built_in =
            [inside.to_owned(), inside.with_extension("toml")].into_iter().find(|name| SCENES.get_file(name).is_some());
        match built_in {
            // A missing `yard.toml` is a mistake to report, not a wish for the built-in yard.
            Some(name) if !path.is_file() && (inside != path || path.extension().is_none()) => Self::BuiltIn(name),
            _ => Self::Disk(path.to_owned()),
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::BuiltIn(path)) = self;
        path
    }

    fn with_path(&self, path: PathBuf) -> Self {
        if let Self::Disk(_) = self { Self::Disk(path) } else { Self::BuiltIn(tidy(&path)) }
    }

    pub fn tidied(&self) -> Self {
        self.with_path(tidy(self.path()))
    }

    /// The file that this one refers to as `relative`.
    pub fn sibling(&self, relative: &str) -> Self {
        self.with_path(self.path().parent().unwrap_or(Path::new("")).join(relative.replace('\\', "/")))
    }

    /// The same, or if that is not there, the built-in file that `name` is the label of.
    pub fn sibling_or_built_in(&self, name: &str) -> Self {
        let (beside, built_in) = (self.sibling(name), name.strip_prefix("scenes/").map(|it| Self::BuiltIn(it.into())));
        built_in.filter(|it| it.exists() && !beside.exists()).unwrap_or(beside)
    }

    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn project_and_level(&self) -> Option<(String, String)> {
        let name = self.file_name();
        let (project, level) =
            name.rsplit_once('#').filter(|(project, _)| project.to_lowercase().ends_with(".ldtk"))?;
        Some((project.into(), level.into()))
    }

    pub fn level(&self) -> Option<String> {
        self.project_and_level().map(|(_, level)| level)
    }

    /// Without any level.
    pub fn file(&self) -> Self {
        self.project_and_level()
            .map_or(self.clone(), |(project, _)| self.with_path(self.path().with_file_name(project)))
    }

    pub fn at_level(&self, level: &str) -> Self {
        self.with_path(self.path().with_file_name(format!("{}#{level}", self.file().file_name())))
    }

    /// In lower case, and empty if there is none.
    pub fn extension(&self) -> String {
        self.file().path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn stem(&self) -> String {
        self.level().unwrap_or_else(|| self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned())
    }

    pub fn exists(&self) -> bool {
        match self.file() {
            Self::Disk(path) => in_memory().contains_key(&tidy(&path)) || path.exists(),
            Self::BuiltIn(path) => SCENES.get_file(path).is_some(),
        }
    }

    /// Under whatever names, hard links included.
    pub fn is_same_file(&self, other: &Self) -> bool {
        let on_disk =
            |it: &Self| if let Self::Disk(path) = it.file() { Some(path).filter(|path| path.is_file()) } else { None };
        self == other
            || on_disk(self).zip(on_disk(other)).is_some_and(|(a, b)| same_file::is_same_file(a, b).unwrap_or(false))
    }

    /// What a scene at `path` would call it. Neither need exist.
    pub fn name_from(&self, path: &Path) -> String {
        let Self::Disk(own) = self else { return self.label() };
        let real = |folder: &Path| {
            tidy(&folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or(folder.into()))
        };
        let own = real(folder_of(own)).join(self.file_name());
        pathdiff::diff_paths(&own, real(folder_of(path))).unwrap_or(own).to_string_lossy().replace('\\', "/")
    }

    pub fn label(&self) -> String {
        match self {
            Self::Disk(path) => path.display().to_string(),
            Self::BuiltIn(path) => format!("scenes/{}", path.display()),
        }
    }

    /// The file's bytes, or the reason in words.
    pub fn bytes(&self, most: u64) -> Result<Vec<u8>, String> {
        READ.with_borrow_mut(|read| read.as_mut().map(|read| read.insert(self.file())));
        let too_large = || format!("it is larger than the limit of {} MiB", most >> 20);
        let path = match self.file() {
            Self::BuiltIn(path) => {
                return SCENES.get_file(path).map(|file| file.contents().to_vec()).ok_or("it is not built in".into());
            }
            Self::Disk(path) if is_off_limits(&path) => return Err("it is outside the game's folder".into()),
            Self::Disk(path) if path.is_dir() => return Err("it is a folder, not a file".into()),
            Self::Disk(path) => path,
        };
        if let Some(bytes) = in_memory().get(&tidy(&path)) {
            return (bytes.len() as u64 <= most).then(|| bytes.clone()).ok_or_else(too_large);
        }
        let mut bytes = Vec::new();
        match std::fs::File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)) {
            Ok(size) if size as u64 > most => Err(too_large()),
            Ok(_) => Ok(bytes),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
                Err("there is no such file".into())
            }
            Err(error) => Err(error.to_string()),
        }
    }

    /// The file's text, or the reason in words.
    pub fn text(&self) -> Result<String, String> {
        super::source::decode(&self.bytes(FILE_BYTES)?)
    }

    /// The names of all that is in its folder, in order.
    pub fn neighbours(&self) -> BTreeSet<String> {
        let Self::Disk(path) = self else { return BTreeSet::new() };
        let listed =
            Some(folder_of(path)).filter(|folder| !is_off_limits(folder)).and_then(|folder| folder.read_dir().ok());
        let kept: Vec<_> = in_memory().keys().filter(|it| it.parent() == tidy(path).parent()).cloned().collect();
        let paths = listed.into_iter().flatten().flatten().map(|entry| entry.path()).chain(kept);
        paths.map(|path| Self::Disk(path).file_name()).collect()
    }

    /// A guess at what a path that leads nowhere was meant to be.
    pub fn likely_mend(&self) -> Option<String> {
        if self.label().contains(char::is_control) {
            return Some("between double quotes a \\ starts an escape, so write the path with /".into());
        }
        let names = Some(self).filter(|it| !it.exists())?.neighbours();
        let nearest = super::nearest(&self.file_name(), names.iter().map(String::as_str))?;
        Some(format!("did you mean `{}`?", self.path().with_file_name(nearest).display()))
    }
}
