//! Chooses, for each obstacle, the plane that keeps the body out of it during one step.
//!
//! A solver on its own catches a square foot on the seams of a flush wall, which is known as a ghost collision. Here
//! obstacles are handled in order of time of impact, so that a face hidden behind an earlier one is never hit.

use rapier2d::prelude::RigidBodyHandle;
use smallvec::SmallVec;
use surefoot_physics::{Point, SubshapeId, Vector};

use super::{SupportMode, corners};
use crate::sense::scan::{BodyType, Piece};
use crate::sense::terrain::{FloorContact, Terrain};
use crate::tolerance::{
    ALLOWED_OVERLAP, LINEAR_SLOP, MAX_WALL_NORMAL_Y, MIN_SUPPORT_NORMAL_Y, SEAM_TOLERANCE, SUNK_DEPTH,
};

/// A plane that limits the body's move. The body may come `gap` metres nearer along `normal`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrier {
    pub id: SubshapeId,
    pub body_type: BodyType,
    pub body: Option<RigidBodyHandle>,
    /// The upward speed of the root of the obstacle's support chain, or `None` if the obstacle is unsupported.
    pub root_rise: Option<f32>,
    pub point: Point,
    /// The contact normal, which points from the obstacle to the body.
    pub normal: Vector,
    pub gap: f32,
    pub velocity: Vector,
    /// Whether the planned move runs into the obstacle.
    pub is_hit: bool,
}

impl Barrier {
    /// The barrier that a floor puts in the way of downward motion.
    pub fn under(contact: FloorContact) -> Self {
        let Piece { id, body_type, body, .. } = *contact.piece;
        let (point, normal, velocity) = (contact.top.point, Vector::y(), contact.velocity());
        let root_rise = Some(contact.root_velocity().y);
        Self { id, body_type, body, root_rise, point, normal, gap: -point.y, velocity, is_hit: false }
    }

    pub fn has_sunk_in(&self) -> bool {
        self.body_type.is_dynamic() && self.gap < -SUNK_DEPTH
    }

    pub fn is_supported(&self) -> bool {
        self.root_rise.is_some()
    }

    /// The clearance that is left after the body has moved by `travel` in `dt`.
    pub fn gap_after(&self, travel: Vector, dt: f32) -> f32 {
        self.gap + self.normal.dot(&(travel - self.velocity * dt))
    }
}

/// The move that the body intends to make in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub travel: Vector,
    pub dt: f32,
    pub support_mode: SupportMode,
    /// The part of the rise that is applied after the step, by snapping the feet to the floor.
    pub climb: f32,
    pub corner_nudge: f32,
    /// A body that moves toward a ceiling's corner faster than this is taken to be going under it, and is not nudged.
    pub pass_under_speed: f32,
}

pub(crate) struct Barriers {
    pub all: Vec<Barrier>,
    /// The corner correction: a sideways shift, applied before the step, past a corner or off a sliver of ledge.
    pub nudge: f32,
}

/// How a piece is separated from the body at the start of the move.
struct Separation<'a> {
    piece: &'a Piece,
    /// Each candidate separating axis, with the clearance along it.
    gaps: SmallVec<[(Vector, f32); 16]>,
    clearance: f32,
    point: Point,
    velocity: Vector,
}

impl<'a> Separation<'a> {
    fn new(terrain: &Terrain, piece: &'a Piece, start: Vector) -> Self {
        let mut gaps = SmallVec::new();
        terrain.hull.body.for_each_gap(start, &piece.shape, |normal, gap| gaps.push((normal, gap)));
        let (nearest, clearance) = greatest(gaps.iter().copied()).unwrap_or((Vector::y(), f32::MAX));
        // A ball's spin does not move its outline, so only its centre's velocity counts.
        let point = piece.ball_centre.unwrap_or_else(|| piece.point_facing(terrain.hull, nearest));
        Self { piece, gaps, clearance, point, velocity: piece.motion.at(point) }
    }
}

fn greatest<T>(measured: impl Iterator<Item = (T, f32)>) -> Option<(T, f32)> {
    measured.max_by(|a, b| a.1.total_cmp(&b.1))
}

