//! What a host can say about a collider beyond its shape.

use std::collections::BTreeMap;

use rapier2d::prelude::ColliderHandle;

/// How a character treats a collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    /// Solid, and ground whenever it is held up.
    #[default]
    Ordinary,
    /// Solid from above only.
    OneWay,
    /// Ground even with nothing under it, like a raft that the host keeps afloat with forces.
    AlwaysGround,
    /// Solid, but never allows a jump under the `surefoot` rule.
    NeverGround,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Surfaces {
    marked: BTreeMap<(u32, u32), Surface>,
    /// Those that are not there at all, for now.
    pub overlooked: Vec<ColliderHandle>,
}

impl Surfaces {
    pub fn of(&self, collider: ColliderHandle) -> Surface {
        self.marked.get(&collider.into_raw_parts()).copied().unwrap_or_default()
    }

    pub fn mark(&mut self, collider: ColliderHandle, surface: Surface) {
        if surface == Surface::Ordinary {
            self.marked.remove(&collider.into_raw_parts());
        } else {
            self.marked.insert(collider.into_raw_parts(), surface);
        }
    }
}
