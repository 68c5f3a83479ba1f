//! One representation for both Tiled maps and LDtk levels. Its units are the map's pixels, and y points down.

mod grid;
mod image;
mod ldtk;
mod placement;
mod properties;
mod tiled;

use std::collections::BTreeMap;
use std::fmt::Display;

pub use grid::{GridKind, TileGrid};
pub use image::MapImage;
use nalgebra::{Point2, Vector2};
pub use placement::TilePlacement;
pub use properties::*;
use surefoot_draw::Colour;
use surefoot_files::Location;
use surefoot_schema::limits::MAX_MAP_BYTES;
use surefoot_schema::{Read, SceneError};

pub type MapPoint = Point2<f64>;
pub type MapVector = Vector2<f64>;

pub const EXTENSIONS: [&str; 4] = ["tmx", "tmj", "json", "ldtk"];

#[derive(Debug, Default)]
pub struct TileMap {
    pub name: String,
    /// The map's size, or `None` if it is infinite.
    pub size: Option<MapVector>,
    /// The size of one cell of the map's grid.
    pub cell: MapVector,
    pub background: Option<Colour>,
    /// The centre of the view at which all layers line up, whatever their parallax.
    pub parallax_centre: MapVector,
    /// Whether tiles are drawn from right to left, and whether from bottom to top.
    pub is_drawn_backward: [bool; 2],
    pub properties: Properties,
    pub tilesets: Vec<Tileset>,
    /// The layers from back to front. A group is followed by its children.
    pub layers: Vec<Layer>,
    /// The level that follows this one in its project.
    pub next: Option<Location>,
    /// Warnings about parts of the file that could not be read and were left out.
    pub notes: Vec<String>,
}

/// The name, class and custom properties that a designer gave to a layer, a tileset, a tile or an object.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub name: String,
    pub class: String,
    /// The enum tags of an LDtk tile after its first, which is its class.
    pub tags: Vec<String>,
    pub properties: Properties,
}

impl Metadata {
    /// The class, and each tag that counts as one.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        [&self.class].into_iter().chain(&self.tags).map(String::as_str).filter(|class| !class.is_empty())
    }
}

/// A layer, with the offset, tint, visibility and parallax of its groups already applied.
#[derive(Clone, Debug)]
pub struct Layer {
    pub id: String,
    /// The layer's own metadata, followed by that of its groups from the innermost outwards.
    pub metadata_stack: Vec<Metadata>,
    pub offset: MapVector,
    /// The layer's tint, with its opacity in the alpha channel.
    pub tint: Colour,
    pub is_visible: bool,
    /// The layer's scrolling speed on each axis, as a multiple of the level's.
    pub parallax: MapVector,
    pub scale: f64,
    pub content: LayerContent,
}

#[derive(Clone, Debug, Default)]
pub enum LayerContent {
    #[default]
    Nothing,
    Tiles(TileGrid),
    Objects {
        all: Vec<Object>,
        /// Whether the objects are drawn from the top of the map downwards, instead of in list order.
        is_top_down: bool,
    },
    Image {
        image: MapImage,
        repeats: [bool; 2],
        /// The corner and size of the image's part to draw, and its size on the map. `None` draws it all, unscaled.
        crop: Option<([MapVector; 2], MapVector)>,
        /// The corners of the area outside which it is cut off, in the layer's pixels.
        clip: Option<[MapPoint; 2]>,
    },
}

/// One use of a tile, in a grid cell or on an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileRef {
    pub tileset: u32,
    pub id: u32,
    /// Whether the tile is flipped diagonally, horizontally and vertically. The flips apply in that order.
    pub flips: [bool; 3],
    pub opacity: u8,
    /// The tile's offset from its cell, in pixels.
    pub pixel_offset: [i16; 2],
}

#[derive(Debug, Default)]
pub struct Tileset {
    pub metadata: Metadata,
    pub(crate) tile_size: MapVector,
    pub margin: f64,
    pub spacing: f64,
    /// The offset at which the tiles are drawn, in pixels.
    pub offset: MapVector,
    /// The point of a tile object that its position refers to, in fractions of its size.
    pub anchor: MapVector,
    /// Whether a tile is scaled to the size of its cell.
    pub(crate) fits_cell: bool,
    /// Whether a scaled tile keeps its aspect ratio.
    pub(crate) keeps_proportions: bool,
    pub image: Option<MapImage>,
    /// The tiles that have data of their own, by id. Plain tiles are left out.
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Debug, Default)]
pub struct Tile {
    pub metadata: Metadata,
    /// The tile's collision shapes.
    pub shapes: Vec<Object>,
    pub image: Option<MapImage>,
    /// The corner and the size of the tile's rectangle in its own image, or else in its tileset's.
    pub part: Option<[MapVector; 2]>,
    /// The frames of the tile's animation, each as a tile id and a duration in seconds.
    pub frames: Vec<(u32, f64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub id: String,
    pub metadata: Metadata,
    pub at: MapPoint,
    pub size: MapVector,
    /// The rotation about `at`, in degrees clockwise.
    pub rotation: f64,
    pub shape: ObjectShape,
    pub tile: Option<TileRef>,
    /// The corner and the size of the object's tile, if the tile does not simply fill the object.
    pub inset: Option<[MapVector; 2]>,
    pub is_hidden: bool,
    pub transparency: f32,
}

#[derive(Clone, Debug, Default)]
pub enum ObjectShape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Vec<MapPoint>),
    Polyline(Vec<MapPoint>),
    Text(String),
}

