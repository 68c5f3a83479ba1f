//! The scripts that are built into the program.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use surefoot_assets::STOCK_SCRIPTS;
use surefoot_files::{FileSystem, Location};
use surefoot_schema::Source;
use surefoot_script::{Program, Var};

use crate::parts::handles::PaletteEntry;

/// The name and the text of each stock script.
pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
    let files = STOCK_SCRIPTS.entries().iter().filter_map(|entry| entry.as_file());
    files.filter_map(|file| Some((file.path().to_str()?.strip_suffix(".rhai")?, file.contents_utf8()?)))
}

/// Case is ignored, and `-` or a space matches `_`, as in any other choice.
pub fn named(name: &str) -> Option<(&'static str, &'static str)> {
    all().find(|(known, _)| *known == name.trim().to_lowercase().replace(['-', ' '], "_"))
}

/// The `VARS` of a stock script.
pub fn vars(name: &str) -> &'static [Var] {
    static PROGRAMS: LazyLock<BTreeMap<&str, Program>> = LazyLock::new(|| {
        let compile =
            |text: &str| Program::compile(Source { location: location(""), text: text.into() }, &super::api::API);
        all().map(|(name, text)| (name, compile(text).expect("the stock scripts are tested"))).collect()
    });
    PROGRAMS.get(name).map_or(&[], |program| &program.vars)
}

/// A Markdown table of the stock scripts, made from their own comments.
pub fn reference() -> String {
    let row = |entry: &PaletteEntry| {
        let (name, text) = named(entry.extra_toml.split('\'').nth(1)?)?;
        let vars = vars(name).iter().map(|var| format!("`{} = {}`: {}", var.name, var.default.to_toml(), var.help));
        let about = text.lines().next()?.trim_start_matches("// ");
        Some(format!("| `{name}` | {} | {about} | {} |\n", entry.table, Vec::from_iter(vars).join("<br>")))
    };
    format!(
        "| template | table | what it does | `vars` |\n|---|---|---|---|\n{}",
        String::from_iter(PALETTE.iter().filter_map(row))
    )
}

/// The place that messages give for a stock script.
pub(super) fn location(name: &str) -> Location {
    FileSystem::default().on_disk(format!("stock/{name}.rhai"))
}

const fn entry(table: &'static str, label: &'static str, size: [f32; 2], keys: &'static str) -> PaletteEntry {
    PaletteEntry { is_named: true, ..PaletteEntry::marker(table, "", size).labelled(label, keys) }
}

/// Each places the stock template that has the stock script of the same name.
pub const PALETTE: &[PaletteEntry] = &[
    entry("zone", "spawner", [1.2, 0.9], "template = 'spawner'"),
    entry("body", "shooter", [1.0, 1.0], "template = 'shooter'"),
    entry("body", "bomb", [0.7, 0.7], "template = 'bomb'"),
    entry("zone", "teleporter", [1.2, 2.0], "template = 'teleporter'"),
    entry("zone", "room door", [1.3, 2.1], "template = 'door'"),
    entry("body", "counter", [0.8, 3.0], "template = 'counter'"),
    entry("zone", "power-up", [0.8, 0.8], "template = 'power_up'"),
    entry("creature", "talker", [0.8, 1.6], "template = 'talker'"),
    entry("zone", "countdown", [0.9, 0.9], "template = 'countdown'"),
    entry("creature", "boss", [1.8, 1.3], "template = 'boss'"),
];
