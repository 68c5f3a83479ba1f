//! Finds the role of each object in a layer.

use surefoot_engine::scene::art::MapPiece;
use surefoot_maps::{Metadata, Object, ObjectShape, Tile};
use surefoot_schema::Read;

use super::{LayerContext, Scanner, track};
use crate::guess::{Certainty, Classification};
use crate::keywords::{Meaning, meaning};
use crate::{Entity, Guess, Role, Subject, outline, settings};

/// Whether `object` has what `role` needs. Many maps have a rope or a sign that is only decoration.
fn fits(role: Role, object: &Object) -> bool {
    match role {
        Role::Rope | Role::Bridge => object.tile.is_none() && !matches!(object.shape, ObjectShape::Point),
        Role::Sign => matches!(object.shape, ObjectShape::Text(_)) || object.metadata.properties.text("text").is_some(),
        _ => true,
    }
}

/// Why an object has no role.
enum Unknown {
    /// A role for the subject would help. Its name suggests this one.
    Name(Subject, Role, String),
    Other(String),
}

impl Scanner<'_> {
    pub(super) fn objects(&mut self, context: &LayerContext, all: &[Object]) -> Read<()> {
        // If some tile objects are marked as solid, the rest are not meant to be.
        let is_solid = |object: &Object| {
            self.classifier.explicit(&object.metadata).is_some_and(|classification| classification.role == Role::Fixed)
        };
        let marks_solids = all.iter().any(|object| object.tile.is_some() && is_solid(object));
        for object in all {
            if self.routes.contains(&object.id) && object.metadata.class.is_empty() {
                continue;
            }
            let tile = object.tile.and_then(|cell| self.map.tile(cell));
            match self.classify_object(context, object, tile, marks_solids) {
                Ok(Classification { role: Role::Art, guess, .. }) => {
                    guess.into_iter().for_each(|it| self.notes.guess(it))
                }
                Ok(classification) => self.object(context, object, tile, classification)?,
                Err(unknown) => {
                    let fate = if object.tile.is_some() { "only drew" } else { "skipped" };
                    let note = |why| format!("{fate} an object in layer {:?}: {why}", context.layer.name());
                    match unknown {
                        Unknown::Name(subject, role, why) => self.notes.guess(Guess::skipped(subject, role, note(why))),
                        Unknown::Other(why) => self.notes.add(note(why)),
                    }
                }
            }
        }
        Ok(())
    }

    /// The object's role, or the reason why it has none.
    fn classify_object(
        &self,
        context: &LayerContext,
        object: &Object,
        tile: Option<&Tile>,
        marks_solids: bool,
    ) -> Result<Classification, Unknown> {
        let (classifier, own) = (&self.classifier, &object.metadata);
        let labels = || [own].into_iter().chain(tile.map(|tile| &tile.metadata));
        let first = |classification: &dyn Fn(&Metadata) -> Option<Classification>| {
            labels().filter_map(classification).find(|it| fits(it.role, object))
        };
        let (class, body_type) =
            (labels().map(|it| &*it.class).find(|class| !class.is_empty()), own.properties.text("bodyType"));
        let is_other = labels().any(|it| matches!(meaning(&it.class), Some(Meaning::Other(_))));
        let is_text = matches!(object.shape, ObjectShape::Text(_));
        let of_layer = |is_explicit: bool| {
            let applies = |it: &Classification| match it.role {
                _ if is_text || !fits(it.role, object) || is_explicit != it.guess.is_none() => false,
                Role::Fixed | Role::OneWay => is_explicit || !(is_other || marks_solids && object.tile.is_some()),
                _ => true,
            };
            context.classification.clone().filter(applies)
        };
        let is_among_junk = of_layer(false).is_some_and(|it| it.role == Role::Junk);
        let has_shapes = tile.is_some_and(|tile| !tile.shapes.is_empty()) && class.is_none() && body_type.is_none();
        let classification = (first(&|it| classifier.explicit(it))
            .or_else(|| context.forced.clone().filter(|it| fits(it.role, object) && !is_text)))
        .or_else(|| first(&|it| classifier.by_class(it).filter(|it| it.certainty == Certainty::Likely)))
        .or_else(|| of_layer(true))
        // A mark that it is solid says less than a layer of crates does.
        .or_else(|| first(&|it| classifier.by_property(it).filter(|it| it.role != Role::Fixed || !is_among_junk)))
        .or_else(|| first(&|it| classifier.by_class(it)))
        .or_else(|| first(&|it| classifier.by_name(it)).filter(|_| !is_other && !is_text && !context.is_art()))
        .or_else(|| of_layer(false))
        .or_else(|| {
            has_shapes.then(|| {
                Classification::on_layer(Role::Fixed, context.layer.name(), "where its tiles have collision shapes")
            })
        });
        let is_plain_solid = |it: &Classification| it.guess.is_some() && matches!(it.role, Role::Fixed | Role::OneWay);
        if classification.as_ref().is_none_or(is_plain_solid) && track::points(object, self.map.cell).is_some() {
            let (subject, what) = class.map_or((Subject::layer(context.layer.name()), "a line in layer"), |class| {
                (Subject::class(class), "the class")
            });
            let why = "since a line with a `speed` is a lift's track";
            return Ok(Classification::guessed(Role::Moving, what, subject, why).doubtful_if(true));
        }
        let unknown = |subject: Subject, why: String| {
            let hint = [&subject.name, context.layer.name()].into_iter().find_map(|name| match meaning(name)? {
                Meaning::Other(role) => Some(role),
                _ => None,
            });
            Unknown::Name(subject, hint.unwrap_or(Role::Art), why)
        };
        classification.ok_or_else(|| match (class, body_type) {
            (Some(class), _) if Role::named(class) == Some(Role::Sign) => {
                Unknown::Other("a sign needs a `text` property".into())
            }
            (Some(class), _) => unknown(Subject::class(class), format!("its class {class:?} has no meaning here")),
            (_, Some(kind)) => {
                unknown(Subject::class(kind), format!("its bodyType {kind:?} is not static, dynamic or kinematic"))
            }
            _ if is_text => Unknown::Other("it is text, and does not have the class `sign`".into()),
            _ if !own.name.is_empty() => {
                unknown(Subject::class(&own.name), format!("its name {:?} has no meaning here", own.name))
            }
            _ => unknown(Subject::layer(context.layer.name()), "it has no class and no bodyType".into()),
        })
    }

    fn object(
        &mut self,
        context: &LayerContext,
        object: &Object,
        tile: Option<&Tile>,
        classification: Classification,
    ) -> Read<()> {
        let (Classification { role, certainty, guess }, name) = (classification, context.layer.name());
        let (place, tile_placement) =
            (|point| object.transform(point) + context.layer.offset, self.map.object_placement(object));
        let shapes = tile.filter(|_| role.is_body()).map_or(&[][..], |tile| &tile.shapes);
        if shapes.iter().any(|shape| !shape.metadata.class.is_empty() || !shape.metadata.properties.is_empty()) {
            self.notes.add(format!(
                "skipped the class and properties of a collision shape in layer {name:?}: a tile object has only one role"
            ));
        }
        let outlines = match tile_placement.filter(|_| object.inset.is_none()) {
            None => outline::of_object(object, self.thickness, |point| point + context.layer.offset),
            Some(tile_placement) => {
                let own: Vec<_> = shapes
                    .iter()
                    .flat_map(|shape| outline::of_tile_shape(shape, &tile_placement, self.thickness, place))
                    .collect();
                let frame = || {
                    outline::rectangle(tile_placement.corner, tile_placement.corner + tile_placement.size)
                        .into_iter()
                        .map(place)
                        .collect()
                };
                if own.is_empty() { vec![frame()] } else { own }
            }
        };
        let origin = format!("object {} in layer {name:?}", object.id.escape_debug());
        if !outlines.iter().flatten().all(|point| point.iter().all(|part| part.is_finite())) {
            self.notes.add(format!("skipped {origin}: its position or size is not a finite number"));
            return Ok(());
        }
        let of_tile = tile.map_or_else(Default::default, |tile| {
            let keeps_class = ["", &tile.metadata.class].contains(&object.metadata.class.as_str());
            let properties = tile.metadata.properties.clone();
            if keeps_class { properties } else { properties.without_class_defaults() }
        });
        let inherited = context.properties.clone().overridden_by(&of_tile);
        let mut entity = Entity {
            certainty,
            id: Some(object.id.clone()),
            name: object.metadata.name.clone(),
            guess,
            shape: match &object.shape {
                ObjectShape::Polyline(corners) => ObjectShape::Polyline(corners.iter().copied().map(place).collect()),
                other => other.clone(),
            },
            settings: settings::pick(role, &inherited.overridden_by(&object.metadata.properties), &mut self.notes),
            piece: tile_placement
                .map(|tile_placement| (MapPiece::Object(object.id.clone()), place(tile_placement.middle()))),
            is_hidden: object.is_hidden || !context.layer.is_visible,
            ..Entity::new(role, context.index, origin, outlines)
        };
        if let Some(stops) = track::points(object, self.map.cell).filter(|_| role == Role::Moving) {
            let (outline, path) = track::lift(&Vec::from_iter(stops.into_iter().map(place)), self.map.cell);
            entity.outlines = vec![outline];
            entity.settings.insert("path".into(), path);
        }
        self.add(entity)
    }
}
