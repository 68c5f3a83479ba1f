//! The list of a level's things, and the plain name of each.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use egui::Ui;
use surefoot_engine::parts::handles::{PaletteEntry, SceneObject};
use surefoot_engine::scene::Scene;
use surefoot_engine::scene::templates::PlacedKeys;
use surefoot_schema::{edit, in_words};
use toml_edit::{DocumentMut, InlineTable, TableLike};

use super::Editor;

/// What the editor knows about one thing.
#[derive(Clone)]
pub(super) struct Described {
    pub title: String,
    pub entry: Option<PaletteEntry>,
    /// The keys of its template.
    pub inherited: InlineTable,
}

#[derive(Default)]
pub(super) struct List {
    pub is_shown: bool,
    scene: Weak<Scene>,
    things: BTreeMap<SceneObject, Described>,
}

fn describe(thing: SceneObject, table: &dyn TableLike, templates: &BTreeMap<String, InlineTable>) -> Described {
    let template = edit::text_of(table, &PlacedKeys::template);
    let inherited = template.and_then(|name| templates.get(name)).cloned().unwrap_or_default();
    let mut keys = inherited.clone();
    keys.extend(table.iter().filter_map(|(key, item)| Some((key, item.as_value()?.clone()))));
    let entry = PaletteEntry::describing(thing, &keys);
    let text = |key: &str| keys.get(key).and_then(|it| it.as_str());
    let is_stock = entry.is_some_and(|it| it.extra_toml.starts_with(PlacedKeys::template.name));
    let look = text("look").filter(|_| entry.is_none_or(|it| !it.extra_toml.contains("look")));
    let kind =
        template.filter(|_| !is_stock).or(look).or(entry.map(|it| it.title)).map_or(in_words(thing.table), in_words);
    let name = table.get("name").and_then(|it| it.as_str()).filter(|name| !name.eq_ignore_ascii_case(&kind));
    Described { title: name.map_or(kind.clone(), |name| format!("{kind}: {name}")), entry, inherited }
}

impl List {
    pub fn things(&mut self, scene: &Arc<Scene>, document: &mut DocumentMut) -> &BTreeMap<SceneObject, Described> {
        if !self.scene.ptr_eq(&Arc::downgrade(scene)) {
            let (templates, all) = (scene.template_keys(), Vec::from_iter(SceneObject::all(scene).map(|(it, _)| it)));
            (self.scene, self.things) = (Arc::downgrade(scene), BTreeMap::new());
            for of_a_kind in all.chunk_by(|a, b| a.table == b.table) {
                let tables = of_a_kind.iter().zip(edit::tables(document, of_a_kind[0].table));
                self.things.extend(tables.map(|(thing, table)| (*thing, describe(*thing, table, &templates))));
            }
        }
        &self.things
    }
}

impl Editor {
    pub(super) fn show_list(&mut self, ui: &mut Ui, scene: &Arc<Scene>) {
        let mut things = Vec::from_iter(self.list.things(scene, super::document(&mut self.parsed, scene)));
        // Bodies are by far the most, so they come last.
        things.sort_by_key(|(thing, _)| {
            (**thing != SceneObject::START, thing.table == surefoot_engine::parts::body::TABLE.table)
        });
        ui.spacing_mut().item_spacing.y = 1.0;
        for (thing, Described { title, .. }) in things {
            let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
            if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
                ui.allocate_space(size);
                continue;
            }
            let at = thing.shape(scene).map(|shape| shape.at).unwrap_or_default();
            let row = egui::Button::selectable(self.selected.contains(thing), title.as_str()).truncate();
            let response =
                ui.add(row.shortcut_text(format!("{}, {}", at.x.round() + 0.0, at.y.round() + 0.0)).min_size(size));
            if response.clicked() {
                if !ui.input(|input| input.modifiers.shift) {
                    self.selected.clear();
                }
                self.selected.insert(*thing);
                (self.focus, self.tool) = (Some(at), super::Tool::Select);
            }
        }
    }
}
