//! Step help: a run goes over lips, and a jump slips round corners.

use super::{Move, Senses, Wish};
use crate::character::Tuning;
use crate::character::hull::{FOOTHOLD, Hull, SLOP};
use crate::character::obstacles::{Barrier, LEANING, Sweep};
use crate::character::survey::Piece;
use crate::character::terrain::Terrain;
use crate::physics::Vector;

macro_rules! keys {
    ($($gathered:tt)*) => { gather_tuning! { $($gathered)* "Step help" {
        /// Lips up to this are run over, up or down.
        /// 0 turns the help off, but for seams under 5 mm.
        step_height: f32 = 0.15, within(0.0..=5.0).unit("m").slider(0.0..=0.6);
        /// A jump slips round a ceiling's corner by this.
        /// 0 turns it off.
        corner_nudge: f32 = 0.2, within(0.0..=5.0).unit("m").slider(0.0..=0.6);
    }}};
}
pub(crate) use keys;

/// Lips this low are seams, and are crossed even with the step help off.
const SEAM_HEIGHT: f32 = 0.004;
/// How far down to look to tell a wall from a steep face.
const WALL_PROBE: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StepHelp;

impl Move for StepHelp {
    fn wish(&mut self, senses: &Senses) -> Wish {
        Wish { corner_nudge: Some(senses.tuning.corner_nudge), ..Wish::default() }
    }
}

pub fn highest_lip(tuning: &Tuning) -> f32 {
    tuning.step_height.max(SEAM_HEIGHT) + SLOP
}

/// How far the feet may be set down after one step, in a run at `speed` over the ground.
pub fn reach_down(hull: &Hull, speed: f32, dt: f32) -> f32 {
    hull.step.max(0.02) + speed.abs() * dt * hull.steepest
}

/// The side of `piece`, if the body only clips its top or underside and can slip past.
pub fn way_round(
    terrain: &Terrain,
    piece: &Piece,
    barrier: &Barrier,
    start: Vector,
    sweep: Sweep,
) -> Option<(Vector, f32)> {
    let hull = terrain.hull;
    if sweep.standing || barrier.normal.y.abs() <= LEANING {
        return None;
    }
    let sides = [Vector::x(), -Vector::x()].map(|side| (side, hull.body.gap_along(start, &piece.shape, side)));
    let (side, gap) = if sides[0].1 > sides[1].1 { sides[0] } else { sides[1] };
    let is_ceiling = barrier.normal.y < 0.0;
    let most = if is_ceiling { sweep.corner_nudge.max(FOOTHOLD) } else { FOOTHOLD };
    let others = || terrain.obstacles().filter(|other| other.is_supported() && other.id != piece.id);
    let beside = start + side * (-gap).max(0.0);
    let beyond = beside + Vector::y() * (sweep.travel.y + hull.chamfer);
    let means_to_go_under =
        || -side.x * sweep.travel.x > sweep.purposeful_speed * sweep.dt && terrain.fits(start - side * most, others());
    // Under a sliver the wall goes on straight down. Under one part of a steep face, the next juts out.
    let below = beside + side * FOOTHOLD - Vector::y() * WALL_PROBE;
    let is_sheer = || barrier.normal.y >= hull.walkable_rise || terrain.fits(below, others());
    let is_open = if is_ceiling { terrain.fits(beyond, others()) && !means_to_go_under() } else { is_sheer() };
    (gap >= -most - SLOP && is_open && terrain.fits(beside, others())).then_some((side, gap))
}
