//! Turns a simulation into a draw list.

pub(crate) mod backdrop;

mod altitude;
pub(crate) mod overlay;
mod presenter;
pub(crate) mod puppet;
mod room;

pub(crate) use altitude::Altitude;
pub(crate) use presenter::{DrawState, Presenter, Theme};
pub(crate) use room::Room;
