//! A scene with zones: a way to a goal, where a death goes back to the checkpoint.

#[cfg(feature = "app")]
mod screens;

use std::sync::Arc;

use super::{Game, Listing, Mode, Rules};
#[cfg(feature = "app")]
use crate::app::{Context, screens::Opened, session::Session};
use crate::keys::{Read, Table};
use crate::parts::zone;
use crate::scene::Scene;
use crate::sim::Simulation;
use crate::world::World;

pub(super) const LISTING: Listing = Listing {
    sections: &[],
    events: Vec::new,
    read,
    #[cfg(feature = "app")]
    entries: screens::ENTRIES,
    #[cfg(feature = "app")]
    panel: None,
};

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Level;

fn read(root: &Table, scene: &mut Scene) -> Read<bool> {
    let has_zones = zone::make_a_level(root)?;
    if has_zones {
        scene.mode = Arc::new(Level);
    }
    Ok(has_zones)
}

impl Rules for Level {
    fn summary(&self, sim: &Simulation) -> Option<String> {
        let ((found, hidden), deaths) = (sim.stage.parts.zones.pickups(&sim.progress), sim.progress.deaths);
        let outcome = if sim.is_over() { "finished" } else { "not finished" };
        Some(format!("{outcome}, pickups {found} of {hidden}, deaths {deaths}"))
    }
}

impl Mode for Level {
    fn start(&self, _: &Scene, _: &mut World) -> Game {
        Game::Level(Box::new(Self))
    }

    fn goes_back(&self) -> bool {
        true
    }

    #[cfg(feature = "app")]
    fn rejoin(&self, session: Session, context: &mut Context) -> Opened {
        Ok(screens::rejoin(session, context))
    }
}
