//! Where a tile is drawn, at what size, and how it is flipped.

use surefoot_draw::{Area, Bitmap};

use super::{MapPoint, MapVector, Object, TileMap, TileRef};

/// The rectangle that one use of a tile covers, and its flips.
#[derive(Clone, Copy, Debug)]
pub struct TilePlacement {
    /// The size of the tile's own image, which is the space of its collision shapes.
    pub source_size: MapVector,
    pub corner: MapPoint,
    pub size: MapVector,
    flips: [bool; 3],
}

impl TilePlacement {
    /// Transforms a point of the tile's image, given in fractions of the image's size.
    pub fn transform(&self, uv: MapVector) -> MapPoint {
        let [diagonal, horizontal, vertical] = self.flips;
        let uv = if diagonal { uv.yx() } else { uv };
        let mirror = |uv: f64, is_flipped: bool| if is_flipped { 1.0 - uv } else { uv };
        self.corner + MapVector::new(mirror(uv.x, horizontal), mirror(uv.y, vertical)).component_mul(&self.size)
    }

    /// The positions of the image's top left, top right and bottom left corners.
    pub fn corners(&self) -> [MapPoint; 3] {
        [MapVector::zeros(), MapVector::x(), MapVector::y()].map(|uv| self.transform(uv))
    }

    pub fn middle(&self) -> MapPoint {
        self.corner + self.size / 2.0
    }

    fn fitted(self, proportions: MapVector) -> Self {
        let size = proportions * self.size.component_div(&proportions).min();
        Self { corner: self.middle() - size / 2.0, size, ..self }
    }
}

impl TileMap {
    fn source_size(&self, cell: TileRef) -> MapVector {
        let own =
            self.tile(cell).and_then(|tile| tile.part.map(|[_, size]| size).or_else(|| tile.image.as_ref()?.size()));
        own.into_iter().chain([self.tileset(cell).tile_size]).find(|size| size.min() > 0.0).unwrap_or(self.cell)
    }

    /// The tileset's drawing offset for a tile that is drawn in a box of `size`. It scales with the tile.
    fn scaled_offset(&self, cell: TileRef, size: MapVector) -> MapVector {
        let (tileset, scale) = (self.tileset(cell), size.component_div(&self.source_size(cell)));
        if tileset.keeps_proportions { tileset.offset * scale.min() } else { tileset.offset.component_mul(&scale) }
    }

    /// The tileset's drawing offset for a tile in a cell of `cell_size`.
    pub fn cell_offset(&self, cell: TileRef, cell_size: MapVector) -> MapVector {
        let tileset = self.tileset(cell);
        if tileset.fits_cell { self.scaled_offset(cell, cell_size) } else { tileset.offset }
    }

    /// The placement of a tile in a cell of `cell_size`, relative to the cell's top left corner.
    pub fn cell_placement(&self, cell: TileRef, cell_size: MapVector) -> TilePlacement {
        let (tileset, source_size) = (self.tileset(cell), self.source_size(cell));
        let flipped_size = if cell.flips[0] { source_size.yx() } else { source_size };
        let size = if tileset.fits_cell { cell_size } else { flipped_size };
        // A tile is aligned with the bottom left corner of its cell.
        let corner = MapPoint::new(0.0, cell_size.y - size.y)
            + self.cell_offset(cell, cell_size)
            + MapVector::from(cell.pixel_offset.map(f64::from));
        let placement = TilePlacement { source_size, corner, size, flips: cell.flips };
        if tileset.keeps_proportions { placement.fitted(flipped_size) } else { placement }
    }

    /// The placement of an object's tile, in the object's local space.
    pub fn object_placement(&self, object: &Object) -> Option<TilePlacement> {
        let cell = object.tile?;
        let (tileset, source_size) = (self.tileset(cell), self.source_size(cell));
        let size = if object.size.min() > 0.0 { object.size } else { source_size };
        let corner = self.scaled_offset(cell, size) - tileset.anchor.component_mul(&size);
        let [corner, size] = object.inset.unwrap_or([corner, size]);
        let placement = TilePlacement { source_size, corner: corner.into(), size, flips: cell.flips };
        Some(if tileset.keeps_proportions { placement.fitted(source_size) } else { placement })
    }

    /// The image and the rectangle of it that `cell` shows at the time `seconds` of its animation.
    pub fn tile_image(&self, cell: TileRef, seconds: f64) -> Option<(&Bitmap, Area)> {
        let frames = self.tile(cell).map_or(&[][..], |tile| &tile.frames);
        let mut remaining = seconds % frames.iter().map(|(_, length)| length).sum::<f64>().max(1e-3);
        let current = frames.iter().find(|(_, length)| {
            remaining -= length;
            remaining < 0.0
        });
        let cell = TileRef { id: current.or(frames.first()).map_or(cell.id, |(id, _)| *id), ..cell };
        let (tileset, bitmap) = (self.tileset(cell), self.image(cell)?.bitmap().ok()?);
        let whole: MapVector = bitmap.size().cast();
        let [corner, size] = match self.tile(cell).filter(|tile| tile.image.is_some() || tile.part.is_some()) {
            Some(tile) => tile.part.unwrap_or([MapVector::zeros(), whole]),
            None => {
                let pitch = tileset.tile_size.add_scalar(tileset.spacing);
                let columns = (((whole.x - tileset.margin + tileset.spacing) / pitch.x) as u32).max(1);
                let in_sheet = MapVector::new((cell.id % columns).into(), (cell.id / columns).into());
                [in_sheet.component_mul(&pitch).add_scalar(tileset.margin), tileset.tile_size]
            }
        };
        bitmap.part(corner.cast(), size.cast()).map(|part| (bitmap, part))
    }
}
