//! The things that a character can do. Each is one file, with its keys, its memory and what it wants of a step.

pub(super) mod arc;
pub(super) mod drop;
pub(super) mod jump;
pub(super) mod run;
pub(super) mod step_help;

use super::{Causes, Event, Intent, Refusal, Tuning};
use crate::physics::Vector;

/// Every move. Where two want the same thing of a step, the earlier one has it.
macro_rules! list {
    ($then:ident) => {
        $then! {
            arc: SolvedArc,
            jump: Jump with keys,
            step_help: StepHelp with keys,
            run: Run with keys,
            drop: DropThrough with keys,
        }
    };
}
pub(super) use list;

/// What a move may know of the character and its step.
#[derive(Clone, Copy)]
pub(super) struct Senses<'a> {
    pub intent: Intent,
    pub tuning: &'a Tuning,
    pub gravity: f32,
    pub dt: f32,
    pub velocity: Vector,
    /// The sideways speed of the last ground.
    pub ground_speed: f32,
    pub is_grounded: bool,
    /// Whether any move has left the ground, and not yet landed.
    pub is_in_flight: bool,
    pub verdict: Result<(), Refusal>,
    pub found_by: Causes,
}

/// Along one axis: the mean over a step, and that at its end.
#[derive(Clone, Copy)]
pub(super) struct Speeds {
    pub mean: f32,
    pub end: f32,
}

impl Speeds {
    pub fn steady(speed: f32) -> Self {
        Self { mean: speed, end: speed }
    }
}

/// What a move wants of a step. `None` leaves a thing to the moves after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Wish {
    pub sideways: Option<Speeds>,
    pub upward: Option<Speeds>,
    /// How far the body may slip round a ceiling's corner.
    pub corner_nudge: Option<f32>,
}

/// A step that did not end on a floor.
pub(super) struct Flown {
    pub travel: Vector,
    /// The upward speed that was planned, and what the world left of it.
    pub planned_rise: f32,
    pub rise: f32,
}

pub(super) trait Move {
    /// The velocity to leave the ground with, if the move starts now. That stops every other move.
    fn start(&mut self, _: &Senses, _: &mut Vec<Event>) -> Option<Vector> {
        None
    }

    /// Planning asks a copy, so a plan that is dropped leaves no trace.
    fn wish(&mut self, _: &Senses) -> Wish {
        Wish::default()
    }

    fn fly(&mut self, _: &Flown) {}

    /// The step is over, and the feet have been read.
    fn observe(&mut self, _: &Senses) {}

    /// The host has changed the velocity.
    fn take_kick(&mut self) {}

    /// The character has landed or been moved, or another move has started.
    fn stop(&mut self) {}

    fn is_in_flight(&self) -> bool {
        false
    }

    /// How fast it is about to go, if the velocity does not show that yet.
    fn speed(&self) -> f32 {
        0.0
    }
}

macro_rules! declare_moves {
    ($($module:ident: $move:ident $(with $keys:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, Default)]
        #[cfg_attr(feature = "cli", derive(serde::Serialize))]
        pub(super) struct Moves {
            $(pub $module: $module::$move,)*
        }

        impl Moves {
            pub fn each(&self) -> impl Iterator<Item = &dyn Move> {
                [$(&self.$module as &dyn Move),*].into_iter()
            }

            pub fn each_mut(&mut self) -> impl Iterator<Item = &mut dyn Move> {
                [$(&mut self.$module as &mut dyn Move),*].into_iter()
            }
        }
    };
}
list!(declare_moves);

impl Moves {
    pub fn start(&mut self, senses: &Senses, events: &mut Vec<Event>) -> Option<Vector> {
        let (started, velocity) =
            self.each_mut().enumerate().find_map(|(index, it)| Some((index, it.start(senses, events)?)))?;
        self.each_mut().enumerate().filter(|(index, _)| *index != started).for_each(|(_, other)| other.stop());
        Some(velocity)
    }

    pub fn wish(&mut self, senses: &Senses) -> Wish {
        self.each_mut().map(|it| it.wish(senses)).fold(Wish::default(), |first, later| Wish {
            sideways: first.sideways.or(later.sideways),
            upward: first.upward.or(later.upward),
            corner_nudge: first.corner_nudge.or(later.corner_nudge),
        })
    }

    pub fn stop(&mut self) {
        self.each_mut().for_each(Move::stop);
    }

    pub fn is_in_flight(&self) -> bool {
        self.each().any(Move::is_in_flight)
    }
}
