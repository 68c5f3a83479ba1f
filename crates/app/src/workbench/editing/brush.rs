//! The brushes, which paint ground, erase, and pour junk.

use std::collections::BTreeSet;

use egui::{Response, Ui};
use surefoot_draw::colour::*;
use surefoot_draw::{Area, Canvas, Viewport};
use surefoot_engine::parts::handles::SceneObject;
use surefoot_physics::{Point, Vector};

use super::Editor;
use crate::editor::{Pour, ground};
use crate::workbench::state::WorkbenchState;

/// The side of the grid's cells, in metres.
pub(super) const CELL: f32 = 1.0;
/// The metres between the places that are sampled along a stroke. Raising it lets the eraser miss small things.
const SAMPLE_SPACING: f32 = 0.2;
/// How much faster than real time a heap settles once the brush is lifted.
const SETTLING_SPEED: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brush {
    Ground,
    Eraser,
    Junk,
}

pub(super) enum BrushStroke {
    Cells {
        last: Point,
        cells: BTreeSet<[i32; 2]>,
        /// The objects that the eraser has touched, other than plain ground.
        erased: BTreeSet<SceneObject>,
    },
    Pour(Box<Pour>),
}

fn cell_at(place: Point) -> [i32; 2] {
    [place.x, place.y].map(|metres| (metres / CELL).floor() as i32)
}

fn area_of([column, row]: [i32; 2]) -> Area {
    Area::new(column as f32 * CELL, row as f32 * CELL, CELL, CELL)
}

impl Editor {
    pub(super) fn handle_brush(
        &mut self,
        brush: Brush,
        ui: &Ui,
        response: &Response,
        view: &Viewport,
        state: &mut WorkbenchState,
    ) {
        let (is_pressed, is_down, position, dt) = ui.input(|input| {
            (
                input.pointer.primary_pressed(),
                input.pointer.primary_down(),
                input.pointer.latest_pos(),
                input.unstable_dt.min(0.1),
            )
        });
        let to_world = |at: egui::Pos2| view.to_world(Point::new(at.x, at.y));
        if let Some(last) =
            response.interact_pointer_pos().filter(|_| is_pressed && self.stroke.is_none()).map(to_world)
        {
            self.stroke = match brush {
                Brush::Junk => Pour::new(&state.draft.scene).ok().map(|pour| BrushStroke::Pour(pour.into())),
                _ => Some(BrushStroke::Cells { last, cells: BTreeSet::new(), erased: BTreeSet::new() }),
            };
        }
        let (scene, place) = (state.draft.scene.clone(), position.map(to_world));
        let is_done = match &mut self.stroke {
            None => false,
            Some(BrushStroke::Pour(pour)) if is_down => pour.advance(dt, place),
            Some(BrushStroke::Pour(pour)) => pour.advance(dt * SETTLING_SPEED, None),
            Some(BrushStroke::Cells { last, cells, erased }) => {
                let (from, to) = (*last, place.unwrap_or(*last));
                let (steps, document) =
                    (((to - from).norm() / SAMPLE_SPACING).ceil().max(1.0), super::document(&mut self.parsed, &scene));
                for at in (0..=steps as u32).map(|step| from + (to - from) * step as f32 / steps) {
                    let touched = (brush == Brush::Eraser).then(|| SceneObject::at(&scene, at)).flatten();
                    let is_ground = |it: &SceneObject| {
                        it.table == "body"
                            && it.table(document).is_some_and(|table| ground::plain_ground(table).is_some())
                    };
                    match touched.filter(|it| !{ is_ground }(it)) {
                        Some(thing) => _ = erased.insert(thing),
                        None => _ = cells.insert(cell_at(at)),
                    }
                }
                *last = to;
                !is_down
            }
        };
        match self.stroke.take_if(|_| is_done) {
            Some(BrushStroke::Pour(pour)) if pour.is_empty() => {
                state.show_error("Hold the button down in the air, above some ground.")
            }
            Some(BrushStroke::Pour(pour)) => _ = state.edit(|document| pour.write(document)),
            Some(BrushStroke::Cells { cells, erased, .. }) => {
                let stroke = if brush == Brush::Eraser { ground::Stroke::Erase } else { ground::Stroke::Paint };
                state.edit(|document| {
                    super::delete_all(&erased, document);
                    ground::apply(document, &Vec::from_iter(cells.into_iter().map(area_of)), stroke);
                });
            }
            None => {}
        }
    }

    pub(super) fn draw_brush(
        &self,
        brush: Brush,
        canvas: &mut Canvas,
        view: &Viewport,
        scene: &surefoot_engine::scene::Scene,
    ) {
        let colour = if brush == Brush::Eraser { CORAL } else { MUSTARD };
        let corners = |cell| Vec::from_iter(area_of(cell).corners().into_iter().map(|corner| view.point(corner)));
        match &self.stroke {
            Some(BrushStroke::Pour(pour)) => pour.draw(canvas, view),
            Some(BrushStroke::Cells { cells, erased, .. }) => {
                cells.iter().for_each(|cell| canvas.fill_aliased(corners(*cell), colour.faded(0.55)));
                for shape in erased.iter().filter(|it| **it != SceneObject::START).filter_map(|it| it.shape(scene)) {
                    canvas.outline(view.points(&shape.pose(), &shape.outline), 3.0, colour);
                }
            }
            None => {}
        }
        match self.pointer {
            Some(at) if brush == Brush::Junk => canvas.outline(
                Area::around(view.point(at), Vector::repeat(1.6 * view.scale)).rounded(f32::MAX),
                2.0,
                colour,
            ),
            Some(at) => canvas.outline(corners(cell_at(at)), 2.0, colour),
            None => {}
        }
    }
}
