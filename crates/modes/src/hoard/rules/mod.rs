//! Joins the climbing game's rules and its bot to the simulation.

#[cfg(test)]
mod balance;
#[cfg(test)]
mod storeys;
#[cfg(test)]
mod tests;

use surefoot_engine::event::{Event, EventKind};
use surefoot_engine::modes::{PressFeedback, Rules};
use surefoot_engine::scene::Button;
use surefoot_engine::sim::{Bot, Input, Simulation, Step, player_of};
use surefoot_time::{Seconds, Tick};

use super::bot::ClimberBot;
use super::{BotButtons, Hoard, HoardEvent, TickEvents, toss};

/// Every event belongs to a character, so a scene with no player reports none of these.
fn publish(events: TickEvents, step: &mut Step) {
    if player_of(step.actors).is_some() {
        events.into_iter().for_each(|(event, at)| step.report(EventKind::own(event), at));
    }
}

impl Rules for Hoard {
    fn before_step(&mut self, step: &mut Step) {
        let (mut events, input) = (TickEvents::new(), &mut step.input);
        let player = player_of(step.actors).map(|actor| &mut actor.character);
        if self.is_stunned() || self.is_over() {
            *input = Input::default();
        }
        let asks_for_super_jump = input.holds(Button::Down) && input.press.is_some();
        if asks_for_super_jump && player.as_ref().is_some_and(|player| self.super_jump(player, &mut events)) {
            input.press = None;
        }
        if let Some(player) = &player {
            toss(step.world, player, input.press.is_some());
        }
        Hoard::before_step(self, step.progress.tick, step.world, player, &mut events);
        self.update_ledges(step.progress.tick, step.world, step.actors);
        step.follower_inputs = self.steer_cats(step.world, step.actors);
        publish(events, step);
    }

    fn after_step(&mut self, step: &mut Step) {
        let mut events = TickEvents::new();
        let player = player_of(step.actors).map(|actor| &actor.character);
        let feet = player.map(|player| player.feet());
        Hoard::after_step(self, step.progress.tick, step.world, player, &mut events);
        for creature in step.actors.iter_mut().filter(|actor| !actor.is_player()) {
            if self.recover(creature.id, &mut creature.character, step.world, feet) {
                step.events.push(creature.event(EventKind::own(HoardEvent::Returned), step.progress.tick.start()));
            }
        }
        publish(events, step);
    }

    fn is_over(&self) -> bool {
        Hoard::is_over(self)
    }

    fn summary(&self, _: &Simulation) -> Option<String> {
        let ending = if self.is_over() { "trapped" } else { "still going" };
        let (score, loot, pieces) = (self.score(), self.treasure.points, self.rain.count);
        Some(format!("{ending}: score {score}, height {:.1} m, loot {loot}, {pieces} pieces fell", self.height))
    }

    fn predict_press(&self, _: Seconds) -> PressFeedback {
        PressFeedback {
            if_unused: self.is_stunned().then_some("ignored: you were stunned"),
            ..PressFeedback::default()
        }
    }

    fn explain_press(&self, event: &Event) -> PressFeedback {
        let is_spent = event.kind.get() == Some(&HoardEvent::SuperJump);
        PressFeedback { if_unused: is_spent.then_some("spent on a super jump"), ..PressFeedback::default() }
    }
}

/// Turns the buttons that are held on each tick into inputs, as a keyboard does.
#[derive(Clone, Default)]
struct VirtualKeyboard {
    was_jumping: bool,
}

impl VirtualKeyboard {
    fn input(&mut self, BotButtons { left, right, down, jump, up, grab }: BotButtons, tick: Tick) -> Input {
        let mut input = Input::default();
        for (button, held) in [
            (Button::Left, left),
            (Button::Right, right),
            (Button::Down, down),
            (Button::Jump, jump),
            (Button::Up, up),
            (Button::Grab, grab),
        ] {
            input.set(button, held);
        }
        input.press = (jump && !self.was_jumping).then(|| tick.start());
        self.was_jumping = jump;
        input
    }
}

#[derive(Clone, Default)]
pub(crate) struct Autoplayer {
    bot: ClimberBot,
    keyboard: VirtualKeyboard,
}

impl Bot for Autoplayer {
    fn input(&mut self, sim: &Simulation) -> Input {
        let (Some(hoard), Some(player)) = (Hoard::of(sim), sim.player()) else {
            return Input::default();
        };
        self.keyboard.input(self.bot.play(hoard, &sim.stage.world, &player.character), sim.tick().next())
    }
}
