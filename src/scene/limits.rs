//! The ranges that a scene's values must lie in. `docs/scenes.md` lists them.

use std::ops::RangeInclusive;

pub(crate) type Bounds = RangeInclusive<f64>;

pub(crate) const FILE_BYTES: u64 = 16 << 20;
/// Keys, list items, brackets and lines, each of which costs the parser some hundred bytes.
pub(crate) const FILE_PARTS: usize = 2_000_000;
pub(crate) const NESTING: usize = 80;
pub(crate) const BODIES: usize = 50_000;
/// Loose bodies that start in one spot. Every pair of them is a contact.
pub(crate) const COINCIDENT_JUNK: usize = 100;
pub(crate) const CREATURES: usize = 200;
pub(crate) const POLYGON_POINTS: usize = 1_000;
pub(crate) const INPUTS: usize = 1_000_000;
pub(crate) const EXPECTATIONS: usize = 10_000;
/// Values in each list of a matrix.
pub(crate) const VARIANTS: usize = 1_000;
/// In all of a Tiled map's layers together.
pub(crate) const MAP_CELLS: usize = 16_000_000;
/// In the tilesets of one file. The `tiled` crate makes room for each, used or not.
pub(crate) const MAP_TILES: u64 = 1_000_000;

pub(crate) const TIME: Bounds = 0.0..=86_400.0;
pub(crate) const DURATION: Bounds = 0.001..=86_400.0;
/// A press may outlast any run.
pub(crate) const HOLD: Bounds = 0.0..=1e9;
pub(crate) const SEED: Bounds = 0.0..=i64::MAX as f64;
pub(crate) const COUNT: Bounds = 0.0..=1e12;
pub(crate) const PLACE: Bounds = -100_000.0..=100_000.0;
pub(crate) const SIZE: Bounds = 0.001..=100_000.0;
pub(crate) const CHAMFER: Bounds = 0.0..=100_000.0;
pub(crate) const SPEED: Bounds = -400.0..=400.0;
pub(crate) const PATH_SPEED: Bounds = 0.01..=400.0;
pub(crate) const SPIN: Bounds = -3_600.0..=3_600.0;
pub(crate) const FRICTION: Bounds = 0.0..=100.0;
pub(crate) const MASS: Bounds = 0.001..=10_000_000.0;
pub(crate) const ANGLE: Bounds = -36_000.0..=36_000.0;
pub(crate) const HINGE_ANGLE: Bounds = -180.0..=180.0;
pub(crate) const GRAVITY: Bounds = 0.0..=1_000.0;
pub(crate) const ANY: Bounds = -1e12..=1e12;
