//! The browser platform, which has one thread and saves to local storage.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::pin::Pin;

use base64::prelude::*;
use surefoot_files::{FileSystem, Location};
use surefoot_time::Seconds;

use crate::platform::page;

/// The time that a job may take in each frame. Raising it finishes jobs sooner, but drops frames.
const FRAME_BUDGET: Seconds = Seconds(0.012);

/// Real time since an arbitrary start.
pub fn now() -> Seconds {
    Seconds(page::surefoot_now())
}

/// Work that is too slow for one frame, and so gets a time slice in each.
pub struct Job<T>(Pin<Box<dyn Future<Output = T>>>);

impl<T> Job<T> {
    pub fn start(work: impl AsyncFnOnce() -> T + 'static) -> Self {
        Self(Box::pin(async { work().await }))
    }

    /// Returns the job's result once it has finished. Do not poll it again after that.
    pub fn poll(&mut self) -> Option<Option<T>> {
        let until = now() + FRAME_BUDGET;
        surefoot_time::slices::advance(self.0.as_mut(), || now() < until).map(Some)
    }
}

/// The prefixes of the storage keys for settings and for scores.
pub fn save_folders() -> Option<[PathBuf; 2]> {
    Some(["surefoot", "surefoot"].map(PathBuf::from))
}

pub fn read_save(path: &Path) -> io::Result<Vec<u8>> {
    page::stored(&path.to_string_lossy()).map(String::into_bytes).ok_or_else(|| ErrorKind::NotFound.into())
}

/// Local storage has no lock.
pub struct NoLock;

pub fn lock_save(_: &Path) -> io::Result<NoLock> {
    Ok(NoLock)
}

pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    let is_stored = page::store(&path.to_string_lossy(), text);
    is_stored.then_some(()).ok_or_else(|| io::Error::other("the browser's storage is full or turned off"))
}

/// The storage keys that start with `folder`.
pub fn list_saves(folder: &Path) -> Vec<PathBuf> {
    page::stored_keys().lines().map(PathBuf::from).filter(|key| key.parent() == Some(folder)).collect()
}

pub fn remove_save(path: &Path) -> io::Result<()> {
    page::send_event("unstore", &path.to_string_lossy());
    Ok(())
}

/// Hides the touch buttons for this frame.
pub fn hide_touch_buttons() {
    page::surefoot_menu_is_open();
}

pub fn is_full_screen() -> Option<bool> {
    Some(page::surefoot_is_full_screen())
}

/// Adds to what is asked of the touch buttons for this frame.
pub fn offer_touch_buttons(bits: u32) {
    page::surefoot_offer_buttons(bits);
}

pub fn label_touch_buttons(labels: &str) {
    page::send_event("labels", labels);
}

/// Offers a file as a download. Returns the name that it was offered under.
pub fn export(name: &str, bytes: &[u8]) -> io::Result<String> {
    page::send_event("download", &format!("{name}\n{}", BASE64_STANDARD.encode(bytes)));
    Ok(name.into())
}

/// Puts a link to this page, with `fragment` after its `#`, on the clipboard. Returns whether it is a whole address.
pub fn copy_link(fragment: &str) -> bool {
    page::send_event("copy-link", fragment);
    true
}

/// Changes the page's address to one that opens this level of the library, or else to one that opens none.
pub fn show_in_address(level: Option<&str>, is_unsaved: bool) {
    page::send_event("address", &serde_json::json!({ "level": level, "isUnsaved": is_unsaved }).to_string());
}

/// Keeps a file in memory for as long as the page is open.
pub fn write_file(file: &Location, bytes: &[u8]) -> io::Result<()> {
    file.files().in_memory().insert(file.path().into(), bytes.into());
    Ok(())
}

/// Collects the files that have been dropped on the page.
pub fn dropped_files(files: &FileSystem) -> Vec<Location> {
    let add = |(name, bytes): (String, Vec<u8>)| {
        files.in_memory().insert(name.clone().into(), bytes);
        files.on_disk(name)
    };
    std::iter::from_fn(page::dropped).map(add).collect()
}

/// The folder in which the page lists the songs that it holds. Each is an empty file until it is fetched.
const SONGS: &str = "songs";

/// Whether the page has taken a dropped file for a part of a song.
pub fn is_part_of_song(file: &Location) -> bool {
    file.path().starts_with(SONGS)
}

/// A dropped level, in a copy of the files that have been dropped so far, which no later drop can change.
pub fn as_dropped(level: &Location) -> Location {
    let all = level.files().in_memory();
    let files =
        all.iter().filter(|(path, _)| !path.starts_with(SONGS)).map(|(path, it)| (path.clone(), it.clone())).collect();
    level.files().sealed(files).on_disk(level.path())
}

/// Reads the files of one song from the page, and frees the memory of any other's.
pub async fn fetch_song(files: &[Location]) {
    for file in files {
        for (path, bytes) in file.files().in_memory().iter_mut() {
            if path.starts_with(SONGS) && files.iter().all(|it| it.path() != path) {
                *bytes = Vec::new();
            }
        }
        while file.files().in_memory().get(file.path()).is_some_and(Vec::is_empty) {
            match page::fetched(&file.label()) {
                None => surefoot_time::slices::pause().await,
                Some(None) => _ = file.files().in_memory().remove(file.path()),
                Some(Some(bytes)) => {
                    file.files().in_memory().insert(file.path().into(), bytes);
                    break;
                }
            }
        }
    }
}

/// Stores a dropped file in the browser, so that it is there after a reload.
pub fn keep_song(file: &Location) {
    page::send_event("keep", &file.label());
}

pub fn forget_song(file: &Location) {
    file.files().in_memory().remove(file.path());
    page::send_event("forget", &file.label());
}

/// Opens the browser's file chooser. It returns no files, since they arrive later, as if they had been dropped.
pub fn choose_files() -> Vec<PathBuf> {
    page::send_event("choose", "");
    Vec::new()
}

pub fn take_notice() -> Option<String> {
    let notice = surefoot_draw::msg(
        "The browser's storage is full or turned off, so this song lasts only until the page is closed.",
    );
    page::surefoot_failed_to_keep().then(|| notice.into())
}

/// The value of a parameter in the page's address.
pub fn address_option(name: &str) -> Option<String> {
    page::option(name)
}

pub fn address_fragment() -> String {
    page::fragment()
}
