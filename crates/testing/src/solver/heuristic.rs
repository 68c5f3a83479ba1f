//! Estimates how far a state is from winning, with distance fields that Dijkstra's algorithm computes around fixed
//! ground. The estimate only guides the search, so it need not be exact.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use surefoot_engine::parts::switch::{SwitchKind, SwitchView};
use surefoot_engine::sim::Simulation;
use surefoot_engine::world::Body;
use surefoot_physics::{Point, Vector};

use super::plates::Plates;
use super::{feet, pause, player};

/// The smallest side of a grid cell, in metres. Lowering it resolves narrower passages, but costs memory and set-up
/// time.
const MIN_CELL_SIZE: f32 = 0.5;
/// The metres of margin that the grid adds around the level. It is also how far below the level a falling player counts
/// as lost. Raising it makes the grid larger, and lost rollouts longer.
const MARGIN: f32 = 8.0;
/// The approximate limit on the number of grid cells. A larger level gets coarser cells. Raising it costs memory and
/// set-up time.
const MAX_CELLS: f32 = 200_000.0;
/// The most pickups that get a distance field each. With more pickups, straight-line distances are used. Raising it
/// costs one more grid for each pickup.
const MAX_PICKUP_FIELDS: usize = 32;
/// The cost of a metre upward, where a metre sideways costs 1. Raising it steers the search away from climbs.
const UPWARD_COST: f32 = 2.0;
/// The cost of a metre through fixed ground. It is finite because the ground may open later. Lowering it draws the
/// search toward walls.
const SOLID_COST: f32 = 12.0;
/// The metres that each remaining pickup or lock adds to the estimate. Lowering it can make a state that has just taken a
/// pickup look worse than one that has not.
const PICKUP_COST: f32 = 40.0;

struct Grid {
    low: Point,
    cell: f32,
    size: [usize; 2],
}

impl Grid {
    fn coordinates(&self, at: Point) -> [usize; 2] {
        [0, 1].map(|axis| (((at[axis] - self.low[axis]) / self.cell) as usize).min(self.size[axis] - 1))
    }

    fn index(&self, at: Point) -> usize {
        let [x, y] = self.coordinates(at);
        y * self.size[0] + x
    }

    async fn solid(&self, sim: &Simulation) -> Vec<bool> {
        let mut solid = vec![false; self.size[0] * self.size[1]];
        for body in sim.stage.world.bodies().filter(|body| body.is_fixed() && !body.def.material.one_way) {
            for shape in body.subshapes() {
                let [[left, bottom], [right, top]] =
                    bounding_box(shape.points().iter().copied()).map(|corner| self.coordinates(corner));
                for (x, y) in (bottom..=top).flat_map(|y| (left..=right).map(move |x| (x, y))) {
                    let middle = self.low + Vector::new(x as f32 + 0.5, y as f32 + 0.5) * self.cell;
                    solid[y * self.size[0] + x] |= shape.distance_outside(middle) < self.cell / 2.0 - 0.01;
                }
                pause().await;
            }
        }
        solid
    }

    /// Computes the cost from each cell to the nearest of `targets`.
    async fn field(&self, solid: &[bool], targets: impl Iterator<Item = Point>) -> Vec<f32> {
        let ([width, height], mut costs) = (self.size, vec![f32::MAX; solid.len()]);
        let mut offered = costs.clone();
        // The bit patterns of non-negative floats sort in the same order as their values.
        let mut open: BinaryHeap<_> = targets.map(|at| Reverse((0u32, self.index(at)))).collect();
        while let Some(Reverse((cost, cell))) = open.pop() {
            if costs[cell] != f32::MAX {
                continue;
            }
            let (cost, x, y) = (f32::from_bits(cost), cell % width, cell / width);
            costs[cell] = cost;
            let sources = [
                (x > 0, -1, 1.0),
                (x + 1 < width, 1, 1.0),
                (y > 0, -(width as isize), UPWARD_COST),
                (y + 1 < height, width as isize, 0.5),
            ];
            for (from, rate) in
                sources.into_iter().filter(|it| it.0).map(|(_, step, rate)| (cell.wrapping_add_signed(step), rate))
            {
                let cost = cost + self.cell * if solid[from] { SOLID_COST } else { rate };
                if cost < offered[from] {
                    offered[from] = cost;
                    open.push(Reverse((cost.to_bits(), from)));
                }
            }
            if cell % 256 == 0 {
                pause().await;
            }
        }
        costs
    }
}

pub(super) fn bounding_box(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.map(|at| [at; 2]).reduce(|a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])]).unwrap_or_default()
}

