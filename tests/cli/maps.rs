//! Imports realistic maps. Each fixture has one feature that an importer can get wrong.

use super::*;
use crate::import::{csv, map, map_dir, object_tables, objects};

const PLAYER: &str = "at = [0.5, -2]";
const FLOOR: &str = "kind = 'fixed'; at = [2, -2.5]; size = [4, 1]";

/// A folder with the fixtures whose names start with one of `prefixes`.
fn fixtures(prefixes: &[&str]) -> TestDir {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/maps")).unwrap().flatten();
    let named = files.map(|file| (file.file_name().into_string().unwrap(), file.path()));
    let expected = named.filter(|(name, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)));
    expected.fold(TestDir::new(), |dir, (name, path)| dir.with_file(&name, fs::read(path).unwrap()))
}

#[track_caller]
fn import(dir: &TestDir, arguments: &str) -> (Vec<String>, RunOutput) {
    let output = dir.run(&format!("import {arguments} --force --out s.toml")).exits(0);
    (object_tables(&dir.text("s.toml")), output)
}

/// Imports one fixture in a folder with no other files.
#[track_caller]
fn import_fixture(name: &str) -> (Vec<String>, RunOutput) {
    import(&fixtures(&[name]), &format!("{name}.tmx"))
}

#[test]
fn whatever_tiled_opens_is_read() {
    let names = [
        "00-control",
        "01-empty-colour",
        "02a-image-without-size",
        "02b-no-tilecount",
        "02d-embedded-image",
        "02e-old-wang-set",
        "05-gid-bit-29",
    ];
    names.into_iter().for_each(|name| assert_eq!(import_fixture(name).0, [PLAYER, FLOOR], "{name}"));
    let (tables, output) = import_fixture("04d-unknown-tile-class");
    assert_eq!(tables, [PLAYER, FLOOR]);
    output.prints(&["class.Trampoline = "]);
}

#[test]
fn shapes_are_where_tiled_draws_them() {
    let cases = [
        ("03a-polyline-rotated", "at = [6, -2.1]"),
        ("03a-polyline-rotated", "at = [2, -3.6]"),
        ("06a-tileoffset-shapes", "at = [2.25, -3]; size = [4, 1]"),
        ("06b-tileoffset-whole-cell", "at = [2.25, -3]; size = [4, 1]"),
        ("06c-fillmode-object", "at = [2, -2.5]; size = [1, 1]"),
        ("07-polygon-path", "circuit = true; path = [[5, -4.25], [5, -1.25]]"),
        ("04c-tileset-properties", "size = [4, 1]; friction = 0.5; one_way = true"),
    ];
    for (name, keys) in cases {
        assert!(
            import_fixture(name).0.iter().any(|table| table.contains(keys)),
            "{name}: {:#?}",
            import_fixture(name).0
        );
    }
}

#[test]
fn a_project_gives_classes_their_members_and_enums_their_names() {
    let (dir, junk) = (fixtures(&["04"]), "name = 'box'; kind = 'junk'; at = [2.5, -1.5]; size = [1, 1]");
    let shelf = "name = 'shelf'; kind = 'fixed'; at = [3, -2.25]; size = [6, 0.5]; friction = 0.5; one_way = true";
    assert_eq!(import(&dir, "04a-class-defaults.tmx").0, [PLAYER, &format!("{junk}; mass = 12"), shelf]);
    assert_eq!(import(&dir, "04b-enum-as-int.tmx").0, [PLAYER, FLOOR, junk]);
    import_fixture("04b-enum-as-int").1.prints(&["enum \"Motion\"", ".tiled-project"]);
}

