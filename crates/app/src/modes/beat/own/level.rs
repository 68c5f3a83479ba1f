//! Makes the level of one of the player's songs. It is saved as a scene, so that workbench edits last.

use strum::VariantArray;
use surefoot_engine::game::slug;
use surefoot_engine::scene::Scene;
use surefoot_files::Location;
use surefoot_modes::LOADER;
use surefoot_modes::beat::import::{self, ChartInfo, Difficulty, DifficultyChoice, SongOptions};
use surefoot_schema::{Read, SceneError, Source};
use surefoot_time::slices::ProgressMeter;

use super::intake::hash;
use super::library::{UserSong, data_folder};
use crate::platform;
use crate::saves::Scores;

/// Which of a song's levels to play.
#[derive(Clone)]
pub(super) enum Pick {
    Recording(Difficulty),
    /// A chart, with its place among those in the file.
    Chart(usize, ChartInfo),
}

impl Pick {
    /// The name of the level, and of its scoreboard.
    pub fn name(&self, title: &str) -> String {
        match self {
            Self::Recording(difficulty) => format!("{title} ({})", <&str>::from(difficulty)),
            Self::Chart(_, chart) => format!("{title} ({})", chart.name),
        }
    }
}

/// Migrates scores that were saved as easy, medium or hard, which stood for the sparsest, middle and densest chart.
pub(super) fn adopt_ranked_scores(scores: &mut Scores, title: &str, charts: &[ChartInfo]) {
    let mut ranked = charts.to_vec();
    ranked.sort_by_key(|chart| chart.notes);
    for &difficulty in Difficulty::VARIANTS {
        let is_own = charts.iter().any(|chart| chart.name == <&str>::from(difficulty));
        if let Some(chart) = ranked.get(charts.len().saturating_sub(1) * difficulty as usize / 2).filter(|_| !is_own) {
            scores.move_board(&Pick::Recording(difficulty).name(title), &Pick::Chart(0, chart.clone()).name(title));
        }
    }
}

/// Loads or imports a level under `name`, and returns it with any warnings.
pub(super) async fn make(
    song: &UserSong,
    pick: Pick,
    name: String,
    meter: &ProgressMeter,
) -> Read<(Scene, Vec<String>)> {
    platform::fetch_song(&song.files()).await;
    let (stem, path) = (slug(&pick.name(&song.title())), song.file.label());
    let (prefix, pick, audio) = match pick {
        Pick::Recording(difficulty) => (path, DifficultyChoice::Named(<&str>::from(difficulty).into()), None),
        Pick::Chart(index, chart) => (
            format!("{path} {index} {:?}", chart.audio.as_ref().map(Location::label)),
            DifficultyChoice::Listed(index),
            chart.audio,
        ),
    };
    let file_name = format!("{stem}-{:08x}.toml", hash(&prefix, &song.file).await? as u32);
    let level_file = song.file.files().on_disk(data_folder("song-levels").unwrap_or_default().join(file_name));
    let load = || LOADER.load(level_file.clone()).map(|scene| Scene { name: name.clone(), ..scene });
    // A page has one thread, which loading a saved scene would block while the audio decodes.
    if level_file.exists() && !platform::IS_BROWSER {
        return Ok((load()?, Vec::new()));
    }
    let options = SongOptions { pick, name: Some(name.clone()), audio, ..SongOptions::default() };
    let imported = import::import(&song.file, &level_file, &options, meter).await?;
    if !imported.warnings.is_empty() && !platform::IS_BROWSER {
        // The level is not saved, so that the next attempt finds the audio if it has been fixed.
        return Ok((LOADER.parse(&Source { location: level_file, text: imported.text })?, imported.warnings));
    }
    let write = |file: &Location, bytes| {
        platform::write_file(file, bytes)
            .map_err(|error| SceneError::plain(format!("cannot write {}: {error}", file.label())))
    };
    imported.unpacked.iter().try_for_each(|(audio, bytes)| write(audio, bytes))?;
    if !level_file.exists() {
        write(&level_file, imported.text.as_bytes())?;
    }
    Ok((load()?, imported.warnings.clone()))
}
