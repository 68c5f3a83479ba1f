//! Finds which entities the map's own art already shows, and which of its layers lie in front of the characters.

use surefoot_engine::scene::art::MapPiece;
use surefoot_maps::{GridKind, Layer, LayerContent, MapPoint, MapVector, TileMap};

use super::guess::meaning_of;
use super::keywords::Meaning;
use super::merge::RectangleMerger;
use super::outline::Outline;
use super::{Entity, Role, outline};

/// The keys that make a fixed body or a hazard appear or disappear, so that it cannot be part of the static art.
const DYNAMIC_KEYS: [&str; 9] =
    ["when", "unless", "breaks_after", "breaks_at", "remove_at", "script", "template", "path", "velocity"];

/// The cells by which a shape may miss its art. Lowering it draws slivers along the edges of a loosely traced shape.
const TOLERANCE: f64 = 0.3;

/// The most cells of one shape that are compared with the art. A larger shape is judged by its middle.
const MAX_CELLS: f64 = 250_000.0;

type Bounds = (MapPoint, MapPoint);

pub(super) struct Coverage<'a> {
    map: &'a TileMap,
    /// The visible layers that scroll with the level and are not backgrounds.
    level_layers: Vec<&'a Layer>,
    /// The box of each tile object in those layers, and of each tile that is larger than its cell.
    sprites: Vec<Bounds>,
    /// The box of each image that may be a painting of the level.
    images: Vec<Bounds>,
    has_tiles: bool,
}

/// How an entity is to be drawn.
#[derive(Default)]
pub(super) struct Appearance {
    /// The value for its `art` key, and the centre of that art if it moves with the entity.
    pub art: Option<(MapPiece, Option<MapPoint>)>,
    /// The parts of it that this art leaves bare.
    pub bare: Vec<Outline>,
}

fn sprites(map: &TileMap, layer: &Layer) -> Vec<Bounds> {
    let objects = layer.objects().iter().filter(|object| !object.is_hidden).filter_map(|object| {
        let placement = map.object_placement(object)?;
        let frame = outline::rectangle(placement.corner, placement.corner + placement.size);
        Some(outline::bounds(&Vec::from_iter(frame.into_iter().map(|corner| object.transform(corner)))))
    });
    let tiles = layer.grid().into_iter().flat_map(|grid| {
        grid.cells().filter_map(move |(place, cell)| {
            let placement = map.cell_placement(cell, grid.cell);
            let corner = placement.corner + grid.corner_of(place);
            ((placement.size - grid.cell).max() > 0.0).then_some((corner, corner + placement.size))
        })
    });
    objects.chain(tiles).map(|(min, max)| (min + layer.offset, max + layer.offset)).collect()
}

/// The box of a layer that is an image of the level itself, rather than a background.
fn level_image(layer: &Layer) -> Option<Bounds> {
    let LayerContent::Image { image, crop, .. } = &layer.content else { return None };
    let size = crop.map(|(_, size)| size).or_else(|| image.size()).unwrap_or_default();
    (layer.is_visible && layer.parallax.min() == 1.0 && meaning_of(layer) != Some(Meaning::Behind))
        .then(|| (layer.offset.into(), (layer.offset + size).into()))
}

impl<'a> Coverage<'a> {
    pub fn of(map: &'a TileMap) -> Self {
        let drawn = || {
            map.layers.iter().filter(|layer| layer.is_visible && layer.tiles().any(|cell| map.image(cell).is_some()))
        };
        let mut level_layers: Vec<_> =
            drawn().filter(|it| it.parallax.min() == 1.0 && meaning_of(it) != Some(Meaning::Behind)).collect();
        // A layer that fills the whole map behind other tiles is a background, whatever its name.
        let all_cells = map.size.map_or(f64::MAX, |size| size.component_div(&map.cell).product());
        let is_full = |layer: &Layer| layer.grid().is_some_and(|grid| grid.cells().count() as f64 >= all_cells);
        if level_layers.iter().filter(|layer| layer.grid().is_some()).count() > 1
            && is_full(level_layers[0])
            && meaning_of(level_layers[0]).is_none()
        {
            level_layers.remove(0);
        }
        let images = Vec::from_iter(map.layers.iter().filter_map(level_image));
        let sprites = level_layers.iter().flat_map(|layer| sprites(map, layer)).collect();
        Self { map, sprites, has_tiles: drawn().next().is_some() || !images.is_empty(), images, level_layers }
    }

    pub fn has_art(&self) -> bool {
        self.has_tiles || self.map.layers.iter().any(|layer| matches!(layer.content, LayerContent::Image { .. }))
    }

    /// Whether there is a tile, or one of `boxes`, at `point` or close to it.
    fn shows(&self, point: MapPoint, boxes: &[Bounds]) -> bool {
        let reach = TOLERANCE * self.map.cell;
        let has_tile = |layer: &&Layer| {
            layer.grid().is_some_and(|grid| {
                let [first, last] = [point - reach, point + reach].map(|corner| grid.cell_at(corner - layer.offset));
                grid.rows_within(first, last).flat_map(|(_, row)| row).any(|(_, cell)| self.map.image(*cell).is_some())
            })
        };
        self.level_layers.iter().any(has_tile)
            || boxes.iter().any(|(min, max)| min - reach <= point && point <= max + reach)
    }

