use super::{Opened, Screen};
use crate::app::Context;

/// Plays one beat level.
pub(super) fn open(scene: std::sync::Arc<crate::scene::Scene>, context: &mut Context) -> Opened {
    super::free::open(scene, context)
}

/// The list of songs.
pub(super) fn menu(context: &mut Context) -> Box<dyn Screen> {
    super::title(context)
}
