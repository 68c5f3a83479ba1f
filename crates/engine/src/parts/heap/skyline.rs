//! Stacks pieces in a region without simulating them, by skyline packing.

use nalgebra::Isometry2;
use rand::RngExt;
use rand_pcg::Pcg32;
use surefoot_physics::{Convex, Point, Span, Vector};

use crate::world::BodyShape;

/// The width of a column, in metres. Raising it leaves wider gaps between pieces.
const COLUMN: f32 = 0.05;

/// The poses that are tried for each piece, of which the lowest wins. With fewer, a heap slumps further when it starts.
const TRIES: usize = 6;
/// The places that are tried for each pose, with the same effect.
const PLACES: usize = 40;

/// Degrees by which a piece may lean from upright or from lying flat. Lowering it makes a heap look like a wall.
const MAX_LEAN: f32 = 24.0;

/// A free interval of heights. It is closed if its floor is above its ceiling.
#[derive(Clone, Copy)]
struct Interval {
    low: f32,
    high: f32,
}

const EMPTY: Interval = Interval { low: f32::MAX, high: f32::MIN };

/// The free space of a region, as one interval for each column.
pub(super) struct Skyline {
    left: f32,
    columns: Vec<Interval>,
}

/// The heights that `shapes` cover in each of `count` columns, from `left`.
fn profile(shapes: &[Convex], left: f32, count: usize) -> Vec<Interval> {
    let mut columns = vec![EMPTY; count];
    for shape in shapes {
        let flipped = shape.flipped();
        for (index, column) in columns.iter_mut().enumerate() {
            let span = Span::around(left + (index as f32 + 0.5) * COLUMN, COLUMN / 2.0);
            if let Some((top, bottom)) = shape.top(span).zip(flipped.top(span)) {
                *column = Interval { low: column.low.min(-bottom.point.y), high: column.high.max(top.point.y) };
            }
        }
    }
    columns
}

/// The left edge of a shape at `pose`, and its profile from there.
fn profile_at(shape: &BodyShape, pose: impl Fn(&Point) -> Point) -> (f32, Vec<Interval>) {
    let shapes = Vec::from_iter(shape.subshapes.iter().map(|corners| Convex::new(corners.iter().map(&pose))));
    let left = shapes.iter().map(|it| it.span().left).fold(f32::MAX, f32::min);
    let right = shapes.iter().map(|it| it.span().right).fold(f32::MIN, f32::max);
    (left, profile(&shapes, left, (((right - left) / COLUMN).ceil() as usize).max(1)))
}

impl Skyline {
    pub fn of(region: &BodyShape, pose: &Isometry2<f32>) -> Self {
        let (left, columns) = profile_at(region, |corner| pose * corner);
        Self { left, columns }
    }

    /// Takes a solid out of the free space. Junk lies on top of it, unless it reaches through the top of the region.
    pub fn exclude(&mut self, solid: &Convex) {
        let index = |x: f32| (((x - self.left) / COLUMN).max(0.0) as usize).min(self.columns.len());
        let (first, end) = (index(solid.span().left), index(solid.span().right + COLUMN));
        let covered = profile(std::slice::from_ref(solid), self.left + first as f32 * COLUMN, end - first);
        for (free, solid) in self.columns[first..end].iter_mut().zip(covered) {
            if solid.high >= free.high {
                free.high = free.high.min(solid.low);
            } else {
                free.low = free.low.max(solid.high);
            }
        }
    }

    /// Lowers a piece on to the skyline. Returns its position and its angle in degrees, or `None` if it did not fit.
    pub fn stack(&mut self, piece: &BodyShape, rng: &mut Pcg32) -> Option<(Point, f32)> {
        let mut best: Option<(Point, f32, usize, Vec<Interval>)> = None;
        for _ in 0..TRIES {
            let angle = 90.0 * rng.random_range(-1..=1i32) as f32 + rng.random_range(-MAX_LEAN..MAX_LEAN);
            let (sin, cos) = libm::sincosf(angle.to_radians());
            let (left, profile) = profile_at(piece, |it| Point::new(it.x * cos - it.y * sin, it.x * sin + it.y * cos));
            let Some(last) = self.columns.len().checked_sub(profile.len()) else { continue };
            let places = (0..PLACES).map(|_| rng.random_range(0..=last as u32) as usize);
            let Some((first, height)) = self.lowest_near(places, last, &profile) else { continue };
            if best.as_ref().is_none_or(|(at, ..)| height < at.y) {
                let at = Point::new(self.left + first as f32 * COLUMN, height) - Vector::x() * left;
                best = Some((at, angle, first, profile));
            }
        }
        let (at, angle, first, profile) = best?;
        self.columns[first..].iter_mut().zip(profile).for_each(|(free, own)| free.low = free.low.max(at.y + own.high));
        Some((at, angle))
    }

    /// The first column and the height of the lowest resting place that is within half a width of one of `places`.
    fn lowest_near(&self, places: impl Iterator<Item = usize>, last: usize, own: &[Interval]) -> Option<(usize, f32)> {
        let rest = |first: usize| {
            let pairs = || self.columns[first..].iter().zip(own);
            let height = pairs().map(|(free, own)| free.low - own.low).fold(f32::MIN, f32::max);
            pairs().all(|(free, own)| height + own.high <= free.high).then_some((first, height))
        };
        let lower = |a: &(usize, f32), b: &(usize, f32)| a.1.total_cmp(&b.1);
        let (first, _) = places.filter_map(rest).min_by(lower)?;
        (first.saturating_sub(own.len() / 2)..=last.min(first + own.len() / 2)).filter_map(rest).min_by(lower)
    }
}
