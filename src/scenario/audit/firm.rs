//! Situations in which a press must jump.

use super::draft::{Draft, gradient};
use super::sight::{CLEAR, Truth, always, clearance, either};
use crate::time::Seconds;

/// Closer than this is touching.
const TOUCHING: f32 = 0.003;

/// Runs over the toe and the crest of a slope, up or down, or stands on it.
pub(super) fn slope(draft: &mut Draft) -> Truth {
    let angle = if draft.chance(0.15) { draft.max_slope } else { draft.between(2.0, draft.max_slope) };
    let length = draft.between(0.3, 0.7) * draft.run_speed;
    let rise = length * gradient(angle) * if draft.chance(0.5) { 1.0 } else { -1.0 };
    let beyond = if draft.chance(0.3) { [[2.0 * length, 0.0], [30.0, 0.0]] } else { [[29.0, rise], [30.0, rise]] };
    draft.ground(&[&[[-5.0, 0.0], [0.0, 0.0], [length, rise]], &beyond[..]].concat());
    draft.at = [-draft.width, 0.0];
    let running = if draft.chance(0.7) { 2.0 } else { draft.between(0.2, 0.6) };
    draft.run(1.0, 0.0, running);
    always()
}

/// Rides a lift that goes any way, sometimes on a path, sometimes through another lift.
pub(super) fn lift(draft: &mut Draft) -> Truth {
    for lift in 0..1 + draft.one_of(2) {
        let top = -f32::from(lift) * draft.between(0.0, 1.0);
        let velocity = [draft.between(-5.0, 5.0) * f32::from(draft.one_of(2)), draft.between(-6.0, 6.0)];
        let motion = if draft.chance(0.5) {
            format!("velocity = {}", draft.pair(velocity))
        } else {
            let stop = draft.pair([velocity[0] / 3.0, top - 0.25 + velocity[1] / 3.0]);
            format!(
                "path = [{stop}]\nspeed = {}\nwait = {}",
                draft.between(1.0, 6.0),
                draft.between(-0.2, 0.2).max(0.0)
            )
        };
        draft.block([-20.0, 20.0], [top - 0.5, top], &format!("kind = \"moving\"\n{motion}"));
    }
    draft.wander(3.0);
    always()
}

/// Stands on 2 cm or more of a ledge, bare or at the foot of a wall.
pub(super) fn ledge(draft: &mut Draft) -> Truth {
    let overlap = if draft.chance(0.5) { 0.02 } else { draft.between(0.02, 0.2) };
    let edge = draft.width / 2.0 - overlap;
    draft.block([edge, edge + 2.0], [-1.0, 0.0], "");
    if draft.chance(0.5) {
        draft.block([draft.width / 2.0, edge + 2.0], [0.0, 4.0], "");
        let leaning = draft.between(0.0, 1.0);
        draft.run(1.0, 0.1, leaning);
    }
    draft.at[1] = draft.between(-1.0, 1.0).max(0.0);
    draft.duration = 0.9;
    Box::new(|sight, _| either(sight.is_on(0.0) || sight.feet.y < -0.01, sight.feet.y > CLEAR))
}

/// On planks within `half_length` of the middle, which tilt less than any `max_slope` used here.
fn on_planks(half_length: f32) -> Truth {
    Box::new(move |sight, sim| {
        let clearance = clearance(sim);
        either(clearance < TOUCHING && sight.feet.x.abs() < half_length, clearance > CLEAR)
    })
}

pub(super) fn seesaw(draft: &mut Draft) -> Truth {
    let (half, mass, limit) = (draft.between(2.5, 4.5), draft.between(8.0, 120.0), draft.between(8.0, 28.0));
    draft.block([-half, half], [-0.25, 0.0], &format!("name = \"plank\"\nkind = \"junk\"\nmass = {mass}"));
    draft.table("joint", &format!("body = \"plank\"\nlimits = [{}, {limit}]", -limit));
    draft.at = [draft.between(-0.4, 0.4) * half, draft.between(-1.0, 1.0).max(0.0)];
    draft.wander(0.4 * half);
    on_planks(0.85 * half)
}

pub(super) fn bridge(draft: &mut Draft) -> Truth {
    let (planks, length, mass) = (6 + draft.one_of(6), draft.between(0.5, 0.9), draft.between(4.0, 15.0));
    let half = f32::from(planks) * length / 2.0;
    for plank in 0..planks {
        let left = f32::from(plank) * length - half;
        draft.block(
            [left + 0.02, left + length - 0.02],
            [-0.15, 0.0],
            &format!("name = \"{plank}\"\nkind = \"junk\"\nmass = {mass}\nchamfer = 0.04"),
        );
        let to = if plank == 0 { String::new() } else { format!("to = \"{}\"", plank - 1) };
        draft.table("joint", &format!("body = \"{plank}\"\nat = {}\n{to}", draft.pair([left, -0.075])));
    }
    draft.table("joint", &format!("body = \"{}\"\nat = {}", planks - 1, draft.pair([half, -0.075])));
    draft.at = [draft.between(-0.4, 0.4) * half, draft.between(-1.0, 1.0).max(0.0)];
    draft.duration = 0.8;
    draft.wander(0.4 * half);
    on_planks(half - 0.1)
}

