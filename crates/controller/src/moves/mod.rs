//! The things that a character can do. Each move is one module, with its own state and an implementation of [`Move`].
//!
//! The rest of the controller knows the moves only through [`Moves`] and the types in `types.rs`.

pub(super) mod air_jump;
pub(super) mod arc;
pub(super) mod climb;
pub(super) mod dash;
pub(super) mod drop;
pub(super) mod grab;
pub(super) mod jump;
pub(super) mod run;
pub(super) mod step_help;
pub(super) mod swim;
mod types;
pub(super) mod updraught;
pub(super) mod wall;

use jump::{JumpKind, JumpOffer};
use rapier2d::prelude::PhysicsWorld;
use surefoot_physics::Vector;
pub use types::MoveReport;
pub(super) use types::{
    AirborneStep, Exertion, InputBuffer, Launch, MotionMode, MotionRequest, MoveContext, MoveStatus, Notification,
    OneWay, Speeds,
};

use super::Event;
use super::sense::Surroundings;
use super::state::TakeOff;

/// One ability of a character. A step calls the methods from `status` to `end_step` in the order given here.
pub(super) trait Move {
    /// Writes this move's part of the character's overall status.
    fn status(&self, _: &mut MoveStatus) {}

    /// The extra distance, in metres, that must be sensed for this move in the coming step.
    fn sense_margin(&self, _: &MoveContext) -> f32 {
        0.0
    }

    /// Reads the input and the surroundings, before any move starts.
    fn update(&mut self, _: &MoveContext, _: &Surroundings, _: &PhysicsWorld) {}

    /// The jump that this move allows, such as a wall jump.
    fn offer_jump(&self, _: &MoveContext) -> Option<JumpOffer> {
        None
    }

    /// Starts the move if it should start now. A move that starts stops every other move.
    fn start(&mut self, _: &MoveContext, _: Option<JumpOffer>, _: &mut Vec<Event>) -> Option<Launch> {
        None
    }

    /// Called in place of `start` when a move of higher priority has started.
    fn defer(&mut self, _: &MoveContext, _: &mut Vec<Event>) {}

    /// The motion that this move requests for the step.
    fn request_motion(&mut self, _: &MoveContext) -> MotionRequest {
        MotionRequest::default()
    }

    /// Moves other bodies, once the character's own velocity over the step has been planned.
    fn act(
        &mut self,
        _: &MoveContext,
        _: Vector,
        _: &Surroundings,
        _: &mut PhysicsWorld,
        _: &mut Vec<Event>,
    ) -> Exertion {
        Exertion::default()
    }

    /// Called when the step did not end on a floor.
    fn after_airborne_step(&mut self, _: &AirborneStep) {}

    /// Called when the step is over and the foot sensors have been read.
    fn end_step(&mut self, _: &MoveContext, _: Option<TakeOff>) {}

    fn notify(&mut self, _: Notification) {}

    /// Drops a buffered press, because the character has been teleported or halted.
    fn forget_press(&mut self, _: &mut Vec<Event>) {}

    /// This move's line on the overlay, if the move is turned on.
    fn report(&self, _: &MoveContext) -> Option<MoveReport> {
        None
    }
}

macro_rules! moves {
    ($($module:ident: $move:ident,)*) => {
        #[derive(Clone, Copy, Debug, Default)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub(super) struct Moves {
            $($module: $module::$move,)*
        }

        impl Moves {
            fn each(&self) -> impl DoubleEndedIterator<Item = &dyn Move> {
                [$(&self.$module as &dyn Move),*].into_iter()
            }

            fn each_mut(&mut self) -> impl Iterator<Item = &mut dyn Move> {
                [$(&mut self.$module as &mut dyn Move),*].into_iter()
            }
        }
    };
}

// The order is the priority: where two moves request the same thing, the earlier one wins.
moves! {
    arc: SolvedArc,
    dash: Dash,
    climb: Climb,
    swim: Swim,
    wall: WallJump,
    air_jump: AirJump,
    jump: Jump,
    updraught: Updraught,
    grab: Grab,
    step_help: StepHelp,
    run: Run,
    drop: DropThrough,
}

impl Moves {
    pub fn status(&self) -> MoveStatus {
        let mut status = MoveStatus::default();
        self.each().rev().for_each(|it| it.status(&mut status));
        status
    }

    pub fn sense_margin(&self, context: &MoveContext) -> f32 {
        self.each().map(|it| it.sense_margin(context)).fold(0.0, f32::max)
    }

    pub fn update(&mut self, context: &MoveContext, surroundings: &Surroundings, world: &PhysicsWorld) {
        self.each_mut().for_each(|it| it.update(context, surroundings, world));
    }

    fn offer_jump(&self, context: &MoveContext) -> Option<JumpOffer> {
        self.each().find_map(|it| it.offer_jump(context))
    }

    pub fn start(&mut self, context: &MoveContext, events: &mut Vec<Event>) -> Option<Launch> {
        let offer = self.offer_jump(context);
        let (started, launch) =
            self.each_mut().enumerate().find_map(|(index, it)| Some((index, it.start(context, offer, events)?)))?;
        self.each_mut().skip(started + 1).for_each(|it| it.defer(context, events));
        let others = self.each_mut().enumerate().filter(|(index, _)| *index != started);
        others.for_each(|(_, other)| other.notify(Notification::Stopped));
        launch.jump.into_iter().for_each(|kind| self.notify(Notification::Jumped(kind)));
        Some(launch)
    }

    pub fn request_motion(&mut self, context: &MoveContext) -> MotionRequest {
        self.each_mut().map(|it| it.request_motion(context)).fold(MotionRequest::default(), |first, later| {
            MotionRequest {
                sideways: first.sideways.or(later.sideways),
                upward: first.upward.or(later.upward),
                corner_nudge: first.corner_nudge.or(later.corner_nudge),
            }
        })
    }

    pub fn act(
        &mut self,
        context: &MoveContext,
        planned: Vector,
        surroundings: &Surroundings,
        world: &mut PhysicsWorld,
        events: &mut Vec<Event>,
    ) -> Exertion {
        let all = self.each_mut().map(|it| it.act(context, planned, surroundings, world, events));
        all.fold(Exertion::default(), |sum, it| Exertion { push: sum.push + it.push, load: sum.load + it.load })
    }

    pub fn after_airborne_step(&mut self, step: &AirborneStep) {
        self.each_mut().for_each(|it| it.after_airborne_step(step));
    }

    pub fn end_step(&mut self, context: &MoveContext, take_off: Option<TakeOff>) {
        self.each_mut().for_each(|it| it.end_step(context, take_off));
    }

    pub fn notify(&mut self, notification: Notification) {
        self.each_mut().for_each(|it| it.notify(notification));
    }

    /// Drops every buffered press, and returns a refusal event for each jump press among them.
    pub fn forget_presses(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        self.each_mut().for_each(|it| it.forget_press(&mut events));
        events
    }

    pub fn reports(&self, context: &MoveContext) -> Vec<MoveReport> {
        self.each().filter_map(|it| it.report(context)).collect()
    }
}
