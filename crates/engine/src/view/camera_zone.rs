//! Applies the camera zone that the player is in.

use surefoot_draw::{Area, Framing, Viewport};
use surefoot_physics::{Point, Vector};

use crate::sim::Simulation;

/// Seconds in which the zoom goes most of the way to a new value. Lowering it makes the edge of a zone a jolt.
const ZOOM_TIME: f32 = 0.35;

/// The zoom that camera zones have given so far. It is `None` before the first frame, which starts at its zone's zoom.
#[derive(Default)]
pub(super) struct ZoneZoom(Option<f32>);

impl ZoneZoom {
    /// Changes the framing rather than the view, so that the camera glides into a zone's bounds.
    pub fn apply(&mut self, framing: Framing, sim: &Simulation, subject: Point, canvas: Vector, dt: f32) -> Framing {
        let zone = sim.player().and_then(|_| sim.stage.parts.zones.camera_at(subject, &sim.stage.signals));
        if zone.is_none() && self.0.is_none_or(|zoom| zoom == 1.0) {
            self.0 = Some(1.0);
            return framing;
        }
        let scale = canvas.component_div(&framing.span).min();
        let (zoom, area) = (zone.map_or(1.0, |zone| zone.zoom), Area { min: Point::origin(), max: canvas.into() });
        let free = Viewport { centre: subject + (framing.centre - subject) / zoom, scale: scale * zoom, area };
        let wanted = zone.and_then(|zone| zone.bounds).map_or(free, |bounds| free.clamped_to(bounds, subject));
        let goal = wanted.scale / scale;
        let eased = self.0.map_or(goal, |now| goal + (now - goal) * (-dt / ZOOM_TIME).exp());
        let zoom = *self.0.insert(if (eased - goal).abs() < 1e-3 { goal } else { eased });
        Framing { centre: wanted.centre, span: framing.span / zoom, ..framing }
    }
}
