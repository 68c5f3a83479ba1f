//! The switches of a scene, arranged for finding those near a place.

use std::collections::BTreeMap;

use super::def::Switch;
use super::plate::Plate;

#[derive(Clone, Debug, Default)]
pub(super) struct SwitchIndex {
    pub all: Vec<Switch>,
    /// The gradient of the ground under each plate. Plates that found no ground are left out.
    pub laid: BTreeMap<usize, f32>,
    /// Indices into `all`, sorted from left to right, so that distant switches can be skipped.
    pub by_x: Vec<usize>,
    pub areas: Vec<usize>,
    pub widest: f32,
    pub highest: f32,
    pub has_plate: bool,
    pub has_lever: bool,
}

impl SwitchIndex {
    pub fn plate(&self, index: usize) -> Plate {
        let Switch { at, size, .. } = self.all[index];
        Plate { at, width: size.x, gradient: self.laid.get(&index).copied().unwrap_or(0.0) }
    }

    pub fn between(&self, left: f32, right: f32) -> impl Iterator<Item = (usize, &Switch)> {
        let first = self.by_x.partition_point(|&index| self.all[index].at.x < left - self.widest / 2.0);
        let rest = self.by_x[first..].iter().map(|&index| (index, &self.all[index]));
        rest.take_while(move |(_, switch)| switch.at.x <= right + self.widest / 2.0)
    }
}
