//! The designer's overlay: every character's body, sensors and verdict.
//!
//! Whatever a colour says is also said by a word, a number, or a shape that is filled or hollow.

mod card;

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::Isometry2;
use rapier2d::prelude::ColliderHandle;

use super::colour::*;
use super::{Align, Area, Canvas, Moment, View, clip, font};
use crate::physics::{Point, Vector};
use crate::sim::{Event, Happening};
use crate::time::Seconds;
use crate::{Character, Grounding, Refusal};

/// Room left at the top for a game's own display.
const TOP: f32 = 84.0;

#[derive(Clone, Copy, Debug)]
struct Press {
    time: Seconds,
    at: Point,
    refusal: Option<Refusal>,
}

#[derive(Default)]
pub(super) struct Overlay {
    last_presses: BTreeMap<Arc<str>, Press>,
}

impl Overlay {
    pub fn follow(&mut self, events: &[Event]) {
        for event in events {
            let (time, refusal) = match event.what {
                Happening::Jump => (event.time, None),
                Happening::JumpRefused { reason, pressed } => (pressed, Some(reason)),
                _ => continue,
            };
            self.last_presses.insert(event.who.clone(), Press { time, at: event.at, refusal });
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, moment: &Moment) {
        let Moment { sim, view, .. } = moment;
        for body in sim.level.bodies().filter(|body| view.sees(body.at(), body.def.figure.radius())) {
            canvas.outline(view.points(&moment.pose(&body), &body.def.figure.outline), 1.0, CREAM.faded(0.4));
        }
        for (index, actor) in
            sim.actors.iter().enumerate().rev().filter(|(_, actor)| view.sees(actor.character.feet(), 5.0))
        {
            mark_counted_bodies(canvas, moment, &actor.character);
            draw_character(canvas, view, &actor.character, moment.feet(index));
            draw_tag(canvas, view, &actor.character, moment.feet(index));
            if let Some(Press { at, refusal: Some(reason), time }) = self.last_presses.get(&actor.name)
                && moment.time() - time.0 < 2.0
            {
                draw_verdict_mark(canvas, view.point(*at), false);
                canvas.caption(
                    format!("refused: {reason}"),
                    view.point(*at) + Vector::new(16.0, 0.0),
                    15.0,
                    Align::Left,
                    CREAM,
                );
            }
        }
        let columns = (canvas.size.x / (card::SIZE.x + 10.0)) as usize;
        for (index, actor) in sim.actors.iter().enumerate().take(columns) {
            // The first two cards take the corners, which leaves the middle clear.
            let column = if index % 2 == 0 {
                (index / 2) as f32 * (card::SIZE.x + 10.0) + 10.0
            } else {
                canvas.size.x - (index / 2 + 1) as f32 * (card::SIZE.x + 10.0)
            };
            card::draw(
                canvas,
                Area::new(column, TOP, card::SIZE.x, card::SIZE.y),
                moment,
                index,
                self.last_presses.get(&actor.name).copied(),
            );
        }
    }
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

/// Filled while it is lit, and hollow while not. Nothing is drawn outside the view's area.
fn draw_shape(canvas: &mut Canvas, view: &View, feet: Point, outline: &[Point], colour: Colour, fill: f32) {
    let points = clip::polygon(view.points(&Isometry2::translation(feet.x, feet.y), outline), &view.area.corners());
    canvas.fill_flush(points.clone(), colour.faded(fill));
    canvas.outline(points, if fill > 0.0 { 1.6 } else { 1.0 }, colour.faded(if fill > 0.0 { 1.0 } else { 0.75 }));
}

fn draw_character(canvas: &mut Canvas, view: &View, character: &Character, feet: Point) {
    let outlines = character.outlines();
    draw_shape(canvas, view, feet, outlines.body, BODY_PINK, if character.is_grounded() { 0.45 } else { 0.15 });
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
}

fn mark_counted_bodies(canvas: &mut Canvas, moment: &Moment, character: &Character) {
    let footing = character.footing();
    for body in footing.wide.iter().chain(&footing.narrow).filter_map(|collider| moment.sim.level.body_of(*collider)) {
        canvas.outline(moment.view.points(&moment.pose(&body), &body.def.figure.outline), 2.5, CREAM);
    }
}

/// The counts and the verdict, over the character's head.
fn draw_tag(canvas: &mut Canvas, view: &View, character: &Character, feet: Point) {
    let footing = character.footing();
    let verdict = footing.verdict.err().filter(|_| !character.can_jump()).map_or("", Refusal::name);
    let words = format!("W{}  N{}  {verdict}", footing.wide.len(), footing.narrow.len());
    let centre = view.point(feet + Vector::y() * character.tuning().size.y) - Vector::y() * 20.0;
    let tag = Area::around(centre, Vector::new(font::width(words.trim_end(), 14.0) + 36.0, 22.0));
    canvas.panel(tag, INK.faded(0.9));
    draw_verdict_mark(canvas, Point::new(tag.min.x + 13.0, centre.y), character.can_jump());
    canvas.text(words, Point::new(tag.min.x + 27.0, centre.y), 14.0, Align::Left, CREAM);
}

/// A tick or a cross.
pub(crate) fn draw_verdict_mark(canvas: &mut Canvas, centre: Point, is_good: bool) {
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
