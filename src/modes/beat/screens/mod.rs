//! Beat mode's screens.

mod conductor;
mod hud;
mod lead;
mod play;
mod results;
mod songs;

pub(crate) use lead::Lead;

use std::sync::Arc;

use crate::app::Context;
use crate::app::screens::{Entry, Opened, Opens};
use crate::app::session::Session;
use crate::scene::Scene;

pub(super) const ENTRIES: &[Entry] =
    &[Entry { name: "Beat", about: "One button, three songs. Jump on the beat.", opens: Opens::Menu(songs::menu) }];

pub(super) fn open(scene: Arc<Scene>, context: &mut Context) -> Opened {
    play::open(scene, conductor::Speed::FULL, context)
}

pub(super) fn rejoin(session: Session, context: &mut Context) -> Opened {
    let lead = Lead::joining(&session, None).ok_or_else(|| play::not_a_song(&session.scene))?;
    Ok(play::rejoin(session, lead, context))
}
