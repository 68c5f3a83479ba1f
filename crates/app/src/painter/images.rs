//! Caches a designer's images as textures.

use std::collections::BTreeMap;

use macroquad::prelude as quad;
use surefoot_draw::{Bitmap, ImageQuad};

use super::shapes::fan;

/// Frames after which an unused texture is freed. Raising it holds more memory, and lowering it uploads images again.
const MAX_IDLE_FRAMES: u64 = 1_800;

/// A cache of image textures.
#[derive(Default)]
pub(super) struct ImageTextures {
    /// Each texture and the frame that last drew it, keyed by its bitmap's id and whether it is filtered.
    textures: BTreeMap<(u64, bool), (quad::Texture2D, u64)>,
    frame: u64,
}

impl ImageTextures {
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.textures.retain(|_, (_, drawn)| self.frame - *drawn < MAX_IDLE_FRAMES);
    }

    /// The quad and texture for an image. `scale` is physical pixels per canvas unit.
    pub fn mesh(&mut self, print: &ImageQuad, scale: f32) -> (epaint::Mesh, &quad::Texture2D) {
        let (ImageQuad { bitmap, part, corners: [corner, right, below], tint }, is_smooth) =
            (print, print.is_smooth(scale));
        let size = bitmap.size();
        let mut mesh = fan([*corner, *right, right + (below - corner), *below].map(|point| (point, *tint)));
        // Texture coordinates are inset, so that no neighbouring tile's texel is sampled.
        for (vertex, texel) in mesh.vertices.iter_mut().zip(part.grown(if is_smooth { -0.5 } else { -0.01 }).corners())
        {
            vertex.uv = [texel.x / size.x, texel.y / size.y].into();
        }
        (mesh, self.texture(bitmap, is_smooth))
    }

    pub fn texture(&mut self, bitmap: &Bitmap, is_smooth: bool) -> &quad::Texture2D {
        let (texture, drawn) = self.textures.entry((bitmap.id(), is_smooth)).or_insert_with(|| {
            let texture = quad::Texture2D::from_rgba8(bitmap.size().x as u16, bitmap.size().y as u16, bitmap.bytes());
            texture.set_filter(if is_smooth { quad::FilterMode::Linear } else { quad::FilterMode::Nearest });
            (texture, 0)
        });
        *drawn = self.frame;
        texture
    }
}
