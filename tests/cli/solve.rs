//! `surefoot solve`, and the `solvable` expectation.

use super::*;

/// A ledge that needs the crate, with one pickup on the way and one in the sky.
const LEDGE: &str = "[player]
[[body]]\nat = [4, -1]\nsize = [20, 2]
[[body]]\nat = [11, 1.45]\nsize = [6, 2.9]
[[body]]\nname = 'crate'\nkind = 'junk'\nlook = 'crate'\nat = [3, 0.4]\nfriction = 0.5
[[zone]]\nkind = 'goal'\nat = [12, 4]
[[zone]]\nkind = 'pickup'\nat = [-4, 3]
";

fn json(desk: &Desk, line: &str, status: i32) -> Value {
    serde_json::from_str(&desk.run(&format!("solve {line} --json")).exits(status).out).unwrap()
}

#[test]
fn a_route_is_a_scenario_that_guards_the_level_from_any_folder() {
    let desk = Desk::new().with("levels/my level.toml", LEDGE).with("tests/keep", "");
    for _ in 0..2 {
        let found = json(&desk, "levels/my+level.toml --all-pickups --out tests/r.toml", 0);
        assert!(
            found["solved"] == true && found["seconds"].as_f64() < Some(7.0) && found["tightest"]["late"].is_number(),
            "{found}"
        );
    }
    assert!(desk.text("tests/r.toml").contains("event = \"pickup\"\ncount = 1"));
    desk.run("test tests").exits(0);
    desk.with("levels/my level.toml", LEDGE.replace("[12, 4]", "[12, 40]")).run("test tests").exits(1);
}

#[test]
fn what_is_taken_away_or_set_is_so_in_the_route_too() {
    let desk = Desk::scene(LEDGE);
    let reply = desk.run("solve s.toml --without crate --budget 20000 --out r.toml --map m.png").exits(1);
    assert!(reply.out.contains("not found in 20000 ticks; the nearest try came to [7."), "{}", reply.out);
    assert!(!desk.has("r.toml") && desk.bytes("m.png").starts_with(b"\x89PNG"));
    desk.run("solve s.toml --without crate --set jump_height=1 --set jump_height=3 --out r.toml").exits(0);
    desk.run("test r.toml r-nearest.toml").exits(0);
    assert!(desk.trace("r.toml --bodies")[0]["bodies"].get("crate").is_none());
    json(&desk, "s.toml --without jump --budget 9000", 1);
}

#[test]
fn a_map_names_the_pickups_that_were_never_reached() {
    let desk = Desk::scene(&format!("{LEDGE}[[zone]]\nkind = 'pickup'\nat = [0, 12]"));
    assert_eq!(json(&desk, "s.toml --map m.png --budget 60000", 0)["unreached_pickups"].to_string(), "[[0.0,12.0]]");
}

#[test]
fn bad_input_is_refused_before_any_search_and_harms_no_file() {
    let desk = Desk::scene(LEDGE).with("hop.toml", HOP).with("empty.toml", "zone = [{ kind = 'goal', at = [0, 0] }]");
    for (line, words) in [
        ("hop.toml", "has no goal"),
        ("empty.toml", "has no player"),
        ("s.toml --without crat", "did you mean `crate`"),
        ("s.toml --out hop.toml", "already exists"),
        ("s.toml --out ./s.toml --force", "which this command reads"),
        ("s.toml --out nowhere/r.toml", "cannot write"),
        ("s.toml --map m.gif", "end it with .png"),
        ("s.toml --budget 0", "--budget"),
    ] {
        let reply = desk.run(&format!("solve {line}")).exits(2);
        assert!(reply.err.contains(words), "{}", reply.err);
    }
    assert_eq!([desk.text("s.toml"), desk.text("hop.toml")], [LEDGE, HOP]);
}

#[test]
fn solvable_is_tested_both_ways_and_quick_leaves_out_the_slow_one() {
    let test = |claim: &str, flags: &str| {
        Desk::scene(&format!("{LEDGE}[[expect]]\n{claim}")).run(&format!("test s.toml{flags}"))
    };
    test("solvable = true", "").exits(0);
    test("solvable = false\nwithout = ['crate']\nbudget = 9000", "").exits(0);
    assert!(test("solvable = false", "").exits(1).out.contains("expected no way to the goal\n  but one was found in"));
    assert!(test("solvable = false", " --quick").exits(0).out.contains("1 left out by --quick"));
    assert!(
        test("solvable = true\nbudget = 9000", " --set jump_height=0.5")
            .exits(1)
            .out
            .contains("not found in 9000 ticks")
    );
    for (claim, words) in [
        ("without = ['crate']", "`solvable`"),
        ("solvable = true\nat = 1", "`at`"),
        ("solvable = true\nwithout = ['crat']", "`crate`"),
    ] {
        assert!(test(claim, "").exits(2).err.contains(words), "{claim}");
    }
}
