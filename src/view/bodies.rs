//! Draws a world's bodies, each exactly the shape of its collider.

use nalgebra::Isometry2;

use super::DrawState;
use super::backdrop::steps;
use crate::draw::colour::*;
use crate::draw::{Align, Area, Canvas, Sprite, View, clip, font};
use crate::physics::{Point, Vector};
use crate::scene::Sign;
use crate::world::{Body, BodyDef, BodyKind, Figure};

/// The ink line round a body, in metres.
const EDGE: f32 = 0.045;

const BRICK: Vector = Vector::new(1.2, 0.55);

/// The boards along the top of fixed ground, in metres.
const BOARD: f32 = 0.16;

const PAINTS: [Colour; 6] = [WOOD_LIGHT, TEAL, CORAL, SKY, MUSTARD, GREEN];

pub(super) fn draw(canvas: &mut Canvas, drawn: &DrawState) {
    let DrawState { sim, view, .. } = drawn;
    sim.scene.signs.iter().for_each(|sign| draw_sign(canvas, view, sign));
    let mut visible = Vec::new();
    for body in sim.world.bodies() {
        if let Some(path) = &body.def.path {
            let stops: Vec<Point> = path.stops().map(|stop| view.point(stop)).collect();
            stops.windows(2).for_each(|leg| canvas.dashes(leg[0], leg[1], 2.5, STEEL.faded(0.35)));
        }
        if view.sees(body.at(), body.def.figure.radius() + 1.0) {
            visible.push(body);
        }
    }
    // Bodies with art go together, which makes one draw call of them. The ground comes last.
    visible.sort_by_key(|body| (body.def.kind == BodyKind::Fixed && body.def.look.is_none(), body.def.look.is_some()));
    for body in &visible {
        draw_body(canvas, view, body, &drawn.pose(body));
    }
    for joint in &sim.scene.joints {
        if let Some(body) = sim.world.body(crate::world::BodyId(joint.first as u64)) {
            let start = Isometry2::new(body.def.at.coords, body.def.angle.to_radians());
            view.place(
                canvas,
                Sprite::named("things/pin"),
                drawn.pose(&body) * start.inverse_transform_point(&joint.at),
                0.8,
                WHITE,
            );
        }
    }
}

fn draw_body(canvas: &mut Canvas, view: &View, body: &Body, pose: &Isometry2<f32>) {
    let BodyDef { figure, kind, look, one_way, .. } = &**body.def;
    if let (Some(look), Some(size)) = (look, figure.rectangle) {
        return view.sprite(canvas, Sprite::named(&format!("junk/{}", look.name)), pose, size, WHITE);
    }
    let paint = match kind {
        _ if *one_way || look.is_some() => WOOD_LIGHT,
        BodyKind::Fixed => WOOD.mixed(WALL, 0.5),
        BodyKind::Moving => STEEL,
        BodyKind::Junk => PAINTS[body.id.0 as usize % PAINTS.len()].mixed(WOOD, 0.25),
    };
    let screen = view.area.grown(20.0).corners();
    let parts: Vec<Vec<Point>> = figure
        .subshapes
        .iter()
        .map(|part| clip::polygon(view.points(pose, part), &screen))
        .filter(|part| part.len() > 2)
        .collect();
    if parts.is_empty() {
        return;
    }
    parts.iter().for_each(|part| canvas.fill_flush(part.clone(), paint));
    match (kind, figure.rectangle) {
        (BodyKind::Fixed, _) if !one_way => draw_masonry(canvas, view, figure, pose, &parts, paint),
        (_, Some(size)) if size.min() > 0.35 => {
            let inner = view.points(pose, &crate::physics::outline::rectangle(size - Vector::repeat(0.24)));
            canvas.fill(inner.clone(), paint.mixed(INK, 0.18));
            canvas.outline(inner, 1.5, paint.mixed(INK, 0.45));
        }
        _ => {}
    }
    let outline = view.points(pose, &figure.outline);
    if !one_way {
        return canvas.outline(outline, EDGE * view.scale, INK);
    }
    // Only the top of a one-way platform is a solid line.
    for (from, to) in edges(&outline) {
        if to.x < from.x {
            canvas.line(vec![from, to], 1.6 * EDGE * view.scale, CREAM)
        } else {
            canvas.dashes(from, to, EDGE * view.scale, INK)
        }
    }
}

