//! Paints a draw list with OpenGL. epaint smooths edges in the mesh, which costs far less than multisampling.

use std::collections::BTreeMap;
use std::sync::Arc;

use epaint::text::{FontData, FontDefinitions};
use epaint::{Color32, FontFamily, FontId, Fonts, Pos2, Shape, Stroke, TessellationOptions, Tessellator};
use macroquad::miniquad::conf::Icon;
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, PipelineParams, ShaderSource};
use macroquad::prelude as quad;

use crate::physics::outline::signed_area;
use crate::physics::{Point, Vector};
use crate::picture::{Canvas, Colour, Mark, Sprite, font};

pub(super) const FONT_TEXTURE_SIDE: usize = 2048;

/// macroquad drops whatever is past 5,000 indices in one mesh.
const INDICES_A_MESH: usize = 4_500;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
varying mediump vec2 uv; varying lowp vec4 tint;
uniform mat4 Model; uniform mat4 Projection;
void main() { gl_Position = Projection * Model * vec4(position, 1); tint = color0 / 255.0; uv = texcoord; }";

const TEXTURED_SHADER: &str = "#version 100
precision highp float;
varying mediump vec2 uv; varying lowp vec4 tint;
uniform sampler2D Texture;
void main() { gl_FragColor = tint * texture2D(Texture, uv); }";

const FLAT_SHADER: &str = "#version 100
precision highp float;
varying lowp vec4 tint;
void main() { gl_FragColor = tint; }";

/// The workbench's panels, ready to paint.
pub(super) struct Panels {
    pub meshes: Vec<epaint::ClippedPrimitive>,
    /// All of their glyphs, if those have changed.
    pub glyphs: Option<epaint::FontImage>,
}

pub(super) struct Painter {
    fonts: Fonts,
    glyphs: quad::Texture2D,
    panel_glyphs: quad::Texture2D,
    sprites: BTreeMap<(Sprite, u32), Option<quad::Texture2D>>,
    scale: f32,
    /// Without a GPU, each texture read and each blend costs time, so a mark gets only those that it needs.
    textured: Option<quad::Material>,
    flat: Option<quad::Material>,
    opaque: Option<quad::Material>,
}

/// It blends premultiplied colours, which keeps dark fringes off filtered edges.
fn material(fragment: &str, blends: bool) -> Option<quad::Material> {
    let blend = BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
    let pipeline_params = PipelineParams { color_blend: blends.then_some(blend), ..Default::default() };
    let parameters = quad::MaterialParams { pipeline_params, ..Default::default() };
    quad::load_material(ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment }, parameters).ok()
}

fn position(point: Point) -> Pos2 {
    Pos2::new(point.x, point.y)
}

fn premultiplied(Colour([red, green, blue, alpha]): Colour) -> Color32 {
    let scaled = |channel: u8| (u16::from(channel) * u16::from(alpha) / 255) as u8;
    Color32::from_rgba_premultiplied(scaled(red), scaled(green), scaled(blue), alpha)
}

/// Without the near-repeats that clipping leaves, which would make spikes of smoothed corners.
fn path(points: &[Point], closed: bool) -> Vec<Pos2> {
    let mut path: Vec<Pos2> = points.iter().copied().map(position).collect();
    path.dedup_by(|a, b| a.distance(*b) < 0.05);
    if closed && path.len() > 1 && path[0].distance(path[path.len() - 1]) < 0.05 {
        path.pop();
    }
    if closed && signed_area(points) < 0.0 {
        path.reverse();
    }
    path
}

/// A fan of triangles with hard edges.
fn fan(corners: impl IntoIterator<Item = (Point, Colour)>) -> epaint::Mesh {
    let mut mesh = epaint::Mesh::default();
    corners.into_iter().for_each(|(point, colour)| mesh.colored_vertex(position(point), premultiplied(colour)));
    (2..mesh.vertices.len() as u32).for_each(|corner| mesh.add_triangle(0, corner - 1, corner));
    mesh
}

