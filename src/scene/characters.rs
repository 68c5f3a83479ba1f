//! The keys that every character has, and tuning files.

use std::sync::Arc;

use crate::Tuning;
use crate::art::Piece;
use crate::keys::limits::{PLACE, SPEED};
use crate::keys::{Link, Location, Read, SceneError, Section, Source, Table, keys, syntax};
use crate::physics::{Point, Vector};

pub(crate) const PLAYER: &str = "player";

keys! {
    pub(crate) struct CharacterKeys {
        /// Where the middle of the feet starts.
        at: Point = Point::origin(), within(PLACE).unit("m");
        /// At the start.
        velocity: Vector = Vector::zeros(), within(SPEED).unit("m/s");
        /// The JSON file of a sprite sheet that Aseprite exported.
        sheet: Option<String> = None, naming(Link::File);
        /// The piece of the `[art]` map that it looks like. An import sets it.
        art: Option<Piece> = None;
        /// A `*.tuning.toml` file of the keys that follow. Those given here beat it.
        tuning: Option<String> = None, naming(Link::File);
    }
}

pub(crate) const TABLE: Section = Section::table(PLAYER, "The character that is played.", CharacterKeys::KEYS);

#[derive(Clone, Debug, Default)]
pub(crate) struct CharacterDef {
    pub name: Arc<str>,
    pub at: Point,
    pub velocity: Vector,
    pub tuning: Tuning,
    pub sheet: Option<Location>,
    pub art: Option<Piece>,
}

impl CharacterDef {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn read(table: &Table, name: &str) -> Read<Self> {
        let mut def = Self::named(name);
        def.update(table).map(|()| def)
    }

    /// Takes the values that `table` gives, and keeps the rest.
    pub fn update(&mut self, table: &Table) -> Read<()> {
        let mut keys =
            CharacterKeys { at: self.at, velocity: self.velocity, sheet: None, art: self.art.take(), tuning: None };
        keys.update(table)?;
        (self.at, self.velocity, self.art) = (keys.at, keys.velocity, keys.art);
        self.sheet = keys.sheet.map(|file| table.source.location.sibling(&file)).or(self.sheet.take());
        if let Some(location) = keys.tuning.map(|file| table.source.location.sibling(&file)) {
            let field = table.field(&CharacterKeys::tuning)?;
            let text = location.text().map_err(|cause| field.unreadable(&location, &cause))?;
            apply_tuning_file(&Source { location, text }, &mut self.tuning)?;
        }
        self.tuning.update(table)
    }
}

/// Applies a tuning file on top of `tuning`.
pub(crate) fn apply_tuning_file(source: &Source, tuning: &mut Tuning) -> Read<()> {
    let document = syntax::parse(source)?;
    let table = Table::root(source, &document, "the tuning");
    table.only(Tuning::KEYS.iter().map(|key| key.name))?;
    tuning.update(&table)
}

/// The two sides of a `KEY=VALUE` from the command line, where text needs no quotes.
pub(crate) fn setting_line(setting: &str) -> Read<(&str, toml_edit::Value)> {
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

pub(crate) fn apply_setting(setting: &str, tuning: &mut Tuning) -> Read<()> {
    let (key, value) = setting_line(setting)?;
    apply_tuning_file(&Source { location: Location::Disk("--set".into()), text: format!("{key} = {value}") }, tuning)
}
