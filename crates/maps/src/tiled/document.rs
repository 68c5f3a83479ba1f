//! Opens one of Tiled's files, whether it was saved as XML or as JSON.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use surefoot_files::Location;

use super::{file, xml};

pub(super) enum Document {
    Map(Box<file::Map>),
    Tileset(Box<file::Tileset>),
    Template(Box<file::Template>),
    LdtkProject,
    /// Any other document, with the name of its kind. The name is empty for JSON that states none.
    Other(String),
}

/// The keys that tell one kind of JSON file from another. Old versions of Tiled write no `type`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    #[serde(rename = "type")]
    kind: Option<String>,
    defs: Option<IgnoredAny>,
    layers: Option<IgnoredAny>,
    object: Option<IgnoredAny>,
    tilewidth: Option<IgnoredAny>,
}

pub(super) fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| {
        let kind = if error.is_data() { "in Tiled's format" } else { "valid JSON" };
        format!("it is not {kind}: {error}")
    })
}

pub(super) fn is_ldtk_project(text: &str) -> bool {
    parse_json::<Header>(text).is_ok_and(|header| header.defs.is_some())
}

impl Document {
    pub fn read(location: &Location) -> Result<Self, String> {
        let text = crate::text(location)?;
        match text.trim_ascii_start().chars().next() {
            None => Err("it is empty".into()),
            Some('{') => Self::from_json(&text),
            Some('[') => parse_json::<IgnoredAny>(&text).map(|_| Self::Other(String::new())),
            Some(_) => xml::read(text.trim_ascii_start()),
        }
    }

    fn from_json(text: &str) -> Result<Self, String> {
        let header: Header = parse_json(text)?;
        let kind = match header.kind.as_deref().unwrap_or_default() {
            _ if header.defs.is_some() => return Ok(Self::LdtkProject),
            "" if header.layers.is_some() => "map",
            "" if header.object.is_some() => "template",
            "" if header.tilewidth.is_some() => "tileset",
            stated => stated,
        };
        Ok(match kind {
            "map" => Self::Map(parse_json(text)?),
            "tileset" => Self::Tileset(parse_json(text)?),
            "template" => Self::Template(parse_json(text)?),
            other => Self::Other(other.into()),
        })
    }
}
