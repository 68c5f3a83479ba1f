//! Picks one chart from a file of them, finds its audio, and makes it into a level.

use surefoot_audio::Clip;
use surefoot_files::Location;
use surefoot_schema::Read;
use surefoot_schema::limits::{MAX_FILE_BYTES, MAX_MUSIC_BYTES};
use surefoot_time::Seconds;
use surefoot_time::slices::ProgressMeter;

use super::source_chart::{Game, SourceChart};
use super::{DifficultyChoice, ImportedSong, SongOptions, import_error, is_audio, is_chart, osu, read, stepmania};

/// What a menu needs to know of one chart.
#[derive(Clone, Debug)]
pub struct ChartInfo {
    pub name: String,
    pub notes: usize,
    /// The name that it gives its audio file, or its own file's name if it gives none.
    pub audio_name: String,
    /// The file that has its audio, if there is one. An archive has its own.
    pub audio: Option<Location>,
}

/// The file's bytes, and those of its charts that have notes.
async fn open(file: &Location) -> Read<(Vec<u8>, Vec<SourceChart>)> {
    let extension = file.extension();
    let bytes = read(file, if extension == "osz" { MAX_MUSIC_BYTES } else { MAX_FILE_BYTES })?;
    let charts = match extension.as_str() {
        "osz" => osu::read_archive(&bytes).await,
        "osu" => osu::read(&bytes).map(|chart| vec![chart]),
        _ => stepmania::read(&surefoot_files::text::decode_lossy(&bytes)),
    };
    let mut charts =
        charts.map_err(|cause| import_error(file, cause).help("save it again from the game's own editor"))?;
    charts.retain(|chart| !chart.notes.is_empty());
    match charts.is_empty() {
        true => Err(import_error(file, "it has no chart with any notes").help("choose another file")),
        false => Ok((bytes, charts)),
    }
}

/// The charts that can be played, in the file's order.
pub async fn charts_in(file: &Location) -> Read<Vec<ChartInfo>> {
    let info = |chart: SourceChart| ChartInfo {
        name: chart.names[0].clone(),
        notes: chart.notes.len(),
        audio: if file.extension() == "osz" { Some(file.clone()) } else { audio_beside(file, &chart) },
        audio_name: if chart.audio.is_empty() { file.file_name() } else { chart.audio },
    };
    Ok(open(file).await?.1.into_iter().map(info).collect())
}

pub(super) async fn import(
    file: &Location,
    home: &Location,
    request: &SongOptions,
    meter: &ProgressMeter,
) -> Read<ImportedSong> {
    if request.bpm.is_some() || request.offset.is_some() {
        let cause = "a chart has its own timing, so it takes no --bpm or --offset";
        return Err(import_error(file, cause).help("leave them out"));
    }
    let ((bytes, charts), is_archive) = (open(file).await?, file.extension() == "osz");
    let chart = choose(file, &charts, &request.pick)?;
    let audio = match request.audio.clone().or_else(|| audio_beside(file, chart)) {
        _ if is_archive => osu::unpack(&bytes, &chart.audio)
            .map(|(extension, bytes)| (home.files().on_disk(home.path().with_extension(extension)), bytes)),
        Some(audio) => audio.bytes(MAX_MUSIC_BYTES).map(|bytes| (audio, bytes)),
        None => Err("the file is missing".into()),
    };
    let clip = match &audio {
        Ok((_, bytes)) => Clip::decode(bytes, meter).await.map_err(|cause| format!("{cause}; {}", cause.fix())),
        Err(cause) => Err(cause.clone()),
    };
    let lead_in = clip.as_ref().map_or(Seconds(0.0), |clip| chart.game.lead_in(clip));
    let level = chart.clone().delayed(Seconds(-lead_in.0)).level().await;
    let mut level = level.map_err(|cause| import_error(file, cause).help("choose another chart"))?;
    level.make_fair().await;

    let clip = clip.and_then(|clip| match level.offset.0 < clip.seconds() {
        true => Ok(clip),
        false => Err("it is over before the first beat".into()),
    });
    let audio_warning =
        |cause| format!("cannot use its audio, \"{}\": {cause}. The level plays to the metronome.", chart.audio);
    let (audio, kept, notes) = (audio.ok().filter(|_| clip.is_ok()), level.marks.len(), chart.notes.len());
    let title = if chart.title.is_empty() { file.stem() } else { chart.title.clone() };
    let name = request.name.clone().unwrap_or_else(|| format!("{title} ({})", chart.names[0]));
    let mut report = [level.summary(), chart.skipped.clone()].concat();
    report.push(format!("kept {kept} of {notes} notes, and dropped {} that are too close to be jumped", notes - kept));
    if charts.len() > 1 {
        report.push(format!("took the chart {}; --difficulty chooses from {}", chart.names[0], names_of(&charts)));
    }
    if let Some((audio, _)) = audio.as_ref().filter(|(audio, _)| !is_archive && *audio != file.sibling(&chart.audio)) {
        report.push(format!("took {} for its audio", audio.file_name()));
    }
    Ok(ImportedSong {
        text: level.text(&name, &chart.artist, audio.as_ref().map(|(audio, _)| audio.name_from(home.path()))),
        unpacked: audio.filter(|_| is_archive),
        report,
        warnings: clip.as_ref().err().map(audio_warning).into_iter().collect(),
        _clip: clip.ok(),
    })
}

fn names_of(charts: &[SourceChart]) -> String {
    Vec::from_iter(charts.iter().map(|chart| chart.names[0].as_str())).join(", ")
}

fn choose<'a>(file: &Location, charts: &'a [SourceChart], pick: &DifficultyChoice) -> Read<&'a SourceChart> {
    let (chart, wanted) = match pick {
        DifficultyChoice::Default => return Ok(&charts[0]),
        DifficultyChoice::Listed(index) => (charts.get(*index), (index + 1).to_string()),
        DifficultyChoice::Named(name) => {
            let is_called = |own: &String| own.to_lowercase() == name.to_lowercase();
            (charts.iter().find(|chart| chart.names.iter().any(is_called)), name.clone())
        }
    };
    let unknown = || import_error(file, format_args!("it has no difficulty \"{wanted}\" with any notes"));
    chart.ok_or_else(|| unknown().help(format!("it has {}", names_of(charts))))
}

/// Finds a chart's audio file. Case and extension may differ, since charts come from systems that ignore case, and
/// their audio is often converted.
fn audio_beside(file: &Location, chart: &SourceChart) -> Option<Location> {
    let named = if chart.audio.is_empty() { file.clone() } else { file.sibling(&chart.audio) };
    if named != *file && named.exists() {
        return Some(named);
    }
    let beside = |file: &Location| Vec::from_iter(file.sibling_names().iter().map(|name| file.sibling(name)));
    let is_like = |it: &Location| is_audio(it) && it.stem().to_lowercase() == named.stem().to_lowercase();
    // StepMania falls back on the audio in a song's folder. A folder with other charts or more music, such as a folder of
    // downloads, may not be this song's own.
    let only_in_folder = || {
        let is_own_folder = beside(file).iter().all(|it| !is_chart(it) || it.stem() == file.stem());
        let is_music = |it: &Location| {
            is_audio(it) && !it.stem().starts_with("._") && !it.stem().to_lowercase().starts_with("intro")
        };
        let mut music = beside(file).into_iter().filter(is_music);
        music.next().filter(|_| chart.game == Game::StepMania && is_own_folder && music.next().is_none())
    };
    beside(&named).into_iter().find(is_like).or_else(only_in_folder)
}
