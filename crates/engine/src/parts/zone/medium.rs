//! Tells the world and the characters of the water and the wind that they are in.

use surefoot_physics::{Span, Vector};

use super::{Zone, ZoneEvent, ZoneKind, Zones};
use crate::event::EventKind;
use crate::sim::{Actor, Step};
use crate::world::{Field, FieldKind};

/// A character that enters water faster than this many metres a second splashes. Lowering it makes wading splash.
const SPLASH_SPEED: f32 = 3.0;

impl Zone {
    fn field(&self) -> Option<Field> {
        let kind = match self.def.kind {
            ZoneKind::Water => FieldKind::Water { density: self.def.density, flow: self.velocity },
            ZoneKind::Wind => FieldKind::Wind { acceleration: self.def.force },
            _ => return None,
        };
        Some(Field { pose: self.pose, size: self.def.size, kind })
    }

    /// The height of the water's surface above the feet, if the lower half of the character is in this water.
    fn depth_of(&self, actor: &Actor) -> Option<f32> {
        let (feet, size) = (actor.character.feet(), actor.character.tuning().size);
        let is_wet = self.def.kind == ZoneKind::Water && self.holds(feet, Vector::new(0.01, size.y / 2.0));
        Some(is_wet.then(|| self.shape())?.top(Span::around(feet.x, 0.01))?.point.y - feet.y)
    }

    fn wind_on(&self, actor: &Actor) -> Option<Vector> {
        let (feet, size) = (actor.character.feet(), actor.character.tuning().size);
        (self.def.kind == ZoneKind::Wind && self.holds(feet, Vector::new(0.01, size.y))).then_some(self.def.force)
    }
}

impl Zones {
    pub(super) fn apply_media(&mut self, step: &mut Step) {
        let is_medium = |zone: &&Zone| matches!(zone.def.kind, ZoneKind::Water | ZoneKind::Wind);
        let media = Vec::from_iter(self.all.iter().filter(is_medium).filter(|zone| zone.is_active(step.signals)));
        step.world.set_fields(media.iter().filter_map(|zone| zone.field()).collect());
        let were_wet = std::mem::take(&mut self.wet);
        for actor in step.actors.iter_mut() {
            let depths = media.iter().filter_map(|zone| Some((zone.depth_of(actor)?, zone.velocity)));
            let water = depths.max_by(|a, b| a.0.total_cmp(&b.0));
            let (wind, (depth, flow)) =
                (media.iter().filter_map(|it| it.wind_on(actor)).sum(), water.unwrap_or_default());
            actor.character.set_wind(wind);
            actor.character.set_water(depth, flow);
            actor.character.set_afloat(step.world.afloat().iter().copied());
            self.wet.extend(water.map(|_| actor.id));
            if water.is_some() && !were_wet.contains(&actor.id) && actor.character.velocity().y < flow.y - SPLASH_SPEED
            {
                step.events.push(actor.event(EventKind::own(ZoneEvent::Splashed), step.progress.tick.start()));
            }
        }
    }
}
