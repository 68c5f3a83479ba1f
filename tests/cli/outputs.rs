//! No output costs the user a file, and none that fails passes for a success.

#![cfg(unix)]

use super::*;

#[test]
fn no_output_may_be_an_input_under_any_name() {
    let scene = HOP.replace("[player]", "[player]\ntuning = 'feel.txt'")
        + "[[backdrop]]\nimage = 'sky.png'\n[[expect]]\nevent = 'jump'";
    let sky = crate::art::png(1, 1, |_, _| [9; 3]);
    let desk = Desk::new().with("s.txt", &scene).with("feel.txt", "mass = 50").with("sky.png", &sky);
    std::os::unix::fs::symlink("s.txt", desk.0.path().join("soft")).unwrap();
    fs::hard_link(desk.0.path().join("s.txt"), desk.0.path().join("hard")).unwrap();
    for command in ["run s.txt --trace", "test s.txt --junit", "play s.txt --trace"]
        .into_iter()
        .take(if cfg!(feature = "app") { 3 } else { 2 })
    {
        for output in ["s.txt", "./soft", "hard", "feel.txt", "sky.png"] {
            desk.run(&format!("{command} {output}")).refuses(&["which this command reads"]);
        }
    }
    desk.run("render s.txt --out sky.png").refuses(&["which this command reads"]);
    assert_eq!((desk.text("s.txt"), desk.bytes("sky.png")), (scene, sky));
}

/// With no file able to grow past 512 bytes.
fn on_a_full_disk(desk: &Desk, line: &str) -> Reply {
    let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {line}");
    Reply::of(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_surefoot")]).current_dir(&desk.0))
}

#[test]
fn a_full_disk_leaves_the_old_file_or_none() {
    let desk = Desk::scene(HOP).with("a.png", "good").with("t.jsonl", "good");
    for line in ["render s.toml --out a.png", "run s.toml --trace t.jsonl", "new level"] {
        on_a_full_disk(&desk, line).refuses(&["cannot write"]);
    }
    assert_eq!(
        (desk.text("a.png"), desk.text("t.jsonl"), desk.0.path().read_dir().unwrap().count()),
        ("good".into(), "good".into(), 3)
    );
    desk.run("new level").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let desk = Desk::scene(&format!("{HOP}[[expect]]\nevent = 'jump'"));
    for line in ["test s.toml", "measure --json", "check s.toml", "run s.toml"] {
        Reply::of(desk.command(line).stdout(fs::File::create("/dev/full").unwrap())).refuses(&["cannot write"]);
    }
}

#[test]
fn a_test_that_is_cut_short_leaves_no_green_report() {
    let endless = HOP.replace("duration = 2.0", "duration = 86400") + "[[expect]]\nevent = 'died'";
    let desk = Desk::scene(&endless).with("r.xml", "green");
    let mut child = desk.command("test s.toml --junit r.xml").spawn().unwrap();
    while desk.text("r.xml") == "green" && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(desk.text("r.xml").contains("the run did not end"));
}
