//! What `surefoot import` skips, and the errors that it gives for maps that it cannot use.

use crate::import::{csv, map, map_dir, objects, tiles};

const IMPORT: &str = "import m.tmx --out s.toml";

#[track_caller]
fn assert_import_fails(map: &str, phrases: &[&str]) {
    let dir = map_dir(map);
    dir.run(IMPORT).fails_with(phrases);
    assert!(!dir.has_file("s.toml"));
}

#[test]
fn what_is_skipped_is_listed_with_the_reason() {
    let things = objects(
        r#"<object id="1" type="bauble" x="0" y="0"><point/></object><object id="2" type="bauble" x="9" y="0"><point/></object>
           <object id="3" type="fixed"><polygon points="0,0 10,10 10,0 0,10"/></object>
           <object id="4" type="fixed" width="0" height="5"/><object id="5" type="junk" x="NaN" width="5" height="5"/>"#,
    );
    let dir = map_dir(&map(&(csv("1,1,1,1,1,1").replace("Ground", "Mist")
        + &things
        + r#"<imagelayer name="Sky"><image source="s.png"/></imagelayer>"#)));
    dir.run(IMPORT).exits(0).prints(&[
        "an empty scene",
        "class.bauble = \"art\"  # skipped",
        "object 3 in layer \"Things\": `points` makes a polygon that crosses itself",
        "object 4 in layer \"Things\": `size` is 0",
        "skipped object 5",
        "layer.Mist = \"art\"  # only drew the tiles in layer \"Mist\": they have no collision shapes",
        "layer \"Sky\": it is art",
        "no player",
    ]);
    dir.run(&format!("{IMPORT} --force --class bauble=pickup")).exits(0).prints(&["2 pickup"]);
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let dir = map_dir(&map("")).with_file("s.toml", "# mine");
    dir.run(IMPORT).fails_with(&["s.toml already exists", "--force"]);
    dir.run("import m.tmx --out m.tmx --force").fails_with(&["m.tmx", ".toml"]);
    assert_eq!((dir.text("s.toml"), dir.text("m.tmx")), ("# mine".into(), map("")));
}

#[test]
fn a_map_that_cannot_be_used_is_refused_with_its_cause() {
    assert_import_fails(&map("").replace("orthogonal", "isometric"), &["isometric", "orthogonal"]);
    assert_import_fails(&map("").replace("t.tsx", "gone.tsx"), &["gone.tsx", "no such file"]);
    assert_import_fails(&map("").replace("</map>", ""), &["m.tmx", "not XML"]);
    assert_import_fails(&map("").replace("tilewidth=\"10\"", "tilewidth=\"0\""), &["tiles of no size"]);
    assert_import_fails("{ \"frames\": [] }", &["JSON, but no map"]);
    assert_import_fails("{ \"layers\": [", &["not valid JSON", "line 1"]);
    assert_import_fails(&map(&csv("1,1")), &["line 1", "Ground", "6 tiles", "only 2"]);
    assert_import_fails(
        &map(&tiles(r#"<data encoding="base64" compression="gzip">AAAA</data>"#)),
        &["Ground", "damaged"],
    );
    assert_import_fails(
        &map(&csv("1").replace("\"3\"", "\"99999\"").replace("\"2\"", "\"99999\"")),
        &["limit of 16000000 cells"],
    );
    assert_import_fails(&map(&("<group>".repeat(50_000) + &"</group>".repeat(50_000))), &["limit of 80"]);
    let heavy = r#"<object id="7" type="junk" width="5" height="5"><properties><property name="mass" value="lots"/></properties></object>"#;
    assert_import_fails(&map(&objects(heavy)), &["object 7", "`mass` must be a number"]);
    map_dir(&map(&csv("1,1,1,1,1,1"))).run(&format!("{IMPORT} --solid Grund")).fails_with(&["did you mean `Ground`"]);
}

#[test]
fn a_template_that_uses_itself_is_refused() {
    let object = r#"<object id="1" template="loop.tx"/>"#;
    let dir = map_dir(&map(&objects(object))).with_file("loop.tx", format!("<template>{object}</template>"));
    dir.run(IMPORT).fails_with(&["loop.tx", "refers back to itself"]);
}

#[test]
fn a_map_saved_as_utf16_imports_the_same() {
    let text = format!("\u{feff}<?xml version=\"1.0\" encoding=\"UTF-16\"?>\r\n{}", map(&csv("2,3,\r\n3,4,0,0")));
    let wide = map_dir("").with_file("m.tmx", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    let [plain, wide] =
        [map_dir(&map(&csv("2,3,3,4,0,0"))), wide].map(|dir| (dir.run(IMPORT).exits(0), dir.text("s.toml")));
    assert_eq!(plain, wide);
}
