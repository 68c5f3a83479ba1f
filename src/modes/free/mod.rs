//! Physics alone, with nothing to win.

#[cfg(feature = "app")]
mod screen;

use super::{Game, Listing, Mode, Rules};
#[cfg(feature = "app")]
use crate::app::{Context, screens::Opened, session::Session};
use crate::scene::Scene;
use crate::world::World;

pub(super) const LISTING: Listing = Listing {
    sections: &[],
    events: Vec::new,
    read: |_, _| Ok(true),
    #[cfg(feature = "app")]
    entries: screen::ENTRIES,
    #[cfg(feature = "app")]
    panel: None,
};

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Free;

impl Rules for Free {}

impl Mode for Free {
    fn start(&self, _: &Scene, _: &mut World) -> Game {
        Game::Free(Box::new(Self))
    }

    #[cfg(feature = "app")]
    fn rejoin(&self, session: Session, context: &mut Context) -> Opened {
        Ok(screen::rejoin(session, context))
    }
}
