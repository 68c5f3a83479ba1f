//! Draws a world's bodies, each exactly the shape of its collider.

use nalgebra::Isometry2;
use surefoot_draw::colour::*;
use surefoot_draw::{Canvas, Sprite, Viewport, clip};
use surefoot_physics::{Point, Vector};

use crate::scene::art::{Ground, Placement};
use crate::view::DrawState;
use crate::world::{Body, BodyDef, BodyId, BodyKind, Material};

/// The width of the outline round a body, in metres.
const OUTLINE_WIDTH: f32 = 0.045;

/// A body with at most this much `grip` is drawn as ice.
const MAX_ICE_GRIP: f32 = 0.5;
const ICE: Colour = Colour([0xa9, 0xd8, 0xea, 255]);

const PAINTS: [Colour; 6] = [WOOD_LIGHT, TEAL, CORAL, SKY, MUSTARD, GREEN];

pub(super) fn draw(canvas: &mut Canvas, frame: &DrawState) {
    let DrawState { sim, view, .. } = frame;
    let is_seen = |body: &Body| !body.def.has_custom_draw && view.sees(body.at(), body.def.shape.radius() + 1.0);
    let mut visible: Vec<_> = sim.stage.world.bodies().filter(is_seen).collect();
    // Bodies with sprites are grouped, so that they take one draw call. The ground comes last.
    visible.sort_by_key(|body| (body.def.kind == BodyKind::Fixed && body.def.look.is_none(), body.def.look.is_some()));
    for body in &visible {
        let (art, object) = (&sim.scene.art, super::object(body.id, body.def));
        if !art
            .draw_skin_at(canvas, view, frame.time(), object, || Some(Placement::of_body(body.def, frame.pose(body))))
        {
            draw_body(canvas, view, (body.id, body.def), &frame.pose(body), art.colour(object), &art.scenery.ground);
        }
    }
}

fn draw_body(
    canvas: &mut Canvas,
    view: &Viewport,
    (id, def): (BodyId, &BodyDef),
    pose: &Isometry2<f32>,
    colour: Option<Colour>,
    ground: &Ground,
) {
    let BodyDef { shape, kind, look, material: Material { one_way, grip, .. }, .. } = def;
    if let (Some(look), Some(size)) = (look, shape.rectangle) {
        return view.sprite(canvas, Sprite::named(&format!("junk/{}", look.name)), pose, size, colour.unwrap_or(WHITE));
    }
    let is_ice = *grip <= MAX_ICE_GRIP;
    let default = match kind {
        _ if look.is_some() => WOOD_LIGHT,
        _ if is_ice => ICE,
        _ if *one_way => ground.top,
        BodyKind::Fixed => ground.colour,
        BodyKind::Moving => STEEL,
        BodyKind::Junk => {
            PAINTS[def.created_from.map_or(id.0 as usize, |template| template.0) % PAINTS.len()].mixed(WOOD, 0.25)
        }
    };
    let paint = colour.unwrap_or(default);
    let screen = view.area.grown(20.0).corners();
    let parts: Vec<Vec<Point>> = shape
        .subshapes
        .iter()
        .map(|part| clip::polygon(view.points(pose, part), &screen))
        .filter(|part| part.len() > 2)
        .collect();
    if parts.is_empty() {
        return;
    }
    parts.iter().for_each(|part| canvas.fill_aliased(part.clone(), paint));
    let outline = view.points(pose, &shape.outline);
    match (kind, shape.inlay()) {
        _ if is_ice => draw_glints(canvas, view, &outline),
        (BodyKind::Fixed, _) if colour.is_some() => {}
        (BodyKind::Fixed, _) if !one_way => Ground { colour: paint, ..*ground }.draw(canvas, view, &outline, &parts),
        (_, Some(inlay)) => {
            let inner = view.points(pose, &inlay);
            canvas.fill(inner.clone(), paint.mixed(INK, 0.18));
            canvas.outline(inner, 1.5, paint.mixed(INK, 0.45));
        }
        _ => {}
    }
    if !one_way {
        return canvas.outline(outline, OUTLINE_WIDTH * view.scale, INK);
    }
    // Only the top of a one-way platform is a solid line.
    for (from, to) in edges(&outline) {
        if to.x < from.x {
            canvas.line(vec![from, to], 1.6 * OUTLINE_WIDTH * view.scale, CREAM)
        } else {
            canvas.dashes(from, to, OUTLINE_WIDTH * view.scale, INK)
        }
    }
}

/// Draws a bright rim just under each upward edge.
fn draw_glints(canvas: &mut Canvas, view: &Viewport, outline: &[Point]) {
    for (from, to) in edges(outline).filter(|(from, to)| to.x < from.x) {
        let (inset, down) = ((to - from).cap_magnitude(0.12 * view.scale), Vector::y() * 0.09 * view.scale);
        canvas.line(vec![from + inset + down, to - inset + down], 0.06 * view.scale, WHITE.faded(0.8));
    }
}

/// Draws a body that is not in the world yet.
pub fn draw_unplaced(canvas: &mut Canvas, frame: &DrawState, view: &Viewport, def: &BodyDef, pose: &Isometry2<f32>) {
    let (art, skin) = (&frame.sim.scene.art, def.created_from.map(Into::into));
    if !skin
        .is_some_and(|skin| art.draw_skin_at(canvas, view, frame.time(), skin, || Some(Placement::of_body(def, *pose))))
    {
        draw_body(canvas, view, (BodyId(0), def), pose, skin.and_then(|skin| art.colour(skin)), &art.scenery.ground);
    }
}

fn edges(points: &[Point]) -> impl Iterator<Item = (Point, Point)> + '_ {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}
