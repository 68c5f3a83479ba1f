//! Images that are loaded from a designer's own files.

use std::hash::Hasher;
use std::io::Cursor;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use image::io::{Limits, Reader};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};
use surefoot_files::Location;
use surefoot_physics::{Point, Vector};

use super::{Area, Colour};

/// The size of the largest image file, in bytes.
const MAX_IMAGE_BYTES: u64 = 64 << 20;
/// The longest side of an image, in pixels. Most graphics cards take no larger texture.
const MAX_IMAGE_SIDE: u32 = 16_384;
/// The most pixels in an image. Each takes four bytes once it is decoded.
const MAX_IMAGE_PIXELS: u32 = 1 << 25;

#[derive(Clone, Debug, thiserror::Error)]
pub enum BitmapError {
    #[error("{0}")]
    Unreadable(String),
    #[error("it is {0} by {1} pixels, and the limit is {MAX_IMAGE_SIDE} on each side and {MAX_IMAGE_PIXELS} in total")]
    TooLarge(u32, u32),
}

/// A shared handle to a decoded PNG, JPEG, BMP or SVG image.
#[derive(Clone)]
pub struct Bitmap(Arc<Pixels>);

struct Pixels {
    id: u64,
    size: [u32; 2],
    premultiplied: OnceLock<Vec<u8>>,
    /// The parsed SVG, if the image is one. It is rasterised when it is first drawn.
    svg: Option<Tree>,
}

/// The images in use. They are cached because each edit reloads the scene, and a game's levels share images.
static DECODED: Mutex<Vec<Weak<Pixels>>> = Mutex::new(Vec::new());

fn check_size([width, height]: [u32; 2]) -> Result<[u32; 2], BitmapError> {
    let is_too_large = width.max(height) > MAX_IMAGE_SIDE || width * height > MAX_IMAGE_PIXELS;
    if is_too_large { Err(BitmapError::TooLarge(width, height)) } else { Ok([width, height]) }
}

impl Pixels {
    fn from_svg(id: u64, bytes: &[u8]) -> Result<Self, BitmapError> {
        // `from_data_nested` opens no other files, so an SVG cannot read a file that the game has not named.
        let tree = Tree::from_data_nested(bytes, &Options::default(), &Default::default())
            .map_err(|error| BitmapError::Unreadable(format!("it is damaged: {error}")))?;
        let size = check_size([tree.size().width(), tree.size().height()].map(|side| side.ceil() as u32))?;
        Ok(Self { id, size, premultiplied: OnceLock::new(), svg: Some(tree) })
    }

    fn rasterise(&self) -> Option<Vec<u8>> {
        let mut pixmap = Pixmap::new(self.size[0], self.size[1])?;
        resvg::render(self.svg.as_ref()?, Transform::identity(), &mut pixmap.as_mut());
        Some(pixmap.take())
    }

    fn decode(id: u64, bytes: &[u8], colour_key: Option<Colour>) -> Result<Self, BitmapError> {
        let damaged = |error| match error {
            image::ImageError::Unsupported(_) => BitmapError::Unreadable("it is not a PNG, JPEG or BMP image".into()),
            error => BitmapError::Unreadable(format!("it is damaged: {error}")),
        };
        let format = image::guess_format(bytes).map_err(damaged)?;
        let mut header = Reader::with_format(Cursor::new(bytes), format);
        header.limits(Limits::no_limits());
        let size = check_size(header.into_dimensions().map_err(damaged)?.into())?;
        let mut premultiplied =
            image::load_from_memory_with_format(bytes, format).map_err(damaged)?.into_rgba8().into_raw();
        for pixel in premultiplied.as_chunks_mut::<4>().0 {
            let is_keyed = colour_key.is_some_and(|colour_key| colour_key.0[..3] == pixel[..3]);
            *pixel = if is_keyed { [0; 4] } else { Colour(*pixel).premultiplied() };
        }
        Ok(Self { id, size, premultiplied: premultiplied.into(), svg: None })
    }
}

impl Bitmap {
    /// Loads an image file. Pixels of the `colour_key` become transparent, except in an SVG.
    pub fn load(location: &Location, colour_key: Option<Colour>) -> Result<Self, BitmapError> {
        let bytes = location.bytes(MAX_IMAGE_BYTES).map_err(BitmapError::Unreadable)?;
        match location.extension().as_str() {
            "svg" => Self::shared([&bytes, b"svg"], |id| Pixels::from_svg(id, &bytes)),
            _ => Self::decode(&bytes, colour_key),
        }
    }

    pub fn decode(bytes: &[u8], colour_key: Option<Colour>) -> Result<Self, BitmapError> {
        Self::shared([bytes, colour_key.as_ref().map_or(&[], |colour_key| &colour_key.0)], |id| {
            Pixels::decode(id, bytes, colour_key)
        })
    }

