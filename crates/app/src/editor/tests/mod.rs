mod editing;
mod recording;
mod rewinding;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use surefoot_engine::scene::Scene;
use surefoot_engine::sim::Run;
use surefoot_modes::LOADER;
use surefoot_testing::check;
use surefoot_time::Tick;

use super::*;

/// A scene in which the player runs off a ledge and presses jump 0.12 s late.
const GAP: &str = r#"# Mind the gap.
name = "The \"gap\""
duration = 2.5
input = [{ hold = "right", at = 0.2, for = 1.7 }, { hold = "jump", at = 1.13, for = 0.5 }]

[player]
at = [-2.0, 0.0] # well back
tuning = "feel.tuning.toml"

[[body]]
name = "ledge"
at = [-2.0, -2.0]
size = [10.0, 4.0]

# The landing.
[[body]]
at = [11.0, -2.0]
size = [8.0, 4.0]
"#;

const TUNING: &str = "# Ours.\njump_height = 2.2\ncoyote_time = 0.1 # as in Celeste\nmass = 60\n";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("gap.toml", GAP);
        folder.write("feel.tuning.toml", TUNING);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn draft(&self) -> Draft {
        Draft::new(load(&self.path("gap.toml")))
    }
}

fn load(path: &Path) -> Arc<Scene> {
    LOADER.load(crate::test_files().on_disk(path)).unwrap().into()
}

fn built_in(name: &str) -> Scene {
    LOADER.load(crate::test_files().built_in(name)).unwrap()
}

fn hoard() -> Arc<Scene> {
    Scene { autoplay: true, ..built_in("hoard.toml") }.into()
}

/// The timeline of the scene's pilot playing for `ticks`.
fn played(scene: &Arc<Scene>, ticks: u64) -> Timeline {
    let Run { sim, mut input_source, .. } = Run::new(scene.clone()).unwrap();
    let mut timeline = Timeline::new(&sim);
    while timeline.end() < Tick(ticks) && timeline.extend(&mut input_source) {}
    timeline
}

fn set_coyote_time(draft: &mut Draft, coyote_time: f32) {
    draft.push_undo_step();
    let mut tuning = draft.tuning();
    tuning.coyote_time = coyote_time;
    draft.retune(tuning).unwrap();
}

fn failures(path: &Path) -> usize {
    check(load(path)).unwrap().len()
}
