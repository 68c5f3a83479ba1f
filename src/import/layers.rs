//! Walks a map's layers, and decides what each object and tile is.

use std::collections::{BTreeMap, BTreeSet};

use tiled::{ChunkData, Layer, LayerTile, LayerType, Map, Object, ObjectShape, Properties, Tile, TileLayer};

use super::merge::Patch;
use super::outline::{self, Offset, Outline, Pixel, Stamp, offset};
use super::properties::{self, Inherited, Settings};
use super::{Notes, Options, Role, Thing, same_name, write};
use crate::keys::SceneError;
use crate::keys::limits::BODIES;

/// Metres of solid under a polyline.
const LINE_THICKNESS: f64 = 0.2;

/// A layer with what its groups pass down to it.
#[derive(Clone)]
struct Placed<'map> {
    layer: Layer<'map>,
    shift: Offset,
    /// The role of whatever in it has no class.
    role: Option<Role>,
    properties: Inherited,
}

struct Survey<'a> {
    map: &'a Map,
    options: &'a Options,
    pixels_per_metre: f64,
    /// The corners of each polyline and polygon, by object id.
    routes: BTreeMap<u32, Outline>,
    notes: &'a mut Notes,
    things: Vec<Thing>,
}

pub(super) fn survey(
    map: &Map,
    options: &Options,
    pixels_per_metre: f64,
    notes: &mut Notes,
) -> Result<Vec<Thing>, SceneError> {
    let mut layers = Vec::new();
    map.layers().for_each(|layer| flatten(layer, None, options, &mut layers));
    let names = || layers.iter().map(|placed| placed.layer.name.as_str());
    if let Some(unknown) = options.solid.iter().find(|wanted| !names().any(|name| same_name(name, wanted))) {
        return Err(
            SceneError::plain(format!("--solid: the map has no layer called {unknown:?}")).suggest(unknown, names())
        );
    }
    let objects = || {
        layers.iter().flat_map(|placed| {
            placed.layer.as_object_layer().into_iter().flat_map(|layer| layer.objects()).map(move |at| (placed, at))
        })
    };
    let routes = objects().filter_map(|(placed, object)| match &object.shape {
        ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => {
            let place = |point| outline::place(&object, point) + placed.shift;
            Some((object.id(), outline::corners(points).into_iter().map(place).collect()))
        }
        _ => None,
    });
    let followed: BTreeSet<u32> =
        objects().filter_map(|(placed, object)| placed.properties.under(&object.properties).path()).collect();
    let is_only_a_route = |object: &Object| followed.contains(&object.id()) && object.user_type.is_empty();
    let mut survey = Survey { map, options, pixels_per_metre, routes: routes.collect(), notes, things: Vec::new() };
    for placed in &layers {
        match placed.layer.layer_type() {
            LayerType::Tiles(tiles) => survey.tiles(placed, &tiles)?,
            LayerType::Objects(layer) => (layer.objects().filter(|object| !is_only_a_route(object)))
                .try_for_each(|object| survey.object(placed, &object))?,
            LayerType::Image(_) => survey.skip("the picture", placed, "it is art"),
            LayerType::Group(_) => {}
        }
    }
    Ok(survey.things)
}

fn flatten<'map>(layer: Layer<'map>, group: Option<&Placed<'map>>, options: &Options, into: &mut Vec<Placed<'map>>) {
    let is_solid = options.solid.iter().any(|name| same_name(name, &layer.name));
    let own_role = role_of(&layer.user_type, &layer.properties, options).or(is_solid.then_some(Role::Fixed));
    let placed = Placed {
        layer,
        shift: group.map_or(Offset::zeros(), |group| group.shift) + offset(layer.offset_x, layer.offset_y),
        role: own_role.or(group.and_then(|group| group.role)),
        properties: group.map(|group| group.properties.clone()).unwrap_or_default().under(&layer.properties),
    };
    into.push(placed.clone());
    for inner in layer.as_group_layer().iter().flat_map(|group| group.layers()) {
        flatten(inner, Some(&placed), options, into);
    }
}

fn role_of(class: &str, properties: &Properties, options: &Options) -> Option<Role> {
    let named = |name: &str| {
        let given = options.classes.iter().rev().find(|(class, _)| same_name(class, name));
        given.map(|(_, role)| *role).or_else(|| Role::named(name))
    };
    named(class).or_else(|| named(properties::body_type(properties)?))
}