/// The estimate within one room.
pub(super) struct Heuristic {
    grid: Grid,
    to_goal: Vec<f32>,
    /// A distance field for each pickup, keyed by its zone index. It is `None` unless all pickups are required.
    to_pickups: Option<BTreeMap<usize, Vec<f32>>>,
    pub plates: Plates,
    /// Whether the goal starts locked.
    pub has_locks: bool,
    /// A distance field for each key and lever that locks the goal, by its index among the switches.
    to_locks: BTreeMap<usize, Vec<f32>>,
    /// A height below everything that could stop a fall or end the level.
    bottom: f32,
}

impl Heuristic {
    /// `targets` are the places at which the player should win the room, or leave it.
    pub async fn new(sim: &Simulation, all_pickups: bool, targets: &[Point]) -> Self {
        let zones = &sim.stage.parts.zones;
        let pickups: Vec<_> = zones.pickups_left(&sim.progress).filter(|_| all_pickups).collect();
        let unmet = zones.goal_locks(&sim.stage.signals);
        let is_lock = |it: &SwitchView| {
            !matches!(it.kind, SwitchKind::Plate | SwitchKind::Signal) && unmet.contains(&(it.index, true))
        };
        let locks = Vec::from_iter(sim.stage.parts.switches.all().filter(is_lock).take(MAX_PICKUP_FIELDS));
        let landmarks = || {
            targets
                .iter()
                .copied()
                .chain(pickups.iter().map(|(_, at)| *at))
                .chain(locks.iter().map(|it| it.at))
                .chain([feet(sim)])
        };
        let [low, high] =
            bounding_box(landmarks().chain(sim.stage.world.bodies().flat_map(|body: Body| body.bounds())));
        let shapes =
            surefoot_engine::parts::handles::SceneObject::all(&sim.scene).map(|(_, shape)| shape.bounds()[0].y);
        let bottom = shapes.fold(low.y, f32::min) - player(sim).tuning().size.y - MARGIN;
        // The grid is clipped, so that a floor that runs for kilometres does not make it coarse where the play is.
        let [near, far] = bounding_box(landmarks());
        let clip_margin = Vector::repeat(10.0 * MARGIN);
        let [low, high] = [
            low.sup(&(near - clip_margin)) - Vector::repeat(MARGIN),
            high.inf(&(far + clip_margin)) + Vector::repeat(MARGIN),
        ];
        let cell = ((high - low).product() / MAX_CELLS).sqrt().max(MIN_CELL_SIZE);
        let grid = Grid { low, cell, size: [0, 1].map(|axis| ((high - low)[axis] / cell) as usize + 1) };
        let (solid, mut to_pickups) = (grid.solid(sim).await, BTreeMap::new());
        for &(index, at) in pickups.iter().filter(|_| pickups.len() <= MAX_PICKUP_FIELDS) {
            to_pickups.insert(index, grid.field(&solid, [at].into_iter()).await);
        }
        let mut to_locks = BTreeMap::new();
        for lock in &locks {
            to_locks
                .insert(lock.index, grid.field(&solid, [lock.at + Vector::y() * lock.size.y / 2.0].into_iter()).await);
        }
        Self {
            has_locks: !unmet.is_empty(),
            to_locks,
            plates: Plates::new(sim),
            to_goal: match targets {
                [] => vec![0.0; solid.len()],
                _ => grid.field(&solid, targets.iter().copied()).await,
            },
            to_pickups: all_pickups.then_some(to_pickups),
            grid,
            bottom,
        }
    }

    /// Whether the player has fallen out of the level. A lift or a falling floor can take its rider lower than anything
    /// starts, so the player must also be below those.
    pub fn is_lost(&self, sim: &Simulation) -> bool {
        let is_falling = player(sim).velocity().y < 0.0 && !player(sim).is_grounded() && !player(sim).is_climbing();
        is_falling
            && feet(sim).y < self.bottom
            && sim.stage.world.moving_bodies().all(|body| body.is_loose() || body.at().y > feet(sim).y)
    }

    /// The estimated metres left to a win, if the player's feet were moved by `shift`.
    pub fn distance(&self, sim: &Simulation, shift: Vector) -> f32 {
        let at = feet(sim) + shift + Vector::y() * player(sim).tuning().size.y / 2.0;
        let cell = self.grid.index(at);
        let left = self.to_pickups.iter().flat_map(|fields| {
            let left = sim.stage.parts.zones.pickups_left(&sim.progress);
            left.map(move |(index, to)| fields.get(&index).map_or((to - at).norm(), |field| field[cell]))
        });
        let locks =
            self.to_locks.iter().filter(|(index, _)| !sim.stage.signals.is_on(**index)).map(|(_, field)| field[cell]);
        let (pushing, errand) = self.plates.work_left(sim);
        let (count, nearest) = left
            .chain(locks)
            .chain(errand)
            .fold((0.0, f32::MAX), |(count, nearest), distance| (count + 1.0, distance.min(nearest)));
        pushing + if count == 0.0 { self.to_goal[cell] } else { nearest + count * PICKUP_COST }
    }
}
