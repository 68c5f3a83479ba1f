//! The window: the only part of the program that knows macroquad, a device or a clock.

mod audible;
mod band;
#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
pub(crate) mod controls;
mod focus;
mod frame_rate;
mod gui;
mod keeper;
pub(crate) mod menu;
pub(crate) mod pacing;
mod painter;
pub(crate) mod platform;
pub(crate) mod saves;
pub(crate) mod screens;
pub(crate) mod session;
pub(crate) mod sound;
mod window;

use std::io::Write;
use std::sync::Arc;

use controls::Controls;
pub(crate) use frame_rate::frame_rates;
pub(crate) use gui::Gui;
use saves::Saves;
pub(crate) use sound::Sound;
pub(crate) use window::open;

use crate::draw::Canvas;
use crate::game::Game;
use crate::keys::{Location, SceneError};
use crate::scene::Scene;
use crate::time::Seconds;

/// Applies the command line's flags to a scene.
pub(crate) type Adjust = Box<dyn Fn(&mut Scene) -> Result<(), SceneError>>;

/// Whose game the window shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Surefoot,
    Designer,
    /// A packed game, which has no workbench.
    Player,
}

/// What the command line asks of the window.
pub(crate) struct Launch {
    pub owner: Owner,
    /// `None` opens the title menu.
    pub scene: Option<Arc<Scene>>,
    /// A file to open as if it had been dropped on the window.
    pub dropped: Option<Location>,
    /// For the scenes that are opened from the menus.
    pub adjust: Adjust,
    /// Whether a seed was asked for, so that every run should use it.
    pub keeps_seed: bool,
    pub overlay: bool,
    /// Opens the workbench at this time of the scene's script.
    pub pause_at: Option<Seconds>,
    /// Where to write the trace of what is played.
    pub trace: Option<Box<dyn Write>>,
}

/// Everything that a screen reads and changes during one frame.
pub(crate) struct Context {
    pub canvas: Canvas,
    /// Real time since the window opened, and since the last frame.
    pub now: Seconds,
    pub dt: f32,
    pub controls: Controls,
    pub sound: Sound,
    pub band: band::Band,
    pub saves: Saves,
    /// Messages that are waiting to be shown.
    pub notices: Vec<String>,
    /// For this frame, the music is at least this loud, whatever the settings say.
    pub least_music: f32,
    pub launch: Launch,
    pub game: Arc<Game>,
}
