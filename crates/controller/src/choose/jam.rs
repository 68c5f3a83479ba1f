//! Keeps junk from sinking into a body that cannot give way as the solver thinks it does.
//!
//! The solver sees every floor as level, so it would push the body up a slope where a ceiling leaves no room. It would
//! also fling the body aside faster than the envelope allows. Either move is undone after the step, and whatever had
//! pushed the body would sink into it. In a jam, the solver gets the floor's real slope and a locked axis.

use surefoot_physics::{SubshapeId, Vector};

use super::Plan;
use super::obstacles::{Barrier, Sweep};
use crate::hull::Hull;
use crate::sense::terrain::FloorContact;
use crate::tolerance::{ALLOWED_OVERLAP, CONTACT_DISTANCE, MAX_WALL_NORMAL_Y, MIN_SUPPORT_NORMAL_Y, UNYIELDING_DEPTH};

/// A ceiling jams a body against a slope unless its gradient is this many times the slope's. Lowering it lets the body
/// be squeezed out faster, and raising it stops ceilings that could push the body aside.
const JAM_RATIO: f32 = 2.0;

/// In either kind of jam one axis is locked, so that the body cannot slide down the slope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Jam {
    /// A ceiling is closing on a braced body, which stands on this slope.
    Foreseen(SubshapeId),
    /// A ceiling has stopped a climb, or the envelope has kept a blow from flinging the body, and junk still presses the
    /// body that way. The sideways axis is locked until that junk is out.
    Pinned,
}

impl Jam {
    /// The jam of a braced body, if a ceiling is closing on the slope at `floor`. Light junk counts, because something
    /// heavier may be behind it.
    pub fn foreseen(floor: FloorContact, barriers: &[Barrier], sweep: Sweep, hull: &Hull) -> Option<Self> {
        let gradient = floor.top.gradient;
        let closes_in = |it: &Barrier| {
            it.normal.y < -MAX_WALL_NORMAL_Y
                && it.gap_after(sweep.travel, sweep.dt) < CONTACT_DISTANCE
                && it.normal.x * gradient.signum() < JAM_RATIO * gradient.abs() * -it.normal.y
        };
        let is_slope = hull.is_slope(floor.top.edge_width) && gradient.abs() > MIN_SUPPORT_NORMAL_Y;
        (is_slope && barriers.iter().any(closes_in)).then_some(Self::Foreseen(floor.piece.id))
    }

    /// The normal and the slack for the solver's contact with `floor`, if the body is jammed against it.
    pub fn contact(self, floor: FloorContact, velocity: Vector, dt: f32) -> Option<(Vector, f32)> {
        let normal = Vector::new(-floor.top.gradient, 1.0).normalize();
        // A braced body needs room for its own move, but a pinned one makes none.
        let approach = -normal.dot(&(velocity - floor.piece.motion.at(floor.top.point))) * dt;
        match self {
            Self::Foreseen(slope) => (slope == floor.piece.id).then_some((normal, approach.max(0.0))),
            Self::Pinned => (floor.height() > -CONTACT_DISTANCE).then_some((normal, 0.0)),
        }
    }
}

/// The side toward which junk from above has struck a standing body, if the solver moved the body aside by `solved` and
/// the envelope allowed only `travel`. Unless the body is then pinned, the solver lets that junk sink through it.
pub(crate) fn pinned_by_blow(plan: &Plan, solved: Vector, travel: Vector) -> Option<f32> {
    let refused = solved.x - travel.x;
    let strikes = |it: &Barrier| {
        it.body_type.is_dynamic()
            && it.normal.y < -MAX_WALL_NORMAL_Y
            && it.normal.x * refused > 0.0
            && it.gap_after(travel, plan.dt) < -UNYIELDING_DEPTH
    };
    (plan.is_standing() && refused.abs() > ALLOWED_OVERLAP && plan.barriers.iter().any(strikes))
        .then(|| refused.signum())
}

/// Whether junk that does not give way is still pressing the body toward `side`, or has sunk in from above. A character
/// may `run` out from under that, so it is never trapped.
pub(super) fn stays_pinned(side: f32, run: f32, barriers: &[Barrier]) -> bool {
    let bears_down = |it: &Barrier| it.has_sunk_in() && it.normal.y < -MAX_WALL_NORMAL_Y && run * side >= 0.0;
    let presses = |it: &Barrier| it.gap < -UNYIELDING_DEPTH && it.normal.x * side > MIN_SUPPORT_NORMAL_Y;
    barriers.iter().any(|it| it.body_type.is_dynamic() && (presses(it) || bears_down(it)))
}
