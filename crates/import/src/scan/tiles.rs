//! Finds the roles of a layer's tiles.

use std::collections::BTreeMap;

use surefoot_engine::scene::art::MapPiece;
use surefoot_maps::{MapPoint, MapVector, Metadata, Tile, TileGrid, TileRef};
use surefoot_schema::Read;

use super::{LayerContext, Scanner};
use crate::guess::{Certainty, Classification, meaning_of};
use crate::keywords::Meaning;
use crate::merge::RectangleMerger;
use crate::outline::Outline;
use crate::settings::Settings;
use crate::{Entity, Guess, Role, Subject, outline, settings};

type Kind = (Role, Settings);

/// Whether a tile can have this role. Ropes, bridges, joints and signs need more than a tile can give, and a tile that
/// is called a crate is as often part of the ground.
fn fits(classification: &Classification) -> bool {
    match classification.role {
        Role::Rope | Role::Bridge | Role::Joint | Role::Sign => false,
        Role::Junk => classification.guess.is_none(),
        _ => true,
    }
}

impl Scanner<'_> {
    pub(super) fn tiles(&mut self, mut context: LayerContext, grid: &TileGrid) -> Read<()> {
        let (layer, name) = (context.layer, context.layer.name());
        let mut counts: BTreeMap<TileRef, usize> = BTreeMap::new();
        grid.cells().for_each(|(_, cell)| *counts.entry(cell).or_default() += 1);
        let fills_plain_cells = self.refine_layer_guess(&mut context, grid, &counts);
        let meanings: BTreeMap<TileRef, _> =
            counts.keys().map(|&cell| (cell, self.tile(&context, grid, cell, fills_plain_cells))).collect();
        if !context.is_art() && !meanings.is_empty() && meanings.values().all(Vec::is_empty) {
            let why = format!("only drew the tiles in layer {name:?}: they have no collision shapes");
            self.notes.guess(Guess::skipped(Subject::layer(name), Role::Art, why));
        } else if !context.is_art() && meanings.values().any(Vec::is_empty) {
            self.notes.add(format!(
                "only drew some tiles in layer {name:?}: they have no collision shapes; --solid makes whole tiles solid"
            ));
        }
        let entity = |(role, settings): &Kind, origin, outlines, [first, last]: [[i32; 2]; 2]| {
            let middle = (grid.corner_of(first) + grid.corner_of(last) + grid.cell) / 2.0 + layer.offset;
            let is_drawn =
                grid.rows_within(first, last).flat_map(|(_, row)| row).any(|(_, cell)| self.map.image(*cell).is_some());
            let piece = is_drawn.then(|| (MapPiece::Tiles { layer: layer.id.clone(), first, last }, middle.into()));
            Entity {
                settings: settings.clone(),
                piece,
                is_hidden: !layer.is_visible,
                ..Entity::new(*role, context.index, origin, outlines)
            }
        };
        let (mut mergers, mut entities) = (BTreeMap::<&Kind, RectangleMerger>::new(), Vec::new());
        for (place @ [x, y], cell) in grid.cells().take_while(|_| meanings.values().any(|parts| !parts.is_empty())) {
            for (kind, outlines) in &meanings[&cell] {
                let outlines = outline::moved(outlines.clone(), |point| point + grid.corner_of(place) + layer.offset);
                if kind.0.merges() {
                    outlines.into_iter().for_each(|outline| mergers.entry(kind).or_default().add(outline));
                } else if entities.len() <= 2 * surefoot_schema::limits::MAX_SCENE_BODIES {
                    entities.push(entity(
                        kind,
                        format!("the tile at {x}, {y} in layer {name:?}"),
                        outlines,
                        [place; 2],
                    ));
                }
            }
        }
        for (kind, outline) in
            mergers.into_iter().flat_map(|(kind, merger)| merger.merged().into_iter().map(move |it| (kind, it)))
        {
            let ((min, max), inset) = (outline::bounds(&outline), MapVector::repeat(0.01));
            let block = [min + inset, max - inset].map(|corner| grid.cell_at(corner - layer.offset));
            entities.push(entity(kind, format!("tiles in layer {name:?}"), vec![outline], block));
        }
        entities.into_iter().try_for_each(|entity| self.add(entity))
    }

    /// Checks a role that was guessed from the layer's name against its tiles.
    /// Returns whether tiles with no shape or role of their own take the layer's role.
    fn refine_layer_guess(
        &self,
        context: &mut LayerContext,
        grid: &TileGrid,
        counts: &BTreeMap<TileRef, usize>,
    ) -> bool {
        let Some(Classification { role: role @ (Role::Fixed | Role::OneWay), guess: Some(_), .. }) =
            context.classification
        else {
            return true;
        };
        let all: usize = counts.values().sum();
        if role == Role::OneWay && meaning_of(context.layer) == Some(Meaning::Platform) {
            let stacked = grid.cells().filter(|([x, y], _)| grid.at([*x, y + 1]).next().is_some()).count();
            if stacked * 5 > all {
                context.classification = Some(
                    Classification::on_layer(Role::Fixed, context.layer.name(), "by its name, and since it is thick")
                        .doubtful_if(true),
                );
            }
        }
        let tiles = || counts.iter().filter_map(|(cell, count)| Some((self.map.tile(*cell)?, count)));
        let is_marked = tiles()
            .any(|(tile, _)| self.classifier.by_property(&tile.metadata).is_some_and(|it| it.role == Role::Fixed));
        let count = |is: fn(&Tile) -> bool| tiles().filter(|(tile, _)| is(tile)).map(|(_, count)| count).sum::<usize>();
        let plain = all - count(|tile| !tile.shapes.is_empty() || !tile.metadata.class.is_empty());
        !is_marked && count(|tile| !tile.shapes.is_empty()) <= plain
    }

    /// The roles and outlines of one tile, in a cell at the origin.
    /// A collision shape may have its own class and properties.
    fn tile(
        &mut self,
        context: &LayerContext,
        grid: &TileGrid,
        cell: TileRef,
        fills_plain_cells: bool,
    ) -> Vec<(Kind, Vec<Outline>)> {
        let (map, classifier, empty_label, name) =
            (self.map, &self.classifier, Metadata::default(), context.layer.name());
        let (label, shapes) = map.tile(cell).map_or((&empty_label, &[][..]), |tile| (&tile.metadata, &tile.shapes));
        let guessed = |label: &Metadata| {
            // A property such as `isLethal` says more than a class that only means solid.
            let classifications = [classifier.by_class(label), classifier.by_property(label)].into_iter().flatten();
            let classification = classifications.min_by_key(|it| it.role == Role::Fixed);
            classification.filter(|it| it.certainty == Certainty::Likely && context.forced.is_none() && fits(it))
        };
        // A tile that is only marked as solid defers to its layer, which may be more specific.
        let adds_to_layer =
            |it: &Classification| it.role != Role::Fixed || context.classification.is_none() || !fills_plain_cells;
        let own = (classifier.explicit(label).filter(fits))
            .or_else(|| guessed(label).filter(|it| !context.is_art() && adds_to_layer(it)));
        let has_unknown_class = own.is_none() && guessed(label).is_none() && !label.class.is_empty();
        let of_layer =
            context.classification.clone().filter(|it| fits(it) && (fills_plain_cells || !shapes.is_empty()));
        let by_shapes = || Classification::on_layer(Role::Fixed, name, "where its tiles have collision shapes");
        let classification = own.or(of_layer).or_else(|| (!shapes.is_empty()).then(by_shapes));
        let Some(classification) =
            classification.filter(|it| it.role != Role::Player || it.certainty != Certainty::ByLayer)
        else {
            return Vec::new();
        };
        let (tileset, tile_placement) = (map.tileset(cell), map.cell_placement(cell, grid.cell));
        let properties =
            context.properties.clone().overridden_by(&tileset.metadata.properties).overridden_by(&label.properties);
        let mut parts: Vec<_> = (shapes.iter())
            .map(|shape| {
                let own = classifier
                    .explicit(&shape.metadata)
                    .filter(fits)
                    .or_else(|| guessed(&shape.metadata).filter(|it| !context.is_art() && adds_to_layer(it)));
                let outlines = outline::of_tile_shape(shape, &tile_placement, self.thickness, |point| point);
                (
                    own.unwrap_or(classification.clone()),
                    properties.clone().overridden_by(&shape.metadata.properties),
                    outlines,
                )
            })
            .filter(|(.., outlines)| !outlines.is_empty())
            .collect();
        if has_unknown_class && classification.role != Role::Art {
            let why = format!("as the rest of layer {name:?}, since it has no meaning here");
            let guessed = Classification::guessed(classification.role, "the class", Subject::class(&label.class), &why);
            guessed.doubtful_if(true).guess.into_iter().for_each(|guess| self.notes.guess(guess));
        }
        if parts.is_empty() {
            let corner = MapPoint::from(map.cell_offset(cell, grid.cell));
            parts.push((classification, properties, vec![outline::rectangle(corner, corner + grid.cell)]));
        }
        let mut kinds: BTreeMap<Kind, Vec<Outline>> = BTreeMap::new();
        for (Classification { role, guess, .. }, properties, outlines) in parts {
            guess.into_iter().for_each(|guess| self.notes.guess(guess));
            if role != Role::Art {
                kinds
                    .entry(settings::normalise_one_way(role, settings::pick(role, &properties, &mut self.notes)))
                    .or_default()
                    .extend(outlines);
            }
        }
        kinds.into_iter().collect()
    }
}
