//! Makes a beat level from a recording, or from another game's chart.

mod chart_file;
mod compose;
mod level;
mod osu;
mod source_chart;
mod stepmania;
#[cfg(test)]
mod tests;
mod timing;

use std::sync::Arc;

pub use chart_file::{ChartInfo, charts_in};
use surefoot_audio::analysis::{AudioAnalysis, BeatError, TempoSegment};
use surefoot_audio::{Clip, EXTENSIONS};
use surefoot_files::Location;
use surefoot_schema::limits::MAX_MUSIC_BYTES;
use surefoot_schema::{Read, SceneError};
use surefoot_time::Seconds;
use surefoot_time::slices::ProgressMeter;

const CHART_EXTENSIONS: [&str; 4] = ["sm", "ssc", "osu", "osz"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Difficulty {
    Easy,
    #[default]
    Medium,
    Hard,
}

/// Which difficulty to import.
#[derive(Clone, Debug, Default)]
pub enum DifficultyChoice {
    /// Medium for a recording, or the first chart with notes in a chart file.
    #[default]
    Default,
    Named(String),
    /// One of the charts that [`charts_in`] lists.
    Listed(usize),
}

#[derive(Clone, Debug, Default)]
pub struct SongOptions {
    pub pick: DifficultyChoice,
    /// A name for the level, in place of the song's own.
    pub name: Option<String>,
    /// A chart's audio, in place of the file that is beside it.
    pub audio: Option<Location>,
    pub bpm: Option<f64>,
    pub offset: Option<Seconds>,
}

pub struct ImportedSong {
    pub text: String,
    /// Where the scene expects the audio that was unpacked from an archive, and its bytes.
    pub unpacked: Option<(Location, Vec<u8>)>,
    /// Lines that tell the user what was found.
    pub report: Vec<String>,
    pub warnings: Vec<String>,
    /// Keeps the decoded audio cached, so that loading the scene does not decode it again.
    _clip: Option<Arc<Clip>>,
}

pub fn is_chart(file: &Location) -> bool {
    CHART_EXTENSIONS.contains(&file.extension().as_str())
}

pub fn is_audio(file: &Location) -> bool {
    EXTENSIONS.contains(&file.extension().as_str())
}

pub fn is_song(file: &Location) -> bool {
    is_chart(file) || is_audio(file)
}

/// Checks what can be checked quickly: that a chart can be read, or that audio is in a known format and not too long.
pub async fn probe(file: &Location) -> Read<()> {
    match is_chart(file) {
        true => charts_in(file).await.map(drop),
        false => Clip::probe(&read(file, MAX_MUSIC_BYTES)?)
            .await
            .map_err(|cause| import_error(file, cause).help(cause.fix())),
    }
}

/// Imports `file` as the text of a scene that will be saved at `home`.
pub async fn import(
    file: &Location,
    home: &Location,
    request: &SongOptions,
    meter: &ProgressMeter,
) -> Read<ImportedSong> {
    match is_chart(file) {
        true => chart_file::import(file, home, request, meter).await,
        false => from_audio(file, home, request, meter).await,
    }
}

fn import_error(file: &Location, cause: impl std::fmt::Display) -> SceneError {
    SceneError::plain(format!("cannot import {}: {cause}", file.label()))
}

fn read(file: &Location, max_bytes: u64) -> Read<Vec<u8>> {
    file.bytes(max_bytes)
        .map_err(|cause| import_error(file, cause).help(file.suggested_fix().unwrap_or("check the path".into())))
}

async fn from_audio(
    file: &Location,
    home: &Location,
    request: &SongOptions,
    meter: &ProgressMeter,
) -> Read<ImportedSong> {
    let names = <Difficulty as strum::VariantArray>::VARIANTS.iter().map(|it| (*it, <&str>::from(it)));
    let difficulty = match &request.pick {
        DifficultyChoice::Default | DifficultyChoice::Listed(_) => Difficulty::default(),
        DifficultyChoice::Named(name) => {
            names.clone().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|it| it.0).ok_or_else(|| {
                import_error(file, format_args!("there is no difficulty \"{name}\"")).help("use easy, medium or hard")
            })?
        }
    };
    let clip = Clip::decode(&read(file, MAX_MUSIC_BYTES)?, &meter.part(0.0..0.7)).await;
    let clip = clip.map_err(|cause| import_error(file, cause).help(cause.fix()))?;
    if let Some(Seconds(offset)) = request.offset.filter(|offset| offset.0 >= clip.seconds()) {
        let cause = format_args!("it lasts {:.2} s, so it is over before the --offset of {offset} s", clip.seconds());
        return Err(import_error(file, cause).help("give the time of the first beat in seconds, not milliseconds"));
    }
    let analysis = AudioAnalysis::of(&clip, &meter.part(0.7..0.88)).await;
    let no_beat = |cause: BeatError| {
        import_error(file, cause).help(
            "if it has a tempo, give that to `surefoot import` as --bpm, and the time of its first beat as --offset",
        )
    };
    let segments = match request.bpm {
        Some(bpm) => vec![analysis.find_phase(bpm).await],
        None => analysis.find_beat(&meter.part(0.88..0.96)).await.map_err(no_beat)?,
    };
    let end = analysis.last_sound().unwrap_or(Seconds(clip.seconds()));
    let first = match request.offset {
        Some(offset) => offset,
        None => compose::first_downbeat(&analysis, &segments, end).await,
    };
    let begun = segments.partition_point(|segment| segment.from <= first).max(1);
    let segments = [&[TempoSegment { from: first, ..segments[begun - 1] }], &segments[begun..]].concat();
    let mut level = compose::level(&analysis, &segments, end, difficulty).await;
    level.make_fair().await;
    let name = request.name.clone().unwrap_or_else(|| format!("{} ({})", file.stem(), <&str>::from(difficulty)));
    let warnings =
        level.marks.is_empty().then(|| "the song has no strong accents on the beat, so the level has no jumps".into());
    Ok(ImportedSong {
        text: level.text(&name, "", Some(file.name_from(home.path()))),
        unpacked: None,
        report: level.summary(),
        warnings: warnings.into_iter().collect(),
        _clip: Some(clip),
    })
}
