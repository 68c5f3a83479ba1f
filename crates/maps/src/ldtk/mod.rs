//! Reads one level of an LDtk project.

mod file;
mod tiles;

use file::{Definitions, Entity, Field, LayerInstance, Level, Project};
use serde::de::DeserializeOwned;
use surefoot_draw::colour::WHITE;
use surefoot_files::Location;
use surefoot_schema::{Read, SceneError};

use super::parse_colour;
use super::properties::scalar_text;
use super::{
    GridKind, Layer, LayerContent, MapImage, MapPoint, MapVector, Metadata, Object, Origin, Properties, PropertyValue,
    Tile, TileGrid, TileMap, TileRef, Tileset, unreadable,
};

/// The fix that is suggested for an unreadable project.
const FIX: &str = "use a project that was saved by LDtk 1.0 or later";

fn parse<T: DeserializeOwned>(location: &Location, text: &str) -> Read<T> {
    serde_json::from_str(text).map_err(|error| {
        let kind = if error.is_data() { "in LDtk's format" } else { "valid JSON" };
        unreadable(location, format_args!("it is not {kind}: {error}"), FIX)
    })
}

fn load<T: DeserializeOwned>(location: &Location) -> Read<T> {
    parse(location, &super::text(location).map_err(|cause| unreadable(location, cause, FIX))?)
}

fn open(location: &Location) -> Read<(Definitions, Vec<Level>, Option<f64>)> {
    let Project { defs, levels, worlds, default_grid_size } = load(&location.file())?;
    let levels: Vec<_> = levels.into_iter().chain(worlds.into_iter().flat_map(|world| world.levels)).collect();
    match defs.filter(|_| !levels.is_empty()) {
        Some(defs) => Ok((defs, levels, default_grid_size)),
        None => Err(unreadable(location, "it holds no LDtk levels", FIX)),
    }
}

pub(super) fn levels(location: &Location) -> Read<Vec<Location>> {
    Ok(open(location)?.1.iter().map(|level| location.at_level(&level.identifier)).collect())
}

pub(super) fn read(location: &Location) -> Read<TileMap> {
    let (defs, mut levels, default_grid) = open(location)?;
    let names = || levels.iter().map(|level| level.identifier.as_str());
    let index = location.level().map_or(Ok(0), |wanted| {
        let unknown = || {
            SceneError::plain(format!("{} has no level called {wanted:?}", location.file().label()))
                .suggest(&wanted, names())
        };
        names()
            .position(|name| name == wanted)
            .or(names().position(|name| super::normalise_name(name) == super::normalise_name(&wanted)))
            .ok_or_else(unknown)
    })?;
    let next = levels.get(index + 1).map(|next| location.at_level(&next.identifier));
    let mut level = levels.swap_remove(index);
    if let Some(file) = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) {
        level = load(&location.sibling(file))?;
    }
    let layers: Vec<LayerInstance> = parse(location, level.layer_instances.as_ref().map_or("[]", |raw| raw.get()))?;
    let ground_layer = layers.iter().find(|layer| !layer.int_grid_csv.is_empty()).or(layers.last());
    let mut reader = Reader {
        location,
        defs: &defs,
        map: TileMap {
            name: level.identifier.replace('_', " "),
            size: Some(MapVector::new(level.px_wid, level.px_hei)).filter(|size| size.min() > 0.0),
            cell: MapVector::repeat(ground_layer.map(|layer| layer.grid_size).or(default_grid).unwrap_or(16.0)),
            background: parse_colour(&level.background),
            properties: properties(&level.field_instances, location, None),
            tilesets: defs.tilesets.iter().map(|def| tiles::tileset(def, location)).collect(),
            next,
            ..TileMap::default()
        },
    };
    reader.backdrop(&level);
    layers.iter().rev().for_each(|layer| reader.layer(layer));
    Ok(reader.map)
}

