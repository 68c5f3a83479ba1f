//! Snaps dragged objects to a grid, and to the edges of their neighbours.

use std::collections::BTreeSet;

use surefoot_engine::parts::handles::SceneObject;
use surefoot_engine::scene::Scene;
use surefoot_physics::{Point, Vector};

/// The grid choices: each a label and a spacing in metres.
const GRIDS: [(&str, f32); 4] = [("free", 0.0), ("5 cm", 0.05), ("25 cm", 0.25), ("1 m", 1.0)];
/// The step that rotation snaps to, in degrees.
const ANGLE_STEP: f32 = 5.0;
/// How near an edge must be to snap to it, in canvas units. Raising it makes small gaps hard to leave.
const SNAP_DISTANCE: f32 = 7.0;
/// How far beyond its ends an edge still attracts, in metres. Raising it snaps to unrelated bodies.
const NEIGHBOUR_MARGIN: f32 = 0.5;

pub(super) struct Snap {
    pub grid: f32,
    pub to_edges: bool,
}

impl Default for Snap {
    fn default() -> Self {
        Self { grid: GRIDS[1].1, to_edges: true }
    }
}

impl Snap {
    pub fn show(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            ui.label("Snap");
            GRIDS.into_iter().for_each(|(name, grid)| _ = ui.selectable_value(&mut self.grid, grid, name));
        });
        ui.checkbox(&mut self.to_edges, "Snap to the edges of other bodies");
    }

    fn round(&self, value: f32, step: f32) -> f32 {
        if self.grid == 0.0 { value } else { (value / step).round() * step }
    }

    pub fn to_grid(&self, vector: Vector) -> Vector {
        vector.map(|part| self.round(part, self.grid))
    }

    pub fn angle(&self, degrees: f32) -> f32 {
        self.round(degrees, ANGLE_STEP)
    }

    /// The height of the level top of a body that is within `reach` above or below `base`.
    pub fn floor_near(&self, base: Point, reach: f32, scene: &Scene) -> Option<f32> {
        let bodies = SceneObject::all(scene)
            .filter(|(thing, _)| self.to_edges && thing.table == surefoot_engine::parts::body::TABLE.table);
        let tops = bodies.filter_map(|(_, shape)| {
            let top = shape.bounds()[1].y;
            shape.contains(Point::new(base.x, top - 0.01)).then_some(top)
        });
        tops.filter(|top| (top - base.y).abs() <= reach).reduce(f32::max)
    }

    /// Snaps `shift` so that the box `bounds` ends flush with a body that is not `moving`, or else to the grid. The
    /// movement is rounded and not the position, so that a crate slid sideways stays on its floor.
    pub fn shift(
        &self,
        bounds: [Point; 2],
        shift: Vector,
        scene: &Scene,
        moving: &BTreeSet<SceneObject>,
        scale: f32,
    ) -> Vector {
        let is_edge = |thing: &SceneObject| {
            self.to_edges && thing.table == surefoot_engine::parts::body::TABLE.table && !moving.contains(thing)
        };
        let others: Vec<_> =
            SceneObject::all(scene).filter(|(thing, _)| is_edge(thing)).map(|(_, shape)| shape.bounds()).collect();
        let [low, high] = bounds.map(|corner| corner + shift);
        let along = |axis: usize| {
            let across = 1 - axis;
            let near = others.iter().filter(|[min, max]| {
                min[across] - NEIGHBOUR_MARGIN < high[across] && low[across] < max[across] + NEIGHBOUR_MARGIN
            });
            let gaps = near.flatten().flat_map(|edge| [edge[axis] - low[axis], edge[axis] - high[axis]]);
            let nearest =
                gaps.filter(|gap| gap.abs() * scale < SNAP_DISTANCE).min_by(|a, b| a.abs().total_cmp(&b.abs()));
            nearest.map_or(self.round(shift[axis], self.grid), |gap| shift[axis] + gap)
        };
        Vector::new(along(0), along(1))
    }
}
