//! Situations in which a press must not jump, though something suggests that it could.

use super::draft::{Draft, gradient};
use super::sight::{CLEAR, Truth, either};
use crate::level::BodyKind;
use crate::time::DT;

/// Further than this above a floor, a jump is still in the air.
const OFF: f32 = 0.01;

/// The widest lip that is still part of a wall.
const WIDEST_LIP: f32 = 0.016;

fn jump(draft: &mut Draft) {
    let (at, length) = (draft.between(0.05, 0.15), if draft.chance(0.6) { 1.0 } else { draft.between(0.0, 0.3) });
    draft.hold("jump", at, length);
}

fn above_the_floor() -> Truth {
    Box::new(|sight, _| either(sight.is_on(0.0), sight.feet.y > OFF))
}

pub(super) fn apex(draft: &mut Draft) -> Truth {
    draft.floor(0.0);
    jump(draft);
    draft.wander(5.0);
    above_the_floor()
}

/// Jumps up the side of a ledge and swings in over its corner while still rising.
pub(super) fn edge(draft: &mut Draft) -> Truth {
    let top = draft.between(0.2, 0.7) * draft.jump_height;
    draft.floor(0.0);
    draft.block([draft.width / 2.0, 30.0], [0.0, top], "");
    draft.hold("jump", 0.1, 1.0);
    draft.run(1.0, 0.0, 2.0);
    Box::new(move |sight, _| {
        either(sight.is_on(0.0) || sight.is_on(top), sight.feet.y > OFF && (sight.feet.y - top).abs() > OFF)
    })
}

/// Jumps or falls along a wall of tiles or stacked junk with lips up to 1.6 cm, leaning on it.
pub(super) fn wall(draft: &mut Draft) -> Truth {
    let (style, face) = (draft.one_of(4), draft.width / 2.0 + 0.1);
    let is_loose = style == 3;
    let lips = [0.0, WIDEST_LIP, WIDEST_LIP, 0.012][usize::from(style)];
    let top = draft.jump_height + draft.height + 1.0;
    draft.floor(0.0);
    draft.block([face + 1.0, face + 2.0], [0.0, 10.0], "");
    let mut bottom = 0.0;
    while bottom < top {
        let height = draft.between(if is_loose { 0.7 } else { 0.2 }, 1.2);
        let lip = if draft.chance(0.5) { lips } else { draft.between(-lips, lips).max(0.0) };
        let chamfer = if style >= 2 { draft.between(0.03, 0.12) } else { 0.0 };
        let kind = if is_loose { "junk" } else { "fixed" };
        draft.block(
            [face - lip, face + 1.0],
            [bottom, bottom + height],
            &format!("kind = \"{kind}\"\nchamfer = {chamfer}"),
        );
        bottom += height;
    }
    if draft.chance(0.6) {
        jump(draft);
    } else {
        draft.at[1] = draft.between(0.5, draft.jump_height);
    }
    draft.run(1.0, 0.0, 2.0);
    let side = draft.side;
    Box::new(move |sight, sim| {
        let stack = sim.level.bodies().filter(|body| body.def.kind == BodyKind::Junk);
        let faces: Vec<f32> = stack
            .map(|body| {
                body.def.figure.outline.iter().map(|corner| side * (body.pose() * corner).x).fold(f32::MAX, f32::min)
            })
            .collect();
        // Loose junk can slide out of line, and then there is a real ledge.
        let is_sheer = faces.windows(2).all(|pair| pair[1] - pair[0] <= WIDEST_LIP);
        either(sight.is_on(0.0), sight.feet.y > CLEAR && is_sheer)
    })
}

/// Slides down a face steeper than `max_slope`, or jumps at it, pushing uphill.
pub(super) fn steep(draft: &mut Draft) -> Truth {
    let over = if draft.chance(0.3) { 1.0 } else { draft.between(1.0, 88.0 - draft.max_slope) };
    let gradient = gradient(draft.max_slope + over);
    draft.ground(&[[-30.0, 0.0], [0.0, 0.0], [8.0 / gradient, 8.0], [30.0, 8.0]]);
    if draft.chance(0.5) {
        let height = draft.between(1.0, 7.0);
        draft.at = [height / gradient - draft.width / 2.0, height];
    } else {
        draft.at = [-draft.width / 2.0 - draft.between(0.0, 1.5), 0.0];
        jump(draft);
    }
    let at = draft.between(-1.0, 0.5).max(0.0);
    draft.run(1.0, at, 2.0);
    Box::new(|sight, _| either(sight.is_on(0.0), sight.feet.y > CLEAR))
}

