//! What a game's scripts have kept, and the room that the player was last in.

use serde::{Deserialize, Serialize};
use surefoot_script::Values;

use super::store::Saved;

/// Where play goes on. The files are named from the game's folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Place {
    pub level: String,
    /// The room behind the last door, if the player has been through one in this level.
    pub room: Option<String>,
    pub entry: Option<String>,
    /// The seconds that had been played in the level when the room was entered.
    pub seconds: f64,
    pub is_assisted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Adventure {
    pub kept: Values,
    pub place: Option<Place>,
}

impl Adventure {
    /// Makes the changes that led from `before` to `after`, and leaves every other value as it is.
    pub fn update(&mut self, before: &Values, after: &Values) {
        self.kept.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
        let changed = after.iter().filter(|(key, value)| before.get(*key) != Some(value));
        self.kept.extend(changed.map(|(key, value)| (key.clone(), value.clone())));
    }
}

impl Saved for Adventure {
    fn merge(&mut self, base: &Self, ours: &Self) {
        self.update(&base.kept, &ours.kept);
        if ours.place != base.place {
            self.place = ours.place.clone();
        }
    }
}

#[cfg(test)]
mod tests {
    use surefoot_script::Data;

    use super::super::store::Store;
    use super::*;

    #[test]
    fn two_windows_keep_each_others_values_and_each_value_keeps_its_type() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::<Adventure>::open(Some(folder.path()), "adventure");
        let values =
            |all: &[(&str, Data)]| Values::from_iter(all.iter().map(|(key, it)| (key.to_string(), it.clone())));
        let first = values(&[("coins", Data::Whole(3)), ("key", Data::Flag(true))]);
        let second = values(&[("time", Data::Decimal(2.0)), ("bag", Data::List(vec![Data::Text("\"rope\"".into())]))]);
        let mut windows = [open(), open()];
        windows[0].change(|it| it.update(&Values::new(), &first));
        windows[1].change(|it| it.update(&Values::new(), &second));
        windows[0].change(|it| it.update(&first, &values(&[("coins", Data::Whole(4))])));
        assert_eq!(open().kept, second.into_iter().chain([("coins".into(), Data::Whole(4))]).collect());
    }
}
