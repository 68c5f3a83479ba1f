//! The properties that a host can give a collider beyond its shape.

use std::collections::BTreeMap;

use rapier2d::prelude::ColliderHandle;

/// How a character treats a collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Surface {
    /// A solid collider, which counts as ground whenever it is supported.
    #[default]
    Ordinary,
    /// A platform that is solid only from above.
    OneWay,
    /// A collider that counts as ground even with nothing under it, like a raft that the host keeps afloat with forces.
    AlwaysGround,
    /// A solid collider that never allows a jump under the `surefoot` rule.
    NeverGround,
    /// A collider that can be climbed: a sensor as a ladder, a solid as a wall with holds, and a dynamic body as a
    /// rope.
    Climbable,
}

impl Surface {
    pub(super) fn is_ground(self) -> bool {
        self != Self::NeverGround
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Surfaces {
    marked: BTreeMap<(u32, u32), Surface>,
    /// The colliders that the body passes through for now.
    pub collision_exceptions: Vec<ColliderHandle>,
    /// The rightward speed of each conveyor belt's top, in m/s.
    pub belts: BTreeMap<(u32, u32), f32>,
    /// The grip of each slippery collider, from 0 to 1. Colliders with full grip are left out.
    grips: BTreeMap<(u32, u32), f32>,
    /// The colliders that water holds up, in order.
    pub afloat: Vec<(u32, u32)>,
    /// Whether anything has been marked as climbable. If not, the search for climbable pieces is skipped.
    pub has_climbable: bool,
}

impl Surfaces {
    pub fn of(&self, collider: ColliderHandle) -> Surface {
        self.marked.get(&collider.into_raw_parts()).copied().unwrap_or_default()
    }

    pub fn is_afloat(&self, collider: ColliderHandle) -> bool {
        self.afloat.binary_search(&collider.into_raw_parts()).is_ok()
    }

    pub fn forget(&mut self, collider: ColliderHandle) {
        self.mark(collider, Surface::Ordinary);
        self.set_grip(collider, 1.0);
        self.set_collision_exception(collider, false);
        self.belts.remove(&collider.into_raw_parts());
    }

    pub fn grip_of(&self, collider: ColliderHandle) -> f32 {
        self.grips.get(&collider.into_raw_parts()).copied().unwrap_or(1.0)
    }

    pub fn set_grip(&mut self, collider: ColliderHandle, grip: f32) {
        self.grips.remove(&collider.into_raw_parts());
        self.grips.extend((grip < 1.0).then_some((collider.into_raw_parts(), grip.max(0.0))));
    }

    pub fn set_collision_exception(&mut self, collider: ColliderHandle, is_excepted: bool) {
        self.collision_exceptions.retain(|other| *other != collider);
        self.collision_exceptions.extend(is_excepted.then_some(collider));
    }

    pub fn mark(&mut self, collider: ColliderHandle, surface: Surface) {
        self.has_climbable |= surface == Surface::Climbable;
        if surface == Surface::Ordinary {
            self.marked.remove(&collider.into_raw_parts());
        } else {
            self.marked.insert(collider.into_raw_parts(), surface);
        }
    }
}
