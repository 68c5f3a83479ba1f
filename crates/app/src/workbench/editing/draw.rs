//! Draws the selection, its handles and the wires.

use std::sync::Arc;

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Viewport};
use surefoot_engine::parts::handles::{EditorShape, PaletteItem, SceneObject};
use surefoot_engine::scene::Scene;
use surefoot_physics::{Point, Vector};
use surefoot_time::Tick;

use super::brush::CELL;
use super::{Editor, Handle, Tool};
use crate::editor::draw_path;
use crate::session::Session;

fn diamond(at: Point, radius: f32) -> Vec<Point> {
    [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]].map(|corner| at + Vector::from(corner) * radius).into()
}

/// The grid is left out when its cells are smaller than this, in canvas units.
const MIN_CELL_SIZE: f32 = 10.0;

fn draw_grid(canvas: &mut Canvas, view: &Viewport, colour: Colour) {
    let seen = view.world();
    for axis in (0..2).filter(|_| CELL * view.scale >= MIN_CELL_SIZE) {
        for line in (seen.min[axis] / CELL).ceil() as i32..=(seen.max[axis] / CELL).floor() as i32 {
            let ends = [seen.min, seen.max].map(|mut end| {
                end[axis] = line as f32 * CELL;
                view.point(end)
            });
            canvas.line(ends.into(), 1.0, colour);
        }
    }
}

/// Shades what lies below the camera's bounds, where a falling player dies.
fn draw_bottom(canvas: &mut Canvas, view: &Viewport, bounds: Area) {
    let top = view.point(bounds.min).y;
    if (0.0..canvas.size.y).contains(&top) {
        canvas.fill_aliased(Area::new(0.0, top, canvas.size.x, canvas.size.y - top).corners(), INK.faded(0.6));
        canvas.caption(
            "the bottom of the level",
            Point::new(canvas.size.x / 2.0, top + 12.0),
            13.0,
            Align::Centre,
            STEEL,
        );
    }
}

impl Editor {
    pub fn draw(&mut self, canvas: &mut Canvas, view: &Viewport, scene: &Arc<Scene>, session: &Session) {
        draw_grid(canvas, view, CREAM.faded(if matches!(self.tool, Tool::Brush(_)) { 0.3 } else { 0.14 }));
        scene.art.bounds.into_iter().for_each(|bounds| draw_bottom(canvas, view, bounds));
        draw_path(canvas, view, &session.timeline.samples, CREAM.faded(0.45));
        let outline = |shape: &EditorShape| view.points(&shape.pose(), &shape.outline);
        if session.sim.tick() > Tick(0) {
            let shapes = SceneObject::all(scene).map(|(_, shape)| shape);
            let seen = shapes.filter(|shape| view.sees(shape.at, shape.size().norm()));
            seen.for_each(|shape| canvas.outline(outline(&shape), 1.0, BODY_PINK.faded(0.6)));
        }
        let is_aiming = matches!(self.handle, None | Some((Handle::Plug, ..)));
        match (self.pointer.filter(|_| is_aiming), &self.tool) {
            (_, Tool::Brush(brush)) => self.draw_brush(*brush, canvas, view, scene),
            (Some(pointer), Tool::Place(PaletteItem { entry, .. })) => {
                let (at, size) = (self.place_for(*entry, pointer, scene, view.scale), Vector::from(entry.size));
                // A character and a switch are placed by the middle of their base.
                let is_standing = ["player", "creature", "switch"].contains(&entry.table);
                let area = Area::around(
                    view.point(at + Vector::y() * f32::from(is_standing) * size.y / 2.0),
                    size * view.scale,
                );
                canvas.fill(area.corners(), MUSTARD.faded(0.3));
                canvas.outline(area.corners(), 2.0, MUSTARD);
            }
            (Some(pointer), Tool::Select) => {
                let hovered = SceneObject::at(scene, pointer).and_then(|thing| thing.shape(scene));
                hovered.iter().for_each(|shape| canvas.outline(outline(shape), 2.0, CREAM));
            }
            _ => {}
        }
        let shapes = if self.preview.is_empty() { self.shapes(scene) } else { self.preview.clone() };
        shapes.iter().for_each(|(_, shape)| canvas.outline(outline(shape), 2.5, MUSTARD));
        let own = shapes.first().map(|(_, shape)| shape);
        for (handle, at) in self.handles(scene, view) {
            match handle {
                Handle::Vertex(vertex) => {
                    let is_picked =
                        self.vertex.is_some_and(|it| (it.key.name, it.index) == (vertex.key.name, vertex.index));
                    canvas.fill(diamond(at, 10.0), INK);
                    canvas.fill(diamond(at, 7.5), if is_picked { CORAL } else { SKY });
                }
                Handle::NewVertex(_) => canvas.outline(diamond(at, 5.5), 1.5, SKY),
                Handle::Rotate => [(7.0, INK), (5.5, MUSTARD)]
                    .into_iter()
                    .for_each(|(radius, colour)| canvas.disc(at, radius, colour)),
                Handle::Plug => {
                    own.into_iter().for_each(|own| canvas.line(vec![view.point(own.at), at], 1.5, GREEN));
                    [(9.0, INK), (7.0, GREEN), (3.0, INK)]
                        .into_iter()
                        .for_each(|(radius, colour)| canvas.disc(at, radius, colour));
                }
                _ => [(12.0, INK), (9.0, MUSTARD)]
                    .into_iter()
                    .for_each(|(side, colour)| canvas.fill(Area::around(at, Vector::repeat(side)).corners(), colour)),
            }
        }
        let Some((handle, from, Some(to))) = self.handle else { return };
        let [from, end] = [from, to].map(|place| view.point(place));
        let text = match (handle, own) {
            (Handle::SelectionBox, _) => {
                return canvas.outline(Area { min: from.inf(&end), max: from.sup(&end) }.corners(), 1.5, MUSTARD);
            }
            (Handle::Plug, _) => return canvas.line(vec![from, end], 3.0, GREEN),
            (Handle::Whole, Some(own)) => format!("{:.2}, {:.2}", own.at.x, own.at.y),
            (Handle::Corner(_), Some(own)) => format!("{:.2} × {:.2} m", own.size().x, own.size().y),
            (Handle::Rotate, Some(own)) => format!("{:.0}°", own.angle),
            _ => {
                canvas.fill(diamond(end, 8.0), MUSTARD);
                format!("{:.2}, {:.2}", to.x, to.y)
            }
        };
        canvas.caption(text, end + Vector::new(16.0, -16.0), 14.0, Align::Left, CREAM);
    }
}