/// Drops into a V whose faces are both too steep to stand on.
pub(super) fn wedge(draft: &mut Draft) -> Truth {
    let [left, right] = [(); 2].map(|()| gradient(draft.between(draft.max_slope + 2.0, 86.0)));
    let lodged = draft.width / (1.0 / left + 1.0 / right);
    let top = lodged + 4.0;
    draft.ground(&[
        [-top / left - 1.0, top],
        [-top / left, top],
        [0.0, 0.0],
        [top / right, top],
        [top / right + 1.0, top],
    ]);
    let start = lodged + draft.between(0.0, 2.0);
    draft.at = [draft.between(-start / left + draft.width / 2.0, start / right - draft.width / 2.0), start];
    let (heading, at) = (draft.between(-1.0, 1.0), draft.between(0.0, 1.5));
    draft.run(heading, at, 1.0);
    Box::new(move |sight, _| either(sight.feet.y < lodged + 1e-4 || sight.is_borne(), sight.feet.y > lodged + 0.05))
}

/// Drops onto a heap of loose junk that is still settling, and moves about on it.
pub(super) fn pile(draft: &mut Draft) -> Truth {
    let columns = 3 + draft.one_of(2);
    let half = f32::from(columns) * 0.7;
    draft.floor(0.0);
    draft.block([-half - 1.0, -half], [0.0, 20.0], "");
    draft.block([half, half + 1.0], [0.0, 20.0], "");
    for piece in 0..columns * 3 {
        let (x, y) = (
            f32::from(piece % columns) * 1.4 + 0.7 - half + draft.between(-0.05, 0.05),
            f32::from(piece / columns) * 1.35 + 0.7,
        );
        let [width, height] = [draft.between(0.45, 1.1) / 2.0, draft.between(0.4, 0.75) / 2.0];
        let more =
            format!("kind = \"junk\"\nangle = {}\nchamfer = {}", draft.between(0.0, 180.0), draft.between(0.04, 0.12));
        draft.block([x - width, x + width], [y - height, y + height], &more);
    }
    draft.at = [draft.between(-half + 0.7, half - 0.7), 7.0];
    (draft.warm_up, draft.duration) = (Seconds(1.3), 2.3);
    draft.wander(1.5);
    Box::new(|sight, sim| either(sight.is_borne(), clearance(sim) > CLEAR))
}

/// Stands on a stack of junk that a shaking floor throws up by a few millimetres.
pub(super) fn jostled(draft: &mut Draft) -> Truth {
    let speed = draft.between(0.03, 0.05) * draft.gravity.sqrt();
    let stroke = speed * draft.between(0.03, 0.08);
    draft.block(
        [-5.0, 5.0],
        [-0.5, 0.0],
        &format!("kind = \"moving\"\npath = [[0, {}]]\nspeed = {speed}", stroke - 0.25),
    );
    for _ in 0..1 + draft.one_of(3) {
        let (half, top) = (draft.between(0.7, 1.0), draft.at[1] + draft.between(0.3, 0.8));
        draft.block([-half, half], [draft.at[1], top], "kind = \"junk\"");
        draft.at[1] = top;
    }
    draft.duration = 0.9;
    always()
}

/// Runs over flush tiles, or over chamfered blocks, fixed or loose, whose tops differ by ±5 cm.
pub(super) fn uneven(draft: &mut Draft) -> Truth {
    let style = draft.one_of(3);
    draft.duration = (5.0 / draft.run_speed).min(1.2);
    draft.floor(-0.7);
    let mut left = -1.0;
    while left < draft.run_speed * draft.duration + 1.0 {
        let right = if left < 0.0 { 1.0 } else { left + draft.between(0.5, 1.3) };
        let top = if style == 0 || left < 0.0 { 0.0 } else { draft.between(-0.05, 0.05) };
        let chamfer = if style == 0 { 0.0 } else { draft.between(0.03, 0.12) };
        let kind = if style == 2 { "junk" } else { "fixed" };
        draft.block([left, right], [-0.7, top], &format!("kind = \"{kind}\"\nchamfer = {chamfer}"));
        left = right;
    }
    draft.run(1.0, 0.0, 2.0);
    always()
}
