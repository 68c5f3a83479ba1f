//! What the search makes of scripts, without knowing what any of them is for. A change in health, in a kept value, in the
//! emitted names or in a small discrete value of `this` is a new fact.

use std::collections::{BTreeMap, BTreeSet};

use surefoot_engine::event::ActorId;
use surefoot_engine::parts::script::Thing;
use surefoot_engine::scene::is_collected_key;
use surefoot_engine::sim::{Input, Simulation};
use surefoot_script::Data;
use surefoot_time::Seconds;

use super::facts::digest;
use super::pause;

/// A whole number beyond this is taken for a timer or a score. Raising it lets such numbers multiply the archive.
const MAX_DISCRETE: i32 = 32;
/// How long the scripts are watched with an idle player, to find the values that change by themselves.
const IDLE_TIME: Seconds = Seconds(4.0);
/// What a lost heart of the player's, and one of a creature's, counts for among the achievements.
const PLAYER_HEART: f32 = -0.2;
const CREATURE_HEART: f32 = 0.5;

/// The things that a room starts with, each with the keys of its `this` that change with no help from the player.
pub(super) struct ScriptFacts(BTreeMap<Thing, BTreeSet<String>>);

fn digest_of(value: &Data) -> u64 {
    match value {
        Data::Flag(flag) => digest(flag),
        Data::Whole(whole) => digest(whole.clamp(&-MAX_DISCRETE, &MAX_DISCRETE)),
        Data::Text(text) => digest(text),
        Data::List(items) => items.iter().fold(0, |all, one| digest((all, digest_of(one)))),
        Data::Map(map) => map.iter().fold(0, |all, (key, one)| digest((all, key, digest_of(one)))),
        Data::Decimal(_) => 0,
    }
}

/// The health that has been taken from the creatures that have several hearts, as those are worth fighting.
fn damage_done(sim: &Simulation) -> u32 {
    let tough = sim.scene.other_characters.iter().zip(1..).filter(|(def, _)| def.health > 1);
    let left = |id| Thing::Character(ActorId(id)).actor(sim).map_or(0, |actor| actor.health.left);
    tough.map(|(def, id)| def.health.saturating_sub(left(id))).sum()
}

fn damage_taken(sim: &Simulation) -> u32 {
    sim.player().map_or(0, |player| player.health.max - player.health.left)
}

/// A count of what is likely to bring a win nearer.
pub(super) fn achievements(sim: &Simulation) -> f32 {
    let scripts = &sim.stage.parts.scripts;
    let kept = scripts.kept().keys().filter(|key| !is_collected_key(key)).count();
    (kept + scripts.emitted().len()) as f32
        + CREATURE_HEART * damage_done(sim) as f32
        + PLAYER_HEART * damage_taken(sim) as f32
}

impl ScriptFacts {
    pub async fn new(start: &Simulation) -> Self {
        let mut restless = BTreeMap::from_iter(start.stage.parts.scripts.states().map(|it| (it.0, BTreeSet::new())));
        let (mut sim, mut first) = (start.clone(), BTreeMap::new());
        while !restless.is_empty() && sim.tick().end() < IDLE_TIME && !sim.is_over() {
            sim.step(Input::default());
            for (thing, state) in sim.stage.parts.scripts.states() {
                let Some(keys) = restless.get_mut(&thing) else { continue };
                for (key, value) in state.discrete(MAX_DISCRETE) {
                    let has_changed = *first.entry((thing, key.clone())).or_insert_with(|| value.clone()) != value;
                    keys.extend(has_changed.then_some(key));
                }
            }
            pause().await;
        }
        Self(restless)
    }

    /// A digest of the facts. It is 0 in a level that has no scripts and no hearts.
    pub fn digest(&self, sim: &Simulation) -> u64 {
        let scripts = &sim.stage.parts.scripts;
        let mut all = u64::from(damage_done(sim)) << 32 | u64::from(damage_taken(sim));
        for (thing, state) in scripts.states() {
            let Some(restless) = self.0.get(&thing) else { continue };
            let entries = state.discrete(MAX_DISCRETE).into_iter().filter(|(key, _)| !restless.contains(key));
            all = entries.fold(digest((all, surefoot_script::Handle::from(thing).0)), |all, (key, value)| {
                digest((all, key, digest_of(&value)))
            });
        }
        let kept = scripts.kept().iter().filter(|(key, _)| !is_collected_key(key));
        let all = kept.fold(all, |all, (key, value)| digest((all, key, digest_of(value))));
        scripts.emitted().iter().fold(all, |all, name| digest((all, name)))
    }
}
