//! Settings, best scores, best runs and kept values, saved in the platform's standard folders.

mod adventure;
mod runs;
mod scores;
mod settings;
mod store;

pub(crate) use adventure::{Adventure, Place};
pub(crate) use runs::{GHOST_INTERVAL, GhostTrack, Replay, Runs};
pub(crate) use scores::{Assistance, LevelRecord, ScoreRecord, Scores};
pub(crate) use settings::{Settings, SongRecord};
use store::Store;

pub(crate) struct Saves {
    pub settings: Store<Settings>,
    pub scores: Store<Scores>,
    pub runs: Store<Runs>,
    pub adventure: Store<Adventure>,
}

impl Saves {
    /// Opens the saves. A designer's game has separate ones, under its id.
    pub fn open(game: Option<&String>) -> Self {
        let own = game.map(|id| {
            let mut hasher = fnv::FnvHasher::default();
            std::hash::Hasher::write(&mut hasher, id.as_bytes());
            format!("games/{}-{:016x}", surefoot_engine::game::slug(id), std::hash::Hasher::finish(&hasher))
        });
        let folders =
            super::platform::save_folders().map(|both| both.map(|it| own.iter().fold(it, |it, own| it.join(own))));
        Self::in_folders(folders)
    }

    /// Opens the saves in the folders for settings and for scores. With no folders, nothing is saved.
    pub fn in_folders(folders: Option<[std::path::PathBuf; 2]>) -> Self {
        let folder = |index: usize| folders.as_ref().map(|folders| folders[index].as_path());
        Self {
            settings: Store::open(folder(0), "settings"),
            scores: Store::open(folder(1), "scores"),
            runs: Store::open(folder(1), "runs"),
            adventure: Store::open(folder(1), "adventure"),
        }
    }

    /// Takes in the progress that another window has saved.
    pub fn refresh(&mut self) {
        // A file that cannot be used is reported when it is next saved.
        _ = (self.scores.refresh(), self.adventure.refresh());
    }

    pub fn take_notices(&mut self) -> impl Iterator<Item = String> + use<> {
        let Self { settings, scores, runs, adventure } = self;
        [&mut settings.notice, &mut scores.notice, &mut runs.notice, &mut adventure.notice]
            .map(Option::take)
            .into_iter()
            .flatten()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::store::Saved;
    use super::*;

    fn record(score: u64) -> ScoreRecord {
        ScoreRecord { score, seed: u64::MAX, detail: "\"7\" m\n".into() }
    }

    #[test]
    fn the_released_settings_and_scores_open_whole() {
        fn assert_whole<T: Saved>(name: &str) {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/released");
            let store = Store::<T>::open(Some(&folder), name);
            let old: serde_json::Value =
                serde_json::from_slice(&fs::read(folder.join(format!("{name}.json"))).unwrap()).unwrap();
            // The value goes through text, so that an f32 compares as it was written.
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
    fn a_level_keeps_its_most_pickups_and_no_assisted_run_beats_its_time() {
        let folder = tempfile::tempdir().unwrap();
        let finish = |seconds, pickups, assistance| {
            scores(folder.path())
                .change(|all| all.finish_level("Timber!", LevelRecord { seconds, pickups }, assistance));
            scores(folder.path()).level("Timber!").map(|(best, assistance)| (best.seconds, best.pickups, assistance))
        };
        assert_eq!(finish(9.0, 2, Assistance::Assisted), Some((9.0, 2, Assistance::Assisted)));
        assert_eq!(finish(20.0, 1, Assistance::Unassisted), Some((20.0, 2, Assistance::Unassisted)));
        finish(31.0, 3, Assistance::Unassisted);
        finish(18.5, 0, Assistance::Unassisted);
        assert_eq!(finish(5.0, 4, Assistance::Assisted), Some((18.5, 4, Assistance::Unassisted)));
    }

    #[test]
    fn a_score_of_zero_is_on_no_board_and_a_run_in_progress_holds_one_place() {
        let folder = tempfile::tempdir().unwrap();
        let (mut ours, mut other) = (scores(folder.path()), scores(folder.path()));
        assert_eq!(ours.change(|all| all.add("Hoard", record(0))), None);
        ours.change(|all| all.update("Hoard", None, record(4)));
        ours.change(|all| all.update("Hoard", Some(&record(4)), record(9)));
        other.refresh().unwrap();
        assert_eq!(other.board("Hoard"), [record(9)]);
    }

    #[test]
    fn a_damaged_or_newer_file_is_kept_and_play_goes_on_in_a_spare() {
        for (text, error) in [
            ("{\"format\": 1, \"boa", "damaged"),
            ("", "damaged"),
            ("{\"format\": 1, \"boards\": 3}", "damaged"),
            ("{\"format\": 2}", "newer"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("scores.json"), text).unwrap();
            let mut store = scores(folder.path());
            assert!(store.notice.take().unwrap().contains(error));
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
        assert_eq!(scores(folder.path()).board_names().count(), 40);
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
}
