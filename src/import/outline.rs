//! Tiled's shapes as outlines in map pixels, where y points down.

use std::f64::consts::{PI, TAU};

use nalgebra::{Point2, Vector2};
use tiled::{
    FillMode, LayerTile, Map, ObjectAlignment, ObjectData, ObjectShape, ObjectTile, Tile, TileRenderSize, Tileset,
};

pub(super) type Pixel = Point2<f64>;
pub(super) type Offset = Vector2<f64>;

/// A polygon's corners in order, or a lone point.
pub(super) type Outline = Vec<Pixel>;

/// Sides of the polygon that stands for an ellipse.
const ELLIPSE_SIDES: u32 = 24;

pub(super) fn offset(x: impl Into<f64>, y: impl Into<f64>) -> Offset {
    Offset::new(x.into(), y.into())
}

/// From the top left corner, clockwise.
pub(super) fn rectangle(least: Pixel, most: Pixel) -> Outline {
    vec![least, Pixel::new(most.x, least.y), most, Pixel::new(least.x, most.y)]
}

pub(super) fn bounds<'a>(points: impl IntoIterator<Item = &'a Pixel>) -> (Pixel, Pixel) {
    let boxes = points.into_iter().map(|point| (*point, *point));
    boxes.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1))).unwrap_or_default()
}

pub(super) fn moved(outlines: Vec<Outline>, to: impl Fn(Pixel) -> Pixel) -> Vec<Outline> {
    outlines.into_iter().map(|outline| outline.into_iter().map(&to).collect()).collect()
}

/// Takes a point of `object`'s own to where the object is.
pub(super) fn place(object: &ObjectData, local: Pixel) -> Pixel {
    let (sin, cos) = libm::sincos(f64::from(object.rotation).to_radians());
    Pixel::new(local.x * cos - local.y * sin, local.x * sin + local.y * cos) + offset(object.x, object.y)
}

pub(super) fn corners(points: &[(f32, f32)]) -> Outline {
    points.iter().map(|&(x, y)| offset(x, y).into()).collect()
}

/// The outlines of a plain object. A polyline becomes slabs of `thickness`.
pub(super) fn of_object(object: &ObjectData, thickness: f64) -> Vec<Outline> {
    let local = match &object.shape {
        &(ObjectShape::Rect { width, height } | ObjectShape::Text { width, height, .. }) => {
            vec![rectangle(Pixel::origin(), offset(width, height).into())]
        }
        &ObjectShape::Ellipse { width, height } => vec![ellipse(offset(width, height))],
        &ObjectShape::Capsule { width, height } => vec![capsule(offset(width, height))],
        ObjectShape::Polygon { points } => vec![corners(points)],
        ObjectShape::Polyline { points } => {
            let points = corners(points);
            points.windows(2).filter(|ends| ends[0] != ends[1]).map(|ends| slab(ends[0], ends[1], thickness)).collect()
        }
        ObjectShape::Point(..) => vec![vec![Pixel::origin()]],
    };
    moved(local, |point| place(object, point))
}

fn on_circle(angle: f64) -> Offset {
    Offset::new(libm::cos(angle), libm::sin(angle))
}

fn ellipse(size: Offset) -> Outline {
    let corner = |side| on_circle(TAU * f64::from(side) / f64::from(ELLIPSE_SIDES)).add_scalar(1.0);
    (0..ELLIPSE_SIDES).map(|side| corner(side).component_mul(&(size / 2.0)).into()).collect()
}

fn capsule(size: Offset) -> Outline {
    let radius = size.min() / 2.0;
    let start = if size.x > size.y { PI / 2.0 } else { PI };
    let cap = |centre: Offset, start: f64| {
        let angle = move |side| start + TAU * f64::from(side) / f64::from(ELLIPSE_SIDES);
        (0..=ELLIPSE_SIDES / 2).map(move |side| Pixel::from(centre + on_circle(angle(side)) * radius))
    };
    cap(Offset::repeat(radius), start).chain(cap(size.add_scalar(-radius), start + PI)).collect()
}

/// Lies under its line, so that feet rest exactly on what was drawn. An upright line has no underside.
fn slab(from: Pixel, to: Pixel, thickness: f64) -> Outline {
    let along = (to - from).normalize();
    let down = Offset::new(-along.y, along.x) * thickness * along.x.signum();
    let lift = if along.x.abs() < 1e-6 { down / 2.0 } else { Offset::zeros() };
    [from, to, to + down, from + down].map(|corner| corner - lift).into()
}

