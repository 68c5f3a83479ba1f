//! The keys that every character has, and tuning files.

use std::sync::Arc;

use surefoot_controller::Tuning;
use surefoot_files::Location;
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::{POSITION, SPEED};
use surefoot_schema::{Field, Link, Read, SceneError, Section, Source, Table, keys, syntax};

use super::tuning;
use crate::PLAYER;
use crate::scene::art::MapPiece;

pub const MAX_HEALTH: u32 = 1_000;

keys! {
    pub struct CharacterKeys {
        /// Where the middle of the feet starts.
        at: Point = Point::origin(), within(POSITION).unit("m");
        /// The character's velocity at the start.
        velocity: Vector = Vector::zeros(), within(SPEED).unit("m/s");
        /// How much damage the character can take before it dies. With more than 1, it is shown as hearts.
        health: u32 = 1, within(1.0..=MAX_HEALTH as f64);
        /// The JSON file of a sprite sheet that Aseprite exported.
        sheet: Option<String> = None, links_to(Link::File);
        /// The piece of the `[art]` map that is drawn as the character. Importing a map sets this key.
        art: Option<MapPiece> = None;
        /// A `*.tuning.toml` file with any of the tuning keys that follow. Keys in this table override the file's.
        tuning: Option<String> = None, links_to(Link::File);
    }
}

pub const TABLE: Section = Section::table(PLAYER, "The character that the player controls.", CharacterKeys::KEYS);

#[derive(Clone, Debug, Default)]
pub struct CharacterDef {
    pub name: Arc<str>,
    pub at: Point,
    pub velocity: Vector,
    pub health: u32,
    pub tuning: Tuning,
    pub sheet: Option<Location>,
    pub art: Option<MapPiece>,
}

impl CharacterDef {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), health: 1, ..Self::default() }
    }

    pub fn read(table: &Table, name: &str) -> Read<Self> {
        let mut def = Self::named(name);
        def.update(table).map(|()| def)
    }

    /// Takes the values that `table` gives, and keeps the rest.
    pub fn update(&mut self, table: &Table) -> Read<()> {
        let Self { at, velocity, health, .. } = *self;
        let mut keys = CharacterKeys { at, velocity, health, sheet: None, art: self.art.take(), tuning: None };
        keys.update(table)?;
        (self.at, self.velocity, self.health, self.art) = (keys.at, keys.velocity, keys.health, keys.art);
        self.sheet = table.get(CharacterKeys::sheet.name, Field::location)?.or(self.sheet.take());
        if let Some(location) = table.get(CharacterKeys::tuning.name, Field::location)? {
            let field = table.field(&CharacterKeys::tuning)?;
            let text = location.text().map_err(|cause| field.unreadable(&location, &cause))?;
            apply_tuning_file(&Source { location, text }, &mut self.tuning)?;
        }
        tuning::update(&mut self.tuning, table)
    }
}

/// Applies a tuning file on top of `tuning`.
pub fn apply_tuning_file(source: &Source, tuning: &mut Tuning) -> Read<()> {
    let document = syntax::parse(source)?;
    let table = Table::root(source, &document, "the tuning");
    table.deny_unknown_keys(tuning::KEYS.iter().map(|key| key.name))?;
    tuning::update(tuning, &table)
}

/// Splits a `KEY=VALUE` from the command line. A text value needs no quotes.
pub fn setting_line(setting: &str) -> Read<(&str, toml_edit::Value)> {
    let Some((key, value)) = setting.split_once('=') else {
        return Err(SceneError::plain("it has no `=`").help("write KEY=VALUE, like jump_height=3"));
    };
    let value = value.trim();
    let value = match (value.parse::<toml_edit::Value>(), value.parse::<f64>()) {
        (Ok(value), _) => value,
        (_, Ok(number)) => number.into(),
        _ => value.into(),
    };
    Ok((key.trim(), value))
}

pub fn apply_setting(setting: &str, tuning: &mut Tuning) -> Read<()> {
    let (key, value) = setting_line(setting)?;
    apply_tuning_file(
        &Source { location: surefoot_files::FileSystem::default().on_disk("--set"), text: format!("{key} = {value}") },
        tuning,
    )
}
