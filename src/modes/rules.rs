//! What a mode adds to a tick, and what it can say of a run.

use crate::sim::{Event, Reading, Simulation, Step};
use crate::time::{Beats, Seconds};

/// What a mode knows of a press that the controller does not. Each is worded to follow "jumped" or "refused:".
#[derive(Default)]
pub(crate) struct PressWords {
    pub if_jumped: Option<String>,
    pub if_refused: Option<String>,
    /// All that is said, if it came to neither.
    pub if_unused: Option<&'static str>,
}

/// The part of a song before the place where a run begins.
pub(crate) struct Skipped {
    pub to: Beats,
    pub length: Seconds,
    /// The presses that play it perfectly.
    pub presses: Vec<Seconds>,
}

pub(crate) trait Rules {
    /// Before the characters act.
    fn before_step(&mut self, _: &mut Step) {}

    fn after_step(&mut self, _: &mut Step) {}

    /// The player's state, in a mode whose player is not a `Character`.
    fn reading(&self) -> Option<Reading> {
        None
    }

    fn is_over(&self) -> bool {
        false
    }

    /// Whether junk comes that the scene does not list.
    fn adds_junk(&self) -> bool {
        false
    }

    /// One line on how the game went.
    fn summary(&self, _: &Simulation) -> Option<String> {
        None
    }

    /// Where the run has got to, if it follows a song.
    fn beat(&self) -> Option<Beats> {
        None
    }

    /// Starts a run that follows a song part-way through.
    fn skip_to(&mut self, _: Beats) {}

    /// For such a run that has not yet had a tick.
    fn skipped(&self) -> Option<Skipped> {
        None
    }

    /// For a press that is about to go down at this time.
    fn foretell(&self, _: Seconds) -> PressWords {
        PressWords::default()
    }

    /// For the last press, from an event of the mode's own.
    fn comment(&self, _: &Event) -> PressWords {
        PressWords::default()
    }
}
