//! Turns a simulation into a draw list.

pub(crate) mod backdrop;

pub(crate) mod overlay;
mod presenter;
pub(crate) mod puppet;
mod room;

pub(crate) use presenter::{DrawState, Presenter, Theme};
pub(crate) use room::Room;
