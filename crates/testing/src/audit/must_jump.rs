//! Situations in which a press must jump.

use surefoot_time::{DT, Seconds};

use super::oracle::{CLEAR_DISTANCE, Oracle, TOUCH_DISTANCE, always_jumps, clearance, verdict};
use super::situation::{Situation, gradient};

/// Runs over the toe and the crest of a slope, up or down, or stands on it.
pub(super) fn slope(situation: &mut Situation) -> Oracle {
    let angle = if situation.chance(0.15) { situation.max_slope } else { situation.between(2.0, situation.max_slope) };
    let length = situation.between(0.3, 0.7) * situation.run_speed;
    let rise = length * gradient(angle) * if situation.chance(0.5) { 1.0 } else { -1.0 };
    let beyond = if situation.chance(0.3) { [[2.0 * length, 0.0], [30.0, 0.0]] } else { [[29.0, rise], [30.0, rise]] };
    situation.ground(&[&[[-5.0, 0.0], [0.0, 0.0], [length, rise]], &beyond[..]].concat());
    situation.at = [-situation.width, 0.0];
    let running = if situation.chance(0.7) { 2.0 } else { situation.between(0.2, 0.6) };
    situation.run(1.0, 0.0, running);
    always_jumps()
}

/// Rides a lift that moves in any direction, sometimes along a path and sometimes through another lift.
pub(super) fn lift(situation: &mut Situation) -> Oracle {
    for lift in 0..1 + situation.one_of(2) {
        let top = -f32::from(lift) * situation.between(0.0, 1.0);
        let velocity = [situation.between(-5.0, 5.0) * f32::from(situation.one_of(2)), situation.between(-6.0, 6.0)];
        let motion = if situation.chance(0.5) {
            format!("velocity = {}", situation.pair(velocity))
        } else {
            let stop = situation.pair([velocity[0] / 3.0, top - 0.25 + velocity[1] / 3.0]);
            format!(
                "path = [{stop}]\nspeed = {}\nwait = {}",
                situation.between(1.0, 6.0),
                situation.between(-0.2, 0.2).max(0.0)
            )
        };
        situation.block([-20.0, 20.0], [top - 0.5, top], &format!("kind = \"moving\"\n{motion}"));
    }
    situation.wander(3.0);
    always_jumps()
}

/// Stands on 2 cm or more of a ledge, bare or at the foot of a wall.
pub(super) fn ledge(situation: &mut Situation) -> Oracle {
    let overlap = if situation.chance(0.5) { 0.02 } else { situation.between(0.02, 0.2) };
    let edge = situation.width / 2.0 - overlap;
    situation.block([edge, edge + 2.0], [-1.0, 0.0], "");
    if situation.chance(0.5) {
        situation.block([situation.width / 2.0, edge + 2.0], [0.0, 4.0], "");
        let leaning = situation.between(0.0, 1.0);
        situation.run(1.0, 0.1, leaning);
    }
    situation.at[1] = situation.between(-1.0, 1.0).max(0.0);
    situation.duration = 0.9;
    Box::new(|observed, _| verdict(observed.is_on(0.0) || observed.feet.y < -0.01, observed.feet.y > CLEAR_DISTANCE))
}

/// The oracle for planks that tilt less than any `max_slope` used here. Only contact within `half_length` of the middle
/// counts as standing.
fn on_planks(half_length: f32) -> Oracle {
    Box::new(move |observed, sim| {
        let clearance = clearance(sim);
        // Feet that are falling fast may be very close to a plank without having landed yet.
        let touching = if observed.velocity.y < -2.0 { TOUCH_DISTANCE / 10.0 } else { TOUCH_DISTANCE };
        verdict(clearance < touching && observed.feet.x.abs() < half_length, clearance > CLEAR_DISTANCE)
    })
}

pub(super) fn seesaw(situation: &mut Situation) -> Oracle {
    let (half, mass, limit) =
        (situation.between(2.5, 4.5), situation.between(8.0, 120.0), situation.between(8.0, 28.0));
    situation.block([-half, half], [-0.25, 0.0], &format!("name = \"plank\"\nkind = \"junk\"\nmass = {mass}"));
    situation.table("joint", &format!("body = \"plank\"\nlimits = [{}, {limit}]", -limit));
    situation.at = [situation.between(-0.4, 0.4) * half, situation.between(-1.0, 1.0).max(0.0)];
    situation.wander(0.4 * half);
    on_planks(0.85 * half)
}

