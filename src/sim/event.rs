//! What a tick reports.

use std::sync::Arc;

use crate::Refusal;
use crate::physics::Point;
use crate::time::Seconds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Happening {
    Jump,
    Land { speed: f32 },
    JumpRefused { reason: Refusal, pressed: Seconds },
    Died,
}

impl Happening {
    /// One of [`crate::scene::expect::EVENT_TYPES`].
    pub fn name(&self) -> &'static str {
        match self {
            Self::Jump => "jump",
            Self::Land { .. } => "land",
            Self::JumpRefused { .. } => "jump_refused",
            Self::Died => "died",
        }
    }

    pub fn refusal(&self) -> Option<Refusal> {
        if let Self::JumpRefused { reason, .. } = self { Some(*reason) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub what: Happening,
    /// `player`, or a creature's name.
    pub who: Arc<str>,
    pub time: Seconds,
    pub at: Point,
}
