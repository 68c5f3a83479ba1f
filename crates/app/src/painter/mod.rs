//! Paints a draw list with OpenGL. epaint anti-aliases edges in the mesh, which costs far less than multisampling.

mod atlas;
mod images;
mod shapes;

use std::sync::Arc;

use atlas::Atlas;
use epaint::text::{FontData, FontDefinitions, TextOptions};
use epaint::{FontFamily, Fonts, Shape, TessellationOptions, Tessellator};
use macroquad::miniquad::conf::Icon;
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, PassAction, PipelineParams, ShaderSource};
use macroquad::prelude as quad;
use surefoot_draw::{Canvas, Colour, DrawCommand, Font, Picture};

/// The largest side of a glyph texture, in pixels. Raising it costs memory and upload time.
pub(super) const FONT_TEXTURE_SIDE: usize = 2048;

/// The most indices in one draw. macroquad drops any beyond 5,000. Lowering it splits meshes more often.
const MAX_MESH_INDICES: usize = 4_500;

/// The largest radius, in physical pixels, of a disc that is drawn from epaint's glyph texture. Such a disc takes two
/// triangles instead of fifty, but needs the textured pipeline.
const SMALL_DISC_RADIUS: f32 = 6.0;

/// The area, in physical pixels, below which a mark does not switch to a cheaper pipeline. Lowering it costs draw
/// calls, and raising it costs fill time.
const SMALL_MARK_AREA: f32 = 4_000.0;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
varying highp vec2 uv; varying lowp vec4 tint;
uniform mat4 Model; uniform mat4 Projection;
void main() { gl_Position = Projection * Model * vec4(position, 1); tint = color0 / 255.0; uv = texcoord; }";

const TEXTURED_SHADER: &str = "#version 100
precision highp float;
varying highp vec2 uv; varying lowp vec4 tint;
uniform sampler2D Texture;
void main() { gl_FragColor = tint * texture2D(Texture, uv); }";

const FLAT_SHADER: &str = "#version 100
precision highp float;
varying lowp vec4 tint;
void main() { gl_FragColor = tint; }";

/// The shader and blend state for a mark, cheapest first. Each can paint all that the earlier ones can. Without a GPU,
/// every texture read and blend costs time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pipeline {
    Opaque,
    Flat,
    Textured,
}

impl Pipeline {
    fn needed_for(mark: &DrawCommand, scale: f32) -> Self {
        match mark {
            DrawCommand::Disc { radius, .. } if radius * scale <= SMALL_DISC_RADIUS => Self::Textured,
            DrawCommand::Sprite { .. } | DrawCommand::Text(_) => Self::Textured,
            DrawCommand::Fill { colour: Colour([.., u8::MAX]), smooth: false, .. }
            | DrawCommand::Gradient { colours: [Colour([.., u8::MAX]), Colour([.., u8::MAX])], .. } => Self::Opaque,
            _ => Self::Flat,
        }
    }
}

/// The workbench's panels, ready to paint.
pub(super) struct Panels {
    pub meshes: Vec<epaint::ClippedPrimitive>,
    /// The panels' glyph atlas, if it has changed.
    pub glyphs: Option<epaint::ColorImage>,
    /// The images that the meshes name as user textures, by their indices here.
    pub images: Vec<surefoot_draw::Bitmap>,
}

pub(super) struct Painter {
    /// The font that `fonts` was made from.
    font: Font,
    fonts: Fonts,
    glyphs: quad::Texture2D,
    panel_glyphs: quad::Texture2D,
    sprites: Atlas,
    images: images::ImageTextures,
    scale: f32,
    textured: Option<quad::Material>,
    flat: Option<quad::Material>,
    opaque: Option<quad::Material>,
}

/// Builds a material. Blending uses premultiplied alpha, which keeps dark fringes off filtered edges.
fn material(fragment: &str, blends: bool) -> Option<quad::Material> {
    let blend = BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
    let pipeline_params = PipelineParams { color_blend: blends.then_some(blend), ..Default::default() };
    let parameters = quad::MaterialParams { pipeline_params, ..Default::default() };
    quad::load_material(ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment }, parameters).ok()
}

