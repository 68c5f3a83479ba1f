//! The Edit tab's part for scripts: a thing's `vars` and its `this`, and what scripts have printed.

use egui::{Align, Layout, TextEdit, Ui};
use surefoot_draw::colour::{CORAL, CREAM, STEEL};
use surefoot_engine::parts::handles::SceneObject;
use surefoot_engine::parts::script::{ScriptKeys, Thing};
use surefoot_engine::sim::Simulation;
use surefoot_schema::edit;
use surefoot_script::Data;
use toml_edit::{DocumentMut, InlineTable};

use crate::workbench::controls::number;
use crate::workbench::state::WorkbenchState;
use crate::workbench::style::{coloured, heading, help};

/// The most printed lines that are shown.
const MAX_LINES: usize = 12;

/// The controls for a thing's `vars`. It holds a value while that is being dragged or typed.
#[derive(Default)]
pub(super) struct VarsEditor(Option<(SceneObject, String, Data)>);

fn id(object: SceneObject, name: &str) -> egui::Id {
    egui::Id::new((object.table, object.index, ScriptKeys::vars.name, name))
}

/// Shows the control for `value`, and returns whether it was changed.
fn control(ui: &mut Ui, id: egui::Id, value: &mut Data) -> bool {
    match value {
        Data::Flag(flag) => ui.checkbox(flag, "").changed(),
        Data::Whole(whole) => {
            let field = number(ui, whole).speed(0.1);
            ui.add_sized([84.0, 22.0], field).changed()
        }
        Data::Decimal(decimal) => {
            let field = number(ui, decimal).speed(0.02);
            ui.add_sized([84.0, 22.0], field).changed()
        }
        Data::Text(text) => ui.add(TextEdit::singleline(text).id(id).desired_width(150.0)).changed(),
        Data::List(items) if items.iter().all(|it| it.as_text().is_some()) => {
            let mut text = Vec::from_iter(items.iter().filter_map(Data::as_text)).join("\n");
            let is_changed =
                ui.add(TextEdit::multiline(&mut text).id(id).desired_width(190.0).desired_rows(2)).changed();
            *items = text.split('\n').map(|line| Data::Text(line.into())).collect();
            is_changed
        }
        Data::List(_) | Data::Map(_) => ui.label(value.to_toml().to_string()).changed(),
    }
}

fn write(document: &mut DocumentMut, object: SceneObject, name: &str, value: &Data) {
    let Some(table) = object.table(document) else { return };
    let vars = table.entry(ScriptKeys::vars.name).or_insert(toml_edit::value(InlineTable::new()));
    vars.as_table_like_mut().into_iter().for_each(|vars| edit::set(vars, name, value.to_toml()));
    vars.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
}

impl VarsEditor {
    pub fn show(&mut self, ui: &mut Ui, object: SceneObject, state: &WorkbenchState) {
        let Some(thing) = Thing::of(object) else { return };
        for (name, value, about) in state.draft.scene.parts.scripts.vars(thing) {
            let pending = self.0.as_ref().filter(|(of, under, _)| (*of, under) == (object, &name));
            let mut value = pending.map_or(value, |(.., value)| value.clone());
            let row = |ui: &mut Ui| {
                ui.label(coloured(surefoot_schema::in_words(&name), CREAM)).on_hover_text(about);
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| control(ui, id(object, &name), &mut value)).inner
            };
            if ui.horizontal_top(row).inner {
                self.0 = Some((object, name, value));
            }
        }
    }

    /// Applies the value that is held, once it has been released or its field has lost focus.
    pub fn finish(&mut self, ui: &Ui, state: &mut WorkbenchState) {
        let is_busy =
            |object, name: &str| ui.input(|it| it.pointer.any_down()) || ui.memory(|it| it.has_focus(id(object, name)));
        if self.0.as_ref().is_some_and(|(object, name, _)| !is_busy(*object, name)) {
            self.commit(state);
        }
    }

    pub fn commit(&mut self, state: &mut WorkbenchState) {
        if let Some((object, name, value)) = self.0.take() {
            state.edit(|document| write(document, object, &name, &value));
        }
    }
}

pub(super) fn show_this(ui: &mut Ui, title: &str, thing: Thing, sim: &Simulation) {
    let Some((entries, is_running)) = sim.stage.parts.scripts.describe(thing, sim) else { return };
    heading(ui, title);
    if !is_running {
        ui.label(coloured("The script has failed, and is stopped.", CORAL).small());
    } else if entries.is_empty() {
        help(ui, "It holds nothing.");
    }
    for (name, value) in entries {
        ui.add(egui::Label::new(coloured(format!("{name} = {value}"), STEEL).small()).truncate());
    }
    ui.separator();
}

/// Shows the level's own `this`, the kept values, and the failures and printed lines up to the playhead.
pub(super) fn show_log(ui: &mut Ui, sim: &Simulation) {
    if sim.scene.scripts.is_empty() {
        return;
    }
    ui.separator();
    show_this(ui, "The level's `this`", Thing::Level, sim);
    let (log, line) =
        (&sim.progress.script_log, |ui: &mut Ui, text: String, colour| ui.label(coloured(text, colour).small()));
    heading(ui, "Scripts");
    for (key, value) in
        sim.stage.parts.scripts.kept().iter().filter(|(key, _)| !surefoot_engine::scene::is_collected_key(key))
    {
        line(ui, format!("kept {key} = {}", value.to_toml()), STEEL);
    }
    for (tick, error) in log.failures() {
        line(
            ui,
            format!("{:.2} s  {}: {}", tick.end().0, error.place().unwrap_or_default(), error.in_one_line()),
            CORAL,
        );
    }
    let latest = Vec::from_iter(log.lines().rev().take(MAX_LINES));
    if latest.is_empty() {
        help(ui, "Nothing has been printed yet.");
    }
    for (tick, text) in latest.into_iter().rev() {
        line(ui, format!("{:.2} s  {text}", tick.end().0), CREAM);
    }
}
