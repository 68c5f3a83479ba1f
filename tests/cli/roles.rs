//! The `[roles]` table, which corrects the guesses about a map without changing it.

use super::*;

/// A floor with a tall post between the player and the goal, and something that no word explains.
const MAP: &str = r#"<map orientation="orthogonal" width="12" height="8" tilewidth="16" tileheight="16">
    <objectgroup name="Ground"><object id="1" x="0" y="112" width="192" height="16"/></objectgroup>
    <objectgroup name="Pillar blocks"><object id="2" x="80" y="0" width="16" height="112"/></objectgroup>
    <objectgroup name="Things">
        <object id="3" type="player" x="16" y="112"><point/></object>
        <object id="4" type="goal" x="160" y="80" width="16" height="32"/>
        <object id="5" type="Gizmo" x="120" y="96" width="16" height="16"/>
    </objectgroup></map>"#;

const FIX: &str = "layer.\"Pillar blocks\" = \"art\"";

fn game(roles: &str) -> TestDir {
    TestDir::new().with_file("g/maps/m.tmx", MAP).with_file("g/game.toml", format!("levels = ['maps/m.tmx']\n{roles}"))
}

#[test]
fn check_starts_with_a_table_of_its_doubts_that_can_be_pasted() {
    let report = game("").run("check g").exits(0).prints(&["class.Gizmo = "]).stdout;
    let table = report[report.find("[roles]").unwrap()..].split("\n\n").next().unwrap();
    assert!(report.find("[roles]") < report.find("overrides that"), "{report}");
    assert!(!game(table).run("check g").exits(0).stdout.contains("Gizmo"));
}

#[test]
fn the_guess_that_blocks_the_way_is_named() {
    game("").run("solve g/maps/m.tmx --budget 40000").exits(1).prints(&["a guess blocks the way", FIX]);
}

#[test]
fn a_games_roles_apply_to_its_maps_wherever_they_are_opened() {
    let dir =
        game(&format!("[roles]\n{FIX}")).with_file("web/surefoot.wasm", "").with_file("web/loader.js", "surefoot-game");
    dir.run("solve g/maps/m.tmx --budget 5000").exits(0);
    dir.run("pack g --out site --web web").exits(0);
    dir.run("solve site/surefoot-game/maps/m.tmx --budget 5000").exits(0);
}

#[test]
fn a_scenes_roles_override_its_games() {
    let scene = "extends = 'maps/m.tmx'\nroles.class.Gizmo = 'hazard'\ninput = [{ hold = 'right', at = 0, for = 2 }]\n\
                 expect = [{ event = 'died' }]";
    game(&format!("[roles]\n{FIX}\nclass.Gizmo = 'pickup'")).with_file("g/s.toml", scene).run("test g/s.toml").exits(0);
}

#[test]
fn a_role_that_is_unknown_or_can_have_no_effect_is_reported() {
    game("roles.class.Gizmo = 'hazzard'").run("check g").fails_with(&["hazzard", "hazard"]);
    TestDir::with_scene("roles.class.Gizmo = 'art'").run("check s.toml").fails_with(&["[roles]", "map"]);
    let output = game("roles.class.Gizmos = 'art'").run("check g");
    assert!((output.stdout + &output.stderr).contains("did you mean `Gizmo`?"));
}

#[test]
fn a_picture_or_a_pdf_is_told_that_it_is_not_a_song_or_a_level() {
    let dir = TestDir::new().with_file("a.png", art::png(2, 2, |_, _| art::RED)).with_file("a.pdf", "%PDF-1.4");
    for name in ["a.png", "a.pdf"] {
        dir.run(&format!("check {name}")).fails_with(&["is not a song or a level", "MP3", ".osz", "LDtk"]);
    }
}