pub(super) fn barriers(terrain: &Terrain, sweep: Sweep, scan: corners::WiderScan) -> Barriers {
    let mut travel = sweep.travel;
    let mut nudge = 0.0;
    let mut all = Vec::new();
    let mut pending: Vec<Separation> =
        terrain.obstacles().map(|piece| Separation::new(terrain, piece, Vector::zeros())).collect();
    loop {
        let start = Vector::x() * nudge;
        let candidates: Vec<_> =
            pending.iter().map(|separation| find_barrier(terrain, separation, start, travel, sweep.dt)).collect();
        let hits = candidates.iter().enumerate().filter_map(|(index, candidate)| Some((index, (*candidate)?)));
        let first = hits.filter(|(_, barrier)| barrier.is_hit && barrier.is_supported()).min_by(|a, b| {
            let time_of_impact = |barrier: &Barrier| {
                barrier.gap.max(0.0) / (barrier.gap - barrier.gap_after(travel, sweep.dt)).max(1e-9)
            };
            time_of_impact(&a.1).total_cmp(&time_of_impact(&b.1))
        });
        let Some((index, mut barrier)) = first else {
            all.extend(candidates.into_iter().flatten());
            break;
        };
        let separation = pending.swap_remove(index);
        if let Some((normal, gap)) =
            corners::find_correction(terrain, separation.piece, &barrier, start, Sweep { travel, ..sweep }, scan)
        {
            let slip = normal.x * (-gap).max(0.0);
            all.iter_mut().for_each(|earlier: &mut Barrier| earlier.gap += earlier.normal.x * slip);
            nudge += slip;
            pending
                .iter_mut()
                .for_each(|separation| *separation = Separation::new(terrain, separation.piece, Vector::x() * nudge));
            barrier = Barrier { normal, gap: gap.max(0.0), ..barrier };
        } else if let Some((normal, gap)) = face_below_seam(terrain, &separation, &barrier) {
            barrier = Barrier { normal, gap, ..barrier };
        }
        let blocked = (barrier.gap_after(travel, sweep.dt) - barrier.gap.min(0.0)).min(0.0);
        travel -= barrier.normal * blocked;
        all.push(barrier);
    }
    Barriers { all: all.into_iter().map(|barrier| for_solver(barrier, sweep)).collect(), nudge }
}

/// The face of a piece that the move hits or passes, or `None` if the move sweeps past a corner.
fn find_barrier(terrain: &Terrain, separation: &Separation, start: Vector, travel: Vector, dt: f32) -> Option<Barrier> {
    let (body, piece, velocity) = (&terrain.hull.body, separation.piece, separation.velocity);
    let relative = travel - velocity * dt;
    let separating_axes = separation.gaps.iter().filter(|(_, gap)| *gap >= separation.clearance.min(0.0) - LINEAR_SLOP);
    let (best, left_over) = greatest(separating_axes.map(|face| (face, face.1.max(0.0) + face.0.dot(&relative))))?;
    // A move that ends on the face has hit it. A move that only slides along the face has not.
    let is_hit = best.0.dot(&relative) < -LINEAR_SLOP / 100.0 && left_over < LINEAR_SLOP / 4.0;
    if is_hit && let Some(across) = Vector::new(relative.y, -relative.x).try_normalize(1e-9) {
        let clears = |side: Vector| body.gap_along(start, &piece.shape, side) > -LINEAR_SLOP / 10.0;
        if clears(across) || clears(-across) {
            return None;
        }
    }
    Some(Barrier {
        id: piece.id,
        body_type: piece.body_type,
        body: piece.body,
        root_rise: piece.root.map(|root| root.at(separation.point).y),
        point: separation.point,
        normal: best.0,
        gap: best.1,
        velocity,
        is_hit,
    })
}

/// The steep face of a piece, if the sole would otherwise catch on the seam at its top.
fn face_below_seam(terrain: &Terrain, separation: &Separation, barrier: &Barrier) -> Option<(Vector, f32)> {
    let hull = terrain.hull;
    let nearest = greatest(
        separation.gaps.iter().copied().filter(|(normal, _)| (0.0..hull.min_floor_normal_y).contains(&normal.y)),
    );
    nearest.filter(|(_, gap)| barrier.normal.y >= hull.min_floor_normal_y && *gap >= -SEAM_TOLERANCE)
}

/// Restates a barrier for the solver, where a standing body moves horizontally and does its climbing after the step.
fn for_solver(barrier: Barrier, Sweep { travel, support_mode, climb, dt, .. }: Sweep) -> Barrier {
    let Barrier { normal, gap, velocity, .. } = barrier;
    // To a running character a steep face is a wall, not a ramp. Junk overhead may still be lifted.
    let is_wall = support_mode == SupportMode::Standing
        && barrier.is_hit
        && normal.x.abs() > MAX_WALL_NORMAL_Y
        && (normal.y > MIN_SUPPORT_NORMAL_Y || !barrier.body_type.is_dynamic());
    // A body that sinks with its floor would move down into the face if the face were treated as vertical.
    let is_sinking = travel.y - climb < -ALLOWED_OVERLAP;
    if is_wall && !is_sinking && velocity.y.abs() * dt < LINEAR_SLOP {
        let gap = (gap + normal.y * climb * f32::from(gap > LINEAR_SLOP)) / normal.x.abs();
        Barrier { normal: Vector::x() * normal.x.signum(), gap: gap.max(barrier.gap.min(0.0)), ..barrier }
    } else {
        Barrier { gap: gap + (normal.y * climb).max(0.0), ..barrier }
    }
}
