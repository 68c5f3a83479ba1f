//! LDtk's tilesets, and the tiles of its layers.

use surefoot_files::Location;

use super::Reader;
use super::file::{LayerDef, LayerInstance, TileInstance, TilesetDef};
use crate::{GridKind, MapImage, MapVector, Metadata, TileGrid, TileRef, Tileset};

pub(super) fn tileset(def: &TilesetDef, project: &Location) -> Tileset {
    let mut set = Tileset {
        metadata: Metadata { name: def.identifier.clone(), ..Metadata::default() },
        tile_size: MapVector::repeat(def.tile_grid_size),
        image: def.rel_path.as_ref().map(|path| MapImage::new(project.sibling(path), None, None, def.size())),
        ..Tileset::default()
    };
    for (tag, id) in def.enum_tags.iter().flat_map(|tag| tag.tile_ids.iter().map(move |id| (&tag.enum_value_id, id))) {
        let metadata = &mut set.tiles.entry(*id).or_default().metadata;
        if metadata.class.is_empty() { metadata.class = tag.clone() } else { metadata.tags.push(tag.clone()) }
    }
    set
}

impl TilesetDef {
    fn size(&self) -> MapVector {
        MapVector::new(self.px_wid, self.px_hei)
    }

    /// The id of a tile, and the corner and size of its rectangle in the sheet. LDtk counts a column or a row that the
    /// sheet's edge cuts short.
    fn locate(&self, tile: &TileInstance) -> (u32, [MapVector; 2]) {
        let pitch = (self.tile_grid_size + self.spacing).max(1.0);
        let columns = (((self.px_wid - 2.0 * self.padding) / pitch).ceil() as u32).max(1);
        let by_id = MapVector::new((tile.t % columns).into(), (tile.t / columns).into()) * pitch;
        let corner = tile.src.map_or(by_id.add_scalar(self.padding), MapVector::from);
        let place = corner.map(|along| ((along - self.padding) / pitch) as u32);
        let size = (self.size() - corner).map(|left| if left > 0.0 { left } else { f64::MAX });
        (place.y.saturating_mul(columns).saturating_add(place.x), [corner, size.map(|it| it.min(self.tile_grid_size))])
    }
}

impl Reader<'_> {
    /// The tiles of a layer that were painted, or those that its rules made.
    pub(super) fn tiles(&mut self, instance: &LayerInstance, layer: &LayerDef, kind: GridKind) -> Option<TileGrid> {
        let tiles = if kind == GridKind::AutoLayer { &instance.auto_layer_tiles } else { &instance.grid_tiles };
        let tileset = self.tileset_at(instance.tileset).filter(|_| !tiles.is_empty())?;
        let (def, side) = (&self.defs.tilesets[tileset], instance.grid_size.max(1.0));
        let cells = tiles.iter().map(|tile| {
            let (id, part @ [_, size]) = def.locate(tile);
            self.map.tilesets[tileset].tiles.entry(id).or_default().part = Some(part);
            let (place, flips) = (tile.px.map(|along| (along / side).floor()), [1, 2].map(|bit| tile.f & bit != 0));
            let [left, top] = [0, 1].map(|axis| {
                let inset = [layer.tile_pivot_x, layer.tile_pivot_y][axis] * (side - def.tile_grid_size);
                tile.px[axis] - place[axis] * side + if flips[axis] { side - inset - size[axis] } else { inset }
            });
            let tile = TileRef {
                flips: [false, flips[0], flips[1]],
                opacity: (tile.a.unwrap_or(1.0) * 255.0).round() as u8,
                // The offset is from the position at which a tile stands on the bottom of its cell.
                pixel_offset: [left, top + size.y - side].map(|pixels| pixels.round() as i16),
                ..TileRef::plain(tileset, id)
            };
            (place.map(|along| along as i32), tile)
        });
        Some(TileGrid::ordered(MapVector::repeat(side), kind, cells.collect()))
    }
}
