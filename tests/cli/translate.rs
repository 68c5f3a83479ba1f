//! `surefoot translate`, and what `check` says about letters and translations.

use super::*;

const LEVEL: &str = r#"name = "Cave"
player = {}
sign = [{ at = [0, 2], text = "Say \"hi\"\nand go" }]
zone = [
    { kind = "area", at = [4, 1], script = "talker", vars = { lines = ["Hello", "Bye now"] } },
    { kind = "area", at = [8, 1], script = "own.rhai" },
]"#;

fn game() -> TestDir {
    let script =
        "fn used(by) { say(`You need ${3 - pickups()} more`); show(\"Score: \" + pickups()); emit(\"asked\"); }";
    TestDir::new()
        .with_file("g/game.toml", "# Mine.\ntitle = 'Deep'\nlevels = ['one.toml']\n\n[pickup]\nname = 'pearls'\n")
        .with_file("g/one.toml", LEVEL)
        .with_file("g/own.rhai", script)
}

#[test]
fn a_translation_lists_every_text_and_is_updated_without_losing_any() {
    let dir = game();
    dir.run("translate g de").exits(0);
    let file = dir.text("g/languages/de.po");
    for text in [
        "Deep",
        "pearls",
        "Cave",
        r#"Say \"hi\"\nand go"#,
        "Hello",
        "Bye now",
        "You need {1} more",
        "Score: {1}",
        "Resume",
    ] {
        assert!(file.contains(&format!("msgid \"{text}\"\n")), "{text}");
    }
    assert!(["asked", "Hello!", "Buried!", "Add songs"].iter().all(|unseen| !file.contains(&format!("\"{unseen}\""))));
    assert!(dir.text("g/game.toml").starts_with("# Mine.\n"));
    dir.run("check g").exits(0).mentions(&["no translation into \"de\"", "\"Resume\"", "\"Cave\""]);

    let done = file.replace("msgstr \"\"\n", "msgstr \"x\"\n# checked\n");
    let dir = dir.with_file("g/languages/de.po", &done);
    assert_eq!(dir.run("check g").exits(0).stderr, "");
    let dir = dir.with_file("g/one.toml", LEVEL.replace("Cave", "Grotto"));
    dir.run("translate g de").exits(0).prints(&["1 new entries"]);
    assert_eq!(
        dir.text("g/languages/de.po").strip_prefix(&done),
        Some("\n#: one.toml\nmsgid \"Grotto\"\nmsgstr \"\"\n")
    );
}

#[test]
fn russian_needs_only_the_game_s_own_texts() {
    let dir = game();
    dir.run("translate g ru").exits(0).prints(&["8 new entries"]);
}

#[test]
fn a_mistake_in_a_translation_is_named() {
    let with = |text: &str| {
        let dir = game()
            .with_file("g/game.toml", "levels = ['one.toml']\ntranslations = ['ja.po']")
            .with_file("g/ja.po", text);
        dir.run("check g")
    };
    with("msgid \"Cave\"\nmsgstr \"unended").exits(2).mentions(&["ja.po:2", "not a valid PO file"]);
    with("msgid \"Cave\"\nmsgstr \"洞\"").exits(0).mentions(&["ja.po: the font cannot draw 洞 (U+6D1E)"]);
    with("msgid \"Score: {1}\"\nmsgstr \"{2}\"").exits(0).mentions(&["has {2}, which that text does not"]);
}

#[test]
fn a_letter_that_the_font_lacks_is_a_warning() {
    let check = |name: &str| TestDir::with_scene(&format!("name = '{name}'")).run("check s.toml").exits(0).stderr;
    assert_eq!(check("Dvořák, Пещера, Σπηλιά"), "");
    assert!(check("猫").contains("s.toml: the font cannot draw 猫"));
}
