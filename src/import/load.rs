//! Hands the `tiled` crate only files that are decoded, well formed and within limits.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::ops::Range;
use std::path::{Path, PathBuf};

use roxmltree::{Document, ParsingOptions};
use tiled::{Loader, Map, ResourceReader};

use super::cells;
use crate::keys::limits::{MAP_CELLS, MAP_TILES, NESTING};
use crate::keys::{Location, SceneError};

/// The crate reads a file once for each way that its path is spelt. More than this is a loop.
const MOST_READS: usize = 32;

pub(super) fn map(path: &Path) -> Result<Map, SceneError> {
    let mut loader = Loader::with_reader(Reader { map: path.to_owned(), reads: BTreeMap::new() });
    loader.load_tmx_map(path).map_err(|error| match error {
        tiled::Error::ResourceLoadingError { path: file, err } => {
            let (subject, mend) = if file == path {
                (String::new(), "give a map that Tiled saved as .tmx")
            } else {
                (format!(", which {} needs", path.display()), "keep tilesets and templates where the map expects them")
            };
            let mend = Location::Disk(file.clone()).likely_mend().unwrap_or_else(|| mend.into());
            SceneError::plain(format!("cannot read {}{subject}: {err}", file.display())).help(mend)
        }
        other => SceneError::plain(format!("cannot read {} or a file that it uses: {other}", path.display()))
            .help("open it in Tiled and save it again"),
    })
}

struct Reader {
    map: PathBuf,
    reads: BTreeMap<PathBuf, usize>,
}

impl ResourceReader for Reader {
    type Resource = Cursor<String>;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Self::Resource> {
        let reads = self.reads.entry(path.canonicalize().unwrap_or_else(|_| path.to_owned())).or_default();
        *reads += 1;
        if *reads > MOST_READS {
            return Err(io::Error::other("it refers back to itself"));
        }
        let text = Location::Disk(path.to_owned()).text().and_then(|text| prepare(&text, path == self.map));
        text.map(Cursor::new).map_err(io::Error::other)
    }
}

/// The same document in the forms that the crate reads correctly.
fn prepare(text: &str, is_map: bool) -> Result<String, String> {
    let text = text.trim_ascii_start();
    if text.starts_with('{') {
        return Err("it is JSON; in Tiled, save it as XML (.tmx, .tsx or .tx)".into());
    }
    check_depth(text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| format!("it is not XML: {error}"))?;
    let root = document.root_element();
    if is_map && !root.has_tag_name("map") {
        return Err(format!("it holds a <{}>, not a <map>", root.tag_name().name()));
    }
    let counts = root.descendants().filter_map(|node| node.attribute("tilecount")?.parse::<u32>().ok());
    if counts.map(u64::from).sum::<u64>() > MAP_TILES {
        return Err(format!("its `tilecount` is past the limit of {MAP_TILES}"));
    }
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut cells_left = MAP_CELLS;
    for node in root.descendants() {
        if node.has_tag_name("data") && node.parent().is_some_and(|parent| parent.has_tag_name("layer")) {
            let is_infinite = root.attribute("infinite") == Some("1");
            let csv = cells::as_csv(node, is_infinite, &mut cells_left).map_err(|cause| {
                let layer = node.parent().and_then(|layer| layer.attribute("name")).unwrap_or_default();
                format!("line {}, layer {layer:?}: {cause}", document.text_pos_at(node.range().start).row)
            })?;
            edits.push((node.range(), csv));
        } else if node.has_tag_name("object") && !node.has_attribute("type") {
            // The crate lets a template's class beat an object's own, unless that is spelt `type`.
            edits.extend(node.attribute_node("class").map(|class| (class.range_qname(), "type".into())));
        }
    }
    let (mut prepared, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        prepared += text.get(copied..range.start).ok_or("its layers are nested in one another")?;
        prepared += &replacement;
        copied = range.end;
    }
    Ok(prepared + &text[copied..])
}

/// Both XML readers recurse, so depth is counted before either runs.
fn check_depth(text: &str) -> Result<(), String> {
    let mut depth: usize = 0;
    for pair in text.as_bytes().windows(2) {
        match pair {
            b"</" | b"/>" => depth = depth.saturating_sub(1),
            b"<!" | b"<?" => {}
            [b'<', _] if depth >= NESTING => return Err(format!("it is nested deeper than the limit of {NESTING}")),
            [b'<', _] => depth += 1,
            _ => {}
        }
    }
    Ok(())
}
