//! The player's own songs: those in their folder and those that they have dropped on the game.

use std::hash::Hasher;
use std::path::{Path, PathBuf};

use surefoot_engine::scene::Scene;
use surefoot_files::Location;
use surefoot_modes::LOADER;
use surefoot_modes::beat::import;
use surefoot_modes::beat::import::{Difficulty, DifficultyChoice, SongOptions, is_chart, is_song};
use surefoot_schema::limits::MAX_MUSIC_BYTES;
use surefoot_schema::{Read, SceneError};
use surefoot_time::slices::{ProgressMeter, pause};

use crate::{Context, platform};

/// Levels of folders that are searched, since a chart pack has a folder for each song. Raising it slows the song menu's
/// opening.
const MAX_DEPTH: usize = 3;
/// The most songs that are listed from the folder. Raising it slows the song menu.
const MAX_SONGS: usize = 2_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct UserSong {
    pub title: String,
    file: Location,
}

fn data_folder(name: &str) -> Option<PathBuf> {
    platform::save_folders().map(|[_, data]| data.join(name))
}

pub(super) fn folder() -> Option<PathBuf> {
    data_folder("songs").filter(|_| !platform::IS_BROWSER)
}

/// Lists the dropped songs, newest first, and then those in the songs folder by name.
pub(super) fn songs(context: &Context) -> Vec<UserSong> {
    let dropped = context.saves.settings.dropped.iter().map(|path| context.launch.files.on_disk(path));
    let (mut files, mut kept) = (Vec::from_iter(dropped.filter(Location::exists)), Vec::new());
    if let Some(folder) = folder() {
        // The folder is created so that the player can find it.
        _ = std::fs::create_dir_all(&folder);
        search(&context.launch.files.on_disk(folder), MAX_DEPTH, &mut kept);
    }
    kept.retain(|file| !files.contains(file));
    files.extend(kept);
    files.into_iter().map(UserSong::new).collect()
}

fn search(folder: &Location, depth: usize, found: &mut Vec<Location>) {
    let inside = |name: &str| folder.files().on_disk(folder.path().join(name));
    let names = inside("any").sibling_names();
    let all = Vec::from_iter(names.iter().filter(|name| !name.starts_with('.')).map(|name| inside(name)));
    let charts = Vec::from_iter(all.iter().filter(|file| is_chart(file)));
    // A chart hides its audio file, and an .ssc hides the .sm that is kept for older games.
    let is_covered = |file: &Location| match file.extension().as_str() {
        "sm" => charts.iter().any(|chart| chart.extension() == "ssc" && chart.stem() == file.stem()),
        _ => !is_chart(file) && charts.iter().any(|chart| depth < MAX_DEPTH || chart.stem() == file.stem()),
    };
    for file in &all {
        if found.len() >= MAX_SONGS {
            return;
        } else if file.path().is_dir() {
            (depth > 1).then(|| search(file, depth - 1, found));
        } else if is_song(file) && !is_covered(file) {
            found.push(file.clone());
        }
    }
}

impl UserSong {
    fn new(file: Location) -> Self {
        let parent = file.path().parent().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        let is_nameless = ["song", "audio", "music", "track"].contains(&file.stem().to_lowercase().as_str());
        Self { title: parent.filter(|_| is_nameless).unwrap_or(file.stem()), file }
    }

    /// Records a dropped song at the top of the list.
    pub fn dropped(file: &Location, context: &mut Context) -> Self {
        let path = std::path::absolute(file.path()).unwrap_or(file.path().into()).to_string_lossy().into_owned();
        let path = if platform::IS_BROWSER { file.label() } else { path };
        context.saves.settings.change(|settings| {
            settings.dropped.retain(|known| *known != path && file.files().on_disk(known).exists());
            settings.dropped.insert(0, path.clone());
        });
        Self::new(file.files().on_disk(path))
    }

    /// The name of the song's level, which its scores are saved under.
    pub fn name(&self, difficulty: Difficulty) -> String {
        format!("{} ({})", self.title, <&str>::from(difficulty))
    }

    /// Loads or imports the song's level, and returns it with any warnings. The level is saved as a scene, so that
    /// workbench edits last.
    pub async fn level(&self, difficulty: Difficulty, meter: &ProgressMeter) -> Read<(Scene, Vec<String>)> {
        let import_error = |cause: String| SceneError::plain(format!("cannot make a level of {}: {cause}", self.title));
        let (bytes, mut hasher) = (self.file.bytes(MAX_MUSIC_BYTES).map_err(import_error)?, fnv::FnvHasher::default());
        for part in [self.file.label().as_bytes()].into_iter().chain(bytes.chunks(1 << 20)) {
            hasher.write(part);
            pause().await;
        }
        let name =
            format!("{}-{:08x}.toml", surefoot_engine::game::slug(&self.name(difficulty)), hasher.finish() as u32);
        let level_file = self.file.files().on_disk(data_folder("song-levels").unwrap_or_default().join(name));
        // A page has one thread, which loading a saved scene would block while the audio decodes.
        if level_file.exists() && !platform::IS_BROWSER {
            return Ok((LOADER.load(level_file)?, Vec::new()));
        }
        let request = SongOptions {
            pick: DifficultyChoice::Ranked(difficulty),
            name: Some(self.name(difficulty)),
            ..SongOptions::default()
        };
        let imported = import::import(&self.file, &level_file, &request, meter).await;
        let imported =
            imported.map_err(|error| SceneError::plain(error.message().replace(&self.file.label(), &self.title)))?;
        let write_file = |file: &Location, bytes| {
            platform::write_file(file, bytes)
                .map_err(|error| import_error(format!("cannot write {}: {error}", file.label())))
        };
        if !imported.warnings.is_empty() && !platform::IS_BROWSER {
            // The level is not saved, so that the next attempt finds the audio if it has been fixed.
            return Ok((
                LOADER.parse(&surefoot_schema::Source { location: level_file, text: imported.text })?,
                imported.warnings,
            ));
        }
        imported.unpacked.iter().try_for_each(|(audio, bytes)| write_file(audio, bytes))?;
        if !level_file.exists() {
            write_file(&level_file, imported.text.as_bytes())?;
        }
        Ok((LOADER.load(level_file)?, imported.warnings.clone()))
    }
}
