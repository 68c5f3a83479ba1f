//! Draws what a search has found.

use surefoot_draw::colour::*;
use surefoot_draw::{Align, Area, Canvas, Colour, Viewport};
use surefoot_engine::sim::Simulation;
use surefoot_physics::{Point, Vector};

use super::coverage::{CELL_SIZE, VisitedCells};
use super::{SearchResult, Trajectory};

const REACHED: Colour = TEAL;

/// Shades the visited cells, with one strip for each unbroken row of them.
pub fn draw_coverage(canvas: &mut Canvas, view: &Viewport, visited: &VisitedCells) {
    let seen = view.world();
    let [bottom, top] = [seen.min.y, seen.max.y].map(|y| (y / CELL_SIZE).floor() as i32);
    let rows: Vec<_> = visited.range([bottom, i32::MIN]..=[top, i32::MAX]).collect();
    for strip in rows.chunk_by(|a, b| a[0] == b[0] && a[1] + 1 == b[1]) {
        let area = Area::new(
            strip[0][1] as f32 * CELL_SIZE,
            strip[0][0] as f32 * CELL_SIZE,
            strip.len() as f32 * CELL_SIZE,
            CELL_SIZE,
        );
        canvas.fill_aliased(area.corners().into_iter().map(|corner| view.point(corner)).collect(), REACHED.faded(0.33));
    }
}

/// Draws the path of the centre of the player's body, which is also the point that coverage tracks.
pub fn draw_trajectory(canvas: &mut Canvas, view: &Viewport, trajectory: &Trajectory, height: f32, colour: Colour) {
    for samples in trajectory.samples.split(|sample| !sample.is_in_first_room).filter(|it| it.len() > 1) {
        let line = Vec::from_iter(samples.iter().map(|sample| view.point(sample.at + Vector::y() * height / 2.0)));
        [(5.0, INK), (2.5, colour)].into_iter().for_each(|(width, colour)| canvas.line(line.clone(), width, colour));
    }
}

fn mark(canvas: &mut Canvas, at: Point, text: &str) {
    for (width, colour) in [(6.0, INK), (3.0, CORAL)] {
        [-9.0, 9.0].into_iter().for_each(|side| {
            canvas.line(vec![at + Vector::new(-9.0, side), at + Vector::new(9.0, -side)], width, colour)
        });
    }
    canvas.caption(text, at - Vector::y() * 22.0, 14.0, Align::Centre, CREAM);
}

/// Marks the pickups that were never reached, the traps, and the nearest miss.
pub fn draw_marks(canvas: &mut Canvas, view: &Viewport, start: &Simulation, result: &SearchResult) {
    for at in result.missed_pickups(start) {
        mark(canvas, view.point(at), "not reached");
    }
    for (trap, number) in result.traps.iter().zip(1..) {
        trap.at.into_iter().for_each(|at| mark(canvas, view.point(at), &format!("trap {number}")));
    }
    if let Some(at) = result.coverage.nearest().filter(|_| !result.is_solved()) {
        mark(canvas, view.point(at + Vector::y() * super::player(start).tuning().size.y / 2.0), "nearest");
    }
}

/// Draws the coverage, the trajectory and the marks, with a title and a legend along the bottom.
pub fn draw_map(
    canvas: &mut Canvas,
    view: &Viewport,
    start: &Simulation,
    result: &SearchResult,
    trajectory: &Trajectory,
    title: &str,
) {
    let colour = if result.is_solved() { MUSTARD } else { CORAL };
    draw_coverage(canvas, view, &result.coverage.visited);
    draw_trajectory(canvas, view, trajectory, super::player(start).tuning().size.y, colour);
    draw_marks(canvas, view, start, result);
    let (bar, y) = (Area::new(0.0, canvas.size.y - 40.0, canvas.size.x, 40.0), canvas.size.y - 20.0);
    canvas.fill_aliased(bar.corners(), INK);
    canvas.text(title, Point::new(16.0, y), 17.0, Align::Left, CREAM);
    let right = |by: f32| Point::new(bar.max.x - by, y);
    canvas.fill_aliased(Area::around(right(330.0), Vector::new(24.0, 14.0)).corners(), REACHED.faded(0.6));
    canvas.text("reached", right(310.0), 15.0, Align::Left, CREAM);
    canvas.line(vec![right(200.0), right(176.0)], 3.0, colour);
    canvas.text(
        if result.is_solved() { "the route" } else { "the nearest try" },
        right(166.0),
        15.0,
        Align::Left,
        CREAM,
    );
}

/// The minimum and maximum corners of a box around the start, the visited cells, the goals and the missed pickups.
pub fn bounds(start: &Simulation, result: &SearchResult) -> [Point; 2] {
    let visited = result.coverage.visited.iter().map(|[y, x]| Point::new(*x as f32, *y as f32) * CELL_SIZE);
    let wanted = start.stage.parts.zones.goals().chain(result.missed_pickups(start)).chain([super::feet(start)]);
    let [low, high] = super::heuristic::bounding_box(visited.chain(wanted));
    [low - Vector::new(1.0, 3.0), high + Vector::repeat(1.0)]
}
