//! The art of a Tiled or LDtk map, including the pieces of it that move with scene objects.

mod draw;

use std::collections::{BTreeMap, BTreeSet};

use surefoot_draw::Colour;
use surefoot_maps::{Layer, LayerContent, MapVector, TileMap, TileRef};
use surefoot_physics::Vector;
use surefoot_schema::{Link, Read, Section, Table, keys};

use super::{ImageLoader, MapPiece, SpriteSheet};
use crate::parts::handles::SceneObject;

keys! {
    struct MapKeys {
        /// A Tiled map, or an LDtk level as `project.ldtk#Level`.
        map: String, links_to(Link::File).example("\"cave.tmx\"");
        /// The map's scale. By default, one tile is a metre wide.
        pixels_per_metre: Option<f64> = None, within(0.01..=100_000.0);
        /// The id of the first layer that is drawn in front of the characters.
        front: Option<String> = None;
    }
}

pub(super) const TABLE: Section = Section::table(
    "art",
    "A Tiled or LDtk map that is drawn as the scene's art. Importing a map sets this table.",
    MapKeys::KEYS,
);

/// An object that a piece follows, and the offset in metres from the object to the middle of the piece.
type Attachment = (SceneObject, Vector);

/// How to draw one layer, including which of its tiles follow objects instead of staying in place.
#[derive(Debug, Default)]
struct LayerPlan {
    /// How far a tile can be drawn outside its cell, in pixels.
    overhang: f64,
    /// The tile objects, in the order of drawing.
    order: Vec<usize>,
    attached_objects: BTreeMap<usize, Vec<Attachment>>,
    attached_cells: BTreeSet<[i32; 2]>,
    /// Each attached block of tiles, with its first and last cell.
    attached_blocks: Vec<([[i32; 2]; 2], Attachment)>,
}

#[derive(Debug)]
pub(super) struct MapArt {
    map: TileMap,
    pixels_per_metre: f64,
    /// One plan for each layer.
    plans: Vec<LayerPlan>,
    /// The layer index and object index of each tile object, by its id.
    objects: BTreeMap<String, [usize; 2]>,
    front: usize,
    /// Whether every tile has its image.
    has_all_images: bool,
}

impl MapArt {
    /// `None` if the map is missing.
    pub fn read(table: &Table, loader: &mut ImageLoader) -> Read<Option<Self>> {
        let MapKeys { map, pixels_per_metre, front } = MapKeys::read(table)?;
        let location = table.source.location.sibling(&map);
        let Ok(map) = TileMap::load(&location).inspect_err(|error| loader.warn_unusable(&location, error.message()))
        else {
            return Ok(None);
        };
        let (mut plans, mut objects, mut has_all_images) = (Vec::new(), BTreeMap::new(), true);
        for (index, layer) in map.layers.iter().enumerate() {
            let used: BTreeSet<TileRef> = layer.tiles().filter(|_| layer.is_visible).collect();
            let frames = |&cell: &TileRef| {
                map.tile(cell).into_iter().flat_map(|tile| &tile.frames).map(move |&(id, _)| TileRef { id, ..cell })
            };
            let images = used.iter().flat_map(frames).chain(used.iter().copied()).filter_map(|cell| map.image(cell));
            for image in images.map(|it| (it.location(), it)).collect::<BTreeMap<_, _>>().into_values() {
                has_all_images &= loader.accept(image.location(), image.bitmap())?.is_some();
            }
            if let (LayerContent::Image { image, .. }, true) = (&layer.content, layer.is_visible) {
                loader.accept(image.location(), image.bitmap())?;
            }
            let plan = LayerPlan::of(&map, layer, &used);
            objects.extend(plan.order.iter().map(|&place| (layer.objects()[place].id.clone(), [index, place])));
            plans.push(plan);
        }
        let front = map.layers.iter().position(|layer| Some(&layer.id) == front.as_ref()).unwrap_or(plans.len());
        Ok(Some(Self {
            pixels_per_metre: pixels_per_metre.unwrap_or(map.cell.x),
            map,
            plans,
            objects,
            front,
            has_all_images,
        }))
    }

