//! The scenes and assets that are built into the program, so that it runs from any folder.

use include_dir::{Dir, include_dir};

pub(crate) static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");
pub(crate) static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
