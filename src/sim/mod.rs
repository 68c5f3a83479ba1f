//! One tick of a scene. The simulation is a pure function of the scene, its seed and the inputs.

mod actor;
mod beat;
mod course;
mod event;
mod game;
mod hash;
mod hoard;
mod input;
mod pilot;
mod reading;

use std::sync::Arc;

pub(crate) use actor::Actor;
pub(crate) use event::{Event, EventKind};
pub(crate) use game::Game;
use game::Stage;
pub(crate) use input::{Input, Script};
pub(crate) use pilot::Pilot;
pub(crate) use reading::Reading;

use crate::course::Status;
use crate::creature::{Goal, Mind};
use crate::scene::{PLAYER, Scene, SceneError};
use crate::time::Tick;
use crate::world::World;
use crate::{Character, TuningError};

/// How close a follower keeps to the player.
const HEEL: f32 = 1.3;

#[derive(Clone)]
pub(crate) struct Simulation {
    pub scene: Arc<Scene>,
    /// The last tick that was run.
    pub tick: Tick,
    pub world: World,
    /// The player, if there is one, and then the creatures.
    pub actors: Vec<Actor>,
    pub game: Game,
    pub course: course::Course,
}

impl Simulation {
    pub fn new(scene: Arc<Scene>) -> Result<Self, SceneError> {
        let mut world = World::new(scene.gravity, scene.abyss(), scene.settling);
        scene.bodies.iter().for_each(|body| _ = world.add(body.clone()));
        scene.joints.iter().for_each(|joint| world.add_joint(joint));
        let game = Game::new(&scene, &mut world);
        let player = scene.player.iter().map(|def| (PLAYER, def, None));
        let creatures =
            scene.creatures.iter().map(|def| (def.name.as_str(), &def.character, Some(Mind::new(def.behaviour))));
        let actors: Result<Vec<Actor>, TuningError> =
            player.chain(creatures).map(|(name, def, mind)| Actor::spawn(&mut world, name, def, mind)).collect();
        let mut actors = actors.map_err(|error| SceneError::plain(error.to_string()))?;
        world.refresh(&characters(&actors));
        actors.iter_mut().for_each(|actor| actor.character.find_ground(&mut world.physics));
        for (actor, def) in actors.iter_mut().rev().zip(scene.creatures.iter().rev()) {
            actor.route = def.route.iter().rev().copied().collect();
        }
        Ok(Self { course: course::Course::new(&scene, &world, &actors), scene, tick: Tick(0), world, actors, game })
    }

    pub fn player(&self) -> Option<&Actor> {
        self.actors.first().filter(|actor| actor.mind.is_none())
    }

    /// Whether the game, level or song has ended.
    pub fn is_over(&self) -> bool {
        matches!(self.course.progress.status, Status::Finished { .. })
            || self.game.rules().is_some_and(|rules| rules.is_over())
    }

    /// One line on how the game went, in a scene that is one.
    pub fn summary(&self) -> Option<String> {
        let level = || {
            let (progress, zones) = (&self.course.progress, &self.scene.zones);
            let ((found, hidden), deaths) = (progress.pickups(zones), progress.deaths);
            let outcome = if self.is_over() { "finished" } else { "not finished" };
            (!zones.is_empty()).then(|| format!("{outcome}, pickups {found} of {hidden}, deaths {deaths}"))
        };
        self.game.rules().map(|rules| rules.summary()).or_else(level)
    }

    pub fn step(&mut self, mut input: Input) -> Vec<Event> {
        let mut events = Vec::new();
        self.tick = self.tick.next();
        self.open_course_tick(&mut input, &mut events);
        self.world.prepare(self.course.clock);
        if let Some(rules) = self.game.rules_mut() {
            rules.before_step(
                Stage { tick: self.tick, world: &mut self.world, actors: &mut self.actors, events: &mut events },
                &mut input,
            );
        }
        let lure = self.game.rules().and_then(|rules| rules.lure());
        let player = self.reading(PLAYER).map(|player| player.at);
        for actor in &mut self.actors {
            let goal = actor.lead(player).or(lure).or(player.map(|at| Goal { at, within: HEEL }));
            let Actor { character, mind, run, .. } = actor;
            let intent = mind.as_mut().map_or(input.intent(), |mind| mind.think(character, &self.world, goal));
            *run = intent.run;
            self.world.steer(character, intent);
        }
        self.world.step(&characters(&self.actors));
        self.actors.iter_mut().for_each(|actor| actor.finish_tick(&mut self.world, self.tick, &mut events));
        if let Some(rules) = self.game.rules_mut() {
            rules.after_step(Stage {
                tick: self.tick,
                world: &mut self.world,
                actors: &mut self.actors,
                events: &mut events,
            });
        }
        self.close_course_tick(&mut events);
        events
    }
}

fn characters(actors: &[Actor]) -> Vec<&Character> {
    actors.iter().map(|actor| &actor.character).collect()
}
