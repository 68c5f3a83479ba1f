//! Keeps a draft in sync with its files, without losing changes on either side.

use std::path::Path;

use surefoot_engine::PLAYER;
use surefoot_engine::scene::Scene;
use surefoot_files::Location;
use surefoot_maps::is_map;
use surefoot_modes::LOADER;
use surefoot_schema::{SceneError, Source, edit};
use toml_edit::DocumentMut;

use super::{Draft, ExternalChange, TuningTarget, tuning_of};
use crate::editor::file::SaveError;
use crate::editor::relocate::relocate;
use crate::editor::{file, tuning};

/// Reads the tuning file that the player of `source` names, if there is one.
pub(super) fn shared_file(source: &Source) -> Option<Source> {
    let document = edit::parse(&source.text).ok()?;
    Source::read(source.location.sibling(document.get(PLAYER)?.get("tuning")?.as_str()?)).ok()
}

impl Draft {
    /// The draft's own scene file, then its tuning file and the scenes that it extends.
    fn sources(&self) -> impl Iterator<Item = &Source> {
        [&self.file].into_iter().chain(&self.shared).chain(&*self.written.bases)
    }

    /// A value for each file that changes when the file does: `text` for scenes and tuning, and a stamp for maps,
    /// images and music.
    fn fingerprints(&self, text: fn(&Source) -> Option<String>) -> Vec<Option<String>> {
        let texts = self.sources().map(|it| if is_map(&it.location) { file::stamp(&it.location) } else { text(it) });
        let others = self.written.files.iter().filter(|other| self.sources().all(|it| it.location != **other));
        texts.chain(others.map(file::stamp)).collect()
    }

    pub(super) fn fingerprints_as_read(&self) -> Vec<Option<String>> {
        self.fingerprints(|file| Some(file.text.clone()))
    }

    /// Loads another program's changes, unless they are invalid or would discard unsaved edits. A change counts only
    /// when two calls in a row have seen it.
    pub fn watch(&mut self) {
        let now = self.fingerprints(file::on_disk);
        let is_steady = self.pending_change.replace(now.clone()).is_some_and(|before| before == now);
        if now == self.seen || !is_steady {
            return;
        }
        let is_scene_changed =
            if is_map(self.location()) { now[0] != self.seen[0] } else { now[0].as_ref() != Some(&self.file.text) };
        // Some editors empty a file before they write it.
        let is_emptied = |(file, now): &(&Source, &Option<String>)| {
            now.as_ref().is_some_and(|now| now.trim().is_empty() && *now != file.text)
        };
        let emptied = self.sources().zip(&now).find(is_emptied).map(|(file, _)| file.location.label());
        self.seen = now;
        match (emptied, self.has_edits(), is_scene_changed) {
            (Some(file), ..) => {
                self.external_change = Some(ExternalChange::Broken(SceneError::plain(format!("{file} is empty"))))
            }
            (_, true, true) => self.external_change = Some(ExternalChange::Conflict),
            (_, true, false) => {
                self.external_change = self.read(self.scene.source.text.clone()).err().map(ExternalChange::Broken);
                if self.external_change.is_none() {
                    self.note_external_changes(&self.file.clone());
                    self.shared = shared_file(&self.file);
                }
            }
            (_, false, _) => self.reload(),
        }
    }

    /// Records which files have changed externally. Call it before the files of `scene` replace the known ones.
    fn note_external_changes(&mut self, scene: &Source) {
        let pairs = [(Some(&self.file), Some(scene.clone())), (self.shared.as_ref(), shared_file(scene))];
        let changed =
            pairs.into_iter().filter_map(|(known, now)| known.zip(now)).filter(|(known, now)| known.text != now.text);
        let changed: Vec<_> = changed.map(|(_, now)| now.location).collect();
        if !changed.is_empty() {
            self.externally_changed.extend(changed);
            self.changes_applied = self.externally_changed.len();
        }
    }

    /// Reads the files again. `undo` restores any edits that this discards.
    pub fn reload(&mut self) {
        match LOADER.load(self.location().clone()).and_then(Scene::reject_if_blank) {
            Ok(written) => {
                self.push_undo_step();
                self.note_external_changes(&written.source);
                self.adopt(written);
            }
            Err(error) => self.external_change = Some(ExternalChange::Broken(error)),
        }
    }

    /// Treats `written` as the scene that is on disk.
    fn adopt(&mut self, written: Scene) {
        (self.file, self.shared, self.external_change) =
            (Source::clone(&written.source), shared_file(&written.source), None);
        self.apply_parsed(written);
        self.seen = self.fingerprints_as_read();
    }

    /// Whether writing `known` would lose another program's change, even one that was loaded and then undone.
    fn would_lose_change(&self, known: &Source) -> bool {
        self.externally_changed[self.changes_applied..].contains(&known.location)
            || (known.location.exists() && file::on_disk(known).as_ref() != Some(&known.text))
    }

