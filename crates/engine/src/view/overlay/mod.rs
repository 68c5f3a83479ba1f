//! The designer's overlay: every character's body, sensors and verdict, and the layers that explain them.
//!
//! Whatever a colour says is also said by a word, a number, or a shape that is filled or hollow.

mod card;
mod labels;
mod layers;
mod legend;
mod motion;
mod support;

use std::collections::BTreeMap;
use std::sync::Arc;

use labels::Labels;
pub use layers::{OverlayLayer, OverlayLayers};
use nalgebra::Isometry2;
use rapier2d::prelude::ColliderHandle;
use support::name_of;
pub use support::{noun_for, underfoot};
use surefoot_controller::{Cause, Causes, Character, Grounding, JumpKind, Refusal};
use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Viewport, clip};
use surefoot_physics::{Point, Vector};
use surefoot_time::Seconds;

use super::DrawState;
use crate::event::{Event, EventKind};

/// The fraction by which the scene is darkened under the overlay.
pub const DIMMING: f32 = 0.55;

const SOLE: Colour = GREEN;
/// The metres around the player's feet that the cards keep clear, so that the ledge being studied can be seen.
const CLEARANCE: Vector = Vector::new(2.0, 1.0);

#[derive(Clone, Copy, Debug)]
struct Press {
    time: Seconds,
    at: Point,
    outcome: Result<(JumpKind, Causes), Refusal>,
}

#[derive(Default)]
pub(super) struct Overlay {
    last_presses: BTreeMap<Arc<str>, Press>,
    /// Whether the cards have changed sides. They stay there until they are in the way again.
    is_mirrored: std::cell::Cell<bool>,
}

impl Overlay {
    pub fn follow<'a>(&mut self, events: impl Iterator<Item = &'a Event>) {
        for event in events {
            let (time, outcome) = match event.kind {
                EventKind::Jump { kind, decided_by } => (event.time, Ok((kind, decided_by))),
                EventKind::JumpRefused { reason, pressed } => (pressed, Err(reason)),
                _ => continue,
            };
            self.last_presses.insert(event.who.clone(), Press { time, at: event.at, outcome });
        }
    }

    /// `top` is the height reserved for a game's HUD. It is `None` in the workbench, which reports the player's refused
    /// jumps itself.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        frame: &DrawState,
        layers: &OverlayLayers,
        top: Option<f32>,
        has_trail: bool,
    ) {
        let DrawState { sim, view, .. } = frame;
        let (cards, legend) = self.place_panels(canvas.size, frame, layers, top);
        let mut labels = Labels::new(view.area, cards.iter().map(|(_, area)| *area).chain(legend).collect());
        if layers.has(OverlayLayer::Rest) {
            motion::draw_rest(canvas, frame);
        }
        if layers.has(OverlayLayer::Bodies) {
            for body in sim.stage.world.bodies().filter(|body| view.sees(body.at(), body.def.shape.radius())) {
                canvas.outline(view.points(&frame.pose(&body), &body.def.shape.outline), 1.0, CREAM.faded(0.4));
            }
        }
        let seen = || sim.stage.actors.iter().enumerate().filter(|(_, actor)| view.sees(actor.character.feet(), 5.0));
        for (index, actor) in seen().rev() {
            let (character, feet) = (&actor.character, frame.feet(index));
            labels.keep_clear(view, character, feet);
            if layers.has(OverlayLayer::Bodies) {
                draw_hull(canvas, view, character, feet);
            }
            if layers.has(OverlayLayer::Sensors) {
                mark_counted_bodies(canvas, frame, character);
                draw_sensors(canvas, view, character, feet);
            }
        }
        if layers.has(OverlayLayer::Contacts) {
            motion::draw_contacts(canvas, frame);
        }
        for (index, actor) in seen().filter(|_| layers.has(OverlayLayer::Sensors)) {
            draw_tag(canvas, &mut labels, view, &actor.character, frame.feet(index));
            if let Some(Press { at, outcome: Err(reason), time }) = self.last_presses.get(&actor.name)
                && frame.time() - time.0 < 2.0
                && !(top.is_none() && actor.is_player())
            {
                // The trail marks each of the player's presses, at the place where it was made.
                if !(actor.is_player() && has_trail) {
                    draw_verdict_mark(canvas, view.point(*at), false);
                }
                labels.add(view.point(*at), format!("refused: {reason}"), CORAL);
            }
        }
        if let Some(player) = sim.player().filter(|_| layers.has(OverlayLayer::Support)) {
            support::draw(canvas, &mut labels, frame, &player.character);
        }
        if layers.has(OverlayLayer::Velocity) {
            motion::draw_velocities(canvas, &mut labels, frame);
        }
        labels.draw(canvas);
        for (index, area) in cards {
            let actor = &sim.stage.actors[index];
            card::draw(canvas, area, frame, index, self.last_presses.get(&actor.name).copied());
        }
        legend.into_iter().for_each(|area| legend::draw(canvas, area));
    }

    /// The areas of the cards and of the legend, on whichever side covers least of the player and their footing.
    fn place_panels(
        &self,
        canvas: Vector,
        frame: &DrawState,
        layers: &OverlayLayers,
        top: Option<f32>,
    ) -> (Vec<(usize, Area)>, Option<Area>) {
        let cards = Vec::from_iter(card_areas(canvas, frame, top).filter(|_| layers.has(OverlayLayer::Cards)));
        let studied = frame.sim.player().map(|player| {
            let (feet, height) = (frame.feet(0), Vector::y() * player.character.tuning().size.y);
            let corners =
                [feet + height + Vector::new(-CLEARANCE.x, 0.0), feet + Vector::new(CLEARANCE.x, -CLEARANCE.y)];
            let [min, max] = corners.map(|corner| frame.view.point(corner));
            Area { min, max }
        });
        let covered = |area: &Area| {
            studied.map_or(0.0, |it| (it.max.inf(&area.max) - it.min.sup(&area.min)).sup(&Vector::zeros()).product())
        };
        let mirror = |area: Area| Area::around(Point::new(canvas.x - area.centre().x, area.centre().y), area.size());
        let on_side = |area: Area, is_mirrored: bool| if is_mirrored { mirror(area) } else { area };
        let cost = |is_mirrored| cards.first().map_or(0.0, |(_, area)| covered(&on_side(*area, is_mirrored)));
        let was_mirrored = self.is_mirrored.get();
        self.is_mirrored.set(was_mirrored ^ (cost(!was_mirrored) < cost(was_mirrored) / 2.0));
        let cards = cards.iter().map(|(index, area)| (*index, on_side(*area, self.is_mirrored.get())));
        // Another character's card gives way, since it has no other place to go to.
        let cards = Vec::from_iter(
            cards.enumerate().filter(|(place, (_, area))| *place == 0 || covered(area) == 0.0).map(|(_, it)| it),
        );
        let corner = Area::new(
            canvas.x - legend::SIZE.x - 10.0,
            canvas.y - legend::SIZE.y - if top.is_some() { 54.0 } else { 30.0 },
            legend::SIZE.x,
            legend::SIZE.y,
        );
        let is_free = |area: &Area| covered(area) == 0.0 && cards.iter().all(|(_, card)| !labels::overlap(card, area));
        let legend = [corner, mirror(corner)].into_iter().find(is_free).filter(|_| layers.has(OverlayLayer::Legend));
        (cards, legend)
    }
}

