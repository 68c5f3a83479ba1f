//! Keeps a body from being pushed up a slope or over a lip, where a ceiling leaves no room to climb.
//!
//! The solver sees every floor as level, so it would let the body give way. The climb would then be undone after the
//! step, and whatever had pushed the body would sink into it. In a jam, the floor's contact is tilted against the push.

use super::SupportMode;
use super::obstacles::{Barrier, Sweep};
use crate::hull::Hull;
use crate::sense::terrain::FloorContact;
use crate::tolerance::{CONTACT_DISTANCE, MAX_WALL_NORMAL_Y, MIN_SUPPORT_NORMAL_Y};

/// A ceiling jams a body against a slope unless its gradient is this many times the slope's. Lowering it lets the body
/// be squeezed out faster, and raising it stops ceilings that could push the body aside.
const JAM_RATIO: f32 = 2.0;

/// The gradient to give the contact with `floor`, if a body of `mass` is jammed among `barriers`.
pub(super) fn gradient(
    floor: &FloorContact,
    barriers: &[Barrier],
    sweep: Sweep,
    hull: &Hull,
    mass: f32,
) -> Option<f32> {
    let ceilings = |reach: f32| {
        let overhead =
            barriers.iter().filter(|it| it.normal.y < -MAX_WALL_NORMAL_Y && !it.body_type.is_lighter_than(mass));
        overhead.filter(move |it| it.gap_after(sweep.travel, sweep.dt) < reach)
    };
    let is_sunk = |it: &&Barrier| it.has_sunk_in() && it.normal.x.abs() > 0.5;
    if let Some(sunk) = ceilings(hull.step).next().and_then(|_| barriers.iter().find(is_sunk)) {
        return Some(sunk.normal.x.signum());
    }
    // A body that is not braced would slide down a tilted contact, so it gets one only when junk is sinking in.
    if sweep.support_mode != SupportMode::Braced && !barriers.iter().any(Barrier::has_sunk_in) {
        return None;
    }
    let gradient = floor.top.gradient;
    let is_slope = hull.is_slope(floor.top.edge_width) && gradient.abs() > MIN_SUPPORT_NORMAL_Y;
    let closes_in = |it: &Barrier| it.normal.x * gradient.signum() < JAM_RATIO * gradient.abs() * -it.normal.y;
    (is_slope && ceilings(CONTACT_DISTANCE).any(closes_in)).then_some(gradient)
}
