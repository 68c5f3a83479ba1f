//! Short-lived effects for Hoard's events: sparks, floating text, and smashed junk that flies away.

use nalgebra::Isometry2;
use surefoot_draw::colour::*;
use surefoot_draw::pattern::cell_noise;
use surefoot_draw::{Align, Canvas, Colour, Effects, Sprite, Viewport, msg};
use surefoot_engine::event::{Event, LookName};
use surefoot_physics::{Point, Vector};
use surefoot_time::DT;

use super::loot;
use crate::hoard::LootKind;
use crate::hoard::event::HoardEvent;

/// Seconds for which floating text or debris lasts.
const LIFETIME: f32 = 1.0;

enum Content {
    Text(String, Colour),
    /// A smashed piece's sprite, and its sideways speed in m/s.
    Debris(Sprite, f32),
}

struct Popup {
    content: Content,
    from: Point,
    age: f32,
}

#[derive(Default)]
pub(super) struct EventEffects {
    all: Vec<Popup>,
    debris_count: i32,
}

impl EventEffects {
    pub fn follow(&mut self, events: &[Event], effects: &mut Effects) {
        self.all.iter_mut().for_each(|popup| popup.age += DT);
        self.all.retain(|popup| popup.age < LIFETIME);
        for event in events {
            if let Some(kind) = event.kind.get() {
                self.react(kind, event.at, effects);
            }
        }
    }

    fn add(&mut self, content: Content, from: Point) {
        self.all.push(Popup { content, from, age: 0.0 });
    }

    fn react(&mut self, kind: &HoardEvent, at: Point, effects: &mut Effects) {
        let overhead = at + Vector::y() * 2.0;
        match *kind {
            HoardEvent::Collected { loot, points } => {
                let (_, colour) = loot::look(loot);
                effects.burst(at, colour, 8 + loot.points() as usize / 3, 7.0);
                self.add(Content::Text(format!("+{points}"), colour.mixed(CREAM, 0.3)), at + Vector::y() * 0.5);
                if loot == LootKind::Trophy {
                    self.add(Content::Text(msg("Super jump ready").into(), CREAM), at + Vector::y() * 1.1);
                }
            }
            HoardEvent::Stunned => {
                effects.burst(overhead, CORAL, 14, 7.0);
                effects.shake(0.9);
            }
            HoardEvent::SuperJump => {
                effects.dust(at, 1.0);
                effects.burst(at, MUSTARD, 30, 11.0);
                effects.shake(0.8);
            }
            HoardEvent::Smashed { piece: LookName(ref piece), .. } => {
                effects.burst(at, WOOD_LIGHT, 10, 9.0);
                effects.shake(0.7);
                self.debris_count += 1;
                let speed = (4.0 + 5.0 * cell_noise(self.debris_count, 0))
                    * if self.debris_count % 2 == 0 { 1.0 } else { -1.0 };
                if let Some(piece) = piece {
                    self.add(Content::Debris(Sprite::named(&format!("junk/{piece}")), speed), at);
                }
            }
            HoardEvent::Escaped => self.add(Content::Text(msg("Phew!").into(), GREEN.mixed(CREAM, 0.4)), overhead),
            HoardEvent::Trapped => effects.shake(1.0),
            HoardEvent::Returned => {
                effects.dust(at, 0.6);
                effects.burst(at, WOOD_LIGHT, 12, 6.0);
            }
            HoardEvent::Warning { .. } | HoardEvent::Countdown => {}
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &Viewport) {
        for Popup { content, from, age } in &self.all {
            let opacity = 3.0 * (1.0 - age / LIFETIME);
            match content {
                Content::Text(text, colour) => {
                    let at = view.point(from + Vector::y() * 0.9 * age.sqrt());
                    canvas.caption(
                        canvas.language.get(text),
                        at,
                        canvas.legible(28.0),
                        Align::Centre,
                        colour.faded(opacity),
                    );
                }
                Content::Debris(sprite, speed) => {
                    let at = from + Vector::new(*speed, 15.0 - 18.0 * age) * *age;
                    view.sprite(
                        canvas,
                        *sprite,
                        &Isometry2::new(at.coords, -speed * age),
                        sprite.size(),
                        WHITE.faded(opacity),
                    );
                }
            }
        }
    }
}
