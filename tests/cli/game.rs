//! `surefoot new --game` and `surefoot pack`.

use super::*;

const LEVEL: &str =
    "player = {}\nbody = [{ at = [0, -0.5], size = [20, 1] }]\nzone = [{ kind = 'goal', at = [5, 1] }]\n";

/// A folder with a one-level game and a stub of the web runtime.
pub fn game(level: &str) -> TestDir {
    let dir = TestDir::new().with_file("g/game.toml", "title = 'A </title> & \"B\" WASM_BYTES'\nlevels = ['one.toml']");
    dir.with_file("g/one.toml", format!("{LEVEL}{level}"))
        .with_file("web/surefoot.wasm", "four")
        .with_file("web/loader.js", "surefoot-game")
}

pub const PACK: &str = "pack g --out site --web web";

fn packed_files(dir: &TestDir, out: &str) -> Vec<String> {
    let all: Vec<String> = serde_json::from_str(&dir.text(&format!("{out}/surefoot-files.json"))).unwrap();
    assert!(all.iter().all(|path| dir.has_file(&format!("{out}/{path}"))));
    all.iter().filter_map(|path| Some(path.strip_prefix("surefoot-game/")?.into())).collect()
}

#[test]
fn a_new_game_passes_its_tests_and_packs_only_what_it_uses() {
    let dir = game("").with_file("cave/notes.txt", "mine");
    dir.run("new --game cave").exits(0);
    assert_eq!(dir.run("check cave").exits(0).prints(&["one.toml", "two.tmx"]).stderr, "");
    assert!(dir.text("cave/.github/workflows/surefoot.yml").contains("surefoot test"));
    dir.run("new --game cave").fails_with(&["already exists"]);
    dir.run("pack cave --out cave/site --web web").exits(0).prints(&["4 passed"]);
    let files = packed_files(&dir, "cave/site");
    assert!(
        ["game.toml", "maps/tiles.tsx", "art/tiles.png", "art/fox.png"]
            .iter()
            .all(|file| files.contains(&(*file).into()))
    );
    assert!(
        !files.iter().any(|file| file.contains("tests") || file.contains("notes") || file.contains("schema")),
        "{files:?}"
    );
    dir.run("check cave/site/surefoot-game").exits(0);
}

#[test]
fn the_adventure_passes_its_tests_and_packs_the_room_behind_its_door() {
    let dir = game("");
    dir.run("new --game quest --adventure").exits(0);
    assert_eq!(dir.run("check quest").exits(0).stderr, "");
    dir.run("pack quest --out site --web web").exits(0).prints(&["13 passed"]);
    let files = packed_files(&dir, "site");
    assert!(["levels/cave.toml", "scripts/chest.rhai"].iter().all(|it| files.contains(&(*it).into())), "{files:?}");
    dir.run("new templates.toml").exits(0);
    assert!(dir.text("templates.toml").contains("[template.boss]"));
}

#[test]
fn a_search_that_is_cut_short_names_the_earlier_level_that_it_could_not_finish() {
    let level = "player = {}\nbody = [{ at = [0, -0.5], size = [900, 1] }]
        zone = [{ kind = 'goal', at = [0, 40] }, { template = 'power_up', at = [3, 1] }]";
    let dir = TestDir::new().with_file("game.toml", "levels = ['a.toml', 'b.toml']");
    let dir = dir.with_file("a.toml", level).with_file("b.toml", level);
    dir.run("solve b.toml --time 0.3 --budget 1000000000").exits(1).prints(&["no route was found through a.toml"]);
}

#[test]
fn a_folder_of_maps_becomes_a_game_of_them() {
    let dir = TestDir::new().with_file("p/package.json", "{}");
    dir.run("new p/world.ldtk").exits(0);
    dir.run("new --game p").exits(0);
    assert!(dir.text("p/game.toml").contains("levels = [\"world.ldtk\"]"));
    dir.run("test p").exits(0);
}