/// The tiles of a layer in reading order, which the crate's chunks are not in.
fn cells<'map>(layer: &TileLayer<'map>) -> impl Iterator<Item = ([i32; 2], LayerTile<'map>)> {
    let mut blocks: Vec<([i32; 2], [u32; 2])> = match layer {
        TileLayer::Finite(layer) => vec![([0, 0], [layer.width(), layer.height()])],
        TileLayer::Infinite(layer) => {
            let size = [ChunkData::WIDTH, ChunkData::HEIGHT];
            layer.chunks().map(|((x, y), _)| ([x * size[0] as i32, y * size[1] as i32], size)).collect()
        }
    };
    blocks.sort_unstable_by_key(|([x, y], _)| (*y, *x));
    let places = blocks.into_iter().flat_map(|([left, top], [width, height])| {
        (top..top + height as i32).flat_map(move |y| (left..left + width as i32).map(move |x| [x, y]))
    });
    places.filter_map(|[x, y]| Some(([x, y], layer.get_tile(x, y)?)))
}

impl Survey<'_> {
    fn thickness(&self) -> f64 {
        LINE_THICKNESS * self.pixels_per_metre
    }

    fn skip(&mut self, what: &str, placed: &Placed, why: &str) {
        self.notes.add(format!("skipped {what} in layer {:?}: {why}", placed.layer.name));
    }

    fn tile_role(&self, tile: Option<&Tile>) -> Option<Role> {
        tile.and_then(|tile| role_of(&tile.user_type, &tile.properties, self.options))
    }

    fn settings(&mut self, role: Role, properties: &Inherited) -> Settings {
        if role.is_body() { properties.settings(self.notes) } else { Settings::new() }
    }

    fn add(&mut self, thing: Thing) -> Result<(), SceneError> {
        self.things.push(thing);
        // Bodies and zones each have this limit; the finished scene is held to it exactly.
        if self.things.len() > 2 * BODIES {
            return Err(SceneError::plain(format!("the map makes more than the limit of {BODIES} bodies"))
                .help("split the map, or make fewer of its layers solid"));
        }
        Ok(())
    }

    fn object(&mut self, placed: &Placed, object: &Object) -> Result<(), SceneError> {
        let stamp = object.get_tile().map(|used| Stamp::of_object(object, &used));
        let tile = stamp.as_ref().and_then(|stamp| stamp.tile.as_ref());
        let mut shapes = Vec::new();
        for (stamp, shape) in stamp.iter().flat_map(|stamp| stamp.shapes().map(move |shape| (stamp, shape))) {
            shapes.extend(stamp.outlines(shape, self.thickness()));
            if !shape.user_type.is_empty() || !shape.properties.is_empty() {
                self.skip("the class and properties of a collision shape", placed, "a tile object is one thing");
            }
        }
        let classes = [Some(object.user_type.as_str()), tile.map(|tile| tile.user_type.as_str())];
        let class = classes
            .into_iter()
            .chain([properties::body_type(&object.properties)])
            .flatten()
            .find(|class| !class.is_empty());
        let is_text = matches!(object.shape, ObjectShape::Text { .. });
        let unclassed = || placed.role.or((!shapes.is_empty()).then_some(Role::Fixed));
        let role = role_of(&object.user_type, &object.properties, self.options)
            .or_else(|| self.tile_role(tile))
            .or_else(|| unclassed().filter(|_| !is_text && (class.is_none() || placed.role.is_some())));
        let Some(role) = role else {
            let why = match class {
                Some(class) if Some(class) == properties::body_type(&object.properties) => {
                    format!("its bodyType {class:?} is not static, dynamic or kinematic")
                }
                Some(class) => format!("its class {class:?} has no meaning here; see --class"),
                None if is_text => "it is text".into(),
                None => "it has no class and no bodyType, so it is taken for art".into(),
            };
            self.skip("an object", placed, &why);
            return Ok(());
        };
        let outlines = match &stamp {
            None => outline::of_object(object, self.thickness()),
            Some(stamp) => {
                let local = if role.is_body() && !shapes.is_empty() { shapes } else { vec![stamp.frame()] };
                outline::moved(local, |point| outline::place(object, point))
            }
        };
        let origin = format!("object {} in layer {:?}", object.id(), placed.layer.name);
        let properties = tile.map_or(placed.properties.clone(), |tile| placed.properties.under(&tile.properties));
        let properties = properties.under(&object.properties);
        let outlines = outline::moved(outlines, |point| point + placed.shift);
        if !outlines.iter().flatten().all(|point| point.iter().all(|part| part.is_finite())) {
            self.notes.add(format!("skipped {origin}: its place or size is not a finite number"));
            return Ok(());
        }
        let mut settings = self.settings(role, &properties);
        if let Some(id) = properties.path().filter(|_| role.is_body()) {
            let route = self.routes.get(&id).ok_or_else(|| {
                SceneError::plain(format!("{origin}: its `path` is object {id}, which is no polyline or polygon"))
                    .help("draw the route as a polyline, and point the property at that")
            })?;
            settings.insert("path", write::route(route, &outlines, self.pixels_per_metre));
        }
        self.add(Thing { role, name: object.name.clone(), origin, outlines, settings })
    }

    fn tiles(&mut self, placed: &Placed, layer: &TileLayer) -> Result<(), SceneError> {
        let cell = offset(self.map.tile_width, self.map.tile_height);
        let mut patches: BTreeMap<(Role, Settings), Patch> = BTreeMap::new();
        let mut meanings = BTreeMap::new();
        for ([x, y], used) in cells(layer) {
            let key = (used.tileset_index(), used.id(), used.flip_d, used.flip_h, used.flip_v);
            let shift = offset(x, y).component_mul(&cell) + placed.shift;
            for (kind, outlines) in &*meanings.entry(key).or_insert_with(|| self.tile(placed, &used)) {
                let outlines = outline::moved(outlines.clone(), |point| point + shift);
                if matches!(kind.0, Role::Junk | Role::Pickup | Role::Player) {
                    let origin = format!("the tile at {x}, {y} in layer {:?}", placed.layer.name);
                    self.add(Thing { role: kind.0, name: String::new(), origin, outlines, settings: kind.1.clone() })?;
                } else {
                    let patch = patches.entry(kind.clone()).or_default();
                    outlines.into_iter().for_each(|outline| patch.add(outline));
                }
            }
        }
        if meanings.values().any(Vec::is_empty) {
            let which = if meanings.values().all(Vec::is_empty) { "all tiles" } else { "some tiles" };
            self.skip(which, placed, "they have no collision shapes; --solid makes whole tiles solid");
        }
        for ((role, settings), patch) in patches {
            for outline in patch.merged() {
                let origin = format!("tiles in layer {:?}", placed.layer.name);
                let settings = settings.clone();
                self.add(Thing { role, name: String::new(), origin, outlines: vec![outline], settings })?;
            }
        }
        Ok(())
    }

    /// What one tile stands for, in a cell at the origin. A collision shape may have a class and properties of its own.
    fn tile(&mut self, placed: &Placed, used: &LayerTile) -> Vec<((Role, Settings), Vec<Outline>)> {
        let stamp = Stamp::in_cell(self.map, used);
        let tile = stamp.tile.as_ref();
        let role = self.tile_role(tile).or(placed.role);
        let properties = tile.map_or(placed.properties.clone(), |tile| placed.properties.under(&tile.properties));
        let mut parts: BTreeMap<(Role, Settings), Vec<Outline>> = BTreeMap::new();
        for shape in stamp.shapes() {
            let role = role_of(&shape.user_type, &shape.properties, self.options).or(role).unwrap_or(Role::Fixed);
            let kind = (role, self.settings(role, &properties.under(&shape.properties)));
            parts.entry(kind).or_default().extend(stamp.outlines(shape, self.thickness()));
        }
        parts.retain(|_, outlines| !outlines.is_empty());
        if let Some(role) = role.filter(|_| parts.is_empty()) {
            let cell = outline::rectangle(Pixel::origin(), offset(self.map.tile_width, self.map.tile_height).into());
            parts.insert((role, self.settings(role, &properties)), vec![cell]);
        }
        parts.into_iter().collect()
    }
}
