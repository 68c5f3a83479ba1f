//! The climbing game: junk rains into a tall room, and the player stays on top of it.

mod blast;
mod bot;
mod burial;
mod cat;
mod dice;
mod dig;
mod event;
mod game;
mod girders;
mod ledges;
mod loot;
mod picture;
mod rain;
mod rescue;
mod room;
mod rules;
mod scramble;
#[cfg(feature = "app")]
mod screens;
mod skyline;
mod slab;
mod storey;
mod table;
mod toss;
mod trap;

pub(super) use game::Hoard;
use {
    bot::Buttons, dice::Dice, event::HoardEvent, event::Reports, game::MOST_SUPER_JUMPS, loot::LootKind, rain::Fall,
    room::USUAL_WIDTH, table::Setup, toss::toss, trap::COUNTDOWN,
};

use std::sync::Arc;

use super::{Game, Listing, Mode};
#[cfg(feature = "app")]
use crate::app::{Context, screens::Opened, session::Session};
use crate::scene::Scene;
use crate::sim::{Bot, Simulation};
use crate::view::Theme;
use crate::world::World;

pub(super) const LISTING: Listing = Listing {
    sections: &[table::TABLE, storey::TABLE, storey::TABLE.with(crate::art::SceneryKeys::KEYS)],
    events: crate::sim::EventKind::each_of::<HoardEvent>,
    read: table::read,
    #[cfg(feature = "app")]
    entries: screens::ENTRIES,
    #[cfg(feature = "app")]
    panel: None,
};

impl Mode for Setup {
    fn start(&self, scene: &Scene, world: &mut World) -> Game {
        Game::Hoard(Hoard::new(self, scene.seed, world).into())
    }

    fn floor(&self) -> Option<f32> {
        Some(-room::THICKNESS)
    }

    fn warnings(&self) -> Vec<String> {
        self.storeys.warnings.iter().cloned().collect()
    }

    fn bot(&self) -> Option<Box<dyn Bot>> {
        Some(Box::<rules::Autoplayer>::default())
    }

    fn theme(&self, sim: &Simulation) -> Box<dyn Theme> {
        picture::theme(sim)
    }

    #[cfg(feature = "app")]
    fn open(&self, scene: Arc<Scene>, context: &mut Context) -> Opened {
        screens::open(scene, context)
    }

    #[cfg(feature = "app")]
    fn abandon(&self, sim: &Simulation, context: &mut Context) {
        screens::keep_if_best(sim, context);
    }

    #[cfg(feature = "app")]
    fn rejoin(&self, session: Session, context: &mut Context) -> Opened {
        Ok(screens::rejoin(session, context))
    }
}

impl Simulation {
    fn hoard(&self) -> Option<&Hoard> {
        if let Game::Hoard(hoard) = &self.stage.game { Some(hoard) } else { None }
    }
}
