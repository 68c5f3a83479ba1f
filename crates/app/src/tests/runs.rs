//! What the screens do with a player's runs, scores and presses.

use std::fs;

use macroquad::miniquad::KeyCode;
use surefoot_engine::game::Game;
use surefoot_physics::{Point, Vector};

use super::{SHORT_HOARD, SHORT_LEVEL, SHORT_SONG, Window};
use crate::saves::{Assistance, LevelRecord, ScoreRecord};
use crate::{Owner, screens, test_files};

impl Window {
    /// A song follows the real clock, so its ticks are run without it.
    pub(super) fn finish_song(&mut self) {
        let mut session = self.session().hand_over();
        while !session.sim.is_over() {
            session.tick(&mut self.context, Default::default());
        }
        self.screen = screens::rejoin(session, &mut self.context).unwrap();
        self.wait_for("Play again");
        self.wait(1.0);
    }

    fn saved_scores(&self, board: &str) -> Vec<u64> {
        Self::saves_in(&self.saves).scores.board(board).iter().map(|record| record.score).collect()
    }

    fn climb_ledge(&mut self) {
        self.play(SHORT_HOARD);
        self.hold(KeyCode::Right);
        self.wait(0.6);
        self.release(KeyCode::Right);
    }
}

#[test]
fn a_new_best_is_saved_when_the_page_goes_and_holds_one_place_at_the_end() {
    let mut window = Window::new();
    window.climb_ledge();
    window.frame(macroquad::miniquad::EventHandler::window_minimized_event);
    let so_far = window.saved_scores("House Hoard");
    assert_eq!(so_far.len(), 1);
    window.choose("Resume");
    window.wait_for("Buried, but a new best!");
    assert!(matches!(window.saved_scores("House Hoard")[..], [score] if score >= so_far[0]));
}

#[test]
fn watching_the_best_climb_asks_first_and_is_not_offered_for_a_lower_run() {
    let mut window = Window::new();
    window.climb_ledge();
    window.press(KeyCode::Escape);
    window.choose("Watch your best climb");
    assert!(window.shows("End this climb?") && window.session().is_scored);
    window.choose("Watch your best climb");
    window.wait_for("Paused");
    assert_eq!(window.context.notices, ["Your best climb was left at this point."]);
    window
        .context
        .saves
        .scores
        .change(|all| all.add("House Hoard", ScoreRecord { score: 9_999, seed: 1, detail: String::new() }));
    window.climb_ledge();
    window.press(KeyCode::Escape);
    assert!(window.shows("Paused") && !window.shows("Watch your best climb"));
}

#[test]
fn the_boards_have_the_names_of_the_menu() {
    let title = |board| crate::modes::board_title(board, &Default::default());
    for (file, name) in [("house.toml", "Hoard"), ("hoard.toml", "Classic Hoard")] {
        let scene = surefoot_modes::LOADER.load(test_files().built_in(file)).unwrap();
        assert_eq!(crate::modes::board_title(&scene.name, &Default::default()), name);
    }
    assert_eq!(title("Hoard of 2027-01-09"), "Daily Hoard, 2027-01-09");
}

#[test]
fn a_daily_climb_from_another_day_starts_again_on_today() {
    let mut window = Window::new();
    window.play("name = 'Hoard of 2020-02-02'\nseed = 20200202\nplayer = {}\nhoard = {}");
    window.wait_for("Daily Hoard");
    window.press(KeyCode::R);
    assert_eq!(window.session().scene.name, format!("Hoard of {}", crate::platform::today()));
}

#[test]
fn results_outlast_steady_jumps_and_obey_steady_clicks() {
    let mut window = Window::new();
    window.play(SHORT_LEVEL);
    window.wait_for("Play again");
    for _ in 0..5 {
        window.wait(1.0);
        window.press(KeyCode::Space);
    }
    assert!(window.shows("Level done!") && window.shows("Press Enter or click to choose."));
    window.play(SHORT_LEVEL);
    window.wait_for("All levels");
    let at = window.find("All levels").unwrap();
    for _ in 0..2 {
        window.wait(0.4);
        window.swipe(at, at);
    }
    assert!(!window.shows("Level done!"));
}

#[test]
fn a_song_s_results_ignore_clicks_in_the_place_that_jumped() {
    let mut window = Window::new();
    window.play(SHORT_SONG);
    window.finish_song();
    let at = window.find("Songs").unwrap();
    window.play(SHORT_SONG);
    window.swipe(at, at);
    window.finish_song();
    window.swipe(at, at);
    assert!(window.shows("Play again"));
    window.swipe(at + Vector::x() * 200.0, at + Vector::x() * 200.0);
    assert!(window.shows("Lantern Walk"));
}

#[test]
fn a_swipe_scrolls_the_level_list_and_starts_nothing() {
    let mut window = Window::new();
    window.size = Vector::new(390.0, 844.0);
    window.choose("Levels");
    window.wait(0.5);
    window.swipe(Point::new(200.0, 600.0), Point::new(200.0, 300.0));
    assert!(window.screen.session().is_none() && window.shows("Levels") && !window.shows("A Step Up"));
    window.swipe(Point::new(200.0, 300.0), Point::new(200.0, 300.0));
    assert!(window.screen.session().is_some());
}

#[test]
fn the_map_shows_what_another_window_has_finished() {
    let mut window = Window::new();
    window.choose("Levels");
    let record = LevelRecord { seconds: 61.5, pickups: 0 };
    Window::saves_in(&window.saves).scores.change(|all| all.finish_level("A Step Up", record, Assistance::Unassisted));
    window.wait(1.1);
    assert!(window.shows("1:01.50"));
}

#[test]
fn a_song_in_a_game_counts_as_finished_and_leads_to_the_next_level_and_the_credits() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = "title = 'Mine'\nlevels = ['song.toml', 'last.toml']\ncredits = 'Made by me'\nshow_clock = false\nshow_medals = false";
    for (name, text) in [("game.toml", manifest), ("song.toml", SHORT_SONG), ("last.toml", SHORT_LEVEL)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut window = Window::of(Owner::Player, Game::at(&test_files(), folder.path()).unwrap().unwrap());
    window.choose("Play");
    window.finish_song();
    assert!(window.context.saves.scores.is_passed("song.toml") && !window.shows("Songs"));
    window.choose("Next level");
    window.wait_for("The ending");
    assert!(window.shows("Collected") && !window.shows("Medals") && !window.shows("0:0"));
    window.choose("The ending");
    assert!(window.shows("Made by me"));
}

#[test]
fn a_level_that_the_bot_plays_says_so() {
    let mut window = Window::new();
    window.play(&format!("{SHORT_LEVEL}\nautoplay = true\nwaypoint = [{{ at = [5, 0.5] }}]"));
    assert!(window.shows("The bot is playing") && !window.shows("recorded solution"));
}
