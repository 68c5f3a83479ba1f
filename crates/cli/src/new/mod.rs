//! `surefoot new`: creates a starter level, a starter game or a map editor's project.

mod game;

use std::path::{Path, PathBuf};

use clap::Args;
use surefoot_engine::parts::script;
use surefoot_engine::scene::templates::is_templates_file;
use surefoot_files::FileSystem;
use surefoot_import::definitions;
use surefoot_modes::LOADER;
use surefoot_schema::Read;

use super::{CommandResult, ExitStatus, files, print};

const STARTER: &str = include_str!("starter.toml");
const STARTER_SCRIPT: &str = include_str!("starter.rhai");

/// The JSON Schema that a new scene's first line points text editors to.
const SCHEMA_FILE: &str = "scene.schema.json";

const HELP_FOOTER: &str = "\
A new Tiled or LDtk project defines Surefoot's kinds of object, so that you can place them in that editor.";

#[derive(Args)]
#[command(after_help = HELP_FOOTER)]
pub(super) struct Arguments {
    /// The file to create: a level (.toml, added if there is no extension), a .tiled-project, an .ldtk project, or
    /// a .rhai script. A script that is named after a stock script, such as boss.rhai, is a copy of it, and
    /// templates.toml is a copy of the stock templates.
    #[arg(default_value = "level.toml")]
    file: PathBuf,
    /// Create a playable game in the folder NAME. If the folder already has maps, they become the game's levels.
    #[arg(long, value_name = "NAME", conflicts_with_all = ["file", "force"])]
    game: Option<PathBuf>,
    /// With --game, start from an adventure with hearts, rooms, water, scripts and a boss.
    #[arg(long, requires = "game")]
    adventure: bool,
    /// Overwrite the file if it already exists.
    #[arg(long)]
    force: bool,
}

pub(super) fn new(files: &FileSystem, Arguments { file, game, adventure, force }: Arguments) -> CommandResult {
    let create_project = |text: String, advice: &str| {
        files::write_new(&file, text.as_bytes(), force).map(|()| format!("wrote {}\n\n  {advice}\n", file.display()))
    };
    print(&match (game, files::extension(&file).as_str()) {
        (Some(folder), _) => game::create(files, &folder, adventure.then_some(&game::ADVENTURE)),
        (_, "tiled-project") => create_project(
            definitions::tiled_project(),
            "Open it in Tiled 1.9 or later, and keep your maps in its folder or a subfolder.",
        ),
        (_, "ldtk") => create_project(
            definitions::ldtk_project(),
            &format!("surefoot play {}", files::shell_quote(&file.to_string_lossy())),
        ),
        (_, script::EXTENSION) => create_script(&file, force),
        _ if is_templates_file(&file.to_string_lossy()) => create_project(
            surefoot_assets::STOCK_TEMPLATES.into(),
            "It is a copy of the stock templates. Name it as `templates` at the top of a level.",
        ),
        (_, "") => create_scene(&file.with_extension("toml"), force),
        _ => create_scene(&file, force),
    }?)?;
    Ok(ExitStatus::Success)
}

fn create_script(file: &Path, force: bool) -> Read<String> {
    let stock = script::stock::named(&file.file_stem().unwrap_or_default().to_string_lossy());
    files::write_new(file, stock.map_or(STARTER_SCRIPT, |(_, text)| text).as_bytes(), force)?;
    let key = format!("script = {}", toml_edit::Value::from(&*file.to_string_lossy()));
    let copy = stock.map(|(name, _)| format!(", a copy of the stock script {name}")).unwrap_or_default();
    Ok(format!("wrote {}{copy}\n\n  Give a level, a body, a zone or a creature the key `{key}`.\n", file.display()))
}

fn create_scene(file: &Path, force: bool) -> Read<String> {
    let name = toml_edit::Value::from(&*file.file_stem().unwrap_or_default().to_string_lossy());
    files::check_scene_path(file, force)?;
    // The schema is written first, so that a failure leaves no scene file to block a second attempt.
    let (schema_file, mut report) = (file.with_file_name(SCHEMA_FILE), format!("wrote {}\n", file.display()));
    if !schema_file.exists() {
        files::write(&schema_file, LOADER.json_schema().as_bytes())?;
        report += &format!("wrote {}, so that editors can complete and explain keys\n", schema_file.display());
    }
    files::write_scene(file, &format!("#:schema {SCHEMA_FILE}\nname = {name}\n{STARTER}"), force)?;
    let file = files::shell_quote(&file.to_string_lossy());
    Ok(format!("{report}\n  surefoot play {file}\n  surefoot test {file}\n"))
}