/// The area of each visible character's card. The workbench has room for only one card.
fn card_areas(canvas: Vector, frame: &DrawState, top: Option<f32>) -> impl Iterator<Item = (usize, Area)> {
    let pitch = card::SIZE.x + 10.0;
    let (top, columns) = top.map_or((10.0, 1), |top| (top, (canvas.x / pitch) as usize));
    // The first two cards take the corners, which leaves the middle clear.
    let seen = frame
        .sim
        .stage
        .actors
        .iter()
        .enumerate()
        .filter(|(_, it)| it.is_player() || frame.view.sees(it.character.feet(), 2.0));
    seen.take(columns).enumerate().map(move |(index, (place, actor))| {
        let inward = (index / 2) as f32 * pitch;
        let left = if index % 2 == 0 { inward + 10.0 } else { canvas.x - inward - pitch };
        (place, Area::new(left, top, card::SIZE.x, card::height(&actor.character)))
    })
}

struct Sensor<'a> {
    name: &'static str,
    colour: Colour,
    outline: &'a [Point],
    bodies: &'a [ColliderHandle],
}

fn sensors(character: &Character) -> [Sensor<'_>; 2] {
    let (outlines, footing) = (character.outlines(), character.footing());
    [
        Sensor { name: "wide", colour: SENSOR_RED, outline: outlines.wide, bodies: &footing.wide },
        Sensor { name: "narrow", colour: SENSOR_YELLOW, outline: outlines.narrow, bodies: &footing.narrow },
    ]
}

/// Draws a shape with a fill of this opacity, clipped to the view's area.
fn draw_shape(canvas: &mut Canvas, view: &Viewport, feet: Point, outline: &[Point], colour: Colour, fill: f32) {
    let points = clip::polygon(view.points(&Isometry2::translation(feet.x, feet.y), outline), &view.area.corners());
    canvas.fill_aliased(points.clone(), colour.faded(fill));
    canvas.outline(points, if fill > 0.0 { 1.6 } else { 1.0 }, colour.faded(if fill > 0.0 { 1.0 } else { 0.75 }));
}

