//! Game modes. Free play and levels are built in, and a program registers any others with its `SceneLoader`.

mod free;
mod level;
mod rules;

use std::any::Any;
use std::fmt::Debug;

pub use free::Free;
pub use level::Level;
pub(crate) use level::read as read_level;
pub use rules::{PressFeedback, Rules, SkippedIntro};
use surefoot_schema::{Read, SceneError, Section, Table};

use crate::event::EventKind;
use crate::scene::Scene;
use crate::sim::{Bot, Simulation};
use crate::view::{RoomTheme, Theme};
use crate::world::World;

/// What a mode adds to the file format.
pub struct ModeRegistration {
    /// The mode's tables. A scene selects the mode by having the first of them.
    pub sections: &'static [Section],
    pub events: fn() -> Vec<EventKind>,
    /// Reads the mode's tables and sets the scene's mode.
    pub read: fn(&Table, &mut Scene) -> Read<()>,
}

impl ModeRegistration {
    pub(crate) fn table(&self) -> &'static Section {
        &self.sections[0]
    }
}

/// A mode, configured for one scene.
pub trait Mode: Any + Debug + Send + Sync {
    /// Adds the mode's own bodies to `world`, and returns its initial state.
    fn start(&self, scene: &Scene, world: &mut World) -> Box<dyn Rules>;

    /// Whether a death or a retry restores the stage from a checkpoint.
    fn uses_checkpoints(&self) -> bool {
        false
    }

    /// Whether the mode simulates its own player instead of using a `Character`.
    fn has_own_player(&self) -> bool {
        false
    }

    /// Whether the mode adds junk that the scene does not list.
    fn adds_junk(&self) -> bool {
        false
    }

    /// The height of the lowest body that the mode builds, in metres.
    fn floor(&self) -> Option<f32> {
        None
    }

    fn bot(&self) -> Option<Box<dyn Bot>> {
        None
    }

    /// A warning for each of the mode's images that cannot be used.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The designer's texts that the mode shows to a player.
    fn texts(&self) -> Vec<String> {
        Vec::new()
    }

    /// Why the scene cannot be won, if it cannot. Such a scene still loads, so that its author can try it.
    fn playability_error(&self) -> Option<&SceneError> {
        None
    }

    fn theme(&self, sim: &Simulation) -> Box<dyn Theme> {
        Box::new(RoomTheme::new(sim))
    }
}
