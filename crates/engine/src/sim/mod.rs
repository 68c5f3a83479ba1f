//! One tick of a scene. The simulation is a pure function of the scene, its seed and the inputs.

mod actor;
mod assists;
mod character_state;
mod checkpoints;
mod doors;
pub(crate) mod hash;
mod health;
mod input;
mod input_source;
mod progress;
mod run;
mod signals;
mod start;
mod step;

use std::sync::Arc;

pub use actor::{Actor, Hostility, index_of, player_of};
pub use assists::Assists;
pub use character_state::CharacterState;
pub use doors::Exit;
pub use health::Health;
pub use input::{Input, RecordedInput, input_table, recorded_input_text};
pub use input_source::{Bot, InputSource};
pub use progress::{PlayStatus, Progress};
pub use run::Run;
use serde::Serialize;
pub(crate) use signals::Signals;
pub use signals::SwitchCondition;
pub use step::{FollowTarget, Step};
use surefoot_controller::{Actions, Character};
use surefoot_schema::SceneError;
use surefoot_time::Tick;

use crate::event::{ActorId, Event, EventKind};
use crate::modes::Rules;
use crate::parts::{Parts, script};
use crate::scene::{Arrival, CharacterDef, Scene};
use crate::world::World;

/// The whole state of a run. A clone continues exactly as the original does, and the hash covers all but the scene.
#[derive(Clone, Serialize)]
pub struct Simulation {
    #[serde(skip)]
    pub scene: Arc<Scene>,
    pub stage: Stage,
    pub progress: Progress,
}

/// The state that is restored from a checkpoint after a death.
#[derive(Clone, Serialize)]
pub struct Stage {
    /// The time that lifts and timers run on.
    pub clock: Tick,
    pub world: World,
    /// The player, if there is one, and then the other characters.
    pub actors: Vec<Actor>,
    pub parts: Parts,
    pub signals: Signals,
    pub game: Box<dyn Rules>,
}

impl Simulation {
    pub fn new(scene: Arc<Scene>) -> Result<Self, SceneError> {
        Self::arriving(scene.clone(), &scene.arrival)
    }

    /// Starts a scene with another arrival than its own.
    pub fn arriving(scene: Arc<Scene>, arrival: &Arrival) -> Result<Self, SceneError> {
        let (mut world, mut parts) =
            (World::new(scene.gravity, scene.kill_plane(), scene.settling), scene.parts.clone());
        parts.each_mut().for_each(|part| part.build(&scene, &mut world));
        scene.without.bodies.iter().for_each(|body| world.remove(*body));
        let game = scene.mode.start(&scene, &mut world);
        let entrance = arrival.entry.as_ref().and_then(|entry| scene.entrance(entry));
        let player = scene.player.clone().map(|def| CharacterDef { at: entrance.unwrap_or(def.at), ..def });
        let defs = player.iter().zip(0..).chain(scene.other_characters.iter().zip(1..));
        let actors: Result<Vec<_>, _> = defs.map(|(def, id)| Actor::spawn(ActorId(id), &mut world, def)).collect();
        let mut actors = actors.map_err(|error| SceneError::plain(error.to_string()))?;
        world.refresh(&characters(&actors));
        let signals = Signals::new(scene.switch_names.len());
        parts.each_mut().for_each(|part| part.begin(&mut world, &mut actors, &signals));
        let collected = scene.collected(&arrival.kept);
        parts.scripts.arrive(&scene, arrival, &collected, &mut world, &mut actors);
        actors.iter_mut().for_each(|actor| start::move_out_of_ground(actor, &mut world));
        actors.iter_mut().for_each(|actor| actor.character.find_ground(&mut world.physics));

        let stage = Stage { clock: Tick(0), world, actors, parts, signals, game };
        let mut progress = Progress::new(scene.mode.uses_checkpoints().then(|| stage.clone()));
        progress.collected_before = collected.iter().filter(|it| it.table == crate::parts::zone::TABLE.table).count();
        progress.reached.extend(collected);
        Ok(Self { progress, stage, scene })
    }