fn edges(points: &[Point]) -> impl Iterator<Item = (Point, Point)> + '_ {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Bricks that line up from one body to the next, and boards along whatever faces up.
fn draw_masonry(
    canvas: &mut Canvas,
    view: &View,
    figure: &Figure,
    pose: &Isometry2<f32>,
    parts: &[Vec<Point>],
    paint: Colour,
) {
    let seen = view.world();
    for part in parts {
        let extent = |axis: usize| {
            part.iter()
                .fold((f32::MAX, f32::MIN), |(least, most), point| (least.min(point[axis]), most.max(point[axis])))
        };
        let ((left, right), (top, bottom)) = (extent(0), extent(1));
        let (left, right) = (seen.min.x + left / view.scale, seen.min.x + right / view.scale);
        let mut mortar = |from: Point, to: Point| {
            if let Some((from, to)) = clip::segment(view.point(from), view.point(to), part) {
                canvas.line(vec![from, to], 2.0, paint.mixed(INK, 0.3));
            }
        };
        for course in steps(seen.max.y - bottom / view.scale, seen.max.y - top / view.scale, BRICK.y) {
            let y = course as f32 * BRICK.y;
            mortar(Point::new(left, y), Point::new(right, y));
            for brick in steps(left - BRICK.x, right, BRICK.x) {
                let x = (brick as f32 + (course & 1) as f32 * 0.5 + 0.23) * BRICK.x;
                mortar(Point::new(x, y), Point::new(x, y + BRICK.y));
            }
        }
    }
    for (from, to) in
        edges(&view.points(pose, &figure.outline)).filter(|(from, to)| from.x - to.x > 0.55 * (to - from).norm())
    {
        for (depth, colour) in [(1.3, paint.mixed(INK, 0.5)), (1.0, WOOD_LIGHT), (0.45, WOOD_LIGHT.mixed(CREAM, 0.3))] {
            let down = Vector::y() * depth * BOARD * view.scale * (to - from).norm() / (from.x - to.x);
            for part in parts {
                canvas.fill(clip::polygon(vec![from, to, to + down, from + down], part), colour);
            }
        }
    }
}

fn draw_sign(canvas: &mut Canvas, view: &View, sign: &Sign) {
    if !view.sees(sign.at, 6.0) {
        return;
    }
    let size = (0.3 * view.scale).round();
    let lines = font::wrap(&sign.text, size, 4.6 * view.scale);
    let width = lines.iter().map(|line| font::width(line, size)).fold(0.0, f32::max);
    let board = Area::around(
        view.point(sign.at),
        Vector::new(width + 1.6 * size, (lines.len() as f32 * font::LINE_HEIGHT + 0.9) * size),
    );
    let hook = Point::new(board.centre().x, board.min.y - 1.3 * size);
    let ends = [-0.25, 0.25].map(|side| Point::new(hook.x + side * width, board.min.y));
    canvas.line(vec![ends[0], hook, ends[1]], 2.0, STEEL.faded(0.6));
    canvas.disc(hook, 4.0, STEEL);
    canvas.panel(board, INK.mixed(WALL, 0.25));
    canvas.outline(board.rounded(12.0), 2.5, WOOD);
    for (row, line) in lines.into_iter().enumerate() {
        let at = Point::new(hook.x, board.min.y + ((row as f32 + 0.5) * font::LINE_HEIGHT + 0.45) * size);
        canvas.text(line, at, size, Align::Centre, if row == 0 && sign.text.contains('\n') { MUSTARD } else { CREAM });
    }
}
