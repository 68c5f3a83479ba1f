//! Hoard, the climbing game: junk rains into a tall room, and the player stays on top of it.

mod blast;
mod bot;
mod burrow;
mod cat;
mod cleanup;
mod cross_section;
mod dig;
mod draw;
mod event;
mod game;
mod girders;
mod ledges;
mod loot;
mod piece;
mod rain;
mod random;
mod room;
mod rules;
mod skyline;
mod storey;
mod table;
mod toss;
mod trap;

use bot::BotButtons;
pub use dig::Dig;
pub use draw::hud;
pub use event::HoardEvent;
use event::TickEvents;
pub use game::Hoard;
use game::MAX_SUPER_JUMPS;
pub use girders::stuns;
pub use loot::LootKind;
use rain::FallingPiece;
use random::SeededRng;
use room::DEFAULT_WIDTH;
use surefoot_engine::modes::{Mode, ModeRegistration, Rules};
use surefoot_engine::scene::Scene;
use surefoot_engine::sim::{Bot, Simulation};
use surefoot_engine::view::Theme;
use surefoot_engine::world::World;
pub use table::HoardMode;
use toss::toss;
use trap::COUNTDOWN;

pub(super) const LISTING: ModeRegistration = ModeRegistration {
    sections: &[table::TABLE, storey::TABLE, storey::TABLE.with(surefoot_engine::scene::art::SceneryKeys::KEYS)],
    events: event::samples,
    read: table::read,
};

impl Mode for HoardMode {
    fn start(&self, scene: &Scene, world: &mut World) -> Box<dyn Rules> {
        Box::new(Hoard::new(self, scene, world))
    }

    fn adds_junk(&self) -> bool {
        true
    }

    fn floor(&self) -> Option<f32> {
        Some(-room::THICKNESS)
    }

    fn warnings(&self) -> Vec<String> {
        self.storeys.warnings.iter().cloned().collect()
    }

    fn texts(&self) -> Vec<String> {
        self.storeys.all.iter().flat_map(|storey| [storey.name.clone(), storey.about.clone()]).collect()
    }

    fn bot(&self) -> Option<Box<dyn Bot>> {
        Some(Box::<rules::Autoplayer>::default())
    }

    fn theme(&self, sim: &Simulation) -> Box<dyn Theme> {
        draw::theme(sim)
    }
}

impl Hoard {
    /// The state of the game, if `sim` is a run of Hoard.
    pub fn of(sim: &Simulation) -> Option<&Self> {
        sim.stage.game.downcast()
    }
}
