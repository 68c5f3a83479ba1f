//! Making a game, and packing it.

use super::*;

const LEVEL: &str =
    "player = {}\nbody = [{ at = [0, -0.5], size = [20, 1] }]\nzone = [{ kind = 'goal', at = [5, 1] }]\n";

/// A game of one level, and a stand-in for the web runtime.
fn game(level: &str) -> Desk {
    let desk = Desk::new().with("g/game.toml", "title = 'A </title> & \"B\" WASM_BYTES'\nlevels = ['one.toml']");
    desk.with("g/one.toml", format!("{LEVEL}{level}"))
        .with("web/surefoot.wasm", "four")
        .with("web/loader.js", "surefoot-game")
}

const PACK: &str = "pack g --out site --web web";

fn packed(desk: &Desk, out: &str) -> Vec<String> {
    let all: Vec<String> = serde_json::from_str(&desk.text(&format!("{out}/surefoot-files.json"))).unwrap();
    assert!(all.iter().all(|path| desk.has(&format!("{out}/{path}"))));
    all.iter().filter_map(|path| Some(path.strip_prefix("surefoot-game/")?.into())).collect()
}

#[test]
fn a_new_game_passes_its_tests_and_packs_only_what_it_uses() {
    let desk = game("").with("cave/notes.txt", "mine");
    desk.run("new --game cave").exits(0);
    assert_eq!(desk.run("check cave").exits(0).says(&["one.toml", "two.tmx"]).err, "");
    assert!(desk.text("cave/.github/workflows/surefoot.yml").contains("surefoot test"));
    desk.run("new --game cave").refuses(&["already exists"]);
    desk.run("pack cave --out cave/site --web web").exits(0).says(&["2 passed"]);
    let files = packed(&desk, "cave/site");
    assert!(
        ["game.toml", "maps/tiles.tsx", "art/tiles.png", "art/fox.png"]
            .iter()
            .all(|file| files.contains(&(*file).into()))
    );
    assert!(
        !files.iter().any(|file| file.contains("tests") || file.contains("notes") || file.contains("schema")),
        "{files:?}"
    );
    desk.run("check cave/site/surefoot-game").exits(0);
}

#[test]
fn a_folder_of_maps_becomes_a_game_of_them() {
    let desk = Desk::new().with("p/package.json", "{}");
    desk.run("new p/world.ldtk").exits(0);
    desk.run("new --game p").exits(0);
    assert!(desk.text("p/game.toml").contains("levels = [\"world.ldtk\"]"));
    desk.run("test p").exits(0);
}

#[test]
fn a_title_stays_text_and_packing_again_drops_only_its_own_old_files() {
    let desk = game("next = 'two.toml'").with("g/two.toml", LEVEL);
    desk.run(PACK).exits(0);
    assert!(desk.text("site/index.html").contains("<title>A &lt;/title&gt; &amp; &quot;B&quot; WASM_BYTES</title>"));
    assert_eq!(packed(&desk, "site"), ["game.toml", "one.toml", "two.toml"]);
    let desk = desk.with("g/one.toml", LEVEL).with("site/CNAME", "mine");
    desk.run(PACK).exits(0);
    assert!(desk.has("site/CNAME") && !desk.has("site/surefoot-game/two.toml"));
    desk.run("pack g --out web --web web").refuses(&["no packed game"]);
}

#[test]
fn a_game_that_is_not_whole_is_not_packed() {
    let image = |name: &str| {
        game(&format!("backdrop = [{{ image = '{name}' }}]")).with("out.png", crate::art::png(1, 1, |_, _| [0; 3]))
    };
    image("gone.png").run(PACK).refuses(&["gone.png", "no such file"]);
    image("../out.png").run(PACK).refuses(&["out.png", "outside"]);
    image("../g/in.png")
        .with("g/in.png", crate::art::png(1, 1, |_, _| [0; 3]))
        .run(PACK)
        .refuses(&["once it is moved"]);
    game("").with("g/game.toml", "levels = ['on.toml']").run(PACK).refuses(&["did you mean `g/one.toml`"]);
    game("").run("pack g --out site --web g").refuses(&["no web runtime", "build-web.sh"]);
    let desk = game("").with("g/t.toml", "extends = 'one.toml'\nexpect = [{ event = 'finished' }]");
    assert!(!desk.run(PACK).exits(1).says(&["FAILED"]).out.is_empty() && !desk.has("site"));
}

#[test]
fn a_scene_may_be_called_game() {
    Desk::new().with("game.toml", HOP).run("run game.toml").exits(0);
    game("").run("run g/game.toml").refuses(&["a game, not a scene"]);
}

#[cfg(feature = "app")]
#[test]
fn a_packed_program_reads_nothing_outside_its_folder() {
    let desk = game("").with("g/game.toml", "title = 'Cave Cat'\nlevels = ['one.toml']");
    desk.run("pack g --out out").exits(0);
    let run = |desk: &Desk| {
        Reply::of(Command::new(desk.0.path().join("out/cave-cat")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"))
    };
    if cfg!(target_os = "linux") {
        run(&desk).refuses(&["no display"]);
    }
    let desk = desk.with("out/surefoot-game/game.toml", "levels = ['../../g/w.ldtk']");
    desk.run("new g/w.ldtk").exits(0);
    run(&desk).refuses(&["outside the game's folder"]);
}

/// A game of two levels with a map, and these `[[place]]` tables.
fn mapped(places: &str) -> Desk {
    let keys = "levels = ['one.toml', 'two.toml']\nmap = 'map.png'\nopening = ['dawn.toml']\nending = ['dusk.toml']";
    let desk = game("").with("g/game.toml", format!("{keys}\nplace = [{places}]"));
    let desk = desk.with("g/map.png", crate::art::png(40, 40, |_, _| [0; 3]));
    ["two", "dawn", "dusk"].into_iter().fold(desk, |desk, name| desk.with(&format!("g/{name}.toml"), LEVEL))
}

fn place(first: &str, to: u32) -> String {
    format!("{{ name = 'Here', first = '{first}.toml', from = [1, 1], to = [{to}, 1] }},")
}

#[test]
fn a_games_map_opening_and_ending_are_packed() {
    let desk = mapped(&place("one", 30));
    desk.run(PACK).exits(0);
    assert_eq!(packed(&desk, "site"), ["dawn.toml", "dusk.toml", "game.toml", "map.png", "one.toml", "two.toml"]);
}

#[test]
fn a_map_whose_places_do_not_fit_its_levels_is_refused() {
    for (places, cause) in [
        (String::new(), "need each other"),
        (place("one", 41), "off the map, which is 40 by 40"),
        (place("two", 30), "out of order"),
        (place("one", 30) + &place("one", 30), "out of order"),
        (place("dawn", 30), "not one of the game's `levels`"),
    ] {
        mapped(&places).run("check g").refuses(&["game.toml", cause]);
    }
}
