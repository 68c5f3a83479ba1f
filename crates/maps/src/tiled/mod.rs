//! Reads a Tiled map, with its tilesets and templates.

mod cells;
mod document;
mod file;
mod project;
mod scalar;
pub(crate) mod world;
mod xml;

use std::collections::BTreeMap;

use document::Document;
use file::LayerKind;
use project::Project;
use scalar::pair;
use surefoot_draw::colour::WHITE;
use surefoot_files::Location;
use surefoot_schema::limits::MAX_MAP_CELLS;
use surefoot_schema::{Read, SceneError};

use crate::{
    GridKind, Layer, LayerContent, MapImage, MapVector, Object, ObjectShape, Tile, TileGrid, TileMap, TileRef, Tileset,
    parse_colour, unreadable,
};

/// The mask that removes the four flag bits of a global tile id. Three are flips, and the fourth is only for hexagonal
/// maps.
const TILE_BITS: u32 = 0x0fff_ffff;

/// Each tileset's index in the map, by the global id of its first tile.
type FirstIds = BTreeMap<u32, usize>;

struct Reader<'a> {
    location: &'a Location,
    project: Project,
    map: TileMap,
    /// The map's size in tiles, or `None` if it is infinite.
    size: Option<MapVector>,
    first_ids: FirstIds,
    tileset_files: BTreeMap<Location, usize>,
    templates: BTreeMap<Location, (file::Object, FirstIds)>,
    cells_left: usize,
}

/// Opens a Tiled map, or returns `None` if the file is an LDtk project.
fn open(location: &Location) -> Read<Option<Box<file::Map>>> {
    let refuse = |cause: &str| unreadable(location, cause, "use a map that was saved by Tiled or LDtk");
    match Document::read(location).map_err(|cause| refuse(&cause))? {
        Document::Map(map) if ["", "orthogonal"].contains(&map.orientation.as_str()) => Ok(Some(map)),
        Document::Map(map) => {
            Err(SceneError::plain(format!("{} is {}, not orthogonal", location.label(), map.orientation))
                .help("a side view needs a map whose orientation is orthogonal"))
        }
        Document::LdtkProject => Ok(None),
        Document::Tileset(_) => Err(refuse("it holds a tileset, not a map")),
        Document::Template(_) => Err(refuse("it holds a template, not a map")),
        Document::Other(kind) if kind.is_empty() => Err(refuse("it is JSON, but no map")),
        Document::Other(kind) => Err(refuse(&format!("it holds a {kind}, not a map"))),
    }
}

pub(super) fn holds_ldtk_project(location: &Location) -> bool {
    crate::text(location).is_ok_and(|text| document::is_ldtk_project(&text))
}

pub(super) fn read(location: &Location) -> Read<TileMap> {
    let Some(root) = open(location)? else { return crate::ldtk::read(location) };
    let size = (!root.infinite.unwrap_or(false)).then(|| pair(root.width, root.height, 0.0));
    let (cell, mut project) = (pair(root.tilewidth, root.tileheight, 0.0), Project::of(location));
    let map = TileMap {
        name: location.stem(),
        size: size.map(|size| size.component_mul(&cell)).filter(|size| size.min() > 0.0),
        cell,
        background: parse_colour(&root.backgroundcolor),
        // Tiled's editor adds the origin to the view's centre, although its manual says that it is subtracted.
        parallax_centre: -pair(root.parallaxoriginx, root.parallaxoriginy, 0.0),
        is_drawn_backward: [root.renderorder.starts_with("left"), root.renderorder.ends_with("up")],
        properties: project.metadata(&root.label, &root.label.class, "map", location).properties,
        ..TileMap::default()
    };
    let (first_ids, tileset_files, templates) = Default::default();
    let mut reader =
        Reader { location, project, map, size, first_ids, tileset_files, templates, cells_left: MAX_MAP_CELLS };
    reader.first_ids = reader.tilesets(&root.tilesets, location)?;
    root.layers.iter().try_for_each(|layer| reader.layer(layer, &Layer::default()))?;
    Ok(TileMap { notes: reader.project.notes, ..reader.map })
}

fn map_image(image: &file::Image, referrer: &Location) -> Option<MapImage> {
    let embedded = image.imagedata.as_ref().map(|data| cells::from_base64(data).unwrap_or_default());
    let location = match image.image.as_str() {
        "" => embedded.as_ref().map(|_| referrer.clone())?,
        name => referrer.sibling(name),
    };
    let size = pair(image.imagewidth, image.imageheight, 0.0);
    Some(MapImage::new(location, embedded, parse_colour(&image.transparentcolor), size))
}

/// The tiles that a tileset describes, by id, in any version of the format.
fn described_tiles(set: &file::Tileset) -> BTreeMap<u32, file::Tile> {
    let mut tiles: BTreeMap<u32, file::Tile> = match &set.tiles {
        file::Tiles::List(all) => all.iter().filter_map(|tile| Some((tile.id.0? as u32, tile.clone()))).collect(),
        file::Tiles::ById(all) => all.iter().filter_map(|(id, tile)| Some((id.parse().ok()?, tile.clone()))).collect(),
    };
    for (id, properties) in set.tileproperties.iter().filter_map(|(id, it)| Some((id.parse().ok()?, it))) {
        tiles.entry(id).or_default().label.properties = properties.clone();
    }
    tiles
}

