//! Finds and decodes the music that a beat level names.

use super::BeatKeys;
use crate::audio::{Clip, Song, Soundtrack};
use crate::embedded::ASSETS;
use crate::keys::{Field, Location, Read, Source, Table};

const MUSIC_BYTES: u64 = 512 << 20;

pub(super) fn read(table: &Table, keys: &BeatKeys) -> Read<Soundtrack> {
    let offset = keys.music_offset;
    let music = table.get(BeatKeys::music.name, |field| {
        let name = field.text()?;
        let location = table.source.location.sibling(&name);
        if name.to_lowercase().ends_with(".song") {
            read_song(field, &name, location)
        } else {
            read_recording(field, offset.unwrap_or(0.0))
        }
    })?;
    match music.unwrap_or_default() {
        Soundtrack::Metronome | Soundtrack::Song(_) if offset.is_some() => Err(table
            .error_at("music_offset", "`music_offset` has no meaning without an audio file")
            .help("name an OGG, WAV, MP3 or FLAC file as `music`, or remove the offset")),
        music => Ok(music),
    }
}

/// A song beside the scene, or failing that the built-in one of that name.
fn read_song(field: Field, name: &str, location: Location) -> Read<Soundtrack> {
    let built_in = ASSETS.get_file(format!("songs/{name}")).and_then(|file| file.contents_utf8());
    let text = match (location.bytes(MUSIC_BYTES), built_in) {
        (Ok(_), _) => Source::read(location.clone())?.text,
        (Err(_), Some(text)) => text.to_owned(),
        (Err(cause), None) => return Err(field.unreadable(&location, &cause)),
    };
    let song = Song::parse(&text).map_err(|error| {
        field
            .unreadable(&location, &error.to_string())
            .help("mend that line of the song; docs/songs.md has the notation")
    })?;
    Ok(Soundtrack::Song(song.into()))
}

fn read_recording(field: Field, offset: f64) -> Read<Soundtrack> {
    let (location, bytes) = field.file(MUSIC_BYTES)?;
    let clip = Clip::decode(bytes).map_err(|error| {
        field.unreadable(&location, &error.to_string()).help("export it again as OGG Vorbis, WAV, MP3 or FLAC")
    })?;
    if offset >= clip.seconds() {
        return Err(field
            .error(format!("lasts {:.2} s, so it is over before its `music_offset` of {offset} s", clip.seconds()))
            .help("give the time of the first beat in seconds, not milliseconds"));
    }
    Ok(Soundtrack::Recording { clip: clip.into(), offset })
}
