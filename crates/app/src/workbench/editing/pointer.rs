//! Handles presses, drags and releases of the pointer in the viewport.

use egui::{Response, Ui};
use surefoot_draw::Viewport;
use surefoot_engine::parts::handles::{EditorShape, Group, PaletteEntry, SceneObject};
use surefoot_engine::scene::Scene;
use surefoot_physics::{Point, Vector};

use super::{Editor, Handle, Tool};
use crate::workbench::state::WorkbenchState;

/// How near a handle a press must be, in canvas units. Raising it makes neighbouring handles steal presses.
const HANDLE_RADIUS: f32 = 9.0;
/// How far a press must move to become a drag, in canvas units. Lowering it turns clicks into accidental moves.
const DRAG_THRESHOLD: f32 = 3.0;

/// A thing that is placed this many metres or less from a floor is stood on it. Raising it makes low hovering things
/// hard to place.
const FLOOR_REACH: f32 = 0.6;

impl Editor {
    /// Handles the pointer over the viewport. Returns whether the editor is using its left button.
    pub fn handle_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        view: &Viewport,
        state: &mut WorkbenchState,
    ) -> bool {
        if !state.draft.scene.bases.is_empty() {
            return false;
        }
        let on_canvas = |position: egui::Pos2| Point::new(position.x, position.y);
        self.pointer = response.hover_pos().map(|position| view.to_world(on_canvas(position)));
        if self.palette.is_dragged_from {
            let (position, is_down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
            let inside = position.filter(|at| response.rect.contains(*at)).map(on_canvas);
            (self.pointer, self.palette.is_dragged_from) = (inside.map(|at| view.to_world(at)), is_down);
            if let Some(at) = inside.filter(|_| !is_down) {
                self.press(at, false, view, state);
                self.handle = None;
            }
            return true;
        }
        if let Tool::Brush(brush) = self.tool {
            self.handle_brush(brush, ui, response, view, state);
            return true;
        }
        if let Some(press) =
            response.interact_pointer_pos().filter(|_| ui.input(|input| input.pointer.primary_pressed()))
        {
            self.press(on_canvas(press), ui.input(|input| input.modifiers.shift), view, state);
        }
        let (position, is_down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        if let (Some((handle, from, last)), Some(to)) = (self.handle, position.map(|to| view.to_world(on_canvas(to))))
            && (last.is_some() || (to - from).norm() * view.scale > DRAG_THRESHOLD)
        {
            let to = self.drag(handle, from, to, &state.draft.scene, view.scale);
            self.handle = Some((handle, from, Some(to)));
        }
        let was_dragging = self.is_dragging();
        if !is_down {
            self.release(state);
        }
        was_dragging
    }

    /// Where `entry` goes for a click at `place`.
    pub(super) fn place_for(&self, entry: PaletteEntry, place: Point, scene: &Scene, scale: f32) -> Point {
        let is_body = entry.table == surefoot_engine::parts::body::TABLE.table;
        let half = if is_body || entry.table == surefoot_engine::parts::zone::TABLE.table {
            Vector::from(entry.size) / 2.0
        } else {
            Vector::zeros()
        };
        let at = Point::from(self.snap.shift(
            [-half, half].map(Point::from),
            place.coords,
            scene,
            &Default::default(),
            scale,
        ));
        let floats =
            [Group::Ground, Group::Joints].contains(&entry.group) || entry.kind == "pickup" || entry.table == "sign";
        let floor = self.snap.floor_near(at - Vector::y() * half.y, FLOOR_REACH, scene).filter(|_| !floats);
        Point::new(at.x, floor.map_or(at.y, |floor| floor + half.y))
    }

    fn press(&mut self, point: Point, adds: bool, view: &Viewport, state: &mut WorkbenchState) {
        let (scene, place) = (state.draft.scene.clone(), view.to_world(point));
        self.vertex = None;
        if let Tool::Place(entry) = self.tool.clone() {
            let (mut added, at) = (None, self.place_for(entry.entry, place, &scene, view.scale));
            if entry.add(&mut super::document(&mut self.parsed, &scene).clone(), &scene, at).is_none() {
                state.show_error("A joint must be attached to junk. Click on a junk body.");
            } else if state.edit(|document| added = entry.add(document, &scene, at)) {
                (self.selected, self.handle) = (added.into_iter().collect(), Some((Handle::Whole, place, None)));
                if !adds || self.selected.contains(&SceneObject::START) {
                    self.tool = Tool::Select;
                }
            }
            return;
        }
        let hit = self.handles(&scene, view).into_iter().find(|(_, at)| (at - point).norm() < HANDLE_RADIUS);
        let handle = match (hit, SceneObject::at(&scene, place)) {
            (Some((handle, _)), _) => Some(handle),
            (None, _) if adds => Some(Handle::SelectionBox),
            (None, Some(thing)) if self.selected.contains(&thing) => Some(Handle::Whole),
            (None, thing) => {
                self.selected = thing.into_iter().collect();
                thing.map(|_| Handle::Whole)
            }
        };
        self.handle = handle.map(|handle| (handle, place, None));
    }

    /// Updates the preview of a drag, and returns the handle's new position.
    fn drag(&mut self, handle: Handle, from: Point, to: Point, scene: &Scene, scale: f32) -> Point {
        let shapes = self.shapes(scene);
        let reshaped = |change: &dyn Fn(&EditorShape) -> EditorShape| {
            shapes.iter().map(|(thing, old)| (*thing, change(old))).collect()
        };
        self.preview = match handle {
            Handle::Whole => {
                let bounds =
                    shapes.iter().map(|(_, shape)| shape.bounds()).reduce(|a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])]);
                let shift = self.snap.shift(bounds.unwrap_or_default(), to - from, scene, &self.selected, scale);
                reshaped(&|old| EditorShape { at: old.at + shift, ..old.clone() })
            }
            Handle::Corner(corner) => reshaped(&|old| {
                let at = old.pose() * old.corners()[corner];
                old.stretched(corner, at + self.snap.shift([at; 2], to - from, scene, &self.selected, scale))
            }),
            Handle::Rotate => reshaped(&|old| {
                let bearing = |place: Point| (place.y - old.at.y).atan2(place.x - old.at.x).to_degrees();
                let angle = (old.angle + bearing(to) - bearing(from) + 180.0).rem_euclid(360.0) - 180.0;
                EditorShape { angle: self.snap.angle(angle), ..old.clone() }
            }),
            Handle::Vertex(vertex) | Handle::NewVertex(vertex) => {
                return vertex.at + self.snap.shift([vertex.at; 2], to - from, scene, &self.selected, scale);
            }
            Handle::Plug | Handle::SelectionBox => Vec::new(),
        };
        to
    }

    fn release(&mut self, state: &mut WorkbenchState) {
        let scene = state.draft.scene.clone();
        match (self.handle.take(), self.only(&scene)) {
            (Some((Handle::SelectionBox, at, None)), _) => {
                let picked = SceneObject::at(&scene, at).filter(|thing| !self.selected.remove(thing));
                self.selected.extend(picked);
            }
            (Some((Handle::SelectionBox, from, Some(to))), _) => {
                let is_caught =
                    |shape: &EditorShape| shape.bounds().iter().all(|at| from.inf(&to) <= *at && *at <= from.sup(&to));
                self.selected
                    .extend(SceneObject::all(&scene).filter(|(_, shape)| is_caught(shape)).map(|(thing, _)| thing));
            }
            (Some((Handle::Vertex(vertex), _, None)), _) => self.vertex = Some(vertex).filter(|it| it.is_in_list()),
            (Some((Handle::Vertex(vertex), _, Some(to))), Some((thing, shape))) => {
                state
                    .edit(|document| thing.change_vertices(document, &shape, vertex.key, |all| all[vertex.index] = to));
            }
            (Some((Handle::NewVertex(vertex), _, Some(to))), Some((thing, shape))) => {
                state.edit(|document| {
                    thing.change_vertices(document, &shape, vertex.key, |all| all.insert(vertex.index, to))
                });
            }
            (Some((Handle::Plug, _, Some(to))), Some((thing, _))) => {
                let document = super::document(&mut self.parsed, &scene);
                let mut hits: Vec<_> =
                    SceneObject::all(&scene).filter(|(other, shape)| *other != thing && shape.contains(to)).collect();
                hits.sort_by(|a, b| a.1.size().product().total_cmp(&b.1.size().product()));
                match hits.into_iter().find(|(other, _)| thing.connect(&mut document.clone(), &scene, *other)) {
                    Some((other, _)) => _ = state.edit(|document| _ = thing.connect(document, &scene, other)),
                    None => state.show_error("There is nothing there that this can be joined to."),
                }
            }
            _ => {}
        }
        let mut changed = std::mem::take(&mut self.preview);
        changed.retain(|(thing, new)| thing.shape(&scene).is_some_and(|old| old != *new));
        if !changed.is_empty() {
            state.edit(|document| SceneObject::reshape_all(&changed, document, &scene));
        }
    }
}
