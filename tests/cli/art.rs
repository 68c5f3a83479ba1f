//! A designer's own art, read back from the pixels of `render`.

use image::{Rgba, RgbaImage};

use super::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];
const SKY: [u8; 3] = [0x10, 0x20, 0x30];

pub fn png(width: u32, height: u32, colour: impl Fn(u32, u32) -> [u8; 3]) -> Vec<u8> {
    let pixel = |x, y| Rgba([colour(x, y)[0], colour(x, y)[1], colour(x, y)[2], 255]);
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, pixel).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Tile 1 has four colours, 2 is white, and 3 is blue but shows 2 in every other second.
fn map(layers: &str) -> Desk {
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
    Desk::new().with("t.png", tiles).with("m.tmx", map)
}

fn layer(attributes: &str, cells: &str) -> String {
    format!(r#"<layer name="art" {attributes}><data encoding="csv">{cells}</data></layer>"#)
}

fn render(desk: &Desk, arguments: &str) -> RgbaImage {
    assert_eq!(desk.run(&format!("render {arguments} --out o.png")).exits(0).err, "");
    image::load_from_memory(&desk.bytes("o.png")).unwrap().into_rgba8()
}

fn colours<const N: usize>(picture: &RgbaImage, places: [[u32; 2]; N]) -> [[u8; 3]; N] {
    places.map(|[x, y]| picture.get_pixel(x, y).0[..3].try_into().unwrap())
}

fn count(picture: &RgbaImage, colour: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0[..3] == colour).count()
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
    let desk = map(&layers.concat());
    let picture = render(&desk, &format!("{WHOLE} 0.5"));
    assert_eq!(colours(&picture, [0, 1, 2, 3].map(|tile| [40 * tile + 39, 0])), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(colours(&picture, [0, 1, 2, 3].map(|tile| [40 * tile + 20, 60])), [BLUE, GREEN, [255, 127, 127], SKY]);
    assert_eq!(colours(&render(&desk, &format!("{WHOLE} 1.5")), [[20, 60]]), [WHITE]);
}

#[test]
fn tiles_have_no_seams_and_take_nothing_from_their_neighbours_at_any_zoom() {
    let desk = map(&layer("", "2,2,2,2,2,2,2,2"));
    for size in ["16x16", "37x23", "333x101", "1001x733"] {
        let picture = render(&desk, &format!("m.tmx --at 0 --size {size}"));
        assert_eq!(count(&picture, WHITE), picture.pixels().len(), "{size}");
    }
}

#[test]
fn a_layer_with_parallax_lags_behind_the_camera() {
    let desk = map(&layer(r#"parallaxx="0.5""#, "2,0,0,0,0,0,0,0"));
    // The view's middle is 8 pixels from the origin, so the layer is moved by 4.
    assert_eq!(
        colours(&render(&desk, "m.tmx --size 160x80 --at 0"), [[39, 9], [40, 9], [79, 9], [80, 9]]),
        [SKY, WHITE, WHITE, SKY]
    );
}

#[test]
fn a_piece_goes_with_its_junk_and_a_coin_that_is_taken_is_gone() {
    let desk = map(r#"<objectgroup><object id="1" type="junk" gid="2" x="12" y="4" width="4" height="4"/>
        <object id="2" type="fixed" x="0" y="8" width="16" height="4"/>
        <object id="3" type="coin" gid="3" x="0" y="8" width="4" height="4"/><object id="4" type="player" x="2" y="-4"/></objectgroup>"#);
    let desk = desk.with("s.toml", "extends = 'm.tmx'\ncamera.bounds = [[0, -2], [4, 0]]");
    let at = |time| render(&desk, &format!("s.toml --whole --size 160x80 --at {time}"));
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
    let desk = Desk::scene(scene)
        .with("art/hero.json", sheet)
        .with("art/hero.png", png(4, 4, |x, _| if x < 2 { RED } else { GREEN }));
    let at = |time| render(&desk, &format!("s.toml --whole --size 160x80 --at {time}"));
    let (standing, jumping) = (at(0.5), at(1.2));
    assert_eq!(
        colours(&standing, [[5, 5], [5, 75], [80, 62], [105, 60], [115, 60], [125, 60]]),
        [SKY, WHITE, RED, RED, GREEN, RED]
    );
    assert_eq!((count(&standing, RED), count(&jumping, RED)), (400 + 8 * 16, 400));
    desk.with("art/hero.json", sheet.replace("\"to\":1", "\"to\":7"))
        .run("check s.toml")
        .refuses(&["hero.json", "\"Jump\""]);
}

#[test]
fn a_missing_image_is_a_warning_and_a_vast_one_is_refused_undecoded() {
    let desk = map(&layer(r#"class="fixed""#, "0,0,0,0,2,2,2,2")).with("t.png", "no image");
    let warning = desk.run(&format!("render {WHOLE} 0 --out o.png")).exits(0).err;
    assert!(warning.starts_with("warning:") && warning.contains("t.png"), "{warning}");
    let [sky, ground] =
        colours(&image::load_from_memory(&desk.bytes("o.png")).unwrap().into_rgba8(), [[80, 5], [80, 60]]);
    assert_ne!(sky, ground);

    let mut vast = png(1, 1, |_, _| RED);
    vast[16..24].copy_from_slice(&[60_000u32.to_be_bytes(); 2].concat());
    let mut sum = flate2::Crc::new();
    sum.update(&vast[12..29]);
    vast[29..33].copy_from_slice(&sum.sum().to_be_bytes());
    desk.with("t.png", vast).run("check m.tmx").refuses(&["t.png", "60000 by 60000", "limit"]);
}

#[test]
fn music_that_cannot_be_played_fails_the_check() {
    Desk::scene("music = 'lantern-walk.song'").run("check s.toml").exits(0);
    Desk::scene("music = 'a.ogg'").run("run s.toml").refuses(&["a.ogg", "no such file"]);
    Desk::scene("music = 'a.ogg'").with("a.ogg", "words").run("check s.toml").refuses(&["`music` cannot be played"]);
}

fn svg(side: u32, fill: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"><rect width="100%" height="100%" fill="{fill}"/></svg>"#
    )
}

const FURNISHED: &str = "player = {}\nbody = [{ at = [0, -2], size = [60, 4] }]\nscenery = 'p/cave.scenery.toml'\n";

fn furnished(more: &str) -> Desk {
    let scenery = "backdrop = [{ image = 'wall.svg', height = 2, stack = true }]\nground = { colour = '#00ff00' }";
    let desk = Desk::new().with("p/cave.scenery.toml", scenery).with("p/wall.svg", svg(8, "blue"));
    desk.with("lamp.svg", svg(8, "red")).with("s.toml", format!("{FURNISHED}{more}"))
}

#[test]
fn scenery_dresses_a_scene_whose_own_keys_beat_it() {
    let picture = |more| render(&furnished(more), "s.toml --size 320x180");
    let (shared, own) = (picture(""), picture("ground.colour = '#ff0000'\nbackdrop = [{ colour = '#102030' }]"));
    assert_eq!([&shared, &own].map(|it| colours(it, [[5, 5], [315, 5]])), [[BLUE; 2], [SKY; 2]]);
    assert!(count(&shared, GREEN) > 2000 && count(&own, RED) > 2000 && count(&own, GREEN) == 0);
}

#[test]
fn a_prop_is_seen_and_never_touched() {
    let run = "input = [{ hold = 'right', for = 1 }]\nduration = 1\n";
    let desk = furnished(&format!("{run}prop = [{{ at = [3, 1], size = [2, 2], image = 'lamp.svg' }}]"));
    assert!(count(&render(&desk, "s.toml --size 320x180 --at 0"), RED) > 300);
    assert_eq!(
        desk.trace("s.toml").last().unwrap()["player"],
        furnished(run).trace("s.toml").last().unwrap()["player"]
    );
    furnished("prop = [{ at = [3, 1] }]").run("check s.toml").refuses(&["needs an `image`"]);
}

#[test]
fn a_scenery_file_is_checked_by_name_and_is_no_scene_of_its_folder() {
    let desk = furnished("");
    assert!(!desk.run("check .").exits(0).out.contains("cave"));
    desk.run("check p/cave.scenery.toml").exits(0).says(&["valid"]);
    let desk = desk.with("p/cave.scenery.toml", "[grond]");
    for file in ["s.toml", "p/cave.scenery.toml"] {
        desk.run(&format!("check {file}")).refuses(&["cave.scenery.toml", "`ground`"]);
    }
}

#[test]
fn a_drawing_that_is_damaged_or_huge_is_named_and_one_that_links_to_a_file_does_not_read_it() {
    let prop = "prop = [{ at = [3, 1], size = [2, 2], image = 'lamp.svg' }]";
    assert!(furnished(prop).with("lamp.svg", "<svg").run("check s.toml").exits(0).err.contains("damaged"));
    assert!(furnished(prop).with("lamp.svg", svg(100_000, "red")).run("check s.toml").err.contains("100000"));
    let link = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><image href="red.svg" width="8" height="8"/></svg>"#;
    let desk = furnished(prop).with("lamp.svg", link).with("red.svg", svg(8, "red"));
    assert_eq!(count(&render(&desk, "s.toml --size 320x180"), RED), 0);
}