    /// Saves the scene and its changed tuning. Returns the files that were written.
    pub fn save(&mut self, overwrite: bool) -> Result<Vec<String>, SaveError> {
        let (live, mut document) = (self.tuning(), edit::parse(&self.scene.source.text)?);
        let shared = self.shared.as_ref().filter(|_| self.tuning_target == TuningTarget::Shared);
        let mut shared = shared.map(|file| edit::parse(&file.text).map(|document| (file, document))).transpose()?;
        // A scene that extends another may have no player table yet.
        if !self.unsaved_tuning().is_empty() {
            document.entry(PLAYER).or_insert_with(toml_edit::table);
        }
        for player in edit::tables(&mut document, PLAYER) {
            for key in self.unsaved_tuning() {
                match &mut shared {
                    Some((_, shared)) if !tuning::is_set(player, key) => {
                        tuning::write(shared.as_table_mut(), key, &live)
                    }
                    _ => tuning::write(player, key, &live),
                }
            }
        }
        let texts = shared.into_iter().chain([(&self.file, document)]).map(|(file, new)| (file, new.to_string()));
        let writes: Vec<_> = texts.filter(|(file, text)| *text != file.text || !file.location.exists()).collect();
        // Both files are checked before either is written.
        let files = || writes.iter().map(|(file, _)| *file);
        if let Some(file) = files().find(|file| !file::is_writable(&file.location)) {
            return Err(SaveError::NoFile(file.location.label()));
        }
        let changed: Vec<_> = files()
            .filter(|file| !overwrite && self.would_lose_change(file))
            .map(|file| file.location.label())
            .collect();
        if !changed.is_empty() {
            return Err(SaveError::Changed(changed));
        }
        writes.iter().try_for_each(|(file, text)| file::write(&file.location, text, true))?;
        let written = files().map(|file| file.location.label()).collect();
        (self.saved_tuning, self.changes_applied) = (live, self.externally_changed.len());
        self.adopt(LOADER.load(self.location().clone())?);
        Ok(written)
    }

    /// Writes a new scene, which the draft then belongs to. Returns the files that were written.
    pub fn save_as(&mut self, path: &Path, overwrite: bool) -> Result<Vec<String>, SaveError> {
        if path.exists() && !overwrite {
            return Err(SaveError::Exists(path.to_owned()));
        }
        let mut document = edit::parse(&self.scene.source.text)?;
        if is_map(self.location()) && !self.has_edits() {
            // The new scene extends the map, so that later changes to the map still reach it.
            document = toml_edit::Table::from_iter([("extends", self.location().file_name())]).into();
        }
        let (from, to) = (self.location().clone(), self.location().files().on_disk(path));
        let moved =
            move_text(document.clone(), &from, &self.written, &to).and_then(|source| Ok(LOADER.parse(&source)?));
        let written = match moved {
            Err(SaveError::Scene(error)) => {
                return Err(self
                    .write_unchecked(document, &to, overwrite)
                    .err()
                    .unwrap_or(SaveError::SavedButInvalid(path.into(), error)));
            }
            other => other?,
        };
        file::write(&written.source.location, &written.source.text, overwrite)?;
        for version in self.undo_stack.iter_mut().chain(&mut self.redo_stack) {
            let mut document = edit::parse(&version.text)?;
            relocate(&mut document, &from, &to)?;
            version.text = document.to_string();
        }
        self.adopt(written);
        // The tuning goes into the new scene, so that an external change to the shared file is not overwritten.
        if self.shared.as_ref().is_some_and(|shared| self.would_lose_change(shared)) {
            self.tuning_target = TuningTarget::Scene;
        }
        let mut files = self.save(false)?;
        files.push(path.display().to_string());
        files.dedup();
        Ok(files)
    }

    /// Writes the text and the live tuning without loading them, to save the work when a file that it needs is missing.
    fn write_unchecked(&self, mut document: DocumentMut, to: &Location, overwrite: bool) -> Result<(), SaveError> {
        relocate(&mut document, self.location(), to)?;
        write_tuning(&mut document, &Default::default(), &self.tuning());
        file::write(to, &document.to_string(), overwrite)
    }
}

fn write_tuning(
    document: &mut DocumentMut,
    from_files: &surefoot_controller::Tuning,
    live: &surefoot_controller::Tuning,
) {
    let keys = tuning::differences(from_files, live);
    if !keys.is_empty() {
        document.entry(PLAYER).or_insert_with(toml_edit::table);
    }
    for player in edit::tables(document, PLAYER) {
        keys.iter().for_each(|key| tuning::write(player, key, live));
    }
}

/// Rewrites `document`, whose paths are relative to `from`, so that it plays like `scene` when saved at `to`. Only
/// tuning that differs from its files is written into it.
pub(crate) fn move_text(
    mut document: DocumentMut,
    from: &Location,
    scene: &Scene,
    to: &Location,
) -> Result<Source, SaveError> {
    relocate(&mut document, from, to)?;
    let source = |document: &DocumentMut| Source { location: to.clone(), text: document.to_string() };
    if let Some(live) = &scene.player {
        let from_files = tuning_of(&LOADER.parse(&source(&document))?);
        write_tuning(&mut document, &from_files, &live.tuning);
    }
    Ok(source(&document))
}
