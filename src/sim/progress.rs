//! What outlives a death: the clock, what has been collected, and the checkpoint to go back to.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::{Event, EventKind, Input, Stage, hash, player_of};
use crate::parts::handles::Thing;
use crate::scene::Button;
use crate::time::{Seconds, Tick};

/// From a death to being back at the checkpoint.
const DEATH_TIME: Seconds = Seconds(0.35);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) enum Status {
    #[default]
    Playing,
    Dying {
        since: Tick,
    },
    Finished {
        at: Tick,
    },
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Progress {
    pub tick: Tick,
    pub status: Status,
    pub deaths: u32,
    /// What has been collected or reached for good.
    pub reached: BTreeSet<Thing>,
    checkpoint: Option<Arc<Checkpoint>>,
    pub last_input: Input,
    pub(super) has_spent_extra_jump: bool,
}

/// With its hash, once that has been asked for.
struct Checkpoint(Stage, OnceLock<u64>);

impl Serialize for Checkpoint {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(*self.1.get_or_init(|| hash::of(&self.0)))
    }
}

impl Progress {
    pub fn new(start: Option<Stage>) -> Self {
        Self { checkpoint: start.map(|stage| Checkpoint(stage, OnceLock::new()).into()), ..Self::default() }
    }

    #[cfg(feature = "app")]
    pub fn holds_up_or_down(&self) -> bool {
        self.last_input.holds(Button::Up) != self.last_input.holds(Button::Down)
    }

    pub fn die(&mut self) -> EventKind {
        (self.status, self.deaths) = (Status::Dying { since: self.tick }, self.deaths + 1);
        EventKind::Died
    }

    pub fn finish(&mut self) -> EventKind {
        self.status = Status::Finished { at: self.tick };
        EventKind::Finished
    }

    pub(super) fn remember(&mut self, mut stage: Stage) {
        // The player comes back at rest, and not at a run toward whatever killed them.
        if let Some(player) = player_of(&mut stage.actors) {
            player.character.teleport(&mut stage.world.physics, player.character.feet());
        }
        self.checkpoint = Self::new(Some(stage)).checkpoint;
    }

    /// Goes back to the checkpoint if that is due or asked for, and takes the buttons from the dead.
    pub(super) fn open_tick(&mut self, stage: &mut Stage, input: &mut Input) -> Vec<Event> {
        self.tick = self.tick.next();
        let was_held = std::mem::replace(&mut self.last_input, *input).holds(Button::Retry);
        let goes_back = match self.status {
            Status::Playing => input.holds(Button::Retry) && !was_held,
            Status::Dying { since } => self.tick.0 >= since.0 + DEATH_TIME.last_tick().0,
            Status::Finished { .. } => false,
        };
        let mut events = Vec::new();
        if let Some(checkpoint) = self.checkpoint.as_ref().filter(|_| goes_back) {
            (*stage, self.status) = (checkpoint.0.clone(), Status::Playing);
            events.extend(stage.actors.first().map(|player| player.event(EventKind::Respawned, self.tick.start())));
        }
        if self.status != Status::Playing {
            *input = Input::default();
        }
        events
    }
}
