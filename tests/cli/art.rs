//! Tests custom art by checking the pixels that `surefoot render` draws.

use image::{Rgba, RgbaImage};

use super::*;

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const SKY: [u8; 3] = [0x10, 0x20, 0x30];

pub fn png(width: u32, height: u32, colour: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let pixel = |x, y| Rgba([colour(x, y)[0], colour(x, y)[1], colour(x, y)[2], 255]);
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, pixel).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A folder with a map of these layers. Tile 1 has four colours, and tile 2 is white.
/// Tile 3 is animated: it alternates between blue and white each second.
fn map(layers: &str) -> TestDir {
    let tiles = png(12, 4, |x, y| match x / 4 {
        0 => [RED, GREEN, BLUE, WHITE][(x / 2 + y / 2 * 2) as usize],
        1 => WHITE,
        _ => BLUE,
    });
    let map = format!(
        r##"<map width="4" height="2" tilewidth="4" tileheight="4" backgroundcolor="#102030">
        <tileset firstgid="1" tilewidth="4" tileheight="4"><image source="t.png"/>
        <tile id="2"><animation><frame tileid="2" duration="1000"/><frame tileid="1" duration="1000"/></animation></tile></tileset>{layers}</map>"##
    );
    TestDir::new().with_file("t.png", tiles).with_file("m.tmx", map)
}

