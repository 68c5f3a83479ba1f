//! `surefoot import`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::{Outcome, Status, files};
use crate::import;
use crate::import::{Imported, Options, Role};

#[derive(Args)]
pub(super) struct Arguments {
    /// An orthogonal .tmx map.
    map: PathBuf,
    /// The scene file to write.
    #[arg(long, value_name = "SCENE")]
    out: PathBuf,
    /// Map pixels in a metre [default: the map's tile width].
    #[arg(long, visible_alias = "pixels-per-meter", value_name = "N", value_parser = scale, allow_negative_numbers = true)]
    pixels_per_metre: Option<f64>,
    /// Make every tile or object of this layer or group solid. May be repeated.
    #[arg(long, value_name = "LAYER")]
    solid: Vec<String>,
    /// Say what one of the map's own classes is, like coin=pickup. May be repeated.
    #[arg(long = "class", value_name = "CLASS=ROLE", value_parser = class)]
    classes: Vec<(String, Role)>,
    /// Replace the scene file if there is one.
    #[arg(long)]
    force: bool,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (0.01..=100_000.0).contains(scale)).ok_or("give a number from 0.01 to 100000")
}

fn class(text: &str) -> Result<(String, Role), String> {
    let pair = text.rsplit_once('=').and_then(|(class, role)| Some((class.to_owned(), Role::named(role)?)));
    pair.ok_or_else(|| format!("write CLASS=ROLE, where ROLE is one of {}", Role::ALL.map(|(name, _)| name).join(", ")))
}

pub(super) fn import(Arguments { map, out, pixels_per_metre, solid, classes, force }: Arguments) -> Outcome {
    let Imported { text, counts, notes } = import::import(&map, &Options { pixels_per_metre, solid, classes })?;
    files::write_scene(&out, &text, force)?;
    let counts: Vec<String> = counts.iter().map(|(role, count)| format!("{count} {role}")).collect();
    let counts = if counts.is_empty() { "an empty scene".into() } else { counts.join(", ") };
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "wrote {}: {counts}", out.display())?;
    notes.iter().try_for_each(|note| writeln!(stdout, "  {note}"))?;
    Ok(Status::Fine)
}
