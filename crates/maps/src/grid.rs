//! The tiles of a tile layer, by cell.

use std::collections::BTreeMap;

use crate::{MapPoint, MapVector, TileRef};

/// What made a grid's tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GridKind {
    Painted,
    /// The values of an LDtk IntGrid, which have no images.
    IntGrid,
    /// LDtk's auto-layer rules, which decorate another layer.
    AutoLayer,
}

/// Empty cells are not stored.
#[derive(Clone, Debug)]
pub struct TileGrid {
    pub cell: MapVector,
    pub kind: GridKind,
    /// The tiles of each row, sorted by column. A cell with stacked tiles appears once for each, bottom tile first.
    rows: BTreeMap<i32, Vec<(i32, TileRef)>>,
    /// For each tile in `rows`, its place in the order of drawing. It is empty if tiles are drawn row by row.
    ranks: BTreeMap<i32, Vec<u32>>,
}

impl TileGrid {
    /// A grid that is drawn row by row.
    pub(crate) fn new(cell: MapVector, kind: GridKind, cells: impl IntoIterator<Item = ([i32; 2], TileRef)>) -> Self {
        let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
        cells.into_iter().for_each(|([x, y], cell)| rows.entry(y).or_default().push((x, cell)));
        rows.values_mut().for_each(|row| row.sort_by_key(|(x, _)| *x));
        Self { cell, kind, rows, ranks: BTreeMap::new() }
    }

    /// A grid that is drawn in the order of `cells`.
    pub(crate) fn ordered(cell: MapVector, kind: GridKind, cells: Vec<([i32; 2], TileRef)>) -> Self {
        let mut by_column = Vec::from_iter(0..cells.len() as u32);
        by_column.sort_by_key(|&rank| cells[rank as usize].0);
        let mut ranks: BTreeMap<_, Vec<_>> = BTreeMap::new();
        by_column.into_iter().for_each(|rank| ranks.entry(cells[rank as usize].0[1]).or_default().push(rank));
        Self { ranks, ..Self::new(cell, kind, cells) }
    }

    /// The tiles from the cell `first` to the cell `last` inclusive, from back to front. `is_backward` says whether a
    /// grid with no order of its own is drawn from right to left, and whether from bottom to top.
    pub fn back_to_front(&self, first: [i32; 2], last: [i32; 2], is_backward: [bool; 2]) -> Vec<([i32; 2], TileRef)> {
        let mut tiles = Vec::new();
        for (y, row) in self.rows_within(first, last) {
            let skipped = self.rows[&y].partition_point(|(x, _)| *x < first[0]);
            let ranks = self.ranks.get(&y).map_or(&[][..], |ranks| &ranks[skipped..]);
            tiles.extend(row.iter().enumerate().map(|(index, &(x, tile))| (ranks.get(index), [x, y], tile)));
        }
        let signed = |along: i32, axis: usize| if is_backward[axis] { !along } else { along };
        tiles.sort_by_key(|&(rank, [x, y], _)| (rank, signed(y, 1), signed(x, 0)));
        tiles.into_iter().map(|(_, place, tile)| (place, tile)).collect()
    }

    /// Every tile with its column and row, from left to right and then from top to bottom.
    pub fn cells(&self) -> impl Iterator<Item = ([i32; 2], TileRef)> {
        self.rows_within([i32::MIN; 2], [i32::MAX; 2])
            .flat_map(|(y, row)| row.iter().map(move |&(x, cell)| ([x, y], cell)))
    }

    /// The tiles in the rectangle from the cell `first` to the cell `last` inclusive, row by row.
    pub fn rows_within(
        &self,
        first: [i32; 2],
        last: [i32; 2],
    ) -> impl DoubleEndedIterator<Item = (i32, &[(i32, TileRef)])> {
        self.rows.range(first[1]..=last[1].max(first[1])).map(move |(&y, row)| {
            let row = &row[row.partition_point(|(x, _)| *x < first[0])..];
            (y, &row[..row.partition_point(|(x, _)| *x <= last[0])])
        })
    }

    /// The tiles that are stacked in one cell.
    pub fn at(&self, coordinates: [i32; 2]) -> impl Iterator<Item = TileRef> {
        self.rows_within(coordinates, coordinates).flat_map(|(_, row)| row).map(|(_, cell)| *cell)
    }

    /// The column and row of the cell that contains a point of the layer.
    pub fn cell_at(&self, point: MapPoint) -> [i32; 2] {
        point.coords.component_div(&self.cell).map(|along| along.floor() as i32).into()
    }

    pub fn corner_of(&self, [x, y]: [i32; 2]) -> MapVector {
        MapVector::new(x.into(), y.into()).component_mul(&self.cell)
    }
}