    pub fn has_backdrop(&self) -> bool {
        self.has_all_images
    }

    pub fn background(&self) -> Option<Colour> {
        self.map.background.map(|Colour([red, green, blue, _])| Colour([red, green, blue, u8::MAX]))
    }

    /// Detaches `piece` from the map, to be drawn wherever `attachment` is. Returns whether it is visible there.
    pub fn attach(&mut self, piece: MapPiece, attachment: Option<Attachment>) -> bool {
        let map = &self.map;
        let is_drawn = |cell: TileRef| map.tile_image(cell, 0.0).is_some();
        attachment.is_some()
            & match piece {
                MapPiece::Map => self.has_all_images,
                MapPiece::Object(id) => self.objects.get(&id).is_some_and(|&[layer, place]| {
                    self.plans[layer].attached_objects.entry(place).or_default().extend(attachment);
                    map.layers[layer].objects()[place].tile.is_some_and(is_drawn)
                }),
                MapPiece::Tiles { layer: id, first, last } => {
                    let mut layers =
                        map.layers.iter().zip(&mut self.plans).filter(|(it, _)| it.id == id && it.is_visible);
                    let Some((grid, plan)) = layers.find_map(|(layer, plan)| Some((layer.grid()?, plan))) else {
                        return false;
                    };
                    let cells = || {
                        grid.rows_within(first, last)
                            .flat_map(|(y, row)| row.iter().map(move |&(x, cell)| ([x, y], cell)))
                    };
                    plan.attached_cells.extend(cells().map(|(place, _)| place));
                    plan.attached_blocks.extend(attachment.map(|attachment| ([first, last], attachment)));
                    cells().any(|(_, cell)| is_drawn(cell))
                }
            }
    }

    /// Detaches `piece` from the map, and returns it as a character's sprite sheet.
    pub fn take_sprite_sheet(&mut self, piece: &MapPiece) -> Option<SpriteSheet> {
        self.attach(piece.clone(), None);
        self.sprite_sheet(piece)
    }

    /// The first tile of `piece`, with its animation.
    pub fn sprite_sheet(&self, piece: &MapPiece) -> Option<SpriteSheet> {
        let (map, cell) = (
            &self.map,
            match piece {
                MapPiece::Map => None,
                MapPiece::Object(id) => {
                    self.objects.get(id).and_then(|&[layer, place]| self.map.layers[layer].objects()[place].tile)
                }
                MapPiece::Tiles { layer, first, .. } => {
                    self.map.layers.iter().find(|it| it.id == *layer)?.grid()?.at(*first).last()
                }
            }?,
        );
        let frames = map.tile(cell).map(|tile| tile.frames.clone()).filter(|frames| !frames.is_empty());
        let mut start = 0.0;
        let faces = frames.unwrap_or(vec![(cell.id, 1.0)]).into_iter().filter_map(|(_, length)| {
            start += length;
            map.tile_image(cell, start - length / 2.0)
                .map(|(bitmap, part)| (bitmap.clone(), part, length.max(1e-3) as f32))
        });
        // The tile is assumed to face right, whichever way the map has flipped it.
        SpriteSheet::single_animation(faces)
    }
}

impl LayerPlan {
    fn of(map: &TileMap, layer: &Layer, used: &BTreeSet<TileRef>) -> Self {
        let room = layer.grid().map_or(MapVector::zeros(), |grid| grid.cell);
        let stamps = used.iter().map(|&cell| map.cell_placement(cell, room));
        let overhang =
            stamps.map(|it| (-it.corner.coords).sup(&(it.corner.coords + it.size - room)).max()).fold(0.0, f64::max);
        let objects = layer.objects();
        let mut order: Vec<usize> = (0..objects.len())
            .filter(|&place| layer.is_visible && !objects[place].is_hidden && objects[place].tile.is_some())
            .collect();
        if let LayerContent::Objects { is_top_down: true, .. } = layer.content {
            order.sort_by(|&a, &b| objects[a].at.y.total_cmp(&objects[b].at.y));
        }
        Self { overhang, order, ..Self::default() }
    }
}
