//! The user's own levels, which the window shows as My levels. Each is stored by itself, after every change.

mod bundle;
mod link;
mod record;
mod released;
#[cfg(test)]
mod tests;
mod transfer;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

pub(crate) use bundle::Bundle;
pub(crate) use link::Link;
pub(crate) use record::Record;
use surefoot_engine::scene::Scene;
use surefoot_files::{FileSystem, Location, normalise_path};
use surefoot_modes::LOADER;
use surefoot_schema::{Read, SceneError};
pub(crate) use transfer::level_among;

use crate::editor::{Draft, LibraryEntry};
use crate::platform;
use crate::saves::GhostTrack;

const NEW_LEVEL: &str = include_str!("new-level.toml");

/// A level's id, with its record or else the reason that this cannot be read.
pub(crate) type Listed = (String, Result<Record, String>);

pub(crate) struct Library {
    /// The folder of the game's other saves, if there is one.
    saves: Option<PathBuf>,
    files: FileSystem,
    /// Each record as this window last read or wrote it.
    known: BTreeMap<String, Record>,
    /// The id and the first room of the level that was opened last.
    opened: Option<(String, Location)>,
    /// The files and the ghost of the link that was opened last.
    visited: Option<(FileSystem, Option<GhostTrack>)>,
    /// The scene that could not be stored, and why.
    failure: Option<(Weak<Scene>, String)>,
    pub notices: Vec<String>,
}

fn not_stored(error: io::Error) -> SceneError {
    SceneError::plain(error.to_string())
}

impl Library {
    pub fn new(saves: Option<PathBuf>, files: FileSystem) -> Self {
        let (known, opened, visited, failure, notices) = Default::default();
        Self { saves, files, known, opened, visited, failure, notices }
    }

    fn folder(&self) -> Read<PathBuf> {
        self.saves.as_ref().map(|it| it.join("my-levels")).ok_or(SceneError::plain("there is no folder to save in"))
    }

    fn path(&self, id: &str) -> Read<PathBuf> {
        Ok(self.folder()?.join(format!("{id}.json")))
    }

    /// Every level, starting with the one that was changed last.
    pub fn list(&mut self) -> Vec<Listed> {
        if let Some(Err(error)) = self.saves.clone().map(|saves| self.adopt_released_draft(&saves.join("draft.json"))) {
            self.notices
                .push(format!("Your draft from before is safe, but cannot be listed yet: {}.", error.message()));
        }
        let paths = self.folder().map(|folder| platform::list_saves(&folder)).unwrap_or_default();
        let read = |path: PathBuf| {
            Some((path.file_name()?.to_str()?.strip_suffix(".json")?.to_owned(), Record::read(&path).transpose()?))
        };
        let mut all: Vec<Listed> = paths.into_iter().filter_map(read).collect();
        let changed = |(_, record): &Listed| record.as_ref().map_or(0.0, |it| it.changed);
        all.sort_by(|a, b| changed(b).total_cmp(&changed(a)));
        all
    }

    pub fn read(&self, id: &str) -> Read<Record> {
        let record = Record::read(&self.path(id)?).map_err(|cause| SceneError::plain(format!("that level {cause}")))?;
        record.ok_or(
            SceneError::plain("That level is not in My levels here")
                .help("if it is a friend's, ask them to press Copy link and send you that"),
        )
    }

    /// Stores a new level, and returns its id.
    pub fn add(&mut self, name: &str, level: Bundle) -> Read<String> {
        let record = Record::new(name, level);
        for id in ((record.changed * 1e3) as u64..).map(|number| format!("{number:x}")) {
            let path = self.path(&id)?;
            let _lock = platform::lock_save(&path).map_err(not_stored)?;
            if Record::read(&path) == Ok(None) {
                record.write(&path).map_err(not_stored)?;
                self.known.insert(id.clone(), record);
                return Ok(id);
            }
        }
        unreachable!("the numbers do not end")
    }

    /// The first of `name`, "`name` 2" and so on that no level has.
    fn free_name(&mut self, name: &str) -> String {
        let taken = Vec::from_iter(self.list().into_iter().filter_map(|(_, record)| Some(record.ok()?.name)));
        let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        names.find(|name| !taken.contains(name)).unwrap_or_default()
    }

    /// Adds a level under a name that no other has.
    fn add_renamed(&mut self, name: &str, mut level: Bundle) -> Read<String> {
        let name = self.free_name(name);
        level.rename(&name)?;
        self.add(&name, level)
    }

    /// A draft of a new level. It is stored like any other draft, so it can be edited even if storage is full.
    pub fn new_level(&mut self) -> Read<Draft> {
        let mut level = Bundle::of_text("level.toml", NEW_LEVEL.into());
        level.rename(&self.free_name("My level"))?;
        let mut draft = Draft::new(level.open(&self.files)?.into());
        self.store(&mut draft);
        Ok(draft)
    }

    pub fn import(&mut self, scene: &Scene) -> Read<String> {
        let level = Bundle::of(scene)?;
        level.open(&self.files).map_err(|error| error.about("the level does not work once it is moved"))?;
        self.add_renamed(&scene.name, level)
    }

    pub fn duplicate(&mut self, id: &str) -> Read<String> {
        let Record { name, level, .. } = self.read(id)?;
        self.add_renamed(&name, level)
    }

