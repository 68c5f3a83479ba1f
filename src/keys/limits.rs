//! The limits of a file, and the ranges that several keys share. `docs/scenes.md` lists the former.

use super::Bounds;

pub(crate) const FILE_BYTES: u64 = 16 << 20;
/// Keys, list items, brackets and lines, each of which costs the parser some hundred bytes.
pub(crate) const FILE_PARTS: usize = 2_000_000;
pub(crate) const NESTING: usize = 80;
/// Likewise joints, zones and signs.
pub(crate) const BODIES: usize = 50_000;
/// In a polygon, a path or a route.
pub(crate) const POINTS: usize = 1_000;
/// Values in each list of a matrix.
pub(crate) const VARIANTS: usize = 1_000;

pub(crate) const MAP_BYTES: u64 = 64 << 20;
/// In all of a Tiled map's layers together.
pub(crate) const MAP_CELLS: usize = 16_000_000;

pub(crate) const MUSIC_BYTES: u64 = 512 << 20;
pub(crate) const IMAGE_BYTES: u64 = 64 << 20;
/// The largest texture that most graphics cards take.
pub(crate) const IMAGE_SIDE: u32 = 16_384;
pub(crate) const IMAGE_PIXELS: u32 = 1 << 25;

pub(crate) const TIME: Bounds = 0.0..=86_400.0;
pub(crate) const DURATION: Bounds = 0.001..=86_400.0;
pub(crate) const SEED: Bounds = 0.0..=i64::MAX as f64;
pub(crate) const PLACE: Bounds = -100_000.0..=100_000.0;
pub(crate) const SIZE: Bounds = 0.001..=100_000.0;
pub(crate) const SPEED: Bounds = -400.0..=400.0;
pub(crate) const ANGLE: Bounds = -36_000.0..=36_000.0;
