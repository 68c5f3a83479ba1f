//! The name of one file in a file system.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::disk::folder_of;
use crate::{FileSystem, MAX_TEXT_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mount {
    Disk,
    BuiltIn,
}

type ReadLog = Mutex<BTreeSet<(Mount, PathBuf)>>;

/// A path, with the file system that it is in. One level of an LDtk project is named as `world.ldtk#Level`.
#[derive(Clone)]
pub struct Location {
    mount: Mount,
    path: PathBuf,
    files: FileSystem,
    /// The logs that record this location's reads: one for each enclosing call of `tracking_reads`.
    logs: Vec<Weak<ReadLog>>,
}

impl Ord for Location {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.mount, &self.path).cmp(&(other.mount, &other.path))
    }
}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Location {}

impl fmt::Debug for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}({:?})", self.mount, self.path)
    }
}

/// Removes each `.` from a path, and resolves each `..` that it can, without looking at the disk.
pub fn normalise_path(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir if normalised.file_name().is_some() => _ = normalised.pop(),
            Component::CurDir => {}
            other => normalised.push(other),
        }
    }
    normalised
}

impl Location {
    pub(crate) fn new(files: &FileSystem, mount: Mount, path: PathBuf) -> Self {
        Self { mount, path, files: files.clone(), logs: Vec::new() }
    }

    pub fn files(&self) -> &FileSystem {
        &self.files
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_built_in(&self) -> bool {
        self.mount == Mount::BuiltIn
    }

    /// Passes this location to `work`. Returns the result, and every file that was read through this location or one
    /// derived from it.
    pub fn tracking_reads<T>(mut self, work: impl FnOnce(Self) -> T) -> (T, BTreeSet<Self>) {
        let (log, files) = (Arc::<ReadLog>::default(), self.files.clone());
        self.logs.retain(|outer| outer.strong_count() > 0);
        self.logs.push(Arc::downgrade(&log));
        let result = work(self);
        let read = std::mem::take(&mut *log.lock().unwrap_or_else(PoisonError::into_inner));
        (result, read.into_iter().map(|(mount, path)| Self::new(&files, mount, path)).collect())
    }

    fn with_path(&self, path: PathBuf) -> Self {
        Self { path: if self.is_built_in() { normalise_path(&path) } else { path }, ..self.clone() }
    }

    /// The built-in scene that `name` stands for on the command line, if there is one.
    pub fn built_in_named(&self, name: &str) -> Option<Self> {
        Some(Self { logs: self.logs.clone(), ..self.files.find(name.as_ref()) }).filter(Self::is_built_in)
    }

    pub fn normalised(&self) -> Self {
        self.with_path(normalise_path(self.path()))
    }

    /// The file at the path `relative`, starting from this file's folder.
    pub fn sibling(&self, relative: &str) -> Self {
        self.with_path(self.path().parent().unwrap_or(Path::new("")).join(relative.replace('\\', "/")))
    }

    /// Like [`Self::sibling`], but if that file is missing, a `name` under `scenes/` can be a built-in file.
    pub fn sibling_or_built_in(&self, name: &str) -> Self {
        let beside = self.sibling(name);
        let built_in =
            name.strip_prefix("scenes/").map(|path| Self { mount: Mount::BuiltIn, path: path.into(), ..self.clone() });
        built_in.filter(|it| it.exists() && !beside.exists()).unwrap_or(beside)
    }

    pub fn file_name(&self) -> String {
        self.path().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn project_and_level(&self) -> Option<(String, String)> {
        let name = self.file_name();
        let is_project = |name: &str| [".ldtk", ".json"].iter().any(|end| name.to_lowercase().ends_with(end));
        let (project, level) = name.rsplit_once('#').filter(|(project, _)| is_project(project))?;
        Some((project.into(), level.into()))
    }

    /// The LDtk level that is named after the `#`, if there is one.
    pub fn level(&self) -> Option<String> {
        self.project_and_level().map(|(_, level)| level)
    }

    /// The file itself, without the `#Level` suffix.
    pub fn file(&self) -> Self {
        self.project_and_level()
            .map_or(self.clone(), |(project, _)| self.with_path(self.path().with_file_name(project)))
    }

    /// The location of `level` in this LDtk project.
    pub fn at_level(&self, level: &str) -> Self {
        self.with_path(self.path().with_file_name(format!("{}#{level}", self.file().file_name())))
    }

    /// The file's extension in lower case, or an empty string if it has none.
    pub fn extension(&self) -> String {
        self.file().path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The LDtk level's name, or else the file's name without its extension.
    pub fn stem(&self) -> String {
        self.level().unwrap_or_else(|| self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned())
    }

    pub fn exists(&self) -> bool {
        let path = self.file().path;
        match self.mount {
            Mount::Disk if self.files.in_memory().contains_key(&normalise_path(&path)) => true,
            Mount::Disk => !self.files.is_sealed() && path.exists(),
            Mount::BuiltIn => self.files.read_built_in(&path).is_some(),
        }
    }

    pub fn is_folder(&self) -> bool {
        !self.is_built_in() && !self.files.is_sealed() && self.path.is_dir()
    }

    /// Whether the file is outside the folder that a packed game is confined to.
    pub fn is_out_of_bounds(&self) -> bool {
        !self.is_built_in() && self.files.is_outside_root(&self.file().path)
    }

    /// Whether both locations are one file, even under different names or through a hard link.
    pub fn is_same_file(&self, other: &Self) -> bool {
        let on_disk = |it: &Self| Some(it.file().path).filter(|path| !it.is_built_in() && path.is_file());
        self == other
            || on_disk(self).zip(on_disk(other)).is_some_and(|(a, b)| same_file::is_same_file(a, b).unwrap_or(false))
    }

    /// The relative path by which a scene at `path` would refer to this file. Neither file has to exist.
    pub fn name_from(&self, path: &Path) -> String {
        if self.is_built_in() {
            return self.label();
        }
        let absolute = |folder: &Path| {
            let real = || folder.canonicalize().or_else(|_| std::path::absolute(folder)).ok();
            normalise_path(&(!self.files.is_sealed()).then(real).flatten().unwrap_or(folder.into()))
        };
        let own = absolute(folder_of(&self.path)).join(self.file_name());
        pathdiff::diff_paths(&own, absolute(folder_of(path))).unwrap_or(own).to_string_lossy().replace('\\', "/")
    }

    /// The name that messages show for this file.
    pub fn label(&self) -> String {
        match self.mount {
            Mount::Disk => self.path.display().to_string(),
            Mount::BuiltIn => format!("scenes/{}", self.path.display()),
        }
    }

    /// Reads the file, if it has at most `max_bytes`. The error is a clause for a message, such as "there is no such
    /// file".
    pub fn bytes(&self, max_bytes: u64) -> Result<Vec<u8>, String> {
        let path = self.file().path;
        for log in self.logs.iter().filter_map(Weak::upgrade) {
            log.lock().unwrap_or_else(PoisonError::into_inner).insert((self.mount, path.clone()));
        }
        let too_large = || format!("it is larger than the limit of {} MiB", max_bytes >> 20);
        if self.is_built_in() {
            return self.files.read_built_in(&path).map(Vec::from).ok_or("it is not built in".into());
        } else if self.files.is_outside_root(&path) {
            return Err("it is outside the game's folder".into());
        } else if self.is_folder() {
            return Err("it is a folder, not a file".into());
        }
        if let Some(bytes) = self.files.in_memory().get(&normalise_path(&path)) {
            return (bytes.len() as u64 <= max_bytes).then(|| bytes.clone()).ok_or_else(too_large);
        }
        if self.files.is_sealed() {
            return Err("it is not built in, and did not come with the level".into());
        }
        let mut bytes = Vec::new();
        match std::fs::File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes)) {
            Ok(size) if size as u64 > max_bytes => Err(too_large()),
            Ok(_) => Ok(bytes),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
                Err("there is no such file".into())
            }
            Err(error) => Err(error.to_string()),
        }
    }

