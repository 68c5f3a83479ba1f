//! Draws a world's bodies, each exactly the shape of its collider.

use nalgebra::Isometry2;

use crate::draw::colour::*;
use crate::draw::{Canvas, Sprite, View, clip};
use crate::physics::{Point, Vector};
use crate::view::DrawState;
use crate::view::backdrop::steps;
use crate::world::{Body, BodyDef, BodyKind, Figure, Material};

/// The ink line round a body, in metres.
const EDGE: f32 = 0.045;

const BRICK: Vector = Vector::new(1.2, 0.55);

/// The boards along the top of fixed ground, in metres.
const BOARD: f32 = 0.16;

const PAINTS: [Colour; 6] = [WOOD_LIGHT, TEAL, CORAL, SKY, MUSTARD, GREEN];

pub(super) fn draw(canvas: &mut Canvas, drawn: &DrawState) {
    let DrawState { sim, view, .. } = drawn;
    let is_seen = |body: &Body| !body.def.is_dressed && view.sees(body.at(), body.def.figure.radius() + 1.0);
    let mut visible: Vec<_> = sim.stage.world.bodies().filter(is_seen).collect();
    // Bodies with art go together, which makes one draw call of them. The ground comes last.
    visible.sort_by_key(|body| (body.def.kind == BodyKind::Fixed && body.def.look.is_none(), body.def.look.is_some()));
    for body in &visible {
        let (art, thing) = (&sim.scene.art, super::thing(body.id));
        if !art.dress(canvas, drawn, thing) {
            draw_body(canvas, view, body, &drawn.pose(body), art.colour(thing));
        }
    }
}

fn draw_body(canvas: &mut Canvas, view: &View, body: &Body, pose: &Isometry2<f32>, colour: Option<Colour>) {
    let BodyDef { figure, kind, look, material: Material { one_way, .. }, .. } = &**body.def;
    if let (Some(look), Some(size)) = (look, figure.rectangle) {
        return view.sprite(canvas, Sprite::named(&format!("junk/{}", look.name)), pose, size, colour.unwrap_or(WHITE));
    }
    let usual = match kind {
        _ if *one_way || look.is_some() => WOOD_LIGHT,
        BodyKind::Fixed => WOOD.mixed(WALL, 0.5),
        BodyKind::Moving => STEEL,
        BodyKind::Junk => PAINTS[body.id.0 as usize % PAINTS.len()].mixed(WOOD, 0.25),
    };
    let paint = colour.unwrap_or(usual);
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
    match (kind, figure.inlay()) {
        (BodyKind::Fixed, _) if colour.is_some() => {}
        (BodyKind::Fixed, _) if !one_way => draw_masonry(canvas, view, figure, pose, &parts, paint),
        (_, Some(inlay)) => {
            let inner = view.points(pose, &inlay);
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
