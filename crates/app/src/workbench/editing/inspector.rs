//! The inspector, which has a control for each number, flag, choice and text in the selected object's table.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use egui::{TextEdit, Ui};
use surefoot_engine::parts::handles::SceneObject;
use surefoot_engine::parts::script::ScriptKeys;
use surefoot_engine::scene::Scene;
use surefoot_engine::scene::templates::PlacedKeys;
use surefoot_schema::{Key, Link, ValueKind, edit};
use toml_edit::{DocumentMut, InlineTable, Value};

use crate::workbench::controls::{PendingNumber, menu, row};
use crate::workbench::state::WorkbenchState;

#[derive(Default)]
pub(super) struct Inspector {
    dragged: PendingNumber,
    /// The object and key that are being edited, and the text typed so far.
    typed: Option<(SceneObject, &'static Key, String)>,
    /// The keys of each template, with the scene that they were read from.
    templates: (Weak<Scene>, BTreeMap<String, InlineTable>),
}

impl Inspector {
    /// Shows the controls. The keys that the object sets come first.
    pub fn show(&mut self, ui: &mut Ui, thing: SceneObject, document: &mut DocumentMut, state: &mut WorkbenchState) {
        let Some(table) = thing.table(document) else { return };
        let template = edit::text_of(table, &PlacedKeys::template).map(|name| self.template(name, &state.draft.scene));
        let template = template.unwrap_or_default();
        // The angle has a handle, and a character's tuning may come from another file.
        let is_elsewhere = |key: &Key| {
            let is_tuning = surefoot_engine::scene::tuning::KEYS.iter().any(|it| it.name == key.name);
            key.name == "angle"
                || key.file.link == Some(Link::File) && key.name != ScriptKeys::script.name
                || (table.contains_key("tuning") || thing == SceneObject::START) && is_tuning
        };
        let has_control = |key: &Key| {
            matches!(
                key.file.kind,
                ValueKind::Number
                    | ValueKind::Integer
                    | ValueKind::Flag
                    | ValueKind::Choice(_)
                    | ValueKind::Text
                    | ValueKind::Texts
            )
        };
        let mut keys: Vec<_> =
            thing.keys().iter().copied().filter(|key| has_control(key) && !is_elsewhere(key)).collect();
        keys.sort_by_key(|key| (!table.contains_key(key.name), !template.contains_key(key.name)));
        for key in keys {
            let written = table.get(key.name).and_then(|item| item.as_value());
            let change = row(ui, key, written.is_some(), |ui| {
                let is_cleared =
                    ui.add_visible(written.is_some() && !key.is_required(), egui::Button::new("×")).clicked();
                let new = match key.file.kind {
                    ValueKind::Text | ValueKind::Texts => {
                        let owner = if written.is_some() || key.name == "name" { &*table } else { &template };
                        self.field(ui, thing, key, edit::texts_of(owner, key));
                        None
                    }
                    _ => control(
                        ui,
                        key,
                        written.or(template.get(key.name)).cloned().or(key.default()),
                        &mut self.dragged,
                    ),
                };
                (is_cleared || new.is_some()).then_some(new)
            });
            if let Some(new) = change {
                state.edit(|document| write(document, thing, key, new));
            }
        }
    }

    fn template(&mut self, name: &str, scene: &Arc<Scene>) -> InlineTable {
        if !self.templates.0.ptr_eq(&Arc::downgrade(scene)) {
            self.templates = (Arc::downgrade(scene), scene.template_keys());
        }
        self.templates.1.get(name).cloned().unwrap_or_default()
    }

    /// Applies the typed text once its field has lost focus, even if a click elsewhere has hidden the field.
    pub fn finish_typing(&mut self, ui: &Ui, state: &mut WorkbenchState) {
        if let Some((thing, key, text)) =
            self.typed.take_if(|(thing, key, _)| !ui.memory(|it| it.has_focus(id(*thing, key))))
        {
            let texts: Vec<_> = text.split(", ").map(Value::from).collect();
            let new = if matches!(key.file.kind, ValueKind::Texts) && texts.len() > 1 {
                edit::list(texts)
            } else {
                text.replace("\\n", "\n").into()
            };
            state.edit(|document| write(document, thing, key, (!text.trim().is_empty()).then_some(new)));
        }
    }

    fn field(&mut self, ui: &mut Ui, thing: SceneObject, key: &'static Key, texts: Vec<String>) {
        let typed = self.typed.as_ref().filter(|(of, under, _)| (*of, under.name) == (thing, key.name));
        let mut text = typed.map_or_else(|| texts.join(", ").replace('\n', "\\n"), |(.., text)| text.clone());
        if ui.add(TextEdit::singleline(&mut text).id(id(thing, key)).desired_width(150.0)).changed() {
            self.typed = Some((thing, key, text));
        }
    }
}

fn id(thing: SceneObject, key: &Key) -> egui::Id {
    egui::Id::new((thing.table, thing.index, key.name))
}

fn write(document: &mut DocumentMut, thing: SceneObject, key: &Key, new: Option<Value>) {
    match (new.as_ref().and_then(Value::as_str).filter(|_| key.name == "name"), thing.table(document), &new) {
        (Some(name), ..) => thing.rename(document, name),
        (_, Some(table), Some(new)) => edit::set(table, key.name, new.clone()),
        (_, Some(table), None) => _ = table.remove(key.name),
        (_, None, _) => {}
    }
}

/// Shows the control for `key`. Returns the new value, if it was changed.
fn control(ui: &mut Ui, key: &Key, value: Option<Value>, dragged: &mut PendingNumber) -> Option<Value> {
    match (key.file.kind, value) {
        (ValueKind::Choice(names), value) => {
            let choices: Vec<_> = names().into_iter().map(|name| (name, Some(name))).collect();
            let before = names().into_iter().find(|name| {
                value.as_ref().and_then(Value::as_str).is_some_and(|word| name.eq_ignore_ascii_case(word))
            });
            let mut chosen = before;
            menu(ui, key, &mut chosen, &choices);
            chosen.filter(|_| chosen != before).map(Value::from)
        }
        (ValueKind::Flag, value) => {
            let mut flag = value.and_then(|value| value.as_bool()).unwrap_or_default();
            ui.checkbox(&mut flag, "").changed().then(|| flag.into())
        }
        (ValueKind::Integer, Some(value)) => {
            dragged.field(ui, key, edit::read_number(&value)?, 0.1).map(|count| (count.round() as i64).into())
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