/// Draws the level as flat shapes, exactly as the physics sees it.
pub(super) fn draw_shapes_only(canvas: &mut Canvas, frame: &DrawState, view: &Viewport) {
    canvas.fill_aliased(view.area.corners(), WALL);
    for body in frame.sim.stage.world.bodies().filter(|body| view.sees(body.at(), body.def.shape.radius())) {
        for part in &body.def.shape.subshapes {
            let part = clip::polygon(view.points(&frame.pose(&body), part), &view.area.corners());
            canvas.fill_aliased(part.clone(), WALL_LIGHT.mixed(STEEL, 0.35));
            canvas.outline(part, 1.0, STEEL);
        }
    }
}

fn draw_character(canvas: &mut Canvas, view: &Viewport, character: &Character, feet: Point) {
    draw_hull(canvas, view, character, feet);
    draw_sensors(canvas, view, character, feet);
}

fn draw_hull(canvas: &mut Canvas, view: &Viewport, character: &Character, feet: Point) {
    let fill = if character.is_grounded() { 0.45 } else { 0.15 };
    draw_shape(canvas, view, feet, character.outlines().body, BODY_PINK, fill);
}

fn draw_sensors(canvas: &mut Canvas, view: &Viewport, character: &Character, feet: Point) {
    let outlines = character.outlines();
    if character.tuning().grounding == Grounding::OneWide {
        draw_shape(
            canvas,
            view,
            feet,
            outlines.full_width,
            SKY,
            if character.footing().verdict.is_ok() { 0.7 } else { 0.0 },
        );
    }
    for sensor in sensors(character).iter().rev() {
        draw_shape(canvas, view, feet, sensor.outline, sensor.colour, f32::from(!sensor.bodies.is_empty()));
    }
    if character.allowed_by().has(Cause::Sole) {
        let half = Vector::x() * character.tuning().size.x / 2.0;
        let ends = clip::segment(view.point(feet - half), view.point(feet + half), &view.area.corners());
        ends.into_iter().for_each(|(left, right)| canvas.line(vec![left, right], 3.0, SOLE));
    }
}

fn mark_counted_bodies(canvas: &mut Canvas, frame: &DrawState, character: &Character) {
    let footing = character.footing();
    for body in
        footing.wide.iter().chain(&footing.narrow).filter_map(|collider| frame.sim.stage.world.body_of(*collider))
    {
        canvas.outline(frame.view.points(&frame.pose(&body), &body.def.shape.outline), 2.5, CREAM);
    }
}

fn cause_text(kind: JumpKind, causes: Causes) -> String {
    if kind == JumpKind::Ground { causes.to_string() } else { <&str>::from(kind).into() }
}

/// Text that says what would allow a jump now.
fn allowed_by_text(character: &Character) -> String {
    let causes = character.allowed_by();
    cause_text(character.offered_jump().filter(|_| causes == Causes::default()).unwrap_or_default(), causes)
}

/// Draws the sensor counts and the jump verdict over the character's head.
fn draw_tag(canvas: &mut Canvas, labels: &mut Labels, view: &Viewport, character: &Character, feet: Point) {
    let footing = character.footing();
    let causes = character.allowed_by();
    let verdict = match footing.verdict {
        Err(reason) if !character.can_jump() => reason.name().into(),
        _ if causes.has(Cause::Wide) || causes.has(Cause::Narrow) => String::new(),
        _ => allowed_by_text(character),
    };
    let text = format!("W{}  N{}  {verdict}", footing.wide.len(), footing.narrow.len());
    let centre = view.point(feet + Vector::y() * character.tuning().size.y) - Vector::y() * 20.0;
    let size = Vector::new(canvas.font.width(text.trim_end(), 14.0) + 36.0, 22.0);
    let Some(tag) = labels.claim(centre, size, &[Vector::zeros(), -Vector::y() * 25.0]) else { return };
    let centre = tag.centre();
    canvas.panel(tag, INK.faded(0.9));
    draw_verdict_mark(canvas, Point::new(tag.min.x + 13.0, centre.y), character.can_jump());
    canvas.text(text, Point::new(tag.min.x + 27.0, centre.y), 14.0, Align::Left, CREAM);
}

/// Draws a check mark or a cross.
pub fn draw_verdict_mark(canvas: &mut Canvas, centre: Point, is_good: bool) {
    let strokes: &[&[[f32; 2]]] = if is_good {
        &[&[[-6.0, 0.0], [-2.0, 5.0], [6.0, -5.0]]]
    } else {
        &[&[[-5.0, -5.0], [5.0, 5.0]], &[[-5.0, 5.0], [5.0, -5.0]]]
    };
    for stroke in strokes {
        canvas.line(
            stroke.iter().map(|&offset| centre + Vector::from(offset)).collect(),
            3.0,
            if is_good { GREEN } else { CORAL },
        );
    }
}
