//! Rewrites a tile layer's data as CSV of the right length.
//!
//! The `tiled` crate panics on a layer that is short, unpacks without a limit, and cannot read `<tile>` lists.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use roxmltree::Node;
use ruzstd::decoding::StreamingDecoder;

use crate::keys::limits::MAP_CELLS;

/// How far from the origin a chunk may lie, in tiles.
const FURTHEST_CHUNK: i64 = 1_000_000;

/// A replacement for the `<data>` element `data`.
pub(super) fn as_csv(data: Node, is_infinite: bool, cells_left: &mut usize) -> Result<String, String> {
    let mut content = String::new();
    if is_infinite {
        for chunk in data.children().filter(|child| child.has_tag_name("chunk")) {
            let [x, y] = [whole(chunk, "x", -FURTHEST_CHUNK)?, whole(chunk, "y", -FURTHEST_CHUNK)?];
            let [width, height] = take_cells(chunk, cells_left)?;
            let csv = block(data, chunk, width * height)?;
            content += &format!(r#"<chunk x="{x}" y="{y}" width="{width}" height="{height}">{csv}</chunk>"#);
        }
    } else {
        let [width, height] = take_cells(data.parent().unwrap_or(data), cells_left)?;
        content = block(data, data, width * height)?;
    }
    Ok(format!(r#"<data encoding="csv">{content}</data>"#))
}

fn whole(node: Node, key: &str, least: i64) -> Result<i64, String> {
    let number = node.attribute(key).and_then(|text| text.parse().ok());
    number
        .filter(|number| (least..=FURTHEST_CHUNK).contains(number))
        .ok_or_else(|| format!("`{key}` must be a whole number from {least} to {FURTHEST_CHUNK}"))
}

/// The width and height of `node`, if the map has room for that many more cells.
fn take_cells(node: Node, cells_left: &mut usize) -> Result<[usize; 2], String> {
    let [width, height] = [whole(node, "width", 1)? as usize, whole(node, "height", 1)? as usize];
    *cells_left = cells_left
        .checked_sub(width.saturating_mul(height))
        .ok_or_else(|| format!("the map's layers have more than the limit of {MAP_CELLS} cells"))?;
    Ok([width, height])
}

/// The `count` cells in `holder`, which is `data` or one of its chunks.
fn block(data: Node, holder: Node, count: usize) -> Result<String, String> {
    let text: String = holder.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
    let number = |text: &str| text.trim().parse().map_err(|_| format!("{:?} is not a tile's number", text.trim()));
    let tiles: Vec<u32> = match data.attribute("encoding") {
        Some("csv") => text.trim().split_terminator(',').map(number).collect::<Result<_, _>>()?,
        Some("base64") => unpack(&text, data.attribute("compression").unwrap_or_default(), count)?,
        Some(other) => return Err(format!("the encoding {other:?} is not one of Tiled's")),
        None => (holder.children().filter(|child| child.has_tag_name("tile")))
            .map(|tile| number(tile.attribute("gid").unwrap_or("0")))
            .collect::<Result<_, _>>()?,
    };
    if tiles.len() != count {
        let found = if tiles.len() < count { format!("only {}", tiles.len()) } else { "more".into() };
        return Err(format!("its width and height call for {count} tiles, but it has {found}"));
    }
    let mut csv: String = tiles.iter().map(|tile| format!("{tile},")).collect();
    csv.pop();
    Ok(csv)
}

/// Stops one tile past `count`.
fn unpack(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("its data is damaged: {error}");
    let packed =
        BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).map_err(|error| damaged(&error))?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?),
        other => return Err(format!("the compression {other:?} is not one of Tiled's")),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
