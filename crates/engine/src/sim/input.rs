//! One tick's input, and the playback of a scene's recorded input.

use std::collections::VecDeque;

use strum::EnumCount;
use surefoot_controller::{Actions, Intent};
use surefoot_schema::Choice;
use surefoot_time::{Seconds, Tick};

use super::Assists;
use crate::scene::{Button, Hold};

/// The buttons during one tick. Live play is put into this form before it is simulated.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Input {
    held: [bool; Button::COUNT],
    /// The time at which jump was pressed, if it was pressed in this tick.
    pub press: Option<Seconds>,
    pub assists: Assists,
}

impl Input {
    pub fn holds(&self, button: Button) -> bool {
        self.held[button as usize]
    }

    pub fn set(&mut self, button: Button, held: bool) {
        self.held[button as usize] = held;
    }

    /// The controller's actions. A button counts as pressed if it was not held in `before`.
    pub fn actions(&self, before: &Self) -> Actions {
        let is_pressed = |button| self.holds(button) && !before.holds(button);
        let mut actions = Actions::default();
        actions.up = self.holds(Button::Up);
        actions.grab_pressed = is_pressed(Button::Grab);
        actions.dash_pressed = is_pressed(Button::Dash);
        actions
    }

    pub(crate) fn intent(&self) -> Intent {
        Intent {
            run: f32::from(self.holds(Button::Right)) - f32::from(self.holds(Button::Left)),
            jump_pressed: self.press.is_some(),
            jump_held: self.holds(Button::Jump),
            down: self.holds(Button::Down),
        }
    }
}

/// Plays back a scene's `[[input]]` tables, a tick at a time.
#[derive(Clone, Debug)]
pub struct RecordedInput {
    /// The holds that have not started yet, latest first.
    upcoming: Vec<Hold>,
    held_through: [Tick; Button::COUNT],
    /// Presses that share a tick take one tick each, so that none is lost.
    presses: VecDeque<Seconds>,
    /// The ticks of the recording that came before the simulation's first.
    skipped: Tick,
}

impl RecordedInput {
    pub fn new(holds: &[Hold]) -> Self {
        let mut upcoming = holds.to_vec();
        upcoming.sort_by(|a, b| b.at.0.total_cmp(&a.at.0));
        Self { upcoming, held_through: Default::default(), presses: VecDeque::new(), skipped: Tick(0) }
    }

    /// Goes on in a simulation that starts afresh after `ticks` more of the recording.
    pub fn skip(&mut self, ticks: Tick) {
        self.skipped.0 += ticks.0;
    }

    pub fn input(&mut self, tick: Tick) -> Input {
        let tick = Tick(tick.0 + self.skipped.0);
        while let Some(hold) = self.upcoming.pop_if(|hold| hold.at.tick() <= tick) {
            let through = &mut self.held_through[hold.button as usize];
            *through = (hold.at + hold.length).last_tick().max(tick).max(*through);
            if hold.button == Button::Jump {
                self.presses.push_back(hold.at);
            }
        }
        let held = self.held_through.map(|through| tick <= through);
        Input { held, press: self.presses.pop_front().map(|at| at - self.skipped.end()), assists: Assists::default() }
    }
}

pub fn input_table(button: &str, at: f64, length: f64) -> String {
    format!("\n[[input]]\nhold = \"{button}\"\nat = {at:?}\nfor = {length:?}\n")
}

/// Writes `inputs` as `[[input]]` tables. Times are rounded inward to milliseconds, which keeps them in their ticks.
pub fn recorded_input_text(inputs: &[Input]) -> String {
    let mut tables = String::new();
    for (index, input) in inputs.iter().enumerate() {
        for (name, button) in Button::all() {
            let is_press = |input: &Input| button == Button::Jump && input.press.is_some();
            let was_held = index > 0 && inputs[index - 1].holds(button);
            if is_press(input) || (button != Button::Jump && input.holds(button) && !was_held) {
                let more = inputs[index + 1..].iter().take_while(|later| later.holds(button) && !is_press(later));
                let (from, to) = ((index * 25).div_ceil(3), (index + 1 + more.count()) * 25 / 3);
                tables += &input_table(name, from as f64 / 1e3, (to - from) as f64 / 1e3);
            }
        }
    }
    tables
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jump(at: f64, length: f64) -> Hold {
        Hold { button: Button::Jump, at: Seconds(at), length: Seconds(length) }
    }

    fn ticks_where(holds: &[Hold], test: impl Fn(Input) -> bool) -> Vec<u64> {
        let mut recorded_input = RecordedInput::new(holds);
        (1..200).filter(|&tick| test(recorded_input.input(Tick(tick)))).collect()
    }

    #[test]
    fn a_hold_covers_the_ticks_of_its_span() {
        assert_eq!(ticks_where(&[jump(0.5, 0.025)], |input| input.holds(Button::Jump)), [61, 62, 63]);
    }

    #[test]
    fn presses_shorter_than_a_tick_all_count() {
        assert_eq!(ticks_where(&[jump(0.503, 0.0), jump(0.5, 0.001)], |input| input.press.is_some()), [61, 62]);
    }
}
