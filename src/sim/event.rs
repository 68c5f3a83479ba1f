//! What a tick reports.

use std::sync::Arc;

use crate::Refusal;
use crate::physics::Point;
use crate::time::Seconds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EventKind {
    Jump,
    Land {
        speed: f32,
    },
    JumpRefused {
        reason: Refusal,
        pressed: Seconds,
    },
    Died,
    Finished,
    /// A zone is given by its place in the scene.
    Pickup {
        zone: usize,
    },
    Checkpoint {
        zone: usize,
    },
    Respawned,
    Hoard(crate::hoard::HoardEvent),
    Beat(crate::beat::BeatEvent),
}

impl EventKind {
    /// The event's type, as traces and expectations spell it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Jump => "jump",
            Self::Land { .. } => "land",
            Self::JumpRefused { .. } => "jump_refused",
            Self::Died => "died",
            Self::Finished => "finished",
            Self::Pickup { .. } => "pickup",
            Self::Checkpoint { .. } => "checkpoint",
            Self::Respawned => "respawned",
            Self::Hoard(kind) => kind.name(),
            Self::Beat(kind) => kind.name(),
        }
    }

    pub fn refusal(&self) -> Option<Refusal> {
        if let Self::JumpRefused { reason, .. } = self { Some(*reason) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub kind: EventKind,
    /// `player`, or a creature's name.
    pub who: Arc<str>,
    pub time: Seconds,
    pub at: Point,
}
