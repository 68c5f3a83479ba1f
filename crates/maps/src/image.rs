//! An image that a map refers to or embeds. It is decoded on first use.

use std::sync::{Arc, OnceLock};

use surefoot_draw::{Bitmap, BitmapError, Colour};
use surefoot_files::Location;

use super::MapVector;

#[derive(Clone, Debug)]
pub struct MapImage(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    /// The image's file, or for an embedded image, the file that contains it.
    location: Location,
    embedded: Option<Vec<u8>>,
    colour_key: Option<Colour>,
    stated_size: MapVector,
    decoded: OnceLock<Result<Bitmap, BitmapError>>,
}

impl MapImage {
    /// Pixels of the `colour_key` become transparent.
    pub(super) fn new(
        location: Location,
        embedded: Option<Vec<u8>>,
        colour_key: Option<Colour>,
        stated_size: MapVector,
    ) -> Self {
        Self(Arc::new(Inner { location, embedded, colour_key, stated_size, decoded: OnceLock::new() }))
    }

    pub fn location(&self) -> &Location {
        &self.0.location
    }

    pub fn bitmap(&self) -> Result<&Bitmap, &BitmapError> {
        let Inner { location, embedded, colour_key, decoded, .. } = &*self.0;
        let decode = || {
            embedded.as_ref().map_or_else(|| Bitmap::load(location, *colour_key), |it| Bitmap::decode(it, *colour_key))
        };
        decoded.get_or_init(decode).as_ref()
    }

    /// The image's size in pixels. The size that the map states comes first, so that geometry survives a missing image.
    pub fn size(&self) -> Option<MapVector> {
        Some(self.0.stated_size).filter(|size| size.min() > 0.0).or_else(|| Some(self.bitmap().ok()?.size().cast()))
    }
}