    /// The parts of `outline` that no art shows, or `None` if no art shows any of it.
    fn bare_parts(&self, outline: &Outline, images: &[Bounds]) -> Option<Vec<Outline>> {
        let (bounds @ (min, max), cell) = (outline::bounds(outline), self.map.cell);
        let is_near = |(low, high): &&Bounds| low - cell <= max && min <= high + cell;
        let boxes = Vec::from_iter(self.sprites.iter().chain(images).filter(is_near).copied());
        let is_shown = |(min, max): Bounds| self.shows(nalgebra::center(&min, &max), &boxes);
        // The camera shows nothing outside the map.
        let (min, max) = self.map.size.map_or(bounds, |size| (min.sup(&MapPoint::origin()), max.inf(&size.into())));
        let (first, last) =
            (min.coords.component_div(&cell).map(f64::floor), max.coords.component_div(&cell).map(f64::ceil));
        if (last - first).product() > MAX_CELLS || bounds.0 == bounds.1 {
            return is_shown(bounds).then(Vec::new);
        }
        let (mut bare, mut counts) = (RectangleMerger::default(), [0, 0]);
        for (y, x) in (first.y as i64..last.y as i64).flat_map(|y| (first.x as i64..last.x as i64).map(move |x| (y, x)))
        {
            let corner = MapPoint::from(MapVector::new(x as f64, y as f64).component_mul(&cell));
            let Some(part) = outline::clipped(outline, (corner, corner + cell)) else { continue };
            let is_bare = !is_shown(outline::bounds(&part));
            counts[usize::from(is_bare)] += 1;
            is_bare.then(|| bare.add(outline::rectangle(corner, corner + cell)));
        }
        let parts = bare.merged().into_iter().filter_map(|block| outline::clipped(outline, outline::bounds(&block)));
        (counts[0] > 0 || counts[1] == 0).then(|| parts.collect())
    }

    pub fn appearance(&self, entity: &Entity) -> Appearance {
        let is_static = matches!(entity.role, Role::Fixed | Role::OneWay | Role::Hazard | Role::Ladder)
            && DYNAMIC_KEYS.iter().all(|key| !entity.settings.contains_key(*key));
        match entity.piece.clone().filter(|_| !entity.is_hidden) {
            Some(_) if is_static => return Appearance { art: Some((MapPiece::Map, None)), bare: Vec::new() },
            Some((piece, middle)) => return Appearance { art: Some((piece, Some(middle))), bare: Vec::new() },
            None if !is_static || !self.has_tiles => return Appearance::default(),
            None => {}
        }
        // Only a shape that is not meant to be seen is taken to trace a painting, which may be a mere backdrop.
        let is_collision = self.map.layers.get(entity.layer).and_then(meaning_of) == Some(Meaning::Collision);
        let images = if entity.is_hidden || is_collision { &self.images[..] } else { &[] };
        let parts = Vec::from_iter(entity.outlines.iter().map(|outline| self.bare_parts(outline, images)));
        if parts.iter().all(Option::is_none) {
            return Appearance::default();
        }
        let bare =
            parts.into_iter().zip(&entity.outlines).flat_map(|(bare, whole)| bare.unwrap_or(vec![whole.clone()]));
        // A second ladder would draw a climber to its own centre.
        Appearance { art: Some((MapPiece::Map, None)), bare: bare.filter(|_| entity.role != Role::Ladder).collect() }
    }

    /// The first layer to draw in front of the characters.
    /// It is above the player's layer, and never below the ground or a backdrop.
    pub fn front(&self, entities: &[Entity]) -> Option<&'a str> {
        let layers = &self.map.layers;
        let last_where = |is: &dyn Fn(&Layer) -> bool| layers.iter().rposition(is).map_or(0, |index| index + 1);
        let behind = last_where(&|it| meaning_of(it) == Some(Meaning::Behind) || it.parallax.max() < 1.0);
        let drawn_ground = entities
            .iter()
            .filter(|it| it.piece.is_some() && !it.is_hidden && (it.role.is_body() || it.role == Role::Ladder));
        let lowest = drawn_ground
            .map(|it| it.layer + 1)
            .fold(behind.max(last_where(&|it| it.grid().is_some_and(|it| it.kind == GridKind::AutoLayer))), usize::max);
        let player =
            entities.iter().find(|it| it.role == Role::Player && it.layer < layers.len()).map(|it| it.layer + 1);
        let named = (lowest..layers.len()).find(|&index| meaning_of(&layers[index]) == Some(Meaning::InFront));
        let first = player.map(|above| above.max(lowest)).into_iter().chain(named).min()?;
        layers[first..]
            .iter()
            .find(|it| it.tiles().next().is_some() || matches!(it.content, LayerContent::Image { .. }))
            .map(|it| &*it.id)
    }
}
