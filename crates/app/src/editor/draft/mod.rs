//! The scene being edited: its text, its live tuning, their undo history, and the files behind them.

mod files;

use std::sync::{Arc, Weak};

pub(crate) use files::move_text;
use files::shared_file;
use surefoot_audio::Soundtrack;
use surefoot_controller::Tuning;
use surefoot_engine::scene::Scene;
use surefoot_files::Location;
use surefoot_modes::LOADER;
use surefoot_schema::{Key, SceneError, Source, edit};
use toml_edit::DocumentMut;

use super::tuning;

/// Where changed tuning is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TuningTarget {
    Scene,
    /// The shared tuning file, except for keys that the scene sets itself.
    Shared,
}

/// A change by another program that could not be loaded automatically.
#[derive(Debug)]
pub(crate) enum ExternalChange {
    Broken(SceneError),
    /// The scene's file changed while there were unsaved edits.
    Conflict,
}

/// A draft's place in the library of the user's levels.
pub(crate) struct LibraryEntry {
    pub id: String,
    /// The scene that the library holds.
    pub stored: Weak<Scene>,
}

#[derive(Clone)]
struct Version {
    text: String,
    tuning: Tuning,
    /// How many external changes this version includes.
    changes_applied: usize,
}

pub(crate) struct Draft {
    /// The scene that is played, with the live tuning.
    pub scene: Arc<Scene>,
    /// The scene as its text alone describes it, with no live tuning, random seed or command-line flag.
    written: Scene,
    /// The tuning that counts as unchanged.
    pub saved_tuning: Tuning,
    pub tuning_target: TuningTarget,
    pub external_change: Option<ExternalChange>,
    pub library_entry: Option<LibraryEntry>,
    /// The scene file, as it was when last read or written.
    file: Source,
    /// The shared tuning file, as it was when last read or written.
    shared: Option<Source>,
    /// The file of each external change, in order. The current version includes the first `changes_applied` of them.
    externally_changed: Vec<Location>,
    changes_applied: usize,
    /// The fingerprints of the scene's files at the last settled poll, whether or not they were valid.
    seen: Vec<Option<String>>,
    /// The fingerprints at the previous poll. A change that is seen only once may be half written.
    pending_change: Option<Vec<Option<String>>>,
    redo_stack: Vec<Version>,
    undo_stack: Vec<Version>,
}

fn tuning_of(scene: &Scene) -> Tuning {
    scene.player.as_ref().map(|player| player.tuning.clone()).unwrap_or_default()
}

impl Draft {
    pub fn new(scene: Arc<Scene>) -> Self {
        let (file, shared) = (Source::clone(&scene.source), shared_file(&scene.source));
        // Only the player's tuning and the seed can differ from the text, and music is slow to decode again.
        let written = matches!(scene.music, Soundtrack::Metronome).then(|| LOADER.parse(&file).ok()).flatten();
        let mut draft = Self {
            written: written.unwrap_or_else(|| Scene::clone(&scene)),
            saved_tuning: tuning_of(&scene),
            tuning_target: if shared.is_some() { TuningTarget::Shared } else { TuningTarget::Scene },
            external_change: None,
            library_entry: None,
            externally_changed: Vec::new(),
            changes_applied: 0,
            seen: Vec::new(),
            pending_change: None,
            redo_stack: Vec::new(),
            undo_stack: Vec::new(),
            scene,
            file,
            shared,
        };
        draft.seen = draft.fingerprints_as_read();
        draft
    }

    /// Takes the seed and the arrival of `played`, after the game has restarted with others.
    pub fn restart_as(&mut self, played: &Scene) {
        if (played.seed, &played.arrival) != (self.scene.seed, &self.scene.arrival) {
            self.scene =
                Scene { seed: played.seed, arrival: played.arrival.clone(), ..Scene::clone(&self.scene) }.into();
        }
    }

    pub fn location(&self) -> &Location {
        &self.file.location
    }

    pub fn shared_location(&self) -> Option<&Location> {
        self.shared.as_ref().map(|shared| &shared.location)
    }

    pub fn tuning(&self) -> Tuning {
        tuning_of(&self.scene)
    }

