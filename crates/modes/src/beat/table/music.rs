//! Finds and decodes the music that a beat level names.

use surefoot_audio::{Clip, Soundtrack};
use surefoot_engine::scene::music::{names_a_song, read_song};
use surefoot_schema::limits::MAX_MUSIC_BYTES;
use surefoot_schema::{Field, Read, Table};
use surefoot_time::slices::{ProgressMeter, finish};

use super::BeatKeys;

pub(super) fn read(table: &Table, keys: &BeatKeys) -> Read<Soundtrack> {
    let offset = keys.music_offset;
    let music = table.get(BeatKeys::music.name, |field| {
        if names_a_song(field)? {
            Ok(Soundtrack::Song(read_song(field)?.0.into()))
        } else {
            read_recording(field, offset.unwrap_or(0.0))
        }
    })?;
    match music.unwrap_or_default() {
        Soundtrack::Song(_) if offset.is_some() => Err(table
            .error_at("music_offset", "`music_offset` has no meaning without an audio file")
            .help("name an audio file as `music`, or remove the offset")),
        music => Ok(music),
    }
}

fn read_recording(field: Field, offset: f64) -> Read<Soundtrack> {
    let (location, bytes) = field.file(MAX_MUSIC_BYTES)?;
    let clip = finish(Clip::decode(&bytes, &ProgressMeter::default()))
        .map_err(|error| field.unreadable(&location, &error.to_string()).help(error.fix()))?;
    if offset >= clip.seconds() {
        return Err(field
            .error(format!("lasts {:.2} s, so it is over before its `music_offset` of {offset} s", clip.seconds()))
            .help("give the time of the first beat in seconds, not milliseconds"));
    }
    Ok(Soundtrack::Recording { clip, offset })
}
