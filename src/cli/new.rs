//! `surefoot new`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::{Outcome, Status, files};

const STARTER: &str = include_str!("starter.toml");

/// The starter's first line points editors at this file.
const SCHEMA_FILE: &str = "scene.schema.json";

#[derive(Args)]
pub(super) struct Arguments {
    /// The scene file to write. A name with no extension gets .toml.
    #[arg(default_value = "level.toml")]
    file: PathBuf,
    /// Replace the file if there is one.
    #[arg(long)]
    force: bool,
}

pub(super) fn new(Arguments { mut file, force }: Arguments) -> Outcome {
    if file.extension().is_none() {
        file.set_extension("toml");
    }
    let name = toml_edit::Value::from(&*file.file_stem().unwrap_or_default().to_string_lossy());
    files::write_scene(&file, &format!("#:schema {SCHEMA_FILE}\nname = {name}\n{STARTER}"), force)?;
    let mut report = format!("wrote {}\n", file.display());
    let schema_file = file.with_file_name(SCHEMA_FILE);
    if !schema_file.exists() {
        files::write(&schema_file, crate::scene::schema().as_bytes())?;
        report += &format!("wrote {}, so that editors can complete and explain keys\n", schema_file.display());
    }
    let file = files::for_shell(&file.to_string_lossy());
    writeln!(io::stdout(), "{report}\n  surefoot play {file}\n  surefoot test {file}")?;
    Ok(Status::Fine)
}