#[test]
fn names_are_guessed_and_each_guess_says_how_to_undo_it() {
    let kinds = |tables: Vec<String>| -> Vec<String> {
        let kind = |table: &String| {
            if table.contains("one_way") { "one_way" } else { table.split('\'').nth(1).unwrap() }.into()
        };
        tables[1..].iter().map(kind).collect()
    };
    let (tables, output) = import_fixture("08a-hazard-layers");
    assert_eq!(kinds(tables), ["fixed", "hazard", "hazard", "hazard"]);
    output.prints(&["--layer Lava=ROLE", "--layer Spikes=ROLE", "layer.pool = \"hazard\"", "--layer ground=ROLE"]);
    assert_eq!(
        kinds(import(&fixtures(&["08a"]), "08a-hazard-layers.tmx --layer pool=art --layer lava=fixed").0),
        ["fixed", "fixed", "hazard"]
    );
    let (tables, output) = import_fixture("09-art-layers");
    assert_eq!(kinds(tables), ["fixed"]);
    output.prints(&["\"Background\" for art", "\"Decoration\" for art", "\"Foreground\" for art"]);
    assert_eq!(kinds(import_fixture("10a-one-way-layers").0), ["fixed", "one_way", "one_way", "one_way", "one_way"]);
    ["11a-named-spawn", "11d-spawn-property"]
        .into_iter()
        .for_each(|name| assert_eq!(import_fixture(name).0[0], "at = [2.5, -2]"));
    let output = import(&fixtures(&["13"]), "13-class-matches-nothing.tmx --class coins=pickup --layer grund=art").1;
    assert!(
        output.stderr.contains("\"coins\"; did you mean `coin`") && output.stderr.contains("`ground`"),
        "{}",
        output.stderr
    );
}

#[test]
fn the_only_ground_is_solid_whatever_it_is_called_and_gets_a_start() {
    for name in ["Platforms", "Tile Layer 1", "Foreground"] {
        let dir =
            map_dir(&map(&csv("0,0,0,0,0,0,1,1,1").replace("Ground", name)).replace("height=\"2\"", "height=\"3\""));
        let (tables, output) = import(&dir, "m.tmx");
        assert_eq!(tables, ["kind = 'fixed'; at = [1.5, -2.5]; size = [3, 1]"]);
        output.prints(&["on open ground"]);
        assert_near(number(&dir.trace("s.toml --duration 1")[119]["player"]["at"][1]), -2.0, 0.01);
    }
}

