//! Scoreboards, and the best time and pickups of each level.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::store::Saved;

/// Scores kept on each scoreboard. The screens that show them have room for five.
const BOARD_LENGTH: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScoreRecord {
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
pub(crate) enum Assistance {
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
    /// The scoreboards, keyed by scene name, each with its best score first.
    boards: BTreeMap<String, Vec<ScoreRecord>>,
    /// The title that starts the names of the boards of each of the player's songs, by the hash of its content.
    song_titles: BTreeMap<String, String>,
}

impl Scores {
    fn levels(&self, assistance: Assistance) -> &BTreeMap<String, LevelRecord> {
        if assistance == Assistance::Assisted { &self.assisted_levels } else { &self.levels }
    }

    /// The unassisted time, or else the assisted one, with the most pickups of any run.
    pub fn level(&self, scene: &str) -> Option<(LevelRecord, Assistance)> {
        let both = [Assistance::Unassisted, Assistance::Assisted];
        let mut records =
            both.into_iter().filter_map(|assistance| Some((*self.levels(assistance).get(scene)?, assistance)));
        let pickups = records.clone().map(|(record, _)| record.pickups).max()?;
        records.next().map(|(record, assistance)| (LevelRecord { pickups, ..record }, assistance))
    }

    /// Records a finished run, and returns the level's previous record.
    pub fn finish_level(&mut self, scene: &str, run: LevelRecord, assistance: Assistance) -> Option<LevelRecord> {
        let levels = if assistance == Assistance::Assisted { &mut self.assisted_levels } else { &mut self.levels };
        let best = levels.get(scene).copied().unwrap_or(run);
        levels.insert(
            scene.into(),
            LevelRecord { seconds: best.seconds.min(run.seconds), pickups: best.pickups.max(run.pickups) },
        )
    }

    pub fn skip_level(&mut self, scene: &str) {
        self.skipped_levels.insert(scene.into());
    }

    /// Whether the level has been finished or skipped.
    pub fn is_passed(&self, scene: &str) -> bool {
        self.level(scene).is_some() || self.skipped_levels.contains(scene)
    }

    pub fn board_names(&self) -> impl Iterator<Item = &str> {
        self.boards.keys().map(String::as_str).filter(|name| !self.board(name).is_empty())
    }

    /// A board's scores, without any of 0.
    pub fn board(&self, scene: &str) -> &[ScoreRecord] {
        self.boards.get(scene).map_or(&[], |board| &board[..board.partition_point(|record| record.score > 0)])
    }

    pub fn song_title(&self, id: &str) -> Option<&str> {
        self.song_titles.get(id).map(String::as_str)
    }

    /// The title of a song's boards. It is `wanted`, with a number after it if another song has that title.
    pub fn claim_song_title(&mut self, id: &str, wanted: &str) -> String {
        let mut titles = (1..).map(|number| if number == 1 { wanted.into() } else { format!("{wanted} #{number}") });
        let free = titles.find(|title| self.song_titles.values().all(|taken| taken != title));
        self.song_titles.entry(id.into()).or_insert(free.unwrap_or_default()).clone()
    }

    /// Moves the scores of one board on to another.
    pub fn move_board(&mut self, from: &str, to: &str) {
        self.boards.remove(from).into_iter().flatten().for_each(|record| _ = self.add(to, record));
    }

    /// Returns the record's place on the board, from 0, if it is good enough for one.
    pub fn add(&mut self, scene: &str, record: ScoreRecord) -> Option<usize> {
        self.update(scene, None, record)
    }

    /// Like [`add`](Self::add), for a run that is already on the board as `earlier`.
    pub fn update(&mut self, scene: &str, earlier: Option<&ScoreRecord>, record: ScoreRecord) -> Option<usize> {
        (record.score > 0).then_some(())?;
        let board = self.boards.entry(scene.into()).or_default();
        board.iter().position(|other| Some(other) == earlier).map(|place| board.remove(place));
        let place = board.iter().take_while(|other| other.score >= record.score).count();
        board.insert(place, record);
        board.truncate(BOARD_LENGTH);
        (place < BOARD_LENGTH).then_some(place)
    }
}

impl Saved for Scores {
    fn merge(&mut self, base: &Self, ours: &Self) {
        for assistance in [Assistance::Unassisted, Assistance::Assisted] {
            let is_new =
                |(scene, record): &(&String, &LevelRecord)| base.levels(assistance).get(*scene) != Some(record);
            ours.levels(assistance)
                .iter()
                .filter(is_new)
                .for_each(|(scene, record)| _ = self.finish_level(scene, *record, assistance));
        }
        self.skipped_levels.extend(ours.skipped_levels.difference(&base.skipped_levels).cloned());
        for (id, title) in &ours.song_titles {
            self.song_titles.entry(id.clone()).or_insert(title.clone());
        }
        for (scene, board) in &ours.boards {
            board
                .iter()
                .filter(|record| !base.board(scene).contains(record))
                .for_each(|record| _ = self.add(scene, record.clone()));
        }
    }
}
