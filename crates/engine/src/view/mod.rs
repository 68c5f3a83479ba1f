//! Turns a simulation into a draw list.

pub mod backdrop;

mod camera_height;
mod camera_zone;
pub mod character_sprite;
mod collapse;
mod hearts;
mod impacts;
pub mod overlay;
mod presenter;
mod room_theme;

pub use camera_height::CameraHeight;
pub use impacts::SoundCue;
pub use presenter::{DrawState, Presenter, Theme};
pub use room_theme::RoomTheme;
