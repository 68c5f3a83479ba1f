//! What a character stands on, and what holds that up.

use rapier2d::prelude::ColliderHandle;
use surefoot_controller::Character;
use surefoot_draw::Canvas;
use surefoot_draw::colour::*;
use surefoot_physics::Vector;

use super::Labels;
use super::motion::draw_arrow;
use crate::sim::Simulation;
use crate::view::DrawState;
use crate::world::{Body, BodyKind};

/// A body's name, or else its look or its kind.
pub fn noun_for(body: Body<'_>) -> &str {
    let kind = match body.def.kind {
        BodyKind::Fixed => "ground",
        BodyKind::Junk => "junk",
        BodyKind::Moving => "lift",
    };
    body.def.name.as_deref().or(body.def.look.map(|look| look.name)).unwrap_or(kind)
}

/// Like [`noun_for`], with a number added to tell unnamed bodies apart.
pub(super) fn name_of(body: Body) -> String {
    body.def.name.clone().unwrap_or_else(|| format!("{} {}", noun_for(body), body.id.0 + 1))
}

fn collider_underfoot(character: &Character) -> Option<ColliderHandle> {
    let footing = character.footing();
    footing.support.or(footing.wide.iter().chain(&footing.narrow).next().copied())
}

/// The body that supports the character, or else the first body that a sensor counts.
pub fn underfoot<'a>(sim: &'a Simulation, character: &Character) -> Option<Body<'a>> {
    sim.stage.world.body_of(collider_underfoot(character)?)
}

pub(super) fn draw(canvas: &mut Canvas, labels: &mut Labels, frame: &DrawState, character: &Character) {
    let (world, view) = (&frame.sim.stage.world, &frame.view);
    let Some((collider, top)) = collider_underfoot(character).zip(underfoot(frame.sim, character)) else { return };
    let chain = character.support_chain(&world.physics, collider);
    let is_held = chain.len() > 1 || !top.is_loose() || world.afloat().contains(&collider);
    let colour = if is_held { TEAL.mixed(CREAM, 0.25) } else { CORAL };
    let bodies = chain.iter().filter_map(|body| world.body_of(*world.physics.bodies[*body].colliders().first()?));
    let mut above = frame.feet(0);
    for (depth, body) in bodies.enumerate() {
        canvas.outline(view.points(&frame.pose(&body), &body.def.shape.outline), 2.5, colour);
        // The middle of a floor may be far away, so the arrow goes to the part of it that is near.
        let [min, max] = body.bounds();
        let inset = ((max - min) / 2.0).map(|half| half.min(0.4));
        let is_piece = body.def.kind == BodyKind::Junk;
        let below = above - Vector::y() * 0.4;
        let at = if is_piece {
            frame.pose(&body).translation.vector.into()
        } else {
            below.sup(&(min + inset)).inf(&(max - inset))
        };
        draw_arrow(canvas, view.point(above), view.point(at), 2.0, colour);
        let role = match depth {
            0 if !is_held => "in the air",
            0 if character.footing().support.is_some() => "support",
            0 => "sensed",
            _ => "held by",
        };
        labels.add(view.point(at), format!("{role}: {}", name_of(body)), colour);
        above = at;
    }
}