/// The game's typeface, for every family.
pub(super) fn typefaces() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    fonts.font_data.insert("game".into(), Arc::new(FontData::from_static(font::BYTES)));
    fonts.families =
        [FontFamily::Proportional, FontFamily::Monospace].map(|family| (family, vec!["game".into()])).into();
    fonts
}

fn glyph_texture(image: &epaint::FontImage) -> quad::Texture2D {
    let bytes: Vec<u8> =
        image.pixels.iter().flat_map(|coverage| [(coverage.min(1.0).powf(0.8) * 255.0) as u8; 4]).collect();
    quad::Texture2D::from_rgba8(image.width() as u16, image.height() as u16, &bytes)
}

/// Keeps what is drawn from now on inside a box of real pixels.
fn clip_to(pixels: Option<epaint::Rect>) {
    let scissor = pixels.map(|r| (r.min.x as i32, r.min.y as i32, r.width().ceil() as i32, r.height().ceil() as i32));
    // SAFETY: this is macroquad's own thread, and the borrow ends before macroquad is called again.
    unsafe { quad::get_internal_gl() }.quad_gl.scissor(scissor);
}

impl Painter {
    pub fn new() -> Self {
        Self {
            fonts: Fonts::new(1.0, FONT_TEXTURE_SIDE, typefaces()),
            glyphs: quad::Texture2D::empty(),
            panel_glyphs: quad::Texture2D::empty(),
            sprites: BTreeMap::new(),
            scale: 1.0,
            textured: material(TEXTURED_SHADER, true),
            flat: material(FLAT_SHADER, true),
            opaque: material(FLAT_SHADER, false),
        }
    }

    pub fn paint(&mut self, canvas: &Canvas) {
        if (canvas.scale / self.scale - 1.0).abs() > 0.25 {
            self.sprites.clear();
            self.scale = canvas.scale;
        }
        self.fonts.begin_pass(canvas.scale.clamp(0.25, 8.0), FONT_TEXTURE_SIDE);
        // All text is laid out first, because that can grow the glyph texture.
        let shapes: Vec<Shape> = canvas.marks.iter().map(|mark| self.shape(mark)).collect();
        if self.fonts.font_image_delta().is_some() {
            self.glyphs = glyph_texture(&self.fonts.image());
        }
        let options = TessellationOptions {
            prerasterized_discs: false,
            round_line_segments_to_pixels: false,
            ..Default::default()
        };
        let mut tessellator =
            Tessellator::new(self.fonts.pixels_per_point(), options, self.fonts.font_image_size(), Vec::new());

        let [red, green, blue, _] = canvas.background.0;
        quad::clear_background(quad::Color::from_rgba(red, green, blue, 255));
        let zoom = canvas.scale / quad::screen_dpi_scale();
        let mut mesh = epaint::Mesh::default();
        for (mark, shape) in canvas.marks.iter().zip(shapes) {
            mesh.clear();
            let material = match mark {
                Mark::Sprite { .. } | Mark::Text(_) => &self.textured,
                Mark::Fill { colour: Colour([.., u8::MAX]), smooth: false, .. }
                | Mark::Gradient { colours: [Colour([.., u8::MAX]), Colour([.., u8::MAX])], .. } => &self.opaque,
                _ => &self.flat,
            };
            material.iter().for_each(quad::gl_use_material);
            if let Mark::Sprite { sprite, corner, across, down, tint } = mark {
                if let Some(texture) = self.texture(*sprite, across.norm() * canvas.scale) {
                    draw(&sprite_mesh(&texture, *corner, *across, *down, *tint), &texture, zoom);
                }
            } else {
                tessellator.tessellate_shape(shape, &mut mesh);
                draw(&mesh, &self.glyphs, zoom);
            }
        }
        quad::gl_use_default_material();
    }

