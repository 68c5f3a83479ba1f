//! A draft as text, for a browser to keep across a reload.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Draft, files::write_tuning, tuning_of};
use crate::keys::location::in_memory;
use crate::keys::{Location, Source, edit};
use crate::scene::Scene;

#[derive(Serialize, Deserialize)]
struct Keepsake {
    path: PathBuf,
    is_built_in: bool,
    /// With the edits, and then with the live tuning written in too.
    text: String,
    tuned: String,
    /// The text files that were dropped on the page.
    dropped: BTreeMap<PathBuf, String>,
}

impl Draft {
    /// `None` if there is nothing to lose.
    pub fn keepsake(&self) -> Option<String> {
        let (text, location) = (Some(&self.scene.source.text).filter(|_| self.is_unsaved())?.clone(), self.location());
        let mut tuned = edit::parse(&text).ok()?;
        write_tuning(&mut tuned, &tuning_of(&self.written), &self.tuning());
        let dropped = in_memory()
            .iter()
            .filter_map(|(path, bytes)| Some((path.clone(), str::from_utf8(bytes).ok()?.into())))
            .collect();
        let is_built_in = matches!(location, Location::BuiltIn(_));
        serde_json::to_string(&Keepsake {
            path: location.path().into(),
            is_built_in,
            text,
            tuned: tuned.to_string(),
            dropped,
        })
        .ok()
    }

    /// Its changes are one step to undo.
    pub fn from_keepsake(keepsake: &str) -> Option<Self> {
        let Keepsake { path, is_built_in, text, tuned, dropped } = serde_json::from_str(keepsake).ok()?;
        in_memory().extend(dropped.into_iter().map(|(path, text)| (path, text.into())));
        let location = if is_built_in { Location::BuiltIn(path) } else { Location::Disk(path) };
        let mut draft = Self::new(Scene::load(location.clone()).ok()?.into());
        draft.remember();
        draft
            .read(text)
            .and_then(|()| draft.retune(tuning_of(&Scene::parse(&Source { location, text: tuned })?)))
            .ok()?;
        Some(draft)
    }
}