#[test]
fn the_likeliest_start_or_goal_is_chosen_over_an_earlier_one() {
    let point = |id, label| format!(r#"<object id="{id}" {label} x="{id}0" y="0"/>"#);
    let all = [
        point(1, r#"type="spawn""#),
        point(2, r#"name="mainPlayer""#),
        point(3, r#"type="door""#),
        point(4, r#"type="Exit""#),
    ];
    let (tables, output) = import(&map_dir(&map(&objects(&all.concat()))), "m.tmx");
    assert_eq!(tables, ["at = [2, 0]", "kind = 'goal'; at = [4, 0]"]);
    output.prints(&["skipped object 1", "skipped object 3"]);
}

#[test]
fn the_player_fits_the_marker_and_a_goal_out_of_reach_gets_a_tuning() {
    import_fixture("12a-low-corridor").1.prints(&["found a way"]);
    let dir = fixtures(&["12b"]);
    let warning = import(&dir, "12b-high-ledge.tmx").1.stderr;
    assert!(warning.contains("the nearest try came to [") && warning.contains("`jump_height = 4.4`"), "{warning}");
    dir.run("solve s.toml --set jump_height=4.4").exits(0);
}

#[test]
fn one_level_is_the_same_in_xml_json_and_ldtk() {
    let dir = fixtures(&["14"]);
    let read = |file| {
        let mut tables = import(&dir, file).0;
        tables[0] = tables[0].split(';').next().unwrap().into();
        std::collections::BTreeSet::from_iter(
            tables.into_iter().map(|table| table.find("kind").map_or(table.clone(), |at| table[at..].into())),
        )
    };
    let level = [
        "at = [1.5, -6]",
        "kind = 'fixed'; at = [2, -6.5]; size = [4, 1]",
        "kind = 'fixed'; at = [9, -6.5]; size = [6, 1]",
        "kind = 'fixed'; at = [11, -5.5]; size = [2, 1]",
        "kind = 'fixed'; at = [8, -3.5]; size = [2, 1]; one_way = true",
        "kind = 'hazard'; at = [5, -6.5]; size = [2, 1]",
        "kind = 'pickup'; at = [8, -2.25]; size = [0.5, 0.5]",
        "kind = 'goal'; at = [11, -4]; size = [1, 2]",
    ];
    ["14-level.tmx", "14-level.tmj", "14-level.ldtk"]
        .into_iter()
        .for_each(|file| assert_eq!(read(file), level.map(String::from).into(), "{file}"));
    assert!(dir.text("s.toml").contains("bounds = [[0.0, -7.0], [12.0, 0.0]]"));
}

#[test]
fn json_of_tiled_1_0_is_read() {
    let old = r#"{"width":2,"height":1,"tilewidth":10,"tileheight":10,"version":1,
        "tilesets":[{"firstgid":1,"tilewidth":10,"tileheight":10,"tiles":{"1":{"type":"hazard"}},"tileproperties":{"0":{"collides":true}}}],
        "layers":[{"type":"tilelayer","name":"a","data":[1,2],"properties":{"friction":0.5}}]}"#;
    let tables = import(&TestDir::new().with_file("m.json", old), "m.json").0;
    assert_eq!(
        tables,
        [
            "kind = 'fixed'; at = [0.5, -0.5]; size = [1, 1]; friction = 0.5",
            "kind = 'hazard'; at = [1.5, -0.5]; size = [1, 1]"
        ]
    );
}

#[test]
fn the_levels_of_an_ldtk_project_are_chained() {
    let mut project: Value = serde_json::from_str(&fixtures(&["14"]).text("14-level.ldtk")).unwrap();
    let mut second = project["levels"][0].clone();
    second["identifier"] = "Deep_End".into();
    let stub =
        serde_json::json!({ "identifier": "Deep_End", "layerInstances": null, "externalRelPath": "w/deep.ldtkl" });
    project["levels"].as_array_mut().unwrap().push(stub);
    let dir = TestDir::new().with_file("w.ldtk", project.to_string()).with_file("w/deep.ldtkl", second.to_string());
    import(&dir, "w.ldtk");
    assert!(
        dir.text("s.toml").contains("next = \"s-2-deep-end.toml\"") && !dir.text("s-2-deep-end.toml").contains("next")
    );
    import(&dir, "w.ldtk --level Deep_End");
    assert!(dir.text("s.toml").contains("name = \"Deep End\""));
    dir.run("import w.ldtk --level Deep_Edn --out t.toml").fails_with(&["did you mean `Deep_End`"]);
    dir.run("check w.ldtk").exits(0).prints(&["w.ldtk#Only", "w.ldtk#Deep_End"]);
}

#[test]
fn every_command_treats_a_map_like_its_imported_scene() {
    let dir = fixtures(&["14"]).with_file("t.toml", "extends = '14-level.tmx'\n[[expect]]\nsolvable = true");
    import(&dir, "14-level.tmx");
    assert_eq!(dir.run("run 14-level.tmx").exits(0).stdout, dir.run("run s.toml").stdout);
    for line in [
        "check 14-level.tmx",
        "render 14-level.tmj --out a.png",
        "test t.toml",
        "solve 14-level.ldtk#Only --out r.toml",
        "test r.toml",
    ] {
        dir.run(line).exits(0);
    }
}

#[test]
fn every_part_is_placed_and_wired_with_the_classes_that_new_writes() {
    let object = |id: u32, class: &str, properties: &[(&str, &str)], inside: &str| {
        let property = |(name, value): &(&str, &str)| match value.strip_prefix('@') {
            Some(id) => format!(r#"<property name="{name}" type="object" value="{id}"/>"#),
            None => format!(r#"<property name="{name}" value="{value}"/>"#),
        };
        // The joint is on the junk. The player is on the goal, so that the import's search for a route ends at once.
        let x = 30
            * match class {
                "joint" => 5,
                "player" => 11,
                _ => id,
            };
        let properties = String::from_iter(properties.iter().map(property));
        format!(
            r#"<object id="{id}" type="{class}" x="{x}" width="10" height="10"><properties>{properties}</properties>{inside}</object>"#
        )
    };
    let line = r#"<polyline points="0,0 0,30"/>"#;
    let plain = [
        "spring",
        "crumbling",
        "one_way",
        "ball",
        "ladder",
        "key",
        "bridge",
        "enemy",
        "creature",
        "hazard",
        "pickup",
        "checkpoint",
        "player",
    ];
    let wired = [
        object(1, "plate", &[("needs", "50")], ""),
        object(2, "lever", &[], ""),
        object(3, "fixed", &[("unless", "@1"), ("when", "@2")], ""),
        object(4, "moving", &[("path", "@6"), ("when", "plate"), ("squeeze", "crush")], ""),
        object(5, "junk", &[], ""),
        object(6, "", &[], line),
        object(7, "joint", &[("motor", "90"), ("runs_when", "@2")], ""),
        object(8, "rope", &[], line),
        object(9, "sign", &[("text", "a &quot;b&quot;")], ""),
        object(10, "belt", &[("colour", "mauve")], ""),
        object(11, "goal", &[("when", "plait")], ""),
    ];
    let dir = map_dir(&map(&objects(&String::from_iter(
        wired.into_iter().chain((12..).zip(plain).map(|(id, class)| object(id, class, &[], ""))),
    ))));
    let bare = import(&dir, "m.tmx").0;
    dir.run("new parts.tiled-project").exits(0);
    let (tables, output) = import(&dir, "m.tmx");
    assert_eq!((tables.len(), &tables), (23, &bare), "a class that is left alone sets nothing");
    let expected = [
        "when = ['lever', '!plate']",
        "path = [[12.5, -3.5]]; squeeze = 'crush'; when = 'plate'",
        "body = 'junk'; motor = 90; runs_when = 'lever'",
        "kind = 'rope'; at = [24, 0]; to_at = [24, -3]",
        "kind = 'plate'; at = [3.5, -1]; width = 1; needs = 50",
    ];
    expected
        .into_iter()
        .for_each(|keys| assert!(tables.iter().any(|table| table.contains(keys)), "{keys}: {tables:#?}"));
    output.prints(&["\"colour\" of object 10", "did you mean `plate`"]);
    dir.run("new world.ldtk").exits(0);
    dir.run("solve world.ldtk").exits(0);
}

#[test]
fn each_stock_script_is_placed_with_its_vars_as_fields() {
    let objects_of = |all: &[(&str, &str)]| {
        let object = |(id, (class, properties)): (usize, &(&str, &str))| {
            let x = 40 * id;
            format!(
                r#"<object id="{id}" type="{class}" x="{x}" width="10" height="10"><properties>{properties}</properties></object>"#
            )
        };
        objects(&String::from_iter((1..).zip(all).map(object)))
    };
    let dir = map_dir(&map(&objects_of(&[
        (
            "script_spawner",
            r#"<property name="template" value="bomb"/><property name="every" type="float" value="3"/>"#,
        ),
        ("script_teleporter", r#"<property name="to" type="object" value="3"/>"#),
        ("script_teleporter", ""),
        (
            "script_talker",
            r#"<property name="lines">12&#10;Say "no".</property><property name="opens" type="object" value="5"/>"#,
        ),
        ("signal_switch", ""),
        ("junk", r#"<property name="script" value="own.rhai"/><property name="lives" type="int" value="2"/>"#),
        ("junk", r#"<property name="script" value="other.lua"/>"#),
        ("water_zone", r#"<property name="density" value="90"/>"#),
        ("script_shooter", ""),
        ("script_bomb", r#"<property name="radius" value="2"/>"#),
        ("script_door", r#"<property name="level" value="m.tmx"/>"#),
        ("script_counter", ""),
        ("script_power_up", ""),
        ("script_countdown", ""),
        ("script_boss", ""),
    ])))
    .with_file("own.rhai", "fn start() { this.lives -= 1; }");
    for _ in ["with no project", "with the classes of a project"] {
        let (tables, output) = import(&dir, "m.tmx");
        output.prints(&["names no .rhai file"]);
        assert_eq!(tables.iter().filter(|table| table.contains("template = ")).count(), 11, "{tables:#?}");
        let text = dir.text("s.toml");
        for keys in [
            "template = \"bomb\"",
            "to = \"script_teleporter\"",
            "lives = 2",
            "density = 90",
            "opens = \"signal_switch\"",
        ] {
            assert!(text.contains(keys), "{keys}: {text}");
        }
        dir.run("run m.tmx --duration 1").exits(0);
        dir.run("new parts.tiled-project --force").exits(0);
    }
}
