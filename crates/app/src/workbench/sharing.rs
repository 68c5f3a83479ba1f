//! Hands a level to other people: as a file, as a recorded test, or as a link.

use std::sync::Arc;

use egui::{Key, Modifiers};
use surefoot_engine::scene::Scene;
use surefoot_modes::LOADER;
use surefoot_schema::{Read, SceneError};

use super::state::WorkbenchState;
use super::{dialog, style};
use crate::editor::{Timeline, record, unused_path};
use crate::library::{Bundle, Link};
use crate::platform;
use crate::saves::GhostTrack;

/// Above this many characters, some chat programs cut a link short.
const LONG_LINK: usize = 2_000;

/// Returns whether it worked.
pub(super) fn export(state: &mut WorkbenchState) -> bool {
    let scene = state.draft.scene.clone();
    let exported = Bundle::of(&scene).and_then(|level| level.export(&scene.name));
    let outcome = exported.map(|place| state.show_success(format!("Exported {place}.")));
    state.report(outcome)
}

/// Records a test that holds its own copy of the level. Returns it with the end of a sentence that describes it.
pub(crate) fn standalone_test(
    scene: &Scene,
    timeline: &mut Timeline,
    focus: surefoot_time::Tick,
) -> Read<(Bundle, String)> {
    let copy = Bundle::of(scene)?.open(scene.source.location.files())?;
    let copy = Scene { seed: scene.seed, arrival: scene.arrival.clone(), ..copy };
    let path = unused_path(&copy.source.location, "test");
    let line = record(&copy, timeline, focus, &path).map_err(|error| SceneError::plain(error.to_string()))?;
    Ok((Bundle::of(&LOADER.load(copy.source.location.files().on_disk(path))?)?, line))
}

pub(super) fn export_test(state: &mut WorkbenchState) {
    let (scene, focus) = (state.draft.scene.clone(), state.transport.focus());
    let test = standalone_test(&scene, &mut state.transport.session.timeline, focus);
    match test.and_then(|(test, line)| Ok((test.export(&format!("{} test", scene.name))?, line))) {
        Ok((place, line)) => state.show_success(format!("Recorded {place} {line}")),
        Err(error) => state.show_error(format!("No test was recorded: {}", error.message())),
    }
}

#[derive(Default)]
pub(super) struct LinkDialog {
    /// The maker's best finish of a version of the level.
    best_run: Option<(Arc<Scene>, GhostTrack)>,
    pub is_asking: bool,
}

impl LinkDialog {
    fn ghost(&self, scene: &Arc<Scene>) -> Option<&GhostTrack> {
        self.best_run.as_ref().filter(|(played, _)| Arc::ptr_eq(played, scene)).map(|(_, track)| track)
    }

    pub fn offer_ghost(&mut self, scene: &Arc<Scene>, track: GhostTrack) {
        if self.ghost(scene).is_none_or(|best| track.len() < best.len()) {
            self.best_run = Some((scene.clone(), track));
        }
    }

    /// Copies the link at once, unless there is a ghost to ask about.
    pub fn begin(&mut self, state: &mut WorkbenchState) {
        self.is_asking = self.ghost(&state.draft.scene).is_some();
        if !self.is_asking {
            copy_link(state, None, false);
        }
    }

    pub fn ask(&mut self, egui: &egui::Context, state: &mut WorkbenchState, keys: &[(Key, Modifiers)]) {
        if !self.is_asking {
            return;
        }
        let answer = dialog::show(egui, keys, "Add your run?", &["With my ghost", "Without it", "Cancel"], |ui| {
            ui.label("You have finished this level, so others can race against your ghost.");
            style::help(ui, "It shows them the way, and makes the link longer.");
        });
        self.is_asking = answer.is_none();
        if let Some(answer @ (0 | 1)) = answer {
            copy_link(state, self.ghost(&state.draft.scene).filter(|_| answer == 0).cloned(), true);
        }
    }
}

fn copy_link(state: &mut WorkbenchState, ghost: Option<GhostTrack>, is_finished: bool) {
    match Bundle::of(&state.draft.scene).and_then(|level| Link { level, ghost }.fragment()) {
        Ok(fragment) => {
            let advice = match platform::copy_link(&fragment) {
                true => "It holds the whole level, so anyone who opens it can play.",
                false => "Open it with Paste a link in My levels, or add it to the address of the browser game.",
            };
            let length =
                if fragment.len() > LONG_LINK { " It is long, so some chat programs may cut it short." } else { "" };
            let race = if is_finished { "" } else { " Finish the level first if you want it to carry your ghost." };
            state.show_success(format!("The link is copied. {advice}{length}{race}"));
        }
        Err(error) => state.show_error(format!("No link was made: {}.", error.in_one_line())),
    }
}
