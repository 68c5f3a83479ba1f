//! The Edit tab, and the handles in the viewport. Objects are edited at their starting positions.

mod brush;
mod draw;
mod inspector;
mod level;
mod list;
mod palette;
mod panel;
mod pointer;
mod scripts;
mod snap;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) use brush::Brush;
use brush::BrushStroke;
use inspector::Inspector;
use snap::Snap;
use surefoot_draw::Viewport;
use surefoot_engine::parts::handles::{Clipboard, EditorShape, PaletteItem, SceneObject, Vertex};
use surefoot_engine::scene::Scene;
use surefoot_physics::{Point, Vector};
use surefoot_schema::edit;
use toml_edit::DocumentMut;

use super::state::WorkbenchState;

/// The offset of the rotation handle and of the wiring plug from their object, in canvas units.
const HANDLE_OFFSET: f32 = 28.0;

#[derive(Clone, Copy)]
enum Handle {
    Whole,
    Corner(usize),
    Rotate,
    Vertex(Vertex),
    /// A vertex to insert before the one at this index.
    NewVertex(Vertex),
    /// The end of a wire, to be dragged to another object.
    Plug,
    /// A box that selects the objects inside it.
    SelectionBox,
}

/// What a press in the viewport does.
#[derive(Clone, Default, PartialEq)]
enum Tool {
    #[default]
    Select,
    Place(PaletteItem),
    Brush(Brush),
}

#[derive(Default)]
pub(super) struct Editor {
    selected: BTreeSet<SceneObject>,
    /// The selected vertex, which Delete removes.
    vertex: Option<Vertex>,
    tool: Tool,
    stroke: Option<BrushStroke>,
    palette: palette::Palette,
    list: list::List,
    /// A place that the camera should go to.
    focus: Option<Point>,
    /// The handle that is held, the world position where it was pressed, and where it has been dragged to.
    handle: Option<(Handle, Point, Option<Point>)>,
    /// The selected shapes as they will be when the drag ends.
    preview: Vec<(SceneObject, EditorShape)>,
    pointer: Option<Point>,
    clipboard: Clipboard,
    snap: Snap,
    inspector: Inspector,
    vars: scripts::VarsEditor,
    /// The cached TOML document, with the scene that it was parsed from.
    parsed: Option<(Arc<Scene>, DocumentMut)>,
}

fn document<'a>(parsed: &'a mut Option<(Arc<Scene>, DocumentMut)>, scene: &Arc<Scene>) -> &'a mut DocumentMut {
    parsed.take_if(|(known, _)| !Arc::ptr_eq(known, scene));
    &mut parsed.get_or_insert_with(|| (scene.clone(), edit::parse(&scene.source.text).unwrap_or_default())).1
}

/// Deletes each object but the player.
fn delete_all(objects: &BTreeSet<SceneObject>, document: &mut DocumentMut) {
    // Later tables go first, so that indices stay valid. Bodies go last, since they take other tables with them.
    let mut removals: Vec<_> = objects.iter().rev().filter(|thing| **thing != SceneObject::START).collect();
    removals.sort_by_key(|thing| thing.table == surefoot_engine::parts::body::TABLE.table);
    removals.iter().for_each(|thing| thing.delete(document));
}

impl Editor {
    pub fn is_dragging(&self) -> bool {
        self.handle.is_some() || self.stroke.is_some()
    }

    pub fn pointer(&self) -> Option<Point> {
        self.pointer
    }

    pub fn take_focus(&mut self) -> Option<Point> {
        self.focus.take()
    }

    pub fn use_brush(&mut self, brush: Option<Brush>) {
        self.deselect();
        self.tool = brush.map_or(Tool::Select, Tool::Brush);
    }

    /// Applies any text that is still being typed.
    pub fn commit_typing(&mut self, state: &mut WorkbenchState) {
        self.inspector.commit(state);
        self.vars.commit(state);
    }

    /// Drops the selection and any drag. Returns whether anything was selected.
    pub fn deselect(&mut self) -> bool {
        (self.handle, self.vertex, self.preview, self.stroke) = (None, None, Vec::new(), None);
        !std::mem::take(&mut self.selected).is_empty()
    }

