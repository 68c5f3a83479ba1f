//! Beat mode's screens.

pub(super) mod charting;
mod conductor;
mod hud;
mod own;
mod play;
mod results;
mod song_driver;
mod songs;

use std::sync::Arc;

pub(crate) use own::add_songs;
pub(crate) use song_driver::SongDriver;
use surefoot_draw::msg;
use surefoot_engine::scene::Scene;

use crate::Context;
use crate::screens::{Entry, Opened, Opens};
use crate::session::Session;

pub(super) const ENTRIES: &[Entry] = &[Entry {
    name: msg("Beat"),
    about: msg("One button. Jump on the beat, to our songs or yours."),
    opens: Opens::Menu(songs::menu),
}];

pub(super) fn open(scene: Arc<Scene>, context: &mut Context) -> Opened {
    play::open(scene, conductor::Speed::FULL, None, context)
}

pub(super) fn rejoin(session: Session, context: &mut Context) -> Opened {
    let driver = SongDriver::joining(&session, None).ok_or_else(|| play::not_a_song(&session.scene))?;
    Ok(play::rejoin(session, driver, context))
}
