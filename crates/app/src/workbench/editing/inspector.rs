//! The inspector, which has a control for each number, flag, choice and text in the selected object's table.

use egui::{TextEdit, Ui};
use surefoot_engine::parts::handles::SceneObject;
use surefoot_engine::parts::script::ScriptKeys;
use surefoot_engine::scene::tuning;
use surefoot_schema::{Key, Link, ValueKind, edit, in_words};
use toml_edit::{DocumentMut, InlineTable, TableLike, Value};

use super::list::Described;
use crate::workbench::controls::{PendingNumber, labelled_row, menu};
use crate::workbench::state::WorkbenchState;

/// The width of the button that restores a default, in canvas units.
pub(super) const RESET_WIDTH: f32 = 22.0;
/// Seconds without a key after which typed text is applied, so that a reload cannot lose it. Lowering it makes an undo
/// step of each word.
const TYPING_PAUSE: f64 = 1.0;

/// Text that is being typed.
struct Typed {
    thing: SceneObject,
    key: &'static Key,
    text: String,
    /// The time of the last key, unless the text has been applied since.
    changed: Option<f64>,
}

#[derive(Default)]
pub(super) struct Inspector {
    pub dragged: PendingNumber,
    typed: Option<Typed>,
}

/// The keys that have a control here, and that would do something for this object.
pub(super) fn offered_keys(thing: SceneObject, table: &dyn TableLike, inherited: &InlineTable) -> Vec<&'static Key> {
    let has = |name: &str| table.contains_key(name) || inherited.contains_key(name);
    let default_kind = thing.keys().iter().find(|key| key.name == "kind").and_then(|key| key.default());
    let kind = table.get("kind").and_then(|it| it.as_value()).or(inherited.get("kind")).or(default_kind.as_ref());
    let kind = kind.and_then(Value::as_str).unwrap_or_default();
    // Places and shapes have handles, and a character's tuning may come from another file.
    let is_elsewhere = |key: &Key| {
        let is_tuning = tuning::KEYS.iter().any(|it| it.name == key.name);
        let has_handles =
            ["at", "angle", "radius"].contains(&key.name) || (key.name == "size" && thing.table != "switch");
        has_handles
            || matches!(key.file.link, Some(Link::WorldPoint | Link::LocalPoint))
            || (key.file.link == Some(Link::File) && key.name != ScriptKeys::script.name)
            || (is_tuning && (has("tuning") || thing == SceneObject::START))
            || key.name.starts_with("art")
    };
    let has_control = |key: &Key| {
        use ValueKind::*;
        matches!(key.file.kind, Number | Integer | Flag | Choice(_) | Text | Texts | Pair)
    };
    let applies =
        |key: &Key| (key.file.kinds.is_empty() || key.file.kinds.contains(&kind)) && key.file.needs.is_none_or(has);
    thing
        .keys()
        .iter()
        .copied()
        .filter(|key| has_control(key) && !is_elsewhere(key) && (has(key.name) || applies(key)))
        .collect()
}

/// Whether a key is shown first. A key that the object sets is, unless its palette entry set it.
fn is_featured(key: &Key, table: &dyn TableLike, described: &Described) -> bool {
    let is_of_entry = |extra: &str| extra.lines().any(|line| line.starts_with(&format!("{} =", key.name)));
    match described.entry {
        Some(entry) if entry.featured.contains(&key.name) => true,
        Some(entry) if is_of_entry(entry.extra_toml) => false,
        _ => table.contains_key(key.name) && !["kind", "name"].contains(&key.name),
    }
}

impl Inspector {
    pub fn show_featured(
        &mut self,
        ui: &mut Ui,
        thing: SceneObject,
        described: &Described,
        document: &mut DocumentMut,
        state: &mut WorkbenchState,
    ) {
        let Some(table) = thing.table(document) else { return };
        let (mut keys, featured) =
            (offered_keys(thing, table, &described.inherited), described.entry.map_or(&[][..], |it| it.featured));
        keys.retain(|key| is_featured(key, table, described));
        keys.sort_by_key(|key| featured.iter().position(|name| *name == key.name).unwrap_or(usize::MAX));
        keys.into_iter().for_each(|key| self.row(ui, thing, key, table, &described.inherited, state));
    }

