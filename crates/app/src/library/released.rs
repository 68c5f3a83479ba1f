//! Moves the one draft that the first release kept in a browser into the library.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use surefoot_modes::LOADER;
use surefoot_schema::{Read, SceneError, Source};

use super::bundle::Contents;
use super::{Bundle, Library};
use crate::platform;

#[derive(Deserialize)]
struct ReleasedDraft {
    path: PathBuf,
    is_built_in: bool,
    /// The scene's text, with the edits and the live tuning.
    tuned: String,
    /// The text files that had been dropped on the page.
    dropped: BTreeMap<PathBuf, String>,
}

impl Library {
    /// The draft is removed only once the library holds it.
    pub(super) fn adopt_released_draft(&mut self, file: &Path) -> Read<()> {
        let stored = platform::read_save(file).unwrap_or_default();
        let Ok(ReleasedDraft { path, is_built_in, tuned, dropped }) = serde_json::from_slice(&stored) else {
            return Ok(());
        };
        let files = self.files.sealed(dropped.iter().map(|(path, text)| (path.clone(), text.clone().into())).collect());
        let location = if is_built_in { files.built_in(path) } else { files.on_disk(path) };
        let source = Source { location, text: tuned };
        let (name, level) = match LOADER.parse(&source).and_then(|scene| Ok((Bundle::of(&scene)?, scene.name))) {
            Ok((level, name)) => (name, level),
            // It may need a recording that was never kept. Its text can still be exported.
            Err(_) => {
                let mut level = Bundle::of_text(&format!("{}.toml", source.location.stem()), source.text);
                for (path, text) in dropped {
                    level.files.entry(path.to_string_lossy().into()).or_insert(Contents::Text(text));
                }
                (source.location.stem(), level)
            }
        };
        self.add(&name, level)?;
        platform::remove_save(file).map_err(|error| SceneError::plain(error.to_string()))
    }
}
