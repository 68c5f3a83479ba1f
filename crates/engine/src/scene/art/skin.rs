//! The custom look of one body, prop, switch or zone.

use std::sync::Arc;

use nalgebra::Isometry2;
use surefoot_draw::colour::WHITE;
use surefoot_draw::{Area, Bitmap, Canvas, Colour, ImageQuad, Picture, Sprite, Viewport};
use surefoot_physics::{Point, Vector};
use surefoot_schema::limits::POSITION;
use surefoot_schema::{Choice, Link, Read, Table, keys};

use super::map_art::MapArt;
use super::{ImageLoader, MapPiece, SpriteSheet};
use crate::parts::handles::SceneObject;

/// A repeated image is stretched instead if more copies than this would be visible. Raising it costs drawing time.
const MAX_COPIES: f32 = 20_000.0;

#[derive(Clone, Copy, PartialEq)]
pub struct BuiltInSprite(&'static str);

impl Choice for BuiltInSprite {
    fn all() -> Vec<(&'static str, Self)> {
        let names = "bomb cannon clock coin doorway funnel gate gem heart key lock portal shot star trophy";
        names.split(' ').map(|name| (name, Self(name))).collect()
    }
}

keys! {
    pub struct SkinKeys {
        /// A PNG, JPEG, BMP or SVG file, which is stretched over the object's bounding box.
        image: Option<String> = None, links_to(Link::File);
        /// An Aseprite sprite sheet's JSON file. Its frames play in place of `image`.
        sheet: Option<String> = None, links_to(Link::File);
        /// The tag of `sheet` to play. By default, `idle` or else the first tag.
        animation: Option<String> = None, needing("sheet");
        /// A built-in drawing, which is stretched over the object's bounding box if it has no `image`.
        sprite: Option<BuiltInSprite> = None;
        /// Tiles `image` at this width, instead of stretching it.
        image_width: Option<f32> = None, within(0.05..=100_000.0).unit("m");
        /// A colour as `#rrggbb` or `#rrggbbaa`. It tints `image`, or fills a body that has no image.
        colour: Option<Colour> = None;
        /// The piece of the `[art]` map that moves with the object, or `map` if the map already shows the object in
        /// place. Importing a map sets this key.
        art: Option<MapPiece> = None;
        /// The offset from `at` to the middle of the `art` piece.
        art_offset: Vector = Vector::zeros(), within(POSITION).unit("m");
    }
}

keys! {
    pub struct GuideKeys {
        /// Whether the dashes are drawn that show a mover's path, or where a hidden body will be. By default, the game's
        /// `guides`.
        guides: Option<bool> = None, labelled("Shows dashed guides");
    }
}

/// Where and how an object's skin is drawn in this frame.
#[derive(Clone, Copy)]
pub struct Placement {
    pub pose: Isometry2<f32>,
    /// The rotation since the start of the scene, in radians.
    pub turned: f32,
    /// The bounding box in local space.
    pub extent: Area,
    pub(crate) is_mirrored: bool,
}

impl Placement {
    pub fn new(pose: Isometry2<f32>, extent: Area) -> Self {
        Self { pose, turned: 0.0, extent, is_mirrored: false }
    }
}

#[derive(Debug)]
pub(super) enum SkinKind {
    Paint,
    Image {
        bitmap: Bitmap,
        width: Option<f32>,
    },
    /// A sprite sheet, and the tag to play.
    Sheet(Arc<SpriteSheet>, String),
    Sprite(Sprite),
    /// The map's art draws the object, as this tile if it is one.
    Map(Option<Picture>),
}

#[derive(Debug)]
pub(super) struct ObjectSkin {
    pub kind: SkinKind,
    pub colour: Option<Colour>,
}

fn read_sheet(table: &Table, loader: &mut ImageLoader) -> Read<Option<SkinKind>> {
    let (key, file) = (&SkinKeys::animation, table.get(SkinKeys::sheet.name, |field| field.location())?);
    table.refuse_if(
        table.has(key.name) && file.is_none(),
        key,
        "`animation` has no meaning without a `sheet`",
        "add one",
    )?;
    let Some(sheet) = file.map(|file| loader.sheet(&file)).transpose()?.flatten() else { return Ok(None) };
    let tag = table.get(key.name, |field| field.choice(sheet.tags().map(|tag| (tag, tag.to_owned()))))?;
    Ok(Some(SkinKind::Sheet(sheet, tag.unwrap_or_default())))
}

impl ObjectSkin {
    pub fn read(
        table: &Table,
        object: SceneObject,
        map: Option<&mut MapArt>,
        loader: &mut ImageLoader,
    ) -> Read<Option<Self>> {
        let SkinKeys { image_width: width, sprite, colour, art, art_offset, .. } = SkinKeys::read(table)?;
        let still = loader.named(table, &SkinKeys::image)?.map(|bitmap| SkinKind::Image { bitmap, width });
        let image = read_sheet(table, loader)?.or(still);
        let attachment = (image.is_none() && colour.is_none()).then_some((object, art_offset));
        let in_map = art.zip(map).and_then(|(piece, map)| {
            let tile = map.sprite_sheet(&piece).and_then(|sheet| sheet.picture(""));
            map.attach(piece, attachment).then_some(SkinKind::Map(tile))
        });
        let sprite = sprite.map(|BuiltInSprite(name)| SkinKind::Sprite(Sprite::named(&format!("things/{name}"))));
        let kind = image.or(in_map).or(sprite).or(colour.map(|_| SkinKind::Paint));
        Ok(kind.map(|kind| Self { kind, colour }))
    }

    /// A still picture of the object, if it has art of its own.
    pub fn picture(&self) -> Option<Picture> {
        match &self.kind {
            SkinKind::Paint => None,
            SkinKind::Image { bitmap, .. } => Some(bitmap.clone().into()),
            SkinKind::Sheet(sheet, tag) => sheet.picture(tag),
            SkinKind::Sprite(sprite) => Some(Picture::Sprite(*sprite)),
            SkinKind::Map(tile) => tile.clone(),
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &Viewport, seconds: f64, placement: Placement) {
        let Placement { pose, extent, is_mirrored, .. } = placement;
        let size = extent.size().component_mul(&Vector::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0));
        if let SkinKind::Sheet(sheet, tag) = &self.kind {
            let (bitmap, part, corners) = sheet.stretched_frame(tag, seconds);
            let corners = corners.map(|corner| view.point(pose * (extent.centre() + corner.component_mul(&size))));
            canvas.image(ImageQuad { bitmap: bitmap.clone(), part, corners, tint: self.colour.unwrap_or(WHITE) });
        }
        if let SkinKind::Sprite(sprite) = self.kind {
            let middle = pose * Isometry2::translation(extent.centre().x, extent.centre().y);
            view.sprite(canvas, sprite, &middle, size, self.colour.unwrap_or(WHITE));
        }
        let SkinKind::Image { bitmap, width } = &self.kind else { return };
        // Copies are laid from the top left corner, rightward and down.
        let (origin, size) = (Point::new(extent.min.x, extent.max.y), extent.size());
        let (nearest, sight) = (pose.inverse_transform_point(&view.centre) - origin, view.world().size().norm() / 2.0);
        let seen = size.map(|side| side.min(2.0 * sight));
        let copy = width.map(|width| bitmap.size() * width / bitmap.size().x);
        let copy = copy.filter(|copy| seen.component_div(copy).map(f32::ceil).product() < MAX_COPIES).unwrap_or(size);
        let span = |axis: usize, middle: f32| {
            ((middle - sight).max(0.0) / copy[axis]) as u32
                ..((middle + sight).min(size[axis]) / copy[axis] - 1e-3).ceil() as u32
        };
        for (row, column) in span(1, -nearest.y).flat_map(|row| span(0, nearest.x).map(move |column| (row, column))) {
            let [from, to] = [0, 1]
                .map(|end| Vector::new((column + end) as f32, (row + end) as f32).component_mul(&copy).inf(&size));
            let corners = [[from.x, from.y], [to.x, from.y], [from.x, to.y]]
                .map(|[x, y]| view.point(pose * (origin + Vector::new(if is_mirrored { size.x - x } else { x }, -y))));
            let part = Area {
                min: Point::origin(),
                max: (to - from).component_div(&copy).component_mul(&bitmap.size()).into(),
            };
            canvas.image(ImageQuad { bitmap: bitmap.clone(), part, corners, tint: self.colour.unwrap_or(WHITE) });
        }
    }
}
