//! The window, devices, screens and workbench. This is the only crate that uses macroquad, a device or a real clock.

#[cfg(target_arch = "wasm32")]
pub mod browser;
mod controls;
mod editor;
mod event_sounds;
mod focus;
mod frame_rate;
mod gui;
mod library;
mod menu;
mod modes;
mod music_sync;
mod my_levels;
mod pacing;
mod painter;
mod platform;
mod saves;
mod screens;
mod session;
mod sound;
#[cfg(test)]
mod tests;
mod thumbnail;
mod window;
mod workbench;

use std::io::Write;
use std::sync::Arc;

use controls::Controls;
pub use frame_rate::frame_rates;
pub(crate) use gui::Gui;
use saves::Saves;
pub(crate) use sound::Sound;
use surefoot_draw::{Canvas, Language};
use surefoot_engine::game::Game;
use surefoot_engine::scene::Scene;
use surefoot_files::{FileSystem, Location};
use surefoot_schema::SceneError;
use surefoot_time::Seconds;
pub use window::open;

/// Applies the command line's flags to a scene.
pub type Adjust = Box<dyn Fn(&mut Scene) -> Result<(), SceneError>>;

/// Whose game the window shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// The built-in game.
    Surefoot,
    /// A designer's game, opened from its folder.
    Designer,
    /// A packed game, which has no workbench.
    Player,
}

/// The options that the window opens with, from the command line or the URL.
pub struct Launch {
    pub files: FileSystem,
    /// A fingerprint of the source code. A build with another fingerprint may have different physics.
    pub build: &'static str,
    pub owner: Owner,
    /// The scene to play. `None` opens the title menu.
    pub scene: Option<Arc<Scene>>,
    /// Files to open as if they had been dropped on the window.
    pub dropped: Vec<Location>,
    /// The overrides for scenes that are opened from the menus.
    pub adjust: Adjust,
    /// Whether a seed was given, which every run then uses.
    pub keeps_seed: bool,
    /// Whether the debug overlay is shown.
    pub overlay: bool,
    /// Opens the workbench paused at this time of the scene's recorded input.
    pub pause_at: Option<Seconds>,
    /// Where to write the trace of what is played.
    pub trace: Option<Box<dyn Write>>,
}

/// Everything that a screen reads and changes during one frame.
pub(crate) struct Context {
    pub canvas: Canvas,
    /// Real time since the window opened.
    pub now: Seconds,
    /// Real seconds since the last frame.
    pub dt: f32,
    pub controls: Controls,
    pub sound: Sound,
    pub music_sync: music_sync::MusicSync,
    pub saves: Saves,
    pub library: library::Library,
    /// Messages that are waiting to be shown.
    pub notices: Vec<String>,
    /// A lower limit on the music's volume for this frame, from 0 to 1, which overrides the settings.
    pub min_music_volume: f32,
    pub launch: Launch,
    pub game: Arc<Game>,
}

impl Context {
    pub fn new(launch: Launch, game: Game, saves: Saves, controls: Controls, sound: Sound) -> Self {
        Self {
            canvas: Canvas::new(Default::default()),
            now: Seconds(0.0),
            dt: 0.0,
            controls,
            sound,
            music_sync: Default::default(),
            saves,
            library: library::Library::new(platform::save_folders().map(|[_, data]| data), launch.files.clone()),
            notices: Vec::new(),
            min_music_volume: 0.0,
            launch,
            game: game.into(),
        }
    }

    /// Starts a frame at the time `now`, on a blank `canvas` that takes the game's look and the player's language.
    pub fn begin_frame(&mut self, now: Seconds, canvas: Canvas) {
        let language = self.game.translation(self.saves.settings.language.as_deref()).language.clone();
        (self.dt, self.now, self.canvas) = ((now - self.now).0 as f32, now, self.game.look.apply(canvas));
        self.canvas.language = language;
    }

    pub fn language(&self) -> &Language {
        &self.canvas.language
    }

    /// The translated name of the key or button for `action`, on the device that was used last.
    pub fn key_name(&self, action: controls::Action) -> String {
        self.language().get(&self.controls.label(action))
    }

    /// Whether a whole second has just passed, for work that need not be done in every frame.
    pub fn is_new_second(&self) -> bool {
        self.now.0.fract() < f64::from(self.dt)
    }

    /// Opens the file chooser. The chosen files are treated as if they had been dropped.
    pub fn choose_files(&mut self) {
        self.launch.dropped.extend(platform::choose_files().into_iter().map(|path| self.launch.files.on_disk(path)));
    }
}

#[cfg(test)]
fn test_files() -> surefoot_files::FileSystem {
    surefoot_files::FileSystem::with_scenes_in("../../scenes")
}
