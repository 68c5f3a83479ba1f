//! Bodies that hurt a character who touches them.

use serde::Serialize;
use surefoot_draw::colour::{CORAL, WHITE};
use surefoot_draw::{Canvas, Sprite};
use surefoot_physics::Vector;
use surefoot_schema::{Read, Section, Table, keys};

use super::body::{PerBody, decoration};
use super::handles::{Group, PaletteEntry};
use super::{Part, body};
use crate::event::EventKind;
use crate::scene::Scene;
use crate::scene::characters::MAX_HEALTH;
use crate::sim::Step;
use crate::view::DrawState;
use crate::world::BodyId;

/// A character within this many metres of a harmful body is touching it. Raising it hurts across a visible gap.
const TOUCH_GAP: f32 = 0.01;

keys! {
    struct HarmKeys {
        /// Whether the body takes `damage` from a character that touches it.
        hurts: bool = false;
    }
}

keys! {
    pub(super) struct DamageKeys {
        /// The health that a touch takes. A character that survives is knocked back, and is then safe for a second. By
        /// default, a body or a creature that `hurts` takes 1, and a hazard kills.
        damage: Option<u32> = None, within(0.0..=MAX_HEALTH as f64);
    }
}

/// The damage of a body or a creature, or `None` if it does not hurt.
pub(super) fn read_damage(table: &Table, hurts: bool) -> Read<Option<u32>> {
    let is_idle = !hurts && table.has(DamageKeys::damage.name) && !table.inherits(DamageKeys::damage.name);
    table.refuse_if(is_idle, &DamageKeys::damage, "`damage` has no meaning without `hurts`", "add `hurts = true`")?;
    Ok(Some(DamageKeys::read(table)?.damage.unwrap_or(1)).filter(|_| hurts))
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Harms {
    #[serde(skip)]
    damages: PerBody<u32>,
}

impl Part for Harms {
    fn sections(&self) -> &'static [Section] {
        const { &[body::TABLE.with(HarmKeys::KEYS), body::TABLE.with(DamageKeys::KEYS)] }
    }

    fn read(&mut self, root: &Table, scene: &mut Scene) -> Read<()> {
        for (id, table) in body::tables(root)? {
            self.damages.set(id, read_damage(&table, HarmKeys::read(&table)?.hurts)?);
            if self.damages.contains(id) {
                (scene.body_mut(id).hurts, scene.body_mut(id).is_safe_ground) = (true, false);
            }
        }
        Ok(())
    }

    fn events(&self) -> Vec<EventKind> {
        Vec::new()
    }

    fn body_added(&mut self, template: BodyId, id: BodyId, _: &mut Step) {
        self.damages.copy(template, id);
    }

    fn body_removed(&mut self, id: BodyId) {
        self.damages.remove(id);
    }

    fn after_step(&mut self, step: &mut Step) {
        for index in (0..step.actors.len()).take_while(|_| !self.damages.is_empty()) {
            let own = step.actors[index].character.collider();
            if !step.world.neighbours(own).any(|id| self.damages.contains(id)) {
                continue;
            }
            let touches = step.world.touches(own, TOUCH_GAP).into_iter();
            let hits = touches.filter_map(|touch| Some((*self.damages.get(touch.other.body?.id)?, -touch.normal)));
            if let Some((damage, away)) = hits.max_by_key(|(damage, _)| *damage) {
                step.hurt(index, damage, Some(away));
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &DrawState) {
        let view = &frame.view;
        for (body, pose, _) in decoration::visible(&self.damages, frame) {
            let outline = &body.def.shape.outline;
            let mut teeth = decoration::along_edges(&body, &pose, frame, 0.3, 0.0, |_| true);
            if teeth.is_empty() {
                // A ball's edges are each too short for a spike, so its spikes go on its corners.
                let tooth = |corner: &surefoot_physics::Point| {
                    (pose * nalgebra::Isometry2::new(corner.coords, (-corner.x).atan2(corner.y)), 0.26)
                };
                teeth.extend(outline.iter().step_by(outline.len().div_ceil(12)).map(tooth));
            }
            for (place, pitch) in teeth {
                view.sprite(
                    canvas,
                    Sprite::named("things/spike"),
                    &(place * nalgebra::Isometry2::translation(0.0, 0.06)),
                    Vector::new(pitch, 0.22),
                    WHITE,
                );
            }
            canvas.outline(view.points(&pose, outline), 0.08 * view.scale, CORAL);
        }
    }

    fn palette(&self) -> &'static [PaletteEntry] {
        const {
            &[PaletteEntry::marker(body::TABLE.table, "moving", [1.2, 1.2])
                .shown(Group::Dangers, "Saw", "It spins, and hurts on touch.")
                .with("hurts = true\nradius = 0.6\nspin = 240.0")
                .featuring(&["damage", "spin"])]
        }
    }
}
