//! `surefoot test`: expectations, reports and JUnit.

use crate::{Desk, HOP, Reply};

const PASSES: &str = "[[expect]]\nevent = 'jump'\ncount = 1\n";
const FAILS: &str = "[[expect]]\nat = 0.75\ny = [0, 0.1]\n";

/// Tests a scene with a cat, a lift, a body that vanishes, and a second press in mid-air.
fn expecting(claim: &str) -> Reply {
    let cast = "[[input]]\nhold = 'jump'\nat = 0.7\n[[creature]]\nname = 'cat'\nat = [1, 0]\n\
                [[body]]\nname = 'lift'\nkind = 'moving'\nat = [9, 0]\nvelocity = [0, 2]\nremove_at = 1.5\n";
    Desk::scene(&format!("{HOP}{cast}[[expect]]\n{}", claim.replace("; ", "\n"))).run("test s.toml")
}

#[test]
fn each_kind_of_claim_passes_when_true_and_fails_when_false() {
    let claims = [
        ("at = 0.4; wide = 1; narrow = [1, 2]; grounded = true; can_jump = true", ["0.4", "0.7"]),
        ("always = [0, 0.45]; speed = [0, 0.1]", ["0.45", "0.6"]),
        ("never = [0, 2]; y = [2.5, 9]", ["2.5", "2.0"]),
        ("eventually = [0, 1.2]; vy = [-99, -5]", ["1.2", "0.8"]),
        ("at = 1; body = 'lift'; y = [1.99, 2.01]; angle = [0, 0]", ["at = 1", "at = 1.2"]),
        ("always = [0, 2]; who = 'Cat'; x = [0.5, 1.5]", ["'Cat'", "'player'"]),
        ("event = 'jump_refused'; reason = 'airborne'; count = 1", ["airborne", "too_steep"]),
        ("event = 'land'; during = [1, 2]", ["[1, 2]", "[0.1, 1]"]),
    ];
    for (claim, [truth, lie]) in claims {
        expecting(claim).exits(0).says(&["1 passed, 0 failed"]);
        expecting(&claim.replace(truth, lie)).exits(1).says(&["0 passed, 1 failed"]);
    }
}

#[test]
fn a_claim_that_can_never_be_evaluated_is_an_error() {
    expecting("at = 2.5; y = [0, 9]").refuses(&["`at`", "the run ends at 2 s"]);
    expecting("event = 'jump'; count = 0; during = [3, 4]").refuses(&["`during`", "the run ends"]);
    expecting("never = [0, 1]; body = 'lfit'; y = [8, 9]").refuses(&["lfit", "did you mean `lift`"]);
    expecting("never = [1.6, 2]; body = 'lift'; y = [8, 9]").refuses(&["`never`", "`remove_at`"]);
    expecting("event = 'jump'; who = 'dog'; count = 0").refuses(&["dog", "`cat`"]);
    expecting("event = 'jupm'; count = 0").refuses(&["did you mean `jump`"]);
    expecting("at = 1").refuses(&["nothing says what to check"]);
}

#[test]
fn a_claim_about_a_time_after_the_level_ended_does_not_pass() {
    for claim in ["never = [1, 2]\ny = [8, 9]", "event = 'jump'\ncount = 0\nduring = [1, 2]"] {
        let scene = format!("{HOP}[[zone]]\nkind = 'goal'\nat = [0, 1]\n[[expect]]\n{claim}");
        Desk::scene(&scene).run("test s.toml").exits(1).says(&["the run was over"]);
    }
}

#[test]
fn a_failure_shows_where_what_the_ticks_a_picture_and_how_to_watch() {
    let desk = Desk::new().with("a b.toml", format!("{HOP}{FAILS}"));
    let reply = desk.run("test a+b.toml").exits(1).says(&[
        "a b.toml:11: expected player to have y from 0 to 0.1 at 0.750 s",
        "but at 0.750 s (tick 90) y was 2.0",
        "\n       87 ",
        "\n  >    90 ",
        "\n       93 ",
        "--pause-at 0.750",
    ]);
    assert!(reply.out.replace('"', "'").contains("surefoot play 'a b.toml' --pause-at"));
    let picture = reply.out.split_once("picture: ").unwrap().1.lines().next().unwrap();
    desk.run("render a+b.toml --at 0.75 --overlay --out moment.png").exits(0);
    assert!(desk.bytes(picture) == desk.bytes("moment.png"));
}

#[test]
fn a_missing_jump_is_traced_to_the_press_that_was_refused() {
    expecting("event = 'jump'; count = 2").exits(1).says(&["the count was 1", "refused", "jump_refused (airborne)"]);
}

