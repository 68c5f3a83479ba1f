//! Paints and erases ground, which is stored as few rectangles.

use surefoot_draw::Area;
use surefoot_engine::parts::body;
use surefoot_engine::world::{BodyKeys, ShapeKeys};
use surefoot_physics::Point;
use surefoot_schema::edit;
use toml_edit::{DocumentMut, Table, TableLike};

/// Metres within which two edges are one. It is the precision with which positions are written.
const TOLERANCE: f32 = 0.002;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stroke {
    Paint,
    Erase,
}

/// The rectangle of a body that is plain ground, and so can be cut and joined without losing a key.
pub(crate) fn plain_ground(table: &dyn TableLike) -> Option<Area> {
    let is_plain = |(key, value): (&str, &toml_edit::Item)| match key {
        "kind" => value.as_str() == Some("fixed"),
        _ => [BodyKeys::at.name, ShapeKeys::size.name].contains(&key),
    };
    let (at, size) = (edit::points_of(table, &BodyKeys::at).pop()?, edit::points_of(table, &ShapeKeys::size).pop()?);
    table.iter().all(is_plain).then(|| Area::around(at.into(), size))
}

fn gap(a: &Area, b: &Area) -> f32 {
    (a.min - b.max).sup(&(b.min - a.max)).max()
}

/// The sorted edges of `areas` along one axis.
fn edges<'a>(areas: impl Iterator<Item = &'a Area>, axis: usize) -> Vec<f32> {
    let mut edges = Vec::from_iter(areas.flat_map(|area| [area.min[axis], area.max[axis]]));
    edges.sort_by(f32::total_cmp);
    edges.dedup_by(|later, earlier| *later - *earlier < TOLERANCE);
    edges
}

/// Covers what is left after a stroke with rectangles. Each runs the full height of the ground, so that every top is a
/// real surface.
fn rectangles(ground: &[Area], cells: &[Area], stroke: Stroke) -> Vec<Area> {
    let [columns, rows] = [0, 1].map(|axis| edges(ground.iter().chain(cells), axis));
    let mut done: Vec<Area> = Vec::new();
    for column in columns.windows(2) {
        let middle = (column[0] + column[1]) / 2.0;
        let [ground, cells] =
            [ground, cells].map(|all| Vec::from_iter(all.iter().filter(|it| it.min.x < middle && middle < it.max.x)));
        let is_solid = |row: &&[f32]| {
            let covers =
                |areas: &[&Area]| areas.iter().any(|it| it.contains(Point::new(middle, (row[0] + row[1]) / 2.0)));
            if covers(&cells) { stroke == Stroke::Paint } else { covers(&ground) }
        };
        for run in Vec::from_iter(rows.windows(2).filter(is_solid)).chunk_by(|below, above| below[1] == above[0]) {
            let strip =
                Area { min: Point::new(column[0], run[0][0]), max: Point::new(column[1], run[run.len() - 1][1]) };
            match done.iter_mut().find(|it| (it.max.x, it.min.y, it.max.y) == (strip.min.x, strip.min.y, strip.max.y)) {
                Some(neighbour) => neighbour.max.x = strip.max.x,
                None => done.push(strip),
            }
        }
    }
    done
}

/// Adds `cells` to the scene's plain ground, or takes them from it.
pub(crate) fn apply(document: &mut DocumentMut, cells: &[Area], stroke: Stroke) {
    let reach = if stroke == Stroke::Paint { TOLERANCE } else { -TOLERANCE };
    let touched =
        |table: &dyn TableLike| plain_ground(table).filter(|it| cells.iter().any(|cell| gap(it, cell) < reach));
    let ground =
        Vec::from_iter(edit::tables(document, body::TABLE.table).into_iter().filter_map(|table| touched(table)));
    edit::remove(document, body::TABLE.table, |_, table| touched(table).is_some());
    for area in rectangles(&ground, cells, stroke) {
        let mut table = Table::new();
        edit::set(&mut table, BodyKeys::at.name, edit::pair(area.centre().coords));
        edit::set(&mut table, ShapeKeys::size.name, edit::pair(area.size()));
        edit::push(document, body::TABLE.table, table);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn ground_of(document: &mut DocumentMut) -> Vec<Area> {
        edit::tables(document, "body").into_iter().filter_map(|table| plain_ground(table)).collect()
    }

    #[test]
    fn any_strokes_leave_each_cell_covered_once_or_not_at_all() {
        let (mut random, mut document) = (rand_pcg::Pcg32::seed_from_u64(1), DocumentMut::new());
        let mut wanted = [[false; 8]; 8];
        for turn in 0..200 {
            let stroke = if turn % 3 == 2 { Stroke::Erase } else { Stroke::Paint };
            let cells = [(); 4].map(|()| [(); 2].map(|()| random.random_range(0..8_u8)));
            cells.iter().for_each(|[x, y]| wanted[usize::from(*x)][usize::from(*y)] = stroke == Stroke::Paint);
            apply(&mut document, &cells.map(|[x, y]| Area::new(x.into(), y.into(), 1.0, 1.0)), stroke);
            let ground = ground_of(&mut document);
            for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (x, y))) {
                let covers = ground.iter().filter(|it| it.contains(Point::new(x as f32 + 0.5, y as f32 + 0.5)));
                assert_eq!(covers.count(), usize::from(wanted[x][y]), "turn {turn}, at {x}, {y}");
            }
        }
    }

    #[test]
    fn a_floor_that_is_painted_longer_stays_one_body_and_a_named_one_is_left_alone() {
        let text = "body = [{ at = [1, 0.5], size = [2, 1] }, { name = 'a', at = [5, 0.5], size = [2, 1] }]";
        let mut document = edit::parse(text).unwrap();
        apply(&mut document, &[2.0, 3.0].map(|x| Area::new(x, 0.0, 1.0, 1.0)), Stroke::Paint);
        assert_eq!(ground_of(&mut document), [Area::new(0.0, 0.0, 4.0, 1.0)]);
        assert!(document.to_string().contains("{ name = 'a', at = [5, 0.5], size = [2, 1] }"));
    }
}
