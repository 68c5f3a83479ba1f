//! Values that last from level to level, and the changes that scripts make to a character's tuning.

use surefoot_controller::Tuning;
use surefoot_script::Data;

use crate::PLAYER;
use crate::scene::characters::MAX_HEALTH;
use crate::scene::{Scene, apply_setting};
use crate::sim::Actor;
use crate::world::World;

/// The most values that can be kept.
pub(super) const MAX_KEPT: usize = 1_000;
/// The most bytes that they may take together. A browser's storage has about 5 MB for a whole site.
pub(super) const MAX_KEPT_BYTES: usize = 256 << 10;

/// The key that changes a character's full health. It is not one of the controller's tuning keys.
pub(super) const HEALTH: &str = "health";

/// The tuning key in a kept key such as `player.air_jumps`.
pub(super) fn tuning_key(key: &str) -> Option<&str> {
    key.strip_prefix(PLAYER)?.strip_prefix('.')
}

fn health_in(value: &Data) -> Result<u32, String> {
    let whole = match *value {
        Data::Whole(whole) => u32::try_from(whole).ok(),
        Data::Decimal(decimal) => (decimal.fract() == 0.0).then_some(decimal as u32),
        _ => None,
    };
    whole
        .filter(|it| (1..=MAX_HEALTH).contains(it))
        .ok_or(format!("`{HEALTH}` must be a whole number from 1 to {MAX_HEALTH}"))
}

/// Sets one key of `tuning`. The error says why the key or the value is refused.
pub(super) fn retuned(mut tuning: Tuning, key: &str, value: &Data) -> Result<Tuning, String> {
    if key == HEALTH {
        return health_in(value).map(|_| tuning);
    } else if key.contains(|letter: char| !(letter.is_ascii_alphanumeric() || "_.".contains(letter))) {
        return Err(format!("there is no tuning key called \"{key}\""));
    }
    apply_setting(&format!("{key}={}", value.to_toml()), &mut tuning)
        .map(|()| tuning)
        .map_err(|error| error.in_one_line())
}

/// Refuses a kept value that would be a wrong tuning for the player.
pub(crate) fn check(key: &str, value: &Data) -> Result<(), String> {
    tuning_key(key).map_or(Ok(()), |key| retuned(Tuning::default(), key, value).map(|_| ()))
}

/// Tunes the player, if the kept `key` asks for that.
pub(super) fn apply(key: &str, value: &Data, player: &mut Actor, scene: &Scene, world: &mut World) {
    tuning_key(key).into_iter().for_each(|key| player.tune(key, value, scene, world));
}

impl Actor {
    /// A value that is out of range changes nothing. It may come from a saved game that was edited by hand.
    pub(super) fn tune(&mut self, key: &str, value: &Data, scene: &Scene, world: &mut World) {
        if key == HEALTH {
            // New hearts are full.
            let max = health_in(value).unwrap_or(self.health.max);
            (self.health.left, self.health.max) =
                ((self.health.left + max.saturating_sub(self.health.max)).min(max), max);
        } else if self.tuned.get(key) != Some(value) && retuned(Tuning::default(), key, value).is_ok() {
            self.tuned.insert(key.into(), value.clone());
            self.retune(self.character.tuning().clone(), scene, world);
        }
    }

    /// Takes back the change that scripts have made to one key.
    pub(super) fn untune(&mut self, key: &str, scene: &Scene, world: &mut World) {
        let own = scene.characters().chain(scene.creature_templates.values()).find(|def| def.name == self.name);
        if let Some(def) = own.filter(|_| self.tuned.remove(key).is_some()) {
            self.retune(def.tuning.clone(), scene, world);
        }
    }

    /// Gives the character `tuning`, with the changes that scripts have made on top of it.
    pub fn retune(&mut self, tuning: Tuning, scene: &Scene, world: &mut World) {
        let change = |tuning: Tuning, (key, value): (&String, _)| retuned(tuning.clone(), key, value).unwrap_or(tuning);
        let mut tuning = self.tuned.iter().fold(tuning, change);
        self.is_player().then(|| scene.without.apply(&mut tuning));
        if tuning != *self.character.tuning() {
            _ = self.character.retune(&mut world.physics, tuning);
        }
    }
}