    /// An image that has been drawn by the rasteriser.
    pub fn of_pixmap(pixmap: &Pixmap) -> Result<Self, BitmapError> {
        let size = check_size([pixmap.width(), pixmap.height()])?;
        Self::shared([pixmap.data(), &size[0].to_le_bytes()], |id| {
            Ok(Pixels { id, size, premultiplied: pixmap.data().to_vec().into(), svg: None })
        })
    }

    fn shared(source: [&[u8]; 2], make: impl FnOnce(u64) -> Result<Pixels, BitmapError>) -> Result<Self, BitmapError> {
        let mut hasher = fnv::FnvHasher::default();
        source.into_iter().for_each(|part| hasher.write(part));
        let (id, mut known) = (hasher.finish(), DECODED.lock().unwrap_or_else(PoisonError::into_inner));
        known.retain(|pixels| pixels.strong_count() > 0);
        if let Some(pixels) = known.iter().filter_map(Weak::upgrade).find(|pixels| pixels.id == id) {
            return Ok(Self(pixels));
        }
        let pixels = Arc::new(make(id)?);
        known.push(Arc::downgrade(&pixels));
        Ok(Self(pixels))
    }

    /// A hash of the image's file and colour key.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn size(&self) -> Vector {
        self.0.size.map(|side| side as f32).into()
    }

    /// The rectangle of the whole image, in texels.
    pub fn whole(&self) -> Area {
        Area { min: Point::origin(), max: self.size().into() }
    }

    /// A rectangle of the image, in texels, or `None` if it is empty or reaches outside the image.
    pub fn part(&self, corner: Vector, size: Vector) -> Option<Area> {
        let (part, bounds) = (Area::new(corner.x, corner.y, size.x, size.y), self.whole().grown(0.5));
        (size.min() > 0.0 && bounds.contains(part.min) && bounds.contains(part.max)).then_some(part)
    }

    /// The pixels, row by row, as premultiplied RGBA.
    pub fn bytes(&self) -> &[u8] {
        self.0.premultiplied.get_or_init(|| self.0.rasterise().unwrap_or_default())
    }

    pub fn texel(&self, x: u32, y: u32) -> [u8; 4] {
        let [width, height] = self.0.size;
        self.bytes().as_chunks().0[(y.min(height - 1) * width + x.min(width - 1)) as usize]
    }

    /// The top and bottom edges of the pixels in `part` that are at least half opaque.
    pub fn opaque_rows(&self, part: Area) -> [f32; 2] {
        let is_opaque = |y: &u32| (part.min.x as u32..part.max.x as u32).any(|x| self.texel(x, *y)[3] > 127);
        let rows = part.min.y as u32..part.max.y as u32;
        let ends = rows.clone().find(is_opaque).zip(rows.rev().find(is_opaque));
        ends.map_or([part.min.y, part.max.y], |(top, bottom)| [top as f32, bottom as f32 + 1.0])
    }
}

impl PartialEq for Bitmap {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Bitmap{:?}", self.0.size)
    }
}

/// A rectangle of a bitmap, drawn as a parallelogram on the canvas.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageQuad {
    pub bitmap: Bitmap,
    /// The source rectangle, in texels.
    pub part: Area,
    /// The canvas positions of the part's top left, top right and bottom left corners.
    pub corners: [Point; 3],
    pub tint: Colour,
}

impl ImageQuad {
    /// Texels per screen pixel. Above 1 the texels are averaged, and otherwise they stay crisp.
    pub(crate) fn texels_per_pixel(&self, scale: f32) -> f32 {
        let [corner, right, below] = self.corners;
        let pixels = Vector::new((right - corner).norm(), (below - corner).norm()) * scale;
        // Snapping the corners to screen pixels may have made the quad one pixel smaller.
        self.part.size().component_div(&pixels.add_scalar(1.01)).max()
    }

    /// Whether to filter the texels. Enlarged pixel art stays crisp, but an SVG or a shrunken image is filtered.
    pub fn is_smooth(&self, scale: f32) -> bool {
        self.bitmap.0.svg.is_some() || self.texels_per_pixel(scale) > 1.0
    }

    /// A quad that stretches `bitmap` over `target`, cropped to `window`. Returns `None` if next to nothing is left.
    pub fn cropped(bitmap: &Bitmap, target: Area, window: Area, tint: Colour) -> Option<Self> {
        let (min, max) = (target.min.sup(&window.min), target.max.inf(&window.max));
        let texel = |at: Point| (at - target.min).component_div(&target.size()).component_mul(&bitmap.size()).into();
        let corners = [min, Point::new(max.x, min.y), Point::new(min.x, max.y)];
        let part = Area { min: texel(min), max: texel(max) };
        (part.size().min() > 0.1).then(|| Self { bitmap: bitmap.clone(), part, corners, tint })
    }

    pub fn bounds(&self) -> Area {
        let [corner, right, below] = self.corners;
        let far = right + (below - corner);
        Area { min: corner.inf(&right).inf(&below).inf(&far), max: corner.sup(&right).sup(&below).sup(&far) }
    }
}
