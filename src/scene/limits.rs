//! The ranges that a scene's values must lie in. `docs/scenes.md` lists them.

use std::ops::RangeInclusive;

pub(super) type Bounds = RangeInclusive<f64>;

pub(super) const FILE_BYTES: u64 = 32 << 20;
pub(super) const BODIES: usize = 50_000;
pub(super) const CREATURES: usize = 200;
pub(super) const POLYGON_POINTS: usize = 1_000;
pub(super) const INPUTS: usize = 1_000_000;

pub(crate) const TIME: Bounds = 0.0..=86_400.0;
pub(super) const PLACE: Bounds = -100_000.0..=100_000.0;
pub(super) const SIZE: Bounds = 0.001..=100_000.0;
pub(super) const SPEED: Bounds = -400.0..=400.0;
pub(super) const MASS: Bounds = 0.001..=10_000_000.0;
pub(super) const ANGLE: Bounds = -36_000.0..=36_000.0;
pub(super) const GRAVITY: Bounds = 0.0..=1_000.0;
pub(super) const ANY: Bounds = -1e12..=1e12;
