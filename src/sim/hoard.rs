//! Joins the climbing game's rules and its bot to the simulation.

#[cfg(test)]
mod balance;
#[cfg(test)]
mod tests;

use super::game::{Rules, Stage};
use super::{Actor, Event, Game, Happening, Input, Simulation};
use crate::creature::Goal;
use crate::hoard::{self, Bot, Buttons, Hoard, HoardDef, News};
use crate::level::Level;
use crate::scene::{Button, Scene};
use crate::time::Tick;

pub(super) fn start(def: &HoardDef, scene: &Scene, level: &mut Level) -> Hoard {
    Hoard::new(def, scene.seed, level)
}

fn player(actors: &mut [Actor]) -> Option<&mut Actor> {
    actors.first_mut().filter(|actor| actor.mind.is_none())
}

/// Every event is somebody's, so a scene with no player reports none of these.
fn publish(news: News, stage: Stage) {
    if let Some(player) = player(stage.actors) {
        let event = |(what, at)| Event { at, ..player.event(Happening::Hoard(what), stage.tick.start()) };
        stage.events.extend(news.into_iter().map(event));
    }
}

impl Rules for Hoard {
    fn before_step(&mut self, stage: Stage, input: &mut Input) {
        let mut news = News::new();
        let player = player(stage.actors).map(|actor| &mut actor.character);
        if self.is_stunned() || self.is_over() {
            *input = Input::default();
        }
        let asks_for_super_jump = input.holds(Button::Down) && input.press.is_some();
        if asks_for_super_jump && player.as_ref().is_some_and(|player| self.super_jump(player, &mut news)) {
            input.press = None;
        }
        if let Some(player) = &player {
            hoard::toss(stage.level, player, input.press.is_some());
        }
        Hoard::before_step(self, stage.tick, stage.level, player, &mut news);
        publish(news, stage);
    }

    fn after_step(&mut self, stage: Stage) {
        let mut news = News::new();
        let player = player(stage.actors).map(|actor| &actor.character);
        let feet = player.map(|player| player.feet());
        Hoard::after_step(self, stage.tick, stage.level, player, &mut news);
        for (index, creature) in stage.actors.iter_mut().filter(|actor| actor.mind.is_some()).enumerate() {
            if self.rescue(index, &mut creature.character, stage.level, feet) {
                stage.events.push(creature.event(Happening::Hoard(hoard::Happening::Returned), stage.tick.start()));
            }
        }
        publish(news, stage);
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
        self.fingers.input(self.bot.play(hoard, &sim.level, &player.character), sim.tick.next())
    }
}
