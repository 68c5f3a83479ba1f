//! The scene as the designer has it: its text and live tuning, their history, and the files behind them.

use std::path::Path;
use std::sync::Arc;

use toml_edit::DocumentMut;

use super::file::{self, SaveError};
use super::relocate::relocate;
use super::tuning;
use crate::Tuning;
use crate::audio::Soundtrack;
use crate::keys::{Key, Location, SceneError, Source, edit};
use crate::scene::{PLAYER, Scene};

/// Where changed tuning is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TuningHome {
    Scene,
    /// The shared file, but for keys that the scene sets itself.
    Shared,
}

/// What another program has done to the files, that could not simply be taken in.
#[derive(Debug)]
pub(crate) enum Outside {
    Broken(SceneError),
    /// The scene's file changed while there were unsaved edits.
    Clash,
}

#[derive(Clone)]
struct Version {
    text: String,
    tuning: Tuning,
}

pub(crate) struct Draft {
    /// What is played.
    pub scene: Arc<Scene>,
    /// What the text alone says, with no live tuning, random seed or command-line flag.
    written: Scene,
    /// The tuning that counts as unchanged.
    pub saved_tuning: Tuning,
    pub home: TuningHome,
    pub outside: Option<Outside>,
    /// The files as they were when last read or written.
    file: Source,
    shared: Option<Source>,
    /// Their texts when last looked at, good or not.
    seen: Vec<Option<String>>,
    /// A change that has been seen once. An editor may be half-way through writing it.
    glimpsed: Option<Vec<Option<String>>>,
    undone: Vec<Version>,
    done: Vec<Version>,
}

fn tuning_of(scene: &Scene) -> Tuning {
    scene.player.as_ref().map(|player| player.tuning.clone()).unwrap_or_default()
}

fn shared_file(source: &Source) -> Option<Source> {
    let document = edit::parse(&source.text).ok()?;
    Source::read(source.location.sibling(document.get(PLAYER)?.get("tuning")?.as_str()?)).ok()
}

/// Of each file that is watched, the scene's own first.
fn texts(
    own: &Source,
    shared: &Option<Source>,
    scene: &Scene,
    text: fn(&Source) -> Option<String>,
) -> Vec<Option<String>> {
    [own].into_iter().chain(shared).chain(&*scene.bases).map(text).collect()
}

impl Draft {
    pub fn new(scene: Arc<Scene>) -> Self {
        let (file, shared) = (Source::clone(&scene.source), shared_file(&scene.source));
        // Only the player's tuning and the seed can differ from the text, and music is slow to decode again.
        let written = matches!(scene.music, Soundtrack::Metronome).then(|| Scene::parse(&file).ok()).flatten();
        Self {
            written: written.unwrap_or_else(|| Scene::clone(&scene)),
            saved_tuning: tuning_of(&scene),
            home: if shared.is_some() { TuningHome::Shared } else { TuningHome::Scene },
            outside: None,
            seen: texts(&file, &shared, &scene, |file| Some(file.text.clone())),
            glimpsed: None,
            undone: Vec::new(),
            done: Vec::new(),
            scene,
            file,
            shared,
        }
    }