/// Jumps into a ceiling, whole or tiled, which stops the rise dead.
pub(super) fn ceiling(draft: &mut Draft) -> Truth {
    let headroom =
        if draft.chance(0.3) { draft.between(0.04, 0.2) } else { draft.between(0.2, 0.9 * draft.jump_height) };
    let (low, tiles) = (draft.height + headroom, 1 + 11 * draft.one_of(2));
    for tile in 0..tiles {
        let edge = |index: u8| 12.0 * f32::from(index) / f32::from(tiles) - 6.0;
        draft.block([edge(tile), edge(tile + 1)], [low, low + 1.0], "");
    }
    draft.floor(0.0);
    jump(draft);
    draft.wander(4.0);
    draft.duration = 0.8;
    above_the_floor()
}

/// Stands on junk that is falling, or has been thrown, high above the floor.
pub(super) fn falling_junk(draft: &mut Draft) -> Truth {
    draft.floor(-60.0);
    let shelf_goes = if draft.chance(0.4) { draft.between(0.1, 0.3) } else { 0.0 };
    if shelf_goes == 0.0 {
        draft.velocity = [draft.between(-1.0, 1.0), draft.between(-6.0, 12.0).max(0.0)];
    }
    let mut top = 0.0;
    for _ in 0..1 + draft.one_of(3) {
        let (half, bottom) = (draft.between(0.7, 1.5), top - draft.between(0.3, 0.9));
        let more = format!(
            "kind = \"junk\"\nvelocity = {}\nmass = {}",
            draft.pair(draft.velocity),
            draft.between(10.0, 200.0)
        );
        draft.block([-half, half], [bottom, top], &more);
        top = bottom;
    }
    if shelf_goes > 0.0 {
        draft.block([-3.0, 3.0], [top - 1.0, top], &format!("remove_at = {shelf_goes}"));
    }
    draft.duration = 0.9;
    Box::new(move |sight, sim| {
        let is_shelved = sim.level.bodies().filter(|body| body.def.kind == BodyKind::Fixed).count() > 1;
        either(is_shelved && sight.time < shelf_goes - DT, !is_shelved)
    })
}

/// The floor vanishes, with coyote time on. Sometimes the window is used up by a first jump.
pub(super) fn coyote(draft: &mut Draft) -> Truth {
    let (gone, window) = (draft.between(0.1, 0.3), draft.between(0.05, 0.25));
    draft.coyote_time = window;
    draft.block([-9.0, 9.0], [-1.0, 0.0], &format!("remove_at = {gone}"));
    if draft.chance(0.5) {
        let (at, length) = (gone + draft.between(0.02, window - 0.02), draft.between(0.0, 0.2));
        draft.hold("jump", at, length);
    }
    draft.wander(4.0);
    draft.duration = 0.8;
    Box::new(move |sight, _| {
        either(sight.jumps == 0 && sight.time < gone + window - 2.0 * DT, sight.jumps > 0 || sight.time > gone + window)
    })
}

/// Jumps up into a one-way platform, which may be too high to get through, or drops down through one.
pub(super) fn one_way(draft: &mut Draft) -> Truth {
    let top = draft.between(0.4, 1.3) * draft.jump_height;
    let thickness = draft.between(0.05, 0.5 * top);
    draft.floor(0.0);
    draft.block([-9.0, 9.0], [top - thickness, top], "one_way = true");
    let drops_at = if draft.chance(0.3) { draft.between(0.1, 0.3) } else { f32::MAX };
    if drops_at < 1.0 {
        draft.at[1] = top;
        let length = draft.between(0.0, 0.2);
        draft.hold("down", drops_at, length);
    } else {
        draft.hold("jump", 0.05, 1.0);
    }
    draft.wander(4.0);
    Box::new(move |sight, _| {
        let is_on_top = sight.is_on(top) && sight.time < drops_at - DT;
        either(sight.is_on(0.0) || is_on_top, sight.feet.y > CLEAR && (sight.feet.y - top).abs() > OFF)
    })
}
