//! The Edit tab, and the handles on the picture. Things are edited where they start.

use egui::{DragValue, Response, Ui};

use super::desk::Desk;
use super::inspector::Inspector;
use super::style::{self, choice, heading, help};
use crate::app::session::Session;
use crate::draw::colour::*;
use crate::draw::{Align, Area, Canvas, View};
use crate::parts::handles::{Shape, Template, Thing};
use crate::physics::{Point, Vector};
use crate::scene::{LAYOUT, Scene};
use crate::time::Tick;
use crate::workbench::draw_path;

/// Metres and degrees that a drag snaps to.
const GRID: f32 = 0.05;
const ANGLE_STEP: f32 = 5.0;

/// On the canvas: how near a handle must be pressed, and how far above a thing the one that turns it is.
const HANDLE_REACH: f32 = 9.0;
const TURNING_ARM: f32 = 28.0;

/// A press that moves less than this only selects.
const LEAST_DRAG: f32 = 3.0;

#[derive(Clone, Copy)]
enum Grip {
    Whole,
    Corner(usize),
    Turn,
}

#[derive(Default)]
pub(super) struct Editor {
    selected: Option<Thing>,
    /// What the next click adds.
    placing: Option<Template>,
    /// What is held, and where in the world it was taken hold of.
    grip: Option<(Grip, Point)>,
    /// The selection as it will be once it is let go.
    preview: Option<Shape>,
    pointer: Option<Point>,
    ignores_grid: bool,
    inspector: Inspector,
}

/// Each handle's place on the canvas.
fn handles(shape: &Shape, view: &View) -> Vec<(Grip, Point)> {
    let corners = view.points(&shape.pose(), &shape.corners());
    let up = shape.pose() * Vector::y();
    let turn = corners[2] + (corners[3] - corners[2]) / 2.0 + Vector::new(up.x, -up.y) * TURNING_ARM;
    let all = (0..4).map(Grip::Corner).zip(corners).chain([(Grip::Turn, turn)]);
    all.filter(|_| shape.is_pliable).collect()
}

impl Editor {
    pub fn is_dragging(&self) -> bool {
        self.grip.is_some()
    }

    /// Drops the selection and any drag. Returns whether there was anything to drop.
    pub fn let_go(&mut self) -> bool {
        (self.grip, self.preview) = (None, None);
        self.selected.take().is_some() | self.placing.take().is_some()
    }

    fn selection(&self, scene: &Scene) -> Option<(Thing, Shape)> {
        self.selected.and_then(|thing| Some((thing, thing.shape(scene)?)))
    }

    pub fn delete(&mut self, desk: &mut Desk) {
        if let Some(thing) = self.selected.filter(|thing| *thing != Thing::START) {
            desk.edit(|document| thing.delete(document));
            self.let_go();
        }
    }

    fn snap(&self, value: f32, step: f32) -> f32 {
        if self.ignores_grid { value } else { (value / step).round() * step }
    }

    fn snapped(&self, place: Point) -> Point {
        place.map(|value| self.snap(value, GRID))
    }

