//! Sorts dropped files into songs, the audio of charts, and files that are left out.

use std::hash::Hasher;
use std::path::Path;

use surefoot_files::Location;
use surefoot_modes::beat::import::{ChartInfo, charts_in, is_audio, is_chart, is_song, probe};
use surefoot_modes::unknown_format;
use surefoot_schema::limits::MAX_MUSIC_BYTES;
use surefoot_schema::{Read, SceneError};
use surefoot_time::slices::{ProgressMeter, pause};

use super::library::{self, UserSong};
use crate::platform;
use crate::saves::SongRecord;

#[derive(Default)]
pub(super) struct Intake {
    pub songs: Vec<UserSong>,
    pub left_out: Vec<(Location, SceneError)>,
}

/// A hash of `prefix` and then the file's content.
pub(super) async fn hash(prefix: &str, file: &Location) -> Read<u64> {
    let cannot_read = |cause| SceneError::plain(format!("cannot read {}: {cause}", file.label()));
    let (bytes, mut hasher) = (file.bytes(MAX_MUSIC_BYTES).map_err(cannot_read)?, fnv::FnvHasher::default());
    for part in [prefix.as_bytes()].into_iter().chain(bytes.chunks(1 << 20)) {
        hasher.write(part);
        pause().await;
    }
    Ok(hasher.finish())
}

fn lower_stem(name: &str) -> String {
    Path::new(&name.replace('\\', "/")).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Reads a song's file, and returns the song with its record up to date, and its charts. A chart that has no audio
/// beside it takes any of the right name from `spare`.
pub(super) async fn examine(song: UserSong, spare: &[Location]) -> Read<(UserSong, Vec<ChartInfo>)> {
    platform::fetch_song(std::slice::from_ref(&song.file)).await;
    let mut record = SongRecord { id: format!("{:016x}", hash("", &song.file).await?), ..SongRecord::default() };
    let mut charts = if is_chart(&song.file) { charts_in(&song.file).await? } else { Vec::new() };
    let known = song.files();
    for chart in &mut charts {
        let wanted = lower_stem(&chart.audio_name);
        let is_wanted = |it: &&Location| is_audio(it) && it.exists() && lower_stem(&it.file_name()) == wanted;
        chart.audio = chart.audio.take().or_else(|| known.iter().chain(spare).find(is_wanted).cloned());
        match chart.audio.as_ref().map(Location::label) {
            None => record.awaits = Some(wanted),
            Some(path) if path == song.file.label() || record.audio.contains(&path) => {}
            Some(path) => record.audio.push(path),
        }
    }
    Ok((UserSong { record: SongRecord { is_untried: song.record.is_untried, ..record }, ..song }, charts))
}

/// `listed` holds the songs that the player already has.
pub(super) async fn sort(dropped: Vec<Location>, listed: Vec<UserSong>, meter: &ProgressMeter) -> Intake {
    let (mut intake, mut files) = (Intake::default(), Vec::new());
    for file in dropped {
        let file = file.files().on_disk(std::path::absolute(file.path()).unwrap_or(file.path().into()));
        let inside = if file.path().is_dir() { library::songs_in(&file) } else { Vec::new() };
        files.extend(if inside.is_empty() { vec![file] } else { inside });
    }
    let is_awaited = |song: &&UserSong| {
        files.iter().any(|file| is_audio(file) && song.record.awaits == Some(lower_stem(&file.file_name())))
    };
    let waiting = listed.iter().filter(is_awaited).filter(|song| !files.contains(&song.file)).cloned();
    let new = files.iter().filter(|file| is_song(file) && !library::is_superseded(file, &files));
    let new = new
        .map(|file| UserSong { file: file.clone(), record: SongRecord { is_untried: true, ..SongRecord::default() } });
    let mut songs = Vec::from_iter(waiting.chain(new));
    // Charts go first, so that their audio is not listed as well.
    songs.sort_by_key(|song| !is_chart(&song.file));

    let spare = Vec::from_iter(files.iter().cloned().chain(listed.iter().map(|song| song.file.clone())));
    for (index, song) in songs.iter().enumerate() {
        meter.report(index, songs.len()).await;
        if intake.songs.iter().all(|chart| !chart.record.audio.contains(&song.file.label())) {
            match accept(song.clone(), &spare, &listed).await {
                Ok(song) => intake.songs.push(song),
                Err(error) => intake.left_out.push((song.file.clone(), error)),
            }
        }
    }
    // A song's folder has pictures and notes too, which nobody expects to play.
    let is_beside_song = |file: &Location| {
        songs.iter().any(|song| is_chart(&song.file) && song.file.path().parent() == file.path().parent())
    };
    let others = files.iter().filter(|file| !is_song(file) && !is_beside_song(file));
    intake.left_out.extend(others.map(|file| (file.clone(), unknown_format(file))));
    intake
}

async fn accept(song: UserSong, spare: &[Location], listed: &[UserSong]) -> Read<UserSong> {
    let mut song = examine(song, spare).await?.0;
    probe(&song.file).await?;
    if let Some(copy) = listed.iter().find(|it| it.record.id == song.record.id || it.file == song.file) {
        song.record.is_untried = copy.record.is_untried;
        // A chart that is dropped again without its audio keeps what it had.
        if song.record.awaits.is_some() {
            song = examine(song, &copy.files()).await?.0;
        }
    }
    Ok(song)
}
