//! Joins the climbing game's rules and its bot to the simulation.

#[cfg(test)]
mod balance;
#[cfg(test)]
mod tests;

use super::game::{Rules, Stage};
use super::{Actor, Event, EventKind, Game, Input, Simulation};
use crate::creature::Goal;
use crate::hoard;
use crate::hoard::{Bot, Buttons, Hoard, HoardDef, Reports};
use crate::scene::{Button, Scene};
use crate::time::Tick;
use crate::world::World;

pub(super) fn start(def: &HoardDef, scene: &Scene, world: &mut World) -> Hoard {
    Hoard::new(def, scene.seed, world)
}

fn player(actors: &mut [Actor]) -> Option<&mut Actor> {
    actors.first_mut().filter(|actor| actor.mind.is_none())
}

/// Every event is somebody's, so a scene with no player reports none of these.
fn publish(reports: Reports, stage: Stage) {
    if let Some(player) = player(stage.actors) {
        let event = |(kind, at)| Event { at, ..player.event(EventKind::Hoard(kind), stage.tick.start()) };
        stage.events.extend(reports.into_iter().map(event));
    }
}

impl Rules for Hoard {
    fn before_step(&mut self, stage: Stage, input: &mut Input) {
        let mut reports = Reports::new();
        let player = player(stage.actors).map(|actor| &mut actor.character);
        if self.is_stunned() || self.is_over() {
            *input = Input::default();
        }
        let asks_for_super_jump = input.holds(Button::Down) && input.press.is_some();
        if asks_for_super_jump && player.as_ref().is_some_and(|player| self.super_jump(player, &mut reports)) {
            input.press = None;
        }
        if let Some(player) = &player {
            hoard::toss(stage.world, player, input.press.is_some());
        }
        Hoard::before_step(self, stage.tick, stage.world, player, &mut reports);
        publish(reports, stage);
    }

    fn after_step(&mut self, stage: Stage) {
        let mut reports = Reports::new();
        let player = player(stage.actors).map(|actor| &actor.character);
        let feet = player.map(|player| player.feet());
        Hoard::after_step(self, stage.tick, stage.world, player, &mut reports);
        for (index, creature) in stage.actors.iter_mut().filter(|actor| actor.mind.is_some()).enumerate() {
            if self.rescue(index, &mut creature.character, stage.world, feet) {
                stage.events.push(creature.event(EventKind::Hoard(hoard::HoardEvent::Returned), stage.tick.start()));
            }
        }
        publish(reports, stage);
    }

    fn lure(&self) -> Option<Goal> {
        Hoard::lure(self)
    }

    fn is_over(&self) -> bool {
        Hoard::is_over(self)
    }

    fn hash(&self, feed: &mut dyn FnMut(f64)) {
        Hoard::hash(self, feed);
    }

    fn summary(&self) -> String {
        let ending = if self.is_over() { "trapped" } else { "still going" };
        let (score, loot, pieces) = (self.score(), self.treasure.points, self.rain.count);
        format!("{ending}: score {score}, height {:.1} m, loot {loot}, {pieces} pieces fell", self.height)
    }
}

impl Simulation {
    pub fn hoard(&self) -> Option<&Hoard> {
        if let Game::Hoard(hoard) = &self.game { Some(hoard) } else { None }
    }
}

/// Turns the buttons that are held on each tick into inputs, as a keyboard does.
#[derive(Clone, Default)]
struct Fingers {
    was_jumping: bool,
}

impl Fingers {
    fn input(&mut self, Buttons { left, right, down, jump }: Buttons, tick: Tick) -> Input {
        let mut input = Input::default();
        for (button, held) in [(Button::Left, left), (Button::Right, right), (Button::Down, down), (Button::Jump, jump)]
        {
            input.set(button, held);
        }
        input.press = (jump && !self.was_jumping).then(|| tick.start());
        self.was_jumping = jump;
        input
    }
}

#[derive(Clone, Default)]
pub(crate) struct Autoplayer {
    bot: Bot,
    fingers: Fingers,
}

impl Autoplayer {
    pub fn input(&mut self, sim: &Simulation) -> Input {
        let (Some(hoard), Some(player)) = (sim.hoard(), sim.player()) else {
            return Input::default();
        };
        self.fingers.input(self.bot.play(hoard, &sim.world, &player.character), sim.tick.next())
    }
}