pub(super) fn bridge(situation: &mut Situation) -> Oracle {
    let (planks, length, mass) = (6 + situation.one_of(6), situation.between(0.5, 0.9), situation.between(4.0, 15.0));
    let half = f32::from(planks) * length / 2.0;
    for plank in 0..planks {
        let left = f32::from(plank) * length - half;
        situation.block(
            [left + 0.02, left + length - 0.02],
            [-0.15, 0.0],
            &format!("name = \"{plank}\"\nkind = \"junk\"\nmass = {mass}\nchamfer = 0.04"),
        );
        let to = if plank == 0 { String::new() } else { format!("to = \"{}\"", plank - 1) };
        situation.table("joint", &format!("body = \"{plank}\"\nat = {}\n{to}", situation.pair([left, -0.075])));
    }
    situation.table("joint", &format!("body = \"{}\"\nat = {}", planks - 1, situation.pair([half, -0.075])));
    situation.at = [situation.between(-0.4, 0.4) * half, situation.between(-1.0, 1.0).max(0.0)];
    situation.duration = 0.8;
    situation.wander(0.4 * half);
    on_planks(half - 0.1)
}

/// Drops into a V whose faces are both too steep to stand on.
pub(super) fn wedge(situation: &mut Situation) -> Oracle {
    let [left, right] = [(); 2].map(|()| gradient(situation.between(situation.max_slope + 2.0, 86.0)));
    let wedged_height = situation.width / (1.0 / left + 1.0 / right);
    let top = wedged_height + 4.0;
    situation.ground(&[
        [-top / left - 1.0, top],
        [-top / left, top],
        [0.0, 0.0],
        [top / right, top],
        [top / right + 1.0, top],
    ]);
    let start = wedged_height + situation.between(0.0, 2.0);
    situation.at =
        [situation.between(-start / left + situation.width / 2.0, start / right - situation.width / 2.0), start];
    let (heading, at) = (situation.between(-1.0, 1.0), situation.between(0.0, 1.5));
    situation.run(heading, at, 1.0);
    Box::new(move |observed, _| {
        verdict(
            observed.feet.y < wedged_height + 1e-4 || observed.is_supported(),
            observed.feet.y > wedged_height + 0.05,
        )
    })
}

/// Drops onto a heap of loose junk that is still settling, and moves about on it.
pub(super) fn pile(situation: &mut Situation) -> Oracle {
    (situation.warm_up, situation.duration) = (Seconds(1.3), 2.3);
    heap(situation, "", [0.0; 2])
}

/// Drops onto a heap that is still collapsing, in a bin that may be rising, sinking or moving sideways.
pub(super) fn moving_pile(situation: &mut Situation) -> Oracle {
    (situation.warm_up, situation.duration) = (Seconds(0.6), 1.6);
    let velocity = [situation.between(-1.5, 1.5), situation.between(-2.0, 2.0)];
    heap(situation, &format!("kind = \"moving\"\nvelocity = {}", situation.pair(velocity)), velocity)
}

/// Drops onto a heap that floats in a tank, and still bobs. The player cannot swim, so only the junk can allow a jump.
pub(super) fn floating_pile(situation: &mut Situation) -> Oracle {
    (situation.warm_up, situation.duration, situation.moves) = (Seconds(1.3), 2.3, "swim_speed = 0\n");
    let density = situation.between(60.0, 160.0);
    situation.table("zone", &format!("kind = \"water\"\nat = [0, 1.2]\nsize = [8, 2.4]\ndensity = {density}"));
    heap(situation, "", [0.0; 2])
}

