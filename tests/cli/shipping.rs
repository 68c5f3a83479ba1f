//! What `surefoot pack` does so that a game can be shipped: notices, archives, and builds for other systems.

use std::io::{Cursor, Read};

use super::*;
use crate::game::{PACK, game};

fn image() -> Vec<u8> {
    crate::art::png(1, 1, |_, _| [0; 3])
}

fn game_with_images(names: &[&str]) -> TestDir {
    game(&names.iter().map(|name| format!("[[backdrop]]\nimage = '{name}'\n")).collect::<String>())
}

/// The smallest Windows console program that parses, followed by `stamp`.
fn windows_program(stamp: &str) -> Vec<u8> {
    let mut bytes = vec![0; 512];
    let fields: [(usize, &[u8]); 6] =
        [(0, b"MZ"), (60, &[64]), (64, b"PE\0\0\x64\x86"), (84, &[112, 0, 2]), (88, &[0x0b, 2]), (SUBSYSTEM, &[3])];
    fields.into_iter().for_each(|(at, value)| bytes[at..][..value.len()].copy_from_slice(value));
    [bytes, format!("surefoot-build-stamp {stamp} ").into()].concat()
}

/// Where `windows_program` has the field that is 3 for a console program, and 2 for a graphical one.
const SUBSYSTEM: usize = 156;
const STAMP: &str = concat!(env!("CARGO_PKG_VERSION"), " window");

#[test]
fn each_kind_of_game_has_the_notices_of_its_own_build() {
    let dir = game("").with_file("w.exe", windows_program(STAMP));
    dir.run(PACK).exits(0);
    dir.run("pack g --out out --program w.exe").exits(0);
    let [web, desktop] = ["site", "out"].map(|folder| dir.text(&format!("{folder}/licences.txt")));
    for phrase in ["Surefoot", "Fredoka", "rapier2d", "tiny-skia", "Mozilla Public License", "crates/symphonia-core/"] {
        assert!(web.contains(phrase) && desktop.contains(phrase), "{phrase}");
    }
    assert!(desktop.contains("kira") && !web.contains("kira"));
}

#[test]
fn a_page_has_the_game_s_own_icon_and_colours_and_a_missing_letter_is_a_warning() {
    let manifest = "title = '猫'\nlevels = ['one.toml']\nicon = 'own.png'\nmenu.background = '#12303a'";
    let dir = game("").with_file("g/game.toml", manifest);
    let dir = dir.with_file("g/own.png", crate::art::png(1, 1, |_, _| [9, 99, 199]));
    assert!(dir.run(PACK).exits(0).stderr.contains("the font cannot draw 猫"));
    let page = dir.text("site/index.html");
    assert!(page.contains("href=\"icon.png\"") && page.contains("--background: #12303a") && !page.contains("paw"));
    let icon = image::load_from_memory(&dir.bytes("site/icon.png")).unwrap().to_rgb8();
    assert_eq!(icon.get_pixel(96, 96).0, [9, 99, 199]);
}

#[test]
fn a_windows_build_is_packed_to_open_no_console() {
    let dir = game("").with_file("g/game.toml", "title = 'Con'\nlevels = ['one.toml']");
    let dir = dir.with_file("w.exe", windows_program(STAMP));
    dir.run("pack g --out out --program w.exe").exits(0).prints(&["play-con.exe plays it, on Windows for x86_64"]);
    let mut wanted = dir.bytes("w.exe");
    assert_eq!(std::mem::replace(&mut wanted[SUBSYSTEM], 2), 3);
    assert_eq!(dir.bytes("out/play-con.exe"), wanted);
}

#[test]
fn a_program_that_could_not_play_the_game_is_refused() {
    let dir = game("").with_file("old.exe", windows_program("0.0.1 window"));
    let dir = dir.with_file("cli.exe", windows_program(&STAMP.replace("window", "headless")));
    let dir = dir.with_file("other.exe", &windows_program("")[..512]);
    let own = fs::read(env!("CARGO_BIN_EXE_surefoot")).unwrap();
    let dir = dir.with_file("cut", &own[..own.len() / 9]);
    for (file, cause) in [
        ("old.exe", "version 0.0.1"),
        ("cli.exe", "cannot open a window"),
        ("other.exe", "not a build of Surefoot"),
        ("cut", "not a whole program"),
        ("g/one.toml", "not a whole program"),
        ("g", "not a file"),
        ("gone.exe", "cannot pack with"),
    ] {
        dir.run(&format!("pack g --out out --program {file}")).fails_with(&[file, cause]);
    }
    dir.run("pack g --out out --program old.exe --web web").fails_with(&["cannot be used with"]);
    assert!(!dir.has_file("out"));
}

