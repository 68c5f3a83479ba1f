//! The HTML page and the runtime files of a game that is packed for the web.

use std::fs;
use std::path::{Path, PathBuf};

use surefoot_draw::Colour;
use surefoot_engine::game::{Game, MenuColours, PACKED};
use surefoot_schema::{Read, SceneError};

use super::Contents;

/// The folder in which a release has the runtime, beside the program.
const BUNDLED_RUNTIME: &str = "web-runtime";

const WASM_FILE: &str = "surefoot.wasm";

/// The other runtime files that the page loads.
const SUPPORT_FILES: [&str; 7] =
    ["Fredoka-Medium.ttf", "gl.js", "sound.js", "pads.js", "files.js", "loader.js", "style.css"];

const ICON_FILE: &str = "icon.png";
/// The icon's side in pixels, which is enough for a phone's home screen.
const ICON_SIDE: u16 = 192;

fn bundled_runtime() -> Read<PathBuf> {
    crate::files::beside_program(BUNDLED_RUNTIME).ok_or_else(|| {
        SceneError::plain(format!("there is no web runtime in a `{BUNDLED_RUNTIME}` folder beside this program")).help(
            "run the program from its release's folder, or run build-web.sh in Surefoot's source and give --web the \
             folder that it writes",
        )
    })
}

pub(super) fn files(template: &str, runtime: Option<&Path>, game: &Game) -> Read<Contents> {
    let runtime = runtime.map_or_else(bundled_runtime, |folder| Ok(folder.into()))?;
    let runtime_error = |cause: String| {
        SceneError::plain(format!("{} is not a web runtime for this version of Surefoot: {cause}", runtime.display()))
            .help("run build-web.sh in the source of this version, and name the folder that it writes")
    };
    let read = |name: &str| {
        fs::read(runtime.join(name))
            .map(|bytes| (name.into(), bytes))
            .map_err(|error| runtime_error(format!("cannot read {name}: {error}")))
    };
    let mut all: Contents = [WASM_FILE]
        .into_iter()
        .chain(SUPPORT_FILES.into_iter().filter(|name| runtime.join(name).exists()))
        .map(read)
        .collect::<Read<_>>()?;
    if !all.get("loader.js").is_some_and(|script| String::from_utf8_lossy(script).contains(PACKED)) {
        return Err(runtime_error("it has no loader.js that loads a game".into()));
    }
    let icon = game.icon(&surefoot_modes::LOADER).and_then(|picture| picture.icon(ICON_SIDE)?.encode_png().ok());
    all.extend(icon.map(|png| (ICON_FILE.into(), png)));
    all.insert("index.html".into(), page(template, game, all[WASM_FILE].len()).into());
    Ok(all)
}

/// Fills in the page template one line at a time, so that text in the game's title is never taken for a placeholder.
fn page(template: &str, game: &Game, wasm_size: usize) -> String {
    let [title, about] = [&game.title, &game.about].map(html_escape::encode_quoted_attribute);
    let MenuColours { background, text, accent, .. } = game.look.colours;
    let [background, text, accent] = [background, text, accent].map(Colour::hex);
    let line = |line: &str| match line.trim_start() {
        start if start.starts_with("<meta name=\"description\"") => {
            format!("  <meta name=\"description\" content=\"{about}\">")
        }
        start if start.starts_with("<img") => format!("    <h1>{title}</h1>"),
        start if start.starts_with("<link rel=\"icon\"") => format!("  <link rel=\"icon\" href=\"{ICON_FILE}\">"),
        "<body>" => {
            format!("<body data-packed style=\"--background: {background}; --text: {text}; --accent: {accent}\">")
        }
        _ => line.replace("WASM_BYTES", &wasm_size.to_string()).replace("Surefoot", &title),
    };
    template.lines().map(|it| line(it) + "\n").collect()
}
