//! A small picture for menus and icons, which is either built-in art or a part of a designer's image.

use resvg::tiny_skia::Pixmap;
use surefoot_physics::{Point, Vector};

use super::colour::WHITE;
use super::raster::Rasteriser;
use super::{Area, Bitmap, Canvas, Colour, ImageQuad, Sprite};

#[derive(Clone, Debug)]
pub enum Picture {
    Sprite(Sprite),
    /// An image, and the rectangle of it in texels.
    Part(Bitmap, Area),
}

impl From<Bitmap> for Picture {
    fn from(bitmap: Bitmap) -> Self {
        let whole = bitmap.whole();
        Self::Part(bitmap, whole)
    }
}

impl Picture {
    pub fn built_in(name: &str) -> Self {
        Self::Sprite(Sprite::named(name))
    }

    /// Draws the picture as large as fits in `area`, keeping its aspect ratio.
    pub fn draw(&self, canvas: &mut Canvas, area: Area, tint: Colour) {
        let fitted = |size: Vector| Area::around(area.centre(), size * area.size().component_div(&size).min());
        match self {
            Self::Sprite(sprite) => canvas.sprite(*sprite, fitted(sprite.size()), tint),
            Self::Part(bitmap, part) => {
                let Area { min, max } = fitted(part.size());
                let corners = [min, Point::new(max.x, min.y), Point::new(min.x, max.y)];
                canvas.image(ImageQuad { bitmap: bitmap.clone(), part: *part, corners, tint });
            }
        }
    }

    /// The picture on a transparent square of `side` pixels.
    pub fn icon(&self, side: u16) -> Option<Pixmap> {
        let size = Vector::repeat(side.into());
        let mut canvas = Canvas { size, scale: 1.0, background: Colour([0; 4]), ..Canvas::new(size) };
        self.draw(&mut canvas, Area { min: Point::origin(), max: size.into() }, WHITE);
        Rasteriser::default().paint(&canvas)
    }
}
