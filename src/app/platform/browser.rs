//! One thread and local storage.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::app::browser::page;
use crate::keys::location::in_memory;
use crate::time::Seconds;

/// Real time, from no particular start.
pub fn now() -> Seconds {
    Seconds(page::surefoot_now())
}

/// Work that is too slow for one frame. It holds up the page, so it lets a frame be drawn first to say so.
pub struct Job<T> {
    work: Box<dyn FnOnce() -> T>,
    has_waited: Cell<bool>,
}

impl<T> Job<T> {
    pub fn start(work: impl FnOnce() -> T + 'static) -> Self {
        Self { work: Box::new(work), has_waited: Cell::new(false) }
    }

    pub fn is_finished(&self) -> bool {
        self.has_waited.replace(true)
    }

    pub fn result(self) -> Option<T> {
        Some((self.work)())
    }
}

/// The starts of the keys for settings and for scores.
pub fn save_folders() -> Option<[PathBuf; 2]> {
    Some(["surefoot", "surefoot"].map(PathBuf::from))
}

pub fn read_save(path: &Path) -> io::Result<Vec<u8>> {
    page::stored(&path.to_string_lossy()).map(String::into_bytes).ok_or_else(|| ErrorKind::NotFound.into())
}

/// Local storage has no lock.
pub fn lock_save(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    let is_stored = page::store(&path.to_string_lossy(), text);
    is_stored.then_some(()).ok_or_else(|| io::Error::other("the browser's storage is full or turned off"))
}

/// Hides the touch buttons for this frame.
pub fn make_room_for_menu() {
    page::surefoot_menu_is_open();
}

pub fn is_touch_screen() -> bool {
    page::surefoot_is_touch_screen()
}

pub fn is_full_screen() -> Option<bool> {
    Some(page::surefoot_is_full_screen())
}

/// Shows the touch buttons that climb, grab and dash, or some of them, for this frame.
pub fn offer_buttons(shown: [bool; 3]) {
    page::surefoot_offer_buttons(shown.into_iter().zip(0..).map(|(is_shown, bit)| u32::from(is_shown) << bit).sum());
}

/// Hands a file to the user, and keeps it for as long as the page is open.
pub fn download(path: &Path, text: &str) -> bool {
    in_memory().insert(path.into(), text.into());
    page::tell("download", &format!("{}\n{text}", path.file_name().unwrap_or_default().display()));
    true
}

/// Takes in the files that have been dropped on the page, and returns the last scene among them.
pub fn dropped_scene() -> Option<PathBuf> {
    let keep = |(name, bytes): (String, Vec<u8>)| {
        in_memory().insert(name.clone().into(), bytes);
        name
    };
    let names: Vec<_> = std::iter::from_fn(page::dropped).map(keep).collect();
    let is_scene = |name: &&String| {
        [".toml", ".tmx", ".tmj", ".ldtk"].iter().any(|end| name.to_lowercase().ends_with(end))
            && !crate::scene::is_tuning_file(name)
    };
    names.iter().rfind(is_scene).or(names.last()).map(PathBuf::from)
}
