//! The Edit tab's side panel: the properties of the selection or of the level, and the list of things.

use egui::Ui;
use surefoot_engine::parts::handles::{EditorShape, SceneObject};
use surefoot_engine::parts::script::Thing;

use super::{Brush, Editor, Tool, scripts};
use crate::workbench::state::WorkbenchState;
use crate::workbench::style;
use crate::workbench::style::{heading, help};

const LEVEL_HINTS: [(&str, &str); 5] = [
    ("Enter", "play from the start"),
    ("H", "play from the pointer"),
    ("G", "show the solver's route"),
    ("Ctrl Z", "undo"),
    ("Shift drag", "select several"),
];

const SELECTION_HINTS: [(&str, &str); 9] = [
    ("drag", "move"),
    ("squares", "resize"),
    ("circle", "turn"),
    ("diamonds", "points"),
    ("plug", "wire, or unwire"),
    ("Shift", "select more"),
    ("Ctrl C V", "copy, paste"),
    ("Delete", "delete"),
    ("Esc", "let go"),
];

impl Editor {
    pub fn panel(&mut self, ui: &mut Ui, state: &mut WorkbenchState) {
        if let Some(base) = state.draft.scene.bases.last() {
            help(ui, format!("This scene extends {}. Open that one to edit it.", base.location.label()));
            return scripts::show_log(ui, &state.transport.session.sim);
        }
        self.inspector.finish_typing(ui, state);
        self.vars.finish(ui, state);
        ui.horizontal(|ui| {
            let is_level = !self.list.is_shown && self.selected.is_empty();
            if ui.selectable_label(is_level, "Level").clicked() {
                self.list.is_shown = false;
                self.deselect();
            }
            ui.selectable_value(&mut self.list.is_shown, true, "All things");
            if !self.selected.is_empty() {
                ui.selectable_value(&mut self.list.is_shown, false, "Selection");
            }
        });
        if self.list.is_shown {
            return self.show_list(ui, &state.draft.scene.clone());
        }
        match self.only(&state.draft.scene) {
            Some((thing, shape)) => {
                _ = ui.push_id((thing.table, thing.index), |ui| self.inspect(ui, thing, shape, state))
            }
            None if self.selected.is_empty() => {
                self.show_level(ui, state);
                scripts::show_log(ui, &state.transport.session.sim);
            }
            None => heading(ui, &format!("{} things", self.selected.len())),
        }
        ui.separator();
        ui.label(self.advice());
        style::key_hints(
            ui,
            if self.selected.is_empty() { &LEVEL_HINTS[..] } else { &SELECTION_HINTS }.iter().copied(),
        );
    }

    fn advice(&self) -> &'static str {
        match self.tool {
            Tool::Select if self.selected.is_empty() => {
                "Pick a picture below and click in the level, or paint some ground."
            }
            Tool::Select => "",
            Tool::Place(_) => "Click in the level to place it. Hold Shift to place several.",
            Tool::Brush(Brush::Ground) => "Drag in the level to paint ground.",
            Tool::Brush(Brush::Eraser) => "Drag over ground or things to erase them.",
            Tool::Brush(Brush::Junk) => "Hold the button down in the air, and junk pours out.",
        }
    }

    fn inspect(&mut self, ui: &mut Ui, thing: SceneObject, shape: EditorShape, state: &mut WorkbenchState) {
        let scene = state.draft.scene.clone();
        let document = super::document(&mut self.parsed, &scene);
        let Some(described) = self.list.things(&scene, document).get(&thing).cloned() else { return };
        heading(ui, &described.title);
        described.entry.into_iter().for_each(|entry| help(ui, entry.about));
        if thing == SceneObject::START {
            help(ui, "Its speed, its jump and its other moves are in the Tuning tab.");
        }
        self.vars.show(ui, thing, state);
        self.inspector.show_featured(ui, thing, &described, document, state);
        let shown = self.preview.first().map_or(shape, |(_, shown)| shown.clone());
        let (mut at, mut size, mut angle) = (shown.at, shown.size(), shown.angle);
        let mut is_changed = false;
        let mut row = |ui: &mut Ui, name: &str, values: &mut [f32], unit: &str, speed: f32| {
            ui.horizontal(|ui| {
                ui.label(name);
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    ui.add_space(super::inspector::RESET_WIDTH + ui.spacing().item_spacing.x);
                    for value in values.iter_mut().rev() {
                        let field = crate::workbench::controls::number(ui, value).suffix(unit).speed(speed);
                        is_changed |= ui.add_sized([84.0, 22.0], field).changed();
                    }
                });
            });
        };
        row(ui, "Position", at.coords.as_mut_slice(), " m", 0.02);
        if shown.is_resizable {
            row(ui, "Size", size.as_mut_slice(), " m", 0.02);
            row(ui, "Angle", std::slice::from_mut(&mut angle), "°", 0.5);
        }
        ui.collapsing("Advanced", |ui| self.inspector.show_advanced(ui, thing, &described, document, state));
        if let Some(scripted) = Thing::of(thing) {
            scripts::show_this(ui, "What its script remembers", scripted, &state.transport.session.sim);
        }
        if thing != SceneObject::START && ui.button("Delete").clicked() {
            return self.delete(state);
        }
        if is_changed && at.iter().chain(&size).chain([&angle]).all(|value| value.is_finite()) {
            self.preview = vec![(thing, EditorShape { at, angle, ..shown.resized(size) })];
        }
    }
}