/// Converts LDtk fields to properties. A point field becomes the centre of its cell in `layer`.
fn properties(fields: &[Field], project: &Location, layer: Option<&LayerInstance>) -> Properties {
    let mut all = Properties::default();
    for Field { identifier, kind, value, real_editor_values } in fields {
        let convert = |value: &serde_json::Value| match (value["cx"].as_f64(), layer) {
            (Some(column), Some(layer)) => {
                let at = MapVector::new(column, value["cy"].as_f64().unwrap_or(0.0)).add_scalar(0.5) * layer.grid_size
                    + MapVector::new(layer.offset_x, layer.offset_y);
                PropertyValue::Point(at.map(|along| along as i64).into())
            }
            _ if value["entityIid"].is_string() => PropertyValue::Link(scalar_text(&value["entityIid"])),
            _ if kind.contains("FilePath") && value.is_string() => {
                PropertyValue::File(project.sibling(&scalar_text(value)))
            }
            _ => PropertyValue::Text(scalar_text(value)),
        };
        let converted = value
            .as_array()
            .map_or_else(|| convert(value), |items| PropertyValue::List(items.iter().map(convert).collect()));
        let is_default = real_editor_values.as_ref().is_some_and(|set| set.iter().all(|it| it.is_null()));
        all.set(identifier, converted, if is_default { Origin::Default } else { Origin::Designer });
    }
    all
}

struct Reader<'a> {
    location: &'a Location,
    defs: &'a Definitions,
    map: TileMap,
}

