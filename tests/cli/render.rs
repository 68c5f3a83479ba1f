//! `surefoot render`.

use resvg::tiny_skia::Pixmap;

use crate::{ONE_JUMP, TestDir};

fn render_png(dir: &TestDir, flags: &str) -> Pixmap {
    dir.run(&format!("render s.toml --out a.png --size 320x180 {flags}")).exits(0);
    Pixmap::decode_png(&dir.bytes("a.png")).unwrap()
}

/// Whether the overlay fills in the player's body, which it does when a jump is allowed.
/// The overlay's panel on the left is ignored.
fn has_filled_body(image: &Pixmap) -> bool {
    let is_pink = |pixel: &[u8]| pixel[0] > 150 && pixel[2] > 130 && pixel[1] < pixel[2] - 25;
    image.data().chunks(320 * 4).any(|row| row.chunks(4).skip(100).any(is_pink))
}

#[test]
fn a_png_shows_the_moment_asked_for_with_the_overlay_if_asked() {
    let dir = TestDir::with_scene(ONE_JUMP);
    let images =
        ["--overlay --at 0", "--overlay --at 0.85", "--overlay", "--at 0"].map(|flags| render_png(&dir, flags));
    assert_eq!((images[0].width(), images[0].height()), (320, 180));
    assert_eq!(images.each_ref().map(has_filled_body), [true, false, true, false]);
}

#[test]
fn a_gif_covers_its_time_range_and_its_last_frame_matches_the_png() {
    let dir = TestDir::with_scene(&format!("{ONE_JUMP}[[input]]\nhold = 'right'\nfor = 2"));
    dir.run("render s.toml --out a.gif --size 320x180 --from 0.25 --to 1.05 --fps 20").exits(0);
    let (bytes, mut options) = (dir.bytes("a.gif"), gif::DecodeOptions::new());
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut shown, mut delays) = (vec![0; 320 * 180 * 4], Vec::new());
    for frame in options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap) {
        let changes = shown.chunks_mut(4).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        changes.for_each(|(old, new)| old.copy_from_slice(new));
        delays.push(frame.delay);
    }
    assert_eq!(delays, [5; 16]);
    let wrong_channels = |time: &str| {
        let image = render_png(&dir, &format!("--at {time}"));
        image.data().iter().zip(&shown).filter(|(a, b)| a.abs_diff(**b) > 45).count()
    };
    let (right, earlier) = (wrong_channels("1.0"), wrong_channels("0.95"));
    assert!(right * 10 < earlier, "{right} and {earlier}");
}

#[test]
fn an_image_that_cannot_be_made_is_refused_and_nothing_is_written() {
    let dir = TestDir::with_scene(&format!("{ONE_JUMP}[[zone]]\nkind = 'goal'\nat = [0, 1]"));
    dir.run("render s.toml --out a.jpg").fails_with(&[".png or .gif"]);
    dir.run("render s.toml --out a.png --size 0x9").fails_with(&["--size"]);
    dir.run("render s.toml --out a.png --at 1.9").fails_with(&["the run is over", "--at"]);
    dir.run("render s.toml --out a.gif --from 3").fails_with(&["--from"]);
    dir.run("render s.toml --out a.gif --to 7200").fails_with(&["frames", "limit"]);
    dir.run("render s.toml --out gone/a.png --size 16x16").fails_with(&["cannot write", "folder"]);
    assert!(!dir.has_file("a.png") && !dir.has_file("a.gif"));
}

#[test]
fn an_image_that_the_game_uses_is_replaced_only_by_force() {
    let (image, backdrop) =
        (crate::art::png(1, 1, |_, _| [9; 3]), |name| format!("backdrop = [{{ image = '{name}' }}]"));
    let dir = crate::game::game(&backdrop("own.png")).with_file("g/game.toml", "levels = ['one.toml', 'two.toml']");
    let dir = dir.with_file("g/two.toml", format!("player = {{}}\n{}", backdrop("other.png")));
    let dir = dir.with_file("g/draft.toml", format!("player = {{}}\n{}", backdrop("draft.png")));
    let names = ["g/own.png", "g/other.png", "g/draft.png"];
    let dir = names.iter().fold(dir, |dir, name| dir.with_file(name, &image));
    let render = |dir: &TestDir, out: &str| dir.run(&format!("render g/one.toml --at 0 --size 16x16 --out {out}"));
    for name in names {
        render(&dir, name).fails_with(&["will not write over", name, "--force"]);
        dir.run(&format!("solve g/one.toml --map {name}")).fails_with(&["will not write over", "--force"]);
        assert_eq!(dir.bytes(name), image);
        render(&dir, &format!("{name} --force")).exits(0);
        assert_ne!(dir.bytes(name), image);
    }
    (0..2).for_each(|_| _ = render(&dir, "g/screenshot.png").exits(0));
    render(&dir.with_file("g/two.toml", "[broken"), "g/other.png").fails_with(&["may use it", "--force"]);
}

#[test]
fn at_may_be_combined_with_a_duration_that_reaches_it() {
    let dir = TestDir::with_scene(crate::ONE_JUMP);
    dir.run("render s.toml --at 0.5 --duration 1 --size 64x64 --out a.png").exits(0).prints(&["at 0.500 s"]);
    dir.run("render s.toml --at 2 --duration 1 --out a.png").fails_with(&["--duration ends the run at 1 s"]);
}
