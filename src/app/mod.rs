//! The window: the only part of the program that knows macroquad, a device or a clock.

mod audible;
#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
mod controls;
mod frame_rate;
mod menu;
mod pacing;
mod painter;
mod platform;
mod saves;
mod screens;
mod session;
mod sound;
mod window;
mod workbench;

use std::io::Write;
use std::sync::Arc;

use controls::Controls;
pub(crate) use frame_rate::frame_rates;
use saves::Saves;
use sound::Sound;
pub(crate) use window::open;

use crate::picture::Canvas;
use crate::scene::{Scene, SceneError};
use crate::time::Seconds;

/// Applies the command line's flags to a scene.
pub(crate) type Adjust = Box<dyn Fn(&mut Scene) -> Result<(), SceneError>>;

/// What the command line asks of the window.
pub(crate) struct Launch {
    /// `None` opens the title menu.
    pub scene: Option<Arc<Scene>>,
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
struct Context {
    canvas: Canvas,
    /// Real time since the window opened, and since the last frame.
    now: Seconds,
    dt: f32,
    controls: Controls,
    sound: Sound,
    saves: Saves,
    /// Messages that are waiting to be shown.
    notices: Vec<String>,
    launch: Launch,
}