    pub fn unsaved_tuning(&self) -> Vec<&'static Key> {
        tuning::differences(&self.saved_tuning, &self.tuning())
    }

    pub fn has_edits(&self) -> bool {
        self.scene.source.text != self.file.text
    }

    /// Whether the draft has no file to be saved to, and so is saved in the library after each change.
    pub fn is_autosaved(&self) -> bool {
        crate::platform::IS_BROWSER || self.location().files().is_sealed()
    }

    pub fn is_unsaved(&self) -> bool {
        match &self.library_entry {
            Some(entry) => !entry.stored.ptr_eq(&Arc::downgrade(&self.scene)),
            None => self.has_edits() || !self.unsaved_tuning().is_empty(),
        }
    }

    /// Whether `scene` was read from this draft's file.
    pub fn is_of(&self, scene: &Scene) -> bool {
        scene.source.location == *self.location() && scene.source.location.files().is_same(self.location().files())
    }

    fn version(&self) -> Version {
        Version { text: self.scene.source.text.clone(), tuning: self.tuning(), changes_applied: self.changes_applied }
    }

    /// Saves the current version on the undo stack.
    pub fn push_undo_step(&mut self) {
        self.undo_stack.push(self.version());
        self.redo_stack.clear();
    }

    pub fn retune(&mut self, tuning: Tuning) -> Result<(), SceneError> {
        tuning.validate().map_err(|error| SceneError::plain(error.to_string()))?;
        let mut scene = Scene::clone(&self.scene);
        scene.player.iter_mut().for_each(|player| player.tuning = tuning.clone());
        self.scene = scene.into();
        Ok(())
    }

    /// Changes the text, unless the result is an invalid scene.
    pub fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), SceneError> {
        let (before, mut document) = (self.version(), edit::parse(&self.scene.source.text)?);
        change(&mut document);
        let text = document.to_string();
        if text == before.text {
            return Ok(());
        }
        self.read(text)?;
        self.undo_stack.push(before);
        self.redo_stack.clear();
        Ok(())
    }

    fn read(&mut self, text: String) -> Result<(), SceneError> {
        self.apply_parsed(LOADER.parse(&Source { location: self.location().clone(), text })?);
        Ok(())
    }

    /// Switches to a newly parsed scene. Values that changed in the files replace the live ones, and other live values
    /// stay.
    fn apply_parsed(&mut self, written: Scene) {
        let (mut scene, mut live, from_files) = (written.clone(), self.tuning(), tuning_of(&written));
        for key in tuning::differences(&tuning_of(&self.written), &from_files) {
            tuning::copy(key, &from_files, &mut live);
            tuning::copy(key, &from_files, &mut self.saved_tuning);
        }
        match &mut scene.player {
            Some(player) => player.tuning = live,
            None => self.saved_tuning = Tuning::default(),
        }
        if written.autoplay == self.written.autoplay {
            scene.autoplay = self.scene.autoplay;
        }
        if written.seed == self.written.seed {
            scene.seed = self.scene.seed;
        }
        if written.arrival == self.written.arrival {
            scene.arrival = self.scene.arrival.clone();
        }
        (self.scene, self.written) = (scene.into(), written);
    }

    /// How many steps can be undone, and redone.
    pub fn history(&self) -> (usize, usize) {
        (self.undo_stack.len(), self.redo_stack.len())
    }

    pub fn undo(&mut self) -> Result<(), SceneError> {
        let (Some(version), now) = (self.undo_stack.pop(), self.version()) else { return Ok(()) };
        self.restore(version).map(|()| self.redo_stack.push(now))
    }

    pub fn redo(&mut self) -> Result<(), SceneError> {
        let (Some(version), now) = (self.redo_stack.pop(), self.version()) else { return Ok(()) };
        self.restore(version).map(|()| self.undo_stack.push(now))
    }

    fn restore(&mut self, Version { text, tuning, changes_applied }: Version) -> Result<(), SceneError> {
        if text != self.scene.source.text {
            self.read(text)?;
        }
        self.changes_applied = changes_applied;
        self.retune(tuning)
    }
}
