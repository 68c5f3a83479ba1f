//! Going from room to room within a level, and saving what scripts keep.
//!
//! Each room is a session of its own, so that the workbench edits and rewinds the room that the player is in.

use std::sync::Arc;

use surefoot_engine::scene::{Arrival, Scene};
use surefoot_engine::sim::{InputSource, PlayStatus, Simulation};
use surefoot_schema::Read;
use surefoot_script::Values;
use surefoot_time::{Seconds, Tick};

use super::Session;
use crate::saves::{Assistance, Place};
use crate::{Context, Owner};

/// The ticks between looks at what scripts have kept. Lowering it lets a script write the save file more often.
const SAVE_INTERVAL: u64 = 120;

/// The part of a level that was played before this room.
#[derive(Clone)]
pub(crate) struct Journey {
    /// The scene in which the level began.
    pub level: Arc<Scene>,
    pub elapsed: Seconds,
}

impl Session {
    /// A session in a room of `journey`'s level.
    pub fn in_room(room: Arc<Scene>, journey: Journey) -> Read<Self> {
        Ok(Self { journey: Some(journey), ..Self::starting(Simulation::new(room)?, None) })
    }

    /// The scene in which the level began, which its record belongs to.
    pub fn level(&self) -> &Arc<Scene> {
        self.journey.as_ref().map_or(&self.scene, |journey| &journey.level)
    }

    /// The time since the level began, at the end of one of this room's ticks.
    pub fn level_time(&self, tick: Tick) -> Seconds {
        self.journey.as_ref().map_or(tick.end(), |journey| journey.elapsed + tick.end())
    }

    fn journey_so_far(&self) -> Journey {
        Journey { level: self.level().clone(), elapsed: self.level_time(self.sim.tick()) }
    }

    /// Starts this room again. The level's clock runs on.
    pub fn room_restarted(&self) -> Read<Self> {
        let session = Self::in_room(self.scene.clone(), self.journey_so_far())?;
        Ok(Self { is_scored: self.is_scored, assistance: self.assistance, saved: self.saved.clone(), ..session })
    }

    /// Starts the level again, with no recorded input. What has been kept since it began is given up, unless it was won.
    pub fn level_restarted(&self) -> Read<Self> {
        let arrival = match self.sim.is_over() && self.is_scored && self.level().arrival.entry.is_none() {
            true => self.next_arrival(),
            false => self.level().arrival.clone(),
        };
        let session = Self::new(Scene { inputs: Vec::new(), arrival, ..Scene::clone(self.level()) }.into())?;
        Ok(Self { saved: self.saved.clone(), purpose: self.purpose, ..session })
    }

    /// The session behind the door that the player has gone through, if they have.
    pub fn through_door(&mut self, context: &mut Context) -> Option<Read<Self>> {
        Some(self.sim.destination()?.and_then(|(room, arrival)| {
            // The file is read again, since it may have been edited since the last visit.
            let room = room.loader.load(room.source.location.clone()).unwrap_or_else(|_| Scene::clone(&room));
            let mut room = Scene { arrival, inputs: Vec::new(), ..room };
            (context.launch.adjust)(&mut room)?;
            let mut next = Self::in_room(room.into(), self.journey_so_far())?;
            next.sim.progress.last_input = self.sim.progress.last_input;
            next.timeline = crate::editor::Timeline::new(&next.sim);
            (next.is_scored, next.assistance, next.saved) = (self.is_scored, self.assistance, self.saved.clone());
            next.purpose = self.purpose;
            next.input_source = self.input_source.take();
            if let Some(InputSource::RecordedInput(recorded)) = &mut next.input_source {
                recorded.skip(self.sim.tick());
            }
            next.save_kept(context);
            next.save_place(context);
            // The next session saves from here on.
            self.is_scored = false;
            Ok(next)
        }))
    }

    /// Goes on in this room, although the player has taken a door.
    pub fn stay_in_room(&mut self) {
        self.sim.progress.status = PlayStatus::Playing;
        self.take_over();
        self.timeline.amend(&self.sim);
    }

    /// Whether this is a play of the window's own game, rather than a test or a file that was opened by itself.
    pub fn is_saved(&self, context: &Context) -> bool {
        let is_listed = || context.game.lists(self.level());
        self.is_scored && !self.is_background && (context.launch.owner != Owner::Surefoot || is_listed())
    }

    fn save_place(&self, context: &mut Context) {
        let name = |scene: &Scene| scene.source.location.name_from(context.game.location.path());
        let place = Place {
            level: name(self.level()),
            room: Some(name(&self.scene)),
            entry: self.scene.arrival.entry.clone(),
            seconds: self.level_time(Tick(0)).0,
            is_assisted: self.assistance == Assistance::Assisted,
        };
        if self.is_saved(context) {
            context.saves.adventure.change(|saved| saved.place = Some(place));
        }
    }

    pub(super) fn save_kept_if_due(&mut self, context: &mut Context) {
        if self.sim.tick().0.is_multiple_of(SAVE_INTERVAL) && !self.sim.is_over() {
            self.save_kept(context);
        }
    }

    pub fn save_kept(&mut self, context: &mut Context) {
        let kept: Values = self.sim.kept();
        if kept != self.saved && self.is_saved(context) {
            context.saves.adventure.change(|saved| saved.update(&self.saved, &kept));
            self.saved = kept;
        }
    }

    /// How the player starts the level that follows this one.
    pub fn next_arrival(&self) -> Arrival {
        Arrival::at_start(self.sim.kept())
    }

    /// Tells the player of each script that has failed, once.
    pub(super) fn report_script_failures(&mut self, context: &mut Context) {
        for (_, error) in self.sim.progress.script_log.failures() {
            let cause = error.place().map_or(error.in_one_line(), |place| format!("{place}: {}", error.in_one_line()));
            let notice = surefoot_draw::tr!(context, "A script has stopped: {cause}", cause = cause);
            if self.reported.insert(notice.clone()) && !context.notices.contains(&notice) {
                context.notices.push(notice);
            }
        }
    }
}
