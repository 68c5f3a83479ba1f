//! Draws what scripts say and show.

use surefoot_draw::colour::{CORAL, CREAM, INK, MUSTARD};
use surefoot_draw::{Area, Canvas, Effects, font};
use surefoot_physics::{Point, Vector};

use super::{ScriptEvent, Scripts, Speech, Thing};
use crate::event::Event;
use crate::view::DrawState;

/// The height of a bubble's letters, and the widest that its lines get, in canvas units.
const SPEECH_SIZE: f32 = 20.0;
const SPEECH_WIDTH: f32 = 340.0;
/// The height of a caption's letters, in points.
const CAPTION_SIZE: f32 = 28.0;
/// The most captions that are drawn.
const MAX_CAPTIONS: usize = 6;

/// The point on the canvas just above a thing.
fn above(thing: Thing, frame: &DrawState) -> Option<Point> {
    let thing = if thing == Thing::Level { Thing::PLAYER } else { thing };
    let [low, high] = thing.bounds(frame.sim)?;
    let lag = thing.velocity(frame.sim)? * (1.0 - frame.blend) * surefoot_time::DT;
    let top = Point::new(low.x.midpoint(high.x), high.y + 0.25) - lag;
    frame.view.sees(top, 1.0).then(|| frame.view.point(top))
}

/// `drawn` has the bubbles so far. A bubble that would cover one of them goes above it.
fn draw_bubble(canvas: &mut Canvas, text: &str, mut tip: Point, drawn: &mut Vec<Area>) {
    let size = canvas.legible(SPEECH_SIZE);
    let max_width = (SPEECH_WIDTH * size / SPEECH_SIZE).min(canvas.size.x - 3.0 * size);
    let lines = canvas.font.wrap(&canvas.language.get_filled(text), size, max_width);
    let width = canvas.font.widest(&lines, size).max(size);
    let half = Vector::new(width + 1.4 * size, (lines.len() as f32 * font::LINE_HEIGHT + 0.7) * size) / 2.0;
    let on_screen =
        |centre: Point| centre.inf(&(canvas.size - half).add_scalar(-8.0).into()).sup(&half.add_scalar(8.0).into());
    let over = |tip: Point| Area::around(on_screen(tip - Vector::y() * (half.y + 12.0)), 2.0 * half);
    for other in drawn.iter() {
        tip.y = if over(tip).overlaps(other) { other.min.y - 4.0 } else { tip.y };
    }
    let bubble = over(tip);
    drawn.push(bubble);
    let root = Point::new(tip.x.min(bubble.max.x - 22.0).max(bubble.min.x + 22.0), bubble.max.y - 2.0);
    let tail = vec![root - Vector::x() * 9.0, root + Vector::x() * 9.0, Point::new(root.x, root.y + 14.0)];
    canvas.outline(tail.clone(), 5.0, INK);
    canvas.outline(bubble.rounded(12.0), 5.0, INK);
    canvas.fill(bubble.rounded(12.0), CREAM);
    canvas.fill(tail, CREAM);
    canvas.lines(&lines, bubble.centre(), size, INK);
}

/// Draws a bobbing arrow over the thing that the grab button would use.
fn draw_prompt(canvas: &mut Canvas, frame: &DrawState, tip: Point) {
    let bob = if frame.reduced_motion { 0.0 } else { 3.0 * (6.0 * frame.time()).sin() as f32 };
    let arrow = [[0.0, 0.0], [-10.0, -15.0], [10.0, -15.0]].map(|[x, y]| tip + Vector::new(x, y - 4.0 + bob));
    canvas.outline(arrow.into(), 5.0, INK);
    canvas.fill(arrow.into(), MUSTARD);
}

pub(super) fn draw(scripts: &Scripts, canvas: &mut Canvas, frame: &DrawState) {
    let usable = scripts.within_reach(frame.sim).filter(|thing| !scripts.speech.contains_key(thing));
    usable.and_then(|thing| above(thing, frame)).into_iter().for_each(|tip| draw_prompt(canvas, frame, tip));
    let mut drawn = Vec::new();
    for (&thing, Speech { text, at, .. }) in &scripts.speech {
        let left_behind = || match thing {
            Thing::Level => Some(canvas.area().centre()),
            _ => (thing.bounds(frame.sim).is_none() && frame.view.sees(*at, 1.0))
                .then(|| frame.view.point(at + Vector::y())),
        };
        above(thing, frame).or_else(left_behind).into_iter().for_each(|tip| draw_bubble(canvas, text, tip, &mut drawn));
    }
    for text in scripts.captions.values().take(MAX_CAPTIONS) {
        canvas.banner(&canvas.language.get_filled(text), CAPTION_SIZE, CREAM);
    }
}

pub(super) fn react(event: &Event, effects: &mut Effects) {
    if let Some(&ScriptEvent::Burst { radius }) = event.kind.get() {
        for colour in [MUSTARD, CORAL, CREAM] {
            effects.burst(event.at, colour, (4.0 + 6.0 * radius) as usize, 4.0 + 4.0 * radius);
        }
        effects.shake((radius - 1.0) / 3.0);
    }
}