impl Reader<'_> {
    fn backdrop(&mut self, level: &Level) {
        let Some((path, place)) = level.bg_rel_path.as_ref().zip(level.background_place.as_ref()) else { return };
        let [left, top, width, height] = place.crop_rect;
        let part = [MapVector::new(left, top), MapVector::new(width, height)];
        let image = MapImage::new(self.location.sibling(path), None, None, MapVector::zeros());
        let (offset, repeats) = (MapVector::from(place.top_left_px), level.bg_pos.as_deref() == Some("Repeat"));
        self.map.layers.push(Layer {
            id: "background".into(),
            metadata_stack: vec![Metadata { name: "background".into(), ..Metadata::default() }],
            offset,
            content: LayerContent::Image {
                image,
                repeats: [repeats; 2],
                clip: self.map.size.filter(|_| repeats).map(|size| [(-offset).into(), (size - offset).into()]),
                crop: Some((part, part[1].component_mul(&MapVector::from(place.scale)))),
            },
            ..Layer::default()
        });
    }

    fn tileset_at(&self, uid: Option<i64>) -> Option<usize> {
        self.defs.tilesets.iter().position(|def| Some(def.uid) == uid)
    }

    /// Adds a layer to the map. An IntGrid layer with auto-layer rules becomes two: its values, and the tiles of its
    /// rules.
    fn layer(&mut self, instance: &LayerInstance) {
        let default_def = file::LayerDef::default();
        let def = self.defs.layers.iter().find(|def| def.uid == instance.layer_def_uid).unwrap_or(&default_def);
        let lag = MapVector::new(def.parallax_factor_x, def.parallax_factor_y);
        let centring = self.map.size.filter(|_| !def.parallax_scaling).unwrap_or_default().component_mul(&lag) / 2.0;
        let base = Layer {
            id: instance.layer_def_uid.to_string(),
            metadata_stack: vec![Metadata { name: instance.identifier.clone(), ..Metadata::default() }],
            offset: MapVector::new(instance.offset_x, instance.offset_y) - centring,
            tint: WHITE.faded(instance.opacity.unwrap_or(1.0)),
            is_visible: instance.visible != Some(false),
            parallax: lag.map(|lag| 1.0 - lag),
            scale: if def.parallax_scaling { (1.0 - lag.x).max(0.01) } else { 1.0 },
            content: LayerContent::Nothing,
        };
        let contents = [
            (!instance.int_grid_csv.is_empty()).then(|| LayerContent::Tiles(self.int_grid(instance, def))),
            self.tiles(instance, def, GridKind::AutoLayer).map(LayerContent::Tiles),
            self.tiles(instance, def, GridKind::Painted).map(LayerContent::Tiles),
            (!instance.entity_instances.is_empty()).then(|| LayerContent::Objects {
                all: instance.entity_instances.iter().map(|entity| self.entity(entity, instance)).collect(),
                is_top_down: false,
            }),
        ];
        let count = self.map.layers.len();
        for (content, suffix) in contents.into_iter().zip(["", "-tiles", "", ""]) {
            self.map.layers.extend(content.map(|content| Layer {
                content,
                id: base.id.clone() + suffix,
                ..base.clone()
            }));
        }
        self.map.layers.extend((self.map.layers.len() == count).then_some(base));
    }

    /// Converts an IntGrid. Each value becomes a tile with no image, whose class is the value's name and whose shape is
    /// its cell.
    fn int_grid(&mut self, instance: &LayerInstance, def: &file::LayerDef) -> TileGrid {
        let (cell, tileset, columns) =
            (MapVector::repeat(instance.grid_size.max(1.0)), self.map.tilesets.len(), instance.columns.max(1));
        let mut set = Tileset { tile_size: cell, ..Tileset::default() };
        let used = || (0..).zip(instance.int_grid_csv.iter().copied()).filter(|(_, value)| *value != 0);
        for (_, value) in used() {
            set.tiles.entry(value).or_insert_with(|| {
                let named =
                    def.int_grid_values.iter().find(|it| it.value == value).and_then(|it| it.identifier.clone());
                let class = named.unwrap_or_else(|| format!("{}_{value}", instance.identifier));
                Tile {
                    metadata: Metadata { class, ..Metadata::default() },
                    shapes: vec![Object { size: cell, ..Object::default() }],
                    ..Tile::default()
                }
            });
        }
        self.map.tilesets.push(set);
        TileGrid::new(
            cell,
            GridKind::IntGrid,
            used().map(|(index, value): (u32, _)| {
                ([(index % columns) as i32, (index / columns) as i32], TileRef::plain(tileset, value))
            }),
        )
    }

    fn entity(&mut self, instance: &Entity, layer: &LayerInstance) -> Object {
        let (size, pivot) = (MapVector::new(instance.width, instance.height), MapVector::from(instance.pivot));
        let mut properties = properties(&instance.field_instances, self.location, Some(layer));
        instance.tags.iter().for_each(|tag| properties.set(tag, PropertyValue::Text("true".into()), Origin::Default));
        let name = properties.remove("name").and_then(|name| name.value.text().map(String::from)).unwrap_or_default();
        let mut object = Object {
            id: instance.iid.clone(),
            metadata: Metadata { name, class: instance.identifier.clone(), tags: Vec::new(), properties },
            at: MapPoint::from(instance.px) - pivot.component_mul(&size),
            size,
            ..Object::default()
        };
        let image = instance
            .tile
            .as_ref()
            .and_then(|it| self.map.tilesets[self.tileset_at(Some(it.tileset_uid))?].image.clone());
        if let Some(rect) = instance.tile.as_ref().filter(|rect| image.is_some() && rect.w.min(rect.h) > 0.0) {
            let source_size = MapVector::new(rect.w, rect.h);
            let def = self.defs.entities.iter().find(|def| def.uid == instance.def_uid);
            let (mode, stretch) = (def.map_or("", |def| &def.tile_render_mode), size.component_div(&source_size));
            let scale = match mode {
                "FitInside" => MapVector::repeat(stretch.min()),
                "Cover" => MapVector::repeat(stretch.max()),
                "FullSizeCropped" | "FullSizeUncropped" => MapVector::repeat(1.0),
                _ => stretch,
            };
            let is_cropped = matches!(mode, "Cover" | "FullSizeCropped");
            let shown = if is_cropped { source_size.inf(&size.component_div(&scale)) } else { source_size };
            let (corner, drawn) = ((source_size - shown).component_mul(&pivot), shown.component_mul(&scale));
            let tile = Tile { image, part: Some([MapVector::new(rect.x, rect.y) + corner, shown]), ..Tile::default() };
            object.tile = Some(TileRef::plain(self.map.tilesets.len(), 0));
            object.inset = Some([(size - drawn).component_mul(&pivot), drawn]);
            object.transparency = 1.0 - def.and_then(|def| def.tile_opacity).unwrap_or(1.0);
            self.map.tilesets.push(Tileset { tiles: [(0, tile)].into(), ..Tileset::default() });
        }
        object
    }
}
