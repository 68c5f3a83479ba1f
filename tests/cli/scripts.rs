//! Scripts, as the commands see them.

use crate::*;

const LEVEL: &str = "script = 'a.rhai'\nplayer = {}\nbody = [{ at = [0, -1], size = [40, 2] }]\n";

#[test]
fn a_script_that_does_not_compile_is_bad_input_and_one_that_fails_is_a_failure() {
    let dir = TestDir::new().with_file("level.toml", LEVEL).with_file("a.rhai", "fn tick() {\n  let x = ;\n}");
    for command in ["check level.toml", "check a.rhai", "run level.toml", "test level.toml"] {
        dir.run(command).exits(2).mentions(&["a.rhai:2"]);
    }
    let dir = dir.with_file("a.rhai", "fn tick() {\n  if time() > 3 { print(\"now\"); this.n += 1; }\n}");
    dir.run("check level.toml").exits(0);
    dir.run("run level.toml").exits(1).mentions(&["a.rhai:2", "3.008 s: now", "10.00 s"]);
    dir.run("run level.toml --trace -").exits(1).mentions(&["a.rhai:2"]);
    dir.run("test level.toml --junit out.xml").exits(1).mentions(&["a.rhai:2", "--pause-at 3.008"]);
    assert!(dir.text("out.xml").contains("a.rhai:2"));
}

#[test]
fn check_reports_every_unknown_name_at_once() {
    let script = "fn tick() {\n  emitt(\"x\");\n  create(\"parsel\", 0, 0);\n}";
    let dir = TestDir::new().with_file("level.toml", LEVEL).with_file("a.rhai", script);
    dir.run("check level.toml").exits(2).mentions(&["a.rhai:2", "`emit`", "a.rhai:3", "`parcel`"]);
}

#[test]
fn a_stock_script_that_is_copied_out_plays_as_the_stock_one_does() {
    let level = |script: &str| format!("duration = 2\nplayer = {{}}\nscript = '{script}'\nvars = {{ seconds = 1 }}");
    let dir = TestDir::new().with_file("stock.toml", level("countdown")).with_file("own.toml", level("countdown.rhai"));
    dir.run("new countdown.rhai").exits(0).mentions(&["a copy of the stock script"]);
    dir.run("new countdown.rhai").exits(2).mentions(&["already exists"]);
    let events = |file: &str| Vec::from_iter(dir.trace(file).into_iter().map(|line| line["events"].to_string()));
    assert_eq!(events("stock.toml"), events("own.toml"));
    assert!(events("own.toml").concat().contains("time_up"));
    dir.run("new rules.rhai").exits(0);
    dir.run("check rules.rhai").exits(0);
}

#[test]
fn a_level_is_solved_with_what_the_earlier_ones_kept_and_a_pack_has_its_rooms() {
    let floor = "player = {}\nbody = [{ at = [0, -1], size = [40, 2] }]\n";
    let door = "{ template = 'door', at = [3, 5], size = [1, 10], vars = { level = 'room.toml', on_touch = true } }";
    let room = "{ template = 'power_up', at = [3, 5], size = [1, 10] }, { kind = 'goal', at = [6, 1] }";
    let dir = TestDir::new()
        .with_file("g/game.toml", "levels = ['one.toml', 'two.toml']")
        .with_file("g/one.toml", format!("{floor}zone = [{door}]"))
        .with_file("g/room.toml", format!("{floor}zone = [{room}]"))
        .with_file("g/two.toml", format!("{floor}zone = [{{ kind = 'goal', at = [3, 5.4], size = [1, 0.5] }}]"));
    dir.run("solve g/two.toml --time 1 --out route.toml").exits(0);
    assert!(dir.text("route.toml").contains("player.air_jumps"));
    dir.run("test route.toml").exits(0);
    dir.run("test g").exits(0).mentions(&["2 passed"]);
    dir.run("pack g --out packed").exits(0);
    assert!(dir.text("packed/surefoot-game/room.toml").contains("power_up"));
    let two = dir.text("g/two.toml");
    let dir = dir.with_file("alone.toml", &two);
    dir.run("solve alone.toml --budget 20000").exits(1);
}