#[test]
fn a_folder_is_reported_in_name_order_and_can_be_filtered() {
    let desk = Desk::new()
        .with("d/a.toml", format!("name = 'Slow'\n{}{PASSES}", HOP.replace("2.0", "20.0")))
        .with("d/b/c.toml", HOP)
        .with("d/feel.tuning.toml", "mass = 3")
        .with("d/z.toml", format!("{HOP}{PASSES}"));
    assert_eq!(
        desk.run("test d").exits(0).out.replace('\\', "/"),
        "ok      d/a.toml\nvalid   d/b/c.toml (no expectations)\nok      d/z.toml\n\n\
         2 passed, 0 failed, 1 with no expectations\n"
    );
    desk.run("test d --filter slow").exits(0).says(&["a.toml", "1 passed"]);
    desk.run("test d --filter z.toml").exits(0).says(&["z.toml", "1 passed"]);
    desk.run("test d --filter nothing").refuses(&["no scenario", "nothing"]);
    desk.run("test d/b").refuses(&["no scenario"]);
    desk.with("d/b/c.toml", "sed = 1").run("test d").says(&["2 passed"]).refuses(&["c.toml:1"]);
}

#[test]
fn a_scenario_runs_under_each_rule_and_seed() {
    let at_the_apex =
        "[[input]]\nhold = 'jump'\nat = 0.8\n[matrix]\ngrounding = ['speed', 'surefoot']\nseed = [4, 5]\n";
    let desk = Desk::scene(&format!("{HOP}{at_the_apex}{PASSES}"));
    desk.run("test s.toml").exits(1).says(&[
        "FAILED  s.toml --grounding speed --seed 5",
        "ok      s.toml --grounding surefoot --seed 4",
        "surefoot play s.toml --grounding speed --seed 4 --pause-at 0.8",
        "2 passed, 2 failed",
    ]);
    desk.run("test s.toml --grounding classic,surefoot --seed 1-3").exits(0).says(&["6 passed"]);
    Desk::scene(&format!("{HOP}[matrix]\nseed = []")).run("test s.toml").refuses(&["`seed` is empty"]);
}

#[test]
fn junit_is_valid_xml_whatever_the_names_hold() {
    let name = r#"name = "<a> & \"b\" ]]> \u0001\u001b\uffff é""#;
    let desk = Desk::new()
        .with("a&b.toml", format!("{name}\n{HOP}{FAILS}"))
        .with("b.toml", format!("{HOP}{PASSES}"))
        .with("c.toml", HOP)
        .with("d.toml", "\"<\\u0000>\" = 1");
    desk.run("test . --junit report.xml").exits(2);
    let text = desk.text("report.xml");
    let report = roxmltree::Document::parse(&text).unwrap();
    let cases: Vec<_> = report.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let verdicts: Vec<_> = cases.iter().map(|case| case.first_element_child().map(|it| it.tag_name().name())).collect();
    assert_eq!(verdicts, [Some("failure"), None, Some("skipped"), Some("error")]);
    assert_eq!(cases[0].attribute("name"), Some("<a> & \"b\" ]]> \u{fffd}\u{fffd}\u{fffd} é"));
    assert!(cases[0].first_element_child().unwrap().text().unwrap().contains("a&b.toml:12: expected"));
    assert_eq!(
        ["tests", "failures", "errors"].map(|key| report.root_element().attribute(key)),
        ["4", "1", "1"].map(Some)
    );
}

#[test]
fn colour_is_for_terminals_and_gives_way_to_no_color() {
    let desk = Desk::scene(&format!("{HOP}{PASSES}"));
    let is_coloured = |variables: &[&str]| {
        Reply::of(desk.command("test s.toml").envs(variables.iter().map(|name| (name, "1")))).out.contains('\u{1b}')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&[]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    assert_eq!(Desk::scene(&format!("{HOP}{FAILS}")).run_unread("test s.toml").exits(1).err, "");
}

#[test]
fn junit_gives_each_case_its_time_and_a_dotted_class() {
    let desk = Desk::new().with("cave/v1.2.toml", format!("{HOP}{PASSES}"));
    desk.run("test . --junit report.xml").exits(0);
    let text = desk.text("report.xml");
    let report = roxmltree::Document::parse(&text).unwrap();
    let case = report.descendants().find(|node| node.has_tag_name("testcase")).unwrap();
    assert_eq!(case.attribute("classname"), Some("cave.v1_2"));
    assert!(case.attribute("time").unwrap().parse::<f64>().is_ok());
}

#[test]
fn set_tunes_every_scenario_and_the_command_that_watches_a_failure() {
    let desk = Desk::scene(&format!("{HOP}[[expect]]\nnever = [0, 2]\ny = [2.5, 9]\n"));
    desk.run("test s.toml").exits(0);
    desk.run("test s.toml --set jump_height=4").exits(1).says(&["--set \"jump_height=4\" --pause-at"]);
    desk.run("test s.toml --set jump_hieght=4").refuses(&["--set jump_hieght=4"]);
}