    fn change(&mut self, id: &str, change: impl FnOnce(&mut Record) -> Read<()>) -> Read<()> {
        let path = self.path(id)?;
        let (_lock, mut record) = (platform::lock_save(&path).map_err(not_stored)?, self.read(id)?);
        change(&mut record)?;
        record.write(&path).map_err(not_stored)
    }

    pub fn rename(&mut self, id: &str, name: &str) -> Read<()> {
        self.change(id, |record| {
            record.name = name.into();
            record.level.rename(name)
        })
    }

    pub fn set_deleted(&mut self, id: &str, is_deleted: bool) -> Read<()> {
        self.change(id, |record| {
            record.is_deleted = is_deleted;
            Ok(())
        })
    }

    pub fn delete_for_good(&mut self, id: &str) -> Read<()> {
        platform::remove_save(&self.path(id)?).map_err(not_stored)
    }

    pub fn open(&mut self, id: &str) -> Read<Draft> {
        let record = self.read(id)?;
        let mut draft = Draft::new(record.level.open(&self.files)?.into());
        self.opened = Some((id.into(), draft.location().clone()));
        self.known.insert(id.into(), record);
        self.follow(&mut draft);
        Ok(draft)
    }

    /// Loads the level of a link. Nothing is stored.
    pub fn visit(&mut self, Link { level, ghost }: Link) -> Read<Scene> {
        let scene = level.open(&self.files)?;
        self.visited = Some((scene.source.location.files().clone(), ghost));
        Ok(scene)
    }

    /// If `scene` came from a link, returns the ghost that the link may have had.
    pub fn link_of(&self, scene: &Scene) -> Option<Option<&GhostTrack>> {
        let (files, ghost) = self.visited.as_ref()?;
        files.is_same(scene.source.location.files()).then_some(ghost.as_ref())
    }

    /// Why the draft's last change could not be stored, if it could not.
    pub fn failure(&self, draft: &Draft) -> Option<&str> {
        self.failure.as_ref().filter(|_| draft.is_autosaved() && draft.is_unsaved()).map(|(_, cause)| cause.as_str())
    }

    /// Stores a draft that has no file, if it has changed. Its first change adds it to the library.
    pub fn follow(&mut self, draft: &mut Draft) {
        let scene = Arc::downgrade(&draft.scene);
        if let Some((id, _)) = self.opened_as(draft).filter(|_| draft.library_entry.is_none() && !draft.is_unsaved()) {
            draft.library_entry = Some(LibraryEntry { id: id.clone(), stored: scene.clone() });
        }
        let has_failed = self.failure.as_ref().is_some_and(|(failed, _)| failed.ptr_eq(&scene));
        if draft.is_autosaved() && draft.is_unsaved() && !has_failed {
            self.store(draft);
        }
    }

    /// The opened level, if the draft is one of its rooms.
    fn opened_as(&self, draft: &Draft) -> Option<&(String, Location)> {
        self.opened.as_ref().filter(|(_, first)| first.files().is_same(draft.location().files()))
    }

    /// Stores a draft now, whether or not it has changed.
    pub fn store(&mut self, draft: &mut Draft) {
        let stored = Arc::downgrade(&draft.scene);
        match self.write(draft) {
            Ok(id) => {
                if draft.location().files().is_sealed() && draft.location().extension() == "toml" {
                    let first = self.opened_as(draft).map_or(draft.location(), |(_, first)| first).clone();
                    self.opened = Some((id.clone(), first));
                }
                self.visited.take_if(|(files, _)| files.is_same(draft.location().files()));
                (draft.library_entry, self.failure) = (Some(LibraryEntry { id, stored }), None);
            }
            Err(error) => self.failure = Some((stored, error.message().into())),
        }
    }

    /// Returns the id that the draft is now stored under.
    fn write(&mut self, draft: &Draft) -> Read<String> {
        let mut first_room = draft.scene.clone();
        if draft.location().files().is_sealed() {
            // A door may lead back to this room, and must find it as it is now.
            let room = bundle::standalone_text(&draft.scene)?;
            room.location.files().in_memory().insert(normalise_path(room.location.path()), room.text.into());
        }
        if let Some((_, first)) =
            self.opened_as(draft).filter(|(_, first)| first.normalised() != draft.location().normalised())
        {
            first_room = LOADER.load(first.clone())?.into();
        }
        let record = Record::new(&first_room.name, Bundle::of(&first_room)?);
        let Some(LibraryEntry { id, .. }) = &draft.library_entry else { return self.add(&record.name, record.level) };
        let (path, known) = (self.path(id)?, self.known.get(id));
        if known.is_some_and(|it| it.level == record.level) {
            return Ok(id.clone());
        }
        let _lock = platform::lock_save(&path).map_err(not_stored)?;
        if Record::read(&path).is_ok_and(|stored| stored.is_none() || stored.as_ref() == known) {
            record.write(&path).map_err(not_stored)?;
            self.known.insert(id.clone(), record);
            return Ok(id.clone());
        }
        let id = self.add(&record.name, record.level)?;
        self.notices.push(format!("Another window has changed {}. My levels now has both versions.", record.name));
        Ok(id)
    }
}
