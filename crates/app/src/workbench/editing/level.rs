//! The settings of the level as a whole: its name, description, scenery, music and bottom.

use egui::{ComboBox, Ui};
use surefoot_audio::MusicLoop;
use surefoot_engine::parts::handles::SceneObject;
use surefoot_engine::parts::script::ScriptKeys;
use surefoot_engine::scene::SceneKeys;
use surefoot_engine::scene::art::SceneryKeys;
use surefoot_schema::{Key, edit, in_words};

use super::Editor;
use crate::workbench::controls::labelled_row;
use crate::workbench::state::WorkbenchState;

/// The top level of the file, as an object.
const LEVEL: SceneObject = SceneObject { table: "", index: 0 };

/// The places of the house, each of which has a built-in scenery file.
const PLACES: [&str; 5] = ["cellar", "kitchen", "parlour", "attic", "roof"];

const BOTTOM: Key =
    Key::new("bounds", &["The camera shows nothing below this height, and a player who falls past it dies."])
        .unit("m")
        .within(-100_000.0..=100_000.0);

fn sceneries() -> Vec<(String, String)> {
    PLACES.map(|place| (in_words(place), format!("scenes/levels/places/{place}.scenery.toml"))).into()
}

fn songs() -> Vec<(String, String)> {
    let title = |file: &str| in_words(&file.trim_end_matches(".song").replace('-', " "));
    MusicLoop::built_in_names().map(|file| (title(file), file.into())).collect()
}

/// A menu of files for a top-level key, each with its title. `unset` is the title of having none.
fn file_menu(
    ui: &mut Ui,
    key: &Key,
    value: Option<String>,
    unset: &str,
    files: Vec<(String, String)>,
    state: &mut WorkbenchState,
) {
    let is_chosen = |file: &str| value.as_deref().is_some_and(|value| file.ends_with(value));
    let known = files.iter().find(|(_, file)| is_chosen(file)).map(|(title, _)| title.clone());
    let (title, mut chosen) = (known.or(value.clone()).unwrap_or(unset.into()), value.clone());
    labelled_row(ui, &key.label(), key, false, |ui| {
        ComboBox::from_id_salt(key.name).width(190.0).truncate().selected_text(title).show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, unset);
            files.into_iter().for_each(|(title, file)| _ = ui.selectable_value(&mut chosen, Some(file), title));
        });
    });
    if chosen != value {
        state.edit(|document| edit::set_texts(document.as_table_mut(), key, Vec::from_iter(chosen)));
    }
}

impl Editor {
    pub(super) fn show_level(&mut self, ui: &mut Ui, state: &mut WorkbenchState) {
        let scene = state.draft.scene.clone();
        let document = super::document(&mut self.parsed, &scene);
        let row = |editor: &mut super::Inspector, ui: &mut Ui, key, state: &mut WorkbenchState| {
            editor.row(ui, LEVEL, key, document.as_table(), &Default::default(), state)
        };
        row(&mut self.inspector, ui, &SceneKeys::name, state);
        row(&mut self.inspector, ui, &SceneKeys::about, state);
        let value = |key: &Key| edit::text_of(document.as_table(), key).map(String::from);
        file_menu(ui, &SceneryKeys::scenery, value(&SceneryKeys::scenery), "Plain", sceneries(), state);
        if !scene.mode.has_own_player() {
            file_menu(ui, &SceneKeys::music, value(&SceneKeys::music), "The scenery's own", songs(), state);
        }
        if let Some(mut bounds) = scene.art.bounds {
            let field = |ui: &mut Ui| self.inspector.dragged.field(ui, &BOTTOM, bounds.min.y.into(), 0.1);
            if let Some(bottom) = labelled_row(ui, "Bottom of the level", &BOTTOM, false, field) {
                bounds.min.y = bottom as f32;
                let corners = edit::list([bounds.min, bounds.max].map(|corner| edit::pair(corner.coords)));
                state.edit(|document| edit::set_in(document, "camera", BOTTOM.name, corners));
            }
        }
        ui.collapsing("Advanced", |ui| {
            for key in [&SceneKeys::bpm, &SceneKeys::seed, &ScriptKeys::script] {
                row(&mut self.inspector, ui, key, state);
            }
            self.snap.show(ui);
        });
    }
}

#[cfg(test)]
mod tests {
    use surefoot_modes::LOADER;
    use surefoot_schema::Source;

    use super::*;

    #[test]
    fn every_scenery_and_song_on_offer_loads_with_no_other_file() {
        let sealed = crate::test_files().sealed(Default::default());
        for (key, (_, file)) in
            sceneries().into_iter().map(|it| ("scenery", it)).chain(songs().into_iter().map(|it| ("music", it)))
        {
            let scene = LOADER
                .parse(&Source { location: sealed.on_disk("level.toml"), text: format!("{key} = '{file}'") })
                .unwrap();
            assert!(scene.tune.is_some() && scene.art.warnings.is_empty(), "{file}");
        }
    }
}