    pub fn show_advanced(
        &mut self,
        ui: &mut Ui,
        thing: SceneObject,
        described: &Described,
        document: &mut DocumentMut,
        state: &mut WorkbenchState,
    ) {
        let Some(table) = thing.table(document) else { return };
        for key in offered_keys(thing, table, &described.inherited)
            .into_iter()
            .filter(|key| !is_featured(key, table, described))
        {
            self.row(ui, thing, key, table, &described.inherited, state);
        }
    }

    pub fn row(
        &mut self,
        ui: &mut Ui,
        thing: SceneObject,
        key: &'static Key,
        table: &dyn TableLike,
        inherited: &InlineTable,
        state: &mut WorkbenchState,
    ) {
        let (written, scene) = (table.get(key.name).and_then(|item| item.as_value()), &state.draft.scene);
        let computed = || thing.part(&scene.parts)?.computed_default(thing.index, key, scene).map(edit::number);
        let change = labelled_row(ui, &key.label(), key, false, |ui| {
            let reset = egui::Button::new("×").min_size(egui::Vec2::splat(RESET_WIDTH));
            let is_cleared = ui
                .add_visible(written.is_some() && !key.is_required(), reset)
                .on_hover_text("Use the default.")
                .clicked();
            let new = match key.file.kind {
                ValueKind::Text | ValueKind::Texts => {
                    let owner = if written.is_some() || key.name == "name" { table } else { inherited };
                    self.field(ui, thing, key, edit::texts_of(owner, key));
                    None
                }
                _ => {
                    let value = written.or(inherited.get(key.name)).cloned().or(key.default()).or_else(computed);
                    control(ui, key, value, &mut self.dragged)
                }
            };
            (is_cleared || new.is_some()).then_some(new)
        });
        if let Some(new) = change {
            state.edit(|document| write(document, thing, key, new));
        }
    }

    /// Applies the typed text after a pause, or once its field has lost focus, even if the field has been hidden.
    pub fn finish_typing(&mut self, ui: &Ui, state: &mut WorkbenchState) {
        let Some(Typed { thing, key, changed, .. }) = self.typed else { return };
        // A half-typed name of a switch or a colour would only be an error.
        let is_prose = thing.table.is_empty() && key.file.link.is_none() || key.name == "text";
        if !ui.memory(|memory| memory.has_focus(id(thing, key))) {
            self.commit(state);
            self.typed = None;
        } else if is_prose && changed.is_some_and(|time| ui.input(|input| input.time) > time + TYPING_PAUSE) {
            self.commit(state);
        }
    }

    pub fn commit(&mut self, state: &mut WorkbenchState) {
        let Some(Typed { thing, key, text, changed: changed @ Some(_) }) = &mut self.typed else { return };
        let texts: Vec<_> = text.split(", ").map(Value::from).collect();
        let is_list = matches!(key.file.kind, ValueKind::Texts) && texts.len() > 1;
        let new = if is_list { edit::list(texts) } else { text.as_str().into() };
        state.edit(|document| write(document, *thing, key, (!text.trim().is_empty()).then_some(new)));
        *changed = None;
    }

