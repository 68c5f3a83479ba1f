//! What a beat level reports.

use super::{Beats, Grade, Place};
use crate::Refusal;
use crate::time::Seconds;

/// The events that only a beat level has.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum BeatEvent {
    /// A jump was `error` seconds late for the mark on `beat`.
    Graded {
        beat: Beats,
        grade: Grade,
        error: f64,
    },
    /// The mark on `beat` went by with no press near it.
    Missed {
        beat: Beats,
    },
    Checkpoint {
        beat: Beats,
    },
    /// After a death, the song has gone back to `beat`, to count in to the checkpoint.
    Rewound {
        beat: Beats,
    },
}

impl BeatEvent {
    /// All but `checkpoint`, which other levels have too.
    pub const NAMES: &[&str] = &["graded", "missed", "rewound"];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Graded { .. } => "graded",
            Self::Missed { .. } => "missed",
            Self::Checkpoint { .. } => "checkpoint",
            Self::Rewound { .. } => "rewound",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Jump,
    Land { speed: f64 },
    Refused(Refusal),
    Died,
    Finished,
    Game(BeatEvent),
}

/// An outcome with its exact time in the simulation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Report {
    pub kind: Outcome,
    pub time: Seconds,
    pub at: Place,
}
