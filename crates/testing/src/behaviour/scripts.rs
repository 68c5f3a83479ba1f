//! Scripts, together with the hash, checkpoints, limits and the solver.

use surefoot_time::slices::finish;

use super::*;
use crate::solver::{Executor, Problem, SearchOptions};

/// Loads `level.toml` from a folder that also has `files`.
fn load(level: &str, files: &[(&str, &str)]) -> (Arc<Scene>, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .chain(&[("level.toml", level)])
        .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let scene = LOADER.load(crate::test_files().on_disk(folder.path().join("level.toml")));
    (scene.unwrap_or_else(|error| panic!("{error}")).into(), folder)
}

/// Plays a level that has `script` as its own, and `more` as further keys. Returns the end and the emitted names.
fn run_with(script: &str, seconds: f32, inputs: &str, more: &str) -> (Simulation, Vec<String>) {
    let level = format!("script = 'a.rhai'\n{}{more}", scene(seconds, "", FLOOR, inputs));
    let (scene, _folder) = load(&level, &[("a.rhai", script)]);
    let mut run = Run::new(scene).unwrap();
    let events = Vec::from_iter(std::iter::from_fn(|| run.advance()).flatten());
    let emitted = events.iter().filter(|event| event.kind.name() == "emitted");
    (run.sim, emitted.map(|event| event.kind.fields()["name"].as_str().unwrap().into()).collect())
}

fn failure(sim: &Simulation) -> String {
    let failures = sim.progress.script_log.failures();
    assert_eq!(failures.len(), 1);
    failures[0].1.to_string()
}

#[test]
fn this_is_in_the_hash_and_a_clone_goes_on_alike() {
    let hash = |value: u8| run_with(&format!("fn start() {{ this.a = [#{{ b: {value} }}]; }}"), 0.1, "", "").0.hash();
    assert!(hash(1) == hash(1) && hash(1) != hash(2));

    let script = "fn tick() { this.n = (this.n ?? 0) + 1; if this.n % 20 == 0 { create(\"parcel\", 3 + random(), 4).vx = sin(this.n); } }";
    let (mut sim, _) = run_with(script, 1.0, "", "");
    let mut clone = sim.clone();
    let hashes = |sim: &mut Simulation| Vec::from_iter((0..120).map(|_| (sim.step(Default::default()), sim.hash()).1));
    assert_eq!(hashes(&mut sim), hashes(&mut clone));
    assert_eq!(sim.stage.world.bodies().count(), 13);
}

