//! Input that does not come from a person: the scene's recorded input, or a game's bot.

use super::{Input, RecordedInput, Simulation};

pub trait Bot: dyn_clone::DynClone + Send + Sync {
    /// The input for the tick that `sim` will run next.
    fn input(&mut self, sim: &Simulation) -> Input;
}
dyn_clone::clone_trait_object!(Bot);

#[derive(Clone)]
pub enum InputSource {
    RecordedInput(RecordedInput),
    Bot(Box<dyn Bot>),
}

impl InputSource {
    pub fn recorded_input(sim: &Simulation) -> Self {
        Self::RecordedInput(RecordedInput::new(&sim.scene.inputs))
    }

    /// The bot of the scene's game, or else one that follows the scene's waypoints.
    pub fn bot(sim: &Simulation) -> Option<Self> {
        sim.scene.mode.bot().or_else(|| sim.scene.parts.waypoints.bot(sim.scene.seed)).map(Self::Bot)
    }

    pub fn input(&mut self, sim: &Simulation) -> Input {
        match self {
            Self::RecordedInput(recorded_input) => recorded_input.input(sim.tick().next()),
            Self::Bot(bot) => bot.input(sim),
        }
    }
}
