//! The macro action that tries out the things that a script may care about.

use surefoot_engine::parts::script::Thing;
use surefoot_engine::scene::Button;
use surefoot_engine::sim::{Hostility, Simulation};

use super::MAX_TICKS;
use super::travel::SWITCH_RANGE;
use crate::solver::buttons::ButtonSet;
use crate::solver::feet;
use crate::solver::rollout::Rollout;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Touch,
    Use,
    Stomp,
}

/// The things that are worth a visit, each with a weight that is greater for a nearer one.
pub(super) fn targets(sim: &Simulation) -> Vec<((Thing, Purpose), f32)> {
    let (parts, is_scripted) = (&sim.stage.parts, !sim.scene.scripts.is_empty());
    let scripted =
        parts.scripts.interactive(sim).map(|(it, is_used)| (it, if is_used { Purpose::Use } else { Purpose::Touch }));
    let pickups = parts.zones.pickups_left(&sim.progress).take_while(|_| is_scripted);
    let enemies = sim.stage.actors[1..].iter().filter(|it| it.hostility == Hostility::Hostile);
    let enemies =
        enemies.filter(|it| is_scripted || it.health.max > 1).map(|it| (Thing::Character(it.id), Purpose::Stomp));
    let weigh = |target: (Thing, Purpose)| {
        let distance = (target.0.position(sim)? - feet(sim)).norm();
        (distance < SWITCH_RANGE).then_some((target, 1.0 / (3.0 + distance)))
    };
    scripted.chain(pickups.map(|(id, _)| (Thing::Zone(id), Purpose::Touch))).chain(enemies).filter_map(weigh).collect()
}

impl Rollout<'_> {
    pub(super) async fn visit(&mut self) -> Option<()> {
        let (thing, purpose) = self.weighted(&targets(&self.sim))?;
        if purpose == Purpose::Stomp {
            return self.stomp(thing).await;
        }
        let is_usable = |sim: &Simulation| sim.stage.parts.scripts.within_reach(sim) == Some(thing);
        if !is_usable(&self.sim) {
            let pushes = self.chance(0.3);
            self.travel_to(thing.position(&self.sim)?.x, pushes).await?;
        }
        let head = feet(&self.sim).y + self.player().tuning().size.y;
        if purpose == Purpose::Use && is_usable(&self.sim) {
            self.tap(ButtonSet::default(), Button::Grab).await
        } else if thing.bounds(&self.sim).is_some_and(|[low, _]| low.y > head) && !self.sim.scene.without.jump {
            self.jump(0.0).await
        } else {
            self.hold(ButtonSet::default(), 12, |_| false).await
        }
    }

    /// Runs up to a creature, jumps, and steers to come down on it.
    async fn stomp(&mut self, enemy: Thing) -> Option<()> {
        let way = |sim: &Simulation| enemy.position(sim).map_or(0.0, |at| at.x - feet(sim).x);
        let [low, high] = enemy.bounds(&self.sim)?;
        let take_off = (high.x - low.x) / 2.0 + self.between(1.5, 4.0);
        self.release(Button::Jump).await?;
        self.hold(ButtonSet::toward(way(&self.sim)), MAX_TICKS, |sim| way(sim).abs() < take_off).await?;
        for tick in 0..MAX_TICKS {
            let away = way(&self.sim) - 0.1 * self.player().velocity().x;
            self.press(ButtonSet::toward(if away.abs() < 0.2 { 0.0 } else { away }).with(Button::Jump, true)).await?;
            if self.has_bounced || (tick > 2 && self.has_footing()) {
                break;
            }
        }
        Some(())
    }
}
