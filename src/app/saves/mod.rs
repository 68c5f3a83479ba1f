//! Settings, best scores and best runs, in the platform's usual folders.

mod runs;
mod store;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::controls::Bindings;
use crate::sim::Assists;
use crate::time::Seconds;
use crate::view::overlay::Layers;
pub(crate) use runs::{Replay, Runs, Track};
use store::{Saved, Store};

/// How many scores each board keeps.
const BOARD_LENGTH: usize = 5;
/// In tenths.
const MOST_SLOWING: u8 = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// From 0 to 1.
    pub music_volume: f32,
    pub effects_volume: f32,
    pub full_screen: bool,
    pub reduced_motion: bool,
    /// How long after the song clock a beat is heard and tapped, in milliseconds.
    pub audio_offset_ms: i16,
    pub keys: Bindings,
    /// What the overlay shows.
    pub layers: Layers,
    /// The songs that have been dropped on the game, the latest first, and how hard their levels are, from 0 to 2.
    pub dropped: Vec<String>,
    pub difficulty: u8,
    /// For levels: the help that is on, the tenths by which they are slowed, and whether the best run's ghost shows.
    pub assists: Assists,
    slowing: u8,
    pub ghost: bool,
}

impl Settings {
    pub fn level_speed(&self) -> f32 {
        1.0 - f32::from(self.slowing.min(MOST_SLOWING)) / 10.0
    }

    pub fn step_level_speed(&mut self, step: i8) {
        self.slowing = self.slowing.min(MOST_SLOWING).saturating_add_signed(-step).min(MOST_SLOWING);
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
            audio_offset_ms: 0,
            keys: Bindings::default(),
            layers: Layers::default(),
            dropped: Vec::new(),
            difficulty: 1,
            assists: Assists::default(),
            slowing: 0,
            ghost: true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub score: u64,
    pub seed: u64,
    /// A few words to show beside the score.
    pub detail: String,
}

/// The shortest time and the most pickups, which need not come from one run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LevelRecord {
    pub seconds: f64,
    pub pickups: usize,
}

/// Whether a run had an assist at any time. Each kind has its own records.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Help {
    #[default]
    Unassisted,
    Assisted,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Scores {
    levels: BTreeMap<String, LevelRecord>,
    assisted_levels: BTreeMap<String, LevelRecord>,
    skipped_levels: BTreeSet<String>,
    /// By the name of the scene, best first.
    boards: BTreeMap<String, Vec<Record>>,
}

impl Scores {
    fn levels(&self, help: Help) -> &BTreeMap<String, LevelRecord> {
        if help == Help::Assisted { &self.assisted_levels } else { &self.levels }
    }

    /// The unassisted record, if there is one.
    pub fn level(&self, scene: &str) -> Option<(LevelRecord, Help)> {
        [Help::Unassisted, Help::Assisted].into_iter().find_map(|help| Some((*self.levels(help).get(scene)?, help)))
    }

    /// Returns the record as it stood before.
    pub fn finish_level(&mut self, scene: &str, run: LevelRecord, help: Help) -> Option<LevelRecord> {
        let levels = if help == Help::Assisted { &mut self.assisted_levels } else { &mut self.levels };
        let best = levels.get(scene).copied().unwrap_or(run);
        levels.insert(
            scene.into(),
            LevelRecord { seconds: best.seconds.min(run.seconds), pickups: best.pickups.max(run.pickups) },
        )
    }

    pub fn skip_level(&mut self, scene: &str) {
        self.skipped_levels.insert(scene.into());
    }

    /// Whether it has been finished or skipped.
    pub fn is_behind(&self, scene: &str) -> bool {
        self.level(scene).is_some() || self.skipped_levels.contains(scene)
    }

    pub fn board_names(&self) -> impl Iterator<Item = &str> {
        self.boards.keys().map(String::as_str)
    }

    pub fn board(&self, scene: &str) -> &[Record] {
        self.boards.get(scene).map_or(&[], Vec::as_slice)
    }

