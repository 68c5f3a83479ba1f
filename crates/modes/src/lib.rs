//! Surefoot's two games, Hoard and Beat, and the scene loader that knows them.

pub mod beat;
pub mod hoard;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use surefoot_audio::FORMATS;
use surefoot_engine::scene::SceneLoader;
use surefoot_files::text::decode_lossy;
use surefoot_files::{Location, MAX_TEXT_BYTES};
use surefoot_schema::{Read, SceneError, Source};

/// The loader for every scene and map that the program can play.
pub static LOADER: LazyLock<SceneLoader> = LazyLock::new(|| {
    SceneLoader::new(&[hoard::LISTING, beat::LISTING], &[surefoot_import::convert, refuse_song, refuse_other])
});

/// Gives a helpful error when a song or a chart is opened as if it were a scene.
fn refuse_song(location: &Location, _: &[&Source]) -> Option<Read<String>> {
    let error = || SceneError::plain(format!("{} is a song or a chart, not a scene", location.label()));
    beat::import::is_song(location).then(|| Err(error().help("make a scene of it with `surefoot import`")))
}

fn refuse_other(location: &Location, _: &[&Source]) -> Option<Read<String>> {
    refuse_unknown_format(location).err().map(Err)
}

/// Whether the file's name is that of a scene or a map.
pub fn is_level(file: &Location) -> bool {
    file.extension() == "toml" || surefoot_maps::is_map(file)
}

/// Refuses a file that is plainly of another kind, such as a picture. A scene may have any name, so text is let through.
pub fn refuse_unknown_format(file: &Location) -> Read<()> {
    if is_level(file) || beat::import::is_song(file) || !file.exists() || file.is_folder() {
        return Ok(());
    }
    // No TOML starts as XML or a PDF does.
    let is_text = |text: String| !text.contains('\0') && !text.trim_start().starts_with(['<', '%']);
    match file.bytes(MAX_TEXT_BYTES) {
        Ok(bytes) if !is_text(decode_lossy(&bytes)) => Err(unknown_format(file)),
        Err(_) if file.path().metadata().is_ok_and(|it| it.len() > MAX_TEXT_BYTES) => Err(unknown_format(file)),
        _ => Ok(()),
    }
}

pub fn unknown_format(file: &Location) -> SceneError {
    SceneError::plain(format!("{} is not a song or a level", file.file_name())).help(format!(
        "a song is {FORMATS} audio, or a .sm, .ssc, .osu or .osz chart; a level is a .toml scene, or a Tiled or LDtk map"
    ))
}

#[cfg(test)]
fn test_files() -> surefoot_files::FileSystem {
    surefoot_files::FileSystem::with_scenes_in("../../scenes")
}
