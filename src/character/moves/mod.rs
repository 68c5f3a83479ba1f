//! The things that a character can do. Each is one file, with its keys, its memory and what it wants of a step.

pub(super) mod air_jump;
pub(super) mod arc;
pub(super) mod climb;
pub(super) mod dash;
pub(super) mod drop;
pub(super) mod grab;
pub(super) mod jump;
pub(super) mod run;
pub(super) mod step_help;
pub(super) mod wall;

use super::reach::Reach;
use super::{Actions, Causes, Event, Intent, Refusal, Tuning};
use crate::physics::Vector;
use jump::{JumpKind, Offer};

/// Every move. Where two want the same thing of a step, the earlier one has it. Keys that come `with` a
/// move are listed before those of the body, and those that come after `and` last.
macro_rules! list {
    ($then:ident) => {
        $then! {
            arc: SolvedArc,
            dash: Dash and keys,
            climb: Climb and keys,
            wall: WallJump and keys,
            air_jump: AirJump and keys,
            jump: Jump with keys,
            grab: Grab and keys,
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
    pub actions: Actions,
    /// 1 to the right, and -1 to the left.
    pub facing: f32,
    pub tuning: &'a Tuning,
    pub gravity: f32,
    pub dt: f32,
    pub velocity: Vector,
    /// The sideways speed of the last ground.
    pub ground_speed: f32,
    /// The velocity over this step, once it has been planned.
    pub planned: Vector,
    pub is_grounded: bool,
    pub is_standing: bool,
    /// Whether it is on something that holds it up and counts as ground.
    pub has_footing: bool,
    pub carried_mass: f32,
    /// That of what it stands on, or 1.
    pub grip: f32,
    /// The jump that some move allows, if the ground does not.
    pub offer: Option<Offer>,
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
    /// Whether a joint holds the body, so that the solver's word is final.
    pub is_tied: bool,
}

/// How a move starts.
#[derive(Clone, Copy)]
pub(super) struct Launch {
    pub velocity: Vector,
    pub ground_speed: f32,
    pub keeps_feet: bool,
    pub jump: Option<JumpKind>,
}

/// What a move has done to other bodies in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exertion {
    /// Momentum given to the right.
    pub push: f32,
    /// Kilograms held up.
    pub load: f32,
}

/// A move's name, and how it stands or why it would be refused.
pub(crate) type Report = (&'static str, Result<&'static str, &'static str>);

/// Seconds for which a press may still wait for its chance.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Buffer(f32);

impl Buffer {
    /// Whether there is a press in this step, or one that still waits.
    pub fn waits(&mut self, is_pressed: bool, senses: &Senses) -> bool {
        self.0 = if is_pressed { senses.tuning.jump_buffer } else { (self.0 - senses.dt).max(0.0) };
        is_pressed || self.0 > 0.0
    }
}

/// A step that did not end on a floor.
pub(super) struct Flown {
    pub travel: Vector,
    /// The upward speed that was planned, and what the world left of it.
    pub planned_rise: f32,
    pub rise: f32,
}

pub(super) trait Move {
    /// Before any move starts, finds what it needs in the world.
    fn look(&mut self, _: &Senses, _: &mut Reach) {}

    /// A move that starts stops every other.
    fn start(&mut self, _: &Senses, _: &mut Vec<Event>) -> Option<Launch> {
        None
    }

    fn offer_jump(&self, _: &Senses) -> Option<Offer> {
        None
    }

    fn jumped(&mut self, _: JumpKind) {}

    /// Once the step is planned, moves other bodies.
    fn act(&mut self, _: &Senses, _: &mut Reach, _: &mut Vec<Event>) -> Exertion {
        Exertion::default()
    }

    /// Its line on the overlay, if it is turned on.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    fn report(&self, _: &Senses) -> Option<Report> {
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

    /// The character has been moved, so a press that waits is out of date.
    fn forget_press(&mut self, _: &mut Vec<Event>) {}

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
    ($($module:ident: $move:ident $(with $keys:ident)? $(and $extra:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, Default)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    pub fn start(&mut self, senses: &Senses, events: &mut Vec<Event>) -> Option<Launch> {
        let senses = &Senses { offer: self.offer_jump(senses), ..*senses };
        let (started, launch) =
            self.each_mut().enumerate().find_map(|(index, it)| Some((index, it.start(senses, events)?)))?;
        self.each_mut().enumerate().filter(|(index, _)| *index != started).for_each(|(_, other)| other.stop());
        match launch.jump {
            Some(kind) => self.each_mut().for_each(|it| it.jumped(kind)),
            // A press of jump in the same step waits its turn.
            None => self.jump.defer(senses, events),
        }
        Some(launch)
    }

    pub fn offer_jump(&self, senses: &Senses) -> Option<Offer> {
        self.each().find_map(|it| it.offer_jump(senses))
    }

    pub fn wish(&mut self, senses: &Senses) -> Wish {
        self.each_mut().map(|it| it.wish(senses)).fold(Wish::default(), |first, later| Wish {
            sideways: first.sideways.or(later.sideways),
            upward: first.upward.or(later.upward),
            corner_nudge: first.corner_nudge.or(later.corner_nudge),
            is_tied: first.is_tied || later.is_tied,
        })
    }

    pub fn stop(&mut self) {
        self.each_mut().for_each(Move::stop);
    }

    pub fn is_in_flight(&self) -> bool {
        self.each().any(Move::is_in_flight)
    }
}