fn heap(situation: &mut Situation, bin: &str, velocity: [f32; 2]) -> Oracle {
    let columns = 3 + situation.one_of(2);
    let half = f32::from(columns) * 0.7;
    situation.block([-40.0, 40.0], [-1.0, 0.0], bin);
    situation.block([-half - 1.0, -half], [0.0, 20.0], bin);
    situation.block([half, half + 1.0], [0.0, 20.0], bin);
    for piece in 0..columns * 3 {
        let (x, y) = (
            f32::from(piece % columns) * 1.4 + 0.7 - half + situation.between(-0.05, 0.05),
            f32::from(piece / columns) * 1.35 + 0.7,
        );
        let [width, height] = [situation.between(0.45, 1.1) / 2.0, situation.between(0.4, 0.75) / 2.0];
        let more = format!(
            "kind = \"junk\"\nangle = {}\nchamfer = {}",
            situation.between(0.0, 180.0),
            situation.between(0.04, 0.12)
        );
        situation.block([x - width, x + width], [y - height, y + height], &more);
    }
    situation.at = [situation.between(-half + 0.7, half - 0.7), 7.0];
    situation.wander(1.5);
    Box::new(move |observed, sim| {
        verdict(observed.is_supported_in(velocity.into()) || observed.is_carried(), clearance(sim) > CLEAR_DISTANCE)
    })
}

/// Stands on a stack of junk that a shaking floor throws up by a few millimetres.
pub(super) fn jostled(situation: &mut Situation) -> Oracle {
    let speed = situation.between(0.03, 0.05) * situation.gravity.sqrt();
    let stroke = speed * situation.between(0.03, 0.08);
    situation.block(
        [-5.0, 5.0],
        [-0.5, 0.0],
        &format!("kind = \"moving\"\npath = [[0, {}]]\nspeed = {speed}", stroke - 0.25),
    );
    for _ in 0..1 + situation.one_of(3) {
        let (half, top) = (situation.between(0.7, 1.0), situation.at[1] + situation.between(0.3, 0.8));
        situation.block([-half, half], [situation.at[1], top], "kind = \"junk\"");
        situation.at[1] = top;
    }
    situation.duration = 0.9;
    always_jumps()
}

/// Runs over flush tiles, or over chamfered blocks, fixed or loose, whose tops differ by ±5 cm.
pub(super) fn uneven(situation: &mut Situation) -> Oracle {
    let style = situation.one_of(3);
    situation.duration = (5.0 / situation.run_speed).min(1.2);
    situation.floor(-0.7);
    let mut left = -1.0;
    while left < situation.run_speed * situation.duration + 1.0 {
        let right = if left < 0.0 { 1.0 } else { left + situation.between(0.5, 1.3) };
        let top = if style == 0 || left < 0.0 { 0.0 } else { situation.between(-0.05, 0.05) };
        let chamfer = if style == 0 { 0.0 } else { situation.between(0.03, 0.12) };
        let kind = if style == 2 { "junk" } else { "fixed" };
        situation.block([left, right], [-0.7, top], &format!("kind = \"{kind}\"\nchamfer = {chamfer}"));
        left = right;
    }
    situation.run(1.0, 0.0, 2.0);
    always_jumps()
}

/// Is knocked a few centimetres off a floor, further than the wide sensor reaches.
pub(super) fn bump(situation: &mut Situation) -> Oracle {
    situation.floor(0.0);
    bumped(situation, [0.03, 0.09])
}

/// Is knocked just off a ledge that lies under only one edge of the sole.
pub(super) fn bump_on_edge(situation: &mut Situation) -> Oracle {
    let edge = situation.width * situation.between(0.2, 0.4);
    situation.block([edge, edge + 2.0], [-1.0, 0.0], "");
    bumped(situation, [0.011, 0.018])
}

/// Launches the player to a height between `min` and `max`, as fractions of the body's height. Feet that hang just over
/// the ground look as if they stand on it, so they should jump. Feet that fly past it should not.
fn bumped(situation: &mut Situation, [min, max]: [f32; 2]) -> Oracle {
    let (rise, gravity) = (situation.between(min, max) * situation.height, situation.gravity);
    (situation.velocity, situation.duration) = ([0.0, (2.0 * gravity * rise).sqrt()], 0.5);
    Box::new(move |observed, _| {
        let speed = (observed.velocity.y - gravity * DT / 2.0).abs();
        verdict(observed.is_on(0.0) || speed < 0.45, observed.feet.y > 0.01 && speed > 0.6)
    })
}
