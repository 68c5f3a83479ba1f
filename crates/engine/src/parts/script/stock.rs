//! The scripts that are built into the program.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use surefoot_assets::STOCK_SCRIPTS;
use surefoot_files::{FileSystem, Location};
use surefoot_schema::Source;
use surefoot_script::{Program, Var};

use crate::parts::handles::{Group, PaletteEntry};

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

/// Whether a template's name is that of a stock one.
pub(crate) fn has_template(name: &str) -> bool {
    surefoot_assets::STOCK_TEMPLATES.contains(&format!("[template.{name}]"))
}

const fn entry(
    table: &'static str,
    title: &'static str,
    size: [f32; 2],
    keys: &'static str,
    about: &'static str,
) -> PaletteEntry {
    PaletteEntry {
        is_named: true,
        ..PaletteEntry::marker(table, "", size).shown(Group::Scripts, title, about).with(keys)
    }
}

/// Each places the stock template that has the stock script of the same name.
pub const PALETTE: &[PaletteEntry] = &[
    entry("zone", "Spawner", [1.2, 0.9], "template = 'spawner'", "It drops a box every few seconds."),
    entry("body", "Shooter", [1.0, 1.0], "template = 'shooter'", "It fires at the player."),
    entry("body", "Bomb", [0.7, 0.7], "template = 'bomb'", "A touch lights it, and its blast throws junk."),
    entry(
        "zone",
        "Teleporter",
        [1.2, 2.0],
        "template = 'teleporter'",
        "It sends the player to the thing that it names.",
    )
    .featuring(&["name"]),
    entry("zone", "Room door", [1.3, 2.1], "template = 'door'", "It leads to the level in another file.")
        .featuring(&["name"]),
    entry("body", "Gem gate", [0.8, 3.0], "template = 'counter'", "It opens once the player has enough gems."),
    entry(
        "zone",
        "Power-up",
        [0.8, 0.8],
        "template = 'power_up'",
        "It gives the player a new move, such as a double jump.",
    ),
    entry("creature", "Talker", [0.8, 1.6], "template = 'talker'", "It says the lines that you give it."),
    entry("zone", "Countdown", [0.9, 0.9], "template = 'countdown'", "A touch starts its clock."),
    entry("creature", "Boss", [1.8, 1.3], "template = 'boss'", "It takes three stomps to beat.").featuring(&["health"]),
];
