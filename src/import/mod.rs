//! Turns a Tiled map's geometry into the text of a scene.

mod cells;
mod layers;
mod load;
mod merge;
mod outline;
mod properties;
mod write;

use std::collections::BTreeMap;
use std::path::Path;

use tiled::Orientation;

use crate::keys::SceneError;
use crate::scene::Scene;
use outline::Outline;
use properties::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Player,
    Fixed,
    Junk,
    Moving,
    Goal,
    Hazard,
    Pickup,
    Checkpoint,
}

impl Role {
    pub const ALL: [(&str, Self); 8] = [
        ("player", Self::Player),
        ("fixed", Self::Fixed),
        ("junk", Self::Junk),
        ("moving", Self::Moving),
        ("goal", Self::Goal),
        ("hazard", Self::Hazard),
        ("pickup", Self::Pickup),
        ("checkpoint", Self::Checkpoint),
    ];

    /// By its own name, or by what Box2D calls it.
    pub fn named(name: &str) -> Option<Self> {
        let body_types = [("static", Self::Fixed), ("dynamic", Self::Junk), ("kinematic", Self::Moving)];
        Self::ALL.into_iter().chain(body_types).find(|(known, _)| same_name(known, name)).map(|(_, role)| role)
    }

    fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    fn is_body(self) -> bool {
        matches!(self, Self::Fixed | Self::Junk | Self::Moving)
    }
}

fn same_name(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

pub(crate) struct Options {
    /// `None` for the map's tile width.
    pub pixels_per_metre: Option<f64>,
    /// Layers in which everything is solid.
    pub solid: Vec<String>,
    /// What the map's own classes stand for.
    pub classes: Vec<(String, Role)>,
}

/// An object, a tile or a block of tiles, in map pixels.
struct Thing {
    role: Role,
    name: String,
    /// Where a designer would find it, such as `object 7 in layer "ground"`.
    origin: String,
    outlines: Vec<Outline>,
    settings: Settings,
}

/// What was left out or changed, and how many times.
#[derive(Default)]
struct Notes(BTreeMap<String, usize>);

impl Notes {
    fn add(&mut self, note: String) {
        *self.0.entry(note).or_default() += 1;
    }
}

pub(crate) struct Imported {
    pub text: String,
    /// How many things of each role the scene has.
    pub counts: Vec<(&'static str, usize)>,
    pub notes: Vec<String>,
}

pub(crate) fn import(path: &Path, options: &Options) -> Result<Imported, SceneError> {
    let map = load::map(path)?;
    if map.orientation != Orientation::Orthogonal {
        return Err(SceneError::plain(format!("{} is {}, not orthogonal", path.display(), map.orientation))
            .help("a side view needs a map whose orientation is orthogonal"));
    }
    if map.tile_width == 0 || map.tile_height == 0 {
        return Err(SceneError::plain(format!("{} has tiles of no size", path.display()))
            .help("set the tile width and height in the map's properties"));
    }
    let pixels_per_metre = options.pixels_per_metre.unwrap_or(map.tile_width.into());
    let mut notes = Notes::default();
    let things = layers::survey(&map, options, pixels_per_metre, &mut notes)?;
    let (text, counts) = write::scene(path, &things, pixels_per_metre, &mut notes)?;
    Scene::from_text(&text)
        .map_err(|error| error.about(&format!("{} makes a scene that is refused", path.display())))?;
    let tally = |(note, count): (String, usize)| if count == 1 { note } else { format!("{note} ({count} times)") };
    Ok(Imported {
        text,
        counts: counts.into_iter().map(|(role, count)| (role.name(), count)).collect(),
        notes: notes.0.into_iter().map(tally).collect(),
    })
}
