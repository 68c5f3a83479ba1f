//! Turns a Tiled or LDtk map into the text of a scene.

mod coverage;
pub mod definitions;
mod guess;
mod keywords;
mod merge;
mod notes;
mod outline;
mod overrides;
mod role;
mod scan;
mod settings;
mod start;
mod tables;
mod write;

use guess::Certainty;
pub use notes::Guess;
use notes::Notes;
use outline::Outline;
pub use overrides::{Override, Subject, SubjectKind, Unmatched};
pub use role::Role;
use settings::Settings;
use surefoot_engine::game::enclosing_manifest;
use surefoot_engine::scene::art::MapPiece;
use surefoot_files::Location;
use surefoot_maps::{MapPoint, ObjectShape, TileMap};
use surefoot_schema::{Read, SceneError, Source};

/// How to import a map.
#[derive(Clone, Default)]
pub struct Options {
    /// The scale. With `None`, the map's own property is used, or else its tile width.
    pub pixels_per_metre: Option<f64>,
    /// The layers in which everything is solid unless it has a role of its own.
    pub solid: Vec<String>,
    /// A later one beats an earlier one.
    pub overrides: Vec<Override>,
}

impl Options {
    /// The options that the `[roles]` of a map's game give it, and then those of the scenes that extend it.
    pub fn for_map(map: &Location, extended_by: &[&Source]) -> Read<Self> {
        let game = enclosing_manifest(map)?;
        let tables = game.iter().chain(extended_by.iter().rev().copied()).map(Override::all_in);
        Ok(Self { overrides: tables.collect::<Read<Vec<_>>>()?.concat(), ..Self::default() })
    }
}

/// The text of the scene that the file at `location` stands for, if it is a map.
pub fn convert(location: &Location, extended_by: &[&Source]) -> Option<Read<String>> {
    if surefoot_maps::is_world(location) {
        let refuse = |maps: Vec<Location>| {
            Err(SceneError::plain(format!("{} is a Tiled world, which is a list of levels", location.label())).help(
                format!("name one of its maps, such as {}, or put the world in a game's `levels`", maps[0].label()),
            ))
        };
        return Some(surefoot_maps::levels(location).and_then(refuse));
    }
    let convert = || Ok(import_in_place(location, &Options::for_map(location, extended_by)?)?.text);
    surefoot_maps::is_map(location).then(convert)
}

/// Something that the map adds to the scene: an object, a tile or a block of tiles. Its coordinates are map pixels.
#[derive(Clone)]
struct Entity {
    role: Role,
    certainty: Certainty,
    /// The object's id, or `None` for tiles.
    id: Option<String>,
    name: String,
    /// Where a designer would find the entity, such as `object 7 in layer "ground"`.
    origin: String,
    /// The guess at its role. It is not yet in the notes, since a better guess may replace this entity.
    guess: Option<Guess>,
    layer: usize,
    outlines: Vec<Outline>,
    /// The object's shape. A polyline's corners are in map coordinates.
    shape: ObjectShape,
    settings: Settings,
    /// The part of the map's art that shows the entity, and that part's centre.
    piece: Option<(MapPiece, MapPoint)>,
    /// Whether the entity is hidden in the editor.
    is_hidden: bool,
}

impl Entity {
    fn new(role: Role, layer: usize, origin: String, outlines: Vec<Outline>) -> Self {
        let (id, name, guess, shape, settings, piece, is_hidden) = Default::default();
        Self {
            role,
            certainty: Certainty::Explicit,
            id,
            name,
            origin,
            guess,
            layer,
            outlines,
            shape,
            settings,
            piece,
            is_hidden,
        }
    }

    fn bounds(&self) -> (MapPoint, MapPoint) {
        outline::bounds(self.outlines.iter().flatten())
    }

    fn middle(&self) -> MapPoint {
        let (min, max) = self.bounds();
        nalgebra::center(&min, &max)
    }
}

pub struct Imported {
    pub text: String,
    /// The number of entities of each role in the scene.
    pub counts: Vec<(&'static str, usize)>,
    pub guesses: Vec<Guess>,
    /// The routine notes. They leave out the doubtful guesses.
    pub notes: Vec<String>,
    /// The overrides that name something in the map, and those that do not.
    pub matched: Vec<Override>,
    pub unmatched: Vec<Unmatched>,
}

/// Imports the map at `location` as a scene that stands in its place, as happens when it is played directly.
pub fn import_in_place(location: &Location, options: &Options) -> Read<Imported> {
    let map = TileMap::load(location)?;
    import(&map, location, options, location, map.next.as_ref())
}

/// Converts `map` to a scene that will be saved at `home`. `next` is the following level, which need not exist yet.
pub fn import(
    map: &TileMap,
    location: &Location,
    options: &Options,
    home: &Location,
    next: Option<&Location>,
) -> Read<Imported> {
    guess::check_solid_layers(map, options)?;
    let own_scale = map.properties.text("pixels_per_metre").or(map.properties.text("pixels_per_meter"));
    let own_scale = own_scale.and_then(|text| text.parse().ok()).filter(|scale| (0.01..=100_000.0).contains(scale));
    let pixels_per_metre = options.pixels_per_metre.or(own_scale).unwrap_or(map.cell.x);
    let (mut entities, mut notes) = scan::scan(map, options, pixels_per_metre)?;
    map.notes.iter().for_each(|note| notes.add(note.clone()));
    start::choose(map, &mut entities, pixels_per_metre, &mut notes);
    let writer = write::SceneWriter { map, location, home, next, pixels_per_metre };
    let (text, counts) = writer.scene(entities, &mut notes)?;
    let ((guesses, notes), unmatched) = (notes.finish(), overrides::unmatched(map, &options.overrides));
    let counts = counts.into_iter().map(|(role, count)| (role.into(), count)).collect();
    let matched = options.overrides.iter().filter(|given| unmatched.iter().all(|it| it.given != **given));
    Ok(Imported { text, counts, guesses, notes, matched: matched.cloned().collect(), unmatched })
}
