//! Beat mode's rules: tempo, ground line, chart, runner and judging.
//!
//! Nothing here is integrated. Each motion is a formula of the beat, so a tick only samples it.

mod body;
mod chart;
mod def;
mod event;
mod fairness;
mod ground;
mod hazard;
mod judge;
mod jump;
mod motion;
mod runner;
mod tempo;

pub(crate) use body::RunnerBody;
pub(crate) use chart::{Chart, Danger, LEGEND};
pub(crate) use def::BeatDef;
pub(crate) use event::{BeatEvent, Outcome, Report};
pub(crate) use fairness::{Flaw, Trouble};
pub(crate) use ground::GroundLine;
pub(crate) use hazard::Hazard;
pub(crate) use judge::{Grade, SURE_WINDOW, Scorecard};
pub(crate) use jump::{Flight, Jump, Jumping, Stride};
pub(crate) use motion::Motion;
pub(crate) use runner::Runner;
pub(crate) use tempo::{Beats, Pace, Tempo};

/// A place, kept in 64 bits so that a long song loses no precision.
pub(crate) type Place = nalgebra::Point2<f64>;
