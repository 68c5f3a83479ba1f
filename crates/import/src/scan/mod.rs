//! Scans a map's layers for entities.

mod objects;
mod tiles;
mod track;

use std::collections::BTreeSet;

use surefoot_maps::{GridKind, Layer, LayerContent, Properties, TileMap};
use surefoot_schema::limits::MAX_SCENE_BODIES;
use surefoot_schema::{Read, SceneError};

use super::guess::{Classification, Classifier, meaning_of};
use super::keywords::Meaning;
use super::{Entity, Notes, Options, Role, settings};

/// Metres of solid under a polyline. With more, it fills gaps below the line.
/// With less, fast bodies pass through more easily.
const LINE_THICKNESS: f64 = 0.2;

struct Scanner<'a> {
    map: &'a TileMap,
    classifier: Classifier<'a>,
    /// The thickness of a polyline, in pixels.
    thickness: f64,
    /// The ids of the objects that are used as paths or routes.
    routes: BTreeSet<String>,
    /// The layers that are treated as ground because nothing else is solid.
    fallback_ground: Vec<usize>,
    entities: Vec<Entity>,
    notes: Notes,
}

/// A layer with its index, its role and its inherited properties.
struct LayerContext<'a> {
    index: usize,
    layer: &'a Layer,
    /// The role from an override, which beats any guess.
    forced: Option<Classification>,
    classification: Option<Classification>,
    properties: Properties,
}

/// Finds the map's entities. It makes up to three passes with looser guesses, until the map has ground.
pub(super) fn scan(map: &TileMap, options: &Options, pixels_per_metre: f64) -> Read<(Vec<Entity>, Notes)> {
    let pass = |has_ground, fallback_ground| {
        let objects = map
            .layers
            .iter()
            .flat_map(|layer| layer.objects().iter().map(|it| &it.metadata).chain(&layer.metadata_stack));
        let routes = objects.flat_map(|label| settings::routes(&label.properties)).collect();
        let (classifier, thickness) = (Classifier { options, has_ground }, LINE_THICKNESS * pixels_per_metre);
        let mut scanner = Scanner {
            map,
            classifier,
            thickness,
            routes,
            fallback_ground,
            entities: Vec::new(),
            notes: Notes::default(),
        };
        map.layers.iter().enumerate().try_for_each(|(index, layer)| scanner.layer(index, layer))?;
        Ok::<_, SceneError>((scanner.entities, scanner.notes))
    };
    let first = pass(true, Vec::new())?;
    if first.0.iter().any(|entity| entity.role == Role::Fixed) {
        return Ok(first);
    }
    let second = pass(false, Vec::new())?;
    if second.0.iter().any(|entity| entity.role == Role::Fixed) {
        return Ok(second);
    }
    pass(true, likeliest_ground(map, &Classifier { options, has_ground: true }))
}

/// The tile layers whose names mean nothing, or else the foreground ones.
/// A layer that nearly fills the map is left out.
fn likeliest_ground(map: &TileMap, classifier: &Classifier) -> Vec<usize> {
    let all_cells = map.size.map_or(f64::MAX, |size| size.component_div(&map.cell).product());
    let is_candidate = |layer: &Layer| {
        let is_sparse =
            layer.grid().is_some_and(|grid| (1..(0.9 * all_cells).ceil() as usize).contains(&grid.cells().count()));
        is_sparse
            && layer.parallax.min() == 1.0
            && classifier.layer(layer).is_none_or(|classification| classification.guess.is_some())
    };
    let meaning = |wanted| {
        Vec::from_iter(
            (0..map.layers.len())
                .filter(|&index| meaning_of(&map.layers[index]) == wanted && is_candidate(&map.layers[index])),
        )
    };
    [None, Some(Meaning::InFront)].into_iter().map(meaning).find(|layers| !layers.is_empty()).unwrap_or_default()
}

impl Scanner<'_> {
    fn layer(&mut self, index: usize, layer: &Layer) -> Read<()> {
        let classification = match self.fallback_ground.contains(&index) {
            true => Some(
                Classification::on_layer(Role::Fixed, layer.name(), "since nothing else is solid").doubtful_if(true),
            ),
            false if self.is_beside_the_walls(layer) => {
                let why = "since its values mean nothing here, and another layer has the walls";
                Some(Classification::on_layer(Role::Art, layer.name(), why).doubtful_if(true))
            }
            false => self.classifier.layer(layer),
        };
        let properties = layer
            .metadata_stack
            .iter()
            .rev()
            .fold(Properties::default(), |all, label| all.overridden_by(&label.properties));
        let context =
            LayerContext { index, layer, forced: self.classifier.layer_override(layer), classification, properties };
        match &layer.content {
            LayerContent::Tiles(grid) if grid.kind == GridKind::AutoLayer && !self.fallback_ground.contains(&index) => {
                self.notes.add_once(format!("drew the rule-made tiles of layer {:?} as art", layer.name()));
            }
            LayerContent::Tiles(grid) => self.tiles(context, grid)?,
            LayerContent::Objects { all, .. } => self.objects(&context, all)?,
            LayerContent::Image { .. } => {
                self.notes.add_once(format!("drew the image in layer {:?}: it is art", layer.name()))
            }
            LayerContent::Nothing => {}
        }
        Ok(())
    }

    /// Whether the layer is an IntGrid with no sign of what it is for, while another is plainly the walls.
    fn is_beside_the_walls(&self, layer: &Layer) -> bool {
        let roles = |layer: &Layer| {
            let first = layer.grid().filter(|grid| grid.kind == GridKind::IntGrid)?.cells().next()?.1;
            let values = self.map.tileset(first).tiles.values().map(|tile| &tile.metadata);
            let of_values = values.filter_map(|it| self.classifier.explicit(it).or(self.classifier.by_class(it)));
            Some(Vec::from_iter(self.classifier.layer(layer).into_iter().chain(of_values).map(|it| it.role)))
        };
        roles(layer).is_some_and(|own| own.is_empty())
            && self.map.layers.iter().filter_map(roles).any(|other| other.contains(&Role::Fixed))
    }

    fn add(&mut self, entity: Entity) -> Read<()> {
        self.entities.push(entity);
        // Bodies and zones each have this limit. The scene loader applies it exactly later.
        if self.entities.len() > 2 * MAX_SCENE_BODIES {
            return Err(SceneError::plain(format!("the map makes more than the limit of {MAX_SCENE_BODIES} bodies"))
                .help("split the map, or make fewer of its layers solid"));
        }
        Ok(())
    }
}

impl LayerContext<'_> {
    fn is_art(&self) -> bool {
        self.classification.as_ref().is_some_and(|classification| classification.role == Role::Art)
    }
}
