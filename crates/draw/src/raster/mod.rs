//! Rasterises a draw list, with no display or GPU.

mod image_quad;

use std::collections::BTreeMap;

use ab_glyph::{Font as _, OutlineCurve};
use resvg::tiny_skia::{self as skia, FillRule, Paint, PathBuilder, Pixmap, Transform};
use surefoot_physics::{Point, Vector};

use super::colour::WHITE;
use super::font::Glyph;
use super::{Canvas, Colour, DrawCommand, Font, Sprite, Text, font};

#[derive(Default)]
pub struct Rasteriser {
    /// The sprites that have been rasterised, by sprite and width in pixels.
    sprites: BTreeMap<(Sprite, u32), Option<Pixmap>>,
}

fn colour(Colour([red, green, blue, alpha]): Colour) -> skia::Color {
    skia::Color::from_rgba8(red, green, blue, alpha)
}

fn paint(of: Colour, anti_alias: bool) -> Paint<'static> {
    Paint { shader: skia::Shader::SolidColor(colour(of)), anti_alias, ..Paint::default() }
}

fn path(points: &[Point], closed: bool) -> Option<skia::Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?.x, points[0].y);
    points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
    if closed {
        path.close();
    }
    path.finish()
}

impl Rasteriser {
    /// Rasterises `canvas`, or returns `None` if it is too large for a pixmap.
    pub fn paint(&mut self, canvas: &Canvas) -> Option<Pixmap> {
        let pixels = (canvas.size * canvas.scale).map(|side| side.round() as u32);
        let mut pixmap = Pixmap::new(pixels.x, pixels.y)?;
        pixmap.fill(colour(canvas.background));
        canvas.commands.iter().for_each(|command| _ = self.paint_command(&mut pixmap, command, canvas));
        Some(pixmap)
    }

    /// Rasterises one command, or returns `None` if it covers no area.
    fn paint_command(&mut self, pixmap: &mut Pixmap, command: &DrawCommand, canvas: &Canvas) -> Option<()> {
        let (scale, zoom) = (canvas.scale, Transform::from_scale(canvas.scale, canvas.scale));
        let mut fill = |path: skia::Path, paint: Paint| pixmap.fill_path(&path, &paint, FillRule::Winding, zoom, None);
        match command {
            DrawCommand::Fill { points, colour, smooth } => fill(path(points, true)?, paint(*colour, *smooth)),
            DrawCommand::Disc { centre, radius, colour } => {
                fill(PathBuilder::from_circle(centre.x, centre.y, *radius)?, paint(*colour, true))
            }
            DrawCommand::Text(text) => fill(text_path(text, &canvas.font)?, paint(text.colour, true)),
            DrawCommand::ImageQuad(quad) => image_quad::paint(pixmap, quad, scale)?,
            DrawCommand::Gradient { area, colours } => {
                let stops = vec![
                    skia::GradientStop::new(0.0, colour(colours[0])),
                    skia::GradientStop::new(1.0, colour(colours[1])),
                ];
                let shader = skia::LinearGradient::new(
                    (0.0, area.min.y).into(),
                    (0.0, area.max.y).into(),
                    stops,
                    skia::SpreadMode::Pad,
                    Transform::identity(),
                )?;
                fill(path(&area.corners(), true)?, Paint { shader, anti_alias: false, ..Paint::default() });
            }
            DrawCommand::Stroke { points, closed, width, colour } => {
                pixmap.stroke_path(
                    &path(points, *closed)?,
                    &paint(*colour, true),
                    &skia::Stroke { width: *width, ..Default::default() },
                    zoom,
                    None,
                );
            }
            DrawCommand::Sprite { sprite, corner, across, down, tint } => {
                let width = sprite.raster_width(across.norm() * scale);
                let untinted =
                    self.sprites.entry((*sprite, width)).or_insert_with(|| sprite.rasterise(width)).as_ref()?;
                let (across, down) = (across / (untinted.width() - 2) as f32, down / (untinted.height() - 2) as f32);
                let corner = corner - across - down;
                let transform =
                    Transform::from_row(across.x, across.y, down.x, down.y, corner.x, corner.y).post_concat(zoom);
                let style = skia::PixmapPaint {
                    opacity: f32::from(tint.0[3]) / 255.0,
                    quality: skia::FilterQuality::Bilinear,
                    ..Default::default()
                };
                let tinted = (tint.0[..3] != WHITE.0[..3]).then(|| multiplied(untinted, *tint));
                pixmap.draw_pixmap(0, 0, tinted.as_ref().unwrap_or(untinted).as_ref(), &style, transform, None);
            }
        }
        Some(())
    }
}

fn multiplied(pixmap: &Pixmap, tint: Colour) -> Pixmap {
    let mut tinted = pixmap.clone();
    for pixel in tinted.data_mut().chunks_exact_mut(4) {
        (0..3)
            .for_each(|channel| pixel[channel] = (u16::from(pixel[channel]) * u16::from(tint.0[channel]) / 255) as u8);
    }
    tinted
}

/// The outlines of a line of text, as one path.
fn text_path(Text { text, at, size, align, .. }: &Text, font: &Font) -> Option<skia::Path> {
    let start = at + Vector::new(-align.fraction() * font.width(text, *size), font.baseline(*size));
    let mut path = PathBuilder::new();
    for Glyph { face, id, left, .. } in font.layout(text, *size) {
        let scale = font::scale(face, *size);
        let to_canvas = |point: ab_glyph::Point| start + Vector::new(left + point.x * scale, -point.y * scale);
        let mut pen = None;
        for curve in face.outline(id).map(|outline| outline.curves).unwrap_or_default() {
            let [from, first, second, to] = match curve {
                OutlineCurve::Line(from, to) => [from, from, to, to].map(to_canvas),
                OutlineCurve::Cubic(from, first, second, to) => [from, first, second, to].map(to_canvas),
                OutlineCurve::Quad(from, control, to) => {
                    let [from, control, to] = [from, control, to].map(to_canvas);
                    [from, from.lerp(&control, 2.0 / 3.0), to.lerp(&control, 2.0 / 3.0), to]
                }
            };
            if pen != Some(from) {
                path.move_to(from.x, from.y);
            }
            path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
            pen = Some(to);
        }
    }
    path.finish()
}
