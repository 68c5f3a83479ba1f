//! The draw list, the camera, and the rasteriser for files. Nothing here knows a game, a window or a clock.

pub(crate) mod animation;
mod bitmap;
mod camera;
mod canvas;
pub(crate) mod clip;
pub(crate) mod colour;
mod effects;
pub(crate) mod font;
pub(crate) mod raster;
mod sprite;

pub(crate) use bitmap::{Bitmap, BitmapFault, Print};
pub(crate) use camera::{Camera, Framing, View};
pub(crate) use canvas::{Align, Area, Canvas, Mark, Text};
pub(crate) use colour::Colour;
pub(crate) use effects::Effects;
pub(crate) use sprite::Sprite;
