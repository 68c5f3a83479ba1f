//! The daily climb, which has one seed for everyone and its own scoreboard.

use std::any::Any;
use std::sync::Arc;

use chrono::{Datelike, NaiveDate};
use surefoot_engine::scene::Scene;
use surefoot_modes::hoard::HoardMode;

/// The start of the name under which a day's scores are stored.
const BOARD_PREFIX: &str = "Hoard of ";

/// The seed for a day: its date as the number YYYYMMDD.
pub(super) fn seed_of(day: NaiveDate) -> u64 {
    u64::from(day.year().unsigned_abs() * 10_000 + day.month() * 100 + day.day())
}

pub(super) fn board_of(seed: u64) -> String {
    format!("{BOARD_PREFIX}{}-{:02}-{:02}", seed / 10_000, seed / 100 % 100, seed % 100)
}

/// The date in a daily board's name.
pub(super) fn date_of(board: &str) -> Option<NaiveDate> {
    board.strip_prefix(BOARD_PREFIX)?.parse().ok()
}

/// The climb of `day` through `house`.
pub(super) fn scene(house: Scene, day: NaiveDate) -> Scene {
    let fixed = (&*house.mode as &dyn Any).downcast_ref().map(|mode| Arc::new(HoardMode::with_fixed_order(mode)) as _);
    Scene { name: board_of(seed_of(day)), seed: seed_of(day), mode: fixed.unwrap_or(house.mode.clone()), ..house }
}

pub(super) fn is_daily(scene: &Scene) -> bool {
    scene.name == board_of(scene.seed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seed_and_the_board_both_spell_the_date() {
        let seed = seed_of(NaiveDate::from_ymd_opt(2027, 1, 9).unwrap());
        assert_eq!((seed, &*board_of(seed)), (20_270_109, "Hoard of 2027-01-09"));
    }
}
