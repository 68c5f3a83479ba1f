//! The state that survives a death: the run's clock, what has been collected, and the checkpoints.

use std::collections::BTreeSet;

use serde::Serialize;
use surefoot_time::{Seconds, Tick};

use super::checkpoints::Checkpoints;
use super::doors::Rooms;
use super::{Input, Stage};
use crate::event::EventKind;
use crate::parts::handles::SceneObject;
use crate::parts::script::ScriptLog;
use crate::scene::Button;

/// The time from a death to the respawn. Raising it shows the death for longer, but slows retries.
const DEATH_TIME: Seconds = Seconds(0.35);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum PlayStatus {
    #[default]
    Playing,
    Dying {
        since: Tick,
    },
    Finished {
        at: Tick,
    },
    /// The player has gone through a door. [`Simulation::follow_door`](super::Simulation::follow_door) goes on from here.
    Left,
}

#[derive(Clone, Default, Serialize)]
pub struct Progress {
    pub tick: Tick,
    pub status: PlayStatus,
    pub deaths: u32,
    /// The pickups, keys and checkpoints that the player has reached.
    pub reached: BTreeSet<SceneObject>,
    /// How many of those were collected on an earlier visit to this room.
    pub(super) collected_before: usize,
    pub(super) checkpoints: Checkpoints,
    pub last_input: Input,
    pub(super) has_spent_extra_jump: bool,
    #[serde(skip)]
    pub script_log: ScriptLog,
    #[serde(skip)]
    pub(super) rooms: Rooms,
}

impl Progress {
    pub fn new(start: Option<Stage>) -> Self {
        Self { checkpoints: start.map(Checkpoints::starting_at).unwrap_or_default(), ..Self::default() }
    }

    pub fn holds_up_or_down(&self) -> bool {
        self.last_input.holds(Button::Up) != self.last_input.holds(Button::Down)
    }

    pub(super) fn die(&mut self) {
        (self.status, self.deaths) = (PlayStatus::Dying { since: self.tick }, self.deaths + 1);
    }

    pub fn finish(&mut self) -> EventKind {
        self.status = PlayStatus::Finished { at: self.tick };
        EventKind::Finished
    }

    /// Starts a tick. Returns whether a checkpoint should be restored, after a death or a press of retry.
    pub(super) fn begin_tick(&mut self, input: Input) -> bool {
        self.tick = self.tick.next();
        let was_held = std::mem::replace(&mut self.last_input, input).holds(Button::Retry);
        match self.status {
            PlayStatus::Playing => input.holds(Button::Retry) && !was_held,
            PlayStatus::Dying { since } => self.tick.0 >= since.0 + DEATH_TIME.last_tick().0,
            PlayStatus::Finished { .. } | PlayStatus::Left => false,
        }
    }
}
