use std::fs;

use surefoot_time::slices::finish;
use tempfile::TempDir;

use super::*;
use crate::saves::{ScoreRecord, Scores, Settings};

const CHART: &str = "#MUSIC:Tune.mp3;#BPMS:0=120;\
    #NOTES:dance-single::Hard:1::1000\n0100\n0010\n0001;#NOTES:dance-single::Beginner:1::1000\n0000\n0000\n0000;";

struct Player {
    folder: TempDir,
    settings: Settings,
}

fn audio(name: &str) -> Vec<u8> {
    fs::read(format!("../../tests/fixtures/audio/{name}")).unwrap()
}

impl Player {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), settings: Settings::default() }
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> Location {
        let file = crate::test_files().on_disk(self.folder.path().join(name));
        platform::write_file(&file, bytes.as_ref()).unwrap();
        file
    }

    fn songs(&self) -> Vec<UserSong> {
        library::dropped(&self.settings, &crate::test_files())
    }

    /// Drops files, and returns the reasons for those that are left out.
    fn add(&mut self, files: &[Location]) -> Vec<String> {
        let intake = finish(intake::sort(files.into(), self.songs(), &ProgressMeter::default()));
        intake.songs.iter().for_each(|song| song.list(&mut self.settings));
        intake.left_out.iter().map(|(file, error)| about(file, error).in_one_line()).collect()
    }

    fn listed(&self) -> Vec<String> {
        self.songs().iter().map(|song| song.file.file_name()).collect()
    }
}

#[test]
fn a_drop_lists_its_songs_and_says_why_the_rest_is_left_out() {
    let mut player = Player::new();
    let files = [("a.mp3", audio("stereo.mp3")), ("b.mp3", audio("22050.mp3")), ("c.m4a", audio("surround.m4a"))];
    let mut files = Vec::from_iter(files.map(|(name, bytes)| player.file(name, bytes)));
    files.push(player.file("cover.png", b"\x89PNG"));
    let reasons = player.add(&files);
    assert_eq!(player.listed(), ["b.mp3", "a.mp3"]);
    assert!(reasons[0].starts_with("cannot import c.m4a") && reasons[0].contains("stereo"), "{reasons:?}");
    assert!(reasons[1].starts_with("cover.png is not a song or a level") && reasons[1].contains(".osz"));
}

#[test]
fn a_songs_folder_is_one_song() {
    let mut player = Player::new();
    let chart = player.file("pack/steps.ssc", CHART);
    for (name, bytes) in [("steps.sm", CHART.into()), ("Tune.mp3", audio("stereo.mp3")), ("banner.png", vec![0])] {
        player.file(&format!("pack/{name}"), bytes);
    }
    let each = Vec::from_iter(chart.sibling_names().iter().map(|name| chart.sibling(name)));
    for files in [vec![chart.files().on_disk(player.folder.path().join("pack"))], each] {
        player.settings = Settings::default();
        let reasons = player.add(&files);
        assert_eq!((player.listed(), reasons), (vec!["steps.ssc".into()], vec![]));
    }
}

#[test]
fn a_chart_and_its_audio_find_each_other_in_either_order() {
    for is_audio_first in [false, true] {
        let mut player = Player::new();
        let (chart, tune) = (player.file("a/steps.sm", CHART), player.file("b/tune.MP3", audio("stereo.mp3")));
        for file in if is_audio_first { [&tune, &chart] } else { [&chart, &tune] } {
            player.add(std::slice::from_ref(file));
        }
        let (song, charts) = finish(intake::examine(player.songs().remove(0), &[])).unwrap();
        assert_eq!((song.file, song.record.awaits, &charts[1].audio), (chart, None, &Some(tune)));
        assert_eq!(player.listed().len(), 1 + usize::from(is_audio_first));
    }
}

#[test]
fn scores_go_by_a_songs_content() {
    let (mut player, mut scores) = (Player::new(), Scores::default());
    let files = [("a/Track 01.mp3", "stereo.mp3"), ("b/Track 01.mp3", "22050.mp3"), ("c/Renamed.mp3", "stereo.mp3")];
    let titles = files.map(|(name, content)| {
        player.add(&[player.file(name, audio(content))]);
        let song = player.songs().remove(0);
        scores.claim_song_title(&song.record.id, &song.title())
    });
    assert_eq!(titles, ["Track 01", "Track 01 #2", "Track 01"]);
    assert_eq!(player.listed(), ["Renamed.mp3", "Track 01.mp3"]);
}

#[test]
fn scores_of_format_1_move_to_the_charts_that_they_were_set_on() {
    let board = |score| format!(r#"[{{"score":{score},"seed":0,"detail":""}}]"#);
    let text = format!(r#"{{"boards":{{"s (easy)":{},"s (medium)":{},"s (hard)":{}}}}}"#, board(1), board(2), board(3));
    let (mut scores, player) = (serde_json::from_str::<Scores>(&text).unwrap(), Player::new());
    let charts = finish(surefoot_modes::beat::import::charts_in(&player.file("s.sm", CHART))).unwrap();
    level::adopt_ranked_scores(&mut scores, "s", &charts);
    let on = |name| Vec::from_iter(scores.board(name).iter().map(|it: &ScoreRecord| it.score));
    assert_eq!([on("s (Beginner)"), on("s (Hard)"), on("s (easy)")], [vec![2, 1], vec![3], vec![]]);
}