#[test]
fn a_death_takes_this_and_kept_values_and_created_things_back_to_the_checkpoint() {
    let script = "fn start() { this.passed = 0; }
        fn tick() {
            if player().x > 6 && this.passed == 0 { this.passed = 1; keep(\"far\", true); create(\"parcel\", -5, 1); }
        }
        fn happened(event) {
            if event.type == \"died\" || event.type == \"respawned\" { emit(`${this.passed} ${kept(\"far\") == true} ${things(\"parcel\").len()}`); }
        }";
    let zones = "zone = [{ kind = 'checkpoint', at = [3, 1] }, { kind = 'hazard', at = [9, 0.25] }]";
    assert_eq!(run_with(script, 1.8, "{ hold = 'right', for = 1.4 }", zones).1, ["1 true 1", "0 false 0"]);
}

#[test]
fn a_speed_can_be_set_on_the_result_of_a_call() {
    let script = "fn start() {\n  player().vy = 4; player().vx += 2; // é\n  if true { thing(\"player\").vy = 12 }\n}\nfn tick() { this.n += 1; }";
    let (sim, _) = run_with(&script.replace("this.n += 1;", ""), 0.3, "", "");
    assert_near(sim.player().unwrap().character.feet().y, 1.8, 0.05);
    assert!(failure(&run_with(script, 0.1, "", "").0).contains("a.rhai:5"));
}

#[test]
fn touched_and_left_come_in_pairs_for_a_body_a_zone_and_a_creature() {
    let script = "fn touched(other) { if other == player() { emit(`in ${me().name}`); } }
        fn left(other) { if other == player() { emit(`out ${me().name}`); } }";
    let bodies = format!("{FLOOR}, {}", block([2.0, 3.0], [0.0, 0.1], "name = 'step', script = 'a.rhai'"));
    let others = "zone = [{ name = 'zone', kind = 'area', at = [7, 1], script = 'a.rhai' }]
        creature = [{ name = 'cat', behaviour = 'still', at = [12, 0], script = 'a.rhai' }]";
    let (scene, _folder) = load(&format!("{}{others}", scene(2.5, "", &bodies, RIGHT)), &[("a.rhai", script)]);
    let mut run = Run::new(scene).unwrap();
    let events = std::iter::from_fn(|| run.advance()).flatten().filter(|event| event.kind.name() == "emitted");
    let names = Vec::from_iter(events.map(|event| event.kind.fields()["name"].to_string().replace('"', "")));
    assert_eq!(names, ["in step", "out step", "in zone", "out zone", "in cat", "out cat"]);
}

#[test]
fn a_script_that_passes_a_limit_is_stopped_once_with_its_line_and_the_game_goes_on() {
    for (body, cause) in [
        ("loop {}", "operations"),
        ("this.deeper();", "limit"),
        ("let text = \"x\"; loop { text += text; }", "limit"),
        ("let all = []; loop { all.push(all); }", "limit"),
        ("let all = []; all.pad(2000000000, 1);", "limit"),
        ("for x in 0..3000 { create(\"parcel\", x, 50); }", "2000 created things"),
        ("for x in 0..3000 { create(\"parcel\", 0, 50); }", "same place"),
        ("for x in 0..300 { create(\"talker\", x, 50); }", "200 creatures"),
        ("for x in 0..2000 { keep(`key ${x}`, x); }", "limit"),
        ("player().vx = 0.0 / 0.0;", "vx"),
        ("player().move_to(1e30, 0);", "limit"),
        ("player().tune(\"run_speed\", -1);", "run_speed"),
    ] {
        let script = format!("fn deeper() {{ this.deeper(); }} fn tick() {{ {body} }}");
        let (sim, _) = run_with(&script, 0.5, RIGHT, "");
        let failure = failure(&sim);
        assert!(failure.contains("a.rhai:1") && failure.contains(cause), "{body}: {failure}");
        assert!(sim.player().unwrap().character.feet().x > 3.0 && sim.stage.world.bodies().count() == 1, "{body}");
        assert!(sim.kept().is_empty(), "{body}");
    }
}

#[test]
fn each_unknown_name_is_found_without_running_and_gets_a_suggestion() {
    let script =
        "fn tick() {\n set_swich(\"gate\", true);\n is_on(\"gait\");\n create(\"bal\", 0, 0);\n thing(\"flor\");\n}";
    let level =
        "script = 'a.rhai'\nswitch = [{ name = 'gate', kind = 'signal' }]\nbody = [{ name = 'floor', at = [0, 0] }]
        [template.ball]\nradius = 1";
    let (scene, _folder) = load(level, &[("a.rhai", script)]);
    let mistakes = Vec::from_iter(scene.parts.scripts.mistakes(&scene).iter().map(ToString::to_string));
    assert_eq!(mistakes.len(), 4, "{mistakes:?}");
    for (mistake, (line, fix)) in mistakes.iter().zip((2..).zip(["set_switch", "gate", "ball", "floor"])) {
        assert!(mistake.contains(&format!("a.rhai:{line}")) && mistake.contains(fix), "{mistake}");
    }
}

/// Two of four coins open a gate. Behind it is a power-up, without which the boss's ledge is out of reach.
const QUEST: &str = "script = 'coins.rhai'
    player = { health = 3 }
    body = [
        { at = [10, -1], size = [60, 2] },
        { at = [-16, 6], size = [2, 12] },
        { at = [6, 6], size = [1, 12], when = '!gate' },
        { at = [-6, 1.8], size = [3, 0.3] },
        { at = [27, 1.7], size = [18, 3.4] },
        { at = [37, 6], size = [2, 12] },
    ]
    switch = [{ name = 'gate', kind = 'signal' }]
    zone = [
        { kind = 'pickup', at = [-6, 2.6] },
        { kind = 'pickup', at = [-13, 0.6] },
        { kind = 'pickup', at = [-9, 9] },
        { kind = 'pickup', at = [2, 9] },
        { template = 'power_up', at = [10, 3.2] },
    ]
    creature = [{ template = 'boss', at = [29, 3.4] }]";

const COINS: &str = "fn start() { this.coins = 0; this.frame = 0; }
    fn tick() { this.frame = (this.frame + 1) % 30; }
    fn happened(event) {
        if event.type == \"pickup\" { this.coins += 1; set_switch(\"gate\", this.coins >= 2); }
        if event.name == \"boss_beaten\" { finish(); }
    }";

#[test]
fn the_solver_collects_coins_takes_a_power_up_and_beats_a_boss() {
    let (scene, _folder) = load(QUEST, &[("coins.rhai", COINS)]);
    let problem = finish(Problem::new(scene, false)).unwrap();
    let result = finish(problem.search(&SearchOptions { budget: 400_000, ..Default::default() }, &Executor::default()));
    let route = finish(problem.route(&result)).unwrap_or_else(|| panic!("{}", result.describe_miss(&problem.start)));
    assert!(finish(route.end(&problem)).kept().contains_key("player.air_jumps"));
}

#[test]
fn the_solver_stops_at_a_script_that_fails_on_the_way() {
    let level = format!(
        "{}zone = [{{ kind = 'area', at = [5, 5], size = [1, 10], script = 'a.rhai' }}, {{ kind = 'goal', at = [9, 1] }}]",
        scene(1.0, "", FLOOR, "")
    );
    let (scene, _folder) = load(&level, &[("a.rhai", "fn touched(other) {\n this.count += 1;\n}")]);
    let problem = finish(Problem::new(scene, false)).unwrap();
    let result = finish(problem.search(&SearchOptions::default(), &Executor::default()));
    assert!(!result.is_solved() && result.ticks < 20_000);
    assert!(result.describe_miss(&problem.start).contains("a.rhai:2"));
}
