//! What `surefoot import` skips, and the maps that it refuses.

use crate::import::{csv, desk, map, objects, tiles};

const IMPORT: &str = "import m.tmx --out s.toml";

#[track_caller]
fn refused(map: &str, phrases: &[&str]) {
    let desk = desk(map);
    desk.run(IMPORT).refuses(phrases);
    assert!(!desk.has("s.toml"));
}

#[test]
fn what_is_skipped_is_listed_with_the_reason() {
    let things = objects(
        r#"<object id="1" type="bauble" x="0" y="0"><point/></object><object id="2" type="bauble" x="9" y="0"><point/></object>
           <object id="3" type="fixed"><polygon points="0,0 10,10 10,0 0,10"/></object>
           <object id="4" type="fixed" width="0" height="5"/><object id="5" type="junk" x="NaN" width="5" height="5"/>"#,
    );
    let desk = desk(&map(&(csv("1,1,1,1,1,1").replace("Ground", "Mist")
        + &things
        + r#"<imagelayer name="Sky"><image source="s.png"/></imagelayer>"#)));
    desk.run(IMPORT).exits(0).says(&[
        "an empty scene",
        "class \"bauble\" has no meaning here; see --class (2 times)",
        "object 3 in layer \"Things\": `points` makes a polygon that crosses itself",
        "object 4 in layer \"Things\": `size` is 0",
        "skipped object 5",
        "all tiles in layer \"Mist\": they have no collision shapes; --solid",
        "layer \"Sky\": it is art",
        "no player",
    ]);
    desk.run(&format!("{IMPORT} --force --class bauble=pickup")).exits(0).says(&["2 pickup"]);
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let desk = desk(&map("")).with("s.toml", "# mine");
    desk.run(IMPORT).refuses(&["s.toml already exists", "--force"]);
    desk.run("import m.tmx --out m.tmx --force").refuses(&["m.tmx", ".toml"]);
    assert_eq!((desk.text("s.toml"), desk.text("m.tmx")), ("# mine".into(), map("")));
}

#[test]
fn a_map_that_cannot_be_used_is_refused_with_its_cause() {
    refused(&map("").replace("orthogonal", "isometric"), &["isometric", "orthogonal"]);
    refused(&map("").replace("t.tsx", "gone.tsx"), &["gone.tsx", "no such file"]);
    refused(&map("").replace("</map>", ""), &["m.tmx", "not XML"]);
    refused(&map("").replace("tilewidth=\"10\"", "tilewidth=\"0\""), &["tiles of no size"]);
    refused("{ \"frames\": [] }", &["JSON, but no map"]);
    refused("{ \"layers\": [", &["not valid JSON", "line 1"]);
    refused(&map(&csv("1,1")), &["line 1", "Ground", "6 tiles", "only 2"]);
    refused(&map(&tiles(r#"<data encoding="base64" compression="gzip">AAAA</data>"#)), &["Ground", "damaged"]);
    refused(&map(&csv("1").replace("\"3\"", "\"99999\"").replace("\"2\"", "\"99999\"")), &["limit of 16000000 cells"]);
    refused(&map(&("<group>".repeat(50_000) + &"</group>".repeat(50_000))), &["limit of 80"]);
    let heavy = r#"<object id="7" type="junk" width="5" height="5"><properties><property name="mass" value="lots"/></properties></object>"#;
    refused(&map(&objects(heavy)), &["object 7", "`mass` must be a number"]);
    desk(&map(&csv("1,1,1,1,1,1"))).run(&format!("{IMPORT} --solid Grund")).refuses(&["did you mean `Ground`"]);
}

#[test]
fn a_template_that_uses_itself_is_refused() {
    let object = r#"<object id="1" template="loop.tx"/>"#;
    let desk = desk(&map(&objects(object))).with("loop.tx", format!("<template>{object}</template>"));
    desk.run(IMPORT).refuses(&["loop.tx", "refers back to itself"]);
}

#[test]
fn a_map_saved_as_utf16_imports_the_same() {
    let text = format!("\u{feff}<?xml version=\"1.0\" encoding=\"UTF-16\"?>\r\n{}", map(&csv("2,3,\r\n3,4,0,0")));
    let wide = desk("").with("m.tmx", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    let [plain, wide] =
        [desk(&map(&csv("2,3,3,4,0,0"))), wide].map(|desk| (desk.run(IMPORT).exits(0), desk.text("s.toml")));
    assert_eq!(plain, wide);
}