    /// Follows a game that has started again with another seed.
    pub fn reseed(&mut self, seed: u64) {
        if seed != self.scene.seed {
            self.scene = Scene { seed, ..Scene::clone(&self.scene) }.into();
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

    pub fn is_unsaved(&self) -> bool {
        self.has_edits() || !self.unsaved_tuning().is_empty()
    }

    fn version(&self) -> Version {
        Version { text: self.scene.source.text.clone(), tuning: self.tuning() }
    }

    /// Makes the present a step to undo to.
    pub fn remember(&mut self) {
        self.done.push(self.version());
        self.undone.clear();
    }

    pub fn retune(&mut self, tuning: Tuning) -> Result<(), SceneError> {
        tuning.validate().map_err(|error| SceneError::plain(error.to_string()))?;
        let mut scene = Scene::clone(&self.scene);
        scene.player.iter_mut().for_each(|player| player.tuning = tuning.clone());
        self.scene = scene.into();
        Ok(())
    }

    /// Changes the text, unless the result is no good scene.
    pub fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), SceneError> {
        let (before, mut document) = (self.version(), edit::parse(&self.scene.source.text)?);
        change(&mut document);
        self.read(document.to_string())?;
        self.done.push(before);
        self.undone.clear();
        Ok(())
    }

    fn read(&mut self, text: String) -> Result<(), SceneError> {
        self.take(Scene::parse(&Source { location: self.location().clone(), text })?);
        Ok(())
    }

    /// Whatever the files have changed wins. Other live values stay.
    fn take(&mut self, written: Scene) {
        let (mut scene, mut live, filed) = (written.clone(), self.tuning(), tuning_of(&written));
        for key in tuning::differences(&tuning_of(&self.written), &filed) {
            tuning::copy(key, &filed, &mut live);
            tuning::copy(key, &filed, &mut self.saved_tuning);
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
        (self.scene, self.written) = (scene.into(), written);
    }

    /// How many steps can be undone, and redone.
    pub fn history(&self) -> (usize, usize) {
        (self.done.len(), self.undone.len())
    }

    pub fn undo(&mut self) -> Result<(), SceneError> {
        let (Some(version), now) = (self.done.pop(), self.version()) else { return Ok(()) };
        self.restore(version).map(|()| self.undone.push(now))
    }

    pub fn redo(&mut self) -> Result<(), SceneError> {
        let (Some(version), now) = (self.undone.pop(), self.version()) else { return Ok(()) };
        self.restore(version).map(|()| self.done.push(now))
    }

    fn restore(&mut self, Version { text, tuning }: Version) -> Result<(), SceneError> {
        if text != self.scene.source.text {
            self.read(text)?;
        }
        self.retune(tuning)
    }

    fn look(&self) -> Vec<Option<String>> {
        texts(&self.file, &self.shared, &self.written, file::on_disk)
    }

    /// Takes in what another program has written, unless it is broken or would cost unsaved edits.
    /// A change counts when two calls in a row have seen it.
    pub fn watch(&mut self) {
        let now = self.look();
        let is_steady = self.glimpsed.replace(now.clone()).is_some_and(|before| before == now);
        if now == self.seen || !is_steady {
            return;
        }
        let is_scene_changed = now[0].as_ref() != Some(&self.file.text);
        self.seen = now;
        match (self.has_edits(), is_scene_changed) {
            (true, true) => self.outside = Some(Outside::Clash),
            (true, false) => {
                self.outside = self.read(self.scene.source.text.clone()).err().map(Outside::Broken);
                self.shared = shared_file(&self.file).filter(|_| self.outside.is_none()).or(self.shared.take());
            }
            (false, _) => self.reload(),
        }
    }

    /// Reads the files again. Edits that this drops can be had back with `undo`.
    pub fn reload(&mut self) {
        match Scene::load(self.location().clone()) {
            Ok(written) => {
                self.remember();
                self.adopt(written);
            }
            Err(error) => self.outside = Some(Outside::Broken(error)),
        }
    }

    /// Takes `written` to be what is on disk.
    fn adopt(&mut self, written: Scene) {
        (self.file, self.shared) = (Source::clone(&written.source), shared_file(&written.source));
        self.seen = texts(&self.file, &self.shared, &written, |file| Some(file.text.clone()));
        self.outside = None;
        self.take(written);
    }

    /// Returns the files that were written.
    pub fn save(&mut self, overwrite: bool) -> Result<Vec<String>, SaveError> {
        let (live, mut document) = (self.tuning(), edit::parse(&self.scene.source.text)?);
        let shared = self.shared.as_ref().filter(|_| self.home == TuningHome::Shared);
        let mut shared = shared.map(|file| edit::parse(&file.text).map(|document| (file, document))).transpose()?;
        // One that extends another may have no table yet.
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
        // Both files are checked before either is written.
        let writes: Vec<_> = texts
            .filter(|(file, text)| *text != file.text)
            .map(|(file, text)| file::writable(file, overwrite).map(|path| (path, text)))
            .collect::<Result<_, _>>()?;
        writes.iter().try_for_each(|(path, text)| file::write(path, text, true))?;
        self.saved_tuning = live;
        self.adopt(Scene::load(self.location().clone())?);
        Ok(writes.iter().map(|(path, _)| path.display().to_string()).collect())
    }

    /// Writes a new scene, which the draft then belongs to. Returns the files that were written.
    pub fn save_as(&mut self, path: &Path, overwrite: bool) -> Result<Vec<String>, SaveError> {
        if path.exists() && !overwrite {
            return Err(SaveError::Exists(path.to_owned()));
        }
        let written =
            Scene::parse(&move_text(edit::parse(&self.scene.source.text)?, self.location(), &self.written, path)?)?;
        file::write(path, &written.source.text, overwrite)?;
        // Older versions name their files from the old folder.
        (self.done, self.undone) = Default::default();
        self.adopt(written);
        let mut files = self.save(false)?;
        files.push(path.display().to_string());
        files.dedup();
        Ok(files)
    }
}

/// `document`, which names its files as if it were at `from`, as it must read at `path` to play like `scene`: only tuning that its files lack is written into it.
pub(super) fn move_text(
    mut document: DocumentMut,
    from: &Location,
    scene: &Scene,
    path: &Path,
) -> Result<Source, SaveError> {
    relocate(&mut document, from, path)?;
    let source = |document: &DocumentMut| Source { location: Location::Disk(path.into()), text: document.to_string() };
    if let Some(live) = &scene.player {
        let keys = tuning::differences(&tuning_of(&Scene::parse(&source(&document))?), &live.tuning);
        if !keys.is_empty() {
            document.entry(PLAYER).or_insert_with(toml_edit::table);
        }
        for player in edit::tables(&mut document, PLAYER) {
            keys.iter().for_each(|key| tuning::write(player, key, &live.tuning));
        }
    }
    Ok(source(&document))
}