#[test]
fn a_name_that_would_fail_on_another_system_is_refused() {
    for reference in ["art/Sky.png", "Art/sky.png"] {
        game_with_images(&[reference])
            .with_file("g/art/sky.png", image())
            .run(PACK)
            .fails_with(&["sky.png", "letter case"]);
    }
    game("").with_file("g/game.toml", "levels = ['One.toml']").run(PACK).fails_with(&["one.toml", "letter case"]);
    if cfg!(target_os = "linux") {
        let dir = game_with_images(&["a.png", "A.png"]).with_file("g/a.png", image()).with_file("g/A.png", image());
        dir.run(PACK).fails_with(&["differ only in letter case"]);
        for name in ["why?.png", "aux.png"] {
            let dir = game_with_images(&[name]).with_file(&format!("g/{name}"), image());
            let dir = dir.with_file("w.exe", windows_program(STAMP));
            dir.run("pack g --out out --program w.exe").fails_with(&[name, "Windows does not allow"]);
            dir.run(PACK).exits(0);
        }
    }
}

#[test]
fn an_archive_has_the_files_of_the_folder_and_replaces_only_an_earlier_one() {
    let dir = game("").with_file("mine.zip", "mine").with_file("w.exe", windows_program(STAMP));
    dir.run(PACK).exits(0);
    let pack = |flags: &str| {
        assert_eq!(dir.run(&format!("pack g --zip --out new/a.zip {flags}")).exits(0).stderr, "");
        zip::ZipArchive::new(Cursor::new(dir.bytes("new/a.zip"))).unwrap()
    };
    assert_eq!(pack("--program w.exe").by_index(0).unwrap().unix_mode(), Some(0o100755));
    let mut archive = pack("--web web");
    let listed: Vec<String> = serde_json::from_str(&dir.text("site/surefoot-files.json")).unwrap();
    assert_eq!(archive.len(), listed.len() + 1);
    for name in listed.iter().map(String::as_str).chain(["index.html", "surefoot-files.json"]) {
        let mut bytes = Vec::new();
        archive.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        assert_eq!(bytes, dir.bytes(&format!("site/{name}")), "{name}");
    }
    for taken in ["mine.zip", "site", "g/one.toml"] {
        dir.run(&format!("pack g --zip --web web --out {taken}")).fails_with(&["already exists"]);
    }
    assert_eq!(dir.text("mine.zip"), "mine");
}

#[cfg(unix)]
#[test]
fn an_archive_past_a_limit_is_written_with_a_warning() {
    let name = format!("{}.png", "a".repeat(230));
    let dir = game_with_images(&[&name]).with_file(&format!("g/{name}"), image());
    dir.run("pack g --zip --out a.zip --web web").exits(0).mentions(&["warning", "248 characters", "itch.io"]);
    assert!(dir.has_file("a.zip"));
}

#[test]
fn a_release_packs_for_the_web_with_the_runtime_beside_it() {
    let dir = game("");
    dir.run("pack g --out site --web").fails_with(&["no web runtime", "build-web.sh"]);
    // A link needs the same file system, and unlike a copy is never open for writing when it is run.
    let release = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = release.path().join(format!("surefoot{}", std::env::consts::EXE_SUFFIX));
    fs::hard_link(env!("CARGO_BIN_EXE_surefoot"), &program).unwrap();
    fs::create_dir(release.path().join("web-runtime")).unwrap();
    for name in ["surefoot.wasm", "loader.js"] {
        fs::write(release.path().join("web-runtime").join(name), dir.bytes(&format!("web/{name}"))).unwrap();
    }
    for line in ["pack g --out site --web", "pack --web g --out site"] {
        RunOutput::of(Command::new(&program).args(line.split(' ')).current_dir(&dir.0)).exits(0);
        assert_eq!(dir.text("site/surefoot.wasm"), "four");
    }
}

#[test]
fn a_game_with_no_title_keeps_its_folders_name() {
    let dir = game("").with_file("g/game.toml", "levels = ['one.toml']\n[roles]\n");
    dir.run(PACK).exits(0);
    assert_eq!(dir.text("site/surefoot-game/game.toml"), "levels = ['one.toml']\ntitle = \"g\"\n[roles]\n");
}

#[cfg(unix)]
#[test]
fn an_interrupted_pack_leaves_no_temporary_file_after_the_next() {
    let hidden = |dir: &TestDir| {
        RunOutput::of(Command::new("find").args([".", "-type", "f", "-name", ".*"]).current_dir(&dir.0)).stdout
    };
    // The system kills a process that writes past the limit. These sizes stop it in its first file, and in a later one.
    for (line, blocks) in [(PACK, 0), ("pack g --out a.zip --zip --web web", 1), (PACK, 2000)] {
        let dir = game(&format!("# {}", "long ".repeat(500_000)));
        for flags in ["--skip-tests", ""] {
            let script = format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" {line} {flags}");
            let mut shell = Command::new("sh");
            let killed = shell.args(["-c", &script, env!("CARGO_BIN_EXE_surefoot")]).current_dir(&dir.0);
            assert_eq!(RunOutput::of(killed).status, None);
            assert_ne!(hidden(&dir), "");
            dir.run(line).exits(0);
            assert_eq!(hidden(&dir), "");
            _ = fs::remove_dir_all(dir.0.path().join("g/.routes"));
        }
    }
}
