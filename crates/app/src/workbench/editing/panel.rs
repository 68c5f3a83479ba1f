//! The Edit tab: the palette, the selection's numbers, and snapping.

use egui::{RichText, Ui};
use surefoot_engine::parts::handles::{EditorShape, PaletteEntry, SceneObject};
use surefoot_modes::LOADER;

use super::snap::GRIDS;
use super::{Editor, scripts};
use crate::workbench::state::WorkbenchState;
use crate::workbench::style;
use crate::workbench::style::{choice, heading, help};

const HINTS: [(&str, &str); 10] = [
    ("drag", "move"),
    ("squares", "resize"),
    ("circle", "turn"),
    ("diamonds", "points"),
    ("plug", "wire, or unwire"),
    ("Shift", "select more"),
    ("Ctrl C V", "copy, paste"),
    ("Delete", "delete"),
    ("Esc", "let go"),
    ("right drag", "pan"),
];

impl Editor {
    pub fn panel(&mut self, ui: &mut Ui, state: &mut WorkbenchState) {
        if let Some(base) = state.draft.scene.bases.last() {
            help(ui, format!("This scene extends {}. Open that one to edit it.", base.location.label()));
            return scripts::show_log(ui, &state.transport.session.sim);
        }
        self.inspector.finish_typing(ui, state);
        self.vars.finish(ui, state);
        ui.scope(|ui| {
            ui.spacing_mut().button_padding = egui::vec2(5.0, 1.0);
            (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (egui::vec2(3.0, 3.0), 20.0);
            LOADER.layout().tables.iter().for_each(|layout| self.offer(ui, layout.section.table, state));
            ui.horizontal(|ui| {
                ui.add_sized([52.0, 20.0], egui::Label::new(RichText::new("snap").small()));
                for (name, grid) in GRIDS {
                    self.snap.grid =
                        if choice(ui, self.snap.grid == grid, small(name)).clicked() { grid } else { self.snap.grid };
                }
                ui.checkbox(&mut self.snap.to_edges, small("edges"));
            });
        });
        ui.separator();
        match self.only(&state.draft.scene) {
            _ if self.placing.is_some() => help(ui, "Now click in the picture."),
            Some((thing, shape)) => self.inspect(ui, thing, shape, state),
            None if self.selected.is_empty() => help(
                ui,
                "Choose something to add, or click a part of the scene. After each edit the same inputs are replayed.",
            ),
            None => heading(ui, &format!("{} things", self.selected.len())),
        }
        if self.selected.is_empty() {
            scripts::show_log(ui, &state.transport.session.sim);
        }
        ui.separator();
        style::key_hints(ui, HINTS);
    }

    fn offer(&mut self, ui: &mut Ui, table: &str, state: &WorkbenchState) {
        let templates: Vec<_> = PaletteEntry::all(&state.draft.scene).filter(|it| it.table == table).collect();
        if templates.is_empty() {
            return;
        }
        ui.horizontal_top(|ui| {
            ui.add_sized([52.0, 20.0], egui::Label::new(RichText::new(table).small()));
            ui.horizontal_wrapped(|ui| {
                for entry in templates {
                    let is_chosen = self.placing == Some(entry);
                    if choice(ui, is_chosen, small(entry.label)).clicked() {
                        self.placing = (!is_chosen).then_some(entry);
                    }
                }
            });
        });
    }

    fn inspect(&mut self, ui: &mut Ui, thing: SceneObject, shape: EditorShape, state: &mut WorkbenchState) {
        heading(ui, &shape.name.clone().unwrap_or_else(|| format!("{} {}", thing.table, thing.index + 1)));
        let shown = self.preview.first().map_or(shape, |(_, shown)| shown.clone());
        let (mut at, mut size, mut angle) = (shown.at, shown.size(), shown.angle);
        let mut is_changed = false;
        let mut row = |ui: &mut Ui, name: &str, values: &mut [f32], unit: &str, speed: f32| {
            ui.horizontal(|ui| {
                ui.add_sized([44.0, 22.0], egui::Label::new(name));
                for value in values {
                    let field = crate::workbench::controls::number(ui, value).suffix(unit).speed(speed);
                    is_changed |= ui.add_sized([92.0, 22.0], field).changed();
                }
            });
        };
        row(ui, "at", at.coords.as_mut_slice(), " m", 0.02);
        if shown.is_resizable {
            row(ui, "size", size.as_mut_slice(), " m", 0.02);
            row(ui, "angle", std::slice::from_mut(&mut angle), "°", 0.5);
        }
        if thing != SceneObject::START && ui.button("Delete").clicked() {
            return self.delete(state);
        }
        self.vars.show(ui, thing, state);
        self.inspector.show(ui, thing, super::document(&mut self.parsed, &state.draft.scene.clone()), state);
        if is_changed && at.iter().chain(&size).chain([&angle]).all(|value| value.is_finite()) {
            self.preview = vec![(thing, EditorShape { at, angle, ..shown.resized(size) })];
        }
    }
}

fn small(text: &str) -> RichText {
    RichText::new(text).size(13.0)
}
