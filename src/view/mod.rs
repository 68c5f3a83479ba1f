//! Turns a simulation into a draw list.

pub(crate) mod backdrop;
pub(crate) mod beat;
mod bodies;
pub(crate) mod hoard;
pub(crate) mod overlay;
mod presenter;
pub(crate) mod puppet;
mod room;
mod zones;

pub(crate) use presenter::{DrawState, Presenter, Theme};
