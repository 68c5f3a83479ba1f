//! The panel under the viewport while editing: the play button, the tools, and the palette's pictures.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use egui::{Align, Align2, FontId, Layout, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, vec2};
use strum::VariantArray;
use surefoot_draw::colour::*;
use surefoot_draw::{Area, Bitmap};
use surefoot_engine::parts::handles::{Group, PaletteEntry, PaletteItem, SceneObject};
use surefoot_engine::scene::Scene;
use surefoot_engine::scene::templates::TopKeys;
use surefoot_modes::LOADER;
use surefoot_physics::{Point, Vector};
use surefoot_schema::{Source, edit};

use super::{Brush, Editor, Tool};
use crate::thumbnail;
use crate::workbench::commands::Command;
use crate::workbench::style::{choice, coloured, tint};

/// The sizes of a tile and of its picture, in canvas units.
const TILE: egui::Vec2 = vec2(88.0, 82.0);
const PICTURE: Vector = Vector::new(80.0, 56.0);
/// The most pictures that are drawn in one frame. Raising it fills a page sooner, but stalls the frame.
const PICTURES_PER_FRAME: usize = 3;

const TOOLS: [(&str, Option<Brush>, &str); 4] = [
    ("Select", None, "Click a thing to move it or change it: V"),
    ("Paint ground", Some(Brush::Ground), "Drag to paint solid ground on the grid: B"),
    ("Erase", Some(Brush::Eraser), "Drag over ground or things to remove them: E"),
    ("Pour junk", Some(Brush::Junk), "Hold the button down in the air to pour a heap: J"),
];

#[derive(Default)]
pub(super) struct Palette {
    group: Group,
    /// Whether the chosen item is being dragged from its tile to the level.
    pub is_dragged_from: bool,
    /// The items, with the scene that they were listed for.
    items: (Weak<Scene>, Vec<PaletteItem>),
    /// Each item's picture, by its template and its title.
    pictures: BTreeMap<(Option<String>, &'static str), Option<Bitmap>>,
}

/// Draws an item by placing it in an empty scene, so that it looks just as it will in the level.
fn picture(item: &PaletteItem, level: &Scene, scale: f32) -> Option<Bitmap> {
    let mut document = edit::parse("backdrop = [{ colour = '#57496b' }]").ok()?;
    if item.template.is_some() {
        let own = edit::parse(&level.source.text).ok()?;
        document.extend(
            [TopKeys::template.name, TopKeys::templates.name]
                .into_iter()
                .filter_map(|key| Some((key, own.get(key)?.clone()))),
        );
    }
    let load = |text: String| LOADER.parse(&Source { location: level.source.location.clone(), text }).ok();
    if item.entry.holds_junk {
        let plank = PaletteEntry::all().into_iter().find(|it| it.title == "Plank")?;
        PaletteItem { entry: plank, template: None }.add(&mut document, level, Point::origin());
    }
    let before = load(document.to_string())?;
    let object = item.add(&mut document, &before, Point::origin())?;
    let scene = load(document.to_string())?;
    let shape = object.shape(&scene)?;
    let points = object.vertices(&mut document, &shape).into_iter().map(|vertex| vertex.at);
    let points =
        SceneObject::all(&scene).flat_map(|(_, shape)| shape.bounds()).chain(points.filter(|_| item.entry.holds_junk));
    let area = points
        .fold(Area::around(shape.at, Vector::zeros()), |all, at| Area { min: all.min.inf(&at), max: all.max.sup(&at) });
    let is_unseen = item.entry.group != Group::Scripts && ["area", "camera", "signal"].contains(&item.entry.kind);
    let area = Area::around(area.centre(), (area.size() * 1.25).add_scalar(0.2));
    thumbnail::of(scene.into(), area, PICTURE * scale.clamp(1.0, 2.0) * 1.5, |canvas, view| {
        let corners = view.points(&shape.pose(), &shape.outline);
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)).filter(|_| is_unseen) {
            canvas.dashes(*from, *to, 20.0, CREAM);
        }
    })
}

