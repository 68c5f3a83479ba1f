//! Beat mode's screens.

mod conductor;
mod hud;
mod lead;
mod play;
mod results;
mod songs;

pub(super) use conductor::press_ages;
pub(crate) use lead::Lead;
pub(super) use play::rejoin;
pub(super) use songs::menu;

pub(super) fn open(scene: std::sync::Arc<crate::scene::Scene>, context: &mut crate::app::Context) -> super::Opened {
    play::open(scene, conductor::Speed::FULL, context)
}
