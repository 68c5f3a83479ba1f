//! A game's own look and sound, animated objects, and dashed guides.

use super::art::{BLUE, RED, colours, png, render};
use super::*;

const SKY: &str = "backdrop = [{ colour = '#000000' }]\ncamera.bounds = [[-4, -2], [4, 2]]\n";

#[test]
fn bodies_pickups_and_props_play_a_sheet() {
    let frame = |x: u32| format!(r#"{{ "frame": {{ "x": {x}, "y": 0, "w": 4, "h": 4 }}, "duration": 1000 }}"#);
    let tags = r#"{ "name": "Spin", "from": 0, "to": 1 }, { "name": "Blue", "from": 1, "to": 1 }"#;
    let sheet = format!(r#"{{ "frames": [{}, {}], "meta": {{ "frameTags": [{tags}] }} }}"#, frame(0), frame(4));
    let scene = "body = [{ at = [-3, 0], size = [1, 1], sheet = 'a.json' }]\nzone = [{ kind = 'pickup', at = [-1, 0], sheet = 'a.json' }]
        prop = [{ at = [1, 0], sheet = 'a.json' }, { at = [3, 0], sheet = 'a.json', animation = 'blue' }]";
    let dir = TestDir::with_scene(&format!("{SKY}{scene}"))
        .with_file("a.json", sheet)
        .with_file("a.png", png(8, 4, |x, _| if x < 4 { RED } else { BLUE }))
        .with_file("wrong.toml", scene.replace("'blue'", "'bleu'"));
    let at = |time| {
        colours(&render(&dir, &format!("s.toml --whole --size 80x40 --at {time}")), [10, 30, 50, 70].map(|x| [x, 20]))
    };
    assert_eq!([at(0.5), at(1.5), at(2.5)], [[RED, RED, RED, BLUE], [BLUE; 4], [RED, RED, RED, BLUE]]);
    dir.run("check wrong.toml").exits(2).mentions(&["`animation` cannot be \"bleu\"", "blue"]);
}

#[test]
fn guides_can_be_turned_off_for_a_thing_or_a_game() {
    let has_guides = |body: &str, own: &str, game: &str| {
        let scene = format!(
            "{SKY}switch = [{{ name = 's', kind = 'signal', at = [0, 50] }}]\n[[body]]\nsize = [1, 1]\n{body}\n{own}"
        );
        let dir = TestDir::with_scene(&scene).with_file("game.toml", format!("levels = ['s.toml']\n{game}"));
        render(&dir, "s.toml --whole --size 320x160 --at 0.1").pixels().any(|pixel| pixel.0[..3] != [0; 3])
    };
    for body in ["kind = 'moving'\nat = [0, 9]\npath = [[0, -9]]", "at = [0, 0]\nwhen = 's'"] {
        let settings = [("", ""), ("guides = false", ""), ("", "guides = false"), ("guides = true", "guides = false")];
        assert_eq!(settings.map(|(own, game)| has_guides(body, own, game)), [true, false, false, true], "{body}");
    }
}

#[test]
fn a_mistake_in_a_game_s_look_names_its_cause() {
    let dir = TestDir::with_fixtures("").with_file("s.toml", ONE_JUMP).with_file("text.txt", "words");
    let check = |keys: &str| {
        fs::write(dir.0.path().join("game.toml"), format!("levels = ['s.toml']\n{keys}")).unwrap();
        dir.run("check game.toml")
    };
    check("[sounds]\njump = 'tone.ogg'\nmenu_move = 'tone.wav'\n[menu]\naccent = '#0f0'").exits(0);
    for (keys, cause) in [
        ("font = 'text.txt'", "not a TrueType or OpenType font"),
        ("icon = 'text.txt'", "not a PNG"),
        ("[menu]\ncursor = 'none.png'", "no such file"),
        ("[menu]\nacent = '#fff'", "did you mean `accent`"),
        ("[pickup]\nname = 3", "must be text"),
        ("[sounds]\njumb = 'tone.ogg'", "did you mean `jump`"),
        ("[sounds]\njump = 'text.txt'", "text.txt, which cannot be used"),
    ] {
        check(keys).exits(2).mentions(&[cause]);
    }
}