fn layer(attributes: &str, cells: &str) -> String {
    format!(r#"<layer name="art" {attributes}><data encoding="csv">{cells}</data></layer>"#)
}

pub fn render(dir: &TestDir, arguments: &str) -> RgbaImage {
    assert_eq!(dir.run(&format!("render {arguments} --out o.png")).exits(0).stderr, "");
    image::load_from_memory(&dir.bytes("o.png")).unwrap().into_rgba8()
}

pub fn colours<const N: usize>(image: &RgbaImage, points: [[u32; 2]; N]) -> [[u8; 3]; N] {
    points.map(|[x, y]| image.get_pixel(x, y).0[..3].try_into().unwrap())
}

fn count(image: &RgbaImage, colour: [u8; 3]) -> usize {
    image.pixels().filter(|pixel| pixel.0[..3] == colour).count()
}

const WHOLE: &str = "m.tmx --whole --size 160x80 --at";

#[test]
fn tiles_are_flipped_tinted_shifted_layered_and_animated() {
    let flipped = [0u32, 1 << 31, 1 << 30, 1 << 29].map(|flips| (1 | flips).to_string()).join(",");
    let layers = [
        layer("", &format!("{flipped},3,0,2,0")),
        layer(r##"tintcolor="#00ff00" offsetx="4""##, "0,0,0,0,2,0,0,0"),
        layer(r##"opacity="0.5" tintcolor="#ff0000""##, "0,0,0,0,0,0,2,0"),
        layer(r#"visible="0""#, "2,2,2,2,2,2,2,2"),
    ];
    let dir = map(&layers.concat());
    let image = render(&dir, &format!("{WHOLE} 0.5"));
    assert_eq!(colours(&image, [0, 1, 2, 3].map(|tile| [40 * tile + 39, 0])), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(colours(&image, [0, 1, 2, 3].map(|tile| [40 * tile + 20, 60])), [BLUE, GREEN, [255, 127, 127], SKY]);
    assert_eq!(colours(&render(&dir, &format!("{WHOLE} 1.5")), [[20, 60]]), [WHITE]);
}

#[test]
fn tiles_have_no_seams_and_take_nothing_from_their_neighbours_at_any_zoom() {
    let dir = map(&layer("", "2,2,2,2,2,2,2,2"));
    for size in ["16x16", "37x23", "333x101", "1001x733"] {
        let image = render(&dir, &format!("m.tmx --at 0 --size {size}"));
        assert_eq!(count(&image, WHITE), image.pixels().len(), "{size}");
    }
}

#[test]
fn a_layer_with_parallax_lags_behind_the_camera() {
    let dir = map(&layer(r#"parallaxx="0.5""#, "2,0,0,0,0,0,0,0"));
    // The centre of the view is 8 map pixels from the origin, so the layer moves by 4.
    assert_eq!(
        colours(&render(&dir, "m.tmx --size 160x80 --at 0"), [[39, 9], [40, 9], [79, 9], [80, 9]]),
        [SKY, WHITE, WHITE, SKY]
    );
}

#[test]
fn a_tile_moves_with_its_junk_and_a_collected_coin_disappears() {
    let dir = map(r#"<objectgroup><object id="1" type="junk" gid="2" x="12" y="4" width="4" height="4"/>
        <object id="2" type="fixed" x="0" y="8" width="16" height="4"/>
        <object id="3" type="coin" gid="3" x="0" y="8" width="4" height="4"/><object id="4" type="player" x="2" y="-4"/></objectgroup>"#);
    let dir = dir.with_file("s.toml", "extends = 'm.tmx'\ncamera.bounds = [[0, -2], [4, 0]]");
    let at = |time| render(&dir, &format!("s.toml --whole --size 160x80 --at {time}"));
    assert_eq!(colours(&at(0.0), [[140, 20], [140, 60], [1, 78]]), [WHITE, SKY, BLUE]);
    assert_eq!(colours(&at(2.5), [[140, 20], [140, 60], [1, 78]]), [SKY, WHITE, SKY]);
}

#[test]
fn a_scene_has_its_own_backdrop_bodies_and_character() {
    let sheet = r#"{"frames": {"b": {"frame": {"x":0,"y":0,"w":2,"h":4}}, "a": {"frame": {"x":2,"y":0,"w":2,"h":4}}},
        "meta": {"image": "hero.png", "frameTags": [{"name":"Jump","from":1,"to":1}, {"name":"Idle","from":0,"to":0}]}}"#;
    let scene = "camera.bounds = [[-8, -1], [8, 7]]\nplayer = { sheet = 'art/hero.json' }\nbackdrop = [{ colour = '#102030' }]\n\
        input = [{ hold = 'jump', at = 1, for = 1 }]\n\
        body = [{ at = [0, -0.5], size = [16, 1], colour = '#fff' }, { at = [4, 1], size = [4, 2], image = 'art/hero.png', image_width = 2 }]";
    let dir = TestDir::with_scene(scene)
        .with_file("art/hero.json", sheet)
        .with_file("art/hero.png", png(4, 4, |x, _| if x < 2 { RED } else { GREEN }));
    let at = |time| render(&dir, &format!("s.toml --whole --size 160x80 --at {time}"));
    let (standing, jumping) = (at(0.5), at(1.2));
    assert_eq!(
        colours(&standing, [[5, 5], [5, 75], [80, 62], [105, 60], [115, 60], [125, 60]]),
        [SKY, WHITE, RED, RED, GREEN, RED]
    );
    assert_eq!((count(&standing, RED), count(&jumping, RED)), (400 + 8 * 16, 400));
    dir.with_file("art/hero.json", sheet.replace("\"to\":1", "\"to\":7"))
        .run("check s.toml")
        .fails_with(&["hero.json", "\"Jump\""]);
}

#[test]
fn a_missing_image_is_a_warning_and_a_huge_one_is_refused_before_decoding() {
    let dir = map(&layer(r#"class="fixed""#, "0,0,0,0,2,2,2,2")).with_file("t.png", "no image");
    let warning = dir.run(&format!("render {WHOLE} 0 --out o.png")).exits(0).stderr;
    assert!(warning.starts_with("warning:") && warning.contains("t.png"), "{warning}");
    let [sky, ground] =
        colours(&image::load_from_memory(&dir.bytes("o.png")).unwrap().into_rgba8(), [[80, 5], [80, 60]]);
    assert_ne!(sky, ground);

    let mut huge = png(1, 1, |_, _| RED);
    huge[16..24].copy_from_slice(&[60_000u32.to_be_bytes(); 2].concat());
    let mut crc = flate2::Crc::new();
    crc.update(&huge[12..29]);
    huge[29..33].copy_from_slice(&crc.sum().to_be_bytes());
    dir.with_file("t.png", huge).run("check m.tmx").fails_with(&["t.png", "60000 by 60000", "limit"]);
}

#[test]
fn music_that_cannot_be_played_fails_the_check() {
    TestDir::with_scene("music = 'lantern-walk.song'").run("check s.toml").exits(0);
    TestDir::with_scene("music = 'a.ogg'").run("run s.toml").fails_with(&["a.ogg", "no such file"]);
    TestDir::with_scene("music = 'a.ogg'")
        .with_file("a.ogg", "words")
        .run("check s.toml")
        .fails_with(&["`music` cannot be played"]);
}

fn svg(side: u32, fill: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"><rect width="100%" height="100%" fill="{fill}"/></svg>"#
    )
}

const SCENE_WITH_SCENERY: &str =
    "player = {}\nbody = [{ at = [0, -2], size = [60, 4] }]\nscenery = 'p/cave.scenery.toml'\n";

fn scenery_dir(more: &str) -> TestDir {
    let scenery = "backdrop = [{ image = 'wall.svg', height = 2, stack = true }]\nground = { colour = '#00ff00' }";
    let dir = TestDir::new().with_file("p/cave.scenery.toml", scenery).with_file("p/wall.svg", svg(8, "blue"));
    dir.with_file("lamp.svg", svg(8, "red")).with_file("s.toml", format!("{SCENE_WITH_SCENERY}{more}"))
}

#[test]
fn scenery_applies_to_a_scene_and_the_scenes_own_keys_override_it() {
    let render_with = |more| render(&scenery_dir(more), "s.toml --size 320x180");
    let (shared, own) =
        (render_with(""), render_with("ground.colour = '#ff0000'\nbackdrop = [{ colour = '#102030' }]"));
    assert_eq!([&shared, &own].map(|it| colours(it, [[5, 5], [315, 5]])), [[BLUE; 2], [SKY; 2]]);
    assert!(count(&shared, GREEN) > 2000 && count(&own, RED) > 2000 && count(&own, GREEN) == 0);
}

#[test]
fn a_prop_is_drawn_but_has_no_collision() {
    let run = "input = [{ hold = 'right', for = 1 }]\nduration = 1\n";
    let dir = scenery_dir(&format!("{run}prop = [{{ at = [3, 1], size = [2, 2], image = 'lamp.svg' }}]"));
    assert!(count(&render(&dir, "s.toml --size 320x180 --at 0"), RED) > 300);
    assert_eq!(
        dir.trace("s.toml").last().unwrap()["player"],
        scenery_dir(run).trace("s.toml").last().unwrap()["player"]
    );
    scenery_dir("prop = [{ at = [3, 1] }]").run("check s.toml").fails_with(&["needs an `image`"]);
}

#[test]
fn a_scenery_file_is_checked_by_name_and_is_skipped_in_a_folder_search() {
    let dir = scenery_dir("");
    assert!(!dir.run("check .").exits(0).stdout.contains("cave"));
    dir.run("check p/cave.scenery.toml").exits(0).prints(&["valid"]);
    let dir = dir.with_file("p/cave.scenery.toml", "[grond]");
    for file in ["s.toml", "p/cave.scenery.toml"] {
        dir.run(&format!("check {file}")).fails_with(&["cave.scenery.toml", "`ground`"]);
    }
}

#[test]
fn a_damaged_or_huge_svg_is_reported_and_an_svg_cannot_read_other_files() {
    let prop = "prop = [{ at = [3, 1], size = [2, 2], image = 'lamp.svg' }]";
    assert!(scenery_dir(prop).with_file("lamp.svg", "<svg").run("check s.toml").exits(0).stderr.contains("damaged"));
    assert!(scenery_dir(prop).with_file("lamp.svg", svg(100_000, "red")).run("check s.toml").stderr.contains("100000"));
    let link = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><image href="red.svg" width="8" height="8"/></svg>"#;
    let dir = scenery_dir(prop).with_file("lamp.svg", link).with_file("red.svg", svg(8, "red"));
    assert_eq!(count(&render(&dir, "s.toml --size 320x180"), RED), 0);
}
