//! A creature that hurts the player, and is knocked out or hurt by a stomp or by thrown junk.

use serde::Serialize;
use strum::{EnumIter, IntoStaticStr};
use surefoot_physics::Vector;
use surefoot_time::{DT, Seconds, Tick};

use crate::event::{EventKind, HappensTo, Who};
use crate::sim::{Hostility, PlayStatus, Step};

/// The player and a creature must overlap by this many metres to meet. Raising it forgives more grazes, but makes
/// stomps harder to land.
const GRAZE_MARGIN: f32 = 0.06;
/// A stomp bounces the player up by this fraction of the jump height. Raising it lets a stomp reach higher ledges.
const STOMP_BOUNCE: f32 = 0.6;
/// Junk that is faster than this many metres a second knocks a creature out. Lowering it lets merely pushed junk do so.
const KNOCKOUT_SPEED: f32 = 6.0;

#[derive(Clone, Debug, Serialize, IntoStaticStr, EnumIter)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub(super) enum CombatEvent {
    KnockedOut { stomped: bool },
}

impl HappensTo for CombatEvent {
    fn happens_to(&self) -> Who {
        Who::Creature
    }
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Combat {
    /// The damage that a touch does, if the creature hurts.
    damage: Option<u32>,
    recovers_after: Option<Seconds>,
    out_until: Option<Tick>,
    /// Whether the player was in the air, with their feet above this creature's middle, before this step.
    was_under: bool,
}

impl Combat {
    pub fn new(damage: Option<u32>, recovers_after: Option<Seconds>) -> Self {
        Self { damage, recovers_after, out_until: None, was_under: false }
    }

    /// A creature with several hearts loses one. Any other is knocked out.
    fn take_hit(&mut self, index: usize, stomped: bool, step: &mut Step) {
        if step.actors[index].health.max > 1 {
            return step.hurt(index, 1, None);
        }
        let actor = &mut step.actors[index];
        (actor.hostility, self.out_until) =
            (Hostility::KnockedOut, self.recovers_after.map(|time| Tick(step.clock.0 + time.nearest_tick().0)));
        step.events.push(actor.event(EventKind::own(CombatEvent::KnockedOut { stomped }), step.progress.tick.start()));
    }

    /// Hits by junk are detected before the physics step, because the collision will take the junk's speed away.
    pub fn before_step(&mut self, index: usize, step: &mut Step) {
        if self.out_until.take_if(|until| *until <= step.clock).is_some() {
            step.actors[index].hostility = Hostility::Hostile;
        }
        let (own, world) = (&step.actors[index].character, &*step.world);
        self.was_under = step
            .player
            .is_some_and(|player| !player.grounded && player.at.y > own.feet().y + own.tuning().size.y / 2.0);
        let is_hit = |touch: &crate::world::Touch| {
            let junk = touch.other.body.filter(|body| {
                body.is_loose() && step.actors.iter().all(|it| it.character.held() != Some(touch.other.collider))
            });
            junk.map(|body| body.velocity_at(touch.at)).is_some_and(|velocity| {
                let closing = (own.velocity() - velocity).dot(&touch.normal);
                velocity.norm() > KNOCKOUT_SPEED && closing > KNOCKOUT_SPEED / 2.0 && closing * DT > touch.gap
            })
        };
        let is_near_junk =
            world.neighbours(own.collider()).any(|id| world.body(id).is_some_and(|body| body.is_loose()));
        if step.actors[index].hostility == Hostility::Hostile
            && is_near_junk
            && world.touches(own.collider(), 0.5).iter().any(is_hit)
        {
            self.take_hit(index, false, step);
        }
    }

    pub fn after_step(&mut self, index: usize, step: &mut Step) {
        let is_fight = step.actors[0].is_player()
            && step.actors[index].hostility == Hostility::Hostile
            && step.progress.status == PlayStatus::Playing
            && !step.actors[0].is_waiting
            && !step.actors[index].is_waiting;
        let [player, own] = [0, index].map(|index| &step.actors[index].character);
        let (apart, [theirs, ours]) = (own.feet() - player.feet(), [player, own].map(|it| it.tuning().size));
        let is_met = apart.x.abs() < (theirs.x + ours.x) / 2.0 - GRAZE_MARGIN
            && (GRAZE_MARGIN - ours.y..theirs.y - GRAZE_MARGIN).contains(&apart.y);
        if !(is_fight && is_met) {
            return;
        }
        if self.was_under && player.velocity().y <= own.velocity().y {
            let rise = (2.0 * step.world.physics.gravity.length() * player.tuning().jump_height * STOMP_BOUNCE).sqrt();
            let velocity = Vector::new(player.velocity().x, rise);
            step.actors[0].character.launch(&mut step.world.physics, velocity);
            self.take_hit(index, true, step);
        } else if let Some(damage) =
            self.damage.filter(|_| !self.was_under && !step.actors[index].health.is_safe(step.clock))
        {
            step.hurt(0, damage, Some(Vector::x() * -apart.x));
        }
    }
}
