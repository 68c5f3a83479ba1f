//! A designer's own images.

use std::hash::Hasher;
use std::io::Cursor;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use image::io::{Limits, Reader};

use super::{Area, Colour};
use crate::keys::Location;
use crate::keys::limits::{IMAGE_BYTES, IMAGE_PIXELS, IMAGE_SIDE};
use crate::physics::{Point, Vector};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum BitmapFault {
    #[error("{0}")]
    Unreadable(String),
    #[error("it is {0} by {1} pixels, and the limit is {IMAGE_SIDE} a side and {IMAGE_PIXELS} in all")]
    TooLarge(u32, u32),
}

#[derive(Clone)]
pub(crate) struct Bitmap(Arc<Pixels>);

struct Pixels {
    id: u64,
    size: [u32; 2],
    premultiplied: Vec<u8>,
}

/// A scene is read again at each edit, and the levels of a game share their images.
static DECODED: Mutex<Vec<Weak<Pixels>>> = Mutex::new(Vec::new());

impl Bitmap {
    /// `clear` is a colour that stands for none.
    pub fn load(location: &Location, clear: Option<Colour>) -> Result<Self, BitmapFault> {
        Self::decode(&location.bytes(IMAGE_BYTES).map_err(BitmapFault::Unreadable)?, clear)
    }

    pub fn decode(bytes: &[u8], clear: Option<Colour>) -> Result<Self, BitmapFault> {
        let mut hasher = fnv::FnvHasher::default();
        [bytes, clear.as_ref().map_or(&[], |clear| &clear.0)].into_iter().for_each(|part| hasher.write(part));
        let (id, mut known) = (hasher.finish(), DECODED.lock().unwrap_or_else(PoisonError::into_inner));
        known.retain(|pixels| pixels.strong_count() > 0);
        if let Some(pixels) = known.iter().filter_map(Weak::upgrade).find(|pixels| pixels.id == id) {
            return Ok(Self(pixels));
        }
        let damaged = |error| match error {
            image::ImageError::Unsupported(_) => BitmapFault::Unreadable("it is no PNG, JPEG or BMP image".into()),
            error => BitmapFault::Unreadable(format!("it is damaged: {error}")),
        };
        let format = image::guess_format(bytes).map_err(damaged)?;
        let mut header = Reader::with_format(Cursor::new(bytes), format);
        header.limits(Limits::no_limits());
        let (width, height) = header.into_dimensions().map_err(damaged)?;
        if width.max(height) > IMAGE_SIDE || width * height > IMAGE_PIXELS {
            return Err(BitmapFault::TooLarge(width, height));
        }
        let mut premultiplied =
            image::load_from_memory_with_format(bytes, format).map_err(damaged)?.into_rgba8().into_raw();
        for pixel in premultiplied.as_chunks_mut::<4>().0 {
            let is_clear = clear.is_some_and(|clear| clear.0[..3] == pixel[..3]);
            *pixel = if is_clear { [0; 4] } else { Colour(*pixel).premultiplied() };
        }
        let pixels = Arc::new(Pixels { id, size: [width, height], premultiplied });
        known.push(Arc::downgrade(&pixels));
        Ok(Self(pixels))
    }

    /// The same for the same pixels.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn size(&self) -> Vector {
        self.0.size.map(|side| side as f32).into()
    }

    pub fn whole(&self) -> Area {
        Area { min: Point::origin(), max: self.size().into() }
    }

    /// `None` unless it lies in the image.
    pub fn part(&self, corner: Vector, size: Vector) -> Option<Area> {
        let (part, room) = (Area::new(corner.x, corner.y, size.x, size.y), self.whole().grown(0.5));
        (size.min() > 0.0 && room.contains(part.min) && room.contains(part.max)).then_some(part)
    }

    /// In rows of premultiplied red, green, blue and alpha.
    pub fn bytes(&self) -> &[u8] {
        &self.0.premultiplied
    }

    pub fn texel(&self, x: u32, y: u32) -> [u8; 4] {
        let [width, height] = self.0.size;
        self.bytes().as_chunks().0[(y.min(height - 1) * width + x.min(width - 1)) as usize]
    }

    /// The top and bottom of what can be seen in `part`.
    pub fn rows_drawn(&self, part: Area) -> [f32; 2] {
        let is_drawn = |y: &u32| (part.min.x as u32..part.max.x as u32).any(|x| self.texel(x, *y)[3] > 127);
        let rows = part.min.y as u32..part.max.y as u32;
        let ends = rows.clone().find(is_drawn).zip(rows.rev().find(is_drawn));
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

/// Part of a bitmap on the canvas.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Print {
    pub bitmap: Bitmap,
    pub part: Area,
    /// Where the part's top left, top right and bottom left corners go.
    pub corners: [Point; 3],
    pub tint: Colour,
}

impl Print {
    /// Texels for each real pixel. Past 1 they are blended, and up to it they stay crisp.
    pub fn shrinkage(&self, scale: f32) -> f32 {
        let [corner, right, below] = self.corners;
        let pixels = Vector::new((right - corner).norm(), (below - corner).norm()) * scale;
        // Snapping to real pixels may have taken one.
        self.part.size().component_div(&pixels.add_scalar(1.01)).max()
    }

    pub fn bounds(&self) -> Area {
        let [corner, right, below] = self.corners;
        let far = right + (below - corner);
        Area { min: corner.inf(&right).inf(&below).inf(&far), max: corner.sup(&right).sup(&below).sup(&far) }
    }
}
