//! The draw list, the camera, text, and a software rasteriser for image files. Nothing here depends on a game, a window or a
//! clock.

pub mod animation;
mod bitmap;
mod camera;
mod canvas;
pub mod clip;
pub mod colour;
mod effects;
pub mod font;
pub mod language;
pub mod pattern;
mod picture;
pub mod raster;
mod screen;
mod sprite;

pub use bitmap::{Bitmap, BitmapError, ImageQuad};
pub use camera::{Camera, Framing, Viewport};
pub use canvas::{Align, Area, Canvas, DrawCommand, Text};
pub use colour::Colour;
pub use effects::Effects;
pub use font::Font;
pub use language::{Language, msg};
pub use picture::Picture;
pub use screen::MIN_TEXT_SIZE;
pub use sprite::Sprite;
