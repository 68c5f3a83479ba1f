//! Finds a scene's files, on disk or built in, and decodes their text.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::SceneError;
use super::limits::FILE_BYTES;
use crate::embedded::SCENES;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Disk(PathBuf),
    /// A path within the built-in `scenes/`.
    BuiltIn(PathBuf),
}

/// The files that stand in for a disk in a browser.
pub(crate) fn in_memory() -> MutexGuard<'static, BTreeMap<PathBuf, Vec<u8>>> {
    static FILES: Mutex<BTreeMap<PathBuf, Vec<u8>>> = Mutex::new(BTreeMap::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_in_memory(path: &Path) -> bool {
    in_memory().contains_key(path)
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

    /// The file that this one refers to as `relative`.
    pub fn sibling(&self, relative: &str) -> Self {
        let join = |path: &Path| path.parent().unwrap_or(Path::new("")).join(relative.replace('\\', "/"));
        match self {
            Self::Disk(path) => Self::Disk(join(path)),
            Self::BuiltIn(path) => {
                let mut plain = PathBuf::new();
                for component in join(path).components() {
                    match component {
                        Component::ParentDir => _ = plain.pop(),
                        Component::CurDir => {}
                        other => plain.push(other),
                    }
                }
                Self::BuiltIn(plain)
            }
        }
    }

    pub fn exists(&self) -> bool {
        match self {
            Self::Disk(path) => is_in_memory(path) || path.exists(),
            Self::BuiltIn(path) => SCENES.get_file(path).is_some(),
        }
    }

    /// Under whatever names.
    pub fn is_same_file(&self, other: &Self) -> bool {
        let real = |it: &Self| if let Self::Disk(path) = it { path.canonicalize().ok() } else { None };
        self == other || real(self).is_some_and(|own| Some(own) == real(other))
    }

    /// What a scene at `path` would call it.
    pub fn name_from(&self, path: &Path) -> String {
        let Self::Disk(own) = self else { return self.label() };
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let own = own.canonicalize().unwrap_or(own.clone());
        folder
            .canonicalize()
            .ok()
            .and_then(|folder| pathdiff::diff_paths(&own, folder))
            .unwrap_or(own)
            .to_string_lossy()
            .replace('\\', "/")
    }

    pub fn label(&self) -> String {
        match self {
            Self::Disk(path) => path.display().to_string(),
            Self::BuiltIn(path) => format!("scenes/{}", path.display()),
        }
    }

    pub fn stem(&self) -> String {
        let (Self::Disk(path) | Self::BuiltIn(path)) = self;
        path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file's bytes, or the reason in words.
    pub fn bytes(&self, most: u64) -> Result<Vec<u8>, String> {
        let too_large = || format!("it is larger than the limit of {} MiB", most >> 20);
        let path = match self {
            Self::BuiltIn(path) => {
                return SCENES.get_file(path).map(|file| file.contents().to_vec()).ok_or("it is not built in".into());
            }
            Self::Disk(path) if is_in_memory(path) => {
                return Some(in_memory()[path].clone())
                    .filter(|bytes| bytes.len() as u64 <= most)
                    .ok_or_else(too_large);
            }
            Self::Disk(path) if path.is_dir() => return Err("it is a folder, not a file".into()),
            Self::Disk(path) => path,
        };
        let mut bytes = Vec::new();
        match std::fs::File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)) {
            Ok(size) if size as u64 > most => Err(too_large()),
            Ok(_) => Ok(bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => Err("there is no such file".into()),
            Err(error) => Err(error.to_string()),
        }
    }

    /// The file's text, or the reason in words.
    pub fn text(&self) -> Result<String, String> {
        decode(&self.bytes(FILE_BYTES)?)
    }

    /// A guess at what a path that leads nowhere was meant to be.
    pub fn likely_mend(&self) -> Option<String> {
        let Self::Disk(path) = self else { return None };
        if path.to_string_lossy().contains(char::is_control) {
            return Some("between double quotes a \\ starts an escape, so write the path with /".into());
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut names: Vec<String> = std::fs::read_dir(folder)
            .ok()?
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        let nearest = super::error::nearest(&path.file_name()?.to_string_lossy(), names.iter().map(String::as_str))?;
        (!path.exists()).then(|| format!("did you mean `{}`?", path.with_file_name(nearest).display()))
    }
}

/// The text of one file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    pub location: Location,
    pub text: String,
}

impl Source {
    pub fn read(location: Location) -> Result<Self, SceneError> {
        match location.text() {
            Ok(text) => Ok(Self { location, text }),
            Err(cause) => {
                let mend =
                    location.likely_mend().unwrap_or_else(|| "check the path, and that the file is TOML text".into());
                Err(SceneError::plain(format!("cannot read {}: {cause}", location.label())).help(mend))
            }
        }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.text.as_bytes()[..offset.min(self.text.len())].iter().filter(|byte| **byte == b'\n').count() + 1
    }
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and any line ending.
fn decode(bytes: &[u8]) -> Result<String, String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks::<2>();
        let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
        text.ok().filter(|_| odd.is_empty()).ok_or_else(|| "it starts as UTF-16 text but is damaged".to_owned())
    };
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err("it is UTF-32 text; save it as UTF-8".into()),
        [0xff, 0xfe, ..] | [1..=127, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=127, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let line = bytes[..error.utf8_error().valid_up_to()].iter().filter(|byte| **byte == b'\n').count() + 1;
            format!("line {line} is not UTF-8 text; save the file as UTF-8")
        })?,
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
