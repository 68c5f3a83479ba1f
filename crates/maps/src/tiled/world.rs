//! A Tiled world, read as a list of maps.
//!
//! See <https://doc.mapeditor.org/en/stable/manual/worlds/>.

use regex_lite::Regex;
use serde::Deserialize;
use surefoot_files::Location;
use surefoot_schema::Read;

use super::document::parse_json;
use crate::unreadable;

#[derive(Default, Deserialize)]
#[serde(default)]
struct World {
    maps: Vec<Entry>,
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    file_name: String,
}

/// Stands for each file in the world's folder whose name matches. Its two captures are the map's column and row.
#[derive(Deserialize)]
struct Pattern {
    regexp: String,
}

impl Pattern {
    /// The names that match, row by row.
    fn select(&self, names: impl IntoIterator<Item = String>) -> Result<Vec<String>, String> {
        let regex =
            Regex::new(&self.regexp).map_err(|error| format!("its pattern {:?} is invalid: {error}", self.regexp))?;
        let place = |name: String| {
            let captures = regex.captures(&name)?;
            let [column, row] = [1, 2].map(|index| captures.get(index).and_then(|it| it.as_str().parse::<i64>().ok()));
            Some((row, column, name))
        };
        let mut found = Vec::from_iter(names.into_iter().filter_map(place));
        found.sort();
        Ok(found.into_iter().map(|(.., name)| name).collect())
    }
}

/// The maps that the world lists, followed by those that its patterns match.
pub(crate) fn maps(location: &Location) -> Read<Vec<Location>> {
    let refuse = |cause: String| unreadable(location, cause, "open the world in Tiled, and add its maps again");
    let World { maps, patterns } = crate::text(location).and_then(|text| parse_json(&text)).map_err(refuse)?;
    let mut names = Vec::from_iter(maps.into_iter().map(|entry| entry.file_name));
    for pattern in patterns {
        let is_new_map = |name: &String| crate::is_map(&location.sibling(name)) && !names.contains(name);
        names.extend(pattern.select(location.sibling_names().into_iter().filter(is_new_map)).map_err(refuse)?);
    }
    match names.iter().find(|name| !location.sibling(name).exists()) {
        Some(missing) => Err(refuse(format!("it lists {missing:?}, and there is no such file"))),
        None if names.is_empty() => Err(refuse("it has no maps".into())),
        None => Ok(names.iter().map(|name| location.sibling(name)).collect()),
    }
}