impl Reader<'_> {
    /// Opens a tileset or a template that the map refers to. `pick` returns `None` for a document of the wrong `kind`.
    fn dependency<T>(&self, location: &Location, kind: &str, pick: fn(Document) -> Option<T>) -> Read<T> {
        Document::read(location).and_then(|it| pick(it).ok_or(format!("it holds no {kind}"))).map_err(|cause| {
            let fix =
                format!("{} needs it: keep tilesets and templates where the map expects them", self.location.label());
            unreadable(location, cause, &fix)
        })
    }

    fn tilesets(&mut self, entries: &[file::Tileset], referrer: &Location) -> Read<FirstIds> {
        let mut first_ids = FirstIds::new();
        for entry in entries {
            let file = referrer.sibling(&entry.source);
            let pick = |document| if let Document::Tileset(set) = document { Some(set) } else { None };
            // A source that starts with a colon is built into Tiled.
            let index = match self.tileset_files.get(&file) {
                _ if entry.source.is_empty() || entry.source.starts_with(':') => self.tileset(entry, referrer),
                Some(&known) => known,
                None => self.tileset(&*self.dependency(&file, "tileset", pick)?, &file),
            };
            self.tileset_files.insert(file, index);
            first_ids.insert(entry.firstgid.unwrap_or(1.0) as u32, index);
        }
        Ok(first_ids)
    }

    fn tile(&mut self, tile: &file::Tile, referrer: &Location) -> Tile {
        let frame = |it: &file::Frame| Some((it.tileid.0? as u32, it.duration.0?.max(0.0) / 1e3));
        let part = [pair(tile.x, tile.y, 0.0), pair(tile.width, tile.height, 0.0)];
        let image = map_image(&tile.image, referrer);
        let class = if tile.label.class.is_empty() { &tile.type_name } else { &tile.label.class };
        Tile {
            shapes: tile.objectgroup.objects.iter().map(|shape| self.object_without_tile(shape, referrer)).collect(),
            metadata: self.project.metadata(&tile.label, class, "tile", referrer),
            part: Some(part).filter(|[_, size]| size.min() > 0.0 && image.is_some()),
            image,
            frames: tile.animation.iter().filter_map(frame).collect(),
        }
    }

    /// Adds a tileset to the map, and returns its index.
    fn tileset(&mut self, set: &file::Tileset, referrer: &Location) -> usize {
        let tiles = described_tiles(set).iter().map(|(id, tile)| (*id, self.tile(tile, referrer))).collect();
        let alignment = match set.objectalignment.as_str() {
            "" | "unspecified" => "bottomleft",
            stated => stated,
        };
        let fraction = |low: &str, high: &str| {
            0.5 + 0.5 * (f64::from(alignment.contains(high)) - f64::from(alignment.contains(low)))
        };
        self.map.tilesets.push(Tileset {
            metadata: self.project.metadata(&set.label, &set.label.class, "tileset", referrer),
            tile_size: pair(set.tilewidth, set.tileheight, 0.0),
            margin: set.margin.unwrap_or(0.0),
            spacing: set.spacing.unwrap_or(0.0),
            offset: pair(set.tileoffset.x, set.tileoffset.y, 0.0),
            anchor: MapVector::new(fraction("left", "right"), fraction("top", "bottom")),
            fits_cell: set.tilerendersize == "grid",
            keeps_proportions: set.fillmode == "preserve-aspect-fit",
            image: map_image(&set.image, referrer),
            tiles,
        });
        self.map.tilesets.len() - 1
    }

    fn layer(&mut self, raw: &file::Layer, group: &Layer) -> Read<()> {
        let opacity = raw.opacity.unwrap_or(1.0) as f32;
        let metadata = self.project.metadata(&raw.label, &raw.label.class, "layer", self.location);
        let mut layer = Layer {
            id: raw.id.0.map_or_else(|| format!("#{}", self.map.layers.len() + 1), |id| id.to_string()),
            metadata_stack: [&[metadata][..], &group.metadata_stack].concat(),
            offset: group.offset + pair(raw.offsetx, raw.offsety, 0.0),
            tint: group.tint.tinted(parse_colour(&raw.tintcolor).unwrap_or(WHITE).faded(opacity)),
            is_visible: group.is_visible && raw.visible.unwrap_or(true),
            parallax: group.parallax.component_mul(&pair(raw.parallaxx, raw.parallaxy, 1.0)),
            ..Layer::default()
        };
        layer.content = match raw.kind {
            LayerKind::TileLayer => LayerContent::Tiles(self.grid(raw)?),
            LayerKind::ObjectGroup => LayerContent::Objects {
                all: raw.objects.iter().map(|object| self.object(object)).collect::<Read<_>>()?,
                is_top_down: raw.draworder != "index",
            },
            LayerKind::ImageLayer => {
                // Before Tiled 0.15, an image layer keeps its offset in `x` and `y`.
                layer.offset += pair(raw.block.x, raw.block.y, 0.0);
                let repeats = [raw.repeatx, raw.repeaty].map(|flag| flag.unwrap_or(false));
                let content = |image| LayerContent::Image { image, repeats, crop: None, clip: None };
                map_image(&raw.image, self.location).map_or(LayerContent::Nothing, content)
            }
            LayerKind::Group => LayerContent::Nothing,
        };
        let group = Layer {
            content: LayerContent::Nothing,
            metadata_stack: layer.metadata_stack.clone(),
            id: String::new(),
            ..layer
        };
        self.map.layers.push(layer);
        raw.layers.iter().try_for_each(|inner| self.layer(inner, &group))
    }

    fn grid(&mut self, layer: &file::Layer) -> Read<TileGrid> {
        let name = &layer.label.name;
        let ids = cells::read(layer, self.size, &mut self.cells_left).map_err(|cause| {
            let line = layer.line.map(|line| format!("line {line}, ")).unwrap_or_default();
            let cause = format!("{line}layer {name:?}: {cause}");
            unreadable(self.location, cause, "repair that layer, or restore the map from a backup")
        })?;
        if ids.iter().any(|(_, id)| cell(*id, &self.first_ids).is_none()) {
            self.project.notes.push(format!("skipped some tiles in layer {name:?}: no tileset has their numbers"));
        }
        let cells = ids.into_iter().filter_map(|(place, id)| Some((place, cell(id, &self.first_ids)?)));
        Ok(TileGrid::new(self.map.cell, GridKind::Painted, cells))
    }

    fn object(&mut self, raw: &file::Object) -> Read<Object> {
        let tile = |object: &file::Object, first_ids: &FirstIds| cell(object.gid.0? as u32, first_ids);
        if raw.template.is_empty() {
            return Ok(Object { tile: tile(raw, &self.first_ids), ..self.object_without_tile(raw, self.location) });
        }
        let file = self.location.sibling(&raw.template);
        let (template, first_ids) = self.template(&file)?;
        let tile = tile(raw, &self.first_ids).or(tile(&template, &first_ids));
        // The defaults come from the class that the object ends up with, which may not be its template's.
        let inherited = self.project.metadata(&template.label, "", "object", &file).properties;
        let mut object = Object { tile, ..self.object_without_tile(&raw.inheriting(&template), self.location) };
        object.metadata.properties = inherited.overridden_by(&object.metadata.properties);
        Ok(object)
    }

    fn template(&mut self, file: &Location) -> Read<(file::Object, FirstIds)> {
        if !self.templates.contains_key(file) {
            let pick = |document| if let Document::Template(template) = document { Some(template) } else { None };
            let template = *self.dependency(file, "template", pick)?;
            let refuse = |cause| unreadable(file, cause, "save the template again in Tiled");
            let object = template.object.ok_or_else(|| refuse("it holds no object"))?;
            if file.sibling(&object.template).is_same_file(file) {
                return Err(refuse("it refers back to itself"));
            }
            let first_ids = self.tilesets(template.tileset.as_slice(), file)?;
            self.templates.insert(file.clone(), (object, first_ids));
        }
        Ok(self.templates[file].clone())
    }

    fn object_without_tile(&mut self, raw: &file::Object, referrer: &Location) -> Object {
        let corners = |points: &[file::Point]| points.iter().map(|it| pair(it.x, it.y, 0.0).into()).collect();
        Object {
            id: raw.id.0.map(|id| id.to_string()).unwrap_or_default(),
            metadata: self.project.metadata(&raw.label, raw.class(), "object", referrer),
            at: pair(raw.x, raw.y, 0.0).into(),
            size: pair(raw.width, raw.height, 0.0),
            rotation: raw.rotation.unwrap_or(0.0),
            shape: match raw {
                file::Object { polygon: Some(points), .. } => ObjectShape::Polygon(corners(points)),
                file::Object { polyline: Some(points), .. } => ObjectShape::Polyline(corners(points)),
                file::Object { text: Some(text), .. } => ObjectShape::Text(text.text.clone()),
                _ if raw.ellipse.unwrap_or(false) => ObjectShape::Ellipse,
                _ if raw.capsule.unwrap_or(false) => ObjectShape::Capsule,
                _ if raw.point.unwrap_or(false) => ObjectShape::Point,
                _ => ObjectShape::Rectangle,
            },
            is_hidden: !raw.visible.unwrap_or(true),
            transparency: 1.0 - raw.opacity.unwrap_or(1.0) as f32,
            ..Object::default()
        }
    }
}

/// Splits a global tile id into its tileset, its local id and its flips.
fn cell(global_id: u32, first_ids: &FirstIds) -> Option<TileRef> {
    let (first, &tileset) = first_ids.range(..=global_id & TILE_BITS).next_back()?;
    Some(TileRef {
        flips: [29, 31, 30].map(|bit| (global_id >> bit) & 1 == 1),
        ..TileRef::plain(tileset, (global_id & TILE_BITS) - first)
    })
}
