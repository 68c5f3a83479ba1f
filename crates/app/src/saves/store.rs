//! One save file. It is versioned, written atomically, and never overwritten unless it could be read.

use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use surefoot_draw::{Language, tr};

use crate::platform;

/// The version of the save format. A file with a higher one is left untouched.
const FORMAT: u64 = 1;

/// A saved value, which another window may change too.
pub(crate) trait Saved: Clone + Default + Serialize + DeserializeOwned {
    /// Whether the JSON is indented, because a person may want to read it.
    const IS_PRETTY_PRINTED: bool = true;

    /// A three-way merge: applies to `self` the changes that led from `base` to `ours`.
    fn merge(&mut self, base: &Self, ours: &Self);
}

pub(crate) struct Store<T> {
    value: T,
    /// What the file held when it was last read or written.
    base: T,
    /// The file to save to, or `None` if there is nowhere safe to write.
    path: Option<PathBuf>,
    /// Whether the file holds `value`, as far as this program knows.
    is_saved: bool,
    pub(super) notice: Option<String>,
}

/// Reads a save file. Returns `Ok(None)` if there is no file yet.
fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, &'static str> {
    let bytes = match platform::read_save(path) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        Err(_) => return Err("cannot be read"),
    };
    let text = surefoot_files::text::decode(&bytes).map_err(|_| "is damaged")?;
    let value: Value = serde_json::from_str(&text).map_err(|_| "is damaged")?;
    match value["format"].as_u64() {
        Some(FORMAT) => serde_json::from_value(value).map(Some).map_err(|_| "is damaged"),
        Some(format) if format > FORMAT => Err("is from a newer Surefoot"),
        _ => Err("is damaged"),
    }
}

fn write<S: Saved>(path: &Path, value: &S) -> io::Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        format: u64,
        #[serde(flatten)]
        value: &'a T,
    }
    let to_text = if S::IS_PRETTY_PRINTED { serde_json::to_string_pretty } else { serde_json::to_string };
    platform::write_save(path, &to_text(&Versioned { format: FORMAT, value })?)
}

impl<T: Saved> Store<T> {
    /// Opens `name.json` in `folder`. If that is unusable it is left as it is, and a spare beside it is used.
    pub(super) fn open(folder: Option<&Path>, name: &str) -> Self {
        let mut store = Self { value: T::default(), base: T::default(), path: None, is_saved: true, notice: None };
        let files = [format!("{name}.json"), format!("{name}.spare-{FORMAT}.json")];
        for path in folder.into_iter().flat_map(|folder| files.iter().map(|file| folder.join(file))) {
            match read(&path) {
                Ok(value) => {
                    let value: T = value.unwrap_or_default();
                    return Self { base: value.clone(), value, path: Some(path), ..store };
                }
                Err(error) => {
                    _ = store.notice.get_or_insert(tr!(
                        Language::default(),
                        "{file} {problem}. It is kept as it is, and not used.",
                        file = path.display(),
                        problem = error
                    ))
                }
            }
        }
        store
    }

    /// Takes in what another window has saved. Returns why the file cannot be used, if it cannot.
    pub fn refresh(&mut self) -> Result<(), &'static str> {
        if let Some(latest) = self.path.as_deref().map_or(Err(""), read::<T>)? {
            let ours = std::mem::replace(&mut self.value, latest.clone());
            self.value.merge(&std::mem::replace(&mut self.base, latest), &ours);
        }
        Ok(())
    }

    /// Changes the value and saves it. If saving fails, the change still holds until the game is closed.
    pub fn change<R>(&mut self, change: impl FnOnce(&mut T) -> R) -> R {
        let (lock, latest) = (self.path.as_deref().map(platform::lock_save), self.refresh());
        let result = change(&mut self.value);
        let saved = match (self.path.as_deref().zip(lock), latest) {
            (Some((path, lock)), Ok(())) => lock.and_then(|_held| write(path, &self.value)),
            (Some(_), Err(error)) => Err(io::Error::other(format!("the file {error}"))),
            (None, _) => Err(io::Error::other("there is no file that is safe to write")),
        };
        if saved.is_ok() {
            self.base = self.value.clone();
        }
        if let (Err(error), true) = (&saved, self.is_saved) {
            self.notice = Some(tr!(
                Language::default(),
                "Could not save ({cause}). Changes last until the game is closed.",
                cause = error
            ));
        }
        self.is_saved = saved.is_ok();
        result
    }
}

impl<T> Deref for Store<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
