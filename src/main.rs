//! The program's entry point, and the files that are embedded in it. Only this crate embeds them, so a changed level
//! rebuilds quickly.

use include_dir::{Dir, include_dir};

static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");
const BUILD: &str = env!("SUREFOOT_BUILD");

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    surefoot_cli::main(&surefoot_cli::Embedded {
        scenes: &SCENES,
        build: BUILD,
        desktop_notices: include_str!("../licences/desktop.txt"),
        web_notices: include_str!("../licences/web.txt"),
        page: include_str!("../web/index.html"),
    })
}

#[cfg(target_arch = "wasm32")]
fn main() {
    surefoot_app::browser::start(surefoot_files::FileSystem::new(&SCENES, None), BUILD);
}
