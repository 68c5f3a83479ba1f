//! The list of the player's songs: those in their folder and those that they have dropped on the game.

use std::path::{Path, PathBuf};

use surefoot_files::{FileSystem, Location};
use surefoot_modes::beat::import::{is_chart, is_song};

use crate::platform;
use crate::saves::{Settings, SongRecord};

/// Levels of folders that are searched, since a chart pack has a folder for each song. Raising it slows the song menu's
/// opening.
const MAX_DEPTH: usize = 3;
/// The most songs that are listed from a folder. Raising it slows the song menu.
const MAX_SONGS: usize = 2_000;

#[derive(Clone, Debug)]
pub(in crate::modes::beat) struct UserSong {
    pub file: Location,
    /// It is empty until the song has been dropped or played.
    pub record: SongRecord,
}

pub(super) fn data_folder(name: &str) -> Option<PathBuf> {
    platform::save_folders().map(|[_, data]| data.join(name))
}

pub(in crate::modes::beat) fn folder() -> Option<PathBuf> {
    data_folder("songs").filter(|_| !platform::IS_BROWSER)
}

/// Lists the dropped songs that are still there, newest first.
pub(in crate::modes::beat) fn dropped(settings: &Settings, files: &FileSystem) -> Vec<UserSong> {
    let found = settings.dropped.iter().map(|path| files.on_disk(path)).filter(Location::exists);
    found.map(|file| UserSong::at(file, settings)).collect()
}

/// Lists the dropped songs, and then those in the songs folder by name.
pub(in crate::modes::beat) fn songs(settings: &Settings, files: &FileSystem) -> Vec<UserSong> {
    // The folder is created so that the player can find it.
    let folder = folder().inspect(|folder| _ = std::fs::create_dir_all(folder));
    let kept = folder.into_iter().flat_map(|folder| songs_in(&files.on_disk(folder)));
    let kept = kept.filter(|file| !settings.dropped.contains(&file.label()));
    dropped(settings, files).into_iter().chain(kept.map(|file| UserSong::at(file, settings))).collect()
}

pub(super) fn songs_in(folder: &Location) -> Vec<Location> {
    let mut found = Vec::new();
    search(folder, MAX_DEPTH, &mut found);
    found
}

fn search(folder: &Location, depth: usize, found: &mut Vec<Location>) {
    let inside = |name: &str| folder.files().on_disk(folder.path().join(name));
    let names = inside("any").sibling_names();
    let all = Vec::from_iter(names.iter().filter(|name| !name.starts_with('.')).map(|name| inside(name)));
    let charts = Vec::from_iter(all.iter().filter(|file| is_chart(file)));
    // A chart hides its audio file.
    let is_covered = |file: &Location| {
        !is_chart(file) && charts.iter().any(|chart| depth < MAX_DEPTH || chart.stem() == file.stem())
    };
    for file in &all {
        if found.len() >= MAX_SONGS {
            return;
        } else if file.path().is_dir() {
            (depth > 1).then(|| search(file, depth - 1, found));
        } else if is_song(file) && !is_covered(file) && !is_superseded(file, &all) {
            found.push(file.clone());
        }
    }
}

/// Whether `file` is the .sm that is kept beside an .ssc for older games.
pub(super) fn is_superseded(file: &Location, all: &[Location]) -> bool {
    let is_newer =
        |it: &Location| it.extension() == "ssc" && it.path().with_extension("") == file.path().with_extension("");
    file.extension() == "sm" && all.iter().any(is_newer)
}

impl UserSong {
    fn at(file: Location, settings: &Settings) -> Self {
        Self { record: settings.songs.get(&file.label()).cloned().unwrap_or_default(), file }
    }

    /// The file's name, or its folder's if the file has a name such as `audio`.
    pub fn title(&self) -> String {
        let parent = self.file.path().parent().and_then(Path::file_name).map(|it| it.to_string_lossy().into_owned());
        let is_nameless = ["song", "audio", "music", "track"].contains(&self.file.stem().to_lowercase().as_str());
        // A browser's folder for a drop has only a number.
        parent.filter(|name| is_nameless && name.parse::<u64>().is_err()).unwrap_or(self.file.stem())
    }

    /// The song's own file, and a chart's audio.
    pub(super) fn files(&self) -> Vec<Location> {
        let audio = self.record.audio.iter().map(|path| self.file.files().on_disk(path));
        [self.file.clone()].into_iter().chain(audio).collect()
    }

    /// Puts the song at the top of the list, in place of any copy of it.
    pub(super) fn list(&self, settings: &mut Settings) {
        let copies = dropped(settings, self.file.files()).into_iter().filter(|it| it.record.id == self.record.id);
        let path = self.file.label();
        settings.dropped.retain(|known| *known != path);
        settings.dropped.insert(0, path.clone());
        settings.songs.insert(path, self.record.clone());
        self.files().iter().for_each(platform::keep_song);
        copies.filter(|copy| copy.file != self.file).for_each(|copy| copy.unlist(settings));
    }

    /// Takes the song off the list. Its scores stay.
    pub(super) fn unlist(&self, settings: &mut Settings) {
        settings.dropped.retain(|path| *path != self.file.label());
        settings.songs.remove(&self.file.label());
        let needed = Vec::from_iter(dropped(settings, self.file.files()).iter().flat_map(Self::files));
        self.files().iter().filter(|file| !needed.contains(file)).for_each(platform::forget_song);
    }
}
