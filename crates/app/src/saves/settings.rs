//! The player's saved settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use surefoot_engine::sim::Assists;
use surefoot_engine::view::overlay::OverlayLayers;
use surefoot_time::Seconds;

use super::store::Saved;
use crate::controls::Bindings;

/// The most that a level can be slowed, in tenths of full speed. At 10 it would stop.
const MAX_SLOWING: u8 = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// The music's volume, from 0 to 1.
    pub music_volume: f32,
    /// The sound effects' volume, from 0 to 1.
    pub effects_volume: f32,
    pub full_screen: bool,
    pub reduced_motion: bool,
    /// The code of the language that the player has chosen, if they have.
    pub language: Option<String>,
    /// How long after the song clock a beat is heard and tapped, in milliseconds.
    pub audio_offset_ms: i16,
    pub keys: Bindings,
    /// What the overlay shows.
    pub layers: OverlayLayers,
    /// The paths of the songs that have been dropped on the game, newest first.
    pub dropped: Vec<String>,
    /// What is known of the player's songs, by path.
    pub songs: BTreeMap<String, SongRecord>,
    /// The difficulty of levels made from the player's recordings, from 0 to 2.
    pub difficulty: u8,
    /// The assists that are on in levels.
    pub assists: Assists,
    /// How much levels are slowed, in tenths of full speed.
    slowing: u8,
    /// Whether a level shows the ghost of its best run.
    pub ghost: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SongRecord {
    /// A hash of the file's content.
    pub id: String,
    /// The paths of a chart's audio files.
    pub audio: Vec<String>,
    /// The name of the audio that a chart lacks, in lower case and with no extension.
    pub awaits: Option<String>,
    /// Whether the song was dropped, and has yet to be made into a level.
    pub is_untried: bool,
}

impl Settings {
    pub fn level_speed(&self) -> f32 {
        1.0 - f32::from(self.slowing.min(MAX_SLOWING)) / 10.0
    }

    pub fn step_level_speed(&mut self, step: i8) {
        self.slowing = self.slowing.min(MAX_SLOWING).saturating_add_signed(-step).min(MAX_SLOWING);
    }

    pub fn audio_offset(&self) -> Seconds {
        Seconds(f64::from(self.audio_offset_ms) / 1e3)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            music_volume: 0.7,
            effects_volume: 0.8,
            full_screen: false,
            reduced_motion: false,
            language: None,
            audio_offset_ms: 0,
            keys: Bindings::default(),
            layers: OverlayLayers::default(),
            dropped: Vec::new(),
            songs: BTreeMap::new(),
            difficulty: 1,
            assists: Assists::default(),
            slowing: 0,
            ghost: true,
        }
    }
}

impl Saved for Settings {
    fn merge(&mut self, base: &Self, ours: &Self) {
        let [Ok(mut merged), Ok(base), Ok(serde_json::Value::Object(ours))] =
            [&*self, base, ours].map(serde_json::to_value)
        else {
            return;
        };
        ours.into_iter().filter(|(key, value)| base[key] != *value).for_each(|(key, value)| merged[key] = value);
        serde_json::from_value(merged).into_iter().for_each(|merged| *self = merged);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::super::store::Store;
    use super::*;
    use crate::controls::Action;

    #[test]
    fn settings_of_format_1_open_whole() {
        let folder = tempfile::tempdir().unwrap();
        let text = r#"{"format":1,"music_volume":0.2,"effects_volume":1,"full_screen":true,"reduced_motion":true,"audio_offset_ms":-35,"keys":{"jump":["J"]}}"#;
        fs::write(folder.path().join("settings.json"), text).unwrap();
        let mut keys = Bindings::default();
        keys.bind(Action::Jump, "J");
        let wanted = Settings {
            music_volume: 0.2,
            effects_volume: 1.0,
            full_screen: true,
            reduced_motion: true,
            language: None,
            audio_offset_ms: -35,
            keys,
            layers: OverlayLayers::default(),
            dropped: Vec::new(),
            songs: BTreeMap::new(),
            difficulty: 1,
            assists: Assists { no_harm: false, extra_jump: false },
            slowing: 0,
            ghost: true,
        };
        assert_eq!(*Store::<Settings>::open(Some(folder.path()), "settings"), wanted);
    }
}
