//! The desktop platform, which has threads and saves to files.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::thread::{self, JoinHandle};
use std::time::Instant;
use std::{fs, io};

use etcetera::BaseStrategy;
use surefoot_files::{FileSystem, Location, disk};
use surefoot_time::Seconds;

/// How long a save waits for another window's lock. Raising it freezes the game for longer, and lowering it fails more
/// saves.
const LOCK_TIMEOUT: Seconds = Seconds(5.0);

/// Real time since an arbitrary start.
pub fn now() -> Seconds {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    Seconds(START.elapsed().as_secs_f64())
}

/// Work that is too slow for one frame, and so runs on its own thread.
pub struct Job<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self(thread::Builder::new().spawn(|| surefoot_time::slices::finish(work())).ok())
    }

    /// Returns the job's result once it has finished, or `Some(None)` if its thread failed. Do not poll it again after
    /// that.
    pub fn poll(&mut self) -> Option<Option<T>> {
        self.0.as_ref().is_none_or(JoinHandle::is_finished).then(|| self.0.take()?.join().ok())
    }
}

/// The folders for settings and for scores.
pub fn save_folders() -> Option<[PathBuf; 2]> {
    let platform = etcetera::base_strategy::choose_native_strategy().ok()?;
    Some([platform.config_dir(), platform.data_dir()].map(|folder| folder.join("surefoot")))
}

pub fn read_save(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

/// Keeps other windows from saving `path` until the returned file is dropped.
pub fn lock_save(path: &Path) -> io::Result<fs::File> {
    fs::create_dir_all(disk::folder_of(path))?;
    let (lock, began) = (fs::File::create(path.with_extension("lock"))?, now());
    loop {
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) if now() - began < LOCK_TIMEOUT => {
                thread::sleep(std::time::Duration::from_millis(1))
            }
            Err(fs::TryLockError::WouldBlock) => {
                return Err(io::Error::other("another window has held the lock on the save file for too long"));
            }
            // Some file systems have no locks, and a save is worth the risk there.
            Ok(()) | Err(fs::TryLockError::Error(_)) => return Ok(lock),
        }
    }
}

/// Replaces the file atomically.
pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    disk::write(path, text.as_bytes(), disk::IfExists::Replace)
}

pub fn list_saves(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

pub fn remove_save(path: &Path) -> io::Result<()> {
    _ = fs::remove_file(path.with_extension("lock"));
    fs::remove_file(path)
}

/// Does nothing, since only a browser has touch buttons.
pub fn hide_touch_buttons() {}

/// Returns `None`, since only a browser reports whether it is in full screen.
pub fn is_full_screen() -> Option<bool> {
    None
}

pub fn offer_touch_buttons(_bits: u32) {}

pub fn label_touch_buttons(_labels: &str) {}

/// Writes a new file in the user's Downloads folder, or else in their home. Returns its path.
pub fn export(name: &str, bytes: &[u8]) -> io::Result<String> {
    let home = etcetera::home_dir().map_err(io::Error::other)?;
    let folder = Some(home.join("Downloads")).filter(|folder| folder.is_dir()).unwrap_or(home);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
    let mut paths = [name.to_owned()].into_iter().chain(numbered).map(|name| folder.join(name));
    let path = paths.find(|path| !path.exists()).unwrap_or_default();
    disk::write(&path, bytes, disk::IfExists::Refuse).map(|()| path.display().to_string())
}

/// Puts a link with `fragment` after its `#` on the clipboard. Returns whether it is a whole address, which it is only if
/// `SUREFOOT_SITE` names the browser game, either now or when the program was built.
pub fn copy_link(fragment: &str) -> bool {
    let site =
        std::env::var("SUREFOOT_SITE").ok().or(option_env!("SUREFOOT_SITE").map(String::from)).unwrap_or_default();
    macroquad::miniquad::window::clipboard_set(&format!("{site}#{fragment}"));
    !site.is_empty()
}

// Only a browser has an address.
pub fn address_option(_name: &str) -> Option<String> {
    None
}

pub fn address_fragment() -> String {
    String::new()
}

pub fn show_in_address(_level: Option<&str>, _is_unsaved: bool) {}

/// Writes a file of the game's own, with the folders that it needs.
pub fn write_file(file: &Location, bytes: &[u8]) -> io::Result<()> {
    let path = file.path();
    fs::create_dir_all(disk::folder_of(path)).and_then(|()| disk::write(path, bytes, disk::IfExists::Replace))
}

pub fn dropped_files(files: &FileSystem) -> Vec<Location> {
    #[cfg(windows)]
    let paths = super::windows_drop::take().into_iter();
    #[cfg(not(windows))]
    let paths = macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path);
    paths.map(|path| files.on_disk(path)).collect()
}

// A song stays where the player has it, so the game never holds or deletes its files.
pub async fn fetch_song(_: &[Location]) {}

pub fn keep_song(_: &Location) {}

pub fn forget_song(_: &Location) {}

pub fn is_part_of_song(_: &Location) -> bool {
    false
}

/// A dropped level stays where it is, so that the workbench can watch it and save it.
pub fn as_dropped(level: &Location) -> Location {
    level.clone()
}

/// Opens the system's file chooser, and waits for the answer.
pub fn choose_files() -> Vec<PathBuf> {
    rfd::FileDialog::new().pick_files().unwrap_or_default()
}

pub fn take_notice() -> Option<String> {
    None
}