    /// Acts on the pointer over the picture. Returns whether its left button is in use.
    pub fn point(&mut self, ui: &Ui, response: &Response, view: &View, desk: &mut Desk) -> bool {
        if !desk.draft.scene.bases.is_empty() {
            return false;
        }
        let on_canvas = |position: egui::Pos2| Point::new(position.x, position.y);
        self.pointer = response.hover_pos().map(|position| view.place_at(on_canvas(position)));
        if let Some(press) =
            response.interact_pointer_pos().filter(|_| ui.input(|input| input.pointer.primary_pressed()))
        {
            self.press(on_canvas(press), view, desk);
        }
        let (position, is_down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        if let (Some((grip, from)), Some((_, old)), Some(to)) = (self.grip, self.selection(&desk.draft.scene), position)
        {
            let to = view.place_at(on_canvas(to));
            if self.preview.is_some() || (to - from).norm() * view.scale > LEAST_DRAG {
                self.preview = Some(self.dragged(&old, grip, from, to));
            }
        }
        let was_dragging = self.is_dragging();
        if !is_down {
            self.grip = None;
            self.commit(desk);
        }
        was_dragging
    }

    fn press(&mut self, point: Point, view: &View, desk: &mut Desk) {
        let (scene, place) = (desk.draft.scene.clone(), view.place_at(point));
        if let Some(template) = self.placing.take() {
            let (mut added, at) = (None, self.snapped(place));
            if desk.edit(|document| added = Some(template.add(document, at))) {
                (self.selected, self.grip) = (added, Some((Grip::Whole, place)));
            }
            return;
        }
        let offered = self.selection(&scene).map(|(_, shape)| handles(&shape, view)).unwrap_or_default();
        let handle = offered.into_iter().find(|(_, at)| (at - point).norm() < HANDLE_REACH);
        if handle.is_none() {
            self.selected = Thing::at(&scene, place);
        }
        self.grip = self.selected.map(|_| (handle.map_or(Grip::Whole, |(grip, _)| grip), place));
    }

    fn dragged(&self, old: &Shape, grip: Grip, from: Point, to: Point) -> Shape {
        match grip {
            // The move is snapped and not the place, so that a crate slid sideways stays on its floor.
            Grip::Whole => Shape { at: old.at + self.snapped((to - from).into()).coords, ..old.clone() },
            Grip::Corner(corner) => {
                let pull = self.snapped((old.pose().inverse() * (to - from)).into()).coords;
                old.stretched(corner, old.pose() * (old.corners()[corner] + pull))
            }
            Grip::Turn => {
                let bearing = |place: Point| (place.y - old.at.y).atan2(place.x - old.at.x).to_degrees();
                let angle = (old.angle + bearing(to) - bearing(from) + 180.0).rem_euclid(360.0) - 180.0;
                Shape { angle: self.snap(angle, ANGLE_STEP), ..old.clone() }
            }
        }
    }

    fn commit(&mut self, desk: &mut Desk) {
        if let (Some(new), Some((thing, old))) = (self.preview.take(), self.selection(&desk.draft.scene))
            && new != old
        {
            let scene = desk.draft.scene.clone();
            desk.edit(|document| thing.reshape(document, &scene, &new));
        }
    }

    pub fn panel(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if let Some(base) = desk.draft.scene.bases.last() {
            return help(ui, format!("This scene extends {}. Open that one to edit it.", base.location.label()));
        }
        help(ui, "Things are edited where they start. After each edit the same inputs are replayed.");
        for table in LAYOUT.tables.iter().map(|layout| layout.section.table) {
            let templates: Vec<_> = Template::all(&desk.draft.scene).filter(|it| it.table == table).collect();
            if templates.is_empty() {
                continue;
            }
            heading(ui, &format!("Add a {table}"));
            ui.horizontal_wrapped(|ui| {
                for template in templates {
                    let is_chosen =
                        self.placing.is_some_and(|chosen| (chosen.table, chosen.kind) == (table, template.kind));
                    if choice(ui, is_chosen, template.kind).clicked() {
                        self.placing = (!is_chosen).then_some(template);
                    }
                }
            });
        }
        help(
            ui,
            if self.placing.is_some() { "Now click in the picture." } else { "Choose one, then click in the picture." },
        );
        match self.selection(&desk.draft.scene) {
            Some((thing, shape)) => self.inspect(ui, thing, shape, desk),
            None => {
                heading(ui, "Nothing is selected");
                help(
                    ui,
                    "Click any part of the scene. A game's own floor, walls and falling junk are not the scene's to edit.",
                );
            }
        }
        ui.separator();
        ui.checkbox(&mut self.ignores_grid, "Drag freely, not by 5 cm and 5°");
        let keys =
            [("drag", "move"), ("squares", "resize"), ("circle", "turn"), ("Delete", "delete"), ("Esc", "let go")];
        style::key_hints(ui, keys.into_iter().chain([("right drag", "pan"), ("Ctrl Y", "redo")]));
    }

    fn inspect(&mut self, ui: &mut Ui, thing: Thing, shape: Shape, desk: &mut Desk) {
        heading(ui, &shape.name.clone().unwrap_or_else(|| format!("{} {}", thing.table, thing.index + 1)));
        let shown = self.preview.clone().unwrap_or(shape);
        let (mut at, mut size, mut angle) = (shown.at, shown.size(), shown.angle);
        let mut is_changed = false;
        let mut row = |ui: &mut Ui, name: &str, values: &mut [f32], unit: &str, speed: f32| {
            ui.horizontal(|ui| {
                ui.add_sized([44.0, 22.0], egui::Label::new(name));
                for value in values {
                    let field =
                        DragValue::new(value).suffix(unit).speed(speed).max_decimals(3).update_while_editing(false);
                    is_changed |= ui.add_sized([92.0, 22.0], field).changed();
                }
            });
        };
        row(ui, "at", at.coords.as_mut_slice(), " m", 0.02);
        if shown.is_pliable {
            row(ui, "size", size.as_mut_slice(), " m", 0.02);
            row(ui, "angle", std::slice::from_mut(&mut angle), "°", 0.5);
        }
        if thing != Thing::START && ui.button("Delete").clicked() {
            return self.delete(desk);
        }
        self.inspector.show(ui, thing, desk);
        if is_changed && at.iter().chain(&size).chain([&angle]).all(|value| value.is_finite()) {
            self.preview = Some(Shape { at, angle, ..shown.resized(size) });
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View, scene: &Scene, session: &Session) {
        draw_path(canvas, view, &session.timeline.samples, CREAM.faded(0.45));
        let outline = |shape: &Shape| view.points(&shape.pose(), &shape.outline);
        if session.sim.tick() > Tick(0) {
            let shapes = Thing::all(scene).map(|(_, shape)| shape);
            let seen = shapes.filter(|shape| view.sees(shape.at, shape.size().norm()));
            seen.for_each(|shape| canvas.outline(outline(&shape), 1.0, BODY_PINK.faded(0.6)));
        }
        match (self.pointer.filter(|_| !self.is_dragging()), self.placing) {
            (Some(pointer), Some(kind)) => {
                let area = Area::around(view.point(self.snapped(pointer)), Vector::from(kind.size) * view.scale);
                canvas.fill(area.corners(), MUSTARD.faded(0.3));
                canvas.outline(area.corners(), 2.0, MUSTARD);
            }
            (Some(pointer), None) => {
                let hovered = Thing::at(scene, pointer).and_then(|thing| thing.shape(scene));
                hovered.iter().for_each(|shape| canvas.outline(outline(shape), 2.0, CREAM));
            }
            _ => {}
        }
        let Some((_, shape)) = self.selection(scene) else { return };
        let shape = self.preview.as_ref().unwrap_or(&shape);
        canvas.outline(outline(shape), 2.5, MUSTARD);
        let handles = handles(shape, view);
        for (grip, at) in &handles {
            if matches!(grip, Grip::Turn) {
                canvas.line(vec![*at, handles[2].1 + (handles[3].1 - handles[2].1) / 2.0], 1.5, MUSTARD);
                canvas.disc(*at, 7.0, INK);
                canvas.disc(*at, 5.5, MUSTARD);
            } else {
                canvas.fill(Area::around(*at, Vector::repeat(12.0)).corners(), INK);
                canvas.fill(Area::around(*at, Vector::repeat(9.0)).corners(), MUSTARD);
            }
        }
        if let Some(((grip, _), pointer)) = self.grip.zip(self.pointer).filter(|_| self.preview.is_some()) {
            let words = match grip {
                Grip::Whole => format!("{:.2}, {:.2}", shape.at.x, shape.at.y),
                Grip::Corner(_) => format!("{:.2} × {:.2} m", shape.size().x, shape.size().y),
                Grip::Turn => format!("{:.0}°", shape.angle),
            };
            canvas.caption(words, view.point(pointer) + Vector::new(16.0, -16.0), 14.0, Align::Left, CREAM);
        }
    }
}
