//! One thread and local storage.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::app::browser::page;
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

pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    let is_stored = page::store(&path.to_string_lossy(), text);
    is_stored.then_some(()).ok_or_else(|| io::Error::other("the browser's storage is full or turned off"))
}

/// Hides the touch buttons for this frame.
pub fn make_room_for_menu() {
    page::surefoot_menu_is_open();
}