    /// `scale` is real pixels for each of the panels' units.
    pub fn paint_panels(&mut self, Panels { meshes, glyphs }: Panels, scale: f32) {
        if let Some(image) = glyphs {
            self.panel_glyphs = glyph_texture(&image);
        }
        self.textured.iter().for_each(quad::gl_use_material);
        for clipped in meshes {
            if let epaint::Primitive::Mesh(mesh) = &clipped.primitive {
                clip_to(Some(clipped.clip_rect * scale));
                draw(mesh, &self.panel_glyphs, scale / quad::screen_dpi_scale());
            }
        }
        clip_to(None);
        quad::gl_use_default_material();
    }

    fn shape(&self, mark: &Mark) -> Shape {
        match mark {
            Mark::Fill { points, .. } | Mark::Stroke { points, .. } if points.len() < 2 => Shape::Noop,
            Mark::Fill { points, colour, smooth: true } => {
                Shape::convex_polygon(path(points, true), premultiplied(*colour), Stroke::NONE)
            }
            Mark::Fill { points, colour, smooth: false } => {
                Shape::mesh(fan(points.iter().map(|point| (*point, *colour))))
            }
            Mark::Gradient { area, colours: [top, bottom] } => {
                Shape::mesh(fan(area.corners().into_iter().zip([*top, *top, *bottom, *bottom])))
            }
            Mark::Stroke { points, closed: true, width, colour } => {
                Shape::closed_line(path(points, true), Stroke::new(*width, premultiplied(*colour)))
            }
            Mark::Stroke { points, closed: false, width, colour } => {
                Shape::line(path(points, false), Stroke::new(*width, premultiplied(*colour)))
            }
            Mark::Disc { centre, radius, colour } => {
                Shape::circle_filled(position(*centre), *radius, premultiplied(*colour))
            }
            Mark::Text(text) => {
                let face = FontId::proportional(text.size.clamp(4.0, 240.0).round());
                let galley = self.fonts.layout_no_wrap(text.words.clone(), face, Color32::PLACEHOLDER);
                let corner = text.at - Vector::new(text.align.share() * galley.size().x, galley.size().y / 2.0);
                Shape::galley(position(corner), galley, premultiplied(text.colour))
            }
            Mark::Sprite { .. } => Shape::Noop,
        }
    }

    fn texture(&mut self, sprite: Sprite, pixels_wide: f32) -> Option<quad::Texture2D> {
        let width = sprite.raster_width(pixels_wide);
        let upload = || {
            sprite
                .rasterise(width)
                .map(|pixmap| quad::Texture2D::from_rgba8(pixmap.width() as u16, pixmap.height() as u16, pixmap.data()))
        };
        self.sprites.entry((sprite, width)).or_insert_with(upload).clone()
    }
}

/// The sprite's box, widened to take in the texture's clear border.
fn sprite_mesh(texture: &quad::Texture2D, corner: Point, across: Vector, down: Vector, tint: Colour) -> epaint::Mesh {
    let (right, below) = (across / (texture.width() - 2.0), down / (texture.height() - 2.0));
    let uvs = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let mut mesh =
        fan(uvs
            .map(|[u, v]| (corner + right * (u * texture.width() - 1.0) + below * (v * texture.height() - 1.0), tint)));
    mesh.vertices.iter_mut().zip(uvs).for_each(|(vertex, uv)| vertex.uv = uv.into());
    mesh
}

fn draw(mesh: &epaint::Mesh, texture: &quad::Texture2D, zoom: f32) {
    let convert = |vertex: &epaint::Vertex| quad::Vertex {
        position: quad::vec3(vertex.pos.x * zoom, vertex.pos.y * zoom, 0.0),
        uv: quad::vec2(vertex.uv.x, vertex.uv.y),
        color: vertex.color.to_array(),
        normal: quad::Vec4::ZERO,
    };
    for indices in mesh.indices.chunks(INDICES_A_MESH) {
        let (vertices, indices) = if mesh.vertices.len() <= INDICES_A_MESH {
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

pub(super) fn icon() -> Option<Icon> {
    fn pixels<const BYTES: usize>(side: u32) -> Option<[u8; BYTES]> {
        Sprite::named("things/paw").rasterise(side - 2)?.data().try_into().ok()
    }
    Some(Icon { small: pixels(16)?, medium: pixels(32)?, big: pixels(64)? })
}
