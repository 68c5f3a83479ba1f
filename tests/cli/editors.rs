//! Checks that files mean what they do in Tiled, LDtk and Aseprite. Each right result comes from that program's source.

use super::*;
use crate::art::{BLUE, GREEN, RED, colours, render};
use crate::import::object_tables;

const YELLOW: [u8; 3] = [255, 255, 0];

fn fixtures() -> TestDir {
    TestDir::with_fixtures("editors")
}

fn picture(arguments: &str) -> image::RgbaImage {
    render(&fixtures(), &format!("{arguments} --at 0 --size 320x192"))
}

/// The left, top, right and bottom edges of the red pixels.
fn red_box(arguments: &str) -> [u32; 4] {
    let image = picture(arguments);
    let red = image.enumerate_pixels().filter(|(.., pixel)| pixel.0[..3] == RED);
    red.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

fn tables(dir: &TestDir, map: &str) -> Vec<String> {
    dir.run(&format!("import {map} --out s.toml --force")).exits(0);
    object_tables(&dir.text("s.toml"))
}

#[test]
fn ldtk_tiles_come_from_their_source_and_keep_their_order_and_pivot() {
    assert_eq!(colours(&picture("ldtk-sheet-width-not-multiple.ldtk --whole"), [[168, 72], [200, 72]]), [BLUE, YELLOW]);
    assert_eq!(colours(&picture("ldtk-auto-tile-order.ldtk --whole"), [[168, 84], [168, 92]]), [GREEN, RED]);
    assert_eq!(red_box("ldtk-tile-pivot.ldtk --whole"), [152, 72, 184, 104]);
    assert_eq!(red_box("ldtk-repeat-background.ldtk --whole"), [0, 0, 320, 175], "it reaches down to the floor");
}

#[test]
fn an_ldtk_tile_keeps_all_its_tags_and_a_project_may_be_saved_as_json() {
    assert_eq!(tables(&fixtures(), "ldtk-two-enum-tags.ldtk").iter().filter(|it| it.contains("'hazard'")).count(), 1);
    fixtures().run("check ldtk-saved-as-json.json").exits(0).prints(&["#A", "#B"]);
}

#[test]
fn tiled_offsets_scale_with_the_tile_and_the_parallax_origin_is_added() {
    let [_, top, _, bottom] = red_box("tiled-grid-render-size-offset.tmx --whole");
    assert_eq!([top, bottom], [96, 112]);
    assert_eq!(red_box("tiled-parallax-origin.tmx")[0], 208);
}

#[test]
fn an_overridden_class_leaves_no_defaults_and_json_members_have_their_types() {
    let overridden = tables(&TestDir::with_fixtures("editors/tiled-class-override"), "map.tmx").concat();
    assert!(overridden.contains("from-template") && overridden.contains("from-tile"), "{overridden}");
    assert!(["launch", "breaks_after", "returns_after"].iter().all(|key| !overridden.contains(key)), "{overridden}");
    let dir = TestDir::with_fixtures("editors/tiled-json-class-members");
    let typed = tables(&dir, "map.tmj");
    assert!(typed.concat().contains("#0000ff") && typed.concat().contains("!gate"), "{typed:?}");
    assert_eq!(typed, tables(&dir, "same.tmx"));
}

#[test]
fn a_tiled_world_is_a_list_of_levels() {
    let map = fixtures().text("lethal-tile.tmx");
    let world = r#"{"maps":[{"fileName":"first.tmx"}],"patterns":[{"regexp":"m_(\\d+)_(\\d+)\\.tmx"}]}"#;
    let dir = ["first.tmx", "m_10_0.tmx", "m_2_0.tmx", "other.tmx"]
        .iter()
        .fold(TestDir::new(), |dir, name| dir.with_file(name, &map));
    let dir = dir.with_file("w.world", world).with_file("game.toml", "levels = ['w.world']");
    for target in ["w.world", "."] {
        let listed = dir.run(&format!("check {target}")).exits(0).stdout;
        let places = ["first.tmx", "m_2_0.tmx", "m_10_0.tmx"].map(|name| listed.find(name).unwrap());
        assert!(places.is_sorted() && !listed.contains("other.tmx"), "{listed}");
    }
    dir.with_file("w.world", r#"{"maps":[{"fileName":"gone.tmx"}]}"#).run("check w.world").fails_with(&["gone.tmx"]);
}

#[test]
fn aseprites_inner_padding_is_left_out_and_ignore_empty_is_named() {
    let [left, _, right, _] = red_box("aseprite-inner-padding.toml");
    assert_eq!([left, right], [136, 148]);
    fixtures().run("check aseprite-ignore-empty.toml").fails_with(&["Ignore Empty"]);
}

#[test]
fn a_hazard_shows_in_the_gaps_between_the_tiles_over_it() {
    let dry = fixtures().text("unseen-water.tmx").replace(r#"name="water""#, r#"type="art""#);
    let dir = fixtures().with_file("dry.tmx", dry);
    let [wet, dry] =
        ["unseen-water", "dry"].map(|map| render(&dir, &format!("{map}.tmx --whole --at 0 --size 320x240")));
    let differs =
        |columns: std::ops::Range<u32>| columns.into_iter().any(|x| wet.get_pixel(x, 220) != dry.get_pixel(x, 220));
    assert!(differs(80..120) && !differs(140..320));
}

#[test]
fn lethal_tiles_kill_crates_fall_a_track_is_no_bridge_and_trim_is_no_wall() {
    let kinds = |map| {
        Vec::from_iter(
            tables(&fixtures(), map)
                .iter()
                .filter_map(|it| Some(it.split_once("kind = '")?.1.split_once('\'')?.0.to_owned())),
        )
    };
    assert_eq!(kinds("lethal-tile.tmx"), ["fixed", "fixed", "hazard"]);
    assert_eq!(kinds("crates-and-tracks.tmx"), ["fixed", "junk", "moving"]);
    assert_eq!(kinds("trim-becomes-wall.ldtk"), ["fixed", "fixed", "goal"]);
}