pub fn is_map(location: &Location) -> bool {
    EXTENSIONS.contains(&location.extension().as_str())
}

/// Whether the file is a Tiled world, which lists maps.
pub fn is_world(location: &Location) -> bool {
    location.extension() == "world"
}

/// Whether the file is an LDtk project, which may have been saved as `.json`.
pub fn is_ldtk(location: &Location) -> bool {
    location.extension() == "ldtk" || (location.extension() == "json" && tiled::holds_ldtk_project(location))
}

/// The location of each level of a whole LDtk project or a Tiled world. For any other file, only `location` itself.
pub fn levels(location: &Location) -> Read<Vec<Location>> {
    if is_world(location) {
        tiled::world::maps(location)
    } else if location.level().is_none() && is_ldtk(location) {
        ldtk::levels(location)
    } else {
        Ok(vec![location.clone()])
    }
}

fn text(location: &Location) -> Result<String, String> {
    surefoot_files::text::decode(&location.bytes(MAX_MAP_BYTES)?)
}

/// Reads a colour as both editors write it. Tiled puts the alpha first.
fn parse_colour(text: &str) -> Option<Colour> {
    let digits = text.trim().trim_start_matches('#');
    let Colour(mut bytes) = Colour::from_hex(digits)?;
    bytes.rotate_left(usize::from(digits.len() == 8));
    Some(Colour(bytes))
}

fn unreadable(location: &Location, cause: impl Display, fix: &str) -> SceneError {
    SceneError::plain(format!("cannot read {}: {cause}", location.label()))
        .help(location.suggested_fix().unwrap_or_else(|| fix.into()))
}

impl TileMap {
    pub fn load(location: &Location) -> Result<Self, SceneError> {
        let map = if location.extension() == "ldtk" { ldtk::read(location) } else { tiled::read(location) }?;
        if !map.cell.iter().all(|side| (1.0..=1e6).contains(side)) {
            return Err(SceneError::plain(format!("{} has tiles of no size", location.label()))
                .help("set the tile width and height in the map's properties"));
        }
        Ok(map)
    }

    pub fn tileset(&self, cell: TileRef) -> &Tileset {
        &self.tilesets[cell.tileset as usize]
    }

    pub fn tile(&self, cell: TileRef) -> Option<&Tile> {
        self.tileset(cell).tiles.get(&cell.id)
    }

    pub fn image(&self, cell: TileRef) -> Option<&MapImage> {
        self.tile(cell).and_then(|tile| tile.image.as_ref()).or(self.tileset(cell).image.as_ref())
    }
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            id: String::new(),
            metadata_stack: Vec::new(),
            offset: MapVector::zeros(),
            tint: surefoot_draw::colour::WHITE,
            is_visible: true,
            parallax: MapVector::repeat(1.0),
            scale: 1.0,
            content: LayerContent::Nothing,
        }
    }
}

impl Layer {
    pub fn name(&self) -> &str {
        &self.metadata_stack[0].name
    }

    pub fn objects(&self) -> &[Object] {
        if let LayerContent::Objects { all, .. } = &self.content { all } else { &[] }
    }

    pub fn grid(&self) -> Option<&TileGrid> {
        if let LayerContent::Tiles(grid) = &self.content { Some(grid) } else { None }
    }

    /// The tile of each of its cells and objects.
    pub fn tiles(&self) -> impl Iterator<Item = TileRef> {
        let cells = self.grid().into_iter().flat_map(TileGrid::cells).map(|(_, cell)| cell);
        cells.chain(self.objects().iter().filter_map(|object| object.tile))
    }
}

impl TileRef {
    fn plain(tileset: usize, id: u32) -> Self {
        Self { tileset: tileset as u32, id, flips: [false; 3], opacity: u8::MAX, pixel_offset: [0; 2] }
    }
}

impl Object {
    /// Transforms a point from the object's local space to its layer's space.
    pub fn transform(&self, local: MapPoint) -> MapPoint {
        let (sin, cos) = libm::sincos(self.rotation.to_radians());
        self.at + MapVector::new(local.x * cos - local.y * sin, local.x * sin + local.y * cos)
    }
}