#[test]
fn a_title_is_escaped_and_packing_again_drops_only_its_own_old_files() {
    let dir = game("next = 'two.toml'").with_file("g/two.toml", LEVEL);
    dir.run(PACK).exits(0);
    assert!(dir.text("site/index.html").contains("<title>A &lt;/title&gt; &amp; &quot;B&quot; WASM_BYTES</title>"));
    assert_eq!(packed_files(&dir, "site"), ["game.toml", "one.toml", "two.toml"]);
    let dir = dir.with_file("g/one.toml", LEVEL).with_file("site/CNAME", "mine");
    dir.run(PACK).exits(0);
    assert!(dir.has_file("site/CNAME") && !dir.has_file("site/surefoot-game/two.toml"));
    dir.run("pack g --out web --web web").fails_with(&["not a packed game"]);
}

#[test]
fn a_game_with_missing_files_or_failing_tests_is_not_packed() {
    let image = |name: &str| {
        game(&format!("backdrop = [{{ image = '{name}' }}]")).with_file("out.png", crate::art::png(1, 1, |_, _| [0; 3]))
    };
    image("gone.png").run(PACK).fails_with(&["gone.png", "no such file"]);
    image("../out.png").run(PACK).fails_with(&["out.png", "outside"]);
    image("../g/in.png")
        .with_file("g/in.png", crate::art::png(1, 1, |_, _| [0; 3]))
        .run(PACK)
        .fails_with(&["once it is moved"]);
    game("").with_file("g/game.toml", "levels = ['on.toml']").run(PACK).fails_with(&["did you mean `g/one.toml`"]);
    game("").run("pack g --out site --web g").fails_with(&["not a web runtime", "build-web.sh"]);
    let dir = game("").with_file("g/t.toml", "extends = 'one.toml'\nexpect = [{ event = 'finished' }]");
    assert!(!dir.run(PACK).exits(1).prints(&["FAILED"]).stdout.is_empty() && !dir.has_file("site"));
}

#[test]
fn a_scene_may_be_called_game() {
    TestDir::new().with_file("game.toml", ONE_JUMP).run("run game.toml").exits(0);
    game("").run("run g/game.toml").fails_with(&["a game, not a scene"]);
}

#[cfg(feature = "app")]
#[test]
fn a_packed_program_reads_nothing_outside_its_folder() {
    let dir = game("").with_file("g/game.toml", "title = 'Cave Cat'\nlevels = ['one.toml']");
    dir.run("pack g --out out").exits(0);
    let run = |dir: &TestDir| {
        RunOutput::of(
            Command::new(dir.0.path().join("out/cave-cat")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"),
        )
    };
    if cfg!(target_os = "linux") {
        run(&dir).fails_with(&["no display"]);
    }
    let dir = dir.with_file("out/surefoot-game/game.toml", "levels = ['../../g/w.ldtk']");
    dir.run("new g/w.ldtk").exits(0);
    run(&dir).fails_with(&["outside the game's folder"]);
}

/// A folder with a two-level game that has a world map and these `[[place]]` tables.
fn game_with_map(places: &str) -> TestDir {
    let keys = "levels = ['one.toml', 'two.toml']\nmap = 'map.png'\nopening = ['dawn.toml']\nending = ['dusk.toml']";
    let dir = game("").with_file("g/game.toml", format!("{keys}\nplace = [{places}]"));
    let dir = dir.with_file("g/map.png", crate::art::png(40, 40, |_, _| [0; 3]));
    ["two", "dawn", "dusk"].into_iter().fold(dir, |dir, name| dir.with_file(&format!("g/{name}.toml"), LEVEL))
}

fn place(first: &str, to: u32) -> String {
    format!("{{ name = 'Here', first = '{first}.toml', from = [1, 1], to = [{to}, 1] }},")
}

#[test]
fn a_games_map_opening_and_ending_are_packed() {
    let dir = game_with_map(&place("one", 30));
    dir.run(PACK).exits(0);
    assert_eq!(packed_files(&dir, "site"), ["dawn.toml", "dusk.toml", "game.toml", "map.png", "one.toml", "two.toml"]);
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
        game_with_map(&places).run("check g").fails_with(&["game.toml", cause]);
    }
}
