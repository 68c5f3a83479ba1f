//! Serializes a draft, so that a browser can keep it across a reload.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use surefoot_files::FileSystem;
use surefoot_modes::LOADER;
use surefoot_schema::{Source, edit};

use super::files::write_tuning;
use super::{Draft, tuning_of};

/// The stored form of a draft. Browsers hold it under these field names.
#[derive(Serialize, Deserialize)]
struct Autosave {
    path: PathBuf,
    is_built_in: bool,
    /// The scene's text, with the edits.
    text: String,
    /// The same text, with the live tuning written into it.
    tuned: String,
    /// The text files that were dropped on the page.
    dropped: BTreeMap<PathBuf, String>,
}

impl Draft {
    /// Serializes the draft. Returns `None` if it has no unsaved changes.
    pub fn to_autosave(&self) -> Option<String> {
        let (text, location) = (Some(&self.scene.source.text).filter(|_| self.is_unsaved())?.clone(), self.location());
        let mut tuned = edit::parse(&text).ok()?;
        write_tuning(&mut tuned, &tuning_of(&self.written), &self.tuning());
        let dropped = location
            .files()
            .in_memory()
            .iter()
            .filter(|(_, bytes)| !bytes.is_empty())
            .filter_map(|(path, bytes)| Some((path.clone(), str::from_utf8(bytes).ok()?.into())))
            .collect();
        let is_built_in = location.is_built_in();
        serde_json::to_string(&Autosave {
            path: location.path().into(),
            is_built_in,
            text,
            tuned: tuned.to_string(),
            dropped,
        })
        .ok()
    }

    /// Restores a draft, with all of its changes as one undo step.
    pub fn from_autosave(files: &FileSystem, autosave: &str) -> Option<Self> {
        let Autosave { path, is_built_in, text, tuned, dropped } = serde_json::from_str(autosave).ok()?;
        files.in_memory().extend(dropped.into_iter().map(|(path, text)| (path, text.into())));
        let location = if is_built_in { files.built_in(path) } else { files.on_disk(path) };
        let mut draft = Self::new(LOADER.load(location.clone()).ok()?.into());
        draft.push_undo_step();
        draft
            .read(text)
            .and_then(|()| draft.retune(tuning_of(&LOADER.parse(&Source { location, text: tuned })?)))
            .ok()?;
        Some(draft)
    }
}