    /// Drops the selection and the tool. Returns whether there was anything to drop.
    pub fn let_go(&mut self) -> bool {
        self.deselect() | (std::mem::take(&mut self.tool) != Tool::Select)
    }

    fn shapes(&self, scene: &Scene) -> Vec<(SceneObject, EditorShape)> {
        self.selected.iter().filter_map(|thing| Some((*thing, thing.shape(scene)?))).collect()
    }

    /// The selected object, if exactly one is selected.
    fn only(&self, scene: &Scene) -> Option<(SceneObject, EditorShape)> {
        self.shapes(scene).pop().filter(|_| self.selected.len() == 1)
    }

    /// Each handle of the single selected object, with its position on the canvas.
    fn handles(&mut self, scene: &Arc<Scene>, view: &Viewport) -> Vec<(Handle, Point)> {
        let Some((thing, shape)) = self.only(scene) else { return Vec::new() };
        let vertices = thing.vertices(document(&mut self.parsed, scene), &shape);
        let shape = self.preview.first().map_or(&shape, |(_, shape)| shape);
        let mut all: Vec<_> = vertices.iter().map(|vertex| (Handle::Vertex(*vertex), view.point(vertex.at))).collect();
        for list in vertices.chunk_by(|a, b| a.key.name == b.key.name).filter(|list| list[0].is_in_list()) {
            let is_polygon = list[0].key.file.link == Some(surefoot_schema::Link::LocalPoint);
            let before = [if is_polygon { list[list.len() - 1].at } else { shape.at }]
                .into_iter()
                .chain(list.iter().map(|it| it.at));
            let between = before.zip(list).map(|(from, to)| Vertex { at: nalgebra::center(&from, &to.at), ..*to });
            all.extend(between.map(|vertex| (Handle::NewVertex(vertex), view.point(vertex.at))));
        }
        // The resize handles move outward, since a polygon's own corners would be hidden under them.
        let margin = if vertices.iter().any(|it| it.key.file.link == Some(surefoot_schema::Link::LocalPoint)) {
            14.0
        } else {
            0.0
        };
        let corners = view.points(&shape.pose(), &shape.corners());
        let (middle, up) = (nalgebra::center(&corners[0], &corners[2]), shape.pose() * Vector::y());
        let above = nalgebra::center(&corners[2], &corners[3]) + Vector::new(up.x, -up.y) * HANDLE_OFFSET;
        let corners = corners
            .into_iter()
            .enumerate()
            .map(|(index, at)| (Handle::Corner(index), at + (at - middle).normalize() * margin));
        all.extend(corners.chain([(Handle::Rotate, above)]).filter(|_| shape.is_resizable));
        all.extend(
            shape
                .has_connector
                .then_some((Handle::Plug, view.point(shape.at) + Vector::new(HANDLE_OFFSET, -HANDLE_OFFSET))),
        );
        all
    }

    pub fn delete(&mut self, state: &mut WorkbenchState) {
        if let Some((vertex, (thing, shape))) = self.vertex.take().zip(self.only(&state.draft.scene)) {
            state.edit(|document| {
                thing.change_vertices(document, &shape, vertex.key, |all| {
                    _ = all.remove(vertex.index.min(all.len() - 1))
                })
            });
        } else if self.selected.iter().any(|thing| *thing != SceneObject::START) {
            state.edit(|document| delete_all(&self.selected, document));
            self.deselect();
        }
    }

    pub fn select_all(&mut self, scene: &Scene) {
        self.selected = SceneObject::all(scene).map(|(thing, _)| thing).collect();
    }

    pub fn copy(&mut self, scene: &Arc<Scene>) {
        if !self.selected.is_empty() {
            self.clipboard = Clipboard::copy(self.selected.iter().copied(), document(&mut self.parsed, scene), scene);
        }
    }

    /// Pastes at the pointer, or else a metre to the right.
    pub fn paste(&mut self, state: &mut WorkbenchState) {
        let Some(origin) = self.clipboard.origin() else { return };
        let (shift, mut pasted) = (self.pointer.map_or(Vector::x(), |at| self.snap.to_grid(at - origin)), Vec::new());
        if state.edit(|document| pasted = self.clipboard.clone().paste(document, shift)) {
            (self.selected, self.vertex) = (pasted.into_iter().collect(), None);
        }
    }
}
