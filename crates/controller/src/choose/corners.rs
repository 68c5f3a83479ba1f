//! Corner correction: nudges an airborne body sideways past a corner that it only clips.

use surefoot_physics::Vector;

use super::SupportMode;
use super::obstacles::{Barrier, Sweep};
use crate::sense::scan::Piece;
use crate::sense::terrain::Terrain;
use crate::tolerance::{LINEAR_SLOP, MAX_WALL_NORMAL_Y, MIN_FOOTHOLD, NEAR_DISTANCE};

/// Returns every solid piece within the given metres of the body, including pieces beyond the terrain's own scan.
pub(super) type WiderScan<'a> = &'a dyn Fn(f32) -> Vec<Piece>;

/// Whether moving the feet to `beside` would press junk that is in the air, such as a carried load, into a wall.
fn pins_junk(terrain: &Terrain, beside: Vector, side: Vector, scan: WiderScan) -> bool {
    let is_in_the_way = |junk: &&Piece| !junk.is_supported() && !terrain.fits(beside, std::iter::once(*junk));
    terrain.obstacles().filter(is_in_the_way).any(|junk| {
        let shove = (-terrain.hull.body.gap_along(beside, &junk.shape, -side)).min(beside.norm());
        let reach = junk.shape.points().iter().map(|corner| corner.coords.norm()).fold(0.0, f32::max);
        scan(reach + shove).iter().filter(|wall| !wall.body_type.is_dynamic() && !wall.is_one_way()).any(|wall| {
            let depth = |shift: f32| junk.shape.overlap(side * shift, &wall.shape).unwrap_or(0.0);
            depth(shove) > depth(0.0) + MIN_FOOTHOLD + LINEAR_SLOP
        })
    })
}

/// The normal and gap of the side of `piece`, if the body only clips the piece's top or underside and can slip past.
pub fn find_correction(
    terrain: &Terrain,
    piece: &Piece,
    barrier: &Barrier,
    start: Vector,
    sweep: Sweep,
    scan: WiderScan,
) -> Option<(Vector, f32)> {
    let hull = terrain.hull;
    if sweep.support_mode == SupportMode::Standing || barrier.normal.y.abs() <= MAX_WALL_NORMAL_Y {
        return None;
    }
    let sides = [Vector::x(), -Vector::x()].map(|side| (side, hull.body.gap_along(start, &piece.shape, side)));
    let (side, gap) = if sides[0].1 > sides[1].1 { sides[0] } else { sides[1] };
    let is_ceiling = barrier.normal.y < 0.0;
    let max_nudge = if is_ceiling { sweep.corner_nudge.max(MIN_FOOTHOLD) } else { MIN_FOOTHOLD };
    let others = || terrain.obstacles().filter(|other| other.is_supported() && other.id != piece.id);
    let beside = start + side * (-gap).max(0.0);
    let beyond = beside + Vector::y() * (sweep.travel.y + hull.chamfer);
    let means_to_go_under = || {
        -side.x * sweep.travel.x > sweep.pass_under_speed * sweep.dt && terrain.fits(start - side * max_nudge, others())
    };
    // Below a sliver of ledge, the wall continues straight down. Below one part of a steep face, the next part juts
    // out.
    let below = beside + side * MIN_FOOTHOLD - Vector::y() * NEAR_DISTANCE;
    let is_sheer = || barrier.normal.y >= hull.min_floor_normal_y || terrain.fits(below, others());
    let is_open = if is_ceiling { terrain.fits(beyond, others()) && !means_to_go_under() } else { is_sheer() };
    let has_room = || terrain.fits(beside, others()) && !pins_junk(terrain, beside, side, scan);
    (gap >= -max_nudge - LINEAR_SLOP && is_open && has_room()).then_some((side, gap))
}
