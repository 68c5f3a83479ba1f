//! The saved best runs: ghosts to race against, and replays to watch.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::store::Saved;

/// Ticks between the samples of a ghost. Changing it makes saved ghosts play at the wrong speed.
pub(crate) const GHOST_INTERVAL: usize = 6;

/// The player's position at regular intervals: x and y in centimetres, and whether the player was grounded.
pub(crate) type GhostTrack = Vec<(i32, i32, bool)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Replay {
    /// The scoreboard that the replay's score is on.
    pub board: String,
    pub score: u64,
    pub seed: u64,
    /// The recorded input, as `[[input]]` tables.
    pub script: String,
    /// The build of the game in which the presses are known to give that score.
    #[serde(default)]
    pub build: Option<String>,
    /// The tick after which the player left, if the run did not come to its end.
    #[serde(default)]
    pub left_at: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Runs {
    /// The best run of each level, keyed by the level's record name.
    ghosts: BTreeMap<String, GhostTrack>,
    /// The best replays, keyed by slot. Daily scoreboards share one slot, so that the file does not grow for ever.
    replays: BTreeMap<String, Replay>,
}

impl Runs {
    pub fn ghost(&self, level: &str) -> Option<&GhostTrack> {
        self.ghosts.get(level)
    }

    /// Keeps `track` if it is the level's quickest.
    pub fn offer_ghost(&mut self, level: &str, track: GhostTrack) {
        if self.ghost(level).is_none_or(|best| track.len() <= best.len()) {
            self.ghosts.insert(level.into(), track);
        }
    }

    pub fn replay(&self, board: &str) -> Option<&Replay> {
        self.replays.values().find(|replay| replay.board == board)
    }

    /// Notes that a replay has been seen to give its score in `build`.
    pub fn confirm(&mut self, replay: &Replay, build: &str) {
        self.replays.values_mut().filter(|it| *it == replay).for_each(|it| it.build = Some(build.into()));
    }

    /// Keeps `replay` if it is the best on its scoreboard, or finishes the run that is.
    pub fn offer_replay(&mut self, slot: &str, replay: Replay) {
        if self.replay(&replay.board).is_none_or(|best| replay.score + u64::from(best.left_at.is_some()) > best.score) {
            self.replays.insert(slot.into(), replay);
        }
    }
}

impl Saved for Runs {
    const IS_PRETTY_PRINTED: bool = false;

    fn merge(&mut self, base: &Self, ours: &Self) {
        for (level, track) in ours.ghosts.iter().filter(|(level, track)| base.ghost(level) != Some(track)) {
            self.offer_ghost(level, track.clone());
        }
        for (slot, replay) in ours.replays.iter().filter(|(slot, replay)| base.replays.get(*slot) != Some(replay)) {
            self.offer_replay(slot, replay.clone());
            if let Some((before, build)) =
                base.replays.get(slot).filter(|it| it.script == replay.script).zip(replay.build.as_ref())
            {
                self.confirm(before, build);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::store::Store;
    use super::*;

    #[test]
    fn only_the_best_runs_are_kept_and_a_new_board_takes_over_its_slot() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::<Runs>::open(Some(folder.path()), "runs");
        let mut windows = [open(), open()];
        for (turn, (length, board, score)) in [(5, "Mon", 90), (3, "Tue", 20), (4, "Tue", 10)].into_iter().enumerate() {
            windows[turn % 2].change(|runs| {
                runs.offer_ghost("Timber!", vec![(0, 0, true); length]);
                runs.offer_replay(
                    "daily",
                    Replay { board: board.into(), score, seed: 1, script: String::new(), build: None, left_at: None },
                );
            });
        }
        let runs = open();
        assert_eq!(runs.ghost("Timber!").map(Vec::len), Some(3));
        assert_eq!(["Mon", "Tue"].map(|board| runs.replay(board).map(|it| it.score)), [None, Some(20)]);
    }
}