fn tile(ui: &mut Ui, item: &PaletteItem, picture: Option<&Bitmap>, is_chosen: bool) -> egui::Response {
    let (area, response) = ui.allocate_exact_size(TILE, Sense::click_and_drag());
    let fill = if is_chosen {
        TEAL.mixed(INK, 0.35)
    } else if response.hovered() {
        WALL_LIGHT
    } else {
        WALL
    };
    let edge = Stroke::new(2.0, tint(if is_chosen { MUSTARD } else { fill }));
    ui.painter().rect(area, 6.0, tint(fill), edge, StrokeKind::Inside);
    let frame = Rect::from_min_size(area.min + vec2(4.0, 4.0), vec2(PICTURE.x, PICTURE.y));
    picture.into_iter().for_each(|picture| thumbnail::show(ui, picture, frame));
    let title = surefoot_draw::Font::default().fit(&item.title(), 13.0, TILE.x - 4.0);
    ui.painter().text(
        area.center_bottom() - vec2(0.0, 11.0),
        Align2::CENTER_CENTER,
        title,
        FontId::proportional(13.0),
        tint(CREAM),
    );
    let tooltip = |ui: &mut Ui| {
        ui.label(coloured(item.title(), MUSTARD));
        ui.label(item.entry.about);
        ui.label(coloured("Hold Shift to place several.", STEEL).small());
    };
    response.on_hover_ui(tooltip)
}

impl Editor {
    pub fn palette(&mut self, ui: &mut Ui, scene: &Arc<Scene>, commands: &mut Vec<Command>) {
        self.toolbar(ui, commands);
        ui.separator();
        let Palette { group: shown, is_dragged_from, items, pictures } = &mut self.palette;
        if !items.0.ptr_eq(&Arc::downgrade(scene)) {
            *items = (Arc::downgrade(scene), PaletteItem::all(scene));
        }
        ui.horizontal(|ui| {
            for &group in Group::VARIANTS.iter().filter(|group| items.1.iter().any(|it| it.entry.group == **group)) {
                ui.selectable_value(shown, group, <&str>::from(group));
            }
        });
        let (scale, mut drawn) = (ui.ctx().pixels_per_point(), 0..PICTURES_PER_FRAME);
        ScrollArea::horizontal().id_salt(*shown as u8).show(ui, |ui| {
            ui.horizontal(|ui| {
                for item in items.1.iter().filter(|it| it.entry.group == *shown) {
                    let key = (item.template.clone(), item.entry.title);
                    if !pictures.contains_key(&key) && drawn.next().is_some() {
                        pictures.insert(key.clone(), picture(item, scene, scale));
                    }
                    let is_chosen = matches!(&self.tool, Tool::Place(chosen) if chosen == item);
                    let response = tile(ui, item, pictures.get(&key).and_then(Option::as_ref), is_chosen);
                    *is_dragged_from |= response.drag_started();
                    if response.clicked() || response.drag_started() {
                        self.tool =
                            if is_chosen && response.clicked() { Tool::Select } else { Tool::Place(item.clone()) };
                        self.selected.clear();
                    }
                }
            });
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let mut offer = |response: egui::Response, about: &str, command| {
            commands.extend(response.on_hover_text(about).clicked().then_some(command));
        };
        ui.horizontal(|ui| {
            let play = egui::Button::new(RichText::new("  Play  ").color(tint(INK))).fill(tint(GREEN));
            offer(
                ui.add(play),
                "Play from the start: Enter. To play from the pointer, press H.",
                Command::PlayFromStart,
            );
            ui.separator();
            for (name, brush, about) in TOOLS {
                offer(
                    choice(ui, self.tool == brush.map_or(Tool::Select, Tool::Brush), name),
                    about,
                    Command::UseBrush(brush),
                );
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                offer(ui.button("Copy link"), "Share the level. The link holds all of it.", Command::CopyLink);
                offer(ui.button("Timeline"), "Rewind your last run.", Command::FoldTimeline);
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_has_its_own_name_and_picture_and_a_tooltip() {
        let level = LOADER.parse_text("template.big_ball = { kind = 'junk', radius = 2, colour = '#ff0000' }").unwrap();
        let items = PaletteItem::all(&level);
        let titles = std::collections::BTreeSet::from_iter(items.iter().map(PaletteItem::title));
        assert!(titles.len() == items.len() && titles.contains("Big ball"), "{titles:?}");
        let blank = thumbnail::of(
            LOADER.parse_text("backdrop = [{ colour = '#57496b' }]").unwrap().into(),
            Area::new(0.0, 0.0, 1.0, 1.0),
            PICTURE * 1.5,
            |_, _| {},
        );
        for item in items {
            let picture = picture(&item, &level, 1.0);
            assert!(picture.is_some() && picture != blank && item.entry.about.ends_with('.'), "{}", item.title());
        }
    }
}