    fn field(&mut self, ui: &mut Ui, thing: SceneObject, key: &'static Key, texts: Vec<String>) {
        let typed = self.typed.as_ref().filter(|it| (it.thing, it.key.name) == (thing, key.name));
        let mut text = typed.map_or_else(|| texts.join(", "), |it| it.text.clone());
        let is_long = key.name == "text";
        let field =
            if is_long { TextEdit::multiline(&mut text).desired_rows(2) } else { TextEdit::singleline(&mut text) };
        let hint = if key.name == "colour" { "such as #e08030" } else { "none" };
        let width = if is_long || thing.table.is_empty() { 166.0 } else { 124.0 };
        if ui.add(field.id(id(thing, key)).hint_text(hint).desired_width(width)).changed() {
            self.typed = Some(Typed { thing, key, text, changed: Some(ui.input(|input| input.time)) });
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
    let mut number = |ui: &mut Ui, value: &Value| {
        let number = edit::read_number(value)?;
        dragged.field(ui, key, number, (number.abs() / 100.0).max(0.01)).map(edit::number)
    };
    match (key.file.kind, value) {
        (ValueKind::Choice(names), value) => {
            let titles = Vec::from_iter(names().into_iter().map(|name| (in_words(name), Some(name))));
            let is_chosen = |name: &&str| {
                value.as_ref().and_then(Value::as_str).is_some_and(|word| name.eq_ignore_ascii_case(word))
            };
            let before = names().into_iter().find(is_chosen);
            let mut chosen = before;
            menu(ui, key, &mut chosen, &Vec::from_iter(titles.iter().map(|(title, name)| (title.as_str(), *name))));
            chosen.filter(|_| chosen != before).map(Value::from)
        }
        (ValueKind::Flag, value) => {
            let mut flag = value.and_then(|value| value.as_bool()).unwrap_or_default();
            ui.checkbox(&mut flag, "").changed().then(|| flag.into())
        }
        (ValueKind::Integer, Some(value)) => {
            dragged.field(ui, key, edit::read_number(&value)?, 0.1).map(|count| (count.round() as i64).into())
        }
        (ValueKind::Pair, Some(value)) => {
            let mut pair = value.as_array()?.clone();
            // The row is laid out from the right.
            let changes =
                [1, 0].map(|index| Some((index, ui.push_id(index, |ui| number(ui, pair.get(index)?)).inner?)));
            let (index, new) = changes.into_iter().flatten().next()?;
            pair.replace(index, new);
            Some(pair.into())
        }
        (_, Some(value)) => number(ui, &value),
        (kind, None) => {
            let first = Value::from(1.0f64.clamp(*key.bounds().start(), *key.bounds().end()));
            let text = if key.help().contains("By default") { "automatic" } else { "not set" };
            let is_clicked =
                ui.add_sized([84.0, 22.0], egui::Button::new(text)).on_hover_text("Click to set it.").clicked();
            is_clicked.then(|| if matches!(kind, ValueKind::Pair) { edit::list([0.0.into(), first]) } else { first })
        }
    }
}

#[cfg(test)]
mod tests {
    use surefoot_engine::parts::handles::{PaletteEntry, PaletteItem};
    use surefoot_modes::LOADER;

    use super::*;

    #[test]
    fn each_thing_is_known_by_its_entry_and_is_offered_only_the_keys_that_suit_it() {
        let text = "body = [{ kind = 'junk', at = [0, 0] }]";
        let scene = LOADER.parse_text(text).unwrap();
        for item in PaletteItem::all(&scene) {
            let (mut document, entry) = (edit::parse(text).unwrap(), item.entry);
            let thing = item.add(&mut document, &scene, [0.0, 0.0].into()).unwrap();
            let placed = LOADER.parse_text(&document.to_string()).unwrap().into();
            let described = super::super::list::List::default().things(&placed, &mut document)[&thing].clone();
            assert_eq!(described.entry.map(|it: PaletteEntry| it.title), Some(entry.title));
            let offered = offered_keys(thing, thing.table(&mut document).unwrap(), &described.inherited);
            let offers = |name: &str| offered.iter().any(|key| key.name == name);
            assert!(entry.featured.iter().all(|name| offers(name)), "{}", entry.title);
            assert_eq!(offers("leg_beats"), ["Lift", "Door"].contains(&entry.title), "{}", entry.title);
        }
    }
}
