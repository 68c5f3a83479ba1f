//! A level together with every file that it needs, apart from the built-in ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot_engine::PLAYER;
use surefoot_engine::scene::characters::CharacterKeys;
use surefoot_engine::scene::{Scene, SceneKeys};
use surefoot_files::{FileSystem, Location, normalise_path};
use surefoot_modes::LOADER;
use surefoot_schema::{Read, SceneError, Source, edit};

use crate::editor::move_text;

/// A file as it is stored in JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Contents {
    Text(String),
    Binary { base64: String },
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes)
            .map_or_else(|it| Self::Binary { base64: BASE64_STANDARD.encode(it.as_bytes()) }, Self::Text)
    }
}

impl Contents {
    pub fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.clone().into(),
            Self::Binary { base64 } => BASE64_STANDARD.decode(base64).unwrap_or_default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bundle {
    /// Which of the files is the level.
    pub(super) path: String,
    pub(super) files: BTreeMap<String, Contents>,
}

/// The text of `scene` with its live tuning written in, and with no `next`, as a TOML file in the scene's own folder.
pub(super) fn standalone_text(scene: &Scene) -> Read<Source> {
    let (from, mut document) = (&scene.source.location, edit::parse(&scene.source.text)?);
    let name = format!("{}.toml", from.stem());
    let to = if from.is_built_in() { from.files().sealed(BTreeMap::new()).on_disk(name) } else { from.sibling(&name) };
    document.remove(SceneKeys::next.name);
    edit::tables(&mut document, PLAYER).into_iter().for_each(|player| _ = player.remove(CharacterKeys::tuning.name));
    move_text(document, from, scene, &to).map_err(|error| SceneError::plain(error.to_string()))
}

/// The files that `level` and the rooms behind its doors read.
fn files_of(level: &Source) -> Read<BTreeSet<Location>> {
    let (mut files, mut waiting) = (BTreeSet::from([level.location.normalised()]), vec![LOADER.parse(level)?]);
    let mut rooms = files.clone();
    while let Some(scene) = waiting.pop() {
        files.extend(scene.files_read().iter().map(Location::normalised).filter(|it| !it.is_built_in() && it.exists()));
        for room in scene.scripts.exits().filter(|room| !room.is_built_in() && rooms.insert(room.normalised())) {
            // A room that does not load is still the user's work.
            files.extend(room.exists().then(|| room.normalised()));
            waiting.extend(LOADER.load(room.normalised()));
        }
    }
    Ok(files)
}

impl Bundle {
    pub(super) fn of_text(path: &str, text: String) -> Self {
        Self { path: path.into(), files: [(path.into(), Contents::Text(text))].into() }
    }

    pub fn of(scene: &Scene) -> Read<Self> {
        let level = standalone_text(scene)?;
        let whole_path = |file: &Location| {
            let absolute = std::path::absolute(file.path()).ok().filter(|_| !file.files().is_sealed());
            normalise_path(absolute.as_deref().unwrap_or(file.path()))
        };
        let files = BTreeMap::from_iter(files_of(&level)?.into_iter().map(|file| (whole_path(&file), file)));
        let own = whole_path(&level.location);
        let root = own.ancestors().skip(1).find(|folder| files.keys().all(|path| path.starts_with(folder)));
        let name = |path: &Path| {
            path.strip_prefix(root.unwrap_or(Path::new(""))).unwrap_or(path).to_string_lossy().replace('\\', "/")
        };
        let mut bundle = Self::of_text(&name(&own), level.text);
        for (path, file) in files.iter().filter(|(path, _)| **path != own) {
            let unreadable = |cause| SceneError::plain(format!("cannot read {}: {cause}", file.label()));
            bundle.files.insert(name(path), file.bytes(u64::MAX - 1).map_err(unreadable)?.into());
        }
        Ok(bundle)
    }

    /// Loads the level in a file system of its own, which has nothing else but the built-in files of `files`.
    pub fn open(&self, files: &FileSystem) -> Read<Scene> {
        let own = self.files.iter().map(|(path, it)| (normalise_path(&PathBuf::from(path)), it.bytes()));
        LOADER.load(files.sealed(own.collect()).on_disk(&self.path))
    }

    pub(super) fn rename(&mut self, name: &str) -> Read<()> {
        let text = self.files.get(&self.path).map(Contents::bytes).unwrap_or_default();
        let mut document = edit::parse(&String::from_utf8_lossy(&text))?;
        edit::set(document.as_table_mut(), SceneKeys::name.name, name);
        self.files.insert(self.path.clone(), Contents::Text(document.to_string()));
        Ok(())
    }
}
