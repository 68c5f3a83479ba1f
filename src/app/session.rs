//! A scene being played in the window.

use std::sync::Arc;

use super::controls::Action;
use super::pacing::{Buttons, Pacer};
use super::{Context, audible};
use crate::picture::Show;
use crate::scenario::{Run, write_trace_line};
use crate::scene::{Button, Scene, SceneError};
use crate::sim::{Event, Input, Pilot, Simulation};

pub(super) struct Session {
    pub sim: Simulation,
    pub show: Show,
    /// The script or bot that is playing, if the player is not.
    pub pilot: Option<Pilot>,
    pacer: Pacer,
    buttons: Buttons,
    /// Whether it only plays behind a menu: silent, untraced, and deaf to the keys.
    is_scenery: bool,
}

impl Session {
    pub fn new(scene: Arc<Scene>) -> Result<Self, SceneError> {
        let is_piloted = scene.autoplay || !scene.inputs.is_empty();
        let Run { sim, pilot } = Run::new(scene)?;
        let (pacer, buttons) = Default::default();
        Ok(Self { show: Show::new(&sim), sim, pilot: is_piloted.then_some(pilot), pacer, buttons, is_scenery: false })
    }

    pub fn scenery(scene: Arc<Scene>) -> Result<Self, SceneError> {
        Ok(Self { is_scenery: true, ..Self::new(scene)? })
    }

    /// Takes up the buttons as they are now, after a start or a pause. A jump that is already down is no press.
    pub fn resume(&mut self, context: &Context) {
        self.buttons = Buttons::default();
        for action in
            [Action::Left, Action::Right, Action::Down].into_iter().filter(|action| context.controls.holds(*action))
        {
            action.button().into_iter().for_each(|button| self.buttons.change(button, true));
        }
    }

    /// Presses and lets go of a button that no key is bound to.
    pub fn tap(&mut self, button: Button) {
        [true, false].into_iter().for_each(|is_down| self.buttons.change(button, is_down));
    }

    /// Runs this frame's ticks on the keys or the pilot. Pressing a button takes over from the pilot.
    pub fn advance(&mut self, context: &mut Context) -> Vec<Event> {
        for &(action, is_down) in context.controls.happened().changes.iter().filter(|_| !self.is_scenery) {
            if let Some(button) = action.button() {
                self.buttons.change(button, is_down);
                self.pilot.take_if(|_| is_down);
            }
        }
        let mut events = Vec::new();
        for _ in 0..self.pacer.ticks(context.dt) {
            let input = match &mut self.pilot {
                Some(pilot) => pilot.input(&self.sim),
                None => self.buttons.input(self.sim.tick.next()),
            };
            events.extend(self.tick(context, input));
        }
        events
    }

    /// Runs one tick, with its sounds and its line of the trace.
    pub fn tick(&mut self, context: &mut Context, input: Input) -> Vec<Event> {
        let events = self.show.watch(&mut self.sim, |sim| sim.step(input));
        if !self.is_scenery {
            audible::play(&mut context.sound, &self.sim, &self.show, &events);
            if let Some(Err(error)) =
                context.launch.trace.as_mut().map(|trace| write_trace_line(trace, &self.sim, &events, false))
            {
                context.notices.push(format!("The trace has stopped: {error}"));
                context.launch.trace = None;
            }
        }
        events
    }

    pub fn draw(&mut self, context: &mut Context) {
        self.draw_at(context, self.pacer.blend());
    }

    /// Draws the moment `blend` of the way through the last tick.
    pub fn draw_at(&mut self, context: &mut Context, blend: f32) {
        self.show.effects.calm = context.saves.settings.reduced_motion;
        self.show.animate(&self.sim, context.canvas.size, blend, context.dt.min(0.1));
        self.show.draw(&mut context.canvas, &self.sim, blend, context.launch.overlay && !self.is_scenery);
    }
}
