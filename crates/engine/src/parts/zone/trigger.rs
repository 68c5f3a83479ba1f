//! What goals, hazards, pickups and checkpoints do to the player.

use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};
use surefoot_physics::{Convex, Point, Span, Vector};

use super::{Zone, ZoneKind, Zones, object};
use crate::event::{CheckpointName, EventKind, HappensTo, PickupName, Who};
use crate::sim::{PlayStatus, Step, player_of};

/// A player passes a checkpoint from up to this many metres above it. Lowering it lets a high jump miss the checkpoint.
const CHECKPOINT_OVERHEAD: f32 = 4.0;

#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum ZoneEvent {
    Pickup {
        zone: PickupName,
        #[serde(skip)]
        id: usize,
        #[serde(skip)]
        centre: Point,
    },
    Checkpoint {
        zone: CheckpointName,
        #[serde(skip)]
        centre: Point,
    },
    /// A character has gone into water.
    Splashed,
}

impl HappensTo for ZoneEvent {
    fn happens_to(&self) -> Who {
        if let Self::Splashed = self { Who::Anyone } else { Who::Player }
    }
}

impl Zone {
    pub(crate) fn pickup_event(&self) -> EventKind {
        EventKind::own(ZoneEvent::Pickup {
            zone: PickupName(self.def.name.clone()),
            id: self.id,
            centre: self.centre(),
        })
    }
}

/// Whether the player is alive and on safe ground.
fn is_safe(step: &Step) -> bool {
    step.progress.status == PlayStatus::Playing
        && step.actors.first().is_some_and(|it| it.is_on_safe_ground(step.world))
}

impl Zones {
    fn mark_reached(&mut self, zone: &Zone, step: &mut Step) {
        if zone.def.template.is_none() {
            step.progress.reached.insert(object(zone.id));
        } else if let Some(zone) = self.get_mut(zone.id) {
            zone.is_taken = true;
        }
    }

    fn activate_checkpoint(&mut self, zone: &Zone, step: &mut Step) -> EventKind {
        self.mark_reached(zone, step);
        (self.passed, step.checkpoint_zone) = (None, Some(zone.id));
        EventKind::own(ZoneEvent::Checkpoint { zone: CheckpointName(zone.def.name.clone()), centre: zone.centre() })
    }

    pub(super) fn trigger(&mut self, step: &mut Step) {
        let Some(player) = step.player else { return };
        let actor = player_of(step.actors).map(|it| (it.character.tuning().size, it.centre()));
        let size = actor.map_or(surefoot_controller::Tuning::default().size, |(size, _)| size);
        for zone in Vec::from_iter(self.all.iter().filter(|zone| zone.holds(player.at, size)).cloned()) {
            let is_new = !zone.is_reached(step.progress);
            let kind = match (zone.def.kind, zone.def.damage, actor) {
                _ if step.progress.status != PlayStatus::Playing => break,
                _ if !zone.is_active(step.signals) => None,
                (ZoneKind::Hazard, damage, Some((_, middle))) => {
                    match damage {
                        Some(damage) => step.hurt(0, damage, Some(middle - zone.centre())),
                        None => step.kill(0),
                    }
                    step.end_life();
                    None
                }
                (ZoneKind::Goal, ..) => Some(step.progress.finish()),
                (ZoneKind::Pickup, ..) if is_new => {
                    self.mark_reached(&zone, step);
                    self.created_pickups += usize::from(zone.def.template.is_some());
                    Some(zone.pickup_event())
                }
                (ZoneKind::Checkpoint, ..) if is_new && player.grounded => Some(self.activate_checkpoint(&zone, step)),
                _ => None,
            };
            kind.into_iter().for_each(|kind| step.report(kind, player.at));
        }
        if !player.grounded {
            self.passed = self.checkpoint_below(player.at, size, step).or(self.passed);
        } else if let Some(zone) = self.passed.take_if(|_| is_safe(step)).and_then(|id| self.get(id)).cloned() {
            let kind = self.activate_checkpoint(&zone, step);
            step.report(kind, player.at);
        }
    }

    /// The checkpoint that a player in the air is in or above, so that jumping over one activates it.
    fn checkpoint_below(&self, feet: Point, size: Vector, step: &Step) -> Option<usize> {
        let is_passed = |zone: &&Zone| {
            let floor = step.world.floor_below(feet + Vector::y() * 0.1, Vector::repeat(0.05), CHECKPOINT_OVERHEAD);
            let fall = feet.y - floor.unwrap_or(feet.y - CHECKPOINT_OVERHEAD);
            zone.overlaps(&Convex::rectangle(Span::around(0.0, size.x / 2.0), -fall.max(0.0), size.y), feet)
        };
        let near = self.of_kind(ZoneKind::Checkpoint).filter(|zone| zone.is_near(feet, size));
        near.filter(|zone| !zone.is_reached(step.progress) && zone.is_active(step.signals))
            .find(is_passed)
            .map(|it| it.id)
    }
}