    /// Reads the file as text. The error is a clause for a message.
    pub fn text(&self) -> Result<String, String> {
        crate::text::decode(&self.bytes(MAX_TEXT_BYTES)?)
    }

    /// The names of everything in this file's folder. The set is empty for a built-in file.
    pub fn sibling_names(&self) -> BTreeSet<String> {
        if self.is_built_in() {
            return BTreeSet::new();
        }
        let path = &self.path;
        let listed = Some(folder_of(path))
            .filter(|folder| !self.files.is_sealed() && !self.files.is_outside_root(folder))
            .and_then(|folder| folder.read_dir().ok());
        let in_memory: Vec<_> =
            self.files.in_memory().keys().filter(|it| it.parent() == normalise_path(path).parent()).cloned().collect();
        let paths = listed.into_iter().flatten().flatten().map(|entry| entry.path()).chain(in_memory);
        paths.map(|path| self.with_path(path).file_name()).collect()
    }

    /// The path as the disk spells it, if that differs from this one only in letter case. Windows and macOS take
    /// either spelling, but Linux and web servers do not.
    pub fn differently_cased(&self) -> Option<PathBuf> {
        let (path, mut spelled) = (self.file().path, PathBuf::new());
        for component in path.components() {
            spelled.push(component);
            let Component::Normal(name) = component else { continue };
            let (name, names) = (name.to_string_lossy(), self.with_path(spelled.clone()).sibling_names());
            if !names.contains(name.as_ref())
                && let Some(real) = names.iter().find(|it| it.to_lowercase() == name.to_lowercase())
            {
                spelled.set_file_name(real);
            }
        }
        Some(spelled).filter(|spelled| *spelled != path && self.with_path(spelled.clone()).exists())
    }

    /// A hint for a path that names no file, such as a similar name in the same folder.
    pub fn suggested_fix(&self) -> Option<String> {
        if self.label().contains(char::is_control) {
            return Some("inside double quotes, a \\ starts an escape, so write the path with /".into());
        }
        let names = Some(self).filter(|it| !it.exists())?.sibling_names();
        if let Some(real) = self.differently_cased() {
            return Some(format!("did you mean `{}`, in that letter case?", normalise_path(&real).display()));
        }
        let closest = closest_match(&self.file_name(), names.iter().map(String::as_str))?;
        Some(format!("did you mean `{}`?", self.path().with_file_name(closest).display()))
    }
}

/// The choice that is most similar to `word` by Jaro-Winkler similarity, if any is close enough to be a typo of it.
pub fn closest_match<'a>(word: &str, choices: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(100).collect::<String>().to_lowercase();
    let scored = choices.map(|choice| (strsim::jaro_winkler(&word, &choice.to_lowercase()), choice));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, choice)| choice)
}
