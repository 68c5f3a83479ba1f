//! What the player brings into a level: the values that have been kept, and the place to enter at.

use surefoot_schema::{Read, Table, keys};
use surefoot_script::{Data, Values};

use crate::PLAYER;
use crate::parts::script::{ValuesByName, read_values};

/// The start of each kept key that says what has been collected in a room.
pub(crate) const COLLECTED: &str = "collected.";

/// Whether a kept key is the engine's own record of a room, rather than a script's value.
pub fn is_collected_key(key: &str) -> bool {
    key.starts_with(COLLECTED)
}

keys! {
    #[allow(dead_code)]
    pub struct ArrivalKeys {
        /// The values that scripts have kept from earlier levels, for testing a level by itself. A saved game's values
        /// replace them.
        kept: Option<ValuesByName> = None, example("{ coins = 3, player.air_jumps = 1 }");
        /// The name of the thing at which the player starts, as if they had come through a door.
        entry: Option<String> = None;
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Arrival {
    pub kept: Values,
    pub entry: Option<String>,
}

impl Arrival {
    pub(super) fn read(root: &Table) -> Read<Self> {
        let mut kept = read_values(root, &ArrivalKeys::kept)?;
        // TOML reads `player.air_jumps` as a table within a table.
        if let Some(Data::Map(tuning)) = kept.get(PLAYER).cloned() {
            kept.remove(PLAYER);
            kept.extend(tuning.into_iter().map(|(key, value)| (format!("{PLAYER}.{key}"), value)));
        }
        for (key, value) in &kept {
            crate::parts::script::check_kept(key, value)
                .map_err(|cause| root.error_at(ArrivalKeys::kept.name, cause))?;
        }
        Ok(Self { kept, entry: root.value(&ArrivalKeys::entry)? })
    }

    /// The start of a level. What was collected in the rooms of an earlier level is forgotten.
    pub fn at_start(mut kept: Values) -> Self {
        kept.retain(|key, _| !is_collected_key(key));
        Self { kept, entry: None }
    }

    /// Writes the keys into a scene.
    pub fn write(&self, table: &mut dyn toml_edit::TableLike) {
        let kept = (!self.kept.is_empty()).then(|| (ArrivalKeys::kept.name, Data::Map(self.kept.clone()).to_toml()));
        for (key, value) in kept.into_iter().chain(self.entry.as_ref().map(|it| (ArrivalKeys::entry.name, it.into()))) {
            surefoot_schema::edit::set(table, key, value);
        }
    }
}
