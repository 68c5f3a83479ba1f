//! Music that loops behind a menu or a level.

use std::hash::Hasher;
use std::sync::Arc;

use surefoot_assets::SONGS;
use surefoot_time::slices::{ProgressMeter, finish};

use super::{Clip, DecodeError, Song};

/// The built-in loops, each with its tempo in beats per minute.
const TEMPOS: [(&str, f64); 2] = [("attic.song", 96.0), ("hoard.song", 126.0)];
/// The tempo of any other song whose scene states none, in beats per minute.
const DEFAULT_TEMPO: f64 = 110.0;

/// Looping music. It is cheap to keep, because it is only rendered or decoded when it is played.
#[derive(Clone, Debug)]
pub struct MusicLoop {
    /// A hash that is equal for equal music.
    pub id: u64,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Song { song: Arc<Song>, bpm: f64 },
    Recording(Arc<[u8]>),
}

fn id_of(parts: [&[u8]; 2]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    parts.into_iter().for_each(|part| hasher.write(part));
    hasher.finish()
}

impl MusicLoop {
    pub fn default_tempo(name: &str) -> f64 {
        TEMPOS.into_iter().find(|(known, _)| *known == name).map_or(DEFAULT_TEMPO, |(_, bpm)| bpm)
    }

    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        SONGS.files().filter_map(|file| file.path().to_str())
    }

    pub fn built_in_text(name: &str) -> Option<&'static str> {
        SONGS.get_file(name)?.contents_utf8()
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let text = Self::built_in_text(name)?;
        Some(Self::of_song(Song::parse(text).ok()?, text, Self::default_tempo(name)))
    }

    /// The music that plays when a scene has none of its own.
    pub fn default_loop() -> Option<Self> {
        Self::built_in(TEMPOS[0].0)
    }

    pub fn of_song(song: Song, text: &str, bpm: f64) -> Self {
        Self { id: id_of([text.as_bytes(), &bpm.to_le_bytes()]), source: Source::Song { song: song.into(), bpm } }
    }

    pub fn of_recording(bytes: Vec<u8>) -> Self {
        Self { id: id_of([&bytes, &[]]), source: Source::Recording(bytes.into()) }
    }

    /// The reason that a recording cannot be decoded, if there is one. This decodes the whole file.
    pub fn decode_error(&self) -> Option<DecodeError> {
        matches!(self.source, Source::Recording(_)).then(|| finish(self.render()).err()).flatten()
    }

    pub async fn render(&self) -> Result<Arc<Clip>, DecodeError> {
        match &self.source {
            Source::Song { song, bpm } => Ok(song.render_loop(&|beat| beat * 60.0 / bpm).await.into()),
            Source::Recording(bytes) => Clip::decode(bytes, &ProgressMeter::default()).await,
        }
    }
}