/// Clears only the colour buffer. macroquad's own clear also clears the depth buffer, which nothing uses.
fn clear(Colour([red, green, blue, _]): Colour) {
    let color = Some((f32::from(red) / 255.0, f32::from(green) / 255.0, f32::from(blue) / 255.0, 1.0));
    // SAFETY: this is macroquad's own thread, and the borrow ends before macroquad is called again.
    let context = unsafe { quad::get_internal_gl() }.quad_context;
    context.begin_default_pass(PassAction::Clear { color, depth: None, stencil: None });
    context.end_render_pass();
}

/// The typefaces of `font`, for every family.
pub(super) fn font_definitions(font: &Font) -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    let names = Vec::from_iter((0..font.files().count()).map(|index| index.to_string()));
    fonts
        .font_data
        .extend(names.iter().cloned().zip(font.files().map(|file| Arc::new(FontData::from_owned(file.into())))));
    fonts.families = [FontFamily::Proportional, FontFamily::Monospace].map(|family| (family, names.clone())).into();
    fonts
}

/// Hinting and subpixel positions are off, since they would change a glyph's shape as its text moves or grows.
pub(crate) fn text_options() -> TextOptions {
    TextOptions {
        max_texture_side: FONT_TEXTURE_SIDE,
        color_transfer_function: epaint::FontColorTransferFunction::Gamma(0.8),
        font_hinting: false,
        subpixel_binning: false,
    }
}

fn glyph_texture(image: &epaint::ColorImage) -> quad::Texture2D {
    let bytes: Vec<u8> = image.pixels.iter().flat_map(epaint::Color32::to_array).collect();
    quad::Texture2D::from_rgba8(image.width() as u16, image.height() as u16, &bytes)
}

/// Clips later drawing to a rectangle in physical pixels.
fn clip_to(pixels: Option<epaint::Rect>) {
    let scissor = pixels.map(|r| (r.min.x as i32, r.min.y as i32, r.width().ceil() as i32, r.height().ceil() as i32));
    // SAFETY: this is macroquad's own thread, and the borrow ends before macroquad is called again.
    unsafe { quad::get_internal_gl() }.quad_gl.scissor(scissor);
}

impl Painter {
    pub fn new() -> Self {
        Self {
            font: Font::default(),
            fonts: Fonts::new(text_options(), font_definitions(&Font::default())),
            glyphs: quad::Texture2D::empty(),
            panel_glyphs: quad::Texture2D::empty(),
            sprites: Atlas::default(),
            images: Default::default(),
            scale: 1.0,
            textured: material(TEXTURED_SHADER, true),
            flat: material(FLAT_SHADER, true),
            opaque: material(FLAT_SHADER, false),
        }
    }

