//! `surefoot render`.

use resvg::tiny_skia::Pixmap;

use crate::{Desk, HOP};

fn still(desk: &Desk, flags: &str) -> Pixmap {
    desk.run(&format!("render s.toml --out a.png --size 320x180 {flags}")).exits(0);
    Pixmap::decode_png(&desk.bytes("a.png")).unwrap()
}

/// Whether the overlay's body is filled in, as it is when it can jump. The card at the left is left out.
fn has_filled_body(picture: &Pixmap) -> bool {
    let is_pink = |pixel: &[u8]| pixel[0] > 150 && pixel[2] > 130 && pixel[1] < pixel[2] - 25;
    picture.data().chunks(320 * 4).any(|row| row.chunks(4).skip(100).any(is_pink))
}

#[test]
fn a_png_shows_the_moment_asked_for_with_the_overlay_if_asked() {
    let desk = Desk::scene(HOP);
    let pictures = ["--overlay --at 0", "--overlay --at 0.85", "--overlay", "--at 0"].map(|flags| still(&desk, flags));
    assert_eq!((pictures[0].width(), pictures[0].height()), (320, 180));
    assert_eq!(pictures.each_ref().map(has_filled_body), [true, false, true, false]);
}

#[test]
fn a_gif_lasts_its_span_and_ends_as_the_png_of_that_moment_looks() {
    let desk = Desk::scene(&format!("{HOP}[[input]]\nhold = 'right'\nfor = 2"));
    desk.run("render s.toml --out a.gif --size 320x180 --from 0.25 --to 1.05 --fps 20").exits(0);
    let (bytes, mut options) = (desk.bytes("a.gif"), gif::DecodeOptions::new());
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut shown, mut delays) = (vec![0; 320 * 180 * 4], Vec::new());
    for frame in options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap) {
        let changes = shown.chunks_mut(4).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        changes.for_each(|(old, new)| old.copy_from_slice(new));
        delays.push(frame.delay);
    }
    assert_eq!(delays, [5; 16]);
    let wrong_channels = |time: &str| {
        let picture = still(&desk, &format!("--at {time}"));
        picture.data().iter().zip(&shown).filter(|(a, b)| a.abs_diff(**b) > 45).count()
    };
    let (right, earlier) = (wrong_channels("1.0"), wrong_channels("0.95"));
    assert!(right * 10 < earlier, "{right} and {earlier}");
}

#[test]
fn a_picture_that_cannot_be_made_is_refused_and_nothing_is_written() {
    let desk = Desk::scene(&format!("{HOP}[[zone]]\nkind = 'goal'\nat = [0, 1]"));
    desk.run("render s.toml --out a.jpg").refuses(&[".png or .gif"]);
    desk.run("render s.toml --out a.png --size 0x9").refuses(&["--size"]);
    desk.run("render s.toml --out a.png --at 1.9").refuses(&["the run is over", "--at"]);
    desk.run("render s.toml --out a.gif --from 3").refuses(&["--from"]);
    desk.run("render s.toml --out a.gif --to 7200").refuses(&["frames", "limit"]);
    desk.run("render s.toml --out gone/a.png --size 16x16").refuses(&["cannot write", "folder"]);
    assert!(!desk.has("a.png") && !desk.has("a.gif"));
}

#[test]
fn a_moment_may_come_with_a_duration_that_reaches_it() {
    let desk = Desk::scene(crate::HOP);
    desk.run("render s.toml --at 0.5 --duration 1 --size 64x64 --out a.png").exits(0).says(&["at 0.500 s"]);
    desk.run("render s.toml --at 2 --duration 1 --out a.png").refuses(&["--duration ends the run at 1 s"]);
}
