//! Turns state into a list of things to draw. Nothing here knows a window, a device or a clock.

pub(crate) mod animation;
pub(crate) mod backdrop;
pub(crate) mod beat;
mod bodies;
mod camera;
mod canvas;
mod clip;
pub(crate) mod colour;
mod effects;
pub(crate) mod font;
mod free;
pub(crate) mod hoard;
pub(crate) mod overlay;
pub(crate) mod puppet;
pub(crate) mod raster;
mod show;
mod sprite;
mod zones;

pub(crate) use camera::{Framing, View};
pub(crate) use canvas::{Align, Area, Canvas, Mark, Text};
pub(crate) use colour::Colour;
pub(crate) use effects::Effects;
pub(crate) use show::{Dressing, Moment, Show};
pub(crate) use sprite::Sprite;
