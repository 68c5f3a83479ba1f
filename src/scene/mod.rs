//! Scene files, read into checked definitions.

mod beat;
mod bodies;
mod characters;
mod course;
mod error;
pub(crate) mod expect;
mod hoard;

mod inputs;
pub(crate) mod limits;
mod matrix;
#[cfg(test)]
pub(crate) mod properties;
mod reader;
pub(crate) mod schema;
mod source;
mod syntax;

use std::sync::Arc;

pub(crate) use beat::check_beatable;
pub(crate) use characters::{CharacterDef, CreatureDef, PLAYER, apply_setting, apply_tuning_file};
pub(crate) use error::SceneError;
pub(crate) use inputs::{BUTTONS, Button, Hold};
pub(crate) use matrix::{Matrix, Variant};
use reader::{Field, Read, Table};
pub(crate) use source::{Location, Source};

use crate::audio::Soundtrack;
use crate::beat::BeatDef;
use crate::course::Zone;
use crate::hoard::HoardDef;
use crate::physics::Point;
use crate::time::Seconds;
use crate::world::{BodyDef, JointDef};

/// The newest version of the file format that this program reads.
const FORMAT: u64 = 1;

/// How far below the lowest starting thing the world ends.
const ABYSS_DEPTH: f32 = 100.0;

const KEYS: &[&str] = &[
    "format", "name", "about", "duration", "seed", "autoplay", "world", "player", "creature", "body", "joint", "sign",
    "zone", "next", "hoard", "beat", "input", "expect", "matrix",
];

/// Words on a board in the level.
#[derive(Clone, Debug)]
pub(crate) struct Sign {
    pub at: Point,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    /// The text that it was read from.
    pub source: Arc<Source>,
    pub name: String,
    /// A line that says what to watch for.
    pub about: String,
    pub duration: Seconds,
    pub seed: u64,
    /// Whether the game's bot plays, in place of the script.
    pub autoplay: bool,
    pub gravity: f32,
    /// Whether junk that has come to rest leaves the solver.
    pub settling: bool,
    pub player: Option<CharacterDef>,
    pub creatures: Vec<CreatureDef>,
    pub bodies: Vec<Arc<BodyDef>>,
    pub joints: Vec<JointDef>,
    pub signs: Vec<Sign>,
    pub zones: Vec<Zone>,
    /// The level that follows this one.
    pub next: Option<Location>,
    pub hoard: Option<HoardDef>,
    pub beat: Option<Arc<BeatDef>>,
    pub music: Soundtrack,
    /// Why the chart cannot be beaten, if it cannot.
    pub unbeatable: Option<SceneError>,
    pub inputs: Vec<Hold>,
    pub expectations: Vec<expect::Expectation>,
    pub matrix: Matrix,
}

impl Scene {
    pub fn load(location: Location) -> Result<Self, SceneError> {
        Self::parse(&Source::read(location)?)
    }

    /// Reads a scene that is no file's.
    pub fn from_text(text: &str) -> Result<Self, SceneError> {
        Self::parse(&Source { location: Location::BuiltIn("generated.toml".into()), text: text.to_owned() })
    }

    pub fn parse(source: &Source) -> Read<Self> {
        if is_tuning_file(&source.location.label()) {
            return Err(SceneError::plain(format!("{} is a tuning file, not a scene", source.location.label()))
                .help("name it as `tuning` under a scene's [player]"));
        }
        let document = syntax::parse(source)?;
        let root = Table::root(source, &document, "the scene");
        // First, because a newer format's keys would otherwise look like mistakes.
        root.get("format", |field| match field.whole(1.0..=1e15)? {
            FORMAT => Ok(()),
            newer => Err(field
                .error(format!("is {newer}, but this Surefoot reads only format {FORMAT}"))
                .help("open it with a newer Surefoot")),
        })?;
        root.only(KEYS)?;
        let (gravity, settling) = match root.table("world")? {
            Some(world) => {
                world.only(&["gravity", "settling"])?;
                (world.number("gravity", limits::GRAVITY)?, world.get("settling", Field::flag)?)
            }
            None => (None, None),
        };
        let (bodies, names) = bodies::read_bodies(&root)?;
        let mut scene = Self {
            source: source.clone().into(),
            name: root.get("name", Field::text)?.unwrap_or_else(|| source.location.stem()),
            about: root.get("about", Field::text)?.unwrap_or_default(),
            duration: root.seconds("duration", limits::DURATION)?.unwrap_or(Seconds(10.0)),
            seed: root.get("seed", |field| field.whole(limits::SEED))?.unwrap_or(1),
            autoplay: root.get("autoplay", Field::flag)?.unwrap_or(false),
            gravity: gravity.unwrap_or(40.0),
            settling: settling.unwrap_or(true),
            player: characters::read_player(&root)?,
            creatures: characters::read_creatures(&root)?,
            joints: bodies::read_joints(&root, &bodies, &names)?,
            bodies,
            signs: root.tables("sign", limits::BODIES)?.iter().map(read_sign).collect::<Read<_>>()?,
            zones: Vec::new(),
            next: None,
            hoard: None,
            beat: None,
            music: Soundtrack::default(),
            unbeatable: None,
            inputs: inputs::read_inputs(&root)?,
            expectations: Vec::new(),
            matrix: matrix::read(&root)?,
        };
        if root.has("hoard") && root.has("beat") {
            return Err(root
                .error_at("beat", "a scene has `[hoard]` or `[beat]`, not both")
                .help("remove one of them"));
        }
        if scene.autoplay && !root.has("hoard") && !root.has("beat") {
            return Err(root
                .error_at("autoplay", "`autoplay` is on, but the scene has no game for a bot to play")
                .help("add [hoard] or [beat], or remove the key"));
        }
        hoard::read(&root, &mut scene)?;
        beat::read(&root, &mut scene)?;
        course::read(&root, &mut scene)?;
        scene.expectations = expect::read_expectations(&root, &scene, &names)?;
        Ok(scene)
    }

    /// An empty file is a scene of nothing, but more likely a save that failed.
    pub fn unless_blank(self) -> Read<Self> {
        if self.source.text.trim().is_empty() {
            return Err(SceneError::plain(format!("{} is empty", self.source.location.label()))
                .help("save it again, or delete it"));
        }
        Ok(self)
    }

    pub fn has_player(&self) -> bool {
        self.player.is_some() || self.beat.is_some()
    }

    /// The height of the lowest thing that the scene starts with.
    pub fn bottom(&self) -> f32 {
        let characters = self.player.iter().chain(self.creatures.iter().map(|creature| &creature.character));
        let floors = self.beat.iter().map(|beat| beat.bottom()).chain(self.hoard.iter().map(|_| -1.0));
        characters
            .map(|character| character.at.y)
            .chain(self.bodies.iter().map(|body| body.bottom()))
            .chain(floors)
            .reduce(f32::min)
            .unwrap_or(0.0)
    }

    /// Below this height, a thing is out of the world.
    pub fn abyss(&self) -> f32 {
        self.bottom() - ABYSS_DEPTH
    }
}

pub(crate) fn is_tuning_file(name: &str) -> bool {
    name.to_lowercase().ends_with(".tuning.toml")
}

fn read_sign(table: &Table) -> Read<Sign> {
    table.only(&["at", "text"])?;
    let at = table.require("at", "[0.0, 3.0]", |field| field.vector(limits::PLACE))?.into();
    Ok(Sign { at, text: table.require("text", "\"Mind the gap\"", Field::text)? })
}