    /// Warnings about things that are allowed, but are likely to be mistakes. Call it before the first step.
    pub fn warnings(&self) -> Vec<String> {
        let starts = self.scene.characters().zip(&self.stage.actors).filter(|(def, actor)| def.at != actor.start);
        let starts = starts.filter(|(_, actor)| !actor.is_player() || self.scene.arrival.entry.is_none());
        let moved = starts.map(|(def, Actor { start, .. })| {
            format!("{} starts inside fixed ground, and is put at [{:.2}, {:.2}]", def.name, start.x, start.y)
        });
        moved.chain(self.stage.parts.each().flat_map(|part| part.warnings(self))).collect()
    }

    /// The last tick that was run.
    pub fn tick(&self) -> Tick {
        self.progress.tick
    }

    pub fn player(&self) -> Option<&Actor> {
        self.stage.actors.first().filter(|actor| actor.is_player())
    }

    /// Whether the game, level or song has ended.
    pub fn is_over(&self) -> bool {
        matches!(self.progress.status, PlayStatus::Finished { .. }) || self.stage.game.is_over()
    }

    pub fn step(&mut self, mut input: Input) -> Vec<Event> {
        if self.scene.without.jump {
            input.press = None;
        }
        let before = self.progress.last_input;
        let mut events = Vec::new();
        if self.progress.begin_tick(input) && self.restore_checkpoint(input.assists) {
            let time = self.progress.tick.start();
            events.extend(self.stage.actors.first().map(|player| player.event(EventKind::Respawned, time)));
        }
        // Input is ignored while the player is dying, and after the finish.
        let input = if self.progress.status == PlayStatus::Playing { input } else { Input::default() };
        let (events, checkpoint_zone) = self.advance(input, before, events);
        self.save_checkpoints(checkpoint_zone);
        events
    }

    /// Runs the stage for a tick. Returns `events` with the new ones added, and any checkpoint zone that was activated.
    fn advance(&mut self, input: Input, before: Input, events: Vec<Event>) -> (Vec<Event>, Option<usize>) {
        self.stage.clock = self.stage.clock.next();
        let mut actions = input.actions(&before);
        let used = script::claim_grab(self, &mut actions);
        let (parts, game, mut step) = self.split(input, actions, events);

        parts.each_mut().for_each(|part| part.before_step(&mut step));
        step.signals.have_changed = false;
        step.world.remove_expired(step.clock);
        game.before_step(&mut step);
        parts.follow_world(&mut step);

        step.find_player(game);
        step.grant_extra_jump();
        player_of(step.actors)
            .into_iter()
            .for_each(|player| player.steer(step.world, step.input.intent(), step.actions));
        parts.each_mut().for_each(|part| part.steer(&mut step));
        step.world.step(&characters(step.actors));
        parts.each_mut().for_each(|part| part.correct(step.world));
        step.actors.iter_mut().for_each(|actor| actor.sense(step.world, step.progress.tick, &mut step.events));

        game.after_step(&mut step);
        step.find_player(game);
        parts.each_mut().for_each(|part| part.after_step(&mut step));
        step.respawn_dead();
        parts.follow_world(&mut step);

        let Step { mut events, checkpoint_zone, .. } = step;
        script::run(self, input, used, &mut events);
        (events, checkpoint_zone)
    }

    /// The parts, the mode's state, and the rest of the simulation as they see it.
    pub(crate) fn split(
        &mut self,
        input: Input,
        actions: Actions,
        events: Vec<Event>,
    ) -> (&mut Parts, &mut dyn Rules, Step<'_>) {
        let Stage { clock, world, actors, parts, signals, game } = &mut self.stage;
        let step = Step {
            clock: *clock,
            input,
            actions,
            world,
            actors,
            signals,
            progress: &mut self.progress,
            events,
            player: None,
            follower_inputs: Default::default(),
            checkpoint_zone: None,
            uses_checkpoints: self.scene.mode.uses_checkpoints(),
        };
        (parts, &mut **game, step)
    }
}

fn characters(actors: &[Actor]) -> Vec<&Character> {
    actors.iter().map(|actor| &actor.character).collect()
}
