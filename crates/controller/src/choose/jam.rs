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
        let resists = |it: &Barrier| !it.body_type.is_lighter_than(mass) || it.has_sunk_in();
        let overhead = barriers.iter().filter(move |it| it.normal.y < -MAX_WALL_NORMAL_Y && resists(it));
        overhead.filter(move |it| it.gap_after(sweep.travel, sweep.dt) < reach)
    };
    if sweep.support_mode == SupportMode::Braced {
        // A jam at a lip does not show in the floor's gradient, but junk sinks into the body's side.
        let sunk = barriers.iter().find(|it| it.has_sunk_in() && it.normal.x.abs() > 0.5);
        if let Some(sunk) = sunk.filter(|_| ceilings(hull.step).next().is_some()) {
            return Some(sunk.normal.x.signum());
        }
    } else if !barriers.iter().any(Barrier::has_sunk_in) {
        // A body that is not braced slides down a tilted contact, so it gets one only when junk is sinking in.
        return None;
    }
    let gradient = floor.top.gradient;
    let is_slope = hull.is_slope(floor.top.edge_width) && gradient.abs() > MIN_SUPPORT_NORMAL_Y;
    let closes_in = |it: &Barrier| it.normal.x * gradient.signum() < JAM_RATIO * gradient.abs() * -it.normal.y;
    (is_slope && ceilings(CONTACT_DISTANCE).any(closes_in)).then_some(gradient)
}