    pub fn paint(&mut self, canvas: &Canvas) {
        if (canvas.scale / self.scale - 1.0).abs() > 0.25 {
            self.sprites = Atlas::default();
            self.scale = canvas.scale;
        }
        if self.font != canvas.font {
            (self.font, self.fonts) = (canvas.font.clone(), Fonts::new(text_options(), font_definitions(&canvas.font)));
        }
        self.fonts.begin_pass(text_options());
        let pixels_per_point = canvas.scale.clamp(0.25, 8.0);
        let mut fonts = self.fonts.with_pixels_per_point(pixels_per_point);
        // All text is laid out first, because that can grow the glyph texture.
        let shapes: Vec<Shape> =
            canvas.commands.iter().map(|mark| shapes::shape(&mut fonts, mark, canvas.scale)).collect();
        if self.fonts.font_image_delta().is_some() {
            self.glyphs = glyph_texture(&self.fonts.image());
        }
        let options = TessellationOptions { round_line_segments_to_pixels: false, ..Default::default() };
        let discs = self.fonts.texture_atlas().prepared_discs();
        let [mut with_discs, mut plain] = [discs, Vec::new()]
            .map(|discs| Tessellator::new(pixels_per_point, options, self.fonts.font_image_size(), discs));

        self.images.begin_frame();
        clear(canvas.background);
        let zoom = canvas.scale / quad::screen_dpi_scale();
        let mut mesh = epaint::Mesh::default();
        let mut pipeline = Pipeline::Opaque;
        for (mark, shape) in canvas.commands.iter().zip(shapes) {
            if let DrawCommand::Sprite { sprite, corner, across, down, tint } = *mark {
                self.textured.iter().for_each(quad::gl_use_material);
                if let Some(region) = self.sprites.region(sprite, across.norm() * canvas.scale) {
                    draw(&region.mesh(corner, across, down, tint), &region.texture, zoom);
                }
                continue;
            }
            if let DrawCommand::ImageQuad(print) = mark {
                self.textured.iter().for_each(quad::gl_use_material);
                let (mesh, texture) = self.images.mesh(print, canvas.scale);
                draw(&mesh, texture, zoom);
                continue;
            }
            let needed = Pipeline::needed_for(mark, canvas.scale);
            mesh.clear();
            if needed == Pipeline::Textured { &mut with_discs } else { &mut plain }.tessellate_shape(shape, &mut mesh);
            let is_small = mesh.is_empty() || mesh.calc_bounds().area() * canvas.scale.powi(2) < SMALL_MARK_AREA;
            pipeline = if is_small { pipeline.max(needed) } else { needed };
            let material = match pipeline {
                Pipeline::Opaque => &self.opaque,
                Pipeline::Flat => &self.flat,
                Pipeline::Textured => &self.textured,
            };
            material.iter().for_each(quad::gl_use_material);
            draw(&mesh, &self.glyphs, zoom);
        }
        quad::gl_use_default_material();
    }

    /// Paints the workbench's panels. `scale` is physical pixels per egui point.
    pub fn paint_panels(&mut self, Panels { meshes, glyphs, images }: Panels, scale: f32) {
        if let Some(image) = glyphs {
            self.panel_glyphs = glyph_texture(&image);
        }
        self.textured.iter().for_each(quad::gl_use_material);
        for clipped in meshes {
            if let epaint::Primitive::Mesh(mesh) = &clipped.primitive {
                clip_to(Some(clipped.clip_rect * scale));
                let texture = match mesh.texture_id {
                    epaint::TextureId::User(index) => self.images.texture(&images[index as usize], true),
                    epaint::TextureId::Managed(_) => &self.panel_glyphs,
                };
                draw(mesh, texture, scale / quad::screen_dpi_scale());
            }
        }
        clip_to(None);
        quad::gl_use_default_material();
    }
}

fn draw(mesh: &epaint::Mesh, texture: &quad::Texture2D, zoom: f32) {
    let convert = |vertex: &epaint::Vertex| quad::Vertex {
        position: quad::vec3(vertex.pos.x * zoom, vertex.pos.y * zoom, 0.0),
        uv: quad::vec2(vertex.uv.x, vertex.uv.y),
        color: vertex.color.to_array(),
        normal: quad::Vec4::ZERO,
    };
    for indices in mesh.indices.chunks(MAX_MESH_INDICES) {
        let (vertices, indices) = if mesh.vertices.len() <= MAX_MESH_INDICES {
            (mesh.vertices.iter().map(convert).collect(), indices.iter().map(|&index| index as u16).collect())
        } else {
            (
                indices.iter().map(|&index| convert(&mesh.vertices[index as usize])).collect(),
                (0..indices.len() as u16).collect(),
            )
        };
        quad::draw_mesh(&quad::Mesh { vertices, indices, texture: Some(texture.clone()) });
    }
}

pub(super) fn icon(picture: &Picture) -> Option<Icon> {
    fn pixels<const BYTES: usize>(picture: &Picture, side: u16) -> Option<[u8; BYTES]> {
        picture.icon(side)?.data().try_into().ok()
    }
    Some(Icon { small: pixels(picture, 16)?, medium: pixels(picture, 32)?, big: pixels(picture, 64)? })
}
