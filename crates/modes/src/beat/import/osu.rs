//! Reads osu!'s `.osu` charts, and `.osz` archives of a song's charts with their audio.

use std::io::{Cursor, Read};

use rosu_map::Beatmap;
use rosu_map::section::hit_objects::{HitObject, HitObjectKind};
use surefoot_audio::EXTENSIONS;
use surefoot_schema::limits::{MAX_FILE_BYTES, MAX_MUSIC_BYTES};
use surefoot_time::slices::pause;
use surefoot_time::{Beats, Seconds};
use zip::ZipArchive;

use super::source_chart::{Game, Note, SourceChart};
use super::timing::TempoSegment;

/// The most charts in one archive. With more, a hostile archive takes longer to read.
const MAX_CHARTS: usize = 100;

/// osu! adds this to every time in a file from before format 5.
const EARLY_FORMAT_OFFSET: Seconds = Seconds(0.024);

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8]) -> Result<SourceChart, String> {
    let text = surefoot_files::text::decode_lossy(bytes);
    let map: Beatmap = rosu_map::from_str(&text).map_err(|error| format!("it is not an osu! chart: {error}"))?;
    // Inherited timing points only set the speed of sliders, and the parser keeps them in another list.
    let points = &map.control_points.timing_points;
    if points.is_empty() {
        return Err("it has no tempo under [TimingPoints], so it is truncated or is not an osu! chart".into());
    }
    let note = |object: &HitObject| {
        let point = &points[points.partition_point(|point| point.time <= object.start_time + 1.0).saturating_sub(1)];
        let beats = (object.start_time - point.time) / point.beat_len;
        let bar = f64::from(point.time_signature.numerator.get());
        Note {
            time: Seconds(object.start_time / 1e3),
            beat: Beats(beats - ((beats + 0.02) / bar).floor() * bar),
            is_held: !matches!(object.kind, HitObjectKind::Circle(_)),
        }
    };
    let playable = map.hit_objects.iter().filter(|object| !matches!(object.kind, HitObjectKind::Spinner(_)));
    let segments =
        points.iter().map(|it| TempoSegment { from: Seconds(it.time / 1e3), bpm: 6e4 / it.beat_len, phase: 0.0 });
    let (notes, segments) = (playable.map(note).collect(), segments.collect());
    let names = vec![if map.version.is_empty() { "Normal".into() } else { map.version }];
    let [title, artist] = [(map.title_unicode, map.title), (map.artist_unicode, map.artist)]
        .map(|(own, latin)| super::source_chart::drawable(own, latin));
    let audio = map.audio_file;
    let chart = SourceChart { game: Game::Osu, title, artist, names, audio, segments, notes, skipped: Vec::new() };
    Ok(chart.delayed(if map.format_version < 5 { EARLY_FORMAT_OFFSET } else { Seconds(0.0) }).normalised())
}

fn open(bytes: &[u8]) -> Result<(Archive<'_>, Vec<String>), String> {
    let mut archive =
        ZipArchive::new(Cursor::new(bytes)).map_err(|error| format!("it is not a complete ZIP archive: {error}"))?;
    let count = archive.len();
    let name = |index| Some(archive.by_index_raw(index).ok()?.name().to_lowercase().replace('\\', "/"));
    let names = (0..count).map(name).map(Option::unwrap_or_default).collect();
    Ok((archive, names))
}

fn entry(archive: &mut Archive, index: usize, max_bytes: u64) -> Result<Vec<u8>, String> {
    let (unreadable, mut bytes) =
        (|error: &dyn std::error::Error| format!("a file in the archive cannot be read: {error}"), Vec::new());
    let too_large = || format!("a file in the archive is larger than the limit of {} MiB", max_bytes >> 20);
    let file = archive.by_index(index).map_err(|error| unreadable(&error))?;
    if file.size() > max_bytes {
        return Err(too_large());
    }
    let size = file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(|error| unreadable(&error))?;
    (size as u64 <= max_bytes).then_some(bytes).ok_or_else(too_large)
}

pub(super) async fn read_archive(bytes: &[u8]) -> Result<Vec<SourceChart>, String> {
    let (mut archive, names) = open(bytes)?;
    let is_chart = |index: &usize| names[*index].ends_with(".osu") && !names[*index].starts_with("__macosx/");
    let (indices, mut charts) = (Vec::from_iter((0..names.len()).filter(is_chart)), Vec::new());
    if !(1..=MAX_CHARTS).contains(&indices.len()) {
        return Err(format!("it holds {} .osu files, and must hold from 1 to {MAX_CHARTS}", indices.len()));
    }
    for index in indices {
        charts.push(
            read(&entry(&mut archive, index, MAX_FILE_BYTES)?).map_err(|cause| format!("{}: {cause}", names[index]))?,
        );
        pause().await;
    }
    Ok(charts)
}

/// Unpacks the audio called `name`, and picks a known extension for it. No other part of the name is used on disk.
pub(super) fn unpack(bytes: &[u8], name: &str) -> Result<(&'static str, Vec<u8>), String> {
    let ((mut archive, names), name) = (open(bytes)?, name.to_lowercase().replace('\\', "/"));
    let index = names.iter().position(|own| *own == name || own.ends_with(&format!("/{name}")));
    let extension = EXTENSIONS.into_iter().find(|extension| name.ends_with(extension)).unwrap_or("mp3");
    Ok((extension, entry(&mut archive, index.ok_or("the file is missing from the archive")?, MAX_MUSIC_BYTES)?))
}
