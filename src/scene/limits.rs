//! The ranges that a scene's values must lie in. `docs/scenes.md` lists them.

use std::ops::RangeInclusive;

pub(super) type Bounds = RangeInclusive<f64>;

pub(super) const FILE_BYTES: u64 = 16 << 20;
/// Keys, list items, brackets and lines, each of which costs the parser some hundred bytes.
pub(super) const FILE_PARTS: usize = 2_000_000;
pub(super) const NESTING: usize = 80;
pub(super) const BODIES: usize = 50_000;
/// Loose bodies that start in one spot. Every pair of them is a contact.
pub(super) const COINCIDENT_JUNK: usize = 100;
pub(super) const CREATURES: usize = 200;
pub(super) const POLYGON_POINTS: usize = 1_000;
pub(super) const INPUTS: usize = 1_000_000;
pub(super) const EXPECTATIONS: usize = 10_000;
/// Values in each list of a matrix.
pub(crate) const VARIANTS: usize = 1_000;
/// In all of a Tiled map's layers together.
pub(super) const MAP_CELLS: usize = 16_000_000;
/// In the tilesets of one file. The `tiled` crate makes room for each, used or not.
pub(super) const MAP_TILES: u64 = 1_000_000;

pub(crate) const TIME: Bounds = 0.0..=86_400.0;
pub(super) const DURATION: Bounds = 0.001..=86_400.0;
/// A press may outlast any run.
pub(super) const HOLD: Bounds = 0.0..=1e9;
pub(super) const SEED: Bounds = 0.0..=i64::MAX as f64;
pub(super) const COUNT: Bounds = 0.0..=1e12;
pub(super) const PLACE: Bounds = -100_000.0..=100_000.0;
pub(super) const SIZE: Bounds = 0.001..=100_000.0;
pub(super) const CHAMFER: Bounds = 0.0..=100_000.0;
pub(super) const SPEED: Bounds = -400.0..=400.0;
pub(super) const PATH_SPEED: Bounds = 0.01..=400.0;
pub(super) const SPIN: Bounds = -3_600.0..=3_600.0;
pub(super) const FRICTION: Bounds = 0.0..=100.0;
pub(super) const MASS: Bounds = 0.001..=10_000_000.0;
pub(super) const ANGLE: Bounds = -36_000.0..=36_000.0;
pub(super) const HINGE_ANGLE: Bounds = -180.0..=180.0;
pub(super) const GRAVITY: Bounds = 0.0..=1_000.0;
pub(super) const ANY: Bounds = -1e12..=1e12;
