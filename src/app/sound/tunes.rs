//! The tunes that loop behind the menus and the climbing game.

use std::time::Duration;

use crate::audio::{Clip, Song};
use crate::embedded::ASSETS;

/// Each one's name in `assets/songs`, and its beats a minute.
const TUNES: [(&str, f64); 2] = [("attic", 96.0), ("hoard", 126.0)];

pub(super) const COUNT: usize = TUNES.len();

pub(super) const FADE_OUT: Duration = Duration::from_millis(350);

pub(super) fn find(name: &str) -> Option<usize> {
    TUNES.iter().position(|(known, _)| *known == name)
}

pub(super) fn render(index: usize) -> Option<Clip> {
    let (name, bpm) = TUNES[index];
    let song = Song::parse(ASSETS.get_file(format!("songs/{name}.song"))?.contents_utf8()?).ok()?;
    Some(song.render_loop(&|beat| beat * 60.0 / bpm))
}
