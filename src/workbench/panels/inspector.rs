//! A control for each number, flag and word of the selected thing's table.

use std::sync::Arc;

use egui::Ui;
use toml_edit::{DocumentMut, Value};

use super::controls::{Dragged, menu, row};
use super::desk::Desk;
use crate::Tuning;
use crate::keys::{Form, Key, edit};
use crate::parts::handles::Thing;
use crate::scene::{LAYOUT, Scene};

#[derive(Default)]
pub(super) struct Inspector {
    /// The text of the scene that it was parsed from.
    document: Option<(Arc<Scene>, DocumentMut)>,
    dragged: Dragged,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, thing: Thing, desk: &mut Desk) {
        let scene = desk.draft.scene.clone();
        self.document.take_if(|(parsed, _)| !Arc::ptr_eq(parsed, &scene));
        let (_, document) =
            self.document.get_or_insert_with(|| (scene.clone(), edit::parse(&scene.source.text).unwrap_or_default()));
        let Some(table) = thing.table(document) else { return };
        let keys = LAYOUT.tables.iter().filter(|layout| layout.section.table == thing.table).flat_map(|it| &it.keys);
        // The angle has a handle, and a character's tuning may come from another file.
        let is_elsewhere = |key: &Key| {
            key.name == "angle"
                || (table.contains_key("tuning") || thing == Thing::START)
                    && Tuning::KEYS.iter().any(|it| it.name == key.name)
        };
        for key in keys
            .filter(|key| matches!(key.file.form, Form::Number | Form::Flag | Form::Choice(_)) && !is_elsewhere(key))
        {
            let written = table.get(key.name).and_then(|item| item.as_value());
            let change = row(ui, key, written.is_some(), |ui| {
                let is_cleared =
                    ui.add_visible(written.is_some() && !key.is_required(), egui::Button::new("×")).clicked();
                let new = control(ui, key, written.cloned().or(key.default()), &mut self.dragged);
                (is_cleared || new.is_some()).then_some(new)
            });
            if let Some(new) = change {
                desk.edit(|document| match (thing.table(document), new) {
                    (Some(table), Some(new)) => edit::set(table, key.name, new),
                    (Some(table), None) => _ = table.remove(key.name),
                    (None, _) => {}
                });
            }
        }
    }
}

/// Returns the new value, if it was changed.
fn control(ui: &mut Ui, key: &Key, value: Option<Value>, dragged: &mut Dragged) -> Option<Value> {
    match (key.file.form, value) {
        (Form::Choice(names), value) => {
            let choices: Vec<_> = names().into_iter().map(|name| (name, Some(name))).collect();
            let before = names().into_iter().find(|name| {
                value.as_ref().and_then(Value::as_str).is_some_and(|word| name.eq_ignore_ascii_case(word))
            });
            let mut chosen = before;
            menu(ui, key, &mut chosen, &choices);
            chosen.filter(|_| chosen != before).map(Value::from)
        }
        (Form::Flag, value) => {
            let mut flag = value.and_then(|value| value.as_bool()).unwrap_or_default();
            ui.checkbox(&mut flag, "").changed().then(|| flag.into())
        }
        (_, Some(value)) => {
            let number = edit::read_number(&value)?;
            dragged.field(ui, key, number, (number.abs() / 100.0).max(0.01)).map(edit::number)
        }
        (_, None) => {
            ui.button("set").clicked().then(|| 1.0f64.clamp(*key.bounds().start(), *key.bounds().end()).into())
        }
    }
}
