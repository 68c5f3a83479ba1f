//! Input that comes from no person: the scene's script, or a game's bot.

use super::{Game, Input, Script, Simulation, beat, hoard};

#[derive(Clone)]
pub(crate) enum Pilot {
    Script(Script),
    Beat(beat::Autoplayer),
    Hoard(hoard::Autoplayer),
}

impl Pilot {
    pub fn script(sim: &Simulation) -> Self {
        Self::Script(Script::new(&sim.scene.inputs))
    }

    /// The bot of the scene's game, if it has one.
    pub fn bot(sim: &Simulation) -> Option<Self> {
        match sim.game {
            Game::Free => None,
            Game::Beat(_) => Some(Self::Beat(Default::default())),
            Game::Hoard(_) => Some(Self::Hoard(Default::default())),
        }
    }

    /// The input for the tick that `sim` will run next.
    pub fn input(&mut self, sim: &Simulation) -> Input {
        match self {
            Self::Script(script) => script.input(sim.tick.next()),
            Self::Beat(bot) => bot.input(sim),
            Self::Hoard(bot) => bot.input(sim),
        }
    }
}
