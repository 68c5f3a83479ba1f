//! Runs a scene's zones: pickups, checkpoints, deaths and the goal.

use std::sync::Arc;

use super::{Actor, Event, EventKind, Input, Simulation};
use crate::course::{Progress, Status, ZoneKind};
use crate::physics::{Convex, Span};
use crate::scene::{Button, PLAYER, Scene};
use crate::time::Tick;
use crate::world::World;

/// The level as it was when a checkpoint was reached.
struct Snapshot {
    world: World,
    actors: Vec<Actor>,
    clock: Tick,
}

#[derive(Clone)]
pub(crate) struct Course {
    pub progress: Progress,
    /// The level's own time, which lifts and timers run on. It goes back with the level.
    pub(super) clock: Tick,
    snapshot: Option<Arc<Snapshot>>,
    retry_was_held: bool,
}

impl Course {
    pub(super) fn new(scene: &Scene, world: &World, actors: &[Actor]) -> Self {
        let can_go_back = !scene.zones.is_empty() && scene.beat.is_none() && scene.hoard.is_none();
        let snapshot =
            can_go_back.then(|| Arc::new(Snapshot { world: world.clone(), actors: actors.to_vec(), clock: Tick(0) }));
        Self { progress: Progress::new(&scene.zones), clock: Tick(0), snapshot, retry_was_held: false }
    }

    pub(super) fn hash(&self, feed: &mut dyn FnMut(f64)) {
        let Progress { status, visited, deaths } = &self.progress;
        let status = match status {
            Status::Playing => 0.0,
            Status::Dying { since } => -(since.0 as f64),
            Status::Finished { at } => at.0 as f64,
        };
        if !visited.is_empty() {
            [status, f64::from(*deaths), self.clock.0 as f64]
                .into_iter()
                .chain(visited.iter().map(|&visited| f64::from(visited)))
                .for_each(feed);
        }
    }
}

impl Simulation {
    /// Goes back to the checkpoint if that is due or asked for, and takes the buttons from the dead.
    pub(super) fn open_course_tick(&mut self, input: &mut Input, events: &mut Vec<Event>) {
        let course = &mut self.course;
        let retries = input.holds(Button::Retry) && !course.retry_was_held && course.progress.status == Status::Playing;
        course.retry_was_held = input.holds(Button::Retry);
        if let Some(snapshot) = course.snapshot.as_ref().filter(|_| retries || course.progress.is_due_back(self.tick)) {
            (self.world, self.actors, course.clock) = (snapshot.world.clone(), snapshot.actors.clone(), snapshot.clock);
            course.progress.status = Status::Playing;
            events.extend(self.actors.first().map(|player| player.event(EventKind::Respawned, self.tick.start())));
        }
        course.clock = course.clock.next();
        if course.progress.status != Status::Playing {
            *input = Input::default();
        }
    }

    pub(super) fn close_course_tick(&mut self, events: &mut Vec<Event>) {
        // With no checkpoint to wait for, whoever fell out of the world is at the start again already.
        for actor in self.actors.iter().filter(|actor| actor.mind.is_some() || self.course.snapshot.is_none()) {
            if events.iter().any(|event| event.kind == EventKind::Died && event.who == actor.name) {
                events.push(actor.event(EventKind::Respawned, self.tick.start()));
            }
        }
        let Some(player) = self.reading(PLAYER).filter(|_| !self.scene.zones.is_empty()) else { return };
        let fell_out = events.iter().any(|event| event.kind == EventKind::Died && &*event.who == PLAYER);
        if fell_out && self.course.snapshot.is_some() && self.course.progress.status == Status::Playing {
            return self.course.progress.die(self.tick);
        }
        let size = self.player().map_or(crate::Tuning::default().size, |player| player.character.tuning().size);
        let body = Convex::rectangle(Span::around(0.0, size.x / 2.0), 0.0, size.y);
        for zone in self.course.progress.enter(&self.scene.zones, &body, player.at, player.grounded, self.tick) {
            let kind = match self.scene.zones[zone].kind {
                ZoneKind::Goal => EventKind::Finished,
                ZoneKind::Hazard => EventKind::Died,
                ZoneKind::Pickup => EventKind::Pickup { zone },
                ZoneKind::Checkpoint => EventKind::Checkpoint { zone },
            };
            events.push(Event { kind, who: PLAYER.into(), time: self.tick.start(), at: player.at });
            if let (EventKind::Checkpoint { .. }, Some(_)) = (kind, self.player()) {
                let (mut world, mut actors) = (self.world.clone(), self.actors.clone());
                // The player comes back at rest, and not at a run toward whatever killed them.
                actors[0].character.teleport(&mut world.physics, player.at);
                self.course.snapshot = Some(Arc::new(Snapshot { world, actors, clock: self.course.clock }));
            }
        }
    }
}