/// One use of a tile: where its picture is drawn, and which way round.
pub(super) struct Stamp<'map> {
    pub tile: Option<Tile<'map>>,
    /// The size of the tile's own picture, which its collision shapes are drawn on.
    natural: Offset,
    corner: Pixel,
    size: Offset,
    /// Diagonally, horizontally and vertically: the order in which Tiled applies them.
    flips: [bool; 3],
}

fn natural_size(tileset: &Tileset, tile: Option<&Tile>) -> Offset {
    let part = tile.and_then(|tile| tile.image_rect).map(|part| offset(part.width, part.height));
    let whole = tile.and_then(|tile| tile.image.as_ref()).map(|image| offset(image.width, image.height));
    part.or(whole).filter(|size| size.min() > 0.0).unwrap_or(offset(tileset.tile_width, tileset.tile_height))
}

impl<'map> Stamp<'map> {
    /// A tile in the cell whose top left corner is the origin.
    pub fn in_cell(map: &Map, used: &LayerTile<'map>) -> Self {
        let (tileset, tile) = (used.get_tileset(), used.get_tile());
        let (natural, cell) = (natural_size(tileset, tile.as_ref()), offset(map.tile_width, map.tile_height));
        let turned = if used.flip_d { natural.yx() } else { natural };
        let (size, room) = match (tileset.tile_render_size, tileset.fill_mode) {
            (TileRenderSize::Tile, _) => (turned, turned),
            (TileRenderSize::Grid, FillMode::Stretch) => (cell, cell),
            (TileRenderSize::Grid, FillMode::PreserveAspectFit) => (turned * cell.component_div(&turned).min(), cell),
        };
        // A picture stands on its cell's bottom left corner.
        let corner =
            Pixel::new(0.0, cell.y - room.y) + (room - size) / 2.0 + offset(tileset.offset_x, tileset.offset_y);
        Self { tile, natural, corner, size, flips: [used.flip_d, used.flip_h, used.flip_v] }
    }

    /// A tile object, before it is turned and moved into place.
    pub fn of_object(object: &ObjectData, used: &ObjectTile<'map>) -> Self {
        let (tileset, tile) = (used.get_tileset(), used.get_tile());
        let natural = natural_size(tileset, tile.as_ref());
        let size = match object.shape {
            ObjectShape::Rect { width, height } if width > 0.0 && height > 0.0 => offset(width, height),
            _ => natural,
        };
        let anchor = Offset::from(match tileset.object_alignment {
            ObjectAlignment::TopLeft => [0.0, 0.0],
            ObjectAlignment::Top => [0.5, 0.0],
            ObjectAlignment::TopRight => [1.0, 0.0],
            ObjectAlignment::Left => [0.0, 0.5],
            ObjectAlignment::Center => [0.5, 0.5],
            ObjectAlignment::Right => [1.0, 0.5],
            ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
            ObjectAlignment::Bottom => [0.5, 1.0],
            ObjectAlignment::BottomRight => [1.0, 1.0],
        });
        let shift = offset(tileset.offset_x, tileset.offset_y).component_div(&natural);
        let corner = (shift - anchor).component_mul(&size).into();
        Self { tile, natural, corner, size, flips: [used.flip_d, used.flip_h, used.flip_v] }
    }

    pub fn frame(&self) -> Outline {
        rectangle(self.corner, self.corner + self.size)
    }

    /// The tile's collision shapes, as drawn in its tileset.
    pub fn shapes(&self) -> impl Iterator<Item = &ObjectData> {
        self.tile.iter().flat_map(|tile| &tile.collision).flat_map(|layer| layer.object_data())
    }

    /// One of those shapes, where this use of the tile puts it.
    pub fn outlines(&self, shape: &ObjectData, thickness: f64) -> Vec<Outline> {
        let outlines = of_object(shape, thickness).into_iter().filter(|outline| outline.len() > 1);
        let [diagonal, horizontal, vertical] = self.flips;
        moved(outlines.collect(), |point| {
            let share = point.coords.component_div(&self.natural);
            let share = if diagonal { share.yx() } else { share };
            let mirror = |share: f64, is_flipped: bool| if is_flipped { 1.0 - share } else { share };
            self.corner + Offset::new(mirror(share.x, horizontal), mirror(share.y, vertical)).component_mul(&self.size)
        })
    }
}
