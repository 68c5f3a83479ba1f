//! Keeps a browser's address on the level that is open, so that a reload comes back to it.

use crate::editor::Draft;
use crate::library::Library;
use crate::platform;

#[derive(Default, PartialEq)]
pub(crate) enum Address {
    #[default]
    NoLevel,
    /// The address holds the level.
    Link,
    Level {
        /// The level's id, unless it has never been stored.
        id: Option<String>,
        is_unsaved: bool,
    },
}

impl Address {
    pub fn follow(&mut self, draft: Option<&Draft>, library: &Library) {
        let id = draft.and_then(|draft| Some(draft.library_entry.as_ref()?.id.clone()));
        let is_unsaved = draft.is_some_and(|draft| library.failure(draft).is_some());
        let wanted = match draft {
            _ if id.is_some() || is_unsaved => Self::Level { id: id.clone(), is_unsaved },
            Some(draft) if library.link_of(&draft.scene).is_some() => Self::Link,
            _ => Self::NoLevel,
        };
        if wanted != *self && wanted != Self::Link {
            platform::show_in_address(id.as_deref(), is_unsaved);
        }
        *self = wanted;
    }
}
