//! The art, font, songs and scripts that are built into the program, so that it runs from any folder.

use include_dir::{Dir, include_dir};

pub static ART: Dir = include_dir!("$CARGO_MANIFEST_DIR/art");
pub static SONGS: Dir = include_dir!("$CARGO_MANIFEST_DIR/songs");
pub static STOCK_SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
pub static STOCK_TEMPLATES: &str = include_str!("scripts/templates.toml");
pub static FONT: &[u8] = include_bytes!("fonts/Fredoka-Medium.ttf");
/// The Latin, Greek and Cyrillic letters that `FONT` lacks.
pub static EXTENDED_FONT: &[u8] = include_bytes!("fonts/Extended.ttf");
/// The translations of Surefoot's own words, each with its language's code.
pub static TRANSLATIONS: [(&str, &str); 1] = [("ru", include_str!("languages/ru.po"))];
/// Every message that a translation can have, as a gettext template.
pub static MESSAGES: &str = include_str!("languages/surefoot.pot");
