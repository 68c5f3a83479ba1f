//! A person's limits. Every decision reaches the buttons late, and not quite when it was meant to.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_time::{Seconds, TICKS_PER_SECOND, Tick};

use crate::scene::{Button, Hold};
use crate::sim::Input;

/// The ticks from seeing something to acting on it, which are 250 ms.
pub(super) const REACTION_TICKS: u64 = 30;

/// The standard deviation of the error in the time of each press and each release.
const TIMING_ERROR: Seconds = Seconds(0.05);

/// Keeps the timing errors apart from the scene's other uses of its seed.
const STREAM: u64 = 0x68_616e_6473;

/// Every button but the two that steer.
const SINGLE_BUTTONS: [Button; 6] = [Button::Jump, Button::Up, Button::Down, Button::Grab, Button::Dash, Button::Retry];

/// The direction that is held: -1 for left, 1 for right, or 0.
pub(super) fn direction(input: &Input) -> i8 {
    i8::from(input.holds(Button::Right)) - i8::from(input.holds(Button::Left))
}

/// Something that one finger, or one pair of fingers, does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    /// Holds left for -1, right for 1, and neither for 0.
    Run(i8),
    Set(Button, bool),
}

impl Change {
    /// Changes of the same buttons cannot overtake one another.
    fn shares_buttons(self, other: Self) -> bool {
        match (self, other) {
            (Self::Run(_), Self::Run(_)) => true,
            (Self::Set(own, _), Self::Set(other, _)) => own == other,
            _ => false,
        }
    }

    fn apply(self, input: &mut Input) {
        match self {
            Self::Run(direction) => {
                input.set(Button::Left, direction < 0);
                input.set(Button::Right, direction > 0);
            }
            Self::Set(button, is_held) => input.set(button, is_held),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Pending {
    change: Change,
    intended: Tick,
    /// When it will really happen. The bot is never told this.
    due: Tick,
}

#[derive(Clone, Debug)]
pub(super) struct Hands {
    rng: Pcg32,
    now: Tick,
    held: Input,
    /// The changes that have been decided on, in the order of the decisions.
    pending: Vec<Pending>,
}

impl Hands {
    pub fn new(seed: u64) -> Self {
        Self { rng: Pcg32::seed_from_u64(seed ^ STREAM), now: Tick(0), held: Input::default(), pending: Vec::new() }
    }

    /// Makes a change `delay` ticks after the soonest that a person could.
    pub fn decide(&mut self, change: Change, delay: u64) {
        // This is the Box-Muller transform, with `libm` so that every platform has the same errors.
        let (length, turn): (f64, f64) = (1.0 - self.rng.random::<f64>(), self.rng.random());
        let normal = libm::sqrt(-2.0 * libm::log(length)) * libm::cos(std::f64::consts::TAU * turn);
        let intended = Tick(self.now.0 + REACTION_TICKS + delay);
        let due = intended.0.saturating_add_signed((normal * TIMING_ERROR.0 * TICKS_PER_SECOND).round() as i64);
        let earlier = self.pending.iter().filter(|it| it.change.shares_buttons(change)).map(|it| it.due);
        let due = Tick(due).max(earlier.fold(self.now, Tick::max).next());
        self.pending.push(Pending { change, intended, due });
    }

    /// Presses a button, and releases it `length` ticks later.
    pub fn tap(&mut self, button: Button, delay: u64, length: u64) {
        self.decide(Change::Set(button, true), delay);
        self.decide(Change::Set(button, false), delay + length);
    }

    /// Makes a sequence of presses, `overdue` ticks of which have gone by. Returns the ticks that it lasts.
    /// A direction that is held at its end stays held.
    pub fn play(&mut self, holds: &[Hold], overdue: u64) -> u64 {
        let ticks = |hold: &Hold| hold.at.nearest_tick().0..(hold.at + hold.length).nearest_tick().0;
        let end = holds.iter().map(|hold| ticks(hold).end).max().unwrap_or(0);
        let mut moments = Vec::from_iter(holds.iter().map(ticks).flat_map(|it| [it.start, it.end]).chain([0]));
        moments.sort();
        let mut before = self.intended(u64::MAX);
        for moment in moments {
            let (mut now, delay) = (Input::default(), moment.saturating_sub(overdue));
            holds.iter().filter(|hold| ticks(hold).contains(&moment)).for_each(|hold| now.set(hold.button, true));
            if direction(&now) != direction(&before) && moment < end {
                self.decide(Change::Run(direction(&now)), delay);
            }
            for button in SINGLE_BUTTONS.into_iter().filter(|it| now.holds(*it) != before.holds(*it)) {
                self.decide(Change::Set(button, now.holds(button)), delay);
            }
            before = now;
        }
        end.saturating_sub(overdue)
    }

    /// The buttons that are held now.
    pub fn held(&self) -> Input {
        self.held
    }

    /// The buttons that would be held `ahead` ticks from now, if there were no timing errors.
    pub fn intended(&self, ahead: u64) -> Input {
        let mut input = self.held;
        let made = self.pending.iter().filter(|it| it.intended.0 <= self.now.0.saturating_add(ahead));
        made.for_each(|it| it.change.apply(&mut input));
        input
    }

    /// Forgets what has been decided, and decides to release every button.
    pub fn let_go(&mut self) {
        self.pending.clear();
        self.decide(Change::Run(0), 0);
        let held = self.held;
        SINGLE_BUTTONS.into_iter().filter(|it| held.holds(*it)).for_each(|it| self.decide(Change::Set(it, false), 0));
    }

    /// Goes on by one tick, and returns its buttons.
    pub fn advance(&mut self) -> Input {
        self.now = self.now.next();
        let Self { pending, held, now, .. } = self;
        pending.extract_if(.., |it| it.due <= *now).for_each(|it| it.change.apply(held));
        self.held
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_comes_250_ms_after_its_decision_with_a_deviation_of_50_ms() {
        let mut hands = Hands::new(1);
        let delay = |press: u32| {
            let is_held = press.is_multiple_of(2);
            hands.decide(Change::Set(Button::Jump, is_held), 0);
            (1..).map(Tick).find(|_| hands.advance().holds(Button::Jump) == is_held).unwrap().end().0
        };
        let delays = Vec::from_iter((0..10_000).map(delay));
        let mean = delays.iter().sum::<f64>() / 1e4;
        let deviation = (delays.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 1e4).sqrt();
        assert!((mean - 0.25).abs() < 0.002 && (deviation - 0.05).abs() < 0.002, "{mean} {deviation}");
    }

    #[test]
    fn a_release_never_overtakes_its_press() {
        let mut hands = Hands::new(1);
        for _ in 0..1_000 {
            hands.tap(Button::Grab, 0, 1);
            let held = Vec::from_iter((0..100).map(|_| hands.advance().holds(Button::Grab)));
            assert!(held.contains(&true) && !held[99]);
        }
    }
}