    /// Returns the record's place on the board, from 0, if it is good enough for one.
    pub fn add(&mut self, scene: &str, record: Record) -> Option<usize> {
        let board = self.boards.entry(scene.into()).or_default();
        let place = board.iter().take_while(|other| other.score >= record.score).count();
        board.insert(place, record);
        board.truncate(BOARD_LENGTH);
        (place < BOARD_LENGTH).then_some(place)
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

impl Saved for Scores {
    fn merge(&mut self, base: &Self, ours: &Self) {
        for help in [Help::Unassisted, Help::Assisted] {
            let is_new = |(scene, record): &(&String, &LevelRecord)| base.levels(help).get(*scene) != Some(record);
            ours.levels(help)
                .iter()
                .filter(is_new)
                .for_each(|(scene, record)| _ = self.finish_level(scene, *record, help));
        }
        self.skipped_levels.extend(ours.skipped_levels.difference(&base.skipped_levels).cloned());
        for (scene, board) in &ours.boards {
            board
                .iter()
                .filter(|record| !base.board(scene).contains(record))
                .for_each(|record| _ = self.add(scene, record.clone()));
        }
    }
}

pub(crate) struct Saves {
    pub settings: Store<Settings>,
    pub scores: Store<Scores>,
    pub runs: Store<Runs>,
}

impl Saves {
    /// A designer's game has its own, under its id.
    pub fn open(game: Option<&String>) -> Self {
        let own = game.map(|id| {
            let mut hasher = fnv::FnvHasher::default();
            std::hash::Hasher::write(&mut hasher, id.as_bytes());
            format!("games/{}-{:016x}", crate::game::slug(id), std::hash::Hasher::finish(&hasher))
        });
        let folders =
            super::platform::save_folders().map(|both| both.map(|it| own.iter().fold(it, |it, own| it.join(own))));
        let folder = |index: usize| folders.as_ref().map(|folders| folders[index].as_path());
        Self {
            settings: Store::open(folder(0), "settings"),
            scores: Store::open(folder(1), "scores"),
            runs: Store::open(folder(1), "runs"),
        }
    }

    pub fn take_notices(&mut self) -> impl Iterator<Item = String> + use<> {
        [self.settings.notice.take(), self.scores.notice.take(), self.runs.notice.take()].into_iter().flatten()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::app::controls::Action;

    fn record(score: u64) -> Record {
        Record { score, seed: u64::MAX, detail: "\"7\" m\n".into() }
    }

    #[test]
    fn the_released_settings_and_scores_open_whole() {
        fn assert_whole<T: Saved>(name: &str) {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released");
            let store = Store::<T>::open(Some(&folder), name);
            let old: serde_json::Value =
                serde_json::from_slice(&fs::read(folder.join(format!("{name}.json"))).unwrap()).unwrap();
            // Through text, so that an f32 reads as it was written.
            let new: serde_json::Value = serde_json::from_str(&serde_json::to_string(&*store).unwrap()).unwrap();
            for (key, old) in old.as_object().unwrap().iter().filter(|(key, _)| *key != "format") {
                let keeps_all = |old: &serde_json::Map<_, _>| old.iter().all(|(inner, old)| new[key][inner] == *old);
                assert!(old.as_object().map_or(new[key] == *old, keeps_all), "{name}: {key}");
            }
        }
        assert_whole::<Settings>("settings");
        assert_whole::<Scores>("scores");
    }

    fn scores(folder: &Path) -> Store<Scores> {
        Store::open(Some(folder), "scores")
    }

    #[test]
    fn a_board_keeps_its_best_five_across_restarts_and_two_windows() {
        let folder = tempfile::tempdir().unwrap();
        let mut windows = [scores(folder.path()), scores(folder.path())];
        let places: Vec<_> = [5, 9, 7, 8, 6, 1]
            .into_iter()
            .enumerate()
            .map(|(turn, score)| windows[turn % 2].change(|all| all.add("Hoard", record(score))))
            .collect();
        assert_eq!(places, [Some(0), Some(0), Some(1), Some(1), Some(3), None]);
        assert_eq!(scores(folder.path()).board("Hoard"), [9, 8, 7, 6, 5].map(record));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "the scores and their lock");
    }

    #[test]
    fn a_level_keeps_its_best_time_and_its_most_pickups_and_no_assisted_run_beats_them() {
        let folder = tempfile::tempdir().unwrap();
        let finish = |seconds, pickups, help| {
            scores(folder.path()).change(|all| all.finish_level("Timber!", LevelRecord { seconds, pickups }, help));
            scores(folder.path()).level("Timber!").map(|(best, help)| (best.seconds, best.pickups, help))
        };
        assert_eq!(finish(9.0, 2, Help::Assisted), Some((9.0, 2, Help::Assisted)));
        assert_eq!(finish(20.0, 1, Help::Unassisted), Some((20.0, 1, Help::Unassisted)));
        finish(31.0, 3, Help::Unassisted);
        finish(18.5, 0, Help::Unassisted);
        assert_eq!(finish(5.0, 4, Help::Assisted), Some((18.5, 3, Help::Unassisted)));
    }

    #[test]
    fn a_damaged_or_newer_file_is_kept_and_play_goes_on_in_a_spare() {
        for (text, fault) in [
            ("{\"format\": 1, \"boa", "damaged"),
            ("", "damaged"),
            ("{\"format\": 1, \"boards\": 3}", "damaged"),
            ("{\"format\": 2}", "newer"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("scores.json"), text).unwrap();
            let mut store = scores(folder.path());
            assert!(store.notice.take().unwrap().contains(fault));
            store.change(|all| all.add("Hoard", record(3)));
            assert_eq!(fs::read_to_string(folder.path().join("scores.json")).unwrap(), text);
            assert_eq!(scores(folder.path()).board("Hoard"), [record(3)]);
        }
    }

    #[test]
    fn a_folder_that_cannot_be_written_gives_one_notice_and_keeps_the_scores_in_memory() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut store = scores(&file.path().join("folder"));
        store.change(|all| all.add("Hoard", record(1)));
        assert!(store.notice.take().unwrap().contains("Could not save"));
        store.change(|all| all.add("Hoard", record(2)));
        assert_eq!((store.board("Hoard").len(), &store.notice), (2, &None));
    }

    #[test]
    fn windows_that_save_at_once_lose_no_record() {
        let folder = tempfile::tempdir().unwrap();
        let play = |window: usize| {
            let mut store = scores(folder.path());
            (0..10).for_each(|run| _ = store.change(|all| all.add(&format!("{window} {run}"), record(1))));
        };
        std::thread::scope(|scope| (0..4).for_each(|window| _ = scope.spawn(move || play(window))));
        assert_eq!(scores(folder.path()).boards.len(), 40);
    }

    #[test]
    fn after_a_failed_save_the_next_keeps_both_windows_records_and_spares_a_newer_file() {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut ours) = (folder.path().join("scores.json"), scores(folder.path()));
        fs::create_dir(&file).unwrap();
        ours.change(|all| all.add("Hoard", record(1)));
        fs::remove_dir(&file).unwrap();
        scores(folder.path()).change(|all| all.add("Hoard", record(2)));
        ours.change(|all| all.add("Hoard", record(3)));
        assert_eq!(scores(folder.path()).board("Hoard"), [3, 2, 1].map(record));
        fs::write(&file, "{\"format\": 2}").unwrap();
        (4..6).for_each(|score| _ = ours.change(|all| all.add("Hoard", record(score))));
        assert_eq!(fs::read_to_string(file).unwrap(), "{\"format\": 2}");
    }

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
            audio_offset_ms: -35,
            keys,
            layers: Layers::default(),
            dropped: Vec::new(),
            ..Settings::default()
        };
        assert_eq!(*Store::<Settings>::open(Some(folder.path()), "settings"), wanted);
    }
}
